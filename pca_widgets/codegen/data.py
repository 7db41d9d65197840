"""The lines that put the data into a script."""

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.table import Table
from pca_widgets.linalg.arrays import is_sparse
from pca_widgets.linalg.blocks import floats
from pca_widgets.linalg.eigen import Floats
from pca_widgets.text.notes import Note, of_kind

INLINE = 1000
"""The most numbers that are written into a script."""

WIDTH = 88

_TURNED = """\
# Without pca_widgets, put the table's numbers in X, transposed, in place of the next line:
# X = pd.read_csv(path, sep=None, engine="python", index_col=0).T.to_numpy(float)"""


def array_literal(name: str, values: Floats) -> str:
    """``name = np.array(...)`` with every digit of a 2-D array, a row to a line."""
    rows = [", ".join(repr(x).removesuffix(".0") for x in row) for row in floats(values).tolist()]
    rows = [row.replace("nan", "np.nan") for row in rows]
    return "\n".join(
        [f"{name} = np.array([", *(f"    [{row}]," for row in rows), "], dtype=float)"]
    )


def data_lines(result: PCAResult) -> str:
    """Lines that leave the fitted rows in ``X``, as floats, before any of the fit's steps."""
    table = result.original
    n, p = table.values.shape
    if n * p <= INLINE:
        names = [_features(table)] if table.named else []
        return "\n".join(
            [*names, array_literal("X", table.values if result.steps else result.rows(slice(None)))]
        )
    if reading := _turned_file_lines(table, bool(result.filled.size)):
        return "\n".join([*reading, *_row_lines(table), f"assert X.shape == ({n}, {p})"])
    lines = [*_column_lines(table, result.lazy, bool(result.filled.size)), *_row_lines(table)]
    is_shortened = table.name is not None and of_kind(table.notes, "summary_rows_skipped")
    if is_shortened or any(isinstance(note, Note) and note.rewrites for note in table.notes):
        lines = [
            "# The cells were converted for the fit, so set `result` to it first.",
            *[_TURNED] * bool(of_kind(table.notes, "transposed")),
            "X = np.array(result.original.values, dtype=float)"
            if result.steps
            else "X = result.rows(slice(None))",
        ]
    return "\n".join([*lines, f"assert X.shape == ({n}, {p})"])


def weight_lines(result: PCAResult) -> str:
    """Lines that leave the fitted rows' weights in ``w``. They come before `data_lines`."""
    table, name = result.table, result.options.weights
    given = table.extras.get(name, table.labels)
    if result.n_samples <= INLINE:
        numbers = [repr(x).removesuffix(".0") for x in floats(given).tolist()]
        lines = [wrapped_list("w = np.array([", numbers, "], dtype=float)")]
    elif table.name is None and table.named and name in table.column_order:
        column = f"X.columns[{table.column_order.index(name)}]"
        lines = [
            "# X must be the frame, as it holds the weights.",
            f"w = np.array(X[{column}], float)",
        ]
    else:
        lines = ["# Set `weights` first, with one for each row.", "w = np.array(weights, float)"]
    if result.n_samples > INLINE and table.positions is not None:
        lines.append(wrapped_list("w = w[np.r_[", as_ranges(table.positions), "]]"))
    return "\n".join([*lines, "w /= w.mean()"])


def matrix_lines(result: PCAResult) -> str:
    """Lines that leave the matrix of `fit_covariance` in ``covariance``, as it was given."""
    if result.n_features**2 > INLINE:
        return "# Set `matrix` to the whole matrix first.\ncovariance = np.array(matrix, float)"
    # Fifteen digits undo the rounding of the way there and back.
    rounded = np.vectorize(lambda x: float(f"{x:.15g}"))
    given = rounded(result.with_options(standardize=False).covariance)
    return "\n".join(
        [*[_features(result.table)] * result.table.named, array_literal("covariance", given)]
    )


def _features(table: Table) -> str:
    # repr keeps a user's text inside its quotes, on one line.
    return wrapped_list("features = [", [repr(str(name)) for name in table.feature_names], "]")


