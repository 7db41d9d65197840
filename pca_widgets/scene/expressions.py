"""Values that follow the controls, and the nodes of a scene that hold them.

A field of a node may be an `Expr`: a pick from a table that Python made, or a product of such
tables. ``operations.py`` makes them, and ``values.js`` evaluates them in the browser.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.pca.statistics import partial_product
from pca_widgets.text.numbers import number

type Live[T] = T | Expr[Live[T] | None]
"""A ``T`` that is known now, or an expression that gives one (or None)."""

type Text = Live[str]
type Texts = Live[Sequence[Text]]
type Flag = Live[bool]
type Numbers = Live[float | np.number[Any] | NDArray[Any]]
"""One number or an array."""

type Vector = Numbers | Live[Sequence[Numbers]]
"""`Numbers`, or a list of them such as an axis's two limits."""

type Numeric = Expr[Numbers | None]
"""`Numbers` that are certainly an expression."""

type Resolved = Any
"""What `resolve` gives: a node's fields then hold no `Expr`, which its class cannot say."""

type State = Mapping[str, Any]
"""Each control's value, by name."""


@dataclass_transform(frozen_default=True)
class Node:
    """A part of a scene. Every subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class NotSentError(LookupError):
    """The controls ask for a part of the data that this scene does not carry."""


def _operator(op: str, *, swap: bool = False) -> Callable[[Numeric, Numbers], Numeric]:
    return lambda self, other: Expr(op, (other, self) if swap else (self, other))


@dataclass(frozen=True, eq=False)
class Expr[T]:
    """An operation on values, whose result is a ``T``. It gives None if an argument is None.

    Arithmetic is elementwise; the smaller operand's shape must be the tail of the larger's.
    """

    op: str
    args: tuple[Any, ...]

    __array_ufunc__ = None  # So that `array * expr` comes here.
    __add__, __radd__ = _operator("add"), _operator("add", swap=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", swap=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", swap=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", swap=True)

    def __le__(self: Numeric, other: Numbers) -> Expr[bool]:
        return Expr("le", (self, other))

    def equals(self, other: Numbers | Text) -> Expr[bool]:
        """``==``, which Python needs to keep for comparing the expressions themselves."""
        return Expr("eq", (self, other))


def _pick(table: Any, index: Any, axis: int) -> Any:
    if np.ndim(index):
        if isinstance(table, np.ndarray):
            return np.take(table, np.asarray(index, np.intp), axis)
        return [table[int(position)] for position in index]
    if not 0 <= index < (table.shape[axis] if axis else len(table)):
        return None
    return np.take(table, int(index), axis) if axis else table[int(index)]


def _within(count: int, most: int) -> int:
    if count > most:
        raise NotSentError(count)
    return count


def _floats(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Make an operator treat arrays as float64, as the browser does, so that bytes never wrap."""

    def applied(*operands: Any) -> Any:
        with np.errstate(divide="ignore", invalid="ignore"):
            return apply(*(x if type(x) is int else np.float64(x) for x in operands))

    return applied


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": _floats(operator.add),
    "sub": _floats(operator.sub),
    "mul": _floats(operator.mul),
    "div": _floats(operator.truediv),
    "le": operator.le,
    "eq": operator.eq,
    "pick": _pick,
    "within": _within,
    "count": np.arange,
    "constant": lambda array: array,
    "given": lambda value: np.size(value) > 0,
    "span": lambda *values: np.array([f(np.hstack(values)) for f in (np.nanmin, np.nanmax)]),
    "head": lambda table, count, axis: table[:, :count] if axis else table[:count],
    "transpose": np.transpose,
    "stack": lambda *rows: np.array(rows, dtype=np.float64),
    "product": partial_product,
    "among": lambda ids, chosen: np.isin(ids, chosen).astype(np.uint8),
    "join": lambda *parts: "".join(",".join(map(str, np.ravel(part))) for part in parts),
    "written": number,
}


def _branch(expr: Expr[object], state: State) -> Sequence[object] | None:
    """The branch that a `choose` or a `pick` from a list takes, in a tuple; else None."""
    if expr.op == "choose":
        keys, values, key = expr.args
        key = resolve(key, state)
        place = keys.index(key) if key in keys else len(keys)
        if place == len(values):
            raise NotSentError(key)
        return (values[place],)
    if expr.op == "pick" and isinstance(expr.args[0], list):
        index = resolve(expr.args[1], state)
        return (None if index is None else _pick(expr.args[0], index, 0),)
    return None


def parts(node: object) -> dict[str, Any]:
    """A scene node's fields, by name."""
    return dict(vars(node))


def resolve(value: object, state: State) -> Resolved:
    """Return ``value`` with every `Expr` in it evaluated."""
    if isinstance(value, Expr):
        if value.op == "control":
            return state[value.args[0]]
        if value.op in ("later", "unsaved"):
            return value.args[0]
        if branch := _branch(value, state):
            return resolve(branch[0], state)
        args = [resolve(arg, state) for arg in value.args]
        return None if any(arg is None for arg in args) else _OPERATIONS[value.op](*args)
    if isinstance(value, list | tuple):
        return [resolve(item, state) for item in value]
    if isinstance(value, Node):
        return type(value)(**{name: resolve(v, state) for name, v in parts(value).items()})
    return value


def carries(value: object, state: State) -> bool:
    """Whether `resolve` would find all that it needs; nothing large is computed."""
    children: Sequence[object] = ()
    if isinstance(value, Expr):
        try:
            if value.op == "within":
                resolve(value, state)
            if value.op != "later":
                children = _branch(value, state) or value.args
        except NotSentError:
            return False
    elif isinstance(value, list | tuple):
        children = value
    elif isinstance(value, Node):
        children = list(parts(value).values())
    return all(isinstance(child, str) or carries(child, state) for child in children)
