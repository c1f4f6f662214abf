"""Ops as Python functions."""

from collections.abc import Callable
from threading import get_ident
from typing import Any

from . import _arrays, _core, _inputs
from ._descriptions import Description, describe, help_text
from ._signatures import signature_of

_functions: dict[str, Callable[..., Any]] = {}

# By thread, for as long as it traces a function: what is offered each call before it is made.
recorders: dict[int, Callable[[Description, tuple[Any, ...], dict[str, Any], Any], Any]] = {}


def call(op: str, /, *inputs: Any, **keywords: Any) -> Any:
    """Runs the op with this name or synonym: `call("selu", x)` is `selu(x)`."""
    return function_for(op)(*inputs, **keywords)


def function_for(name: str) -> Callable[..., Any]:
    if name not in _functions:
        _functions[name] = _new_function(name)
    return _functions[name]


def forget_functions() -> list[str]:
    """For when ops have been replaced. Gives the names that had a function."""
    names = list(_functions)
    _functions.clear()
    return names


def _new_function(name: str) -> Callable[..., Any]:
    op = _core.Op(name)
    description = describe(name)
    takes_directly, run = op.takes_directly, op.run
    has_one_output = [each.arity for each in description.outputs] == ["required"]
    changes_inputs = bool(_inputs.changed_positions(description))

    def function(*inputs: Any, out: Any = None, **keywords: Any) -> Any:
        if recorders and (record := recorders.get(get_ident())):
            traced = record(description, inputs, keywords, out)
            if traced is not NotImplemented:
                return traced

        if takes_directly(inputs, keywords):
            if out is None:
                return run(inputs, keywords, (), ())
            if has_one_output and _core.is_shareable(out):
                run(inputs, keywords, (out,), ())
                return out
        elif out is None and not changes_inputs:
            views = _arrays.views_of_tensors(inputs)
            if takes_directly(views, keywords):
                return _arrays.as_tensors(run(views, keywords, (), ()))
        return _convert_and_run(op, description, inputs, keywords, out)

    # With these, pickle finds the function again in another process.
    function.__module__ = "ndops"
    function.__name__ = function.__qualname__ = name
    function.__doc__ = help_text(description)
    function.__dict__["__signature__"] = signature_of(description)
    return function


def _convert_and_run(
    op: _core.Op,
    description: Description,
    positional: tuple[Any, ...],
    keywords: dict[str, Any],
    out: Any,
) -> Any:
    values = _inputs.gather(description, list(positional), keywords)
    supplied = () if out is None else tuple(out) if isinstance(out, list | tuple) else (out,)
    if not all(each is None or _arrays.is_array(each) for each in supplied):
        raise TypeError(f"{description.name}: out must be an array, or a tuple of arrays and None")

    outputs = tuple(None if each is None else _arrays.writable(each, "out") for each in supplied)
    arrays = _inputs.arrays_for(description, values)
    result = op.run(arrays, keywords, outputs, _inputs.literal_positions(values, arrays))

    changed = [values[k] for k in _inputs.changed_positions(description) if k < len(values)]
    _arrays.mark_written([*supplied, *changed])

    if any(map(_arrays.is_torch, values)):
        result = _arrays.as_tensors(result)

    results = list(result) if isinstance(result, tuple) else [result]
    for index, each in enumerate(supplied):
        if each is not None:
            results[index] = each
    return tuple(results) if isinstance(result, tuple) else results[0]
