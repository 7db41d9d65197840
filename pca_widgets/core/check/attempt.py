"""Follow a student's work step by step under one convention."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.check.match import (
    Grade,
    Match,
    compare,
    descending_ranks,
    nearest_ranks,
    shape_fits,
)
from pca_widgets.core.check.rounding import Floats, Written
from pca_widgets.core.check.working import (
    COLUMN_STEPS,
    VECTOR_STEPS,
    Change,
    Convention,
    Ranks,
    Working,
    drift,
    from_own_steps,
    from_unseen_steps,
)

#: How far rounding may move later steps: rounding that was shown, and rounding that is presumed.
_OWN_DRIFT, _UNSEEN_DRIFT = 0.1, 0.02


@dataclass(frozen=True, eq=False)
class Verdict:
    """How one step was found to be right.

    Attributes
    ----------
    match : Match
    working : Working
        The way through the steps that gives these numbers.
    doubt : int
        0 for exact or plainly rounded numbers, and more for each allowance that they needed.
    """

    match: Match
    working: Working
    doubt: int


@dataclass(eq=False)
class Attempt:
    """The steps accepted so far, and what they allow the later ones to be.

    Attributes
    ----------
    exact : Working
    presume : bool
        Whether to try roundings of the steps that were not shown.
    verdicts, written : dict of str to Verdict, and to Written
        For each accepted step.
    own : dict of str to function
        Puts the student's accepted numbers in place of a quantity.
    """

    exact: Working
    presume: bool = True
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    written: dict[str, Written] = field(default_factory=dict)
    own: dict[str, Change] = field(default_factory=dict)

    @property
    def doubt(self) -> int:
        return sum(verdict.doubt for verdict in self.verdicts.values())

    @cached_property
    def other_divisors(self) -> list[Working]:
        """The exact working under each other choice of n and n − 1."""
        standardize, mine = self.exact.standardize, self.exact.convention
        pairs = [(1, 1), (0, 0), (0, 1), (1, 0)] if standardize else [(1, 1), (0, 0)]
        others = [Convention(*pair) for pair in pairs if pair != mine]
        others.sort(key=lambda other: other.scale_ddof != mine.scale_ddof)
        return [replace(self.exact, convention=other) for other in others]

    def fits(self, step: str, written: Written) -> bool:
        return shape_fits(step, written.values.shape, *self.exact.data.shape)

    def judge(self, step: str, written: Written) -> Verdict | None:
        """Return how a step is right, or None if it is not."""
        if not self.fits(step, written):
            return None
        workings = [self.exact, *self.following(step)]
        shown = self._best(step, written, workings, 0)
        rounded = shown is not None and shown.match.grade == Grade.ROUNDED
        if shown and rounded and written.rounds_evenly(shown.match.expected):
            return shown
        # With many rows, n for n − 1 is as small as a rounding error, but it is no rounding error.
        for other in self.other_divisors:
            match = self.match(step, written, other)
            if match.grade == Grade.ROUNDED and (
                not rounded or written.rounds_evenly(match.expected)
            ):
                return None
        if shown or not self.presume:
            return shown
        verdict = self._best(step, written, self._presumed(step, written, workings[:2][-1]), 2)
        if not verdict or verdict.match.grade != Grade.ROUNDED:
            return None
        # One allowance at a time: presumed rounding does not also excuse a coarser entry.
        even = step in COLUMN_STEPS or written.rounds_evenly(verdict.match.expected)
        return verdict if even else None

    def _presumed(self, step: str, written: Written, shown: Working) -> Iterator[Working]:
        """Yield the roundings of unseen steps that stay near the working that was shown."""
        # A few numbers can agree with one of so many roundings by chance; a whole table cannot.
        most = _UNSEEN_DRIFT if written.values.size < 6 else _OWN_DRIFT
        most += drift(shown, self.exact, step)
        for working in from_unseen_steps(self.exact, step, self.own, written.decimals):
            # A tie that rounding made would let any vector pass.
            tied = step in COLUMN_STEPS and len(set(working.ties)) < len(set(shown.ties))
            if not tied and drift(working, self.exact, step) <= most:
                yield working

    def following(self, step: str) -> Iterator[Working]:
        """Yield the workings that go on from the student's numbers and stay near the truth."""
        for working in from_own_steps(self.exact, step, self.own):
            if drift(working, self.exact, step) <= _OWN_DRIFT:
                yield working

    def _best(
        self, step: str, written: Written, workings: Iterable[Working], doubt: int
    ) -> Verdict | None:
        best = None
        for working in workings:
            match = self.match(step, written, working)
            if match.ok and (best is None or match.grade < best.match.grade):
                best = Verdict(match, working, doubt + match.grade)
            if match.grade == Grade.ROUNDED and written.rounds_evenly(match.expected):
                return Verdict(match, working, doubt)
        return best

    def match(self, step: str, written: Written, working: Working) -> Match:
        """Compare a step with a working, in the best of the orders that the step may have."""
        if step == "eigenvalues":
            return compare(step, written, working, descending_ranks(written.values))
        if step not in COLUMN_STEPS:
            return compare(step, written, working)
        matches = [compare(step, written, working, r) for r in self._orders(step, written, working)]
        return min(matches, key=lambda match: (match.grade, match.error))

    def _orders(self, step: str, written: Written, working: Working) -> list[Ranks]:
        """List the orders in which a step's columns may hold the leading components."""
        leading = np.arange(written.values.shape[1])
        values = self.written.get("eigenvalues")
        orders = [] if step == "eigenvectors" and values else [leading]
        for earlier in ("eigenvalues", *VECTOR_STEPS):
            if earlier in self.verdicts and earlier != step:
                ranks = self.verdicts[earlier].match.ranks
                order = np.append(ranks[: len(leading)], leading[len(ranks) :])
                # A few columns of an unsorted list are right only if they are the leading ones.
                orders.append(order if _same(working, np.sort(order), leading) else leading)
        if step == "eigenvectors":
            nearest = nearest_ranks(step, written.values, working)
            if _same(working, np.sort(nearest), leading) and _paired(values, nearest, working):
                orders.append(nearest)
        return list({order.tobytes(): order for order in orders}.values())

    def take(self, step: str, written: Written) -> bool:
        """Say whether a step is right; if it is, later ones may go on from its numbers."""
        verdict = self.judge(step, written)
        if verdict:
            self.verdicts[step], self.written[step] = verdict, written
            self.own.update(carried(step, written.values, verdict.match.ranks, self.own))
        return verdict is not None


