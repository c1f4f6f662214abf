"""The command line's .npy files, as NumPy writes and reads them."""

import gzip
import io
import os
import pickle
import resource
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(24).reshape(2, 3, 4)


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def assert_passes_through(command, x):
    command("run identity x.npy -o y.npy")
    y = np.load("y.npy")
    assert (y.shape, y.dtype) == (x.shape, x.dtype.newbyteorder("="))
    assert_array_equal(y, x)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", "?bBhHiIlLefd")
def test_dtypes_in_either_byte_order(command, order, code):
    x = X.astype(order + code)
    np.save("x.npy", x)
    assert_passes_through(command, x)


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("x", [X, np.asfortranarray(X), np.array(2.5), X[:, :0], X[0, 0]])
def test_layouts_in_each_version(command, version, x):
    with open("x.npy", "wb") as file:
        np.lib.format.write_array(file, x, (version, 0))
    assert_passes_through(command, x)


def test_a_header_from_python_2(command):
    Path("x.npy").write_bytes(saved(X).replace(b"(2, 3, 4), }   ", b"(2L, 3L, 4L), }"))
    assert_passes_through(command, X)


REFUSED = {
    "it is empty": b"",
    "not a .npy file": b"1,2,3\n",
    "truncated inside its header": saved(X)[:40],
    "needs 192 bytes of data, and it has 191": saved(X)[:-1],
    "pickled Python objects": saved(np.array([{}])),
    "it is a pickle": pickle.dumps(X),
    "gzip": gzip.compress(saved(X)),
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\n",
    "named fields": saved(np.zeros(2, [("a", int)])),
    "dtype '<c16'": saved(X.astype(complex)),
    "too large": saved(X).replace(b"4), }" + b" " * 18, b"4000000000000000000), }"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_file_is_named_with_its_fault(command, reason):
    Path("x.npy").write_bytes(REFUSED[reason])
    error = command("run identity x.npy", fails=True)
    assert "'x.npy'" in error
    assert reason in error


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (150, 150))


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("run reduce_sum x.npy --axes 9 -o y.npy", {}),
        ("run cast x.npy --dtype bfloat16 -o y.npy", {}),
        ("run top_k x.npy --k 1 -o y.npy", {}),
        ("run top_k x.npy --k 1 -o y.npy -o y.npy", {}),
        ("run top_k x.npy --k 1 -o y.npy -o missing/z.npy", {}),
        ("run identity x.npy -o y.npy", {"preexec_fn": limit_files}),
    ],
)
def test_a_failed_run_leaves_the_output_whole(command, line, options):
    np.save("x.npy", X)
    Path("y.npy").write_text("precious")
    command(line, fails=True, **options)
    assert Path("y.npy").read_text() == "precious"
    assert sorted(os.listdir()) == ["x.npy", "y.npy"]


@pytest.mark.parametrize("name", ["y.csv", "y.json", "y.npy.gz", "y.pt"])
def test_no_other_extension_gets_npy_bytes(command, name):
    assert "writes .npy, .npz and .safetensors files, not" in command(
        f"run abs 1 -o {name}", fails=True
    )
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["y", "Y.NPY", "v1.2/y"])
def test_other_names_for_a_npy_file(command, name):
    os.mkdir("v1.2")
    command(f"run abs -2 -o {name}")
    assert np.load(name) == 2


def test_replacing_keeps_links_and_permissions(command):
    np.save("x.npy", -X)
    os.chmod("x.npy", 0o600)
    os.symlink("x.npy", "link.npy")
    command("run abs link.npy -o link.npy")
    assert_array_equal(np.load("x.npy"), X)
    assert os.stat("x.npy").st_mode & 0o777 == 0o600
