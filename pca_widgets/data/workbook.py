"""One sheet of an Excel workbook, read as columns."""

import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import IO, Any

import pandas as pd

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.errors import DataError
from pca_widgets.data.frames import frame_columns
from pca_widgets.data.header import used_width
from pca_widgets.data.rows import find_body, without_bare_total
from pca_widgets.text.phrases import listed, quoted


def read_workbook(
    file: IO[bytes],
    *,
    sheet: int | str,
    header: bool | None,
    transpose: bool,
    style: cells.Style | None,
) -> Columns:
    """The columns of one sheet, by its name or position."""
    import openpyxl

    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise DataError("It is an archive but no xlsx workbook. Unpack it, or save it as CSV.")
        size = sum(member.file_size for member in archive.infolist())
    limits.check_bytes(size, "Its unpacked content", limits.MAX_WORKBOOK_BYTES)
    with warnings.catch_warnings():
        # openpyxl warns of the styles and extensions that it would lose on saving.
        warnings.simplefilter("ignore", UserWarning)
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            titles = [page.title for page in book.worksheets]
            page: Any = book.worksheets[_position(sheet, titles)]
            page.reset_dimensions()  # Some programs record them wrongly.
            rows = _filled_rows(page.iter_rows(values_only=True))
    others = [title for title in titles if title != page.title]
    choice = f"sheet= picks another: {listed(others)}."
    try:
        columns = cell_columns(rows, header=header, transpose=transpose, style=style)
        has_numbers = columns.faults or any(map(columns.is_numeric, columns.names))
        if others and not (columns.n_rows and has_numbers):
            raise DataError("There is no column of numbers.")
    except DataError as error:
        if not others:
            raise
        raise DataError(f"{error} That is in the sheet {quoted(page.title)}; {choice}") from None
    note = [f"The sheet {quoted(page.title)} was read; {choice}"] if others else []
    return replace(columns, notes=[*note, *columns.notes])


def cell_columns(
    rows: dict[int, list[Any]], *, header: bool | None, transpose: bool, style: cells.Style | None
) -> Columns:
    """The columns of numbered rows whose cells are numbers, dates and text, "" where empty."""
    width = max(map(len, rows.values()), default=0)
    margin = min(
        (next(j for j, c in enumerate(row) if c != "") for row in rows.values()), default=0
    )
    limits.check_cells(len(rows), width)
    lines = ((number, row[margin:] + [""] * (width - len(row))) for number, row in rows.items())
    body = find_body(lines, header=header, transpose=transpose)
    values = [[None if cell == "" else cell for cell in row] for row in body.rows()]
    frame = without_bare_total(pd.DataFrame(values, columns=body.names), body.notes)
    columns = frame_columns(frame, style=style)
    return replace(columns, notes=[*body.notes, *columns.notes])


def _position(sheet: int | str, titles: list[str]) -> int:
    folded = [title.casefold() for title in titles]
    if isinstance(sheet, str) and sheet.casefold() in folded:
        return folded.index(sheet.casefold())
    if str(sheet).removeprefix("-").isdecimal() and -len(titles) <= int(sheet) < len(titles):
        return int(sheet)
    raise DataError(f"It has no sheet {sheet!r}. Its sheets, from 0, are {listed(titles, 20)}.")


def _filled_rows(rows: Iterable[Sequence[Any]]) -> dict[int, list[Any]]:
    filled, width = {}, 0
    for number, row in enumerate(rows, 1):
        values = ["" if cell is None else cell for cell in row]
        if used := used_width(values):
            filled[number] = values[:used]
            width = max(width, used)
            limits.check_cells(len(filled), width)
    return filled
