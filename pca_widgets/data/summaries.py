"""Rows and columns that only sum up the others: totals, means, and the rows of ``describe()``.

A name such as "Total" is never enough, and not always needed. The arithmetic decides.
"""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data import guesses
from pca_widgets.data.columns import Columns
from pca_widgets.data.interpret import interpreted
from pca_widgets.text.notes import reading
from pca_widgets.text.phrases import quoted

Floats = NDArray[np.float64]

_MOST_ROWS = 14
_MOST_COLUMNS = 24
# Up to this many rows, all are looked at. In a longer table, a sample says whether to look.
_FEW_ROWS = 2000
_sd = partial(np.nanstd, axis=0, ddof=1)
# Each statistic, with its names in several languages and the ways to work it out.
_STATISTICS: dict[str, tuple[str, Callable[[Floats], Any]]] = {
    "total": (
        r"(?:.* )?(?:(?:sub-?)?total[es]?|totaal|sum|summ?[ae]|somm[ae]|soma|(?:ins)?gesamt|razem"
        r"|toplam|всего|итого|сумма|합계|소계|총계|[合总總総小]?[计計])(?:[ :.].*)?|all|overall",
        partial(np.nansum, axis=0),
    ),
    "mean": (
        r"(?:grand |overall )?(?:mean|average)s?|avg|m[eé]dia|moy(?:enne)?|mittel(?:wert)?|promedio"
        r"|durchschnitt|gemiddelde|średnia|среднее|평균|平均[值値]?|均值|all|overall|total",
        partial(np.nanmean, axis=0),
    ),
    "standard deviation": (
        r"s\.?d|std|stabw|std?\.? ?dev\w*|standard ?(?:dev\w*|abweichung)|[eé]cart.type|desv.*"
        r"|표준편차|[标標][准準]偏?差",
        lambda x: [_sd(x), _sd(x, ddof=0)],
    ),
    "variance": (r"var(?:ian\w+)?|분산|分散|方差", lambda x: [_sd(x) ** 2, _sd(x, ddof=0) ** 2]),
    "count": (r"n|count|anzahl|effectif|개수", lambda x: (x == x).sum(axis=0)),
    "minimum": (r"m[ií]n(?:imum|imo)?|최[소솟]값?|最小[值値]?", partial(np.nanmin, axis=0)),
    "maximum": (r"m[aá]x(?:imum|imo)?|massimo|최[대댓]값?|最大[值値]?", partial(np.nanmax, axis=0)),
    "median": (r"m[eé]dian[ae]?|50%|q2|중앙값|中央値|中位数", partial(np.nanmedian, axis=0)),
    "quartile": (r"[27]5%|q[13]|(?:1st|3rd) qu\w*", partial(np.nanpercentile, q=[25, 75], axis=0)),
    "percentile": (r"\d\d?%", partial(np.nanpercentile, q=range(1, 100), axis=0)),
    "standard error": (
        r"s\.?e\.?m?|st(?:d|andard)\.? ?err\w*",
        lambda x: _sd(x) / np.sqrt((x == x).sum(axis=0)),
    ),
    "range": ("range", lambda x: np.nanmax(x, axis=0) - np.nanmin(x, axis=0)),
    "coefficient of variation": (
        r"cv ?%?",
        lambda x: np.outer([1, 100], _sd(x) / np.nanmean(x, axis=0)),
    ),
}
# A real row may well equal the minimum or the median, but hardly one of these.
_WITHOUT_NAME = ("total", "mean", "standard deviation", "variance")
_NAMES = {
    statistic: re.compile(rf"(?:{names})[.:]?(?: ?\(.*\))?", re.I)
    for statistic, (names, _) in _STATISTICS.items()
}
_IS_TOTAL = _NAMES["total"]
_ANY_NAME = re.compile("|".join(names.pattern for names in _NAMES.values()), re.I)


def is_summary_name(text: str) -> bool:
    """Whether `text` is a word for a total or a statistic, in one of several languages."""
    return _ANY_NAME.fullmatch(text) is not None


