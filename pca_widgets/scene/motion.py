"""Expressions for pictures that move: timing, a camera, and a path between two views.

A *view* is a list of perpendicular unit directions, one for each axis of the picture. A direction
is a vector of weights, so a frame of a turn is a weighted sum of columns that Python has sent.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from pca_widgets.scene.expressions import Expr, Live, Numbers, Numeric, Vector
from pca_widgets.scene.operations import pick, stack, when

type Function = Literal["sqrt", "cos", "sin", "atan2", "pow", "abs", "ceil", "min", "max"]
#: The time that a mirror image adds to a turn, where a spin or a tilt takes 1.
_MIRRORING = 0.7


def moving[T](name: str, value: Live[T]) -> Expr[T]:
    """``value``, or in the browser whatever is on its way there under this name."""
    return Expr("moving", (name, value))


def of(function: Function, *numbers: Numbers) -> Numeric:
    """A function of single numbers, under the name that it has in NumPy and in JavaScript."""
    return Expr("math", (function, *numbers))


def ramp(time: Numbers, start: Numbers, stop: Numbers) -> Numeric:
    """0 up to ``start`` and 1 from ``stop``, with a gentle beginning and end between them."""
    return Expr("ramp", (time, start, stop))


def blend(first: Vector, last: Vector, part: Numbers) -> Numeric:
    """What lies ``part`` of the way from ``first`` to ``last``; exactly these at 0 and 1."""
    return Expr("blend", (first, last, part))


def mix(weights: Vector, *vectors: Vector) -> Numeric:
    """The sum of some vectors or numbers, each times its weight. A weight of 0 costs nothing."""
    return Expr("mix", (weights, *vectors))


def dot(left: Vector, right: Vector) -> Numeric:
    """The sum of two vectors' products."""
    return Expr("dot", (left, right))


def chain(*vectors: Vector) -> Numeric:
    """Vectors and numbers, end to end."""
    return Expr("chain", vectors)


def camera(azimuth: Numeric, elevation: Numeric) -> list[Numeric]:
    """The directions to the right, up, and towards an eye that looks at three axes.

    With both angles at 0 degrees these are the three axes themselves. The eye moves to the right
    by ``azimuth``, and up by ``elevation``.
    """
    around, up = azimuth * (math.pi / 180), elevation * (math.pi / 180)
    right = stack(of("cos", around), 0, -1 * of("sin", around))
    ahead, top = stack(of("sin", around), 0, of("cos", around)), np.array([0.0, 1, 0])
    return [right, *reversed(_spun(ahead, top, up))]


def _spun(first: Numbers, second: Numbers, angle: Numbers) -> tuple[Numeric, Numeric]:
    """Two perpendicular directions, with the first turned by ``angle`` towards the second."""
    cos, sin = of("cos", angle), of("sin", angle)
    return mix([cos, sin], first, second), mix([cos, -1 * sin], second, first)


def tilted(start: Numbers, end: Numbers, cosine: Numbers, part: Numeric) -> Numeric:
    """The unit direction ``part`` of the way between two others, whose cosine is not negative."""
    length = of("sqrt", 1 - 2 * part * (1 - part) * (1 - of("min", cosine, 1)))
    return blend(start, end, part) / length


class Path(NamedTuple):
    """A frame of a turn: its ``view``, and how far each axis has ``arrived``, from 0 to 1."""

    view: list[Numbers]
    arrived: list[Numeric]
    #: Whether the last axis goes by the spare direction. It is known once the others have arrived.
    detour: Expr[bool]
    #: From 0 to 1 while the picture is mirrored along its last axis, which happens at 1/2.
    mirrored: Numeric


def path(
    cosines: Sequence[Numbers], part: Numeric, variance: Callable[[Numbers], Numeric], *, flat: bool
) -> Path:
    """The turn from one view of d axes to another, ``part`` of the way along.

    Each direction has 2d + 1 weights: on the first view's axes, on the last's, and on a spare
    direction that is perpendicular to the last view. ``cosines`` has a vector for each of the last
    d + 1, with its cosine to each of the first view's axes. If both views span the same space, the
    turn is ``flat`` and needs no time to tilt. ``variance`` gives that along any direction.

    The axes arrive one by one. The view first spins within itself, until the axis that is next lies
    along its goal's shadow. The other axes are then perpendicular to that goal, and stay still
    while this one tilts to it. So every frame is an orthogonal view and looks like a solid being
    turned; and if the goals are the leading eigenvectors, the variance in view never falls.

    If one view is the other's mirror image, the last axis points away from its goal, and must pass
    through a direction that is perpendicular to it. The next eigenvector is the best of those, so
    it goes by the spare one. If even that would lose variance, no turn can help: the axis tilts to
    its goal's opposite, and the picture is then mirrored in one step.
    """
    d = len(cosines) - 1
    units = np.eye(2 * d + 1)
    view: list[Numbers] = list(units[:d])
    *goals, spare = (chain(cosine, units[d + j, d:]) for j, cosine in enumerate(cosines))
    tilt = 0.01 if flat else 1.0
    # The determinant's sign tells whether one view is the other's mirror image.
    whole = d - 1 + d * tilt + when(_determinant(cosines[:d]) <= -1e-12, _MIRRORING, 0)
    time, arrived = part * whole, []
    for j, goal in enumerate(goals[:-1]):
        now = j * (1 + tilt)
        view = _aimed(view, j, goal, ramp(time, now, now + 1))
        arrived.append(ramp(time, now + 1, now + 1 + tilt))
        view[j] = tilted(view[j], units[d + j], dot(view[j], goal), arrived[j])
    now = (d - 1) * (1 + tilt)
    last, way = view[-1], ramp(time, now, whole)
    cosine, aside = dot(last, goals[-1]), dot(last, spare)
    sign, away = when(aside <= -1e-12, -1, 1), cosine <= -1e-12
    halfway = tilted(last, units[-1] * sign, aside * sign, of("min", way * 2, 1))
    around = tilted(halfway, units[-2], 0, of("max", way * 2 - 1, 0))
    gains = variance(last) <= variance(units[-1])
    mirrored = when(away, when(gains, 0, ramp(time, whole - _MIRRORING, whole)), 0)
    opposite = tilted(last, -units[-2], -1 * cosine, ramp(time, now, now + tilt))
    reflected = opposite * when(mirrored >= 0.5, -1, 1)
    view[-1] = when(away, when(gains, around, reflected), tilted(last, units[-2], cosine, way))
    swings = when(away, when(gains, 1, 0), 0) >= 1
    return Path(view, [*arrived, way], swings, mirrored)


def _aimed(view: list[Numbers], j: int, goal: Numbers, part: Numeric) -> list[Numbers]:
    """The view, spun ``part`` of the way to where no axis after the j-th sees any of ``goal``."""
    now, then = list(view), list(view)
    for i in range(j + 1, len(view)):
        angle = of("atan2", dot(then[i], goal), dot(then[j], goal))
        then[j], then[i] = _spun(then[j], then[i], angle)
        now[j], now[i] = _spun(now[j], now[i], angle * part)
    return now


def _determinant(rows: Sequence[Numbers], columns: Sequence[int] | None = None) -> Numeric:
    columns = range(len(rows)) if columns is None else columns
    if len(rows) == 1:
        return pick(rows[0], columns[0])
    others = [[other for other in columns if other != one] for one in columns]
    minors = [_determinant(rows[1:], rest) for rest in others]
    return dot([pick(rows[0], one) * (-1) ** i for i, one in enumerate(columns)], minors)
