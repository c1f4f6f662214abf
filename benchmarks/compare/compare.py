"""Times ndops, PyTorch and libnd4j in one run, and prints the table of docs/performance.md."""

from __future__ import annotations

import argparse
import multiprocessing
import os
import subprocess
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, TypeVar

import numpy as np
from cases import CASES
from engines import Timing, least_times, time_library, time_torch

Result = TypeVar("Result")
ROUNDS = 3


def in_own_process(function: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def fetch_libnd4j(folder: Path) -> Path:
    """The quickest released build that this processor runs, with the libraries that it needs."""
    vectors = "avx512" if "avx512f" in Path("/proc/cpuinfo").read_text() else "avx2"
    library = folder / "libnd4jcpu.so"
    if not library.exists():
        for artifact in (
            "org.bytedeco:openblas:0.3.19-1.5.7:jar:linux-x86_64",
            f"org.nd4j:nd4j-native:1.0.0-M2.1:jar:linux-x86_64-onednn-{vectors}",
        ):
            command = [
                "mvn",
                "-q",
                "dependency:copy",
                f"-Dartifact={artifact}",
                f"-DoutputDirectory={folder}",
            ]
            subprocess.run(command, check=True)
        for jar in map(zipfile.ZipFile, folder.glob("*.jar")):
            for member in jar.namelist():
                name = Path(member).name
                if name.startswith(("libnd4jcpu", "libopenblas.", "libgfortran", "libquadmath")):
                    (folder / name).write_bytes(jar.read(member))
    return library


def measure(ndops: Path, libnd4j: Path) -> dict[str, list[Timing]]:
    """The engines take turns, so that a slow spell of the machine does not fall on one alone."""
    engines: dict[str, Callable[[], list[Timing]]] = {
        "ndops": lambda: in_own_process(time_library, ndops),
        "PyTorch": lambda: in_own_process(time_torch),
        "libnd4j": lambda: in_own_process(time_library, libnd4j),
    }
    rounds = [{name: run() for name, run in engines.items()} for _ in range(ROUNDS)]
    return {
        name: [
            min(timings, key=lambda timing: timing.seconds)
            for timings in zip(*(each[name] for each in rounds), strict=True)
        ]
        for name in engines
    }


def draw(labels: list[str], ratios: dict[str, list[float]], path: Path) -> None:
    plt = import_module("matplotlib.pyplot")
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ndops"})
    figure, axes = plt.subplots(figsize=(8, 1.25 + len(labels) / 4), layout="constrained")

    for (peer, values), marker in zip(ratios.items(), "oD", strict=True):
        axes.plot(values, labels, marker, label=f"against {peer}")
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="times as fast as the other library")
    axes.xaxis.set_major_formatter("{x:g}")
    if max(map(max, ratios.values())) < 10:
        axes.xaxis.set_minor_formatter("{x:g}")
    axes.grid(axis="y", alpha=0.3)
    axes.invert_yaxis()
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument(
        "--libnd4j", type=Path, help="a libnd4jcpu.so; by default Maven fetches one"
    )
    parser.add_argument("--chart", type=Path, help="where to draw the ratios")
    options = parser.parse_args()
    build = options.build.resolve()

    # PyTorch allocates each result. Keeping freed memory spares it the page faults.
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(1 << 34))
    timings = measure(
        build / "lib/libndops.so", options.libnd4j or fetch_libnd4j(build / "libnd4j")
    )
    ours = timings.pop("ndops")
    for case, own, reference in zip(CASES, ours, timings["PyTorch"], strict=True):
        tolerance = 1e-4 * np.abs(reference.result).max()
        np.testing.assert_allclose(own.result, reference.result, atol=tolerance, err_msg=case.label)

    ratios = {
        peer: [other.seconds / own.seconds for own, other in zip(ours, theirs, strict=True)]
        for peer, theirs in timings.items()
    }
    sizes = [timing.result.nbytes for timing in ours]
    limits, peak = in_own_process(least_times, build / "lib/libmachine_limits.so", sizes)

    print("| Op | ndops, µs | × PyTorch | × libnd4j | Share of the limit |\n|---|--:|--:|--:|--:|")
    for case, own, limit, *peers in zip(CASES, ours, limits, *ratios.values(), strict=True):
        share = f"{limit / own.seconds:.0%} of {'peak' if case.operations else 'memcpy'}"
        cells = [case.label, f"{own.seconds * 1e6:.0f}", *(f"{peer:.2f}" for peer in peers), share]
        print(f"| {' | '.join(cells)} |")
    means = " | ".join(f"{geometric_mean(values):.1f}" for values in ratios.values())
    medians = " | ".join(f"{median(values):.1f}" for values in ratios.values())
    print(f"| Geometric mean of the {len(CASES)} | | {means} | |\n| Median | | {medians} | |")
    print(f"\nThe peak is {peak / 1e9:.0f} GFLOP/s.")

    if options.chart:
        draw([case.label for case in CASES], ratios, options.chart)


if __name__ == "__main__":
    main()
