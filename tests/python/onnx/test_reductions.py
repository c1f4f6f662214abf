"""Reductions in older opsets, of integers, and at the edges."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

KINDS = ["Sum", "Mean", "Prod", "Max", "Min", "L1", "L2", "SumSquare", "LogSum", "LogSumExp"]
X = np.random.default_rng(0).uniform(0.5, 2, size=(2, 3, 4)).astype(np.float32)


@pytest.mark.parametrize("keepdims", [0, 1])
@pytest.mark.parametrize(("x", "axes"), [(X, [0, -1]), (X, None), (X[0, 0], None)])
@pytest.mark.parametrize("kind", KINDS)
def test_axes_are_an_attribute_in_opset_11(run_node, reference_node, kind, x, axes, keepdims):
    keywords = {"opset": 11, "axes": axes, "keepdims": keepdims}
    [y] = run_node(f"Reduce{kind}", [x], **keywords)
    [expected] = reference_node(f"Reduce{kind}", [x], **keywords)
    assert_allclose(y, expected, rtol=1e-5, strict=True)


@pytest.mark.parametrize(("kind", "expected"), [("Mean", [3, -3]), ("L2", [5, 6])])
def test_integer_results_are_truncated(run_node, kind, expected):
    [y] = run_node(f"Reduce{kind}", [np.int32([[3, 4], [-1, -6]]), np.int64([1])], keepdims=0)
    assert_array_equal(y, np.int32(expected), strict=True)


@pytest.mark.parametrize("shape", [(3,), (1, 3), (2, 1, 3)])
def test_the_last_index_keeps_its_shape(run_node, shape):
    [y] = run_node("ArgMax", [np.zeros(shape, np.int8)], axis=-1, select_last_index=1)
    assert_array_equal(y, np.full((*shape[:-1], 1), 2), strict=True)
