"""The axes of a table with no more rows than columns, from its n x n Gram matrix."""

import numpy as np

from pca_widgets.core.eigen import Floats, complete_axes, descending_eigh
from pca_widgets.core.fitting.moments import Moments

ORTHOGONAL = 1e-5
"""Down to this fraction of the largest eigenvalue, axes come out orthogonal to ten digits."""


def center_in_place(rows: Floats) -> Moments:
    """Center ``rows`` (n, p), and return their moments."""
    first = rows[0].copy()
    with np.errstate(invalid="ignore", over="ignore"):
        rows -= first  # This leaves exact zeros in a constant column, and no large offset in any.
        offset = np.ones(len(rows)) @ rows / len(rows)
        rows -= offset
        return Moments(len(rows), first + offset, np.einsum("ij,ij->j", rows, rows))


def wide_axes(rows: Floats, moments: Moments, scale: Floats) -> tuple[Floats, Floats]:
    """The sum of squares (n,) along each axis, descending, and the axes (n, p) in rows.

    The centered ``rows`` (n, p) are overwritten: they become the axes.
    """
    n = len(rows)
    weights = moments.varying / scale
    if (weights != 1).any():
        rows *= weights
    noise = moments.noise(scale)
    loudness = np.divide(1, noise, out=np.zeros_like(noise), where=moments.varying)
    squares = np.zeros(n)
    done, end = 0, n
    while done < end:
        # With rows = U S V', the rows of U' rows are the axes times their singular values.
        active = rows[done:end]
        values, turn = descending_eigh(active @ active.T)
        split = int(np.count_nonzero(values > ORTHOGONAL * values[0]))
        turn[:, :split] /= np.sqrt(values[:split])
        _turn_in_place(active, turn.T)
        squares[done : done + split] = values[:split]
        done += split
        # What the largest drowned is solved in the next round, unless it is only rounding.
        rest, axes = rows[done:end], rows[:done]
        for _ in range(2):
            rest = rest[rest**2 @ loudness > 1]
            rest -= rest @ axes.T @ axes
        rest = rest[rest**2 @ loudness > 1]
        end = done + len(rest)
        rows[done:end] = rest
    small = np.flatnonzero(squares[:done] <= noise.max())
    squares[small[squares[small] <= rows[small] ** 2 @ noise]] = 0
    rows[done:] = complete_axes(rows[:done], n - done)
    order = np.argsort(-squares, kind="stable")
    moved = np.flatnonzero(order != np.arange(n))
    rows[moved] = rows[order[moved]]
    return squares[order], rows


def _turn_in_place(rows: Floats, turn: Floats) -> None:
    for start in range(0, rows.shape[1], 2048):
        block = rows[:, start : start + 2048]
        block[:] = turn @ block
