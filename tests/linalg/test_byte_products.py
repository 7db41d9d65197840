import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pca_widgets.linalg.byte_products import byte_products, holds_bytes


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", ">i2", "u2", "i4", "i8", "u8", "f4"])
@pytest.mark.parametrize("value", [-129, -128, -1, 0, 1, 127, 255, 256, 2**40])
def test_only_whole_numbers_from_0_to_255_are_bytes(dtype, value):
    block = np.zeros((20, 6), dtype)
    block[-1, -2] = np.array(value).astype(dtype)
    assert holds_bytes(block[:, ::2]) == (0 <= block[-1, -2].item() <= 255)


def test_products_of_the_largest_size_are_exact():
    rows = 255 * (np.random.default_rng(0).random((5_000, 9)) < 0.001)
    n, sums, products = byte_products(9, [rows[:3_000], rows[3_000:]])
    assert n == 5_000
    assert_array_equal(sums, (rows - 128).sum(axis=0))
    assert_array_equal(products, (rows - 128).T @ (rows - 128))
