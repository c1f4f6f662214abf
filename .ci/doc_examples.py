"""Runs the code blocks of the README and the docs against an installed ndops.

Each page gets a folder with the example plugin's source, and its blocks run there in order:

    c, cpp    compiled and run if they have a main; other ones must be excerpts of the sources
    python    run, sharing their variables
    pycon     the same, and what they print is compared
    console   each `$ ` command is run, and what it prints is compared
    sh        the commands that use the installed ndops are run, not those that build it
"""

import contextlib
import doctest
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
USES_NDOPS = re.compile(r"^(?:ndops|cc|gcc|g\+\+|python3? -c) .*", re.MULTILINE)
COMPILERS = {"c": ("cc", "ndops-c"), "cpp": ("g++ -std=c++20", "ndops")}


def shell(command: str) -> str:
    return subprocess.check_output(["bash", "-ec", command], text=True)


def check_excerpt(code: str) -> None:
    sources = [path for name in ("examples", "ops", "src") for path in (ROOT / name).rglob("*.c*")]
    texts = [path.read_text() for path in sources if path.suffix in (".c", ".cpp")]
    if not any(code in text for text in texts):
        raise SystemExit(f"this has no main, and is no excerpt of the sources:\n{code}")


def run_program(language: str, code: str) -> None:
    compiler, package = COMPILERS[language]
    Path(f"main.{language}").write_text(code)
    shell(f"{compiler} main.{language} -o main $(pkg-config --cflags --libs {package}); ./main")


def run_doctest(code: str, variables: dict[str, Any]) -> None:
    test = doctest.DocTestParser().get_doctest(code, {}, "the block", None, 0)
    test.globs = variables
    if doctest.DocTestRunner().run(test, clear_globs=False).failed:
        raise SystemExit(1)


def run_console(code: str) -> None:
    for exchange in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        command, _, expected = exchange.partition("\n")
        if (printed := shell(command)) != expected:
            raise SystemExit(f"`{command}` printed:\n{printed}instead of:\n{expected}")


def run_block(language: str, code: str, variables: dict[str, Any]) -> None:
    match language:
        case "c" | "cpp" if "int main(" in code:
            run_program(language, code)
        case "c" | "cpp":
            check_excerpt(code)
        case "python":
            exec(code, variables)
        case "pycon":
            run_doctest(code, variables)
        case "console":
            run_console(code)
        case "sh":
            shell("\n".join(USES_NDOPS.findall(code.replace("\\\n", ""))))


def main() -> None:
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]:
        print(page.relative_to(ROOT), flush=True)
        variables: dict[str, Any] = {}
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            shutil.copy(ROOT / "examples/plugin/softshrink.cpp", folder)
            for language, code in BLOCK.findall(page.read_text()):
                run_block(language, code, variables)


if __name__ == "__main__":
    main()
