"""A covariance or correlation matrix as people print it, and how to tell one from observations."""

import io
import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pca_widgets.data.files import read_upload
from pca_widgets.data.inputs import as_table
from pca_widgets.data.paths import checked_file
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import dense
from pca_widgets.linalg.eigen import Floats
from pca_widgets.text.notes import of_kind, preparing
from pca_widgets.text.phrases import counted, listed, quoted

_STARS = re.compile(r"(?<=\d) ?[*†]+$")


def as_matrix(data: Any) -> Table:
    """A symmetric matrix (p, p) under its features' names, from all of it or from one triangle."""
    if isinstance(data, str | os.PathLike):
        file = checked_file(data)
        table = _squared(_read(file.name, file.read_bytes, lambda: as_table(file, label=False)))
    else:
        table = _squared(as_table(_padded(data), label=None if isinstance(data, Table) else False))
    values, names = dense(table.values).astype(np.float64), table.feature_names
    if len(values) != len(names):
        raise DataError(
            f"A covariance matrix has a row for each column, but this has "
            f"{counted(len(values), 'row')} and {counted(len(names), 'column')}. Give one triangle "
            "with its diagonal, or the whole matrix. For observations, use fit_pca."
        )
    rows = [] if table.row_names is None else [str(name) for name in table.row_names]
    if sorted(rows) == sorted(names):
        place = {name: i for i, name in enumerate(rows)}
        values = values[[place[name] for name in names]]
    elif len(set(rows)) == len(names) and (not table.named or all(map(str.isdecimal, names))):
        names, table = rows, replace(table, named=True)  # Papers number the columns.
    whole, is_triangle = _mirrored(values)
    # What is left of a triangle of correlations without its ones looks like a smaller matrix.
    lacks_ones = is_triangle and not (np.abs(whole) >= 1).any()
    try:
        _check(whole, names)
    except DataError as error:
        raise (
            DataError(f"{error} {preparing.ones_may_be_missing()}") if lacks_ones else error
        ) from None
    notes = of_kind(table.notes, "decimal_commas") + [preparing.triangle_mirrored()] * is_triangle
    notes += [preparing.ones_may_be_missing()] * bool(lacks_ones)
    return Table((whole + whole.T) / 2, names, notes=(*notes,), named=table.named, name=table.name)


def read_uploaded_matrix(name: str, content: bytes) -> Table:
    """The table of a file's content, read as `as_matrix` reads a path."""
    return _read(name, lambda: content, lambda: read_upload(name, content, label=False))


def as_observations(table: Table) -> Table:
    """Refuse a file that plainly holds correlations or covariances. Other such data gets a note."""
    if not isinstance(table.values, np.ndarray) or not (kind := _kind(_squared(table))):
        return table
    if table.name is None:
        note = preparing.looks_like_matrix(kind)
        return table if note in table.notes else replace(table, notes=(*table.notes, note))
    raise DataError(
        f"{table.name} holds a {kind} matrix, not observations. Analyse it with fit_covariance, or "
        "give the rows that it was computed from. If its rows really are observations, pass "
        "observations=True.",
        options=("observations",),
    )


def _kind(table: Table) -> str | None:
    """Which kind of matrix a table is, if it can hardly be anything else."""
    if not 1 < len(table.values) == table.values.shape[1]:
        return None
    corner = _mirrored(np.array(table.values[:200, :200], dtype=np.float64))[0]
    if not (np.isfinite(corner).all() and np.allclose(corner, corner.T, rtol=1e-6, atol=0)):
        return None
    same_names = table.row_names is not None and [*map(str, table.row_names)] == table.feature_names
    # A table of zeros and ones may be anything, such as a network.
    is_graded = same_names or not np.isin(corner, (-1, 0, 1)).all()
    if (corner.diagonal() == 1).all() and np.abs(corner).max() == 1 and is_graded:
        return "correlation"
    # Without names down its side, a small or sparse table may be symmetric by chance.
    is_plain = same_names or (is_graded and np.count_nonzero(np.triu(corner, 1)) >= 3)
    if is_plain and corner.diagonal().min() > 0 and _least_eigenvalue(corner) > -1e-9:
        return "covariance"
    return None


def _read(name: str, content: Callable[[], bytes], as_it_is: Callable[[], Table]) -> Table:
    """A file's table, also where a text file's lines end at the diagonal, or mark significance."""
    try:
        table = as_it_is()
    except DataError as error:
        if {"sep", "na_values"} & set(error.options) and (printed := _as_printed(name, content())):
            return printed
        raise
    # A column in which most cells have stars is read as text.
    words = (str(cell) for column in table.extras.values() for cell in column)
    return (any(map(_STARS.search, words)) and _as_printed(name, content())) or table


