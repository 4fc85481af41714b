"""What a run came to. Each table is a dict of its CSV file's columns, as arrays."""

from __future__ import annotations

import html
import json
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._documents import notebook_frame
from ._external import Exchange, count_by_player, read_exchanges, write_exchanges
from ._players import Lineup
from ._settings import BotSettings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import NDArray
    from typing_extensions import Self

Table: TypeAlias = "dict[str, NDArray[Any]]"
Chart: TypeAlias = Literal["distribution", "cumulative", "intervals"]


class Results:
    def __init__(
        self,
        native: _native.Results,
        lineup: Lineup | None = None,
        settings: Mapping[str, object] | None = None,
        exchanges: Iterable[Exchange] = (),
    ) -> None:
        self._native = native
        self._forfeits = native.forfeits()
        self._exchanges = list(exchanges)
        # A review or a replay needs these to play games again.
        self._lineup = lineup or Lineup()
        given = settings or {}
        keys = ["on_error", "threads"]
        if given.get("bot"):
            keys += BotSettings.__annotations__
        self._play_settings = {key: given[key] for key in keys if key in given}

    @cached_property
    def run(self) -> dict[str, Any]:
        """All of `run.json`, with the settings and the verdicts."""
        run: dict[str, Any] = json.loads(self._native.json())
        return run

    @cached_property
    def learning(self) -> Table:
        """Each player's mean in each game of a match. It is empty without `match`."""
        return self._native.table("learning.csv")

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        """The fleets and shots of each recorded game, as in `records.jsonl`."""
        records: list[dict[str, Any]] = json.loads(self._native.records())
        return records

    @property
    def forfeits(self) -> list[str]:
        """How the first few forfeits came about. A folder has them in `forfeits.log`."""
        return list(self._forfeits)

    @property
    def exchanges(self) -> list[Exchange]:
        """Each request of an `ExternalPlayer` and its answer, as in `exchanges.jsonl`."""
        return self._exchanges

    @cached_property
    def counts(self) -> dict[str, dict[str, int]]:
        """For each `ExternalPlayer`, the totals of its exchanges, such as their tokens."""
        return count_by_player(self._exchanges)

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        """Writes a run folder. With `force` it replaces a run that is there."""
        self._native.save(folder, force)
        if self._exchanges:
            write_exchanges(Path(folder), self._exchanges)
            self._native.write_page(folder)

    def __repr__(self) -> str:
        return self._native.text() + "".join(
            f"\n{line}" for line in self._count_lines()
        )

    def _repr_html_(self) -> str:
        lines = [f"<p>{html.escape(line)}</p>" for line in self._count_lines()]
        return notebook_frame(self._native.page()) + "".join(lines)

    def _count_lines(self) -> list[str]:
        lines = []
        for player, counts in self.counts.items():
            items = [f"{key.replace('_', ' ')} {n:,}" for key, n in counts.items()]
            lines.append(f"{player}: {', '.join(items)}")
        return lines

    def __copy__(self) -> Self:
        return self.__deepcopy__({})

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        # The native results never change, and the copy makes tables of its own from them.
        exchanges = json.loads(json.dumps(self._exchanges))
        copy = type(self)(self._native, self._lineup, self._play_settings, exchanges)
        copy._forfeits = self._forfeits
        return copy

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle holds the run's files, which every later version reads. It holds no code.
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self._native.write_files(folder)
            write_exchanges(folder, self._exchanges)
            files = {path.name: path.read_bytes() for path in folder.iterdir()}
        strategies = self._lineup.strategies.items()
        aliases = {name: label for name, label in strategies if isinstance(label, str)}
        return _from_files, (files, self._forfeits, aliases)


class BenchmarkResults(Results):
    """The results of `benchmark` or `evaluate`."""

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

    def plot(self, chart: Chart = "distribution", *, ax: Axes | None = None) -> Figure:
        """A matplotlib figure of the shots' distributions, or of the means' intervals."""
        from ._plots import plot_benchmark

        return plot_benchmark(self.run, chart, ax)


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

    def plot(
        self, chart: Literal["intervals"] = "intervals", *, ax: Axes | None = None
    ) -> Figure:
        """A matplotlib figure of the ratings and their intervals."""
        from ._plots import plot_tournament

        return plot_tournament(self.run, chart, ax)


def load(folder: str | PathLike[str]) -> BenchmarkResults | TournamentResults:
    """Reads a run folder, whether Python or the command wrote it."""
    native = _native.load(folder)
    kind = TournamentResults if native.is_tournament() else BenchmarkResults
    return kind(native, exchanges=read_exchanges(Path(folder)))


def _from_files(
    files: dict[str, bytes], forfeits: list[str], aliases: dict[str, str]
) -> Results:
    """Pickles refer to this function, so it keeps its name and its parameters."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        results = load(folder)
    results._forfeits = forfeits
    results._lineup = Lineup(strategies=aliases)
    return results
