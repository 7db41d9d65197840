"""The acts in which the view turns: to the components, and back with what they keep."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pca_widgets.scene.expressions import Expr, Live, Numbers, Numeric, Text
from pca_widgets.scene.marks import Arrows, Coloring, Marks, Points
from pca_widgets.scene.motion import blend, dot, mix, of, path, ramp
from pca_widgets.scene.operations import (
    among,
    constant,
    count_up,
    join,
    pick,
    span,
    stack,
    when,
)
from pca_widgets.scene.panels import Chart, Meter
from pca_widgets.views.pca import clouds, scores
from pca_widgets.views.pca.analysis.supplementary import group_centers
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.story.cloud import (
    MOMENT,
    MOST_LINES,
    REACH,
    Cloud,
    alike,
    by_turns,
    greyed,
    variance_along,
    view_meter,
    while_seen,
)
from pca_widgets.views.pca.story.finding import kept_covariance, kept_strength, own_scales
from pca_widgets.views.pca.story.frame import Frame, Place
from pca_widgets.views.pca.tabled_fit import K

_MOST_FEATURES = 6
#: A box reaches a little past the farthest point.
_ROOM = 1.04


def _is_among(component: Numbers, components: Sequence[Numbers]) -> Expr[bool]:
    return of("min", *(of("abs", constant(one) - component) for one in components)) <= 0


def _first_other(components: Sequence[Numbers]) -> Numbers:
    """The first component, from 0, that is none of these."""
    first: Numbers = len(components)
    for c in reversed(range(len(components))):
        first = when(_is_among(c, components), first, c)
    return first


class Turn:
    """The view on its way between the shown features and the shown components."""

    def __init__(self, cloud: Cloud) -> None:
        self.cloud, matrices, d = cloud, cloud.matrices, cloud.d
        #: With fewer components kept than there are axes, the points have somewhere to fall.
        self.falls = d - 1 >= K
        self.outward = (MOMENT - 4) * when(self.falls, 1.3, 1)
        self.homeward = MOMENT - 5
        out, back = (self.outward - 0.1) / 0.8, (0.55 - self.homeward) / 0.45
        self.part = of("max", 0, of("min", 1, when(MOMENT <= 5, out, back)))
        self.shown = matrices.space(d)
        # Where there is no such component, PC1 stands in for it, at length 0.
        spare = matrices.excerpt.scored > d
        self.components: list[Numbers] = [*self.shown, _first_other(self.shown) if spare else 0]
        self.real = [*(float(i < matrices.m) for i in range(d)), float(spare)]
        self.kept: list[Numeric] = [
            when(K - c >= 1, real, 0) for c, real in zip(self.components, self.real, strict=True)
        ]
        cosines = [stack(*(pick(row, c) for row in cloud.weights)) for c in self.components]
        cosines[d] *= self.real[d]
        self._covariances = cloud.covariances(self.components)
        self.path = path(cosines, self.part, self.variance, flat=matrices.p <= d)
        #: How strongly the points' mirror images are shown: most as the two change places.
        self.mirroring = 1 - of("abs", self.path.mirrored * 2 - 1)
        self.scores = self._each(Matrices.score)
        self.names = [self._of(lambda fit, c: pick(fit.axis_names, c), c) for c in self.shown]
        self.roots = [pick(cloud.roots, c) for c in self.components]
        self.alike = alike(self.roots[:d], scores.MOST_UNEQUAL)
        self.new: Place = []
        if cloud.new:
            self.new = self._each(lambda fit, c: pick(fit.signed_new_scores, c, axis=1))
        self.box = [span(self._of(scores.limits, c)) for c in self.shown]
        #: 1 if one line would hide too much: its groups, or many rows, then move apart into lanes.
        crowded = matrices.by_color(lambda one: int(bool(one.names)), 0) if cloud.few else 1
        self.laned: Numeric = when(K <= 1, crowded if d == 2 else 0, 0)

    def _of[T](self, part: Callable[[Matrices, Numbers], T], component: Numbers) -> Expr[T]:
        return self.cloud.of_fit(lambda fit: part(fit, component))

    def _each(self, column: Callable[[Matrices, Numbers], Numeric]) -> list[Numeric]:
        pairs = zip(self.components, self.real, strict=True)
        return [self._of(column, c) * real for c, real in pairs]

    def variance(self, direction: Numbers) -> Numeric:
        """The variance along a direction of the path."""
        real = constant(np.array([1.0] * self.cloud.d + self.real))
        return variance_along(real * direction, self._covariances)

    def seen(self, features: Place, components: Place) -> list[Numeric]:
        """Things in this frame, from their places on the shown features and components."""
        return [mix(direction, *features, *components) for direction in self.path.view]

    def only_kept(self, place: Place, part: Numbers = 1) -> Place:
        """A place on the components, ``part`` of the way down to the kept ones."""
        return [one * blend(1, kept, part) for one, kept in zip(place, self.kept, strict=False)]

    def eigenvectors(self) -> list[Numeric]:
        """The tips of the first eigenvectors."""
        cloud = self.cloud
        lengths = [
            among(np.arange(cloud.count), c) * (root * REACH * real)
            for c, root, real in zip(self.components, self.roots, self.real, strict=True)
        ]
        return self.seen(cloud.axes, lengths)

    def feature_axes(self) -> list[Numeric]:
        """The tip of each feature's own axis, all of one length in the data's space."""
        cloud = self.cloud
        every = count_up(len(cloud.matrices.names))
        own = [among(every, one.place) for one in cloud.features]
        pairs = zip(self.components, self.real, strict=True)
        weights = [pick(cloud.vectors, c, axis=1) * real for c, real in pairs]
        length = blend(of("max", *cloud.spreads), self.roots[0], self.path.arrived[0]) * 1.5
        return [tips * length for tips in self.seen(own, weights)]

    def limits(self, start: Place, end: Place, *things: Place) -> list[Numeric]:
        """A box that holds some things while it changes from one view's to the other's."""
        part = ramp(self.part, 0, 1) if self.cloud.matrices.p <= self.cloud.d else None
        boxes: list[Numeric] = []
        for i, arrived in enumerate(self.path.arrived):
            box = blend(start[i], end[i], arrived if part is None else part)
            wider = span(box, *(thing[i] * _ROOM for thing in things))
            if i == self.cloud.d - 1:
                # It makes room for the mirror image, so that it need not jump with the points.
                wider = blend(wider, span(wider, -1 * wider), of("min", self.mirroring * 3, 1))
            boxes.append(when(self.part * (1 - self.part) <= 0, box, wider))
        return boxes

    def labels(self, start: Sequence[Text]) -> list[Text]:
        """Each axis's name at either end, and between them where it is heading."""
        labels: list[Text] = []
        # A solid's names stand among the arrows, which say more.
        between = "a mix of features" * (self.cloud.d == 2)
        for i, first in enumerate(start):
            last = self.names[i] if self.real[i] else ""
            there = self.path.arrived[i] >= 1 if i < len(start) - 1 else self.part >= 1
            labels.append(when(self.part <= 0, first, when(there, last, between)))
        return labels

    def in_lanes(self, chart: Chart) -> Live[Chart]:
        """The chart, or the strip plot that takes over from it once the points lie on a line."""
        if self.cloud.d == 3:
            return chart
        out, back = ramp(self.outward, 1.22, 1.3), 1 - ramp(self.homeward, 0, 0.05)
        lanes = when(MOMENT <= 5, out, back) * self.laned
        strip = self.cloud.of_fit(lambda fit: replace(scores.strip(fit, lanes), meter=chart.meter))
        return when(lanes <= 0, chart, strip)

    def arrows(self, frame: Frame, tips: Place, opacity: Numeric) -> Arrows:
        """The features' axes, as they turn along. At rest, a trace can still light one."""
        return frame.arrows(tips, self.cloud.matrices.names, "second", opacity, _MOST_FEATURES)

    def level(self, box: Place, part: Numeric) -> list[Numbers]:
        """The box, with the line that the points fall onto ``part`` of the way to its middle."""
        if self.cloud.d == 3:
            return list(box)
        even = of("max", dot(box[1], [-0.5, 0.5]), 1e-300) * np.array([-1.0, 1.0])
        return [box[0], blend(box[1], even, part * self.laned)]

    def trails(self, frame: Frame, start: Place, end: Place, opacity: Numeric) -> Marks:
        """Where the points have fallen from, if they are few enough."""
        cloud = self.cloud
        lines = frame.segments(start, end, "faint", opacity, cloud.groups)
        marks: Marks = [lines, cloud.ghosts(frame, start, opacity * 0.6)]
        return [while_seen(opacity, mark) for mark in marks if cloud.few]

    def reflections(self, frame: Frame, place: Place) -> Marks:
        """The points' mirror images, while the picture is being mirrored."""
        return self.trails(frame, [*place[:-1], -1 * place[-1]], place, self.mirroring)

    def out_of_view(self, frame: Frame, opacity: Numeric) -> Marks:
        """A ring as wide as the spread of the last kept component that the picture cannot show."""
        cloud, d = self.cloud, self.cloud.d
        if not cloud.on_slider:
            return []
        last: Numeric = K - 1
        for _ in range(d):
            last = when(_is_among(last, self.shown), last - 1, last)
        radius = pick(cloud.roots, last) * REACH
        ring = frame.ellipse(list(np.eye(d)), radius, "muted", opacity)
        name = [join("spread of ", pick(cloud.matrices.components, last))]
        tip = [stack(radius * float(i == 1)) for i in range(d)]
        label = replace(frame.arrows(tip, name, "ink", opacity, 1), bare=1)
        return [when(d >= K, None, while_seen(opacity, mark)) for mark in (ring, label)]


