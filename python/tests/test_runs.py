import functools
import html
import json
import shlex
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bship_bench as bb

RULES = [
    {"board": "12x8"},
    {"rules": "russian"},
    {"salvo": 3, "repeats": "waste"},
    {"rules": "salvo", "reveal": "cells"},
    {"reveal": "every-hit", "touching": "corners"},
    {"reveal": "nothing", "board": "7x9", "fleet": "4,3,1"},
]


def flags(settings):
    return [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]


def anywhere(view, rng):
    return rng.pick(view.unshot)


class Sweep:
    """Right only if it is made afresh for each game."""

    def __init__(self, form=int):
        self.form, self.index = form, -1

    def shoot(self, view, rng):
        self.index += 1
        return self.form(self.index)


def first_unshot(observations, masks):
    return masks.argmax(axis=1)


def shots(results, strategy):
    return results.games["shots"][results.games["strategy"] == strategy].tolist()


def assert_tables(results, folder, names):
    for name in names:
        table = pd.DataFrame(getattr(results, name))
        pd.testing.assert_frame_equal(table, pd.read_csv(f"{folder}/{name}.csv"))


@pytest.mark.parametrize("rules", RULES)
def test_python_plays_the_commands_games(command, rules):
    settings = {"games": 20, "seed": 5, "placement": "edges", **rules}
    command("--strategies=random,parity-hunt", "--out=run", *flags(settings))
    players = {"a": anywhere, "b": bb.built_in("parity-hunt"), "c": "parity-hunt"}
    ours, theirs = bb.benchmark(players, **settings), bb.load("run")
    assert shots(ours, "a") == shots(theirs, "random")
    assert shots(ours, "b") == shots(ours, "c") == shots(theirs, "parity-hunt")


def test_results_are_the_commands_tables_in_memory_saved_and_loaded(command):
    command("--strategies=random,density", "--games=30", "--out=theirs")
    results = bb.benchmark(["random", "density"], games=30)
    results.save(Path("ours"))
    for read in results, bb.load("ours"):
        assert_tables(
            read, "theirs", ["summary", "head_to_head", "distribution", "games"]
        )
    assert results.run["head_to_head"][0]["verdict"] == "worse"
    assert "density is better than random" in repr(results)
    assert html.escape(Path("ours/report.html").read_text()) in results._repr_html_()
    with pytest.raises(ValueError, match="`force`"):
        results.save("ours")


def test_luck_is_taken_out_as_the_command_does(command):
    command("--strategies=random", "--games=30", "--luck-adjusted", "--out=run")
    results = bb.benchmark([anywhere], games=30, luck_adjusted=True)
    expected = pd.read_csv("run/summary.csv")["adjusted_mean"]
    assert results.summary["adjusted_mean"].tolist() == expected.tolist()


def test_a_tournament_is_the_commands(command):
    command("tournament", "--players=random,density@edges", "--games=20", "--out=run")
    for results in bb.tournament(["random", "density@edges"], games=20), bb.load("run"):
        assert_tables(results, "run", ["standings", "pairings", "duels"])


def test_python_strategies_meet_each_other_in_a_tournament():
    players = {"mine": Sweep, "mine@edges": Sweep, "best": bb.built_in("density")}
    one, two = (bb.tournament(players, games=10, threads=n) for n in (1, 2))
    assert one.standings["player"][0] == "best" and not one.forfeits
    assert pd.DataFrame(one.duels).equals(pd.DataFrame(two.duels))


def test_a_strategy_may_take_any_form_and_name_a_cell_in_any_way():
    cell = bb.Rules().cell
    players = {
        "1": Sweep,
        "2": functools.partial(Sweep, np.int64),
        "3": lambda: Sweep(cell),
        "4": lambda view, rng: str(min(view.unshot)),
    }
    results = bb.benchmark(players, games=5)
    assert results.summary["strategy"].tolist() == list(players)
    assert len(set(results.summary["mean"])) == 1 and not results.forfeits
    named = bb.benchmark([Sweep, anywhere, "random"], games=1)
    assert named.summary["strategy"].tolist() == ["Sweep", "anywhere", "random"]
    with pytest.raises(TypeError, match="fresh Sweep"):
        bb.benchmark([Sweep()])


def test_a_kept_view_does_not_change():
    kept = []
    bb.benchmark([lambda view, rng: kept.append(view) or view.unshot[0]], games=1)
    assert [len(view.shots) for view in kept[::-1]] == list(range(len(kept)))[::-1]


