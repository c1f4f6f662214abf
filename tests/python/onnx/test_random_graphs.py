"""Seeded random graphs, whose values are shared, repeated, viewed and partly constant.

So they meet what the engine does to a graph: merging, folding, views and the reuse of buffers.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops

SIDE = 4

# Each takes and gives square matrices: the operator, its number of them, and its other inputs.
STEPS = [
    ("Add", 2, []),
    ("Sub", 2, []),
    ("Max", 2, []),
    ("Mul", 1, ["row"]),
    ("Tanh", 1, []),
    ("Relu", 1, []),
    ("Softmax", 1, []),
    ("MatMul", 1, ["weights"]),
    ("Identity", 1, []),
    ("Transpose", 1, []),
    ("Reshape", 1, ["shape"]),
    ("Slice", 1, ["last", "before_first", "last", "last"]),
]


def random_model(random, side):
    constants = {
        "row": random.uniform(-1, 1, SIDE).astype(np.float32),
        "weights": random.uniform(-0.5, 0.5, (SIDE, SIDE)).astype(np.float32),
        "last": np.int64([-1]),
        "before_first": np.int64([-SIDE - 1]),
    }
    values = ["x", "weights"]
    nodes = [helper.make_node("Shape", ["x"], ["shape"])]
    for k in range(40):
        operator, count, others = STEPS[random.integers(len(STEPS))]
        inputs = [*random.choice(values[-6:], count).tolist(), *others]
        values.append(f"v{k}")
        nodes.append(helper.make_node(operator, inputs, values[-1:]))

    graph = helper.make_graph(
        nodes,
        "random",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [side, side])],
        [helper.make_empty_tensor_value_info(name) for name in values[-3:]],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), values


@pytest.mark.parametrize("side", [SIDE, "varying"])
@pytest.mark.parametrize("seed", range(25))
def test_any_values_are_the_references(seed, side):
    random = np.random.default_rng(seed)
    proto, values = random_model(random, side)
    model = ndops.Model(proto.SerializeToString())
    x = random.uniform(-1, 1, (SIDE, SIDE)).astype(np.float32)
    expected = ReferenceEvaluator(proto).run(None, {"x": x.copy()}, intermediate=True)

    # Each run would see what the one before had done to the input or the weights.
    for outputs in (None, random.choice(values, 4, replace=False).tolist(), values, None):
        for name, value in model.run({"x": x}, outputs=outputs).items():
            assert_allclose(value, expected[name], rtol=1e-4, atol=1e-5, err_msg=name)


def test_eight_threads_give_one_threads_bits():
    random = np.random.default_rng(0)
    proto, values = random_model(random, "varying")
    model = ndops.Model(proto.SerializeToString())
    inputs = random.uniform(-1, 1, (400, SIDE, SIDE)).astype(np.float32)

    # More sets of outputs than the model keeps programs for.
    def run(k):
        name = values[k % len(values)]
        return model.run({"x": inputs[k]}, outputs=[name])[name]

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(run, range(len(inputs))))
    assert_array_equal(together, [run(k) for k in range(len(inputs))])
