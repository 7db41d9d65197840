import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse, stats

import pca_widgets as pw
from pca_widgets.core.outliers import limits

WINE = pw.datasets.wine().values


def test_the_lifted_center_of_a_grid_has_the_top_residual():
    found = pw.fit_pca([[x, y, x == y == 2] for x in range(5) for y in range(5)]).outliers(2)
    assert np.flatnonzero(found.flagged).tolist() == [found.residual.argmax()] == [12]
    assert found.residual[12] == pytest.approx((24 / 25) ** 2)
    assert found.t2[12] == pytest.approx(0)


def test_t2_of_all_components_is_the_squared_mahalanobis_distance():
    centered = WINE - WINE.mean(axis=0)
    expected = np.sum(centered @ np.linalg.inv(np.cov(WINE.T)) * centered, axis=1)
    found = pw.fit_pca(WINE).outliers()
    assert_allclose(found.t2, expected)
    assert not found.residual.any()
    assert found.residual_limit == 0


@given(st.integers(2, 12), st.integers(1, 12), st.booleans(), st.sampled_from([None, 0, 1]))
def test_every_k_of_any_shape(n, p, standardize, ddof):
    rows = np.random.default_rng(n * p).normal(size=(n, p))
    result = pw.fit_pca(rows, standardize=standardize, ddof=ddof)
    for k in range(1, min(n, p) + 1):
        found = result.outliers(k)
        lost = (rows - result.reconstruct(k)) / result.scale
        assert_allclose(found.residual, (lost**2).sum(axis=1), atol=1e-12)
        assert found.t2.sum() == pytest.approx(min(k, result.rank) * result.divisor)
        assert found.t2_limit >= found.t2.mean()
        assert found.residual_limit >= found.residual.mean()
        assert k < n - 1 or not found.flagged.any()


def test_a_tiny_residual_keeps_its_digits():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(50, 3)) * [1e6, 1e5, 1e-4]
    u, s, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    # Distances near 1e-4, to within a few roundings of rows whose length is near 1e6.
    distances = np.sqrt(pw.fit_pca(rows).outliers(2).residual)
    assert_allclose(distances, abs(u[:, 2] * s[2]), rtol=0, atol=1e-9)


@pytest.mark.parametrize(("n", "p", "k"), [(10, 4, 2), (20, 100, 3), (500, 6, 1), (500, 6, 5)])
def test_five_normal_rows_in_a_hundred_pass_each_limit(n, p, k):
    rng = np.random.default_rng(0)
    tables = rng.normal(size=(6000 // n, n, p)) * np.logspace(0, 1, p)
    found = [pw.fit_pca(rows).outliers(k) for rows in tables]
    assert np.mean([f.t2 > f.t2_limit for f in found]) == pytest.approx(0.05, abs=0.01)
    assert np.mean([f.residual > f.residual_limit for f in found]) == pytest.approx(0.05, abs=0.01)


def test_with_many_rows_the_limits_are_chi_squared():
    rows = np.random.default_rng(0).normal(size=(100_000, 3)) * [3, 2, 1]
    result = pw.fit_pca(rows)
    expected = stats.chi2.ppf(0.95, [2, 1]) * [1, result.eigenvalues[2]]
    assert_allclose(limits(result, 2), expected, rtol=1e-3)


@pytest.mark.parametrize("kind", ["sparse", "dask"])
def test_other_containers_give_the_same(kind):
    if kind == "dask":
        data = pytest.importorskip("dask.array").from_array(WINE, chunks=(60, 13))
    else:
        data = sparse.csr_array(WINE)
    found, expected = (pw.fit_pca(x, standardize=True).outliers(3) for x in (data, WINE))
    pd.testing.assert_frame_equal(found.frame(), expected.frame())


def test_rows_keep_their_place_in_the_users_data():
    with pytest.warns(UserWarning, match="Left out 1"):
        result = pw.fit_pca([[1, 2], [None, 1], [3, 3], [4, 9]])
    assert result.outliers(1).frame().index.tolist() == [0, 2, 3]


@pytest.mark.parametrize("k", [0, 14, 0.5])
def test_bad_k(k):
    with pytest.raises(ValueError, match="from 1 to 13"):
        pw.fit_pca(WINE).outliers(k)
