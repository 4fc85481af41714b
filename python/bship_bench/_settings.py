"""The keywords, for editors and type checkers. The native module checks them."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict

from ._native import Rules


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


class EnvSettings(RuleSettings, total=False):
    placement: str
    chances: bool


class PlaySettings(TypedDict, total=False):
    games: int
    threads: int
    on_error: Literal["raise", "forfeit"]
    bot: dict[str, str]
    start_timeout: float
    move_timeout: float
    game_timeout: float
    sandbox: bool
    sandbox_read: Sequence[str | PathLike[str]]
    memory_limit: str
    bot_log: str | PathLike[str]


class RunSettings(RuleSettings, PlaySettings, total=False):
    match: int
    seed: int | Literal["random"]
    placement: str | PathLike[str]
    layouts: str | PathLike[str]
    until_decided: bool
    margin: float
    record: bool
    out: str | PathLike[str]
    force: bool
    resume: bool


class TournamentSettings(RunSettings, total=False):
    gauntlet: str
    retire_after: int


class BenchmarkSettings(RunSettings, total=False):
    luck_adjusted: bool
    shard: str
