"""Which rows, features and components of a fit go to the browser, and their arrays."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.bootstrap import Bootstrap
from pca_widgets.core.pca.derived import remainders, scores_of
from pca_widgets.core.pca.ellipses import prediction_ellipses
from pca_widgets.core.pca.fit import opening_count
from pca_widgets.core.pca.options import is_whole
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.pca.rules import threshold
from pca_widgets.data.columns import Columns
from pca_widgets.data.dates import may_hold_dates, with_dates_read
from pca_widgets.linalg.eigen import Floats
from pca_widgets.scene.arrays import in_turns, lossless, slim
from pca_widgets.scene.colors import GROUPS, coloring
from pca_widgets.scene.marks import Coloring
from pca_widgets.text.notes import of_kind

Index = NDArray[np.intp]

#: Counts of cells, data and scores together. Up to `_SMALL`, the fits for every scaling and
#: convention are sent. Up to `_COMPLETE`, one fit is sent whole.
_SMALL, _COMPLETE = 250_000, 600_000
#: For larger data, the most cells sent for the tables' rows, the charts' scores and the axes.
_SHEET, _SCORES, _AXES = 80_000, 340_000, 700_000
#: The most cells that are read for the tables' rows, which are read with every feature.
_READ = 2_000_000
#: A wider table is shown through an excerpt of its features.
_WIDEST, _EXCERPT = 800, 200
#: A longer table is drawn through a sample of its rows.
_LONGEST, _SAMPLED = 1_000_000, 100_000


class Excerpt:
    """The arrays of one fit. What is costly is computed once, however many scenes use it."""

    def __init__(self, result: PCAResult, count: int = 0) -> None:
        self.n, self.p, self.m = result.n_samples, result.n_features, result.n_axes
        count = max(count, result.n_components, opening_count(self.n, self.p))
        result._decomposition.first_eigenvalues(count)
        #: How many components are shown: all m, or the first of a big table.
        self.found = result._decomposition.n_found
        self.result, self.table = result.with_components(self.found), result.table
        #: How many eigenvalues are above zero, or may be.
        self.rank = int(np.count_nonzero(self.result.explained_variance))
        self.rank = self.m if self.rank == self.found else self.rank
        self.is_partial = self.found < self.m
        cells = self.n * (self.p + self.m)
        self.complete = (cells <= _COMPLETE or not result.has_rows) and self.p <= _WIDEST
        self.small = cells <= _SMALL and self.p <= 100 and not result.lazy
        self.small &= result.has_rows or self.n > self.p  # Parallel analysis needs that many.
        self.sampled = not self.complete and (result.lazy or self.table.values.shape[0] > _LONGEST)
        #: Whether the drawn rows are few enough to keep a copy of.
        self._copied = self.complete or self.sampled
        #: Whether the rows have labels.
        self.colors_by_label = self.table.labels is not None
        self._columns: dict[int, tuple[NDArray[Any], float]] = {}
        self._colorings: dict[str, Coloring] = {}
        self._ellipses: dict[tuple[Any, ...], tuple[Floats, Floats]] = {}
        self._scores = np.empty((0 if result.has_rows else self.found, 0))
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}

    def kept_as[T](self, name: Hashable, compute: Callable[[], T], version: Hashable = None) -> T:
        """What ``compute`` gives, worked out again only for another ``version``."""
        if name not in self._kept or self._kept[name][0] != version:
            self._kept[name] = version, compute()
        value: T = self._kept[name][1]
        return value

    @cached_property
    def drawn(self) -> Index:
        """The rows in the charts, as places among the fitted rows."""
        if not self.sampled:
            return np.arange(self.n if self.result.has_rows else 0)
        count = min(self.n, _SAMPLED, max(100, 20_000_000 // self.p))
        return np.sort(np.random.default_rng(0).choice(self.n, count, replace=False))

    @cached_property
    def ids(self) -> Index:
        """The drawn rows' positions in the user's data."""
        return self.positions(self.drawn)

    def positions(self, rows: Index) -> Index:
        """These fitted rows' positions in the user's data."""
        return rows if self.table.positions is None else self.table.positions[rows]

    def position_of(self, row: Any) -> int:
        """The position in the user's data of the fitted row that has this name or position."""
        self.result.check_rows()
        names, positions = self.result.row_names, self.result.positions
        if isinstance(row, str) and names is not None:
            found = positions[names.astype(str) == row]
        else:
            found = positions[positions == row] if is_whole(row) else positions[:0]
        if not len(found):
            raise ValueError(f"row must be the name or position of a row in the fit; got {row!r}.")
        return int(found[0])

    def row_names(self, rows: Index) -> list[str]:
        """What these fitted rows are called."""
        if self.table.row_names is None:
            return [f"row {position}" for position in self.positions(rows)]
        return [str(name) for name in self.table.row_names[rows]]

    @cached_property
    def block(self) -> Index:
        """The features in the covariance: all, or those with most weight on the first axes."""
        if self.p <= _WIDEST:
            return np.arange(self.p)
        weight = self.result.components.T[:, :3] ** 2 @ self.result.explained_variance[:3]
        return np.sort(np.argsort(-weight, kind="stable")[:_EXCERPT])

    @cached_property
    def block_names(self) -> list[str]:
        """Their names."""
        return [self.table.feature_names[j] for j in self.block]

    @cached_property
    def features(self) -> Index:
        """The features in the other tables. A picture needs every pixel."""
        return np.arange(self.p) if self.table.image_shape else self.block

    @cached_property
    def first_pair(self) -> list[str]:
        """The two features with most weight on PC1, which show the most of it in a cloud."""
        weight = np.abs(self.result.components.T[self.block, 0]).round(9)
        pair = self.block[np.argsort(-weight, kind="stable")[:2]] if self.p > 2 else self.block
        return [self.table.feature_names[j] for j in pair[[0, -1]]]

    @property
    def solid(self) -> bool:
        """Whether there are three dimensions to show."""
        return min(len(self.drawn), self.p) >= 3

    @cached_property
    def widest(self) -> list[str]:
        """The three features with the largest spreads, which no scaling changes."""
        order = np.argsort(-self.result.std[self.block], kind="stable")
        return [self.block_names[j] for j in order[:3]]

    def depth(self, k: int) -> int:
        """How many axes to send for a slider at ``k``."""
        step = max(8, _AXES // len(self.features))
        return min(self.found, -(-k // step) * step)

    @cached_property
    def scored(self) -> int:
        """How many components have every drawn row's score sent unasked."""
        fitting = max(3, _SCORES // max(1, len(self.drawn)))
        return min(self.depth(1), self.m if self.complete else fitting)

    def sheet(self, row: int | None) -> Index:
        """The rows in the tables: all, or some from all over with the one at position ``row``."""
        if self.complete or not self.result.has_rows:
            return self.drawn
        # Not the first so many, which in a sorted file would all be of one kind.
        count = min(len(self.drawn), int(np.clip(_SHEET // len(self.features), 8, 500)))
        count = min(count, max(8, _READ // self.p))
        spread = np.sort(np.random.default_rng(0).choice(self.drawn, count, replace=False))
        rows = np.union1d(spread, self.gallery)
        picked = np.searchsorted(self.result.positions, [] if row is None else [row])
        return np.union1d(rows, picked)

    @cached_property
    def gallery(self) -> Index:
        """Up to 24 rows to show as pictures, taking the groups in turn."""
        if not self.table.image_shape:
            return np.arange(0)
        step = len(self.drawn) // 2000 + 1
        head = self.drawn[::step]
        groups = self.coloring(None).codes[::step] if self.colors_by_label else 0 * head
        return head[in_turns(groups)[: int(np.clip(4 * _SHEET // self.p, 4, 24))]]

    @cached_property
    def _raw(self) -> Floats:
        """The drawn rows, where they are few enough to copy."""
        return self.result.rows(self.drawn)

    def rows(self, rows: Index) -> Floats:
        """Fitted rows, in original units."""
        if self._copied and np.isin(rows, self.drawn).all():
            return self._raw[np.searchsorted(self.drawn, rows)]
        return self.result.rows(rows)

    def column(self, j: int) -> tuple[NDArray[Any], float]:
        """A feature of the drawn rows as ``offsets`` and a ``base`` to add to them."""
        if j not in self._columns:
            values = self._raw[:, j] if self._copied else self.result.columns([j])[:, 0]
            self._columns[j] = offsets_from(values)
        return self._columns[j]

    def scores(self, depth: int) -> Floats:
        """The drawn rows' scores, with a row for each component: (depth, rows)."""
        result = self.result
        if len(self._scores) < depth:
            scores = scores_of(result, self._raw, depth) if self._copied else result.project(depth)
            self._scores = np.ascontiguousarray(scores.T)
        return self._scores[:depth]

    @cached_property
    def remainder(self) -> Floats | None:
        """Each drawn row's squared length outside the `scored` components; None if it has none."""
        if self.scored >= self.rank or not self.result.has_rows:
            return None
        return remainders(
            self.result, self._raw if self.sampled else None, self.scores(self.scored)
        )

    @cached_property
    def has_gaps(self) -> bool:
        """Whether a value is missing in a column that is, or could be, a feature."""
        columns = [one for one in self.table.extras.values() if isinstance(one, np.ndarray)]
        gaps = (column.dtype.kind == "f" and np.isnan(column).any() for column in columns)
        met = of_kind(self.table.notes, "rows_dropped", "cells_filled", "cells_imputed")
        return bool(met) or any(gaps)

    @cached_property
    def color_names(self) -> list[str]:
        """The columns that can colour the points."""
        label = [self.table.label_name or "label"] if self.colors_by_label else []
        features = [] if self.table.image_shape else self.block_names
        return [*label, *self.table.extras, *features]

    def coloring(self, name: str | None) -> Coloring:
        """The drawn rows' colours by a column; None is the label."""
        name = name or self.color_names[0]
        if name not in self._colorings:
            self._colorings[name] = self._coloring(name, self.drawn)
        return self._colorings[name]

    def coloring_of(self, name: str, rows: Index) -> Coloring:
        """The colours of some fitted rows, which need not be among the drawn ones."""
        if np.isin(rows, self.drawn).all():
            return colors_at(self.coloring(name), np.searchsorted(self.drawn, rows))
        return self._coloring(name, rows)

    def _coloring(self, name: str, rows: Index) -> Coloring:
        """Colours are chosen from all the rows, so that leaving some out changes none."""
        table = self.table
        if table.whole is not None and table.whole.values.shape[0] > self.n:
            table, ids = table.whole, self.positions(rows)
            rows = ids if table.positions is None else np.searchsorted(table.positions, ids)
        elif name in table.feature_names:
            # A whole feature may be slow to read, so the drawn rows set its range.
            offsets, base = self.column(j := table.feature_names.index(name))
            others = np.empty(0) if rows is self.drawn else self.rows(rows)[:, j]
            values = np.append(offsets + np.float64(base), others)
            return colors_at(coloring(name, values), slice(-len(rows), None))
        column = Columns.of_table(table).column(name)
        if may_hold_dates(column) and len(set(column[:5000].tolist())) > len(GROUPS):
            column = with_dates_read(column)  # Too many for groups, so they get a ramp.
        return colors_at(coloring(name, column, table.categories.get(name, ())), rows)

    def group_ellipses(self, groups: Coloring, components: list[int]) -> tuple[Floats, Floats]:
        """Each group's `prediction_ellipses` on some components."""
        key = (groups.title, *components)
        if key not in self._ellipses:
            scores = self.scores(components[-1] + 1)[components]
            centers, shapes = prediction_ellipses(scores, groups.codes, len(groups.palette))
            self._ellipses[key] = centers, slim(shapes)
        return self._ellipses[key]

    @cached_property
    def jitter(self) -> NDArray[np.int8]:
        """A number from -120 to 120 for each drawn row, to spread a strip plot."""
        return np.random.default_rng(0).integers(-120, 121, len(self.drawn), dtype=np.int8)

    @cached_property
    def parallel_shares(self) -> Floats:
        """The eigenvalues that parallel analysis asks for, as shares of the total variance."""
        return threshold(self.result, "parallel") / float(self.result.total_variance)

    @cached_property
    def bootstrap(self) -> Bootstrap:
        """Intervals for the eigenvalues, and for the loadings of the first components."""
        kept = self.result.with_components(min(self.scored, 10))
        return kept.bootstrap(n_resamples=1000 if self.small else 200)


def colors_at(colors: Coloring, places: Index | slice) -> Coloring:
    """The colours of some of the rows."""
    values = None if colors.values is None else colors.values[places]
    return replace(colors, codes=colors.codes[places], values=values)


def offsets_from(values: Floats) -> tuple[NDArray[Any], float]:
    """A column in few bytes, as offsets and a base to add to them.

    Without the base, float32 would round away the differences in a column far from zero.
    """
    if (exact := lossless(values)) is not None:
        return exact, 0.0
    low, high = values.min(), values.max()
    base = float(low) if high - low < min(abs(low), abs(high)) else 0.0
    return slim(values - base), base
