import shlex
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bship_bench as bb

ID = "bship_bench:Battleship-v0"
SMALL = {"board": "5x4", "fleet": [3, 2]}
TOP, BOTTOM = "A1-C1 D1-E1", "A4-C4 D4-E4"


def sweep(view, rng):
    return min(view.unshot)


def first_unshot(observations, masks):
    return masks.argmax(axis=1)


def in_a_row(rules, rng):
    row = rng.below(rules.rows) + 1
    return f"A{row}-C{row} D{row}-E{row}"


class Dodger:
    """Hides at the top until it has been shot at there."""

    def place(self, rules, rng):
        self.has_placed = True
        return BOTTOM if hasattr(self, "was_found") else TOP

    def learn(self, game):
        assert self.has_placed
        self.was_found = True


class Both(Dodger):
    def shoot(self, view, rng):
        return sweep(view, rng)


def fleets(results, side=None):
    if side is None:
        return [" ".join(record["layout"]) for record in results.records]
    return [" ".join(record["layouts"][side]) for record in results.records]


def episode_lengths(env, seed, count):
    lengths = []
    for index in range(count):
        _, info = env.reset(seed=None if index else seed)
        length, won = 0, False
        while not won:
            _, _, won, _, info = env.step(info["action_mask"].argmax())
            length += 1
        lengths.append(length)
    return lengths


@pytest.mark.parametrize(
    "layout",
    [
        "E1-D1, a1-c1",
        ["A1-C1", "D1-E1"],
        [["A1", "B1", "C1"], [bb.Cell("E1"), 3]],
        [("A1", "C1"), np.array([3, 4])],
    ],
)
def test_a_layout_may_take_any_form(layout):
    for settings in {"layouts": [layout]}, {"placement": lambda rules, rng: layout}:
        results = bb.benchmark([sweep], games=1, **settings, **SMALL)
        assert fleets(results) == [TOP]


@pytest.mark.parametrize(
    ("layout", "error", "says"),
    [
        ("A1-C1", ValueError, "the fleet is 3,2"),
        ("A1-C1 C1-D1", ValueError, "overlaps"),
        ("A1-C1 E9-E10", ValueError, "not all on"),
        ([["A1", "C1", "E1"], "A2-B2"], ValueError, "not form a ship"),
        ([["A1", "B2"], "A3-C3"], ValueError, "A1-B2"),
        ([[], "A2-B2"], ValueError, "at least one cell"),
        (None, TypeError, "a layout must be"),
        ([3, 2], TypeError, "a ship must be"),
    ],
)
def test_a_bad_layout_is_named(layout, error, says):
    with pytest.raises(error, match=rf"`layouts`\[1\]: .*{says}"):
        bb.benchmark(["random"], layouts=[TOP, layout], **SMALL)
    with pytest.raises(error, match=f"placer's fleet.*{says}"):
        bb.benchmark(["random"], placement=lambda rules, rng: layout, **SMALL)


@pytest.mark.parametrize(
    "hiding", [{"placement": in_a_row}, {"layouts": [TOP, BOTTOM, BOTTOM]}]
)
def test_a_run_a_policy_and_the_environment_meet_the_same_fleets(hiding):
    settings = {**hiding, **SMALL}
    lengths = bb.benchmark([sweep], games=9, seed=3, **settings).games["shots"].tolist()
    assert len(set(lengths)) > 1
    policy = bb.evaluate(first_unshot, [], games=9, seed=3, **settings)
    assert policy.games["shots"].tolist() == lengths
    assert episode_lengths(gymnasium.make(ID, **settings), 3, 9) == lengths


def test_a_policy_is_scored_on_the_fleets_that_it_saw():
    own = np.random.default_rng(0)

    def unseeded(rules, rng):
        return [TOP, BOTTOM][own.integers(2)]

    def follower(observations, masks):
        found_top = observations[:, 1, 0, 0] == 0
        return np.where(found_top, masks.argmax(1), 19 - masks[:, ::-1].argmax(1))

    results = bb.evaluate(follower, [], placement=unseeded, games=30, **SMALL)
    assert set(results.games["shots"]) == {5, 6}


