"""From the ways of naming a player to what the engine takes."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol, SupportsIndex, TypeAlias

from ._native import Cell, PastGame, Rng, View, ask_built_in

Shoot: TypeAlias = Callable[[View, Rng], Cell | str | SupportsIndex]
# Gives a fresh strategy's `shoot`, and its `learn` if it has one.
Start: TypeAlias = Callable[[], tuple[Shoot, Callable[[PastGame], object] | None]]


class Shooter(Protocol):
    def shoot(self, view: View, rng: Rng, /) -> Cell | str | SupportsIndex: ...


Strategy: TypeAlias = Shoot | Callable[[], Shooter]
Player: TypeAlias = Strategy | str
Players: TypeAlias = Player | Iterable[Player] | Mapping[str, Player]


class Roster(NamedTuple):
    """Who plays, in the form that the native module takes."""

    labels: list[str] | None
    #: The meaning of each name that is not a built-in's.
    defined: list[tuple[str, str | Start]]


def built_in(label: str) -> Callable[[View, Rng], Cell]:
    """A built-in strategy, named as in "planner:effort=deep", to call from your own.

    It remembers each game by itself, so one serves every game and all rules.
    """
    if not isinstance(label, str):
        raise TypeError(f"a label is a str, not {type(label).__name__}")
    return functools.partial(ask_built_in, label)


def starter(strategy: Any) -> Start:
    """What makes the strategy afresh: for each game, or for each match if it learns."""
    if hasattr(strategy, "shoot") and not inspect.isclass(strategy):
        name = type(strategy).__name__
        raise TypeError(
            f"each game needs a fresh {name}; give the class, or `lambda: {name}(...)`"
        )
    if not callable(strategy):
        raise TypeError(
            f"a strategy is a class or a function, not {type(strategy).__name__}"
        )
    if not inspect.isclass(_unwrapped(strategy)) and _takes(strategy, "view", "rng"):
        return lambda: (strategy, None)
    if not _takes(strategy):
        raise TypeError(
            f"{_name(strategy)} must take (view, rng), or take nothing and make an "
            "object with shoot(view, rng)"
        )

    def start() -> tuple[Shoot, Callable[[PastGame], object] | None]:
        player = strategy()
        shoot: Shoot | None = getattr(player, "shoot", None)
        if shoot is None:
            raise TypeError(f"{_name(strategy)} has no method shoot(view, rng)")
        learn = getattr(player, "learn", None)
        return shoot, learn if callable(learn) else None

    return start


def roster(players: Players | None) -> Roster:
    """Labels for the players. A placer after `@` in a name or label stays on it."""
    if players is None:
        return Roster(None, [])
    if isinstance(players, Mapping):
        named = list(players.items())
    else:
        is_one = isinstance(players, str) or not isinstance(players, Iterable)
        listed: Any = [players] if is_one else players
        named = [(_name(player), player) for player in listed]
    labels: list[str] = []
    defined: dict[tuple[str, int | str], str | Start] = {}
    for label, player in named:
        if not isinstance(label, str):
            raise TypeError(f"a player's name is a str, not {type(label).__name__}")
        name = label.partition("@")[0]
        if not isinstance(player, str):
            defined[name, id(player)] = starter(player)
        elif player != label:
            shooter, at, placer = player.partition("@")
            label += at + placer
            if shooter != name:
                defined[name, shooter] = shooter
        labels.append(label)
    return Roster(labels, [(name, meaning) for (name, _), meaning in defined.items()])


def _unwrapped(player: Any) -> Any:
    return player.func if isinstance(player, functools.partial) else player


def _name(player: Any) -> str:
    if isinstance(player, str):
        return player
    name: str = getattr(_unwrapped(player), "__name__", type(player).__name__)
    return name.strip("<_>")


def _takes(function: Callable[..., object], *arguments: str) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # Compiled code may have no signature to read.
        return True
    return True
