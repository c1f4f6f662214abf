"""Products by quantised weights: those that files bring, and those of `quantize=`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops

MICROSOFT = "com.microsoft"
K, N = 150, 70


def node(operator, inputs, outputs, **attributes):
    return helper.make_node(operator, inputs.split(","), outputs.split(","), **attributes)


def build(nodes, feeds, constants):
    inputs = [
        helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(x.dtype), [None] * x.ndim
        )
        for name, x in feeds.items()
    ]
    weights = [numpy_helper.from_array(np.asarray(w), name) for name, w in constants.items()]
    outputs = [helper.make_empty_tensor_value_info("y")]
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)]
    return helper.make_model(
        helper.make_graph(nodes, "levels", inputs, outputs, weights), opset_imports=opsets
    )


def load(proto, **options):
    return ndops.Model(proto.SerializeToString(), **options)


def steps(model, feeds):
    return [step.op for step in model.profile(feeds)]


def distance(found, wanted):
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


def assert_reads_back(model, feeds, constants):
    for name, array in model.run(feeds, outputs=list(constants)).items():
        assert_array_equal(array, np.asarray(constants[name]).astype(array.dtype))


@pytest.fixture
def random():
    return np.random.default_rng(0)


def levels_of(random, dtype, shape):
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
@pytest.mark.parametrize("shape", [(), (N,)])
@pytest.mark.parametrize("rows", [1, 200])
def test_a_dynamically_quantised_layer_is_one_step(random, dtype, shape, rows):
    feeds = {"x": random.standard_normal((1, rows, K), np.float32)}
    constants = {
        "w": levels_of(random, dtype, (K, N)),
        "w_zero": levels_of(random, dtype, shape),
        "w_scale": np.float32(random.uniform(0.01, 0.02, shape)),
        "bias": random.standard_normal(N, np.float32),
    }
    nodes = [
        node("DynamicQuantizeLinear", "x", "a,a_scale,a_zero"),
        node("MatMulInteger", "a,w,a_zero,w_zero", "sums"),
        node("Cast", "sums", "floats", to=TensorProto.FLOAT),
        node("Mul", "a_scale,w_scale", "scale"),
        node("Mul", "floats,scale", "scaled"),
        node("Add", "bias,scaled", "biased"),
        node("Relu", "biased", "y"),
    ]
    proto = build(nodes, feeds, constants)
    sums, y = ReferenceEvaluator(proto).run(["sums", "y"], feeds)

    model = load(proto)
    assert steps(model, feeds) == ["dynamic_quantize_linear", "scaled_integer_product+relu"]
    assert_allclose(model.run(feeds)["y"], y, rtol=1e-6, atol=1e-6)
    assert_array_equal(model.run(feeds, outputs=["sums"])["sums"], sums)
    assert_reads_back(model, feeds, constants)

    fused = node("DynamicQuantizeMatMul", "x,w,w_scale,w_zero,bias", "biased", domain=MICROSOFT)
    model = load(build([fused, nodes[-1]], feeds, constants))
    assert steps(model, feeds)[-1] == "scaled_integer_product+relu"
    assert_allclose(model.run(feeds)["y"], y, rtol=1e-6, atol=1e-6)


def test_signed_bytes_times_packed_ones_are_exact(random):
    feeds = {"a": levels_of(random, np.int8, (9, K))}
    w = levels_of(random, np.int8, (K, N))
    model = load(build([node("MatMulInteger", "a,w", "y")], feeds, {"w": w}))
    assert steps(model, feeds) == ["packed_integer_product"]
    assert_array_equal(model.run(feeds)["y"], feeds["a"].astype(np.int32) @ w)
    with pytest.raises(ValueError, match="cannot be multiplied"):
        model.run({"a": feeds["a"][:, 1:]})


def joined(levels, bits):
    per_byte = 8 // bits
    padded = np.pad(levels, [(0, 0), (0, -levels.shape[1] % per_byte)])
    parts = padded.reshape(len(levels), -1, per_byte) << bits * np.arange(per_byte)
    return parts.sum(-1).astype(np.uint8)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("block", [16, 32, 128])
@pytest.mark.parametrize("has_zero_points", [False, True])
@pytest.mark.parametrize("accuracy_level", [0, 4])
def test_blocks_of_bits(random, bits, block, has_zero_points, accuracy_level):
    outputs, blocks = 900, -(-K // block)
    levels = random.integers(0, 2**bits, (outputs, blocks * block))
    zeros = random.integers(0, 2**bits, (outputs, blocks))
    constants = {
        "w": joined(levels, bits).reshape(outputs, blocks, -1),
        "scales": random.standard_normal(outputs * blocks, np.float32),
        "zeros": joined(zeros, bits),
        "bias": random.standard_normal(outputs, np.float32),
    }
    product = node(
        "MatMulNBits",
        "x,w,scales,zeros,,bias" if has_zero_points else "x,w,scales,,,bias",
        "y",
        domain=MICROSOFT,
        K=K,
        N=outputs,
        bits=bits,
        block_size=block,
        accuracy_level=accuracy_level,
    )
    centred = levels - (zeros.repeat(block, 1) if has_zero_points else 2 ** (bits - 1))
    w = centred * constants["scales"].reshape(outputs, blocks).repeat(block, 1)

    feeds = {"x": random.standard_normal((7, K), np.float32)}
    model = load(build([product], feeds, constants))
    assert steps(model, feeds) == ["packed_product"]
    wanted = feeds["x"] @ w[:, :K].T + constants["bias"]
    assert distance(model.run(feeds)["y"], wanted) < (0.01 if accuracy_level == 4 else 1e-6)
    assert_reads_back(model, feeds, constants)


@pytest.mark.parametrize(
    "code", [TensorProto.INT8, TensorProto.UINT8, TensorProto.INT4, TensorProto.UINT4]
)
@pytest.mark.parametrize("granularity", ["tensor", "channel", "block"])
@pytest.mark.parametrize("turned", [0, 1])
def test_dequantised_weights_stay_quantised(random, code, granularity, turned):
    outputs = 500
    span = 256 if code in (TensorProto.INT8, TensorProto.UINT8) else 16
    low = -span // 2 if code in (TensorProto.INT8, TensorProto.INT4) else 0
    shape, attributes = {
        "tensor": ((), {}),
        "channel": ((outputs,), {"axis": 1 - turned}),
        "block": ((-(-K // 16), outputs), {"axis": turned, "block_size": 16}),
    }[granularity]

    dtype = helper.tensor_dtype_to_np_dtype(code)
    constants = {
        "levels": random.integers(low, low + span, (K, outputs)).astype(dtype),
        "scales": np.asarray(random.uniform(0.01, 0.02, shape), np.float32),
        "zeros": np.asarray(random.integers(low, low + span, shape)).astype(dtype),
    }
    constants = {name: array.T if turned else array for name, array in constants.items()}
    nodes = [
        node("DequantizeLinear", "levels,scales,zeros", "w", **attributes),
        node("Gemm", "x,w", "y", transB=turned),
    ]
    feeds = {"x": random.standard_normal((3, K), np.float32)}
    proto = build(nodes, feeds, constants)

    model = load(proto)
    assert steps(model, feeds) == ["packed_product"]
    assert distance(model.run(feeds)["y"], ReferenceEvaluator(proto).run(None, feeds)[0]) < 1e-6
    assert_reads_back(model, feeds, constants)


@pytest.mark.parametrize(("mode", "least", "most"), [("int8", 1e-3, 0.03), ("int4", 0.03, 0.1)])
def test_a_float_model_is_quantised_as_it_loads(random, mode, least, most):
    constants = {
        "table": random.standard_normal((5000, K), np.float32),
        "w": random.standard_normal((K, K), np.float32),
    }
    nodes = [
        node("Gather", "table,ids", "embedded"),
        node("MatMul", "embedded,w", "hidden"),
        node("Gemm", "hidden,table", "y", transB=1),
    ]
    feeds = {"ids": random.integers(0, 5000, 40)}
    model = load(build(nodes, feeds, constants), quantize=mode)
    assert steps(model, feeds) == ["packed_lookup", "packed_product", "packed_product"]

    y = model.run(feeds)["y"]
    wanted = constants["table"][feeds["ids"]] @ constants["w"] @ constants["table"].T
    assert least < distance(y, wanted) < most
    assert_array_equal(model.run({"ids": feeds["ids"][:1]})["y"], y[:1])
