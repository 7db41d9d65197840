import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import decomposition
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import pca_widgets as pw
from pca_widgets.core.pca.estimator import result_from

WINE, KINDS = load_wine(return_X_y=True, as_frame=True)
IRIS = load_iris().data


@estimator_checks.parametrize_with_checks([pw.PCA(), pw.PCA(0.9, standardize=True, ddof=1)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
    ],
)
def test_scikit_learn_contract_for_names(check):
    getattr(estimator_checks, check)("PCA", pw.PCA())


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("count", [None, 3, 0.95])
def test_equals_scikit_learn(standardize, count):
    peer = make_pipeline(
        StandardScaler(with_mean=False, with_std=standardize),
        decomposition.PCA(count, svd_solver="full"),
    ).fit(WINE)
    ours = pw.PCA(count, standardize=standardize).fit(WINE)
    for name in [
        "components_",
        "explained_variance_",
        "explained_variance_ratio_",
        "singular_values_",
        "noise_variance_",
        "n_components_",
        "n_samples_",
        "n_features_in_",
    ]:
        assert_allclose(getattr(ours, name), getattr(peer[-1], name), rtol=1e-8, atol=1e-10)
    scores = peer.transform(WINE[:9])
    assert_allclose(ours.transform(WINE[:9]), scores, atol=1e-8)
    assert_allclose(ours.inverse_transform(scores), peer.inverse_transform(scores), atol=1e-8)


def test_keeps_its_digits_far_from_zero():
    rows = np.tile([[6, 8], [-6, -8], [4, -3], [-4, 3], [0, 0]], (4, 1)) + 1.7e9
    pca = pw.PCA().fit(rows)
    assert_allclose(pca.explained_variance_, [800 / 19, 200 / 19])
    assert_allclose(pca.transform(rows[:1]), [[10, 0]], atol=1e-9)


def test_frames_keep_their_index_and_no_column_is_a_label():
    frame = WINE.assign(target=KINDS, id=range(len(WINE))).set_axis(range(500, 678))
    pca = pw.PCA(2).set_output(transform="pandas")
    scores = pca.fit_transform(frame)
    assert pca.components_.shape == (2, 15)
    assert scores.columns.tolist() == ["pca0", "pca1"]
    assert scores.index.equals(frame.index)


def test_a_missing_value_is_refused_not_dropped():
    gappy = IRIS.copy()
    gappy[3, 1] = np.nan
    with pytest.raises(ValueError, match="contains NaN"):
        pw.PCA().fit(gappy)
    with pytest.raises(ValueError, match="contains NaN"):
        pw.PCA().fit(IRIS).transform(gappy)


def test_keeps_no_training_data():
    rows = np.random.default_rng(0).normal(size=(5000, 4))
    assert len(pickle.dumps(pw.PCA().fit(rows))) < 2000


def test_in_a_grid_search():
    pipeline = make_pipeline(pw.PCA(standardize=True), LogisticRegression())
    search = GridSearchCV(pipeline, {"pca__n_components": [1, "kaiser"]}, cv=3).fit(WINE, KINDS)
    assert search.best_estimator_[0].n_components_ == 3


@pytest.mark.parametrize("kind", ["sparse", "table", "dask array", "dask frame"])
def test_other_containers(kind):
    if kind == "dask array":
        data = pytest.importorskip("dask.array").from_array(IRIS, chunks=(40, 4))
    elif kind == "dask frame":
        frame = pd.DataFrame(IRIS, columns=["id", "b", "c", "target"])
        data = pytest.importorskip("dask.dataframe").from_pandas(frame, npartitions=3)
    else:
        data = sparse.csc_array(IRIS) if kind == "sparse" else pw.datasets.iris()
    expected = decomposition.PCA(2, svd_solver="full").fit_transform(IRIS)
    scores = pw.PCA(2).fit_transform(data)
    assert hasattr(scores, "compute") == kind.startswith("dask")
    assert_allclose(np.asarray(scores), expected, atol=1e-10)


def test_inverse_transform_needs_scores():
    with pytest.raises(ValueError, match="4 columns, but PCA kept 2"):
        pw.PCA(2).fit(IRIS).inverse_transform(IRIS)


@pytest.mark.parametrize("model", [decomposition.PCA(3), pw.PCA(3, standardize=True, ddof=0)])
def test_result_keeps_the_models_signs_count_and_columns(model):
    columns = WINE.columns[[5, 2, 0, 9]]
    model.fit(WINE[columns])
    model.components_[1] *= -1
    result = result_from(model, WINE.assign(kind=KINDS), label="kind")
    assert result.feature_names == columns.tolist()
    assert result.labels.tolist() == KINDS.tolist()
    assert_allclose(result.scores, model.transform(WINE[columns]), atol=1e-9)


@pytest.mark.parametrize("as_array", [False, True])
def test_result_of_a_model_that_took_the_target_for_a_feature(as_array):
    frame = WINE.assign(target=KINDS)
    model = decomposition.PCA(2).fit(frame.to_numpy() if as_array else frame)
    assert result_from(model, frame).n_features == 14


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("solver", ["full", "covariance_eigh", "arpack", "randomized"])
def test_result_from_every_solver(solver, dtype):
    digits = load_digits().data.astype(dtype)
    model = decomposition.PCA(20, svd_solver=solver, whiten=True, random_state=0).fit(digits)
    result = result_from(model, digits)
    assert_allclose(result.components[:10], model.components_[:10], atol=1e-2)
    assert any("whiten" in note for note in result.notes)
    assert any("randomized" in note for note in result.notes) == (solver == "randomized")


def test_result_of_an_unfitted_model():
    assert result_from(pw.PCA(2, standardize=True), IRIS).scores.shape == (150, 2)
    with pytest.raises(ValueError, match="not fitted"):
        result_from(decomposition.PCA(), IRIS)
    with pytest.raises(TypeError, match="not Pipeline"):
        result_from(make_pipeline(pw.PCA()), IRIS)


@pytest.mark.parametrize("model", [decomposition.PCA(2), pw.PCA(2, standardize=True)])
@pytest.mark.parametrize(
    ("other", "message"),
    [
        (IRIS[:100], "150 rows, not 100"),
        (IRIS[:, :3], "4 features, not 3"),
        (IRIS + 0.01, "other column means"),
        (IRIS[:, ::-1], "other column means"),
        (2 * IRIS - IRIS.mean(axis=0), "other (variances|column spreads)"),
        (np.sort(IRIS, axis=0), "other variances"),
    ],
)
def test_other_data_is_refused(model, other, message):
    with pytest.raises(ValueError, match=message):
        result_from(model.fit(IRIS), other)
