"""Checks of a fit's options, made before the data is read."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from pca_widgets.core.eigen import Floats

Count = int | float | str | None
"""What ``n_components`` accepts."""


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_scaling(standardize: Any, ddof: Any) -> None:
    if not isinstance(standardize, bool | np.bool_):
        raise ValueError(f"standardize must be True or False, not {standardize!r}.")
    if ddof is not None and not (is_whole(ddof) and ddof in (0, 1)):
        raise ValueError(
            f"ddof must be None (as scikit-learn), 1 (as R's prcomp) or 0 (as FactoMineR), "
            f"not {ddof!r}."
        )


def check_count(count: Any, most: int | None = None) -> None:
    """Refuse an ``n_components`` that is no count up to ``most``, no fraction and no rule."""
    if count is None or (is_whole(count) and 1 <= count <= (most or count)):
        return
    if isinstance(count, Real) and not isinstance(count, Integral) and 0 < float(count) <= 1:
        return
    from pca_widgets.core.rules import RULES

    if not (isinstance(count, str) and count in RULES):
        raise ValueError(
            f"n_components must be a whole number from 1 {f'to {most}' if most else 'up'}, a "
            f"fraction of the variance above 0 and up to 1.0, or one of "
            f"{', '.join(map(repr, RULES))}; got {count!r}."
        )


def count_for_fraction(eigenvalues: Floats, fraction: float) -> int:
    """The fewest components that reach this fraction of the variance, within rounding."""
    if fraction == 1:
        return int(np.count_nonzero(eigenvalues))
    reached = np.cumsum(eigenvalues)
    return int(np.searchsorted(reached, (fraction - 1e-12) * reached[-1])) + 1
