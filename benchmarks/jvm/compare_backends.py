"""Times Programs.java on ndops and on the stock backend, and prints the table of docs/jvm.md."""

import argparse
import math
import os
import subprocess
from pathlib import Path
from statistics import geometric_mean, median

SOURCE = Path(__file__).with_name("Programs.java")


def fetch_stock_jars(folder: Path) -> list[Path]:
    """The quickest released build that this processor runs."""
    vectors = "avx512" if "avx512f" in Path("/proc/cpuinfo").read_text() else "avx2"
    for artifact in (
        "org.bytedeco:openblas:0.3.19-1.5.7:jar:linux-x86_64",
        f"org.nd4j:nd4j-native:1.0.0-M2.1:jar:linux-x86_64-onednn-{vectors}",
    ):
        options = [f"-Dartifact={artifact}", f"-DoutputDirectory={folder}"]
        subprocess.run(["mvn", "-q", "dependency:copy", *options], check=True)
    return sorted(folder.glob("*.jar"))


def run_programs(class_path: list[Path], *arguments: str) -> list[str]:
    options = ["-Xms1g", "-Xmx4g", "-Dfile.encoding=UTF-8", "-cp", ":".join(map(str, class_path))]
    return subprocess.check_output(
        ["java", *options, "Programs", *arguments],
        text=True,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    ).splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, after `make jvm`")
    parser.add_argument("--seconds", default="5", help="for each program and backend")
    options = parser.parse_args()

    work = options.build.resolve() / "jvm/benchmark"
    ours = [work, *sorted(work.parent.glob("lib/*.jar"))]
    stock = [jar for jar in ours if not jar.name.startswith("nd4j-ndops")] + fetch_stock_jars(work)
    compiler = ["javac", "-encoding", "UTF-8", "-proc:none", "-cp", ":".join(map(str, ours))]
    subprocess.run([*compiler, "-d", str(work), str(SOURCE)], check=True)

    print("| Program | Stock, ms | ndops, ms | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    for name in run_programs(ours):
        results, times = [], []
        for class_path, expected in ((stock, "CpuBackend"), (ours, "NdopsBackend")):
            backend, result, time = run_programs(class_path, name, options.seconds)[-1].split()
            if backend != expected:
                raise SystemExit(f"{backend} ran in place of {expected}")
            results.append(float(result))
            times.append(float(time))

        if not math.isclose(results[0], results[1], rel_tol=0.01):
            raise SystemExit(f"{name}: the results {results} differ")
        ratios.append(times[0] / times[1])
        print(f"| {name} | {times[0]:.1f} | {times[1]:.1f} | {ratios[-1]:.1f} |", flush=True)

    print(f"| Geometric mean of the {len(ratios)} | | | {geometric_mean(ratios):.1f} |")
    print(f"| Median | | | {median(ratios):.1f} |")


if __name__ == "__main__":
    main()
