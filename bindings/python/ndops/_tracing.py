"""Graphs from eager code."""

import inspect
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _arrays, _core, _functions, _inputs
from ._arrays import Array
from ._descriptions import Description
from ._graph import Graph
from ._model import Port
from ._traced import Traced

# They have an output for each index of an axis.
_OPS_THAT_COUNT_AN_EXTENT = ("unstack", "tear")


class TracedGraph(Graph):
    """A graph that can also be called as the function that it was traced from."""

    _parameters: list[str]
    _results: str | list[str] | dict[str, str]

    def __call__(self, *inputs: Any, **named_inputs: Any) -> Any:
        """A parameter that has become a weight may be left out."""
        if len(inputs) > len(self._parameters):
            raise TypeError(f"there are {len(inputs)} inputs for {', '.join(self._parameters)}")

        feeds = dict(zip(self._parameters, inputs, strict=False)) | named_inputs
        if isinstance(self._results, dict):
            return dict(zip(self._results, self.run(self._results.values(), feeds), strict=True))
        results = self.run(self._results, feeds)
        return results if isinstance(self._results, str) else tuple(results)

    def _declared_ports(self) -> dict[str, Port]:
        typed = [port for port in self._ports.values() if port.dtype is not None]
        return {port.name: port for port in typed if port.name not in self.weights}


def trace(x: Any, *examples: Any, out: Any = None) -> Any:
    """`trace(function, *examples)` builds a TracedGraph. `trace(x)` is the op: a diagonal's sum.

    The function is called once, with stand-ins for its parameters, and the ops that it runs become
    nodes. The graph's inputs have the parameters' names. Its outputs are "output", or "output_0"
    and so on for a tuple, or a dict's keys. Examples fix dtypes and ranks, but never extents.
    """
    if not callable(x) or _arrays.is_array(x):
        return _functions.call("trace", x, *examples, out=out)
    if out is not None:
        raise TypeError("trace: out is for an array's trace, not for a function's")
    return _graph_of(x, examples)


def _graph_of(function: Callable[..., Any], examples: tuple[Any, ...]) -> TracedGraph:
    graph = TracedGraph()
    recorder = _Recorder(graph)
    call = _stand_ins(inspect.signature(function), examples, recorder)
    graph._parameters = list(call.arguments)

    thread = threading.get_ident()
    if thread in _functions.recorders:
        raise RuntimeError("trace cannot be called while tracing: call the function itself")
    _functions.recorders[thread] = recorder.record
    try:
        graph._results = recorder.name_results(function(*call.args, **call.kwargs))
    finally:
        del _functions.recorders[thread]
    return graph


def _stand_ins(
    signature: inspect.Signature, examples: tuple[Any, ...], recorder: "_Recorder"
) -> inspect.BoundArguments:
    parameters = signature.parameters.values()
    listed = [
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    if examples:
        call = signature.replace(parameters=listed).bind(*examples)
    else:
        call = signature.bind_partial()
        call.arguments.update({each.name: None for each in listed if each.default is each.empty})

    for name, example in call.arguments.items():
        call.arguments[name] = recorder.new_input(name, example)
    return call


def _holds_traced(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_traced, value))
    return isinstance(value, Traced)


