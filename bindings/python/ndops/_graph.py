"""Graphs of ops, and their gradients."""

import copy
import hashlib
import threading
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _arrays, _core, _inputs, _node_inputs
from ._arrays import Array
from ._descriptions import describe
from ._model import Port
from ._names import Path, chosen_names, name_of, names_of, path_of
from ._weights import Weights

_AnyGraph = TypeVar("_AnyGraph", bound="Graph")


class Node(NamedTuple):
    """A loaded model's node has an ONNX operator as its op. One that was added lists one output."""

    name: str
    op: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.workspace = _core.Workspace()


class Graph:
    """Nodes that name an op and what feeds it. Several threads may run one graph at once.

    `outputs` has the names of a loaded model's or a traced function's results.
    """

    def __init__(self) -> None:
        self.outputs: tuple[str, ...] = ()
        self._ports: dict[str, Port] = {}
        self._changed: set[str] = set()
        self._constants: dict[tuple[Any, ...], str] = {}
        self._last_number = 0
        self._adopt(_core.Graph())

    @classmethod
    def load(cls: type[_AnyGraph], path: Path) -> _AnyGraph:
        """An ONNX file as a graph. Its tensors' names are values, and its initializers weights."""
        graph = cls()
        graph._adopt(_core.Graph.load(path_of(path)))
        *_, inputs, outputs = graph._graph.describe()
        graph._ports = {fields[0]: Port(*fields) for fields in inputs}
        graph.outputs = tuple(fields[0] for fields in outputs)
        return graph

    @property
    def weights(self) -> Weights:
        """The arrays that the graph holds, by name. A run reads them unless it is fed others."""
        return self._weights

    @property
    def nodes(self) -> list[Node]:
        return [Node(*fields) for fields in self._graph.describe()[1]]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names that are left for runs to feed."""
        read = [name for node in self.nodes for name in node.inputs if name[:1] not in ("", "^")]
        names = [*self._ports, *(name for name in read if not self._graph.has(name))]
        return tuple(name for name in dict.fromkeys(names) if name not in self.weights)

    def add(self, name: str | None, op: str, /, *inputs: Any, **arguments: Any) -> str:
        """Adds a node and returns its name, which is made up if it is None.

        A str as an input names an array that is given to `run`, a weight, a node's first output
        ("node") or another one ("node:1"). Nodes may come in any order. Numbers, lists and arrays
        become constants.
        """
        op = name_of(op, "an op's name")
        name = self._new_name(op) if name is None else name_of(name, "a node's name")
        if op == "Merge":
            if arguments:
                raise TypeError(f"Merge has no arguments, got {', '.join(arguments)}")
            self._graph.add_merge(name, names_of(inputs, "the inputs of Merge"))
            return name

        description = describe(op)
        values, waits = _node_inputs.in_order(description, inputs, arguments)
        constants = _node_inputs.constants_among(description, values)
        names = [
            self._name_for(*constants[k]) if k in constants else each
            for k, each in enumerate(values)
        ]

        # Only the node itself can be refused, so it goes first.
        self._graph.add(name, _core.Op(op), names + waits, arguments)
        for k, (array, peer) in constants.items():
            if peer is not None:
                self.add(names[k], "cast_like", array, names[peer], exact=True)
            elif not self._graph.has(names[k]):
                self._graph.add_constant(names[k], array)

        changed = _inputs.changed_positions(description)
        self._changed.update(names[k] for k in changed if k < len(names))
        return name

    def call(self, op: str, /, *inputs: Any, **arguments: Any) -> str:
        """Adds a node as `ndops.call` runs an op, and returns the name that it made up."""
        return self.add(None, op, *inputs, **arguments)

    def add_gradients(
        self, of: str, with_respect_to: Iterable[str], *, weights: str | None = None
    ) -> list[str]:
        """Adds the gradient of `sum(weights * of)` for each value, and returns the nodes' names."""
        of = name_of(of, "the value to differentiate")
        weights = None if weights is None else name_of(weights, "weights")
        values = names_of(with_respect_to, "with_respect_to")
        names = [f"d({of})/d({value})".replace(":", ".") for value in values]
        self._graph.add_gradients(of, weights, values, names)
        return names

    def check(self, inputs: Iterable[str] | None = None) -> None:
        """Looks for cycles, and for names that neither the graph nor these inputs have."""
        names = self.inputs if inputs is None else names_of(inputs, "the inputs")
        self._graph.check(dict.fromkeys(names, np.zeros(0)))

    def run(self, outputs: str | Iterable[str], inputs: Mapping[str, Any] | None = None) -> Any:
        """Computes one value, or a list of them. One that a `Switch` skipped is None."""
        names = names_of(outputs, "the outputs")
        arrays = self._arrays_for(inputs)
        results = self._graph.run(self._threads.workspace, arrays, names)
        finished = finish(results, inputs, arrays)
        return finished[0] if isinstance(outputs, str) else finished

    def save(
        self,
        path: Path,
        outputs: str | Iterable[str] | None = None,
        *,
        inputs: Mapping[str, Any] | None = None,
        external_data: bool | None = None,
    ) -> None:
        """Writes an ONNX file that computes `outputs`.

        `inputs` describes those that are not a loaded model's, each by an example or as
        `("int64", ["batch", 128])`. By default the weights' size decides on `external_data`.
        """
        ports = self._declared_ports() | {
            name_of(name): _port_from(name, form) for name, form in _mapping_of(inputs).items()
        }
        self._graph.save(
            path_of(path),
            chosen_names((self.outputs or None) if outputs is None else outputs, "the outputs"),
            [_fields_of(port) for port in ports.values()],
            None if external_data is None else bool(external_data),
        )

    def copy(self: _AnyGraph) -> _AnyGraph:
        """Later changes to one of the two, training too, do not reach the other."""
        other = type(self).__new__(type(self))
        vars(other).update(copy.deepcopy(self._python_state()))
        other._adopt(self._graph.copy())
        return other

    __copy__ = copy

    def __deepcopy__(self: _AnyGraph, memo: object) -> _AnyGraph:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return self._graph.snapshot(), self._python_state()

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        vars(self).update(state[1])
        self._adopt(_core.Graph.from_snapshot(state[0]))

    def __repr__(self) -> str:
        return f"<ndops.Graph of {len(self.nodes)} nodes and {len(self.weights)} weights>"

    def __str__(self) -> str:
        return "\n".join(
            f"{', '.join(node.outputs)} = {node.op}({', '.join(node.inputs)})"
            for node in self.nodes
        )

    def _adopt(self, graph: _core.Graph) -> None:
        self._graph, self._weights, self._threads = graph, Weights(graph), _PerThread()

    def _python_state(self) -> dict[str, Any]:
        native = ("_graph", "_weights", "_threads")
        return {key: value for key, value in vars(self).items() if key not in native}

    def _declared_ports(self) -> dict[str, Port]:
        """The inputs that only Python knows of."""
        return {}

    def _new_name(self, stem: str) -> str:
        while True:
            self._last_number += 1
            if not self._graph.has(name := f"{stem}#{self._last_number}"):
                return name

    def _name_for(self, constant: Array, peer: int | None) -> str:
        """Equal constants share one, so a loop that reads a table does not copy it each time."""
        if peer is not None or constant.dtype == object:
            return self._new_name("constant")

        key = constant.dtype.name, constant.shape, hashlib.sha256(constant.tobytes()).digest()
        if key not in self._constants:
            self._constants[key] = self._new_name("constant")
        return self._constants[key]

    def _arrays_for(self, inputs: Mapping[str, Any] | None) -> dict[str, Array]:
        arrays = {}
        for name, value in _mapping_of(inputs).items():
            port = self._ports.get(name)
            try:
                array = _arrays.readable(value)
                if port is not None and port.dtype is not None and _arrays.is_literal(value):
                    array = _arrays.literal_as(array, port.dtype)
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"the input {name!r}: {error}") from None

            may_be_written = self._changed and not array.flags.writeable
            arrays[name_of(name, "an input's name")] = array.copy() if may_be_written else array

        # Beforehand, since a run can fail after such a node.
        _arrays.mark_written(inputs[name] for name in self._changed if inputs and name in inputs)
        return arrays


