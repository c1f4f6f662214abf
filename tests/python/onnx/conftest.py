"""Models of one node, run on ndops and on ONNX's reference.

    [y] = run_node("Clip", [x, None, high], opset=13)

An input of None is left out, and a list is a sequence. `outputs` is their number. An attribute may
be an array. `constants` lists the positions of the inputs that the model stores as weights.
"""

import numpy as np
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import ndops

DEFAULT_OPSET = 23


def info_for(name, value):
    if isinstance(value, list):
        element = helper.np_dtype_to_tensor_dtype(value[0].dtype)
        return helper.make_tensor_sequence_value_info(name, element, None)
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(value.dtype), value.shape
    )


def model_and_feeds(op_type, inputs, opset=None, domain="", outputs=1, constants=(), **attributes):
    names = ["" if value is None else f"x{k}" for k, value in enumerate(inputs)]
    feeds = {
        name: value if isinstance(value, list) else np.asarray(value)
        for name, value in zip(names, inputs, strict=True)
        if name
    }
    weights = [numpy_helper.from_array(feeds.pop(names[k]), names[k]) for k in constants]
    attributes = {
        name: numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value
        for name, value in attributes.items()
    }

    results = [f"y{k}" for k in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op_type, names, results, "tested", domain=domain, **attributes)],
        "one node",
        [info_for(name, value) for name, value in feeds.items()],
        [helper.make_empty_tensor_value_info(name) for name in results],
        weights,
    )
    opsets = {"": DEFAULT_OPSET, domain: opset or (1 if domain else DEFAULT_OPSET)}
    imports = [helper.make_opsetid(*each) for each in opsets.items()]
    return helper.make_model(graph, opset_imports=imports), feeds


@pytest.fixture
def run_node():
    def run(*args, **keywords):
        model, feeds = model_and_feeds(*args, **keywords)
        return list(ndops.Model(model.SerializeToString()).run(feeds).values())

    return run


@pytest.fixture
def reference_node():
    def run(*args, **keywords):
        model, feeds = model_and_feeds(*args, **keywords)
        return ReferenceEvaluator(model).run(None, feeds)

    return run
