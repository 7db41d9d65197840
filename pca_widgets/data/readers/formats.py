"""Which format a file has, told by its first bytes, and its columns in that format."""

import io
import re
from typing import IO

from pca_widgets.data import limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.objects import as_columns
from pca_widgets.data.readers.npy import read_npy
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.errors import DataError

_PIECE_BYTES = 1 << 24
_START_BYTES = 1 << 16
_STARTS = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "npy": rb"\x93NUMPY",
    "parquet": rb"PAR1\x15",
    "spss": rb"\$FL[23]",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
    "arff": rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+(?i:@relation)\s",
}
# Files that people take for tables. Read as text, they would get advice that cannot help.
_TEXT_START = rb"(?:\xef\xbb\xbf)?\s*"
_NOT_READ = {
    "JSON": _TEXT_START + rb'(?:\{\s*"[^"\n]*"\s*:|\[\s*[\[{])',
    "HTML or XML": _TEXT_START + rb"(?i:<(?:\?xml|!doctype|html|head|meta|table|div|svg)\b)",
    "a PDF document": rb"%PDF-",
    "an RTF document": rb"\{\\rtf",
    "an SQLite database": rb"SQLite format 3\x00",
    "an HDF5 file": rb"\x89HDF\r\n",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "R's own data": rb"(?:RDX[23]\n)?X\n\x00\x00\x00[\x02\x03]",
}
# The options that only some formats can follow.
_ONLY_FOR = {"sep": ("text",), "skiprows": ("text", "workbook"), "nrows": ("text", "workbook")}


def unpacked(file: IO[bytes]) -> tuple[IO[bytes], str]:
    """The file without any gzip around it, and the name of its format."""
    if _start(file).startswith(b"\x1f\x8b"):
        import gzip

        with gzip.GzipFile(fileobj=file) as stream:
            file = io.BytesIO()
            while file.write(stream.read(_PIECE_BYTES)):
                limits.check_bytes(file.tell(), "Its unpacked content")
    start = _start(file)
    for what in (what for what, mark in _NOT_READ.items() if re.match(mark, start)):
        raise DataError(
            f"It is {what}, which is not read as a table. Export the table as CSV or as a workbook."
        )
    return file, next((kind for kind, mark in _STARTS.items() if re.match(mark, start)), "text")


def read_file(file: IO[bytes], options: ReadOptions) -> Columns:
    """The columns of a file, with their text not yet read."""
    file, kind = unpacked(file)
    check_applies(options, kind)
    if kind == "text":
        from pca_widgets.data.readers.delimited import read_delimited

        return read_delimited(_whole(file), options)
    if kind == "workbook":
        from pca_widgets.data.readers.workbook import read_workbook

        return read_workbook(_whole(file), options)
    if kind == "npy":
        array = read_npy(file)
        return as_columns(array.T if options.transpose else array)
    if kind == "parquet":
        from pca_widgets.data.readers.parquet import read_parquet

        columns = read_parquet(file)
    elif kind == "arff":
        from pca_widgets.data.readers.weka import read_arff

        columns = read_arff(_whole(file), options)
    else:
        from pca_widgets.data.readers.labelled import read_labelled

        columns = read_labelled(file, is_stata=kind == "stata")
    return as_asked(columns, options)


def as_asked(columns: Columns, options: ReadOptions) -> Columns:
    """Columns that came with no layout, in the user's style and the right way round."""
    columns.style = options.style
    if not options.transpose:
        return columns
    from pca_widgets.data.readers.transpose import transposed

    return transposed(columns, columns.names if columns.named else None)


def idle_options(kind: str) -> tuple[str, ...]:
    """The options that do nothing for a file of this kind."""
    used_by = {**_ONLY_FOR, "encoding": ("text", "arff"), "sheet": ("workbook",)}
    return tuple(name for name, kinds in used_by.items() if kind not in kinds)


def check_applies(options: ReadOptions, kind: str) -> None:
    """Refuse an option that data of this kind would ignore."""
    for name, kinds in _ONLY_FOR.items():
        if getattr(options, name) and kind not in kinds:
            files = " or ".join(kinds)
            raise DataError(f"{name}= is only for a {files} file. Leave it out.", options=(name,))


def _whole(file: IO[bytes]) -> bytes:
    # Told the size, Python reads into one buffer instead of joining two.
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return file.read(size)


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(_START_BYTES)
    file.seek(0)
    return start
