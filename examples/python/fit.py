"""Fits a linear model by gradient descent, with a graph's automatic gradients."""

import numpy as np

import ndops

TRUE_WEIGHTS = np.array([[2.0], [-3.0]])


def main() -> None:
    x = np.random.default_rng(0).normal(size=(256, 2))
    y = ndops.matmul(x, TRUE_WEIGHTS)

    graph = ndops.Graph()
    graph.add("guess", "matmul", "x", "w")
    graph.add("errors", "squaredsubtract", "guess", "y")
    graph.add("loss", "reduce_mean", "errors")
    [gradient] = graph.add_gradients("loss", ["w"])

    w = np.zeros((2, 1))
    for _ in range(100):
        ndops.apply_sgd(w, graph.run(gradient, {"x": x, "y": y, "w": w}), lr=0.1, out=w)

    print(f"{w[0, 0]:.3f} {w[1, 0]:.3f}")


if __name__ == "__main__":
    main()