def _holding(box: Place, tips: Place, opacity: Numeric) -> list[Numeric]:
    """A box that has room for arrows and their names while they are seen."""
    pairs = zip(box, tips, strict=True)
    return [when(opacity <= 0, ends, span(ends, tip * (opacity * 1.15))) for ends, tip in pairs]


def projection(turn: Turn) -> Live[Chart]:
    """The view turns to the components, and the points fall onto those that are kept."""
    cloud, time = turn.cloud, turn.outward
    begun, ended = ramp(time, 0, 0.1), ramp(time, 0.92, 1)
    fallen = when(turn.falls, ramp(time, 1, 1.13), 0)
    whole = turn.seen(cloud.centered, turn.scores)
    place = turn.only_kept(whole, fallen)
    new = turn.only_kept(turn.seen(cloud.new, turn.new), fallen) if cloud.new else []
    features, axes, turning = turn.feature_axes(), turn.eigenvectors(), begun * (1 - ended)

    box, ellipses = turn.box, None
    if cloud.d == 2:
        found = when(K <= 1, scores.NO_ELLIPSES, cloud.of_fit(scores.ellipses))
        box = [span(ends, pick(found, i)) for i, ends in enumerate(box, 1)]
        ellipses = when(time >= 1, pick(found, 0))
    limits = _holding(turn.limits(cloud.box, box, whole, *[new] * bool(new)), features, turning)
    # At one scale distances are true, but a far smaller component would be a flat line.
    equal = blend(1, turn.alike, ended) * (1 - fallen * turn.laned)
    frame = cloud.frame(turn.level(limits, fallen), turn.labels(cloud.labels), equal)

    left = fallen * (1 - ramp(time, 1.17, 1.22) * turn.laned)
    ranks = np.arange(cloud.count)
    goals = mix(turn.real[:-1], *(among(ranks, c) for c in turn.shown))
    strength = blend(kept_strength(cloud), goals, begun)
    marks: Marks = [
        cloud.plane(frame, axes, when(K <= 1, 0, 1)),
        *turn.trails(frame, whole, place, left),
        *turn.reflections(frame, place),
        *cloud.points(frame, place, new),
        while_seen(1 - begun, frame.ellipse(cloud.covariance, REACH, "ink", (1 - begun) * 0.35)),
        while_seen(1 - begun, frame.ellipse(kept_covariance(cloud), REACH, "accent", 1 - begun)),
        cloud.eigenvectors(frame, axes, strength * (1 - ended)),
        turn.arrows(frame, features, turning),
        *turn.out_of_view(frame, ended),
        ellipses,
        *_group_centers(cloud, time),
    ]
    return turn.in_lanes(frame.chart(_about_turn(turn, equal), marks, _meter(turn, fallen)))


