"""Input that a sweep cannot use gets a message with the cause and the remedy."""

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GroupKFold, KFold, RepeatedStratifiedKFold, StratifiedKFold

import pca_widgets as pw

X, Y = load_wine(return_X_y=True)
RARE = np.where(np.arange(178) < 3, "rare", Y.astype(str))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": None}, "needs each row's class. Pass label="),
        ({"label": X[:, 0]}, r"continuous \(it holds 14.23\).*qcut"),
        ({"label": X[:, 12]}, "looks continuous, or like an ID"),
        ({"label": ["a"] * 178}, "only one class, 'a'"),
        ({"label": [np.nan] * 178}, "missing in every row"),
        ({"label": RARE}, "5 folds, but 'rare' has 3 rows. Use cv=3"),
        ({"label": RARE, "cv": StratifiedKFold(4)}, "4 folds, but 'rare' has 3 rows"),
        ({"label": RARE, "cv": RepeatedStratifiedKFold()}, "5 folds, but 'rare' has 3 rows"),
        ({"components": [2, 14]}, "asks for 14, but the data has 13 features. Use 13 or fewer"),
        ({"components": range(1, 10**12)}, "asks for 14"),
        ({"components": 9, "cv": [(range(8), [100])]}, "a fold trains on 8 rows"),
        ({"components": 0}, "whole numbers from 1 to 13"),
        ({"components": 0.95}, "whole numbers from 1 to 13"),
        ({"components": "10"}, "got '10'"),
        ({"components": []}, "components is empty"),
        ({"neighbors": 143}, "asks for 143, but a fold trains on 142 rows"),
        ({"neighbors": [1, 2], "model": "forest"}, 'applies only to model="knn"'),
        ({"model": "svm"}, "not a classifier"),
        ({"model": LinearRegression()}, "not a classifier"),
        ({"model": LogisticRegression}, r"Pass LogisticRegression\(\) instead"),
        ({"model": LogisticRegression(C=-1)}, "LogisticRegression failed on .*'C' parameter"),
        ({"model": []}, "model is empty"),
        ({"cv": 1}, "from 2 up"),
        ({"cv": 0.2}, "from 2 up"),
        ({"cv": "5"}, "from 2 up"),
        ({"cv": KFold}, "from 2 up"),
        ({"cv": [3, 5]}, "list of .train, test. rows"),
        ({"cv": [([0, 1, 500], [2])]}, "rows of this data"),
        ({"cv": []}, "two training rows"),
        ({"cv": GroupKFold()}, r"cv=list\(splitter.split"),
        ({"standardize": "yes"}, "True or False"),
        ({"baseline": "yes"}, "True, False or None"),
        ({"random_state": -1}, "random_state=-1"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        pw.sweep(X, **{"label": Y} | options)


def test_bad_cells():
    x = X.copy()
    x[:100, 0] = np.nan
    with pytest.raises(ValueError, match="would lose 100 of 178") as caught:
        pw.sweep(x, label=Y)
    assert "missing=" not in str(caught.value)
    x[5, 1] = np.inf
    with pytest.raises(ValueError, match=r"row 6.*infinite"):
        pw.sweep(x, label=Y)


def test_refine_checks_its_counts():
    with pytest.raises(ValueError, match="the data has 13 features"):
        pw.sweep(X, label=Y, components=1).refine(20)
