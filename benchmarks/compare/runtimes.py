"""The engines that run models, behind one interface. Each needs a process of its own."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Feeds = dict[str, NDArray[Any]]
Run = Callable[[Feeds], list[NDArray[Any]]]
Load = Callable[[Path], Run]

# Imports an engine, so that this is neither timed nor counted as a model's memory.
Runtime = Callable[[], Load]

THREADS = len(os.sched_getaffinity(0))


def with_ndops(quantize: str | None = None) -> Load:
    ndops = import_module("ndops")

    def load(path: Path) -> Run:
        model = ndops.Model(path, quantize=quantize)
        return lambda feeds: list(model.run(feeds).values())

    return load


def with_onnx_runtime() -> Load:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    onnxruntime = import_module("onnxruntime")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.log_severity_level = 3

    def load(path: Path) -> Run:
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return partial(session.run, None)

    return load


def with_openvino() -> Load:
    # Importing it would send a report to its makers.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    core = import_module("openvino").Core()

    # It would compute in bfloat16 wherever the processor can.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": THREADS}

    def load(path: Path) -> Run:
        request = core.compile_model(path, "CPU", settings).create_infer_request()
        return lambda feeds: list(request.infer(feeds, share_inputs=True).values())

    return load
