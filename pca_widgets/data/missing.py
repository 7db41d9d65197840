"""What to do about cells that are missing or infinite."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import dense, is_dask, is_sparse
from pca_widgets.text.notes import fitting as notes
from pca_widgets.text.phrases import counted, listed, quoted

_BLOCK_CELLS = 1 << 20


def resolve_missing(table: Table, missing: str, how_to_fill: str = "with missing='mean'") -> Table:
    """A table of finite values, with a note on what was done; `table` itself if it is one.

    Parameters
    ----------
    table : Table
    missing : {"drop", "mean", "error", "keep"}
        Leave out the rows with missing cells, fill the cells with their column's mean, or refuse;
        or keep the gaps for a later step to fill.
    how_to_fill : str
        Ends the advice to fill the cells, where too many rows would be lost.
    """
    bad_rows, gaps, infinite = _survey(table.values)
    if infinite.any():
        column = int(np.argmax(infinite > 0))
        raise DataError(
            f"{_first_cell(table, column, np.isinf)} is infinite. Replace it with a number, or "
            "with NaN to treat it as missing."
        )
    if not gaps.any():
        return table
    if missing == "error":
        raise DataError(
            f"{_first_cell(table, int(np.argmax(gaps > 0)), np.isnan)} is missing, of "
            f"{counted(int(gaps.sum()), 'such cell')}. Pass missing='drop' or missing='mean'."
        )
    n_rows, lost = len(bad_rows), int(bad_rows.sum())
    blame = gap_counts(table, gaps)
    if missing == "keep":
        return table
    if missing == "mean":
        note = notes.cells_filled(blame, n_rows)
        return replace(table, values=_filled(table.values, gaps), notes=(*table.notes, note))
    if lost > n_rows / 2:
        raise DataError(
            f"Leaving out the rows with missing values would lose {lost:,} of {n_rows:,}. Most "
            f"are missing in {notes.gaps_by_column(blame)}. Leave such columns out with features=, "
            f"or fill the cells {how_to_fill}.",
            options=("features", "missing"),
        )
    note = notes.rows_dropped(lost, n_rows, blame)
    return replace(table.take(np.flatnonzero(~bad_rows)), notes=(*table.notes, note))


def gap_counts(table: Table, gaps: NDArray[np.intp]) -> dict[str, int]:
    """The columns that have ``gaps`` (p,), worst first. One that has nothing else is refused."""
    if empty := [table.feature_names[j] for j in np.flatnonzero(gaps == table.values.shape[0])]:
        raise DataError(
            f"There is no value at all in {listed(empty)}. Leave that out of features=."
        )
    worst = np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps)]
    return {table.feature_names[j]: int(gaps[j]) for j in worst}


def gap_cells(values: Any) -> NDArray[np.intp]:
    """The row and the column (cells, 2) of each NaN in an array or a sparse matrix."""
    if not is_sparse(values):
        return np.column_stack(np.divmod(np.flatnonzero(np.isnan(values)), values.shape[1]))
    entries = values.tocsr().tocoo()
    cells = np.column_stack([entries.row, entries.col])[np.isnan(entries.data)]
    return np.asarray(cells, dtype=np.intp)


def row_called(table: Table, row: int) -> str:
    """``row 3 ('Nice')``: a row as the user's data counts it, from 1."""
    number = row if table.positions is None else int(table.positions[row])
    name = "" if table.row_names is None else f" ({quoted(table.row_names[row])})"
    return f"row {number + 1}{name}"


def first_cell(table: Table, faulty: NDArray[np.bool_], column: int = 0) -> str:
    """The start of a sentence on the first true cell of ``faulty``, which begins at ``column``."""
    row, j = divmod(int(faulty.argmax()), faulty.shape[1])
    name = quoted(table.feature_names[column + j])
    return f"The value in {row_called(table, row)}, column {name},"


def _survey(values: Any) -> tuple[NDArray[np.bool_], NDArray[np.intp], NDArray[np.intp]]:
    """Which rows have a NaN, and how many NaNs and infinities each column has."""
    n, p = values.shape
    if is_dask(values):
        import dask.base

        gaps = np.isnan(values)
        lazy = gaps.any(axis=1), gaps.sum(axis=0), np.isinf(values).sum(axis=0)
        rows, counts, infinite = dask.base.compute(*lazy)
        return rows, counts, infinite
    rows = np.zeros(n, bool)
    if is_sparse(values):
        entries = values.tocoo()
        gaps = np.isnan(entries.data)
        rows[entries.row[gaps]] = True
        infinite = np.bincount(entries.col[np.isinf(entries.data)], minlength=p)
        return rows, np.bincount(entries.col[gaps], minlength=p), infinite
    counts, infinite = np.zeros(p, np.intp), np.zeros(p, np.intp)
    step = _BLOCK_CELLS // p + 1
    for start in range(0, n, step):
        block = values[start : start + step]
        gaps = np.isnan(block)
        rows[start : start + step] = gaps.any(axis=1)
        counts += gaps.sum(axis=0)
        infinite += np.isinf(block).sum(axis=0)
    return rows, counts, infinite


def _first_cell(table: Table, column: int, test: np.ufunc) -> str:
    return first_cell(table, test(dense(table.values[:, column : column + 1])), column)


def _filled(values: Any, gaps: NDArray[np.intp]) -> Any:
    if is_dask(values):
        values = values.astype(np.float64)
        return np.where(np.isnan(values), dense(np.nanmean(values, axis=0)), values)
    if is_sparse(values):
        filled = values.tocsr().astype(np.float64, copy=True)
        holes = np.isnan(filled.data)
        filled.data[holes] = 0
        means = np.asarray(filled.sum(axis=0)).ravel() / (filled.shape[0] - gaps)
        filled.data[holes] = means[filled.indices[holes]]
        return filled
    filled = np.array(values, dtype=np.float64)
    for j in np.flatnonzero(gaps):
        column = filled[:, j]
        holes = np.isnan(column)
        present = column[~holes]
        # Measured from one of its values, a constant column's mean is exact, so it stays constant.
        column[holes] = present[0] + (present - present[0]).mean()
    return filled
