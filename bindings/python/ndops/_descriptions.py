"""What the ops say of themselves."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from . import _core


@dataclass(frozen=True)
class Parameter:
    """An input, argument or output. `dtypes` and `is_changed` are about inputs.

    The last three are for people to read, and `dtype` is about outputs.
    """

    name: str
    kind: Literal["array", "float", "int", "bool", "dtype"]
    arity: Literal["required", "optional", "variadic"]
    default: float | str | None
    dtypes: tuple[str, ...]
    is_changed: bool
    meaning: str = ""
    shape: str = ""
    dtype: str = ""


@dataclass(frozen=True)
class Description:
    """An op. `gradient` names the op that differentiates it."""

    name: str
    family: str
    summary: str
    gradient: str | None
    synonyms: tuple[str, ...]
    onnx_names: tuple[str, ...]
    tensorflow_names: tuple[str, ...]
    inputs: tuple[Parameter, ...]
    arguments: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]


def describe(op: str) -> Description:
    """The description of the op with this name or synonym."""
    fields = list(_core.describe(_core.Op(op)))
    fields[-3:] = [tuple(Parameter(*each) for each in group) for group in fields[-3:]]
    return Description(*fields)


def find_op(framework: Literal["onnx", "tensorflow"], name: str) -> str:
    """The op that goes by `name` in ONNX or TensorFlow."""
    if framework not in ("onnx", "tensorflow"):
        raise ValueError(f"the framework must be 'onnx' or 'tensorflow', got {framework!r}")
    return _core.find(framework == "onnx", name)


def _line_for(parameter: Parameter) -> str:
    facts = [" ".join(parameter.dtypes) or parameter.dtype or parameter.kind]
    if parameter.shape:
        facts.append(f"shape {parameter.shape}")
    if parameter.default is not None:
        facts.append(f"default {parameter.default!r}")
    elif parameter.arity != "required":
        facts.append("optional" if parameter.arity == "optional" else "any number")
    meaning = f". {parameter.meaning}" if parameter.meaning else ""
    return f"    {parameter.name}: {', '.join(facts)}{meaning}"


def help_text(op: Description) -> str:
    paragraphs = [textwrap.fill(op.summary, 88)]
    for title, group in ("Inputs", op.inputs), ("Arguments", op.arguments), ("Outputs", op.outputs):
        if group:
            paragraphs.append("\n".join([f"{title}:", *map(_line_for, group)]))
    if op.gradient:
        paragraphs.append(f"Its gradient is {op.gradient}.")
    return "\n\n".join(paragraphs)
