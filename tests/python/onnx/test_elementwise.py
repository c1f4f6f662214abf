"""Arithmetic, casts and activations, where the standard's own cases do not reach."""

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto

X = np.random.default_rng(0).normal(size=(2, 3, 4)).astype(np.float32)


@pytest.mark.parametrize("axis", [None, 0, 2, -1, -2])
@pytest.mark.parametrize("operator", ["Softmax", "LogSoftmax", "Hardmax"])
def test_softmax_flattens_before_opset_13(run_node, operator, axis):
    rows = X.reshape(*X.shape[: 1 if axis is None else axis], -1)
    shares = np.exp(rows) / np.exp(rows).sum(-1, keepdims=True)
    expected = {
        "Softmax": shares,
        "LogSoftmax": np.log(shares),
        "Hardmax": rows == rows.max(-1, keepdims=True),
    }[operator]

    [y] = run_node(operator, [X], opset=11, axis=axis)
    assert_allclose(y, expected.reshape(X.shape), rtol=1e-5)


@pytest.mark.parametrize(("low", "high"), [(-0.5, 0.25), (None, 0.25), (-0.5, None), (1.0, 0.0)])
def test_clip_has_attributes_before_opset_11(run_node, low, high):
    [y] = run_node("Clip", [X], opset=7, min=low, max=high)
    assert_array_equal(y, np.clip(X, low, high), strict=True)


@pytest.mark.parametrize(("operator", "function"), [("Max", np.maximum), ("Min", np.minimum)])
def test_extremes_broadcast_and_keep_nan(run_node, operator, function):
    a, b, c = np.float32([np.nan, 1, 2]), np.float32([[0], [np.nan]]), np.float32([[[1.5]]])
    [y] = run_node(operator, [a, b, c])
    assert_array_equal(y, function(function(a, b), c), strict=True)


def test_a_matrix_of_one_element_adds_axes(run_node):
    [y] = run_node("Add", [np.float32([[1]]), np.float32([1, 2])])
    assert_array_equal(y, np.float32([[2, 3]]), strict=True)


def test_integer_division_by_zero_names_the_node(run_node):
    with pytest.raises(ValueError, match=r"tested.*division by zero"):
        run_node("Div", [np.int32([1]), np.int32([0])])


def test_is_inf_may_detect_neither_sign(run_node):
    x = np.float32([np.inf, -np.inf, np.nan])
    [y] = run_node("IsInf", [x], detect_negative=0, detect_positive=0)
    assert_array_equal(y, [False] * 3, strict=True)


def test_cast_goes_to_strings_and_back(run_node):
    [texts] = run_node("Cast", [X], to=TensorProto.STRING)
    assert texts[0, 0, 0] == str(X[0, 0, 0])

    [numbers] = run_node("Cast", [texts], to=TensorProto.FLOAT)
    assert_array_equal(numbers, X, strict=True)


def test_where_chooses_strings(run_node):
    condition, a, b = (
        np.array([[True], [False]]),
        np.array(["a", "b"], object),
        np.array("", object),
    )
    [y] = run_node("Where", [condition, a, b])
    assert y.tolist() == [["a", "b"], ["", ""]]


def test_narrow_integers_can_be_read(run_node):
    x = np.array([-8, -1, 7], ml_dtypes.int4)
    for constants in [(), (0,)]:
        [y] = run_node("Cast", [x], constants=constants, to=TensorProto.FLOAT)
        assert_array_equal(y, np.float32([-8, -1, 7]), strict=True)


def test_narrow_integers_cannot_be_made(run_node):
    like = np.zeros(2, ml_dtypes.int4)
    with pytest.raises(ValueError, match="int4"):
        run_node("Cast", [X], to=TensorProto.INT4)
    for constants in [(), (1,)]:
        with pytest.raises(ValueError, match="int4"):
            run_node("CastLike", [X, like], constants=constants)
    with pytest.raises(ValueError, match="int4"):
        run_node("BitCast", [like], opset=26, to=TensorProto.UINT8)


def test_bit_cast_needs_equal_widths(run_node):
    with pytest.raises(ValueError, match="BitCast"):
        run_node("BitCast", [X], opset=26, to=TensorProto.UINT8)


def test_an_unknown_approximation_is_refused(run_node):
    with pytest.raises(ValueError, match=r"approximate.*'sigmoid'"):
        run_node("Gelu", [X], approximate="sigmoid")
