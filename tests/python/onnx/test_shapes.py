"""Older opsets, strings, empty arrays and refusals of the shape and indexing operators."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(12, dtype=np.float32).reshape(3, 4)
WORDS = np.array([["a", "bc", "", "é"], ["dd", "a", "f", "g"]], dtype=object)
PAIR = np.array([[3, 0], [-1, 1]])


def ints(*values):
    return np.array(values, dtype=np.int64)


@pytest.mark.parametrize(
    ("op_type", "opset", "x", "attributes", "expected"),
    [
        ("Squeeze", 11, X[None, :, None], {"axes": [-2]}, [X[None]]),
        ("Squeeze", 7, X[None, :, None], {}, [X]),
        ("Unsqueeze", 11, X, {"axes": [0, -1]}, [X[None, :, :, None]]),
        ("Split", 11, X, {"axis": 1, "split": [1, 3]}, [X[:, :1], X[:, 1:]]),
        ("Slice", 9, X, {"starts": [1], "ends": [99], "axes": [1]}, [X[:, 1:]]),
        ("Slice", 9, X, {"starts": [-2, 0], "ends": [3, 1]}, [X[-2:, :1]]),
        ("Pad", 10, X, {"pads": [1, 1, 1, 1], "value": 2.5}, [np.pad(X, 1, constant_values=2.5)]),
        ("TopK", 9, X, {"k": 1, "axis": 0}, [X[2:], np.full((1, 4), 2)]),
    ],
)
def test_older_opsets_have_attributes_for_inputs(run_node, op_type, opset, x, attributes, expected):
    results = run_node(op_type, [x], opset=opset, outputs=len(expected), **attributes)
    for result, wanted in zip(results, expected, strict=True):
        assert_array_equal(result, wanted, strict=True)


@pytest.mark.parametrize(("opset", "expected"), [(9, [[5, 5]]), (11, [[5, 7]])])
def test_one_hot_counts_from_the_end_since_opset_11(run_node, opset, expected):
    [y] = run_node("OneHot", [ints(-1), ints(2), ints(5, 7)], opset=opset)
    assert y.tolist() == expected


def test_slice_takes_steps_without_axes(run_node):
    [y] = run_node("Slice", [X, ints(-1, 0), ints(-9, 4), None, ints(-1, 3)])
    assert_array_equal(y, X[::-1, ::3], strict=True)


@pytest.mark.parametrize("mode", ["constant", "reflect", "edge", "wrap"])
@pytest.mark.parametrize("x", [X, X[:1], X[:2]])
def test_margins_may_be_wider_than_the_array(run_node, mode, x):
    [y] = run_node("Pad", [x, ints(-1, 7, 11, 5), None, ints(-1, 0)], mode=mode)
    assert_array_equal(y, np.pad(x[:, 1:], [(7, 5), (0, 11)], mode), strict=True)


@pytest.mark.parametrize(
    ("op_type", "others", "attributes"),
    [
        ("Reshape", [ints(0, 2, -1)], {}),
        ("Flatten", [], {"axis": 0}),
        ("Unsqueeze", [ints(1)], {}),
        ("Transpose", [], {}),
        ("Expand", [ints(2, 1, 1)], {}),
        ("Tile", [ints(2, 1)], {}),
        ("Concat", [WORDS[:, :1]], {"axis": 1}),
        ("Split", [ints(1, 3)], {"axis": 1, "outputs": 2}),
        ("Slice", [ints(-1), ints(0), ints(1), ints(-2)], {}),
        ("Pad", [ints(0, 2, 1, 0)], {"mode": "reflect"}),
        ("ReverseSequence", [ints(4, 2)], {"batch_axis": 0, "time_axis": 1}),
        ("Gather", [PAIR], {"axis": 1}),
        ("GatherND", [ints(1, -1)[None]], {}),
        ("ScatterElements", [PAIR, WORDS[::-1, :2]], {"axis": 1}),
        ("Compress", [np.array([False, True, True])], {"axis": 1}),
    ],
)
def test_strings_move_as_numbers_do(run_node, reference_node, op_type, others, attributes):
    results = run_node(op_type, [WORDS, *others], **attributes)
    expected = reference_node(op_type, [WORDS, *others], **attributes)
    assert [result.tolist() for result in results] == [wanted.tolist() for wanted in expected]


def test_the_empty_string_stands_for_zero(run_node):
    assert run_node("Trilu", [WORDS, np.array(1)])[0][1].tolist() == ["", "", "f", "g"]
    assert run_node("CenterCropPad", [WORDS, ints(3, 1)])[0].tolist() == [["bc"], ["a"], [""]]


@pytest.mark.parametrize(
    ("op_type", "inputs", "shape"),
    [
        ("Range", [np.array(5), np.array(2), np.array(1)], (0,)),
        ("Tile", [X, ints(0, 2)], (0, 8)),
        ("NonZero", [0 * X], (2, 0)),
        ("Compress", [X, np.array([False])], (0,)),
        ("TopK", [X, ints(0)], (3, 0)),
        ("Gather", [X, ints()], (0, 4)),
        ("Unique", [X[:0]], (0,)),
        ("ConstantOfShape", [ints(2, 0)], (2, 0)),
    ],
)
def test_empty_results_keep_their_shape(run_node, op_type, inputs, shape):
    assert run_node(op_type, inputs)[0].shape == shape


@pytest.mark.parametrize(
    ("op_type", "inputs", "attributes", "cause"),
    [
        ("Reshape", [X, ints(5, -1)], {}, "cannot become"),
        ("Gather", [X, ints(3)], {}, "index 3 is out of range"),
        ("Split", [X], {"num_outputs": 3, "outputs": 2}, "num_outputs is 3"),
        ("Pad", [X, ints(0, 0, 0, 0)], {"mode": "mirror"}, "got 'mirror'"),
        ("Unsqueeze", [X], {}, "axes is missing"),
        ("OneHot", [ints(0), ints(2), ints(1, 2, 3)], {}, "3 elements"),
    ],
)
def test_refusals_name_the_operator_and_the_cause(run_node, op_type, inputs, attributes, cause):
    with pytest.raises(ValueError, match=f"{op_type}.*{cause}"):
        run_node(op_type, inputs, **attributes)