def carried(
    step: str, values: Floats, ranks: Ranks, own: Mapping[str, Change]
) -> dict[str, Change]:
    """Return the change that puts a step's numbers in place of the right ones."""
    if step == "scores":
        return {}
    if step in VECTOR_STEPS:
        lengths = np.linalg.norm(values, axis=0)
        unit = values / np.where(is_unit(values) | (lengths == 0), 1.0, lengths)
        return {"vectors": _replacing(ranks, unit, own.get("vectors", np.asarray))}
    if step == "eigenvalues":
        return {step: _replacing(ranks, values, np.asarray)}
    return {step: lambda _: values}


def is_unit(columns: Floats) -> NDArray[np.bool_]:
    """Say of each column whether it has length 1, but for rounding."""
    written = Written(columns)
    units = np.minimum(written.units(0.5), 0.1)
    slack = np.linalg.norm(np.maximum(units / 2, min(10.0**-written.decimals, 0.01)), axis=0)
    return np.asarray(np.abs(np.linalg.norm(columns, axis=0) - 1) <= slack + 1e-5)


def _replacing(ranks: Ranks, values: Floats, before: Change) -> Change:
    def change(right: Floats) -> Floats:
        changed = before(right).copy()
        changed[..., ranks] = values
        return changed

    return change


def _same(working: Working, ranks: Ranks, others: Ranks) -> bool:
    return np.array_equal(ranks, others) or (
        len(set(ranks)) == len(ranks) and np.array_equal(working.ties[ranks], working.ties[others])
    )


def _paired(values: Written | None, ranks: Ranks, working: Working) -> bool:
    """Say whether each eigenvalue, as it was rounded, can belong to the vector beside it."""
    if values is None:
        return True
    listed = values.values
    descending = np.append(np.sort(listed)[::-1], working.eigenvalues[len(listed) :])
    shared = min(len(listed), len(ranks))
    return np.array_equal(descending[ranks[:shared]], listed[:shared])
