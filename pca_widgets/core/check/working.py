"""PCA step by step as on paper, where a step may be rounded before the next one uses it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.check.rounding import Floats, round_decimals, round_significant

Change = Callable[[Floats], Floats]
Ranks = NDArray[np.intp]

#: Above this many cells nobody works by hand, so the many ways to round are not tried.
_HAND_CELLS = 2_000

#: The quantities that each step is computed from.
_INPUTS = {
    "mean": (),
    "centered": ("mean", "scale"),
    "covariance": ("mean", "scale", "centered"),
    "eigenvalues": ("mean", "scale", "centered", "covariance"),
    "eigenvectors": ("mean", "scale", "centered", "covariance"),
    "components": ("mean", "scale", "centered", "covariance", "vectors"),
    "scores": ("mean", "scale", "centered", "covariance", "vectors"),
}
STEPS = tuple(_INPUTS)
VECTOR_STEPS = ("eigenvectors", "components")
#: Steps with one column for each component, whose sign is free.
COLUMN_STEPS = (*VECTOR_STEPS, "scores")


def divisor_name(ddof: int) -> str:
    return f"n − {ddof}" if ddof else "n"


class Convention(NamedTuple):
    """What is taken from n in the divisor of the standard deviation, and of the covariance."""

    scale_ddof: int
    ddof: int

    def describe(self, standardize: bool) -> str:
        scale, covariance = map(divisor_name, self)
        if scale == covariance or not standardize:
            return f"{covariance} throughout"
        return f"scaling with {scale} and covariance with {covariance}"


def conventions(standardize: bool, ddof: int | None) -> list[Convention]:
    """Return the conventions that right work may follow."""
    if ddof is not None:
        return [Convention(ddof, ddof)]
    return [Convention(1, 1), Convention(0, 0), *([Convention(0, 1)] if standardize else [])]


@dataclass(frozen=True, eq=False)
class Working:
    """One way through the steps, each computed on first use.

    Attributes
    ----------
    data : array of shape (n, p)
    standardize : bool
    convention : Convention
    carry : mapping of str to function
        What happens to a quantity before later steps use it: a rounding, its replacement by the
        student's own numbers, or a slip.
    spare_equation : int or None
        Set where eigenvectors are solved by hand, which leaves one row of (C − λI) v = 0 unused.
    """

    data: Floats
    standardize: bool
    convention: Convention
    carry: Mapping[str, Change] = field(default_factory=dict)
    spare_equation: int | None = None

    def carrying(self, **changes: Change) -> Working:
        """Return this working with further changes between its steps."""
        return replace(self, carry={**self.carry, **changes})

    def _carried(self, name: str, value: Floats) -> Floats:
        return self.carry[name](value) if name in self.carry else value

    @cached_property
    def mean(self) -> Floats:
        # Summing differences from one row keeps the digits that a large offset would cost.
        return self._carried("sum", self.data[0] + (self.data - self.data[0]).mean(axis=0))

    @cached_property
    def spread(self) -> Floats:
        """Each column's standard deviation, exactly 0 for a constant one."""
        return np.asarray((self.data - self.data[0]).std(axis=0, ddof=self.convention.scale_ddof))

    @cached_property
    def scale(self) -> Floats:
        scale = self._carried("scale", self.spread) if self.standardize else np.ones(1)
        return np.where(scale > 0, scale, 1.0)

    @cached_property
    def centered(self) -> Floats:
        deviations = self.data - self._carried("mean", self.mean)
        return self._carried("deviations", deviations) / self.scale

    @cached_property
    def covariance(self) -> Floats:
        rows = self._carried("multiplied", self._carried("centered", self.centered))
        return rows.T @ rows / (len(rows) - self.convention.ddof)

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(self._carried("covariance", self.covariance))
        return values[::-1], vectors[:, ::-1]

    @cached_property
    def eigenvalues(self) -> Floats:
        return self._carried("spectrum", self._eigen[0])

    @cached_property
    def ties(self) -> Ranks:
        """For each eigenvalue, the position of the first one that equals it."""
        values = self._eigen[0]
        apart = -np.diff(values) > 1e-8 * np.abs(values[1:]) + 1e-14 * values[0]
        return np.maximum.accumulate(np.arange(len(values)) * np.append(True, apart))

    def sensitivity(self, rank: int) -> float:
        """Return how far an error in the covariance, relative to its size, turns a vector."""
        values = self._eigen[0]
        gaps = np.abs(values - values[rank])[self.ties != self.ties[rank]]
        return float(values[0] / gaps.min()) if gaps.size else 0.0

    @cached_property
    def eigenvectors(self) -> Floats:
        values, vectors = self._eigen
        if self.spare_equation is None:
            return vectors
        covariance, solved = self._carried("covariance", self.covariance), vectors.copy()
        for rank, value in enumerate(self._carried("eigenvalues", values)):
            equations = np.delete(covariance - value * np.eye(len(values)), self.spare_equation, 0)
            vector = np.linalg.svd(equations)[2][-1]
            if abs(vector @ vectors[:, rank]) > 0.999:  # Else these equations do not settle it.
                solved[:, rank] = vector
        return solved

    @cached_property
    def axes(self) -> Floats:
        return self._carried("vectors", self.eigenvectors)

    @cached_property
    def scores(self) -> Floats:
        return self._carried("projected", self._carried("centered", self.centered)) @ self.axes


