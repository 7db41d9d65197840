"""The axes of a table with no more rows than columns, from its n x n Gram matrix."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from itertools import chain, pairwise, starmap
from typing import Any

import numpy as np

from pca_widgets.linalg.eigen import Floats, complete_axes, descending_eigh, orient
from pca_widgets.linalg.moments import Moments
from pca_widgets.linalg.progress import progress
from pca_widgets.linalg.threads import one_blas_thread, thread_pool

ORTHOGONAL = 1e-5
"""Down to this fraction of the largest eigenvalue, axes come out orthogonal to ten digits."""

THREADED_CELLS = 2**20
"""Below this many numbers, threads only add delay."""

SLAB_CELLS = 2**25
"""The most numbers in one step of the progress bar."""

Share = Callable[[Callable[[slice], Any], int], list[Any]]
"""Cuts a length into runs, and returns a function's result for each run."""


def center(raw: Floats) -> tuple[Moments, Floats]:
    """The moments of ``raw`` (n, p) and its centered rows, which overwrite it if it is writable."""
    n, p = raw.shape
    rows = raw if raw.flags.writeable and raw.flags.c_contiguous else np.empty((n, p))
    with _sharing(n, p) as share:
        mean, squares = np.hstack(share(lambda run: _center(raw[:, run], rows[:, run]), p))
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
    with _sharing(*rows.shape) as share:
        squares, done = _into_axes(rows, inverse_floor, share)
        small = np.flatnonzero(squares[:done] <= floor.max())
        squares[small[squares[small] <= rows[small] ** 2 @ floor]] = 0
        rows[done:] = complete_axes(rows[:done], len(rows) - done)
        share(lambda run: orient(rows[run]), len(rows))
    order = np.argsort(-squares, kind="stable")
    moved = np.flatnonzero(order != np.arange(len(rows)))
    rows[moved] = rows[order[moved]]
    return squares[order], rows


def _into_axes(rows: Floats, inverse_floor: Floats, share: Share) -> tuple[Floats, int]:
    """Turn the first rows into axes. Returns the sums of squares (n,), and how many are axes."""
    squares = np.zeros(len(rows))
    done, end = 0, len(rows)
    while done < end:
        # With rows = U S V', the rows of U' rows are the axes times their singular values.
        active = rows[done:end]
        grams = (share(partial(_gram, slab), slab.shape[1]) for slab in _slabs(active, "Fitting"))
        values, turn = descending_eigh(reduce(np.add, chain.from_iterable(grams)))
        split = int(np.count_nonzero(values > ORTHOGONAL * values[0]))
        turn[:, :split] /= np.sqrt(values[:split])
        for slab in _slabs(active, "Finding axes"):
            share(partial(_turn_in_place, turn.T, slab), slab.shape[1])
        squares[done : done + split] = values[:split]
        done += split
        # What the largest drowned is solved in the next round, unless it is only rounding.
        rest, axes = rows[done:end], rows[:done]
        for _ in range(2):
            rest = rest[rest**2 @ inverse_floor > 1]
            rest -= rest @ axes.T @ axes
        rest = rest[rest**2 @ inverse_floor > 1]
        end = done + len(rest)
        rows[done:end] = rest
    return squares, done


def _center(raw: Floats, rows: Floats) -> Floats:
    n, mean = len(rows), np.zeros(rows.shape[1])
    with np.errstate(invalid="ignore", over="ignore"):
        for given in (raw, rows):
            offset = np.ones(n) @ given / n
            np.subtract(given, offset, out=rows)
            mean += offset
            squares = np.einsum("ij,ij->j", rows, rows)
            # A mean far above the spread leaves its rounding behind, which a second round removes.
            if (n * offset**2 <= 1e6 * squares).all():
                break
    return np.array([mean, squares])


def _slabs(rows: Floats, description: str) -> Iterator[Floats]:
    width = SLAB_CELLS // len(rows)
    starts = range(0, rows.shape[1], width)
    with progress(len(starts), description) as step:
        for start in starts:
            yield rows[:, start : start + width]
            step()


def _gram(rows: Floats, run: slice) -> Floats:
    return rows[:, run] @ rows[:, run].T


def _turn_in_place(turn: Floats, rows: Floats, run: slice) -> None:
    for start in range(run.start, run.stop, 2048):
        block = rows[:, start : min(start + 2048, run.stop)]
        block[:] = turn @ block


@contextmanager
def _sharing(n: int, p: int) -> Iterator[Share]:
    """A thread for each core where the rows are few and long; else BLAS's own threads do better.

    BLAS stays at one thread throughout, since its threads spin on the cores after any use.
    """
    if n > 512 or p < 32 * n or n * p < THREADED_CELLS:
        yield lambda function, length: [function(slice(0, length))]
        return
    with one_blas_thread() as count, thread_pool(count) as pool:

        def share(function: Callable[[slice], Any], length: int) -> list[Any]:
            first, *rest = starmap(slice, pairwise(length * i // count for i in range(count + 1)))
            others = pool.map(function, rest)
            return [function(first), *others]

        yield share
