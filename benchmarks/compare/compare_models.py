"""Times whole models on ndops, ONNX Runtime and OpenVINO, for docs/performance.md."""

from __future__ import annotations

import argparse
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from compare import draw, in_own_process
from engines import peak_operations, time_to_read
from runtimes import Runtime, with_ndops, with_onnx_runtime, with_openvino
from workloads import WORKLOADS, Measurement, Workload, measure

RUNTIMES: dict[str, Runtime] = {
    "ndops": with_ndops,
    "ONNX Runtime": with_onnx_runtime,
    "OpenVINO": with_openvino,
}
PEERS = list(RUNTIMES)[1:]


def measure_in_turns(workload: Workload, rounds: int) -> dict[str, Measurement]:
    """Each engine's best figures. Turns keep a slow spell of the machine from falling on one."""
    path = workload.file()
    turns = [
        {name: in_own_process(measure, workload, path, each) for name, each in RUNTIMES.items()}
        for _ in range(rounds)
    ]
    return {
        name: Measurement(
            min(turn[name].seconds for turn in turns),
            min(turn[name].first_seconds for turn in turns),
            min(turn[name].peak_bytes for turn in turns),
            turns[0][name].result,
        )
        for name in RUNTIMES
    }


def check(workload: Workload, measured: dict[str, Measurement]) -> None:
    reference = measured["ONNX Runtime"].result
    error = np.linalg.norm(measured["ndops"].result - reference) / np.linalg.norm(reference)
    if not error <= workload.tolerance:
        raise SystemExit(f"{workload.label}: ndops is {error:.2%} from ONNX Runtime's result")


def share_of_limit(workload: Workload, seconds: float, peak: float, library: Path) -> str:
    limits = {"peak": workload.operations / peak}
    if workload.weight_bytes:
        once = in_own_process(time_to_read, library, workload.weight_bytes)
        limits["bandwidth"] = workload.call_count * once
    name = max(limits, key=limits.__getitem__)
    return f"{limits[name] / seconds:.0%} of {name}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("filter", nargs="?", default="", help="a part of the workloads' labels")
    parser.add_argument("--rounds", type=int, default=2, help="the processes for each engine")
    parser.add_argument("--chart", type=Path, help="where to draw the ratios")
    options = parser.parse_args()

    workloads = [each for each in WORKLOADS if options.filter.lower() in each.label.lower()]
    if not workloads:
        parser.error("the workloads are " + "; ".join(each.label for each in WORKLOADS))
    library = options.build.resolve() / "lib/libmachine_limits.so"
    peak = in_own_process(peak_operations, library)

    peers = [f"× {peer}" for peer in PEERS]
    print_row("Workload", "ndops, ms", *peers, "Share of the limit", "First answer, ms", "Peak MB")
    print_row("---", *["--:"] * 6)
    ratios: dict[str, list[float]] = {peer: [] for peer in PEERS}
    for workload in workloads:
        measured = measure_in_turns(workload, options.rounds)
        check(workload, measured)
        seconds = measured["ndops"].seconds
        for peer in PEERS:
            ratios[peer].append(measured[peer].seconds / seconds)

        print_row(
            workload.label,
            f"{seconds * 1e3:.1f}",
            *(f"{values[-1]:.2f}" for values in ratios.values()),
            share_of_limit(workload, seconds, peak, library),
            " / ".join(f"{each.first_seconds * 1e3:.0f}" for each in measured.values()),
            " / ".join(f"{each.peak_bytes / 1e6:.0f}" for each in measured.values()),
        )

    means = [f"{geometric_mean(values):.2f}" for values in ratios.values()]
    print_row("Geometric mean", "", *means, "", "", "")
    print(f"\nThe last two columns are for {' / '.join(RUNTIMES)}.")
    print(f"The peak is {peak / 1e9:.0f} GFLOP/s in float32.")
    if options.chart:
        draw([each.label for each in workloads], ratios, options.chart)


if __name__ == "__main__":
    main()
