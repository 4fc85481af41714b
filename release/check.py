"""Installs archives and wheels as a user without Rust would, and runs the README's benchmark with each.

The games must be those of results/reference, so a pass also shows that this system plays the same games.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import licences
from workspace import ROOT, ReleaseError, make_venv, run

STRATEGIES = ["random", "adjacency-tactics", "parity-hunt", "monte-carlo"]
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", licences.FILE_NAME]


def check_licences(file: Path) -> None:
    if file.suffix == ".gz":
        with tarfile.open(file) as tar:
            sizes = {member.name: member.size for member in tar}
    else:
        with zipfile.ZipFile(file) as packed:
            sizes = {member.filename: member.file_size for member in packed.infolist()}
    present = {Path(name).name for name, size in sizes.items() if size > 0}
    for name in LICENCES:
        if name not in present:
            raise ReleaseError(f"{file} lacks {name}; build it with release/build.py")


def environment_without_rust() -> dict[str, str]:
    def has_rust(folder: str) -> bool:
        return any(shutil.which(name, path=folder) for name in ["cargo", "rustc"])

    folders = [folder for folder in os.get_exec_path() if not has_rust(folder)]
    return {**os.environ, "PATH": os.pathsep.join(folders)}


def install(file: Path, folder: Path, env: dict[str, str]) -> Path:
    """Returns the folder that holds the command."""
    if file.suffix != ".whl":
        shutil.unpack_archive(file, folder)
        return next(folder.iterdir())
    programs = make_venv(folder)
    run(programs / "pip", "install", "--quiet", "--only-binary=:all:", file, env=env)
    script = "import bship_bench as bb; print(bb.benchmark([lambda view, rng: view.unshot[0]], games=10))"
    run(programs / "python", "-X", "utf8", "-c", script, env=env)
    return programs


def distribution(run_folder: Path) -> list[bytes]:
    """The rows that count how many games each of our strategies finished in each number of shots."""
    rows = (run_folder / "distribution.csv").read_bytes().splitlines()
    return sorted(row for row in rows if row.split(b",")[0].decode() in STRATEGIES)


def check(file: Path) -> None:
    check_licences(file)
    env = environment_without_rust()
    with tempfile.TemporaryDirectory() as scratch:
        program = (
            install(file.resolve(), Path(scratch) / "installed", env) / "bship-bench"
        )
        out = Path(scratch) / "run"
        options = ["--strategies", ",".join(STRATEGIES), "--games", "10000"]
        run(program, *options, "--out", out, env=env)
        if distribution(out) != distribution(ROOT / "results" / "reference"):
            raise ReleaseError(f"{file} plays other games than results/reference")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="an archive or a wheel for this machine",
    )
    for file in parser.parse_args().files:
        try:
            check(file)
        except (ReleaseError, OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"error: {error}")
        except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
            sys.exit(f"error: {file} is not a whole archive or wheel: {error}")
        print(
            f"{file} has its licences, installs, and plays the reference run's games.",
            flush=True,
        )


if __name__ == "__main__":
    main()
