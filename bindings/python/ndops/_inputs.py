"""From the inputs of a Python call to the list of arrays that an op reads."""

import itertools
from typing import Any

import numpy as np

from . import _arrays
from ._arrays import Array
from ._descriptions import Description, Parameter

_FALLBACKS = {name: np.dtype(name) for name in ("bool", "int64", "int32", "float64", "float32")}

# NumPy's letters for kinds of dtype. That of bfloat16 is V.
_KINDS_THAT_HOLD = {"b": "biufV", "i": "iufV", "u": "ufV", "f": "fV", "O": ""}


def gather(op: Description, values: list[Any], keywords: dict[str, Any]) -> list[Any]:
    """Puts the inputs in their order, and takes the named ones out of `keywords`."""
    named = {each.name: keywords.pop(each.name) for each in op.inputs if each.name in keywords}
    if any(each.arity == "variadic" for each in op.inputs):
        values += [value for value in named.values() if value is not None]
        return [each for value in values for each in _unpacked(value)]

    if len(values) > len(op.inputs) and op.summary:
        names = ", ".join(f"{each.name}=" for each in op.arguments)
        advice = f"; its arguments go by keyword: {names}" if names else ""
        raise TypeError(f"{op.name}: there are {len(values)} inputs, which is too many{advice}")
    for each in op.inputs[: len(values)]:
        if each.name in named:
            raise TypeError(f"{op.name}: the input {each.name} is given twice")

    values += [named.get(each.name) for each in op.inputs[len(values) :]]
    while values and values[-1] is None:
        values.pop()
    return _without_gaps(op, values)


def _without_gaps(op: Description, values: list[Any]) -> list[Any]:
    """Ops read their inputs by position, so only a required one can follow one that is left out."""
    gap = None
    for index, each in enumerate(op.inputs):
        if index >= len(values) or values[index] is None:
            if each.arity == "required":
                raise TypeError(f"{op.name}: the input {each.name} is missing")
            gap = gap or each.name
        elif gap and each.arity == "optional" and not _has_required_after(op, gap):
            raise TypeError(f"{op.name}: {each.name} needs {gap} too")
    return [value for value in values if value is not None]


def _has_required_after(op: Description, name: str) -> bool:
    """Such an op tells from its arguments or from the count which inputs it was given."""
    names = [each.name for each in op.inputs]
    return any(each.arity == "required" for each in op.inputs[names.index(name) :])


def _unpacked(value: Any) -> list[Any]:
    is_list_of_arrays = isinstance(value, list | tuple) and any(map(_arrays.is_array, value))
    return list(value) if is_list_of_arrays else [value]


def _parameter_at(op: Description, index: int, count: int) -> Parameter:
    for position, each in enumerate(op.inputs):
        if each.arity == "variadic":
            return op.inputs[max(position, index - count + len(op.inputs))]
        if position == index:
            return each
    return op.inputs[-1]


def arrays_for(op: Description, values: list[Any]) -> tuple[Array, ...]:
    """The ops promote nothing, so Python's numbers follow an array that is under the same rule."""
    arrays = [_arrays.readable(value) for value in values]
    literals = [k for k, value in enumerate(values) if _arrays.is_literal(value)]
    if not literals or not op.inputs:
        return tuple(arrays)

    parameters = [_parameter_at(op, k, len(values)) for k in range(len(values))]
    settled = [k for k in range(len(values)) if k not in literals]

    # Floats go first, for the integers to follow.
    for k in sorted(literals, key=lambda k: arrays[k].dtype.kind != "f"):
        peers = [arrays[j].dtype for j in settled if parameters[j].dtypes == parameters[k].dtypes]
        arrays[k] = _typed(arrays[k], parameters[k], peers, is_first=k == 0)
        settled.append(k)
    return tuple(arrays)


def _typed(numbers: Array, rule: Parameter, peers: list[np.dtype[Any]], is_first: bool) -> Array:
    kind = numbers.dtype.kind if numbers.size else "i"

    # Indices and axes come after the data, often as optional inputs, and must stay exact.
    may_be_indices = kind == "i" and not is_first and "int64" in rule.dtypes
    if may_be_indices and rule.arity == "optional":
        peers = []

    fallbacks = (dtype for name, dtype in _FALLBACKS.items() if name in rule.dtypes)
    for dtype in itertools.chain(peers, fallbacks):
        if dtype.kind not in _KINDS_THAT_HOLD[kind]:
            continue

        converted = numbers.astype(dtype, copy=False)
        must_be_exact = may_be_indices or dtype.kind in "iu"
        if not must_be_exact or converted.tolist() == numbers.tolist():
            return converted
        if dtype.kind in "iu":
            raise OverflowError(f"{numbers[converted != numbers][0]} does not fit {dtype}")
    return numbers
