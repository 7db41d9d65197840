"""The ellipse in which a group's next row is likely to fall."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.linalg.eigen import Floats

LEVEL = 0.95
FEWEST_ROWS = 4
"""With three rows the ellipse would reach 33 standard deviations, and with two there is none."""


def prediction_radius(n: int) -> float:
    """How many standard deviations out an ellipse holds `LEVEL` of a normal group's new rows.

    Its center and its covariance come from only ``n`` rows, which Hotelling's T² allows for:
    r² = 2 (n² - 1) / (n (n - 2)) F(2, n - 2). That F quantile has a closed form.
    """
    return float(np.sqrt((n * n - 1) / n * np.expm1(-2 / (n - 2) * np.log(1 - LEVEL))))


def prediction_ellipses(scores: Floats, codes: NDArray[Any], groups: int) -> tuple[Floats, Floats]:
    """Each group's center (c, groups), and its covariance times its squared radius (c, c, groups).

    ``scores`` (c, n) has a row for each component, and ``codes`` (n,) gives each row's group. A
    group with too few rows has NaN for its center.
    """
    centers = np.full((len(scores), groups), np.nan)
    shapes = np.zeros((len(scores), *centers.shape))
    for code in range(groups):
        own = scores[:, codes == code]
        if (n := own.shape[1]) >= FEWEST_ROWS:
            centers[:, code] = own.mean(axis=1)
            shapes[..., code] = np.cov(own) * prediction_radius(n) ** 2
    return centers, shapes
