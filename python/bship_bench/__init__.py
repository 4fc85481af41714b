"""Tells which Battleship strategy is better, by how much, and how sure that is.

A strategy is a class with `shoot(view, rng)`, or such a function. Hand it to
`benchmark`, `tournament` or `serve`. With Gymnasium installed, importing this package
also registers the environment `bship_bench:Battleship-v0`.
"""

from importlib.util import find_spec as _find_spec

from ._native import Cell, PastGame, Rng, Rules, Shot, View, __version__, chances
from ._players import built_in
from ._results import BenchmarkResults, TournamentResults, load
from ._review import ReviewResults, review, review_log
from ._runs import benchmark, evaluate, positions, tournament
from ._serve import serve

__all__ = [
    "BenchmarkResults",
    "Cell",
    "PastGame",
    "ReviewResults",
    "Rng",
    "Rules",
    "Shot",
    "TournamentResults",
    "View",
    "__version__",
    "benchmark",
    "built_in",
    "chances",
    "evaluate",
    "load",
    "positions",
    "review",
    "review_log",
    "serve",
    "tournament",
]

if _find_spec("gymnasium"):
    from gymnasium import register as _register

    _register(
        "Battleship-v0",
        entry_point="bship_bench.env:BattleshipEnv",
        vector_entry_point="bship_bench.env:BattleshipVectorEnv",
    )