def _as_printed(name: str, content: bytes) -> Table | None:
    """A text file less its stars and with its short lines filled up; None if it has neither."""
    import csv

    from pca_widgets.data.readers.delimited import first_lines

    try:
        given = [cells for _, cells in first_lines(content, ReadOptions()) if any(cells)]
    except DataError:  # It is not text, so what its own reader found stands.
        return None
    rows = [[_STARS.sub("", cell) for cell in row] for row in given]
    if len(rows) < 2 or (rows == given and (np.diff([len(row) for row in rows[1:]]) != 1).any()):
        return None
    text = io.StringIO()
    padded = ([*row, *[""] * (len(rows[-1]) - len(row))] for row in rows)
    csv.writer(text, delimiter="\t").writerows(padded)
    return read_upload(name, text.getvalue().encode(), sep="\t", label=False)


def _squared(table: Table) -> Table:
    """The table with a row for each column, where the way it was printed has misled the reader."""
    values = table.values
    n, p = values.shape
    if not (isinstance(values, np.ndarray) and 1 <= n - p <= 2):
        return table
    if not table.named and (values[0] == np.arange(1, p + 1)).all():
        table = table.take(slice(1, None))  # It numbers the columns.
        values, n = table.values, n - 1
    if n == p + 1 and table.row_names is not None:
        # A triangle without its diagonal has an empty column, which was left out.
        for empty_row, column in ((0, p), (-1, 0)):
            if np.isnan(values[empty_row]).all():
                names = [str(name) for name in table.row_names]
                values = np.insert(values, column, np.nan, axis=1)
                return replace(table, values=values, feature_names=names, named=True)
    return table


def _padded(data: Any) -> Any:
    """The rows of a triangle, with None for the cells that they leave out."""
    if not isinstance(data, list | tuple):
        return data
    lengths, p = [np.size(row) if np.ndim(row) == 1 else -1 for row in data], len(data)
    if lengths == list(range(1, p + 1)):
        return [[*row, *[None] * (p - len(row))] for row in data]
    if lengths == list(range(p, 0, -1)):
        return [[*[None] * (p - len(row)), *row] for row in data]
    return data


def _mirrored(values: Floats) -> tuple[Floats, bool]:
    """The matrix with an empty triangle copied from the other, and whether one was empty."""
    above = np.triu(np.ones(values.shape, bool), 1)
    upper, lower, whole = values[above], values.T[above], values.copy()
    if np.isnan(whole.diagonal()).all() and not (np.abs(whole) > 1).any():
        np.fill_diagonal(whole, 1)  # A table of correlations often leaves its ones out.
    for empty, other, side in ((upper, lower, whole), (lower, upper, whole.T)):
        if np.isnan(empty).all() or (not empty.any() and np.nan_to_num(other).any()):
            side[above] = other
            return whole, bool(other.size)
    return whole, False


def _check(matrix: Floats, names: list[str]) -> None:
    def cell(faulty: Any) -> tuple[int, int, str]:
        i, j = divmod(int(faulty.argmax()), len(names))
        return i, j, f"row {quoted(names[i])}, column {quoted(names[j])}"

    if (absent := ~np.isfinite(matrix)).any():
        raise DataError(f"The matrix has no number in {cell(absent)[2]}. Fill that in.")
    variances = matrix.diagonal()
    if bad := [names[j] for j in np.flatnonzero(variances <= 0)]:
        raise DataError(
            f"The diagonal holds the variances, which are above 0, but not so for {listed(bad)}. "
            "Is this a covariance or correlation matrix, with its diagonal?"
        )
    sizes = np.outer(np.sqrt(variances), np.sqrt(variances))
    if (uneven := np.abs(matrix - matrix.T) > 1e-6 * sizes).any():
        i, j, where = cell(uneven)
        raise DataError(
            f"The matrix is not symmetric: {where} has {matrix[i, j]:g}, and the cell opposite has "
            f"{matrix[j, i]:g}. Correct one of them, or give only one triangle."
        )
    if (large := np.abs(matrix) > sizes * (1 + 1e-9)).any():
        i, j, where = cell(large)
        raise DataError(
            f"The matrix has {matrix[i, j]:g} in {where}, which would be a correlation of "
            f"{matrix[i, j] / sizes[i, j]:.3g}. Correct it, or the diagonal."
        )


def _least_eigenvalue(matrix: Floats) -> float:
    spreads = np.sqrt(matrix.diagonal())
    return float(np.linalg.eigvalsh(matrix / np.outer(spreads, spreads))[0])
