"""The layout of a text file or a sheet: its title, header and body, and the remarks around them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.guesses import LABEL_NAMES, may_name_rows
from pca_widgets.data.readers import header
from pca_widgets.data.readers.header import COLUMNS_SEEN, Row, used_width
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.readers.transpose import transposed
from pca_widgets.data.summaries import is_summary_name
from pca_widgets.data.table import Placement
from pca_widgets.data.texts import column_of
from pca_widgets.errors import DataError
from pca_widgets.text.notes import of_kind, reading
from pca_widgets.text.phrases import counted, quoted

HEAD_ROWS = 300
_HEAD_CELLS = 20_000
_FEWEST_HEAD_ROWS = 20
_ENOUGH_ROWS = 40
_RULE = re.compile(r"[-=+:_ ]*[-=_]{3}[-=+:_ ]*")
_AMONG = "among the data"
_GROUP_NAMES = (*LABEL_NAMES, "group", "condition", "treatment", "phenotype")

# A row with its line's number in the file. An empty cell is "".
Line = tuple[int, Sequence[Any]]


@dataclass
class Layout:
    """Where the table is. It is decided from the first rows, and `rows` holds the rest to it.

    Attributes
    ----------
    names : list of str, or None for a file with no header
    numeric : list of int
        The columns, among the first, that hold numbers.
    head : list of lines
        The first rows of data, as stripped text.
    body : iterator of lines
        Everything from the first row of data on, as it was given.
    annotations : list of rows
        In a table that is to be transposed, the rows above the numbers, such as each one's class.
    style, doubt_points
        As in `Columns`.
    separator : str or None
        That of a text file which other programs can read as it stands.
    """

    names: list[str] | None
    width: int
    numeric: list[int]
    head: list[Line]
    body: Iterator[Line]
    options: ReadOptions
    annotations: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    style: cells.Style | None = None
    doubt_points: bool = False
    separator: str | None = None

    def rows(self, lines: Iterable[Line]) -> Iterator[Sequence[Any]]:
        """The rows of data among `lines`, each `width` cells long. The others get a note."""
        held: list[Line] = []  # Rows without data: a footer, unless more data follows.
        skipped: list[str] = []
        count, gaps, after_gap, is_apart = 0, 0, False, False
        probe, corner = (self.numeric or [0])[0], self.names and self.names[0]
        width = self.width
        for number, row in lines:
            is_usual = len(row) == width and not (held or after_gap) and row[0] != corner
            cell = row[probe] if is_usual else ""
            if not (type(cell) is float or str(cell).lstrip(" -")[:1].isdigit()):
                texts = texts_of(row)
                if not any(texts):
                    gaps, after_gap = gaps + 1, True
                    continue
                is_repeat = texts == self.names and not (held or after_gap)
                if is_repeat or self._is_comment(texts):
                    skipped.append(line_text(texts))
                    continue
                # Where most lines have a blank one after them, a blank sets nothing apart.
                starts_part, after_gap = after_gap and 2 * gaps <= count, False
                if self._is_heading(texts, starts_part or bool(held)):
                    is_apart = True
                    held.append((number, row))
                    continue
                if self._is_remark(texts):
                    is_apart |= starts_part
                    held.append((number, row))
                    continue
                if held and is_summary_name(texts[0]):
                    skipped += [line_text(remark) for _, remark in held]
                elif is_apart:
                    raise _second_table(*held[0], count)
                else:
                    count += len(held)
                    yield from (self._fitted(*line) for line in held)
                held, is_apart, row = [], False, self._fitted(number, row)
            count += 1
            yield row
        if skipped:
            self.notes.append(reading.lines_skipped(skipped, _AMONG))
        if held:
            footer = [line_text(row) for _, row in held]
            self.notes.append(reading.lines_skipped(footer, "below the data"))

    def data_rows(self) -> Iterator[Sequence[Any]]:
        """All the rows of data that are wanted."""
        return islice(self.rows(self.body), self.options.nrows)

    def columns(self, read: Columns | None = None) -> Columns:
        """The table's columns: those that a faster parser has `read`, or else from its rows."""
        if read is None:
            rows = list(self.data_rows())
            if not rows:
                raise DataError("It has a header but no rows of data.", options=("header",))
            limits.check_cells(len(rows), self.width)
            columns = [column_of(column) for column in zip(*rows, strict=True)]
            read = Columns.of_cells(self.names, columns, len(rows))
        read = replace(read, notes=self.notes + read.notes, doubt_points=self.doubt_points)
        read.style = self.options.style or self.style
        if not self.options.transpose:
            return read
        return transposed(read, self.names, self.annotations, self._start())

    def _start(self) -> Placement | None:
        """Where the rows of data begin, unless a line among them was skipped."""
        if not (self.separator and self.head):
            return None
        above, remarks = self.head[0][0] - 1, of_kind(self.notes, "lines_skipped")
        is_broken = any(note.parameters["where"] == _AMONG for note in remarks)
        if is_broken or any(line >= above for line in self.options.skipped):
            return None
        return Placement(self.separator, (self.style or cells.POINT).decimal, above)

    def style_of_head(self) -> cells.Style | None:
        """The style of the numbers, if the first rows leave no doubt of it."""
        evidence = cells.Evidence()
        evidence.add(
            row[j]
            for _, row in self.head[:_FEWEST_HEAD_ROWS]
            if self._fits(row)
            for j in self.numeric
        )
        if bool(evidence.points) == bool(evidence.commas):
            return None
        return cells.POINT if evidence.points else cells.COMMA

    def _fits(self, texts: Row) -> bool:
        return len(texts) >= self.width >= used_width(texts)

    def _is_comment(self, texts: Row) -> bool:
        if _is_rule(texts):
            # A full row of dashes is a row whose values are all missing.
            return not (self._fits(texts) and all(map(cells.is_missing, texts)))
        if not texts[0].startswith("#") or cells.is_missing(texts[0]):
            return False
        is_short = texts[0].startswith("# ") and len(texts) != self.width
        return is_short or used_width(texts) == 1 < self.width

    def _is_heading(self, texts: Row, is_apart: bool) -> bool:
        """Whether a row is the header of another table."""
        first = self.head[0][1] if self.head else texts
        has_corner = self.names is not None and texts[0] == self.names[0] != first[0]
        if is_apart and (has_corner or texts == self.names):
            return True
        if not self._fits(texts) or self.options.transpose:
            return False
        names = [texts[j] for j in self.numeric]
        if (is_apart or has_corner) and header.are_years_in(names):
            return not (self._fits(first) and header.are_years_in([first[j] for j in self.numeric]))
        fewest = 1 if is_apart else 2
        return len(set(names)) == len(names) >= fewest and all(map(cells.is_word, names))

    def _is_remark(self, texts: Row) -> bool:
        filled = [text for text in texts[:COLUMNS_SEEN] if text]
        if not filled or not cells.is_word(filled[0]):
            return False
        numbers = sum(map(cells.is_number, filled))
        if not self._fits(texts):
            return numbers < len(filled) / 2 or ":" in filled[0] or is_summary_name(filled[0])
        return numbers == 0 and len(filled) <= min(self.width, COLUMNS_SEEN) / 2

    def _fitted(self, number: int, row: Sequence[Any]) -> Sequence[Any]:
        if len(row) < self.width or any(texts_of(row[self.width :])):
            raise DataError(
                f"Line {number:,} ({quoted(line_text(row))}) has {counted(len(row), 'cell')}, but "
                f"the other rows have {self.width}. Write NA for a missing value, and put quotes "
                f"around a cell that holds the separator, or name that with sep=. To leave the "
                f"line out, pass skiprows=[{number - 1}].",
                options=("sep", "skiprows", "nrows"),
            )
        return row[: self.width]


