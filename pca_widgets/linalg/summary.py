"""The summary of some rows (count, mean, scatter matrix), and the merge of two summaries."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.linalg.arrays import is_sparse
from pca_widgets.linalg.blocks import Shifter, floats, is_thin, order_of, shifted
from pca_widgets.linalg.byte_products import EXACT_ROWS, MIDDLE, byte_products, holds_bytes
from pca_widgets.linalg.eigen import Floats

Blocks = Callable[[], Iterable[Any]]

MOST_EXACT_ROWS = 2**19
"""Centering bytes takes numbers up to n**2 * 2**14, which must be whole in float64."""


@dataclass(frozen=True)
class Summary:
    """All that PCA needs from ``count`` rows.

    The mean is ``origin + offset``, kept apart because their sum would round away the digits that
    a merge needs when the data lies far from zero. ``scatter`` (p, p) is the sum of the outer
    products of the centered rows.
    """

    count: int
    origin: Floats
    offset: Floats
    scatter: Floats

    @property
    def mean(self) -> Floats:
        return self.origin + self.offset


def merge(first: Summary, second: Summary) -> Summary:
    """The summary of both sets of rows (Chan, Golub and LeVeque, 1979)."""
    if not first.count or not second.count:
        return first if first.count else second
    count = first.count + second.count
    with np.errstate(invalid="ignore", over="ignore"):
        gap = (second.origin - first.origin) + (second.offset - first.offset)
        weighted = gap * np.sqrt(first.count * second.count / count)
        scatter = _outer(weighted)
        scatter += first.scatter
        scatter += second.scatter
        return Summary(count, first.origin, first.offset + gap * (second.count / count), scatter)


def summarize(rows: Any, blocks: Blocks) -> Summary:
    """Summarize ``rows`` (n, p), which each call of ``blocks`` yields a block at a time.

    A value that is not finite makes the result not finite, and the caller looks into it.
    """
    n, p = rows.shape
    if n == 0:
        return Summary(0, np.zeros(p), np.zeros(p), np.zeros((p, p)))
    with np.errstate(invalid="ignore", over="ignore"):
        if is_thin(rows):
            return _summarize_sparse(rows, blocks)
        origin = _near_mean(rows)
        if n * p > 2**17 and _is_near_zero(rows, origin):
            return summarize_shifted(np.zeros(p), map(floats, blocks()))
        if is_sparse(rows) or n > MOST_EXACT_ROWS:
            return summarize_shifted(origin, map(Shifter(origin), blocks()))
        # Splitting off a margin pays only for many rows of many columns.
        if n >= 8 * p >= 2048 and p / 4 < (margin := _margin(rows)).sum() < p:
            return _summarize_by_margin(rows, blocks, origin, margin)
        return _summarize_dense(origin, blocks)


def _summarize_dense(origin: Floats, blocks: Blocks) -> Summary:
    # Narrow rows gain nothing as bytes.
    exact = _summarize_bytes(len(origin), blocks) if len(origin) >= 128 else None
    return exact or summarize_shifted(origin, map(Shifter(origin), blocks()))


def summarize_shifted(origin: Floats, blocks: Iterable[Floats]) -> Summary:
    """Summarize blocks of rows from which ``origin``, a point near their mean, was subtracted."""
    count, sums, products = 0, np.zeros(len(origin)), np.zeros((len(origin),) * 2)
    for block in blocks:
        count += len(block)
        # Unlike @, dot lets other threads run even when its result is small.
        sums += np.dot(np.ones(len(block)), block)
        products += np.dot(block.T, block) if len(origin) < 64 else block.T @ block
    return _centered(count, origin, sums, products)


def _centered(count: int, origin: Floats, sums: Floats, products: Floats) -> Summary:
    # sum (x - mean)(x - mean)' = sum (x - origin)(x - origin)' - count * offset offset'
    products -= _outer(sums / np.sqrt(max(count, 1)))
    return Summary(count, origin, sums / max(count, 1), products)


def _outer(vector: Floats) -> Floats:
    return vector[:, None] * vector


def _near_mean(rows: Any) -> Floats:
    """The mean of rows spread over the whole run; exactly the value, in a constant column."""
    sample = floats(rows[:: max(1, rows.shape[0] // 128)])
    mean: Floats = sample[0] + np.dot(np.ones(len(sample)), sample - sample[0]) / len(sample)
    return mean


def _is_near_zero(rows: Any, mean: Floats) -> bool:
    """Whether the rows lie so well around zero that a shift would save two digits at most."""
    sample = floats(rows[:: max(1, rows.shape[0] // 64)])
    return bool((np.abs(mean) <= 8 * np.abs(sample - mean).mean(axis=0)).all() and sample.min() < 0)


def _margin(rows: NDArray[Any]) -> NDArray[np.bool_]:
    """Columns that are all zero in most rows, as the margin of a picture is; found on a sample."""
    sample = rows[:: len(rows) // 512] != 0
    margin: NDArray[np.bool_] = sample.sum(axis=0) <= 2
    margin &= sample[:, margin].any(axis=1).mean() < 0.3
    return margin


def _summarize_by_margin(
    rows: NDArray[Any], blocks: Blocks, origin: Floats, margin: NDArray[np.bool_]
) -> Summary:
    """Summarize the rows with an empty margin on the other columns only, and the rest in full."""
    p, inner = len(origin), np.flatnonzero(~margin)
    reaching: list[NDArray[np.bool_]] = []
    kept: list[NDArray[np.uint8]] = []

    def inner_blocks() -> Iterator[NDArray[Any]]:
        reaching.clear()
        kept.clear()
        for block in blocks():
            narrow = block.astype(np.uint8, copy=False) if holds_bytes(block) else block
            filled = narrow != 0
            reaching.append(np.logical_and(filled, margin, out=filled).any(axis=1))
            if narrow.dtype == np.uint8:  # Small enough to keep, which spares a scattered read.
                kept.append(narrow[reaching[-1]])
            if order_of(narrow) == "C":  # Pick first along the axis that copies whole runs.
                yield narrow[~reaching[-1]].take(inner, axis=1)
            else:
                yield narrow.T[inner].compress(~reaching[-1], axis=1).T

    small = _summarize_dense(origin[inner], inner_blocks)
    padded = Summary(small.count, np.zeros(p), np.zeros(p), np.zeros((p, p)))
    padded.origin[inner], padded.offset[inner] = small.origin, small.offset
    padded.scatter[np.ix_(inner, inner)] = small.scatter
    others = np.flatnonzero(np.concatenate(reaching))
    if len(kept) == len(reaching):
        rows, others = np.concatenate(kept), np.arange(len(others))
    groups = [others[start : start + EXACT_ROWS] for start in range(0, len(others), EXACT_ROWS)]
    return merge(padded, _summarize_dense(origin, lambda: (rows[group] for group in groups)))


def _summarize_bytes(p: int, blocks: Blocks) -> Summary | None:
    """Summarize whole numbers from 0 to 255 exactly; None if the rows hold anything else."""
    exact = byte_products(p, blocks())
    if exact is None:
        return None
    n, sums, products = exact
    products *= n
    products -= _outer(sums)
    products /= max(n, 1)
    return Summary(n, np.zeros(p), (sums + MIDDLE * n) / max(n, 1), products)


def _summarize_sparse(rows: Any, blocks: Blocks) -> Summary:
    """Summarize with a sparse product, shifting only the columns that are mostly filled.

    In a column that is at least half zeros the mean is no larger than the spread, so taking it
    out after the product cancels at most one bit.
    """
    n, p = rows.shape
    for _ in blocks():  # The caller may be watching them go by.
        pass
    filled = np.flatnonzero(np.bincount(rows.indices, minlength=p) > n / 2)
    origin = np.zeros(p)
    if filled.size:
        origin[filled] = _near_mean(rows[:, filled])
    rows = shifted(rows, origin)
    return _centered(n, origin, floats(rows.sum(axis=0)), (rows.T @ rows).toarray())
