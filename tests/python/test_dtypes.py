"""Operands of mixed kinds: bool, integer and float."""

import itertools

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ndops

INTS = np.array([1, 2, 3])
FLOATS = np.array([0.5, 2.5, 3], np.float32)
BOOLS = np.array([True, False, True])


def assert_same(result, expected):
    assert result.dtype == expected.dtype
    assert_allclose(result, expected, rtol=1e-6)


def test_a_number_of_a_wider_kind():
    image = np.array([0, 51, 255], np.uint8)
    assert_same(ndops.multiply(INTS, 0.5), INTS * 0.5)
    assert_same(ndops.divide(image, 255.0), image / 255.0)
    assert_same(ndops.subtract(0.5, INTS), 0.5 - INTS)
    assert_same(ndops.greater(INTS, 1.5), INTS > 1.5)
    assert_same(ndops.add(BOOLS, 2), BOOLS + 2)
    assert_same(ndops.Pow(INTS, [0.5]), INTS**0.5)
    assert_same(ndops.clipbyvalue(INTS, 1.5, 2.5), INTS.clip(1.5, 2.5))


def test_a_number_of_a_narrower_kind():
    assert_same(ndops.divide(1, FLOATS), 1 / FLOATS)
    assert_same(ndops.Where(BOOLS, [0, 0, 0], FLOATS), np.where(BOOLS, 0, FLOATS))
    with pytest.raises(OverflowError, match="300 does not fit uint8"):
        ndops.divide(INTS.astype(np.uint8), 300)
    with pytest.raises(OverflowError, match="-1 does not fit uint64"):
        ndops.add(INTS.astype(np.uint64), -1)


INTEGERS = "bBhHiIlL"


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [*itertools.product("?", INTEGERS + "efd"), *itertools.product(INTEGERS, "efd")],
)
def test_the_dtype_is_that_of_numpy(narrow, wide):
    x, y = INTS.astype(narrow), FLOATS.astype(wide)
    assert_same(ndops.multiply(x, y), x * y)
    assert_same(ndops.concat(y, x, axis=0), np.concatenate([y, x]))


def test_bfloat16():
    half = FLOATS.astype(ml_dtypes.bfloat16)
    assert ndops.multiply(BOOLS, half).dtype == ml_dtypes.bfloat16
    assert_same(ndops.multiply(INTS.astype(np.int16), half), INTS.astype(np.int16) * FLOATS)


def scattered(x, updates):
    return x + updates[::-1]


CALLS = {
    "maximum": (ndops.maximum, np.maximum),
    "realdiv": (ndops.realdiv, np.divide),
    "floormod": (ndops.floormod, np.mod),
    "equals": (ndops.equals, np.equal),
    "select": (lambda x, y: ndops.select(BOOLS, x, y), lambda x, y: np.where(BOOLS, x, y)),
    "stack": (ndops.stack, lambda x, y: np.stack([x, y])),
    "mergeadd": (ndops.mergeadd, np.add),
    "reduce_dot": (ndops.reduce_dot, np.dot),
    "count_unequal": (ndops.count_unequal, lambda x, y: np.sum(x != y)),
    "manhattan": (ndops.manhattan_distance, lambda x, y: abs(x - y).sum()),
    "matmul": (lambda x, y: ndops.matmul(x[:, None], y[None]), np.outer),
    "scatter_add": (lambda x, y: ndops.scatter_add(x, [2, 1, 0], y), scattered),
    "concat": (
        lambda x, y: ndops.concat(x, y, np.array(0), axis_is_last_input=True),
        lambda x, y: np.concatenate([x, y]),
    ),
    "dynamic_stitch": (
        lambda x, y: ndops.dynamic_stitch(INTS - 1, INTS + 2, x, y),
        lambda x, y: np.concatenate([x, y]),
    ),
    "embedding_lookup": (
        lambda x, y: ndops.embedding_lookup(x, y, [0, 1], partition_mode=0),
        lambda x, y: np.stack([x, y]),
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_sort_of_op(name):
    call, reference = CALLS[name]
    assert_same(call(INTS, FLOATS), np.asarray(reference(INTS, FLOATS)))


def test_a_comparison_is_exact():
    assert not ndops.equals(np.float32([2**24]), np.array([2**24 + 1]))


def test_a_first_operand_of_the_widest_kind_keeps_its_dtype():
    assert_same(ndops.multiply(FLOATS, INTS), (FLOATS * INTS).astype(np.float32))
    assert ndops.add(FLOATS, FLOATS.astype(np.float64)).dtype == np.float32


def test_what_is_no_operand_is_left_alone():
    assert_same(ndops.gather(INTS, np.array([2.0, 0.0])), INTS[[2, 0]])
    assert_same(ndops.reduce_sum(BOOLS[None], np.array([0])), BOOLS)
    assert_same(ndops.assign(INTS, FLOATS), FLOATS.astype(np.int64))
    assert_same(ndops.concat(FLOATS, np.array(0), axis_is_last_input=True), FLOATS)
    with pytest.raises(ValueError, match=r"input 1 \(y\) must be .* got float32"):
        ndops.bitwise_and(INTS, FLOATS)


def test_out_must_be_of_the_wider_kind():
    out = np.empty(3, np.float32)
    assert_array_equal(ndops.multiply(INTS, 0.5, out=out), [0.5, 1, 1.5])

    x = INTS.copy()
    with pytest.raises(ValueError, match="must be float64"):
        ndops.multiply(x, 0.5, out=x)
    assert_array_equal(x, INTS)
