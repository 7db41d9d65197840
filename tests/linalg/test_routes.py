"""Hard data, in each container and shape that takes another route, against the float64 SVD."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import pca_widgets as pw
from pca_widgets.linalg import progress, wide
from pca_widgets.linalg import rows as source
from tests.core.oracle import assert_matches_svd, centered

SHAPES = {"tall": (30_000, 12), "blocks": (2_500, 100), "wide": (30, 2_500), "square": (30, 30)}
CONTAINERS = {
    "array": np.asarray,
    "columns": np.asfortranarray,
    "sparse": sparse.csr_array,
    "dask": lambda data: da.from_array(data, chunks=(len(data) // 5 + 1, -1)),
}


@pytest.fixture(autouse=True)
def _many_parts(monkeypatch):
    """Make tables of a size that tests can afford take the path of large ones."""
    for name in ("COPIED_BYTES", "THREADED_WORK", "PART_CELLS"):
        monkeypatch.setattr(source, name, 50_000)
    monkeypatch.setattr(wide, "SLAB_CELLS", 50_000)


def hard(kind, n, p):
    """Data of this kind, its rank, and the digits that its eigenvalues must hold."""
    rng = np.random.default_rng(1)
    data, rank = rng.normal(size=(n, p)), min(n - 1, p)
    if kind == "offset":
        return data + 1.7e9, rank, 9
    if kind == "slight offset":
        return data + 500, rank, 11
    if kind == "sorted":
        return np.sort(data, axis=0) + 0.1 * data + 1e8, rank, 9
    if kind == "drifting":
        return data + np.linspace(0, 1e5, n)[:, None] * rng.normal(size=p), rank, 8
    if kind == "first row far out":
        data[0] *= 1e7
        return data, rank, 7
    if kind == "graded":
        return data * rng.permutation(np.geomspace(0.5, 1e6, p)), rank, 8
    if kind == "decaying":
        u, _, vt = np.linalg.svd(centered(data), full_matrices=False)
        return u * np.geomspace(1, 1e-8, min(n, p)) @ vt, rank, 6
    if kind == "nearly collinear":
        return data[:, :1] + 1e-7 * data, rank, 6
    assert kind == "low rank"
    data = data[:, :5] @ rng.normal(size=(5, p)) + 1000
    data[:, 3] = 0.1
    return data, 5, 9


KINDS = [
    "offset",
    "slight offset",
    "sorted",
    "drifting",
    "first row far out",
    "graded",
    "decaying",
    "nearly collinear",
    "low rank",
]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", KINDS)
def test_hard_data(kind, shape, standardize):
    data, rank, digits = hard(kind, *SHAPES[shape])
    assert_matches_svd(pw.fit_pca(data, standardize=standardize), data, rank=rank, digits=digits)


@pytest.mark.parametrize("container", ["columns", "sparse", "dask"])
@pytest.mark.parametrize("shape", ["tall", "wide"])
@pytest.mark.parametrize("kind", ["sorted", "graded", "nearly collinear", "low rank"])
def test_hard_data_in_other_containers(kind, shape, container):
    data, rank, digits = hard(kind, *SHAPES[shape])
    assert_matches_svd(pw.fit_pca(CONTAINERS[container](data)), data, rank=rank, digits=digits)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("shape", ["tall", "wide"])
def test_rows_are_read_back_from_every_container(shape, container):
    data = np.random.default_rng(0).normal(size=SHAPES[shape]) + 5
    result = pw.fit_pca(CONTAINERS[container](data), n_components=2).with_options(standardize=True)
    rows, index = centered(data, True), [len(data) - 1, 0, 7, 7]
    assert_allclose(result.scores, rows @ result.components.T, atol=1e-11)
    assert_allclose(result.squared_norms(), (rows**2).sum(axis=1))
    assert_allclose(result.covariance_block([5, 2]), np.cov(rows[:, [5, 2]].T))
    assert_allclose(result.reconstruct(min(data.shape)), data)
    assert_array_equal(result.columns([5, 2]), data[:, [5, 2]])
    assert_array_equal(result.rows(index), data[index])


@pytest.mark.parametrize("shape", ["tall", "wide"])
def test_a_long_fit_shows_progress(shape, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    pw.fit_pca(np.random.default_rng(0).normal(size=SHAPES[shape]))
    assert "Fitting" in capsys.readouterr().err


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "u8", "f2", "f4", "f8", ">f8"])
def test_pixels_of_any_type(dtype):
    # Nearly all 0 or 255: the largest products, and columns that hardly vary.
    rng = np.random.default_rng(0)
    data = 255 * (rng.random((3_100, 130)) < np.geomspace(0.002, 0.999, 130))
    data[:, 0], data[:, 1], data[:, 2] = 0, 255, data[:, 3]
    assert_matches_svd(pw.fit_pca(data.astype(dtype), label=False), data, rank=127, digits=10)


@pytest.mark.parametrize("stray", [-1, 256, 10**6, 0.5])
def test_one_late_value_that_is_no_byte(stray):
    data = np.random.default_rng(0).integers(0, 256, (3_100, 130)).astype(type(stray))
    data[-1, 5] = stray
    assert_matches_svd(pw.fit_pca(data), data, digits=10)


@pytest.mark.parametrize("dtype", [bool, np.int8])
def test_other_small_types(dtype):
    data = np.random.default_rng(0).integers(-2, 2, (1_100, 130)).astype(dtype)
    assert_matches_svd(pw.fit_pca(data), data)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_thin_sparse_matrix_with_a_filled_column_far_from_zero(standardize):
    rng = np.random.default_rng(0)
    data = rng.normal(size=(4_000, 120)) * (rng.random((4_000, 120)) < 0.01)
    data[:, 0], data[:, 1], data[:, 2], data[:, 3] = rng.normal(1e8, 1, 4_000), 0.1, 0, data[:, 4]
    result = pw.fit_pca(sparse.csr_array(data), standardize=standardize, n_components=3)
    assert_matches_svd(result, data, rank=117)
    assert_allclose(result.scores, centered(data, standardize) @ result.components.T, atol=1e-7)


def test_a_dependency_among_huge_columns_beside_a_tiny_one():
    a, b, c = np.random.default_rng(0).normal(size=(3, 500))
    result = pw.fit_pca(np.column_stack([1e9 * a, 1e-3 * c, 1e9 * b, 1e9 * (a + b)]))
    unexplained = np.linalg.lstsq(np.column_stack([a, b, np.ones(500)]), 1e-3 * c)[1]
    assert result.rank == 3
    assert_allclose(result.eigenvalues[2], unexplained / 499, rtol=1e-6)


def test_a_column_that_varies_only_by_rounding_is_constant():
    data = np.column_stack([[1, 2, 4, 8], [0.3, 0.1 + 0.2, 0.3, 0.3]])
    assert pw.fit_pca(data, standardize=True, ddof=1).eigenvalues.tolist() == [pytest.approx(1), 0]
