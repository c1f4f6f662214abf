"""Statically quantised graphs: they must stay in bytes, and mean what their nodes mean."""

import numpy as np
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops


class Builder:
    """Scales are powers of two, so floats are exact and every route gives the same levels."""

    def __init__(self, dtype=np.uint8):
        self.rng = np.random.default_rng(0)
        self.dtype = dtype
        self.nodes, self.weights, self.feeds = [], [], {}

    def levels(self, shape, dtype=None):
        limits = np.iinfo(dtype or self.dtype)
        return self.rng.integers(limits.min, limits.max, shape, limits.dtype, endpoint=True)

    def input(self, array):
        name = f"x{len(self.feeds)}"
        self.feeds[name] = array
        return name

    def name(self, value):
        if isinstance(value, str):
            return value
        self.weights.append(numpy_helper.from_array(np.asarray(value), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def op(self, op_type, *inputs, outputs=1, **attributes):
        names = [f"v{len(self.nodes)}_{k}" for k in range(outputs)]
        self.nodes.append(helper.make_node(op_type, map(self.name, inputs), names, **attributes))
        return names[0] if outputs == 1 else names

    def parameters(self, scale, zero):
        return np.float32(scale), self.dtype(zero + np.iinfo(self.dtype).min)

    def floats(self, levels, scale=1 / 16, zero=120):
        return self.op("DequantizeLinear", levels, *self.parameters(scale, zero))

    def quantised(self, floats, scale=1 / 16, zero=120):
        return self.op("QuantizeLinear", floats, *self.parameters(scale, zero))

    def image(self, *shape, **parameters):
        return self.floats(self.input(self.levels(shape)), **parameters)

    def filters(self, *shape, axis=0):
        scales = np.float32(2.0 ** self.rng.integers(-11, -9, shape[axis]))
        return self.op("DequantizeLinear", self.levels(shape, np.int8), scales, axis=axis)

    def bias(self, count):
        return self.op(
            "DequantizeLinear", self.levels(count, np.int8).astype(np.int32), np.float32(1 / 64)
        )

    def proto(self, *outputs):
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in self.feeds.items()
        ]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, "quantised", inputs, results, self.weights)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets)

    def model(self, *outputs):
        return ndops.Model(self.proto(*outputs).SerializeToString())

    def steps_giving(self, outputs, expected):
        model = self.model(*outputs)
        for got, wanted in zip(model.run(self.feeds).values(), expected, strict=True):
            np.testing.assert_array_equal(got, wanted, strict=True)
        return [step.op for step in model.profile(self.feeds)]

    def reference(self, *outputs):
        return ReferenceEvaluator(self.proto(*outputs)).run(None, self.feeds)

    def steps(self, *outputs):
        """Also checks the results."""
        return self.steps_giving(outputs, self.reference(*outputs))


@pytest.fixture(params=[np.uint8, np.int8])
def b(request):
    return Builder(request.param)


def sums_of(images, filters, attributes):
    exact = Builder()
    [sums] = exact.reference(exact.op("Conv", images, filters, **attributes))
    return sums.astype(np.int32)


LAYERS = {
    "stem": ((2, 3, 17, 19), (20, 3, 7, 7), {"strides": [2, 2], "pads": [3] * 4}),
    "pointwise": ((2, 24, 5, 7), (72, 24, 1, 1), {}),
    "strided pointwise": ((1, 7, 5, 7), (9, 7, 1, 1), {"strides": [2, 2]}),
    "winograd": ((2, 35, 9, 14), (37, 35, 3, 3), {"pads": [1, 0, 2, 1]}),
    "dilated": ((1, 32, 9, 9), (16, 32, 3, 3), {"dilations": [2, 3], "pads": [2] * 4}),
    "grouped": ((1, 15, 6, 6), (21, 5, 2, 3), {"group": 3, "pads": [1] * 4}),
    "small groups": ((1, 288, 5, 5), (144, 4, 3, 3), {"group": 72}),
    "depthwise": ((2, 43, 9, 11), (43, 1, 5, 5), {"group": 43, "strides": [2, 1], "pads": [2] * 4}),
    "few depthwise": ((1, 3, 9), (6, 1, 3), {"group": 3, "pads": [4, 4]}),
    "volume": ((1, 4, 5, 6, 7), (5, 4, 3, 2, 3), {"auto_pad": "SAME_UPPER"}),
}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_convolution_goes_from_bytes_to_bytes(b, layer):
    x, w, attributes = LAYERS[layer]
    y = b.op("Conv", b.image(*x), b.filters(*w), b.bias(w[0]), **attributes)
    y = b.op("Clip", y, np.float32(-2), np.float32(6))
    assert b.steps(b.quantised(y)) == ["byte_convolution+requantise"]


