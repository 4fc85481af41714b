"""Pickles, copies, plots and batched policies."""

import copy
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

import bship_bench as bb

SMALL = {"board": "5x4", "fleet": [3, 2]}
COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


@pytest.mark.parametrize("duplicate", COPIERS)
@pytest.mark.parametrize(
    "rules",
    [
        {"reveal": "cells"},
        {"reveal": "every-hit", "salvo": 3, "repeats": "waste"},
        {"reveal": "sunk", "turns": "salvo"},
        {"reveal": "length"},
    ],
)
def test_all_that_a_strategy_is_given_can_be_copied(duplicate, rules):
    class Copier:
        def shoot(self, view, rng):
            twin = duplicate(view)
            assert twin == view and hash(twin) == hash(view)
            for name in "rules", "history", "shots", "pending", "unshot", "hits":
                assert getattr(twin, name) == getattr(view, name)
            assert [duplicate(shot) for shot in view.history] == view.history
            assert duplicate(rng).bits() == rng.bits()
            if view.rules.repeats == "waste" and view.pending and rng.below(3) == 0:
                return view.pending[0]
            return rng.pick(view.unshot)

        def learn(self, game):
            twin = duplicate(game)
            assert twin.layout == game.layout and twin.shots == game.shots
            assert twin.other_board == game.other_board != game

    results = bb.tournament([Copier, "random"], games=2, match=2, **rules, **SMALL)
    assert not results.forfeits


@pytest.mark.parametrize("duplicate", COPIERS)
def test_results_can_be_copied(duplicate):
    players = {"mine": lambda view, rng: rng.pick(view.unshot), "best": "density"}
    players["bad"] = lambda view, rng: 1 / 0
    settings = {"games": 6, "on_error": "forfeit", **SMALL}
    solo = bb.benchmark(players, luck_adjusted=True, **settings)
    duels = bb.tournament(players, layouts=["A1-C1 A2-B2"], match=2, **settings)
    for results, table in (solo, "games"), (duels, "duels"):
        twin = duplicate(results)
        assert type(twin) is type(results) and repr(twin) == repr(results)
        assert (twin.run, twin.records) == (results.run, results.records)
        assert twin.forfeits == results.forfeits != []
        frames = [pd.DataFrame(getattr(one, table)) for one in (twin, results)]
        pd.testing.assert_frame_equal(*frames)

    review = bb.review(duplicate(solo), "mine", against="best")
    for document in review, bb.compare(solo, solo), bb.replay(solo, "mine"):
        twin = duplicate(document)
        assert twin.json == document.json
        assert twin._repr_html_() == document._repr_html_()


@pytest.mark.parametrize("missing", ["records.jsonl", "games.csv"])
def test_results_that_were_loaded_without_a_file_are_pickled(missing):
    bb.benchmark(["random"], games=3, record=True, out="run")
    Path("run", missing).unlink()
    loaded = bb.load("run")
    assert pickle.loads(pickle.dumps(loaded)).run == loaded.run


def test_joblib_returns_results():
    def play(seed):
        return bb.benchmark(
            [lambda view, rng: rng.pick(view.unshot)], games=3, seed=seed
        )

    with joblib.parallel_config("loky", idle_worker_timeout=1):
        [theirs] = joblib.Parallel(2)([joblib.delayed(play)(4)])
    assert theirs.records == play(4).records


def test_a_damaged_pickle_is_refused():
    view = bb.View.from_log("A1 miss")
    unpickle, (rules, shots, pending) = view.__reduce__()
    for damaged in shots * 2, shots[:-1], b"\xff" * len(shots):
        with pytest.raises(ValueError, match="damaged"):
            unpickle(rules, damaged, pending)


def test_a_batched_policy_plays_in_a_tournament():
    def policy(observations, masks):
        return masks.argmax(axis=1)

    def likeliest(seen, legal):
        return np.where(legal, seen[:, 5].reshape(len(seen), -1), -1).argmax(axis=1)

    def duels(player):
        players = {"mine": player, "random": "random"}
        return bb.tournament(players, games=10, record=True, **SMALL).records

    assert duels(policy) == duels(lambda view, rng: min(view.unshot))
    assert duels(bb.as_strategy(likeliest, chances=True)) == duels(
        lambda view, rng: int(
            np.where(view.board == 0, bb.chances(view).astype("f4"), -1).argmax()
        )
    )


@pytest.mark.parametrize("luck_adjusted", [False, True])
def test_a_plot_has_the_tables_figures(luck_adjusted):
    results = bb.benchmark(
        ["random", "density"], games=50, luck_adjusted=luck_adjusted, **SMALL
    )
    keys = ["mean", "ci_low", "ci_high"]
    if luck_adjusted:
        keys = ["adjusted_mean", "adjusted_low", "adjusted_high"]
    means, lows, highs = (results.summary[key][::-1].tolist() for key in keys)
    [axes] = results.plot("intervals").axes
    assert list(axes.lines[0].get_xdata()) == means
    ends = [bar.get_segments()[0][:, 0].tolist() for bar in axes.collections]
    assert ends == [list(pair) for pair in zip(lows, highs)]
    assert ("Luck-adjusted" in axes.get_xlabel()) == luck_adjusted

    shots, shares = results.plot("distribution").axes[0].lines[1].get_data()
    assert np.dot(shots, shares) == pytest.approx(results.summary["mean"][1], abs=1e-3)
    figure = results.plot("cumulative")
    assert figure.axes[0].lines[0].get_ydata()[-1] == pytest.approx(1, abs=1e-4)
    assert figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="'intervals'"):
        results.plot("pie")


def test_a_tournaments_plot_has_its_ratings():
    results = bb.tournament(["random", "density"], games=40, **SMALL)
    [axes] = results.plot().axes
    assert list(axes.lines[0].get_xdata()) == results.standings["rating"].tolist()
    assert results.plot(ax=axes) is axes.figure
