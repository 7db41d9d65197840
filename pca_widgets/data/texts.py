"""A column of text or of Python objects, and whether it holds numbers, dates or words."""

import datetime
import numbers
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data import cells

_NUMBER_TYPES = (numbers.Real, Decimal, np.bool_)
_TRUTH = {"true": 1.0, "false": 0.0}
_SAMPLE = 400
_DITTOS = frozenset('"〃″”')
_REGION = re.compile(r"(?![ABCGT]{2}|NO)[A-Z]{2}|EMEA|APAC|LATAM|APJ|ROW")
_TIME_ZONE = re.compile(r":\d\d[\d.]* ?[Z+-]")
# A number would not give back the leading zeros, the letter or the last digits of these.
_CODE = re.compile(r"0\d+|\d+[eE]\d+|\d{16,}")
_MOST_CLASSES = 50


class TextColumn:
    """A column held as its distinct values, so that each is read once.

    Attributes
    ----------
    codes : array of shape (n,)
        Each row's position in `values`; -1 for a cell with no value at all.
    values : list
    """

    def __init__(self, codes: NDArray[Any], values: list[Any]) -> None:
        self._coded = codes, values

    @property
    def codes(self) -> NDArray[Any]:
        return self._coded[0]

    @property
    def values(self) -> list[Any]:
        return self._coded[1]

    @classmethod
    def of(cls, column: Sequence[Any]) -> TextColumn:
        distinct = list(dict.fromkeys(column))
        codes = np.arange(len(column))
        if len(distinct) < len(column):
            places = {value: j for j, value in enumerate(distinct)}
            codes = np.fromiter(map(places.__getitem__, column), np.intp, len(column))
        return cls(codes, cells.all_tidy(distinct))

    def take(self, rows: NDArray[np.intp] | slice) -> TextColumn:
        """Some rows, without the values that only the others had."""
        codes = self.codes[rows]
        used = np.bincount(codes + 1, minlength=len(self.values) + 1)[1:] > 0
        values = [self.values[j] for j in np.flatnonzero(used).tolist()]
        return TextColumn(np.append(np.cumsum(used) - 1, -1)[codes], values)

    def without(self, texts: frozenset[str]) -> TextColumn:
        """The column with an empty cell for each of these texts."""
        return TextColumn(self.codes, ["" if str(v) in texts else v for v in self.values])

    def with_dittos_filled(self) -> TextColumn | None:
        """The column with each ditto mark replaced by the cell above; None if it has none."""
        if _DITTOS.isdisjoint(self.texts):
            return None
        is_own = self._by_row([str(value) not in _DITTOS for value in self.values], True, bool)
        return self.take(np.maximum.accumulate(np.where(is_own, np.arange(len(is_own)), 0)))

    def cell(self, row: int) -> str:
        return "" if self.codes[row] < 0 else cells.as_text(self.values[self.codes[row]])

    @cached_property
    def texts(self) -> list[str]:
        if set(map(type, self.values)) == {str}:
            return self.values
        return [value for value in self.values if isinstance(value, str)]

    @cached_property
    def joined(self) -> str:
        """All the text in one, to look for a mark in."""
        return "".join(self.texts)

    @cached_property
    def is_truth(self) -> bool:
        present = (str(v).lower() for v in self.values if not cells.is_missing(str(v)))
        return next(present, None) in _TRUTH and all(text in _TRUTH for text in present)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether this is meant as a column of numbers, whatever some of its cells hold."""
        counts = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]
        step = len(self.values) // _SAMPLE + 1
        numeric, words = {}, {}
        for value, count in zip(self.values[::step], counts[::step].tolist(), strict=True):
            if cells.is_number(str(value)) or isinstance(value, _NUMBER_TYPES):
                numeric[value] = count
            elif not cells.is_missing(str(value)):
                words[value] = count
        if self.is_truth:
            return True
        if not words:
            return step > 1 or bool(numeric) or cells.MISSING_TEXT.issuperset(self.texts)
        share = sum(numeric.values()) / (sum(numeric.values()) + sum(words.values()))
        # Ticket or part numbers: many different codes, of which some happen to have no letter.
        if len(words) > 10 and share < 0.8 and all(cells.as_text(v).isdecimal() for v in numeric):
            return False
        # One word, such as "ND" for not detected, may well fill most of a measured column.
        return share >= 0.5 or (len(words) <= 3 and len(numeric) > len(words) + 1)

    @property
    def is_dates(self) -> bool:
        present = [text for v in self.values[:100] if not cells.is_missing(text := str(v))]
        return sum(map(cells.is_date, present)) > 0.8 * len(present)

    @cached_property
    def na_is_a_name(self) -> bool:
        """Whether NA stands among codes like it, as North America does, or Namibia."""
        if "NA" not in self.texts:
            return False
        others = set(self.texts) - cells.MISSING_TEXT
        return sum(_REGION.fullmatch(text) is not None for text in others) > len(others) / 2

    def as_text(self) -> NDArray[Any]:
        texts: list[Any] = self.values
        if self.texts is not self.values:
            texts = [cells.as_text(value) for value in self.values]
        if not cells.MISSING_TEXT.isdisjoint(texts):
            gaps = cells.MISSING_TEXT - ({"NA"} if self.na_is_a_name else set())
            texts = [None if text in gaps else text for text in texts]
        return self._by_row(texts, None, object)

    def as_dates(self) -> NDArray[Any]:
        """Real dates where their spelling leaves no doubt; 03/04/2024 stays text."""
        days: list[Any] = [None if (t := str(v)) in cells.MISSING_TEXT else t for v in self.values]
        try:
            datetime.date.fromisoformat(next(filter(None, days))[:10])
            if _TIME_ZONE.search("\n".join(filter(None, days))):
                times = [day and datetime.datetime.fromisoformat(day) for day in days]
                days = [t and (t - (t.utcoffset() or t - t)).replace(tzinfo=None) for t in times]
            return self._by_row(days, None, "datetime64[us]")
        except ValueError:
            return self.as_text()

    def as_numbers(self, style: cells.Style) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """The numbers, and the rows whose cells are not numbers."""
        plain = style.read_plain(self.values) if self.texts is self.values else None
        if plain is not None and self.codes.min() >= 0:
            return plain[self.codes], np.empty(0, np.intp)
        read = [self._number(value, style) for value in self.values]
        percent = np.array([str(value).endswith(("%", "％")) for value in self.values] + [False])
        bad = np.array([number is None for number in read] + [False])
        values = np.array([*read, None], dtype=float)
        bare = ~percent & (np.abs(values) > 0)
        if percent.any() and bare.any():  # Beside 12%, a bare 0.5 may be 0.5% or 50%.
            bad |= min(percent, bare, key=lambda mask: int(mask[self.codes].sum()))
        values = values[self.codes]
        is_bool = self.is_truth and not np.isnan(values).any()
        return values.astype(bool) if is_bool else values, np.flatnonzero(bad[self.codes])

    def starts_with_codes(self) -> bool:
        """Whether the first cells are ids such as 007, though they could be read as numbers."""
        return are_codes([self.cell(row) for row in range(min(20, len(self.codes)))])

    def is_spelled_specially(self, *, as_names: bool) -> bool:
        """Whether numbers would lose what was typed in ids, or in groups such as 1.1 and 1.10."""
        texts = [text for text in self.texts if not (cells.is_missing(text) or self.is_truth)]
        odd = [text for text in texts if not _is_usual(text)]
        if as_names or any(map(_CODE.fullmatch, odd)):
            return bool(odd)
        # Many values are a measurement to colour by, and 2.00 is just the class 2.
        return len(texts) <= _MOST_CLASSES and any((cells.POINT.read(t) or 0) % 1 for t in odd)

    def _number(self, value: object, style: cells.Style) -> float | None:
        if isinstance(value, _NUMBER_TYPES):
            return float(value)
        text = str(value)
        if cells.is_missing(text):
            return np.nan
        return _TRUTH[text.lower()] if self.is_truth else style.read(text)

    def _by_row(self, values: list[Any], gap: Any, dtype: Any) -> NDArray[Any]:
        by_row: NDArray[Any] = np.array([*values, gap], dtype=dtype)[self.codes]
        return by_row


class PlainNumbers(TextColumn):
    """Cells that are all bare numbers or gaps. Their distinct values are seldom needed."""

    is_numeric = True

    def __init__(
        self, typed: Sequence[str], joined: str, style: cells.Style, read: NDArray[Any]
    ) -> None:
        self._typed, self.joined, self._style, self._read = typed, joined, style, read

    @cached_property
    def _coded(self) -> tuple[NDArray[Any], list[Any]]:  # type: ignore[override]
        return TextColumn.of(self._typed)._coded

    def cell(self, row: int) -> str:
        return self._typed[row].strip()

    def as_numbers(self, style: cells.Style) -> tuple[NDArray[Any], NDArray[np.intp]]:
        if style.decimal != self._style.decimal and self._style.decimal in self.joined:
            return super().as_numbers(style)
        return self._read, np.empty(0, np.intp)


def _plain_numbers(typed: Sequence[str], joined: str) -> PlainNumbers | None:
    if any(cells.is_word(text.strip()) for text in typed[:3]):
        return None
    for texts in (typed, ("" if t in cells.MISSING_TEXT else t for t in map(str.strip, typed))):
        bare = tuple(texts)
        for style in (cells.POINT, cells.COMMA):
            if (read := style.read_plain(bare)) is not None:
                return PlainNumbers(typed, joined, style, read)
    return None


def are_codes(texts: Sequence[str]) -> bool:
    """Whether these are all digits, and some have leading zeros or too many for a number."""
    return all(map(str.isdecimal, texts)) and any(map(_CODE.fullmatch, texts))


def _is_usual(text: str) -> bool:
    """Whether `text` is a number just as Python would write it."""
    try:
        return text == str(int(text) if len(text) < 16 and "." not in text else float(text))
    except ValueError:
        return False


def column_of(values: Sequence[Any]) -> NDArray[Any] | TextColumn:
    """A column of cells: an array if all are numbers already or empty, as in a sheet."""
    try:
        joined = "".join(values)
    except TypeError:
        kinds = set(map(type, values))
    else:
        return _plain_numbers(values, joined) or TextColumn.of(values)
    if kinds == {float, str} and {value for value in values if type(value) is str} == {""}:
        return np.array([np.nan if value == "" else value for value in values])
    if not kinds <= {int, float}:
        return TextColumn.of(values)
    array = np.array(values, dtype=float)
    return array.astype(np.int64) if cells.are_whole(array) else array
