"""What a run came to. Each table is a dict of its CSV file's columns, as arrays."""

from __future__ import annotations

import html
import json
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._players import Roster
from ._settings import PlaySettings

if TYPE_CHECKING:
    from numpy.typing import NDArray

Table: TypeAlias = "dict[str, NDArray[Any]]"


def notebook_frame(page: str) -> str:
    """A page in a frame, which keeps its styles apart from the notebook's."""
    style = "width: 100%; height: 40em; border: 0; resize: vertical"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Results:
    def __init__(self, native: _native.Results) -> None:
        self._native = native

    @cached_property
    def run(self) -> dict[str, Any]:
        """All of `run.json`, with the settings and the verdicts."""
        run: dict[str, Any] = json.loads(self._native.json())
        return run

    @cached_property
    def learning(self) -> Table:
        """Each player's mean in each game of a match. It is empty without `match`."""
        return self._native.table("learning.csv")

    @property
    def forfeits(self) -> list[str]:
        """How the first few forfeits came about. A folder has them in `forfeits.log`."""
        return self._native.forfeits()

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        """Writes a run folder. With `force` it replaces a run that is there."""
        self._native.save(folder, force)

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        return notebook_frame(self._native.page())


class BenchmarkResults(Results):
    """The results of `benchmark` or `evaluate`."""

    def __init__(
        self,
        native: _native.Results,
        players: Roster | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(native)
        # A review needs these to play the games again.
        self._defined = players.defined if players else []
        self._conduct = {
            key: value
            for key, value in (settings or {}).items()
            if key in PlaySettings.__annotations__ and key != "games"
        }

    @cached_property
    def summary(self) -> Table:
        """Each strategy's figures, in the order given."""
        return self._native.table("summary.csv")

    @cached_property
    def head_to_head(self) -> Table:
        """Each strategy against each other."""
        return self._native.table("head_to_head.csv")

    @cached_property
    def distribution(self) -> Table:
        """How many games took each number of shots."""
        return self._native.table("distribution.csv")

    @cached_property
    def games(self) -> Table:
        """Every game of every strategy."""
        return self._native.table("games.csv")


class TournamentResults(Results):
    """The results of `tournament`."""

    @cached_property
    def standings(self) -> Table:
        """The players by rank."""
        return self._native.table("standings.csv")

    @cached_property
    def pairings(self) -> Table:
        """Each pairing, from both sides."""
        return self._native.table("pairings.csv")

    @cached_property
    def duels(self) -> Table:
        """Every game."""
        return self._native.table("duels.csv")


def load(folder: str | PathLike[str]) -> BenchmarkResults | TournamentResults:
    """Reads a run folder, whether Python or the command wrote it."""
    native = _native.load(folder)
    return (TournamentResults if native.is_tournament() else BenchmarkResults)(native)
