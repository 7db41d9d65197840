"""Which columns are the features, the label and the row names, and the notes that say so."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data.alignment import aligned
from pca_widgets.data.columns import Columns, dense, is_dask, unmasked
from pca_widgets.data.errors import DataError
from pca_widgets.data.table import Table
from pca_widgets.text.phrases import listed, quoted

LABEL_NAMES = ("class", "label", "target")
ID_NAMES = ("id", "index")
_MOST_CLASSES = 50
_MOST_HINTED_CLASSES = 12
_UNNAMED = re.compile(r"Unnamed: 0(\.\d+)?|rownames|row\.names")
_ENDS_IN_ID = re.compile(r".*([ _.-](id|Id|ID)|[a-z]I[dD])")
_HAS_DATE = re.compile(r"(?<![^ _.-])(date|datetime|timestamp)(?![^ _.-])")
_COUNTERS = ("#", "no", "no.", "nr", "nr.", "row", "obs", "번호", "序号")
_PIXEL = re.compile(r"pixel[ _]?\d+(_\d+)?|\d+x\d+", re.I)


def assign_roles(
    columns: Columns, *, label: Any = None, features: Any = None, index: Any = None
) -> Table:
    """The table that `columns` give, deciding whatever the options leave open."""
    if columns.n_rows == 0:
        raise DataError("The table has no rows. Each row should be one observation.")
    bare = columns.names and not (columns.named or columns.loose)
    if bare and features is None and index is None and not _is_key(label):
        # A bare array leaves nothing to decide, and a wide one has very many names to walk.
        base = Table(columns.block, [], columns.row_names, notes=tuple(columns.notes), named=False)
        return _build(base, columns, columns.names, columns.names, label, [])
    picked = None if features is None else _find_features(columns, features)
    label_name = columns.find(label, "label") if _is_key(label) else None
    index_name = columns.find(index, "index") if _is_key(index) else None
    taken = {label_name, index_name, *(picked or ())}
    free = [name for name in columns.names if name not in taken]
    reserved = {name: why for name in free if (why := _reserved(columns, name))}
    loose = [name for name in free if name in columns.loose]
    texts = [
        name
        for name in loose
        if not (columns.is_numeric(name) or name in columns.dates or name in columns.faults)
    ]
    notes, label_notes = list(columns.notes), []

    if label is None:
        label_name, why = _default_label(columns, reserved, texts)
        label_notes = [f"Column {quoted(label_name)} is the label, {why}."] if label_name else []
    if index is None:
        index_name = _default_index(columns, reserved, [n for n in texts if n != label_name])
    row_names = None if index is False else columns.row_names
    if index_name is not None:
        row_names = _whole(columns.column(index_name))
        unnamed = _UNNAMED.fullmatch(index_name) and index_name == columns.names[0]
        which = "The first column" if unnamed else f"Column {quoted(index_name)}"
        notes.append(f"{which} gives the row names.")
    elif index is not None and index is not False:
        raise DataError(f"index must be a column's name or position, or False, not {index!r}.")

    rest = [name for name in free if name not in (label_name, index_name)]
    empty = {name for name in set(loose) - {label_name, index_name} if _is_empty(columns, name)}
    if picked is None:
        candidates = [name for name in rest if name not in reserved and name not in empty]
        for name in candidates:
            if name in columns.faults:
                raise DataError(columns.faults[name])
        picked = [name for name in candidates if columns.is_numeric(name)]
    if empty:
        notes.append(f"Empty columns were left out: {listed([n for n in rest if n in empty])}.")
    if not picked:
        raise DataError(
            f"The table has no numeric column to analyse; its columns are {listed(columns.names)}."
            " PCA needs measurements, one to a column."
        )
    base = Table(columns.block, [], row_names, notes=tuple(notes), named=columns.named)
    kept = [name for name in columns.names if name not in empty and name != index_name]
    table = _build(base, columns, kept, picked, label_name or label, label_notes)
    return replace(table, image_shape=_square_image(picked))


def repick(table: Table, *, label: Any = None, features: Any = None) -> Table:
    """`table` with other features or another label, from among all its columns."""
    columns = Columns.of_table(table)
    picked = table.feature_names if features is None else _find_features(columns, features)
    if _is_key(label):
        label = columns.find(label, "label")
        picked = [name for name in picked if name != label]
    elif label is None and table.labels is not None:
        label = table.label_name or "label"
        label = False if label in picked else label
    if not picked:
        raise DataError("No feature is left to analyse. Pick at least one beside the label.")
    notes = tuple(note for note in table.notes if note not in table.role_notes)
    shape = table.image_shape if picked == table.feature_names else None
    base = replace(table, notes=notes, image_shape=shape)
    return _build(base, columns, columns.names, list(picked), label, [])


def _build(
    base: Table, columns: Columns, kept: list[str], picked: list[str], label: Any, notes: list[str]
) -> Table:
    """Fill `base` with the `picked` features and the label; the rest of `kept` are its extras."""
    # Hashing every name of a wide array would take a thirtieth of its fit.
    used = picked if kept is picked else set(picked)
    labels, label_name, categories = None, None, dict(columns.categories)
    if isinstance(label, str):
        if label in used:
            raise DataError(f"Column {quoted(label)} is both the label and a feature. Pick one.")
        labels, label_name = _whole(columns.column(label)), label
    elif label is not None and label is not False:
        given = label.compute() if is_dask(label) else label
        labels = _given_labels(
            aligned(given, columns.index, base.row_names, "label"), columns.n_rows
        )
        wanted = label.name if isinstance(getattr(label, "name", None), str) else ""
        label_name = wanted or "label"
        while label_name in kept:
            label_name += " (given)"
        if hasattr(getattr(label, "dtype", None), "ordered"):  # A pandas category.
            categories[label_name] = tuple(label.dtype.categories)
    aside = [] if kept is picked else [n for n in kept if n not in used and n != label_name]
    if aside:
        notes.append(f"Set aside for colouring, and not analysed: {listed(aside)}.")
    notes += _case_notes(labels)
    truths = [name for name, one in columns.loose.items() if name in used and one.dtype == bool]
    if truths:
        notes.append(f"True and false count as 1 and 0 in {listed(truths)}.")
    values = columns.gather(picked)
    hint = _class_like(values, picked) if label is None else None
    if hint is not None:
        option = repr(hint) if columns.named else hint.removeprefix("x")
        notes.append(
            f"Column {quoted(hint)} holds only a few whole numbers and is analysed as a feature. "
            f"If it is a class, pass label={option}."
        )
    return replace(
        base,
        values=values,
        feature_names=picked,
        labels=labels,
        label_name=label_name,
        extras=columns.pick(aside),
        label_hint=hint,
        notes=(*base.notes, *notes),
        role_notes=tuple(notes),
        column_order=base.column_order or tuple(columns.names),
        index=columns.index if base.index is None else base.index,
        header=columns.header if base.header is None else base.header,
        categories=categories,
    )


def _case_notes(labels: NDArray[Any] | None) -> list[str]:
    """Labels that differ only in case are kept apart, because genotypes AA, Aa and aa must be."""
    spellings: dict[str, list[str]] = {}
    if labels is not None and labels.dtype.kind in "OU":
        for text in dict.fromkeys(map(str, labels.tolist())):
            spellings.setdefault(text.casefold(), []).append(text)
    alike = next((texts for texts in spellings.values() if len(texts) > 1), None)
    return [f"The labels {listed(alike)} differ only in case, and are kept apart."] if alike else []


def _is_key(option: object) -> bool:
    return isinstance(option, str | int | np.integer) and not isinstance(option, bool)


def _find_features(columns: Columns, features: Any) -> list[str]:
    if not _is_key(features) and not isinstance(features, Iterable):
        raise DataError(f"features must be a list of column names or positions, not {features!r}.")
    names = [
        columns.find(key, "features") for key in ([features] if _is_key(features) else features)
    ]
    if not names:
        raise DataError("features is empty. Name at least one column, or leave the option out.")
    seen = set()
    for name in names:
        if name in seen:
            raise DataError(f"features names {quoted(name)} twice. Name each column once.")
        if not columns.is_numeric(name):
            text = f"Column {quoted(name)} is not numeric. Leave it out of features."
            raise DataError(columns.faults.get(name, text))
        seen.add(name)
    return names


def _given_labels(label: Any, n_rows: int) -> NDArray[Any]:
    # NumPy cannot convert every type of a polars Series.
    is_polars = type(label).__module__.startswith("polars") and hasattr(label, "to_list")
    label = unmasked(label.to_list() if is_polars else label)
    labels = np.array(dense(label))
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.shape != (n_rows,):
        raise DataError(
            f"label must be a column's name or position, or one value for each of the {n_rows:,} "
            f"rows, but it has shape {labels.shape}."
        )
    if labels.dtype.kind in "OUST":
        import pandas as pd

        # Read again as objects: NumPy turns a NaN among words into the word "nan".
        labels = np.array(label if isinstance(label, list) else labels, dtype=object).ravel()
        labels[pd.isna(labels)] = None
        if len({isinstance(value, str) for value in labels if value is not None}) > 1:
            labels = np.array([v if v is None else str(v) for v in labels], dtype=object)
    return labels


def _whole(column: NDArray[Any]) -> NDArray[Any]:
    """A copy of `column`, with 1.0 as 1, so that a class or an id is shown as it was typed."""
    return (
        column.astype(np.int64) if column.dtype.kind == "f" and _is_whole(column) else column.copy()
    )


def _is_whole(column: NDArray[Any]) -> bool:
    if column.dtype.kind != "f":
        return True
    return bool(np.all((np.abs(column) < np.float64(2**53)) & (column == np.floor(column))))


def _reserved(columns: Columns, name: str) -> str | None:
    """The role that a column's name claims for it, which keeps it out of the features."""
    if not columns.named:
        return None
    folded = name.casefold()
    if folded in LABEL_NAMES:
        return "label"
    if folded in ID_NAMES:
        return "id"
    if name in columns.names[:2] and _UNNAMED.fullmatch(name):
        return "counter"
    if folded.endswith("id") and _ENDS_IN_ID.fullmatch(name) and columns.is_numeric(name):
        return "key" if _is_whole(np.nan_to_num(columns.column(name))) else None
    if _HAS_DATE.search(folded) and columns.is_numeric(name):
        # Serial days, 20240131 and Unix time are all large; a day of the year is a measurement.
        return None if np.any(columns.column(name) < 10_000) else "date"
    if folded in _COUNTERS and name == columns.names[0] and columns.is_numeric(name):
        counts = np.array_equal(columns.column(name), np.arange(1, columns.n_rows + 1))
        return "counter" if counts else None
    return None