class _Recorder:
    """Turns calls of ops into nodes."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def new_input(self, name: str, example: Any) -> Traced:
        array = None if example is None else _arrays.readable(example)
        dtype, shape = (None, None) if array is None else (array.dtype, (None,) * array.ndim)
        self._graph._ports[name] = Port(name, dtype, shape)
        return Traced(name, array, self)

    def name_results(self, results: Any) -> str | list[str] | dict[str, str]:
        if isinstance(results, Mapping):
            return {key: self._new_output(key, value) for key, value in results.items()}
        if isinstance(results, list | tuple):
            return [self._new_output(f"output_{k}", value) for k, value in enumerate(results)]
        return self._new_output("output", results)

    def record(
        self, op: Description, positional: tuple[Any, ...], keywords: dict[str, Any], out: Any
    ) -> Any:
        """NotImplemented for a call that gives the same on every run, and so is simply made."""
        if op.family != "random" and not _holds_traced([*positional, *keywords.values(), out]):
            return NotImplemented
        if out is not None or _inputs.changed_positions(op):
            raise TypeError(f"{op.name}: a traced call cannot write to an array")
        if op.name in _OPS_THAT_COUNT_AN_EXTENT:
            raise TypeError(
                f"{op.name}: an extent would be baked into the graph, as the number of outputs: "
                "index the array, or use ndops.split"
            )

        keywords = {_keyword_for(op, name, value): value for name, value in keywords.items()}
        values = [self._as_one(each) for each in _inputs.gather(op, list(positional), keywords)]
        if any(isinstance(each, Traced) and each.example is None for each in values):
            return self._record_unseen(op, values, keywords)
        return self._record_by_example(op, values, keywords)

    def _new_output(self, name: str, value: Any) -> str:
        if not isinstance(value, Traced):
            raise TypeError(
                "a traced function must return what it computes from its parameters, "
                f"got {type(value).__name__} for '{name}'"
            )
        self._graph.outputs += (self._graph.add(name, "identity", self._as_one(value).name),)
        return name

    def _as_one(self, value: Any) -> Any:
        """A list with traced entries, such as a shape, becomes one traced array."""
        if isinstance(value, Traced) and value.recorder is not self:
            raise ValueError(f"{value!r} is left over from another trace")
        if isinstance(value, Traced) or not _holds_traced(value):
            return value
        return _functions.call("stack", *value)

    def _record_by_example(
        self, op: Description, values: list[Any], keywords: dict[str, Any]
    ) -> Any:
        """Makes the eager call too, and spells out the conversions that it makes."""
        native = _core.Op(op.name)
        examples = [_example_of(each) for each in values]
        arrays = _inputs.arrays_for(op, examples)
        arrays = native.settle(arrays, _inputs.literal_positions(examples, arrays))
        result = native.run(arrays, keywords, (), ())

        inputs: list[Array | str] = []
        dtypes = _promoted(op, arrays, result[0] if isinstance(result, tuple) else result)
        for value, array, dtype in zip(values, arrays, dtypes, strict=True):
            if not isinstance(value, Traced):
                inputs.append(array.astype(dtype, copy=False))
            else:
                inputs.append((value if value.dtype == dtype else self._cast(value, dtype)).name)

        node = self._graph.call(op.name, *inputs, **keywords)
        if not isinstance(result, tuple):
            return Traced(node, result, self)
        return tuple(Traced(f"{node}:{k}", each, self) for k, each in enumerate(result))

    def _cast(self, value: Traced, dtype: "np.dtype[Any]") -> Traced:
        return Traced(self._graph.call("cast", value.name, dtype=dtype), None, self)

    def _record_unseen(self, op: Description, values: list[Any], keywords: dict[str, Any]) -> Any:
        """With no dtypes to go by, the operands follow the first traced array among them."""
        if any(each.arity != "required" for each in op.outputs):
            raise TypeError(f"{op.name}: to count its outputs, give trace example inputs")

        operands = _inputs.operand_positions(op, len(values))
        traced = [values[k] for k in operands if isinstance(values[k], Traced)]
        leader = min(traced, key=lambda each: each.is_number, default=None)

        inputs = [each.name if isinstance(each, Traced) else each for each in values]
        for k in operands:
            if leader is not None and values[k] is not leader:
                inputs[k] = self._graph.call("cast_like", inputs[k], leader.name, exact=True)

        node = self._graph.call(op.name, *inputs, **keywords)
        if len(op.outputs) <= 1:
            return Traced(node, None, self)
        return tuple(Traced(f"{node}:{k}", None, self) for k in range(len(op.outputs)))


def _keyword_for(op: Description, name: str, value: Any) -> str:
    """An argument is fixed in its node, but many have a twin among the inputs."""
    argument = next((each for each in op.arguments if each.name == name), None)
    if argument is None or not _holds_traced(value):
        return name
    if argument.arity != "required" and any(each.name == f"{name}_input" for each in op.inputs):
        return f"{name}_input"
    raise TypeError(
        f"{op.name}: {name} is an argument, so {value!r} would be baked into the graph: "
        "if it never varies, read it from x.example"
    )


def _example_of(value: Any) -> Any:
    if not isinstance(value, Traced) or value.example is None:
        return value
    return value.example.tolist() if value.is_number else value.example


def _promoted(op: Description, arrays: tuple[Array, ...], result: Array) -> "list[np.dtype[Any]]":
    """The dtypes in which the eager call took its inputs. A node promotes nothing by itself."""
    dtypes = [each.dtype for each in arrays]
    operands = _inputs.operand_positions(op, len(arrays))
    kinds = {dtypes[k].kind.replace("u", "i").replace("V", "f") for k in operands}
    if len(kinds) > 1:
        is_comparison = result.dtype.kind == "b"
        common = np.result_type(*(dtypes[k] for k in operands)) if is_comparison else result.dtype
        for k in operands:
            dtypes[k] = common
    return dtypes
