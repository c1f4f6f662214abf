"""Writes the ops' type stubs, when the package is built: `python -m ndops._stubs FILE`."""

import inspect
import sys
from pathlib import Path

from . import _core
from ._descriptions import Description, describe, help_text
from ._signatures import is_python_name, signature_of

# Private names, since ops such as `cast` would hide the public ones. Results are NumPy arrays or
# PyTorch tensors, as the inputs are.
_IMPORTS = """\
from collections.abc import Iterable as _Iterable
from typing import Any as _Any
"""

_TYPES = {"float": "float", "int": "int", "bool": "bool"}


def _parameters_of(op: Description, signature: inspect.Signature) -> str:
    arguments = {each.name: each for each in op.arguments}
    texts: list[str] = []
    for entry in signature.parameters.values():
        annotation = "_Any"
        if (argument := arguments.get(entry.name)) and argument.kind in _TYPES:
            annotation = _TYPES[argument.kind]
            if argument.arity == "variadic":
                annotation += f" | _Iterable[{annotation}]"
            if entry.default is None:
                annotation += " | None"

        if entry.kind == entry.KEYWORD_ONLY and not any(text[0] == "*" for text in texts):
            texts.append("*")
        star = "*" if entry.kind == entry.VAR_POSITIONAL else ""
        value = "..." if entry.default in (float("inf"), -float("inf")) else repr(entry.default)
        default = "" if entry.default is entry.empty else f" = {value}"
        texts.append(f"{star}{entry.name}: {annotation}{default}")
    return ", ".join(texts)


def _stub_of(op: Description) -> str:
    signature = signature_of(op)
    names = [name for name in (op.name, *op.synonyms) if is_python_name(name)]
    if signature is None or not names:
        return ""

    lines = [f"def {names[0]}({_parameters_of(op, signature)}) -> _Any:", f"    {help_text(op)!r}"]
    lines += [f"{synonym} = {names[0]}" for synonym in names[1:]]
    return "\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    # ndops.trace is more than the op of that name.
    stubs = [_stub_of(describe(name)) for name in _core.op_names() if name != "trace"]
    Path(sys.argv[1]).write_text(_IMPORTS + "".join(stubs), encoding="utf-8")
