"""The largest eigenvalues of a symmetric matrix that is known only by its products.

This is block Lanczos with thick restarts (Wu and Simon, 2000). SciPy's solvers multiply one vector
at a time, or converge too slowly, and the browser has no SciPy.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pca_widgets.linalg.eigen import Floats, complete_axes, descending_eigh

type Pairs = tuple[Floats, Floats]
"""Eigenvalues (k,), descending, and their eigenvectors (k, size) in rows."""
type Progress = tuple[float, float]
"""What a search has cost so far, and its worst residual over the one that is allowed."""

ANGLE = 1e-6
"""The largest error of an eigenvector, in radians. Its eigenvalue's is about the square of this."""
TIED = 1e-4
"""Eigenvalues within this share of each other have no axes of their own to be exact about."""
ONE_ROUND = 1e-5
"""Eigenvalues below this share of the largest are found in a later round, at their own scale."""
SPARE = 4
"""The pairs past the wanted ones that a later search needs, to tell the last from the next."""


@dataclass(frozen=True)
class Products:
    """A matrix (size, size) with no negative eigenvalue; ``times(rows)`` is ``rows @ matrix``.

    It is best given ``block`` rows at a time, which takes as long as ``cost`` multiplications.
    """

    times: Callable[[Floats], Floats]
    size: int
    #: The sum of its eigenvalues. The search divides by it, so that no square overflows.
    trace: float
    block: int
    cost: float
    #: Below this share of the largest, an eigenvalue is only the rounding of the products.
    zero_below: float = 1e-23
    #: How exact a product is, as a share of the largest eigenvalue.
    rounding: float = 1e-14
    #: The largest error of an eigenvector, in radians.
    angle: float = ANGLE


def leading_pairs(matrix: Products, count: int, budget: float = np.inf) -> Pairs | None:
    """The ``count`` largest eigenvalues and their vectors, the same on each run.

    None as soon as it is plain that finding them would cost more than ``budget``.
    """
    values, vectors = np.empty(0), np.empty((0, matrix.size))
    while (wanted := count - len(values)) > 0:
        search = Search(matrix, vectors, values[0] if len(values) else 0.0)
        if (found := search.find(wanted, budget)) is None:
            return None
        new_values, new_vectors = found
        if not len(new_values):
            new_values, new_vectors = np.zeros(wanted), complete_axes(vectors, wanted)
        elif len(new_values) < wanted:
            # One more product makes even the tiny entries exact, which the next round relies on.
            new_vectors = _polished(search.times(new_vectors), vectors)
        values, vectors = np.append(values, new_values), np.vstack([vectors, new_vectors])
    return values * matrix.trace, vectors


def gaps(values: Floats, count: int) -> Floats:
    """From each of the first ``count`` values to the nearest other, given one value more.

    A vector is off by at most its residual over its gap.
    """
    steps = -np.diff(values[: count + 1], prepend=np.inf)
    return np.asarray(np.maximum(np.minimum(steps[:-1], steps[1:]), TIED * values[:count]))


def _most_copies(values: Floats, wanted: int, rounding: float) -> int:
    """The longest run of equal eigenvalues, apart from one that reaches the last one wanted."""
    ends = np.flatnonzero(values[1:] < values[:-1] * (1 - 1e-8) - rounding * values[:1]) + 1
    ends = ends if len(values) == wanted else np.append(ends, len(values))
    return int(np.diff(ends, prepend=0).max(initial=0))


def _polished(images: Floats, known: Floats) -> Floats:
    """Nearly orthogonal rows made orthonormal, each changed only by those before it."""
    for _ in range(2):
        images = images - images @ known.T @ known
        images /= np.linalg.norm(images, axis=1, keepdims=True)
        images = np.linalg.inv(np.linalg.cholesky(images @ images.T)) @ images
    return images


