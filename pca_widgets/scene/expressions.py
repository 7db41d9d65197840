"""Values that follow the controls.

Anything in a scene may be an `Expr`: a pick from a table that Python made, or a product of such
tables. ``values.js`` evaluates the same operations in the browser.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.text.notes import shareable
from pca_widgets.text.numbers import number

type Value = Any
"""A constant, an array, an `Expr`, or a list or scene node that holds these."""

type State = Mapping[str, Any]
"""Each control's value, by name."""


class NotSentError(LookupError):
    """The controls ask for a part of the data that this scene does not carry."""


def _operator(op: str, *, swap: bool = False) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: Expr(op, (other, self) if swap else (self, other))


@dataclass(frozen=True, eq=False)
class Expr:
    """An operation on values. It gives None if an argument is None.

    Arithmetic is elementwise; the smaller operand's shape must be the tail of the larger's.
    """

    op: str
    args: tuple[Value, ...]

    __array_ufunc__ = None  # So that `array * expr` comes here.
    __add__, __radd__ = _operator("add"), _operator("add", swap=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", swap=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", swap=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", swap=True)
    __le__, equals = _operator("le"), _operator("eq")


def control(name: str) -> Expr:
    """The present value of a control."""
    return Expr("control", (name,))


def pick(table: Value, index: Value, axis: int = 0) -> Expr:
    """``table[index]`` along an axis; None past the end. An array of positions picks several."""
    return Expr("pick", (table, index, axis))


def choose(table: Mapping[Any, Value], key: Value, *default: Value) -> Expr:
    """``table[key]``. Without a default, a key that is not there asks the kernel for more."""
    return Expr("choose", (list(table), [*table.values(), *default], key))


def count_up(count: int) -> Expr:
    """0, 1, 2, ...: made where it is used, and not sent."""
    return Expr("count", (count,))


def constant(array: Value) -> Expr:
    """An array that is sent as it is, so that arithmetic on it happens where it is used."""
    return Expr("constant", (array,))


def given(value: Value) -> Expr:
    """Whether this is a number, or a list with something in it."""
    return Expr("given", (value,))


def span(*values: Value) -> Expr:
    """The least and the greatest of all these numbers."""
    return Expr("span", values)


def when(condition: Value, then: Value, otherwise: Value = None) -> Expr:
    """One of two values."""
    return pick([otherwise, then], condition)


def within(count: Value, most: int) -> Expr:
    """``count`` itself. One above ``most`` asks the kernel for a new scene."""
    return Expr("within", (count, most))


def head(table: Value, count: Value, axis: int = 0) -> Expr:
    """The first ``count`` entries along an axis."""
    return Expr("head", (table, count, axis))


def transpose(matrix: Value) -> Expr:
    """A matrix with rows and columns swapped."""
    return Expr("transpose", (matrix,))


def stack(*rows: Value) -> Expr:
    """Numbers as a vector, or vectors as the rows of a matrix."""
    return Expr("stack", rows)


def product(left: Value, right: Value, stop: Value, start: Value = 0) -> Expr:
    """The terms of ``left @ right`` from ``start`` to ``stop``."""
    return Expr("product", (left, right, stop, start))


def among(ids: Value, chosen: Value) -> Expr:
    """1 where an entry of ``ids`` (ascending) is chosen, else 0."""
    return Expr("among", (ids, chosen))


def join(*parts: Value) -> Expr:
    """Texts, whole numbers and lists of them as one text."""
    return Expr("join", parts)


def written(value: Value, spec: Value = ".4g") -> Expr:
    """A number as text, for one that Python cannot know beforehand."""
    return Expr("written", (value, spec))


def later(value: Value) -> Expr:
    """A value that stays as it is until someone resolves it with more controls."""
    return Expr("later", (value,))


def unsaved(value: Value, instead: Value) -> Expr:
    """Text that comes from the kernel and is never saved. Without a kernel it is ``instead``."""
    return Expr("unsaved", (value, instead))


def told(notes: Sequence[str]) -> Expr:
    """Notes as one text. Only those that are shareable are saved."""
    return unsaved(" ".join(notes), " ".join(shareable(notes)))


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


def _product(left: NDArray[Any], right: NDArray[Any], stop: int, start: int) -> Any:
    return left[..., start:stop] @ right[..., start:stop, :]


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
    "product": _product,
    "among": lambda ids, chosen: np.isin(ids, chosen).astype(np.uint8),
    "join": lambda *parts: "".join(",".join(map(str, np.ravel(part))) for part in parts),
    "written": number,
}


def _branch(expr: Expr, state: State) -> Sequence[Value] | None:
    """The one value that a choice leads to, in a tuple; None if this is no choice."""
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


def parts(node: Any) -> dict[str, Value]:
    """A scene node's fields, by name."""
    return dict(vars(node))


def resolve(value: Value, state: State) -> Any:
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
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{name: resolve(v, state) for name, v in parts(value).items()})
    return value


def carries(value: Value, state: State) -> bool:
    """Whether `resolve` would find all that it needs; nothing large is computed."""
    children: Sequence[Value] = ()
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
    elif is_dataclass(value):
        children = list(parts(value).values())
    return all(isinstance(child, str) or carries(child, state) for child in children)
