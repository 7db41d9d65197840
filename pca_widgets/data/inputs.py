"""Whatever a user passes as ``data``, turned into a `Table`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pca_widgets.data import limits
from pca_widgets.data.alignment import aligned
from pca_widgets.data.columns import (
    NUMERIC_KINDS,
    Columns,
    dense,
    distinct_names,
    is_dask,
    is_sparse,
    made_up_names,
    unmasked,
)
from pca_widgets.data.errors import DataError
from pca_widgets.data.roles import assign_roles, repick
from pca_widgets.data.table import Table
from pca_widgets.text.phrases import counted


def as_table(
    data: Any,
    *,
    label: Any = None,
    features: Any = None,
    image_shape: tuple[int, int] | None = None,
) -> Table:
    """Any kind of data as a table. A large array is neither copied nor read.

    Parameters
    ----------
    data : nested lists, array, sparse matrix, Dask collection, frame, Bunch, Table or path
        One row for each observation. An array of shape (n, height, width) is n images.
    label : str, int, sequence of length n, or False
        A column's name or position, the labels themselves, or False for none.
    features : list of str or int
    image_shape : (height, width)
        Says that each row is a picture.

    Examples
    --------
    >>> as_table([[1, 2, 0], [3, 4, 1]], label=2)
    Table(2 rows x 2 features, label='x2')
    """
    if isinstance(data, str | os.PathLike):
        from pca_widgets.data.files import read_table

        table = read_table(data, label=label, features=features)
    elif isinstance(data, Table) or _is_bunch(data):
        table = data if isinstance(data, Table) else _from_bunch(data)
        if (values := unmasked(table.values)) is not table.values:
            table = replace(table, values=values)
        if label is not None or features is not None:
            table = repick(table, label=label, features=features)
    else:
        shape: Any = data.shape if isinstance(data, np.ndarray) else ()
        if len(shape) == 3 and features is None:
            data, image_shape = (
                data.reshape(shape[0], shape[1] * shape[2]),
                image_shape or shape[1:],
            )
        table = assign_roles(as_columns(data), label=label, features=features)
    limits.check_shape(*table.values.shape)
    return table if image_shape is None else _with_image_shape(table, image_shape)


def column_choices(table: Table) -> tuple[list[str], list[str]]:
    """The names that can be features, and those that can be the label, in the data's order."""
    columns = Columns.of_table(table)
    return [name for name in columns.names if columns.is_numeric(name)], columns.names


def as_unassigned(data: Any) -> Columns:
    """The columns of any kind of data, before any has a role."""
    if isinstance(data, str | os.PathLike):
        from pca_widgets.data.files import read_columns

        return read_columns(data)
    if isinstance(data, Table) or _is_bunch(data):
        return Columns.of_table(as_table(data))
    return as_columns(data)


def as_columns(data: Any) -> Columns:
    """The columns of an array, a frame or nested lists."""
    data = unmasked(data)
    if is_sparse(data) or (is_dask(data) and not hasattr(data, "columns")):
        return _array_columns(data)
    if isinstance(data, list | tuple) and data and not has_names(data[0]):
        data = _from_rows(data)
    elif hasattr(data, "__array__") and not hasattr(data, "columns"):
        data = data if isinstance(data, np.ndarray) else np.asarray(data)
    if isinstance(data, np.ndarray) and data.dtype.names is None:
        if data.dtype.kind not in "OUST" or data.ndim != 2:
            return _array_columns(data)
        data = data.astype(str) if data.dtype.kind == "S" else data

    from pca_widgets.data import frames

    if is_dask(data):
        return frames.dask_columns(data)
    frame = as_frame(data)
    columns = frames.frame_columns(frame)
    # Only a frame that the user made has an index to give back, and an array has no header.
    header = None if isinstance(data, np.ndarray) else frame.columns
    return replace(columns, index=frame.index if frame is data else None, header=header)


def has_names(row: Any) -> bool:
    """Whether a row names its values: a dict, a Series or a named tuple."""
    return isinstance(row, Mapping) or hasattr(row, "iloc") or hasattr(row, "_fields")


