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


def test_threads_share_a_graph(graph):
    with ThreadPoolExecutor(4) as pool:
        losses = list(pool.map(lambda k: graph.run("loss", {"x": X * k}), range(200)))
    assert losses == [14 * k * k for k in range(200)]
