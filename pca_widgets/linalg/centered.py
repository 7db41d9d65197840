"""Products with centered and scaled rows, which are never formed as a whole."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pca_widgets.linalg.arrays import is_sparse
from pca_widgets.linalg.blocks import floats, order_of, shifted
from pca_widgets.linalg.eigen import Floats
from pca_widgets.linalg.moments import Moments
from pca_widgets.linalg.rows import RowSource
from pca_widgets.linalg.threads import thread_count, thread_map

FAR = 100
"""A column whose mean is this many times its spread is shifted before any product."""

SMALL_PRODUCT = 10**6
"""Up to so many multiplications, the numbers stay in the cache and BLAS does not rearrange them."""


def column_moments(source: RowSource) -> Moments:
    """Each column's mean and squares, with no scatter matrix; not finite if a value is not."""
    n, p = source.shape
    origin = np.zeros(p)
    with np.errstate(invalid="ignore", over="ignore"):
        for _ in range(2):
            sums, squares = source.total(partial(_power_sums, origin))
            moments = Moments(n, origin + sums / n, np.maximum(squares - sums**2 / n, 0))
            # A mean far above the spread has cancelled the spread's digits, so measure from there.
            origin, source = _origin(moments), source.unchecked()
            if not (origin.any() and np.isfinite(squares).all()):
                break
    return moments


def _origin(moments: Moments) -> Floats:
    far = np.abs(moments.mean) > FAR * np.sqrt(moments.squares / moments.count)
    return np.where(far, moments.mean, 0)


