"""What holds for the PCA of any table, tall or wide, of any rank."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_widgets as pw
from tests.core.oracle import assert_matches_svd, centered

seeds = st.integers(0, 2**32 - 1)


@st.composite
def tables(draw):
    """Whole numbers, so that a deficient rank and a shift are exact."""
    n, p, inner = draw(st.integers(2, 30)), draw(st.integers(1, 12)), draw(st.integers(1, 14))
    rng = np.random.default_rng(draw(seeds))
    data = rng.integers(-9, 10, (n, inner)) @ rng.integers(-3, 4, (inner, p))
    assume(np.ptp(data, axis=0).any())
    return data.astype(float)


@given(tables(), st.booleans())
def test_orthonormal_axes_with_the_variances_of_the_svd(data, standardize):
    result = pw.fit_pca(data, standardize=standardize)
    assert_matches_svd(result, data, rank=np.linalg.matrix_rank(data - data[0]))


@given(tables(), st.booleans())
def test_variance_is_preserved(data, standardize):
    result = pw.fit_pca(data, standardize=standardize)
    total = centered(data, standardize).var(axis=0, ddof=1).sum()
    assert_allclose([result.eigenvalues.sum(), result.variances.sum()], total)
    assert_allclose(result.scores.var(axis=0, ddof=1), result.eigenvalues)
    assert (np.diff(result.eigenvalues) <= 0).all()


@given(tables(), st.booleans(), st.data())
def test_the_error_is_the_discarded_spectrum(data, standardize, choose):
    result = pw.fit_pca(data, standardize=standardize)
    k = choose.draw(st.integers(0, min(data.shape)))
    error = (((data - result.reconstruct(k)) / result.scale) ** 2).sum() / (len(data) - 1)
    assert_allclose(error, result.eigenvalues[k:].sum(), atol=1e-15)


@given(tables(), st.booleans(), seeds)
def test_neither_a_shift_nor_the_order_of_rows_matters(data, standardize, seed):
    rng = np.random.default_rng(seed)
    moved = rng.permutation(data) + rng.integers(-(10**9), 10**9, data.shape[1])
    first, second = (pw.fit_pca(rows, standardize=standardize) for rows in (data, moved))
    assert_allclose(second.eigenvalues, first.eigenvalues, rtol=1e-9)
    if not any("not unique" in note for note in first.notes):
        rank = first.rank
        assert_allclose(second.components[:rank], first.components[:rank], atol=1e-8)


@given(tables(), seeds)
def test_rank_does_not_depend_on_units(data, seed):
    units = 10.0 ** np.random.default_rng(seed).uniform(-8, 8, data.shape[1])
    result = pw.fit_pca(data * units)
    assert result.rank == np.linalg.matrix_rank(data - data[0])
    assert_allclose(result.components @ result.components.T, np.eye(min(data.shape)), atol=1e-10)


@given(tables(), st.booleans())
def test_shares_sum_to_one(data, standardize):
    result = pw.fit_pca(data, standardize=standardize)
    off_center = np.abs(data - data.mean(axis=0)).max(axis=1) > 1e-9
    assert_allclose(result.feature_contributions.sum(axis=0), 1)
    assert_allclose(result.row_contributions.sum(axis=0), result.eigenvalues > 0)
    assert_allclose(result.feature_cos2.sum(axis=1), np.ptp(data, axis=0) > 0)
    assert_allclose(result.row_cos2.sum(axis=1), off_center)
