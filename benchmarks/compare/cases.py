"""The calls that are compared, at the sizes of a mid-sized transformer and of a ResNet."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

TOKENS = (2048, 512)
FEATURE_MAPS = (16, 128, 28, 28)


@dataclass(frozen=True)
class Indices:
    count: int
    limit: int


@dataclass(frozen=True)
class Case:
    op: str
    detail: str
    inputs: tuple[tuple[int, ...] | Indices, ...]
    in_torch: Callable[..., Any]  # takes the torch module, then the inputs
    ints: tuple[int, ...] = ()
    floats: tuple[float, ...] = ()
    bools: tuple[bool, ...] = ()
    operations: float = 0  # for a case that arithmetic limits; the others are limited by memory

    @property
    def label(self) -> str:
        return f"{self.op}, {self.detail}"

    def arrays(self) -> list[NDArray[Any]]:
        random = np.random.default_rng(7)
        return [
            random.integers(spec.limit, size=spec.count)
            if isinstance(spec, Indices)
            else random.uniform(-1, 1, spec).astype(np.float32)
            for spec in self.inputs
        ]


def product(rows: int, depth: int, columns: int) -> Case:
    inputs = ((rows, depth), (depth, columns))
    operations = 2.0 * rows * depth * columns if rows > 1 else 0
    return Case(
        "matmul", f"{rows}×{depth}×{columns}", inputs, lambda _, a, b: a @ b, operations=operations
    )


def convolution(size: int) -> Case:
    batch, channels, height, width = FEATURE_MAPS
    pad = size // 2
    return Case(
        "conv2d",
        f"{size}×{size} on 16×128×28×28",
        (FEATURE_MAPS, (channels, channels, size, size)),
        lambda torch, x, w: torch.conv2d(x, w, padding=pad),
        ints=(size, size, 1, 1, pad, pad, 1, 1, 0, 0, 1),
        operations=2.0 * batch * height * width * (channels * size) ** 2,
    )


CASES = [
    Case("selu", "2048×512", (TOKENS,), lambda torch, x: torch.selu(x)),
    Case("tanh", "2048×512", (TOKENS,), lambda torch, x: torch.tanh(x)),
    Case(
        "clipbyvalue",
        "2048×512",
        (TOKENS,),
        lambda torch, x: torch.clamp(x, 0, 0.5),
        floats=(0, 0.5),
    ),
    Case("multiply", "2048×512 by a row", (TOKENS, (512,)), lambda torch, x, y: torch.mul(x, y)),
    Case("reduce_sum", "rows of 2048×512", (TOKENS,), lambda torch, x: torch.sum(x, 1), ints=(1,)),
    Case(
        "reduce_max", "columns of 2048×512", (TOKENS,), lambda torch, x: torch.amax(x, 0), ints=(0,)
    ),
    Case("argmax", "rows of 2048×512", (TOKENS,), lambda torch, x: torch.argmax(x, 1), ints=(1,)),
    Case(
        "top_k",
        "5 of 32×32000",
        ((32, 32000),),
        lambda torch, x: torch.topk(x, 5).values,
        ints=(5,),
    ),
    Case("transpose", "2048×512", (TOKENS,), lambda _, x: x.t().contiguous()),
    Case(
        "concat",
        "two 2048×512",
        (TOKENS, TOKENS),
        lambda torch, *parts: torch.cat(parts, 1),
        ints=(1,),
    ),
    Case(
        "gather",
        "2048 rows of 2048×512",
        (TOKENS, Indices(2048, 2048)),
        lambda torch, table, rows: torch.embedding(table, rows),
        ints=(0,),
    ),
    Case("softmax", "rows of 2048×512", (TOKENS,), lambda torch, x: torch.softmax(x, 1), ints=(1,)),
    Case(
        "layer_norm",
        "rows of 2048×512",
        (TOKENS, (512,)),
        lambda torch, x, gain: torch.layer_norm(x, (512,), gain, eps=0),
        ints=(1,),
    ),
    Case(
        "maxpool2d",
        "3×3 on 16×128×28×28",
        (FEATURE_MAPS,),
        lambda torch, x: torch.max_pool2d(x, 3, 2),
        ints=(3, 3, 2, 2, 0, 0, 1, 1, 0, 0, 0),
    ),
    product(1, 1024, 4096),
    product(128, 128, 128),
    product(2048, 512, 2048),
    convolution(1),
    convolution(3),
]
