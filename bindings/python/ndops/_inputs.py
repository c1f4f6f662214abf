"""From the inputs of a Python call to the list of arrays that an op reads."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._descriptions import Description

_LITERAL_DTYPES = [np.dtype(name) for name in ("bool", "int64", "uint64", "float64")]


class InputRule(NamedTuple):
    """What an op says of the input at one position of a call."""

    dtypes: list[str]
    is_operand: bool
    holds_indices: bool
    is_optional: bool


def rules_for(op: Description, count: int) -> list[InputRule]:
    """None for a plugin's op that has no description."""
    return [InputRule(*fields) for fields in _core.Op(op.name).input_rules(count)]


def operand_positions(op: Description, count: int) -> list[int]:
    return [k for k, rule in enumerate(rules_for(op, count)) if rule.is_operand]


def gather(
    op: Description,
    values: list[Any],
    keywords: dict[str, Any],
    is_input: Callable[[Any], bool] = _arrays.is_array,
) -> list[Any]:
    """Puts the inputs in their order, and takes the named ones out of `keywords`."""
    named = {each.name: keywords.pop(each.name) for each in op.inputs if each.name in keywords}
    if any(each.arity == "variadic" for each in op.inputs):
        values += [value for value in named.values() if value is not None]
        return [each for value in values for each in _unpacked(value, is_input)]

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


def _unpacked(value: Any, is_input: Callable[[Any], bool]) -> list[Any]:
    is_list_of_arrays = isinstance(value, list | tuple) and any(map(is_input, value))
    return list(value) if is_list_of_arrays else [value]


def changed_positions(op: Description) -> list[int]:
    """Those of the inputs that the op writes to."""
    return [k for k, each in enumerate(op.inputs) if each.is_changed]


def arrays_for(op: Description, values: list[Any]) -> tuple[Array, ...]:
    changed = changed_positions(op)
    return tuple(
        _arrays.writable(value, op.inputs[k].name)
        if k in changed and _arrays.is_array(value)
        else _arrays.readable(value)
        for k, value in enumerate(values)
    )


def literal_positions(values: list[Any], arrays: tuple[Array, ...]) -> list[int]:
    """Those of Python's numbers and lists, which take their dtypes from the other inputs."""
    return [
        k
        for k, value in enumerate(values)
        if _arrays.is_literal(value) and arrays[k].dtype in _LITERAL_DTYPES
    ]