def _group_centers(cloud: Cloud, time: Numeric) -> Marks:
    """The centres of supplementary groups, once the view has arrived on a plane of scores."""
    places = range(len(group_centers(cloud.matrices)) if cloud.d == 2 else 0)
    marks = (pick(cloud.of_fit(group_centers), place) for place in places)
    return [when(K <= 1, None, when(time >= 1, mark)) for mark in marks]


def _meter(turn: Turn, fallen: Numeric) -> Meter:
    """The share of the variance in this frame, beside the share that is kept."""
    cloud = turn.cloud
    held = turn.only_kept([turn.variance(direction) for direction in turn.path.view], fallen)
    # One feature on both axes is no orthogonal view, so there the meter waits for the turn's end.
    waits = turn.part <= when(cloud.twice, 1 - 1e-9, 0)
    share = when(waits, cloud.meter.value, dot(held, np.ones(cloud.d)) / cloud.total)
    kept = cloud.of_fit(clouds.kept_share)
    meter = view_meter(share, cloud.d)
    more = join(meter.text, " (", cloud.of_fit(clouds.kept_text), " kept)")
    return replace(meter, text=when(cloud.d >= K, meter.text, more), behind=kept)


def _about_turn(turn: Turn, equal: Numeric) -> Text:
    matrices, d = turn.cloud.matrices, turn.cloud.d
    names = [pick(matrices.components, c) for c in turn.components]
    title: Text = when(d >= K, "Scores", join(f"Scores on {d} of the ", K, " kept axes"))
    title = own_scales(title, equal)
    onto = when(K <= 1, "the line of PC1", "the plane of PC1 and PC2")
    title = when(turn.falls, join("The points fall onto ", onto), title)
    *_, last, spare = names
    detour = join(t"Turn on past {spare}, until {last}{_WAYS[d - 1]}")
    mirror = join(t"Mirror the picture: the sign of {last} is only a convention")
    for i in reversed(range(d)):
        words: Text = join("Turn the view until ", names[i], _WAYS[i])
        if i == d - 1:
            words = when(turn.path.detour, detour, when(turn.path.mirrored <= 0, words, mirror))
        title = when(turn.path.arrived[i] >= 1, title, words)
    return title


