"""The functions that play games."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from . import _native
from ._calls import Call, call, folder_of, with_rules_for
from ._external import ExchangeLog, read_exchanges, warnings_on_answers
from ._players import Duellists, Lineup, Player, Players
from ._progress import Progress
from ._results import BenchmarkResults, Results, Table, TournamentResults
from ._starters import BatchedPolicy, as_strategy

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import BenchmarkSettings, TournamentSettings

_Results = TypeVar("_Results", bound=Results)

# Training data, evaluations and all else have a default seed each, so that a policy is not
# judged on layouts that it has learned. These two are far from any seed that people type.
TRAINING_SEED = 7_000_000_001
EVALUATION_SEED = 7_000_000_002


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
    lineup = Lineup.of(strategies)
    return _play(BenchmarkResults, _native.benchmark, lineup, settings, progress)


def tournament(
    players: Duellists | None = None,
    *,
    progress: Progress = None,
    **settings: Unpack[TournamentSettings],
) -> TournamentResults:
    """Plays two-sided games, each player against each other.

    The arguments are as for `benchmark`. A class with `place(rules, rng)` hides its own
    fleet. A name may end in a placer, as in `{"mine@edges": Mine}`, and a player may be
    a pair of a strategy and a placer.
    """
    lineup = Lineup.of(players)
    return _play(TournamentResults, _native.tournament, lineup, settings, progress)


def evaluate(
    policy: BatchedPolicy,
    strategies: Players = ("random", "parity-hunt", "density"),
    *,
    name: str = "policy",
    chances: bool = False,
    progress: Progress = None,
    **settings: Unpack[BenchmarkSettings],
) -> BenchmarkResults:
    """Ranks a batched policy beside other strategies, in 1,000 games unless given.

    `policy(observations, masks)` gets the environment's arrays for up to 1,024
    unfinished games, and returns an action for each. The default seed is one that no
    training data has by default. The rest is as for `benchmark`.
    """
    if settings.get("match") is not None:
        raise ValueError("a policy plays its games side by side; leave out `match`")
    lineup = Lineup.of(strategies).beside(name, as_strategy(policy, chances=chances))
    job = partial(_native.evaluate, policy, name, chances)
    seeded = _with_seed(settings, EVALUATION_SEED)
    return _play(BenchmarkResults, job, lineup, seeded, progress, [name])


def positions(
    strategy: Player,
    *,
    chances: bool = True,
    progress: Progress = None,
    **settings: Unpack[BenchmarkSettings],
) -> Table:
    """Training data from a strategy's games: 100 of them unless given.

    There is a row for each shot in `observations`, `masks`, `chances`, `actions` and
    `games`, the game's number. Leaving out the chances saves most of the time. The
    default seed is one that no evaluation has by default.
    """
    if settings.get("no_record"):
        raise ValueError(
            "positions come from the games' records; leave out `no_record`"
        )
    lineup = Lineup.of([strategy])
    given = with_rules_for(lineup, _with_seed(settings, TRAINING_SEED))
    job = partial(_native.positions, chances)
    return call(job, lineup, given, progress, log=_exchange_log(given))


def _with_seed(settings: Mapping[str, object], default: int) -> dict[str, object]:
    """The settings with a seed. A resumed run keeps its own."""
    if settings.get("seed") is not None:
        return dict(settings)
    folder = folder_of(settings)
    if settings.get("resume") and folder and (folder / "run.json").exists():
        return dict(settings)
    return {**settings, "seed": default}


def _exchange_log(settings: Mapping[str, object]) -> ExchangeLog:
    folder = folder_of(settings)
    earlier = read_exchanges(folder) if folder and settings.get("resume") else []
    return ExchangeLog(folder, earlier)


def _play(
    kind: type[_Results],
    job: Callable[[Call], _native.Results],
    lineup: Lineup,
    settings: Mapping[str, object],
    progress: Progress,
    in_this_process: Collection[str] = (),
) -> _Results:
    if settings.get("seed") == "random" and settings.get("resume"):
        raise ValueError("a resumed run keeps its seed; leave out seed='random'")
    log = _exchange_log(settings)
    native = call(
        job,
        lineup,
        with_rules_for(lineup, settings),
        progress,
        log=log,
        in_this_process=in_this_process,
        stacklevel=4,
    )
    results = kind(native, lineup, settings, log.entries)
    if results.forfeits and settings.get("on_error") != "forfeit":
        warnings.warn(results.forfeits[0], RuntimeWarning, stacklevel=3)
    for warning in warnings_on_answers(log.entries):
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    return results
