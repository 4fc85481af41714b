"""Packs a built program with its completions, man pages, manual and licences."""

import hashlib
import shutil
import tarfile
import tempfile
from pathlib import Path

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
LICENCE_PREFIXES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def write_manuals(program: Path, folder: Path) -> None:
    """Writes the completions and the man pages, which are the same for every target."""
    output(program, "man", "--out", folder / "man")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        script = output(program, "completions", shell)
        (folder / "completions" / name).write_bytes(script.encode())


def third_party_licences(target: Target) -> str:
    """The licences of the crates in the program. A text that several crates share stands once."""
    options = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    options += ["--locked", "--package", "bship-bench", "--target", target.triple]
    tree = output("cargo", "tree", *options)
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}

    crates = []
    crates_by_text: dict[str, list[str]] = {}
    for package in workspace.metadata("--filter-platform", target.triple)["packages"]:
        crate = f"{package['name']} v{package['version']}"
        if package["source"] is None or crate not in linked:
            continue
        crates.append(f"{crate}: {package['license']}")
        for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if file.is_file() and file.name.upper().startswith(LICENCE_PREFIXES):
                text = file.read_text(encoding="utf-8", errors="replace").strip()
                crates_by_text.setdefault(text, []).append(crate)

    heading = "bship-bench contains Rust's standard library (MIT OR Apache-2.0) and these crates."
    sections = [f"{heading}\n\n" + "\n".join(crates)]
    for text, owners in crates_by_text.items():
        sections.append(f"{'=' * 80}\n{', '.join(owners)}\n\n{text}")
    return "\n\n".join(sections) + "\n"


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
        licences = third_party_licences(target)
        (folder / "THIRD-PARTY-LICENSES.txt").write_bytes(licences.encode())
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
