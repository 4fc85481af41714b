import copy
import itertools
import pickle

import numpy as np
import pytest

import bship_bench as bb

LOG = "A1 miss\nB2 hit\nC2 sunk 2\nF6 hit"


def test_a_view_answers_as_its_log_says():
    view = bb.View.from_log(LOG, bb.Rules(board="12x8"))
    assert [str(shot) for shot in view.shots] == LOG.splitlines()
    assert [shot.ship_length for shot in view.shots] == [None, None, 2, None]
    assert view.hits == [bb.Cell("B2"), bb.Cell("C2"), bb.Cell(column=5, row=5)]
    assert view.unexplained_hits == [bb.Cell("F6")]
    assert view.ships_afloat == [5, 4, 3, 3]
    assert len(view.unshot) == 92 and not view.is_unshot("A1") and view.is_unshot(1)
    board = np.zeros((8, 12), int)
    board[0, 0], board[1, 1:3], board[5, 5] = 1, 3, 2
    assert np.array_equal(view.board, board)
    planes = view.observation()
    assert all(np.array_equal(planes[mark], board == mark) for mark in range(4))
    assert np.argwhere(planes[4]).tolist() == [[1, 2]] and planes[4, 1, 2] == 2


def test_looking_ahead_leaves_a_view_as_it_was():
    view = bb.View.from_log(LOG)
    later = view.after("F7 miss")
    assert (len(later.shots), len(view.shots)) == (5, 4)
    assert view.after(later.shots[-1]).shots == later.shots


def test_chances_are_those_of_a_count_by_hand():
    rules = bb.Rules(board="4x3", fleet=[3, 2], reveal="nothing")
    cells = np.arange(12).reshape(3, 4)

    def places(length):
        lines = [*cells.tolist(), *cells.T.tolist()]
        return [
            set(it[i : i + length]) for it in lines for i in range(len(it) - length + 1)
        ]

    pairs = itertools.product(places(3), places(2))
    fleets = [a | b for a, b in pairs if not a & b and 5 in a | b and 0 not in a | b]
    expected = [np.mean([cell in fleet for fleet in fleets]) for cell in range(12)]
    view = bb.View.from_log("A1 miss\nB2 hit", rules)
    assert np.allclose(bb.chances(view), np.reshape(expected, (3, 4)))
    assert np.allclose(view.observation(chances=True)[5], bb.chances(view))


def test_rules_and_cells_survive_copying_and_printing():
    rules = bb.Rules("russian", board="12x8", reveal="every_hit")
    assert (rules.columns, rules.rows, rules.touching) == (12, 8, "none")
    assert (rules.index("B3"), rules.cell(25)) == (25, bb.Cell("B3"))
    assert rules.neighbours("A1") == [bb.Cell("B1"), bb.Cell("A2")]
    for value in rules, bb.Rules(salvo=3, repeats="waste"), bb.Cell("B7"):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
        assert eval(repr(value), vars(bb)) == value


def policy(observations, masks):
    return masks.argmax(axis=1)


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        ("bb.Rules('rusian')", ValueError, "did you mean 'russian'"),
        ("bb.Rules(board='27x3')", ValueError, "not a board"),
        ("bb.Rules(board=(12, 8))", TypeError, "`board`"),
        ("bb.Rules(board=3)", ValueError, "change `fleet` or `board`"),
        ("bb.Rules(fleet=[-1])", ValueError, "`fleet`"),
        ("bb.Rules(revael='sunk')", TypeError, "did you mean 'reveal'"),
        ("bb.Cell(3)", TypeError, "a column and a row"),
        ("bb.Cell(26, 0)", ValueError, "from 0 to 25"),
        ("bb.Rules().index('K1')", ValueError, "off the 10x10 board"),
        ("bb.Rng(-1)", ValueError, "`seed`"),
        ("bb.Rng(1).pick([])", ValueError, "nothing to pick"),
        ("bb.Rng(1).below(0)", ValueError, "at least 1"),
        ("bb.View.from_log('E5 miss\\nE5 hit')", ValueError, "line 2"),
        ("bb.View.from_log('E5 miss').after('E5 hit')", ValueError, "already"),
        (
            "bb.chances(bb.View.from_log('A1 hit\\nA2 miss\\nB1 miss'))",
            ValueError,
            "no layout",
        ),
        (
            "bb.built_in('densty')(bb.View.from_log(''), bb.Rng(1))",
            ValueError,
            "'density'",
        ),
        ("bb.benchmark(['densty'])", ValueError, "did you mean 'density'"),
        ("bb.benchmark([])", ValueError, "no strategy"),
        ("bb.benchmark([3])", TypeError, "a class or a function"),
        ("bb.benchmark([lambda view: 0])", TypeError, r"must take \(view, rng\)"),
        ("bb.benchmark([dict])", TypeError, "no method shoot"),
        ("bb.benchmark([lambda view, rng: (1, 2)])", TypeError, "not tuple"),
        ("bb.benchmark([lambda view, rng: 100])", ValueError, "from 0 to 99"),
        ("bb.benchmark({'a,b': 'random'})", ValueError, "cannot be a name"),
        ("bb.benchmark(games=0)", ValueError, "`games` must be from 1"),
        ("bb.benchmark(games=-1)", ValueError, "`games`"),
        ("bb.benchmark(games=1e3)", TypeError, "`games`"),
        ("bb.benchmark(gaems=3)", TypeError, "did you mean 'games'"),
        ("bb.benchmark(move_timeout=-1)", ValueError, "timeout"),
        ("bb.benchmark(margin=1)", ValueError, "until_decided"),
        ("bb.benchmark(shard='3/2')", ValueError, "`shard`"),
        ("bb.benchmark(on_error='ignore')", ValueError, "'forfeit'"),
        ("bb.benchmark(bot={'a': './no-such-bot'})", RuntimeError, "no-such-bot"),
        ("bb.tournament(['random'])", ValueError, "two players"),
        ("bb.load('nowhere')", ValueError, "no such folder"),
        ("bb.evaluate(lambda *_: 1 / 0, ['densty'])", ValueError, "densty"),
        ("bb.evaluate(lambda *_: [1, 2], games=3)", ValueError, r"shape \(3,\)"),
        ("bb.evaluate(lambda *_: [0.5], games=1)", TypeError, "whole number"),
        ("bb.evaluate(policy, layouts='fleets.txt')", ValueError, "cannot read"),
    ],
)
def test_a_bad_argument_is_named(call, error, says):
    with pytest.raises(error, match=says) as raised:
        eval(call)
    assert "--" not in str(raised.value)
