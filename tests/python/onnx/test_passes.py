"""What the passes recognise, and that none of them changes a result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops

WIDTH, HEADS, KEY_HEADS = 80, 4, 2
HEAD = WIDTH // HEADS
LOWEST = np.finfo(np.float32).min


class Builder:
    """`b.Add(x, 1.0)` adds a node. Numbers, lists and arrays become constants."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.nodes, self.constants, self.inputs, self.feeds = [], [], [], {}

    def __getattr__(self, operator):
        def add(*inputs, **attributes):
            names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
            output = f"v{len(self.nodes)}"
            self.nodes.append(helper.make_node(operator, names, [output], output, **attributes))
            return output

        return add

    def constant(self, value):
        array = np.float32(value) if isinstance(value, float) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def weights(self, *shape):
        return (self.random.standard_normal(shape) / np.sqrt(shape[0])).astype(np.float32)

    def input(self, value, shape):
        name = f"x{len(self.inputs)}"
        element = helper.np_dtype_to_tensor_dtype(value.dtype)
        self.inputs.append(helper.make_tensor_value_info(name, element, shape))
        self.feeds[name] = value
        return name

    def sequences(self, batch=2, time=29):
        value = self.random.standard_normal((batch, time, WIDTH), np.float32)
        return self.input(value, ["batch", "time", WIDTH])

    def choose(self, *options):
        return options[self.random.integers(len(options))]

    def either_way(self, operator, a, b):
        return getattr(self, operator)(*self.choose((a, b), (b, a)))

    def model(self, *outputs):
        infos = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, "built", self.inputs, infos, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)])


def load(proto):
    return ndops.Model(proto.SerializeToString())


def check(b, *outputs):
    """Holds the outputs against the reference, and gives the ops that ran."""
    proto = b.model(*outputs)
    model = load(proto)
    expected = ReferenceEvaluator(proto).run(None, b.feeds)
    for got, wanted in zip(model.run(b.feeds).values(), expected, strict=True):
        assert got.dtype == wanted.dtype
        assert_allclose(got, wanted, rtol=2e-4, atol=2e-5 * np.abs(wanted).max(initial=1))
    return [op for step in model.profile(b.feeds) for op in step.op.split("+")]


# Each of these gives [batch, time, WIDTH], in one of the ways in which exporters spell it.


def list_of(b, x, *entries):
    """A negative number below -1 stands for an extent of x, from -2 for the first on."""

    def piece(entry):
        return b.Unsqueeze(b.Gather(b.Shape(x), -2 - entry), [0]) if entry < -1 else [entry]

    return b.Concat(*map(piece, entries), axis=0)


def dense(b, x, outputs=WIDTH):
    w, bias = b.weights(WIDTH, outputs), b.weights(outputs)
    way = b.choose("matmul", "transposed", "gemm")
    if way == "gemm":
        return b.Reshape(b.Gemm(b.Reshape(x, [-1, WIDTH]), w, bias), list_of(b, x, -2, -3, outputs))
    return b.either_way("Add", b.MatMul(x, w if way == "matmul" else b.Transpose(w.T)), bias)


def norm(b, x, is_centred=None):
    is_centred = b.choose(True, False) if is_centred is None else is_centred
    axes = b.choose([-1], [2])
    if is_centred:
        x = b.Sub(x, b.ReduceMean(x, axes))
    root = b.Sqrt(b.Add(b.ReduceMean(b.choose(b.Pow(x, 2.0), b.Mul(x, x)), axes), 1e-5))
    y = b.choose(b.Div(x, root), b.Mul(x, b.Reciprocal(root)), b.Mul(b.Div(1.0, root), x))
    y = b.either_way("Mul", y, 1 + b.weights(WIDTH))
    return b.Add(y, b.weights(WIDTH)) if is_centred else y


def gated(b, x, gate):
    return b.choose(
        b.Mul(b.Mul(x, gate), 0.5), b.Mul(b.Mul(0.5, x), gate), b.Mul(x, b.Div(gate, 2.0))
    )