def find_layout(lines: Iterable[Line], options: ReadOptions) -> Layout:
    """Find the table in `lines`, of which only the first few are read."""
    rest = iter(lines)
    seen, first = _first_lines(rest)
    head = [line for line in first if not _is_rule(line[1])]
    if not head:
        raise DataError("There is no data in it.", options=("skiprows",) * bool(options.skipped))
    numbers, texts = [number for number, _ in head], [row for _, row in head]
    start = header.find_start(texts, numbers, options.header)
    names, notes, annotations, data = None, list[str](), list[Row](), start.data
    top = data if start.header is None else start.header
    if start.header is not None:
        names = [""] * start.has_row_names + header.without_comment_mark(texts[start.header])
        names = (names + [""] * start.width)[: start.width]
        if start.header == start.top and all(
            cells.is_number(names[j]) for j in start.numeric or [0]
        ):
            notes += [reading.numbers_as_header()] * (options.header is None)
    elif not options.transpose:
        notes.append(reading.no_header())

    if options.transpose:
        while data < len(texts) - 1 and _is_annotation(texts[data], start.numeric, options):
            data += 1
        top = min(top, start.top)
        annotations = [texts[i] for i in range(top, data) if i != start.header]
    elif names is not None:
        for number, row in head[start.top : top]:
            if row[0].casefold() in _GROUP_NAMES and _is_class_row(row, start.numeric):
                raise _class_row(number, row)
        while holding := header.holding_no_data(texts[data : data + 4], start.numeric):
            notes.append(reading.header_row_skipped(line_text(texts[data]), holding))
            data += 1
        if data < len(texts) and _is_class_row(texts[data], start.numeric):
            raise _class_row(*head[data])

    begins = numbers[data] if data < len(numbers) else numbers[-1] + 1
    above = [row for n, row in first if n < numbers[top] or (n < begins and _is_rule(row))]
    if above:
        notes.insert(0, reading.lines_skipped(list(map(line_text, above)), "above the table"))
    body = chain((line for line in seen if line[0] >= begins), rest)
    return Layout(names, start.width, start.numeric, head[data:], body, options, annotations, notes)


