"""Where a strategy or a person loses shots."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from . import _native
from ._players import Players, Roster, roster
from ._progress import Progress, reporting
from ._results import BenchmarkResults, notebook_frame

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import PlaySettings, RuleSettings


class ReviewResults:
    """It prints as the command's text, and shows as its page in a notebook."""

    def __init__(self, native: _native.Reviewed) -> None:
        self._native = native
        listed = json.loads(native.json())["strategies"]
        #: Each strategy's figures by its label, with the keys of `review --json`.
        self.strategies: dict[str, dict[str, Any]] = {
            figures["strategy"]: figures for figures in listed
        }

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        return notebook_frame(self._native.page())


def review(
    results: BenchmarkResults,
    strategies: Players | None = None,
    *,
    against: str | None = None,
    progress: Progress = None,
    **settings: Unpack[PlaySettings],
) -> ReviewResults:
    """Reviews some or all of a benchmark's strategies, beside `planner` unless given.

    Games without records are played again. Fresh results remember who played. For loaded
    ones, give your strategies and bots here, as to `benchmark`.
    """
    if not isinstance(results, BenchmarkResults):
        kind = type(results).__name__
        raise TypeError(f"a review is of a benchmark's results, not {kind}")
    labels, given = roster(strategies)
    defined = list(dict(results._defined + given).items())
    keywords = {**results._conduct, **settings, "against": against}
    with reporting(progress) as report:
        return ReviewResults(
            _native.review(results._native, Roster(labels, defined), keywords, report)
        )


def review_log(log: str, **rules: Unpack[RuleSettings]) -> ReviewResults:
    """Reviews one game, finished or not, from its shots. The player's label is "you"."""
    return ReviewResults(_native.review_log(log, dict(rules)))
