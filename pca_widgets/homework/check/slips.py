"""The known slips of method, each with the working that it leads to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pca_widgets.data.table import Table
from pca_widgets.homework.check.attempt import Attempt
from pca_widgets.homework.check.rounding import Floats
from pca_widgets.homework.check.working import Working, divisor_name, recenter

#: Taking rows as variables means decomposing an n x n matrix, which is tried up to this n.
_MOST_VARIABLES = 500
#: Up to this many features and cells, each slip is tried in all its variants.
_FEW_FEATURES, _FEW_CELLS = 15, 5_000

_ROWS_AS_VARIABLES = (
    "You seem to have taken the rows as the variables. Here each column is a variable and each "
    "row an observation: multiply Zᵀ Z and not Z Zᵀ, or give np.cov rowvar=False."
)
_WRONG_AXIS = (
    "You seem to have centered along the wrong axis, with the mean of each row. Take the mean down "
    "each column (axis=0): one mean for each feature."
)


class Slip(NamedTuple):
    """A mistake: its name, its explanation, and the working that it leads to."""

    name: str | None
    words: str
    working: Working | None = None


def _label_words(table: Table) -> str:
    name = f" {table.label_name!r}" if table.label_name else ""
    return (
        f"You seem to have left the label{name} among the features. It says which group a row is "
        "in and is no measurement: set it aside before you start."
    )


def slips_in_step(step: str, attempt: Attempt) -> Iterator[Slip]:
    """Yield the slips that can be made in this very step, after right ones."""
    if step == "mean":
        yield from _means(attempt.exact)
    for other in attempt.other_divisors(step):
        yield Slip("other-divisor", _divisor_words(attempt, other), other)
    for base in [attempt.exact, attempt.following] if attempt.own else [attempt.exact]:
        if step == "scores":
            yield from _projections(base)
        elif step in ("covariance", "eigenvalues"):
            yield from _sizes(step, base)


def slips_in_data(step: str, attempt: Attempt, table: Table) -> Iterator[Slip]:
    """Yield the slips in choosing, centering and scaling the data, which reach all later steps."""
    if step != "mean":
        yield from _preparations(attempt.exact)
        yield from _rows_as_variables(attempt.following)
    yield from _wrong_tables(attempt.exact, table)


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
    yield Slip("wrong-axis", _WRONG_AXIS, replace(base, data=base.data.T))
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
        "You seem to have used data that is not centered. Take each column's mean from its values "
        "first, so that every column sums to 0."
    )
    yield Slip("not-centered", words, base.carrying(mean=np.zeros_like))
    if base.standardize:
        yield Slip(
            "not-scaled",
            "You seem to have used data that is not scaled. Divide each centered column by its "
            "standard deviation. If you did not mean to scale, check with standardize=False.",
            replace(base, standardize=False),
        )
        yield Slip("not-centered", words, base.carrying(mean=np.zeros_like, scale=np.ones_like))
        words = (
            "You seem to have scaled each column by its variance. Divide by the standard "
            "deviation, which is the square root of the variance."
        )
        for variance in (np.square, lambda scale: scale.round(2) ** 2):
            yield Slip("scaled-by-variance", words, base.carrying(scale=variance))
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
        yield Slip("wrong-axis", _WRONG_AXIS, working)
        yield Slip("wrong-axis", _WRONG_AXIS, working.carrying(multiplied=recenter))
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
    divisor = base.divisor
    yield Slip(
        "not-divided",
        "The sums of products seem not to have been divided. Divide them by "
        f"{divisor_name(base.convention.ddof)} = {divisor}.",
        base.carrying(multiplied=lambda rows: rows * divisor**0.5)
        if step == "covariance"
        else base.carrying(spectrum=lambda values: values * divisor),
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


def _rows_as_variables(base: Working) -> Iterator[Slip]:
    data, rows = base.data, base.rows
    if len(data) > _MOST_VARIABLES or not (
        np.ptp(data, axis=1).any() and np.ptp(rows, axis=1).any()
    ):
        return
    from_rows = Working(rows.T, False, base.convention)
    product = from_rows.carrying(mean=np.zeros_like)  # Z Zᵀ, which np.cov would center again.
    for working in (
        Working(data.T, False, base.convention),
        Working(data.T, base.standardize, base.convention),
        from_rows,
        product.carrying(multiplied=lambda z: z * (product.divisor / base.divisor) ** 0.5),
    ):
        yield Slip("rows-as-variables", _ROWS_AS_VARIABLES, working)


def _wrong_tables(base: Working, table: Table) -> Iterator[Slip]:
    """Yield the slips of working on another table than the features."""
    data = base.data
    p, small = data.shape[1], _is_small(data)
    for codes in _label_codes(table)[: None if small else 1]:
        for place in range(p, -1, -1) if small else (p, 0):
            wider = replace(base, data=np.insert(data, place, codes, axis=1))
            yield Slip("label-included", _label_words(table), wider)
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
