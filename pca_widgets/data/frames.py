"""A pandas or Dask frame as columns, with its text not yet read."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_widgets.data import cells
from pca_widgets.data.columns import Columns, distinct_names, made_up_names
from pca_widgets.data.texts import TextColumn
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import NUMERIC_KINDS
from pca_widgets.text.phrases import quoted


def plain_array(series: pd.Series[Any] | pd.Index[Any]) -> NDArray[Any]:
    """A column in NumPy's own types, where missing is NaN, NaT or None."""
    dtype = series.dtype
    if isinstance(dtype, pd.DatetimeTZDtype):
        return pd.DatetimeIndex(series).tz_localize(None).to_numpy()
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return series.to_numpy()
    if dtype.kind in NUMERIC_KINDS:
        if series.hasnans:
            return series.to_numpy(dtype=float, na_value=np.nan)
        return np.asarray(series.to_numpy(dtype=getattr(dtype, "numpy_dtype", None)))
    values = np.array(series.astype(object), dtype=object)
    values[np.asarray(series.isna())] = None
    return values


def frame_columns(frame: pd.DataFrame) -> Columns:
    """The columns of a frame."""
    named, headers = not _counts_from_zero(frame.columns), frame.columns.tolist()
    names, notes = distinct_names(headers) if named else (made_up_names(len(headers)), [])
    dtypes = frame.dtypes.tolist()
    plain = [dtype for dtype in dtypes if isinstance(dtype, np.dtype) and dtype.kind in "iuf"]
    commonest = max(dict.fromkeys(plain), key=plain.count, default=None)
    inside = [j for j, dtype in enumerate(dtypes) if commonest is not None and dtype == commonest]
    mostly_zero = [j for j, dtype in enumerate(dtypes) if _leaves_out_zeros(dtype)]
    if len(mostly_zero) > len(inside):
        inside = mostly_zero
        block = frame.iloc[:, inside].sparse.to_coo().tocsr()  # type: ignore[attr-defined]
    else:
        block = _block(frame, inside, commonest)
        if block.dtype.kind == "f" and len(block):
            # An empty column is held apart, where it will be seen for what it is.
            gaps = np.flatnonzero(np.isnan(block[0])).tolist()
            if empty := {inside[j] for j in gaps if np.isnan(block[:, j]).all()}:
                inside = [j for j in inside if j not in empty]
                block = _block(frame, inside, commonest)
    columns = Columns(
        names,
        block,
        [names[j] for j in inside],
        row_names=_index_names(frame.index),
        named=named,
        notes=notes,
    )
    for j, name in enumerate(names):
        if name in columns.in_block:
            continue
        series = frame.iloc[:, j]
        if series.dtype.kind == "c":
            raise DataError(f"Column {quoted(name)} is complex. Pass its real part or modulus.")
        if series.dtype.kind in "OSU" and not isinstance(series.dtype, pd.CategoricalDtype):
            columns.texts[name] = _text_column(series)
        else:
            columns.loose[name] = plain_array(series)
            if isinstance(series.dtype, pd.CategoricalDtype):
                columns.categories[name] = tuple(series.dtype.categories)
            if series.dtype.kind in "Mm":
                columns.dates.add(name)
    return columns


def _block(frame: pd.DataFrame, places: list[int], dtype: Any) -> Any:
    return (frame if len(places) == frame.shape[1] else frame.iloc[:, places]).to_numpy(dtype)


def _leaves_out_zeros(dtype: Any) -> bool:
    is_numbers = isinstance(dtype, pd.SparseDtype) and dtype.kind in NUMERIC_KINDS
    return is_numbers and dtype.fill_value is not pd.NA and bool(dtype.fill_value == 0)


def _text_column(series: pd.Series[Any]) -> TextColumn:
    try:
        codes, values = pd.factorize(series)
    except TypeError:  # Lists and dicts have no hash.
        codes, values = pd.factorize(series.map(str))
    return TextColumn(codes, cells.all_tidy(values.tolist()))


def _counts_from_zero(index: pd.Index[Any]) -> bool:
    # pandas is slow to find that words are no numbers.
    has_words = len(index) > 0 and isinstance(index[0], str)
    return not has_words and index.equals(pd.RangeIndex(len(index)))


def _index_names(index: pd.Index[Any]) -> NDArray[Any] | None:
    if _counts_from_zero(index):
        return None
    if isinstance(index, pd.MultiIndex):
        return np.array([" ".join(map(str, parts)) for parts in index], dtype=object)
    return plain_array(index.astype(str) if index.dtype.kind in "Mm" else index)


def dask_columns(frame: Any) -> Columns:
    """The columns of a Dask frame. The numbers stay lazy; the other columns are loaded."""
    dask: Any = __import__("dask.array")  # Its functions have no annotations.
    header = frame.columns
    names, notes = distinct_names(header)
    frame = frame.rename(columns=dict(zip(frame.columns, names, strict=True)))
    kinds = dict(zip(names, (dtype.kind for dtype in frame.dtypes), strict=True))
    numeric = [name for name in names if kinds[name] in NUMERIC_KINDS]
    # A Dask frame does not know its length, so this one pass cannot be avoided. Its lengths would
    # be of no use if Dask merged small partitions later, so the partitions are fixed first.
    parts = frame.astype(dict.fromkeys(numeric, "float64")).to_delayed()
    rest = [name for name in names if kinds[name] not in NUMERIC_KINDS]
    pieces = dask.compute(*(part[rest] for part in parts))
    block = dask.array.concatenate(
        [
            dask.array.from_delayed(part[numeric].values, (len(piece), len(numeric)), float)
            for part, piece in zip(parts, pieces, strict=True)
        ]
    )
    loaded = pd.concat(pieces)
    columns = frame_columns(loaded.reset_index(drop=True))
    if loaded.index.dtype.kind not in "iu" or loaded.index.name is not None:
        columns.row_names = _index_names(loaded.index)
    # Each partition may count its rows from 0, and such an index names nothing.
    if columns.row_names is not None or loaded.index.is_unique:
        columns.index = loaded.index
    columns.notes += notes
    return replace(
        columns, names=names, block=block, block_names=numeric, named=True, header=header
    )
