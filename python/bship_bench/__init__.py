"""Tells which Battleship strategy is better, by how much, and how sure that is.

A strategy is a class with `shoot(view, rng)`, or such a function. Hand it to
`benchmark`, `tournament`, `tune`, `hardest` or `serve`. With Gymnasium installed,
importing this package also registers the environment `bship_bench:Battleship-v0`.
"""

from importlib.util import find_spec as _find_spec

from ._external import ExternalPlayer, Journal
from ._native import Abort, Cell, PastGame, Rng, Rules, Shot, View, __version__, chances
from ._results import BenchmarkResults, TournamentResults, load
from ._review import (
    CompareResults,
    ReplayResults,
    ReviewResults,
    compare,
    replay,
    review,
    review_log,
)
from ._runs import benchmark, evaluate, positions, tournament
from ._searches import HardestResults, TuneResults, hardest, tune
from ._serve import serve
from ._starters import as_strategy, built_in

__all__ = [
    "Abort",
    "BenchmarkResults",
    "Cell",
    "CompareResults",
    "ExternalPlayer",
    "HardestResults",
    "Journal",
    "PastGame",
    "ReplayResults",
    "ReviewResults",
    "Rng",
    "Rules",
    "Shot",
    "TournamentResults",
    "TuneResults",
    "View",
    "__version__",
    "as_strategy",
    "benchmark",
    "built_in",
    "chances",
    "compare",
    "evaluate",
    "hardest",
    "load",
    "positions",
    "replay",
    "review",
    "review_log",
    "serve",
    "tournament",
    "tune",
]


def _register_environment() -> None:
    import gymnasium

    if "Battleship-v0" not in gymnasium.registry:
        gymnasium.register(
            "Battleship-v0",
            entry_point="bship_bench.env:BattleshipEnv",
            vector_entry_point="bship_bench.env:BattleshipVectorEnv",
        )


if _find_spec("gymnasium"):
    _register_environment()
