"""Products, norms and GELUs in the forms that ONNX's own cases leave out."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

MICROSOFT = "com.microsoft"


def normal(*shapes):
    rng = np.random.default_rng(0)
    return [rng.standard_normal(shape, np.float32) for shape in shapes]


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)


def standardised(x, axes=-1, epsilon=1e-5):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + epsilon)


def test_fused_matmul_moves_the_first_axis_before_it_transposes(run_node):
    a, b = normal((3, 2, 4), (2, 3, 5))
    [y] = run_node("FusedMatMul", [a, b], domain=MICROSOFT, transBatchA=1, transA=1, alpha=0.5)
    assert_close(y, 0.5 * a.transpose(1, 2, 0) @ b)


def test_batch_norm_of_opset_7_may_have_parameters_for_each_place(run_node):
    x, gain, bias, mean, deviation = normal((2, 3, 4), *[(3, 4)] * 4)
    [y] = run_node("BatchNormalization", [x, gain, bias, mean, deviation**2], 7, spatial=0)
    assert_close(y, (x - mean) / np.sqrt(deviation**2 + 1e-5) * gain + bias)


def test_batch_norm_of_opset_9_trains_if_it_has_more_outputs(run_node):
    x, gain, bias, mean, variance = normal((5, 3), *[(3,)] * 4)
    outputs = run_node("BatchNormalization", [x, gain, bias, mean, variance], 9, outputs=5)
    assert_close(outputs[0], standardised(x, 0) * gain + bias)
    assert_close(outputs[2], 0.9 * variance + 0.1 * x.var(0))
    assert_close(outputs[3], x.mean(0))


def test_group_norm_of_opset_18_has_parameters_for_each_group(run_node):
    x, gain, bias = normal((2, 6, 2), (3,), (3,))
    [y] = run_node("GroupNormalization", [x, gain, bias], 18, num_groups=3)
    expected = standardised(x.reshape(2, 3, 4)) * gain[:, None] + bias[:, None]
    assert_close(y, expected.reshape(x.shape))


def test_lp_norm_refuses_other_orders(run_node):
    with pytest.raises(ValueError, match="p must be 1 or 2, got 3"):
        run_node("LpNormalization", normal((2,)), p=3)


@pytest.mark.parametrize("domain", ["", MICROSOFT])
def test_simplified_norm_is_in_either_domain(run_node, domain):
    x, gain = normal((2, 3, 8), (8,))
    y, inverse = run_node("SimplifiedLayerNormalization", [x, gain], domain=domain, outputs=2)
    assert_close(inverse, 1 / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5))
    assert_close(y, x * inverse * gain)


def test_skip_norms_also_give_their_sum(run_node):
    x, skip, gain, offset, bias = normal((2, 3, 8), (3, 8), *[(8,)] * 3)
    total = x + skip + bias

    inputs = [x, skip, gain, offset, bias]
    outputs = run_node("SkipLayerNormalization", inputs, domain=MICROSOFT, outputs=4)
    assert_close(outputs[0], standardised(total, epsilon=0) * gain + offset)
    assert_close(outputs[3], total)

    [y] = run_node("SkipSimplifiedLayerNormalization", [x, skip, gain, bias], domain=MICROSOFT)
    assert_close(y, total / np.sqrt((total**2).mean(-1, keepdims=True)) * gain)


def test_embed_norm_sums_three_tables(run_node):
    words, places, segments, gain, bias = normal((9, 4), (5, 4), (2, 4), (4,), (4,))
    ids = np.array([[8, 0, 3], [1, 1, 0]], np.int32)
    mask = np.array([[1, 1, 1], [1, 1, 0]], np.int32)
    inputs = [ids, ids % 2, words, places, segments, gain, bias, mask]

    y, lengths = run_node("EmbedLayerNormalization", inputs, domain=MICROSOFT, outputs=2)
    total = words[ids] + places[:3] + segments[ids % 2]
    assert_close(y, standardised(total, epsilon=0) * gain + bias)
    assert lengths.tolist() == [3, 2]


def test_gelus(run_node):
    x, bias = normal((2, 5), (5,))
    z = x + bias
    exact = z * (1 + np.vectorize(math.erf)(z / math.sqrt(2))) / 2
    by_tanh = z * (1 + np.tanh(math.sqrt(2 / math.pi) * (z + 0.044715 * z**3))) / 2

    assert_close(run_node("Gelu", [z], domain=MICROSOFT)[0], exact)
    assert_close(run_node("BiasGelu", [x, bias], domain=MICROSOFT)[0], exact)
    assert_close(run_node("FastGelu", [x, bias], domain=MICROSOFT)[0], by_tanh)
    assert_close(run_node("QuickGelu", [z], domain=MICROSOFT)[0], z / (1 + np.exp(-1.702 * z)))