def _power_sums(origin: Floats, block: Any) -> Floats:
    """The sums (2, p) of ``block - origin`` and of its squares."""
    sums = np.zeros((2, len(origin)))
    with np.errstate(invalid="ignore", over="ignore"):
        if is_sparse(block):
            block = shifted(block, origin)
            for row, values in zip(sums, (block.data, block.data**2), strict=True):
                row += np.bincount(block.indices, values, len(origin))
            return sums
        lines = _Lines.of(block, origin, order_of(block) == "F")
        for place, tile in lines.tiles(max(8, 2**17 // lines.values.shape[1])):
            rows, columns = (tile.T, place) if lines.are_columns else (tile, slice(None))
            sums[0, columns] += np.dot(np.ones(len(rows)), rows)
            sums[1, columns] += np.einsum("ij,ij->j", rows, rows)
    return sums


@dataclass(frozen=True)
class _Lines:
    """Some rows, or some columns, of the data, one in each row of ``values``.

    Sparse ones have had ``origin`` taken off. Dense ones have it taken off a tile at a time.
    """

    values: Any
    origin: Floats
    are_columns: bool
    #: Where the first of them stands in the data.
    start: int = 0

    @staticmethod
    def of(data: Any, origin: Floats, by_column: bool, run: slice = slice(0, None)) -> _Lines:
        """This ``run`` of the data's rows, or of its columns."""
        part = data[:, run] if by_column else data[run]
        if is_sparse(data):
            part = shifted(part, origin[run] if by_column else origin)
            return _Lines(part.T.tocsr() if by_column else part, origin, by_column, run.start)
        return _Lines(part.T if by_column else part, origin, by_column, run.start)

    def tiles(self, step: int, dtype: DTypeLike = np.float64) -> Iterator[tuple[slice, Any]]:
        """Runs of ``step`` lines in this type, each with its place in the data."""
        count, moved = self.values.shape[0], self.origin.any()
        # One buffer serves every copy, as fresh memory of this size would cost more than the copy.
        buffer = np.empty_like(self.values[:step], dtype=dtype, subok=False)
        origin = self.origin.astype(dtype)
        for first in range(0, count, step):
            tile = self.values[first : first + step]
            place = slice(self.start + first, self.start + first + len(tile))
            if moved or tile.dtype != dtype:
                buffer[: len(tile)] = tile
                tile = buffer[: len(tile)]
            if moved:
                tile -= origin[place, None] if self.are_columns else origin
            yield place, np.asarray(tile)

    @cached_property
    def _turned(self) -> Any:
        return self.values.T

    def gram_product(self, vectors: Floats, change: Callable[[Floats, slice], None]) -> Floats:
        """``(lines @ vectors.T).T @ lines``, with ``change`` made to the product in between.

        It is computed in the type of ``vectors``.
        """
        if is_sparse(self.values):
            # SciPy multiplies one vector four times as fast as two.
            between = np.array([self.values @ vector for vector in vectors])
            change(between.T, slice(self.start, self.start + between.shape[1]))
            return np.array([self._turned @ row for row in between])
        images, columns = np.zeros(vectors.shape, vectors.dtype), np.ascontiguousarray(vectors.T)
        step = SMALL_PRODUCT // (max(len(vectors), 8) * self.values.shape[1])
        # With fewer lines than this, adding up the images would cost more than making them.
        step = step if step >= max(12, len(vectors)) else 128
        for place, tile in self.tiles(step, vectors.dtype):
            # Unlike @, dot lets other threads run even when its result is small.
            between = np.dot(tile, columns)
            change(between, place)
            images += np.dot(between.T, tile)
        return images


class CenteredRows:
    """Z = (rows - mean) / scale, of shape (n, p), read by rows or ``by_column``.

    Read by rows, it multiplies by ZᵀZ (p, p), and by columns by ZZᵀ (n, n). Both have the same
    eigenvalues, and either takes one reading of the data.
    """

    def __init__(self, source: RowSource, moments: Moments, scale: Floats, by_column: bool) -> None:
        self.source, self.by_column = source, by_column
        self.size = source.shape[0 if by_column else 1]
        self._weights = moments.varying / scale
        self._origin = _origin(moments) * moments.varying
        if source.values.dtype == np.float32:  # So that it comes off alike in either type.
            self._origin = floats(self._origin.astype(np.float32))
        self._mean = moments.mean

    @cached_property
    def _offset(self) -> Floats:
        """What is left of the mean, which is small enough to take off after a product."""
        return self._mean - self._origin

    @cached_property
    def _parts(self) -> list[_Lines]:
        lines, count = self.source.shape[self.by_column], thread_count()
        edges = [lines * i // count for i in range(count + 1)]
        part = partial(_Lines.of, self.source.values, self._origin, self.by_column)
        return [part(slice(start, stop)) for start, stop in pairwise(edges)]

    def times(self, vectors: Floats, dtype: DTypeLike = np.float64) -> Floats:
        """``vectors`` (b, size) times ZᵀZ or ZZᵀ, computed in this type."""
        if self.by_column:
            # Centering the vectors before and after is the same as centering every column.
            centered = vectors - vectors.mean(axis=1, keepdims=True)
            work = partial(_by_columns, centered.astype(dtype, copy=False), self._weights)
            images = floats(reduce(np.add, thread_map(work, self._parts)))
            return images - images.mean(axis=1, keepdims=True)
        work = partial(_by_rows, (vectors * self._weights).astype(dtype, copy=False), self._offset)
        if self.source.lazy:
            images = self.source.total(partial(_on_block, work, self._origin))
        else:
            images = reduce(np.add, thread_map(work, self._parts))
        return images * self._weights

    def gram(self) -> Floats:
        """ZZᵀ (n, n), for dense data that is read by columns."""

        def one(lines: _Lines) -> Floats:
            gram = np.zeros((self.size, self.size))
            step = max(1024, self.size)
            buffer = np.empty_like(lines.values[:step], dtype=np.float64, subok=False)
            for place, tile in lines.tiles(step):
                tile = np.subtract(tile, self._offset[place, None], out=buffer[: len(tile)])
                if ((weights := self._weights[place, None]) != 1).any():
                    tile *= weights
                gram += tile.T @ tile
            return gram

        return reduce(np.add, thread_map(one, self._parts))

    def combined(self, vectors: Floats) -> Floats:
        """``vectors`` (k, n) times the centered rows, not scaled: (k, p). It reads by columns."""
        vars(self).pop("_parts", None)  # Of sparse data they are a copy, which is needed no more.
        out = np.zeros((len(vectors), len(self._weights)))
        centered = vectors - vectors.mean(axis=1, keepdims=True)

        def fill(lines: _Lines) -> None:
            for place, tile in lines.tiles(max(64, 2**17 // self.size)):
                out[:, place] = np.dot(centered, tile.T)

        if not is_sparse(values := self.source.values):
            thread_map(fill, self._parts)
            return out
        # A few rows and one vector at a time, so that nothing large is held beside the result.
        step = self.size // 16 + 1
        for start in range(0, self.size, step):
            columns = shifted(values[start : start + step], self._origin).T
            for row, vector in zip(out, centered, strict=True):
                row += columns @ vector[start : start + step]
        return out


def _on_block(work: partial[Floats], origin: Floats, block: Any) -> Floats:
    return work(_Lines.of(block, origin, False))


def _by_rows(vectors: Floats, offset: Floats, lines: _Lines) -> Floats:
    of_mean, sums = (vectors @ offset).astype(vectors.dtype), np.zeros(len(vectors))

    def center(scores: Floats, _: slice) -> None:
        scores -= of_mean
        sums[:] += np.dot(np.ones(len(scores), scores.dtype), scores)

    return lines.gram_product(vectors, center) - sums[:, None] * offset


def _by_columns(vectors: Floats, weights: Floats, lines: _Lines) -> Floats:
    def weigh(sums: Floats, place: slice) -> None:
        sums *= weights[place, None] ** 2

    return lines.gram_product(vectors, weigh)
