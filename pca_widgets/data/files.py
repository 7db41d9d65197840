"""Reading a table from a file."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.errors import DataError
from pca_widgets.data.images import is_image_path
from pca_widgets.data.inputs import as_columns
from pca_widgets.data.paths import checked_file
from pca_widgets.data.roles import assign_roles
from pca_widgets.data.table import Table

_GZIP_SAMPLE_BYTES = 1 << 27
# The rest of a file may pack a little less well than its start.
_GZIP_MARGIN = 0.9
# What the libraries raise for a file that is cut short or is not what its first bytes claim.
_DAMAGE = (OSError, EOFError, KeyError, SyntaxError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class _Options:
    transpose: bool = False
    sheet: int | str = 0
    header: bool | None = None
    encoding: str | None = None
    style: cells.Style | None = None


def read_table(
    path: str | os.PathLike[str],
    *,
    label: Any = None,
    features: Any = None,
    index: Any = None,
    transpose: bool = False,
    sheet: int | str = 0,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
) -> Table:
    """Read a table from CSV, TSV or whitespace-separated text, xlsx, Parquet or ``.npy``.

    The file may be gzipped. What the options leave open is decided from its content, and each
    decision is a sentence in the table's ``notes``.

    Parameters
    ----------
    path : str or path
    label : str, int, sequence of length n, or False
        The column to colour by: its name, or its position from 0. By default a column named
        class, label or target, else the first text column with few values. False for none.
    features : list of str or int
        The columns to analyse. By default the numeric ones that have no other role.
    index : str, int or False
        The column of row names. By default one named id or index, an unnamed first column, or a
        text column of unique values. False for none.
    transpose : bool
        Whether the file has one variable to a row.
    sheet : int or str
        The sheet of a workbook: its name, or its position from 0.
    header : bool
        Whether the table's first row holds the columns' names.
    encoding : str
        The text's encoding, such as ``"cp1251"``.
    decimal, thousands : str
        The marks in numbers, for a file that does not settle whether ``1,234`` is a thousand.

    Returns
    -------
    Table
        Missing cells are NaN in its ``values`` of shape (n, p); no row is left out for them yet.

    Raises
    ------
    ValueError
        If the file cannot be read, or can be read in two ways. The message names the remedy.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import pca_widgets as pw
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "towns.csv")
    ...     _ = path.write_text("town;rain;sun\\nBrest;1,2;15\\nNice;0,8;27\\n")
    ...     table = pw.read_table(path)
    >>> table.values.tolist(), table.row_names.tolist()
    ([[1.2, 15.0], [0.8, 27.0]], ['Brest', 'Nice'])
    """
    if header not in (None, True, False) or type(header) is int:
        raise DataError(f"header must be True, False or None, not {header!r}.")
    options = _Options(transpose, sheet, header, encoding, cells.given_style(decimal, thousands))
    file = checked_file(path)
    with _about(file.name), file.open("rb") as stream:
        columns = _read(stream, file.name, options)
    with _about(file.name, damage=()):
        return assign_roles(columns, label=label, features=features, index=index)


def read_upload(name: str, content: bytes) -> Table:
    """Like `read_table`, for a file's content. `name` is used only in messages."""
    with _about(name):
        limits.check_bytes(len(content), "It")
        return assign_roles(_read(io.BytesIO(content), name, _Options()))


def read_columns(path: str | os.PathLike[str]) -> Columns:
    """A file's columns, before any has a role."""
    file = checked_file(path)
    with _about(file.name), file.open("rb") as stream:
        return _read(stream, file.name, _Options())


def read_array(path: str | os.PathLike[str]) -> NDArray[Any]:
    """The array in a ``.npy`` file, of any shape."""
    file = checked_file(path)
    with _about(file.name), file.open("rb") as stream:
        return _array(stream)


@contextmanager
def _about(name: str, damage: tuple[type[Exception], ...] = _DAMAGE) -> Iterator[None]:
    """Name the file in whatever goes wrong."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
    except damage as error:
        cause = " ".join(str(error).split())[:200]
        raise DataError(f"{name}: It cannot be read ({cause}). Save or copy it again.") from error


def _read(file: IO[bytes], name: str, options: _Options) -> Columns:
    if _first_bytes(file).startswith(b"\x1f\x8b"):
        file = io.BytesIO(_unzipped(file))
    start = _first_bytes(file)
    if is_image_path(name):
        raise DataError("It is an image, not a table. Pass it to SVDWidget or fit_svd.")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError("It is an old or password-protected Excel file. Save it as xlsx or CSV.")
    if start.startswith(b"\x93NUMPY"):
        array = _array(file)
        return as_columns(array.T if options.transpose else array)
    if start.startswith(b"PAR1\x15"):
        return _parquet(file, options)
    shared: dict[str, Any] = {
        "header": options.header,
        "transpose": options.transpose,
        "style": options.style,
    }
    if start.startswith(b"PK\x03\x04"):
        from pca_widgets.data.workbook import read_workbook

        return read_workbook(file, sheet=options.sheet, **shared)
    from pca_widgets.data.delimited import read_delimited

    return read_delimited(file.read(), encoding=options.encoding, **shared)


def _first_bytes(file: IO[bytes]) -> bytes:
    start = file.read(6)
    file.seek(0)
    return start


def _unzipped(file: IO[bytes]) -> bytes:
    what = "Its unpacked content"
    packed = file.seek(0, os.SEEK_END)
    file.seek(0)
    with gzip.GzipFile(fileobj=file) as stream:
        parts = [stream.read(_GZIP_SAMPLE_BYTES)]
        if len(parts[0]) == _GZIP_SAMPLE_BYTES:
            # gzip records its size only modulo 4 GB, so the size is also projected from the start.
            position = file.tell()
            limits.check_bytes(int(_GZIP_MARGIN * _GZIP_SAMPLE_BYTES * packed / position), what)
            file.seek(-4, os.SEEK_END)
            limits.check_bytes(int.from_bytes(file.read(4), "little"), what)
            file.seek(position)
        while parts[-1]:
            limits.check_bytes(sum(map(len, parts)), what)
            parts.append(stream.read(_GZIP_SAMPLE_BYTES))
    return b"".join(parts)


def _array(file: IO[bytes]) -> NDArray[Any]:
    formats = np.lib.format
    is_first = formats.read_magic(file) == (1, 0)
    read_header = formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise DataError("It holds Python objects, which are unsafe to load. Save it as numbers.")
    limits.check_bytes(int(np.prod(shape, dtype=object)) * dtype.itemsize, "Its array")
    file.seek(0)
    array: NDArray[Any] = np.load(file, allow_pickle=False)
    return array


def _parquet(file: IO[bytes], options: _Options) -> Columns:
    import pyarrow.parquet

    from pca_widgets.data.frames import frame_columns
    from pca_widgets.data.workbook import cell_columns

    parquet = pyarrow.parquet.ParquetFile(file)
    about = parquet.metadata
    limits.check_cells(about.num_rows, about.num_columns)
    size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    limits.check_bytes(size, "Its unpacked content")
    frame = parquet.read(use_pandas_metadata=True).to_pandas()
    if not options.transpose:
        return frame_columns(frame, style=options.style)
    frame = frame.reset_index(drop=frame.index.dtype.kind == "i")
    rows = [
        list(frame.columns),
        *frame.astype(object).where(frame.notna(), "NA").to_numpy().tolist(),
    ]
    return cell_columns(dict(enumerate(rows, 1)), header=True, transpose=True, style=options.style)
