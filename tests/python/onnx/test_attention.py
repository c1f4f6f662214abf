"""The attention operators of com.microsoft."""

import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose

HEADS = 4
FEATURES = 8
HIDDEN = HEADS * FEATURES


@pytest.fixture
def run(run_node):
    return functools.partial(run_node, domain="com.microsoft")


def normal(*shapes):
    rng = np.random.default_rng(0)
    return [rng.standard_normal(shape, np.float32) for shape in shapes]


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    assert_allclose(actual, expected, rtol=1e-3, atol=1e-4)


def split(x):
    return x.reshape(*x.shape[:2], -1, FEATURES).swapaxes(1, 2)


def merge(x):
    return x.swapaxes(1, 2).reshape(x.shape[0], x.shape[2], -1)


def attend(query, key, value, sees=True, bias=0):
    key, value = (np.repeat(x, HEADS // x.shape[1], 1) for x in (key, value))
    weights = np.exp((query @ key.swapaxes(2, 3)).astype(float) / FEATURES**0.5 + bias) * sees
    return merge(weights / weights.sum(-1, keepdims=True) @ value)


def rotate(x, angles):
    turned = (x[..., : FEATURES // 2] + 1j * x[..., FEATURES // 2 :]) * np.exp(1j * angles)
    return np.concatenate([turned.real, turned.imag], -1)


@pytest.mark.parametrize("padding", [[5, 3], [5, 3, 0, 0], [[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]])
def test_attention_projects_and_extends_its_past(run, padding):
    x, w, b, past = normal((2, 3, 2), (2, 3 * HIDDEN), (3 * HIDDEN,), (2, 2, HEADS, 2, FEATURES))
    inputs = [x, w, b, np.array(padding, np.int32), past]
    y, present = run("Attention", inputs, outputs=2, num_heads=HEADS, unidirectional=1)

    query, key, value = map(split, np.split(x @ w + b, 3, -1))
    assert_close(present, np.concatenate([past, [key, value]], 3))
    sees = np.tri(3, 5, 2) * (np.arange(5) < np.reshape([5, 3], (2, 1, 1, 1)))
    assert_close(y, attend(query, *present, sees))


def test_multi_head_attention_adds_no_bias_to_cached_keys(run):
    query, key, value, bias = normal((2, 3, HIDDEN), (2, 5, HIDDEN), (2, 5, HIDDEN), (3, HIDDEN))
    biased = [split(x + b) for x, b in zip((query, key, value), bias, strict=True)]

    for given in ([key, value], biased[1:]):
        [y] = run("MultiHeadAttention", [query, *given, bias.ravel()], num_heads=HEADS)
        assert_close(y, attend(*biased))


def test_multi_head_attention_unpacks_its_inputs(run):
    packed, bias = normal((2, 3, HEADS, 3, FEATURES), (1, HEADS, 3, 3))
    [y] = run("MultiHeadAttention", [packed, None, None, None, None, bias], num_heads=HEADS)
    assert_close(y, attend(*packed.transpose(3, 0, 2, 1, 4), bias=bias))


@pytest.mark.parametrize("is_packed", [False, True])
def test_group_query_attention_decodes_as_it_reads_a_prompt(run, is_packed):
    query, key, value, angles = normal((1, 6, HIDDEN), (1, 6, 16), (1, 6, 16), (6, FEATURES // 2))
    window = np.tri(6) - np.tri(6, k=-3)
    turned = [rotate(split(x), angles) for x in (query, key)]
    expected = attend(*turned, split(value), window)

    cache = [np.zeros((1, 2, 0, FEATURES), np.float32)] * 2
    for start, end in [(0, 4), (4, 5), (5, 6)]:
        new = [x[:, start:end] for x in (query, key, value)]
        if is_packed:
            new = [np.concatenate(new, -1), None, None]
        lengths = [np.array([end - 1], np.int32), np.int32(end)]
        y, *cache = run(
            "GroupQueryAttention",
            [*new, *cache, *lengths, np.cos(angles), np.sin(angles)],
            outputs=3,
            num_heads=HEADS,
            kv_num_heads=2,
            do_rotary=1,
            local_window_size=3,
        )
        assert_close(y, expected[:, start:end])
    assert_close(cache[0], turned[1])


def test_group_query_attention_refuses_a_quantised_cache(run):
    with pytest.raises(ValueError, match="k_quant_type"):
        run("GroupQueryAttention", normal((1, 1, 24)), k_quant_type="PER_TENSOR")


def test_rotary_embedding_counts_from_a_first_position(run):
    x, angles = normal((2, 3, HIDDEN), (7, FEATURES // 2))
    [y] = run("RotaryEmbedding", [x, np.array([4]), np.cos(angles), np.sin(angles)])
    assert_close(y, merge(rotate(split(x), angles[4:])))
