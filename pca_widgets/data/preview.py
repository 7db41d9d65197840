"""A first look at an uploaded file, for a dialog in which the user can answer a refusal."""

import io
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.files import about_file, cleaned, to_table, upload_columns
from pca_widgets.data.readers import delimited
from pca_widgets.data.readers.formats import idle_options, unpacked
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.text.notes import of_kind

type Role = Literal["feature", "label", "row names", "set aside"]

MOST_ROWS, MOST_COLUMNS = 8, 200
_LONGEST_CELL = 80


@dataclass(frozen=True)
class Preview:
    """What a file looks like under some options.

    Attributes
    ----------
    rows : tuple of tuples of str
        The first rows, under `names`. Where there are no names, the file's own first lines.
    names : tuple of str
        The first columns; empty if the table could not be found.
    roles : tuple of str
        One for each name; empty if they could not be decided.
    shape : (rows, columns), or None
        The size of the whole table.
    sheets : tuple of str
        A workbook's sheets, without the hidden ones.
    sheet : str or None
        The one that was read, where there are several.
    notes : tuple of str
    refusal : str or None
        Why `read_upload` would refuse the file.
    options : tuple of str
        The options that can answer the refusal.
    idle : tuple of str
        The options that do nothing for this kind of file.
    """

    rows: tuple[tuple[str, ...], ...] = ()
    names: tuple[str, ...] = ()
    roles: tuple[Role, ...] = ()
    shape: tuple[int, int] | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: tuple[str, ...] = ()
    refusal: str | None = None
    options: tuple[str, ...] = ()
    idle: tuple[str, ...] = ()


def preview_upload(name: str, content: bytes, **options: Any) -> Preview:
    """Like `read_upload`, but a refusal is reported beside as much as could be read."""
    columns, table, refusal, given = None, None, None, ReadOptions()
    try:
        with about_file(name):
            given = ReadOptions(**options)
            columns = cleaned(upload_columns(name, content, given), given)
        with about_file(name, damage=()):
            # Gap codes are looked for last, so the roles can be shown beside that refusal.
            table = to_table(columns, given, na_values=[])
            table = to_table(columns, given, na_values=given.na_values)
    except DataError as error:
        refusal = error
    notes = tuple(table.notes if table else columns.notes if columns else ())
    kind, sheets, lines = _as_saved(name, content, given, with_lines=columns is None)
    names, rows = ((), lines) if columns is None else _first_rows(columns)
    return Preview(
        rows=tuple(tuple(cell[:_LONGEST_CELL] for cell in row[:MOST_COLUMNS]) for row in rows),
        names=names,
        roles=_roles(names, table) if table else (),
        shape=(columns.n_rows, len(columns.names)) if columns else None,
        sheets=tuple(sheets),
        sheet=next((note.parameters["sheet"] for note in of_kind(notes, "sheet_chosen")), None),
        notes=notes,
        refusal=None if refusal is None else str(refusal),
        options=() if refusal is None else refusal.options,
        idle=idle_options(kind),
    )


def _as_saved(
    name: str, content: bytes, options: ReadOptions, *, with_lines: bool
) -> tuple[str, list[str], list[list[str]]]:
    """A file's format, its sheets and its first lines, as far as they can be read."""
    kind, sheets, lines = "text", list[str](), list[list[str]]()
    with suppress(DataError), about_file(name):
        limits.check_bytes(len(content))
        file, kind = unpacked(io.BytesIO(content))
        content, first_lines = file.read(), delimited.first_lines
        if kind == "workbook":
            from pca_widgets.data.readers import workbook

            sheets, first_lines = workbook.sheet_names(content), workbook.first_lines
        if with_lines and kind in ("text", "workbook"):
            for _, row in islice(first_lines(content, options), MOST_ROWS):
                lines.append(list(map(cells.as_text, row[:MOST_COLUMNS])))
    return kind, sheets, lines


def _first_rows(columns: Columns) -> tuple[tuple[str, ...], list[list[str]]]:
    rows = range(min(MOST_ROWS, columns.n_rows))
    shown = {} if columns.row_names is None else {"": columns.row_names}
    shown |= columns.pick(columns.names[: MOST_COLUMNS - len(shown)])

    def text(name: str, row: int) -> str:
        if name in columns.texts:
            return columns.texts[name].cell(row)
        cell = shown[name][row]
        return "" if cell is None or cell != cell else cells.as_text(cell)

    return tuple(shown), [[text(name, row) for name in shown] for row in rows]


def _roles(names: tuple[str, ...], table: Table) -> tuple[Role, ...]:
    roles: dict[str | None, Role] = dict.fromkeys(table.feature_names, "feature")
    chosen = of_kind(table.notes, "row_names_chosen", "row_names_first")
    index = chosen[0].parameters["name"] if chosen else ""
    roles |= {index: "row names"} if table.row_names is not None else {}
    roles[table.label_name] = "label"
    return tuple(roles.get(name, "set aside") for name in names)
