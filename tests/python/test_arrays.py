"""What goes in and comes out."""

import gc

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ndops

X = np.arange(-12, 12, dtype=np.float32).reshape(4, 6)


class Producer:
    """Speaks DLPack and nothing else."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLqQefd", ml_dtypes.bfloat16])
def test_every_dtype_comes_back(dtype):
    x = abs(X).astype(dtype)
    y = ndops.transpose(x)
    assert y.dtype == x.dtype
    assert_array_equal(y, x.T)


@pytest.mark.parametrize(
    "x",
    [
        X.T,
        X[::-1, ::2],
        np.broadcast_to(X[0], (3, 6)),
        X[:0],
        X[1, 2],
        X.astype(">f4"),
        np.frombuffer(b"." + X.tobytes(), np.float32, offset=1),
    ],
    ids=["transposed", "strided", "broadcast", "empty", "scalar", "swapped", "misaligned"],
)
def test_any_layout(x):
    y = ndops.relu(x)
    assert y.shape == x.shape
    assert_array_equal(y, np.maximum(x, 0))


def test_inputs_are_not_copied():
    assert ndops.size(np.broadcast_to(np.float32(1), (2**20, 2**20))) == 2**40
    assert ndops.size(Producer(np.broadcast_to(np.float32(1), (2**20, 2**20)))) == 2**40


def test_out_is_written_through_its_strides_and_returned():
    room = np.zeros((4, 12), np.float32)
    out = room[:, ::-2]
    assert ndops.call("abs", X, out=out) is out
    assert_array_equal(room[:, ::-2], abs(X))
    assert not room[:, ::2].any()


def test_read_only_memory_is_never_written(tmp_path):
    np.save(tmp_path / "x.npy", X)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    assert_array_equal(ndops.abs(mapped), abs(X))

    with pytest.raises(ValueError, match="out is read-only"):
        ndops.abs(X, out=mapped)
    with pytest.raises(ValueError, match="updates is read-only"):
        ndops.encode_bitmap(mapped, threshold=1)


@pytest.mark.parametrize("out", [[0.0] * 24, X.astype(">f4")], ids=["list", "swapped"])
def test_an_out_that_would_need_a_copy_is_refused(out):
    with pytest.raises(TypeError, match="out must be"):
        ndops.abs(X, out=out)


def test_a_changed_input_that_would_need_a_copy_is_refused():
    misaligned = np.frombuffer(bytearray(9), np.float32, offset=1)
    with pytest.raises(TypeError, match="updates must be an aligned array"):
        ndops.encode_bitmap(misaligned, threshold=1)


def test_a_versioned_capsule_keeps_its_read_only_flag():
    if np.lib.NumpyVersion(np.__version__) < "2.1.0":
        pytest.skip("this NumPy makes no versioned capsules")
    x = np.broadcast_to(X[0], (2, 6))
    view = ndops._core.from_dlpack(x.__dlpack__(max_version=(1, 0)))
    assert_array_equal(view, x)
    assert not view.flags.writeable


def test_a_view_keeps_its_result_alive():
    row = ndops.abs(X)[0]
    gc.collect()
    ndops.square(X)
    assert_array_equal(row, abs(X[0]))


def test_python_numbers_follow_the_arrays():
    assert ndops.multiply(2, X).dtype == np.float32
    assert_array_equal(ndops.multiply(2, X + 0.25), 2 * X + 0.5)
    assert_array_equal(ndops.add([1, 2], 0.5), [1.5, 2.5])
    assert_array_equal(ndops.gather(X, [3, 0]), X[[3, 0]])
    assert_array_equal(ndops.reshape(X, (3, 8)), X.reshape(3, 8))
    assert ndops.selu([1, 2]).dtype == np.float64

    with pytest.raises(OverflowError, match="300 does not fit int8"):
        ndops.add(X.astype(np.int8), 300)


def test_indices_in_a_list_stay_exact():
    table = np.zeros((3000, 1), np.float16)
    table[2049] = 1
    assert ndops.gather(table, [2049]) == 1
    assert ndops.gather(table.astype(np.int8), [2049]) == 1
    assert ndops.embedding_lookup(table, [2049], partition_mode=0) == 1
    assert ndops.broadcast_to(table[0], (2049,)).shape == (2049,)
    assert ndops.broadcast_to(table[0], (2, 3)).shape == (2, 3)


def test_strings():
    assert ndops.split_string("grüße aus 東京", " ").tolist() == ["grüße", "aus", "東京"]


@pytest.mark.parametrize("x", [X.astype(complex), {"a": 1}, np.ma.masked_less(X, 0)])
def test_what_is_no_array_of_real_numbers_is_refused(x):
    with pytest.raises(TypeError, match="ndops"):
        ndops.selu(x)
