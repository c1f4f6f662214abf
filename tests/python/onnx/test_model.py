"""ndops.Model itself: what goes in and out, and what is refused."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import onnx
import onnx.parser
import pytest
from numpy.testing import assert_array_equal

import ndops

X = np.float32([[1, 2], [3, 4]])

POWERS = """
powers (float[batch, 2] x) => (float[batch, ?] cube, float[2] weights)
<float[2] weights = {5, 6}> {
  square = Mul(x, x)
  cube = Mul(square, x)
}"""


def proto_of(graph):
    header = '<ir_version: 10, opset_import: ["" : 18], metadata_props: ["author" : "a test"]>'
    return onnx.parser.parse_model(header + graph)


def model_of(graph):
    return ndops.Model(proto_of(graph).SerializeToString())


def identity(port):
    return model_of(f"same ({port} x) => ({port} y) {{ y = Identity(x) }}")


@pytest.fixture(scope="module")
def powers():
    return model_of(POWERS)


def test_ports_and_metadata(powers):
    assert powers.inputs == (ndops.Port("x", np.float32, ("batch", 2)),)
    assert [port.shape for port in powers.outputs] == [("batch", None), (2,)]
    assert powers.metadata == {"author": "a test"}
    assert identity("optional(seq(string[]))").inputs == (
        ndops.Port("x", object, None, is_sequence=True, is_optional=True),
    )


def test_outputs_by_name(powers):
    assert list(powers.run({"x": X})) == ["cube", "weights"]
    assert_array_equal(powers.run({"x": X}, outputs=["square"])["square"], X * X)
    assert list(powers.run(outputs="weights")) == ["weights"]
    assert powers.run({"x": X}, outputs=[]) == {}


def test_paths_buffers_and_external_weights(tmp_path):
    proto = proto_of(POWERS)
    proto.graph.initializer[0].CopyFrom(onnx.numpy_helper.from_array(X[0], "weights"))
    models = [ndops.Model(memoryview(proto.SerializeToString()))]

    path = tmp_path / "pöwers.onnx"
    onnx.save(proto, path, save_as_external_data=True, location="data", size_threshold=0)
    models += [ndops.Model(path), ndops.Model(str(path))]
    with pytest.raises(ValueError, match="given as bytes"):
        ndops.Model(path.read_bytes())

    (tmp_path / "data").write_bytes(b"")
    for model in models:
        assert_array_equal(model.run({"x": X})["weights"], X[0])


@pytest.mark.parametrize(
    ("port", "x"),
    [
        ("float[]", X.T[::-1]),
        ("float[]", np.broadcast_to(X[0], (3, 2))),
        ("float[]", X.astype(">f4")),
        ("float[]", X[:0]),
        ("bool", np.bool_(True)),
        ("uint64[]", np.uint64([2**64 - 1])),
        ("bfloat16[]", X.astype(ml_dtypes.bfloat16)),
        ("string[]", np.array([["naïve", ""], ["a\0b", "😀"]]).T),
        ("string", np.array("one")),
    ],
)
def test_arrays_pass_through_as_copies(port, x):
    y = identity(port).run({"x": x})["y"]
    assert y.shape == x.shape
    assert y.tolist() == x.tolist()
    assert not np.shares_memory(x, y)


def test_python_numbers_take_the_dtype_of_the_input(powers):
    assert powers.run({"x": [[1, 2]]})["cube"].tolist() == [[1, 8]]
    assert identity("int8[]").run({"x": [1.0, -2]})["y"].dtype == np.int8
    for unfit in [0.5, 128]:
        with pytest.raises(ValueError, match="'x': its values do not fit int8"):
            identity("int8[]").run({"x": unfit})


def test_sequences_and_optionals():
    model = identity("optional(seq(float[]))")
    assert [each.tolist() for each in model.run({"x": (X[0], [5])})["y"]] == [[1, 2], [5]]
    assert model.run({"x": []}) == {"y": []}
    assert model.run({"x": None}) == model.run() == {"y": None}


def test_a_default_can_be_replaced():
    model = model_of("g (float w) => (float y) <float w = {3}> { y = Mul(w, w) }")
    assert model.inputs == ()
    assert [model.run(feeds)["y"] for feeds in ({}, {"w": np.float32(2)}, {})] == [9, 4, 9]


def test_tensors_of_pytorch(powers):
    torch = pytest.importorskip("torch")
    x = torch.from_numpy(X)
    assert torch.equal(powers.run({"x": x.T})["cube"], x.T**3)


def test_a_cache_of_pytorch_tensors_grows_in_place():
    torch = pytest.importorskip("torch")
    model = model_of(
        """g (float[2, 3, t, 4] past, float[2, 3, 1, 4] rows) => (float[] present, float[] y) {
          present = Concat<axis = 2>(past, rows)
          y = Neg(present)
        }"""
    )
    whole = torch.arange(2.0 * 3 * 5 * 4).reshape(2, 3, 5, 4)
    past = whole[:, :, :0]
    for time in range(5):
        present = model.run({"past": past, "rows": whole[:, :, time : time + 1]})["present"]
        assert torch.equal(present, whole[:, :, : time + 1])
        assert (present.data_ptr() == past.data_ptr()) == (time > 0)
        past = present


@pytest.mark.parametrize(
    ("quantize", "error", "message"),
    [
        ("int3", ValueError, "'int8' or 'int4', got 'int3'"),
        ("", ValueError, "got ''"),
        ("int8\0", ValueError, "NUL"),
        (8, TypeError, "'int8' or 'int4', got 8"),
        (True, TypeError, "got True"),
    ],
)
def test_an_unknown_quantisation_is_refused(quantize, error, message):
    with pytest.raises(error, match=message):
        ndops.Model(proto_of(POWERS).SerializeToString(), quantize=quantize)


def test_results_are_the_callers_alone():
    model, x = model_of(POWERS), X.copy()
    first = model.run({"x": x})
    first["weights"][:] = 0
    assert model.run({"x": x + 1})["weights"].tolist() == [5, 6]
    assert_array_equal(x, X)

    held = weakref.ref(x)
    del model, x
    gc.collect()
    assert held() is None
    assert_array_equal(first["cube"], X**3)


def test_threads_share_a_model(powers):
    inputs = [np.full((k, 2), k, np.float32) for k in range(200)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda x: powers.run({"x": x})["cube"], inputs))
    for x, cube in zip(inputs, results, strict=True):
        assert_array_equal(cube, x * x * x)


@pytest.mark.parametrize(
    ("feeds", "error", "message"),
    [
        ({}, ValueError, "'x' is missing"),
        ({"x": X, "z": X}, ValueError, "no input 'z'. Its inputs are 'x'"),
        ({"x": X[0]}, ValueError, r"'x' must have shape \[batch, 2\], got \[2\]"),
        ({"x": X.astype(float)}, ValueError, "'x' must be float32, got float64"),
        ({"x": X * 1j}, TypeError, "'x': .*complex64"),
        ({"x": [[1, 2], [3]]}, ValueError, "the input 'x'"),
        ({"x\0y": X}, ValueError, "NUL"),
        ({0: X}, TypeError, "must be a str"),
        (X, TypeError, "dict by name"),
    ],
)
def test_bad_inputs_leave_the_model_usable(powers, feeds, error, message):
    with pytest.raises(error, match=message):
        powers.run(feeds)
    assert_array_equal(powers.run({"x": X})["cube"], X**3)


def test_an_error_names_the_node_and_its_inputs():
    model = model_of("g (float[] a, float[] b) => (float[] y) { y = Mul(a, b) }")
    with pytest.raises(ValueError, match=r"'y' \(Mul\) on float32\[2\], float32\[3\]"):
        model.run({"a": [1, 2], "b": [1, 2, 3]})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("none.onnx", "cannot load 'none.onnx': No such file"),
        (b"", "it is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (proto_of(POWERS).SerializeToString()[:50], "truncated"),
        (proto_of("g () => () { a = Foo() b = Bar() }").SerializeToString(), "Bar .*, Foo"),
    ],
    ids=["missing", "empty", "pointer", "truncated", "unsupported"],
)
def test_bad_files(source, message):
    with pytest.raises(ValueError, match=message):
        ndops.Model(source)


def test_subgraphs_see_outer_values():
    model = model_of("""
    g (float[2] x, int64 trips, bool squares) => (float[2] y, float[?, 2] steps) {
      y, steps = Loop(trips, , x) <body = b (int64 k, bool on, float[2] a) => (on, c, a) {
        c = If(squares) <
          then_branch = t () => (float[2] p) { p = Mul(a, a) },
          else_branch = e () => (float[2] q) { q = Mul(a, x) }>
      }>
    }""")
    for squares, expected in (True, [16, 81]), (False, [8, 27]):
        y, steps = model.run({"x": [2, 3], "trips": 2, "squares": squares}).values()
        assert (y.tolist(), steps.tolist()) == (expected, [[2, 3], [4, 9]])
