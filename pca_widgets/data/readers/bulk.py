"""The body of a large text file, parsed by Arrow once its layout is known.

Arrow is given the file's own bytes where they hold nothing but rows of data. Otherwise the layout
sorts the rows in Python first, so a large file is always read just as a small one is.
"""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pca_widgets.data import cells, guesses
from pca_widgets.data.columns import Columns
from pca_widgets.data.readers.layout import Layout
from pca_widgets.data.readers.separators import Dialect
from pca_widgets.data.roles import is_key
from pca_widgets.data.texts import TextColumn, are_codes
from pca_widgets.errors import DataError
from pca_widgets.linalg.threads import thread_map

_BLOCK_BYTES = 1 << 20
_BLOCK_BYTES_A_COLUMN = 10_000
_TAIL_BYTES = 1 << 13
_MISSING = sorted(
    {*cells.MISSING_TEXT, *cells.MISSING_NUMBER, "None", "<NA>", "-", "--", "---", "–", "—"}
)


def read_in_bulk(content: bytes, dialect: Dialect, layout: Layout) -> Columns:
    """The columns of the file `content`, in UTF-8."""
    parser = _Parser(layout, dialect.separator)
    table = None
    if layout.options.nrows is None:
        trial = replace(layout, notes=[])
        # The careful way below names the line of whatever is wrong.
        with suppress(DataError, pa.ArrowInvalid):
            table = _parse_in_place(content, dialect, trial, parser)
    if table is None:
        table = parser.parse(_joined(layout.data_rows(), ","), ",", quoted=True)
    else:
        layout.notes += trial.notes
    return _columns(table, layout)


def _parse_in_place(content: bytes, dialect: Dialect, layout: Layout, parser: _Parser) -> Any:
    """The table of a file that needs tidying at its end at most; None for any other."""
    first, skipped = layout.head[0][0], layout.options.skipped
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    start = sum(len(line.encode()) for line in islice(text, first - 1))
    cut = content.rfind(b"\n", start, len(content) - max(_TAIL_BYTES, 100 * layout.width)) + 1
    if cut <= start or any(line >= first for line in skipped) or not dialect.separator.isascii():
        return None
    tail = list(dialect.split(enumerate(io.StringIO(content[cut:].decode(), newline=""))))
    rows = list(layout.rows(tail))
    separator, body = dialect.separator[0], pa.py_buffer(content)
    if len(rows) < 2 or rows[0] != tail[0][1]:
        return None
    if rows == [row for _, row in tail[: len(rows)]] and b'"' not in content[cut:]:
        body = body[start : cut + sum(map(len, content[cut:].splitlines(True)[: len(rows)]))]
    else:
        body = pa.py_buffer(b"".join([body[start:cut], _joined(rows, separator)]))
    quoted = content.find(b'"', start) >= 0
    table = None
    if separator == " ":
        with suppress(pa.ArrowInvalid):
            is_single = content.find(b"\t", start) < 0 and b"  " not in content[cut:]
            table = parser.parse(body, " ", quoted=quoted) if is_single else None
        if table is not None and any(column.null_count for column in table.columns):
            table = None  # The gap may be two spaces, in a row that lacks a cell.
        body = _with_single_spaces(body) if table is None else body
    if table is None:
        table = parser.parse(body, separator, quoted=quoted)
    return table if _is_all_data(table, layout, quoted) else None


def _is_all_data(table: pa.Table, layout: Layout, quoted: bool) -> bool:
    """Whether no row can be blank, a comment, another header, or two rows joined by a quote."""
    texts = [column for column in table.columns if column.type == pa.string()]
    if all(table[j].type == pa.string() for j in layout.numeric):
        return False
    if quoted and any(_has(column, r'[\r\n]|^ +"') for column in texts):
        return False
    if table[0].type == pa.string():
        is_corner = layout.names and pc.any(pc.equal(table[0], layout.names[0])).as_py()
        if is_corner or pc.any(pc.starts_with(table[0], "#")).as_py():
            return False
    if any(table[j].type != pa.string() and not table[j].null_count for j in layout.numeric):
        return True
    blank = pa.scalar(True)
    for column in table.columns:
        is_text = column.type == pa.string()
        empty = pc.equal(pc.utf8_trim_whitespace(column), "") if is_text else column.is_null()
        if not pc.any(blank := pc.and_(blank, empty)).as_py():
            return True
    return False


