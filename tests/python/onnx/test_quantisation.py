"""Narrow levels, GGUF's formats and com.microsoft, which ONNX's node tests leave out."""

import numpy as np
import pytest
from onnx import TensorProto, helper

import ndops

MICROSOFT = "com.microsoft"


def narrow(values, code):
    return np.array(values).astype(helper.tensor_dtype_to_np_dtype(code))


@pytest.mark.parametrize(
    ("code", "lowest", "highest"),
    [
        (TensorProto.INT4, -8, 7),
        (TensorProto.UINT4, 0, 15),
        (TensorProto.INT2, -2, 1),
        (TensorProto.UINT2, 0, 3),
    ],
)
def test_narrow_levels_saturate_at_their_own_range(run_node, code, lowest, highest):
    inputs = [np.float32([-99, 0, 99]), np.float32(1)]
    [y] = run_node("QuantizeLinear", [*inputs, narrow(1, code)], opset=25, constants=[2])
    assert y.tolist() == [lowest, 1, highest]
    [y] = run_node("QuantizeLinear", inputs, opset=25, output_dtype=code)
    assert y.tolist() == [lowest, 0, highest]


def test_a_narrow_zero_point_may_come_from_a_constant_node():
    zero = helper.make_tensor("zero", TensorProto.INT4, [], [0])
    nodes = [
        helper.make_node("Constant", [], ["zero"], value=zero),
        helper.make_node("Constant", [], ["scale"], value_float=2.0),
        helper.make_node("QuantizeLinear", ["x", "scale", "zero"], ["levels"]),
        helper.make_node("DequantizeLinear", ["levels", "scale", "zero"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [2]) for name in "xy")
    model = helper.make_model(helper.make_graph(nodes, "round trip", [x], [y]))
    results = ndops.Model(model.SerializeToString()).run({"x": np.float32([-99, 99])})
    assert results["y"].tolist() == [-16, 14]


def test_stored_four_bit_weights_are_dequantised_by_blocks(run_node):
    levels = narrow([[-8, 7, 1]], TensorProto.INT4)
    [y] = run_node("DequantizeLinear", [levels, np.float32([[1, 3]])], constants=[0], block_size=2)
    assert y.tolist() == [[-8, 7, 3]]


def test_precision_rounds_the_quotient(run_node):
    inputs = [np.float32([10000]), np.float32(3), np.int16(0)]
    assert run_node("QuantizeLinear", inputs)[0] == 3333
    assert run_node("QuantizeLinear", inputs, precision=TensorProto.FLOAT16)[0] == 3334


def test_eight_bit_floats_are_refused(run_node):
    with pytest.raises(ValueError, match="float8e4m3fn"):
        run_node("QuantizeLinear", [np.float32(1)] * 2, output_dtype=TensorProto.FLOAT8E4M3FN)


def test_a_grouped_convolution_with_only_the_weights_zero_point(run_node, reference_node):
    random = np.random.default_rng(0)
    x = random.integers(0, 256, (2, 4, 5, 6), np.uint8)
    w = random.integers(-128, 128, (6, 2, 3, 3), np.int8)
    window = {"group": 2, "strides": [2, 1], "pads": [1, 0, 1, 2]}
    [y] = run_node("ConvInteger", [x, w, None, np.int8(-5)], **window)
    [wanted] = reference_node("Conv", [x.astype(float), w + 5.0], **window)
    np.testing.assert_array_equal(y, wanted)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("has_zero_points", [False, True])
def test_matmul_nbits(run_node, bits, has_zero_points):
    def packed(levels):
        levels = np.pad(levels, [(0, 0), (0, -levels.shape[1] % (8 // bits))])
        shifted = levels.reshape(70, -1, 8 // bits) << np.arange(0, 8, bits)
        return shifted.sum(-1).astype(np.uint8)

    random = np.random.default_rng(bits)
    x, scales, bias = (random.random(shape, np.float32) for shape in [(2, 3, 40), (70, 3), 70])
    levels = random.integers(0, 2**bits, (70, 48))
    zeros = random.integers(0, 2**bits, (70, 3)) if has_zero_points else 2 ** (bits - 1)
    weights = (levels.reshape(70, 3, 16) - np.asarray(zeros)[..., None]) * scales[..., None]

    inputs = [x, packed(levels).reshape(70, 3, -1), scales.ravel()]
    inputs += [packed(zeros) if has_zero_points else None, None, bias]
    [y] = run_node("MatMulNBits", inputs, domain=MICROSOFT, K=40, N=70, bits=bits, block_size=16)
    np.testing.assert_allclose(y, x @ weights.reshape(70, 48)[:, :40].T + bias, atol=1e-3)


def test_integer_products_that_give_floats(run_node):
    a, b, bias = np.uint8([[255, 10]]), np.int8([[1, -2], [3, 4]]), np.float32([0.5, 0])
    scales = np.float32([1, 2])
    inputs = [a, b, np.float32(2), scales, None, np.int8(1), bias]
    wanted = [[40.5, -2940]]
    assert run_node("MatMulIntegerToFloat", inputs, domain=MICROSOFT)[0].tolist() == wanted
    inputs = [a * np.float32(2), b, scales, np.int8(1), bias]
    assert run_node("DynamicQuantizeMatMul", inputs, domain=MICROSOFT)[0].tolist() == wanted


# The bytes of 256 values.
GGUF_SIZES = {
    "q1_0": 36, "q2_0": 72, "q4_0": 144, "q4_1": 160, "q5_0": 176, "q5_1": 192, "q8_0": 272,
    "q8_1": 288, "q2_k": 84, "q3_k": 110, "q4_k": 144, "q5_k": 176, "q6_k": 210, "q8_k": 292,
    "iq4_nl": 144, "iq4_xs": 136, "tq1_0": 54, "tq2_0": 66, "mxfp4": 136, "nvfp4": 144,
}  # fmt: skip


@pytest.mark.parametrize("name", GGUF_SIZES)
def test_gguf_formats(run_node, reference_node, name):
    payload = np.random.default_rng(0).integers(0, 256, 32 * GGUF_SIZES[name], np.uint8)
    arguments = {"opset": 29, "format": f"gguf:{name}", "shape": [32, 256]}
    with np.errstate(all="ignore"):
        [wanted] = reference_node("DequantizePacked", [payload], **arguments)
    np.testing.assert_array_equal(run_node("DequantizePacked", [payload], **arguments)[0], wanted)
