"""Columns that stand beside the features and are not fitted."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from pca_widgets.data.alignment import aligned
from pca_widgets.data.columns import Columns
from pca_widgets.data.roles import is_key, repick
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import dense, unmasked
from pca_widgets.text.notes import of_kind


def column_name(table: Table, key: str | int, option: str) -> str:
    """The column that a name, or a position in the user's data, stands for."""
    order = table.column_order
    if isinstance(key, int) and -len(order) <= key < len(order):
        key = order[key]
    if key in table.extras:
        return str(key)
    return Columns.of_table(table).find(key, option)


def column_names(table: Table, keys: Any, option: str) -> list[str]:
    """`column_name` for one key or for several."""
    return [column_name(table, key, option) for key in ([keys] if is_key(keys) else keys)]


def with_weights(table: Table, weights: Any) -> tuple[Table, Any]:
    """The table and the key of its column of weights. A sequence becomes such a column."""
    if weights is None or is_key(weights):
        return table, weights
    column = np.array(
        dense(unmasked(aligned(weights, table.row_index, table.row_names, "weights")))
    )
    column = column[:, 0] if column.shape[1:] == (1,) else column
    n, kept = table.values.shape[0], table.positions
    if kept is not None and column.ndim == 1 and len(column) > max(n, kept.max()):
        column = column[kept]  # It also covers rows that were skipped, such as a total.
    if column.shape != (n,):
        raise DataError(
            f"weights must be a column's name or position, or one number for each of the {n:,} "
            f"rows, but it has shape {column.shape}."
        )
    name = "weights"
    while name in {*table.feature_names, *table.extras, table.label_name}:
        name += " (given)"
    with suppress(TypeError, ValueError):  # Words are refused later, as in a column.
        column = column.astype(np.float64)
    return replace(table, extras={**table.extras, name: column}), name


def set_aside(table: Table, names: Sequence[str]) -> Table:
    """The table with none of these columns among its features."""
    features = [name for name in table.feature_names if name not in names]
    if len(features) == len(table.feature_names):
        return table
    if not features:
        raise DataError("No feature is left to analyse. Set fewer columns aside.")
    picked = repick(table, features=features)
    # The reasons for the label still hold, and these columns get notes of their own.
    stale = of_kind(table.notes, "class_suspected") if table.label_hint in names else []
    notes = tuple(note for note in table.notes if note not in stale)
    hint = None if stale else table.label_hint
    return replace(picked, notes=notes, role_notes=table.role_notes, label_hint=hint)
