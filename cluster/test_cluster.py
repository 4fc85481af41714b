# Dask leaves its constructors without annotations.
# mypy: allow-untyped-calls
"""Each way to run on a cluster gives the bytes of a plain run. `.ci/cluster` runs these."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil
from distributed import LocalCluster

HERE = Path(__file__).resolve().parent
BINARY = HERE.parent / os.environ.get("BSHIP_BENCH", "target/debug/bship-bench")
DRIVER = [sys.executable, str(HERE / "run_on_dask.py"), "--binary", str(BINARY)]
TABLES = ["games.csv", "summary.csv", "distribution.csv", "head_to_head.csv"]
QUICK = ["--strategies", "random,parity-hunt", "--games", "1001", "--seed", "7"]
SLOW = ["--strategies", "random,monte-carlo:samples=100", "--games", "1200"]
ENDLESS = ["--strategies", "monte-carlo", "--games", "1000000", "--shards", "1"]
# Only ends a test that would hang.
PATIENCE = 120

Found = TypeVar("Found")


def wait_for(find: Callable[[], Found | None], driver: subprocess.Popen[str]) -> Found:
    deadline = time.monotonic() + PATIENCE
    while driver.poll() is None and time.monotonic() < deadline:
        if found := find():
            return found
        time.sleep(0.02)
    driver.terminate()
    raise AssertionError(f"it never happened:\n{driver.communicate()[0]}")


def find_a_shard(parent: psutil.Process) -> psutil.Process | None:
    """A bship-bench that a worker is running. The driver's own trial is not quiet."""
    for child in parent.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if {"--shard", "--quiet"} <= set(child.cmdline()):
                return child
    return None


def freeze_a_shard(worker: psutil.Process) -> psutil.Process | None:
    """Stops the bship-bench that this worker is running, so that its shard cannot finish."""
    with suppress(psutil.NoSuchProcess):
        if shard := find_a_shard(worker):
            shard.suspend()
            if shard.status() == psutil.STATUS_STOPPED:
                return shard
    return None


class ClusterTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *command: str, **environment: str) -> subprocess.Popen[str]:
        path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env={**os.environ, "PATH": path, **environment},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.addCleanup(process.terminate)
        return process

    def finish(self, process: subprocess.Popen[str], status: int = 0) -> str:
        output, _ = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, output)
        return output

    def assert_as_plain_run(self, arguments: list[str], files: list[str]) -> None:
        self.finish(self.start("bship-bench", *arguments, "--out", "plain"))
        for name in files:
            plain, merged = (self.folder / run / name for run in ("plain", "merged"))
            self.assertTrue(
                plain.read_bytes() == merged.read_bytes(), f"{name} differs"
            )

    def cluster(self, workers: int) -> LocalCluster:
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        )
        self.addCleanup(cluster.close)
        return cluster

    def test_a_killed_worker_loses_no_game(self) -> None:
        cluster = self.cluster(workers=2)
        address = cluster.scheduler_address
        driver = self.start(*DRIVER, *SLOW, "--scheduler", address, "--out", "merged")
        worker = psutil.Process(cluster.workers[0].pid)
        shard = wait_for(lambda: freeze_a_shard(worker), driver)
        worker.kill()
        with suppress(psutil.NoSuchProcess):
            shard.kill()
        self.finish(driver)
        self.assert_as_plain_run(SLOW, TABLES)
        self.assertFalse((self.folder / "merged.shards").exists())

    def test_the_local_cluster_listens_on_loopback_and_resumes(self) -> None:
        command = [
            *DRIVER,
            *SLOW,
            "--workers",
            "2",
            "--shards",
            "12",
            "--out",
            "merged",
        ]
        driver = self.start(*command)
        wait_for(lambda: any(self.folder.glob("merged.shards/[0-9]*")), driver)
        family = [psutil.Process(driver.pid), *psutil.Process(driver.pid).children()]
        sockets = [socket for process in family for socket in process.net_connections()]
        hosts = {
            socket.laddr[0] for socket in sockets if socket.status == psutil.CONN_LISTEN
        }
        self.assertEqual(hosts, {"127.0.0.1"})
        driver.send_signal(signal.SIGTERM)
        self.finish(driver, status=130)

        self.assertIn("add --resume", self.finish(self.start(*command), status=2))
        other_seed = self.start(*command, "--resume", "--seed", "1")
        self.assertIn("other settings (seed)", self.finish(other_seed, status=2))
        self.assertLess(
            self.finish(self.start(*command, "--resume")).count("is back"), 12
        )
        self.assert_as_plain_run(SLOW, TABLES)

    def test_workers_need_none_of_the_drivers_files(self) -> None:
        inputs = self.folder / "inputs"
        inputs.mkdir()
        layouts = self.finish(self.start("bship-bench", "layouts", "--games", "9"))
        (inputs / "fleets.txt").write_text(layouts)
        config = 'strategies = ["random", "density"]\nlayouts = "fleets.txt"\nrecord = true\n'
        (inputs / "run.toml").write_text(config)
        arguments = ["--config", "inputs/run.toml"]

        cluster = self.cluster(workers=0)
        address = cluster.scheduler_address
        driver = self.start(
            *DRIVER, *arguments, "--scheduler", address, "--out", "merged"
        )
        assert driver.stdout is not None
        self.assertTrue(any("Waiting for a worker" in line for line in driver.stdout))
        hidden = inputs.rename(self.folder / "hidden")
        cluster.scale(1)
        self.finish(driver)
        hidden.rename(inputs)
        self.assert_as_plain_run(arguments, [*TABLES, "records.jsonl", "layouts.txt"])

    def start_endless(self, *more: str) -> tuple[subprocess.Popen[str], psutil.Process]:
        driver = self.start(*DRIVER, *ENDLESS, *more, "--out", "merged")
        return driver, wait_for(lambda: find_a_shard(psutil.Process()), driver)

    def assert_ends(self, shard: psutil.Process) -> None:
        try:
            shard.wait(PATIENCE)
        except psutil.TimeoutExpired:
            shard.kill()
            raise

    def test_shards_have_whole_matches_and_the_readers_notes_are_shown(self) -> None:
        (self.folder / "ships.txt").write_text("My fleet\nA2 h 3, C4 v 2\n")
        arguments = ["--strategies", "random", "--board", "6x6", "--fleet", "3,2"]
        arguments += ["--layouts", "ships.txt", "--letters", "rows"]
        arguments += ["--games", "20", "--match", "10"]
        remote = ["--scheduler", self.cluster(workers=1).scheduler_address]
        said = self.finish(self.start(*DRIVER, *arguments, *remote, "--out", "merged"))
        self.assertIn("My fleet", said)
        self.assert_as_plain_run(arguments, [*TABLES, "layouts.txt"])

    def test_no_shard_outlives_the_driver(self) -> None:
        remote = ["--scheduler", self.cluster(workers=1).scheduler_address]
        for where in (remote, ["--workers", "1"]):
            driver, shard = self.start_endless(*where, "--resume")
            driver.terminate()
            self.finish(driver, status=130)
            self.assert_ends(shard)

    def test_a_lost_scheduler_is_an_error_that_says_how_to_go_on(self) -> None:
        cluster = self.cluster(workers=1)
        driver, shard = self.start_endless("--scheduler", cluster.scheduler_address)
        assert cluster.scheduler is not None
        cluster.sync(cluster.scheduler.close)
        output = self.finish(driver, status=1)
        self.assertIn("add --resume", output)
        self.assertFalse("Traceback" in output, output)
        self.assert_ends(shard)

    def test_a_config_that_is_sent_finds_the_workers_bots(self) -> None:
        config = self.folder / "class" / "run.toml"
        config.parent.mkdir()
        shutil.copy(HERE.parent / "bots" / "starter.py", config.parent)
        text = f"games = 8\nstrategies = ['random']\n[bot]\nmine = ['{sys.executable}', 'starter.py']"
        config.write_text(text)
        arguments = ["--config", "class/run.toml"]

        cluster = self.cluster(workers=0)
        remote = ["--scheduler", cluster.scheduler_address]
        driver = self.start(*DRIVER, *arguments, *remote, "-q", "--out", "merged")
        assert cluster.scheduler is not None
        clients = cluster.scheduler.clients
        wait_for(lambda: clients.keys() - {"fire-and-forget"}, driver)
        config.unlink()
        cluster.scale(1)
        self.finish(driver)
        self.assertEqual(os.listdir(config.parent), ["starter.py"])
        config.write_text(text)
        self.assert_as_plain_run(arguments, TABLES)

    def test_shards_of_version_0_1_1_resume_and_those_of_another_bot_do_not(
        self,
    ) -> None:
        shutil.copy(HERE.parent / "bots" / "starter.py", self.folder)
        arguments = ["--strategies", "random", "--games", "4"]
        arguments += ["--bot", f"mine='{sys.executable}' starter.py"]
        inbox = self.folder / "merged.shards"
        first = ["--shard", "1/4", "--out", str(inbox / "1")]
        self.finish(self.start("bship-bench", *arguments, *first, "--no-record"))
        run = json.loads((inbox / "1" / "run.json").read_bytes())
        identities = run["settings"].pop("identities")
        (inbox / "1" / "run.json").write_text(json.dumps(run))

        remote = ["--scheduler", self.cluster(workers=1).scheduler_address]

        def resume(status: int, **changes: object) -> str:
            plan = {"shards": 4, "settings": run["settings"] | changes}
            (inbox / "plan.json").write_text(json.dumps(plan))
            command = [*DRIVER, *arguments, *remote, "--resume", "--out", "merged"]
            return self.finish(self.start(*command), status)

        identities["mine"]["source"][0]["sha256"] = "0" * 64
        self.assertIn("another version of a player", resume(2, identities=identities))
        self.assertIn("other settings (match)", resume(2, match=2))
        self.assertEqual(resume(0).count("is back"), 3)
        self.assert_as_plain_run(arguments, TABLES)

    def test_a_wrong_argument_is_refused_before_any_cluster_starts(self) -> None:
        for wrong in ("--strategies=densty", "--seed=random", "--until-decided"):
            output = self.finish(
                self.start(*DRIVER, wrong, "--out", "merged"), status=2
            )
            self.assertNotIn("dashboard", output)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_slurm_script_plays_the_shard_of_its_task(self) -> None:
        for task in ("2", "1", "3", "2"):
            slurm = {"SLURM_ARRAY_TASK_ID": task, "SLURM_ARRAY_TASK_COUNT": "3"}
            self.finish(self.start(str(HERE / "slurm.sh"), "shards", *QUICK, **slurm))
        self.finish(self.start("sh", "-c", "bship-bench merge shards/* --out merged"))
        self.assert_as_plain_run(QUICK, TABLES)


if __name__ == "__main__":
    unittest.main()
