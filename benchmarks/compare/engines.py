"""Times the cases on one engine. The engines' libraries clash, so each needs a process."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Callable
from ctypes import c_bool, c_double, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from cases import CASES, Case
from numpy.typing import NDArray

# The word of a shapeInfo that names the dtype.
DTYPE_BITS = {"float32": 1 << 13, "int32": 1 << 17, "int64": 1 << 18}


@dataclass
class Timing:
    seconds: float
    result: NDArray[Any]


def quickest(call: Callable[[], object]) -> float:
    """Of at least five calls, and as many as fit a quarter of a second."""
    times: list[float] = []
    while len(times) < 5 or sum(times) < 0.25:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def cache_aligned(array: NDArray[Any]) -> NDArray[Any]:
    """PyTorch's allocator aligns its arrays, and NumPy's does not."""
    memory = np.zeros(array.nbytes + 63, np.uint8)
    memory = memory[-memory.ctypes.data % 64 :][: array.nbytes]
    copy = memory.view(array.dtype).reshape(array.shape)
    np.copyto(copy, array)
    return copy


def address(array: NDArray[Any]) -> c_void_p:
    return array.ctypes.data_as(c_void_p)


def shape_info(array: NDArray[Any]) -> NDArray[np.int64]:
    strides = np.array(array.strides) // array.itemsize
    return np.array([array.ndim, *array.shape, *strides, DTYPE_BITS[array.dtype.name], 1, ord("c")])


class AbiEngine:
    """ndops or libnd4j, through the C ABI that they share."""

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))
        self.library.getAllCustomOps.restype = ctypes.c_char_p
        self.library.createGraphContext.restype = c_void_p
        self.library.calculateOutputShapes2.restype = c_void_p
        self.library.getShape.restype = ctypes.POINTER(c_int64)

    def hash_of(self, op: str) -> c_int64:
        listing = b";" + self.library.getAllCustomOps()
        return c_int64(int(listing.split(f";{op}:".encode())[1].split(b":")[0]))

    def outputs_for(
        self, case: Case, inputs: list[NDArray[Any]], arguments: list[Any]
    ) -> list[NDArray[Any]]:
        infos = [shape_info(array) for array in inputs]
        lists = [(c_void_p * len(inputs))(*map(address, arrays)) for arrays in (inputs, infos)]
        counted = [part for values in arguments for part in (values, len(values))]
        shapes = c_void_p(
            self.library.calculateOutputShapes2(
                None, self.hash_of(case.op), *lists, len(inputs), *counted, None, 0
            )
        )

        outputs = []
        for k in range(self.library.getShapeListSize(shapes)):
            info = self.library.getShape(shapes, c_int64(k))
            rank = info[0]
            dtype = next(name for name, bits in DTYPE_BITS.items() if info[2 * rank + 1] & bits)
            outputs.append(cache_aligned(np.zeros(info[1 : rank + 1], dtype)))
        return outputs

    def time(self, case: Case) -> Timing:
        arguments: list[Any] = [
            (c_double * len(case.floats))(*case.floats),
            (c_int64 * len(case.ints))(*case.ints),
            (c_bool * len(case.bools))(*case.bools),
        ]
        inputs = [cache_aligned(array) for array in case.arrays()]
        outputs = self.outputs_for(case, inputs, arguments)

        context = c_void_p(self.library.createGraphContext(c_int(1)))
        for letter, values in zip("TIB", arguments, strict=True):
            self.library[f"setGraphContext{letter}Arguments"](context, values, len(values))
        for side, arrays in {"Input": inputs, "Output": outputs}.items():
            setter = self.library[f"setGraphContext{side}Array"]
            for k, array in enumerate(arrays):
                setter(context, k, address(array), address(shape_info(array)), None, None)

        call = partial(self.library.execCustomOp2, None, self.hash_of(case.op), context)
        if call() != 0:
            raise RuntimeError(f"{case.label} was refused")
        return Timing(quickest(call), outputs[0])


def time_library(path: Path) -> list[Timing]:
    engine = AbiEngine(path)
    return [engine.time(case) for case in CASES]


def time_torch() -> list[Timing]:
    torch = import_module("torch")
    timings = []
    with torch.inference_mode():
        for case in CASES:
            tensors = [torch.from_numpy(cache_aligned(array)) for array in case.arrays()]
            call = partial(case.in_torch, torch, *tensors)
            timings.append(Timing(quickest(call), call().numpy()))
    return timings


def peak_operations(path: Path) -> float:
    """In a second. `path` is that of the library of limits.cpp."""
    limits = ctypes.CDLL(str(path))
    limits.multiplyAddOnAllThreads.restype = c_double
    burn = partial(limits.multiplyAddOnAllThreads, ctypes.c_long(1_000_000))
    return float(burn() / quickest(burn))


def time_to_read(path: Path, size: int) -> float:
    source = cache_aligned(np.ones(size, np.uint8))
    return quickest(
        partial(ctypes.CDLL(str(path)).readOnAllThreads, address(source), c_size_t(size))
    )


def least_times(path: Path, output_bytes: list[int]) -> tuple[list[float], float]:
    """Each case's time at the machine's limit, and the peak in operations a second."""
    limits = ctypes.CDLL(str(path))
    peak = peak_operations(path)

    def time_to_move(size: int) -> float:
        # A copy moves each byte twice: once in, once out.
        source, target = (cache_aligned(np.ones(size // 2, np.uint8)) for _ in range(2))
        return quickest(
            partial(limits.copyOnAllThreads, address(target), address(source), c_size_t(size // 2))
        )

    return [
        case.operations / peak
        or time_to_move(written + sum(array.nbytes for array in case.arrays()))
        for case, written in zip(CASES, output_bytes, strict=True)
    ], peak
