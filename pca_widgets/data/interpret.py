"""Reading the text columns of a file or a frame as numbers, dates or words."""

from dataclasses import replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data import cells
from pca_widgets.data.columns import Columns
from pca_widgets.errors import DataError
from pca_widgets.text.notes import reading
from pca_widgets.text.phrases import counted, quoted


def interpreted(raw: Columns) -> Columns:
    """`raw` with each of its text columns read. Unless it has a style, the numbers settle one."""
    if not raw.texts:
        return raw
    texts = {name: column for name, column in raw.texts.items() if name not in raw.loose}
    numeric = {name: column for name, column in texts.items() if column.is_numeric}
    style = raw.style
    if style is None:
        evidence = cells.Evidence()
        for name, column in numeric.items():
            if not cells.may_have_marks(column.joined):
                continue
            # A sheet may hold 900 as a number, beside "1,311" as text.
            numbers = (cells.as_text(v) for v in column.values if not isinstance(v, str))
            evidence.add(chain(column.texts, filter(str.isdecimal, numbers)), name)
        style = evidence.style(doubt_points=raw.doubt_points)

    loose, dates, strays, dittos = dict(raw.loose), set(raw.dates), {}, []
    for name, column in texts.items():
        if name in numeric:
            loose[name], rows = column.as_numbers(style)
            if len(rows):
                loose[name], strays[name] = column.as_text(), rows
            continue
        if (filled := column.with_dittos_filled()) is not None:
            column = filled
            dittos.append(name)
        if column.is_dates:
            dates.add(name)
        loose[name] = column.as_dates() if name in dates else column.as_text()

    read = {name: column.joined for name, column in numeric.items() if name not in strays}
    commas = [name for name, text in read.items() if "," in text and style.decimal != ","]
    found = {
        reading.percent_signs_dropped: [name for name, text in read.items() if "%" in text],
        reading.thousands_commas: commas,
        reading.dittos_filled: dittos,
        reading.na_is_a_name: [n for n in texts if n not in numeric and texts[n].na_is_a_name],
    }
    notes = [*raw.notes, *(note(names) for note, names in found.items() if names)]
    if style.decimal == ",":
        notes.append(reading.decimal_commas())
    faults = {name: _fault(raw, name, strays) for name in strays}
    return replace(raw, loose=loose, dates=dates, faults=faults, notes=notes)


def _fault(raw: Columns, name: str, strays: dict[str, NDArray[np.intp]]) -> DataError:
    """The refusal for a column of numbers with cells that are not."""
    row, others = int(strays[name][0]), len(strays[name]) - 1
    cell = raw.texts[name].cell(row)
    known = "" if raw.row_names is None else f" ({quoted(raw.row_names[row])})"
    number = row if raw.positions is None else int(raw.positions[row])
    start = f"Column {quoted(name)} holds numbers, but row {number + 1}{known} has {quoted(cell)}"
    more = f" The same goes for {counted(others, 'more cell')}." if others else ""
    leave_out = "or leave the column out with features=."
    if cells.is_number(cell):
        return DataError(
            f"{start}, which is written unlike the other numbers.{more} Correct the cell, "
            f"{leave_out}",
            options=("features", "na_values"),
        )
    options: tuple[str, ...] = ("na_values", "features")
    is_shared = all(row in rows for rows in islice(strays.values(), 5))
    if is_shared and len(strays) > max(2, len(raw.names) / 2):
        more += " That row is all words. If each row is a variable, read it with transpose=True."
        options = ("transpose", *options)
    return DataError(
        f"{start}.{more} Correct the cell, read it as missing with na_values=[{quoted(cell)}], "
        f"{leave_out}",
        options=options,
    )
