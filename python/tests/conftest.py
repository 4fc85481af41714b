import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs `bship-bench`, and returns what it printed."""

    def run(*arguments):
        words = [sys.executable, "-m", "bship_bench", *map(str, arguments)]
        return subprocess.run(
            words, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    return run
