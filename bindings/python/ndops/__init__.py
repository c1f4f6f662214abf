"""Tensor ops by name, on NumPy arrays, PyTorch tensors and whatever else speaks DLPack.

Every op of `op_names()` is a function of this module: `ndops.selu(x)`.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from . import _core
from ._core import (
    blas_info,
    op_names,
    seed,
    set_log_level,
    set_thread_count,
    set_vector_target,
    thread_count,
    vector_target,
)

__version__ = _core.version()

__all__ = [
    "Description",
    "Graph",
    "Model",
    "Node",
    "Parameter",
    "Port",
    "StepTime",
    "Traced",
    "TracedGraph",
    "Trainer",
    "blas_info",
    "call",
    "describe",
    "find_op",
    "load_plugin",
    "op_names",
    "plugin_flags",
    "seed",
    "set_log_level",
    "set_thread_count",
    "set_vector_target",
    "thread_count",
    "trace",
    "vector_target",
]

if TYPE_CHECKING:
    from ._descriptions import Description, Parameter, describe, find_op
    from ._functions import call
    from ._graph import Graph, Node
    from ._model import Model, Port, StepTime
    from ._ops import *  # noqa: F403
    from ._plugins import load_plugin, plugin_flags
    from ._traced import Traced
    from ._tracing import TracedGraph, trace
    from ._trainer import Trainer
else:
    # Each is imported at its first use, since starting up is part of the time to a first answer.
    _MODULES = {
        "._descriptions": ("Description", "Parameter", "describe", "find_op"),
        "._functions": ("call",),
        "._graph": ("Graph", "Node"),
        "._model": ("Model", "Port", "StepTime"),
        "._plugins": ("load_plugin", "plugin_flags"),
        "._traced": ("Traced",),
        "._tracing": ("TracedGraph", "trace"),
        "._trainer": ("Trainer",),
    }

    def _find(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(_import_module(module, __name__), name)

        # The import system asks for a submodule here before it looks for the file.
        # Only a plugin's op can have such a name.
        if name.startswith("_") and "load_plugin" not in globals():
            raise AttributeError(f"module 'ndops' has no attribute '{name}'")
        try:
            return _import_module("._functions", __name__).function_for(name)
        except ValueError as error:
            raise AttributeError(str(error)) from None

    def __getattr__(name: str) -> object:
        globals()[name] = _find(name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__all__, *op_names()})