@pytest.mark.parametrize("layer", LAYERS)
def test_integer_sums_are_exact_with_any_zero_points(b, layer):
    x, w, attributes = LAYERS[layer]
    images, filters = b.levels(x), b.levels(w)
    zero, zeros = b.levels(()), b.levels(w[0])
    y = b.op("ConvInteger", b.input(images), filters, b.input(zero), zeros, **attributes)

    centred = filters - np.float64(zeros).reshape(-1, *[1] * (len(w) - 1))
    sums = sums_of(images - np.float64(zero), centred, attributes)
    assert b.steps_giving([y], [sums]) == ["byte_convolution"]


@pytest.mark.parametrize("channels", [112, 116, 600])
def test_the_largest_sums_are_exact(channels):
    """Winograd's method holds those of 112 channels, and must leave the others alone."""
    b = Builder()
    w = np.full((16, channels, 3, 3), -128, np.int8)
    w[::2] = 127
    y = b.op("ConvInteger", b.input(np.full((1, channels, 6, 6), 255, np.uint8)), w)
    sums = 255 * w.sum((1, 2, 3), np.int32)
    b.steps_giving([y], [np.tile(sums[:, None, None], (1, 1, 4, 4))])


@pytest.mark.parametrize("layer", ["stem", "pointwise", "grouped", "volume"])
def test_small_weights_are_exact_too(layer):
    """Without VNNI they are multiplied as bytes, and large ones in 16 bits."""
    b = Builder()
    x, w, attributes = LAYERS[layer]
    images, filters = b.levels(x), b.levels(w, np.int8) // 4
    y = b.op("ConvInteger", b.input(images), filters, np.uint8(9), np.int8(-3), **attributes)
    b.steps_giving([y], [sums_of(images - 9.0, filters + 3.0, attributes)])


def test_a_residual_block_is_two_steps(b):
    x = b.floats(b.quantised(b.op("Conv", b.image(2, 8, 6, 6), b.filters(32, 8, 1, 1))))
    y = b.op("Conv", x, b.filters(32, 32, 3, 3), pads=[1] * 4)
    y = b.op("Add", x, b.floats(b.quantised(y, 1 / 8, 99), 1 / 8, 99))
    assert b.steps(b.quantised(b.op("Relu", y), 1 / 8, 7)) == [
        "byte_convolution+requantise",
        "byte_convolution+requantise+byte_add",
    ]


@pytest.mark.parametrize("other", [(2, 9, 4, 5), (9, 1, 1), (3, 2, 9, 4, 5)])
@pytest.mark.parametrize("op_type", ["Add", "Sub", "Mul"])
def test_a_residual_may_have_any_layout_and_shape(b, op_type, other):
    y = b.floats(b.quantised(b.op("Conv", b.image(2, 8, 4, 5), b.filters(9, 8, 1, 1))))
    assert len(b.steps(b.quantised(b.op(op_type, b.image(*other, zero=3), y), 1 / 4))) == 1


def test_a_layer_with_a_float_result_takes_the_chain_after_it(b):
    y = b.op("Conv", b.image(1, 8, 6, 6), b.filters(9, 8, 3, 3), b.bias(9))
    assert b.steps(b.op("Abs", y)) == ["byte_convolution+abs"]