def test_a_run_in_a_folder_is_extended():
    bb.benchmark([anywhere], games=5, seed=3, out="run")
    extended = bb.benchmark([anywhere], games=9, out="run", resume=True)
    whole = bb.benchmark([anywhere], games=9, seed=3)
    assert shots(extended, "anywhere") == shots(whole, "anywhere")


def test_an_exception_is_raised_with_its_traceback_or_forfeits():
    def faulty(view, rng):
        return view.unshot[1 // (3 - len(view.shots))]

    with pytest.raises(ZeroDivisionError) as raised:
        bb.benchmark([faulty, "random"], games=10**9)
    assert traceback.extract_tb(raised.tb)[-1].name == "faulty"
    results = bb.benchmark([faulty], games=4, on_error="forfeit")
    assert results.games["outcome"].tolist() == ["crash"] * 4
    assert "it raised ZeroDivisionError" in results.forfeits[0]
    with pytest.raises(SystemExit):
        bb.benchmark([lambda view, rng: sys.exit()], on_error="forfeit")


def test_an_illegal_shot_forfeits_with_a_warning():
    with pytest.warns(RuntimeWarning, match="shot A1 twice"):
        results = bb.benchmark([lambda view, rng: "A1"], games=2)
    assert results.summary["forfeits"].tolist() == [2]
    with pytest.warns(RuntimeWarning, match="shot A1 twice"):
        results = bb.evaluate(lambda seen, masks: [0] * len(seen), [], games=2)
    assert results.summary["forfeits"].tolist() == [2]


@pytest.mark.parametrize("rules", RULES)
def test_a_policy_plays_as_the_same_strategy_does(rules):
    results = bb.evaluate(
        first_unshot, [Sweep], games=20, seed=7, placement="edges", **rules
    )
    assert shots(results, "policy") == shots(results, "Sweep")


def test_a_policy_plays_batch_after_batch_and_may_see_the_chances():
    def likeliest(observation):
        return np.where(observation[0], observation[5], -1).argmax()

    results = bb.evaluate(
        lambda seen, masks: [likeliest(one) for one in seen],
        {"one": lambda view, rng: likeliest(view.observation(chances=True))},
        chances=True,
        games=1030,
        board=3,
        fleet=[2],
    )
    assert shots(results, "policy") == shots(results, "one")


@pytest.mark.parametrize("rules", ["classic", "salvo"])
def test_positions_are_what_the_strategy_saw_and_chose(rules):
    seen = []

    def watched(view, rng):
        seen.append((view, anywhere(view, rng)))
        return seen[-1][1]

    data = bb.positions(watched, games=1, rules=rules, board="6x5", fleet=[3, 2])
    assert len(seen) - 1 <= len(data["games"]) <= len(seen)
    for row, (view, cell) in enumerate(seen[: len(data["games"])]):
        assert np.array_equal(data["observations"][row], view.observation())
        assert np.array_equal(data["masks"][row], view.board.ravel() == 0)
        assert np.allclose(data["chances"][row], bb.chances(view))
        assert data["actions"][row] == view.rules.index(cell)


NOISY_BOT = """
import os
import bship_bench as bb

def echo(view, rng):
    print("thinking")
    os.write(1, b"in compiled code\\n")
    with open("views.txt", "a") as views:
        print(view.rules, view.history, view.pending, view.unshot, file=views)
    if view.rules.repeats == "waste" and len(view.history) % 2 and view.pending:
        return view.pending[0]
    return view.unshot[len(view.shots) * 7 % len(view.unshot)]

if __name__ == "__main__":
    print("starting")
    bb.serve(echo)
"""


@pytest.mark.parametrize("rules", RULES)
def test_a_served_strategy_has_the_same_views_whatever_it_prints(rules, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("bot.py").write_text(NOISY_BOT)
    bot = {"served": shlex.join([sys.executable, "bot.py"])}
    bb.benchmark(
        [], bot=bot, games=2, threads=1, start_timeout=60, move_timeout=60, **rules
    )
    served = Path("views.txt").rename("served.txt").read_text()
    exec(NOISY_BOT, names := {"__name__": "bot"})
    bb.benchmark([names["echo"]], games=2, **rules)
    assert served == Path("views.txt").read_text()


def test_the_starter_passes_check_bot(command):
    starter = Path(__file__).parents[1] / "examples/starter.py"
    command("check-bot", "--board=12x8", "--games=2", "--", sys.executable, starter)
    listed = json.loads(command("--strategies=random", "--games=1", "--json"))
    assert listed["version"] == bb.__version__
