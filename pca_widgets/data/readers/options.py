"""The options of `read_table` as one value, checked once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pca_widgets.data import cells
from pca_widgets.errors import DataError

_SEPARATOR_NAMES = {"\\t": "\t", "tab": "\t", "\\s+": " ", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a table. `read_table` describes each; None leaves it open."""

    label: Any = None
    features: Any = None
    index: Any = None
    transpose: bool = False
    sheet: int | str | None = None
    header: bool | None = None
    encoding: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    sep: str | None = None
    skiprows: int | Iterable[int] | None = None
    nrows: int | None = None
    na_values: Any = None

    def __post_init__(self) -> None:
        if not (self.header is None or isinstance(self.header, bool | np.bool_)):
            raise _refusal("header", "True, False or None", self.header)
        if self.sep is not None and (len(self.separator or "") != 1 or self.sep in '"\r\n'):
            raise _refusal("sep", "one character, such as ';', or 'tab' or 'space'", self.sep)
        if self.nrows is not None and not (_is_count(self.nrows) and self.nrows > 0):
            raise _refusal("nrows", "a number of rows from 1", self.nrows)
        _ = self.style, self.skipped

    @cached_property
    def style(self) -> cells.Style | None:
        return cells.given_style(self.decimal, self.thousands)

    @property
    def separator(self) -> str | None:
        return _SEPARATOR_NAMES.get(self.sep, self.sep) if isinstance(self.sep, str) else None

    @cached_property
    def skipped(self) -> range | frozenset[int]:
        """The lines to skip, counted from 0."""
        given: Any = 0 if self.skiprows is None else self.skiprows
        if _is_count(given):
            return range(given)
        if isinstance(given, range):
            return given
        if isinstance(given, Iterable) and all(map(_is_count, lines := list(given))):
            return frozenset(lines)
        raise _refusal("skiprows", "a number of lines, or a list of lines from 0", given)


def _is_count(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool) and bool(value >= 0)


def _refusal(option: str, legal: str, value: object) -> DataError:
    return DataError(f"{option} must be {legal}, not {value!r}.", options=(option,))
