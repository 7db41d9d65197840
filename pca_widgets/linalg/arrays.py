"""The kinds of array that hold rows: dense, masked, sparse and Dask."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

NUMERIC_KINDS = "biuf"


def is_sparse(data: object) -> bool:
    """Whether `data` is a SciPy sparse matrix, found without importing SciPy."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(data))


def is_dask(data: object) -> bool:
    """Whether `data` is a Dask collection, found without importing Dask."""
    return hasattr(type(data), "__dask_graph__")


def unmasked(data: Any) -> Any:
    """`data` with NaN or None in place of masked cells; `data` itself if it can hold no mask."""
    if "numpy.ma" not in sys.modules:  # It is slow to import, and no mask can be made without it.
        return data
    if isinstance(data, list | tuple):
        has_masks = any(isinstance(row, np.ma.MaskedArray) for row in data)
        return [unmasked(row) for row in data] if has_masks else data
    if is_dask(data) and isinstance(getattr(data, "_meta", None), np.ma.MaskedArray):
        return data.map_blocks(unmasked, meta=np.empty((0,) * data.ndim))
    if not isinstance(data, np.ma.MaskedArray) or data.dtype.kind == "c":
        return data
    if data.dtype.names:
        return {name: unmasked(data[name]) for name in data.dtype.names}
    kind, gap = (float, np.nan) if data.dtype.kind in NUMERIC_KINDS else (object, None)
    return np.where(np.ma.getmaskarray(data), gap, data.data.astype(kind))[()]  # type: ignore[arg-type]


def dense(block: Any) -> NDArray[Any]:
    """A dense, sparse or Dask block as a NumPy array."""
    block = block.compute() if is_dask(block) else block
    return np.asarray(block.toarray() if is_sparse(block) else block)
