"""Writes ONNX's node tests to a folder, as seeds for model_fuzzer.

Each is written twice: as it is, and with its inputs stored as weights, so that their values are
mutated too.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from onnx import TensorProto, numpy_helper
from onnx.backend.test.loader import load_model_tests

MOST_BYTES = 8192


def store_inputs(model, values):
    for port, value in zip(model.graph.input, values, strict=False):
        if isinstance(value, np.ndarray | np.generic):
            value = numpy_helper.from_array(np.asarray(value))
        if isinstance(value, TensorProto):
            model.graph.initializer.append(value)
            model.graph.initializer[-1].name = port.name


def write(model, path):
    if model.ByteSize() <= MOST_BYTES:
        path.write_bytes(model.SerializeToString())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    warnings.simplefilter("ignore")
    for case in load_model_tests(kind="node"):
        write(case.model, folder / case.name)
        store_inputs(case.model, case.data_sets[0][0])
        write(case.model, folder / f"{case.name}_stored")


if __name__ == "__main__":
    main()
