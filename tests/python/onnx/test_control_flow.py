"""Subgraphs and sequences, in the forms that ONNX's own cases leave out."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from onnx import TensorProto, helper

X = np.arange(6, dtype=np.float32).reshape(2, 3)
WORDS = np.array([["a", "bc", ""], ["d", "é", "f"]], dtype=object)
node = helper.make_node


def subgraph(nodes, inputs, outputs):
    def infos(names):
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, [2, 3]) for name in names]

    return helper.make_graph(nodes, "body", infos(inputs), infos(outputs))


def doubling():
    """Doubles its state while the sum of that is below 100, and stacks the states."""
    nodes = [
        node("Add", ["state", "state"], ["next"]),
        node("ReduceSum", ["next"], ["sum"], keepdims=0),
        node("Constant", [], ["limit"], value_float=100.0),
        node("Less", ["sum", "limit"], ["more"]),
    ]
    return subgraph(nodes, ["trip", "condition", "state"], ["more", "next", "state"])


@pytest.mark.parametrize(
    ("limit", "condition", "trips"),
    [(None, True, 3), (2, True, 2), (5, None, 5), (0, True, 0), (5, False, 0)],
)
def test_a_loop_ends_by_count_or_condition(run_node, limit, condition, trips):
    x = X.copy()
    last, stack = run_node("Loop", [limit, condition, x], outputs=2, body=doubling())
    assert_array_equal(last, X * 2**trips, strict=True)
    assert_array_equal(stack, X * 2 ** np.arange(trips)[:, None, None])
    assert_array_equal(x, X)


def test_a_branch_in_a_loop_sees_the_values_of_both(run_node):
    branches = {
        "then_branch": subgraph([node("Add", ["state", "x2"], ["sum"])], [], ["sum"]),
        "else_branch": subgraph([node("Neg", ["state"], ["negated"])], [], ["negated"]),
    }
    nodes = [
        node("Cast", ["trip"], ["is_later"], to=TensorProto.BOOL),
        node("If", ["is_later"], ["next"], **branches),
    ]
    body = subgraph(nodes, ["trip", "condition", "state"], ["condition", "next"])
    [y] = run_node("Loop", [4, None, X], body=body)
    assert_array_equal(y, 2 * X, strict=True)


def test_a_scan_has_axes_and_directions(run_node):
    body = subgraph([node("Add", ["sum", "step"], ["next"])], ["sum", "step"], ["next", "next"])
    layout = {"scan_input_axes": [-1], "scan_input_directions": [1]}
    layout |= {"scan_output_axes": [1], "scan_output_directions": [1]}
    total, sums = run_node(
        "Scan", [0 * X[:, 0], X], outputs=2, body=body, num_scan_inputs=1, **layout
    )
    assert_array_equal(total, X.sum(1), strict=True)
    assert_array_equal(sums, X[:, ::-1].cumsum(1)[:, ::-1], strict=True)


@pytest.mark.parametrize("x", [X, WORDS])
def test_a_split_sequence_stacks_up_again(run_node, x):
    [columns] = run_node("SplitToSequence", [x], axis=1, keepdims=0)
    assert [column.tolist() for column in columns] == x.T.tolist()

    [y] = run_node("ConcatFromSequence", [list(x.T)], axis=-1, new_axis=1)
    assert y.tolist() == x.tolist()


def test_a_position_must_lie_in_the_sequence(run_node):
    with pytest.raises(ValueError, match="position -3 is out of range for a sequence of 2"):
        run_node("SequenceAt", [list(X), -3])
