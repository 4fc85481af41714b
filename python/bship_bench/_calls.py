"""Calls a job of the native module, with its players, processes, progress and warnings."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ._external import ExchangeLog, ExternalPlayer, Journal
from ._identity import Identity, identity_of, note_play
from ._players import Lineup
from ._processes import PlayGame, Pool
from ._progress import Line, Progress, Report, reporting
from ._starters import Start, may_place, placer_starter, strategy_starter

_T = TypeVar("_T")

#: An option's key with its words, or with its default and the ends of its range.
Option: TypeAlias = tuple[str, list[str]] | tuple[str, float, float, float]

_BOT_SETTINGS = (
    *("start_timeout", "move_timeout", "game_timeout"),
    *("sandbox", "sandbox_read", "memory_limit", "bot_log"),
)


class Definition(NamedTuple):
    """A Python strategy or placer, as the native module takes it."""

    name: str
    start: Start
    identity: Identity
    is_external: bool = False
    may_place: bool = False
    options: tuple[Option, ...] = ()
    #: Plays a whole game in another process.
    play_game: PlayGame | None = None


class Call(NamedTuple):
    """All that a job of the native module is given."""

    labels: list[str] | None
    #: The caller's own names for built-in strategies, each with its label.
    aliases: dict[str, str]
    strategies: list[Definition]
    placers: list[Definition]
    settings: dict[str, object]
    progress: Report
    line: Line | None
    #: The job adds its warnings to this list.
    warnings: list[str]


def call(
    job: Callable[[Call], _T],
    lineup: Lineup,
    given: Mapping[str, object],
    progress: Progress,
    *,
    log: ExchangeLog | None = None,
    options: Iterable[Option] = (),
    in_this_process: Collection[str] = (),
    stacklevel: int = 3,
) -> _T:
    """Runs a job. A Python placer among the settings is added to the lineup."""
    settings = with_fleets(given, lineup.add_placer)
    aliases = {n: m for n, m in lineup.strategies.items() if isinstance(m, str)}
    own = {n: m for n, m in lineup.strategies.items() if n not in aliases}
    strategies = [_define(name, own[name], log, tuple(options)) for name in own]
    placers = [
        Definition(name, placer_starter(placer), identity_of(placer))
        for name, placer in lineup.placers.items()
    ]
    processes = _take_processes(settings, own.values())
    notes = _unused_settings(settings)

    with ExitStack() as stack:
        for definition, player in zip(
            strategies + placers, [*own.values(), *lineup.placers.values()]
        ):
            stack.callback(note_play, player, definition.identity)
        moved = {name: own[name] for name in own if name not in in_this_process}
        if processes > 1 and moved:
            pool = stack.enter_context(Pool(processes, moved))
            strategies = [
                _hosted(one, pool) if one.name in moved else one for one in strategies
            ]
        report, line = stack.enter_context(reporting(progress))
        result = job(
            Call(
                lineup.labels,
                aliases,
                strategies,
                placers,
                settings,
                report,
                line,
                notes,
            )
        )

    for note in dict.fromkeys(notes):
        warnings.warn(note, RuntimeWarning, stacklevel=stacklevel)
    return result


def with_fleets(
    given: Mapping[str, object], adopt: Callable[[Any], object]
) -> dict[str, object]:
    """The settings, with a Python placer as `adopt` gives it."""
    settings = {key: value for key, value in given.items() if value is not None}
    placement = settings.get("placement")
    if isinstance(placement, list | tuple):
        raise TypeError("`placement` is one placer; give a list of fleets as `layouts`")
    if not isinstance(placement, str | PathLike | None):
        settings["placement"] = adopt(placement)
    return settings


def with_rules_for(lineup: Lineup, settings: Mapping[str, object]) -> dict[str, object]:
    """The settings of new games, with the rules that these players need by default."""
    for player in lineup.strategies.values():
        if isinstance(player, ExternalPlayer) and player.wastes_shots:
            return {**settings, "repeats": settings.get("repeats") or "waste"}
    return dict(settings)


def folder_of(settings: Mapping[str, object]) -> Path | None:
    out = settings.get("out")
    return Path(out).absolute() if isinstance(out, str | PathLike) else None


def _define(
    name: str, strategy: Any, log: ExchangeLog | None, options: tuple[Option, ...]
) -> Definition:
    is_external = isinstance(strategy, ExternalPlayer)
    if is_external:
        start = strategy_starter(functools.partial(strategy.start, Journal(name, log)))
    else:
        start = strategy_starter(strategy)
    identity = identity_of(strategy)
    return Definition(name, start, identity, is_external, may_place(strategy), options)


def _hosted(strategy: Definition, pool: Pool) -> Definition:
    return strategy._replace(
        start=functools.partial(pool.start, strategy.name),
        play_game=functools.partial(pool.play_game, strategy.name),
    )


def _take_processes(settings: dict[str, object], strategies: Collection[object]) -> int:
    """Takes `processes` out of the settings, and sets the threads that the players need."""
    external = [one for one in strategies if isinstance(one, ExternalPlayer)]
    processes = settings.pop("processes", None)
    if processes is None:
        if strategies:
            # Other strategies would only queue for the interpreter's lock on more threads.
            wanted = max((player.concurrency for player in external), default=1)
            settings.setdefault("threads", wanted)
        return 1

    count = Pool.checked_size(processes)
    if "threads" in settings:
        raise ValueError("give `processes` or `threads`, not both")
    if external:
        kind = type(external[0]).__name__
        raise ValueError(f"a {kind} has its own `concurrency`; leave out `processes`")
    settings["threads"] = count
    return count


def _unused_settings(settings: Mapping[str, object]) -> list[str]:
    """A warning for each limit on bots in a job that has none."""
    if settings.get("bot"):
        return []
    return [
        f"`{key}` is only for the programs in `bot`, and there are none; leave it out"
        for key in _BOT_SETTINGS
        if settings.get(key)
    ]
