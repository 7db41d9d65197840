"""PCA step by step as on paper, where a step may be rounded before the next one uses it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_widgets.homework.check.rounding import Floats

Change = Callable[[Floats], Floats]
Ranks = NDArray[np.intp]

#: The quantities that each step is computed from.
INPUTS = {
    "mean": (),
    "centered": ("mean", "scale"),
    "covariance": ("mean", "scale", "centered"),
    "eigenvalues": ("mean", "scale", "centered", "covariance"),
    "eigenvectors": ("mean", "scale", "centered", "covariance"),
    "components": ("mean", "scale", "centered", "covariance", "vectors"),
    "scores": ("mean", "scale", "centered", "covariance", "vectors"),
}
STEPS = tuple(INPUTS)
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

    def shown_by(self, steps: Collection[str], standardize: bool) -> tuple[int, int]:
        """Return what these steps reveal: conventions that agree in it give them equal numbers."""
        scaling = self.scale_ddof * standardize
        return (
            scaling * ("centered" in steps or "scores" in steps),
            (self.ddof - scaling) * ("covariance" in steps or "eigenvalues" in steps),
        )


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

    def carried(self, name: str, value: Floats) -> Floats:
        """Return a quantity as the later steps use it."""
        return self.carry[name](value) if name in self.carry else value

    @cached_property
    def mean(self) -> Floats:
        # Summing differences from one row keeps the digits that a large offset would cost.
        return self.carried("sum", self.data[0] + (self.data - self.data[0]).mean(axis=0))

    @cached_property
    def spread(self) -> Floats:
        """Each column's standard deviation, exactly 0 for a constant one."""
        return np.asarray((self.data - self.data[0]).std(axis=0, ddof=self.convention.scale_ddof))

    @cached_property
    def scale(self) -> Floats:
        scale = self.carried("scale", self.spread) if self.standardize else np.ones(1)
        return np.where(scale > 0, scale, 1.0)

    @cached_property
    def centered(self) -> Floats:
        deviations = self.data - self.carried("mean", self.mean)
        return self.carried("deviations", deviations) / self.scale

    @cached_property
    def rows(self) -> Floats:
        """The centered data as the later steps use it."""
        return self.carried("centered", self.centered)

    @property
    def divisor(self) -> int:
        return len(self.data) - self.convention.ddof

    @cached_property
    def covariance(self) -> Floats:
        rows = self.carried("multiplied", self.rows)
        return np.asarray(rows.T @ rows / self.divisor)

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(self.carried("covariance", self.covariance))
        return values[::-1], vectors[:, ::-1]

    @cached_property
    def eigenvalues(self) -> Floats:
        return self.carried("spectrum", self._eigen[0])

    @cached_property
    def ties(self) -> Ranks:
        """For each eigenvalue, the position of the first one that equals it."""
        values = self._eigen[0]
        apart = -np.diff(values) > 1e-8 * np.abs(values[1:]) + 1e-14 * values[0]
        return np.asarray(np.maximum.accumulate(np.arange(len(values)) * np.append(True, apart)))

    @cached_property
    def gaps(self) -> Floats:
        """The distance between each two eigenvalues; infinite where they are tied."""
        values = self._eigen[0]
        return np.where(self.ties == self.ties[:, None], np.inf, np.abs(values - values[:, None]))

    @cached_property
    def eigenvectors(self) -> Floats:
        values, vectors = self._eigen
        if self.spare_equation is None:
            return vectors
        covariance, solved = self.carried("covariance", self.covariance), vectors.copy()
        for rank, value in enumerate(self.carried("eigenvalues", values)):
            equations = np.delete(covariance - value * np.eye(len(values)), self.spare_equation, 0)
            vector = np.linalg.svd(equations)[2][-1]
            if abs(vector @ vectors[:, rank]) > 0.98:  # Else these equations do not settle it.
                solved[:, rank] = vector
        return solved

    @cached_property
    def axes(self) -> Floats:
        return self.carried("vectors", self.eigenvectors)

    @cached_property
    def projected(self) -> Floats:
        return self.carried("projected", self.rows)

    @cached_property
    def scores(self) -> Floats:
        return np.asarray(self.projected @ self.axes)


def fixed(values: Floats) -> Change:
    """Return the change that replaces a quantity with these values."""
    return lambda _: values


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
