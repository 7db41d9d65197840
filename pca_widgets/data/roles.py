"""Which columns are the features, the label and the row names, and the notes that say so."""

import copy
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pca_widgets.data import guesses
from pca_widgets.data.columns import Columns
from pca_widgets.data.labels import given_labels, spellings
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.text.notes import Note, of_kind, reading, roles
from pca_widgets.text.phrases import listed, quoted

_PIXEL = re.compile(r"pixel[ _]?\d+(_\d+)?|\d+x\d+", re.I)


def assign_roles(
    columns: Columns, *, label: Any = None, features: Any = None, index: Any = None
) -> Table:
    """The table that `columns` give, deciding whatever the options leave open."""
    if columns.n_rows == 0:
        raise DataError("The table has no rows. Each row should be one observation.")
    bare = columns.names and not (columns.named or columns.loose)
    if bare and features is None and index is None and not is_key(label):
        # A bare array leaves nothing to decide, and a wide one has very many names to walk.
        base = Table(columns.block, [], columns.row_names, notes=tuple(columns.notes), named=False)
        return _build(base, columns, columns.names, columns.names, label, [])
    picked = None if features is None else _find_features(columns, features)
    label_name = columns.find(label, "label") if is_key(label) else None
    index_name = columns.find(index, "index") if is_key(index) else None
    taken = {label_name, index_name, *(picked or ())}
    reserved = {n: why for n, why in guesses.reserved_roles(columns).items() if n not in taken}
    loose = [name for name in columns.names if name in columns.loose and name not in taken]
    texts = [
        name
        for name in loose
        if not (columns.is_numeric(name) or name in columns.dates or name in columns.faults)
    ]
    notes, role_notes = list(columns.notes), list[str]()

    if label is None and (label_name := guesses.default_label(columns, reserved, texts)):
        role_notes.append(roles.label_chosen(label_name, by_name=label_name in reserved))
    if index is None:
        index_name = guesses.default_index(columns, reserved, [n for n in texts if n != label_name])
    row_names = None if index is False else columns.row_names
    if index_name is not None:
        row_names = guesses.as_typed(columns, index_name, as_names=True)
        unnamed = guesses.UNNAMED.fullmatch(index_name) and index_name == columns.names[0]
        notes.append((roles.row_names_first if unnamed else roles.row_names_chosen)(index_name))
    elif index is not None and index is not False:
        raise DataError(
            f"index must be a column's name or position, or False, not {index!r}.",
            options=("index",),
        )
    elif index is None and row_names is None and (when := guesses.timeline(columns)):
        # The column also stays beside the features, to colour by.
        row_names = guesses.as_typed(columns, when, as_names=True)
        notes.append(roles.row_names_chosen(when))

    used = {label_name, index_name}
    empty = [name for name in loose if name not in used and guesses.is_empty(columns, name)]
    if picked is None:
        left_out = {*used, *reserved, *empty}
        for name, fault in columns.faults.items():
            if name not in left_out:
                raise fault
        left_out.update(name for name in loose if not columns.is_numeric(name))
        picked = [name for name in columns.names if name not in left_out]
        if beside := guesses.table_beside(columns, empty[:3], picked):
            raise DataError(
                f"A second table seems to stand beside the first, from column {quoted(beside)} on. "
                "Name the columns of one with features=, or save each on its own.",
                options=("features",),
            )
        role_notes += map(reading.summary_column_set_aside, columns.summaries)
    if empty:
        notes.append(roles.empty_columns(empty))
    if not picked:
        raise DataError(
            f"The table has no numeric column to analyse; its columns are {listed(columns.names)}."
            " PCA needs measurements, one to a column. If each row is a variable, read it with "
            "transpose=True; if a file's cells run together, name their separator with sep=.",
            options=("transpose", "sep", "skiprows"),
        )
    if features is None and columns.named and not of_kind(notes, "transposed"):
        notes += (
            [reading.looks_turned()] if guesses.looks_turned(columns, picked, row_names) else []
        )
    base = Table(
        columns.block,
        [],
        row_names,
        notes=tuple(notes),
        named=columns.named,
        positions=columns.positions,
        image_shape=_square_image(picked),
    )
    gone = {*empty, index_name} - {None}
    kept = [name for name in columns.names if name not in gone] if gone else columns.names
    # With one list for both, `_build` knows that nothing is set aside.
    picked = kept if picked == kept else picked
    return _build(base, columns, kept, picked, label_name or label, role_notes)


