import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ndops

W = np.random.default_rng(0).normal(size=(4, 4)).astype(np.float32)


def batch(*shape):
    return np.random.default_rng(1).normal(size=(*shape, 4)).astype(np.float32)


def attention(x):
    heads = (x @ W).reshape(x.shape[0], x.shape[1], 2, -1).transpose(0, 2, 1, 3)
    scores = heads @ heads.transpose(0, 1, 3, 2) * heads.shape[-1] ** -0.5
    return ndops.reshape((ndops.softmax(scores) @ heads).transpose(0, 2, 1, 3), shape=x.shape)


FUNCTIONS = [
    attention,
    lambda x: 1 - 2 / (abs(-x) + 1) ** 2,
    lambda x: W[0] * x + W[1] % 2 // 0.25,
    lambda x: x.sum(axis=1) / x.shape[1] - x.mean(axis=1) + x.max() / x.size,
    lambda x: x[:, -1, ::-2],
    lambda x: x[None, 1:, ..., None, 0],
    lambda x: x[..., [3, 0]].T,
    lambda x: x[:, : x.shape[1] // 2 + 1][x.shape[0] - 1],
    lambda x: ndops.if_else((x > 0) & ~(x >= 1), x, 0),
    lambda x: ndops.concat([x, ndops.relu(x)], axis=-1),
    lambda x: ndops.top_k(x, k=2)[1],
    lambda x: x * (x != 0),
]

NEEDING_EXAMPLES = [
    lambda x: (x > 0) * 0.5,
    lambda x: ndops.multiply(x > 0, x),
    lambda x: ndops.argmax(x, axes=-1) / 2,
    lambda x: (x > 0).sum(),
    lambda x: x.reshape(*x.shape[:-1], 2, 2),
    lambda x: ndops.split(x, num_splits=2, axis=x.ndim - 1)[1],
]


@pytest.mark.parametrize(
    ("function", "examples"),
    [(each, []) for each in FUNCTIONS]
    + [(each, [batch(2, 3)]) for each in FUNCTIONS + NEEDING_EXAMPLES],
)
def test_the_graph_is_the_function_at_any_size(function, examples):
    graph = ndops.trace(function, *examples)
    for x in batch(2, 3), batch(5, 7), batch(1, 1):
        got, wanted = graph(x), np.asarray(function(x))
        assert (got.shape, got.dtype) == (wanted.shape, wanted.dtype)
        assert_allclose(got, wanted, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("function", NEEDING_EXAMPLES[:2] + NEEDING_EXAMPLES[4:])
def test_without_examples_nothing_is_guessed(function):
    with pytest.raises((TypeError, ValueError), match="example inputs|would lose values"):
        ndops.trace(function)(batch(2, 3))


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x if x.sum() > 0 else -x,
        lambda x: x / len(x),
        lambda x: x / math.sqrt(x.shape[1]),
        lambda x: [x[k] for k in range(x.shape[0])],
        lambda x: sum(row for row in x),
        lambda x: x + np.zeros(x.shape),
        lambda x: x + np.asarray(x),
        lambda x: x + x.sum().item(),
        lambda x: ndops.unstack(x, axis=0),
        lambda x: ndops.split(W, num_splits=x.shape[0]),
    ],
)
def test_nothing_is_baked_in(function):
    with pytest.raises(TypeError, match="baked into the graph"):
        ndops.trace(function, batch(2))
    assert ndops.relu(-1.0) == 0


def test_random_ops_draw_on_every_run():
    graph = ndops.trace(lambda x: x + ndops.random_normal([4], mean=0, stddev=1), W)
    assert not np.array_equal(graph(W), graph(W))


def test_results_keep_their_form():
    assert ndops.trace(lambda a, b=2: (a * b, a))(3) == (6, 3)
    graph = ndops.trace(lambda a, b: {"sum": a + b}, 1.0, 2.0)
    assert (graph.inputs, graph.outputs) == (("a", "b"), ("sum",))
    assert pickle.loads(pickle.dumps(graph))(1, b=4) == {"sum": 5}


def test_a_parameter_becomes_a_weight_and_is_saved(tmp_path):
    graph = ndops.trace(lambda x, w: ndops.tanh(x @ w) * 2, batch(2), W)
    graph.weights["w"] = W
    [slope] = graph.add_gradients("output", "w")
    x = batch(5)
    assert_allclose(graph.run(slope, {"x": x}), 2 * x.T @ (1 - np.tanh(x @ W) ** 2), atol=1e-5)

    graph.save(tmp_path / "layer.onnx")
    assert_allclose(ndops.Model(tmp_path / "layer.onnx").run({"x": x})["output"], graph(x), 1e-6)


def test_trace_is_still_the_op():
    assert ndops.trace(np.eye(3)) == ndops.trace(x=np.eye(3)) == 3
    assert_array_equal(ndops.trace(lambda x: ndops.trace(x))(np.eye(2)), 2)