def test_products_go_from_bytes_to_bytes(b):
    y = b.quantised(b.op("MatMul", b.image(2, 5, 33), b.filters(33, 70, axis=1)))
    z = b.op("Gemm", b.image(1, 33), b.filters(70, 33), b.bias(70), transB=1)
    assert b.steps(y, b.quantised(z)) == ["byte_product+requantise"] * 2


def test_scales_along_the_inputs_are_not_taken_for_those_of_the_outputs(b):
    y = b.op("MatMul", b.image(5, 16), b.filters(16, 16, axis=0))
    assert "byte_product" not in b.steps(y)


def test_float_weights_that_the_model_quantises_are_packed(b):
    w = np.float32(b.rng.standard_normal((80, 8, 3, 3)))
    y = b.op("Conv", b.image(1, 8, 5, 5), b.floats(b.quantised(w)))
    assert b.steps(y) == ["byte_convolution"]


def test_dynamic_quantising_needs_no_pass_over_the_sums():
    b = Builder()
    x = b.input(np.float32(b.levels((1, 8, 9, 9))) - 100)
    levels, scale, zero = b.op("DynamicQuantizeLinear", x, outputs=3)
    sums = b.op("ConvInteger", levels, b.levels((9, 8, 3, 3)), zero, np.uint8(77), pads=[1] * 4)
    y = b.op("Mul", b.op("Cast", sums, to=1), b.op("Mul", scale, np.float32(1 / 8)))
    y = b.op("Add", y, np.float32(b.levels((1, 9, 1, 1))))
    assert b.steps(y)[-1] == "byte_convolution+multiply+add"


@pytest.mark.parametrize("largest", [20, 127])
@pytest.mark.parametrize(
    ("shape", "groups"),
    [((37, 35, 3, 3), 1), ((170, 1, 5, 5), 170), ((40, 3, 7, 7), 1), ((144, 4, 3, 3), 72)],
)
def test_packed_filters_read_back(b, shape, groups, largest):
    """Each is too large for the model to keep as an array too."""
    zero = b.parameters(1, 128)[1]
    filters = (b.rng.integers(-largest, largest, shape) + zero).astype(b.dtype)
    name = b.name(filters)
    x = b.input(b.levels((1, shape[1] * groups, 7, 7)))
    model = b.model(b.op("ConvInteger", x, name, "", zero, group=groups))
    model.run(b.feeds)
    np.testing.assert_array_equal(model.run(b.feeds, outputs=[name])[name], filters)


