"""The attributes and inputs of RNN, GRU and LSTM that ONNX's node tests leave out."""

import numpy as np
import pytest


def operands(gates, steps=5, batch=3):
    random = np.random.default_rng(gates)
    shapes = [
        (steps, batch, 2),
        (2, 4 * gates, 2),
        (2, 4 * gates, 4),
        (2, 8 * gates),
        (2, batch, 4),
    ]
    return [random.random(shape, np.float32) - 0.5 for shape in shapes]


@pytest.mark.parametrize(
    ("op", "gates", "attributes"),
    [("RNN", 1, {}), ("GRU", 3, {}), ("GRU", 3, {"linear_before_reset": 1}), ("LSTM", 4, {})],
)
def test_each_item_ends_at_its_own_length(run_node, reference_node, op, gates, attributes):
    x, w, r, b, h0 = operands(gates)
    lengths = np.int32([5, 2, 3])
    attributes = {"outputs": 2, "direction": "bidirectional", "hidden_size": 4, **attributes}
    y, last = run_node(op, [x, w, r, b, lengths, h0], **attributes)

    for item, length in enumerate(lengths):
        alone = [x[:length, [item]], w, r, b, None, h0[:, [item]]]
        wanted, wanted_last = reference_node(op, alone, **attributes)
        np.testing.assert_allclose(y[:length, :, [item]], wanted, atol=1e-6)
        np.testing.assert_allclose(last[:, [item]], wanted_last, atol=1e-6)
        assert not y[length:, :, item].any()


def test_activations_take_alphas_and_betas_in_turn_after_clipping(run_node):
    x, w, r = operands(4, steps=1)[:3]
    activations = ["HardSigmoid", "Tanh", "Affine", "Sigmoid", "LeakyRelu", "Softsign"]
    [y] = run_node(
        "LSTM",
        [x, w, r],
        direction="bidirectional",
        activations=activations,
        activation_alpha=[0.25, 3.0],
        activation_beta=[0.75, -1.0],
        clip=0.125,
    )

    def sums(direction):
        return np.split(np.clip(x[0] @ w[direction].T, -0.125, 0.125), 4, axis=1)

    i, o, _, g = sums(0)
    c = (0.25 * i + 0.75) * np.tanh(g)
    np.testing.assert_allclose(y[0, 0], (0.25 * o + 0.75) * (3 * c - 1), atol=1e-6)
    i, o, _, g = sums(1)
    c = np.maximum(g, 0.01 * g) / (1 + np.exp(-i))
    np.testing.assert_allclose(y[0, 1], c / (1 + abs(c)) / (1 + np.exp(-o)), atol=1e-6)


def test_an_unknown_activation_is_refused(run_node):
    with pytest.raises(ValueError, match="'Swish' is not supported"):
        run_node("RNN", operands(1)[:3], direction="bidirectional", activations=["Swish", "Tanh"])