def _first_lines(lines: Iterator[Line]) -> tuple[list[Line], list[Line]]:
    """The lines that were read, and as stripped text those that tell of the first table."""
    seen, head, size, run = list[Line](), list[Line](), 0, 0
    for number, row in lines:
        limits.check_columns(len(row))
        seen.append((number, row))
        if not any(texts := texts_of(row)):
            if run >= 4:
                break  # Whatever follows may be another table.
            run = 0
            continue
        has_numbers = len(list(islice(filter(cells.is_number, texts[:COLUMNS_SEEN]), 2))) == 2
        run = (run + 1 if head and len(texts) == len(head[-1][1]) else 1) if has_numbers else 0
        head.append((number, texts))
        size += len(texts)
        is_enough = run >= _ENOUGH_ROWS or (size > _HEAD_CELLS and run >= 3)
        if is_enough or len(head) >= (HEAD_ROWS if size < _HEAD_CELLS else _FEWEST_HEAD_ROWS):
            break
    return seen, head


def texts_of(row: Sequence[Any]) -> list[str]:
    return [cell.strip() if type(cell) is str else cells.as_text(cell) for cell in row]


def line_text(row: Sequence[Any]) -> str:
    return " ".join(texts_of(row[:COLUMNS_SEEN])).strip()


def _is_rule(texts: Row) -> bool:
    return all(_RULE.fullmatch(text) for text in texts if text)


def _is_class_row(row: Row, numeric: list[int]) -> bool:
    """Whether a row has, where the others have numbers, a few words that recur."""
    words = [row[j] for j in numeric if j < len(row) and not cells.is_missing(row[j])]
    return 1 < len(set(words)) < len(words) and all(map(cells.is_word, words))


def _is_annotation(row: Row, numeric: list[int], options: ReadOptions) -> bool:
    words = sum(cells.is_word(row[j]) for j in numeric if j < len(row))
    is_named = may_name_rows(row[0]) or any(
        isinstance(key, str) and key == row[0] for key in (options.label, options.index)
    )
    return is_named or words > len(numeric) / 2


def _class_row(number: int, row: Row) -> DataError:
    return DataError(
        f"Line {number:,} ({quoted(line_text(row))}) has words where the other rows have numbers. "
        "If it gives each sample's class and each row is a variable, pass transpose=True. To "
        f"leave it out, pass skiprows=[{number - 1}].",
        options=("transpose", "skiprows"),
    )


def _second_table(number: int, row: Sequence[Any], count: int) -> DataError:
    return DataError(
        f"A second table seems to start at line {number:,} ({quoted(line_text(row))}). Pass "
        f"nrows={count} for the first or skiprows={number - 1} for the second, or save each on "
        "its own.",
        options=("nrows", "skiprows"),
    )
