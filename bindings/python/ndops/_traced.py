"""What a traced function computes with, in place of arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from . import _arrays
from ._arrays import Array
from ._functions import call

# By NumPy's name for the operator.
_OPS = {
    "add": "add",
    "subtract": "subtract",
    "multiply": "multiply",
    "divide": "divide",
    "floor_divide": "floordiv",
    "remainder": "floormod",
    "power": "Pow",
    "matmul": "matmul",
    "less": "less",
    "less_equal": "less_equal",
    "greater": "greater",
    "greater_equal": "greater_equal",
    "equal": "equals",
    "not_equal": "not_equals",
    "bitwise_and": "bitwise_and",
    "bitwise_or": "bitwise_or",
    "bitwise_xor": "bitwise_xor",
}

_LARGEST = np.iinfo(np.int64).max


def _operator(name: str) -> Callable[["Traced", Any], "Traced"]:
    return lambda self, other: _apply(name, self, other)


def _reflected(name: str) -> Callable[["Traced", Any], "Traced"]:
    return lambda self, other: _apply(name, other, self)


def _reduction(op: str) -> Callable[..., Any]:
    def reduce(self: "Traced", axis: Any = None, keepdims: bool = False) -> Any:
        counts = op != "reduce_max" and self.known_dtype is not None and self.dtype.kind in "biu"
        x = self.astype(np.int64 if op == "reduce_sum" else np.float64) if counts else self
        return call(op, x, axes=axis, keep_dims=keepdims)

    return reduce


class Traced:
    """A value of the graph that `trace` is building. It has NumPy's operators and indexing.

    `example` is what it is for the examples, if there are any. An extent, and what is computed from
    extents and numbers alone, `is_number`: like Python's own, it takes the dtype of what it meets.
    """

    def __init__(self, name: str, example: Array | None, recorder: object) -> None:
        self.name = name
        self.example = example
        self.recorder = recorder
        self.known_dtype = None if example is None else example.dtype
        self.is_number = False

    def __repr__(self) -> str:
        return f"<traced {'number' if self.is_number else 'array'} '{self.name}'>"

    @property
    def dtype(self) -> "np.dtype[Any]":
        return self._example_for("dtype").dtype if self.known_dtype is None else self.known_dtype

    @property
    def ndim(self) -> int:
        return self._example_for("rank").ndim

    @cached_property
    def shape(self) -> Any:
        """The extents, which are traced too, since any of them may vary."""
        if self.example is None:
            return _as_number(call("shape_of", self), np.int64)
        return tuple(_as_number(call("size_at", self, axis=k), np.int64) for k in range(self.ndim))

    @property
    def size(self) -> "Traced":
        return _as_number(call("size", self), np.int64)

    @property
    def T(self) -> Any:  # noqa: N802
        return self.transpose()

    def transpose(self, *axes: Any) -> Any:
        return call("permute", self, perm=axes[0] if len(axes) == 1 else axes)

    def reshape(self, *shape: Any) -> Any:
        is_listed = len(shape) == 1 and isinstance(shape[0], Sequence)
        return call("reshape", self, shape=shape[0] if is_listed else shape)

    def astype(self, dtype: Any) -> "Traced":
        converted: Traced = call("cast", self, dtype=dtype)
        converted.known_dtype = np.dtype(dtype)
        return converted

    sum, mean, max = _reduction("reduce_sum"), _reduction("reduce_mean"), _reduction("reduce_max")

    __add__, __radd__ = _operator("add"), _reflected("add")
    __sub__, __rsub__ = _operator("subtract"), _reflected("subtract")
    __mul__, __rmul__ = _operator("multiply"), _reflected("multiply")
    __truediv__, __rtruediv__ = _operator("divide"), _reflected("divide")
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _reflected("floor_divide")
    __mod__, __rmod__ = _operator("remainder"), _reflected("remainder")
    __pow__, __rpow__ = _operator("power"), _reflected("power")
    __matmul__, __rmatmul__ = _operator("matmul"), _reflected("matmul")
    __and__, __rand__ = _operator("bitwise_and"), _reflected("bitwise_and")
    __or__, __ror__ = _operator("bitwise_or"), _reflected("bitwise_or")
    __xor__, __rxor__ = _operator("bitwise_xor"), _reflected("bitwise_xor")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")

    def __eq__(self, other: object) -> Any:
        return _apply("equal", self, other)

    def __ne__(self, other: object) -> Any:
        return _apply("not_equal", self, other)

    def __neg__(self) -> "Traced":
        return self._passing_on(call("negative", self))

    def __abs__(self) -> "Traced":
        return self._passing_on(call("abs", self))

    def __invert__(self) -> Any:
        is_integer = self.known_dtype is not None and self.dtype.kind in "iu"
        return call("toggle_bits" if is_integer else "boolean_not", self)

    def __getitem__(self, index: Any) -> "Traced":
        return self._passing_on(_indexed(self, index if isinstance(index, tuple) else (index,)))

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise TypeError(f"{self!r} cannot be written to: compute a new one, as with ndops.if_else")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        """NumPy calls this when one of its arrays is on the left of an operator."""
        name = ufunc.__name__.removeprefix("true_")
        if name not in _OPS or method != "__call__" or keywords:
            raise TypeError(f"numpy.{name} cannot be traced like this: use an op of ndops")
        return _apply(name, *inputs)

    def __array_function__(self, function: Callable[..., Any], *_: Any) -> NoReturn:
        raise TypeError(f"numpy.{function.__name__} cannot be traced: use an op of ndops")

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"a branch on {self!r} would be baked into the graph: choose with ndops.if_else"
        )

    def __len__(self) -> NoReturn:
        if self.is_number and self.example is None:
            self._example_for("rank")
        raise TypeError(
            f"the length of {self!r} may vary, and would be baked into the graph: "
            "use its shape[0], or index it"
        )

    __iter__ = __len__

    def refuse_baking(self, *_: Any, **__: Any) -> NoReturn:
        advice = (
            "compute with it as it is, as in n ** 0.5, or if it never varies read x.example.shape"
            if self.is_number
            else "compute with the ops of ndops"
        )
        raise TypeError(f"the value of {self!r} would be baked into the graph: {advice}")

    __int__ = __float__ = __index__ = __array__ = __dlpack__ = item = tolist = refuse_baking

    def _example_for(self, fact: str) -> Array:
        if self.example is None:
            raise TypeError(f"the {fact} is not known at {self!r}: give trace example inputs")
        return self.example

    def _passing_on(self, result: "Traced") -> "Traced":
        return _as_number(result, self.dtype) if self.is_number else result


def _as_number(value: Traced, dtype: Any) -> Traced:
    value.is_number, value.known_dtype = True, np.dtype(dtype)
    return value


def _type_of(operand: Any) -> Any:
    """For numpy.result_type, which lets Python's numbers follow the arrays. None if unknown."""
    if isinstance(operand, Traced):
        return operand.dtype.type(0).item() if operand.is_number else operand.known_dtype
    return operand if type(operand) in (bool, int, float) else _arrays.readable(operand).dtype


