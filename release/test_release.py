"""Tests of the release scripts that compile nothing. They pack target/debug/bship-bench, on Linux."""

import importlib.metadata
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

import archive
import check
import licences
import targets
import workspace
from workspace import ReleaseError

PROGRAM = workspace.target_folder() / "debug" / "bship-bench"


class ReleaseTest(unittest.TestCase):
    def folder(self) -> Path:
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder)
        return Path(folder)

    def pack(self, triple: str) -> Path:
        manuals = self.folder()
        archive.write_manuals(PROGRAM, manuals)
        return archive.pack(targets.TARGETS[triple], PROGRAM, manuals, self.folder())

    def test_an_archive_installs_and_plays_the_reference_games(self) -> None:
        check.check(self.pack("x86_64-unknown-linux-gnu"))

    def test_a_zip_has_one_folder_with_all_that_the_manual_lists(self) -> None:
        packed = self.pack("x86_64-pc-windows-gnu")
        folder = zipfile.Path(packed) / packed.stem
        for name in [
            "bship-bench.exe",
            "completions/_bship-bench.ps1",
            "man/bship-bench.1",
            "man/bship-bench-tournament.1",
            "docs/install.md",
            "bots/starter.py",
            "LICENSE-APACHE",
            "LICENSE-MIT",
        ]:
            self.assertTrue((folder / name).read_bytes(), name)
        texts = (folder / "THIRD-PARTY-LICENSES.txt").read_bytes()
        self.assertIn(b"\nwindows-sys v", texts)
        self.assertIn(b"Permission is hereby granted", texts)
        self.assertNotIn(b"proptest", texts)

    def test_a_wheel_gains_the_licences_of_the_extension(self) -> None:
        wheel = self.folder() / "a-1-py3-none-any.whl"
        metadata = "Name: a\nLicense-File: LICENSE-MIT\n\nThe description.\n"
        with zipfile.ZipFile(wheel, "w") as packed:
            packed.writestr("a-1.dist-info/METADATA", metadata)
            packed.writestr("a-1.dist-info/licenses/LICENSE-APACHE", "abc")
            packed.writestr("a-1.dist-info/licenses/LICENSE-MIT", "abc")
            packed.writestr("a-1.dist-info/RECORD", "")
        with self.assertRaisesRegex(ReleaseError, "lacks THIRD-PARTY-LICENSES.txt"):
            check.check(wheel)

        licences.add_to_wheel(wheel, targets.TARGETS["x86_64-unknown-linux-gnu"])
        check.check_licences(wheel)
        unpacked = self.folder()
        shutil.unpack_archive(wheel, unpacked, "zip")
        installed = importlib.metadata.Distribution.at(unpacked / "a-1.dist-info")
        declared = installed.metadata.get_all("License-File")
        self.assertEqual(declared, ["THIRD-PARTY-LICENSES.txt", "LICENSE-MIT"])
        recorded = {file.name: file for file in installed.files or []}
        self.assertEqual(
            recorded["METADATA"].size, len(recorded["METADATA"].read_binary())
        )
        self.assertIn(
            "\npyo3 v", recorded["THIRD-PARTY-LICENSES.txt"].read_text("utf-8")
        )
        # The SHA-256 of "abc" from FIPS 180, in URL-safe Base64 without padding.
        line = "LICENSE-MIT,sha256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0,3\n"
        self.assertIn(line, recorded["RECORD"].read_text())

    def test_sha256sum_reads_the_checksums(self) -> None:
        folder = self.folder()
        (folder / "a.zip").write_text("a")
        archive.write_checksums(folder)
        command = ["sha256sum", "--check", "--strict", "SHA256SUMS"]
        self.assertEqual(subprocess.check_output(command, cwd=folder), b"a.zip: OK\n")

    def test_a_program_for_a_newer_glibc_is_refused(self) -> None:
        with self.assertRaisesRegex(ReleaseError, r"needs glibc 2\.\d\d"):
            targets.check_glibc(PROGRAM)

    def test_glibc_versions_are_compared_as_numbers(self) -> None:
        program = self.folder() / "program"
        program.write_bytes(b"\0GLIBC_2.2.5\0GLIBC_2.9\0GLIBC_2.17\0")
        targets.check_glibc(program)
        program.write_bytes(b"\0GLIBC_2.9\0GLIBC_2.18\0")
        with self.assertRaisesRegex(ReleaseError, "needs glibc 2.18"):
            targets.check_glibc(program)

    def test_a_target_is_skipped_only_if_it_was_not_named(self) -> None:
        chosen, skipped = targets.choose([])
        self.assertIn(targets.host(), [target.triple for target in chosen])
        self.assertIn("x86_64-pc-windows-msvc:", " ".join(skipped))
        with self.assertRaisesRegex(
            ReleaseError, "cannot build x86_64-pc-windows-msvc"
        ):
            targets.choose([targets.host(), "x86_64-pc-windows-msvc"])
        with self.assertRaisesRegex(ReleaseError, "no target linux; choose from"):
            targets.choose(["linux"])


if __name__ == "__main__":
    unittest.main()
