"""The rows of a text file or a sheet, without the titles, blank rows and footers around them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from pca_widgets.data import cells, limits
from pca_widgets.data.errors import DataError
from pca_widgets.data.header import (
    COLUMNS_SEEN,
    find_start,
    is_units,
    used_width,
    without_comment_mark,
)
from pca_widgets.data.roles import LABEL_NAMES
from pca_widgets.text.phrases import counted, listed, quoted

HEAD_ROWS = 300
_HEAD_CELLS = 20_000
_FEWEST_HEAD_ROWS = 20
_RULE = re.compile(r":?[-=+]{3,}:?")
_TOTAL = re.compile(r"((grand )?totals?|sum|합계|合计|总计|合計):?", re.I)
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|(mean|average|median|평균|平均):?", re.I)
# These are also a name and a state, so they mark a footer only beside another one.
_MAYBE_SUMMARY = ("min", "max", "sd", "std", "stdev")

# A row with its line's number in the file. An empty cell is "".
Line = tuple[int, Sequence[Any]]


@dataclass
class Body:
    """A table's names and rows. The notes are complete once `rows` has been run through.

    Attributes
    ----------
    names : list of str, or None for a file with no header
    head : list of lines
        The first rows of data, as stripped text.
    rest : iterator of lines
        All rows of data, from the first on, as they were given.
    """

    names: list[str] | None
    width: int
    head: list[Line]
    rest: Iterator[Line]
    notes: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[Sequence[Any]]:
        """Each row of data, `width` cells long."""
        held: list[Line] = []
        ordinary: set[str] = set()
        for number, row in self.rest:
            if _is_comment(row, self.width):
                continue
            first = _first_text(row)
            may_end = first not in ordinary and is_footer(row, self.width)
            if may_end and not self._is_class(first, held):
                held.append((number, row))
                continue
            # Data follows them, so the rows that were held back are data as well.
            for line in held:
                ordinary.add(_first_text(line[1]))
                yield self._fitted(*line)
            held.clear()
            yield self._fitted(number, row)
        firsts = [_first_text(row).lower() for _, row in held]
        summaries = [text for text in firsts if text in _MAYBE_SUMMARY or _SUMMARY.fullmatch(text)]
        if summaries == firsts[:1] and set(summaries) & set(_MAYBE_SUMMARY):
            yield self._fitted(*held.pop(0))
        if held:
            texts = [_line_text(row) for _, row in held]
            self.notes.append(
                f"Skipped {counted(len(held), 'line')} below the data: {listed(texts, 3)}."
            )

    def _is_class(self, first: str, held: list[Line]) -> bool:
        """Whether a name such as "average" or "SD" recurs, in a column whose other names do."""
        if not (_SUMMARY.fullmatch(first) or first.lower() in _MAYBE_SUMMARY):
            return False
        above = [_first_text(row) for _, row in held[-_FEWEST_HEAD_ROWS:]]
        if first not in above or any(map(_TOTAL.fullmatch, above)):
            return False
        others = [name for _, row in self.head if (name := _first_text(row)) != first]
        names = [name for name in others if not cells.is_number(name)]
        return not others or len(set(names)) < len(names)

    def _fitted(self, number: int, row: Sequence[Any]) -> Sequence[Any]:
        if len(row) == self.width:
            return row
        if len(row) < self.width or any(_texts(row[self.width :])):
            raise DataError(
                f"Line {number:,} ({quoted(_line_text(row))}) has {counted(len(row), 'cell')}, but "
                f"the other rows have {self.width}. Write NA for a missing value, and put quotes "
                "around a cell that holds the separator."
            )
        return row[: self.width]


def find_body(lines: Iterable[Line], *, header: bool | None, transpose: bool = False) -> Body:
    """Find the table in `lines`. Only the first few are read, unless it has to be transposed."""
    rest = (line for line in lines if not _is_blank(line[1]))
    head = list(islice(rest, _FEWEST_HEAD_ROWS))
    if not head:
        raise DataError("There is no data in it.")
    longest = max(len(row) for _, row in head)
    limits.check_shape(0, longest)
    head += islice(rest, max(0, min(HEAD_ROWS, _HEAD_CELLS // longest) - len(head)))
    texts = [_texts(row) for _, row in head]
    start = find_start(texts, [number for number, _ in head], header)
    names = None
    if start.header is not None:
        names = [""] * start.has_row_names + without_comment_mark(texts[start.header])
        names = (names + [""] * start.width)[: start.width]

    top = start.top if transpose else start.data if start.header is None else start.header
    titles = [_line_text(row) for row in texts[:top]]
    notes = [f"Skipped {counted(top, 'line')} above the table: {listed(titles, 3)}."] if top else []
    if transpose:
        if names is not None and start.header is not None:
            head[start.header] = (head[start.header][0], _with_free_corner(names))
        return _transposed(Body(None, start.width, [], chain(head[top:], rest), notes))
    data = start.data
    if names is None:
        notes.append(
            "There is no header, so the columns are named x0, x1 and so on. If the first row "
            "holds names, pass header=True."
        )
    elif data < len(texts) and _is_row_of_units(texts[data], texts[data + 1 :]):
        notes.append(f"Skipped a row of units: {quoted(_line_text(texts[data]))}.")
        data += 1
    stripped: list[Line] = [(number, row) for (number, _), row in zip(head, texts, strict=True)]
    return Body(names, start.width, stripped[data:], chain(head[data:], rest), notes)


def is_footer(row: Sequence[Any], width: int) -> bool:
    """Whether `row` would be a remark or a total, if no data followed it."""
    first = _first_text(row)
    if _SUMMARY.fullmatch(first) or first.lower() in _MAYBE_SUMMARY:
        return True
    if cells.is_number(first) or cells.is_missing(first):
        return False
    if len(row) == width and row[-1] != "" and width > 2 and row[-2] != "":
        return False  # The common case, settled without reading every cell.
    texts = [text for text in _texts(row[:COLUMNS_SEEN]) if text]
    numbers = sum(map(cells.is_number, texts))
    if len(row) < width or used_width(row) > width:
        return numbers < len(texts) / 2 or ":" in first
    return numbers == 0 and len(texts) <= width / 2


def without_bare_total(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """`frame` without a last row that has no name and holds the sums of the rows above."""
    numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes])
    if len(frame) < 4 or numeric.all() or numeric.sum() < 2:
        return frame
    if any(pd.notna(cell) and cell != "" for cell in frame.iloc[-1:, ~numeric].to_numpy()[0]):
        return frame
    values = frame.iloc[:, numeric].to_numpy(float)
    if not np.allclose(np.nansum(values[:-1], axis=0), values[-1], rtol=1e-4, atol=0):
        return frame
    notes.append("Skipped the last row, which holds the totals of the columns.")
    return frame.iloc[:-1]


def _transposed(body: Body) -> Body:
    rows = list(body.rows())
    turned = find_body(enumerate(zip(*rows, strict=True), 1), header=None)
    turned.notes[:0] = [*body.notes, "The table was transposed: each of its rows is a variable."]
    return turned


def _with_free_corner(names: list[str]) -> list[str]:
    """The corner cell describes the variables below it, so it must not name a column."""
    samples = [name for name in names[1:] if name]
    are_names = len(set(samples)) == len(samples) and names[0].casefold() not in LABEL_NAMES
    return ["", *names[1:]] if are_names else names


def _texts(row: Sequence[Any]) -> list[str]:
    return [str(cell).strip() for cell in row]


def _first_text(row: Sequence[Any]) -> str:
    return next((text for cell in row if (text := str(cell).strip())), "")


def _line_text(row: Sequence[Any]) -> str:
    return " ".join(_texts(row[:COLUMNS_SEEN]))


def _is_blank(row: Sequence[Any]) -> bool:
    first = _first_text(row)
    if first and not _RULE.fullmatch(first):
        return False
    return all(_RULE.fullmatch(text) for text in _texts(row) if text)


def _is_comment(row: Sequence[Any], width: int) -> bool:
    first = str(row[0])
    if not first.startswith("#") or first == "#N/A":
        return False
    return used_width(row) == 1 < width or (first.startswith("# ") and len(row) != width)


def _is_row_of_units(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    return is_units(row) and any(any(map(cells.is_number, other)) for other in below[:1])
