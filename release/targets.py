"""The systems that a release is built for, and which of them this machine can build."""

import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from workspace import ReleaseError, output

# The glibc of manylinux2014.
OLDEST_GLIBC = "2.17"
OLDEST_MACOS = "11.0"


@dataclass(frozen=True)
class Target:
    triple: str
    # As `sys.platform` spells it.
    system: str

    @property
    def program(self) -> str:
        return "bship-bench.exe" if self.system == "win32" else "bship-bench"

    @property
    def needs_zig(self) -> bool:
        """Zig links against an old glibc, and for macOS without Apple's tools."""
        if self.system == "darwin":
            return sys.platform != "darwin"
        return self.system == "linux"

    def obstacle(self) -> str | None:
        """Why this machine cannot build the target, if it cannot."""
        if self.triple.endswith("-msvc") != (sys.platform == "win32"):
            return "on Windows only x86_64-pc-windows-msvc is built, and it is built nowhere else"
        library = output("rustc", "--print", "target-libdir", "--target", self.triple)
        if not Path(library.strip()).is_dir():
            return f"Rust lacks the target; run: rustup target add {self.triple}"
        mingw = "x86_64-w64-mingw32-gcc"
        if self.triple.endswith("-windows-gnu") and not shutil.which(mingw):
            return f"{mingw} is not on the PATH; install MinGW-w64"
        return None


PAGE = Target("wasm32-unknown-unknown", "browser")
TARGETS = {
    target.triple: target
    for target in [
        Target("x86_64-unknown-linux-gnu", "linux"),
        Target("aarch64-unknown-linux-gnu", "linux"),
        Target("aarch64-apple-darwin", "darwin"),
        Target("x86_64-apple-darwin", "darwin"),
        Target("x86_64-pc-windows-gnu", "win32"),
        Target("x86_64-pc-windows-msvc", "win32"),
        PAGE,
    ]
}


def host() -> str:
    return output("rustc", "--print", "host-tuple").strip()


def choose(names: list[str]) -> tuple[list[Target], list[str]]:
    """The targets to build, and why the others are skipped. A named target is never skipped."""
    chosen = []
    skipped = []
    for name in dict.fromkeys(names or TARGETS):
        if name not in TARGETS:
            raise ReleaseError(f"no target {name}; choose from {', '.join(TARGETS)}")
        if obstacle := TARGETS[name].obstacle():
            skipped.append(f"{name}: {obstacle}")
        else:
            chosen.append(TARGETS[name])
    if not chosen or (names and skipped):
        raise ReleaseError("\n".join(f"cannot build {reason}" for reason in skipped))
    return chosen, skipped


def check_glibc(program: Path) -> None:
    """Refuses a program whose table of symbol versions names a newer glibc than we promise."""

    def numbers(version: str) -> list[int]:
        return [int(number) for number in version.split(".")]

    found = re.findall(rb"\0GLIBC_(\d+(?:\.\d+)+)(?=\0)", program.read_bytes())
    versions = [version.decode() for version in found]
    newest = max(versions, key=numbers, default=OLDEST_GLIBC)
    if numbers(newest) > numbers(OLDEST_GLIBC):
        raise ReleaseError(
            f"{program} needs glibc {newest}, not {OLDEST_GLIBC}; "
            "remove any linker that your cargo config or environment sets"
        )
