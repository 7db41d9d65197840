"""The numerical traps, the options and the refusals of fit_pca."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_widgets as pw
from tests.core.oracle import A, assert_matches_svd


def test_the_five_rows():
    result = pw.fit_pca(A.tolist())
    assert_allclose(result.mean, [10, 20])
    assert_allclose(result.covariance, [[26, 18], [18, 36.5]])
    assert_allclose(result.eigenvalues, [50, 12.5])
    assert_allclose(result.eigenvectors, [[0.6, 0.8], [0.8, -0.6]])
    assert_allclose(result.scores, [[10, 0], [-10, 0], [0, 5], [0, -5], [0, 0]], atol=1e-13)


@pytest.mark.parametrize(("offset", "dtype"), [(1.7e9, np.float64), (1e5, np.float32)])
def test_a_large_offset_costs_nothing(offset, dtype):
    data = (np.tile(A - A.mean(axis=0), (4, 1)) + offset).astype(dtype)
    assert_allclose(pw.fit_pca(data).eigenvalues, [800 / 19, 200 / 19], rtol=1e-12)


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0], [2, 5, 0, 3, 1, 4]])
def test_columns_in_very_different_units(order):
    rng = np.random.default_rng(0)
    mixed = rng.normal(size=(300_000, 6)) @ (np.eye(6) + 0.4 * rng.normal(size=(6, 6)))
    data = (mixed * np.geomspace(0.5, 1e6, 6))[:, order]
    assert_matches_svd(pw.fit_pca(data), data, digits=8)


def test_bytes_do_not_overflow():
    assert_allclose(pw.fit_pca((8 * A).astype(np.uint8)).eigenvalues, [3200, 800])


def test_row_order_does_not_change_the_signs():
    for order in ([4, 3, 2, 1, 0], [1, 0, 3, 2, 4], [2, 4, 1, 3, 0]):
        assert_allclose(pw.fit_pca(A[order]).components, [[0.6, 0.8], [0.8, -0.6]])


def test_a_constant_column_is_standardized_to_zero():
    result = pw.fit_pca(np.column_stack([A, np.full(5, 0.1)]), standardize=True, ddof=1)
    assert_allclose(result.eigenvalues, [1.5843, 0.4157, 0], atol=5e-5)
    assert any("constant" in note for note in result.notes)
    for field in ("centered", "covariance", "scores", "correlations", "row_contributions"):
        assert np.isfinite(getattr(result, field)).all()


def test_rank_one_rows_give_exact_zeros():
    result = pw.fit_pca([[1, 2, 3, 4, 5], [3, 2, 1, 0, -1], [2, 2, 2, 2, 2]])
    assert result.rank == 1
    assert result.eigenvalues.tolist() == [pytest.approx(15), 0, 0]
    assert_allclose(result.components @ result.components.T, np.eye(3), atol=1e-14)


def test_tied_eigenvalues():
    result = pw.fit_pca([[1, 0], [-1, 0], [0, 1], [0, -1]])
    assert_allclose(result.eigenvalues, [2 / 3, 2 / 3])
    assert any("not unique" in note for note in result.notes)


@pytest.mark.parametrize(
    ("asked", "kept"), [(0.8, 1), (0.8001, 2), (1.0, 2), (1e-15, 1), (1, 1), (None, 2)]
)
def test_the_count_of_components(asked, kept):
    result = pw.fit_pca(A, n_components=asked)
    assert result.n_components == kept
    assert result.scores.shape == (5, kept)
    assert len(result.eigenvalues) == 2


def test_all_of_the_variance_needs_only_the_rank():
    assert pw.fit_pca(np.column_stack([A, A.sum(axis=1)]), n_components=1.0).n_components == 2


def test_a_rule_picks_the_count():
    assert pw.fit_pca(A, n_components="kaiser").n_components == 1


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_a_sparse_matrix_is_centered(kind):
    assert_allclose(pw.fit_pca(kind(A)).eigenvalues, [50, 12.5])


def test_transform_matches_columns_by_name():
    frame = pd.DataFrame(A, columns=["a", "b"])
    result = pw.fit_pca(frame)
    assert_allclose(result.transform(frame[["b", "a"]]), result.scores, atol=1e-13)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, 2, 3]], "at least 2 rows"),
        ([[0.1, 2]] * 7, "Every column is constant"),
        ([[0.1, 2, 3]] * 2, "Every column is constant"),
        (sparse.csr_array((5000, 200)), "Every column is constant"),
        ([[1, 2], [3, np.inf], [5, 7]], "row 2.*'x1'.*infinite"),
        ([[1, 2, 0], [3, -np.inf, 0]], "row 2.*'x1'.*infinite"),
        (A * [1, 1e200], "'x1' are too large.*another unit"),
        (A * [1e-200, 1], "'x0' are too small.*another unit"),
    ],
)
def test_refusals_say_why(data, message):
    with pytest.raises(ValueError, match=message):
        pw.fit_pca(data)


def test_wide_noise_is_exact_and_the_same_on_each_run():
    data = np.random.default_rng(0).normal(size=(60, 520))
    first, second = pw.fit_pca(data), pw.fit_pca(data)
    assert_matches_svd(first, data, digits=12)
    assert_array_equal(first.eigenvalues, second.eigenvalues)
    assert_array_equal(first.eigenvectors, second.eigenvectors)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_defaults_are_those_of_scikit_learn(standardize):
    data = pw.datasets.wine().values
    scaled = StandardScaler(with_std=standardize).fit_transform(data)
    peer, result = PCA(svd_solver="full").fit(scaled), pw.fit_pca(data, standardize=standardize)
    assert_allclose(result.eigenvalues, peer.explained_variance_, rtol=1e-10)
    assert_allclose(result.singular_values, peer.singular_values_, rtol=1e-10)
    assert_allclose(result.components, peer.components_, atol=1e-10)
    assert_allclose(result.scores, peer.transform(scaled), atol=1e-9)


@pytest.mark.parametrize(("ddof", "divisors"), [(None, (5, 4)), (0, (5, 5)), (1, (4, 4))])
def test_ddof_sets_both_divisors(ddof, divisors):
    result = pw.fit_pca(A, standardize=True, ddof=ddof)
    assert (result.scale_divisor, result.divisor) == divisors
    assert_allclose(result.scale, A.std(axis=0, ddof=5 - divisors[0]))
    assert_allclose(result.covariance, np.cov((A / result.scale).T, ddof=5 - divisors[1]))


@pytest.mark.parametrize(
    "options",
    [
        *({"n_components": bad} for bad in (0, -1, 3, 1.5, 2.0, True, np.nan, "elbow", [1])),
        *({"ddof": bad} for bad in (2, -1, 0.5, True, "1")),
        {"standardize": "no"},
        {"missing": "ignore"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        pw.fit_pca(A, **options)


GAPPY = pd.DataFrame(
    {"a": [16, 0, 4, 14, 6, 10], "b": [28, None, 12, 17, 23, 20], "class": list("uvwxyz")},
    index=list("ABCDEF"),
)


def test_rows_with_gaps_are_left_out_with_one_warning():
    with pytest.warns(UserWarning, match="Left out 1 of 6 rows.*'b'") as caught:
        result = pw.fit_pca(GAPPY)
    assert [warning.filename for warning in caught] == [__file__]
    assert_allclose(result.with_options(ddof=1).eigenvalues, [50, 12.5])
    assert result.positions.tolist() == [0, 2, 3, 4, 5]
    assert "".join(result.labels) + "".join(result.row_names) == "uwxyzACDEF"
    assert any("Left out 1" in note for note in result.notes)


def test_gaps_can_be_filled_or_refused():
    filled = GAPPY[["a", "b"]].fillna(20).to_numpy()
    assert_matches_svd(pw.fit_pca(GAPPY, missing="mean"), filled)
    with pytest.raises(ValueError, match=r"row 2.*'b'.*missing"):
        pw.fit_pca(GAPPY, missing="error")


@pytest.mark.parametrize("shape", [(30, 4), (4, 30), (40_000, 8), (40, 8_000)])
def test_the_input_is_left_as_it_was(shape):
    data = np.random.default_rng(0).normal(size=shape)
    before = data.copy()
    pw.fit_pca(data, standardize=True).reconstruct(1)
    assert_array_equal(data, before)
    assert data.flags.writeable


def test_a_fit_loads_no_heavy_library():
    script = (
        "import sys, pca_widgets as pw; pw.fit_pca([[1, 2], [3, 5], [4, 4]]).scores;"
        "print(*{'scipy', 'pandas', 'sklearn', 'matplotlib', 'dask'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
