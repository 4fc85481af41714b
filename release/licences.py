"""Collects the licences of the libraries in a release file, and adds them to wheels."""

import base64
import hashlib
import stat
import zipfile
from pathlib import Path

import workspace
from targets import Target
from workspace import output

FILE_NAME = "THIRD-PARTY-LICENSES.txt"
PREFIXES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")
# The options with which cargo selects each thing that a release contains.
PROGRAM = ["--package", "bship-bench"]
EXTENSION = ["--package", "bship-python", "--features", "extension"]


def third_party(selection: list[str], target: Target) -> bytes:
    """The licences of the selected package's crates. A text that several crates share stands once."""
    options = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    options += ["--locked", "--target", target.triple]
    tree = output("cargo", "tree", *selection, *options)
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}

    crates = []
    crates_by_text: dict[str, list[str]] = {}
    metadata = workspace.metadata("--all-features", "--filter-platform", target.triple)
    for package in metadata["packages"]:
        crate = f"{package['name']} v{package['version']}"
        if package["source"] is None or crate not in linked:
            continue
        crates.append(f"{crate}: {package['license']}")
        for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if file.is_file() and file.name.upper().startswith(PREFIXES):
                text = file.read_text(encoding="utf-8", errors="replace").strip()
                crates_by_text.setdefault(text, []).append(crate)

    heading = "bship-bench contains Rust's standard library (MIT OR Apache-2.0) and these crates."
    sections = [f"{heading}\n\n" + "\n".join(crates)]
    for text, owners in crates_by_text.items():
        sections.append(f"{'=' * 80}\n{', '.join(owners)}\n\n{text}")
    return ("\n\n".join(sections) + "\n").encode()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def add_to_wheel(wheel: Path, target: Target) -> None:
    """Adds the file where PEP 639 puts it. maturin takes licences only from files in the checkout."""
    with zipfile.ZipFile(wheel) as old:
        members = {member.filename: member for member in old.infolist()}
        contents = {name: old.read(name) for name in members}
    record = next(name for name in members if name.endswith(".dist-info/RECORD"))
    dist_info = record.removesuffix("/RECORD")

    contents[f"{dist_info}/licenses/{FILE_NAME}"] = third_party(EXTENSION, target)
    field = b"\nLicense-File: "
    metadata = f"{dist_info}/METADATA"
    added = field + FILE_NAME.encode() + field
    contents[metadata] = contents[metadata].replace(field, added, 1)
    del contents[record]
    lines = [record_line(name, content) for name, content in contents.items()]
    contents[record] = "".join([*lines, f"{record},,\n"]).encode()

    with zipfile.ZipFile(wheel, "w") as new:
        for name, content in contents.items():
            member = members.get(name) or new_member(name)
            new.writestr(member, content, zipfile.ZIP_DEFLATED)


def new_member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    return member
