"""Ops of one's own."""

import os
import sys
from pathlib import Path

from . import _core, _functions


def load_plugin(path: str | os.PathLike[str], *, take_over: bool = False) -> None:
    """Loads a shared library of ops for good. With `take_over` they may replace present ones."""
    _core.load_plugin(os.fsencode(path), take_over)
    if take_over:
        for name in _functions.forget_functions():
            vars(sys.modules["ndops"]).pop(name, None)


def plugin_flags() -> list[str]:
    """The compiler's flags for a plugin, from the headers and the library in this package."""
    package = Path(_core.__file__).parent
    return [
        "-std=c++20",
        f"-I{package / 'include'}",
        f"-I{package / 'include/ndops/dialect'}",
        *map(str, package.glob("lib/libndops.so.*")),
    ]
