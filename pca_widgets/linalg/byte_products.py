"""Exact products of whole numbers from 0 to 255, at float32's speed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.linalg.eigen import Floats

MIDDLE = 128

EXACT_ROWS = 1024
"""Bytes less 128 have products up to 2**14, and float32 holds whole numbers up to 2**24."""


def holds_bytes(block: NDArray[Any]) -> bool:
    """Whether every entry is a whole number from 0 to 255."""
    if block.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            return all((part.astype(np.uint8) == part).all() for part in (block[:8], block))
    if block.dtype in (np.uint8, np.bool_):
        return True
    # Read as unsigned, a negative number is larger than any that its own type can hold.
    unsigned = block.view(block.dtype.str.replace("i", "u"))
    return bool(unsigned.max(initial=0) <= min(255, np.iinfo(block.dtype).max))


def byte_products(p: int, blocks: Iterable[NDArray[Any]]) -> tuple[int, Floats, Floats] | None:
    """The count, the sum (p,) and the summed outer products (p, p) of rows less `MIDDLE`.

    None if a block holds anything but bytes.
    """
    n, sums, products = 0, np.zeros(p), np.zeros((p, p))
    product = np.empty((p, p), np.float32)
    for block in blocks:
        if not holds_bytes(block):
            return None
        n += len(block)
        for start in range(0, len(block), EXACT_ROWS):
            shifted = block[start : start + EXACT_ROWS].astype(np.float32)
            shifted -= MIDDLE
            sums += np.dot(np.ones(len(shifted), np.float32), shifted)
            products += np.matmul(shifted.T, shifted, out=product)
    return n, sums, products
