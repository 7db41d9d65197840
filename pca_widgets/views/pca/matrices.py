"""One fit's matrices as values that follow the slider, the signs and the menus."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.table import Table
from pca_widgets.linalg.eigen import Floats
from pca_widgets.scene.arrays import FLOAT32_DIGITS, is_slimmed, lossless, padded, slim
from pca_widgets.scene.expressions import (
    State,
    Value,
    among,
    choose,
    constant,
    control,
    count_up,
    head,
    pick,
    product,
    transpose,
    when,
    within,
)
from pca_widgets.text.numbers import decimals_short_of, numbered, percent
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.options import TARGETS

K = control("n_components")


def another(component: Value) -> Value:
    """PC1 or PC2, whichever is not this one. They are numbered from 1."""
    return when(component.equals(1), 2, 1)


@dataclass(frozen=True)
class Feature:
    """The feature that a menu has chosen. ``values`` and ``limits`` are in original units."""

    name: Value
    #: Its place among the features in the tables, and among those in the covariance.
    place: Value
    in_block: Value
    values: Value
    centered: Value
    limits: Value
    mean: Value
    scale: Value


class Matrices:
    """``result`` is ``sample``'s fit under any convention; ``state`` says what must be sent."""

    def __init__(
        self, sample: Excerpt, result: PCAResult, state: State, new_rows: Table | None = None
    ) -> None:
        self.sample, self.result, self.state, self.new_rows = sample, result, state, new_rows
        self.n, self.p, self.m = sample.n, sample.p, sample.m
        self.depth = sample.depth(state["n_components"])
        self.k = within(K, self.depth)
        self.targets = sorted({*TARGETS, state["variance_target"]})
        #: A convention changes the scores by this factor alone, so all three share their arrays.
        self.factor = 1.0
        if result.standardize:
            self.factor = float(np.sqrt(result.scale_divisor / sample.result.scale_divisor))
        self.names = [result.table.feature_names[j] for j in sample.features]
        self.block_names = sample.block_names
        self.components = numbered("PC", self.m)
        self.mean, self.scale = result.mean[sample.features], result.scale[sample.features]
        self.cumulative = np.minimum(np.cumsum(result.variance_ratio), 1)
        self.signs = 1 - among(np.arange(1, self.depth + 1), control("flipped")) * 2
        self.ids = count_up(self.n) if self._all_rows else sample.ids

    @property
    def _all_rows(self) -> bool:
        return self.sample.table.positions is None and not self.sample.sampled

    @cached_property
    def kept(self) -> list[str]:
        """The share that each k keeps, with enough decimals to show that it misses a target."""
        decimals = decimals_short_of(self.cumulative, self.targets)
        return [percent(*pair) for pair in zip(self.cumulative, decimals, strict=True)]

    @cached_property
    def digits(self) -> int | None:
        """The digits of the axes as they are sent, and so of the scores; None if they are exact."""
        rounded = self.sample.table.image_shape or is_slimmed(len(self.names) * self.depth)
        return FLOAT32_DIGITS if rounded else None

    # The rows in the tables.

    @cached_property
    def sheet(self) -> Any:
        """The rows in the tables, as places among the fitted rows."""
        return self.sample.sheet(self.state["row"])

    @cached_property
    def sheet_ids(self) -> Any:
        """Their positions in the user's data."""
        return self.sample.positions(self.sheet)

    @cached_property
    def sheet_rows(self) -> Floats:
        """Their values, of every feature."""
        return self.sample.rows(self.sheet)

    @cached_property
    def data(self) -> Value:
        """X, exactly."""
        values = self.sheet_rows[:, self.sample.features]
        exact = lossless(values)
        return constant(values if exact is None else exact)

    @cached_property
    def centered(self) -> Value:
        """Z."""
        return (self.data - self.mean) / self.scale

    @cached_property
    def all_scores(self) -> Value:
        """T, for every axis that is sent."""
        return self._sheet_scores * (self.signs * self.factor)

    @cached_property
    def _sheet_scores(self) -> Any:
        scores = self.sample.project(self.sheet_rows, self.depth)
        return slim(scores) if self.digits else scores

    @cached_property
    def reconstruction(self) -> Value:
        """The rows from k components, in original units."""
        return product(self.all_scores, self.axes, self.k) * self.scale + self.mean

    # The axes.

    @cached_property
    def vectors(self) -> Value:
        """V: an axis in each column."""
        return slim(self.result.eigenvectors[self.sample.features, : self.depth]) * self.signs

    @cached_property
    def axes(self) -> Value:
        """An axis in each row."""
        return transpose(self.vectors)

    @cached_property
    def kept_names(self) -> Value:
        """PC1 to PCk."""
        return head(self.components, self.k)

    @cached_property
    def roots(self) -> Floats:
        """The standard deviation along each axis that is sent."""
        return np.sqrt(self.result.eigenvalues[: self.depth])

    @cached_property
    def covariance(self) -> Floats:
        """C, of the features in the block."""
        return self.result.covariance_block(self.sample.block)

    @cached_property
    def sent_covariance(self) -> Any:
        """C as it is sent."""
        return slim(self.covariance)

    # What the menus choose.

    @cached_property
    def cloud_names(self) -> list[str]:
        """The features whose every drawn value is sent."""
        if self.sample.complete:
            return self.block_names
        return list(dict.fromkeys([self.state["x_feature"], self.state["y_feature"]]))

    def feature(self, trait: str) -> Feature:
        """The feature in a trait."""
        sample, name = self.sample, control(trait)
        in_block = choose({one: j for j, one in enumerate(self.block_names)}, name)
        place = pick(np.searchsorted(sample.features, sample.block), in_block)
        mean, scale = pick(self.mean, place), pick(self.scale, place)
        if sample.complete:
            offsets, base = pick(self.data, place, axis=1), 0
            limits = pick(padded(self.sheet_rows.min(axis=0), self.sheet_rows.max(axis=0)), place)
        else:
            sent = {
                one: sample.column(self.result.feature_names.index(one)) for one in self.cloud_names
            }
            offsets, base = (choose({one: sent[one][i] for one in sent}, name) for i in (0, 1))
            ranges = {one: padded(v.min(), v.max()) + shift for one, (v, shift) in sent.items()}
            limits = choose(ranges, name)
        centered = (offsets + (base - mean)) / scale
        return Feature(name, place, in_block, offsets + base, centered, limits, mean, scale)

    @cached_property
    def pair(self) -> tuple[Feature, Feature]:
        """The two features of the clouds."""
        return self.feature("x_feature"), self.feature("y_feature")

    @cached_property
    def plane(self) -> tuple[Value, Value]:
        """The two components of the score charts, from 0. One that is not kept gives way."""
        x, y = control("x_component"), control("y_component")
        across = when(x <= K, x, another(y))
        up = when(when(y <= K, y.equals(across), True), when(across.equals(2), 1, 2), y)
        return when(K <= 1, 0, across - 1), when(K <= 1, 0, up - 1)

    @cached_property
    def scored(self) -> list[int]:
        """The components, from 0, whose every drawn score is sent."""
        asked = [self.state[f"{side}_component"] - 1 for side in "xy"]
        return sorted({*range(self.sample.scored), *(c for c in asked if c < self.depth)})

    @cached_property
    def score_rows(self) -> Floats:
        """Those scores, with a row for each of `scored`, before signs and convention."""
        scores = self.sample.scores(self.scored[-1] + 1)
        return scores if len(scores) == len(self.scored) else scores[self.scored]

    @cached_property
    def leading(self) -> Value:
        """The first ``sample.scored`` of those rows, as they are sent."""
        if self.sample.complete:
            return transpose(self._sheet_scores)
        return slim(self.sample.scores(self.sample.scored))

    @cached_property
    def squares(self) -> Value:
        """The squares of `leading`."""
        return constant(self.leading) * self.leading

    @cached_property
    def remainder(self) -> Any:
        """What each drawn row has beyond `squares`; None if that is nothing."""
        return None if self.sample.remainder is None else slim(self.sample.remainder)

    def slot(self, component: Value) -> Value:
        """A component's place in `scored`."""
        return choose({c: place for place, c in enumerate(self.scored)}, component)

    def score(self, component: Value) -> Value:
        """Every drawn row's score on a component."""
        later = [slim(row) for row in self.score_rows[self.sample.scored :]]
        place = self.slot(component)
        row = when(
            place <= self.sample.scored - 1,
            pick(self.leading, place),
            pick(later, place - self.sample.scored),
        )
        return row * self.stretch(component)

    def stretch(self, component: Value) -> Value:
        """What turns a sent score into the one that is shown."""
        return pick(self.signs, component) * self.factor

    @cached_property
    def score_limits(self) -> Floats:
        """The limits of each of `score_rows`."""
        rows = self.score_rows
        low, high = rows.min(axis=1), rows.max(axis=1)
        if self.new_scores is not None:
            new = self.new_scores[:, self.scored] / self.factor
            low, high = np.fmin(low, np.fmin.reduce(new)), np.fmax(high, np.fmax.reduce(new))
        return padded(low, high)

    @cached_property
    def new_scores(self) -> Floats | None:
        """The scores of the new rows, before signs."""
        if self.new_rows is None:
            return None
        return np.asarray(self.result.with_components(self.depth).transform(self.new_rows))

    @cached_property
    def axis_names(self) -> list[str]:
        """Each component with its share of the variance."""
        shares = self.result.variance_ratio[: self.depth]
        return [f"PC{c} ({percent(share)})" for c, share in enumerate(shares, 1)]

    @cached_property
    def color_names(self) -> list[str]:
        """The columns whose colours are sent: those in use, and those that the user named."""
        sample = self.sample
        unasked = [name for name in sample.color_names if name not in sample.table.extras]
        if len(unasked) * len(sample.drawn) > 100_000:
            unasked = unasked[: sample.colors_by_label]
        asked = [*self.state["color_options"], *filter(None, [self.state["color"]])]
        return list(dict.fromkeys([*unasked, *asked]))

    def by_color(self, make: Any, plain: Value = None) -> Value:
        """``make(coloring)`` for the column that colours the points, or ``plain`` for none."""
        made = {name: make(self.sample.coloring(name)) for name in self.color_names}
        return choose({None: plain} | made, control("color"))

    @cached_property
    def coloring(self) -> Value:
        """The colours of the drawn rows."""
        return self.by_color(lambda coloring: coloring)
