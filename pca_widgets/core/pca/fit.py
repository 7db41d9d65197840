"""Principal component analysis of anything that can be read as a table."""

import warnings
from dataclasses import replace
from typing import Any

from pca_widgets.core.pca.options import Count, FitOptions
from pca_widgets.core.pca.preparation import prepare_and_solve
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.beside import column_name, set_aside, with_weights
from pca_widgets.data.matrix import as_observations
from pca_widgets.data.metadata import described_table
from pca_widgets.data.table import Table
from pca_widgets.errors import MissingValuesWarning
from pca_widgets.text.notes import of_kind, preparing


def fit_pca(
    data: Any,
    *,
    label: Any = None,
    features: Any = None,
    n_components: Count = None,
    standardize: bool = False,
    ddof: int | None = None,
    missing: str = "drop",
    fill_components: int | None = None,
    normalize: str | None = None,
    log: bool = False,
    top: int | None = None,
    metadata: Any = None,
    supplementary: Any = None,
    weights: Any = None,
    observations: bool = False,
) -> PCAResult:
    """Find the principal components of a table, exactly.

    Of a large table, only the ``n_components`` that are asked for are found at once, which is far
    quicker. The result is the same on each run, and ``data`` is never changed.

    Parameters
    ----------
    data : table of shape (n, p)
        Nested lists, an array, a pandas or polars frame, a scikit-learn ``Bunch``, a `Table` or a
        path; or a sparse matrix, a memory-mapped array, or a Dask array or frame.
    label : str, int or sequence of n values, optional
        The column that groups the rows, or one value for each row. It is not analysed. A Series is
        aligned by its index.
    features : sequence of str or int, optional
        The columns to analyse; by default, all that hold measurements.
    n_components : int, float or str, optional
        How many components to keep: a count, a fraction of the variance to reach, or a rule
        (``"kaiser"``, ``"broken-stick"``, ``"parallel"``). By default, all min(n, p).
    standardize : bool, default False
        Whether to divide each centered column by its standard deviation.
    ddof : {None, 0, 1}, default None
        None scales with divisor n and takes the covariance with n - 1, as scikit-learn's
        ``StandardScaler`` and ``PCA`` do. 1 uses n - 1 for both, as R's ``prcomp`` does, and 0
        uses n, as FactoMineR does.
    missing : {"drop", "mean", "iterative", "error"}, default "drop"
        Leave out rows with missing features (with a warning), fill the gaps with the column's mean
        or by regularized iterative PCA (Josse and Husson 2012), or refuse them.
    fill_components : int, optional
        How many components ``missing="iterative"`` fills the gaps from; by default,
        ``n_components``, which must then be a count.
    normalize : {"median-of-ratios", "total", "snv"}, optional
        Divide each row by DESeq2's size factor, scale it to the median total, or give it mean 0
        and standard deviation 1.
    log : bool, default False
        Whether to take log2(x + 1), after ``normalize``.
    top : int, optional
        Keep only so many features: those that vary most after ``log``. These three steps
        refuse Dask data. Sparse data stays sparse under ``normalize="total"``, ``log`` and ``top``,
        unless it has gaps or they are to be filled. The other ways to normalize, ``weights`` and
        ``missing="iterative"`` make it dense.
    metadata : frame or path, optional
        A sample sheet, joined by row name in any order. ``label`` may name one of its columns;
        as they may be private, none is guessed from its values.
    supplementary : sequence of str or int, optional
        Columns that are shown but not fitted.
    weights : str, int or sequence of n numbers, optional
        How much each row counts, or the column that says so, which is then no feature. With
        ``ddof=0`` these are FactoMineR's ``row.w``, and otherwise those of R's ``cov.wt``. They and
        ``missing="iterative"`` refuse Dask data too.
    observations : bool, default False
        Whether to analyse a file even if it plainly holds a correlation or covariance matrix,
        which is otherwise refused as one for `fit_covariance`.

    Returns
    -------
    PCAResult

    Examples
    --------
    >>> import pca_widgets as pw
    >>> result = pw.fit_pca([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]])
    >>> result.eigenvalues.round(6)
    array([50. , 12.5])
    >>> result.components[0].round(6)
    array([0.6, 0.8])
    """
    options = FitOptions(
        n_components=n_components, standardize=standardize, ddof=ddof, missing=missing,
        fill_components=fill_components, normalize=normalize, log=log, top=top,
        supplementary=supplementary, observations=observations,
    )  # fmt: skip
    table = described_table(data, metadata, label, features=features)
    table, column = with_weights(table, weights)
    result = fit_table(table, options if column is None else replace(options, weights=column))
    if result.n_samples < table.values.shape[0]:
        *_, note = of_kind(result.table.notes, "rows_dropped")
        advice = "Pass missing='mean' or missing='iterative' to fill them in instead."
        warnings.warn(f"{note} {advice}", MissingValuesWarning, stacklevel=2)
    return result


def fit_table(table: Table, options: FitOptions) -> PCAResult:
    """The fit that every interface makes. Rows that it drops are in the notes, with no warning."""
    if not options.observations:
        table = as_observations(table)
    found, record = prepare_and_solve(*_with_roles(table, options))
    result = PCAResult(found, found.n_axes, _preparation=record)
    return result.with_components(options.n_components)


def opening_count(n: int, p: int) -> int:
    """How many components of ``n`` rows and ``p`` features a picture starts with."""
    is_big = min(n, p) > 1200 or (64 < n <= p and n * p > 2**25)
    return 10 if is_big else min(n, p)


def opening_fit(table: Table, options: FitOptions) -> PCAResult:
    """The fit that a widget opens on. Of a big table it finds ten components, and keeps two."""
    n, p = table.values.shape
    p = min(p, options.top or p)
    if options.n_components is None and (count := opening_count(n, p)) < min(n, p):
        return fit_table(table, replace(options, n_components=count)).with_components(2)
    return fit_table(table, options)


def _with_roles(table: Table, options: FitOptions) -> tuple[Table, FitOptions]:
    """The table less the features that the options set aside, and the options with their names."""
    stale = of_kind(table.notes, "supplementary_columns", "rows_weighted")
    if not (options.unfitted_columns or stale):
        return table, options
    names = [column_name(table, key, "supplementary") for key in options.supplementary]
    weights = None if options.weights is None else column_name(table, options.weights, "weights")
    options = replace(options, supplementary=names, weights=weights)
    table = set_aside(table, options.unfitted_columns)
    notes = [note for note in table.notes if note not in stale]
    notes += [preparing.supplementary_columns(options.supplementary)] if names else []
    return replace(table, notes=tuple(notes)), options
