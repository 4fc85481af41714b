"""Players whose answers come from a service, and the log that a run keeps of them."""

from __future__ import annotations

import abc
import json
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from ._starters import Shooter

Exchange: TypeAlias = dict[str, Any]

EXCHANGES_FILE = "exchanges.jsonl"


class ExternalPlayer(abc.ABC):
    """A strategy whose answers come from outside, and cost time or money.

    One object plays all of a run's games, several at once. It raises `Abort` when its
    service fails, so that the failure is never scored.
    """

    #: How many games to play at once, unless the run is given `threads`.
    concurrency: int = 1
    #: Whether its runs have `repeats="waste"`, unless they say otherwise.
    wastes_shots: bool = False

    @abc.abstractmethod
    def version(self) -> object:
        """Plain values that decide its play. A run is not resumed if they have changed."""

    @abc.abstractmethod
    def start(self, journal: Journal) -> Shooter:
        """An object with `shoot(view, rng)` for one game. All games share the journal."""


class Journal:
    """One player's exchanges in a run, with those from before the run was resumed."""

    def __init__(self, player: str = "", log: ExchangeLog | None = None) -> None:
        self._player = player
        self._log = log or ExchangeLog(None, [])
        self._lock = threading.Lock()
        own = [entry for entry in self._log.entries if entry["player"] == player]
        self._by_key = {entry["key"]: entry for entry in own}
        self._counts = Counter(count_by_player(own).get(player))

    def find(self, key: str) -> Exchange | None:
        """The exchange that was added under this key, if there is one."""
        return self._by_key.get(key)

    def add(self, key: str, counts: Mapping[str, int], **details: object) -> Exchange:
        """Keeps an exchange. `results.counts` has the sums of the `counts`."""
        entry = {"player": self._player, "key": key, "counts": dict(counts), **details}
        with self._lock:
            self._log.append(entry)
            self._by_key[key] = entry
            self._counts.update(counts)
        return entry

    def total(self, count: str) -> int:
        """The sum of one of the counts so far."""
        return self._counts[count]


class ExchangeLog:
    """The exchanges of all of a run's players. A folder gets each one as it happens."""

    def __init__(self, folder: Path | None, earlier: list[Exchange]) -> None:
        self.entries = earlier
        self._folder = folder
        self._lock = threading.Lock()
        self._has_written = False

    def append(self, entry: Exchange) -> None:
        with self._lock:
            if self._folder is not None:
                self._write(self._folder / EXCHANGES_FILE, _line(entry))
            self.entries.append(entry)

    def _write(self, path: Path, line: bytes) -> None:
        with path.open("ab+") as file:
            if not self._has_written:
                # A kill may have left half a line at the end, or an editor one without its end.
                file.seek(0)
                content = file.read()
                last_start = content.rfind(b"\n") + 1
                if _parsed(content[last_start:]) is None:
                    file.truncate(last_start)
                else:
                    file.write(b"\n")
                self._has_written = True
            file.write(line)


def read_exchanges(folder: Path) -> list[Exchange]:
    """The exchanges in a run's folder, without a last line that a kill cut short."""
    path = folder / EXCHANGES_FILE
    if not path.is_file():
        return []
    lines = path.read_bytes().split(b"\n")
    entries = []
    for number, line in enumerate(lines, 1):
        entry = _parsed(line)
        if entry is not None:
            entries.append(entry)
        elif line.strip() and number < len(lines):
            raise ValueError(
                f"{path}: line {number} is not a valid exchange; restore the file"
            )
    return entries


def _parsed(line: bytes) -> Exchange | None:
    try:
        entry: Exchange = json.loads(line)
    except ValueError:
        return None
    return entry if _is_exchange(entry) else None


def write_exchanges(folder: Path, entries: list[Exchange]) -> None:
    if entries:
        (folder / EXCHANGES_FILE).write_bytes(b"".join(map(_line, entries)))


def count_by_player(entries: Iterable[Exchange]) -> dict[str, dict[str, int]]:
    totals: dict[str, Counter[str]] = {}
    for entry in entries:
        totals.setdefault(entry["player"], Counter()).update(entry["counts"])
    return {player: dict(counts) for player, counts in totals.items()}


def _is_exchange(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and isinstance(entry.get("player"), str)
        and isinstance(entry.get("key"), str)
        and isinstance(entry.get("counts"), dict)
        and all(isinstance(count, int) for count in entry["counts"].values())
    )


def _line(entry: Exchange) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def warnings_on_answers(entries: Sequence[Exchange]) -> Iterator[str]:
    """A warning for each player whose figures mostly reflect answers that we could not read."""
    for player, counts in count_by_player(entries).items():
        unreadable, requests = counts.get("unreadable", 0), counts.get("requests", 0)
        if 2 * unreadable <= requests:
            continue
        own = [entry for entry in entries if entry["player"] == player]
        cut_off = sum(entry.get("finish_reason") == "length" for entry in own)
        remedy = (
            "they were cut off, so allow more tokens"
            if 2 * cut_off > unreadable
            else "look at its answers in the exchanges, and adjust the prompt"
        )
        yield (
            f"{unreadable:,} of {requests:,} answers of {player} were unreadable, so its "
            f"figures and its review say little about its strategy; {remedy}"
        )
