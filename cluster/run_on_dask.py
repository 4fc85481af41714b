# Dask leaves its constructors without annotations.
# mypy: allow-untyped-calls
"""Plays a bship-bench run in shards on a Dask cluster, and merges them on this machine.

Every argument that is not listed here goes to bship-bench.
"""

import argparse
import io
import json
import logging
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker
from distributed.comm.core import CommClosedError
from distributed.core import Status

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
RETRIES = 2
MAX_SHARDS = 1_000_000
# Enough shards for each thread that a slow or lost one does not hold up the end.
SHARDS_FOR_EACH_THREAD = 4
# A shard's files pass through memory on their way back.
MAX_GAMES_IN_A_SHARD = 1_000_000
MAX_GAMES_IN_A_RECORDED_SHARD = 20_000
# How often a worker looks whether its shard is still wanted, in seconds.
CANCEL_CHECK = 0.2
# bship-bench derives these from the players. Version 0.1.1 did not, so a plan may lack them.
DERIVED_SETTINGS = {"identities", "probes", "kept_shots"}


class RunError(Exception):
    """Ends the driver, with a message and an exit status as its two arguments."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs. It holds files by their content, since no disk is shared."""

    command: list[str]
    directory: Path
    config: tuple[Path, bytes] | None
    layouts: bytes | None


def play_shard(job: Job, shard: str) -> bytes:
    """Runs on a worker, and returns the shard's folder as a ZIP archive."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with ExitStack() as stack:
        name = stack.enter_context(
            tempfile.TemporaryDirectory(dir=worker.local_directory)
        )
        scratch = Path(name)
        out = scratch / "shard"
        command = [*job.command, "--shard", shard, "--out", str(out), "--quiet"]
        if job.config is not None:
            path = stack.enter_context(config_file(*job.config, scratch))
            command += ["--config", str(path)]
        if job.layouts is not None:
            (scratch / "layouts.txt").write_bytes(job.layouts)
            # The copy is in our own notation, whatever the letters of the user's file meant.
            command += ["--layouts", str(scratch / "layouts.txt")]
            command += ["--letters", "columns"]
        directory = job.directory if job.directory.is_dir() else scratch
        closing = (Status.closing, Status.closed)
        # Dask cannot interrupt a task, and only marks one that nobody waits for.
        run(
            command,
            directory,
            lambda: task.state != "cancelled" and worker.status not in closing,
        )
        packed = io.BytesIO()
        with zipfile.ZipFile(
            packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive:
            for file in out.iterdir():
                archive.write(file, file.name)
        return packed.getvalue()


@contextmanager
def config_file(path: Path, content: bytes, scratch: Path) -> Iterator[Path]:
    """A config's bots start from its folder, so a worker that lacks it gets a copy there."""
    if path.is_file() and path.read_bytes() == content:
        yield path
        return
    folder = path.parent if os.access(path.parent, os.W_OK) else scratch
    with tempfile.NamedTemporaryFile(dir=folder, prefix=".", suffix=".toml") as copy:
        copy.write(content)
        copy.flush()
        yield Path(copy.name)