def gelu(b, x):
    return gated(b, x, b.Add(b.Erf(b.choose(b.Div(x, 2**0.5), b.Mul(x, 0.5**0.5))), 1.0))


def tanh_gelu(b, x):
    cubic = b.choose(
        b.Add(x, b.Mul(b.Pow(x, 3.0), 0.044715)),
        b.Mul(x, b.Add(1.0, b.Mul(b.Mul(x, 0.044715), x))),
    )
    return gated(b, x, b.Add(1.0, b.Tanh(b.Mul(cubic, 0.7978845608))))


def swish(b, x):
    return b.either_way("Mul", x, b.Sigmoid(b.choose(x, b.Mul(x, 1.702))))


def hardswish(b, x):
    return b.choose(
        b.Mul(x, b.HardSigmoid(x, alpha=1 / 6, beta=0.5)),
        b.Div(b.Mul(x, b.Clip(b.Add(x, 3.0), 0.0, 6.0)), 6.0),
    )


def heads_of(b, x, count):
    split = b.Reshape(dense(b, x, count * HEAD), list_of(b, x, -2, -3, count, HEAD))
    return b.Transpose(split, perm=[0, 2, 1, 3])


def rotated(b, x):
    halves = b.Slice(x, [0], [HEAD // 2], [3]), b.Slice(x, [HEAD // 2], [2**62], [-1])
    turned = b.Concat(b.Neg(halves[1]), halves[0], axis=-1)
    return b.Add(b.Mul(x, b.weights(HEAD)), b.Mul(turned, b.weights(HEAD)))


def repeated(b, x):
    wide = list_of(b, x, -2, KEY_HEADS, HEADS // KEY_HEADS, -4, HEAD)
    return b.Reshape(b.Expand(b.Unsqueeze(x, [2]), wide), list_of(b, x, -2, HEADS, -4, HEAD))


def turned_keys(b, key):
    flat = b.Transpose(b.Reshape(key, list_of(b, key, -1, -4, -5)), perm=[0, 2, 1])
    by_rank_three = b.Reshape(flat, list_of(b, key, -2, -3, -5, -4))
    return b.choose(by_rank_three, b.Transpose(key, perm=[0, 1, 3, 2]))


def attended(b, query, key, value, keep):
    key = turned_keys(b, key)
    scores = b.choose(
        b.Div(b.MatMul(query, key), HEAD**0.5),
        b.MatMul(b.Mul(query, HEAD**-0.25), b.Mul(key, HEAD**-0.25)),
        b.Mul(b.Tanh(b.Div(b.MatMul(query, key), 9.0)), 3.0),
    )
    scores = b.choose(
        b.either_way("Add", scores, b.Where(keep, 0.0, LOWEST)),
        b.Where(keep, scores, LOWEST),
        b.Max(b.Add(b.Where(b.Not(keep), LOWEST, scores), b.weights(HEADS, 1, 1)), LOWEST),
    )
    weights = b.Softmax(scores, axis=b.choose(-1, 3))
    guarded = b.Where(b.IsNaN(weights), 0.0, weights)
    return b.MatMul(b.choose(weights, guarded, b.Cast(weights, to=TensorProto.FLOAT)), value)


def attention(b, x):
    batch, time, _ = b.feeds["x0"].shape
    keep = b.random.random((batch, 1, b.choose(1, time), time)) < b.choose(0.1, 0.9)
    keep = b.input(keep, ["batch", 1, None, "time"])

    query = rotated(b, heads_of(b, x, HEADS))
    key, value = (repeated(b, heads_of(b, x, KEY_HEADS)) for _ in range(2))
    y = b.Transpose(attended(b, query, key, value, keep), perm=[0, 2, 1, 3])
    return b.Reshape(y, list_of(b, y, -2, -3, -1))


def batch_norm(b, x):
    gain, bias, mean = (b.weights(WIDTH) for _ in range(3))
    channels_first = b.Transpose(x, perm=[0, 2, 1])
    y = b.BatchNormalization(channels_first, 1 + gain, bias, mean, 1 + mean**2)
    return b.Transpose(b.LeakyRelu(y), perm=[0, 2, 1])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("block", "ops"),
    [
        (dense, ["packed_product"]),
        (lambda b, x: norm(b, x, True), ["layer_normalization"]),
        (lambda b, x: norm(b, x, False), ["rms_norm"]),
        (gelu, ["gelu"]),
        (tanh_gelu, ["gelu"]),
        (swish, ["swish"]),
        (hardswish, ["hardswish"]),
    ],
)
def test_every_spelling_becomes_one_op(block, ops, seed):
    b = Builder(seed)
    assert check(b, block(b, b.sequences())) == ops


@pytest.mark.parametrize("seed", range(12))
def test_attention_is_recognised_and_repeats_no_heads(seed):
    b = Builder(seed)
    ops = check(b, attention(b, b.sequences()))
    assert [ops.count(op) for op in ("attend", "rotate_halves", "distinct_heads")] == [1, 1, 2]
    assert not {"softmax", "matmul"} & set(ops)


def test_what_only_looks_like_a_pattern_is_left_alone():
    b = Builder()
    x = b.sequences()
    other_gelu = b.Mul(b.Mul(x, 0.5), b.Add(b.Erf(b.Mul(x, 0.7071)), 1.0))
    other_norm = b.Div(x, b.Sqrt(b.Add(b.ReduceMean(b.Pow(b.Tanh(x), 2.0), [-1]), 1e-5)))
    over_queries = b.MatMul(b.Softmax(b.MatMul(x, b.Transpose(x, perm=[0, 2, 1])), axis=1), x)
    assert not {"gelu", "rms_norm", "attend"} & set(check(b, other_gelu, other_norm, over_queries))


def test_a_product_of_constants_is_folded():
    b = Builder()
    table = b.MatMul(b.Tanh(b.weights(WIDTH, WIDTH)), b.weights(WIDTH, WIDTH))
    assert check(b, b.MatMul(b.sequences(), table)) == ["packed_product"]


def test_an_expand_needs_no_search_for_negative_sizes():
    b = Builder()
    x = b.sequences()
    sizes = list_of(b, x, -2, -3, 1)
    ones = b.ConstantOfShape(b.Shape(sizes), value=numpy_helper.from_array(np.int64([1])))
    wide = b.Expand(b.weights(1, 1, 3), b.Where(b.Equal(sizes, b.Mul(ones, -1)), ones, sizes))
    assert check(b, wide) == ["extents", "concatenate", "expand"]


def test_a_layer_takes_the_chain_after_it():
    b = Builder()
    x = b.sequences()
    y = b.Relu(b.Add(b.Mul(gelu(b, dense(b, x)), b.weights(WIDTH)), x))
    check(b, y)
    [step] = load(b.model(y)).profile(b.feeds)
    assert step.op == "packed_product+gelu+multiply+add+relu"


@pytest.mark.parametrize(
    "shape", [(), (29, 1), (2, 1, WIDTH), (29, WIDTH), (3, 1, 1, 1), (0, 1, 1, 1)]
)
def test_an_epilogue_takes_an_operand_of_any_shape(shape):
    b = Builder()
    other = b.input(np.asarray(b.random.standard_normal(shape), np.float32), None)
    check(b, b.Tanh(b.Sub(other, b.Relu(dense(b, b.sequences())))))


def test_an_error_in_a_chain_names_its_own_node():
    b = Builder()
    wrong = b.Add(b.Relu(dense(b, b.sequences())), b.input(np.float32([1, 2, 3]), None))
    with pytest.raises(ValueError, match=rf"^node '{wrong}' \(Add\) on float32\[2, 29, 80\]"):
        load(b.model(b.Tanh(wrong))).run(b.feeds)


@pytest.mark.parametrize("exact_in", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_packed_weights_serve_any_rows_and_come_back_whole(exact_in, is_transposed):
    b = Builder()
    w = b.weights(611, 139)
    if exact_in != "float32":
        narrow = helper.tensor_dtype_to_np_dtype(getattr(TensorProto, exact_in.upper()))
        w = w.astype(narrow).astype(np.float32)
    stored = b.constant(w.T if is_transposed else w)
    x = b.random.standard_normal((64, 611), np.float32)
    y = b.Relu(b.Gemm(b.input(x, [None, 611]), stored, b.weights(139), transB=is_transposed))
    rows = b.Gather(stored, b.input(np.int64([[5, -1]]), [1, None]))
    assert "packed_lookup" in check(b, y, rows)

    model = load(b.model(y))
    whole = model.run(b.feeds)[y]
    for count in (1, 2, 7, 13, 24, 25):
        assert_array_equal(model.run({"x0": x[:count]})[y], whole[:count])
    assert_array_equal(model.run({}, [stored])[stored], w.T if is_transposed else w)


def test_one_weight_that_needs_32_bits_keeps_them_for_all():
    b = Builder()
    w = np.ones((300, 400), np.float32)
    w[-1, -1] = 1 + 2**-20
    y = b.MatMul(b.input(np.eye(300, dtype=np.float32), [300, 300]), w)
    assert_array_equal(load(b.model(y)).run(b.feeds)[y], w)


def test_a_cache_grows_in_place_and_earlier_results_stay():
    b = Builder()
    past = b.input(np.zeros((2, 3, 0, 4), np.float32), [2, 3, "past", 4])
    new = b.input(b.weights(2, 3, 1, 4), [2, 3, "time", 4])
    present = b.Concat(past, new, axis=2)
    model = load(b.model(present, b.ReduceSum(present)))

    rows = b.weights(2, 3, 80, 4)
    caches = [b.feeds[past]]
    for time in range(80):
        caches.append(model.run({past: caches[-1], new: rows[:, :, time : time + 1]})[present])
    branch = model.run({past: caches[5], new: -rows[:, :, :2]})[present]

    assert np.shares_memory(caches[1], caches[20])
    assert not np.shares_memory(branch, caches[5])
    assert_array_equal(branch, np.concatenate([rows[:, :, :5], -rows[:, :, :2]], 2))
    for time, cache in enumerate(caches):
        assert_array_equal(cache, rows[:, :, :time])


def pass_names(monkeypatch):
    monkeypatch.setenv("NDOPS_SKIP_PASSES", "unknown")
    b = Builder()
    with pytest.raises(ValueError, match="lists 'unknown', but the passes are ") as refusal:
        load(b.model(b.Relu(b.sequences())))
    return str(refusal.value).split("the passes are ")[1].split(", ")


def random_graph(seed):
    b = Builder(seed)
    values = [b.sequences(b.choose(1, 2), b.choose(1, 7, 29))]
    for _ in range(10):
        block = b.choose(
            dense, dense, norm, gelu, tanh_gelu, swish, hardswish, attention, batch_norm
        )
        y = block(b, b.choose(*values[-2:]))
        values.append(b.choose(y, b.Add(y, b.choose(*values)), b.Mul(b.Tanh(y), b.choose(*values))))
    return b, (values[-1], b.choose(*values[1:-1]))


@pytest.mark.parametrize("seed", range(12))
def test_random_graphs_give_the_same_with_and_without_each_pass(seed, monkeypatch):
    b, outputs = random_graph(seed)
    file = b.model(*outputs).SerializeToString()
    names = pass_names(monkeypatch)

    def run(skipped):
        monkeypatch.setenv("NDOPS_SKIP_PASSES", ",".join(skipped))
        model = ndops.Model(file)
        return model.run(b.feeds), len(model.profile(b.feeds))

    expected, plain_steps = run(names)
    for skipped in [[], *([name] for name in names)]:
        results, steps = run(skipped)
        assert steps < plain_steps
        for name, wanted in expected.items():
            distance = np.linalg.norm(results[name] - wanted)
            assert distance <= 2e-5 * np.linalg.norm(wanted), f"{name} without {skipped}"
