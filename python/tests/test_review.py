import json

import pytest

import bship_bench as bb

SMALL = {"board": "6x6", "fleet": [3, 2], "games": 12}


def anywhere(view, rng):
    return rng.pick(view.unshot)


def test_a_review_is_the_commands(command, tmp_path):
    results = bb.benchmark([anywhere, "density"], record=True, out=tmp_path, **SMALL)
    printed = json.loads(command("review", tmp_path, "--json"))["strategies"]
    assert list(bb.review(results).strategies.values()) == printed


def test_games_without_records_are_played_again(tmp_path):
    results = bb.benchmark([anywhere], no_record=True, **SMALL)
    fresh = bb.review(results, against="density")
    assert repr(fresh).startswith("anywhere should finish a wounded ship")
    assert "finish a wounded ship" in fresh._repr_html_()
    results.save(tmp_path)
    loaded = bb.load(tmp_path)
    with pytest.raises(ValueError, match="no record of anywhere"):
        bb.review(loaded, "anywhere")
    assert bb.review(loaded, anywhere, against="density").strategies == fresh.strategies


def test_a_log_is_reviewed():
    figures = bb.review_log("A1 miss\nA2 miss", board="6x6", fleet=[3, 2]).strategies
    assert figures["you"]["mistakes"] > 0
    assert not figures["you"]["finished"]


def test_only_a_benchmark_is_reviewed():
    with pytest.raises(TypeError, match="TournamentResults"):
        bb.review(bb.tournament(["random", "density"], games=2))
