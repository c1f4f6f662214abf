import subprocess

import pytest


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the PATH's ndops in an empty folder. Gives its output, or with `fails` its error."""
    monkeypatch.chdir(tmp_path)

    def run(line, *words, fails=False, **options):
        words = ["ndops", *line.split(), *words]
        result = subprocess.run(words, capture_output=True, text=True, **options)
        assert result.returncode == (1 if fails else 0), result.stderr
        return result.stderr if fails else result.stdout

    return run
