"""How loading grows with a model's nodes, and its memory with calls of ever new shapes.

It needs the ndops and onnx packages.
"""

import os
import time
from pathlib import Path

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

import ndops

FEATURES = 64


def layers(node_count: int) -> bytes:
    """Residual layers of five nodes, each with a bias of its own."""
    random = np.random.default_rng(0)
    weights = {"w": random.normal(0, 0.1, (FEATURES, FEATURES))}
    nodes: list[NodeProto] = []
    for k in range(node_count // 5):
        weights[f"b{k}"] = random.normal(0, 0.1, FEATURES)
        nodes += [
            helper.make_node("MatMul", [f"x{k}", "w"], [f"product{k}"]),
            helper.make_node("Add", [f"product{k}", f"b{k}"], [f"sum{k}"]),
            helper.make_node("Softmax", [f"sum{k}"], [f"change{k}"]),
            helper.make_node("Add", [f"x{k}", f"change{k}"], [f"next{k}"]),
            helper.make_node("Tanh", [f"next{k}"], [f"x{k + 1}"]),
        ]

    graph = helper.make_graph(
        nodes,
        "layers",
        [helper.make_tensor_value_info("x0", TensorProto.FLOAT, ["batch", "length", FEATURES])],
        [helper.make_empty_tensor_value_info(nodes[-1].output[0])],
        [numpy_helper.from_array(w.astype(np.float32), name) for name, w in weights.items()],
    )
    file: bytes = helper.make_model(graph).SerializeToString()
    return file


def resident_megabytes() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def show_memory() -> None:
    model = ndops.Model(layers(10))
    shapes = [(batch, length, FEATURES) for batch in range(1, 26) for length in range(1, 401)]
    for calls, k in enumerate(np.random.default_rng(0).permutation(len(shapes)), 1):
        model.run({"x0": np.ones(shapes[k], np.float32)})
        if calls % 2000 == 0:
            print(f"{calls:7} calls: {resident_megabytes():.1f} MB")


def show_loading() -> None:
    for node_count in (1_000, 10_000, 100_000):
        file = layers(node_count)
        start = time.perf_counter()
        ndops.Model(file).run({"x0": np.ones((1, 1, FEATURES), np.float32)})
        each = (time.perf_counter() - start) / node_count
        print(f"{node_count:7} nodes: {each * 1e6:.1f} µs each, to the first answer")


if __name__ == "__main__":
    show_memory()
    show_loading()
