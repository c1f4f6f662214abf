"""Keywords, results, help and errors."""

import inspect
import pydoc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ndops

X = np.arange(-3.0, 3.0).reshape(2, 3)


def test_defaults_fill_the_gaps_between_keywords():
    x, w = np.ones((1, 1, 6, 6), np.float32), np.ones((2, 2, 1, 1), np.float32)
    y = ndops.conv2d(x, w, bias=[0.5], stride_h=2)
    assert_array_equal(y, np.full((1, 1, 3, 5), 4.5))


def test_each_kind_of_argument():
    assert_array_equal(ndops.lrelu(X, alpha=0.5), np.maximum(X, X / 2))
    assert_array_equal(ndops.reduce_sum(X, axes=-1, keep_dims=True), [[-6], [3]])
    assert ndops.reduce_sum(X, axes=np.array([0, 1])) == -3
    assert_array_equal(ndops.matmul(X, X, transpose_y=True), X @ X.T)
    assert ndops.cast(X, dtype=np.int16).dtype == ndops.cast(X, dtype="int16").dtype == np.int16


def test_any_number_of_inputs_and_outputs():
    assert_array_equal(ndops.concat(X, X, axis=1), np.hstack([X, X]))
    assert_array_equal(ndops.concat([X, X], axis=1), np.hstack([X, X]))

    [row] = ndops.unstack(X[:1], axis=0)
    assert_array_equal(row, X[0])

    out = np.empty((2, 1))
    values, indices = ndops.top_k(X, k=1, out=(out, None))
    assert values is out
    assert_array_equal(indices, [[2], [2]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ndops.sleu, AttributeError, "did you mean selu"),
        (lambda: ndops.call("sleu", X), ValueError, "did you mean selu"),
        (lambda: ndops.elu(X, alpah=1), TypeError, "did you mean alpha"),
        (lambda: ndops.elu(X, alpha="1"), TypeError, "alpha must be a number"),
        (lambda: ndops.softmax(X, axis=0.5), TypeError, "axis must be an integer"),
        (lambda: ndops.softmax(X, axis=2**70), TypeError, "of 64 bits"),
        (lambda: ndops.softmax(X, 1), TypeError, "by keyword: axis="),
        (lambda: ndops.add(X), TypeError, "input y is missing"),
        (lambda: ndops.add(X, X, x=X), TypeError, "x is given twice"),
        (lambda: ndops.top_k(X), TypeError, "k is missing"),
        (lambda: ndops.clipbyvalue(X, max=1), TypeError, "max needs min"),
        (lambda: ndops.gather(X, [4]), ValueError, "index 4 is out of range"),
        (lambda: ndops.fill([2**30, 2**28], 1.0), MemoryError, None),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_help_comes_from_the_description():
    assert str(inspect.signature(ndops.elu)) == "(x, *, alpha=1.0, out=None)"
    assert "alpha: float, default 1.0" in pydoc.render_doc(ndops.elu)
    assert ndops.describe("sub").name == "subtract"
    assert ndops.find_op("onnx", "Selu") == "selu"


def test_every_op_is_a_function_with_a_signature():
    assert set(ndops.op_names()) & set(ndops.__all__) == {"trace"}
    for name in ndops.op_names():
        assert list(inspect.signature(getattr(ndops, name)).parameters)[-1] == "out", name


def test_a_seed_repeats_a_sequence_of_calls():
    def draws():
        ndops.seed(7)
        return [ndops.random_normal([4], mean=0, stddev=1) for _ in range(2)]

    first, second = draws(), draws()
    ndops.seed(None)
    assert_array_equal(first, second)
    assert (first[0] != first[1]).all()


def test_a_plugin_and_its_gradient(plugin):
    ndops.load_plugin(plugin)
    assert_allclose(ndops.softshrink(X, threshold=1.5), [[-1.5, -0.5, 0], [0, 0, 0.5]])
    assert ndops.describe("softshrink").family == "plugins"

    graph = ndops.Graph()
    graph.add("y", "softshrink", "x", threshold=1.5)
    [gradient] = graph.run(graph.add_gradients("y", ["x"]), {"x": X})
    assert_array_equal(gradient, abs(X) > 1.5)
