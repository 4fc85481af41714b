"""`tune`, `hardest`, `compare` and `replay`, beside the command's."""

import html
import json
import random
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import bship_bench as bb

SMALL = {"board": "6x6", "fleet": "3,2"}
FLAGS = ["--board=6x6", "--fleet=3,2"]


def anywhere(view, rng):
    return rng.pick(view.unshot)


def careless(view, rng, slips=0.5):
    near = [
        cell for hit in view.unexplained_hits for cell in view.rules.neighbours(hit)
    ]
    targets = [cell for cell in near if view.is_unshot(cell)]
    return rng.pick(targets if targets and rng.fraction() >= slips else view.unshot)


def test_a_built_in_is_tuned_as_the_command_tunes_it(command):
    words = ["tune", "monte-carlo:samples=1..50", "--games=200", "--seed=2", *FLAGS]
    theirs = json.loads(command(*words, "--json", "--out=theirs"))
    ours = bb.tune(
        "monte-carlo", {"samples": (1, 50)}, games=200, seed=2, out="ours", **SMALL
    )
    assert ours.json == theirs and ours.options == theirs["options"]
    assert Path("ours/tune.csv").read_text() == Path("theirs/tune.csv").read_text()
    assert ours.best in repr(ours)


def test_a_python_strategy_is_tuned_as_the_same_built_in_is():
    def mine(samples=1):
        return bb.built_in(f"monte-carlo:samples={samples}")

    settings = {"games": 200, "luck_adjusted": False, **SMALL}
    ours = bb.tune(mine, {"samples": [1, 4, 60]}, **settings)
    theirs = bb.tune("monte-carlo:samples=1,4,60", **settings)
    assert (ours.options, ours.mean) == (theirs.options, theirs.mean)
    assert ours.effects == theirs.effects


def test_a_search_finds_the_planted_optimum_and_starts_from_the_signatures_default():
    tuned = bb.tune(careless, {"slips": (0.0, 1.0)}, games=600, **SMALL)
    assert tuned.options["slips"] < 0.2 and tuned.verdict == "better"
    assert tuned.defaults["options"] == {"slips": 0.5}


def test_options_reach_the_strategy_as_they_were_given():
    seen = []
    space = {
        "whole": (2, 9),
        "signed": (-2, 1),
        "flag": [True, False],
        "function": [anywhere, careless],
        "shape": [(1, 2), None],
        "spaced": np.linspace(0, 1, 3),
        "fixed": "a b",
    }

    class Mine:
        def __init__(self, **options):
            seen.append(options)
            self.shoot = anywhere

    tuned = bb.tune(Mine, space, games=200, luck_adjusted=False, board=3, fleet=[2])
    assert tuned.options in seen
    assert {type(options["whole"]) for options in seen} == {int}
    assert {options["signed"] for options in seen} == {-2, -1, 0, 1}
    for key in "flag", "function", "shape", "spaced":
        assert {options[key] for options in seen} == set(space[key])
    assert {options["fixed"] for options in seen} == {"a b"}


def test_a_bot_is_tuned():
    Path("bot.py").write_text(
        "import sys, bship_bench as bb\n"
        "bb.serve(lambda view, rng: (min if sys.argv[1] == 'up' else max)(view.unshot))"
    )
    tuned = bb.tune(
        "mine",
        {"way": ["down", "up"]},
        bot={"mine": shlex.join([sys.executable, "bot.py"]) + " {way}"},
        placement=lambda rules, rng: "A1-C1 D1-E1",
        games=20,
        threads=1,
        start_timeout=60,
        move_timeout=60,
        **SMALL,
    )
    assert tuned.options == {"way": "up"}


def test_the_hardest_fleets_are_the_commands_and_can_be_played(command):
    flags = ["--strategy=density", "--count=3", "--games=1500", "--out=hard.txt"]
    theirs = json.loads(command("hardest", *flags, *FLAGS, "--json"))
    ours = bb.hardest({"mine": bb.built_in("density")}, count=3, games=1500, **SMALL)
    assert (ours.layouts, ours.mean) == (theirs["layouts"], theirs["mean"])
    again = bb.benchmark(["density"], layouts=ours.layouts, games=90, **SMALL)
    assert again.summary["mean"][0] > ours.uniform["ci_high"]


