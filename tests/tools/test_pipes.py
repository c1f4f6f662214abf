"""The standard input and output."""

import io
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.array([[1.0, -2, 3], [4, 5, -6]])


def shell(line):
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", line])


@pytest.fixture(autouse=True)
def files(command):
    np.save("x.npy", X)
    np.savez_compressed("pair.npz", a=X, b=2 * X)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ndops run abs - -o - < x.npy | ndops run multiply 2 - -o -", 2 * abs(X)),
        (
            "ndops run split x.npy --num_splits 2 --axis 0 -o - -o - | ndops run subtract - - -o -",
            X[:1] - X[1:],
        ),
        ("cat pair.npz | ndops run subtract -:b -:a -o -", X),
        ("ndops run identity <(cat pair.npz):b -o /dev/stdout", 2 * X),
    ],
)
def test_pipelines(line, expected):
    assert_array_equal(np.load(io.BytesIO(shell(line))), expected)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run add - -", "fewer arrays than there are - inputs"),
        ("run abs - -o - --json", "cannot share the standard output"),
    ],
)
def test_errors(command, line, message):
    with open("x.npy", "rb") as file:
        assert message in command(line, fails=True, stdin=file)


def test_an_empty_standard_input(command):
    assert "the standard input: it is empty" in command("run abs -", fails=True, input="")
