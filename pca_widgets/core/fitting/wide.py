"""The axes of a table with no more rows than columns, from its n x n Gram matrix."""

from functools import reduce

import numpy as np

from pca_widgets.core.eigen import Floats, complete_axes, descending_eigh
from pca_widgets.core.fitting.moments import Moments
from pca_widgets.core.threads import thread_count, thread_map

THREADED_CELLS = 2**20

ORTHOGONAL = 1e-5
"""Down to this fraction of the largest eigenvalue, axes come out orthogonal to ten digits."""


def center_in_place(rows: Floats) -> Moments:
    """Center ``rows`` (n, p), and return their moments."""
    n = len(rows)
    mean, squares = rows[0].copy(), np.empty(rows.shape[1])

    def center(columns: slice) -> None:
        strip = rows[:, columns]
        with np.errstate(invalid="ignore", over="ignore"):
            strip -= mean[columns]  # The first row: this leaves exact zeros in a constant column.
            offset = strip.sum(axis=0) / n
            strip -= offset
            mean[columns] += offset
            squares[columns] = np.einsum("ij,ij->j", strip, strip)

    thread_map(center, _strips(rows), "Centering")
    return Moments(n, mean, squares)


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
        values, turn = descending_eigh(_gram(active))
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


def _strips(rows: Floats) -> list[slice]:
    """The columns in equal runs, one for each thread, or in one run if threads would not pay."""
    n, p = rows.shape
    count = min(thread_count(), p // (4 * n) + 1) if rows.size > THREADED_CELLS else 1
    return [slice(p * i // count, p * (i + 1) // count) for i in range(count)]


def _gram(rows: Floats) -> Floats:
    parts = thread_map(lambda strip: rows[:, strip] @ rows[:, strip].T, _strips(rows), "Fitting")
    return reduce(np.add, parts)


def _turn_in_place(rows: Floats, turn: Floats) -> None:
    def apply(columns: slice) -> None:
        strip = rows[:, columns]
        for start in range(0, strip.shape[1], 1024):
            block = strip[:, start : start + 1024]
            block[:] = turn @ block

    thread_map(apply, _strips(rows), "Fitting")
