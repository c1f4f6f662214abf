"""Compiles libnd4j's own op sources, unchanged, as plugins that take over the built-in ops.

The results would be the same if the built-in ops ran, so gcov must show that the plugins' did.
pkg-config must find an installed ndops.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

X = np.array([-2.0, -0.5, 0.25, 4.0])
GRAD = np.array([1.0, 2.0, 3.0, 4.0])
SCALE, ALPHA = 1.0507009873554805, 1.6732632423543772
NORM = np.sqrt(X @ X + GRAD @ GRAD)

# For each sample, its ops: name, inputs, float arguments, expected outputs.
CALLS: dict[str, list[tuple[str, list[Any], list[float], list[Any]]]] = {
    "selu": [
        ("selu", [X], [], [SCALE * np.where(X > 0, X, ALPHA * np.expm1(X))]),
        ("selu_bp", [X, GRAD], [], [GRAD * SCALE * np.where(X > 0, 1, ALPHA * np.exp(X))]),
    ],
    "identity": [("identity", [X], [], [X]), ("identity_bp", [X, GRAD], [], [GRAD])],
    "clip_by_value": [("clipbyvalue", [X], [-1, 1], [X.clip(-1, 1)])],
    "clip_by_global_norm": [("clip_by_global_norm", [X, GRAD], [1], [X / NORM, GRAD / NORM, NORM])],
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_results(shared: Path, plugin: Path) -> None:
    sys.path.append(str(shared / "conformance"))
    nativeops = __import__("nativeops")
    folder = output_of("pkg-config", "--variable=libdir", "ndops").strip()
    library = nativeops.Library(f"{folder}/libndops.so")

    library.c.ndops_load_plugin.restype = ctypes.c_void_p
    if library.c.ndops_load_plugin(os.fsencode(plugin), 1) is not None:
        sys.exit(f"{plugin.name} did not load")

    for op, inputs, floats, expected in CALLS[plugin.stem]:
        arrays = [nativeops.Array("float64", values) for values in inputs]
        outputs = library.run({"op": op, "t": floats}, arrays)
        for output, values in zip(outputs, expected, strict=True):
            np.testing.assert_allclose(output.values(), values, rtol=1e-12, err_msg=op)


def functions_that_ran(counts: Path) -> set[str]:
    report = json.loads(output_of("gcov", "--json-format", "--stdout", counts))
    functions = [function for file in report["files"] for function in file["functions"]]
    return {function["demangled_name"] for function in functions if function["execution_count"]}


def check_sample(shared: Path, source: Path, folder: Path) -> None:
    plugin = folder / f"{source.stem}.so"
    flags = ["-std=c++20", *shlex.split(output_of("pkg-config", "--cflags", "--libs", "ndops"))]
    output_of("g++", "-shared", "-fPIC", "--coverage", source, "-o", plugin, *flags)

    # In a process of its own, since the counts are written when that ends.
    output_of(sys.executable, __file__, shared, "--run", plugin)
    ran = functions_that_ran(next(folder.glob(f"{plugin.name}*.gcda")))

    for op, *_ in CALLS[source.stem]:
        if not any(f"::{op}_op::validateAndExecute" in name for name in ran):
            sys.exit(f"the body of {op} in {source.name} did not run")
        print(f"passed: {op} of {source.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds dialect-samples/")
    parser.add_argument("--run", type=Path, help="only load this plugin and check its results")
    options = parser.parse_args()

    if options.run:
        check_results(options.shared, options.run)
        return
    with tempfile.TemporaryDirectory() as folder:
        for name in CALLS:
            source = options.shared.resolve() / "dialect-samples" / f"{name}.cpp"
            check_sample(options.shared, source, Path(folder))


if __name__ == "__main__":
    main()
