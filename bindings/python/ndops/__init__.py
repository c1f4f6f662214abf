"""Tensor ops by name, on NumPy arrays, PyTorch tensors and whatever else speaks DLPack.

Every op of `op_names()` is a function of this module: `ndops.selu(x)`.
"""

from typing import TYPE_CHECKING

from . import _core, _functions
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
from ._descriptions import Description, Parameter, describe, find_op
from ._functions import call
from ._graph import Graph
from ._model import Model, Port, StepTime
from ._plugins import load_plugin, plugin_flags

__version__ = _core.version()

__all__ = [
    "Description",
    "Graph",
    "Model",
    "Parameter",
    "Port",
    "StepTime",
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
    "vector_target",
]

if TYPE_CHECKING:
    from ._ops import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        try:
            function = _functions.function_for(name)
        except ValueError as error:
            raise AttributeError(str(error)) from None

        globals()[name] = function
        return function

    def __dir__() -> list[str]:
        return sorted({*__all__, *op_names()})
