"""A few components of a large table, against LAPACK's SVD of the centered rows."""

import pickle
import tracemalloc

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import pca_widgets as pw
from pca_widgets.linalg import leading, memory

N, P = 700, 400


@pytest.fixture(params=["rows", "gram"], autouse=True)
def route(request, monkeypatch):
    """Tables that are quick to test would all go through their Gram matrix, so force each way."""
    if request.param == "rows":
        monkeypatch.setattr(leading, "_gram_cost", lambda source: np.inf)


def with_spectrum(values, n=N, p=P, seed=0):
    rng = np.random.default_rng(seed)
    left = rng.normal(size=(n, len(values)))
    left = np.linalg.qr(left - left.mean(axis=0))[0]
    return left * values @ np.linalg.qr(rng.normal(size=(p, len(values))))[0].T


def decaying(n=N, p=P, seed=0):
    noise = np.random.default_rng(seed + 1).normal(size=(n, p))
    return with_spectrum(900 * 0.8 ** np.arange(30), n, p, seed) + noise + 3


def check(result, values, *, standardize=False, axes=True, rtol=1e-9):
    """The result's kept components are those of ``values``, and no others were found."""
    assert result._decomposition.n_found < result.n_axes
    rows = np.array(values, dtype=float)
    for _ in range(2):
        rows -= rows.mean(axis=0)
    if standardize:
        rows /= np.where(rows.std(axis=0) > 0, rows.std(axis=0), 1)
    k, (_, singular, vt) = result.n_components, np.linalg.svd(rows, full_matrices=False)
    assert_allclose(result.explained_variance, singular[:k] ** 2 / (len(rows) - 1), rtol=rtol)
    assert_allclose(result.explained_variance_ratio, singular[:k] ** 2 / (rows**2).sum(), rtol=rtol)
    assert_allclose(result.components @ result.components.T, np.eye(k), atol=1e-10)
    scores = np.asarray(result.scores) / singular[:k]
    assert_allclose(scores.T @ scores, np.eye(k), atol=1e-6)
    if axes:
        signs = np.sign(vt[np.arange(k), np.abs(vt[:k]).argmax(axis=1)])
        assert np.linalg.norm(result.components - vt[:k] * signs[:, None], axis=1).max() < 2e-6


def mapped(values, folder):
    np.save(folder / "rows.npy", values)
    return np.load(folder / "rows.npy", mmap_mode="r")


