"""Which character parts the cells of a text file, and the file's rows once that is known."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pca_widgets.data import cells
from pca_widgets.data.errors import DataError
from pca_widgets.data.header import COLUMNS_SEEN, usual_width
from pca_widgets.data.rows import Line

SPACES, WIDE_SPACES = " ", "  "
# The comma comes last because it may also be inside numbers.
_MARKS = ("\t", ";", "|", ",")
_CELL = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"|([^ \t\r\n]+)'),
    WIDE_SPACES: re.compile(r'"((?:[^"]|"")*)"|([^ \t\r\n]+(?: [^ \t\r\n]+)*)'),
}


def split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    """Each row's cells, with the number of the line on which it starts."""
    if separator in _CELL:
        for number, line in enumerate(lines, 1):
            yield number, _split_at_spaces(line, separator)
        return
    # Strictly, so that one stray quote cannot swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"Line {number:,} has a quote that is not closed at the end of its cell, or a cell "
            f'that is far too long ({error}). Write a quote inside a cell as "".'
        ) from None


def _split_at_spaces(line: str, separator: str) -> list[str]:
    mark = "# " if line.startswith("# ") else ""
    line = line.removeprefix(mark)
    if separator == SPACES and '"' not in line and line.isascii():
        row = line.split()
    else:
        row = [bare or inner.replace('""', '"') for inner, bare in _CELL[separator].findall(line)]
    return [mark + row[0], *row[1:]] if row else row


def find_separator(lines: list[str]) -> str:
    """The separator under which the first `lines` are most plainly a table of numbers."""
    marks = [mark for mark in _MARKS if any(mark in line for line in lines)]
    tables = {mark: _rows(lines, mark) for mark in marks}
    scores = {mark: _digits_in_numbers(rows) for mark, rows in tables.items()}
    best = max(scores, key=lambda mark: scores[mark], default=None)
    if best is not None and best != "\t" and scores[best] and not _runs_together(tables[best]):
        return best

    spaced = {gap: _rows(lines, gap) for gap in (WIDE_SPACES, SPACES)}
    gap = max(spaced, key=lambda gap: (_regular(spaced[gap]), usual_width(spaced[gap] or [[]])))
    if best is None:
        return gap
    if not scores[best]:
        # With no number either way, any mark that is on every line will do to name the columns.
        on_all = [mark for mark in marks if all(len(row) > 1 for row in tables[mark][-3:])]
        return on_all[0] if on_all and _regular(spaced[gap]) < len(spaced[gap]) - 1 else gap
    if _runs_together(tables[best]):
        return gap if _digits_in_numbers(spaced[gap]) > scores[best] else best
    # Tabs that only line columns up come doubled, or mixed with spaces.
    as_wide = usual_width(spaced[gap]) == usual_width([[*filter(None, r)] for r in tables[best]])
    return gap if as_wide and _ragged(spaced[gap]) < _ragged(tables[best]) else best


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    rows = []
    # The sample may end inside quotes, and a wrong separator may well break them.
    for line in lines:
        with suppress(DataError):
            rows += [[cell.strip() for cell in row] for _, row in split([line], separator)]
    return [row for row in rows if any(row)]


def _digits_in_numbers(rows: list[list[str]]) -> float:
    """The share of the digits in the first cells of each row that belong to a whole number cell."""
    texts = [text for row in rows[-40:] if len(row) > 1 for text in row[:COLUMNS_SEEN]]
    digits = [(sum(map(str.isdigit, text)), cells.is_number(text)) for text in texts]
    return sum(n for n, is_number in digits if is_number) / max(1, sum(n for n, _ in digits))


def _runs_together(rows: list[list[str]]) -> bool:
    """Whether most rows have several numbers in one cell, with spaces between them."""

    def is_run(text: str) -> bool:
        words = text.split()
        return len(words) > 1 and not cells.is_number(text) and all(map(cells.is_number, words))

    return sum(any(map(is_run, row[:COLUMNS_SEEN])) for row in rows) > len(rows) / 2


def _regular(rows: list[list[str]]) -> int:
    """How many rows have the usual width, and a number among more than one cell."""
    width = usual_width(rows) if rows else 0
    has_numbers = any(cells.is_number(text) for row in rows[-5:] for text in row[:COLUMNS_SEEN])
    is_split = width > 1 and not _runs_together(rows)
    return sum(len(row) == width for row in rows) if has_numbers and is_split else 0


def _ragged(rows: list[list[str]]) -> int:
    return len(rows) - _regular(rows)
