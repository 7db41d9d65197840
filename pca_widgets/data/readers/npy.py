"""NumPy's ``.npy`` files."""

from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data import limits
from pca_widgets.errors import DataError


def read_npy(file: IO[bytes]) -> NDArray[Any]:
    """The array in a file, of any shape."""
    formats = np.lib.format
    is_first = formats.read_magic(file) == (1, 0)
    read_header = formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise DataError("It holds Python objects, which are unsafe to load. Save it as numbers.")
    limits.check_bytes(int(np.prod(shape, dtype=object)) * dtype.itemsize, "Its array")
    file.seek(0)
    array: NDArray[Any] = np.load(file, allow_pickle=False)
    return array
