import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ndops

X = np.array([1.0, -2.0, 3.0])


@pytest.fixture
def graph():
    graph = ndops.Graph()
    graph.add("loss", "reduce_sum", graph.add("y", "multiply", "x", "x"))
    return graph


def test_values_and_gradients(graph):
    [dx] = graph.add_gradients("loss", ["x"])
    [weighted] = graph.add_gradients("y", ["x"], weights="w")
    loss, gradient, other = graph.run(["loss", dx, weighted], {"x": X, "w": X})
    assert loss == 14
    assert_array_equal(gradient, 2 * X)
    assert_array_equal(other, 2 * X * X)


def test_results_outlive_inputs_and_later_runs(graph):
    x = X.copy()
    same, y = graph.run(["x", "y"], {"x": x})
    x[:] = 0
    graph.run(["x", "y"], {"x": x})
    assert_array_equal([same, y], [X, X * X])


def test_an_earlier_input_is_forgotten(graph):
    graph.run("y", {"x": X})
    with pytest.raises(ValueError, match="'x'"):
        graph.run("y")


def test_the_branch_not_taken_is_none():
    graph = ndops.Graph()
    graph.add("fork", "Switch", "x", "flag")
    skipped, taken = graph.run(["fork", "fork:1"], {"x": X, "flag": True})
    assert skipped is None
    assert_array_equal(taken, X)
    merged = graph.call("Merge", "fork", "fork:1")
    assert_array_equal(graph.run(merged, {"x": X, "flag": True}), X)


def test_threads_share_a_graph(graph):
    with ThreadPoolExecutor(4) as pool:
        losses = list(pool.map(lambda k: graph.run("loss", {"x": X * k}), range(200)))
    assert losses == [14 * k * k for k in range(200)]


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int32])
@pytest.mark.parametrize("inputs", [("x", 2), (2, "x"), ("x", [1, 2, 3]), ("x", np.arange(3))])
def test_numbers_lists_and_arrays_are_inputs(inputs, dtype):
    x = X.astype(dtype)
    graph = ndops.Graph()
    got = graph.run(graph.call("subtract", *inputs), {"x": x})
    wanted = ndops.subtract(*(x if isinstance(each, str) else each for each in inputs))
    assert_array_equal(got, wanted, strict=True)
    assert not graph.weights


def test_indices_stay_integers_and_inputs_go_by_name():
    graph = ndops.Graph()
    joined = graph.call("concat", ["x", X], axis=0)
    picked = graph.call("gather", joined, indices=[5, 0])
    assert_array_equal(graph.run(graph.call("reshape", picked, [2, 1]), {"x": X}), [[3], [1]])


def test_a_fraction_is_not_cut_off():
    graph = ndops.Graph()
    with pytest.raises(ValueError, match="would lose values"):
        graph.run(graph.call("multiply", "x", 0.5), {"x": [1, 2]})


def test_constants_and_weights_are_copied():
    array = X.copy()
    graph = ndops.Graph()
    graph.weights["w"] = array
    y = graph.call("add", "w", array)
    array[:] = graph.weights["w"][:] = 0
    assert_array_equal(graph.run(y), 2 * X)


def test_weights_are_read_unless_fed(graph):
    graph.weights["x"] = [1.0, 2.0]
    assert graph.run("loss") == 5
    assert graph.run("loss", {"x": X}) == 14
    graph.weights["x"] *= 2
    assert graph.run("loss") == 20
    assert list(graph.weights) == ["x"]
    assert graph.weights["x"].dtype == np.float32
    assert graph.weights.get("y") is None


def test_listing_and_checking(graph):
    assert graph.nodes[0] == ndops.Node("y", "multiply", ("x", "x"), ("y",))
    assert "loss = reduce_sum(y)" in str(graph)
    assert graph.inputs == ("x",)
    graph.check()
    graph.check({"x": X})
    with pytest.raises(ValueError, match="the input 'x'"):
        graph.check(["z"])

    graph.add("x", "relu", "loss")
    with pytest.raises(ValueError, match="depends on itself"):
        graph.check()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda graph: pickle.loads(pickle.dumps(graph))]
)
def test_a_copy_is_whole_and_apart(graph, clone):
    graph.weights["x"] = X
    [dx] = graph.add_gradients(graph.call("multiply", "loss", 3), "x")
    other = clone(graph)
    graph.weights["x"] = 0 * X
    tripled = other.call("multiply", dx, 3)

    assert_array_equal(other.run([dx, tripled]), [6 * X, 18 * X])
    assert list(other.weights) == ["x"]
    with pytest.raises(ValueError, match="multiply#"):
        graph.run(tripled)


def test_files(graph, tmp_path):
    graph.weights["w"] = X
    graph.add("z", "multiply", graph.call("add", "y", 1), "w")
    graph.save(tmp_path / "z.onnx", "z", inputs={"x": ("float64", ["batch", 3])})
    assert ndops.Model(tmp_path / "z.onnx").inputs[0].shape == ("batch", 3)

    loaded = ndops.Graph.load(tmp_path / "z.onnx")
    assert (loaded.inputs, loaded.outputs) == (("x",), ("z",))
    assert_array_equal(loaded.run(loaded.call("add", "z", 1), {"x": [[0, 0, 1]]}), [[2, -1, 7]])

    graph.weights["w"] = -X
    graph.weights.save(tmp_path / "w.safetensors")
    assert loaded.weights.load(tmp_path / "w.safetensors") == ["w"]
    assert_array_equal(loaded.weights["w"], -X)


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (lambda graph: graph.add(1, "relu", "x"), "a node's name must be a str"),
        (lambda graph: graph.add("a", ndops.relu, "x"), "an op's name must be a str"),
        (lambda graph: graph.add("a", "relu", object()), "takes no object"),
        (lambda graph: graph.add("a", "relu", None), "the input x is missing"),
        (lambda graph: graph.add("a\0", "relu", "x"), "NUL"),
        (lambda graph: graph.add("y", "add", "x", 1), "'y' already"),
        (lambda graph: graph.add_gradients(["loss"], "x"), "must be a str"),
        (lambda graph: graph.add_gradients("loss", [X]), "each of with_respect_to"),
        (lambda graph: graph.run(None), "the outputs must be a name"),
        (lambda graph: graph.run("y", X), "a dict by name"),
        (lambda graph: graph.run("y", {0: X}), "an input's name"),
        (lambda graph: graph.run("y", {"x": None}), "the input 'x'"),
        (lambda graph: graph.weights["v"], "no weight 'v'"),
        (lambda graph: graph.save(3), "a path must be"),
        (lambda graph: graph.save("a", inputs={"x": "float32"}), "a dtype and a shape"),
        (lambda graph: graph.load(None), "a path must be"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(graph, mistake, reason):
    with pytest.raises((TypeError, ValueError, KeyError), match=reason):
        mistake(graph)
    assert len(graph.nodes) == 2
