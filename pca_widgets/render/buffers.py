"""A scene as bytes: a JSON list of its distinct nodes, and its distinct arrays."""

import json
import math
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from pca_widgets.views.values import Value, parts

#: The types that the browser has arrays for.
_DTYPES = ("uint8", "int8", "int16", "int32", "float32", "float64")
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(scene: Value) -> tuple[bytes, dict[str, bytes]]:
    """Return the JSON, and the arrays' bytes by their hash.

    A node refers to an earlier one as ``{"$": place}``, and the last is the scene. Equal nodes are
    sent once, so the fits of one table share nearly everything.
    """
    nodes: dict[str, int] = {}
    arrays: dict[str, bytes] = {}
    seen: dict[int, dict[str, int]] = {}

    def describe(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            array = _sendable(value)
            content = array.tobytes()
            key = xxhash.xxh3_128_hexdigest(content)
            arrays[key] = content
            return {"array": key, "dtype": array.dtype.name, "shape": array.shape}
        if isinstance(value, list | tuple):
            return [refer(item) for item in value]
        return {"kind": type(value).__name__} | {k: refer(v) for k, v in parts(value).items()}

    def refer(value: Any) -> Any:
        if value is None or isinstance(value, (str, int)):
            return value
        if isinstance(value, np.generic | float):
            plain = value.item() if isinstance(value, np.generic) else value
            return None if isinstance(plain, float) and not math.isfinite(plain) else plain
        if id(value) not in seen:
            text = _encode(describe(value))
            seen[id(value)] = {"$": nodes.setdefault(text, len(nodes))}
        return seen[id(value)]

    refer(scene)
    return f"[{','.join(nodes)}]".encode(), arrays


def _sendable(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.name in _DTYPES:
        return array.astype(array.dtype.newbyteorder("<"), copy=False)
    whole = array.dtype.kind in "biu" and np.abs(array).max(initial=0) < 2**31
    return array.astype("<i4" if whole else "<f8")
