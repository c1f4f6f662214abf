"""The operators that draw. Every sample has a seed, so none fails by chance."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper

import ndops

COUNT = 20_000


def test_uniform_samples_have_the_shape_dtype_and_range(run_node):
    [y] = run_node(
        "RandomUniform", [], shape=[2, COUNT], dtype=TensorProto.DOUBLE, low=2.0, high=4.0, seed=0.0
    )
    assert (y.shape, y.dtype) == ((2, COUNT), np.float64)
    assert_allclose(np.quantile(y, [0, 0.25, 0.5, 1]), [2, 2.5, 3, 4], atol=0.02)


def test_normal_samples_are_like_their_input(run_node):
    [y] = run_node("RandomNormalLike", [np.zeros(COUNT, np.float16)], mean=1.0, scale=2.0, seed=1.0)
    assert (y.shape, y.dtype) == ((COUNT,), np.float16)
    assert_allclose([y.mean(dtype=float), y.std(dtype=float)], [1, 2], atol=0.05)


def test_each_seed_fixes_draws_of_its_own(run_node):
    first, again, other = (
        run_node("RandomUniform", [], shape=[COUNT], seed=seed)[0] for seed in (1.0, 1.0, 2.0)
    )
    assert_array_equal(first, again)
    assert abs(np.corrcoef(first, other)[0, 1]) < 0.03


def test_draws_are_neither_folded_nor_merged():
    nodes = [helper.make_node("RandomNormal", [], [name], shape=[8]) for name in "ab"]
    outputs = [helper.make_empty_tensor_value_info(name) for name in "ab"]
    graph = helper.make_graph(nodes, "two draws", [], outputs)
    model = ndops.Model(helper.make_model(graph).SerializeToString())

    results = [y.tobytes() for _ in range(2) for y in model.run({}).values()]
    assert len(set(results)) == 4


@pytest.mark.parametrize(("dtype", "expected"), [(None, np.float16), (TensorProto.BOOL, bool)])
def test_bernoulli_follows_each_probability(run_node, dtype, expected):
    [y] = run_node(
        "Bernoulli", [np.tile(np.float16([0, 0.25, 1]), (COUNT, 1))], dtype=dtype, seed=1.0
    )
    never, sometimes, always = y.mean(axis=0, dtype=float)
    assert (y.dtype, never, always) == (expected, 0, 1)
    assert sometimes == pytest.approx(0.25, abs=0.01)


def test_multinomial_draws_from_each_row(run_node):
    logits = np.log(np.float32([[1, 3], [9, 1]]))
    [y] = run_node("Multinomial", [logits], sample_size=COUNT, seed=1.0)
    assert (y.shape, y.dtype) == ((2, COUNT), np.int32)
    assert_allclose(y.mean(axis=1), [0.75, 0.1], atol=0.01)


def test_dropout_drops_in_training(run_node):
    inputs = [np.ones(COUNT, np.float32), np.float32(0.75), np.array(True)]
    y, mask = run_node("Dropout", inputs, outputs=2, seed=0)
    assert_array_equal(y, 4 * mask)
    assert mask.mean() == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(("opset", "dtype"), [(7, np.float32), (10, bool)])
def test_the_mask_of_dropout_is_bool_from_opset_10(run_node, opset, dtype):
    y, mask = run_node("Dropout", [np.float32([1, 2])], opset=opset, outputs=2, ratio=0.9)
    assert_array_equal(y, [1, 2])
    assert_array_equal(mask, np.ones(2, dtype), strict=True)
