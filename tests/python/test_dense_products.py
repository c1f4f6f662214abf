"""Every route of an eager product, on whole numbers whose sums are exact in any order."""

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ndops

NARROW = [np.float16, ml_dtypes.bfloat16]
SHAPES = [(1, 77, 203), (1, 900, 1301), (3, 70, 45), (5, 300, 533), (150, 700, 421), (301, 40, 3)]
SHAPES += [(900, 7, 1), (2000, 9, 24), (2, 0, 9)]


def whole(*shape):
    return np.random.default_rng(shape).integers(-2, 3, shape).astype(np.float32)


def layouts(matrix):
    return [matrix, np.asfortranarray(matrix), np.repeat(matrix, 2, axis=1)[:, ::2]]


@pytest.mark.parametrize("dtype", [np.float32, *NARROW])
@pytest.mark.parametrize(("rows", "depth", "columns"), SHAPES)
def test_linear_layer_takes_weights_of_any_width(dtype, rows, depth, columns):
    x, w, b = whole(rows, depth), whole(depth, columns), whole(columns)
    for weights in layouts(w.astype(dtype)):
        assert_array_equal(ndops.linear_layer(x, weights.T), x @ w, strict=True)
        assert_array_equal(ndops.linear_layer(x, weights.T, b), x @ w + b, strict=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, *NARROW])
@pytest.mark.parametrize(("rows", "depth", "columns"), SHAPES[:-1])
def test_each_element_is_finished_once(dtype, rows, depth, columns):
    x, w, b = whole(rows, depth), whole(depth, columns), whole(columns) + 3
    for weights in layouts(w.astype(dtype)):
        arrays = x.astype(dtype), weights, b.astype(dtype)
        assert_array_equal(ndops.matmul(*arrays[:2]), (x @ w).astype(dtype))
        assert_array_equal(ndops.xw_plus_b(*arrays), (x @ w + b).astype(dtype))
        rectified = np.maximum(x @ w + b, 1).astype(dtype)
        assert_array_equal(ndops.relu_layer(*arrays, cutoff=1), rectified)


@pytest.mark.parametrize("dtype", NARROW)
@pytest.mark.parametrize("columns", [2, 19])
def test_batches_of_narrow_matrices(dtype, columns):
    x, y = whole(2, 1, 9, 20), whole(3, 20, columns)
    assert_array_equal(ndops.matmul(x.astype(dtype), y.astype(dtype)), (x @ y).astype(dtype))


def test_a_narrow_x_needs_weights_like_it():
    with pytest.raises(ValueError, match="w must be float16 like x"):
        ndops.linear_layer(np.ones((1, 2), np.float16), np.ones((2, 2), np.float32))
