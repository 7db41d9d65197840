"""A scene as bytes: a JSON list of its distinct nodes, and its distinct arrays."""

import json
import math
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from pca_widgets.scene.expressions import Expr, parts

#: The types that the browser has arrays for.
_DTYPES = {
    np.dtype(name).newbyteorder("<"): name
    for name in ("uint8", "int8", "int16", "int32", "float32", "float64")
}
#: The JSON of a value that has no parts, by its type. A number that is not finite is null.
_PLAIN: dict[type, Callable[[Any], str]] = {
    str: json.encoder.encode_basestring_ascii,
    int: repr,
    float: lambda value: repr(value) if math.isfinite(value) else "null",
    bool: {False: "false", True: "true"}.__getitem__,
    type(None): {None: "null"}.__getitem__,
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Packed(NamedTuple):
    """A scene's JSON; its arrays' bytes by their hash; and its `unsaved` values by theirs."""

    json: bytes
    arrays: dict[str, bytes]
    unsaved: dict[str, Any]


def bundle(arrays: dict[str, bytes]) -> dict[str, Any]:
    """Arrays as one buffer, with the end of each in it.

    A host may keep every buffer that was ever sent under another name, as nbclient does. Under one
    name, each buffer replaces the last.
    """
    ends = accumulate(map(len, arrays.values()))
    return {"ends": list(zip(arrays, ends, strict=True)), "bytes": b"".join(arrays.values())}


def pack(scene: object) -> Packed:
    """Return a scene as it is sent.

    A node refers to an earlier one as ``{"$": place}``, and the last is the scene. Equal nodes are
    sent once, so the fits of one table share nearly everything.
    """
    nodes: dict[str, int] = {}
    arrays: dict[str, bytes] = {}
    unsaved: dict[str, Any] = {}
    seen: dict[int, str] = {}

    # A scene has tens of thousands of tiny nodes, so their JSON is joined from that of their parts.
    def written(values: Iterable[Any]) -> list[str]:
        return [
            plain(value)
            if (plain := _PLAIN.get(type(value)))
            else seen.get(id(value)) or refer(value)
            for value in values
        ]

    def refer(value: Any) -> str:
        if isinstance(value, Expr):
            args = value.args
            if value.op == "unsaved":
                key = f"unsaved {xxhash.xxh3_64_hexdigest(_encode(args[0]).encode())}"
                unsaved[key], args = args[0], (key, args[1])
            text = f'{{"op":"{value.op}","args":[{",".join(written(args))}]}}'
        elif isinstance(value, (list, tuple)):
            text = f"[{','.join(written(value))}]"
        elif isinstance(value, np.ndarray):
            array = _sendable(value)
            content = array.tobytes()
            key = xxhash.xxh3_128_hexdigest(content)
            arrays[key] = content
            text = _encode({"array": key, "dtype": _DTYPES[array.dtype], "shape": array.shape})
        elif isinstance(value, (np.generic, str)):
            return written([value.item() if isinstance(value, np.generic) else str(value)])[0]
        else:
            fields = parts(value)
            pairs = "".join(map(',"{}":{}'.format, fields, written(fields.values()), strict=True))
            text = f'{{"kind":"{type(value).__name__}"{pairs}}}'
        seen[id(value)] = known = f'{{"$":{nodes.setdefault(text, len(nodes))}}}'
        return known

    refer(scene)
    return Packed(f"[{','.join(nodes)}]".encode(), arrays, unsaved)


def _sendable(array: NDArray[Any]) -> NDArray[Any]:
    if (little := array.dtype.newbyteorder("<")) in _DTYPES:
        return array.astype(little, copy=False)
    # Where a C long has 32 bits, NumPy cannot compare its own bool with this limit.
    whole = array.dtype.kind in "biu" and int(np.abs(array).max(initial=0)) < 2**31
    return array.astype("<i4" if whole else "<f8")
