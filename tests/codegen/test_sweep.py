"""The script of a sweep, run, gives the sweep's scores."""

import numpy as np
import pytest
from sklearn import model_selection as selection
from sklearn.datasets import load_wine
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import pca_widgets as pw

X, Y = load_wine(return_X_y=True)


def check_script(result, **variables):
    """Run the script, compare every point, and return the script."""
    script = result.to_code()
    assert "pca_widgets" not in script
    exec(script, variables)
    points = result.points + result.baselines
    assert len(variables["scores"]) == len(points)
    for point in points:
        several = point.n_neighbors and len(result.neighbors) > 1
        name = f"{point.model} ({point.n_neighbors})" if several else point.model
        np.testing.assert_array_equal(variables["scores"][name, point.n_components], point.scores)
    return script


def test_several_models_with_their_parameters():
    bayes = GaussianNB(priors=np.array([0.9, 0.05, 0.05]))
    nested = make_pipeline(SelectKBest(mutual_info_classif, k="all"), bayes)
    models = ["knn", "forest", nested]
    options = {"neighbors": [1, 4], "standardize": True, "random_state": 3, "cv": 2}
    result = pw.sweep(X, label=Y, components=2, model=models, **options).refine(4)
    check_script(result, X=X, y=Y)


@pytest.mark.parametrize(
    "cv",
    [
        selection.StratifiedKFold(3),
        selection.ShuffleSplit(2, test_size=0.4, random_state=0),
        selection.RepeatedKFold(n_splits=2, n_repeats=2),
        selection.KFold(2, shuffle=True),
        selection.KFold(2, shuffle=True, random_state=np.random.RandomState(0)),
        selection.PredefinedSplit(np.arange(178) % 2),
        [(np.arange(0, 178, 2), np.arange(1, 178, 2))],
    ],
)
def test_every_kind_of_cv_gives_the_same_folds(cv):
    check_script(pw.sweep(X, label=Y, components=2, cv=cv, baseline=False), X=X, y=Y)


def test_small_data_is_written_in_and_text_stays_text():
    odd = 'it\'s "x"\n{k}\\'
    labels = np.array([odd, "b", "c"])[Y[::3]]
    result = pw.sweep(X[::3], label=labels, components=2, model={odd: "knn"})
    assert "Set X" not in check_script(result)


def test_rows_that_were_left_out():
    x, y = X.copy(), Y.astype(object)
    x[3, 2], y[70] = np.nan, None
    with pytest.warns(UserWarning, match="Left out"):
        result = pw.sweep(x, label=y, components=2)
    check_script(result, X=x, y=y)


def test_a_model_that_cannot_be_written_out_is_asked_for():
    model = KNeighborsClassifier(weights=lambda distances: 1 / (1 + distances))
    result = pw.sweep(X, label=Y, components=2, model=model)
    assert "Set model_1 first" in check_script(result, X=X, y=Y, model_1=model)
