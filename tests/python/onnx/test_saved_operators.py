"""Nodes that were added by hand, as Graph.save spells them.

The op's own result is the answer, both for ndops and for ONNX's reference on the saved file.
"""

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx.reference import ReferenceEvaluator

import ndops

RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.uniform(0.1, 0.9, shape).astype(np.float32)


X, ROW, CUBE, IMAGE = floats(2, 3) - 0.5, floats(3), floats(2, 3, 4), floats(2, 3, 6, 7)
IDS = np.array([[1, 0], [2, 1]])
WINDOW = {"kernel_h": 3, "kernel_w": 2, "stride_h": 2}

UNARY = """abs negative reciprocal sqrt Floor ceil round sign exp log erf sin cos tan asin acos atan
    sinh cosh tanh asinh atanh sigmoid softplus softsign hardswish mish lrelu elu gelu swish relu
    relu6 square rsqrt identity softmax log_softmax transpose"""
BINARY = """add subtract multiply divide realdiv Pow max_or_nan min_or_nan reversesubtract
    reversedivide squaredsubtract equals less greater less_equal greater_equal biasadd"""
REDUCTIONS = """reduce_sum reduce_mean reduce_prod reduce_max reduce_min reduce_norm1 reduce_norm2
    reduce_sqnorm argmax argmin"""

STANDARD = [
    *((op, [CUBE], {}) for op in UNARY.split()),
    *((op, [X], {}) for op in ["abs", "sign", "round", "lrelu", "elu", "relu", "gelu"]),
    *((op, [floats(2, 3), ROW], {}) for op in BINARY.split()),
    *((op, [CUBE], {"axes": [-2]}) for op in REDUCTIONS.split()),
    *((op, [CUBE], {"axes": [0], "keep_dims": True}) for op in REDUCTIONS.split()),
    ("reduce_sum", [CUBE], {}),
    ("reduce_mean", [CUBE], {"axes": [2, 0]}),
    ("acosh", [CUBE + 1], {}),
    ("lrelu", [X], {"alpha": 0.3}),
    ("clipbyvalue", [X], {"min": -0.1, "max": 0.2}),
    ("add", [IDS, IDS], {}),
    ("cast", [CUBE * 9], {"dtype": np.int32}),
    ("cast_like", [IDS, X], {}),
    ("if_else", [X > 0, X, ROW], {}),
    ("matmul", [CUBE, floats(4, 5)], {}),
    ("matmul", [ROW, CUBE], {}),
    ("matmul", [X, ROW], {}),
    ("matmul", [CUBE, floats(5, 3)], {"transpose_x": 1, "transpose_y": 1}),
    ("xw_plus_b", [X, floats(3, 4), floats(4)], {}),
    ("xw_plus_b", [X, floats(4, 3), floats(4)], {"weights_format": 1}),
    ("relu_layer", [X, floats(3, 4), floats(4) - 0.5], {}),
    ("linear_layer", [CUBE, floats(5, 4), floats(5)], {}),
    ("linear_layer", [CUBE, floats(4, 5)], {"outputs_first": False}),
    ("conv2d", [IMAGE, floats(3, 2, 3, 4), floats(1, 4)], {"pad_h": 1, "dilation_w": 2}),
    ("conv2d", [IMAGE, floats(4, 3, 3, 2)], {"weights_format": 1, "padding_mode": 1} | WINDOW),
    ("conv2d", [IMAGE, floats(4, 2, 2, 7)], {"weights_format": 2, "data_format": 1}),
    ("maxpool2d", [IMAGE], WINDOW | {"pad_h": 1, "data_format": 1}),
    ("maxpool2d", [IMAGE], WINDOW | {"padding_mode": 1}),
    ("avgpool2d", [IMAGE], WINDOW | {"pad_h": 1}),
    ("avgpool2d", [IMAGE], WINDOW | {"pad_w": 1, "divisor_mode": 1}),
    ("reshape", [CUBE], {"shape": [-1, 6]}),
    ("permute", [CUBE], {"perm": [1, -1, 0]}),
    ("expand_dims", [X], {"axis": -1}),
    ("squeeze", [floats(2, 1, 3)], {"axes": [1]}),
    ("flatten_2d", [CUBE], {"axis": 1}),
    ("concat", [X, floats(2, 4)], {"axis": -1}),
    ("stack", [X, X + 1], {"axis": 1}),
    ("gather", [CUBE, IDS], {"axis": 1}),
    ("gather", [CUBE], {"axis": 1, "listed_indices": [2]}),
    ("gather", [CUBE], {"axis": 2, "listed_indices": [3, 0]}),
    ("take", [CUBE, -IDS], {"axis": -1}),
]

FROM_OPSET_20 = [
    ("gelu", [X], {"approximation": 1}),
    ("softmax", [CUBE], {"axis": 1}),
    ("layer_normalization", [CUBE, floats(4), floats(4)], {"epsilon": 1e-3}),
]

