"""Packs a built program with its completions, man pages, manual and licences."""

import hashlib
import shutil
import tarfile
import tempfile
from pathlib import Path

import licences
import workspace
from targets import Target
from workspace import ROOT, output

# Each shell looks for its own name of file.
COMPLETIONS = {
    "bash": "bship-bench.bash",
    "elvish": "bship-bench.elv",
    "fish": "bship-bench.fish",
    "powershell": "_bship-bench.ps1",
    "zsh": "_bship-bench",
}
DOCUMENTS = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"]
# The manual's commands name these, and whoever has an archive has no checkout.
SAMPLES = ["bots", "configs", "examples", "harnesses"]


def write_manuals(program: Path, folder: Path) -> None:
    """Writes the completions and the man pages, which are the same for every target."""
    output(program, "man", "--out", folder / "man")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        script = output(program, "completions", shell)
        (folder / "completions" / name).write_bytes(script.encode())


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Hides the builder's user name and umask."""
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def pack(target: Target, program: Path, manuals: Path, out: Path) -> Path:
    name = f"bship-bench-{workspace.version()}-{target.triple}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / name
        shutil.copytree(manuals, folder)
        shutil.copy(program, folder / target.program)
        texts = licences.third_party(licences.PROGRAM, target)
        (folder / licences.FILE_NAME).write_bytes(texts)
        tracked = output("git", "ls-files", "-z", *DOCUMENTS, *SAMPLES)
        for file in tracked.split("\0")[:-1]:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, folder / file)

        if target.system == "win32":
            return Path(shutil.make_archive(str(out / name), "zip", scratch, name))
        path = out / f"{name}.tar.gz"
        with tarfile.open(path, "w:gz", compresslevel=6) as tar:
            tar.add(folder, name, filter=without_owner)
        return path


def write_checksums(folder: Path) -> None:
    """Writes SHA256SUMS, in the format that `sha256sum --check` reads."""
    lines = [
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n"
        for file in sorted(folder.iterdir())
    ]
    (folder / "SHA256SUMS").write_bytes("".join(lines).encode())
