"""What is computed from each row, as functions that a `Source` applies block by block."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.eigen import Floats
from pca_widgets.core.fitting.blocks import Shifter, floats
from pca_widgets.core.fitting.source import RowFunction
from pca_widgets.data.columns import is_sparse


def centerer(mean: Floats, scale: Floats) -> RowFunction:
    """``(rows - mean) / scale``."""
    shift = Shifter(mean)
    return lambda block: shift(block) / scale


def projector(mean: Floats, weights: Floats) -> RowFunction:
    """``(rows - mean) @ weights``."""
    shift = Shifter(mean)

    def project(block: Any) -> Floats:
        return (
            floats(block @ weights - mean @ weights) if is_sparse(block) else shift(block) @ weights
        )

    return project


def squarer(mean: Floats, scale: Floats) -> RowFunction:
    """The squared length of each row of ``(rows - mean) / scale``."""
    shift, weights = Shifter(mean), scale**-2.0

    def square(block: Any) -> Floats:
        centered = shift(block)
        centered *= centered
        return centered @ weights

    return square


def picker(columns: NDArray[np.intp]) -> RowFunction:
    """``rows[:, columns]``."""
    return lambda block: floats(block[:, columns])