def as_frame(data: Any) -> Any:
    """A frame of any library, or rows or columns with names, as a pandas frame."""
    import pandas as pd

    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "collect"):
        data = data.collect()
    if type(data).__module__.startswith("polars"):
        # Neither NumPy nor pandas has whole numbers of 128 bits.
        widest = [name for name, kind in data.schema.items() if str(kind).endswith("Int128")]
        data = data.cast(dict.fromkeys(widest, float))
    if hasattr(data, "to_pandas"):
        return data.to_pandas()
    if not isinstance(data, np.ndarray | Mapping | list | tuple):
        raise DataError(
            f"data must be a table (nested lists, an array, a frame or a file's path), not "
            f"{type(data).__name__}."
        )
    try:
        return pd.DataFrame(data)
    except ValueError as error:
        raise DataError(f"The data is not a table: {error}. Give each column n values.") from None


def _from_rows(rows: Any) -> Any:
    lengths = [
        len(row) if hasattr(row, "__len__") and not isinstance(row, str) else 1 for row in rows
    ]
    for number, length in enumerate(lengths, 1):
        if length != lengths[0]:
            raise DataError(
                f"Row {number} has {counted(length, 'value')}, but row 1 has {lengths[0]}. "
                "Give every row the same length, with None for a missing value."
            )
    try:
        array = np.array(rows)
    except ValueError:
        raise DataError("The data is not a table. Give each row as one flat list.") from None
    return array if array.dtype.kind in "biufc" else np.array(rows, dtype=object)


def _array_columns(array: Any) -> Columns:
    if array.ndim != 2:
        remedy = "For one feature, use reshape(-1, 1)." if array.ndim == 1 else "Reshape it."
        raise DataError(
            f"The data must have rows and columns, but its shape is {array.shape}. {remedy}"
        )
    if array.dtype.kind not in NUMERIC_KINDS:
        raise DataError(f"The array holds {array.dtype}, not real numbers. Convert it first.")
    limits.check_shape(0, array.shape[1])
    if is_sparse(array):
        array = array.tocsr()
    elif is_dask(array):
        # Finding unknown chunk sizes changes the array in place.
        array = array.copy().compute_chunk_sizes() if np.isnan(array.shape).any() else array
    elif not isinstance(array, np.memmap):
        array = np.asarray(array)
    return Columns.of_block(array, made_up_names(array.shape[1]), named=False)


def _is_bunch(data: object) -> bool:
    return isinstance(data, dict) and hasattr(data, "data")


def _from_bunch(bunch: Any) -> Table:
    columns = as_columns(bunch.data)
    names = bunch.get("feature_names", [])
    if not columns.named and len(names) == len(columns.block_names) == len(columns.names):
        columns = Columns.of_block(columns.block, distinct_names(names)[0])
    target = (
        None
        if bunch.get("target") is None
        else dense(aligned(bunch.target, columns.index, None, "target"))
    )
    if target is None or target.shape != (columns.n_rows,):
        table = assign_roles(columns)
    else:
        classes = np.asarray(bunch.get("target_names", []))
        if target.dtype.kind in "iu" and 0 <= target.min() <= target.max() < len(classes):
            target = classes[target]
        table = assign_roles(columns, label=target)
    shape = np.shape(bunch.get("images"))[1:]
    is_image = len(shape) == 2 and shape[0] * shape[1] == len(table.feature_names)
    return _with_image_shape(table, shape) if is_image else table


def _with_image_shape(table: Table, shape: Any) -> Table:
    sides, count = np.asarray(shape), len(table.feature_names)
    if (
        sides.shape != (2,)
        or sides.dtype.kind not in "iu"
        or sides.min() < 1
        or sides.prod() != count
    ):
        raise DataError(
            f"image_shape must be a height and a width whose product is the number of features, "
            f"{count:,}, not {shape!r}."
        )
    return replace(table, image_shape=(int(sides[0]), int(sides[1])))
