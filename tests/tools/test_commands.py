import json
import os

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


@pytest.mark.parametrize(
    ("line", "dtype", "values"),
    [
        ("multiply bytes.npy 0.5", "float64", [1, 2, 3.5]),
        ("multiply bytes.npy 2", "uint8", [4, 8, 14]),
        ("multiply bytes.npy halves.npy", "float32", [1, 2, 3.5]),
        ("greater halves.npy 0", "bool", [True] * 3),
        ("subtract -1 halves.npy", "float32", [-1.5] * 3),
        ("add -.5 1e1", "float64", [9.5]),
        ("maximum -inf 2", "float64", [2]),
        ("gather bytes.npy [2,0]", "uint8", [7, 2]),
        ("matmul [[1,2]] [[3],[0.5]]", "float64", [4]),
        ("select [true,false] [1,2] [3,4]", "int64", [1, 4]),
        ("identity 18446744073709551615", "uint64", [2**64 - 1]),
        ("reduce_sum --axes=0 [[1,2],[3,4]]", "int64", [4, 6]),
    ],
)
def test_numbers_as_inputs_and_mixed_kinds(command, line, dtype, values):
    np.save("bytes.npy", np.uint8([2, 4, 7]))
    np.save("halves.npy", np.float32([0.5] * 3))
    [output] = json.loads(command(f"run --json {line}"))
    assert (output["dtype"], output["values"]) == (dtype, values)


def test_a_file_may_be_named_like_a_number(command):
    os.rename("x.npy", "1")
    os.mkdir("2")
    assert command("run maximum 1 2") == "z: float64 [2, 3]\n2 2 2\n2 2 2\n"


@pytest.mark.parametrize("line", ["run lrelu --help", "run -h lrelu", "bench lrelu x.npy --help"])
def test_help_shows_the_flags_of_the_op(command, line):
    text = command(line)
    assert "--alpha" in text
    assert "--random-seed" in text


def test_help_without_an_op(command):
    assert "--output" in command("run --help")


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
    assert "--threshold" in command("run softshrink --help --plugin", plugin)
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
        ("run", "op is required"),
        ("run sleu --help", "did you mean selu"),
        ("run abs [[1,2],[3]]", "rows differ in length"),
        ("run abs [1,", "is not a list"),
        ("run multiply x.npy 0,5", "No such file"),
        ("run reduce_sum x.npy --axes 0 1", "write --axes 0,1"),
        ("run reduce_sum x.npy --keep_dims false", "write --keep_dims=false"),
        ("run top_k x.npy", "k is missing"),
        ("run selu none.npy", "cannot read 'none.npy': No such file"),
        ("info --plugin none.so", "cannot load the plugin 'none.so'"),
    ],
)
def test_errors(command, line, message):
    assert message in command(line, fails=True)
