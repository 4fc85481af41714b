"""What the release scripts know of the checkout, and how they run programs in it."""

import functools
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


class ReleaseError(Exception):
    """A failure whose message names the cause and the remedy."""


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    subprocess.run([str(word) for word in command], cwd=ROOT, env=env, check=True)


def output(*command: str | Path) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, cwd=ROOT, encoding="utf-8")


@functools.cache
def metadata(*options: str) -> Any:
    command = ["cargo", "metadata", "--locked", "--format-version", "1", *options]
    return json.loads(output(*command))


def version() -> str:
    packages = metadata("--no-deps")["packages"]
    versions = {package["name"]: package["version"] for package in packages}
    return str(versions["bship-bench"])


def target_folder() -> Path:
    return Path(metadata("--no-deps")["target_directory"])


def make_venv(folder: Path) -> Path:
    """Makes a virtual environment unless it exists, and returns its folder of programs."""
    programs = folder / ("Scripts" if sys.platform == "win32" else "bin")
    if not shutil.which("pip", path=programs):
        run(sys.executable, "-m", "venv", folder)
    return programs
