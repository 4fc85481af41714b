"""A run's figures, drawn with matplotlib."""

from __future__ import annotations

import io
import itertools
from typing import Any

try:
    from matplotlib import rcParams
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter
except ModuleNotFoundError as error:
    message = "plots need matplotlib; run pip install matplotlib"
    raise ModuleNotFoundError(message, name=error.name) from error

_LINE_STYLES = ("solid", "dashed", "dotted", "dashdot")
_MAX_LEGEND_ROWS = 24
_WIDTH_INCHES = 7.0


class _NotebookFigure(Figure):
    """It shows in a notebook without pyplot, which would show it twice and keep it open."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def plot_benchmark(run: dict[str, Any], chart: str, axes: Axes | None) -> Figure:
    if chart not in ("distribution", "cumulative", "intervals"):
        raise ValueError(
            f"a chart must be 'distribution', 'cumulative' or 'intervals', not {chart!r}"
        )
    summaries = [summary for summary in run["strategies"] if summary["games"]]
    if not summaries:
        raise ValueError("the run has no finished game to plot")

    if chart == "intervals":
        is_adjusted = all(one.get("adjusted_mean") is not None for one in summaries)
        keys = ["mean", "ci_low", "ci_high"]
        label = "Mean shots"
        if is_adjusted:
            keys = ["adjusted_mean", "adjusted_low", "adjusted_high"]
            label = "Luck-adjusted mean shots"
        summaries.sort(key=lambda summary: summary[keys[0]])
        axes = _intervals(axes, summaries, "strategy", keys, label)
    else:
        axes = _curves(axes, summaries, is_cumulative=chart == "cumulative")
    return _titled(axes, run["settings"], f"{summaries[0]['games']:,} games each")


def plot_tournament(run: dict[str, Any], chart: str, axes: Axes | None) -> Figure:
    if chart != "intervals":
        raise ValueError(f"a tournament's only chart is 'intervals', not {chart!r}")
    rated = [row for row in run["standings"] if row["rating"] is not None]
    if not rated:
        raise ValueError("the tournament has no ratings to plot")
    keys = ["rating", "rating_low", "rating_high"]
    axes = _intervals(axes, rated, "player", keys, "Rating")
    games = sum(row["games"] for row in run["standings"]) // 2
    return _titled(axes, run["settings"], f"{games:,} games")


def _curves(
    axes: Axes | None, summaries: list[dict[str, Any]], *, is_cumulative: bool
) -> Axes:
    axes = axes or _new_axes(height=4.2)
    colours = rcParams["axes.prop_cycle"].by_key().get("color", ["black"])
    styles = itertools.cycle(itertools.product(_LINE_STYLES, colours))
    for summary, (style, colour) in zip(summaries, styles):
        # Only the numbers of shots that occurred have a bar.
        shares = {bar["shots"]: bar["share"] for bar in summary["distribution"]}
        shots = range(min(shares) - 1, max(shares) + 2)
        heights = [shares.get(count, 0.0) for count in shots]
        if is_cumulative:
            heights = list(itertools.accumulate(heights))
        axes.step(
            shots,
            heights,
            where="post" if is_cumulative else "mid",
            label=_plain(summary["strategy"]),
            color=colour,
            linestyle=style,
        )

    axes.set_xlabel("Shots")
    axes.set_ylabel("Games finished" if is_cumulative else "Share of games")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1.0))
    columns = 1 + (len(summaries) - 1) // _MAX_LEGEND_ROWS
    axes.legend(
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=columns,
        frameon=False,
        fontsize="small",
    )
    return axes


def _intervals(
    axes: Axes | None,
    rows: list[dict[str, Any]],
    name: str,
    keys: list[str],
    label: str,
) -> Axes:
    """One line for each row, the first on top. `keys` name its estimate and interval."""
    axes = axes or _new_axes(height=1.4 + 0.3 * len(rows))
    estimate, low, high = keys
    for position, row in enumerate(rows):
        if row[low] is not None and row[high] is not None:
            axes.hlines(position, row[low], row[high], color="C0")
    axes.plot(
        [row[estimate] for row in rows], range(len(rows)), "o", color="C0", markersize=4
    )
    axes.set_yticks(range(len(rows)), [_plain(row[name]) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlabel(f"{label}, with 95% interval")
    axes.grid(axis="x", alpha=0.3)
    return axes


def _new_axes(height: float) -> Axes:
    figure = _NotebookFigure(figsize=(_WIDTH_INCHES, height), layout="constrained")
    return figure.add_subplot()


def _titled(axes: Axes, settings: dict[str, Any], games: str) -> Figure:
    title = games
    if settings.get("board"):
        fleet = ",".join(map(str, settings["fleet"]))
        title = f"{settings['board']} board, fleet {fleet}, {games}"
    axes.set_title(_plain(title), fontsize="medium")
    figure = axes.figure.figure
    assert isinstance(figure, Figure)
    return figure


def _plain(text: str) -> str:
    """Matplotlib would take what lies between two dollar signs for a formula."""
    return text.replace("$", r"\$")
