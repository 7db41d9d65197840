"""One sheet of a workbook: xlsx, xls, xlsb or ods."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import python_calamine as calamine

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.readers.header import COLUMNS_SEEN
from pca_widgets.data.readers.layout import HEAD_ROWS, Line, find_layout, texts_of
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.errors import DataError
from pca_widgets.text.notes import reading
from pca_widgets.text.phrases import listed, quoted

_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def read_workbook(content: bytes, options: ReadOptions) -> Columns:
    """The columns of the sheet that is asked for, or else of the one that holds the table."""
    with _opened(content) as book:
        sheet = _chosen(book, options.sheet)
        others = [name for name in _visible(book) if name != sheet.name]
    try:
        lines = (line for line in _lines(sheet) if line[0] - 1 not in options.skipped)
        layout = find_layout(lines, options)
        layout.notes[:0] = [reading.sheet_chosen(sheet.name, others)] if others else []
        if others and not layout.numeric:
            raise DataError("There is no column of numbers.")
        return layout.columns()
    except DataError as error:
        if not others:
            raise
        where = (
            f"That is in the sheet {quoted(sheet.name)}; sheet= picks another: {listed(others)}."
        )
        raise DataError(f"{error} {where}", options=(*error.options, "sheet")) from None


def sheet_names(content: bytes) -> list[str]:
    """The sheets that are not hidden."""
    with _opened(content) as book:
        return _visible(book)


def first_lines(content: bytes, options: ReadOptions) -> Iterator[Line]:
    """The rows of a sheet, with no layout."""
    with _opened(content) as book:
        return _lines(_chosen(book, options.sheet))


@contextmanager
def _opened(content: bytes) -> Iterator[calamine.CalamineWorkbook]:
    try:
        limits.check_bytes(_size(content), "Its unpacked content", limits.MAX_WORKBOOK_BYTES)
        with calamine.load_workbook(io.BytesIO(content)) as book:
            yield book
    except calamine.PasswordError:
        raise DataError("It is protected by a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(error) from error


def _size(content: bytes) -> int:
    """The bytes of a workbook once it is unpacked."""
    if not content.startswith(b"PK"):
        return len(content)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if _MAIN_PARTS.isdisjoint(archive.namelist()):
            raise DataError("It is an archive but no workbook. Unpack it, or save it as CSV.")
        return sum(member.file_size for member in archive.infolist())


def _visible(book: calamine.CalamineWorkbook) -> list[str]:
    shown = (
        one for one in book.sheets_metadata if one.visible == calamine.SheetVisibleEnum.Visible
    )
    return [one.name for one in shown if one.typ == calamine.SheetTypeEnum.WorkSheet]


def _chosen(book: calamine.CalamineWorkbook, wanted: int | str | None) -> calamine.CalamineSheet:
    def load(name: str) -> calamine.CalamineSheet:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        limits.check_cells(sheet.height, sheet.width, limits.MAX_SHEET_CELLS)
        return sheet

    if wanted is not None:
        return load(_named(wanted, book.sheet_names))
    first, *others = _visible(book) or book.sheet_names
    sheet = load(first)
    if not others or _holds_table(sheet):
        return sheet
    tables = [name for name in others if _holds_table(load(name))]
    if len(tables) > 1:
        message = f"Several sheets hold a table: {listed(tables)}. Pick one with sheet=."
        raise DataError(message, options=("sheet",))
    return load(tables[0]) if tables else sheet


def _named(wanted: int | str, names: list[str]) -> str:
    folded = [name.casefold() for name in names]
    if isinstance(wanted, str) and wanted.casefold() in folded:
        return names[folded.index(wanted.casefold())]
    if str(wanted).removeprefix("-").isdecimal() and -len(names) <= int(wanted) < len(names):
        return names[int(wanted)]
    message = f"It has no sheet {wanted!r}. Its sheets, from 0, are {listed(names, 20)}."
    raise DataError(message, options=("sheet",))


def _holds_table(sheet: calamine.CalamineSheet) -> bool:
    """Whether two rows have two numbers each, which a cover or a list of notes has not."""
    rows = (texts_of(row[:COLUMNS_SEEN]) for row in sheet.to_python(nrows=HEAD_ROWS))
    return len(list(islice((r for r in rows if sum(map(cells.is_number, r)) > 1), 2))) == 2


def _lines(sheet: calamine.CalamineSheet) -> Iterator[Line]:
    rows: list[Any] = sheet.to_python(preserve_errors=True)
    for number, row in enumerate(rows, (sheet.start or (0, 0))[0] + 1):
        if calamine.CellError in map(type, row):
            row = [cell.value if type(cell) is calamine.CellError else cell for cell in row]
        yield number, row
