"""What the model benchmarks run, and how one engine is measured on it."""

from __future__ import annotations

import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import model_files
import numpy as np
from numpy.typing import NDArray
from runtimes import Feeds, Run, Runtime

# Gives the first output of each call of the model in turn.
Calls = Callable[[Run], Iterator[NDArray[Any]]]


@dataclass(frozen=True)
class Workload:
    label: str
    file: Callable[[], Path]
    calls: Calls

    # Of its products, convolutions and attention, as they are written.
    operations: float

    # The bytes of weights that each of so many calls cannot avoid reading.
    weight_bytes: int = 0
    call_count: int = 1

    # How far the engines' results may differ, as a share of their norm.
    tolerance: float = 1e-3


@dataclass(frozen=True)
class Transformer:
    layers: int
    width: int
    weights: int

    def operations(self, tokens: float, keys: float) -> float:
        return tokens * (2 * self.weights + 4 * self.layers * keys * self.width)


MINILM = Transformer(6, 384, 6 * 12 * 384**2)
DINOV2 = Transformer(12, 384, 12 * 12 * 384**2 + 588 * 384)
SMOLLM2 = Transformer(30, 576, 30 * 576 * (2 * 576 + 2 * 192 + 3 * 1536) + 576 * 49152)
RESNET18_OPERATIONS = 3.628e9

QUERY_LENGTHS = (9, 14, 6, 21, 11, 17, 8, 26, 13, 5)
PROMPT_TOKENS = 128
GENERATED_TOKENS = 32


def token_ids(*shape: int) -> NDArray[np.int64]:
    return np.random.default_rng(shape).integers(1000, 30000, shape)


def encoder_feeds(ids: NDArray[np.int64]) -> Feeds:
    return {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }


def decoder_feeds(ids: NDArray[np.int64], cache: list[NDArray[Any]] | None = None) -> Feeds:
    cache = cache or [np.zeros((1, 3, 0, 64), np.float32)] * (2 * SMOLLM2.layers)
    mask = np.ones((1, cache[0].shape[2] + ids.shape[1]), np.int64)
    return {"tokens": ids, "mask": mask} | {f"past{k}": each for k, each in enumerate(cache)}


def each_of(feeds: list[Feeds], run: Run) -> Iterator[NDArray[Any]]:
    return (run(each)[0] for each in feeds)


def texts(*shapes: tuple[int, int]) -> Calls:
    return partial(each_of, [encoder_feeds(token_ids(*shape)) for shape in shapes])


def images(count: int) -> Calls:
    pixels = np.random.default_rng(0).standard_normal((count, 3, 224, 224), np.float32)
    return partial(each_of, [{"images": pixels}])


def generation(run: Run) -> Iterator[NDArray[Any]]:
    """Every engine is fed the same tokens, whichever it would have chosen."""
    cache = None
    for token in token_ids(GENERATED_TOKENS, 1, 1):
        logits, *cache = run(decoder_feeds(token, cache))
        yield logits


QUERIES = Workload(
    "MiniLM, 10 queries",
    model_files.minilm,
    texts(*((1, length) for length in QUERY_LENGTHS)),
    sum(MINILM.operations(length, length) for length in QUERY_LENGTHS),
    4 * MINILM.weights,
    len(QUERY_LENGTHS),
)
BATCH = Workload(
    "MiniLM, 16×96 tokens", model_files.minilm, texts((16, 96)), MINILM.operations(16 * 96, 96)
)
PROMPT = Workload(
    f"SmolLM2, a prompt of {PROMPT_TOKENS}",
    model_files.smollm2,
    partial(each_of, [decoder_feeds(token_ids(1, PROMPT_TOKENS))]),
    SMOLLM2.operations(PROMPT_TOKENS, PROMPT_TOKENS / 2),
)

# Its weights were trained in bfloat16, so two bytes hold each of them exactly.
GENERATION = Workload(
    f"SmolLM2, {GENERATED_TOKENS} new tokens",
    model_files.smollm2,
    generation,
    SMOLLM2.operations(GENERATED_TOKENS, GENERATED_TOKENS / 2),
    2 * SMOLLM2.weights,
    GENERATED_TOKENS,
)

WORKLOADS = [
    QUERIES,
    BATCH,
    Workload(
        "MiniLM in int8, 16×96 tokens",
        model_files.minilm_int8,
        BATCH.calls,
        BATCH.operations,
        tolerance=0.3,
    ),
    Workload("ResNet-18, 1 image", model_files.resnet18, images(1), RESNET18_OPERATIONS),
    Workload("ResNet-18, 8 images", model_files.resnet18, images(8), 8 * RESNET18_OPERATIONS),
    Workload("DINOv2-small, 1 image", model_files.dinov2, images(1), DINOV2.operations(257, 257)),
    PROMPT,
    GENERATION,
]


@dataclass
class Measurement:
    seconds: float
    first_seconds: float
    peak_bytes: int
    result: NDArray[Any]


def memory(field: str) -> int:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kibibytes)


def last_result(workload: Workload, run: Run) -> NDArray[Any]:
    (result,) = deque(workload.calls(run), maxlen=1)
    return result


def measure(workload: Workload, path: Path, runtime: Runtime) -> Measurement:
    """In a new process. The time is the quickest of three passes, or of as many as fit a second."""
    load = runtime()
    bytes_before = memory("VmRSS")

    start = time.perf_counter()
    run = load(path)
    next(workload.calls(run))
    first_seconds = time.perf_counter() - start

    times: list[float] = []
    while len(times) < 3 or sum(times) < 1:
        start = time.perf_counter()
        last_result(workload, run)
        times.append(time.perf_counter() - start)

    peak_bytes = memory("VmHWM") - bytes_before
    return Measurement(min(times), first_seconds, peak_bytes, last_result(workload, run))
