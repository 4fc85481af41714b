"""The names that version 0.1.2 added, and what it stored. Add to them, and take none away."""

import importlib.util
import inspect
import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest

import bship_bench as bb
from bship_bench import llm

FIXTURES = Path(__file__).parents[2] / "crates/cli/tests/fixtures/0.1.2"
SMALL = {"board": "6x5", "fleet": [3, 2]}
# Python 3.11 wrote the folders. Any other has other bytecode, and so other identities.
RESUME = {"resume": True, "assume_unchanged": sys.version_info[:2] != (3, 11)}
RESULTS = "records exchanges counts plot"
NAMES = {
    bb: "Abort CompareResults ExternalPlayer HardestResults Journal ReplayResults "
    "TuneResults as_strategy compare hardest replay tune",
    bb.BenchmarkResults: RESULTS,
    bb.TournamentResults: RESULTS,
    bb.ExternalPlayer: "concurrency wastes_shots version start",
    bb.Journal: "add find total",
    llm: "DEFAULT_PROMPT ChatPlayer describe_board describe_rules describe_shots",
}
PARAMETERS = {
    bb.compare: "old new pair",
    bb.hardest: "strategy count progress",
    bb.replay: "results player opponent game placement",
    bb.review: "placement",
    bb.tune: "strategy options progress",
}


@pytest.mark.parametrize("owner", NAMES, ids=lambda owner: owner.__name__)
def test_every_name_is_still_there(owner):
    assert set(NAMES[owner].split()) <= set(dir(owner))


@pytest.mark.parametrize("function", PARAMETERS, ids=lambda function: function.__name__)
def test_every_parameter_is_still_there(function):
    parameters = inspect.signature(function).parameters
    assert set(PARAMETERS[function].split()) <= set(parameters)


@pytest.fixture
def players():
    """The module with which the folders were written."""
    spec = importlib.util.spec_from_file_location("players", FIXTURES / "players.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def copy_without_the_last_games(name, journal):
    shutil.copytree(FIXTURES / name, name)
    path = Path(name, journal)
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])


def assert_has_the_files_of(folder, name):
    for kept in (FIXTURES / name).iterdir():
        if kept.name != "run.json":
            assert Path(folder, kept.name).read_bytes() == kept.read_bytes(), kept.name


def test_a_benchmark_of_python_players_resumes_and_is_reviewed(players):
    copy_without_the_last_games("python", "games.csv")
    strategies = [players.Stripes, players.anywhere]
    settings = {"placement": players.corners, "games": 6, "out": "python", **SMALL}
    bb.benchmark(strategies, **settings, **RESUME)
    assert_has_the_files_of("python", "python")

    loaded = bb.load("python")
    assert len(loaded.records) == 12
    review = bb.review(loaded, against="anywhere", placement=players.corners)
    assert review.strategies["Stripes"]["games"] == 6

    players.GAP = 3
    with pytest.raises(ValueError, match="Stripes has changed"):
        bb.benchmark(strategies, resume=True, **settings)


def test_a_shard_of_python_players_merges_with_a_new_one(players, command):
    strategies = [players.Stripes, players.anywhere]
    settings = {"placement": players.corners, "games": 6, "shard": "2/2", **SMALL}
    new = bb.benchmark(strategies, out="new", **settings)
    stored = FIXTURES / "python-shard-1"
    assert new.run["settings"]["probes"] == bb.load(stored).run["settings"]["probes"]

    flags = ["--assume-unchanged"] if RESUME["assume_unchanged"] else []
    command("merge", stored, "new", "--out", "whole", *flags)
    assert_has_the_files_of("whole", "python")


def test_a_tournament_with_a_player_that_hides_its_own_fleet_resumes(players):
    copy_without_the_last_games("python-duels", "duels.csv")
    duellists = [players.Stripes, "density"]
    bb.tournament(duellists, games=6, out="python-duels", **SMALL, **RESUME)
    assert_has_the_files_of("python-duels", "python-duels")


def test_a_language_model_resumes_from_its_exchanges_without_a_request(monkeypatch):
    def ask(*_):
        raise AssertionError("a stored answer was asked for again")

    monkeypatch.setattr("bship_bench.llm._endpoint.Endpoint.ask", ask)
    copy_without_the_last_games("llm", "games.csv")
    player = llm.ChatPlayer("mock", base_url="http://127.0.0.1/v1", retries=1)
    settings = {"board": "3x2", "fleet": [2], "games": 3, "out": "llm"}
    resumed = bb.benchmark({"llm": player}, resume=True, **settings)
    assert_has_the_files_of("llm", "llm")

    lines = (FIXTURES / "llm/exchanges.jsonl").read_bytes().splitlines()
    loaded = bb.load("llm")
    assert loaded.exchanges == resumed.exchanges == list(map(json.loads, lines))
    assert loaded.counts["llm"]["requests"] == len(lines)
    assert bb.review(loaded, against="density").strategies["llm"]["games"] == 3


def test_pickles_open():
    results, view, rng = pickle.loads((FIXTURES / "objects.pickle").read_bytes())
    assert results.records == bb.load(FIXTURES / "python").records
    assert view.rules == bb.Rules(**SMALL)
    assert [shot.outcome for shot in view.shots] == ["miss", "hit", "sunk"]
    assert rng.bits() == bb.Rng(1).bits()
