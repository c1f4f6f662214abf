"""Convolutions by constant weights, with every method, against plain sums in float64."""

import itertools

import numpy as np
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops


def noise(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape).astype(np.float32)


def model_of(nodes, x, weights, outputs=("y",)):
    element = helper.np_dtype_to_tensor_dtype(x.dtype)
    graph = helper.make_graph(
        nodes,
        "convolutions",
        [helper.make_tensor_value_info("x", element, x.shape)],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
        [numpy_helper.from_array(value, name) for name, value in weights.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)])


def plain_sums(op, x, w, group=1, strides=None, dilations=None, pads=None):
    rank = x.ndim - 2
    strides, dilations = np.array(strides or [1] * rank), np.array(dilations or [1] * rank)
    pads = np.reshape(pads or [0] * 2 * rank, (2, rank)).T
    spans = (np.array(w.shape[2:]) - 1) * dilations + 1
    x = x.astype(np.float64).reshape(len(x), group, -1, *x.shape[2:])
    w = w.astype(np.float64).reshape(group, -1, *w.shape[1:])

    def cells(tap, counts):
        steps = zip(tap * dilations, counts, strides, strict=True)
        return (..., *(slice(first, first + (n - 1) * step + 1, step) for first, n, step in steps))

    if op == "Conv":
        x = np.pad(x, [(0, 0)] * 3 + list(pads))
        counts = (x.shape[3:] - spans) // strides + 1
        y = sum(
            np.einsum("ngc...,gmc->ngm...", x[cells(tap, counts)], w[(..., *tap)])
            for tap in np.ndindex(w.shape[3:])
        )
    else:
        y = np.zeros((len(x), group, w.shape[2], *((np.array(x.shape[3:]) - 1) * strides + spans)))
        for tap in np.ndindex(w.shape[3:]):
            y[cells(tap, x.shape[3:])] += np.einsum("ngc...,gcm->ngm...", x, w[(..., *tap)])
        y = y[(..., *(slice(before, -after or None) for before, after in pads))]
    return y.reshape(len(y), -1, *y.shape[3:])


def square(pad, stride=1, dilation=1, **others):
    return {"pads": [pad] * 4, "strides": [stride] * 2, "dilations": [dilation] * 2, **others}