OWN = [
    ("cube", [X], {}),
    ("maximum", [X, np.float32([np.nan, 0, 1])], {}),
    ("add", [floats(1, 1), ROW], {}),
    ("add", [IDS.astype(np.int8), IDS.astype(np.int8)], {}),
    ("divide", [IDS, IDS + 1], {}),
    ("relu", [X], {"cutoff": 0.1}),
    ("lrelu", [X.astype(np.float64)], {"alpha": 0.1}),
    ("reshape", [floats(0, 3)], {"shape": [3, 0]}),
    ("softmax", [CUBE], {"axis": 1, "with_later_axes": True}),
    ("matmul", [X, floats(3, 2)], {"alpha": 0.1}),
    ("argmax", [CUBE], {"axes": [1], "keep_dims": True, "dtype": np.int32}),
    ("concat", [ROW[0], ROW[1]], {"axis": 0}),
    ("avgpool2d", [IMAGE], WINDOW | {"divisor_mode": 2}),
    ("conv2d", [IMAGE, floats(1, 1, 3, 2)], {"stride_h": 3, "padding_mode": 1}),
]


def graph_of_opset(opset, folder):
    text = f'<ir_version: 8, opset_import: ["" : {opset}]> g (float a) => (float b) {{b = Neg(a)}}'
    onnx.save(onnx.parser.parse_model(text), folder / "base.onnx")
    return ndops.Graph.load(folder / "base.onnx")


def saved(graph, case, folder, states_inputs=True):
    """The file of one more node, and that node's inputs and result."""
    op, inputs, arguments = case
    feeds = {f"x{k}": np.asarray(value) for k, value in enumerate(inputs)}
    graph.add("y", op, *feeds, **arguments)
    stated = {name: (value.dtype, value.shape) for name, value in feeds.items()}
    graph.save(folder / "saved.onnx", ["y"], inputs=stated if states_inputs else None)
    return onnx.load(folder / "saved.onnx"), feeds, graph.run("y", feeds)


def domains_of(model):
    return {node.domain for node in model.graph.node}


def assert_runs_alike(model, feeds, wanted):
    ours = ndops.Model(model.SerializeToString()).run(feeds)["y"]
    assert_allclose(ours, wanted, rtol=1e-5, atol=1e-6, strict=True)
    if domains_of(model) == {""}:
        [theirs] = ReferenceEvaluator(model).run(None, feeds)
        assert_allclose(theirs, wanted, rtol=1e-5, atol=1e-6, strict=True)


def name_of(case):
    return case[0]


@pytest.mark.parametrize("case", STANDARD + FROM_OPSET_20, ids=name_of)
def test_standard_operators(case, tmp_path):
    model, feeds, wanted = saved(ndops.Graph(), case, tmp_path)
    assert domains_of(model) == {""}
    onnx.checker.check_model(model, full_check=True)
    assert_runs_alike(model, feeds, wanted)


@pytest.mark.parametrize("case", STANDARD + FROM_OPSET_20, ids=name_of)
def test_in_the_opset_of_a_loaded_model(case, tmp_path):
    model, feeds, wanted = saved(graph_of_opset(12, tmp_path), case, tmp_path)
    assert model.opset_import[0].version == 12
    if domains_of(model) == {""}:
        onnx.checker.check_model(model, full_check=True)
    assert_runs_alike(model, feeds, wanted)


@pytest.mark.parametrize("case", STANDARD, ids=name_of)
def test_with_nothing_stated(case, tmp_path):
    model, feeds, wanted = saved(ndops.Graph(), case, tmp_path, states_inputs=False)
    ours = ndops.Model(model.SerializeToString()).run(feeds)["y"]
    assert_allclose(ours, wanted, rtol=1e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize("case", OWN, ids=name_of)
def test_what_differs_is_saved_in_our_domain(case, tmp_path):
    model, feeds, wanted = saved(ndops.Graph(), case, tmp_path)
    assert [(node.domain, node.op_type) for node in model.graph.node] == [("org.ndops", case[0])]
    assert ("org.ndops", 1) in [(each.domain, each.version) for each in model.opset_import]
    assert_array_equal(
        ndops.Graph.load(tmp_path / "saved.onnx").run("y", feeds), wanted, strict=True
    )


def test_what_was_not_stated_keeps_its_meaning(tmp_path):
    case = "add", [np.ones((1, 1)), np.full(3, 0.1)], {}
    model, feeds, wanted = saved(ndops.Graph(), case, tmp_path, states_inputs=False)
    assert [node.op_type for node in model.graph.node] == ["Add"]
    assert model.graph.input[0].type.tensor_type.elem_type == onnx.TensorProto.FLOAT
    assert_array_equal(ndops.Model(tmp_path / "saved.onnx").run(feeds)["y"], wanted, strict=True)