_WAYS = (" lies across", " stands upright", " lies in depth")


def _sheet_colors(matrices: Matrices, drawn: Coloring) -> Coloring:
    if matrices.excerpt.complete:
        return drawn
    own = matrices.excerpt.coloring_of(drawn.title, matrices.sheet)
    return replace(own, values=None, palette=drawn.palette)


def reconstruction(turn: Turn) -> Live[Chart]:
    """The rows of the tables turn back with only what was kept, and show what they have lost."""
    cloud, matrices, time = turn.cloud, turn.cloud.matrices, turn.homeward
    begun, units, lost = ramp(time, 0.05, 0.1), ramp(time, 0.56, 0.72), ramp(time, 0.75, 1)
    rebuilt = cloud.of_fit(lambda fit: fit.reconstruction)
    every = cloud.of_fit(lambda fit: fit.all_scores)
    features = cloud.features
    old = [pick(matrices.data, one.place, 1) for one in features]
    new = [pick(rebuilt, one.place, 1) for one in features]
    centered = [(values - one.mean) / one.scale for values, one in zip(new, features, strict=True)]
    kept = [pick(every, c, 1) * one for c, one in zip(turn.components, turn.kept, strict=True)]
    turned = turn.seen(centered, kept)

    def in_units(place: Place, shifted: float = 1) -> list[Numeric]:
        pairs = zip(place, features, strict=True)
        return [of("pow", one.scale, units) * z + one.mean * units * shifted for z, one in pairs]

    place = [when(units >= 1, end, way) for end, way in zip(new, in_units(turned), strict=True)]
    home = [
        span((ends - one.mean) / one.scale, values * _ROOM)
        for ends, one, values in zip(cloud.raw_box, features, centered, strict=True)
    ]
    tips, turning = turn.feature_axes(), begun * (1 - ramp(time, 0.52, 0.58))
    limits = turn.level(_holding(turn.limits(home, turn.box, turned), tips, turning), 1 - begun)
    first = turn.alike * (1 - turn.laned)
    equal = blend(blend(first, 1, begun), alike(cloud.raw_spreads), units)
    start = [when(units <= 0, *pair) for pair in zip(cloud.labels, cloud.names, strict=True)]
    frame = cloud.frame(in_units(limits), turn.labels(start), equal)

    ids, complete = matrices.sheet_ids, matrices.excerpt.complete
    colors = matrices.by_color(lambda drawn: _sheet_colors(matrices, drawn))
    groups = matrices.by_color(lambda drawn: greyed(_sheet_colors(matrices, drawn)))
    rings = Points(0, 0, color="muted", coloring=groups, ids=ids, symbol="ring", name="original")
    rings = replace(rings, size=2.4 if len(ids) > 30 else None)
    ends = [blend(a, b, lost) for a, b in zip(new, old, strict=True)]
    lines = frame.segments(ends, new, "second", min(0.8, 7 / len(ids) ** 0.5), groups)
    crosses = clouds.new_points(matrices, 0, 0) if cloud.new else None
    # Large data has whole rows only for a sample, so the others leave first.
    whole = turn.scores[: cloud.d]
    # The plane stays if the rebuilt rows lie on it.
    held = when(K <= 1, 0, when(K <= 2, 1, 1 - ramp(time, 0.5, 0.56)))
    others = cloud.points(frame, turn.only_kept(whole), opacity=1 - begun)
    left = when(turn.falls, 1 - begun, 0) * (1 - turn.laned)
    marks: Marks = [
        cloud.plane(frame, in_units(turn.eigenvectors(), 0), held, in_units([0] * cloud.d)),
        *turn.trails(frame, whole, turn.only_kept(whole), left),
        *(turn.reflections(frame, place) if complete else []),
        *(while_seen(1 - begun, mark) for mark in others if not complete),
        while_seen(lost, replace(lines, name="residual")) if len(ids) <= MOST_LINES else None,
        while_seen(lost, frame.points(ends, replace(rings, opacity=lost))),
        frame.points(place, Points(0, 0, ids=ids, coloring=colors, name="reconstruction")),
        while_seen(lost, frame.points(cloud.new_values, crosses)) if crosses else None,
        while_seen(turning, turn.arrows(frame, tips, turning)),
        *turn.out_of_view(frame, 1 - begun),
    ]
    title = by_turns(
        time,
        (0.56, "Turn back, with only what was kept"),
        (0.75, "Return to the original units"),
        last="Original and reconstruction" + f", {len(ids):,} sampled rows" * (not complete),
    )
    return turn.in_lanes(frame.chart(title, marks, cloud.of_fit(clouds.kept_meter)))
