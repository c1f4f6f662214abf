"""Whole models, from ONNX files."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._names import name_of, path_of

# The library keeps ml_dtypes' narrow integers in bytes.
_WIDENED = {"int2": np.int8, "int4": np.int8, "uint2": np.uint8, "uint4": np.uint8}


class Port(NamedTuple):
    """What a model's file says of an input or output, with None for what it does not say.

    An axis that varies has its name in `shape`. Strings have the dtype `object`.
    """

    name: str
    dtype: "np.dtype[Any] | None"
    shape: tuple[int | str | None, ...] | None
    is_sequence: bool = False
    is_optional: bool = False


class StepTime(NamedTuple):
    """One step of a run. It goes by the first of the nodes that it stands for."""

    node: str
    onnx_operator: str
    op: str
    seconds: float


class Model:
    """An ONNX model, from its path or its bytes. Several threads may run it at once.

    `quantize` rounds the weights of its matrix products and embedding tables as they load.
    """

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    metadata: dict[str, str]

    def __init__(
        self,
        source: str | os.PathLike[str] | bytes | bytearray | memoryview,
        *,
        quantize: Literal["none", "int8", "int4"] | None = None,
    ) -> None:
        if not isinstance(quantize, str | None):
            raise TypeError(f"quantize must be None, 'int8' or 'int4', got {quantize!r}")

        mode = "none" if quantize is None else name_of(quantize)
        if isinstance(source, bytes | bytearray | memoryview):
            self._model = _core.Model.from_bytes(bytes(source), mode)
        elif isinstance(source, str | os.PathLike):
            self._model = _core.Model.from_path(path_of(source), mode)
        else:
            raise TypeError(f"a model needs a path or a file's bytes, got {type(source).__name__}")

        self.inputs = tuple(Port(*fields) for fields in self._model.inputs())
        self.outputs = tuple(Port(*fields) for fields in self._model.outputs())
        self.metadata = self._model.metadata()
        self._ports = {port.name: port for port in self.inputs}

    def run(
        self, inputs: Mapping[str, Any] | None = None, outputs: str | Iterable[str] | None = None
    ) -> dict[str, Any]:
        """Computes the model's outputs, or just the tensors that `outputs` names.

        A sequence is a list of arrays, and an absent optional is None. The results are PyTorch's
        tensors if an input is one. A decoder's cache of keys or values is a view with room to
        spare: feed it back as it is, and the next run appends to it in place.
        """
        feeds = self._feeds_for(inputs)
        names = _names_of(outputs)
        if outputs is not None and not names:
            return {}

        results = self._model.run(feeds, names)
        if inputs and feeds is not inputs and any(map(_arrays.is_torch, inputs.values())):
            return {name: _as_tensors(value) for name, value in results.items()}
        return results

    def profile(
        self, inputs: Mapping[str, Any] | None = None, outputs: str | Iterable[str] | None = None
    ) -> list[StepTime]:
        """Runs the model as `run` does, and gives the time of each step."""
        steps = self._model.profile(self._feeds_for(inputs), _names_of(outputs))
        return [StepTime(*fields) for fields in steps]

    def _feeds_for(self, inputs: Mapping[str, Any] | None) -> dict[str, Any]:
        inputs = {} if inputs is None else inputs
        if not isinstance(inputs, Mapping):
            raise TypeError(f"the inputs must be a dict by name, got {type(inputs).__name__}")

        # A decoder has dozens of inputs for every token, which are ready as they are.
        if (
            type(inputs) is dict
            and inputs.keys() <= self._ports.keys()
            and all(each is not None and _core.is_shareable(each) for each in inputs.values())
        ):
            return inputs
        return {name_of(name): self._feed_for(name, value) for name, value in inputs.items()}

    def _feed_for(self, name: str, value: Any) -> Array | list[Array] | None:
        if value is None:
            return None

        port = self._ports.get(name) or Port(name, None, None)
        try:
            if port.is_sequence and isinstance(value, list | tuple):
                return [_array_for(port, each) for each in value]
            return _array_for(port, value)
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"the input '{name}': {error}") from None


def _names_of(outputs: str | Iterable[str] | None) -> list[str]:
    return [name_of(name) for name in ([outputs] if isinstance(outputs, str) else outputs or ())]


def _array_for(port: Port, value: Any) -> Array:
    """Python's own numbers take the port's dtype, unless that loses fractions or wraps round."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.name in _WIDENED:
        return np.asarray(value).astype(_WIDENED[value.dtype.name])

    array = _arrays.readable(value)
    if port.dtype is None or not _arrays.is_literal(value):
        return array
    return _arrays.literal_as(array, port.dtype)


def _as_tensors(value: Array | list[Array] | None) -> Any:
    if isinstance(value, list):
        return [_arrays.as_tensors(each) for each in value]
    return None if value is None else _arrays.as_tensors(value)