def _turned_file_lines(table: Table, filled: bool) -> list[str]:
    """Lines that read a transposed file's features; none if its cells had to be converted."""
    where, place = table.placement, {name: j for j, name in enumerate(table.column_order)}
    changes = {note.kind for note in table.notes if isinstance(note, Note) and note.rewrites}
    if where is None or table.name is None or changes - {"transposed", "decimal_commas"}:
        return []
    variables = np.array([place.get(name, -1) for name in table.feature_names]) - where.annotations
    if variables.min() < 0:
        return []
    separator = r"\s+" if where.separator == " " else where.separator
    arguments = [repr(table.name), f"sep={separator!r}", "header=None", f"skiprows={where.skipped}"]
    arguments += [f"nrows={where.variables}", "usecols=samples"]
    arguments += ["skipinitialspace=True", *['decimal=","'] * (where.decimal == ",")]
    if filled or table.positions is not None or of_kind(table.notes, "cells_filled"):
        arguments.append('na_values=["?", "-", "."]')  # pandas knows the other usual marks.
    lines = [
        "import pandas as pd\n",
        "# The file has a variable in each row, and a sample in each of these columns.",
        wrapped_list("samples = np.r_[", as_ranges(np.array(where.samples)), "]"),
        wrapped_list("X = pd.read_csv(", arguments, ").to_numpy(float, copy=True).T"),
    ]
    if (runs := as_ranges(variables)) != [f"0:{where.variables}"]:
        lines.append(wrapped_list("X = X[:, np.r_[", runs, "]]"))
    return lines


def _column_lines(table: Table, lazy: bool, filled: bool) -> list[str]:
    names, place = table.feature_names, {name: j for j, name in enumerate(table.column_order)}
    runs = as_ranges(np.array([place.get(name, j) for j, name in enumerate(names)]))
    positions = wrapped_list("columns = np.r_[", runs, "]")
    lines = ["# Set X to your data first, with one row for each observation."]
    lines += ["# All of it is loaded into memory."] if lazy else []
    if is_sparse(table.values):
        lines.append('X = X.toarray() if hasattr(X, "toarray") else X')
    if not table.named:
        if runs != [f"0:{max(len(place), len(names))}"]:
            pick = 'X = X.iloc[:, columns] if hasattr(X, "iloc") else np.ma.array(X)[:, columns]'
            lines += [positions, pick]
        return [*lines, *_float_lines(table, filled)]
    lines.append("# It is a frame, or an array of just the features, in this order.")
    header = table.column_order if table.header is None else table.header
    if tuple(" ".join(str(name).split()) for name in header) != table.column_order:
        # Names that repeat, or have several levels, do not pick one column each.
        lines += [positions, 'if hasattr(X, "iloc"):', "    X = X.iloc[:, columns]"]
        return [*lines, *_float_lines(table, filled)]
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
        *_float_lines(table, filled),
    ]


def _float_lines(table: Table, filled: bool) -> list[str]:
    """The lines that make ``X`` an array of floats, with NaN for any kind of gap."""
    if table.positions is None and not (filled or of_kind(table.notes, "cells_filled")):
        return ["X = np.array(X, dtype=float)"]
    return [
        'if hasattr(X, "iloc"):',
        '    X = X.astype("Float64").astype(float)  # pd.NA becomes NaN',
        "X = np.ma.array(X, dtype=float).filled(np.nan)",
    ]


def _row_lines(table: Table) -> list[str]:
    """The lines that fill in cells and leave out rows, as the table's notes say was done."""
    positions, n = table.positions, table.values.shape[0]
    filled, dropped = (of_kind(table.notes, k) for k in ("cells_filled", "rows_dropped"))
    fill = ["X = np.where(np.isnan(X), np.nanmean(X, axis=0), X)  # missing cells"] * bool(filled)
    if positions is None:
        return fill
    in_order = (np.diff(positions) > 0).all()
    all_read = not of_kind(table.notes, "summary_rows_skipped")
    if dropped and in_order and all_read and dropped[0].parameters["rows"] > positions[-1]:
        lost, rows = (dropped[0].parameters[name] for name in ("lost", "rows"))
        if rows - lost == n:
            return [f"X = X[~np.isnan(X).any(axis=1)][:{n}]  # the complete rows"]
    take = [
        wrapped_list("rows = np.r_[", as_ranges(positions), "]"),
        "X = X[rows]  # the others were left out",
    ]
    # Cells that were filled after the rows were picked hold the mean of just those rows.
    return [*take, *fill] if filled and filled[0].parameters["rows"] == n else [*fill, *take]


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
