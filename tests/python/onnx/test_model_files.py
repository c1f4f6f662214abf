"""Files that are damaged, hostile or merely unusual."""

import os

import numpy as np
import onnx.parser
import pytest
from numpy.testing import assert_array_equal
from onnx import TensorProto, helper

import ndops

WEIGHTS = np.float32([5, 6])


def parse(text):
    header = '<ir_version: 10, opset_import: ["" : 18, "own" : 1, "org.ndops" : 1]>'
    return onnx.parser.parse_model(header + text)


def load(text):
    return ndops.Model(parse(text).SerializeToString())


def write_with_external_weights(path, **place):
    weights = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[2])
    weights.data_location = TensorProto.EXTERNAL
    for key, value in place.items():
        weights.external_data.add(key=key, value=str(value))

    model = parse("g () => (float[2] w) {}")
    model.graph.initializer.append(weights)
    path.write_bytes(model.SerializeToString())
    return path


@pytest.fixture
def folder(tmp_path):
    inner = tmp_path / "model"
    inner.mkdir()
    WEIGHTS.tofile(tmp_path / "outside")
    (inner / "data").write_bytes(b"odd" + WEIGHTS.tobytes())
    (inner / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(inner / "pipe")
    return inner


def test_external_weights_may_be_misaligned(folder):
    path = write_with_external_weights(folder / "m.onnx", location="data", offset=3)
    assert_array_equal(ndops.Model(path).run()["w"], WEIGHTS)


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ({"location": "../outside"}, "inside the model's folder"),
        ({"location": "{folder}/data"}, "inside the model's folder"),
        ({"location": "link"}, "leads out of the model's folder"),
        ({"location": "pipe"}, "regular file"),
        ({"location": "none"}, "No such file"),
        ({"location": "data", "offset": 4}, "past the end"),
        ({"location": "data", "offset": -1}, "not a number"),
        ({"location": "data", "length": 4}, "needs 8 bytes"),
    ],
)
def test_external_weights_stay_in_bounds(folder, place, message):
    place = {**place, "location": place["location"].format(folder=folder)}
    with pytest.raises(ValueError, match=f"the tensor 'w'.*{message}"):
        ndops.Model(write_with_external_weights(folder / "m.onnx", **place))


def test_a_cache_of_links_opens(tmp_path, folder):
    blobs = tmp_path / "blobs"
    blobs.mkdir()
    WEIGHTS.tofile(blobs / "second")
    (folder / "m.onnx").symlink_to(write_with_external_weights(blobs / "first", location="w.bin"))
    (folder / "w.bin").symlink_to(blobs / "second")
    assert_array_equal(ndops.Model(folder / "m.onnx").run()["w"], WEIGHTS)


def test_every_truncation_is_refused():
    whole = parse("g (float[2] x) => (float[2] y) { y = Relu(x) }")
    del whole.opset_import[1:]
    file = whole.SerializeToString()
    for length in range(len(file)):
        with pytest.raises(ValueError, match="cannot load"):
            ndops.Model(file[:length])


def test_any_ir_version_and_order_of_nodes():
    model = parse("g (float[2] x) => (float[2] z) { z = Neg(y) y = Add(x, x) }")
    model.ir_version = 99
    assert_array_equal(ndops.Model(model.SerializeToString()).run({"x": [1, 2]})["z"], [-2, -4])


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("y = Neg(z) z = Neg(y)", "depends on itself"),
        ("y = Neg(x) y = Abs(x)", "'y' is defined twice"),
        ("y = Neg(nothing)", r"\(Neg\): nothing gives the value 'nothing'"),
        ("y = org.ndops.no_such_op(x)", "no_such_op"),
    ],
)
def test_bad_graphs(nodes, message):
    with pytest.raises(ValueError, match=message):
        load(f"g (float[2] x) => (float[2] y) {{ {nodes} }}")


def function(name, body):
    return f'<domain: "own", opset_import: ["" : 18, "own" : 1]> {name} (a) => (b) {{ {body} }}'


def test_a_function_may_not_call_itself():
    with pytest.raises(ValueError, match="nested more than 32 deep"):
        load("g (float[2] x) => (float[2] y) { y = own.F(x) }" + function("F", "b = own.F(a)"))


def test_functions_may_not_multiply_without_end():
    levels = [function(f"F{k}", f"c = own.F{k + 1}(a) b = own.F{k + 1}(c)") for k in range(30)]
    main = "g (float[2] x) => (float[2] y) { y = own.F0(x) }"
    with pytest.raises(ValueError, match="more than 2000000 nodes"):
        load(main + "".join(levels) + function("F30", "b = Neg(a)"))


def test_subgraphs_may_not_nest_without_end():
    output = helper.make_empty_tensor_value_info("y")
    model = parse("g (bool x) => (bool y) {}")
    graph = model.graph
    for _ in range(40):
        node = graph.node.add(op_type="If", input=["x"], output=["y"])
        graph = node.attribute.add(name="then_branch", type=onnx.AttributeProto.GRAPH).g
        graph.output.append(output)
    with pytest.raises(ValueError, match="nested more than 32 deep"):
        ndops.Model(model.SerializeToString())


def test_a_node_may_call_any_registered_op():
    model = load("""g (float[3] x) => (float[3] y) {
      y = org.ndops.clipbyvalue <floats = [0.0, 2.0]> (x)
    }""")
    assert_array_equal(model.run({"x": [-1, 1, 3]})["y"], [0, 1, 2])
