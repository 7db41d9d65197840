"""Edits after the fit, memory maps, and how much memory a fit takes."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from threadpoolctl import threadpool_limits

import pca_widgets as pw
from pca_widgets.linalg import memory
from tests.core.oracle import A, assert_matches_svd

LATE = {
    "scores": lambda result: result.scores,
    "centered": lambda result: result.centered,
    "row_cos2": lambda result: result.row_cos2,
    "reconstruct": lambda result: result.reconstruct(1),
    "rows": lambda result: result.rows([-1]),
    "columns": lambda result: result.columns([0]),
    "project": lambda result: result.project(1, [-1]),
    "outliers": lambda result: result.outliers(1),
    "bootstrap": lambda result: result.bootstrap(),
}


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def test_small_data_is_copied():
    table = pw.Table(A.astype(float), ["a", "b"], labels=np.arange(5), extras={"c": np.arange(5)})
    result = pw.fit_pca(table)
    table.values[:], table.labels[:], table.extras["c"][:], table.feature_names[0] = 0, 0, 0, "z"
    assert_allclose(result.reconstruct(), A)
    assert result.labels.tolist() == result.table.extras["c"].tolist() == [0, 1, 2, 3, 4]
    assert result.feature_names == ["a", "b"]


@pytest.mark.parametrize("late", LATE)
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_least_edit_of_large_data_is_noticed(order, late):
    data = np.asarray(noise(40_000, 8), order=order)
    result = pw.fit_pca(data)
    data[-1, 3] = np.nextafter(data[-1, 3], 9)
    with pytest.raises(ValueError, match=r"changed after the fit.*Fit it again"):
        LATE[late](result)


def test_swapped_rows_are_noticed_and_what_needs_no_rows_still_works():
    data = noise(40_000, 8)
    result, expected = pw.fit_pca(data), pw.fit_pca(data.copy(), standardize=True)
    data[[0, 1]] = data[[1, 0]]
    assert_allclose(result.with_options(standardize=True).covariance, expected.covariance)
    with pytest.raises(ValueError, match="changed after the fit"):
        result.with_options(standardize=True).project(2)


def test_a_refit_that_reads_the_rows_again_notices_an_edit():
    data = noise(40_000, 8)
    data[:, 0] = data[:, 1] + data[:, 2]
    result = pw.fit_pca(data)
    assert result.rank == 7
    data[5, 0] += 1
    with pytest.raises(ValueError, match="changed after the fit"):
        result.with_options(standardize=True)


def test_edits_of_wide_and_sparse_data_are_noticed():
    wide, thin = noise(20, 20_000), sparse.csr_array(noise(40_000, 8))
    results = pw.fit_pca(wide), pw.fit_pca(thin)
    wide[3, 3] = thin.data[5] = 0
    for result in results:
        with pytest.raises(ValueError, match="changed after the fit"):
            result.with_options(standardize=True).project(1)


def test_an_edited_frame_is_never_mixed_in():
    frame = pd.DataFrame(noise(40_000, 8)).add_prefix("c")
    result, expected = pw.fit_pca(frame), pw.fit_pca(frame.copy()).scores
    frame.iloc[0, 0] = 99
    try:  # pandas copies on write from version 3; before that, the edit must be noticed.
        found = result.scores
    except ValueError as error:
        found = str(error)
    assert "changed" in found if isinstance(found, str) else np.allclose(found, expected)


def test_a_sparse_matrix_with_repeated_entries_is_not_tidied():
    data = sparse.csr_array(([1.0, 2, 5, 4], [1, 1, 0, 1], [0, 3, 4, 4]), shape=(3, 2))
    assert_matches_svd(pw.fit_pca(data), [[5, 3], [0, 4], [0, 0]])
    assert_array_equal(data.data, [1, 2, 5, 4])


def peak_bytes(work):
    work()
    tracemalloc.start()
    try:
        with threadpool_limits(2):
            work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_memory_map_is_fitted_without_a_copy(tmp_path):
    data = noise(1_000_000, 8).astype(np.float32)
    np.save(tmp_path / "rows.npy", data)
    mapped = np.load(tmp_path / "rows.npy", mmap_mode="r")
    assert_matches_svd(pw.fit_pca(mapped), data)
    assert peak_bytes(lambda: pw.fit_pca(mapped, standardize=True)) < data.nbytes / 4


def test_sparse_data_is_never_made_dense():
    data = sparse.random_array((100_000, 100), density=0.005, format="csr", random_state=0)
    assert peak_bytes(lambda: pw.fit_pca(data).project(2)) < 100_000 * 100 * 8 / 10


def test_wide_data_never_forms_the_covariance():
    data = noise(40, 10_000)
    assert peak_bytes(lambda: pw.fit_pca(data).covariance_block(range(50))) < 4 * data.nbytes


def test_what_memory_cannot_hold_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "usable_memory", lambda: 2**28)
    with pytest.raises(ValueError, match=r"covariance of 10,000 features needs.*covariance_block"):
        _ = pw.fit_pca(noise(3, 10_000)).covariance
    with pytest.raises(ValueError, match=r"9,000 features.* needs .* GB.*features="):
        pw.fit_pca(sparse.eye_array(10_000, 9_000))
    result = pw.fit_pca(sparse.eye_array(400_000, 100))
    for late in ("scores", "centered", "reconstruct"):
        with pytest.raises(ValueError, match=r"400,000 x 100 numbers needs.*Dask"):
            LATE[late](result)
