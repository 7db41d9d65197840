"""Charts of the rows in the plane of two components."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from pca_widgets.core.pca.ellipses import FEWEST_ROWS, LEVEL
from pca_widgets.scene.arrays import padded
from pca_widgets.scene.expressions import Live, Numbers, Numeric
from pca_widgets.scene.marks import Coloring, Ellipses, Marks, Points
from pca_widgets.scene.motion import blend
from pca_widgets.scene.operations import choose, constant, control, join, pick, span, when
from pca_widgets.scene.panels import Axis, Chart, Multiples
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.analysis.supplementary import group_centers
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.tabled_fit import K
from pca_widgets.views.pieces import ORIGIN, block_of, name_axis

#: The most covariances of groups that are sent.
_MOST_MOMENTS = 60_000
#: Two components are drawn at equal aspect if their spreads are within this factor.
MOST_UNEQUAL = 8
NO_ELLIPSES: list[Any] = [None, 0, 0]


def limits(matrices: Matrices, component: Numbers) -> Numeric:
    """The range of a component's scores, with some room."""
    return pick(matrices.score_limits, matrices.slot(component)) * matrices.stretch(component)


def score_axis(matrices: Matrices, component: Numbers, *more: Numbers) -> Axis:
    """A component's axis, wide enough for its scores and for ``more``."""
    ends = limits(matrices, component)
    return Axis(pick(matrices.axis_names, component), span(ends, *more) if more else ends)


def score_points(
    matrices: Matrices, x: Numbers, y: Numbers, scale: Sequence[Numbers] = (1, 1)
) -> list[Points]:
    """The rows and any new rows on two components, each divided by its ``scale``."""
    marks = [clouds.rows(matrices, matrices.score(x) / scale[0], matrices.score(y) / scale[1])]
    if matrices.new_scores is not None:
        new = matrices.signed_new_scores
        across, up = pick(new, x, axis=1) / scale[0], pick(new, y, axis=1) / scale[1]
        marks.append(clouds.new_points(matrices, across, up))
    return marks


def _ellipses(matrices: Matrices, coloring: Coloring, scale: Sequence[Numbers]) -> list[Any]:
    """The groups' ellipses, and how far they reach across and up."""
    if coloring.names is None:
        return NO_ELLIPSES
    groups, (x, y) = len(coloring.names), matrices.plane
    # The covariances of every pair would be large: send the first components and those asked for.
    count = int(np.sqrt(_MOST_MOMENTS // len(matrices.color_names) / groups))
    sent = sorted({*matrices.scored[:count], *matrices.asked})
    means, covariances = matrices.excerpt.group_ellipses(coloring, sent)
    a, b = (choose({one: i for i, one in enumerate(sent)}, c) for c in (x, y))
    sx, sy = matrices.stretch(x) / scale[0], matrices.stretch(y) / scale[1]
    xx, xy, yy = block_of(covariances, a, b)
    centers = pick(means, a) * sx, pick(means, b) * sy
    reach, middles = np.sqrt(np.einsum("ccg->cg", covariances)), np.nan_to_num(means)
    ends = padded((middles - reach).min(axis=1), (middles + reach).max(axis=1), 0.02)
    few = f" (groups of {FEWEST_ROWS}+)" if np.isnan(means).any() else ""
    shape, name = (xx * (sx * sx), xy * (sx * sy), yy * (sy * sy)), f"{LEVEL:.0%} of new rows{few}"
    mark = Ellipses(*centers, *shape, radius=1, color="muted", coloring=coloring, name=name)
    return [mark, pick(ends, a) * sx, pick(ends, b) * sy]


def ellipses(matrices: Matrices, scale: Sequence[Numbers] = (1, 1)) -> Live[list[Any]]:
    """`_ellipses` on the two chosen components, each divided by its ``scale``, if asked for."""
    made = matrices.by_color(lambda one: _ellipses(matrices, one, scale), NO_ELLIPSES)
    return when(control("ellipses"), made, NO_ELLIPSES)


def strip(matrices: Matrices, apart: Numbers = 1) -> Chart:
    """One component, with a lane for each group. At ``apart`` 0, all lie on the middle line."""
    jitter = constant(matrices.excerpt.jitter) / 400

    def lanes(coloring: Coloring | None) -> list[Any]:
        if coloring is None or coloring.names is None:
            return [jitter + 1, Axis("", (0, 2), names=["all rows"]), 0.3, 1]
        axis = name_axis(coloring.names, len(coloring.names))
        return [jitter + coloring.codes + 1, axis, 0.5, len(coloring.names) / 2 + 0.5]

    chosen = matrices.by_color(lanes, lanes(None))
    middle = pick(chosen, 3)
    height = (pick(chosen, 0) - middle) * apart + middle
    marks = [ORIGIN[0], clouds.rows(matrices, matrices.score(0), height)]
    if matrices.new_scores is not None:
        new = matrices.new_scores[:, 0] * pick(matrices.signs, 0)
        lane = np.zeros(len(matrices.new_scores)) + blend(middle, pick(chosen, 2), apart)
        marks.append(clouds.new_points(matrices, new, lane))
    x = score_axis(matrices, 0)
    return Chart("Each row is now one number", x, pick(chosen, 1), marks, zoom=True)


def scores(matrices: Matrices) -> Live[Chart]:
    """The scores on the two chosen components; a strip plot if only one is kept."""
    x, y = matrices.plane
    found = ellipses(matrices)
    marks: Marks = [
        *ORIGIN,
        *score_points(matrices, x, y),
        pick(found, 0),
        *group_centers(matrices),
    ]
    axes = score_axis(matrices, x, pick(found, 1)), score_axis(matrices, y, pick(found, 2))
    # At equal aspect distances are true, but a far smaller component would be a flat line.
    across, up = pick(matrices.roots, x), pick(matrices.roots, y)
    alike = when(across <= up * MOST_UNEQUAL, up <= across * MOST_UNEQUAL, False)
    title = when(alike, "Scores", "Scores, each axis on its own scale")
    return when(K <= 1, strip(matrices), Chart(title, *axes, marks, equal=alike, zoom=True))


def pairs(matrices: Matrices) -> Multiples | None:
    """Every pair of the first few components."""
    count = min(matrices.excerpt.scored, matrices.excerpt.rank, 4)
    if count < 3:
        return None
    axes = [score_axis(matrices, c) for c in range(count)]
    charts = []
    for x, y in combinations(range(count), 2):
        opacity = when(y >= K, 0.25, 1)
        marks = [replace(one, opacity=opacity) for one in score_points(matrices, x, y)]
        charts.append(Chart("", axes[x], axes[y], marks, legend=False))
    rows = [charts[:3], charts[3:]][: count - 2]
    return Multiples(join(f"Every pair of the first {count} components, with ", K, " kept"), rows)
