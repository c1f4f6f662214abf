"""Models in float16 and bfloat16, and models whose weights alone are."""

import ml_dtypes
import numpy as np
import onnx.parser
import pytest
from numpy.testing import assert_allclose
from onnx import TensorProto, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops

TYPES = {"float16": np.float16, "bfloat16": ml_dtypes.bfloat16}

LAYER = """
layer (TYPE[n, 96] x) => (TYPE[n, 96] y, TYPE[n, 96] hidden) {
  product = MatMul(x, w)
  hidden = Add(product, b)
  scaled = Div(hidden, root)
  error = Erf(scaled)
  gate = Add(error, one)
  gated = Mul(hidden, gate)
  active = Mul(gated, half)
  shape = Shape(active)
  same = Reshape(active, shape)
  change = Gemm<transB = 1>(same, w, b)
  sum = Add(change, x)
  y = LayerNormalization(sum, b)
}"""


def proto_of(graph, **weights):
    header = '<ir_version: 10, opset_import: ["" : 20, "org.ndops" : 1]>'
    proto = onnx.parser.parse_model(header + graph)
    proto.graph.initializer.extend(numpy_helper.from_array(w, name) for name, w in weights.items())
    return proto


def normal(dtype, *shape):
    return (np.random.default_rng(shape).standard_normal(shape) / 8).astype(dtype)


def steps_of(model, feeds):
    return [step.op for step in model.profile(feeds)]


@pytest.mark.parametrize("name", TYPES)
def test_values_are_rounded_only_at_the_outputs(name):
    dtype = TYPES[name]
    numbers = {"root": 2**0.5, "one": 1, "half": 0.5}
    weights = {key: np.array(value, dtype) for key, value in numbers.items()}
    weights |= {"w": normal(dtype, 96, 96), "b": normal(dtype, 96)}
    x = normal(dtype, 7, 96) * dtype(8)

    model = ndops.Model(proto_of(LAYER.replace("TYPE", name), **weights).SerializeToString())
    wide = {key: value.astype(np.float32) for key, value in weights.items()}
    reference = ReferenceEvaluator(proto_of(LAYER.replace("TYPE", "float"), **wide))
    expected = reference.run(None, {"x": x.astype(np.float32)})

    step = float(ml_dtypes.finfo(dtype).eps)
    for got, wanted in zip(model.run({"x": x}).values(), expected, strict=True):
        assert got.dtype == dtype
        assert_allclose(got.astype(np.float32), wanted, rtol=step, atol=step / 16)

    steps = steps_of(model, {"x": x})
    assert "gelu" in steps
    assert steps.count("cast_like") == 3


def test_a_cast_of_the_files_own_still_rounds():
    graph = f"""g (float[n, 96] x) => (float[n, 96] y) {{
      narrow = Cast<to = {TensorProto.FLOAT16}>(x)
      product = MatMul(narrow, w)
      y = Cast<to = {TensorProto.FLOAT}>(product)
    }}"""
    model = ndops.Model(proto_of(graph, w=np.eye(96, dtype=np.float16) * 3).SerializeToString())
    x = normal(np.float32, 2, 96)
    assert np.array_equal(model.run({"x": x})["y"], x.astype(np.float16) * np.float16(3))


@pytest.mark.parametrize("dtype", TYPES.values())
def test_a_table_behind_a_cast_is_never_widened(dtype):
    graph = f"""g (int64[n] ids) => (float[n, 999] y) {{
      wide = Cast<to = {TensorProto.FLOAT}>(table)
      rows = Gather(wide, ids)
      turned = Transpose(wide)
      y = MatMul(rows, turned)
    }}"""
    table, ids = normal(dtype, 999, 96), np.array([5, -1, 0])
    model = ndops.Model(proto_of(graph, table=table).SerializeToString())

    wide = table.astype(np.float32)
    assert_allclose(model.run({"ids": ids})["y"], wide[ids] @ wide.T, atol=1e-5)
    assert steps_of(model, {"ids": ids}) == ["packed_lookup", "cast_like", "packed_product"]


def test_linear_layer_as_a_node_packs_narrower_weights():
    graph = "g (float[n, 96] x) => (float[n, 40] y) { y = org.ndops.linear_layer(x, w) }"
    w, x = normal(np.float16, 40, 96), normal(np.float32, 3, 96)
    model = ndops.Model(proto_of(graph, w=w).SerializeToString())

    assert_allclose(model.run({"x": x})["y"], x @ w.T.astype(np.float32), atol=1e-5)
    assert steps_of(model, {"x": x}) == ["packed_product"]