def test_a_comparison_is_the_commands(command):
    before = bb.benchmark({"mine": anywhere}, games=40, out="before", **SMALL)
    after = bb.benchmark({"mine": careless}, games=40, out="after", **SMALL)
    theirs = json.loads(command("compare", "before", "after", "--json"))
    ours = bb.compare(before, after)
    assert ours.json == theirs == bb.compare("before", Path("after/games.csv")).json
    assert ours.paired and ours.strategies[0]["verdict"] == "better"
    assert "the old results" in ours._repr_html_()
    assert "/tmp" not in ours._repr_html_() + repr(ours)
    with pytest.raises(RuntimeError, match="worse in the new run: mine"):
        bb.compare(after, before, fail_if_worse=True)
    with pytest.raises(ValueError, match="margin"):
        bb.compare(after, before, fail_unless_within=float("nan"))
    history = json.loads(command("compare", "before", "after", "before", "--json"))
    assert bb.compare(before, after, "before").steps == history["steps"]
    renamed = bb.benchmark(["density"], games=40, **SMALL)
    assert bb.compare(before, renamed, pair={"mine": "density"}).strategies


@pytest.mark.parametrize("game", [3, "worst"])
def test_a_replay_is_the_commands(command, game):
    results = bb.benchmark([anywhere, "density"], games=9, out="run", **SMALL)
    for label in "anywhere", "density":
        words = ["replay", "run", f"--strategy={label}", f"--game={game}"]
        theirs = json.loads(command(*words, "--json", "--html=game.html"))
        for run in results, "run":
            ours = bb.replay(run, label, game=game)
            assert ours.json == theirs
        assert html.escape(Path("game.html").read_text()) in ours._repr_html_()


def test_a_replay_shows_the_game_that_a_strategy_with_its_own_randomness_played():
    results = bb.benchmark([lambda view, rng: random.choice(view.unshot)], games=5)
    assert bb.replay(results, game=2).shots == results.records[1]["shots"]


def test_a_duel_without_a_record_is_played_again():
    players = [(anywhere, lambda rules, rng: "A1-C1 A2-B2"), "density"]
    results = bb.tournament(players, games=4, no_record=True, **SMALL)
    replay = bb.replay(results, game=3)
    assert replay.layouts[0] == ["A1-C1", "A2-B2"] and not results.records
    assert replay.winner == results.duels["winner"][2]


@pytest.mark.parametrize("settings", [{}, {"no_record": True}])
def test_a_policy_is_reviewed_and_replayed(settings):
    def policy(observations, masks):
        return masks.argmax(axis=1)

    results = bb.evaluate(policy, ["density"], games=12, **settings, **SMALL)
    review = bb.review(results, "policy", against="density")
    assert review.strategies["policy"]["games"] == 12
    assert len(bb.replay(results, "policy").shots) == results.games["shots"][0]


def test_a_loaded_run_with_a_python_placer_is_reviewed():
    def corner(rules, rng):
        return "A1-C1 A2-B2"

    fresh = bb.benchmark([anywhere], placement=corner, games=3, out="run", **SMALL)
    loaded = bb.review(bb.load("run"), placement=corner, against="density")
    assert loaded.strategies == bb.review(fresh, against="density").strategies


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        ("bb.tune(careless)", ValueError, "give `options`"),
        ("bb.tune(careless, {'slip': [0, 1]})", TypeError, "'slip'"),
        ("bb.tune(careless, {'slips': (1, 0)})", ValueError, "a tuple is a range"),
        ("bb.tune(careless, {'slips': (0, 1)})", ValueError, r"\(0.0, 1.0\)"),
        ("bb.tune(careless, {'slips': []})", ValueError, "choices of slips"),
        ("bb.tune(careless, {'slips': 0.1})", ValueError, "several values"),
        ("bb.tune(careless, {'slips': [0, 1]}, match=2)", TypeError, "'match'"),
        ("bb.tune(['random', 'density'])", ValueError, "one strategy"),
        ("bb.tune('planner', {'effort': ['a:b']})", ValueError, "contain ':'"),
        ("bb.hardest('random', count=0)", ValueError, "`count`"),
        ("bb.hardest('random', placement='edges')", TypeError, "'placement'"),
        ("bb.replay(run, game=9)", ValueError, "^the run: it has no game 9"),
        ("bb.replay(run, game='last')", ValueError, "'worst'"),
        ("bb.replay(3)", TypeError, "not int"),
        ("bb.compare(run, 3)", TypeError, "not int"),
        ("bb.benchmark(layouts=[])", ValueError, "empty"),
        ("bb.benchmark([lambda v, r: 0, lambda v, r: 1])", ValueError, "'lambda'"),
        ("bb.positions('random', no_record=True)", ValueError, "`no_record`"),
    ],
)
def test_a_bad_argument_is_named(call, error, says):
    run = bb.benchmark(["random"], games=2)
    with pytest.raises(error, match=says):
        eval(call, globals(), {"run": run})


@pytest.mark.parametrize("setting", [{"move_timeout": 1}, {"bot_log": "logs"}])
def test_a_limit_that_reaches_no_player_is_not_ignored(setting):
    with pytest.warns(RuntimeWarning, match="only for the programs") as caught:
        bb.benchmark([anywhere], games=1, **setting)
    assert caught[0].filename == __file__
