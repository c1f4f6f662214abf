"""An op's description as a Python signature: inputs by position, arguments by keyword."""

import inspect
import keyword
from collections.abc import Iterator

from ._descriptions import Description, Parameter

_Entry = inspect.Parameter


def _input_entries(inputs: tuple[Parameter, ...]) -> Iterator[_Entry]:
    follows_variadic = follows_optional = False
    for each in inputs:
        follows_optional |= each.arity == "optional"
        if follows_variadic:
            yield _Entry(each.name, _Entry.KEYWORD_ONLY, default=None)
        elif each.arity == "variadic":
            follows_variadic = True
            yield _Entry(each.name, _Entry.VAR_POSITIONAL)
        else:
            default = None if follows_optional else _Entry.empty
            yield _Entry(each.name, _Entry.POSITIONAL_OR_KEYWORD, default=default)


def _argument_entry(argument: Parameter) -> _Entry:
    default = _Entry.empty if argument.arity == "required" else argument.default
    return _Entry(argument.name, _Entry.KEYWORD_ONLY, default=default)


def is_python_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def signature_of(op: Description) -> inspect.Signature | None:
    """None for a plugin's op that has no description, or one that Python cannot spell."""
    names = [each.name for each in op.inputs + op.arguments] + ["out"]
    if not op.summary or len(set(names)) < len(names) or not all(map(is_python_name, names)):
        return None

    out = _Entry("out", _Entry.KEYWORD_ONLY, default=None)
    return inspect.Signature([*_input_entries(op.inputs), *map(_argument_entry, op.arguments), out])