FORMS = {
    "array": lambda x, _: x,
    "column order": lambda x, _: np.asfortranarray(x),
    "frame": lambda x, _: pd.DataFrame(x).add_prefix("c"),
    "strided": lambda x, _: np.repeat(x, 2, axis=1)[:, ::2],
    "memory map": mapped,
    "sparse": lambda x, _: sparse.csc_array(x),
    "dask": lambda x, _: da.from_array(x, chunks=(250, -1)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("shape", "standardize"), [((N, P), False), ((300, 1800), True)])
def test_every_kind_of_input_far_from_the_origin(form, shape, standardize, tmp_path):
    values = decaying(*shape)
    values[:, ::3] += 1e9
    values[:, 4] = 0.1
    result = pw.fit_pca(FORMS[form](values, tmp_path), n_components=5, standardize=standardize)
    check(result, values * (np.arange(shape[1]) != 4), standardize=standardize)


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_narrow_types_are_fitted_in_float64(dtype):
    values = (decaying() * 10).astype(dtype)
    check(pw.fit_pca(values, n_components=12), values)


def far_out(values):
    return values + np.resize([0, 90, 1e5], values.shape[1])


def with_giants(values):
    return values * np.where(np.arange(values.shape[1]) < 2, 1e4, 1)


HARD_IN_FLOAT32 = {
    "far from the origin": lambda *shape: far_out(decaying(*shape)),
    "unlike columns": lambda *shape: with_giants(decaying(*shape)),
    "flat": lambda *shape: np.random.default_rng(0).normal(size=shape),
    "steep": lambda *shape: with_spectrum(0.62 ** np.arange(60), *shape),
    "close pairs": lambda *shape: (
        with_spectrum(np.repeat(0.8 ** np.arange(30), 2), *shape) * np.linspace(1, 1.2, shape[1])
    ),
    "counts": lambda *shape: np.round(np.exp(decaying(*shape) / 4)),
    "huge": lambda *shape: decaying(*shape) * 1e25,
    "tiny": lambda *shape: decaying(*shape) * 1e-25,
}


@pytest.mark.parametrize("kind", HARD_IN_FLOAT32)
@pytest.mark.parametrize(
    ("shape", "order", "standardize"),
    [((N, P), "C", False), ((N, P), "F", True), ((300, 1800), "F", False)],
)
def test_float32_gives_the_answer_of_float64(kind, shape, order, standardize):
    values = HARD_IN_FLOAT32[kind](*shape).astype(np.float32, order=order)
    result = pw.fit_pca(values, n_components=11, standardize=standardize)
    check(result, values, standardize=standardize, rtol=1e-8)


@pytest.mark.parametrize("k", [12, 20, 30, 60])
def test_float32_is_exact_however_many_components_are_asked_for(k):
    values = np.random.default_rng(k).normal(size=(N, P)) + np.resize([0, 95], P)
    check(pw.fit_pca(values := values.astype(np.float32), n_components=k), values)


def test_every_copy_of_a_tied_eigenvalue_is_found_in_float32():
    values = with_spectrum([20, *[10] * 10, *np.linspace(9, 1, 200)]).astype(np.float32)
    check(pw.fit_pca(values, n_components=12), values, axes=False, rtol=1e-8)


@pytest.mark.parametrize("shape", [(N, P), (400, 1400)])
def test_a_flat_spectrum(shape):
    values = np.random.default_rng(0).normal(size=shape)
    check(pw.fit_pca(values, n_components=7), values)


@pytest.mark.parametrize("copies", [2, 9, 25, 60])
@pytest.mark.parametrize("form", ["array", "sparse"])
def test_every_copy_of_a_tied_eigenvalue_is_found(copies, form):
    values = with_spectrum([20, *[10] * copies, *np.linspace(9, 1, 200)])
    result = pw.fit_pca(FORMS[form](values, None), n_components=30)
    check(result, values, axes=False)
    first = result.components.copy()
    assert_array_equal(result.eigenvectors[:, :30].T, first)
    assert_allclose(result.eigenvectors.T @ result.eigenvectors, np.eye(P), atol=1e-9)
    assert_allclose(result.project(P).var(axis=0, ddof=1), result.eigenvalues, atol=1e-9)


@pytest.mark.parametrize("size", [1e3, 1e6, 1e9])
@pytest.mark.parametrize("form", ["array", "column order", "sparse"])
def test_columns_of_very_different_size(size, form):
    values = decaying()
    values[:, :2] *= [size, np.sqrt(size)]
    check(pw.fit_pca(FORMS[form](values, None), n_components=6), values, rtol=1e-7)


def test_columns_too_unlike_for_it_are_solved_whole():
    values = decaying()
    values[:, 0] *= 1e20
    expected = pw.fit_pca(values).eigenvalues[:4]
    assert_allclose(pw.fit_pca(values, n_components=4).explained_variance, expected, rtol=1e-7)


@pytest.mark.parametrize("shape", [(N, P), (300, 1800)])
def test_components_past_the_rank_are_empty(shape):
    result = pw.fit_pca(with_spectrum([5, 3, 2], *shape) + 7, n_components=8)
    assert_allclose(result.explained_variance * (shape[0] - 1), [25, 9, 4, 0, 0, 0, 0, 0])
    assert_allclose(result.components @ result.components.T, np.eye(8), atol=1e-10)
    assert result.rank == 3


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_extreme_units(unit):
    values = decaying()
    expected = pw.fit_pca(values).eigenvalues[:3] * unit**2
    assert_allclose(pw.fit_pca(values * unit, n_components=3).explained_variance, expected)


@pytest.mark.parametrize("fraction", [0.5, 0.88, 0.905, 0.99])
def test_a_fraction_grows_the_solve(fraction):
    values = decaying()
    result = pw.fit_pca(values, n_components=fraction)
    assert result.n_components == pw.fit_pca(values).with_components(fraction).n_components
    assert (result._decomposition.n_found < P) == (fraction < 0.99)


def test_the_kept_fields_need_no_more_and_the_whole_ones_follow_them():
    values = decaying()
    result, whole = pw.fit_pca(values, n_components=4).with_signs([1]), pw.fit_pca(values)
    for name in ("scores", "loadings", "correlations", "row_contributions", "row_cos2", "notes"):
        getattr(result, name)
    repr(result), result.transform(values[:3]), result.reconstruct(), result.frame("loadings")
    assert result._decomposition.n_found == 4
    result = pickle.loads(pickle.dumps(result))
    assert_allclose(result.eigenvalues, whole.eigenvalues, rtol=1e-9)
    assert_array_equal(result.eigenvalues[:4], result.explained_variance)
    assert_allclose(result.eigenvectors, whole.with_signs([1]).eigenvectors, atol=1e-6)


def test_each_run_is_the_same():
    values = decaying()
    first, second = (pw.fit_pca(values, n_components=40).components for _ in range(2))
    assert_array_equal(first, second)


def test_more_components_are_not_taken_from_edited_rows():
    values = decaying(300, 1800)
    result = pw.fit_pca(values, n_components=2)
    values[5, 5] = 0
    for k in (5, None):
        with pytest.raises(ValueError, match="changed after the fit"):
            _ = result.with_components(k).components


def test_gaps_are_found():
    values = decaying()
    values[3, 7] = np.nan
    with pytest.warns(pw.MissingValuesWarning):
        check(pw.fit_pca(values, n_components=2), np.delete(values, 3, axis=0))


def test_the_limit_binds_only_the_whole_spectrum(monkeypatch):
    monkeypatch.setattr(memory, "MAX_SHORTER_SIDE", 300)
    result = pw.fit_pca(decaying(), n_components=2)
    for whole in (lambda: result.eigenvalues, lambda: pw.fit_pca(decaying())):
        with pytest.raises(ValueError, match=r"limit of 300 components.*n_components="):
            whole()


@pytest.mark.parametrize("shape", [(600, 30_000), (30_000, 2_000)])
def test_sparse_data_stays_sparse(shape):
    values = sparse.random_array(shape, density=0.002, format="csr", rng=0)
    tracemalloc.start()
    try:
        result = pw.fit_pca(values, n_components=5)
        _ = result.scores, result.row_cos2
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * shape[0] * shape[1] / 10
    rows = values[:50].toarray() - result.mean
    assert_allclose(result.squared_norms()[:50], (rows**2).sum(axis=1))
    assert_allclose(result.scores.var(axis=0, ddof=1), result.explained_variance)


def test_a_fraction_out_of_reach_says_how_far(monkeypatch):
    monkeypatch.setattr(memory, "MAX_SHORTER_SIDE", 300)
    with pytest.raises(ValueError, match=r"99% of the variance takes at least \d+ components"):
        pw.fit_pca(np.random.default_rng(0).normal(size=(N, P)), n_components=0.99)
