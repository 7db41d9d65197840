"""The first few axes of a large table, by whichever way costs least."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pca_widgets.linalg.arrays import is_sparse
from pca_widgets.linalg.blocks import order_of
from pca_widgets.linalg.centered import CenteredRows
from pca_widgets.linalg.eigen import RESOLVED, Floats, descending_eigh, orient
from pca_widgets.linalg.krylov import Pairs, Products, leading_pairs
from pca_widgets.linalg.memory import MAX_SHORTER_SIDE
from pca_widgets.linalg.moments import Moments
from pca_widgets.linalg.progress import progress
from pca_widgets.linalg.refined import refined_pairs
from pca_widgets.linalg.rows import RowSource
from pca_widgets.linalg.threads import shared_threads
from pca_widgets.linalg.wide import wide_axes

PASSES = 6
"""About how often the rows are read where the wanted eigenvalues stand clear of the rest."""


def beats_whole_solve(source: RowSource, count: int) -> bool:
    """Whether finding only ``count`` axes saves enough over finding all."""
    n, p = source.shape
    if n > p:
        return p > 256 and count <= p // 4
    return n * p > 2**19 and count <= n // 2


def wants_gram(source: RowSource, count: int) -> bool:
    """Whether the Gram matrix of the shorter side costs less than a search through the rows."""
    return _gram_cost(source) < PASSES * _pass_cost(source, _block(source, count))


def leading_axes(source: RowSource, moments: Moments, scale: Floats, count: int) -> Pairs | None:
    """The sums of squares (count,) along the first axes, and those axes (count, p).

    None where the columns differ so much in size that only the whole solve can tell them.
    """
    n, p = source.shape
    values = source.values
    # Dense data is read in the order in which it is stored. Sparse data is light beside the
    # vectors, so it is read in the way that keeps those short.
    by_column = not source.lazy and (n < p if is_sparse(values) else order_of(values) == "F")
    rows, block = CenteredRows(source, moments, scale, by_column), _block(source, count)
    terms = (moments.squares / scale**2)[moments.varying]
    trace, unlike = terms.sum(), terms.min() < 1e-16 * terms.max()
    del terms  # With very many columns, even one number for each is worth giving back.

    def search(budget: float) -> Pairs | None:
        cost = _pass_cost(source, block)
        with progress(None, "Fitting") as step, shared_threads():
            times = partial(_counted, rows.times, step)
            matrix = Products(times, rows.size, trace, block, cost)
            if not _suits_float32(source, moments):
                return leading_pairs(matrix, count, budget)
            rough = partial(_counted, partial(rows.times, dtype=np.float32), step)
            return refined_pairs(matrix, rough, count, budget)

    found = None
    if moments.scatter is None and not wants_gram(source, count):
        found = search(_gram_cost(source))
    if found is None:
        short = CenteredRows(source, moments, scale, by_column=n <= p)
        found = _of_matrix(short.gram() if n <= p else _scatter(source, moments, scale), count)
        # Forming the matrix rounds away what is far below its largest eigenvalue.
        if found[0][-1] > RESOLVED * found[0][0]:
            rows = short
        else:
            found = search(np.inf)
    assert found is not None
    squares, vectors = found
    if squares[-1] < 1e-19 * squares[0] and unlike:
        return None
    if rows.by_column:
        combined = rows.combined(vectors)
        del rows
        return wide_axes(combined, moments, scale)
    squares[squares <= np.einsum("ij,ij,j->i", vectors, vectors, moments.rounding_floor(scale))] = 0
    order = np.argsort(-squares, kind="stable")
    orient(vectors)
    return squares[order], vectors[order]


def _suits_float32(source: RowSource, moments: Moments) -> bool:
    """Whether the rows are an array of float32, which can also hold their sums of squares."""
    if not (isinstance(source.values, np.ndarray) and source.values.dtype == np.float32):
        return False
    sizes = (moments.std(moments.count) + np.abs(moments.mean))[moments.varying]
    return bool(sizes.min() > 1e-9 and sizes.max() < 1e9)


def _counted(times: Callable[[Floats], Floats], step: Callable[[], object], rows: Floats) -> Floats:
    step()
    return times(rows)


def _scatter(source: RowSource, moments: Moments, scale: Floats) -> Floats:
    scatter = source.summarize().scatter if moments.scatter is None else moments.scatter
    weights = moments.varying / scale
    return scatter if (weights == 1).all() else scatter * weights * weights[:, None]


def _of_matrix(gram: Floats, count: int) -> Pairs:
    """The leading pairs of a matrix that is at hand."""
    size, block = len(gram), 8 if count < 32 else 16
    cost = size**2 * (40.0 + 2 * block)
    matrix = Products(lambda rows: rows @ gram, size, float(np.trace(gram)), block, cost, RESOLVED)
    if size > 8 * count + 100 and (found := leading_pairs(matrix, count)):
        return found
    values, vectors = descending_eigh(gram)
    return values[:count], vectors.T[:count].copy()


def _block(source: RowSource, count: int) -> int:
    """How many vectors to multiply in a pass. A few cost little more than reading the rows."""
    if source.lazy:
        return count + 16
    return 2 if is_sparse(source.values) else 8 if count <= 12 else 16 if count < 24 else 32


def _pass_cost(source: RowSource, block: int) -> float:
    """As how many multiplications of a large product one pass over the rows takes as long."""
    n, p = source.shape
    if is_sparse(source.values):
        return float(source.values.nnz) * 100 * block
    return float(n) * p * ((700 if source.lazy else 60) + 6 * block)


def _gram_cost(source: RowSource) -> float:
    n, p = source.shape
    out_of_reach = (
        is_sparse(source.values) or (source.lazy and n <= p) or min(n, p) > MAX_SHORTER_SIDE
    )
    return np.inf if out_of_reach else float(n) * p * min(n, p)