def _converted(operand: Any, dtype: "np.dtype[Any]") -> Any:
    if not isinstance(operand, Traced):
        is_literal = _arrays.is_literal(operand)
        return np.asarray(operand if is_literal else _arrays.readable(operand), dtype)
    return operand if operand.dtype == dtype else operand.astype(dtype)


def _apply(operator: str, *operands: Any) -> Traced:
    """Computes in the dtype that NumPy would, where the operands' dtypes are known."""
    op = _OPS[operator]
    types = [_type_of(each) for each in operands]
    if any(each is None for each in types):
        result: Traced = call(op.replace("bitwise", "boolean"), *operands)
        return result

    dtype = np.result_type(*types)
    if operator == "divide" and dtype.kind in "biu":
        dtype = np.dtype(np.float64)
    if dtype.kind == "b":
        op = op.replace("bitwise", "boolean")
    result = call(op, *(_converted(each, dtype) for each in operands))

    are_numbers = not any(isinstance(each, np.dtype) for each in types)
    is_comparison = operator.startswith(("less", "greater", "equal", "not"))
    return _as_number(result, dtype) if are_numbers and not is_comparison else result


def _is_index_array(entry: Any) -> bool:
    if isinstance(entry, Traced):
        return not entry.is_number
    return isinstance(entry, list) or _arrays.is_array(entry)


def _indexed(x: Traced, entries: tuple[Any, ...]) -> Traced:
    picks = [each for each in entries if not isinstance(each, slice | type(None) | type(...))]
    if len(picks) > 1 and any(map(_is_index_array, picks)):
        raise TypeError("a traced index can hold one array, or integers: use ndops.gather_nd")

    # Axes after the ellipsis count from the end. In this order no entry moves another's axis.
    split = next((k for k, each in enumerate(entries) if each is ...), len(entries))
    for k in [*range(split + 1, len(entries)), *reversed(range(split))]:
        passed = entries[:k] if k < split else entries[k + 1 :]
        count = len([each for each in passed if each is not None])
        x = _along(x, count if k < split else -1 - count, entries[k])
    return x


def _along(x: Traced, axis: int, entry: Any) -> Any:
    if entry is None:
        return call("expand_dims", x, axis=axis)
    if not isinstance(entry, slice):
        return call("take", x, entry, axis=axis)
    if entry.start is None and entry.stop is None and entry.step is None:
        return x

    step = 1 if entry.step is None else int(entry.step)
    first, last = (0, _LARGEST) if step > 0 else (_LARGEST, -_LARGEST)
    start = first if entry.start is None else entry.start
    stop = last if entry.stop is None else entry.stop
    return call("slice_axes", x, [start], [stop], [axis], [step])