def test_moves_and_maxima_stay_in_bytes(b):
    y = b.floats(b.quantised(b.op("Conv", b.image(2, 4, 9, 9), b.filters(70, 4, 1, 1))))
    y = b.op("MaxPool", y, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    y = b.op("Transpose", b.floats(b.quantised(y)), perm=[0, 2, 3, 1])
    assert b.steps(b.quantised(b.op("Flatten", y)))[1:] == ["max_pool", "permute", "flatten_2d"]


def test_means_of_whole_images_read_the_bytes(b):
    x = b.image(2, 75, 4, 8)
    means = b.op("GlobalAveragePool", x), b.op("ReduceMean", x, np.int64([-1, 2]), keepdims=0)
    assert b.steps(*means) == ["byte_mean"] * 2
    assert "byte_mean" not in b.steps(b.op("ReduceMean", b.image(2, 4, 4, 8), np.int64([1, 2])))


def test_concatenating_rescales_only_what_differs(b):
    y = b.op("Concat", b.image(2, 3, 50), b.image(2, 4, 50, scale=1 / 4), axis=1)
    assert b.steps(b.quantised(y)) == ["byte_table", "concatenate"]


def test_functions_of_one_array_are_one_table(b):
    x = b.floats(b.input(np.resize(np.arange(256), 300).astype(b.dtype)))
    gate = b.floats(b.quantised(b.op("HardSigmoid", x, alpha=0.25), 1 / 256, 0), 1 / 256, 0)
    assert b.steps(b.quantised(b.op("Mul", x, gate))) == ["byte_table"]


def test_a_number_that_adds_axes_is_no_part_of_a_table(b):
    b.steps(b.quantised(b.op("Add", b.image(5), np.float32([[1]]))))


def test_inputs_that_do_not_fit_are_refused():
    b = Builder()
    model = b.model(b.op("Conv", b.image(1, 7, 6, 6), b.filters(9, 8, 3, 3)))
    with pytest.raises(ValueError, match="8 channels"):
        model.run(b.feeds)


@pytest.mark.parametrize(
    ("op_type", "shapes", "attributes"),
    [
        ("Add", [(2, 40), (40,)], {}),
        ("Mul", [(2, 3, 40), (3, 1)], {}),
        ("Sigmoid", [(300,)], {}),
        ("LeakyRelu", [(300,)], {"alpha": 0.25}),
        ("Softmax", [(3, 4, 5)], {"axis": 1}),
        ("GlobalAveragePool", [(2, 19, 4, 8)], {}),
        ("AveragePool", [(2, 19, 6, 6)], {"kernel_shape": [2, 2], "pads": [1] * 4}),
    ],
)
def test_qlinear_operators_are_float_ops_on_levels(b, op_type, shapes, attributes):
    inputs = [b.input(b.levels(shape)) for shape in shapes]
    floats = b.op(op_type, *map(b.floats, inputs), **attributes)
    expected = b.reference(b.quantised(floats, 1 / 32, 101))

    listed = [each for x in inputs for each in (x, *b.parameters(1 / 16, 120))]
    opset = {"opset": 13} if op_type == "Softmax" else {}
    listed += b.parameters(1 / 32, 101)
    y = b.op(f"QLinear{op_type}", *listed, domain="com.microsoft", **attributes, **opset)
    b.steps_giving([y], expected)


def test_qlinear_concat(b):
    x, z = b.input(b.levels((2, 5))), b.input(b.levels((2, 3)))
    expected = b.reference(b.quantised(b.op("Concat", b.floats(x), b.floats(z, 1, 9), axis=-1)))
    usual = b.parameters(1 / 16, 120)
    listed = [*usual, x, *usual, z, *b.parameters(1, 9)]
    b.steps_giving([b.op("QLinearConcat", *listed, axis=-1, domain="com.microsoft")], expected)


@pytest.mark.parametrize("transposes", [0, 1])
def test_qgemm(b, transposes):
    a, w, bias = b.levels((5, 33)), b.levels((33, 20), np.int8), np.int32(b.levels(20))
    scales = np.float32(2.0 ** b.rng.integers(-11, -9, 20))
    scale, zero = b.parameters(1 / 16, 120)
    floats = np.float32(((np.int32(a) - zero) @ np.int32(w) + bias) * scales * scale / 2)
    expected = b.reference(b.quantised(floats))

    listed = [b.input(a.T.copy() if transposes else a), scale, zero, w.T if transposes else w]
    listed += [scales, np.zeros(20, np.int8), bias]
    attributes = {"alpha": 0.5, "transA": transposes, "transB": transposes}
    y = b.op("QGemm", *listed, domain="com.microsoft", **attributes)
    z = b.op("QGemm", *listed, scale, zero, domain="com.microsoft", **attributes)
    assert b.steps_giving([y, z], [floats, *expected])[-1] == "byte_product+requantise"


def test_qlinear_conv_and_matmul_give_the_bits_of_their_ops(b, monkeypatch):
    scales = np.float32(b.rng.uniform(1e-4, 1e-3, 20))
    given, wanted = b.parameters(0.03, 99), b.parameters(0.02, 131)
    x, w = b.input(b.levels((2, 32, 7, 7))), b.levels((20, 32, 3, 3))
    y = b.op("QLinearConv", x, *given, w, scales, b.levels(20), *wanted, np.int32(b.levels(20)))
    z = b.op("QLinearMatMul", x, *given, b.levels((7, 20)), scales, b.levels(20), *wanted)

    monkeypatch.setenv("NDOPS_SKIP_PASSES", "byte_layers")
    expected = b.model(y, z).run(b.feeds).values()
    monkeypatch.delenv("NDOPS_SKIP_PASSES")
    assert b.steps_giving([y, z], expected) == [
        "byte_convolution+requantise",
        "byte_product+requantise",
    ]
