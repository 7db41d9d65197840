"""The axes of a table with more rows than columns, from its p x p scatter matrix."""

from contextlib import nullcontext
from functools import partial

import numpy as np

from pca_widgets.linalg.blocks import is_squat
from pca_widgets.linalg.eigen import RESOLVED, Floats, graded_eigh, orient
from pca_widgets.linalg.maps import column_projector
from pca_widgets.linalg.moments import Moments
from pca_widgets.linalg.rows import RowSource
from pca_widgets.linalg.threads import one_blas_thread
from pca_widgets.linalg.wide import wide_axes


def tall_axes(
    source: RowSource, moments: Moments, scatter: Floats, scale: Floats
) -> tuple[Floats, Floats]:
    """The sum of squares (p,) along each axis, descending, and the axes (p, p) in rows."""
    p = len(scale)
    varying = moments.varying
    kept = np.flatnonzero(varying)
    terms = moments.squares[kept] / scale[kept] ** 2
    if terms.min() < 1e-16 * terms.max():
        # Rounding in the largest column could hide the smallest. Standardized, none is hidden, and
        # that solution gives p rows with the same scatter matrix as the data, to be solved instead.
        spread = moments.scale(True, 1)
        squares, axes = tall_axes(source, moments, scatter, spread)
        return wide_axes(np.sqrt(squares)[:, None] * axes * spread, moments, scale)

    gram = scatter if kept.size == p else scatter.take(kept, 0).take(kept, 1)
    if (scale != 1).any():
        gram = gram / np.outer(scale[kept], scale[kept])
    # At middling sizes BLAS's threads gain nothing, and on a busy machine they wait for each other.
    middling = 32 < kept.size <= 1024 and not is_squat(*source.shape)
    with one_blas_thread() if middling else nullcontext():
        squares, vectors = graded_eigh(gram)

    # Along an axis where the columns nearly cancel, the scatter matrix has lost the answer to
    # rounding. The rows have not: project them on those axes and summarize that.
    small = np.flatnonzero(squares < RESOLVED * terms.max())
    lost = small[squares[small] < RESOLVED * (terms @ vectors[:, small] ** 2)]
    if lost.size:
        # A dependency often involves few columns, and the weights of the rest are only rounding.
        parts = terms[:, None] * vectors[:, lost] ** 2
        involved = (parts > 1e-26 * parts.sum(axis=0)).any(axis=1)
        columns = kept[involved]
        weights = vectors[np.ix_(involved, lost)] / scale[columns, None]
        make = partial(column_projector, columns, moments.mean[columns], weights)
        again = source.summarize_mapped(make, lost.size)
        squares[lost], turn = graded_eigh(again.scatter)
        vectors[:, lost] = vectors[:, lost] @ turn
        empty = squares[lost] <= moments.rounding_floor(scale)[kept] @ vectors[:, lost] ** 2
        squares[lost[empty]] = 0

    order = np.argsort(-squares, kind="stable")
    axes = vectors.T[order]
    orient(axes)
    if kept.size < p:
        compact, axes = axes, np.zeros((p, p))
        axes[: kept.size, kept] = compact
        axes[np.arange(kept.size, p), ~varying] = 1
    return np.concatenate([squares[order], np.zeros(p - kept.size)]), axes
