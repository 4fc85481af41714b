"""The keywords, for editors and type checkers. The native module checks them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Literal, TypedDict

from ._native import Rules
from ._starters import Layout, Placer


class RuleChanges(TypedDict, total=False):
    board: str | int
    fleet: str | Sequence[int]
    touching: str
    reveal: str
    turns: str
    salvo: int
    repeats: str


class RuleSettings(RuleChanges, total=False):
    rules: Rules | str


class FleetSettings(RuleSettings, total=False):
    placement: str | PathLike[str] | Placer
    layouts: str | PathLike[str] | Iterable[Layout]
    letters: Literal["columns", "rows"]


class EnvSettings(FleetSettings, total=False):
    chances: bool


class BotSettings(TypedDict, total=False):
    bot: dict[str, str]
    start_timeout: float
    move_timeout: float
    game_timeout: float
    sandbox: bool
    sandbox_read: Sequence[str | PathLike[str]]
    memory_limit: str
    bot_log: str | PathLike[str]


class PlaySettings(BotSettings, total=False):
    games: int
    threads: int
    processes: int
    on_error: Literal["raise", "forfeit"]


class SearchSettings(RuleSettings, PlaySettings, total=False):
    seed: int | Literal["random"]
    out: str | PathLike[str]
    force: bool


class TuneSettings(SearchSettings, total=False):
    placement: str | Placer
    luck_adjusted: bool


class RunSettings(SearchSettings, FleetSettings, total=False):
    match: int
    until_decided: bool
    margin: float
    record: bool
    no_record: bool
    resume: bool
    assume_unchanged: bool


class TournamentSettings(RunSettings, total=False):
    gauntlet: str
    retire_after: int


class BenchmarkSettings(RunSettings, total=False):
    luck_adjusted: bool
    shard: str


class CompareSettings(TypedDict, total=False):
    shots_column: str
    strategy_column: str
    count_column: str
    fail_if_worse: bool
    fail_unless_within: float
