"""CSV, TSV and whitespace-separated text, read as columns."""

import csv
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
from numpy.typing import NDArray

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.errors import DataError
from pca_widgets.data.frames import frame_columns
from pca_widgets.data.rows import HEAD_ROWS, Body, find_body, is_footer, without_bare_total
from pca_widgets.data.separators import find_separator, split

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp949", "gb18030", "cp932"]
_SAMPLE_CHARACTERS = 50_000
_BLOCK_BYTES = 1 << 22
_BLOCK_BYTES_A_COLUMN = 10_000
# Below this size, checking each row in Python takes no time worth saving.
_UNTIDIED_BYTES = 1 << 18


def read_delimited(
    content: bytes,
    *,
    header: bool | None,
    transpose: bool,
    encoding: str | None,
    style: cells.Style | None,
) -> Columns:
    """The columns of a text file."""
    content, notes = _as_utf8(content, encoding)
    separator = find_separator(_sample(content))
    body = find_body(split(_lines(content), separator), header=header, transpose=transpose)
    if body.width > limits.MAX_SHORTER_SIDE and not transpose:
        limits.check_shape(content.count(b"\n"), body.width)
    style = style or _style_of_head(body)
    decimal, table = (style or cells.POINT).decimal, None
    if len(content) >= _UNTIDIED_BYTES and body.head and separator[0] != " " and not transpose:
        start = sum(len(line.encode()) for line in islice(_lines(content), body.head[0][0] - 1))
        rows = _Rows(content, start, separator, body.width, decimal)
        table = _parse_untidied(rows, body)
    if table is None:
        rows = _Rows(_tidied(body), 0, ",", body.width, decimal)
        table = rows.parse({})
    if style is None:
        table = _with_open_numbers_as_text(table, rows, separator)
    frame = without_bare_total(table.to_pandas(), body.notes)
    frame.columns = pd.Index(range(body.width) if body.names is None else body.names)
    columns = frame_columns(frame, style=style, doubt_points=separator == ";")
    return replace(
        columns,
        block=_widened(columns.block),
        loose={name: _widened(column) for name, column in columns.loose.items()},
        notes=[*notes, *body.notes, *columns.notes],
    )


def _as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    notes = []
    if encoding is None:
        from charset_normalizer import from_bytes

        # A table is not prose, so no reading is ruled out for looking untidy.
        matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
        # They come best first. Bytes are not valid UTF-8 by chance, so that reading goes first.
        match = min(matches, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
        text = None if match is None else str(match)
        if match is not None and not match.encoding.startswith("utf") and not content.isascii():
            notes.append(
                f"The text was read as {match.encoding}. If names look wrong, pass "
                "its own encoding with encoding=."
            )
    else:
        try:
            text = content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise DataError(f"encoding={encoding!r} does not fit: {error}. Name another.") from None
    if text is None or "\0" in text:
        raise DataError(
            "It is not text in a known encoding, nor an xlsx, Parquet or .npy file. Save it as "
            "CSV in UTF-8, or name its encoding with encoding=."
        )
    if text.isascii() and len(text) == len(content) and content.isascii():
        return content, notes  # A copy would be the same bytes.
    return text.removeprefix("\ufeff").encode(), notes


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")


def _sample(content: bytes) -> list[str]:
    lines, size = [], 0
    for line in islice(filter(str.strip, _lines(content)), HEAD_ROWS):
        if len(line) > limits.MAX_COLUMNS:
            # Counted in the text, before the line is split into that many strings.
            limits.check_shape(0, max(line.count(mark) for mark in ",;\t|") + 1)
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) >= 8:
            break
    return lines


def _style_of_head(body: Body) -> cells.Style | None:
    """The style of the numbers, if the first rows leave no doubt of it."""
    evidence = cells.Evidence()
    for _, row in body.head:
        evidence.add(row[:500])
    if bool(evidence.points) == bool(evidence.commas):
        return None
    return cells.POINT if evidence.points else cells.COMMA


@dataclass(frozen=True)
class _Rows:
    """Rows of data and nothing else, for Arrow's reader: exact, parallel and strict."""

    content: bytes
    start: int
    separator: str
    width: int
    decimal: str

    def parse(self, types: dict[int, pa.DataType]) -> pa.Table:
        """The table, with the `types` given for some columns and inferred for the rest."""
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(self.content).slice(self.start)),
            pyarrow.csv.ReadOptions(
                column_names=[str(j) for j in range(self.width)],
                block_size=min(1 << 30, max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * self.width)),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=self.content.find(b'"', self.start) >= 0,
            ),
            pyarrow.csv.ConvertOptions(
                column_types={str(j): kind for j, kind in types.items()},
                null_values=sorted(cells.MISSING_TEXT),
                true_values=[],
                false_values=[],
                decimal_point=self.decimal,
            ),
        )


def _parse_untidied(rows: _Rows, body: Body) -> pa.Table | None:
    """The table of a file whose rows need no tidying, or None if some do."""
    head = [row for _, row in body.head if len(row) == body.width]
    # Pixels and counts parse in a quarter of the memory, and so much faster, as 16-bit numbers.
    narrow = {
        j: pa.int16()
        for j, column in enumerate(zip(*head, strict=True))
        if all(len(text) <= 3 and text.isdecimal() for text in column)
    }
    for types in [narrow, {}] if len(narrow) > body.width / 2 else [{}]:
        try:
            table = rows.parse(types)
        except pa.ArrowInvalid:
            continue
        last = ["" if (cell := column[-1].as_py()) is None else cell for column in table.columns]
        texts = [column for column in table.columns if column.type == pa.string()]
        is_odd = is_footer(last, body.width) or any(_has(t, r'[\r\n]|^ +"|^#') for t in texts)
        return None if is_odd or _has_blank_row(table) else table
    return None


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    """Users do arithmetic on a table's values, which must not overflow."""
    if array.dtype != np.int16:
        return array
    wide = np.empty_like(array, np.int64)
    # Most of the time goes on touching new memory, which threads can share.
    with ThreadPoolExecutor(count := pa.cpu_count()) as pool:
        list(pool.map(np.copyto, np.array_split(wide.T, count), np.array_split(array.T, count)))
    return wide


def _has(column: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pyarrow.compute.any(pyarrow.compute.match_substring_regex(column, pattern)).as_py())


def _has_blank_row(table: pa.Table) -> bool:
    blank = pa.scalar(True)
    for column in table.columns:
        if column.type == pa.string():
            empty = pyarrow.compute.equal(pyarrow.compute.utf8_trim_whitespace(column), "")
        else:
            empty = column.is_null()
        blank = pyarrow.compute.and_(blank, empty)
        if not pyarrow.compute.any(blank).as_py():
            return False
    return True


def _tidied(body: Body) -> bytes:
    """The rows of data alone, as plain CSV."""
    with io.TextIOWrapper(buffer := io.BytesIO(), encoding="utf-8", newline="") as text:
        csv.writer(text).writerows(body.rows())
        text.flush()
        if not buffer.tell():
            raise DataError("It has a header but no rows of data.")
        return buffer.getvalue()


def _with_open_numbers_as_text(table: pa.Table, rows: _Rows, separator: str) -> pa.Table:
    """Where 1.234 may be a thousand, leave the reading of it to the evidence of all cells."""
    floats = [j for j, field in enumerate(table.schema) if field.type == pa.float64()]
    texts = [column for column in table.columns if column.type == pa.string()]
    is_open = floats and (separator != "," or any(_has(text, r"\d,\d") for text in texts))
    return rows.parse(dict.fromkeys(floats, pa.string())) if is_open else table
