"""Iris as R 4.2.2 and FactoMineR 2.7 analyse it. These numbers need no reference folder."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_widgets as pw
from tests.core.oracle import signs_like

#: prcomp(iris[1:4], scale.=...), with the scores of the first two rows.
PRCOMP = {
    False: {
        "sdev": [2.05626888, 0.492616228, 0.279659615, 0.154386181],
        "rotation": [
            [0.361386592, -0.656588771, 0.582029851, 0.315487193],
            [-0.0845225141, -0.730161435, -0.59791083, -0.319723104],
            [0.856670606, 0.173372663, -0.0762360758, -0.479838987],
            [0.358289197, 0.0754810199, -0.545831432, 0.753657425],
        ],
        "scores": [
            [-2.68412563, -0.319397247, 0.0279148276, 0.00226243707],
            [-2.71414169, 0.177001225, 0.210464272, 0.0990265503],
        ],
    },
    True: {
        "sdev": [1.70836115, 0.956049408, 0.3830886, 0.143926497],
        "rotation": [
            [0.521065915, -0.377417616, 0.719566353, 0.26128628],
            [-0.269347443, -0.92329566, -0.24438178, -0.12350962],
            [0.580413096, -0.0244916091, -0.142126369, -0.801449246],
            [0.564856536, -0.066941987, -0.634272737, 0.523597135],
        ],
        "scores": [
            [-2.25714118, -0.478423832, 0.127279624, 0.0240875085],
            [-2.07401302, 0.671882687, 0.233825517, 0.102662845],
        ],
    },
}
#: PCA(iris[1:4], scale.unit=TRUE), with the first two rows. Contributions are in percent.
FACTOMINER = {
    "eigenvalues": [2.91849782, 0.914030471, 0.146756876, 0.0207148364],
    "var$coord": [
        [0.890168765, 0.360829888, -0.275657667, -0.0376060189],
        [-0.460142706, 0.882716269, 0.0936198738, 0.0177763068],
        [0.991555183, 0.0234151884, 0.0544469919, 0.115349782],
        [0.964978961, 0.063999847, 0.242982655, -0.0753595012],
    ],
    "var$cos2": [
        [0.79240043, 0.130198208, 0.0759871493, 0.00141421266],
        [0.21173131, 0.779188012, 0.00876468077, 0.000315997085],
        [0.983181682, 0.000548271047, 0.00296447492, 0.0133055723],
        [0.931184395, 0.00409598042, 0.0590405706, 0.00567905442],
    ],
    "var$contrib": [
        [27.1509687, 14.2444057, 51.7775736, 6.82705201],
        [7.25480448, 85.2474875, 5.97224542, 1.52546261],
        [33.6879362, 0.0599838916, 2.01999049, 64.2320894],
        [31.9062906, 0.448122962, 40.2301905, 27.4153959],
    ],
    "ind$coord": [
        [-2.26470281, 0.480026597, -0.127706022, -0.0241682039],
        [-2.08096115, -0.674133557, -0.234608854, -0.103006775],
    ],
    "ind$cos2": [
        [0.95399751, 0.0428603196, 0.00303352487, 0.000108645953],
        [0.892772497, 0.093692483, 0.0113475382, 0.00218748174],
    ],
    "ind$contrib": [
        [1.17157961, 0.168065537, 0.0740854699, 0.0187981878],
        [0.989184525, 0.331466741, 0.250034006, 0.341474919],
    ],
}


@pytest.mark.parametrize("standardize", [False, True])
def test_prcomp(standardize):
    r = PRCOMP[standardize]
    result = pw.fit_pca(pw.datasets.iris(), standardize=standardize, ddof=1)
    signs = signs_like(result.eigenvectors, r["rotation"])
    assert_allclose(np.sqrt(result.eigenvalues), r["sdev"])
    assert_allclose(result.eigenvectors * signs, r["rotation"])
    assert_allclose(result.scores[:2] * signs, r["scores"])


def test_factominer():
    result = pw.fit_pca(pw.datasets.iris(), standardize=True, ddof=0)
    signs = signs_like(result.loadings, FACTOMINER["var$coord"])
    assert_allclose(result.eigenvalues, FACTOMINER["eigenvalues"])
    assert_allclose(result.loadings * signs, FACTOMINER["var$coord"])
    assert_allclose(result.correlations * signs, FACTOMINER["var$coord"])
    assert_allclose(result.feature_cos2, FACTOMINER["var$cos2"])
    assert_allclose(result.feature_contributions * 100, FACTOMINER["var$contrib"])
    assert_allclose(result.scores[:2] * signs, FACTOMINER["ind$coord"])
    assert_allclose(result.row_cos2[:2], FACTOMINER["ind$cos2"])
    assert_allclose(result.row_contributions[:2] * 100, FACTOMINER["ind$contrib"])
