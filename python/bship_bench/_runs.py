"""The functions that play games."""

from __future__ import annotations

import secrets
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._players import Player, Players, Roster, roster
from ._progress import Progress, Report, reporting
from ._results import BenchmarkResults, Table, TournamentResults

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._settings import BenchmarkSettings, TournamentSettings


def benchmark(
    strategies: Players | None = None,
    *,
    progress: Progress = None,
    **settings: Unpack[BenchmarkSettings],
) -> BenchmarkResults:
    """Plays each strategy alone against the same layouts.

    `strategies` is a list, or a dict by name, of classes, functions and built-ins'
    labels. The settings are the command's flags, as in `games=1000, seed=1,
    board="12x8", out="first"`, and the same seed gives the command's games.

    An exception in a strategy is raised here, unless `on_error="forfeit"`. `progress` is
    a bool, or a function of the games done and the games in all.
    """
    players = roster(strategies)
    run = partial(_native.benchmark, players)
    return BenchmarkResults(_play(run, settings, progress), players, settings)


def tournament(
    players: Players | None = None,
    *,
    progress: Progress = None,
    **settings: Unpack[TournamentSettings],
) -> TournamentResults:
    """Plays two-sided games, each player against each other.

    The arguments are as for `benchmark`. A name may end in a placer, as in
    `{"mine@edges": Mine}`.
    """
    run = partial(_native.tournament, roster(players))
    return TournamentResults(_play(run, settings, progress))


def evaluate(
    policy: Callable[[NDArray[Any], NDArray[Any]], ArrayLike],
    strategies: Players = ("random", "parity-hunt", "density"),
    *,
    name: str = "policy",
    chances: bool = False,
    progress: Progress = None,
    **settings: Unpack[BenchmarkSettings],
) -> BenchmarkResults:
    """Ranks a batched policy beside other strategies, in 1,000 games unless given.

    `policy(observations, masks)` gets the environment's arrays for up to 1,024
    unfinished games, and returns an action for each. The rest is as for `benchmark`.
    """
    if not callable(policy):
        raise TypeError(f"a policy is a function, not {type(policy).__name__}")
    if settings.get("layouts") is not None:
        raise ValueError("a policy's fleets come from `placement`; leave out `layouts`")
    if settings.get("match") is not None:
        raise ValueError("a policy plays its games side by side; leave out `match`")
    labels, defined = roster(strategies)
    players = Roster([name, *(labels or [])], defined)
    run = partial(_native.evaluate, policy, name, players)
    given = {key: value for key, value in settings.items() if value is not None}
    usual = {"games": 1000, "seed": 0, "chances": chances}
    return BenchmarkResults(_play(run, usual | given, progress), players, given)


def positions(
    strategy: Player,
    *,
    chances: bool = True,
    progress: Progress = None,
    **settings: Unpack[BenchmarkSettings],
) -> Table:
    """Training data from a strategy's games: 100 of them unless given.

    There is a row for each shot in `observations`, `masks`, `chances`, `actions` and
    `games`, the game's number. Leaving out the chances saves most of the time.
    """
    with reporting(progress) as report:
        usual = {"games": 100, "chances": chances}
        return _native.positions(roster([strategy]), _seeded(usual | settings), report)


def _seeded(settings: Mapping[str, object]) -> dict[str, object]:
    """The settings, with a number for a random seed. A resumed run has its own."""
    if settings.get("seed") != "random":
        return dict(settings)
    if settings.get("resume"):
        raise ValueError("a resumed run keeps its seed; leave out seed='random'")
    return {**settings, "seed": secrets.randbits(64)}


def _play(
    run: Callable[[dict[str, object], Report], _native.Results],
    settings: Mapping[str, object],
    progress: Progress,
) -> _native.Results:
    with reporting(progress) as report:
        results = run(_seeded(settings), report)
    unasked = [] if settings.get("on_error") == "forfeit" else results.forfeits()[:1]
    for warning in results.warnings() + unasked:
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    return results
