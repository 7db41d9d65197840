"""Which character parts the cells of a text file, and the file's rows once that is known."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from pca_widgets.data import cells
from pca_widgets.data.readers.header import COLUMNS_SEEN, usual_width
from pca_widgets.data.readers.layout import Line
from pca_widgets.errors import DataError

SPACES, WIDE_SPACES = " ", "  "
# The comma comes last because it may also be inside numbers.
_MARKS = ("\t", ";", "|", ",")
_ROWS_SEEN = 40
_CELL = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"|([^ \t\r\n]+)'),
    WIDE_SPACES: re.compile(r'"((?:[^"]|"")*)"|([^ \t\r\n]+(?: [^ \t\r\n]+)*)'),
}


@dataclass(frozen=True)
class Dialect:
    """What parts a file's cells, and how many of those marks a row usually has."""

    separator: str
    marks: int = 0

    def split(self, lines: Iterable[tuple[int, str]]) -> Iterator[Line]:
        """The cells of each row, with the number of the line on which it starts."""
        rest, separator = iter(lines), self.separator
        if separator in _CELL:
            yield from ((number, _split_at_spaces(line, separator)) for number, line in rest)
            return
        for number, line in rest:
            row = line.rstrip("\r\n").split(separator)
            # In a row that is complete without them, lone quotes are ditto marks.
            is_plain = '"' not in line or (
                len(row) == self.marks + 1 and sum(c.strip() == '"' for c in row) == line.count('"')
            )
            yield number, row if is_plain else self._quoted(number, line, rest)

    def _quoted(self, number: int, line: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        """A row with quoted cells, which may run on over the next lines."""

        def taken() -> Iterator[str]:
            yield line
            for _, more in rest:
                if min(line.count(self.separator), more.count(self.separator)) >= self.marks > 0:
                    raise csv.Error("it would join two rows")
                yield more

        try:
            rows = csv.reader(taken(), delimiter=self.separator, skipinitialspace=True, strict=True)
            return next(rows)
        except csv.Error as error:
            raise DataError(
                f"Line {number:,} has a quote that is not closed at the end of its cell, or a cell "
                f'that is far too long ({error}). Write a quote inside a cell as "", or leave the '
                f"line out with skiprows=[{number - 1}].",
                options=("skiprows", "sep"),
            ) from None


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    """The dialect of a file that starts with `lines`, whose separator the user may have given."""
    separator = separator or _find_separator(lines)
    unquoted = (re.sub(r'"[^"]*\w[^"]*"', "", line) for line in lines if '"' in line)
    plain = [line for line in lines if '"' not in line]
    counts = Counter(
        line.count(separator) for line in (plain if len(plain) > 2 else [*plain, *unquoted])
    )
    return Dialect(separator, max(counts, key=lambda count: (counts[count], count), default=0))


def _split_at_spaces(line: str, separator: str) -> list[str]:
    mark = "# " if line.startswith("# ") else ""
    line = line.removeprefix(mark)
    if separator == SPACES and '"' not in line and line.isascii():
        row = line.split()
    else:
        row = [bare or inner.replace('""', '"') for inner, bare in _CELL[separator].findall(line)]
    return [mark + row[0], *row[1:]] if row else row


def _find_separator(lines: list[str]) -> str:
    """The separator under which the first `lines` are most plainly a table of numbers."""
    marks = [mark for mark in _MARKS if any(mark in line for line in lines)]
    # The last of the lines are the least likely to be titles.
    tables = {mark: _rows(lines if mark == "\t" else lines[-_ROWS_SEEN:], mark) for mark in marks}
    scores = {mark: _digits_in_numbers(rows) for mark, rows in tables.items()}
    best = max(scores, key=lambda mark: scores[mark], default=None)
    if best is not None and best != "\t" and scores[best] and not _runs_together(tables[best]):
        return best

    if best == "\t" and scores[best] and not any(" " in line or "\t\t" in line for line in lines):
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
    rows, dialect = [], Dialect(separator)
    # The sample may end inside quotes, and a wrong separator may well break them.
    for line in lines:
        with suppress(DataError):
            rows += [list(map(str.strip, row)) for _, row in dialect.split([(0, line)])]
    return [row for row in rows if any(row)]


def _digits_in_numbers(rows: list[list[str]]) -> float:
    """The share of the digits in the first cells of each row that belong to a whole number cell."""
    texts = [text for row in rows[-_ROWS_SEEN:] if len(row) > 1 for text in row[:COLUMNS_SEEN]]
    numbers, everything = "".join(filter(cells.is_number, texts)), "".join(texts)
    return _count_digits(numbers) / max(1, _count_digits(everything))


def _count_digits(text: str) -> int:
    return sum(text.count(character) for character in set(text) if character.isdigit())


def _runs_together(rows: list[list[str]]) -> bool:
    """Whether most rows have several numbers in one cell, with spaces between them."""

    def is_run(text: str) -> bool:
        words = text.split()
        return len(words) > 1 and not cells.is_number(text) and all(map(cells.is_number, words))

    rows = rows[-_ROWS_SEEN:]
    return (
        sum(any(is_run(t) for t in row[:COLUMNS_SEEN] if " " in t) for row in rows) > len(rows) / 2
    )


def _regular(rows: list[list[str]]) -> int:
    """How many rows have the usual width, and a number among more than one cell."""
    width = usual_width(rows) if rows else 0
    has_numbers = any(cells.is_number(text) for row in rows[-5:] for text in row[:COLUMNS_SEEN])
    is_split = width > 1 and not _runs_together(rows)
    return sum(len(row) == width for row in rows) if has_numbers and is_split else 0


def _ragged(rows: list[list[str]]) -> int:
    return len(rows) - _regular(rows)
