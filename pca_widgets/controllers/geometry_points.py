"""The points of `GeometryWidget`: what counts as points, and which row each one is."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.linalg.arrays import unmasked
from pca_widgets.text.phrases import counted
from pca_widgets.views.geometry.measures import frame_for

MAX_POINTS = 2000


def as_points(value: Any) -> tuple[tuple[float, ...], ...]:
    """Tuples, since a list that was changed in place would never reach the browser."""
    try:
        points = np.asarray(unmasked(value), dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"points must be (x, y) pairs of numbers: {error}") from None
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"points must be (x, y) pairs, of shape (n, 2); got {points.shape}.")
    if not 2 <= len(points) <= MAX_POINTS:
        count = counted(len(points), "point")
        raise ValueError(f"points must hold from 2 to {MAX_POINTS:,} points; got {count}.")
    # Squares of these, and their sums, neither overflow nor vanish.
    if (bad := np.flatnonzero(~(abs(points) < 1e150).all(axis=1))).size:
        raise ValueError(
            f"points must be finite and below 1e150; point {bad[0] + 1} is {points[bad[0]]}."
        )
    if np.ptp(points, axis=0).max() < 1e-150:
        raise ValueError("points are all in one place. PCA needs at least two that differ.")
    return tuple(map(tuple, points.tolist()))


def edited(start: dict[str, Any], points: Any, rows: Any, heading: Any) -> dict[str, Any]:
    """The traits that differ from ``start`` when the widget opens on edited points."""
    points = start["points"] if points is None else as_points(points)
    if rows is None:
        rows = matched(points, start["points"], start["_rows"])
    elif np.shape(rows) != (len(points),):
        raise ValueError(f"rows must hold one number for each of the {len(points):,} points.")
    elif not np.isin(rows, range(len(start["points"]) + 1)).all():
        raise ValueError(f"Each of rows must be a whole number from 0 to {len(start['points'])}.")
    if heading is None:
        heading = start["_heading"]
    elif not (isinstance(heading, Real) and np.isfinite(float(heading))):
        raise ValueError(f"heading must be a number of degrees; got {heading!r}.")
    return {
        "points": points,
        "_rows": tuple(map(int, rows)),
        "_heading": float(heading),
        "_frame": frame_for(np.array(points)),
    }


def matched(new: Any, old: Any, rows: tuple[int, ...]) -> tuple[int, ...]:
    """The row of each new point: that of an equal old point, or else of one that has moved."""
    places: dict[Any, list[int]] = {}
    for place, point in enumerate(old):
        places.setdefault(point, []).append(place)
    found = [places[point].pop(0) if places.get(point) else None for point in new]
    moved = {place for left in places.values() for place in left} if len(new) == len(old) else ()
    return tuple(
        rows[place] if place is not None else rows[i] if i in moved else 0
        for i, place in enumerate(found)
    )


def carried(column: NDArray[Any] | None, rows: NDArray[Any], added: Any) -> NDArray[Any] | None:
    """Each point's entry in a column of the starting table."""
    if column is None:
        return None
    entries: NDArray[Any] = column[rows - 1]
    if rows.all():
        return entries
    if added is None and column.dtype.kind in "fiu":
        return np.where(rows > 0, entries, np.nan)
    return np.where(rows > 0, entries.astype(object), added)
