"""CSV, TSV and text with spaces between its cells."""

import io
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice

from pca_widgets.data import limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.readers.layout import HEAD_ROWS, Line, find_layout
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.readers.separators import WIDE_SPACES, find_dialect
from pca_widgets.errors import DataError
from pca_widgets.text.notes import reading

# Unicode, and what Windows writes around the world. Rarer ones would win too often by chance.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256",
    "cp874", "cp932", "cp949", "gb18030", "big5hkscs",
)  # fmt: skip
_SAMPLE_CHARACTERS = 50_000
# Below this size, reading each row in Python takes no time worth saving.
BULK_BYTES = 1 << 18


def read_delimited(content: bytes, options: ReadOptions) -> Columns:
    """The columns of a text file."""
    content, notes = as_utf8(content, options.encoding)
    dialect = find_dialect(_sample(content, options), options.separator)
    layout = find_layout(dialect.split(_lines(content, options)), options)
    layout.notes[:0] = notes
    layout.style = options.style or layout.style_of_head()
    if not (notes or options.encoding or dialect.separator == WIDE_SPACES):
        layout.separator = dialect.separator
    layout.doubt_points = dialect.separator == ";"
    if len(content) < BULK_BYTES or not layout.head or find_spec("pyarrow") is None:
        return layout.columns()
    from pca_widgets.data.readers.bulk import read_in_bulk

    return layout.columns(read_in_bulk(content, dialect, layout))


def first_lines(content: bytes, options: ReadOptions) -> Iterator[Line]:
    """The lines of a text file as cells, with no layout."""
    content, _ = as_utf8(content, options.encoding)
    dialect = find_dialect(_sample(content, options), options.separator)
    return dialect.split(_lines(content, replace(options, skiprows=None)))


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text in UTF-8, with a note if its encoding had to be guessed."""
    if encoding is None and content.isascii() and b"\0" not in content:
        return content, []
    found = encoding or _guessed_encoding(content)
    try:
        text = None if found is None else content.decode(found)
    except (LookupError, UnicodeError) as error:
        message = f"encoding={found!r} does not fit: {error}. Name another."
        raise DataError(message, options=("encoding",)) from None
    if found is None or text is None or "\0" in text:
        raise DataError(
            "It is not text in a known encoding, nor a table in another known format. Save it as "
            "CSV in UTF-8, or name its encoding with encoding=.",
            options=("encoding",),
        )
    is_guess = encoding is None and not found.lower().startswith("utf-8")
    return text.removeprefix("\ufeff").encode(), [reading.encoding_guessed(found)] * is_guess


def _guessed_encoding(content: bytes) -> str | None:
    import chardet

    return chardet.detect(
        content, max_bytes=len(content), include_encodings=_ENCODINGS, prefer_superset=True
    ).get("encoding")


def _lines(content: bytes, options: ReadOptions) -> Iterator[tuple[int, str]]:
    lines = enumerate(io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline=""), 1)
    skipped = options.skipped
    return (line for line in lines if line[0] - 1 not in skipped) if skipped else lines


def _sample(content: bytes, options: ReadOptions) -> list[str]:
    lines, size = [], 0
    for line in islice((text for _, text in _lines(content, options) if text.strip()), HEAD_ROWS):
        if len(line) > limits.MAX_COLUMNS:
            # Counted in the text, before the line is split into that many strings.
            limits.check_columns(max(line.count(mark) for mark in ",;\t|") + 1)
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) >= 8:
            break
    return lines
