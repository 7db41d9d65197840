"""The axes of a table with no more rows than columns, from its n x n Gram matrix."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from pca_widgets.linalg.eigen import Floats, complete_axes, descending_eigh, orient
from pca_widgets.linalg.moments import Moments
from pca_widgets.linalg.progress import progress

ORTHOGONAL = 1e-5
"""Down to this fraction of the largest eigenvalue, axes come out orthogonal to ten digits."""

SLAB_CELLS = 2**25
"""The most numbers in one step of the progress bar."""


def center(raw: Floats) -> tuple[Moments, Floats]:
    """The moments of ``raw`` (n, p) and its centered rows, which overwrite it if it is writable."""
    n, p = raw.shape
    rows = raw if raw.flags.writeable and raw.flags.c_contiguous else np.empty((n, p))
    mean = np.zeros(p)
    with np.errstate(invalid="ignore", over="ignore"):
        for given in (raw, rows):
            offset = np.ones(n) @ given / n
            np.subtract(given, offset, out=rows)
            mean += offset
            squares = np.einsum("ij,ij->j", rows, rows)
            # A mean far above the spread leaves its rounding behind, which a second round removes.
            if (n * offset**2 <= 1e6 * squares).all():
                break
    return Moments(n, mean, squares), rows


def wide_axes(rows: Floats, moments: Moments, scale: Floats) -> tuple[Floats, Floats]:
    """The sum of squares (n,) along each axis, descending, and the axes (n, p) in rows.

    The centered ``rows`` (n, p) are overwritten: they become the axes.
    """
    weights = moments.varying / scale
    if (weights != 1).any():
        rows *= weights
    floor = moments.rounding_floor(scale)
    inverse_floor = np.divide(1, floor, out=np.zeros_like(floor), where=moments.varying)
    squares, done = _into_axes(rows, inverse_floor)
    small = np.flatnonzero(squares[:done] <= floor.max())
    squares[small[squares[small] <= rows[small] ** 2 @ floor]] = 0
    rows[done:] = complete_axes(rows[:done], len(rows) - done)
    orient(rows)
    order = np.argsort(-squares, kind="stable")
    moved = np.flatnonzero(order != np.arange(len(rows)))
    rows[moved] = rows[order[moved]]
    return squares[order], rows


def _into_axes(rows: Floats, inverse_floor: Floats) -> tuple[Floats, int]:
    """Turn the first rows into axes. Returns the sums of squares (n,), and how many are axes."""
    squares = np.zeros(len(rows))
    done, end = 0, len(rows)
    while done < end:
        # With rows = U S V', the rows of U' rows are the axes times their singular values.
        active = rows[done:end]
        values, turn = descending_eigh(reduce(np.add, (s @ s.T for s in _slabs(active, "Fitting"))))
        split = int(np.count_nonzero(values > ORTHOGONAL * values[0]))
        turn[:, :split] /= np.sqrt(values[:split])
        for slab in _slabs(active, "Finding axes"):
            for start in range(0, slab.shape[1], 2048):  # In place, a few columns at a time.
                slab[:, start : start + 2048] = turn.T @ slab[:, start : start + 2048]
        squares[done : done + split] = values[:split]
        done += split
        # Rows far shorter than the longest are solved in the next round, at their own scale,
        # unless they are only rounding.
        rest, axes = rows[done:end], rows[:done]
        for _ in range(2):
            rest = rest[rest**2 @ inverse_floor > 1]
            rest -= rest @ axes.T @ axes
        rest = rest[rest**2 @ inverse_floor > 1]
        end = done + len(rest)
        rows[done:end] = rest
    return squares, done


def _slabs(rows: Floats, description: str) -> Iterator[Floats]:
    width = SLAB_CELLS // len(rows)
    starts = range(0, rows.shape[1], width)
    with progress(len(starts), description) as step:
        for start in starts:
            yield rows[:, start : start + width]
            step()
