"""The command line's .npz files."""

import io
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(6.0).reshape(2, 3)


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def zipped(members, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return file.getvalue()


def read(command, source):
    command("run identity -o y.npy", source)
    return np.load("y.npy")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("key", ["x", "layer.0/weight:0", "größe", "two words", "x.npy"])
def test_an_array_by_its_key(command, save, key):
    large = np.random.default_rng(0).random(300_000)
    save("at 12:30.npz", other=large, **{key: X.T.astype(">f4")})
    assert_array_equal(read(command, f"at 12:30.npz:{key}"), X.T)
    assert_array_equal(read(command, "at 12:30.npz:other"), large)


def test_a_lone_array_needs_no_key(command):
    np.savez("x.npz", X)
    assert_array_equal(read(command, "x.npz"), X)

    by_finder = {"data/": b"", "data/x.npy": saved(np.save, X), "__MACOSX/data/._x.npy": b"?"}
    Path("x.zip").write_bytes(zipped(by_finder, zipfile.ZIP_DEFLATED))
    assert_array_equal(read(command, "x.zip"), X)


def test_other_members_need_not_be_readable(command):
    np.savez("x.npz", x=X, settings={"a": 1})
    assert_array_equal(read(command, "x.npz:x"), X)


TWO = saved(np.savez, a=X, b=X)
REFUSED = {
    "it holds 'a', 'b': name one": (TWO, ""),
    "no array 'c', only 'a', 'b'": (TWO, ":c"),
    "truncated or damaged": (TWO[:-30], ":a"),
    "member 'a.npy' is damaged": (TWO.replace(X.tobytes(), (X + 1).tobytes()), ":a"),
    "no .npy file in it": (saved(np.savez), ""),
    "zip archive with no .npy": (zipped({"model/data.pkl": b"?"}), ""),
    "not with deflate": (zipped({"a.npy": saved(np.save, X)}, zipfile.ZIP_LZMA), ""),
    "pickled Python objects": (saved(np.savez, a={}), ""),
    "so it has no keys": (saved(np.save, X), ":a"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_archive_is_named_with_its_fault(command, reason):
    contents, key = REFUSED[reason]
    Path("x.npz").write_bytes(contents)
    error = command(f"run identity x.npz{key}", fails=True)
    assert f"'x.npz{key}'" in error
    assert reason in error


def test_outputs_go_under_their_names(command):
    np.save("x.npy", X)
    np.savez("top.npz", former=X)
    command("run top_k x.npy --k 1 -o top.npz")
    top = np.load("top.npz")
    assert {key: top[key].tolist() for key in top} == {"values": [[2], [5]], "indices": [[2], [2]]}


def test_a_key_replaces_one_array_and_keeps_the_others(command):
    np.savez_compressed("data.npz", x=X, v=X, settings={"a": 1})
    command("run top_k data.npz:x --k 1 -o data.npz:v -o ./data.npz:größte")
    data = np.load("data.npz", allow_pickle=True)
    assert sorted(data.files) == ["größte", "settings", "v", "x"]
    assert_array_equal(data["x"], X)
    assert_array_equal(data["v"], [[2], [5]])
    assert data["settings"].item() == {"a": 1}


def test_compression(command):
    x = np.arange(1_000_000) % 7
    np.save("x.npy", x)
    command("run identity x.npy -o plain.npz:x")
    command("run identity x.npy -o small.npz:x --compress")
    assert os.path.getsize("small.npz") * 100 < os.path.getsize("plain.npz")
    assert_array_equal(np.load("plain.npz")["x"], x)
    assert_array_equal(np.load("small.npz")["x"], x)


@pytest.mark.parametrize(
    ("outputs", "reason"),
    [
        ("-o y.npz:a -o y.npz:b", "not a zip archive"),
        ("-o z.npz:a -o z.npz:a", "two outputs have the key 'a'"),
        ("-o z.npz:a", "one -o for each"),
        ("-o z.npz: -o z.npz:b", "the key is empty"),
        ("-o a.npy -o b.npy --compress", "--compress needs"),
    ],
)
def test_a_refused_output_changes_nothing(command, outputs, reason):
    Path("y.npz").write_text("precious")
    assert reason in command(f"run top_k [1,2] --k 1 {outputs}", fails=True)
    assert os.listdir() == ["y.npz"]
    assert Path("y.npz").read_text() == "precious"
