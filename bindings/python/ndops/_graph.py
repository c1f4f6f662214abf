"""Graphs of ops, and their gradients."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _arrays, _core
from ._descriptions import describe
from ._inputs import changed_positions


class Graph:
    """Nodes that name an op and what feeds it. Several threads may run one graph at once."""

    def __init__(self) -> None:
        self._graph = _core.Graph()
        self._threads = threading.local()
        self._changed: set[str] = set()

    def add(self, name: str, op: str, /, *inputs: str, **arguments: Any) -> str:
        """Adds a node and returns its name.

        An input names an array that is given to `run`, a node's first output ("node") or another
        one ("node:1"). Nodes may come in any order.
        """
        self._graph.add(name, _core.Op(op), inputs, arguments)
        self._changed.update(inputs[k] for k in changed_positions(describe(op)) if k < len(inputs))
        return name

    def add_gradients(
        self, of: str, with_respect_to: Sequence[str], *, weights: str | None = None
    ) -> list[str]:
        """Adds the gradient of `sum(weights * of)` for each value, and returns the nodes' names."""
        values = [with_respect_to] if isinstance(with_respect_to, str) else list(with_respect_to)
        names = [f"d({of})/d({value})".replace(":", ".") for value in values]
        self._graph.add_gradients(of, weights, values, names)
        return names

    def run(self, outputs: str | Sequence[str], inputs: Mapping[str, Any] | None = None) -> Any:
        """Computes one value, or a list of them. One that a `Switch` skipped is None."""
        inputs = inputs or {}
        names = [outputs] if isinstance(outputs, str) else list(outputs)
        arrays = {name: _arrays.readable(value) for name, value in inputs.items()}
        for name, array in arrays.items():
            if self._changed and not array.flags.writeable:
                arrays[name] = array.copy()

        # Beforehand, since a run can fail after such a node.
        _arrays.mark_written(inputs[name] for name in self._changed if name in inputs)
        results = self._graph.run(self._workspace_for(arrays), arrays, names)

        wants_tensors = any(map(_arrays.is_torch, inputs.values()))
        finished = [_finished(each, arrays, wants_tensors) for each in results]
        return finished[0] if isinstance(outputs, str) else finished

    def _workspace_for(self, arrays: dict[str, _arrays.Array]) -> _core.Workspace:
        """This thread's buffers. They point into the last run's inputs, so all must be replaced."""
        own = self._threads
        if getattr(own, "names", None) != arrays.keys():
            own.workspace, own.names = _core.Workspace(), set(arrays)
        workspace: _core.Workspace = own.workspace
        return workspace


def _finished(
    result: _arrays.Array | None, inputs: dict[str, _arrays.Array], wants_tensor: bool
) -> Any:
    if result is None:
        return None

    # An input that was passed through is only borrowed, and the result may outlive it.
    if any(np.may_share_memory(result, each) for each in inputs.values()):
        result = result.copy()
    return _arrays.as_tensors(result) if wants_tensor else result