def repick(table: Table, *, label: Any = None, features: Any = None) -> Table:
    """`table` with other features or another label, from among all its columns."""
    columns = Columns.of_table(table)
    picked = table.feature_names if features is None else _find_features(columns, features)
    if is_key(label):
        label = columns.find(label, "label")
        picked = [name for name in picked if name != label]
    elif label is None and table.labels is not None:
        label = table.label_name or "label"
        label = False if label in picked else label
    if not picked:
        raise DataError(
            "No feature is left to analyse. Pick at least one beside the label.",
            options=("features", "label"),
        )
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
            raise DataError(
                f"Column {quoted(label)} is both the label and a feature. Pick one.",
                options=("features", "label"),
            )
        labels, label_name = guesses.as_typed(columns, label), label
    elif label is not None and label is not False:
        labels = given_labels(label, columns, base.row_names)
        wanted = label.name if isinstance(getattr(label, "name", None), str) else ""
        label_name = wanted or "label"
        while label_name in kept:
            label_name += " (given)"
        if hasattr(getattr(label, "dtype", None), "ordered"):  # A pandas category.
            categories[label_name] = tuple(label.dtype.categories)
    aside = [] if kept is picked else [n for n in kept if n not in used and n != label_name]
    if aside:
        notes.append(roles.columns_set_aside(aside))
    lasting = list(base.notes)
    if labels is not None:
        strays, apart = spellings(labels)
        if strays:
            labels = np.array([strays.get(text, text) for text in labels.tolist()], labels.dtype)
            lasting.append(roles.labels_joined([str(label_name)], strays))
            if label_name in categories:
                categories[label_name] = tuple(g for g in categories[label_name] if g not in strays)
        notes += [roles.labels_kept_apart(apart)] if apart else []
    truths = [name for name, one in columns.loose.items() if name in used and one.dtype == bool]
    if truths:
        notes.append(roles.truths_counted(truths))
    values = columns.gather(picked)
    hint = guesses.class_like(values, picked) if label is None else None
    if hint is not None:
        option = repr(hint) if columns.named else hint.removeprefix("x")
        notes.append(roles.class_suspected(hint, option))
    return replace(
        base,
        values=values,
        feature_names=picked,
        labels=labels,
        label_name=label_name,
        extras=columns.pick(aside),
        label_hint=hint,
        notes=(*shared_if_fitted(lasting, picked, label_name), *notes),
        role_notes=tuple(notes),
        column_order=base.column_order or tuple(columns.names),
        index=columns.index if base.index is None else base.index,
        header=columns.header if base.header is None else base.header,
        categories=categories,
        placement=base.placement or columns.placement,
    )


def shared_if_fitted(notes: list[str], features: list[str], label: str | None) -> list[str]:
    """`notes`, where each about some ``columns`` is shareable only if all of those are in use."""
    rated, fitted = [], None
    for note in notes:
        if isinstance(note, Note) and "columns" in note.parameters:
            note, fitted = copy.copy(note), fitted or {*features, label}
            note.shareable = fitted.issuperset(note.parameters["columns"])
        rated.append(note)
    return rated


def is_key(option: object) -> bool:
    """Whether an option's value stands for one column, by its name or its position."""
    return isinstance(option, str | int | np.integer) and not isinstance(option, bool)


def _find_features(columns: Columns, features: Any) -> list[str]:
    def refusal(message: str) -> DataError:
        return DataError(message, options=("features",))

    if not is_key(features) and not isinstance(features, Iterable):
        raise refusal(f"features must be a list of column names or positions, not {features!r}.")
    keys = [features] if is_key(features) else features
    names = [columns.find(key, "features") for key in keys]
    if not names:
        raise refusal("The list of features is empty. Choose at least one column.")
    seen = set()
    for name in names:
        if name in seen:
            raise refusal(f"features names {quoted(name)} twice. Name each column once.")
        if not columns.is_numeric(name):
            text = f"Column {quoted(name)} is not numeric. Leave it out of features."
            raise columns.faults.get(name, refusal(text))
        seen.add(name)
    return names


def _square_image(names: list[str]) -> tuple[int, int] | None:
    side = math.isqrt(len(names))
    is_image = side > 3 and side * side == len(names) and all(map(_PIXEL.fullmatch, names))
    return (side, side) if is_image else None
