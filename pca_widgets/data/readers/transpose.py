"""Turning a table that has a variable in each row, as gene and metabolite tools write them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pca_widgets.data import cells, guesses
from pca_widgets.data.columns import Columns, distinct_names, made_up_names
from pca_widgets.data.summaries import without_summaries
from pca_widgets.data.table import Placement
from pca_widgets.data.texts import PlainNumbers, TextColumn, column_of
from pca_widgets.errors import DataError
from pca_widgets.text.notes import of_kind, reading

# Numbers under these names say where a gene or a peak lies, and were not measured in a sample.
_PLACES = re.compile(
    r"chr(?:om(?:osome)?)?|start|end|(?:gene.?)?length|(?:row )?(?:m/?z|rt|retention.?time)"
    r"|(?:mz|rt)(?:med|min|max)|mass|(?:row|entrez|gene).?id",
    re.I,
)


def transposed(
    raw: Columns,
    headers: Sequence[str] | None,
    annotations: Sequence[Sequence[str]] = (),
    start: Placement | None = None,
) -> Columns:
    """The rows of `raw` as columns, after one for each of the `annotations` rows above them.

    `start` says where those rows begin, if they follow one another in a text file.
    """
    raw, read = without_summaries(raw)
    filled = [name for name in raw.names if not guesses.is_empty(read, name)]
    has_names = bool(filled) and raw.row_names is None and _names_variables(read, filled)
    first = raw.names.index(filled[0]) if has_names else None
    places = [
        j
        for j, name in enumerate(raw.names)
        if (read.is_numeric(name) or name in read.faults) and j != first
        if not (guesses.is_empty(read, name) or _PLACES.fullmatch(name) or name in raw.summaries)
    ]
    samples = [raw.names[j] for j in places]
    if not samples:
        raise DataError("It has no column of numbers to be a sample.", options=("transpose", "sep"))

    above = [[*row, *[""] * (len(raw.names) - len(row))] for row in annotations]
    titles = ["" if first is None else row[first] for row in above]
    columns: list[Any] = [TextColumn.of([row[j] for j in places]) for row in above]
    row_names = None
    if headers is not None:
        row_names = np.array(cells.all_tidy([headers[j] for j in places]), dtype=object)
        corner = "" if first is None else headers[first]
        is_label = corner.casefold() in guesses.LABEL_NAMES
        if is_label or len(set(row_names)) <= 0.75 * len(row_names):
            titles.append(corner if is_label else "group")
            columns.append(TextColumn.of(row_names.tolist()))
            row_names = None

    variables = raw.row_names if first is None else guesses.as_typed(read, filled[0], as_names=True)
    titles += made_up_names(raw.n_rows) if variables is None else variables.tolist()
    names, notes = distinct_names(["" if title is None else title for title in titles])
    if read.faults.keys() & set(samples):
        # Some rows hold words, so each is read on its own.
        by_sample = [_cells(raw, name) for name in samples]
        columns += map(column_of, zip(*by_sample, strict=True))
        turned, notes = Columns.of_cells(names, columns, len(samples)), raw.notes + notes
    else:
        turned, notes = Columns.of_cells(names[: len(columns)], columns, 0), read.notes + notes
        turned.names, turned.block_names = names, names[len(columns) :]
        turned.block = read.gather(samples).T
    used = {*samples, *filled[:has_names]}
    if rest := [name for name in filled if name not in used]:
        notes.append(reading.variable_descriptions_skipped(rest))
    is_plain = all(isinstance(raw.texts[n], PlainNumbers) for n in samples if n in raw.texts)
    if start and is_plain and raw.positions is None:
        turned.placement = start._replace(
            decimal="," if of_kind(read.notes, "decimal_commas") else start.decimal,
            variables=raw.n_rows,
            samples=tuple(places),
            annotations=len(names) - raw.n_rows,
        )
    return replace(
        turned,
        named=variables is not None,
        row_names=row_names,
        style=raw.style,
        doubt_points=raw.doubt_points,
        notes=[*notes, reading.transposed()],
    )


def _names_variables(read: Columns, filled: list[str]) -> bool:
    """Whether the first column holds the variables' names, which may be numbers."""
    first = filled[0]
    if not read.is_numeric(first):
        return True
    if not read.named or len(filled) < 2:
        return False
    if guesses.may_name_rows(first) or guesses.names_variables(first) or _PLACES.fullmatch(first):
        return True
    # Wavelengths and years rise or fall all the way, under a name unlike the samples' names.
    steps = np.sign(np.diff(read.column(first).astype(float)))
    is_sample = re.sub(r"\d", "", first) == re.sub(r"\d", "", filled[1])
    return not is_sample and len(steps) >= 4 and bool(abs(steps.sum()) == len(steps))


def _cells(raw: Columns, name: str) -> list[Any]:
    column = raw.texts[name].as_text() if name in raw.texts else raw.column(name)
    return ["" if cell is None else cell for cell in column.tolist()]
