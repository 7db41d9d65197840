"""The training and test rows of each fold, from what the user passed as ``cv``."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.errors import DataError
from pca_widgets.text.phrases import counted, joined, quoted

Split = tuple[NDArray[np.intp], NDArray[np.intp]]

_FORMS = "a number of folds from 2 up, a scikit-learn splitter, or a list of (train, test) rows"


def make_splits(
    cv: Any,
    values: Any,
    classes: NDArray[Any],
    codes: NDArray[np.intp],
    kept: NDArray[np.intp],
    n_given: int,
) -> list[Split]:
    """Every fold, drawn once, so that a shuffling splitter gives all points the same folds.

    ``kept`` says which of the ``n_given`` rows that the user passed are in ``values``.
    """
    from sklearn import model_selection as selection

    if isinstance(cv, Integral):
        usable = int(cv) >= 2
    else:
        usable = cv is None or hasattr(cv, "get_n_splits") or isinstance(cv, Iterable)
    if not usable or isinstance(cv, str | type):
        raise ValueError(f"cv={cv!r} must be {_FORMS}.")
    if isinstance(cv, selection.PredefinedSplit):
        cv = cv.split()
    if isinstance(cv, Iterable):
        splits = _given_splits(cv, kept, n_given)
    else:
        splitter = selection.check_cv(cv, codes, classifier=True)
        if isinstance(splitter, selection.StratifiedKFold):
            _check_class_sizes(classes, codes, splitter.n_splits)
        elif isinstance(splitter, selection.RepeatedStratifiedKFold):
            _check_class_sizes(classes, codes, splitter.get_n_splits() // splitter.n_repeats)
        if "Group" in type(splitter).__name__:
            raise ValueError(
                f"{type(splitter).__name__} needs each row's group. Pass its folds instead: "
                "cv=list(splitter.split(X, y, groups))."
            )
        splits = _given_splits(
            splitter.split(values, classes[codes]), np.arange(len(codes)), len(codes)
        )
    if not splits or any(len(train) < 2 or len(test) < 1 for train, test in splits):
        raise ValueError("cv must give folds that each have two training rows and one test row.")
    return splits


def _given_splits(pairs: Iterable[Any], kept: NDArray[np.intp], n_given: int) -> list[Split]:
    """Folds that number the user's rows, renumbered past the rows that were left out."""
    renumbered = np.full(n_given, -1)
    renumbered[kept] = np.arange(len(kept))
    pairs = list(pairs)
    try:
        splits = [
            (renumbered[np.array(train)], renumbered[np.array(test)]) for train, test in pairs
        ]
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(f"cv must be {_FORMS} of this data: {error}.") from None
    return [(train[train >= 0], test[test >= 0]) for train, test in splits]


def _check_class_sizes(classes: NDArray[Any], codes: NDArray[np.intp], folds: int) -> None:
    sizes = np.bincount(codes)
    small = np.flatnonzero(sizes < folds)
    if not small.size:
        return
    named = joined([f"{quoted(classes[i])} has {counted(int(sizes[i]), 'row')}" for i in small], 4)
    remedy = f"Use cv={sizes.min()}, or merge" if sizes.min() > 1 else "Merge"
    remedy += " or leave out the small classes."
    if len(small) > max(len(classes) / 2, 10):
        remedy = (
            f"With {len(classes):,} different values the label looks continuous, or like an ID: "
            "pass a label of classes, or bin this one with pandas.qcut."
        )
    raise DataError(f"Each class needs a row in each of the {folds} folds, but {named}. {remedy}")
