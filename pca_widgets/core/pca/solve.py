"""From a table to its eigenvalues and axes, by the route that suits its shape."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pca_widgets.core.pca.options import FitOptions
from pca_widgets.data.missing import resolve_missing
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import is_dask
from pca_widgets.linalg.blocks import read_only
from pca_widgets.linalg.eigen import Floats
from pca_widgets.linalg.memory import check_room
from pca_widgets.linalg.moments import Moments
from pca_widgets.linalg.rows import COPIED_BYTES, ArrayRows, RowSource
from pca_widgets.linalg.tall import tall_axes
from pca_widgets.linalg.wide import center, wide_axes
from pca_widgets.text.phrases import quoted


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The rows that were fitted, and what was found: ``eigenvalues`` (m,), ``axes`` (m, p)."""

    table: Table
    source: RowSource
    moments: Moments
    options: FitOptions
    eigenvalues: Floats
    axes: Floats


def solve(table: Table, options: FitOptions) -> Decomposition:
    """Fit the table. Missing values are looked for only once the sums show that there are some."""
    source = open_source(table.values)
    moments, centered = measure(source)
    if not np.isfinite(moments.squares).all():
        del centered
        if isinstance(table.values, np.memmap):
            check_room(
                table.values.size,
                "The data has missing or infinite values, and a copy without them",
                "Clean the file first, or pass dask.array.from_array(data).",
            )
        table = resolve_missing(table, options.missing)
        source = open_source(table.values)
        moments, centered = measure(source)
    check_spread(moments, table.feature_names)
    found = decompose(source.unchecked(), moments, centered, options)
    return Decomposition(detached(table, source), source, moments, options, *found)


def solve_again(old: Decomposition, options: FitOptions) -> Decomposition:
    """The same rows under another ``standardize`` or ``ddof``, with the least work."""
    if options.standardize == old.options.standardize:
        n = old.moments.count
        (old_scale, old_cov), (new_scale, new_cov) = old.options.divisors(n), options.divisors(n)
        factor = old_cov / new_cov * (new_scale / old_scale if options.standardize else 1)
        return replace(old, options=options, eigenvalues=old.eigenvalues * factor)
    centered = measure(old.source)[1] if old.moments.scatter is None else None
    eigenvalues, axes = decompose(old.source, old.moments, centered, options)
    return replace(old, options=options, eigenvalues=eigenvalues, axes=axes)


def open_source(values: Any) -> RowSource:
    """The source that suits this kind of array."""
    if is_dask(values):
        from pca_widgets.linalg.dask_rows import DaskRows

        return DaskRows(values)
    return ArrayRows(values)


def measure(source: RowSource) -> tuple[Moments, Floats | None]:
    """The moments and, for wide data, the centered rows."""
    n, p = source.shape
    if n < 2:
        raise DataError(
            f"PCA needs at least 2 rows to see how the data varies, and there is only {n} sample. "
            "Give one row for each observation; if this is a single feature, make it a column."
        )
    m = min(n, p)
    check_room(
        m * p + 7 * m * m,
        f"The PCA of {n:,} rows and {p:,} features, with all {m:,} components,",
        "Choose fewer features with features=.",
    )
    if n <= p:
        return center(source.load())
    summary = source.summarize()
    with np.errstate(invalid="ignore"):
        squares = np.maximum(summary.scatter.diagonal(), 0)
        return Moments(n, summary.mean, squares, summary.scatter), None


def check_spread(moments: Moments, names: list[str]) -> None:
    """Refuse data with no variance, or whose squares float64 cannot hold."""
    size = np.sqrt(moments.squares / moments.count) + np.abs(moments.mean)
    usable = (size < 1e140) & ((size > 1e-130) | (size == 0))
    if not usable.all():
        j = usable.argmin()
        raise DataError(
            f"The values of column {quoted(names[j])} are too {'small' if size[j] < 1 else 'large'}"
            " to square in floating point. Express them in another unit."
        )
    if not moments.varying.any():
        raise DataError(
            "Every column is constant, so there is no variance for PCA to describe. "
            "Give at least one feature whose value differs between rows."
        )


def decompose(
    source: RowSource, moments: Moments, centered: Floats | None, options: FitOptions
) -> tuple[Floats, Floats]:
    """The eigenvalues (m,) and the axes (m, p), from what `measure` returned."""
    scale_divisor, divisor = options.divisors(moments.count)
    scale = moments.scale(options.standardize, scale_divisor)
    if centered is None:
        assert moments.scatter is not None
        squares, axes = tall_axes(source, moments, moments.scatter, scale)
    else:
        squares, axes = wide_axes(centered, moments, scale)
    return squares / divisor, axes


def detached(table: Table, source: RowSource) -> Table:
    """The table as it was fitted, with columns of its own that later edits cannot reach."""

    def own(column: Any, copy: bool = True) -> Any:
        if not isinstance(column, np.ndarray):
            return column
        return read_only(np.array(column) if copy else column)

    # The extras may be most of a large array, and no number of the fit depends on them.
    few = sum(column.nbytes for column in table.extras.values()) <= 4 * COPIED_BYTES
    return replace(
        table,
        values=source.values,
        feature_names=list(table.feature_names),
        row_names=own(table.row_names),
        labels=own(table.labels),
        positions=own(table.positions),
        extras={name: own(column, few) for name, column in table.extras.items()},
    )
