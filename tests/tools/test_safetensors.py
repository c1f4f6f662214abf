"""The command line's safetensors files, and through them the reader that the library uses too."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(6, dtype=np.float32).reshape(2, 3)
ENTRY = {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}
TYPES = {
    "BOOL": "?", "F16": "f2", "F32": "f4", "F64": "f8", "I8": "i1", "I16": "i2", "I32": "i4",
    "I64": "i8", "U8": "u1", "U16": "u2", "U32": "u4", "U64": "u8",
}  # fmt: skip


def file_of(header, data=None):
    text = (header if isinstance(header, str) else json.dumps(header)).encode()
    return struct.pack("<Q", len(text)) + text + (X.tobytes() if data is None else data)


def parts_of(path):
    file = Path(path).read_bytes()
    end = 8 + struct.unpack("<Q", file[:8])[0]
    assert end % 8 == 0
    return json.loads(file[8:end]), file[end:]


@pytest.mark.parametrize("name", TYPES)
def test_every_dtype_is_read_and_written(command, name):
    x = X.astype(TYPES[name])
    entry = ENTRY | {"dtype": name, "data_offsets": [0, x.nbytes]}
    Path("in.safetensors").write_bytes(file_of({"größe:0": entry}, x.tobytes()))

    command("run identity in.safetensors:größe:0 -o y.npy")
    assert_array_equal(np.load("y.npy"), x, strict=True)
    command("run identity in.safetensors -o out.safetensors")
    assert parts_of("out.safetensors") == ({"y": entry}, x.tobytes())


def test_a_key_keeps_the_rest_and_every_tensor_stays_aligned(command):
    odd = {"dtype": "U8", "shape": [3], "data_offsets": [0, 3]}
    Path("a.safetensors").write_bytes(file_of({"__metadata__": {"k": '"'}, "odd": odd}, b"abc"))
    np.save("x.npy", X)

    command("run identity x.npy -o a.safetensors:x")
    header = {"__metadata__": {"k": '"'}, "odd": odd | {"data_offsets": [24, 27]}, "x": ENTRY}
    assert parts_of("a.safetensors") == (header, X.tobytes() + b"abc")


def test_what_is_unknown_leaves_the_rest_readable(command):
    eight = {"dtype": "F8_E4M3", "shape": [2], "data_offsets": [24, 26]}
    header = {"__metadata__": None, "x": ENTRY | {"new": {"shape": [[-1]]}}, "eight": eight}
    Path("a.safetensors").write_bytes(file_of(header, X.tobytes() + b"ab"))

    command("run identity a.safetensors:x -o y.npy")
    assert_array_equal(np.load("y.npy"), X)
    for key, reason in [(":eight", "dtype F8_E4M3"), (":z", "no tensor 'z'"), ("", "2 tensors")]:
        assert reason in command(f"run identity a.safetensors{key}", fails=True)


REFUSED = {
    "it is empty": b"",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\n",
    "not a safetensors file": file_of("[]"),
    "the limit is 100000000": struct.pack("<Q", 2**32) + b"{}",
    "truncated inside its header": file_of({"x": ENTRY})[:20],
    "truncated: the tensor 'x'": file_of({"x": ENTRY})[:-1],
    "1 bytes after its last tensor": file_of({"x": ENTRY}) + b"\0",
    "not valid JSON": file_of('{"x": {'),
    "nested too deeply": file_of('{"x": {"new": ' + "[" * 100_000),
    "'x' is not an object": file_of({"x": 1}),
    "metadata 'k' is not a text": file_of({"__metadata__": {"k": 1}, "x": ENTRY}),
    "needs a dtype, a shape": file_of({"x": {"dtype": "F32"}}),
    "'shape' of 'x' has a wrong value": file_of({"x": ENTRY | {"shape": [-2, -3]}}),
    "more than 32 numbers": file_of({"x": ENTRY | {"shape": [1] * 32 + [6]}}),
    "too large a shape": file_of({"x": ENTRY | {"shape": [2**62, 0, 4]}}),
    "needs 28 bytes": file_of({"x": ENTRY | {"shape": [7]}}),
    "ends before it begins": file_of({"x": ENTRY | {"data_offsets": [24, 0]}}),
    "after a gap": file_of({"x": ENTRY | {"shape": [5], "data_offsets": [4, 24]}}),
    "'y' overlaps another": file_of({"x": ENTRY, "y": ENTRY}),
    "'x' is there twice": file_of(json.dumps({"x": ENTRY, "y": ENTRY}).replace('"y"', '"x"')),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_file_is_refused_with_the_reason(command, reason):
    Path("bad.safetensors").write_bytes(REFUSED[reason])
    assert reason in command("run identity bad.safetensors:x", fails=True)
