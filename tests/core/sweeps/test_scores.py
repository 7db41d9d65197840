"""The scores of a sweep, against scikit-learn's own loop."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import model_selection as selection
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import pca_widgets as pw
from pca_widgets.core.sweeps import axes, counts, study

X, CODES = load_wine(return_X_y=True)
Y = np.array(["red", "amber", "white"])[CODES]


def pipeline(k, model, standardize=False):
    steps = [StandardScaler()] * standardize + [PCA(k, svd_solver="full")] * bool(k)
    return make_pipeline(*steps, model)


def loop(k, model, x=X, y=Y, cv=5, standardize=False):
    return selection.cross_val_score(pipeline(k, model, standardize), x, y, cv=cv)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("knn", KNeighborsClassifier()),
        ("forest", RandomForestClassifier(10, random_state=0)),
        (GaussianNB(), GaussianNB()),
    ],
)
def test_scores_and_baseline_equal_the_pipeline(model, peer, standardize):
    result = pw.sweep(X, label=Y, components=[13, 1, 4], model=model, standardize=standardize)
    expected = [loop(k, peer, standardize=standardize) for k in (1, 4, 13, None)]
    np.testing.assert_array_equal([*result.scores, result.baseline.scores], expected)


def test_tied_votes_go_as_in_scikit_learn():
    x, y = load_digits(return_X_y=True)
    result = pw.sweep(x[:500], label=y[:500], components=[2, 20], neighbors=[2, 4], cv=3)
    assert len(result.points) == 4
    for point in result.points + result.baselines:
        peer = KNeighborsClassifier(point.n_neighbors)
        expected = loop(point.n_components, peer, x[:500], y[:500], cv=3)
        np.testing.assert_array_equal(point.scores, expected)


@pytest.mark.parametrize("p", [3, 17])
def test_equally_far_neighbours_go_as_in_scikit_learn(p):
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 2, (150, p)), rng.integers(0, 3, 150)
    result = pw.sweep(x, label=y, components=1, neighbors=range(1, 7))
    assert len(result.baselines) == 6
    for point in result.baselines:
        peer = KNeighborsClassifier(point.n_neighbors)
        np.testing.assert_array_equal(point.scores, loop(None, peer, x.astype(float), y))


def test_a_large_search_breaks_ties_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 2, (6300, 17)), rng.integers(0, 3, 6300)
    with threadpool_limits(2):
        point = pw.sweep(x, label=y, components=1, cv=3, baseline=True).baseline
        expected = loop(None, KNeighborsClassifier(), x.astype(float), y, cv=3)
    np.testing.assert_array_equal(point.scores, expected)


@settings(max_examples=12)
@given(
    st.integers(0, 99), st.integers(18, 60), st.integers(3, 40), st.integers(1, 6), st.booleans()
)
def test_any_shape_scores_as_the_pipeline(seed, n, p, neighbors, standardize):
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) % 3
    x = rng.normal(size=(n, p)) * rng.uniform(0.1, 10, p) + y[:, None] + 1000
    result = pw.sweep(
        x, label=y, components=3, neighbors=[neighbors, 7], cv=3, standardize=standardize
    )
    expected = loop(3, KNeighborsClassifier(neighbors), x, y, 3, standardize)
    np.testing.assert_array_equal(result.scores[0], expected)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_merged_folds_have_the_axes_of_their_training_rows_alone(form, standardize):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(240, 64)) * np.linspace(1, 9, 64) + 1e4
    x[:, 1], x[:, 2], x[80:, 3] = x[:, 0] * 2, 0.5, 1e4
    table = pw.Table(form(x), [f"x{j}" for j in range(64)])
    splits = list(selection.KFold(3).split(x))
    assert axes.can_merge(table, splits)
    assert not axes.can_merge(table, [(train[1:], test) for train, test in splits])
    assert not axes.can_merge(table, [*splits, splits[0]])
    for found, (train, _) in zip(
        axes.merged_axes(table, splits, standardize, 61), splits, strict=True
    ):
        peer = pipeline(61, "passthrough", standardize).fit(x[train])
        np.testing.assert_allclose(found.scores(x, 61), peer.transform(x), atol=1e-7)


@pytest.mark.parametrize(
    "cv",
    [
        3,
        None,
        selection.KFold(4, shuffle=True, random_state=1),
        selection.ShuffleSplit(1, test_size=0.3, random_state=1),
        selection.RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=1),
        selection.PredefinedSplit(np.arange(178) % 4 - 1),
        list(selection.GroupKFold(3).split(X, Y, np.arange(178) % 7)),
    ],
)
def test_cv_means_what_it_does_in_scikit_learn(cv):
    result = pw.sweep(X, label=Y, components=2, cv=cv, baseline=False)
    np.testing.assert_array_equal(result.scores[0], loop(2, KNeighborsClassifier(), cv=cv))


def test_an_unseeded_splitter_gives_every_point_the_same_folds():
    cv = selection.KFold(3, shuffle=True)
    result = pw.sweep(X, label=Y, components=2, cv=cv, standardize=True).refine(13)
    # All 13 components only turn the data, so they find the baseline's neighbours.
    np.testing.assert_array_equal(result.point(13).predicted, result.baseline.predicted)


def test_the_seed_reaches_only_models_without_one():
    def tree(seed=None):
        return DecisionTreeClassifier(splitter="random", random_state=seed)

    mine = make_pipeline(tree())
    result = pw.sweep(X, label=Y, components=5, model=[mine, tree(3)], random_state=7)
    np.testing.assert_array_equal(result.scores, [loop(5, tree(7)), loop(5, tree(3))])
    assert mine[0].random_state is None
    assert not hasattr(mine[0], "tree_")


def test_a_model_sees_the_real_labels_and_may_overwrite_its_input():
    tree = DecisionTreeClassifier(max_depth=2, class_weight={"red": 20}, random_state=0)
    model = make_pipeline(StandardScaler(copy=False), tree)
    result = pw.sweep(X, label=Y, components=3, model=[model, "knn"])
    np.testing.assert_array_equal(result.scores, [loop(3, model), loop(3, KNeighborsClassifier())])


def test_confusion_is_out_of_fold():
    result = pw.sweep(X, label=Y, components=[1, 3], neighbors=[2, 5])
    assert result.classes.tolist() == ["amber", "red", "white"]
    for point in result.points + result.baselines:
        peer = pipeline(point.n_components, KNeighborsClassifier(point.n_neighbors))
        guesses = selection.cross_val_predict(peer, X, Y)
        np.testing.assert_array_equal(result.confusion(point), confusion_matrix(Y, guesses))
        np.testing.assert_array_equal(result.classes[point.predicted], guesses[result.tested])


def test_best_and_fewest_within_one_standard_error():
    result = pw.sweep(X, label=Y, standardize=True, model=LinearDiscriminantAnalysis())
    scores = np.array(
        [loop(k, LinearDiscriminantAnalysis(), standardize=True) for k in range(1, 14)]
    )
    means = scores.mean(axis=1).round(12)
    floor = means.max() - scores[means.argmax()].std(ddof=1) / np.sqrt(5)
    assert result.best.n_components == means.argmax() + 1
    assert result.fewest.n_components == np.argmax(means >= floor) + 1
    assert result.fewest.n_components < result.best.n_components
    np.testing.assert_allclose(result.table()["std"], scores.std(axis=1))
    assert "optimistic" in repr(result)
    assert len(repr(result).splitlines()) <= 6


def test_table_columns_follow_the_models():
    def table(**options):
        return pw.sweep(X, label=Y, components=[3, 1, 3], baseline=False, **options).table()

    knn = table(neighbors=[5, 1])
    assert list(knn) == ["n_components", "n_neighbors", "mean", "std"]
    assert knn.iloc[:, :2].to_numpy().tolist() == [[1, 1], [1, 5], [3, 1], [3, 5]]
    assert list(table(model=GaussianNB())) == ["n_components", "mean", "std"]
    named = table(model={"near": "knn", "bayes": GaussianNB()})
    assert named["model"].tolist() == ["near", "near", "bayes", "bayes"]
    assert named["n_neighbors"].isna().tolist() == [False, False, True, True]
    twins = table(model=[GaussianNB(), GaussianNB()])
    assert twins["model"].unique().tolist() == ["GaussianNB", "GaussianNB 2"]


def test_table_with_folds_and_lookup_of_a_point():
    result = pw.sweep(X, label=Y, components=2, cv=2, model=["knn", "forest"], neighbors=[1, 3])
    np.testing.assert_array_equal(result.table(folds=True)[["fold_1", "fold_2"]], result.scores)
    assert result.point(2, model="knn", n_neighbors=3) is result.points[1]
    assert result.point(None, model="forest") is result.baselines[2]
    for arguments, message in [
        ({}, "model=None must be one of"),
        ({"model": "knn"}, r"must be one of \[1, 3\]"),
        ({"model": "forest"}, r"Call refine\(4\)"),
    ]:
        with pytest.raises(ValueError, match=message):
            result.point(4, **arguments)


def test_default_components_suit_the_data():
    assert pw.sweep(pw.datasets.iris()).components == (1, 2, 3, 4)
    assert counts.default_components(1797, 64)[-3:] == (40, 50, 64)
    assert counts.default_components(42_000, 784) == counts.SHORT_LADDER
    wide = np.random.default_rng(0).normal(size=(12, 40))
    assert pw.sweep(wide, label=[0, 1] * 6, cv=2, neighbors=1).components == (1, 2, 3, 4, 5, 6)


def test_a_costly_baseline_waits_to_be_asked_for():
    x, y = np.random.default_rng(0).normal(size=(60, 9000)), np.arange(60) % 2
    result = pw.sweep(x, label=y, components=2, cv=2)
    assert result.baseline is None
    assert "with_baseline()" in repr(result)
    expected = loop(None, KNeighborsClassifier(), x, y, cv=2)
    np.testing.assert_array_equal(result.with_baseline().baseline.scores, expected)


def test_the_full_pca_is_of_all_rows():
    result = pw.sweep(X, label=Y, components=1, standardize=True)
    peer = PCA(svd_solver="full").fit(StandardScaler().fit_transform(X))
    np.testing.assert_allclose(result.pca.eigenvalues, peer.explained_variance_)
    assert pw.sweep(pw.datasets.digits(), components=1, baseline=False).data.image_shape == (8, 8)


@pytest.mark.parametrize("dense_cells", [0, 10**7])
def test_sparse_data_scores_as_dense(dense_cells, monkeypatch):
    monkeypatch.setattr(study, "DENSE_CELLS", dense_cells)
    result = pw.sweep(sparse.csr_array(X), label=Y, components=3, standardize=True)
    expected = [loop(k, KNeighborsClassifier(), standardize=True) for k in (3, None)]
    np.testing.assert_array_equal([result.best.scores, result.baseline.scores], expected)


def test_frames_files_and_dask_score_as_arrays(tmp_path):
    array = pytest.importorskip("dask.array")
    frame = pd.DataFrame(X).add_prefix("x").assign(kind=pd.Categorical(Y))
    frame.to_csv(tmp_path / "wine.csv", index=False)
    expected = loop(3, KNeighborsClassifier())
    for data, label in [(frame, "kind"), (tmp_path / "wine.csv", "kind"), (array.from_array(X), Y)]:
        np.testing.assert_array_equal(pw.sweep(data, label=label, components=3).scores[0], expected)


@pytest.mark.parametrize("y", [CODES * 10.0, CODES == 1, (CODES + 9).astype(object)])
def test_labels_of_any_type(y):
    result = pw.sweep(X, label=y, components=2, neighbors=2)
    plain = np.array(y.tolist())
    np.testing.assert_array_equal(result.classes, np.unique(plain))
    np.testing.assert_array_equal(result.scores[0], loop(2, KNeighborsClassifier(2), y=plain))


def test_incomplete_rows_are_left_out_and_given_folds_follow_them():
    x, y = X.copy(), Y.astype(object)
    x[3, 2], y[70] = np.nan, None
    fold = np.arange(178) % 3
    with pytest.warns(UserWarning, match="Left out 2 of 178 rows"):
        result = pw.sweep(x, label=y, components=2, cv=selection.PredefinedSplit(fold))
    x, y, fold = (np.delete(each, [3, 70], axis=0) for each in (X, Y, fold))
    expected = loop(2, KNeighborsClassifier(), x, y, selection.PredefinedSplit(fold))
    np.testing.assert_array_equal(result.scores[0], expected)
    assert "Left out 1 row with no label." in result.notes


def test_the_42000_digits(reference):
    known = json.loads((reference / "worked-examples.json").read_text("utf-8"))["digits"][
        "measured"
    ]
    with np.load(reference / "digits" / "mnist-42000.npz") as file:
        images, labels = file["images"], file["labels"]
    result = pw.sweep(images, label=labels, components=[1, 22], neighbors=range(1, 11))
    assert round(result.point(1, n_neighbors=5).mean, 4) == known["knn_5"][0]
    assert [round(p.mean, 4) for p in result.points[10:]] == known["knn_1_to_10_at_22_components"]
    assert result.baseline is None
