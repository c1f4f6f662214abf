"""From the inputs of `Graph.add` to names and constants."""

from typing import Any

from . import _arrays, _inputs
from ._arrays import Array
from ._descriptions import Description
from ._names import name_of


def in_order(
    op: Description, inputs: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[list[Any], list[str]]:
    """The inputs by position, and the nodes to wait for. Takes named inputs out of `keywords`."""
    waits = [name_of(each) for each in inputs if isinstance(each, str) and each.startswith("^")]
    values = [each for each in inputs if not (isinstance(each, str) and each in waits)]

    # With names alone, their count is the run's to check.
    are_names = all(isinstance(each, str) for each in values)
    if not are_names or any(each.name in keywords for each in op.inputs):
        values = _inputs.gather(op, values, keywords, _is_name_or_array)
    for k in _inputs.changed_positions(op):
        if k < len(values) and not isinstance(values[k], str):
            raise TypeError(f"{op.name}: {op.inputs[k].name} is written to, so it must be a name")
    return [name_of(each) if isinstance(each, str) else each for each in values], waits


def _is_name_or_array(value: object) -> bool:
    return isinstance(value, str) or _arrays.is_array(value)


def constants_among(op: Description, values: list[Any]) -> dict[int, tuple[Array, int | None]]:
    """For each position that holds no name: its array, and the input whose dtype it must take."""
    rules = _inputs.rules_for(op, len(values))
    typed = [k for k, each in enumerate(values) if not _arrays.is_literal(each)]

    constants = {}
    for k, value in enumerate(values):
        if isinstance(value, str):
            continue
        array, peer = _arrays.readable(value), None
        if rules and k not in typed:
            peer = next((other for other in typed if _follows(array, rules[k], rules[other])), None)
            array = array if peer is not None else _admitted(array, rules[k])
        constants[k] = array, peer
    return constants


def _follows(literal: Array, rule: _inputs.InputRule, other: _inputs.InputRule) -> bool:
    """As in an eager call, it follows a fellow operand, or an input under the same dtype rule."""
    if rule.is_operand and other.is_operand:
        return True

    keeps_integers = literal.dtype.kind != "f" and "int64" in rule.dtypes
    if keeps_integers and (rule.holds_indices or rule.is_optional):
        return False
    return rule.dtypes == other.dtypes


def _admitted(literal: Array, rule: _inputs.InputRule) -> Array:
    wider = ["int64", "int32", "float64", "float32"][2 if literal.dtype.kind == "f" else 0 :]
    if literal.size == 0:
        wider.insert(0, "int64")
    elif literal.dtype.name in rule.dtypes:
        return literal
    return literal.astype(next((each for each in wider if each in rule.dtypes), literal.dtype))
