"""Weka's ARFF files."""

import re

import arff
import numpy as np

from pca_widgets.data import limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.readers.delimited import as_utf8
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.texts import column_of

_DATE_TYPE = re.compile(r"""^(\s*@attribute\s+(?:'.*?'|".*?"|\S+)\s+)date\b.*""", re.I | re.M)


def read_arff(content: bytes, options: ReadOptions) -> Columns:
    """The columns of a dense or sparse file. One that lists its values is a column of groups."""
    content, notes = as_utf8(content, options.encoding)
    # The library has no type for dates, so they are read from their text, as in any other file.
    text = _DATE_TYPE.sub(r"\1string", content.decode())
    try:
        parsed = arff.loads(text, return_type=arff.DENSE_GEN)
        headers, kinds = zip(*parsed["attributes"], strict=True)
        # A sparse row is short in the file, so the cells are counted before the rows are made.
        limits.check_cells(text.count("\n") - len(kinds), len(kinds), limits.MAX_SHEET_CELLS)
        values = list(zip(*parsed["data"], strict=True)) or [()] * len(kinds)
    except arff.ArffException as error:
        raise ValueError(error) from error
    read = [
        np.array(column, dtype=object)
        if isinstance(kind, list)
        else column_of(["" if cell is None else cell for cell in column])
        for column, kind in zip(values, kinds, strict=True)
    ]
    columns = Columns.of_cells(headers, read, len(values[0]))
    by_name = zip(columns.names, kinds, strict=True)
    columns.categories = {name: tuple(kind) for name, kind in by_name if isinstance(kind, list)}
    columns.notes[:0] = notes
    return columns
