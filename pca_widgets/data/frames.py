"""A data frame as columns: numbers typed as text are read, and text and dates are told apart."""

import datetime
import numbers
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_widgets.data import cells
from pca_widgets.data.columns import NUMERIC_KINDS, Columns, distinct_names, made_up_names
from pca_widgets.data.errors import DataError
from pca_widgets.text.phrases import counted, listed, quoted

_NUMBER_TYPES = (numbers.Real, Decimal, np.bool_)
_TRUTH = {"true": 1.0, "false": 0.0}
_SAMPLE = 1000


@dataclass
class _Mixed:
    """A column of text or of Python objects, held as its distinct values to read each once."""

    codes: NDArray[np.intp]
    values: list[Any]

    @classmethod
    def of(cls, series: pd.Series[Any]) -> _Mixed:
        try:
            codes, values = pd.factorize(series)
        except TypeError:  # Lists and dicts have no hash.
            codes, values = pd.factorize(series.map(str))
        return cls(codes, [cells.tidy(v) if isinstance(v, str) else v for v in values.tolist()])

    @cached_property
    def texts(self) -> list[str]:
        return [value for value in self.values if isinstance(value, str)]

    @cached_property
    def is_truth(self) -> bool:
        present = (str(v).lower() for v in self.values if not cells.is_missing(str(v)))
        return next(present, None) in _TRUTH and all(text in _TRUTH for text in present)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether this is meant as a column of numbers, whatever some of its cells hold."""
        counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))
        step = len(self.values) // _SAMPLE + 1
        numeric, words = {}, {}
        for value, count in zip(self.values[::step], counts[::step].tolist(), strict=True):
            if isinstance(value, _NUMBER_TYPES) or cells.is_number(str(value)):
                numeric[value] = count
            elif not cells.is_missing(str(value)):
                words[value] = count
        if self.is_truth:
            return True
        if not words:
            return step > 1 or bool(numeric) or cells.MISSING_TEXT.issuperset(self.texts)
        share = sum(numeric.values()) / (sum(numeric.values()) + sum(words.values()))
        # Ticket or part numbers: many different codes, of which some happen to have no letter.
        if len(words) > 10 and share < 0.8 and all(str(v).isdecimal() for v in numeric):
            return False
        # One word, such as "ND" for not detected, may well fill most of a measured column.
        return share >= 0.5 or (len(words) <= 3 and len(numeric) > len(words) + 1)

    @property
    def is_dates(self) -> bool:
        present = [text for v in self.values[:_SAMPLE] if not cells.is_missing(text := str(v))]
        return sum(map(cells.is_date, present)) > 0.8 * len(present)

    def as_text(self) -> NDArray[Any]:
        texts = [None if (text := str(v)) in cells.MISSING_TEXT else text for v in self.values]
        return np.array([*texts, None], dtype=object)[self.codes]

    def as_numbers(self, style: cells.Style) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """The numbers, and the rows whose cells are not numbers."""
        read = [self._number(value, style) for value in self.values]
        percent = np.array([str(value).endswith("%") for value in self.values] + [False])
        bad = np.array([number is None for number in read] + [False])
        values = np.array([*read, None], dtype=float)
        bare = ~percent & (np.abs(values) > 0)
        if percent.any() and bare.any():  # Beside 12%, a bare 0.5 may be 0.5% or 50%.
            bad |= min(percent, bare, key=lambda mask: int(mask[self.codes].sum()))
        return values[self.codes], np.flatnonzero(bad[self.codes])

    def _number(self, value: object, style: cells.Style) -> float | None:
        if isinstance(value, _NUMBER_TYPES):
            return float(value)
        text = str(value)
        if cells.is_missing(text):
            return np.nan
        return _TRUTH[text.lower()] if self.is_truth else style.read(text)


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


def frame_columns(
    frame: pd.DataFrame, *, style: cells.Style | None = None, doubt_points: bool = False
) -> Columns:
    """The columns of a frame. With no `style`, the numbers that are typed as text settle it."""
    named = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    headers = frame.columns.tolist()
    names, notes = distinct_names(headers) if named else (made_up_names(len(headers)), [])
    dtypes = frame.dtypes.tolist()
    plain = [dtype for dtype in dtypes if isinstance(dtype, np.dtype) and dtype.kind in "iuf"]
    commonest = max(dict.fromkeys(plain), key=plain.count, default=None)
    inside = [j for j, dtype in enumerate(dtypes) if commonest is not None and dtype == commonest]
    if commonest is not None and commonest.kind == "f" and len(frame):
        # An empty column is held apart, where it will be seen for what it is.
        gaps = set(np.flatnonzero(frame.iloc[:1].isna().to_numpy()).tolist())
        inside = [j for j in inside if j not in gaps or frame.iloc[:, j].notna().any()]
    block = (frame if len(inside) == len(names) else frame.iloc[:, inside]).to_numpy(commonest)
    columns = Columns(
        names,
        block,
        [names[j] for j in inside],
        row_names=_index_names(frame.index),
        named=named,
        notes=notes,
    )
    mixed = {}
    for j, name in enumerate(names):
        if name in columns.in_block:
            continue
        series = frame.iloc[:, j]
        if series.dtype.kind == "c":
            raise DataError(f"Column {quoted(name)} is complex. Pass its real part or modulus.")
        if series.dtype.kind in "OSU" and not isinstance(series.dtype, pd.CategoricalDtype):
            mixed[name] = _Mixed.of(series)
        else:
            columns.loose[name] = plain_array(series)
            if isinstance(series.dtype, pd.CategoricalDtype):
                columns.categories[name] = tuple(series.dtype.categories)
            if series.dtype.kind in "Mm":
                columns.dates.add(name)
    _read_mixed(columns, mixed, style, doubt_points)
    return columns


def _index_names(index: pd.Index[Any]) -> NDArray[Any] | None:
    if index.equals(pd.RangeIndex(len(index))):
        return None
    if isinstance(index, pd.MultiIndex):
        return np.array([" ".join(map(str, parts)) for parts in index], dtype=object)
    return plain_array(index.astype(str) if index.dtype.kind in "Mm" else index)


def _read_mixed(
    columns: Columns, mixed: dict[str, _Mixed], style: cells.Style | None, doubt_points: bool
) -> None:
    numeric = {name: column for name, column in mixed.items() if column.is_numeric}
    if style is None:
        evidence = cells.Evidence()
        for name, column in numeric.items():
            evidence.add(column.texts, name)
        style = evidence.style(doubt_points=doubt_points)
    for name, column in mixed.items():
        if name in numeric:
            values, bad = column.as_numbers(style)
            if not len(bad):
                columns.loose[name] = values.astype(bool) if _all_truth(column, values) else values
                continue
            columns.faults[name] = _fault(columns, name, column, bad.tolist())
        elif column.is_dates:
            columns.dates.add(name)
        columns.loose[name] = _dates(column) if name in columns.dates else column.as_text()
    read = {name: "".join(c.texts) for name, c in numeric.items() if name not in columns.faults}
    if percent := [name for name, text in read.items() if "%" in text]:
        columns.notes.append(f"Percent signs were dropped in {listed(percent)}: 12% is read as 12.")
    commas = [name for name, text in read.items() if "," in text]
    if style.decimal == ",":
        columns.notes.append("Commas in numbers are read as decimal marks.")
    elif commas:
        columns.notes.append(f"Commas are read as thousands separators in {listed(commas)}.")


def _all_truth(column: _Mixed, values: NDArray[np.float64]) -> bool:
    return column.is_truth and not np.isnan(values).any()


def _dates(column: _Mixed) -> NDArray[Any]:
    """Real dates where their spelling leaves no doubt; 03/04/2024 stays text."""
    texts = column.as_text()
    try:
        for value in column.values[:1]:
            datetime.date.fromisoformat(str(value)[:10])
        return plain_array(pd.to_datetime(pd.Series(texts), format="ISO8601", utc=True))
    except ValueError:
        return texts


def _fault(columns: Columns, name: str, column: _Mixed, rows: Sequence[int]) -> str:
    cell = str(column.values[column.codes[rows[0]]])
    known = "" if columns.row_names is None else f" ({quoted(columns.row_names[rows[0]])})"
    unlike = ", which is written unlike the other numbers" if cells.is_number(cell) else ""
    more = f" The same goes for {counted(len(rows) - 1, 'more cell')}." if len(rows) > 1 else ""
    if rows[0] == 0 and not unlike:
        more += " If that row is a header, remove the one above it."
    return (
        f"Column {quoted(name)} holds numbers, but row {rows[0] + 1}{known} has {quoted(cell)}"
        f"{unlike}.{more} Correct the cell or empty it, or leave the column out with features=."
    )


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
