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


class RunSettings(RuleSettings, total=False):
    games: int
    seed: int | Literal["random"]
    placement: str | PathLike[str]
    threads: int
    on_error: Literal["raise", "forfeit"]
    bot: dict[str, str]
    start_timeout: float
    move_timeout: float
    out: str | PathLike[str]
    force: bool
    resume: bool


class TournamentSettings(RunSettings, total=False):
    gauntlet: str


class BenchmarkSettings(RunSettings, total=False):
    layouts: str | PathLike[str]
    luck_adjusted: bool
    until_decided: bool
    margin: float
    record: bool
    shard: str