def _distinct(column: NDArray[Any]) -> tuple[int, int]:
    """How many different values a column has, and how many cells that are not missing."""
    present = [value for value in column.tolist() if value is not None and value == value]
    return len(set(present)), len(present)


def _default_label(
    columns: Columns, reserved: dict[str, str], texts: list[str]
) -> tuple[str | None, str]:
    for name, role in reserved.items():
        if role == "label" and not _is_empty(columns, name):
            return name, "because of its name"
    for name in texts:
        kinds, count = _distinct(columns.loose[name])
        if name not in reserved and 2 <= kinds <= min(_MOST_CLASSES, 0.75 * count):
            return name, "as the first text column with few values"
    return None, ""


def _default_index(columns: Columns, reserved: dict[str, str], texts: list[str]) -> str | None:
    def claiming(role: str) -> list[str]:
        return [n for n, why in reserved.items() if why == role and not _is_empty(columns, n)]

    if ids := claiming("id"):
        return ids[0]
    counters = claiming("counter")
    if counters and not columns.is_numeric(counters[0]):
        return counters[0]
    if columns.row_names is not None and columns.row_names.dtype.kind == "O":
        return None
    # Names say more than the row numbers that R and pandas write before them.
    for name in texts + claiming("key"):
        kinds, count = _distinct(columns.column(name))
        if kinds == count >= 0.9 * columns.n_rows:
            return name
    return counters[0] if counters else None


def _is_empty(columns: Columns, name: str) -> bool:
    # An array is never searched: that would be a pass over data that may not fit in memory.
    column = columns.loose.get(name)
    return column is not None and column.dtype.kind == "f" and bool(np.isnan(column).all())


def _class_like(values: Any, names: list[str]) -> str | None:
    """The first or last feature, if it holds a few whole numbers and its neighbour does not."""
    if type(values) is not np.ndarray or len(names) < 3:
        return None
    sample = values[:: len(values) // 500 + 1]

    def is_class(j: int) -> bool:
        column = sample[:, j]
        kinds = np.unique(column[column == column])
        return 2 <= len(kinds) <= min(_MOST_HINTED_CLASSES, len(column) / 3) and _is_whole(kinds)

    for end, neighbour in ((-1, -2), (0, 1)):
        if is_class(end) and not is_class(neighbour):
            return names[end]
    return None


def _square_image(names: list[str]) -> tuple[int, int] | None:
    side = math.isqrt(len(names))
    is_image = side > 3 and side * side == len(names) and all(map(_PIXEL.fullmatch, names))
    return (side, side) if is_image else None