CASES = {
    "pointwise": ("Conv", (2, 19, 5, 7), (37, 19, 1, 1), {}),
    "strided pointwise": ("Conv", (1, 24, 9, 17), (40, 24, 1, 1), square(0, 2)),
    "stem": ("Conv", (2, 3, 21, 67), (70, 3, 7, 7), square(3, 2)),
    "patches": ("Conv", (1, 3, 15, 70), (50, 3, 5, 5), square(0, 5)),
    "one output": ("Conv", (1, 37, 4, 301), (1, 37, 1, 7), {"pads": [0, 3, 0, 3]}),
    "groups": ("Conv", (1, 15, 8, 23), (27, 5, 3, 3), square(1, group=3)),
    "wide groups": ("Conv", (1, 128, 5, 9), (40, 64, 3, 3), square(1, group=2)),
    "wide padding": ("Conv", (1, 5, 3, 4), (20, 5, 2, 3), square(5, 1, 2)),
    "squares": ("Conv", (2, 85, 15, 14), (75, 85, 3, 3), square(1)),
    "few squares": ("Conv", (1, 320, 7, 7), (70, 320, 3, 3), square(1)),
    "dilated squares": ("Conv", (1, 48, 23, 24), (64, 48, 3, 3), square(3, 1, 3)),
    "pieces of squares": ("Conv", (1, 48, 16, 15), (64, 48, 5, 5), square(2)),
    "strided squares": ("Conv", (1, 32, 40, 39), (128, 32, 4, 4), square(1, 2)),
    "short pieces of squares": ("Conv", (1, 32, 40, 39), (256, 32, 3, 3), square(1, 2)),
    "volume": ("Conv", (1, 32, 3, 12, 11), (64, 32, 3, 3, 3), {"pads": [1, 1, 0, 1, 1, 2]}),
    "strided line": ("Conv", (1, 32, 420), (128, 32, 4), {"pads": [1, 1], "strides": [2]}),
    **{
        f"line of {k}": ("Conv", (2, 40, 203), (64, 40, k), {"pads": [d * k, 1], "dilations": [d]})
        for k, d in [(3, 1), (5, 6), (7, 3), (11, 1)]
    },
    **{
        f"depthwise {k} by {s}": (
            "Conv",
            (2, 43, 9, 31),
            (43, 1, k, k),
            square(k // 2, s, group=43),
        )
        for k, s in itertools.product([3, 4, 5, 7], [1, 2])
    },
    "dilated depthwise": ("Conv", (1, 128, 50), (128, 1, 3), {"dilations": [9], "group": 128}),
    "transposed line": (
        "ConvTranspose",
        (1, 64, 45),
        (64, 35, 8),
        {"strides": [4], "pads": [2, 3]},
    ),
    "transposed groups": ("ConvTranspose", (2, 6, 5, 20), (6, 9, 3, 3), square(1, 2, group=2)),
    "transposed gaps": ("ConvTranspose", (1, 33, 4, 15), (33, 2, 2, 2), square(1, 3, 2)),
}


@pytest.fixture(params=["baseline", "avx2", "avx512"])
def each_target(request):
    before = ndops.vector_target()
    try:
        ndops.set_vector_target(request.param)
    except ValueError:
        pytest.skip("the processor lacks it")
    yield
    ndops.set_vector_target(before)


@pytest.mark.usefixtures("each_target")
@pytest.mark.parametrize("case", CASES)
def test_every_method_gives_the_sums_and_one_epilogue_on_any_threads(case):
    op, x_shape, w_shape, attributes = CASES[case]
    x, w = noise(*x_shape), noise(*w_shape)
    sums = plain_sums(op, x, w, **attributes)
    bias = noise(sums.shape[1])
    expected = 0.5 * (sums + bias.reshape(-1, *[1] * (x.ndim - 2)))
    nodes = [
        helper.make_node(op, ["x", "w", "bias"], ["sums"], **attributes),
        helper.make_node("Mul", ["sums", "half"], ["y"]),
    ]
    weights = {"w": w, "bias": bias, "half": np.array(0.5, np.float32)}
    model = ndops.Model(model_of(nodes, x, weights).SerializeToString())
    assert [step.op for step in model.profile({"x": x})] == ["packed_convolution+multiply"]

    results = []
    before = ndops.thread_count()
    for threads in (1, 5):
        ndops.set_thread_count(threads)
        results.append(model.run({"x": x})["y"])
    ndops.set_thread_count(before)

    np.testing.assert_array_equal(*results)
    np.testing.assert_allclose(results[0], expected, rtol=0, atol=1e-5 * np.abs(expected).max())


@pytest.mark.parametrize("case", ["squares", "line of 5"])
def test_infinity_and_nan_reach_only_their_own_windows(case):
    op, x_shape, w_shape, attributes = CASES[case]
    x, w = noise(*x_shape), noise(*w_shape)
    x.flat[[5, 4000]] = np.inf, np.nan
    nodes = [
        helper.make_node(op, ["x", "w"], ["sums"], **attributes),
        helper.make_node("Neg", ["sums"], ["y"]),
    ]
    y = ndops.Model(model_of(nodes, x, {"w": w}).SerializeToString()).run({"x": x})["y"]
    np.testing.assert_allclose(y, -plain_sums(op, x, w, **attributes), atol=1e-3)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize(
    ("op", "w_shape", "group"),
    [
        ("Conv", (70, 128, 1), 1),
        ("Conv", (38, 64, 3), 2),
        ("Conv", (128, 1, 47), 128),
        ("ConvTranspose", (128, 19, 3), 2),
    ],
)
def test_packed_weights_are_read_back_exactly(op, w_shape, group, dtype):
    x, w = noise(1, 128, 50).astype(dtype), noise(*w_shape).astype(dtype)
    nodes = [
        helper.make_node(op, ["x", "w"], ["y"], group=group),
        helper.make_node("Neg", ["w"], ["negated"]),
    ]
    model = ndops.Model(model_of(nodes, x, {"w": w}, ["y", "negated"]).SerializeToString())
    results = model.run({"x": x})
    np.testing.assert_array_equal(results["negated"], -w, strict=True)
    assert results["y"].dtype == dtype
    np.testing.assert_allclose(results["y"], plain_sums(op, x, w, group), rtol=1e-3, atol=1e-4)


def test_a_residual_block_is_two_steps():
    x = noise(3, 32, 12, 13)
    weights = {"first": noise(48, 32, 3, 3) / 16, "second": noise(32, 24, 3, 3) / 16}
    statistics = dict(zip(["gain", "offset", "mean", "variance"], noise(4, 48) ** 2, strict=True))
    nodes = [
        helper.make_node("Conv", ["x", "first"], ["a"], auto_pad="SAME_UPPER"),
        helper.make_node("BatchNormalization", ["a", *statistics], ["b"]),
        helper.make_node("Relu", ["b"], ["c"]),
        helper.make_node("Conv", ["c", "second"], ["d"], pads=[1] * 4, group=2),
        helper.make_node("Add", ["d", "x"], ["e"]),
        helper.make_node("Relu", ["e"], ["y"]),
    ]
    proto = model_of(nodes, x, weights | statistics)
    model = ndops.Model(proto.SerializeToString())
    steps = [step.op.split("+")[0] for step in model.profile({"x": x})]
    assert steps == ["packed_convolution"] * 2

    [expected] = ReferenceEvaluator(proto).run(None, {"x": x})
    np.testing.assert_allclose(model.run({"x": x})["y"], expected, atol=1e-5 * expected.max())