class _Parser:
    """Arrow's reader, told which columns must stay text."""

    def __init__(self, layout: Layout, separator: str) -> None:
        self.commas_part_cells = separator == ","
        self.layout, self.decimal = layout, (layout.style or cells.POINT).decimal
        rows = [row for _, row in layout.head[:20] if len(row) == layout.width]
        self.types = dict(enumerate(map(self._type, zip(*rows, strict=True))))
        # Ids and labels are kept as they were typed.
        named = Columns.of_cells(layout.names, [None] * layout.width, 0)
        typed = {name for name in named.names if guesses.may_name_rows(name)}
        for key in filter(is_key, (layout.options.label, layout.options.index)):
            with suppress(DataError):
                typed.add(named.find(key, ""))
        typed.update(n for j, n in enumerate(named.names[:2]) if are_codes([r[j] for r in rows]))
        self.types |= {j: pa.string() for j, name in enumerate(named.names) if name in typed}

    def _type(self, texts: Sequence[str]) -> pa.DataType:
        if all(map(str.isdecimal, texts)):
            # Pixels and counts parse in a quarter of the memory, and so much faster, in 16 bits.
            return pa.int16() if max(map(len, texts)) <= 3 else pa.int64()
        if any(map(cells.is_word, texts)):
            return pa.string()
        return pa.int64() if all(text.lstrip("-").isdecimal() for text in texts) else pa.float64()

    def parse(self, body: Any, separator: str, *, quoted: bool) -> pa.Table:
        """The table of rows of data. The first rows only suggest the type of each column."""
        texts = {j: kind for j, kind in self.types.items() if kind == pa.string()}
        try:
            table = self._read(body, separator, quoted, self.types)
        except pa.ArrowInvalid:
            table = self._read(body, separator, quoted, texts)
        plain = [pa.int16(), pa.int64(), pa.null(), pa.string()]
        if self.layout.style or self._points_are_decimal(table, body):
            plain.append(pa.float64())
        others = {j: pa.string() for j, kind in enumerate(table.schema.types) if kind not in plain}
        return self._read(body, separator, quoted, texts | others) if others else table

    def _points_are_decimal(self, table: pa.Table, body: Any) -> bool:
        """Whether 1.234 can be no thousand. If it can, the cells are read as text and weighed."""
        words = [column for column in table.columns if column.type == pa.string()]
        if self.layout.doubt_points or any(_has(column, r"\d,\d") for column in words):
            return False
        # A point that groups thousands would be absent from the numbers below 1,000.
        floats = [column for column in table.columns if column.type == pa.float64()]
        points = sum(len(column) - column.null_count for column in floats)
        points += sum(pc.sum(pc.count_substring(column, ".")).as_py() for column in words)
        return self.commas_part_cells or points == np.sum(np.frombuffer(body, np.uint8) == ord("."))

    def _read(self, body: Any, separator: str, quoted: bool, types: dict[int, Any]) -> pa.Table:
        width = self.layout.width
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(
                column_names=[str(j) for j in range(width)],
                block_size=min(1 << 30, max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * width)),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=quoted and '"',
                newlines_in_values=quoted,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types={str(j): kind for j, kind in types.items()},
                null_values=_MISSING,
                decimal_point=self.decimal,
            ),
        )


def _columns(table: pa.Table, layout: Layout) -> Columns:
    """Arrow's columns as ours, with the commonest type of number side by side in one block."""
    read = [_read_text(one) if one.type == pa.string() else one for one in table.columns]
    kinds = [_kind(column, table.num_rows) for column in read]
    commonest = max((np.float64, np.int64), key=kinds.count)
    inside = [j for j, kind in enumerate(kinds) if kind is commonest]
    # Whole numbers are widened, since users do arithmetic on them that must not overflow.
    block = np.empty((table.num_rows, len(inside)), commonest, order="F")

    def fill(part: Iterable[int]) -> None:
        for place in part:
            chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in read[inside[place]].chunks]
            np.concatenate(chunks, out=block[:, place])

    # Most of the time goes on touching new memory, which threads can share.
    thread_map(fill, np.array_split(np.arange(len(inside)), pa.cpu_count()), "Reading")
    columns = Columns.of_cells(layout.names, read, table.num_rows)
    columns.block, columns.block_names = block, [columns.names[j] for j in inside]
    columns.loose = {
        name: column.to_numpy().astype(kinds[j] or float)
        for j, (name, column) in enumerate(zip(columns.names, read, strict=True))
        if kinds[j] is not commonest and not isinstance(column, TextColumn)
    }
    return columns


def _kind(column: Any, n_rows: int) -> Any:
    """The type that a column of numbers gets; None for text, and for an empty one."""
    if isinstance(column, TextColumn) or column.null_count == n_rows:
        return None
    return np.float64 if column.null_count or column.type == pa.float64() else np.int64


def _read_text(column: pa.ChunkedArray) -> Any:
    """A column of text, or of whole numbers if they say just the same."""
    if column[0].as_py().isdecimal():
        with suppress(pa.ArrowInvalid):
            if (numbers := column.cast(pa.int64())).cast(pa.string()).equals(column):
                return numbers if pc.max(numbers).as_py() < 10**15 else _text_column(column)
    return _text_column(column)


def _text_column(column: pa.ChunkedArray) -> TextColumn:
    coded = column.dictionary_encode().combine_chunks()
    return TextColumn(
        coded.indices.to_numpy(),
        cells.all_tidy(coded.dictionary.to_numpy(zero_copy_only=False).tolist()),
    )


def _has(column: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(column.unique(), pattern)).as_py())


def _joined(rows: Iterable[Sequence[str]], separator: str) -> bytes:
    """Rows as plain CSV."""
    with io.TextIOWrapper(buffer := io.BytesIO(), encoding="utf-8", newline="") as text:
        csv.writer(text, delimiter=separator).writerows(rows)
        text.flush()
        return buffer.getvalue()


def _with_single_spaces(body: pa.Buffer) -> bytes:
    """Lines with one space between their cells, and none at their ends."""
    text = np.frombuffer(body, np.uint8)

    def squeezed(bounds: tuple[int, int]) -> Any:
        # Each piece takes the bytes on either side along, to see where its own ends stand.
        start, end = bounds
        piece = np.pad(text[max(start - 1, 0) : end], (int(start == 0), 0), constant_values=10)
        piece[piece == 9] = 32
        kept = pc.filter(piece[1:], (piece[1:] != 32) | (piece[:-1] > 32))
        return kept.to_numpy()

    bounds = list(pairwise([*range(0, len(text), _BLOCK_BYTES), len(text)]))
    single = b"".join(thread_map(squeezed, bounds, "Reading"))
    if b" \n" in single or b" \r" in single:
        single = single.replace(b" \n", b"\n").replace(b" \r", b"\r")
    return single.removesuffix(b" ")
