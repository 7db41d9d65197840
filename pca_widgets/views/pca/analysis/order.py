"""Whether a table's columns lie along an axis, and whether its rows are dates."""

import calendar
import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.dates import as_days
from pca_widgets.linalg.eigen import Floats

_FEWEST_COLUMNS = 5
_PLACE = re.compile(r"(\D*?)[ _.]?(\d+(?:[.,]\d+)?)[ _.-]?(\D*|cm-1)")
#: What may stand before a place on an axis. R puts an X before a name that starts with a digit.
_PREFIXES = {"", "x", "nm", "wl", "wavelength", "wavenumber", "mz", "age", "year", "day", "hour"}
_AXES = {"nm": "wavelength (nm)", "cm-1": "wavenumber (cm⁻¹)"}
#: Each unit of time, in years.
_YEARS = {
    **dict.fromkeys(("d", "day", "days"), 1 / 365),
    **dict.fromkeys(("w", "wk", "week", "weeks"), 1 / 52),
    **dict.fromkeys(("m", "mo", "month", "months"), 1 / 12),
    **dict.fromkeys(("y", "yr", "year", "years"), 1.0),
}


class Order(NamedTuple):
    """Each feature's place (p,) on an axis called ``label``, or ``None`` to go by their names."""

    places: Floats | None
    label: str = ""


class Dates(NamedTuple):
    """Each row's date (n,) in days since 1970, or NaN; from a ``column``, or from its name."""

    days: Floats
    column: str | None


def column_order(result: PCAResult) -> Order | None:
    """The axis that the features' names spell out, as wavelengths, maturities and months do."""
    # Judge by all the columns: the few that `top` keeps of a numbered list look unevenly spaced.
    table = result._preparation.before or result.table
    names = table.feature_names
    if not table.named or table.image_shape or result.n_features < _FEWEST_COLUMNS:
        return None
    months = [name.casefold() for name in calendar.month_abbr[1:]]
    if len(names) == len(months) and [name[:3].casefold() for name in names] == months:
        return Order(None)
    order = _spelled(names)
    if order is None or order.places is None or len(names) == result.n_features:
        return order
    return order._replace(places=order.places[np.isin(names, result.feature_names)])


def _spelled(names: list[str]) -> Order | None:
    parts = []
    for name in names:
        found = _PLACE.fullmatch(name.strip().casefold())
        if not found or not (found[1] in _PREFIXES or found[3] in _YEARS):
            return None
        parts.append(found.groups())
    prefixes, numbers, units = zip(*parts, strict=True)
    places, unit = np.array([float(one.replace(",", ".")) for one in numbers]), units[0]
    if len(set(units)) > 1 and set(units) <= _YEARS.keys():
        places, unit = places * [_YEARS[one] for one in units], "years"
    elif len(set(units)) > 1:
        return None
    steps = np.diff(places) * np.sign(places[-1] - places[0])
    if len(set(prefixes)) > 1 or steps.min() <= 0:
        return None
    word = unit or prefixes[0].removeprefix("x")
    # 1, 2, 3 only numbers the columns, and sorted codes leap about.
    is_count = (np.median(steps) == 1 and places.min() < 100) or places.max() == len(places)
    if not word and (is_count or steps.max() > 30 * np.median(steps)):
        return None
    return Order(places, _AXES.get(word, word))


def row_dates(result: PCAResult, columns: Collection[str] = ()) -> Dates | None:
    """The dates that the rows are named by, or else the first of these columns that has dates."""
    table = result.table
    sources = {None: table.row_names} | {name: table.extras.get(name) for name in columns}
    for name, cells in sources.items():
        if isinstance(cells, np.ndarray) and len(cells) and (days := as_days(cells)) is not None:
            return Dates(days, name)
    return None
