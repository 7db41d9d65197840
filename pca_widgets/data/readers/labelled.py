"""SPSS and Stata files, which declare their missing values and give names to their codes."""

from collections import Counter
from typing import IO, Any

import numpy as np
import pyreadstat

from pca_widgets.data import cells, limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.texts import column_of
from pca_widgets.text.notes import reading
from pca_widgets.text.phrases import quoted


def read_labelled(file: IO[bytes], *, is_stata: bool) -> Columns:
    """The columns of a ``.sav`` or ``.dta`` file."""
    data, about = _read(file, is_stata, metadataonly=True)
    width = max(1, about.number_columns)
    limits.check_cells(about.number_rows or 0, width, limits.MAX_SHEET_CELLS)
    # A file need not say how many rows it has.
    data, about = _read(file, is_stata, row_limit=limits.MAX_SHEET_CELLS // width + 1)
    values = [["" if cell is None else cell for cell in column] for column in data.values()]
    n_rows = len(values[0]) if values else 0
    limits.check_cells(n_rows, width, limits.MAX_SHEET_CELLS)
    columns = Columns.of_cells(list(data), list(map(column_of, values)), n_rows)

    labels = about.variable_value_labels
    sharing = Counter(tuple(one.items()) for one in labels.values())
    groups, ratings = [], []
    for name, own, column in zip(columns.names, data, values, strict=True):
        names = labels.get(own)
        if not names or not all(cell == "" or cell in names for cell in column):
            # A measurement may have a name for one or two of its values, such as "refused".
            if met := [
                f"{code:g} {quoted(names[code])}"
                for code in names or ()
                if name in columns.loose and code in column
            ]:
                columns.notes.append(reading.labelled_numbers(name, met))
            continue
        # The items of a questionnaire share one scale, and are what a PCA of it analyses.
        is_item = sharing[tuple(names.items())] > (1 if len(names) > 3 else 2)
        if name in columns.loose and (is_item or about.variable_measure.get(own) == "ordinal"):
            ratings.append(name)
            continue
        groups.append(name)
        columns.texts.pop(name, None)
        names = {code: cells.tidy(text) for code, text in names.items()}
        columns.loose[name] = np.array([names.get(cell) for cell in column], dtype=object)
        columns.categories[name] = tuple(dict.fromkeys(names.values()))
    columns.notes += [reading.value_labels_used(groups)] if groups else []
    columns.notes += [reading.rating_codes_used(ratings)] if ratings else []
    return columns


def _read(file: IO[bytes], is_stata: bool, **options: Any) -> tuple[Any, Any]:
    read: Any = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    file.seek(0)
    try:
        data, about = read(file, output_format="dict", **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from error
    return data, about
