"""Recognise the slip behind a wrong step, by making each known slip and comparing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pca_widgets.core.check.attempt import Attempt
from pca_widgets.core.check.match import Grade, Match, compare, descending_ranks, shape_fits
from pca_widgets.core.check.rounding import Floats, Written
from pca_widgets.core.check.working import (
    COLUMN_STEPS,
    VECTOR_STEPS,
    Working,
    divisor_name,
    recenter,
)
from pca_widgets.data.table import Table

#: Taking rows as variables means decomposing an n x n matrix, which is tried up to this n.
_MOST_VARIABLES = 500
#: Up to this many features and cells, each slip is tried in all its variants.
_FEW_FEATURES, _FEW_CELLS = 15, 5_000

ROWS_AS_VARIABLES = (
    "You seem to have taken the rows as the variables. Here each column is a variable and each "
    "row an observation: multiply Zᵀ Z and not Z Zᵀ, or give np.cov rowvar=False."
)
WRONG_AXIS = (
    "You seem to have centered along the wrong axis, with the mean of each row. Take the mean down "
    "each column (axis=0): one mean for each feature."
)
VECTORS_AS_ROWS = (
    "You seem to have read the eigenvectors as rows. np.linalg.eig and eigh return them as "
    "columns: the first is vectors[:, 0], not vectors[0]."
)


class Slip(NamedTuple):
    """A likely mistake: its name, its explanation, and the working that it leads to."""

    name: str
    words: str
    working: Working | None = None
    #: Whether the student's numbers are only near those of the working.
    loose: bool = False


def label_words(table: Table) -> str:
    name = f" {table.label_name!r}" if table.label_name else ""
    return (
        f"You seem to have left the label{name} among the features. It says which group a row is "
        "in and is no measurement: set it aside before you start."
    )


def wrong_method(step: str, written: Written, attempt: Attempt, table: Table) -> Slip | None:
    """Return the known slip that gives these numbers, if there is one."""
    found: list[tuple[Grade, float, Slip]] = []
    for slip in _candidates(step, attempt, table):
        assert slip.working is not None
        if shape_fits(step, written.values.shape, *slip.working.data.shape):
            for match in _matches(step, written, slip.working):
                if match.grade == Grade.ROUNDED:  # Slips come from the likeliest.
                    return slip
                # A fresh copy of the working, so that computed arrays do not pile up.
                found.append(
                    (match.grade, match.error, slip._replace(working=replace(slip.working)))
                )
    if not found:
        return None
    grade, error, slip = min(found, key=lambda each: each[:2])
    if grade < Grade.WRONG:
        return slip
    # Rounding carried through a slip leaves the numbers only near those of the slip.
    right = attempt.match(step, written, attempt.exact).error if attempt.fits(step, written) else 1
    near = written.values.size > 1 and error < min(0.02, right / 5)
    return slip._replace(loose=True) if near else None


def _matches(step: str, written: Written, working: Working) -> Iterator[Match]:
    if step not in COLUMN_STEPS:
        ranks = descending_ranks(written.values) if step == "eigenvalues" else None
        yield compare(step, written, working, ranks)
        return
    leading, nearest = np.arange(written.values.shape[1]), compare(step, written, working)
    yield compare(step, written, working, leading)
    if np.array_equal(np.sort(nearest.ranks), leading):
        yield nearest


def _candidates(step: str, attempt: Attempt, table: Table) -> Iterator[Slip]:
    exact = attempt.exact
    if step != "mean" and step not in VECTOR_STEPS:
        for other in attempt.other_divisors:
            yield Slip("other-divisor", _divisor_words(attempt, other), other)
    for base in [exact, *(attempt.other_divisors if _is_small(exact.data) else [])]:
        if step == "scores":
            yield from _projections(base)
            if "vectors" in attempt.own:
                yield from _projections(base.carrying(vectors=attempt.own["vectors"]))
        yield from _means(base) if step == "mean" else _preparations(base)
        if step in ("covariance", "eigenvalues"):
            yield from _sizes(step, base)
        yield from _wrong_tables(base, table)


def _is_small(data: Floats) -> bool:
    return data.shape[1] <= _FEW_FEATURES and data.size <= _FEW_CELLS


def _divisor_words(attempt: Attempt, other: Working) -> str:
    n, mine, used = len(other.data), attempt.exact.convention, other.convention
    scaling = other.standardize and used.scale_ddof != mine.scale_ddof
    place = "for the standard deviations" if scaling else "for the covariance"
    taken, wanted = (used.scale_ddof, mine.scale_ddof) if scaling else (used.ddof, mine.ddof)
    return (
        f"You seem to have used the other divisor {place}: {divisor_name(taken)} = {n - taken} in "
        f"place of {divisor_name(wanted)} = {n - wanted}."
    )


def _means(base: Working) -> Iterator[Slip]:
    n = len(base.data)
    yield Slip("wrong-axis", WRONG_AXIS, replace(base, data=base.data.T))
    yield Slip(
        "wrong-axis",
        "You seem to have taken one mean of the whole table. Take the mean down each column "
        "(axis=0): one mean for each feature.",
        replace(base, data=base.data.reshape(-1, 1)),
    )
    yield Slip(
        "other-divisor",
        f"You seem to have used the other divisor, n − 1. A mean always divides by n = {n}.",
        base.carrying(sum=lambda mean: mean * n / (n - 1)),
    )
    yield Slip(
        "not-divided",
        f"These are the sums of the columns. Divide them by n = {n}.",
        base.carrying(sum=lambda mean: mean * n),
    )


def _preparations(base: Working) -> Iterator[Slip]:
    """Yield the slips made in centering and scaling."""
    data = base.data
    by_row = replace(base, data=data.T)
    words = (
        "The data seems not centered: the mean was never subtracted. Take each column's mean from "
        "its values first, so that every column sums to 0."
    )
    yield Slip("not-centered", words, base.carrying(mean=np.zeros_like))
    if base.standardize:
        yield Slip(
            "not-scaled",
            "The data seems not scaled. With standardize=True, divide each centered column by its "
            "standard deviation. If you did not mean to scale, check with standardize=False.",
            replace(base, standardize=False),
        )
        yield Slip("not-centered", words, base.carrying(mean=np.zeros_like, scale=np.ones_like))
        yield Slip(
            "scaled-by-variance",
            "You seem to have scaled each column by its variance. Divide by the standard "
            "deviation, which is the square root of the variance.",
            base.carrying(scale=np.square),
        )
    else:
        for convention in (base.convention, base.convention._replace(scale_ddof=0)):
            yield Slip(
                "scaled",
                "You seem to have scaled (standardized) each column by its standard deviation, "
                "but here the data is only centered. If you meant to, check with standardize=True.",
                replace(base, standardize=True, convention=convention),
            )
    across = [base.carrying(deviations=lambda _: data - data.mean(axis=1, keepdims=True))]
    if base.standardize:
        across.append(base.carrying(deviations=lambda _: by_row.centered.T, scale=np.ones_like))
    for working in across:
        yield Slip("wrong-axis", WRONG_AXIS, working)
        yield Slip("wrong-axis", WRONG_AXIS, working.carrying(multiplied=recenter))
    yield Slip(
        "wrong-axis",
        "You seem to have centered on one mean of the whole table. Give the axis (axis=0): each "
        "column has its own mean.",
        base.carrying(mean=lambda mean: np.full_like(mean, mean.mean())),
    )
    yield Slip(
        "reversed",
        "Every sign is reversed. Subtract the mean from the value, not the value from the mean.",
        base.carrying(deviations=np.negative),
    )


def _sizes(step: str, base: Working) -> Iterator[Slip]:
    """Yield the slips that leave a covariance or its eigenvalues with the wrong size."""
    divisor = len(base.data) - base.convention.ddof
    yield Slip(
        "not-divided",
        "The sums of products seem not to have been divided. Divide them by "
        f"{divisor_name(base.convention.ddof)} = {divisor}.",
        base.carrying(multiplied=lambda rows: rows * divisor**0.5),
    )
    if step == "covariance":
        return
    for name, words, change in [
        (
            "singular-values",
            f"These look like singular values. Square each one and divide by {divisor}.",
            lambda values: np.sqrt(np.abs(values) * divisor),
        ),
        (
            "square-roots",
            "These look like the components' standard deviations. Square them.",
            lambda values: np.sqrt(np.abs(values)),
        ),
        (
            "shares",
            "These look like shares of the variance. Give the eigenvalues themselves.",
            lambda values: values / values.sum(),
        ),
    ]:
        yield Slip(name, words, base.carrying(spectrum=change))


def _projections(base: Working) -> Iterator[Slip]:
    wanted = "standardized" if base.standardize else "centered"
    words = (
        f"You seem to have projected the raw data. Multiply the {wanted} data by the components, "
        "so that each column of scores has mean 0."
    )
    yield Slip("raw-projected", words, base.carrying(projected=lambda _: base.data))
    if base.standardize:
        yield Slip(
            "raw-projected", words, base.carrying(projected=lambda _: base.data / base.scale)
        )
        yield Slip(
            "not-scaled",
            "You seem to have projected data that is centered but not scaled. Project the same "
            "standardized data that the covariance came from.",
            base.carrying(projected=lambda _: recenter(base.data)),
        )


def _wrong_tables(base: Working, table: Table) -> Iterator[Slip]:
    """Yield the slips of working on another table than the features."""
    data = base.data
    (n, p), small = data.shape, _is_small(data)
    if n <= _MOST_VARIABLES:
        for rows, scaled in [(data, False), (base.centered, False), (data, base.standardize)]:
            if np.ptp(rows, axis=1).any():
                turned = replace(base, data=rows.T, standardize=scaled)
                yield Slip("rows-as-variables", ROWS_AS_VARIABLES, turned)
    for codes in _label_codes(table)[: None if small else 1]:
        for place in range(p, -1, -1) if small else (p, 0):
            wider = replace(base, data=np.insert(data, place, codes, axis=1))
            yield Slip("label-included", label_words(table), wider)
    for place, name in enumerate(table.feature_names if small and p > 1 else []):
        narrower = np.delete(data, place, axis=1)
        if np.ptp(narrower, axis=0).any():
            yield Slip(
                "feature-left-out",
                f"You seem to have left out the feature {name!r}. If it is the label, check with "
                f"label={name if table.named else place!r}.",
                replace(base, data=narrower),
            )


def _label_codes(table: Table) -> list[Floats]:
    """Return the ways in which the label may have been written as numbers."""
    if table.labels is None:
        return []
    _, firsts, codes = np.unique(table.labels.astype(str), return_index=True, return_inverse=True)
    as_met = np.argsort(np.argsort(firsts))[codes]
    ways = [as_met, codes, as_met + 1, codes + 1]
    if table.labels.dtype.kind in "biuf" and np.isfinite(table.labels).all():
        ways = [table.labels]
    return list({way.tobytes(): way.astype(float) for way in ways}.values())
