import subprocess
from pathlib import Path

import pytest

import ndops


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    """The example plugin, compiled against the Python package's own headers."""
    source = Path(__file__).parents[1] / "examples/plugin/softshrink.cpp"
    library = tmp_path_factory.mktemp("plugin") / "libsoftshrink.so"
    command = ["g++", "-shared", "-fPIC", source, "-o", library, *ndops.plugin_flags()]
    subprocess.run(command, check=True)
    return library
