"""Graph.save, snapshots, and weights as safetensors."""

import os
import pickle
import resource
import signal
from pathlib import Path

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops

RANDOM = np.random.default_rng(0)
W = RANDOM.standard_normal((80, 70)).astype(np.float32)
FEEDS = {"x": W[:3].T[:5, :1].repeat(80, axis=1), "flag": np.array(True), "z": W[0]}

TEXT = """
<ir_version: 10, opset_import: ["" : 17, "own" : 1], producer_name: "exporter",
 doc_string: "about it", metadata_props: ["key" : "value"]>
network (float[batch, 80] x, bool flag, float[70] z, int64[2] unread)
    => (float[batch, 70] y, float[70] other) <float[batch, 70] product> {
  [first] product = MatMul(x, w)
  two = Constant<value = float {2}>()
  doubled = own.Times(product, two)
  y = If(flag) <
    then_branch = yes () => (float[batch, 70] sum) { sum = Add(doubled, b) },
    else_branch = no () => (float[batch, 70] leaky) { leaky = LeakyRelu<alpha = 0.3>(doubled) }>
  other = Mul(z, c)
}
<domain: "own", opset_import: ["" : 17]>
Times (a, b) => (c) { c = Mul(a, b) }
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def original():
    model = onnx.parser.parse_model(TEXT)
    weights = {"w": W, "b": W[1], "c": W[2]}
    model.graph.initializer.extend(numpy_helper.from_array(*each[::-1]) for each in weights.items())
    model.graph.node[1].attribute[0].t.CopyFrom(numpy_helper.from_array(np.float32(2)))
    onnx.save(model, "model.onnx")
    return model


@pytest.fixture
def graph(original):
    return ndops.Graph.load("model.onnx")


def weights_in(path):
    return {each.name: numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer}


def test_a_model_is_saved_as_it_was_loaded(original, graph):
    graph.run("y", FEEDS)  # Packs the weights.
    graph.save("saved.onnx")
    assert onnx.load("saved.onnx") == original


def test_only_what_the_outputs_need_is_saved_with_the_weights_of_today(graph):
    graph.weights["b"] = W[5]
    graph.add_gradients(graph.add("loss", "reduce_sum", "product"), ["w"])
    graph.save("saved.onnx", ["y", "doubled"])

    saved = onnx.load("saved.onnx")
    assert [each.name for each in saved.graph.input] == ["x", "flag", "unread"]
    assert [each.name for each in saved.graph.output] == ["y", "doubled"]
    assert [node.op_type for node in saved.graph.node] == ["MatMul", "Constant", "Times", "If"]
    assert weights_in("saved.onnx").keys() == {"w", "b"}
    assert_array_equal(weights_in("saved.onnx")["b"], W[5])


def test_a_head_on_a_loaded_model_runs_elsewhere(graph):
    graph.weights["head"] = W.T[:, :4]
    scores = graph.add("scores", "matmul", graph.call("multiply", "y", 0.01), "head")
    graph.add("chances", "softmax", graph.call("add", scores, W[0, :4]))
    graph.save("saved.onnx", ["chances"])

    onnx.checker.check_model("saved.onnx", full_check=True)
    assert ndops.Graph.load("saved.onnx").weights.keys() == {"w", "b", "head"}
    [theirs] = ReferenceEvaluator("saved.onnx").run(None, FEEDS)
    assert_allclose(theirs, graph.run("chances", FEEDS), rtol=1e-4, atol=1e-6)


def test_every_kind_of_tensor_survives():
    table = numpy_helper.from_array(W, "table")
    branch = helper.make_graph(
        [helper.make_node("Identity", ["table"], ["inner"])],
        "branch",
        [],
        [helper.make_tensor_value_info("inner", TensorProto.FLOAT, W.shape)],
        [table],
    )
    nodes = [
        helper.make_node("DequantizeLinear", ["nibbles", "scale"], ["wide"]),
        helper.make_node("Constant", [], ["large"], value=numpy_helper.from_array(-W)),
        helper.make_node("If", ["flag"], ["nested"], then_branch=branch, else_branch=branch),
    ]
    initializers = [
        helper.make_tensor("nibbles", TensorProto.INT4, [3, 1667], np.arange(5001) % 16 - 8),
        helper.make_tensor("scale", TensorProto.FLOAT, [], [0.5]),
        helper.make_tensor("flag", TensorProto.BOOL, [], [True]),
        helper.make_tensor("words", TensorProto.STRING, [2], ["größe".encode(), b""]),
        helper.make_tensor("empty", TensorProto.FLOAT16, [0, 2], []),
    ]
    sparse = helper.make_sparse_tensor(
        numpy_helper.from_array(W[0, :2], "sparse"),
        numpy_helper.from_array(np.int64([1, 4])),
        [2, 3],
    )
    names = ["wide", "large", "nested", "words", "empty", "sparse"]
    outputs = [helper.make_empty_tensor_value_info(name) for name in names]
    model = helper.make_model(
        helper.make_graph(nodes, "g", [], outputs, initializers, sparse_initializer=[sparse]),
        opset_imports=[helper.make_opsetid("", 21)],
    )
    onnx.save(model, "a.onnx", save_as_external_data=True, location="a.bin", convert_attribute=True)
    wanted, graph = ndops.Model("a.onnx").run({}), ndops.Graph.load("a.onnx")
    os.remove("a.bin")

    for is_external in False, True:
        pickle.loads(pickle.dumps(graph)).save("saved.onnx", external_data=is_external)
        assert onnx.load("saved.onnx").graph.initializer[0].data_type == TensorProto.INT4
        for name, got in ndops.Model("saved.onnx").run({}).items():
            assert_array_equal(got, wanted[name], strict=True)


def test_outputs_by_number_and_by_default():
    graph = ndops.Graph()
    graph.add("next", "negative", "top:1")
    graph.add("top", "top_k", "x", k=2)
    graph.save("all.onnx")
    assert [port.name for port in ndops.Model("all.onnx").outputs] == ["next"]

    names, feeds = ["top:0", "top:1", "next", "x"], {"x": W[0]}
    graph.save("some.onnx", names)
    loaded = ndops.Graph.load("some.onnx")
    for got, wanted in zip(loaded.run(names, feeds), graph.run(names, feeds), strict=True):
        assert_array_equal(got, wanted, strict=True)


def test_external_weights_replace_those_of_the_same_model(graph):
    Path("model.onnx.data").write_text("another's")
    for step, name in enumerate(["model.onnx.data1", "model.onnx.data2", "model.onnx.data1"]):
        graph.weights["w"] = W + step
        graph.save("model.onnx", external_data=True)
        assert sorted(os.listdir()) == ["model.onnx", "model.onnx.data", name]
        assert os.path.getsize("model.onnx") < 2000
        assert_array_equal(weights_in("model.onnx")["w"], W + step)
        graph = ndops.Graph.load("model.onnx")

    graph.save("model.onnx")
    assert sorted(os.listdir()) == ["model.onnx", "model.onnx.data"]
    assert Path("model.onnx.data").read_text() == "another's"


@pytest.mark.parametrize("is_external", [False, True])
def test_a_full_disk_leaves_the_old_files_whole(graph, is_external):
    graph.save("model.onnx", external_data=True)
    graph.weights.save("weights.safetensors")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    graph.weights["w"] = -W

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (W.nbytes // 2, limits[1]))
    try:
        with pytest.raises(ValueError, match="cannot save 'model.onnx': File too large"):
            graph.save("model.onnx", external_data=is_external)
        with pytest.raises(ValueError, match="File too large"):
            graph.weights.save("weights.safetensors")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.fixture
def unusual(graph):
    """With all that an ONNX file cannot hold."""
    graph.add("branch", "Switch", "product", "flag")
    graph.add("leaky", "lrelu", "branch:1", alpha=0.1)
    graph.add("merged", "Merge", "branch", "leaky")
    graph.add("late", "negative", "z", "^total")
    graph.add("list", "unstack_list", "z", axis=0)
    graph.add("size", "size_list", "list")
    graph.weights["gain"] = W[3]
    graph.add(
        "loss", "reduce_sum", graph.call("multiply", graph.call("add", "merged", W[4]), "gain")
    )
    graph.add("total", "reduce_sum", "z")
    graph.add_gradients("loss", ["w", "gain"])
    graph.add("later", "negative", "d(loss)/d(w)")
    graph.add_gradients("total", ["z"])
    return graph


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("leaky", "node 'branch': .*Switch"),
        ("merged", "Switch|Merge"),
        ("size", "node 'list': .*list"),
        ("d(total)/d(z)", "gradient"),
        ("late", "waits"),
        ("misspelt", "no value 'misspelt'"),
    ],
)
def test_what_onnx_cannot_hold_is_refused(unusual, output, reason):
    with pytest.raises(ValueError, match=reason):
        unusual.save("saved.onnx", [output])
    assert os.listdir() == ["model.onnx"]


def test_a_pickle_holds_any_graph(unusual):
    unusual.add("unfinished", "add", "unfinished", "to come")
    unusual.weights["w"] = W * 2
    twin = pickle.loads(pickle.dumps(unusual))

    assert twin.nodes == unusual.nodes
    assert list(twin.weights) == list(unusual.weights)
    names = ["y", "other", "late", "size", "later", "d(loss)/d(gain)"]
    for got, wanted in zip(twin.run(names, FEEDS), unusual.run(names, FEEDS), strict=True):
        assert_array_equal(got, wanted, strict=True)


def test_a_newer_version_of_our_domain_is_refused():
    text = '<opset_import: ["org.ndops" : 2]> g (float x) => (float y) { y = org.ndops.future(x) }'
    onnx.save(onnx.parser.parse_model(text), "new.onnx")
    for load in ndops.Model, ndops.Graph.load:
        with pytest.raises(ValueError, match="version 2 of org.ndops.*upgrade"):
            load("new.onnx")


def test_weights_go_through_safetensors_by_name(graph):
    tuned = graph.copy()
    tuned.weights["w"], tuned.weights["b"] = W * 2, W[7]
    wanted = tuned.run("y", FEEDS)
    tuned.weights.save("some.safetensors", ["w", "b"])

    assert graph.weights.load("some.safetensors") == ["w", "b"]
    assert_array_equal(graph.run("y", FEEDS), wanted)


@pytest.mark.parametrize(
    ("name", "array", "reason"),
    [
        ("new", W[0], "no weight 'new'"),
        ("b", W[0, :9], r"'b' is float32\[70\], but the file has float32\[9\]"),
        ("b", W[0].astype(np.float16), r"the file has float16\[70\]"),
    ],
)
def test_weights_that_do_not_fit_change_nothing(graph, name, array, reason):
    other = ndops.Graph()
    other.weights["w"], other.weights[name] = -W, array
    other.weights.save("other.safetensors")

    with pytest.raises(ValueError, match=reason):
        graph.weights.load("other.safetensors")
    assert_array_equal(graph.weights["w"], W)
