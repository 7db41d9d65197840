"""Eigenvectors that are searched for in float32, and then made exact in float64.

A product in float32 takes half the time. One exact product with the vectors that it finds shows
their error. That is so small that rough products can remove it: they err by a share of it.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pca_widgets.linalg.eigen import Floats
from pca_widgets.linalg.krylov import (
    ANGLE,
    ONE_ROUND,
    SPARE,
    Pairs,
    Products,
    Search,
    gaps,
    leading_pairs,
)

ROUNDS = 3
"""The most exact products that are tried before the rough ones are given up."""

type Times = Callable[[Floats], Floats]


def refined_pairs(matrix: Products, rough: Times, count: int, budget: float) -> Pairs | None:
    """As `leading_pairs`, with ``rough`` products in place of most exact ones."""
    # A search with no room for its basis takes another, in which rough errors would not be small.
    if 16 * (count + SPARE) > matrix.size:
        return leading_pairs(matrix, count, budget)
    first = replace(matrix, times=rough, rounding=1e-7, angle=1e-4)
    search = Search(first, np.empty((0, matrix.size)), 0)
    if search.find(count, budget) is None:
        return None
    return _refined(matrix, rough, search.guess, count) or leading_pairs(matrix, count, budget)


def _refined(matrix: Products, rough: Times, guess: Pairs, count: int) -> Pairs | None:
    """The exact pairs that are near ``guess``; None where rough products cannot tell them."""
    error = 0.0
    for _ in range(ROUNDS):
        values, start = guess
        if not _is_clear(values, count):
            break
        images = matrix.times(start)
        # The residuals show the error along these rows. Ten times that allows for other rows.
        error = max(error, 10 * _length_outside(images[:count], start).max())
        times = partial(_corrected, rough, start, images)
        search = Search(replace(matrix, times=times, block=len(start)), start[:0], 0)
        search.run(count, start, np.inf)
        values, vectors = guess = search.guess
        # Only the part of a vector that lies outside the start was multiplied roughly.
        hidden = error * _length_outside(vectors[:count], start) / matrix.trace
        if _is_clear(values, count) and (hidden <= ANGLE * gaps(values, count)).all():
            return values[:count] * matrix.trace, vectors[:count]
    return None


def _is_clear(values: Floats, count: int) -> bool:
    """Whether the last wanted eigenvalue stands well above the rounding of the first."""
    return len(values) > count and bool(values[count - 1] > ONE_ROUND * values[0])


def _corrected(rough: Times, known: Floats, images: Floats, rows: Floats) -> Floats:
    """``rows`` times a symmetric matrix: exact along ``known``, which has these ``images``."""
    if np.array_equal(rows, known):
        return images
    inside = rows @ known.T
    outside = rows - inside @ known
    rest = rough(outside)
    along = outside @ images.T - rest @ known.T
    return np.asarray(inside @ images + rest + along @ known)


def _length_outside(rows: Floats, basis: Floats) -> Floats:
    return np.asarray(np.linalg.norm(rows - rows @ basis.T @ basis, axis=1))
