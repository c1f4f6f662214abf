from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ndops

RANDOM = np.random.default_rng(0)
START = {"w": RANDOM.normal(size=(5, 37)), "b": RANDOM.normal(size=37)}
BATCH = {"x": RANDOM.normal(size=(6, 5)), "y": RANDOM.normal(size=(6, 37))}

RECIPES = [
    ("sgd", {}),
    ("sgd", {"momentum": 0.9, "weight_decay": 0.1, "max_gradient_norm": 0.1}),
    ("adam", {"weight_decay": 0.1, "beta1": 0.8, "epsilon": 1e-3}),
    ("adamw", {"weight_decay": 0.1, "beta2": 0.9, "max_gradient_norm": 0.1}),
]


def regression(dtype=np.float64, keep=1.0):
    def loss(x, y, w, b):
        return ((ndops.dropout(x @ w + b, keep_probability=keep) - y) ** 2).mean()

    graph = ndops.trace(loss)
    graph.weights.update({name: value.astype(dtype) for name, value in START.items()})
    return graph


def numpy_steps(optimizer, settings, rates):
    weights = np.vstack([START["w"], START["b"]])
    x = np.hstack([BATCH["x"], np.ones((6, 1))])
    first = second = 0
    decay, limit = settings.get("weight_decay", 0), settings.get("max_gradient_norm", np.inf)
    beta1, beta2 = settings.get("beta1", 0.9), settings.get("beta2", 0.999)
    for step, rate in enumerate(rates, 1):
        slope = 2 * x.T @ (x @ weights - BATCH["y"]) / BATCH["y"].size
        slope *= min(1, limit / (np.linalg.norm(slope) + 1e-6))
        if optimizer == "adamw":
            weights *= 1 - rate * decay
        else:
            slope += decay * weights

        if optimizer == "sgd":
            first = settings.get("momentum", 0) * first + slope
            weights -= rate * first
        else:
            first = beta1 * first + (1 - beta1) * slope
            second = beta2 * second + (1 - beta2) * slope**2
            divisor = np.sqrt(second / (1 - beta2**step)) + settings.get("epsilon", 1e-8)
            weights -= rate * first / (1 - beta1**step) / divisor
    return weights[:-1], weights[-1]


def torch_steps(optimizer, settings, rates):
    torch = pytest.importorskip("torch")
    w, b = weights = [torch.tensor(each, requires_grad=True) for each in START.values()]
    x, y = map(torch.tensor, BATCH.values())
    options = {"weight_decay": settings.get("weight_decay", 0)}
    if optimizer == "sgd":
        options["momentum"] = settings.get("momentum", 0)
    else:
        options["betas"] = settings.get("beta1", 0.9), settings.get("beta2", 0.999)
        options["eps"] = settings.get("epsilon", 1e-8)

    kinds = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam, "adamw": torch.optim.AdamW}
    theirs = kinds[optimizer](weights, **options)
    for rate in rates:
        theirs.param_groups[0]["lr"] = rate
        theirs.zero_grad()
        ((x @ w + b - y) ** 2).mean().backward()
        torch.nn.utils.clip_grad_norm_(weights, settings.get("max_gradient_norm", np.inf))
        theirs.step()
    return w.detach().numpy(), b.detach().numpy()


@pytest.mark.parametrize("reference", [numpy_steps, torch_steps])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 1e-5)])
@pytest.mark.parametrize(("optimizer", "settings"), RECIPES)
def test_updates(optimizer, settings, dtype, tolerance, reference):
    rates = np.linspace(0.1, 0.01, 20).tolist()
    graph = regression(dtype)
    trainer = ndops.Trainer(graph, "output", optimizer, **settings)
    for rate in rates:
        trainer.learning_rate = rate
        trainer.step({name: value.astype(dtype) for name, value in BATCH.items()})

    assert trainer.step_count == 20
    for name, wanted in zip(START, reference(optimizer, settings, rates), strict=True):
        assert_allclose(graph.weights[name], wanted, rtol=0, atol=tolerance)


def test_a_step_reports_and_later_runs_see_it():
    graph = regression()
    untouched, held = graph.copy(), graph.run("w")
    before = graph(**BATCH)
    slope = graph.run(graph.add_gradients("output", "b")[0], BATCH)
    trainer = ndops.Trainer(graph, "output", "sgd", weights=["b"], learning_rate=1)

    assert trainer.step(BATCH, ["output"]) == [before, before]
    assert trainer.gradient_norm == pytest.approx(np.linalg.norm(slope))
    assert_allclose(graph.weights["b"], START["b"] - slope)
    assert graph(**BATCH) == pytest.approx(trainer.step(BATCH))
    assert graph(**BATCH) < before == untouched(**BATCH)
    assert_array_equal([graph.weights["w"], held], [START["w"]] * 2)


def test_results_that_are_held_do_not_change():
    graph = regression()
    same = graph.call("identity", "b")
    held = graph.run(["b", same])
    trainer = ndops.Trainer(graph, "output")
    held.append(trainer.step(BATCH, [same])[1])
    assert_array_equal(held, [START["b"]] * 3)