def without_summaries(raw: Columns) -> tuple[Columns, Columns]:
    """`raw` without its summary rows: as it came, and with its text read."""
    columns = interpreted(raw)
    if raw.n_rows < 3:
        return raw, columns
    search = _Search(columns)
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # A column may have no value to sum up.
        found = search.summary_rows() if search.is_worthwhile() else {}
        margins = search.summary_columns(found)
    ends = (row for row in (0, raw.n_rows - 1) if row not in found and search.is_named(row))
    kept = [name for row in ends if len(name := search.name(row)) > 3]
    notes = [reading.summary_name_kept(kept)] if kept else []
    if not (found or notes):
        return raw, columns
    if not found:
        return replace(raw, notes=raw.notes + notes), replace(columns, notes=columns.notes + notes)
    rows = [
        (quoted(name) if (name := search.name(row)) else f"row {row + 1:,}", found[row])
        for row in sorted(found)
    ]
    raw = raw.take(np.delete(np.arange(raw.n_rows), list(found)))
    raw = replace(raw, notes=[*raw.notes, reading.summary_rows_skipped(rows), *notes])
    raw.summaries = margins
    return raw, interpreted(raw)


class _Search:
    """The first numeric columns of a table, and what its rows are called."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.n = columns, columns.n_rows
        first = columns.names[: 4 * _MOST_COLUMNS]
        numeric = [name for name in first if columns.is_numeric(name)]
        measured = [name for name in numeric if not guesses.may_name_rows(name)]
        self.numeric = measured[:_MOST_COLUMNS]
        words = [columns.loose[name] for name in first[:4] if name not in numeric]
        self.words = words if columns.row_names is None else [columns.row_names, *words]

    def name(self, row: int) -> str:
        names = [text for column in self.words if isinstance(text := column[row], str)]
        return next(filter(is_summary_name, names), names[0] if names else "")

    def is_named(self, row: int) -> bool:
        """Whether a row has a summary's name, which is not just a group that others share."""
        name = self.name(row)
        if not (name and is_summary_name(name)):
            return False
        near = range(max(0, row - 100), min(self.n, row + 100))
        is_shared = any(
            sum(one[j] == name for j in near) > 1 for one in self.words if one.dtype == object
        )
        return not is_shared or _IS_TOTAL.fullmatch(name) is not None

    def _values(self, rows: Any) -> Floats:
        picked = self.columns.pick(self.numeric).values()
        return np.array([column[rows] for column in picked], dtype=float).T

    @cached_property
    def values(self) -> Floats:
        return self._values(slice(None))

    def is_worthwhile(self) -> bool:
        """Whether the table is short, or has a first or last row that stands out."""
        if not self.numeric or self.n <= _FEW_ROWS:
            return bool(self.numeric)
        if any(is_summary_name(self.name(row)) for row in (0, -1)):
            return True
        if self.words and self.name(self.n // 2) and not (self.name(0) and self.name(-1)):
            return True
        ends = np.abs(self._values([0, *range(-_MOST_ROWS, 0)]))
        sample = np.abs(self._values(slice(1, -_MOST_ROWS, self.n // 100)))
        return bool(((ends > 3 * np.fmax.reduce(sample)).mean(axis=1) > 0.5).any())

    def summary_rows(self) -> dict[int, str]:
        """The statistic that each summary row holds, by the row's position."""
        found = self._subtotals()
        rows = np.delete(np.arange(self.n), list(found))
        edge = range(min(_MOST_ROWS, len(rows) - 2))
        named = {row for i in edge for row in rows[[i, -1 - i]].tolist() if self.is_named(row)}
        top = next((i for i in edge if rows[i] not in named), 0)
        # A longer block first, so that no summary is counted among the rows that it sums up.
        sizes = [(t, b) for t in {0, 1, top} for b in range(len(edge) + 1) if t + b]
        sizes = [size for size in sorted(sizes, key=sum, reverse=True) if sum(size) < len(rows) - 1]
        values = self.values[rows] if found else self.values
        for (above, below), plain in zip(sizes, _plainly_data(values, sizes), strict=True):
            if any(rows[place] not in named for place in plain):
                continue
            block = [*rows[:above], *rows[len(rows) - below :]]
            if held := self._block(block, rows[above : len(rows) - below], named):
                return found | held
        return found

    def _block(self, block: list[int], data: NDArray[np.intp], named: set[int]) -> dict[int, str]:
        """The statistic of `data` in each row of `block`; nothing unless all rows hold one."""
        unnamed = [row for row in block if row not in named]
        if unnamed and len(data) < 3:
            return {}
        summed, held = _Summed(self.values[data]), {}
        for row in sorted(block, key=lambda row: row in named):
            values, name = self.values[row], self.name(row)
            if row in named:
                statistic = summed.held_by_named(values, name, name in self.columns.names[-1:])
            else:
                is_blank = not name and bool(self.name(data[0]) and self.name(data[-1]))
                statistic = summed.held_by(values, is_blank=is_blank, in_block=len(block) > 1)
            if statistic is None:
                return {}
            held[int(row)] = statistic
        # Alone, a row named Max may be a person who gave the highest answers.
        is_doubtful = list(held.values()) in (["minimum"], ["maximum"], ["no numbers"])
        is_doubtful &= len(self.name(block[0])) <= 3
        return {} if is_doubtful or (unnamed and set(held.values()) == {"count"}) else held

    def _subtotals(self) -> dict[int, str]:
        """Rows inside the table that are named as totals, and sum up the run before or after."""
        texts = (text for one in self.words for text in one.tolist() if isinstance(text, str))
        # Codes such as ENSG0042 are very many, and none of them is a word.
        words = {text for text in texts if text.isalpha() or not text.isalnum()}
        names = set(filter(_IS_TOTAL.fullmatch, words))
        if not names:
            return {}
        is_total = np.any([[text in names for text in one.tolist()] for one in self.words], axis=0)
        bounds, found = [-1, *np.flatnonzero(is_total).tolist(), self.n], {}
        for before, row, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
            for run in (self.values[before + 1 : row], self.values[row + 1 : after]):
                is_part = len(bounds) > 3 and 0 < len(run) < self.n - len(bounds) + 2
                if is_part and np.allclose(np.nansum(run, axis=0), self.values[row], rtol=1e-3):
                    found[row] = "subtotal"
        return found

    def summary_columns(self, found: dict[int, str]) -> list[str]:
        """The margin of a table that has a summary row: a first or last column of totals."""
        if not found:
            return []
        numeric = [name for name in self.columns.names if self.columns.is_numeric(name)]
        numeric = [name for name in numeric if not guesses.may_name_rows(name)]
        rows = np.delete(np.arange(min(self.n, 200)), [row for row in found if row < 200])
        values = np.array([one[rows] for one in self.columns.pick(numeric).values()], float).T
        for end in (-1, 0) if len(numeric) > 2 else ():
            own, others, name = values[:, end], np.delete(values, end, axis=1), numeric[end]
            is_twin = is_summary_name(name) and name in map(self.name, found)
            is_between = (np.nanmin(others, axis=1) <= own) & (own <= np.nanmax(others, axis=1))
            if np.allclose(np.nansum(others, axis=1), own, 1e-3) or (is_twin and is_between.all()):
                return [name]
        return []


def _plainly_data(values: Floats, sizes: list[tuple[int, int]]) -> list[list[int]]:
    """For blocks of so many first and last rows, their innermost rows that sum up nothing.

    One rough test of all blocks spares most tables the statistics of each. A row passes for data
    only if every statistic that needs no name misses it by more than `_Summed` would allow.
    """
    n, (above, below) = len(values), np.array(sizes, np.intp).reshape(-1, 2).T
    present = values == values
    filled = np.where(present, values, 0)
    terms = (present.astype(float), filled, filled * filled)
    start, stop = min(_MOST_ROWS, n), max(_MOST_ROWS, n - _MOST_ROWS)
    middle, ends = slice(start, stop), np.concatenate([np.arange(start), np.arange(stop, n)])
    # Summed from the inside, so that no large total has to cancel.
    is_data = ((ends >= above[:, None]) & (ends < n - below[:, None])).astype(float)
    count, total, squares = (term[middle].sum(axis=0) + is_data @ term[ends] for term in terms)
    spread = squares - total * total / count
    spread[spread <= 1e-8 * squares] = np.nan  # It has lost its digits, so it rules nothing out.
    variances = spread / np.array([count, count - 1])
    known = np.array([count, total, total / count, *variances, *np.sqrt(variances)])
    places = np.array([above - 1, n - below])
    room = np.fmin(0.52, 0.51 * known[-1]) + 1e-6 * np.abs(known)
    misses = np.abs(values.take(places, 0, mode="clip")[:, None] - known) > room
    is_plain = misses.any(axis=3).all(axis=1) & (np.array([above, below]) > 0)
    return list(map(list, map(compress, places.T.tolist(), is_plain.T.tolist(), strict=True)))


class _Summed:
    """Rows of data, with their statistics worked out as they are needed."""

    def __init__(self, values: Floats) -> None:
        self.values, self._known = values, dict[str, Floats]()

    def __getitem__(self, statistic: str) -> Floats:
        if statistic not in self._known:
            self._known[statistic] = np.atleast_2d(_STATISTICS[statistic][1](self.values))
        return self._known[statistic]

    def _matches(
        self, row: Floats, statistic: str, slack: float = 1e-9, spreads: float = 0.2
    ) -> NDArray[np.bool_]:
        """In which columns `row` is the statistic, to as many digits as it shows.

        However few those are, it must lie within so many `spreads`, or standard deviations.
        """
        rounding = 0.51 * np.minimum(_last_digit(row), 1)
        room = np.fmin(rounding, self["standard deviation"][0] * spreads) + slack * np.abs(row)
        matches: NDArray[np.bool_] = np.abs(self[statistic] - row) <= room
        best: NDArray[np.bool_] = matches[matches.sum(axis=1).argmax()]
        return best

    def held_by_named(self, row: Floats, name: str, is_margin: bool) -> str | None:
        """The statistic in most cells of a row with a summary's name."""
        filled = row == row
        if not filled.any():
            return "no numbers"
        named = [statistic for statistic, names in _NAMES.items() if names.fullmatch(name)]
        if "total" in named:
            # A printed total stands beside rates, which do not add up, and may cover more rows.
            is_above = np.abs(row) > np.nanmax(np.abs(self.values), axis=0)
            adds_up = is_above & self._matches(row, "total", 0.02)
            covers = is_above & (row >= 0.9 * self["total"][0]) & (len(self.values) > 3)
            if adds_up[filled].mean() >= 1 / 3 or covers[filled].all():
                return "total"
        for statistic in named:
            if self._matches(row, statistic, 1e-4)[filled].mean() > 0.5:
                return statistic
        # The margin of a pivot table weighs its cells by counts that the table does not show.
        is_between = (self["minimum"] <= row) & (row <= self["maximum"])
        return "margin" if is_margin and is_between[0, filled].all() else None

    def held_by(self, row: Floats, *, is_blank: bool, in_block: bool) -> str | None:
        """The statistic in every cell of a row, where chance is no explanation."""
        filled = row == row
        if filled.sum() < 2:
            return None
        for statistic in (*_WITHOUT_NAME, "count") if in_block else _WITHOUT_NAME:
            if not self._matches(row, statistic, spreads=0.5 if in_block else 0.2)[filled].all():
                continue
            low, high = self["minimum"][0], self["maximum"][0]
            if statistic == "total":
                terms = (np.abs(self.values) > 0).sum(axis=0)
                telling = (terms >= (2 if is_blank else 4)) & ((row < low) | (row > high))
                if telling.sum() >= 2:
                    return statistic
            # The centre of an experiment's design is a real row, and so is a row of zeros.
            telling = filled & (row != 0) & ~np.isclose(row, (low + high) / 2)
            chance = np.minimum(_last_digit(row) / self["standard deviation"][0], 1)[telling].prod()
            if statistic == "count" or chance < (0.01 if is_blank or in_block else 1e-5):
                return statistic
        return None


def _last_digit(row: Floats) -> Floats:
    """The place of each number's last digit that is not zero: 0.01 for 37.33, 100 for 4,200."""
    places = 10.0 ** np.arange(6, -13, -1)[:, None]
    fits = np.abs(np.round(row / places) * places - row) <= 1e-13 * np.abs(row)
    last: Floats = np.where(fits.any(axis=0), places[fits.argmax(axis=0), 0], places[-1])
    return last