def finish(
    results: list[Array | None], inputs: Mapping[str, Any] | None, arrays: dict[str, Array]
) -> list[Any]:
    wants_tensors = any(map(_arrays.is_torch, _mapping_of(inputs).values()))

    def finished(result: Array) -> Any:
        # An input that was passed through is only borrowed, and the result may outlive it.
        if any(np.may_share_memory(result, each) for each in arrays.values()):
            result = result.copy()
        return _arrays.as_tensors(result) if wants_tensors else result

    return [None if each is None else finished(each) for each in results]


def _mapping_of(inputs: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if isinstance(inputs, Mapping):
        return inputs
    if inputs is None or (isinstance(inputs, list | tuple) and not inputs):
        return {}
    raise TypeError(f"the inputs must be a dict by name, got {type(inputs).__name__}")


def _port_from(name: str, form: Any) -> Port:
    if _arrays.is_array(form):
        example = _arrays.readable(form)
        return Port(name, example.dtype, (None,) * example.ndim)

    match form:
        case (dtype, None):
            return Port(name, dtype, None)
        case (dtype, [*shape]) if all(isinstance(each, int | str | None) for each in shape):
            return Port(name, dtype, tuple(shape))
    raise TypeError(
        f"the input '{name}' needs an example array, or a dtype and a shape, got {form!r}"
    )


def _fields_of(port: Port) -> tuple[Any, ...]:
    extents = [each if isinstance(each, int) else -1 for each in port.shape or ()]
    if not all(-1 <= each < 2**63 for each in extents):
        raise ValueError(f"the input '{port.name}' cannot have the shape {port.shape}")

    axes = [name_of(each) if isinstance(each, str) else "" for each in port.shape or ()]
    return port.name, port.dtype, None if port.shape is None else extents, axes