def test_a_list_of_layouts_is_the_file_with_those_lines():
    Path("fleets.txt").write_text(f"{TOP}\n{BOTTOM}\n")
    for play, players in (bb.benchmark, ["random"]), (bb.tournament, ["random"] * 2):
        listed = play(players, layouts=iter([TOP, BOTTOM]), games=2, **SMALL)
        filed = play(players, layouts="fleets.txt", games=2, **SMALL)
        assert listed.run["settings"] == filed.run["settings"]
    env = gymnasium.make(ID, layouts="fleets.txt", **SMALL)
    assert episode_lengths(env, 0, 3) == [5, 20, 5]


def test_a_list_of_layouts_is_no_placer():
    with pytest.raises(TypeError, match="as `layouts`"):
        bb.benchmark(["random"], placement=[TOP, BOTTOM], **SMALL)


def test_a_tournament_stores_its_layouts(command):
    Path("fleets.txt").write_text(f"{TOP}\n")
    players = ["random", "density"]
    bb.tournament(players, layouts="fleets.txt", games=2, out="run", **SMALL)
    bb.tournament(players, layouts=[TOP], games=2, **SMALL).save("saved")
    Path("fleets.txt").unlink()
    for folder in "run", "saved":
        assert Path(folder, "layouts.txt").read_text() == f"{TOP}\n"
        assert "A1-C1" in command("replay", folder, "--json")


def test_a_placer_learns_for_one_match():
    settings = {"placement": Dodger, "games": 6, **SMALL}
    in_matches = bb.benchmark([sweep], match=3, **settings)
    assert fleets(in_matches) == [TOP, BOTTOM, BOTTOM] * 2
    assert fleets(bb.benchmark([sweep], **settings)) == [TOP] * 6


@pytest.mark.parametrize(
    ("player", "label"),
    [(Both, "mine"), (lambda: Both(), "mine"), ((sweep, Dodger), "mine@Dodger")],
)
def test_a_player_hides_its_own_fleet_in_a_tournament(player, label):
    players = {"mine": player, "random": "random"}
    settings = {"games": 4, "record": True, **SMALL}
    results = bb.tournament(players, match=2, **settings)
    assert fleets(results, 0) == [TOP, BOTTOM] * 2
    assert label in results.standings["player"]
    results = bb.tournament(players, **settings)
    assert fleets(results, 0) == [TOP] * 4 and len(set(fleets(results, 1))) > 1


def test_a_placer_in_its_name_replaces_a_players_own():
    players = {"mine@edges": Both, "random": "random"}
    assert (
        len(set(fleets(bb.tournament(players, games=4, record=True, **SMALL), 0))) > 1
    )


def test_an_exception_in_a_placer_is_raised_or_forfeits_a_duel():
    def faulty(rules, rng):
        raise KeyError("fleet")

    players = [("random", faulty), "density"]
    with pytest.raises(KeyError):
        bb.tournament(players, games=2)
    with pytest.raises(KeyError):
        gymnasium.make(ID, placement=faulty).reset()
    results = bb.tournament(players, games=2, on_error="forfeit")
    assert results.duels["winner"].tolist() == ["density"] * 2


def test_a_served_class_places_and_aborts():
    Path("bot.py").write_text("""
import os
import bship_bench as bb

class Mine:
    def place(self, rules, rng):
        return "A2-A4 D1-E1"
    def shoot(self, view, rng):
        if os.path.exists("down"):
            raise bb.Abort("the service\\nis down")
        return view.unshot[0]

bb.serve(Mine)
""")
    bot = {"mine": shlex.join([sys.executable, "bot.py"])}
    settings = {"games": 2, "threads": 1, "start_timeout": 60, "move_timeout": 60}
    results = bb.tournament(
        ["mine", "random"], bot=bot, record=True, **settings, **SMALL
    )
    assert fleets(results, 0) == ["A2-A4 D1-E1"] * 2
    Path("down").touch()
    with pytest.raises(RuntimeError, match="the service is down"):
        bb.benchmark([], bot=bot, **settings, **SMALL)


def test_default_training_data_shares_no_layout_with_a_default_evaluation():
    def layouts_of(folder):
        return set(fleets(bb.load(folder)))

    bb.positions("density", games=100, chances=False, out="training")
    bb.evaluate(first_unshot, [], games=100, record=True, out="evaluation")
    # These are also the games of an environment after `reset(seed=0)`.
    bb.benchmark(["random"], games=100, record=True, out="default")
    sets = [layouts_of(name) for name in ("training", "evaluation", "default")]
    assert len(set.union(*sets)) == 300

    unseeded = [episode_lengths(gymnasium.make(ID), None, 12) for _ in range(2)]
    assert unseeded[0] != unseeded[1]
