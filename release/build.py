"""Builds the release files into target/dist: archives, wheels, the browser page and checksums.

It needs Rust and git, and installs maturin and Zig from PyPI into target/dist-tools.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import archive
import licences
import targets
import workspace
from targets import Target
from workspace import ReleaseError, run


def install_tools(folder: Path) -> dict[str, str]:
    """Returns the environment in which the tools are found."""
    programs = workspace.make_venv(folder)
    requirements = workspace.ROOT / "release" / "requirements.txt"
    run(programs / "pip", "install", "--quiet", "--requirement", requirements)
    return {
        **os.environ,
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "CARGO_INCREMENTAL": "0",
        "CARGO_ZIGBUILD_CACHE_DIR": str(folder / "linkers"),
        "MACOSX_DEPLOYMENT_TARGET": targets.OLDEST_MACOS,
        # Without this, the program needs Microsoft's C runtime to be installed.
        "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS": "-C target-feature=+crt-static",
    }


def build_program(target: Target, env: dict[str, str]) -> Path:
    subcommand = "zigbuild" if target.needs_zig else "build"
    suffix = f".{targets.OLDEST_GLIBC}" if target.system == "linux" else ""
    # Naming the extension gives each dependency the features that it has in the wheel, so
    # that the wheel reuses what is compiled here.
    packages = ["-p", "bship-bench", "-p", "bship-python"]
    options = ["--features", "bship-python/extension", "--bin", "bship-bench"]
    options += ["--locked", "--release", "--target", target.triple + suffix]
    run(cargo_for(target, env), subcommand, *packages, *options, env=env)
    program = workspace.target_folder() / target.triple / "release" / target.program
    if target.system == "linux":
        targets.check_glibc(program)
    return program


def cargo_for(target: Target, env: dict[str, str]) -> str:
    return tool("cargo-zigbuild" if target.needs_zig else "cargo", env)


def tool(name: str, env: dict[str, str]) -> str:
    # Windows looks for a program on its parent's PATH, not on the one given to it.
    return shutil.which(name, path=env["PATH"]) or name


def build_wheel(target: Target, out: Path, env: dict[str, str]) -> None:
    options = ["--locked", "--release", "--target", target.triple]
    if target.system == "linux":
        options += ["--compatibility", "manylinux2014", "--auditwheel", "check"]
    if target.needs_zig:
        options.append("--zig")
        env = {**env, **zig_linker(target, env)}
    earlier = set(out.iterdir())
    run(tool("maturin", env), "build", *options, "--out", out, env=env)
    (wheel,) = set(out.iterdir()) - earlier
    licences.add_to_wheel(wheel, target)


def zig_linker(target: Target, env: dict[str, str]) -> dict[str, str]:
    """Names the script that linked the program. With maturin's own, cargo compiles everything again."""
    cache = Path(env["CARGO_ZIGBUILD_CACHE_DIR"])
    scripts = list(cache.rglob(f"zigcc-{target.triple}*"))
    if len(scripts) != 1:
        return {}
    name = target.triple.upper().replace("-", "_")
    return {f"CARGO_TARGET_{name}_LINKER": str(scripts[0])}


def build_page(out: Path) -> None:
    run("sh", "web/build")
    page = out / f"bship-bench-{workspace.version()}.html"
    shutil.copyfile(workspace.target_folder() / "battleship.html", page)


def runnable_program(programs: dict[Target, Path]) -> Path:
    """The completions and man pages are printed by a program that runs on this machine."""
    for target, program in programs.items():
        if target.triple == targets.host():
            return program
    run("cargo", "build", "--locked", "--bin", "bship-bench")
    return workspace.target_folder() / "debug" / "bship-bench"


def build(chosen: list[Target]) -> Path:
    out = workspace.target_folder() / "dist"
    # The checksums must not vouch for a file of an earlier build.
    if out.exists():
        shutil.rmtree(out)
    out.mkdir(parents=True)

    native = [target for target in chosen if target != targets.PAGE]
    if native:
        env = install_tools(workspace.target_folder() / "dist-tools")
        programs = {}
        for target in native:
            shutil.rmtree(env["CARGO_ZIGBUILD_CACHE_DIR"], ignore_errors=True)
            programs[target] = build_program(target, env)
            build_wheel(target, out, env)
        with tempfile.TemporaryDirectory() as manuals:
            archive.write_manuals(runnable_program(programs), Path(manuals))
            for target, program in programs.items():
                archive.pack(target, program, Path(manuals), out)
    if targets.PAGE in chosen:
        build_page(out)
    archive.write_checksums(out)
    return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help=f"any of {', '.join(targets.TARGETS)}; the last is the browser page. "
        "The default is each one that this machine can build",
    )
    try:
        chosen, skipped = targets.choose(parser.parse_args().targets)
        out = build(chosen)
    except (ReleaseError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    print(f"\nThe release files are in {out}:")
    for file in sorted(out.iterdir()):
        print(f"  {file.name}")
    for reason in skipped:
        print(f"Not built: {reason}")


if __name__ == "__main__":
    main()
