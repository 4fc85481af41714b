"""`processes=N` plays the same games. Each test starts interpreters, so there are few."""

import functools
import os
import sys
import threading
from pathlib import Path

import gymnasium
import pytest

import bship_bench as bb

SMALL = {"board": "5x4", "fleet": [3, 2]}


@pytest.fixture
def players():
    """They are local, and so are sent as a notebook's would be."""

    @functools.lru_cache
    def depth(count):
        return count and depth(count - 1)

    class Learner:
        def __init__(self):
            self.last, self.finisher = [], bb.built_in("parity-hunt")

        def place(self, rules, rng):
            row = (len(self.last) + rng.below(3)) % 4 + 1
            return f"A{row}-C{row} D{row}-E{row}"

        def shoot(self, view, rng):
            cell = self.finisher(view, rng)
            return next(filter(view.is_unshot, self.last), cell)

        def learn(self, game):
            self.last = game.layout[depth(2)]

    def unlucky(view, rng):
        Path(f"{os.getpid()}.pid").touch()
        print("thinking")
        slip = rng.below(40)
        if slip == 0:
            raise KeyError("slip")
        return "A1" if slip == 1 else rng.pick(view.unshot)

    return [Learner, unlucky, "density"]


@pytest.mark.filterwarnings("ignore:unlucky forfeited")
@pytest.mark.parametrize(
    ("play", "settings"),
    [
        (bb.benchmark, {"games": 60}),
        (bb.tournament, {"games": 8, "match": 4, "turns": "salvo", "reveal": "cells"}),
        (bb.tournament, {"games": 8, "no_record": True}),
    ],
)
def test_two_processes_play_the_games_of_one(players, play, settings):
    settings = {"on_error": "forfeit", **settings, **SMALL}
    two = play(players, processes=2, out="two", **settings)
    workers = [int(path.stem) for path in Path().glob("*.pid")]
    assert workers and os.getpid() not in workers
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)

    one = play(players, out="one", **settings)
    assert one.records == two.records
    for table in Path("one").glob("*.csv"):
        assert table.read_bytes() == Path("two", table.name).read_bytes()
    assert "raised KeyError" in Path("two/forfeits.log").read_text()


def test_two_processes_play_at_once_and_a_search_finds_the_same():
    def mine(view, rng, index=0):
        if len(sys.orig_argv) == 3 and sys.orig_argv[1] == "-c":
            # In a worker. This waits for good unless another is playing too.
            Path(f"{os.getpid()}.pid").touch()
            while len(os.listdir()) < 2:
                threading.Event().wait(0.01)
        return view.unshot[index]

    search = functools.partial(bb.tune, mine, {"index": [0, -1]}, games=40, **SMALL)
    assert search(processes=2).json == search().json


def test_an_exception_comes_with_the_workers_traceback():
    def faulty(view, rng):
        return 1 // (3 - len(view.shots)) and view.unshot[0] or view.unshot[0]

    with pytest.raises(ZeroDivisionError) as raised:
        bb.benchmark([faulty], processes=2)
    assert "in faulty" in str(raised.value.__cause__)


def test_a_worker_that_dies_stops_the_run_and_is_not_scored():
    with pytest.raises(bb.Abort, match="status 7"):
        bb.benchmark([lambda view, rng: os._exit(7)], processes=2, on_error="forfeit")


def test_a_helper_that_was_edited_since_its_import_is_refused(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("stale.py").write_text("def mine(view, rng): return view.unshot[0]")
    from stale import mine

    Path("stale.py").write_text("def mine(view, rng): return view.unshot[-1]")
    with pytest.raises(ValueError, match="mine differs; reload"):
        bb.benchmark([mine], processes=2)


def test_a_strategy_can_make_the_environment_in_a_worker():
    def mine(view, rng):
        assert gymnasium.spec("Battleship-v0")
        return view.unshot[0]

    assert not bb.benchmark([mine], games=2, processes=2, **SMALL).forfeits


def test_what_cannot_work_is_refused():
    lock = threading.Lock()
    with pytest.raises(TypeError, match="lambda cannot be sent.*lock"):
        bb.benchmark([lambda view, rng: lock and 0], processes=2)
    for settings in {"processes": 0}, {"processes": 2, "threads": 2}:
        with pytest.raises(ValueError, match="`processes`"):
            bb.benchmark(["random"], **settings)
    with pytest.raises(TypeError, match="`processes`"):
        bb.benchmark(["random"], processes=2.0)
