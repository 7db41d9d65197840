"""What the acts of the story share: the rows, their features, and the time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np

from pca_widgets.core.pca.statistics import loadings
from pca_widgets.linalg.arrays import dense
from pca_widgets.scene.expressions import Expr, Live, Numbers, Numeric, Text
from pca_widgets.scene.marks import Arrows, Coloring, Mark, Marks, Patches, Points
from pca_widgets.scene.motion import chain, dot, mix, moving, of
from pca_widgets.scene.operations import (
    choose,
    constant,
    control,
    head,
    join,
    pick,
    span,
    stack,
    take,
    when,
    written,
)
from pca_widgets.scene.panels import Meter
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.matrices import Feature, Matrices
from pca_widgets.views.pca.options import STAGES
from pca_widgets.views.pca.story.frame import Frame, Place, Room

_REST = choose({stage: i for i, stage in enumerate(STAGES)}, control("stage"))
#: The time in the story. The stages rest at 0, 1, 2, ..., and each act leads up to its stage.
MOMENT: Numeric = moving("moment", choose({None: _REST}, control("moment"), control("moment")))
#: Ellipses and arrows reach this many standard deviations from the mean.
REACH = 2
#: With more rows than this, a line or a shadow for each would hide the cloud.
MOST_LINES = 2000
#: Two features are drawn on one scale if their spreads are within this factor.
_MOST_UNEQUAL = 4
_MOST_AXES = 8


class OfFit(Protocol):
    """Gives a part of whichever fit the controls choose."""

    def __call__[T](self, part: Callable[[Matrices], T], /) -> Expr[T]: ...


def while_seen[T](opacity: Numeric, mark: T) -> Expr[T | None]:
    """A mark that is not even worked out while it is invisible."""
    return when(opacity <= 0, None, mark)


def alike(spreads: Place, factor: float = _MOST_UNEQUAL) -> Numeric:
    """1 if one scale suits all these spreads, and 0 if it would flatten the smallest."""
    return when(of("max", *spreads) <= of("min", *spreads) * factor, 1, 0)


def _rescaled(feature: Feature, scale: Numeric) -> Feature:
    return replace(feature, scale=scale, centered=feature.centered * (feature.scale / scale))


class Cloud:
    """The rows in ``d`` dimensions, under every fit that is sent.

    ``matrices`` gives what the fits have in common, and ``of_fit`` what differs between them.
    With ``on_slider``, someone can change how many components are kept.
    """

    def __init__(self, matrices: Matrices, d: int, of_fit: OfFit, on_slider: bool) -> None:
        self.matrices, self.d, self.of_fit, self.on_slider = matrices, d, of_fit, on_slider
        self.frame: type[Frame] = Room if d == 3 else Frame
        self.few = len(matrices.excerpt.drawn) <= MOST_LINES
        scale, covariance = of_fit(lambda fit: fit.scale), of_fit(lambda fit: fit.sent_covariance)
        self.features = [_rescaled(one, pick(scale, one.place)) for one in matrices.shown(d)]
        self.vectors: Numeric = of_fit(lambda fit: fit.vectors)
        self.roots: Numeric = of_fit(lambda fit: fit.roots)
        self.total: Numeric = of_fit(lambda fit: fit.total)
        self.names = [one.name for one in self.features]
        #: Whether both flat axes show one feature.
        self.twice = control("x_feature").equals(control("y_feature"))
        how = when(control("standardize"), ", standardized", ", centered")
        # A solid's names stand in the picture, where they must be short.
        self.labels: list[Text] = [join(name, how) if d == 2 else name for name in self.names]
        #: Each feature's row of V, and of the covariance between the shown features.
        self.weights = [pick(self.vectors, one.place) for one in self.features]
        places = stack(*(one.in_block for one in self.features))
        self.covariance = [take(pick(covariance, one.in_block), places) for one in self.features]
        self.spreads = [of("sqrt", pick(row, i)) for i, row in enumerate(self.covariance)]
        #: The spreads in the features' own units.
        self.raw_spreads = [s * f.scale for s, f in zip(self.spreads, self.features, strict=True)]
        self.centered = [one.centered for one in self.features]
        #: The new rows in original units, and centered; both are empty if there are none.
        self.new_values: list[Numeric] = []
        if matrices.new_rows is not None:
            new = np.asarray(dense(matrices.new_rows.values), float)[:, matrices.excerpt.features]
            self.new_values = [pick(new, one.place, axis=1) for one in self.features]
        pairs = zip(self.new_values, self.features, strict=False)
        self.new = [(values - one.mean) / one.scale for values, one in pairs]
        #: The limits of the data as it came, and of the centered cloud with its ellipse.
        self.raw_box = [
            span(one.limits, *self.new_values[i : i + 1]) for i, one in enumerate(self.features)
        ]
        self.box = [
            span((raw - one.mean) / one.scale, spread * (np.array([-1.12, 1.12]) * REACH))
            for raw, one, spread in zip(self.raw_box, self.features, self.spreads, strict=True)
        ]
        #: How many eigenvectors are drawn, and each feature's part in them.
        self.count = min(matrices.excerpt.rank, matrices.depth, _MOST_AXES)
        self.loadings = [loadings(row, self.roots) for row in self.weights]
        self.axes = [head(row, self.count) * REACH for row in self.loadings]

    def points(self, frame: Frame, place: Place, new: Place = (), opacity: Numbers = 1) -> Marks:
        """The drawn rows at a place, and any new rows at theirs."""
        rows = replace(clouds.rows(self.matrices, 0, 0), opacity=opacity)
        crosses = frame.points(new, clouds.new_points(self.matrices, 0, 0)) if new else None
        return [frame.shadows(place) if self.few else None, frame.points(place, rows), crosses]

    @cached_property
    def groups(self) -> Live[Coloring] | None:
        """The drawn rows' groups in grey, so that hiding a group hides its lines too."""
        return self.matrices.by_color(greyed)

    def ghosts(self, frame: Frame, place: Place, opacity: Numbers) -> Points:
        """Rings where the drawn rows were."""
        style = Points(0, 0, color="muted", coloring=self.groups, symbol="ring", opacity=opacity)
        return frame.points(place, style)

    def eigenvectors(self, frame: Frame, tips: Place, strength: Numbers) -> Arrows:
        """The first eigenvectors as arrows, each as long as the spread along it."""
        names = self.matrices.components[: self.count]
        return frame.arrows(tips, names, "ink", strength, self.count)

    def plane(
        self, frame: Frame, tips: Place, opacity: Numeric, middle: Place = (0, 0, 0)
    ) -> Live[Mark] | None:
        """The plane of PC1 and PC2, where there is room to see it as one."""
        if self.d == 2 or self.count < 2:
            return None
        first, second = ([pick(tip, c) * 2.3 for tip in tips] for c in (0, 1))
        corner = [(u + v) * -0.5 + at for u, v, at in zip(first, second, middle, strict=True)]
        style = Patches(0, 0, 0, 0, 0, 0, color="accent", fill=0.12, opacity=opacity)
        return while_seen(opacity, frame.patches(corner, first, second, style))

    def covariances(self, components: Sequence[Numbers]) -> list[Numeric]:
        """The rows of the covariance of the shown features and then some components."""
        chosen, units = stack(*components), np.eye(len(components))
        # A feature's covariance with a score is its weight in that axis, times the eigenvalue.
        variances = take(self.roots * self.roots, chosen)
        shared = [take(row, chosen) * variances for row in self.weights]
        return [
            *map(chain, self.covariance, shared, strict=True),
            *(
                chain(*(pick(row, c) for row in shared), unit * variances)
                for c, unit in enumerate(units)
            ),
        ]

    def in_view(self, variances: Place) -> Numeric:
        """The share of the total that some axes show. A feature chosen twice counts once."""
        counted: list[Numbers] = [1, when(self.twice, 0, 1), 1]
        return of("min", dot(variances, counted[: self.d]) / self.total, 1)

    @cached_property
    def meter(self) -> Meter:
        """The share of the variance that the shown features hold."""
        return view_meter(self.in_view([spread * spread for spread in self.spreads]), self.d)


def view_meter(share: Numbers, d: int = 2) -> Meter:
    """A meter of the share of the variance that is in view, or in a solid's three axes."""
    return Meter(
        "Variance in view" if d == 2 else "Variance in 3 axes",
        share,
        when(constant(share) <= 5e-4, "under 0.1%", written(share, ".1%")),
    )


def greyed(coloring: Coloring) -> Coloring | None:
    """The same groups in grey; None if the colours are not groups."""
    return replace(coloring, palette=["muted"] * len(coloring.palette)) if coloring.names else None


def variance_along(direction: Numbers, covariances: Place) -> Numeric:
    """The variance of the rows along a direction, given as weights."""
    return dot(direction, mix(direction, *covariances))


def by_turns(time: Numeric, *beats: tuple[float, Text], last: Text) -> Text:
    """The words of the first beat that has not ended by ``time``; at rest, ``last``."""
    for end, words in reversed(beats):
        last = when(time >= end, last, words)
    return last