def recenter(rows: Floats) -> Floats:
    """Subtract the column means, as ``np.cov`` does to whatever it is given."""
    return np.asarray(rows - rows.mean(axis=0))


def drift(working: Working, exact: Working, step: str) -> float:
    """Return how far rounding has taken a working from the exact one, relative to its size."""
    if step == "mean":
        return 0.0
    name = "centered" if step == "centered" else "covariance"
    right = getattr(exact, name)
    return float(np.abs(getattr(working, name) - right).max() / np.abs(right).max())


def from_own_steps(exact: Working, step: str, own: Mapping[str, Change]) -> Iterator[Working]:
    """Yield the workings that go on from all or some of the student's own earlier numbers."""
    names = [name for name in _INPUTS[step] if name in own]
    choices = list(product([True, False], repeat=len(names)))[:-1]
    for chosen in choices if exact.data.size <= _HAND_CELLS else choices[:1]:
        working = exact.carrying(**{n: own[n] for n, on in zip(names, chosen, strict=True) if on})
        yield working
        if all(chosen) and step != "centered":
            yield working.carrying(multiplied=recenter)


def from_unseen_steps(
    exact: Working, step: str, own: Mapping[str, Change], decimals: int
) -> Iterator[Working]:
    """Yield the workings in which steps that the student did not show were rounded too.

    Trying each usual rounding admits far less wrong work than widening the tolerance would.
    """
    if exact.data.size > _HAND_CELLS:
        return
    names = [name for name in _INPUTS[step] if name != "scale" or exact.standardize]
    by_hand = 2 <= exact.data.shape[1] <= 3 and step in COLUMN_STEPS and "vectors" not in own
    places = dict.fromkeys([min(max(decimals, 1), 8), 2, 3, 4])
    roundings: list[Change] = [partial(round_decimals, decimals=count) for count in places]
    roundings += [partial(round_significant, digits=count) for count in (3, 4)]
    for chosen, rounding in product(product([True, False], repeat=len(names)), roundings):
        changes = {n: own.get(n, rounding) for n, on in zip(names, chosen, strict=True) if on}
        working = exact.carrying(**changes)
        if rounding in changes.values():
            yield working
        if changes and all(chosen) and "mean" not in own:
            yield working.carrying(mean=partial(round_decimals, decimals=1))
        if by_hand and len(set(chosen[:3])) == 1:
            solving = working.carrying(eigenvalues=own.get("eigenvalues", rounding))
            yield from (replace(solving, spare_equation=row) for row in range(len(exact.mean)))
