"""The gradients of loaded models, against differences of ONNX's reference."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from test_passes import HEAD, HEADS, WIDTH, Builder

import ndops

STEP = 2e-3


def graph_of(proto, folder):
    path = folder / "model.onnx"
    path.write_bytes(proto.SerializeToString())
    return ndops.Graph.load(path)


def transformer(b):
    def dense(x):
        return b.Add(b.MatMul(x, b.weights(WIDTH, WIDTH)), b.weights(WIDTH))

    def heads(x, order):
        return b.Transpose(b.Reshape(dense(x), [0, 0, HEADS, HEAD]), perm=order)

    tokens = b.input(b.random.integers(60, size=(2, 7)), ["batch", "time"])
    mask = b.input(b.random.standard_normal((2, 1, 1, 7), np.float32), ["batch", 1, 1, "time"])
    x = b.Gather(8 * b.weights(60, WIDTH), tokens)

    scores = b.Div(b.MatMul(heads(x, [0, 2, 1, 3]), heads(x, [0, 2, 3, 1])), 4.0)
    mixed = b.MatMul(b.Softmax(b.Add(scores, mask)), heads(x, [0, 2, 1, 3]))
    x = b.Add(x, b.Reshape(b.Transpose(mixed, perm=[0, 2, 1, 3]), [0, 0, WIDTH]))
    x = b.LayerNormalization(x, 1 + b.weights(WIDTH), b.weights(WIDTH))
    return b.Mul(b.Gelu(dense(x)), x)


def convolutional(b):
    x = b.input(b.random.standard_normal((2, 3, 8, 8), np.float32), [2, 3, 8, 8])
    x = b.Tanh(b.Conv(x, b.weights(16, 3, 3, 3), b.weights(16), pads=[1] * 4))
    y = b.Conv(x, b.weights(16, 16, 3, 3) / 4, pads=[1] * 4)
    y = b.BatchNormalization(y, *(1 + b.weights(16) ** 2 for _ in range(4)))
    y = b.Conv(b.Sigmoid(b.Sub(x, y)), b.weights(16, 1, 3, 3), group=16, strides=[2, 2])
    y = b.Flatten(b.GlobalAveragePool(b.Relu(b.Add(y, 3.0))))
    return b.Gemm(y, b.weights(5, 16), transB=1)


def slope_along(proto, feeds, name, direction, cotangent):
    tensor = next(each for each in proto.graph.initializer if each.name == name)
    weight = numpy_helper.to_array(tensor)
    sums = []
    for shift in (STEP, -STEP, 0):
        tensor.CopyFrom(numpy_helper.from_array(weight + np.float32(shift) * direction, name))
        sums.append(np.vdot(ReferenceEvaluator(proto).run(None, feeds)[0], cotangent))
    return (sums[0] - sums[1]) / (2 * STEP)


@pytest.mark.parametrize("build", [transformer, convolutional])
def test_every_weight_has_its_gradient_whichever_others_are_frozen(build, tmp_path):
    b = Builder()
    output = build(b)
    proto = b.model(output)
    graph = graph_of(proto, tmp_path)

    cotangent = b.random.standard_normal(graph.run(output, b.feeds).shape)
    feeds = b.feeds | {"cotangent": cotangent}
    weights = [name for name, value in graph.weights.items() if value.size > 4]
    names = graph.add_gradients(output, weights, weights="cotangent")

    for weight, name, gradient in zip(weights, names, graph.run(names, feeds), strict=True):
        assert gradient.flags.c_contiguous
        assert_allclose(graph.run(name, feeds), gradient, rtol=1e-3, atol=1e-4)

        direction = b.random.standard_normal(gradient.shape, np.float32)
        expected = slope_along(proto, b.feeds, weight, direction, cotangent)
        assert np.vdot(gradient, direction) == pytest.approx(expected, rel=0.02, abs=0.02), weight


def test_a_value_inside_a_recognised_pattern_has_its_gradient(tmp_path):
    b = Builder()
    x = b.sequences()
    gate = b.Sigmoid(x)
    y = b.Mul(x, gate)
    graph = graph_of(b.model(y), tmp_path)

    assert_array_equal(graph.run(graph.add_gradients(y, [gate]), b.feeds)[0], b.feeds[x])


def test_a_second_name_for_a_weight_has_a_gradient_of_its_own(tmp_path):
    b = Builder()
    weight = b.constant(np.float32([3]))
    alias = b.Identity(weight)
    y = b.Add(b.Mul(alias, 2.0), weight)
    graph = graph_of(b.model(y), tmp_path)

    assert_array_equal(graph.run(graph.add_gradients(y, [weight, alias])), [[3], [2]])


def test_names_may_look_like_outputs_and_waits(tmp_path):
    b = Builder()
    b.constants.append(numpy_helper.from_array(np.float32([3]), "onnx::w:1"))
    b.nodes.append(helper.make_node("Mul", ["onnx::w:1", "onnx::w:1"], ["^y"]))
    graph = graph_of(b.model("^y"), tmp_path)

    loss = graph.add("loss", "negative", "^y")
    assert_array_equal(graph.run([loss, *graph.add_gradients(loss, ["onnx::w:1"])]), [[-9], [-6]])


def test_a_subgraph_sees_a_weight_that_was_replaced(tmp_path):
    b = Builder()
    weight = b.constant(np.float32([3]))
    result = helper.make_tensor_value_info("inner", TensorProto.FLOAT, [1])
    branch = helper.make_graph([helper.make_node("Neg", [weight], ["inner"])], "b", [], [result])
    y = b.If(b.input(np.array(True), []), then_branch=branch, else_branch=branch)
    graph = graph_of(b.model(y), tmp_path)

    graph.weights[weight] = np.float32([5])
    assert_array_equal(graph.run(y, b.feeds), [-5])
    with pytest.raises(Exception, match="If has no gradient"):
        graph.add_gradients(y, [weight])
