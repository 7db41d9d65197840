"""Reading a table: bytes to rows of cells, rows to a layout, and columns to roles."""

import io
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from numpy.typing import NDArray

from pca_widgets.data import gap_codes, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.image_formats import is_image_path
from pca_widgets.data.interpret import interpreted
from pca_widgets.data.objects import as_columns
from pca_widgets.data.paths import checked_file
from pca_widgets.data.readers import formats
from pca_widgets.data.readers.npy import read_npy
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.roles import assign_roles
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import is_dask, is_sparse

# What the libraries raise for a file that is cut short or is not what its first bytes claim.
_DAMAGE = (OSError, EOFError, KeyError, SyntaxError, ValueError, zlib.error)


def read_table(
    path: Any,
    *,
    label: Any = None,
    features: Any = None,
    index: Any = None,
    transpose: bool = False,
    sheet: int | str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    sep: str | None = None,
    skiprows: int | Iterable[int] | None = None,
    nrows: int | None = None,
    na_values: Any = None,
) -> Table:
    """Read a table from text, a workbook, or a Parquet, SPSS, Stata, ARFF or ``.npy`` file.

    The file may be gzipped. What the options leave open is decided from its content, and each
    decision is a sentence in the table's ``notes``.

    Parameters
    ----------
    path : str, path or frame
        The file. Pass a frame in its place to use these options on it.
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
        The sheet of a workbook: its name, or its position from 0. By default the first that is
        not hidden, or else the only one that holds a table.
    header : bool
        Whether the table's first row holds the columns' names.
    encoding : str
        The text's encoding, such as ``"cp1251"``.
    decimal, thousands : str
        The marks in numbers, for a file that does not settle whether ``1,234`` is a thousand.
    sep : str
        The character between the cells of a text file; ``" "`` is any run of spaces and tabs.
    skiprows : int or list of int
        How many lines to skip at the top, or which lines, counted from 0.
    nrows : int
        How many rows of data to read.
    na_values : list, or dict of column to list
        More numbers or words that mark a missing value. ``[]`` says that a value such as -999 is
        real.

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
    options = ReadOptions(
        label=label, features=features, index=index, transpose=transpose, sheet=sheet,
        header=header, encoding=encoding, decimal=decimal, thousands=thousands, sep=sep,
        skiprows=skiprows, nrows=nrows, na_values=na_values,
    )  # fmt: skip
    if hasattr(path, "columns"):
        return read_object(path, options)
    file = checked_file(path)
    with about_file(file.name), file.open("rb") as stream:
        raw = _columns(file.name, stream, options)
    return _table(file.name, raw, options)


def read_upload(name: str, content: bytes, **options: Any) -> Table:
    """Like `read_table`, with its options, for a file's content. `name` is for messages."""
    given = ReadOptions(**options)
    with about_file(name):
        raw = upload_columns(name, content, given)
    return _table(name, raw, given)


def read_object(data: Any, options: ReadOptions) -> Table:
    """The table of a frame, an array or nested lists. Only a frame is searched for oddities."""
    raw = as_columns(data)
    formats.check_applies(options, "frame")
    if is_dask(data) and (options.transpose or options.na_values):
        raise DataError("A Dask frame is read as it is. Transpose it or replace its codes first.")
    columns = cleaned(formats.as_asked(raw, options), options)
    return to_table(columns, options, na_values=options.na_values, sampled=True)


def read_columns(path: str | os.PathLike[str]) -> Columns:
    """A file's columns, before any has a role."""
    file = checked_file(path)
    with about_file(file.name), file.open("rb") as stream:
        return cleaned(_columns(file.name, stream, ReadOptions()), ReadOptions())


def read_array(path: str | os.PathLike[str]) -> NDArray[Any]:
    """The array in a ``.npy`` file, of any shape."""
    file = checked_file(path)
    with about_file(file.name), file.open("rb") as stream:
        return read_npy(stream)


def upload_columns(name: str, content: bytes, options: ReadOptions) -> Columns:
    """The columns of a file's content, with their text not yet read."""
    limits.check_bytes(len(content), "It")
    columns = _columns(name, io.BytesIO(content), options)
    limits.check_cells(columns.n_rows, len(columns.names))
    return columns


def cleaned(raw: Columns, options: ReadOptions) -> Columns:
    """`raw` with its text read, its gaps marked, and no summary rows."""
    if options.na_values is not None:
        raw = gap_codes.without_words(raw, options.na_values)
    if raw.is_bare or is_dask(raw.block) or is_sparse(raw.block):
        columns = interpreted(raw)
    else:
        from pca_widgets.data.summaries import without_summaries

        columns = without_summaries(raw)[1]
    if options.na_values is None:
        return columns
    return gap_codes.without_numbers(columns, options.na_values)


def to_table(
    columns: Columns, options: ReadOptions, *, na_values: Any, sampled: bool = False
) -> Table:
    """Give the columns their roles, and refuse a feature that seems to hold codes for gaps."""
    table = _with_roles(columns, options)
    if columns.is_bare:
        return table
    return gap_codes.checked_for_codes(table, na_values, sampled=sampled)


@contextmanager
def about_file(name: str, damage: tuple[type[Exception], ...] = _DAMAGE) -> Iterator[None]:
    """Name the file in whatever goes wrong."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{name}: {error}", options=error.options) from None
    except damage as error:
        cause = " ".join(str(error).split())[:200]
        raise DataError(f"{name}: It cannot be read ({cause}). Save or copy it again.") from error


def _columns(name: str, file: IO[bytes], options: ReadOptions) -> Columns:
    if is_image_path(name):
        raise DataError("It is an image, not a table. Pass it to SVDWidget or fit_svd.")
    return formats.read_file(file, options)


def _table(name: str, raw: Columns, options: ReadOptions) -> Table:
    with about_file(name, damage=()):
        table = to_table(cleaned(raw, options), options, na_values=options.na_values)
    return replace(table, name=name)


def _with_roles(columns: Columns, options: ReadOptions) -> Table:
    return assign_roles(
        columns, label=options.label, features=options.features, index=options.index
    )
