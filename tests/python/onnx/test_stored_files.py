"""Files that earlier releases wrote. They must open for ever, so they are never written again."""

import pickle
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import ndops

STORED = Path(__file__).parent / "stored"
W = np.linspace(-1, 1, 300).reshape(3, 100)
X = np.array([[1.0, -2.0, 0.5], [0.0, 3.0, 1.0]])


def test_version_1_of_our_domain():
    """It has each attribute and doc string of version 1, and external weights."""
    limited = np.maximum(X @ W, -0.3)
    wanted = {
        "limited": limited,
        "floored": np.maximum(limited, 0.25),
        "best": limited.argmax(axis=1, keepdims=True).astype(np.int32),
        "top:1": np.argsort(-limited)[:, :2],
        "sum": X[0] + 1,
    }
    feeds = {"x": X, "a": np.ones((1, 1)), "b": X[0]}

    graph = ndops.Graph.load(STORED / "version_1.onnx")
    assert_array_equal(graph.weights["w"], W, strict=True)
    by_graph = dict(zip(wanted, graph.run(list(wanted), feeds), strict=True))
    for results in by_graph, ndops.Model(STORED / "version_1.onnx").run(feeds):
        for name, value in wanted.items():
            assert_allclose(results[name], value, rtol=1e-12, atol=1e-14, strict=True)


def test_version_1_of_snapshots():
    """That file, with a Switch on `flag`, 2 * gain * limited where it is true, and a gradient."""
    graph = pickle.loads((STORED / "version_1.pickle").read_bytes())
    loss, gradient = graph.run(["loss", "d(loss)/d(gain)"], {"x": X, "flag": np.array(True)})

    total = np.maximum(X @ W, -0.3).sum()
    assert_allclose([loss, gradient], [2 * 3 * total, 2 * total], rtol=1e-12)
