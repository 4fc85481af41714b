import shlex
import sys
from pathlib import Path

import pytest

import bship_bench as bb

SMALL = {"board": "5x4", "fleet": [3, 2]}
GRUDGE = """
import bship_bench as bb

class Grudge:
    def __init__(self):
        self.cells = []

    def shoot(self, view, rng):
        return next(filter(view.is_unshot, self.cells), min(view.unshot))

    def learn(self, game):
        self.cells = [cell for ship in game.layout for cell in ship]
        with open("lessons.txt", "a") as file:
            for board in filter(None, [game, game.other_board]):
                print(board.layout, board.shots, file=file)

if __name__ == "__main__":
    bb.serve(Grudge)
"""


@pytest.fixture
def grudge():
    Path("bot.py").write_text(GRUDGE)
    exec(GRUDGE, names := {"__name__": "bot"})
    return names["Grudge"]


def test_a_class_that_learns_is_kept_for_one_match(grudge):
    Path("one.txt").write_text("B2-B4 D4-E4")
    settings = {"layouts": "one.txt", "games": 6, **SMALL}
    results = bb.benchmark([grudge], match=3, **settings)
    alone = bb.benchmark([grudge], **settings)
    assert list(results.games["shots"]) == [20, 5, 5] * 2
    assert list(results.learning["mean"]) == [20, 5, 5]
    assert list(alone.games["shots"]) == [20] * 6 and not alone.learning


@pytest.mark.parametrize("rules", [{}, {"turns": "salvo", "reveal": "cells"}])
def test_a_served_class_has_the_same_lessons(grudge, rules):
    settings = {"match": 3, "games": 6, "threads": 1, "seed": 1, **SMALL, **rules}
    bot = {"mine": shlex.join([sys.executable, "bot.py"])}
    timeouts = {"start_timeout": 60, "move_timeout": 60}
    bb.tournament(["mine", "density"], bot=bot, **timeouts, **settings)
    served = Path("lessons.txt").rename("served.txt").read_text()
    bb.tournament({"mine": grudge, "density": "density"}, **settings)
    assert served == Path("lessons.txt").read_text()
    assert len(served.splitlines()) == 12


def test_a_strategy_that_does_not_learn_plays_as_it_does_alone():
    class Shuffler:
        cells = None

        def shoot(self, view, rng):
            if self.cells is None:
                rng.shuffle(cells := view.unshot)
                self.cells = cells
            return self.cells.pop()

    alone = bb.benchmark([Shuffler], games=12, **SMALL)
    in_matches = bb.benchmark([Shuffler], games=12, match=4, **SMALL)
    assert list(alone.games["shots"]) == list(in_matches.games["shots"])


def test_an_exception_in_learning_is_raised_or_forfeits_the_next_game(grudge):
    class Dunce(grudge):
        def learn(self, game):
            raise KeyError("lesson")

    with pytest.raises(KeyError):
        bb.benchmark([Dunce], games=1, match=1)
    results = bb.benchmark([Dunce], games=3, match=3, on_error="forfeit")
    assert list(results.games["outcome"]) == ["finished", "crash", "finished"]


def test_a_batched_policy_is_refused_a_match():
    with pytest.raises(ValueError, match="leave out `match`"):
        bb.evaluate(lambda seen, masks: masks.argmax(1), match=10)
