import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pca_widgets as pw
from pca_widgets.core.pca.frames import AXES
from tests.core.oracle import A, centered


@pytest.fixture(params=[(40, 6), (6, 15)], ids=["tall", "wide"])
def data(request):
    rng = np.random.default_rng(0)
    return rng.normal(size=request.param) * rng.uniform(1, 9, request.param[1]) + 50


@pytest.mark.parametrize("standardize", [False, True])
def test_fields_follow_their_definitions(data, standardize):
    result = pw.fit_pca(data, standardize=standardize, n_components=3)
    rows, p = centered(data, standardize), data.shape[1]
    scores = rows @ result.components.T
    assert_allclose(result.std, data.std(axis=0, ddof=not standardize))
    assert_allclose(result.centered, rows)
    assert_allclose(result.covariance, np.cov(rows.T))
    assert_allclose(result.covariance_block([4, 1]), np.cov(rows[:, [4, 1]].T))
    assert_allclose(result.scores, scores)
    assert_allclose(result.loadings, result.components.T * scores.std(axis=0, ddof=1))
    assert_allclose(result.correlations, np.corrcoef(data.T, scores.T)[:p, p:])
    assert_allclose(result.row_cos2, scores**2 / (rows**2).sum(axis=1, keepdims=True))
    assert_allclose(result.row_contributions, scores**2 / (scores**2).sum(axis=0))


@pytest.mark.parametrize("index", [[3, 0, 3], [-1], [], slice(1, 4), np.arange(6) < 2], ids=str)
def test_parts_of_the_data(data, index):
    data = data[:6, :6]
    result = pw.fit_pca(data, n_components=1)
    assert_array_equal(result.rows(index), data[index])
    assert_array_equal(result.columns(index), data[:, index])
    assert_allclose(result.project(3, index), (centered(data) @ result.eigenvectors[:, :3])[index])
    assert_allclose(result.squared_norms(index), (centered(data)[index] ** 2).sum(axis=1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.rows([5]), "rows by their positions, from 0 to 4"),
        (lambda result: result.columns(["a"]), "features by their positions, from 0 to 1"),
        (lambda result: result.reconstruct(3), "from 0 to 2, not 3"),
        (lambda result: result.project(0.5), "from 0 to 2, not 0.5"),
        (lambda result: result.with_components(3), "from 1 to 2"),
        (lambda result: result.with_options(ddof=2), "ddof must be"),
        (lambda result: result.with_signs([2]), "from 0 to 1"),
        (lambda result: result.frame("rank"), "choose from mean"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call(pw.fit_pca(A))


@pytest.mark.parametrize("name", [*AXES, "positions", "labels"])
def test_a_result_cannot_be_changed(name):
    result = pw.fit_pca(A, label=list("aabbc"))
    with pytest.raises(ValueError, match="read-only"):
        getattr(result, name)[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, name, None)


@pytest.mark.parametrize("before", [False, True])
@pytest.mark.parametrize(("standardize", "ddof"), [(False, 0), (True, None), (True, 0), (True, 1)])
def test_with_options_equals_a_new_fit(data, before, standardize, ddof):
    old = pw.fit_pca(data, standardize=before, n_components=2)
    new = old.with_options(standardize=standardize).with_options(ddof=ddof)
    fresh = pw.fit_pca(data, standardize=standardize, ddof=ddof, n_components=2)
    for name in ("eigenvalues", "scale", "covariance", "scores"):
        assert_allclose(getattr(new, name), getattr(fresh, name))
    assert new.notes == fresh.notes
    assert_allclose(old.scores, pw.fit_pca(data, standardize=before).scores[:, :2])


def test_signs_can_be_flipped_and_restored(data):
    result = pw.fit_pca(data, n_components=3)
    flipped = result.with_signs([0, 2])
    assert_allclose(flipped.scores, result.scores * [-1, 1, -1])
    assert_allclose(flipped.reconstruct(), result.reconstruct())
    assert_array_equal(flipped.aligned_to(result).eigenvectors, result.eigenvectors)


def test_alignment_goes_by_feature_name():
    frame = pd.DataFrame(A, columns=["a", "b"])
    other = pw.fit_pca(frame[["b", "a"]]).with_signs([0])
    assert_allclose(pw.fit_pca(frame).aligned_to(other).components, [[-0.6, -0.8], [0.8, -0.6]])


def test_transform_uses_the_fitted_mean_and_scale(data):
    result = pw.fit_pca(data[1:], standardize=True, n_components=2)
    expected = (data[:1] - data[1:].mean(axis=0)) / data[1:].std(axis=0) @ result.components.T
    assert_allclose(result.transform(data[:1]), expected)


def test_transform_drops_no_row():
    new = [[16, 28], [20, np.nan]]
    assert_allclose(pw.fit_pca(A).transform(new), [[10, 0], [np.nan] * 2], atol=1e-13)
    assert_allclose(pw.fit_pca(A, missing="mean").transform(new), [[10, 0], [6, 8]], atol=1e-13)
    with pytest.raises(ValueError, match=r"row 2.*is missing"):
        pw.fit_pca(A, missing="error").transform(new)
    with pytest.raises(ValueError, match=r"row 2.*is infinite"):
        pw.fit_pca(A).transform([[1, 2], [np.inf, -np.inf]])


def test_frames_carry_names():
    frame = pd.DataFrame(A, columns=["a", "b"], index=list("vwxyz"))
    result = pw.fit_pca(frame, n_components=1)
    assert result.frame("scores").loc["w", "PC1"] == pytest.approx(-10)
    assert result.frame("components").loc["PC1", "b"] == pytest.approx(0.8)
    assert result.frame("mean").loc["b", "mean"] == 20
    assert_allclose(result.summary().loc["PC2"], [12.5, 0.2, 1])
    for name in AXES:
        copy = result.frame(name)
        assert_array_equal(copy.to_numpy().ravel(), getattr(result, name).ravel())
        copy.iloc[0, 0] = 99
        assert getattr(result, name).flat[0] != 99


def test_unnamed_rows_are_indexed_by_their_original_positions():
    with pytest.warns(UserWarning, match="Left out"):
        result = pw.fit_pca([[np.nan, 1], *A.tolist()])
    assert result.frame("scores").index.tolist() == [1, 2, 3, 4, 5]


def test_repr():
    assert repr(pw.fit_pca(A, standardize=True)) == (
        "PCAResult(5 rows x 2 features, standardized, 2 of 2 components, 100.0% of the variance)"
    )


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_result_can_be_pickled(order):
    data = np.asarray(np.random.default_rng(0).normal(size=(50_000, 8)), order=order)[:, 1:]
    result = pw.fit_pca(data)
    assert_allclose(pickle.loads(pickle.dumps(result)).scores, result.scores, atol=1e-12)
