"""The lines that put the data into a script."""

import re
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.eigen import Floats
from pca_widgets.core.fitting.blocks import floats
from pca_widgets.core.fitting.source import RowFunction
from pca_widgets.data.columns import is_sparse
from pca_widgets.data.table import Table

if TYPE_CHECKING:
    from pca_widgets.core.result import PCAResult

INLINE = 1000
"""The most numbers that are written into a script."""

WIDTH = 88

_FILLED = re.compile(r"^Filled (\d+) missing cell", re.MULTILINE)
_DROPPED = re.compile(r"^Left out (\d+) of (\d+) rows for missing values", re.MULTILINE)


def array_literal(name: str, values: Floats) -> str:
    """``name = np.array(...)`` with every digit of a 2-D array, a row to a line."""
    rows = [", ".join(repr(x).removesuffix(".0") for x in row) for row in values.tolist()]
    return "\n".join(
        [f"{name} = np.array([", *(f"    [{row}]," for row in rows), "], dtype=float)"]
    )


def data_lines(result: PCAResult) -> str:
    """Lines that leave the fitted rows in ``X``, as floats of shape (n, p)."""
    table, n, p = result.table, result.n_samples, result.n_features
    if n * p <= INLINE:
        names = [_features(table)] if table.named else []
        return "\n".join([*names, array_literal("X", result.rows(slice(None)))])
    lines = [*_column_lines(table, result.lazy), *_row_lines(result)]
    return "\n".join([*lines, f"assert X.shape == ({n}, {p})"])


def _features(table: Table) -> str:
    # repr keeps a user's text inside its quotes, on one line.
    return wrapped_list("features = [", [repr(str(name)) for name in table.feature_names], "]")


def _column_lines(table: Table, lazy: bool) -> list[str]:
    names, place = table.feature_names, {name: j for j, name in enumerate(table.column_order)}
    runs = as_ranges(np.array([place.get(name, j) for j, name in enumerate(names)]))
    lines = ["# Set X to your data first, with one row for each observation."]
    lines += ["# All of it is loaded into memory."] if lazy else []
    if is_sparse(table.values):
        lines.append('X = X.toarray() if hasattr(X, "toarray") else X')
    if not table.named:
        if runs == [f"0:{max(len(place), len(names))}"]:
            return [*lines, "X = np.array(X, dtype=float)"]
        picked = wrapped_list("columns = np.r_[", runs, "]")
        return [*lines, picked, "X = np.asarray(X)[:, columns].astype(float)"]
    lines.append("# It is a frame, or an array of just the features, in this order.")
    if len(runs) == 1 and len(names) > 30:
        first, last = (f"names.index({str(name)!r})" for name in (names[0], names[-1]))
        picked = f"X.columns[{first} : {last} + 1]"
    else:
        lines.append(_features(table))
        picked = "[X.columns[names.index(name)] for name in features]"
    return [
        *lines,
        'if hasattr(X, "columns"):',
        '    names = [" ".join(str(name).split()) for name in X.columns]  # less stray spaces',
        f"    X = X[{picked}]",
        "X = np.array(X, dtype=float)",
    ]


def _row_lines(result: PCAResult) -> list[str]:
    """The lines that fill in cells and leave out rows, as the table's notes say was done."""
    positions, n = result.table.positions, result.n_samples
    notes = "\n".join(result.table.notes).replace(",", "")
    filled, dropped = _FILLED.search(notes), _DROPPED.search(notes)
    fill = (
        ["X = np.where(np.isnan(X), np.nanmean(X, axis=0), X)  # missing cells"] if filled else []
    )
    if positions is None:
        return fill
    in_order = (np.diff(positions) > 0).all()
    if dropped and in_order and int(dropped[1]) + n == int(dropped[2]) > positions[-1]:
        return [f"X = X[~np.isnan(X).any(axis=1)][:{n}]  # the complete rows"]
    take = [
        wrapped_list("rows = np.r_[", as_ranges(positions), "]"),
        "X = X[rows]  # the others were left out",
    ]
    # Cells that were filled after the rows were picked hold the mean of just those rows.
    at_mean = partial(_at_mean, result.mean, result.std)
    if filled and np.asarray(result._map(at_mean, ())).sum() >= int(filled[1]):
        return [*take, *fill]
    return [*fill, *take]


def _at_mean(mean: Floats, std: Floats) -> RowFunction:
    """How many cells of each row equal the mean of their column, constant columns aside."""
    close = np.where(std > 0, 1e-13 * (std + abs(mean)), -1)
    return lambda block: (abs(floats(block) - mean) <= close).sum(axis=1, dtype=np.float64)


def as_ranges(positions: NDArray[np.intp]) -> list[str]:
    """Positions as ``np.r_`` takes them: 0, 1, 2, 5 as ``0:3`` and ``5``."""
    runs = np.split(positions, np.flatnonzero(np.diff(positions) != 1) + 1)
    return [f"{run[0]}:{run[-1] + 1}" if len(run) > 1 else f"{run[0]}" for run in runs]


def wrapped_list(opening: str, parts: list[str], closing: str) -> str:
    """The parts between brackets, with lines broken only between them."""
    if len(whole := f"{opening}{', '.join(parts)}{closing}") <= WIDTH:
        return whole
    lines = [f"    {parts[0]},"]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) + 2 > WIDTH:
            lines.append("   ")
        lines[-1] += f" {part},"
    return "\n".join([opening, *lines, closing])
