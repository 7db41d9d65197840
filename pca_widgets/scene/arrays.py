"""Arrays made ready for a scene: small to send, and with limits for an axis."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: Up to this many numbers are sent in full precision.
_FEW = 20_000
FLOAT32_DIGITS = 6


def is_slimmed(size: int) -> bool:
    """Whether `slim` may round an array of so many numbers."""
    return size > _FEW


def slim(array: ArrayLike) -> NDArray[Any]:
    """``array`` in float32, unless it is small or its numbers are out of that type's reach."""
    array = np.asarray(array)
    if not is_slimmed(array.size):
        return array.astype(np.float64)
    reach = max(np.fmax.reduce(array, None), -np.fmin.reduce(array, None))
    return array.astype(np.float32 if reach == 0 or 1e-15 < reach < 1e15 else np.float64, "C")


def lossless(array: NDArray[Any]) -> NDArray[Any] | None:
    """``array`` in the smallest type that holds it exactly; None if only float64 does."""
    if array.size <= _FEW:
        return array.astype(np.float64)
    with np.errstate(all="ignore"):
        for dtype in (np.uint8, np.int16, np.float32):
            # Try the first columns first: most arrays fail there, and cheaply.
            if all((part.astype(dtype) == part).all() for part in (array[..., :50], array)):
                return array.astype(dtype, "C")
    return None


def padded(low: ArrayLike, high: ArrayLike, room: float = 0.07) -> NDArray[np.float64]:
    """Axis limits of shape (..., 2) with some room at both ends, also where the ends are equal."""
    low, high = np.asarray(low, dtype=float), np.asarray(high, dtype=float)
    margin = np.where(high > low, (high - low) * room, np.maximum(np.abs(low) * 0.1, 1))
    return np.stack([low - margin, high + margin], axis=-1)


def in_turns(groups: NDArray[Any]) -> NDArray[np.intp]:
    """The order that takes the first row of each group, then the second of each, and so on."""
    order = np.argsort(groups, kind="stable")
    turns = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return np.asarray(order[np.argsort(turns, kind="stable")])
