"""Say what is wrong with a step: its shape, its order, its method or one entry."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from pca_widgets.core.check.attempt import Attempt, is_unit
from pca_widgets.core.check.match import Grade, Match, compare
from pca_widgets.core.check.rounding import Written
from pca_widgets.core.check.slips import (
    ROWS_AS_VARIABLES,
    VECTORS_AS_ROWS,
    Slip,
    label_words,
    wrong_method,
)
from pca_widgets.core.check.working import COLUMN_STEPS, VECTOR_STEPS, from_own_steps
from pca_widgets.data.table import Table

_SORT_TOGETHER = "order = np.argsort(values)[::-1], then values[order] and vectors[:, order]."

_RECIPES = {
    "mean": "Add up the column again, and divide by the number of rows.",
    "centered": "Each entry is the value minus the mean of its column{scaled}.",
    "covariance": "Multiply the two centered columns row by row, add up, and divide.",
    "eigenvalues": "Solve det(C − λI) = 0 again: all the eigenvalues add up to the diagonal of C.",
    "eigenvectors": "Multiply it out: C v must equal λ v.",
    "components": "Each component is an eigenvector, so C v must equal λ v.",
    "scores": "Multiply the centered row by the component, entry by entry, and add up.",
}


def diagnose(
    step: str, written: Written, attempts: list[Attempt], table: Table
) -> tuple[Slip, Attempt]:
    """Return the likeliest slip behind a wrong step, and the attempt that it was made in.

    The attempts are the conventions that the earlier steps leave open.
    """
    attempt = attempts[0]
    if not attempt.fits(step, written):
        return _first([_transposed], step, written, attempts) or (
            wrong_method(step, written, attempt, table)
            or _wrong_shape(step, written, attempt, table),
            attempt,
        )
    attempts = sorted(attempts, key=lambda each: closest(step, written, each).wrong.sum())
    attempt = attempts[0]
    if found := _first([_wrong_order, _transposed, _rounded_too_far], step, written, attempts):
        return found
    method = wrong_method(step, written, attempt, table)
    if method and not method.loose:
        return method, attempt
    return _first([_rows_of_vectors], step, written, attempts) or (
        method
        or _stretched_scores(step, written, attempt)
        or _wrong_arithmetic(step, written, attempt),
        attempt,
    )


def _first(
    tests: list[Callable[[str, Written, Attempt], Slip | None]],
    step: str,
    written: Written,
    attempts: list[Attempt],
) -> tuple[Slip, Attempt] | None:
    for test, attempt in product(tests, attempts):
        if slip := test(step, written, attempt):
            return slip, attempt
    return None


def closest(step: str, written: Written, attempt: Attempt) -> Match:
    """Return the comparison that leaves the fewest entries wrong."""
    workings = [attempt.exact, *attempt.following(step)]
    matches = [attempt.match(step, written, working) for working in workings]
    match = min(matches, key=lambda match: (match.ok, match.wrong.sum()))
    # Beside a few plain errors, small differences are more likely rounding in an unseen step.
    slight = 0.02 * np.abs(match.expected) + 0.01 * np.abs(match.expected).max()
    plain = match.wrong & (np.abs(written.values - match.expected) > slight)
    return replace(match, wrong=plain) if 0 < plain.sum() <= 2 else match


def _wrong_order(step: str, written: Written, attempt: Attempt) -> Slip | None:
    """Recognise right eigenvalues or axes that are the wrong ones, or in the wrong places."""
    if step not in (*COLUMN_STEPS, "eigenvalues"):
        return None
    matches = (compare(step, written, w) for w in [attempt.exact, *attempt.following(step)])
    match = next((match for match in matches if match.ok), None)
    if match is None or attempt.match(step, written, attempt.exact).ok:
        return None
    ranks, (n, p) = match.ranks, attempt.exact.data.shape
    k, held = len(ranks), ", ".join(f"PC{rank + 1}" for rank in ranks)
    if len(set(ranks)) < k:
        return Slip("repeated", f"The same component appears more than once: you have {held}.")
    if k < p and ranks.max() >= k and (ranks.min() >= p - k or ranks.min() >= min(n - 1, p) - k):
        return Slip(
            "smallest-kept",
            f"You seem to have kept the smallest components ({held}). Keep those with the largest "
            f"eigenvalues. np.linalg.eigh lists the smallest first, so sort: {_SORT_TOGETHER}",
        )
    if "eigenvalues" in attempt.written and "eigenvectors" not in attempt.written:
        return Slip(
            "values-sorted-alone",
            f"The eigenvalues seem to have been sorted without their vectors: you have {held}. "
            f"Move each vector with its value: {_SORT_TOGETHER}",
        )
    return Slip(
        "wrong-order",
        f"You have {held}, but the component with the largest eigenvalue comes first, then the "
        f"next largest. Sort the vectors with their values: {_SORT_TOGETHER}",
    )


def _transposed(step: str, written: Written, attempt: Attempt) -> Slip | None:
    turned = written.transposed
    if turned.values.ndim != 2 or not attempt.fits(step, turned):
        return None
    if not (attempt.judge(step, turned) or compare(step, turned, attempt.exact).ok):
        return None
    if step == "eigenvectors":
        return Slip(
            "vectors-as-rows",
            "You seem to have written or read the eigenvectors as rows. Each one is a column, as "
            "np.linalg.eig and eigh return them: transpose your matrix.",
        )
    if step == "components":
        return Slip(
            "vectors-as-rows",
            "You seem to have read the eigenvectors as rows. They are the columns of the "
            "eigenvector matrix, and each becomes one row of the components: vectors[:, :k].T.",
        )
    return Slip(
        "rows-as-variables",
        "The numbers are right but transposed, with the rows as the variables. Keep one row for "
        "each observation.",
    )


def _rounded_too_far(step: str, written: Written, attempt: Attempt) -> Slip | None:
    match = attempt.match(step, written, attempt.exact)
    if match.ok:  # It was refused for fitting the other divisor better.
        return None
    coarse = np.round(match.expected, written.decimals)
    if step not in VECTOR_STEPS and np.allclose(written.values, coarse, rtol=1e-9, atol=0):
        return Slip("rounding", "This is rounded too far to be checked. Keep three digits or more.")
    for working in from_own_steps(attempt.exact, step, attempt.own):
        if attempt.match(step, written, working).grade == Grade.ROUNDED:
            return Slip(
                "rounding",
                "This follows from your earlier steps, but they were rounded too far to go on "
                "from. Keep more digits along the way.",
                working,
            )
    return None


def _rows_of_vectors(step: str, written: Written, attempt: Attempt) -> Slip | None:
    """Recognise rows of the eigenvector matrix, whatever the order and signs of its columns."""
    if step not in COLUMN_STEPS:
        return None
    exact, axes = attempt.exact, written.values
    if step == "scores":
        axes = np.asarray(np.linalg.lstsq(exact.centered, written.values)[0], dtype=float)
    p, k = axes.shape
    if p < 2 or np.abs(axes.T @ axes - np.eye(k)).max() > 0.05:
        return None
    rows = np.sort(np.abs(exact.carrying(**attempt.own).axes), axis=1)
    for column in np.sort(np.abs(axes), axis=0).T:
        if np.abs(rows - column).max(axis=1).min() > 0.015:
            return None
    # With two features, a row of the matrix is also a column with one sign changed.
    other = " Or a minus sign was lost in a vector." if p == 2 else ""
    return Slip("vectors-as-rows", VECTORS_AS_ROWS + other)


def _stretched_scores(step: str, written: Written, attempt: Attempt) -> Slip | None:
    if step != "scores":
        return None
    right = attempt.match(step, written, attempt.exact).expected
    factors = (written.values * right).sum(axis=0) / np.maximum((right**2).sum(axis=0), 1e-300)
    left = np.abs(written.values - factors * right).max(axis=0)
    if (left > 0.02 * np.abs(factors * right).max(axis=0)).any() or abs(factors - 1).max() < 0.05:
        return None
    long = any(
        not is_unit(attempt.written[name].values).all()
        for name in VECTOR_STEPS
        if name in attempt.written
    )
    return Slip(
        "not-unit-length",
        f"The scores are in the right proportions but {factors[abs(factors - 1).argmax()]:.3g} "
        f"times their right size. You {'' if long else 'may have '}projected on vectors that are "
        "not unit length: divide each by its length first.",
    )


def _wrong_arithmetic(step: str, written: Written, attempt: Attempt) -> Slip:
    values, match = written.values, closest(step, written, attempt)
    if step in VECTOR_STEPS and not values.any(axis=0).all():
        return Slip(
            "zero-vector", "An eigenvector is never all zeros. Set one entry to 1 and solve."
        )
    yours, right = values[match.wrong], match.expected[match.wrong]
    recipe = _RECIPES[step].format(
        scaled=", over the column's standard deviation" * attempt.exact.standardize
    )
    if step in VECTOR_STEPS and np.allclose(
        abs(values), abs(match.expected), rtol=0.02, atol=0.006
    ):
        return Slip("sign", "A sign is wrong. You may flip a whole vector, but not a part of it.")
    if np.allclose(yours, -right, rtol=0.03, atol=0):
        return Slip("sign", f"The size is right, so look for a lost minus sign. {recipe}")
    if any(np.allclose(yours, right * 10.0**power, rtol=0.02, atol=0) for power in (-2, -1, 1, 2)):
        return Slip("decimal-point", "The digits are right, but the decimal point has moved.")
    if step == "covariance" and (match.wrong != match.wrong.T).any():
        recipe = f"A covariance matrix is symmetric, and yours is not. {recipe}"
    if 2 * match.wrong.sum() <= values.size:
        recipe = f"The rest is right, so this looks like a slip of arithmetic or copying. {recipe}"
    return Slip("arithmetic", recipe)


def _wrong_shape(step: str, written: Written, attempt: Attempt, table: Table) -> Slip:
    """Guess from the shape alone, where the numbers match no slip."""
    n, p = attempt.exact.data.shape
    shape = written.values.shape
    features = shape[-1] if step == "centered" else shape[0]
    if step != "scores" and features == p + 1 and table.labels is not None:
        return Slip("label-included", label_words(table))
    if step != "scores" and features == n != p:
        return Slip("rows-as-variables", ROWS_AS_VARIABLES)
    if len(shape) == 2 and attempt.fits(step, written.transposed):
        return Slip("shape", "It may be transposed.")
    if step != "scores" and features == p + 1:
        return Slip("shape", "There is one feature too many. Was a label or an ID left among them?")
    return Slip("shape", "Look for a row or a column that is missing, or one too many.")
