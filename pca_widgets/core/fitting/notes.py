"""Plain sentences about what a fit found in the data."""

import numpy as np

from pca_widgets.core.eigen import Floats
from pca_widgets.core.fitting.solve import Solution
from pca_widgets.text.phrases import joined, listed, quoted

DOMINANT_SHARE = 0.9
"""A column with this share of the unscaled variance is pointed out."""


def fit_notes(solution: Solution) -> tuple[str, ...]:
    """Notes on constant columns, a dominant column, deficient rank and tied eigenvalues."""
    notes = (_constant(solution), _dominant(solution), _rank(solution), _ties(solution.eigenvalues))
    return tuple(note for note in notes if note)


def _constant(solution: Solution) -> str | None:
    columns = np.flatnonzero(~solution.moments.varying)
    if not columns.size:
        return None
    names = listed([solution.table.feature_names[j] for j in columns], 4)
    ending = " and cannot be standardized." if solution.standardize else "."
    if columns.size == 1:
        return f"Column {names} is constant, so it adds no variance{ending}"
    return f"{columns.size:,} columns are constant ({names}), so they add no variance{ending}"


def _dominant(solution: Solution) -> str | None:
    moments = solution.moments
    shares = moments.squares / moments.squares.sum()
    if solution.standardize or moments.varying.sum() < 2 or shares.max() < DOMINANT_SHARE:
        return None
    name = quoted(solution.table.feature_names[shares.argmax()])
    share = "over 99.9%" if shares.max() > 0.999 else f"{shares.max():.1%}"
    return (
        f"Column {name} holds {share} of the variance, so it dominates PC1. "
        "If the columns are in different units, use standardize=True."
    )


def _rank(solution: Solution) -> str | None:
    rank, m = np.count_nonzero(solution.eigenvalues), len(solution.eigenvalues)
    n, varying = solution.moments.count, solution.moments.varying.sum()
    if rank == m:
        return None
    if rank == varying:
        reason = "constant columns add no direction"
    elif rank == n - 1:
        reason = f"{n:,} centered rows span no more directions than that"
    else:
        reason = "some columns are combinations of others"
    rest = "eigenvalue is" if m - rank == 1 else f"{m - rank:,} eigenvalues are"
    return f"The data has rank {rank:,}, because {reason}: the last {rest} 0."


def _ties(eigenvalues: Floats) -> str | None:
    values = eigenvalues[eigenvalues > 0]
    close = values[1:] > values[:-1] * (1 - 1e-9)
    if not close.any():
        return None
    # Each run of ties starts where `close` turns true, and ends where it turns false.
    runs = np.flatnonzero(np.diff(close, prepend=False, append=False)).reshape(-1, 2) + 1
    groups = [f"PC{a} {'and' if b == a + 1 else 'to'} PC{b}" for a, b in runs]
    others = f" (as do {joined(groups[1:], 2)})" if len(groups) > 1 else ""
    return (
        f"{groups[0]} have equal eigenvalues{others}, so their axes are not unique: "
        "any rotation of them fits as well."
    )
