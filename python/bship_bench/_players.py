"""From the ways of naming players to their labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ._starters import Placer, Strategy, name_of

Player: TypeAlias = Strategy | str
#: In a tournament a player may come with its placer.
Duellist: TypeAlias = Player | tuple[Player, Placer | str]
Players: TypeAlias = Player | Iterable[Player] | Mapping[str, Player]
Duellists: TypeAlias = Player | Iterable[Duellist] | Mapping[str, Duellist]


@dataclass
class Lineup:
    """Who plays in a job, and what the caller's own names stand for."""

    labels: list[str] | None = None
    #: A Python strategy, or the label of a built-in one.
    strategies: dict[str, Any] = field(default_factory=dict)
    placers: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, players: Duellists | None) -> Lineup:
        lineup = cls()
        if players is None:
            return lineup
        if isinstance(players, Mapping):
            named = list(players.items())
        else:
            is_one = isinstance(players, str) or not isinstance(players, Iterable)
            listed: Any = [players] if is_one else players
            named = [(None, player) for player in listed]
        lineup.labels = [lineup._add(label, player) for label, player in named]
        return lineup

    def add_placer(self, placer: Any) -> str:
        """Returns the placer's label."""
        name = name_of(placer)
        if not isinstance(placer, str):
            _define(self.placers, name, placer, "placers")
        return name

    def beside(self, name: str, strategy: Strategy) -> Lineup:
        """These players, after one more."""
        lineup = Lineup([name, *(self.labels or [])], {name: strategy}, self.placers)
        for other, meaning in self.strategies.items():
            _define(lineup.strategies, other, meaning, "strategies")
        return lineup

    def over(self, earlier: Lineup) -> Lineup:
        """These players, who may use the names that an earlier job defined."""
        strategies = earlier.strategies | self.strategies
        return Lineup(self.labels, strategies, earlier.placers | self.placers)

    def _add(self, label: object, player: Any) -> str:
        """Returns the player's label. A placer after `@` in a name or label stays on it."""
        placer = ""
        if isinstance(player, tuple) and len(player) == 2:
            player, placer = player[0], "@" + self.add_placer(player[1])
        if label is None:
            label = name_of(player)
        if not isinstance(label, str):
            raise TypeError(
                f"a player's name must be a str, not {type(label).__name__}"
            )

        name = label.partition("@")[0]
        if not isinstance(player, str):
            _define(self.strategies, name, player, "strategies")
        elif player != label:
            shooter, at, own_placer = player.partition("@")
            label += at + own_placer
            if shooter != name:
                _define(self.strategies, name, shooter, "strategies")
        return label + placer


def _define(meanings: dict[str, Any], name: str, meaning: object, kind: str) -> None:
    earlier = meanings.setdefault(name, meaning)
    if earlier is not meaning and earlier != meaning:
        raise ValueError(f"two {kind} are called {name!r}; give each a name of its own")
