"""Jobs that look at played games: a review, a replay and a comparison."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._calls import call
from ._documents import Document, Rendered
from ._external import ExchangeLog, read_exchanges
from ._players import Duellist, Lineup, Players
from ._progress import Progress
from ._results import BenchmarkResults, Results
from ._starters import Placer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import BotSettings, CompareSettings, PlaySettings, RuleSettings

AnyPath: TypeAlias = str | PathLike[str]


class ReviewResults(Document):
    """It prints as the command's text, and shows as its page in a notebook."""

    def __init__(self, rendered: Rendered) -> None:
        super().__init__(rendered)
        #: Each strategy's figures by its label, with the keys of `review --json`.
        self.strategies: dict[str, dict[str, Any]] = {
            figures["strategy"]: figures for figures in self.json["strategies"]
        }


class ReplayResults(Document):
    """One game, with the keys of its record. A notebook shows a page that plays it back."""

    game: int
    #: In a duel, a list for each side.
    shots: list[Any]


class CompareResults(Document):
    """Two runs side by side, with the keys of `compare --json`."""

    #: Each strategy's difference, interval and verdict.
    strategies: list[dict[str, Any]]
    notes: list[str]
    paired: bool
    #: In a history of more than two runs, each run against the one before.
    steps: list[dict[str, Any]]


def review(
    results: BenchmarkResults,
    strategies: Players | None = None,
    *,
    against: str | None = None,
    placement: Placer | None = None,
    progress: Progress = None,
    **settings: Unpack[PlaySettings],
) -> ReviewResults:
    """Reviews some or all of a benchmark's strategies, beside `planner` unless given.

    Games without records are played again. Fresh results remember who played. For loaded
    ones, give your strategies, your placer and your bots here, as to `benchmark`.
    """
    if not isinstance(results, BenchmarkResults):
        kind = type(results).__name__
        raise TypeError(f"a review needs a benchmark's results, not {kind}")
    lineup = _with_placer(Lineup.of(strategies), placement).over(results._lineup)
    keywords = {**results._play_settings, **settings, "against": against}
    if "processes" in settings:
        keywords["threads"] = settings.get("threads")
    job = partial(_native.review, results._native)
    log = ExchangeLog(None, list(results.exchanges))
    return ReviewResults(call(job, lineup, keywords, progress, log=log))


def review_log(log: str, **rules: Unpack[RuleSettings]) -> ReviewResults:
    """Reviews one game, finished or not, from its shots. The player's label is "you"."""
    return ReviewResults(_native.review_log(log, dict(rules)))


def replay(
    results: Results | AnyPath,
    player: Duellist | Mapping[str, Duellist] | None = None,
    opponent: Duellist | Mapping[str, Duellist] | None = None,
    *,
    game: int | Literal["best", "median", "worst"] = 1,
    placement: Placer | None = None,
    **bots: Unpack[BotSettings],
) -> ReplayResults:
    """Shows one game of a run or of a run's folder, shot by shot.

    `player` and, in a tournament, `opponent` are needed unless there is only one choice.
    A game without a record is played again, as in `review`.
    """
    if not isinstance(results, Results | str | PathLike):
        kind = type(results).__name__
        raise TypeError(f"a replay needs a run's results or its folder, not {kind}")
    player_label, lineup = _one_player(player)
    opponent_label, other = _one_player(opponent)
    lineup = _with_placer(lineup.over(other), placement)
    keywords: dict[str, object] = dict(bots)
    if isinstance(results, Results):
        lineup = lineup.over(results._lineup)
        keywords = results._play_settings | keywords
        run: _native.Results | AnyPath = results._native
        exchanges = list(results.exchanges)
    else:
        run, exchanges = results, read_exchanges(Path(results))
    job = partial(_native.replay, run, player_label, opponent_label, game)
    log = ExchangeLog(None, exchanges)
    return ReplayResults(call(job, lineup, keywords, False, log=log))


def compare(
    old: BenchmarkResults | AnyPath,
    new: BenchmarkResults | AnyPath,
    *later: BenchmarkResults | AnyPath,
    pair: str | Iterable[str] | Mapping[str, str] = (),
    **settings: Unpack[CompareSettings],
) -> CompareResults:
    """Tells whether each strategy is better or worse in the new run than in the old.

    A run is a benchmark's results, a run's folder or a CSV file. Strategies are matched
    by label, or by `pair={"old": "new"}`. A gate that fails raises `RuntimeError`.
    """
    if isinstance(pair, Mapping):
        pair = [f"{before}={after}" for before, after in pair.items()]
    keywords = {**settings, "pair": [pair] if isinstance(pair, str) else list(pair)}
    job = partial(_native.compare, [_side(run) for run in (old, new, *later)])
    return CompareResults(call(job, Lineup(), keywords, False))


def _side(run: object) -> _native.Results | AnyPath:
    if isinstance(run, BenchmarkResults):
        return run._native
    if isinstance(run, str | PathLike):
        return run
    kind = type(run).__name__
    raise TypeError(f"compare needs a benchmark's results or a path, not {kind}")


def _with_placer(lineup: Lineup, placer: Placer | None) -> Lineup:
    if isinstance(placer, str | PathLike):
        raise TypeError("the run knows its `placement`; give only a Python placer here")
    if placer is not None:
        lineup.add_placer(placer)
    return lineup


def _one_player(player: Any) -> tuple[str | None, Lineup]:
    if player is None:
        return None, Lineup()
    lineup = Lineup.of(player if isinstance(player, Mapping) else [player])
    if lineup.labels is None or len(lineup.labels) != 1:
        raise ValueError("a game has one player on each side; give one")
    return lineup.labels[0], lineup
