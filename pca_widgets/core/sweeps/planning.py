"""Turn the user's arguments into a checked plan of work, and carry it out."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pca_widgets.core.sweeps.counts import checked_counts, default_components
from pca_widgets.core.sweeps.models import named_models
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.core.sweeps.rows import classes_of, labelled_rows
from pca_widgets.core.sweeps.splits import make_splits
from pca_widgets.core.sweeps.study import Study
from pca_widgets.data.inputs import as_table
from pca_widgets.errors import MissingValuesWarning

CHEAP_CELLS = 500_000
"""On a table up to this size, the baseline is computed without being asked for."""


def sweep(
    data: Any,
    *,
    label: Any = None,
    features: Any = None,
    image_shape: tuple[int, int] | None = None,
    components: int | Iterable[int] | None = None,
    model: Any = "knn",
    neighbors: int | Iterable[int] = 5,
    cv: Any = 5,
    standardize: bool = False,
    baseline: bool | None = None,
    random_state: int | None = 0,
) -> SweepResult:
    """Find how many components a classifier needs, by cross-validation.

    Scaling and PCA see only each fold's training rows, so the scores are those of
    ``cross_val_score(make_pipeline(PCA(k, svd_solver="full"), model), X, y)``. They can differ
    only where rounding decides, as between two neighbours that are equally far. An interrupt
    returns the points that are done, and ``finish()`` carries on from there.

    Parameters
    ----------
    data : table of shape (n, p)
        Anything that `fit_pca` takes. Rows with a missing cell or label are left out.
    label : str, int or sequence of length n
        Each row's class, unless the data carries its own.
    features : list of str or int, optional
        The columns to use; by default every numeric one.
    image_shape : (height, width), optional
        Says that each row is a picture.
    components : int or several, optional
        The numbers of components to try. By default up to 17 of them, from 1 to at most 100.
    model : "knn", "forest", a scikit-learn classifier, or a list or dict of these
        ``"forest"`` is a random forest of 10 trees. The keys of a dict name its models.
    neighbors : int or several
        The neighbour counts for ``"knn"``. One search serves them all.
    cv : int, splitter, or list of (train, test) rows
        As in scikit-learn: a number gives stratified folds, not shuffled.
    standardize : bool
        Scale each feature to unit variance first, as ``StandardScaler`` does.
    baseline : bool, optional
        Whether to score the models without PCA too. By default, only where that is cheap.
    random_state : int or None
        Seeds each model that has no seed of its own. It does not shuffle the folds.

    Returns
    -------
    SweepResult

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.sweep(pw.datasets.wine(), components=[1, 2, 5], standardize=True).table().round(2)
       n_components  n_neighbors  mean   std
    0             1            5  0.84  0.10
    1             2            5  0.97  0.03
    2             5            5  0.96  0.04
    """
    return plan_sweep(**locals()).finish()


def plan_sweep(
    data: Any,
    *,
    label: Any = None,
    features: Any = None,
    image_shape: tuple[int, int] | None = None,
    components: int | Iterable[int] | None = None,
    model: Any = "knn",
    neighbors: int | Iterable[int] = 5,
    cv: Any = 5,
    standardize: bool = False,
    baseline: bool | None = None,
    random_state: int | None = 0,
) -> SweepResult:
    """Check the arguments of `sweep`, and return its result with all the work still pending.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> plan = plan_sweep(pw.datasets.iris(), components=[1, 2], baseline=False)
    >>> [result.components for result in plan.run()]
    [(1,), (1, 2)]
    """
    if not isinstance(standardize, bool | np.bool_):
        raise ValueError(f"standardize={standardize!r} must be True or False.")
    if not isinstance(baseline, bool | np.bool_ | None):
        raise ValueError(f"baseline={baseline!r} must be True, False or None.")
    models = named_models(model, random_state)
    given = as_table(data, label=label, features=features, image_shape=image_shape)
    n_given = given.values.shape[0]
    table, kept = labelled_rows(given)
    classes, codes = classes_of(table)
    cv = list(cv) if isinstance(cv, Iterator) else cv  # A generator cannot be pickled.
    splits = make_splits(cv, table.values, classes, codes, kept, n_given)
    counts: tuple[int, ...] = ()
    if any(each is None for each in models.values()):
        rows = min(len(train) for train, _ in splits)
        counts = checked_counts("neighbors", neighbors, rows, f"a fold trains on {rows} rows")
    elif not np.array_equal(neighbors, 5):  # type: ignore[arg-type]
        raise ValueError('neighbors applies only to model="knn". Use that, or leave neighbors out.')
    study = Study(table, classes, codes, cv, splits, models, counts, bool(standardize))
    n, p = table.values.shape
    wanted = study.checked_components(
        default_components(n, study.most) if components is None else components
    )
    if n < n_given:
        left_out = f"Left out {n_given - n:,} of {n_given:,} rows, which lack a value or a label."
        warnings.warn(left_out, MissingValuesWarning, stacklevel=3)
    if baseline is None:
        # With as many components as features, it is just one more point.
        baseline = n * p <= CHEAP_CELLS or p == wanted[-1]
    return SweepResult(study).plan(wanted, baseline=bool(baseline))