@pytest.mark.parametrize(("optimizer", "settings"), RECIPES)
def test_a_run_resumes_to_the_same_bits(optimizer, settings, tmp_path):
    graphs = regression(keep=0.5), regression(keep=0.5)
    first = ndops.Trainer(graphs[0], "output", optimizer, learning_rate=0.05, **settings)
    second = ndops.Trainer(graphs[1], "output", optimizer)
    for _ in range(3):
        first.step(BATCH)
    first.save(tmp_path / "run")
    second.load(tmp_path / "run")

    # A step that fails, early or late, leaves no trace either.
    for inputs in {"x": BATCH["x"]}, BATCH | {"y": np.inf}, BATCH | START:
        with pytest.raises(ValueError, match="'y'|the loss is inf|cannot be fed"):
            second.step(inputs)

    assert [first.step(BATCH) for _ in range(3)] == [second.step(BATCH) for _ in range(3)]
    assert second.step_count == 6
    assert_array_equal(graphs[0].weights["w"], graphs[1].weights["w"])


def test_a_seed_repeats_the_draws_and_each_step_has_its_own():
    def losses():
        ndops.seed(3)
        trainer = ndops.Trainer(regression(keep=0.5), "output", learning_rate=0)
        ndops.seed(None)
        return [trainer.step(BATCH) for _ in range(3)]

    assert losses() == losses()
    assert len(set(losses())) == 3


def square_of(start):
    graph = ndops.Graph()
    graph.weights["w"] = start
    graph.add("loss", "square", "w")
    return graph


def test_a_checkpoint_of_version_1_opens():
    graph = square_of([0.0, 0.0])
    trainer = ndops.Trainer(graph, "loss", "sgd")
    trainer.load(Path(__file__).with_name("checkpoint-1.safetensors"))
    assert (trainer.step_count, trainer.learning_rate, trainer.momentum) == (1, 0.25, 0.5)
    assert trainer.step() == 5
    assert_array_equal(graph.weights["w"], [0, 0])


def test_a_wrong_checkpoint_changes_nothing(tmp_path):
    graph = regression()
    trainer = ndops.Trainer(graph, "output", weights="b")
    for reason, save in {
        "no checkpoint": graph.weights.save,
        "is of sgd": ndops.Trainer(regression(), "output", "sgd").save,
        "has 'weights/w'": ndops.Trainer(regression(), "output", learning_rate=1).save,
        "lacks 'weights/b'": ndops.Trainer(regression(), "output", weights="w").save,
        "must be float64": ndops.Trainer(regression(np.float32), "output", weights="b").save,
    }.items():
        save(tmp_path / "run")
        with pytest.raises(ValueError, match=reason):
            trainer.load(tmp_path / "run")
    assert trainer.learning_rate == 1e-3


def test_a_gradient_that_is_not_finite_is_refused():
    graph = square_of([0.0, 1.0])
    trainer = ndops.Trainer(graph, graph.call("sqrt", "w"))
    with pytest.raises(ValueError, match="the gradient of 'w'"):
        trainer.step()
    assert_array_equal(graph.weights["w"], [0, 1])


def test_what_a_model_does_not_learn_is_left_alone(tmp_path):
    text = """
    <ir_version: 10, opset_import: ["" : 18]>
    net (float[n, 2] x) => (float[n, 2] y) <
      float[2] scale = {1, 1}, float[2] bias = {0, 0}, float[2] mean = {0.1, 0.2},
      float[2] variance = {1.5, 2}, float[2, 2] w = {1, 2, 3, 4}, float[2, 2] mask = {1, 0, 1, 1},
      float[2] barrier = {0, -10000}, float half = {0.5}, int64[2] order = {1, 0},
      float[2] unused = {1, 2}
    > {
      normal = BatchNormalization(x, scale, bias, mean, variance)
      masked = Mul(w, mask)
      product = MatMul(normal, masked)
      halved = Mul(product, half)
      barred = Add(halved, barrier)
      y = Gather<axis = 1>(barred, order)
    }"""
    onnx.save(onnx.parser.parse_model(text), tmp_path / "net.onnx")
    graph = ndops.Graph.load(tmp_path / "net.onnx")
    trainer = ndops.Trainer(graph, "y", "sgd", learning_rate=0.01)
    assert sorted(trainer.weights) == ["bias", "scale", "w"]

    inputs = {"x": [[1, 2], [3, 4]]}
    before = graph.run("y", inputs).sum()
    assert trainer.step(inputs) == pytest.approx(before)
    assert graph.run("y", inputs).sum() < before - 0.1
    with pytest.raises(ValueError, match="'order' holds int64"):
        ndops.Trainer(graph, "y", weights=["order"])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"loss": "lost"}, "'lost' is no value"),
        ({"optimizer": "lion"}, "'sgd', 'adam' or 'adamw'"),
        ({"weights": ["v"]}, "'v'"),
        ({"weights": ["w", "w"]}, "twice"),
        ({"weights": []}, "at least one"),
        ({"lr": 0.1}, "no setting 'lr'"),
        ({"learning_rate": "0.1"}, "must be a number"),
        ({"learning_rate": np.nan}, "must be finite"),
        ({"beta2": 1}, "under 1"),
        ({"epsilon": 0}, "above 0"),
        ({"momentum": 0.9}, "is for sgd"),
    ],
)
def test_mistakes(options, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        ndops.Trainer(square_of([1.0]), **{"loss": "loss"} | options)
