import json

import numpy as np
import onnx
import onnx.parser
import pytest
from numpy.testing import assert_array_equal

X = np.float32([[1, 2], [3, 4]])


def save_model(path, graph):
    header = '<ir_version: 10, opset_import: ["" : 18], metadata_props: ["author" : "a test"]>'
    onnx.save(onnx.parser.parse_model(header + graph), path)


@pytest.fixture(autouse=True)
def files(command):
    save_model(
        "m.onnx",
        """g (float[batch, 2] x, int8[batch] n) => (float[batch, ?] cube, int8[] twice) {
          square = Mul(x, x)
          cube = Mul(square, x)
          twice = Add(n, n)
        }""",
    )
    np.save("x.npy", X)
    np.save("a=1.npy", X)
    np.savez("both.npz", x=X, n=np.int8([5, 6]))
    np.savez("one.npz", X)


def test_describe(command):
    text = command("describe m.onnx")
    assert "float32 [batch, ?]" in text
    assert "int8 of any shape" in text

    described = json.loads(command("describe m.onnx --json"))
    assert [port["shape"] for port in described["outputs"]] == [["batch", None], None]
    assert described["inputs"][1]["dtype"] == "int8"
    assert described["metadata"] == {"author": "a test"}


@pytest.mark.parametrize(
    "inputs",
    ["both.npz", "n=both.npz:n x=x.npy", "x.npy [5,6]", "[5,6] x=[[1,2],[3,4]]"]
    + ["one.npz both.npz:n", "a=1.npy n=[5,6]"],
)
def test_ways_to_give_inputs(command, inputs):
    printed = command(f"run m.onnx {inputs}")
    assert printed == "cube: float32 [2, 2]\n1 8\n27 64\ntwice: int8 [2]\n10 12\n"


def test_saving_and_fetching(command):
    command("run m.onnx both.npz -o all.npz")
    assert_array_equal(np.load("all.npz")["cube"], X**3)
    assert_array_equal(np.load("all.npz")["twice"], [10, 12])

    with open("both.npz", "rb") as archive:
        command("run m.onnx --fetch square - -o square.npy", stdin=archive)
    assert_array_equal(np.load("square.npy"), X * X)


def test_sequences(command):
    save_model("s.onnx", "g (seq(float[]) s) => (seq(float[]) t) { t = Identity(s) }")
    outputs = json.loads(command("run s.onnx s=[1] s=[2,3] --json"))
    assert {each["name"]: each["values"] for each in outputs} == {"t[0]": [1], "t[1]": [2, 3]}
    assert "cannot be made up" in command("bench s.onnx", fails=True)


@pytest.mark.parametrize(
    ("inputs", "batch"), [("", 1), ("--extent batch=8", 8), ("x=5x2", 5), ("x.npy", 2)]
)
def test_bench_makes_up_inputs(command, inputs, batch):
    timing = json.loads(command(f"bench m.onnx {inputs} --seconds 0 --json"))
    assert timing["inputs"] == [f"n: int8 [{batch}]", f"x: float32 [{batch}, 2]"]
    assert 0 < timing["fastest_seconds"] <= timing["median_seconds"]


def test_bench_shows_where_the_time_goes(command):
    timing = json.loads(command("bench m.onnx --seconds 0 --json"))
    nodes = {each["node"]: each["seconds"] for each in timing["nodes"]}
    operators = {each["operator"]: each["seconds"] for each in timing["operators"]}
    assert list(nodes.values()) == sorted(nodes.values(), reverse=True)
    assert sum(nodes.values()) == pytest.approx(sum(operators.values()))
    assert operators["Add"] == nodes["twice"] > 0
    assert "twice\n" in command("bench m.onnx --seconds 0")


def test_a_decoders_cache_is_printed_and_saved_without_its_gaps(command):
    save_model(
        "d.onnx",
        """g (float[2, 2, t, 2] past, float[2, 2, 1, 2] rows) => (float[] present, float[] y) {
          present = Concat<axis = 2>(past, rows)
          y = Neg(present)
        }""",
    )
    whole = np.arange(24, dtype=np.float32).reshape(2, 2, 3, 2)
    np.savez("feeds.npz", past=whole[:, :, :2], rows=whole[:, :, 2:])

    assert "grow_cache" in command("bench d.onnx feeds.npz --seconds 0")
    assert json.loads(command("run d.onnx feeds.npz --json"))[0]["values"] == list(range(24))
    command("run d.onnx feeds.npz -o present.npy -o y.npy")
    assert_array_equal(np.load("present.npy"), whole)


@pytest.mark.parametrize("mode", ["int8", "int4"])
def test_quantising_reports_the_deviation(command, mode):
    random = np.random.default_rng(0)
    w, x = random.standard_normal((2, 256, 256), np.float32)
    save_model("w.onnx", "g (float[n, 256] x) => (float[n, 256] y) { y = MatMul(x, w) }")
    model = onnx.load("w.onnx")
    model.graph.initializer.append(onnx.numpy_helper.from_array(w, "w"))
    onnx.save(model, "w.onnx")
    np.save("x.npy", x)

    (output,) = json.loads(command(f"run w.onnx x.npy --quantize {mode} -o y.npy --json"))
    difference = np.load("y.npy") - x @ w
    relative = np.linalg.norm(difference) / np.linalg.norm(x @ w)
    assert 1e-3 < relative < 0.2
    assert output["deviation"] == pytest.approx(
        {"relative": relative, "largest": np.abs(difference).max()}, rel=1e-2
    )

    bench = f"bench w.onnx x.npy --quantize {mode} --seconds 0"
    assert json.loads(command(f"{bench} --json"))["deviations"] == {"y": output["deviation"]}
    assert "% from float32's" in command(bench)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("describe none.onnx", "cannot load 'none.onnx': No such file"),
        ("describe x.npy", "not an ONNX model"),
        ("run m.onnx x.npy", "'n' is missing"),
        ("run m.onnx both.npz x.npy", "'x.npy' is one input too many"),
        ("run m.onnx both.npz x=x.npy", "'x' is given twice"),
        ("run m.onnx both.npz y=x.npy", "no input 'y'"),
        ("run m.onnx x=none.npy", "cannot read 'none.npy'"),
        ("run m.onnx x.npy [1,200]", "int8, which cannot hold [1,200]"),
        ("run m.onnx [1,2] [1]", "must have shape [batch, 2]"),
        ("run m.onnx both.npz -o y.npy", "one -o for each output: cube, twice"),
        ("run m.onnx both.npz --fetch z", "no value 'z'"),
        ("run m.onnx --x x.npy", "no flag --x"),
        ("run m.onnx both.npz --random-seed 1", "not for models"),
        ("run m.onnx both.npz --quantize int3", "'int8' or 'int4', got 'int3'"),
        ("bench m.onnx --extent bacth=2", "the named ones are batch"),
        ("bench m.onnx --extent 2", "must be like batch=8"),
    ],
)
def test_errors(command, line, message):
    assert message in command(line, fails=True)