class Search:
    """One round: the largest eigenvalues at right angles to the rows of ``known``."""

    def __init__(self, matrix: Products, known: Floats, largest: float) -> None:
        self.matrix, self.known, self.largest = matrix, known, largest
        self.random = np.random.default_rng(0)
        self.rounding = matrix.rounding
        #: The last run's best guess at its pairs and at `SPARE` more.
        self.guess: Pairs = np.empty(0), known[:0]

    def times(self, rows: Floats) -> Floats:
        step = self.matrix.block
        images = np.vstack(
            [self.matrix.times(rows[i : i + step]) for i in range(0, len(rows), step)]
        )
        return self._outside_known(images / self.matrix.trace)

    def _outside_known(self, rows: Floats) -> Floats:
        for _ in range(2 if len(self.known) else 0):
            rows -= rows @ self.known.T @ self.known
        return rows

    def find(self, wanted: int, budget: float) -> Pairs | None:
        """Up to ``wanted`` pairs: those that this round can resolve."""
        found = self.run(wanted, self._random_rows(block := self.matrix.block), budget)
        # A block finds no more copies of an eigenvalue than it has rows, so there may be others.
        if found is not None and _most_copies(found[0], wanted, self.rounding) >= block:
            return self.run(wanted, self._random_rows(wanted), np.inf)
        return found

    def _random_rows(self, count: int) -> Floats:
        """Orthonormal rows, or only zeros for a matrix that is too small for a search."""
        rows = np.zeros((count, self.matrix.size))
        fits = 2 * count < self.matrix.size - len(self.known)
        return self._orthonormal(rows, rows[:0], 1) if fits else rows

    def run(self, wanted: int, start: Floats, budget: float) -> Pairs | None:
        """As `find`, from the orthonormal rows of ``start`` and in blocks of that many."""
        block, size = start.shape
        room = 2 * wanted + max(10 * block, 48)
        if room + 2 * block >= size - len(self.known):
            return self._directly(wanted)
        basis, small = np.empty((room + block, size)), np.zeros((room, room))
        basis[:block] = start
        used, unchecked, spent = 0, 0.0, 0.0
        last: Progress | None = None
        restarts: list[float] = []
        while True:
            new, used = slice(used, used + block), used + block
            images = self.times(basis[new])
            small[new, :used] = images @ basis[:used].T
            images -= small[new, :used] @ basis[:used]
            following = self._orthonormal(images, basis[:used], np.abs(small[new, :used]).max())
            basis[used : used + block] = following
            # Keeping the basis orthogonal takes four thin products, at half of BLAS's best speed.
            cost = self.matrix.cost + 16 * block * used * size
            spent, unchecked = spent + cost, unchecked + cost
            full = used + block > room
            # The small eigenproblem waits until it costs little beside the products since the last.
            if not full and (used <= max(wanted, block) or unchecked < 3 * _eigh_cost(used)):
                continue
            values, turn = descending_eigh(small[:used, :used])
            # Only the newest block leads out of the basis, so it gives every residual.
            residuals = np.linalg.norm(turn[new].T @ (images @ following.T), axis=1)
            count = self._resolved(values, wanted)
            excess = (residuals[:count] / self._allowed(values, count, wanted)).max(initial=0)
            if excess <= 1:
                return self._answer(count, values, turn, basis[:used])
            if last is not None:
                # Even a flat spectrum is done after about so many products.
                most = cost * (30 + 10 * wanted / block)
                if _is_hopeless(last, (spent, excess), most, budget):
                    return None
            last, unchecked = (spent, excess), 0
            if full:
                restarts.append(excess)
                # Residuals that have stopped falling show that the products are less exact.
                if len(restarts) > 4 and min(restarts[-4:]) > 0.9 * min(restarts[:-4]):
                    self.rounding, restarts = 10 * self.rounding, []
                kept = wanted + (room - wanted) // 3
                basis[:kept] = turn[:, :kept].T @ basis[:used]
                basis[kept : kept + block] = following
                small[:kept, :kept], used = np.diag(values[:kept]), kept

    def _directly(self, wanted: int) -> Pairs:
        """For a matrix so small that the basis would fill it."""
        basis = np.linalg.qr(self.known.T, mode="complete")[0].T[len(self.known) :]
        basis = self._outside_known(np.ascontiguousarray(basis))
        values, turn = descending_eigh(self.times(basis) @ basis.T)
        return self._answer(self._resolved(values, wanted), values, turn, basis)

    def _answer(self, count: int, values: Floats, turn: Floats, basis: Floats) -> Pairs:
        self.guess = values[: count + SPARE], turn[:, : count + SPARE].T @ basis
        return values[:count], self.guess[1][:count]

    def _resolved(self, values: Floats, wanted: int) -> int:
        least = max(ONE_ROUND * values[0], self.matrix.zero_below * self.largest)
        return int(np.count_nonzero(values[:wanted] > least))

    def _allowed(self, values: Floats, count: int, wanted: int) -> Floats:
        """The residual at which each of the first ``count`` pairs is done."""
        # After the first round, the known vectors leave rounding of their own in each product.
        rounding = self.rounding * max(values[0], np.sqrt(abs(values[0]) * self.largest) / 10)
        # The next round looks for far smaller ones, which any error here would hide.
        if count < wanted:
            return np.full(count, rounding)
        return np.asarray(np.maximum(self.matrix.angle * gaps(values, count), rounding))

    def _orthonormal(self, rows: Floats, basis: Floats, scale: float) -> Floats:
        """Orthonormal rows at right angles to ``basis`` that span ``rows``, which nearly are.

        A row that is only a rounding of ``scale`` gives way to a random one.
        """
        lengths, turn = np.linalg.eigh(rows @ rows.T)
        while True:
            rows = turn.T @ rows
            empty = np.linalg.norm(rows, axis=1) <= 1e-17 * scale
            rows[empty] = self.random.random((empty.sum(), rows.shape[1])) - 0.5
            rows /= np.linalg.norm(rows, axis=1, keepdims=True)
            rows = self._outside_known(rows - rows @ basis.T @ basis)
            (lengths, turn), scale = np.linalg.eigh(rows @ rows.T), 1
            if lengths[0] > 0.25:
                return np.asarray((turn / np.sqrt(lengths)).T @ rows)


def _is_hopeless(before: Progress, now: Progress, most: float, budget: float) -> bool:
    """Whether the rest of a search, which costs at ``most`` so much, will be past its budget."""
    spent, excess = now
    rate = max(np.log(before[1] / excess), 1e-3) / (spent - before[0])
    # The residuals fall faster as the basis grows, so half of this is a fair guess. The first
    # steps say little, so it is believed only once two fifths of the budget are spent.
    left = min(np.log(excess) / rate / 2, most)
    return bool((left > budget and spent > 0.4 * budget) or spent > 2 * budget)


def _eigh_cost(size: int) -> float:
    """As how many multiplications of a large product LAPACK's whole eigenproblem takes as long."""
    return 1e4 * size**2 + 8.0 * size**3
