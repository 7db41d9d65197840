import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import pca_widgets as pw

IRIS = pw.datasets.iris().values


@pytest.mark.parametrize("standardize", [False, True])
def test_agrees_with_scipy(standardize):
    def first_two(rows):
        matrix = (np.corrcoef if standardize else np.cov)(IRIS[rows].T)
        values, vectors = np.linalg.eigh(matrix)
        loading = vectors[:, -1] * np.sign(vectors[2, -1]) * np.sqrt(values[-1])
        return np.r_[values[:-3:-1], loading]

    peer = stats.bootstrap(
        [np.arange(150)], first_two, n_resamples=2000, method="percentile", random_state=1
    ).confidence_interval
    found = pw.fit_pca(IRIS, standardize=standardize, ddof=1).bootstrap()
    for end in ("low", "high"):
        ours = np.r_[
            getattr(found, f"eigenvalues_{end}")[:2], getattr(found, f"loadings_{end}")[:, 0]
        ]
        assert (abs(ours - getattr(peer, end)) < 0.1 * (peer.high - peer.low)).all()


def test_a_swap_or_a_flip_does_not_widen_the_intervals():
    # Two pairs of features whose variances differ by 2%: a resample often swaps their components,
    # and the sign rule is a toss-up within each pair. No row varies in both, so the axes stay put.
    signal = np.tile([1.0, -1.0], 50)[:, None] * [1, -1]
    rows = np.kron(np.diag([1.01, 1]), signal) + np.random.default_rng(0).normal(0, 0.01, (200, 4))
    result = pw.fit_pca(rows, n_components=2)
    found = result.bootstrap(n_resamples=200, level=0.5)
    assert (found.loadings_high - found.loadings_low).max() < 0.15
    assert (found.loadings_low <= result.loadings).all()
    assert (result.loadings <= found.loadings_high).all()


def test_follows_the_users_signs_the_seed_and_the_level():
    result = pw.fit_pca(IRIS, n_components=2)
    found = result.bootstrap(n_resamples=50)
    flipped = result.with_signs([1]).bootstrap(n_resamples=50)
    assert_allclose(flipped.loadings_low[:, 1], -found.loadings_high[:, 1])
    assert_array_equal(flipped.eigenvalues_low, found.eigenvalues_low)
    assert (result.bootstrap(n_resamples=50, seed=1).eigenvalues_low != found.eigenvalues_low).all()
    narrow = result.bootstrap(n_resamples=50, level=0.5)
    assert (narrow.eigenvalues_low > found.eigenvalues_low).all()


def test_frames():
    result = pw.fit_pca(pw.datasets.iris(), n_components=2)
    found = result.bootstrap(n_resamples=20)
    expected = [result.eigenvalues[3], found.eigenvalues_low[3], found.eigenvalues_high[3]]
    assert found.frame().loc["PC4"].tolist() == expected
    row = found.frame("loadings").loc["PC2", result.feature_names[2]]
    assert row.tolist() == [
        a[2, 1] for a in (result.loadings, found.loadings_low, found.loadings_high)
    ]
    with pytest.raises(ValueError, match="'eigenvalues' or 'loadings'"):
        found.frame("scores")


@pytest.mark.parametrize("kind", ["sparse", "dask"])
def test_other_containers_give_the_same(kind):
    if kind == "dask":
        data = pytest.importorskip("dask.array").from_array(IRIS, chunks=(60, 4))
    else:
        data = sparse.csr_array(IRIS)
    found, expected = (pw.fit_pca(x).bootstrap(n_resamples=5) for x in (data, IRIS))
    assert_allclose(found.loadings_low, expected.loadings_low, atol=1e-10)


@pytest.mark.parametrize(
    "rows", [[[0, 1], [1, 3]], [[1, 2, 7], [2, 1, 7], [3, 5, 7], [4, 4, 7]], np.eye(4, 9)]
)
@pytest.mark.parametrize("standardize", [False, True])
def test_tiny_flat_and_wide_tables(rows, standardize):
    result = pw.fit_pca(rows, standardize=standardize)
    found = result.bootstrap(n_resamples=40)
    assert (found.loadings_low <= found.loadings_high).all()
    assert_array_equal(found.eigenvalues_high > 0, result.eigenvalues > 0)


def test_edited_data_is_refused():
    rows = np.random.default_rng(0).normal(size=(200_000, 3))
    result = pw.fit_pca(rows)
    rows[5] = 0
    with pytest.raises(ValueError, match="changed after the fit"):
        result.bootstrap(n_resamples=2)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_resamples", 1),
        ("n_resamples", 9.5),
        ("n_resamples", 10**13),
        ("level", 95),
        ("seed", -1),
    ],
)
def test_bad_option(name, value):
    with pytest.raises(ValueError, match=name):
        pw.fit_pca(IRIS).bootstrap(**{name: value})
