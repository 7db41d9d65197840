"""The axes of a table with more rows than columns, from its p x p scatter matrix."""

from functools import partial

import numpy as np

from pca_widgets.core.eigen import RESOLVED, Floats, graded_eigh
from pca_widgets.core.fitting.maps import projector
from pca_widgets.core.fitting.moments import Moments
from pca_widgets.core.fitting.source import Source


def tall_axes(
    source: Source, moments: Moments, scatter: Floats, scale: Floats
) -> tuple[Floats, Floats]:
    """The sum of squares (p,) along each axis, descending, and the axes (p, p) in rows."""
    p = len(scale)
    varying = moments.varying
    kept = np.flatnonzero(varying)
    gram = scatter[kept][:, kept]
    gram /= scale[kept, None]
    gram /= scale[kept]
    squares, vectors = graded_eigh(gram)

    # Along an axis where the columns nearly cancel, the scatter matrix has lost the answer to
    # rounding. The rows have not: project them on those axes and summarize that.
    lost = np.flatnonzero(squares < RESOLVED * (gram.diagonal() @ vectors**2))
    if lost.size:
        weights = np.zeros((p, lost.size))
        weights[kept] = vectors[:, lost] / scale[kept, None]
        again = source.summarize_mapped(partial(projector, moments.mean, weights), lost.size)
        squares[lost], turn = graded_eigh(again.scatter)
        vectors[:, lost] = vectors[:, lost] @ turn
        empty = squares[lost] <= moments.noise(scale)[kept] @ vectors[:, lost] ** 2
        squares[lost[empty]] = 0

    order = np.argsort(-squares, kind="stable")
    columns = np.zeros((p, p))
    columns[kept, : kept.size] = vectors[:, order]
    columns[~varying, np.arange(kept.size, p)] = 1
    return np.concatenate([squares[order], np.zeros(p - kept.size)]), columns.T
