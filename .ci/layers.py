"""Checks every #include against the table of folders in docs/architecture.md.

A folder may use those that its row names, and all that they may use. Any may use the installed
headers, but for those of the op author's API, which `ndops/op.h` stands for in the table.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROW = re.compile(r"^\| `(\S+/)` \|.*\|(.*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
OP_API = re.compile(r"include/ndops/(op|op_(?!numbers)\w+|context|declarable_op)\.h")
FAMILY = "ops/FAMILY/"


def read_table() -> dict[str, set[str]]:
    """A row may name only folders above it, so the layers have no cycle."""
    allowed: dict[str, set[str]] = {"ndops/op.h": set()}
    for folder, uses in ROW.findall((ROOT / "docs/architecture.md").read_text()):
        named = set(re.findall(r"`(\S+)`", uses))
        if unknown := named - allowed.keys():
            sys.exit(f"the row of {folder} names {', '.join(unknown)}, which no row above has")
        allowed[folder] = named.union(*(allowed[each] for each in named))
    return allowed


def folder_of(path: str, table: dict[str, set[str]]) -> str | None:
    listed = (folder for folder in table if path.startswith(folder))
    return next(listed, FAMILY if path.startswith("ops/") else None)


def resolve(name: str, source: str) -> str | None:
    """None for a header that the build writes."""
    for base in ("include", "include/ndops/dialect", "src", "", Path(source).parent):
        if (ROOT / base / name).is_file():
            return str(Path(base) / name)
    return None


def may_include(source: str, header: str, table: dict[str, set[str]]) -> bool:
    own, other = folder_of(source, table), folder_of(header, table)
    if own is None or own == "include/":
        return own == other
    if other == "include/":
        return not OP_API.fullmatch(header) or "ndops/op.h" in table[own]
    if own == other == FAMILY:
        return Path(source).parent == Path(header).parent
    return own == other or other in table[own]


def main() -> None:
    table = read_table()
    patterns = ["*.c", "*.cpp", "*.h", ":!tests", ":!benchmarks", ":!examples", ":!cmake"]
    sources = subprocess.check_output(["git", "ls-files", *patterns], cwd=ROOT, text=True).split()

    faults = []
    for source in sources:
        for name in INCLUDE.findall((ROOT / source).read_text()):
            header = resolve(name, source)
            if header is not None and not may_include(source, header, table):
                faults.append(f"{source} may not include {header}")
            elif source.startswith("ops/") and "/" not in name:
                faults.append(f"{source} must name {name} from the root")
    if faults:
        sys.exit("\n".join([*faults, "See the table in docs/architecture.md."]))


if __name__ == "__main__":
    main()
