"""Other libraries' tensors and Python's own values as NumPy arrays, and back."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Array = NDArray[Any]


def is_torch(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_literal(value: object) -> bool:
    """Whether it is a Python number or a nested list of them, which has no dtype of its own."""
    while isinstance(value, list | tuple | range):
        if not value:
            return True
        value = value[0]
    return type(value) in (bool, int, float)


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "__dlpack__")


def view_of(value: Any) -> Array:
    """Shares the memory of an array, and converts anything else."""
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError("ndops would ignore the array's mask: pass its filled() values")
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack__"):
        return np.asarray(value)
    if is_torch(value):
        return _view_of_tensor(value)

    try:
        return np.from_dlpack(value)
    except (BufferError, RuntimeError):
        # NumPy does not import bfloat16.
        return _core.from_dlpack(_capsule_of(value))


def _capsule_of(producer: Any) -> object:
    try:
        return producer.__dlpack__(max_version=(1, 0))
    except TypeError:
        # It is from before DLPack 1.0.
        return producer.__dlpack__()


def views_of_tensors(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """PyTorch's tensors become arrays, and the rest stays as it is."""
    return tuple([_view_of_tensor(each) if is_torch(each) else each for each in values])


def _view_of_tensor(tensor: Any) -> Array:
    if tensor.requires_grad:
        raise ValueError("PyTorch cannot differentiate through ndops: pass tensor.detach()")
    if tensor.is_neg():
        raise ValueError("the tensor's memory holds its negation: pass tensor.resolve_neg()")
    return _core.from_dlpack(sys.modules["torch"].to_dlpack(tensor))


def readable(value: object) -> Array:
    """An array for the library: the value's own memory, unless that is misaligned or swapped."""
    array = view_of(value)
    if _core.is_shareable(array):
        return array
    if array.dtype.kind in "UOT" and all(isinstance(each, str) for each in array.flat):
        return array.astype(object)

    array = array.astype(array.dtype.newbyteorder("="))
    if not _core.is_shareable(array):
        raise TypeError(f"ndops takes no {type(value).__name__} of dtype {array.dtype}")
    return array


def literal_as(numbers: Array, dtype: "np.dtype[Any]") -> Array:
    """Converts Python's own numbers, unless that loses fractions or wraps round."""
    converted = numbers.astype(dtype)
    is_float = dtype.kind in "fV"
    if not is_float and not np.array_equal(converted, numbers):
        raise ValueError(f"its values do not fit {dtype}")
    return converted


def writable(value: Any, role: str) -> Array:
    """The value's own memory, for an op to write to. A copy would lose what is written."""
    array = view_of(value)
    is_misaligned_tensor = is_torch(value) and not array.flags.writeable
    if is_misaligned_tensor or not _core.is_shareable(array):
        raise TypeError(f"{role} must be an aligned array of numbers, since the op writes to it")
    return array


def mark_written(values: Iterable[Any]) -> None:
    """Raises the version counters of PyTorch's tensors, by which autograd notices stale values."""
    for each in values:
        if is_torch(each) and not each.is_inference():
            sys.modules["torch"].autograd.graph.increment_version(each)


def as_tensors(result: Array | tuple[Array, ...]) -> Any:
    """PyTorch tensors over the same memory. Strings stay as they are."""
    if isinstance(result, tuple):
        return tuple(map(as_tensors, result))

    torch, kind = sys.modules["torch"], result.dtype.kind
    if kind == "V":
        return torch.from_numpy(result.view(np.int16)).view(torch.bfloat16)
    return result if kind == "O" else torch.from_numpy(result)
