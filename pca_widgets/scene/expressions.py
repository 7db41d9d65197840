"""Values that follow the controls, and the nodes of a scene that hold them.

A field of a node may be an `Expr`: a pick from a table that Python made, or a product of such
tables. ``operations.py`` makes them, and ``values.js`` evaluates them in the browser.
"""

import math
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
        dataclass(frozen=True, eq=False, repr=False)(cls)


class NotSentError(LookupError):
    """The controls ask for a part of the data that this scene does not carry."""


def _operator(op: str, *, swap: bool = False) -> Callable[[Numeric, Numbers], Numeric]:
    return lambda self, other: Expr(op, (other, self) if swap else (self, other))


# It is never changed, but a frozen class would take twice as long to make.
@dataclass(eq=False, slots=True)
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

    # mypy fears that `array >= expr` gives an array, which `__array_ufunc__` rules out.
    def __le__(self: Numeric, other: Numbers) -> Expr[bool]:  # type: ignore[misc]
        return Expr("le", (self, other))

    def __ge__(self: Numeric, other: Numbers) -> Expr[bool]:  # type: ignore[misc]
        return Expr("le", (other, self))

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


def _ramp(time: float, start: float, stop: float) -> float:
    part = min(1, max(0, (time - start) / (stop - start)))
    return part * part * (3 - 2 * part)


def _mix(weights: Any, *vectors: Any) -> Any:
    terms = [w * np.asarray(v, float) for w, v in zip(weights, vectors, strict=True) if w]
    return sum(terms) if terms else np.zeros(np.shape(vectors[0]))[()]


def _math(function: str, *numbers: float) -> Any:
    if function in ("min", "max"):
        return getattr(np, function)(numbers)
    if function == "ceil":
        return math.ceil(*numbers)
    return getattr(np, function)(*map(float, numbers))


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
    "largest": lambda values, count: np.argsort(-np.asarray(values, float), kind="stable")[:count],
    "transpose": np.transpose,
    "stack": lambda *rows: np.array(rows, dtype=np.float64),
    "product": partial_product,
    "among": lambda ids, chosen: np.isin(ids, chosen).astype(np.uint8),
    "join": lambda *parts: "".join(",".join(map(str, np.ravel(part))) for part in parts),
    "written": number,
    "moving": lambda _, value: value,
    "math": _math,
    "ramp": _ramp,
    "mix": _mix,
    "blend": lambda first, last, part: _mix([1 - part, part], first, last),
    "dot": lambda left, right: np.vdot(np.asarray(left, float), np.asarray(right, float)),
    "chain": lambda *vectors: np.hstack(vectors, dtype=float),
}


def parts(node: object) -> dict[str, Any]:
    """A scene node's fields, by name."""
    return dict(vars(node))


class _Resolver:
    """Evaluates under one state, each expression only once however many others use it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.values: dict[Expr[object], Any] = {}
        self.carried: set[Expr[object]] = set()

    def branch(self, expr: Expr[object]) -> Sequence[object] | None:
        """The branch that a `choose` or a `pick` from a list takes, in a tuple; else None."""
        if expr.op == "choose":
            keys, values, key = expr.args
            key = self.resolve(key)
            place = keys.index(key) if key in keys else len(keys)
            if place == len(values):
                raise NotSentError(key)
            return (values[place],)
        if expr.op == "pick" and isinstance(expr.args[0], list):
            index = self.resolve(expr.args[1])
            return (None if index is None else _pick(expr.args[0], index, 0),)
        return None

    def evaluate(self, expr: Expr[object]) -> Resolved:
        if expr.op == "control":
            return self.state[expr.args[0]]
        if expr.op == "unsaved" and self.state.get("_saving"):
            return self.resolve(expr.args[1])
        if expr.op in ("later", "unsaved"):
            return expr.args[0]
        if branch := self.branch(expr):
            return self.resolve(branch[0])
        args = [self.resolve(arg) for arg in expr.args]
        return None if any(arg is None for arg in args) else _OPERATIONS[expr.op](*args)

    def resolve(self, value: object) -> Resolved:
        if isinstance(value, Expr):
            if value not in self.values:
                self.values[value] = self.evaluate(value)
            return self.values[value]
        if isinstance(value, list | tuple):
            return [self.resolve(item) for item in value]
        if isinstance(value, Node):
            return type(value)(**{name: self.resolve(v) for name, v in parts(value).items()})
        return value

    def check(self, value: object) -> None:
        """Raise `NotSentError` where `resolve` would."""
        children: Sequence[object] = ()
        if isinstance(value, Expr) and value not in self.carried:
            self.carried.add(value)
            if value.op == "within":
                self.resolve(value)
            if value.op != "later":
                children = self.branch(value) or value.args
        elif isinstance(value, list | tuple):
            children = value
        elif isinstance(value, Node):
            children = list(parts(value).values())
        for child in children:
            if not isinstance(child, str):
                self.check(child)


def resolve(value: object, state: State) -> Resolved:
    """Return ``value`` with every `Expr` in it evaluated.

    With ``_saving`` in the state, it holds nothing that is `unsaved`.
    """
    return _Resolver(state).resolve(value)


def carries(value: object, state: State) -> bool:
    """Whether `resolve` would find all that it needs; nothing large is computed."""
    try:
        _Resolver(state).check(value)
    except NotSentError:
        return False
    return True