@contextmanager
def tied_to_us(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Ends a process with this one, by a shell that waits for our end of a pipe to close."""
    script = f"trap '' HUP INT TERM; read line; kill {process.pid}"
    with subprocess.Popen(["sh", "-c", script], stdin=subprocess.PIPE) as guard:
        try:
            yield
        finally:
            guard.kill()
            process.terminate()


def run(
    command: list[str], directory: Path, is_wanted: Callable[[], bool] = lambda: True
) -> str:
    """Runs bship-bench, and returns what it wrote to standard error."""
    try:
        process = subprocess.Popen(
            command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
    except OSError as cause:
        remedy = "install it on every machine, or give --binary"
        raise RunError(
            f"cannot run {command[0]}: {cause.strerror}; {remedy}", FAILED
        ) from None
    errors = None
    with process, tied_to_us(process):
        while errors is None:
            if not is_wanted():
                process.terminate()
            with suppress(subprocess.TimeoutExpired):
                errors = process.communicate(timeout=CANCEL_CHECK)[1]
    said = errors.decode(errors="replace")
    if process.returncode != 0:
        said = said.strip().removeprefix("error: ")
        status = BAD_INPUT if process.returncode == BAD_INPUT else FAILED
        raise RunError(
            said or f"{command[0]} ended with status {process.returncode}", status
        )
    return said


def try_out(command: list[str], shards: int = MAX_SHARDS) -> None:
    """Has bship-bench check the arguments here, on the first few games, and shows its notes.

    Only it knows the number of games, and it refuses more shards than that.
    """
    try:
        notes = run([*command, "--shard", f"1/{shards}"], Path.cwd())
        print(notes, end="", file=sys.stderr)
    except RunError as error:
        if shards == 1 or error.args[1] != BAD_INPUT:
            raise
        try_out(command, shards // 10)


def prepare(
    options: argparse.Namespace, passed_on: list[str]
) -> tuple[Job, dict[str, Any]]:
    """Returns the job, and its settings as bship-bench understands them."""
    binary = shutil.which(options.binary) if os.sep in options.binary else None
    command = [str(Path(binary).resolve()) if binary else options.binary, *passed_on]
    command += ["--threads", options.threads]
    with tempfile.TemporaryDirectory() as name:
        trial = [*command, "--out", name]
        for flag, value in (
            ("--config", options.config),
            ("--layouts", options.layouts),
            ("--letters", options.letters),
        ):
            trial += [flag, str(value)] if value else []
        try_out(trial)
        settings = json.loads(Path(name, "run.json").read_bytes())["settings"]
        layouts = (
            Path(name, "layouts.txt").read_bytes() if settings["layouts"] else None
        )
    config = (
        (options.config.resolve(), options.config.read_bytes())
        if options.config
        else None
    )
    return Job(command, Path.cwd(), config, layouts), settings


class Inbox:
    """The folder beside --out in which shards wait to be merged. Each one is whole or absent."""

    def __init__(self, options: argparse.Namespace, settings: dict[str, Any]) -> None:
        self.folder = Path(f"{options.out.resolve()}.shards")
        self._plan = self.folder / "plan.json"
        self._settings = settings
        self.count: int | None = options.shards
        if (options.out / "run.json").exists() and not options.force:
            remedy = "choose another --out, or add --force to replace it"
            raise RunError(f"{options.out} already holds a run; {remedy}", BAD_INPUT)
        if not self._plan.exists():
            return
        if options.resume:
            plan = json.loads(self._plan.read_bytes())
            self._refuse_changes(plan["settings"])
            self.count = plan["shards"]
        elif options.force:
            self.remove()
        else:
            remedy = "add --resume to go on with them, or --force to drop them"
            raise RunError(f"{self.folder} holds shards; {remedy}", BAD_INPUT)

    def _refuse_changes(self, earlier: dict[str, Any]) -> None:
        # `shard` is only that of the trial run.
        ignored = {"shard"} | (DERIVED_SETTINGS - earlier.keys())
        keys = (self._settings.keys() | earlier.keys()) - ignored
        changed = {key for key in keys if self._settings.get(key) != earlier.get(key)}
        if given := sorted(changed - DERIVED_SETTINGS):
            problem = f"other settings ({', '.join(given)})"
            remedy = "give the same arguments to resume"
        elif changed:
            problem = "another version of a player"
            remedy = "restore it, or give --force in place of --resume to start again"
        else:
            return
        raise RunError(f"{self.folder} was begun with {problem}; {remedy}", BAD_INPUT)

    def open(self, threads: int) -> list[str]:
        """Settles the number of shards, and names those that are still to be played."""
        games = self._settings["games"]
        recorded = self._settings["record"]
        largest = MAX_GAMES_IN_A_RECORDED_SHARD if recorded else MAX_GAMES_IN_A_SHARD
        enough = max(SHARDS_FOR_EACH_THREAD * threads, math.ceil(games / largest))
        # A shard has whole matches.
        units = games // self._settings.get("match", 1)
        self.count = count = min(self.count or enough, units, MAX_SHARDS)
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._plan.exists():
            self._plan.write_text(
                json.dumps({"shards": count, "settings": self._settings})
            )
        missing = (
            i for i in range(1, count + 1) if not (self.folder / str(i)).exists()
        )
        return [f"{index}/{count}" for index in missing]

    def store(self, shard: str, packed: bytes) -> None:
        arriving = self.folder / "arriving"
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            shutil.rmtree(arriving, ignore_errors=True)
            archive.extractall(arriving)
        arriving.rename(self.folder / shard.partition("/")[0])

    def shards(self) -> list[str]:
        """The names of the shards that are here."""
        return [path.name for path in self.folder.iterdir() if path.name.isdigit()]

    def remove(self) -> None:
        shutil.rmtree(self.folder)


@contextmanager
def connect(options: argparse.Namespace) -> Iterator[Client]:
    if options.scheduler:
        # The client logs a traceback at each step after a loss that we report in a line.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with Client(options.scheduler) as client:
            yield client
        return
    local = LocalCluster(
        n_workers=options.workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:8787",
    )
    with local, Client(local) as client:
        yield client


@contextmanager
def noticing_loss(client: Client) -> Iterator[None]:
    """Dask tells of a lost scheduler by another error at each step."""
    try:
        yield
    except Exception as error:
        if (
            isinstance(error, CancelledError | CommClosedError)
            or client.status != "running"
        ):
            remedy = "start it again, and add --resume to go on with the shards that are back"
            raise RunError(f"the scheduler was lost; {remedy}", FAILED) from None
        raise


def play(options: argparse.Namespace, job: Job, inbox: Inbox) -> None:
    def tell(text: str) -> None:
        if not options.quiet:
            print(text, file=sys.stderr)

    with connect(options) as client, noticing_loss(client):
        tell(f"The dashboard is at {client.dashboard_link}")
        if not client.nthreads():
            tell("Waiting for a worker to join")
            client.wait_for_workers(1)
        missing = inbox.open(sum(client.nthreads().values()))
        # As a task the job is sent once, and outlives any worker that holds it.
        shared_job = client.submit(lambda: job, pure=False)
        shards = {
            client.submit(
                play_shard, shared_job, shard, retries=RETRIES, pure=False
            ): shard
            for shard in missing
        }
        for future in as_completed(shards):
            shard = shards.pop(future)
            try:
                inbox.store(shard, future.result())
            except KilledWorker:
                raise RunError(
                    f"shard {shard} lost one worker after another", FAILED
                ) from None
            except RunError as error:
                raise RunError(f"shard {shard}: {error.args[0]}", FAILED) from None
            future.release()
            tell(f"Shard {shard} is back, {len(shards)} to go")


def merge(options: argparse.Namespace, job: Job, inbox: Inbox) -> int:
    switches = [
        f"--{name}" for name in ("force", "json", "quiet") if getattr(options, name)
    ]
    command = [
        job.command[0],
        "merge",
        *inbox.shards(),
        "--out",
        str(options.out.resolve()),
    ]
    status = subprocess.run(
        command + switches, cwd=inbox.folder, check=False
    ).returncode
    if status == 0:
        inbox.remove()
    return status


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add(
        "--out", type=Path, required=True, metavar="DIR", help="the merged run's folder"
    )
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="a running cluster (default: start a local one)",
    )
    add(
        "--workers",
        type=positive,
        metavar="N",
        help="of a local cluster (default: one a core)",
    )
    add(
        "--shards",
        type=positive,
        metavar="N",
        help="(default: four or more a worker thread)",
    )
    add(
        "--binary",
        default="bship-bench",
        metavar="PATH",
        help="the same on every machine",
    )
    add("--threads", default="1", metavar="T", help="for each shard (default: 1)")
    add("--config", type=Path, metavar="FILE", help="sent to the workers")
    add("--layouts", type=Path, metavar="FILE", help="sent to the workers")
    add("--letters", metavar="AXIS", help="what a letter means in that file")
    add(
        "--resume", action="store_true", help="keep the shards that came back last time"
    )
    add("--force", action="store_true", help="replace the run in --out")
    add("--json", action="store_true", help="print run.json instead of the tables")
    add("-q", "--quiet", action="store_true", help="show no progress")
    return parser.parse_known_args([word for word in sys.argv[1:] if word != "--"])


def main() -> int:
    options, passed_on = parse_arguments()
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As nohup leaves it.
            signal.signal(number, signal.default_int_handler)
    try:
        job, settings = prepare(options, passed_on)
        inbox = Inbox(options, settings)
        play(options, job, inbox)
        return merge(options, job, inbox)
    except RunError as error:
        print(f"error: {error.args[0]}", file=sys.stderr)
        return int(error.args[1])
    except OSError as cause:
        print(f"error: {cause}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        print(
            "Stopped. Add --resume to go on with the shards that are back.",
            file=sys.stderr,
        )
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
