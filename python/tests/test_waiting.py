"""Ctrl-C, progress and other threads. A test that would fail here hangs until its timeout."""

import io
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import bship_bench as bb

INTERRUPTED = """
import os, signal, threading, time
import bship_bench as bb

signal.signal(signal.SIGINT, signal.default_int_handler)

def press(*_):
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()

def spin(view, rng):
    press()
    try:
        while True:
            pass
    finally:
        print("unwound", flush=True)

def sleep(view, rng):
    press()
    time.sleep(1000)

def spin_in_a_worker(view, rng):
    try:
        os.mkdir("pressed")
        os.kill(os.getppid(), signal.SIGINT)
    finally:
        while True:
            pass

try:
    {call}
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize(
    ("call", "printed"),
    [
        ("press(); bb.benchmark(['planner'], games=10**9)", {"interrupted"}),
        ("press(); bb.tournament(['planner', 'exact'], games=10**9)", {"interrupted"}),
        ("press(); bb.positions('random', games=10**4)", {"interrupted"}),
        ("bb.benchmark([spin], on_error='forfeit')", {"interrupted", "unwound"}),
        ("bb.benchmark([sleep])", {"interrupted"}),
        ("bb.benchmark([spin_in_a_worker], processes=2)", {"interrupted"}),
        ("bb.hardest(spin)", {"interrupted", "unwound"}),
    ],
)
def test_ctrl_c_ends_any_work(call, printed):
    words = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    ended = subprocess.run(
        words, capture_output=True, text=True, timeout=100, check=True
    )
    assert (set(ended.stdout.split()), ended.stderr) == (printed, "")


WAKES_DURING_EXIT = """
import os, signal, sys, time
import bship_bench as bb

signal.signal(signal.SIGINT, signal.default_int_handler)
reader, writer = os.pipe()

def block(*_):
    signal.raise_signal(signal.SIGINT)
    os.read(reader, 1)

def shoot(*arguments):
    return arguments[-2].unshot[0]

class Alarm:
    # Python deletes this once it has begun to shut down.
    def __del__(self, write=os.write, writer=writer, sleep=time.sleep):
        write(writer, b"!")
        sleep(0.3)
        write(1, b"woken")

sys.modules["alarm"] = Alarm()
Player = type("Player", (), {{"shoot": shoot, "{method}": block}})
try:
    {call}
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(
    ("method", "call"),
    [
        ("__init__", "bb.benchmark([Player])"),
        ("shoot", "bb.benchmark([Player])"),
        ("learn", "bb.benchmark([Player], match=2)"),
        ("place", "bb.benchmark(['random'], placement=Player)"),
    ],
)
def test_a_blocked_player_may_wake_while_python_exits_after_ctrl_c(method, call):
    words = [sys.executable, "-c", WAKES_DURING_EXIT.format(method=method, call=call)]
    ended = subprocess.run(
        words, capture_output=True, text=True, timeout=100, check=False
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "woken", "")


def test_the_command_keeps_its_games_at_ctrl_c_and_says_how_to_go_on():
    flags = "--strategies density --games 1000000000 --out run"
    words = [sys.executable, "-m", "bship_bench", *flags.split()]
    with subprocess.Popen(
        words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as run:
        while run.poll() is None and not Path("run/games.csv").exists():
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        said = run.communicate(timeout=100)[1].decode()
    assert run.returncode == 130 and f"  bship-bench {flags} --resume" in said


def test_another_thread_runs_while_rust_plays():
    has_begun, was_seen = threading.Event(), threading.Event()

    def progress(done, total):
        has_begun.set()
        if was_seen.is_set():
            raise InterruptedError

    threading.Thread(target=lambda: has_begun.wait() and was_seen.set()).start()
    # Python itself now hardly ever takes the lock from this thread.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with pytest.raises(InterruptedError):
            bb.benchmark(["density"], games=10**9, progress=progress)
    finally:
        sys.setswitchinterval(usual)


def test_progress_reaches_the_end_and_is_shown_only_when_wanted(monkeypatch, capsys):
    heard = []
    bb.benchmark(["random"], games=50, progress=lambda *counts: heard.append(counts))
    assert heard[-1] == (50, 50)
    monkeypatch.setattr("bship_bench._progress.FIRST_AFTER", 0)
    bb.benchmark(["random"], games=1000)
    assert capsys.readouterr().err == ""
    bb.benchmark(["random"], games=1000, progress=True)
    assert capsys.readouterr().err.startswith("\r[")


def test_the_line_names_the_stage_and_a_function_hears_only_of_games(monkeypatch):
    class Screen(io.StringIO):
        def write(self, text):
            if "Fitting the luck model" in text:
                raise InterruptedError(text)
            return len(text)

    monkeypatch.setattr("bship_bench._progress.FIRST_AFTER", 0)
    monkeypatch.setattr("bship_bench._progress.REDRAW_AFTER", 0)
    monkeypatch.setattr("sys.stderr", Screen())
    unnamed = {"fleet": [4, 3, 2], "games": 5, "luck_adjusted": True}
    with pytest.raises(InterruptedError, match="of 3,000 games"):
        bb.benchmark(["density"], progress=True, **unnamed)

    totals = set()
    bb.benchmark(["density"], progress=lambda _, total: totals.add(total), **unnamed)
    assert totals == {5}
