import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ndops


@pytest.fixture(autouse=True)
def x(command):
    x = np.arange(-3.0, 3.0).reshape(2, 3)
    np.save("x.npy", x)
    return x


def test_list_describe_and_info(command):
    assert "clipbyvalue" in command("list clipping")
    assert "selu" not in command("list clipping")
    assert json.loads(command("describe elu --json"))["arguments"][0]["default"] == 1

    info = json.loads(command("--json info --threads 1"))
    assert info["ops"] == len(json.loads(command("list --json")))
    assert (info["version"], info["threads"]) == (ndops.__version__, 1)


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("reduce_sum --axes -1 --keep-dims x.npy", [-6, 3]),
        ("reduce_sum x.npy --axes 0,1", [-3]),
        ("clipbyvalue x.npy --max 0.5 --min -inf", [-3, -2, -1, 0, 0.5, 0.5]),
        ("matmul x.npy --transpose_y=true x.npy", [14, -4, -4, 5]),
        ("cast x.npy --dtype bool", [True, True, True, False, True, True]),
        ("relu x.npy", [0, 0, 0, 0, 1, 2]),
        ("divide x.npy x.npy", [1, 1, 1, "NaN", 1, 1]),
    ],
)
def test_named_arguments(command, line, values):
    assert json.loads(command(f"run --json {line}"))[0]["values"] == values


def test_several_outputs(command):
    assert command("run top_k -o values.npy x.npy --k 1 -o indices.npy") == ""
    assert_array_equal(np.load("values.npy"), [[-1], [2]])
    assert_array_equal(np.load("indices.npy"), [[2], [2]])


def test_a_seed_repeats(command):
    np.save("shape.npy", [8])
    outputs = [command(f"run randomuniform shape.npy --random-seed {seed}") for seed in (1, 1, 2)]
    assert outputs[0] == outputs[1] != outputs[2]


def test_bench(command):
    timing = json.loads(command("bench add float64:2x3 x.npy --seconds 0 --json"))
    assert timing["bytes"] == 3 * 6 * 8
    assert 0 < timing["fastest_seconds"] <= timing["median_seconds"]


def test_a_plugin(command, plugin):
    assert "0.5" in command("--plugin", plugin, "describe", "softshrink")
    output = command("run softshrink x.npy --threshold 2 --plugin", plugin)
    assert output == "y: float64 [2, 3]\n-1 0 0\n0 0 0\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lsit", "did you mean list?"),
        ("list clip", "clipping"),
        ("describe Conv2", "did you mean conv2d"),
        ("run elu x.npy --alpah 1", "did you mean --alpha?"),
        ("run elu x.npy --alpha 0,5", "--alpha must be a number, got '0,5'"),
        ("run elu x.npy --alpha 1 --alpha 2", "alpha"),
        ("run elu x.npy y.npy", "'y.npy' is one input too many"),
        ("run top_k x.npy", "k is missing"),
        ("run selu none.npy", "cannot read 'none.npy': No such file"),
        ("info --plugin none.so", "cannot load the plugin 'none.so'"),
    ],
)
def test_errors(command, line, message):
    assert message in command(line, fails=True)
