# /// script
# dependencies = ["scipy"]
# ///
# mypy: disable-error-code="import-not-found, import-untyped"
"""Prints reference.json: inputs for the statistics, with the answers that SciPy gives."""

import json
import math
from typing import Any

import numpy as np
import scipy
from scipy import optimize, special, stats

Bins = list[tuple[int, int]]
Case = dict[str, Any]

GENERATOR = np.random.default_rng(1)
ELO = 400 / math.log(10)


def shots(games: int, mean: float, sd: float) -> list[int]:
    return [max(17, round(x)) for x in GENERATOR.normal(mean, sd, games)]


def bins(sample: list[int], weight: int = 1) -> Bins:
    return [(x, weight * sample.count(x)) for x in sorted(set(sample))]


def moments(histogram: Bins) -> tuple[float, float, int]:
    games = sum(weight for _, weight in histogram)
    mean = sum(x * weight for x, weight in histogram) / games
    squares = sum((x - mean) ** 2 * weight for x, weight in histogram)
    return mean, math.sqrt(squares / (games - 1)), games


def summary(histogram: Bins) -> Case:
    mean, sd, games = moments(histogram)
    low, high = stats.t.interval(0.95, games - 1, mean, sd / math.sqrt(games))
    values, weights = zip(*histogram, strict=True)
    ranks = np.quantile(
        values, [0.5, 0.9, 0.99], weights=weights, method="inverted_cdf"
    )
    return {"input": histogram, "answer": [mean, low, high, sd, *map(int, ranks)]}


def paired(games: int, gap: float) -> Case:
    first = shots(games, 50, 9)
    second = [x + y - 50 for x, y in zip(first, shots(games, 50 + gap, 4), strict=True)]
    test = stats.ttest_rel(first, second)
    return {
        "input": [first, second],
        "answer": [*test.confidence_interval(), test.pvalue],
    }


def welch(first: Bins, second: Bins) -> Case:
    test = stats.ttest_ind_from_stats(
        *moments(first), *moments(second), equal_var=False
    )
    return {"input": [first, second], "answer": [test.pvalue]}


def nearly_even(games: int, t: float) -> Bins:
    """Games of 40 or 60 shots, whose mean lies about t standard errors above 50."""
    lean = round(t * math.sqrt(games) / 2)
    return [(40, games // 2 - lean), (60, games // 2 + lean)]


def wilson(wins: int, losses: int) -> Case:
    interval = stats.binomtest(wins, wins + losses).proportion_ci(method="wilson")
    return {"input": [wins, losses], "answer": [100 * end for end in interval]}


def ratings(players: int, meetings: list[tuple[int, int, int, int, int]]) -> Case:
    table = np.array(meetings)
    sides = np.eye(players)[table[:, 0]] - np.eye(players)[table[:, 1]]
    points, games = table[:, 2] + table[:, 4] / 2, table[:, 2:].sum(axis=1)
    prior = (ELO / 1000) ** 2

    def slope(x: Any) -> Any:
        return sides.T @ (points - games * special.expit(sides @ x)) - prior * x

    best = optimize.root(slope, np.zeros(players), method="lm", tol=1e-15).x
    weights = games * special.expit(sides @ best) * special.expit(-sides @ best)
    covariance = np.linalg.inv(sides.T * weights @ sides + prior * np.eye(players))
    centre = np.eye(players) - 1 / players
    reach = stats.norm.ppf(0.975) * np.sqrt(np.diag(centre @ covariance @ centre))
    return {"input": [players, meetings], "answer": list(ELO * np.r_[best, reach])}


def main() -> None:
    sizes = [(2, 1), (3, 1), (10, 1), (100, 1), (40, 2000), (40, 3000), (40, 10**9)]
    cases = {
        "summary": [
            summary(bins(shots(games, 50, 9), weight)) for games, weight in sizes
        ],
        "paired": [paired(games, gap) for games in (2, 5, 40) for gap in (0.3, 12)],
        "welch": [
            welch(bins(shots(2, 50, 9)), bins(shots(3, 60, 3))),
            welch(bins(shots(9, 50, 2)), bins(shots(60, 53, 12))),
            *(
                welch(nearly_even(games, t), [(50, 2)])
                for games in (2000, 99_000, 101_000, 10**7, 10**11)
                for t in (0.1, 1.7, 1.8, 5, 30)
            ),
        ],
        "wilson": [wilson(*pair) for pair in [(712, 288), (100, 0), (0, 1), (3, 4)]],
        "ratings": [
            ratings(2, [(0, 1, 100, 0, 0)]),
            ratings(3, [(0, 1, 712, 288, 0), (0, 2, 990, 4, 6), (2, 1, 100, 700, 200)]),
            ratings(4, [(2, 0, 10, 0, 0), (2, 1, 5, 5, 0), (2, 3, 0, 9, 1)]),
            ratings(5, [(0, 1, 30, 10, 0), (2, 3, 1, 0, 0)]),
        ],
    }
    sections = [f'"scipy": "{scipy.__version__}"']
    for name, rows in cases.items():
        sections.append(f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]")
    print("{\n" + ",\n".join(sections) + "\n}")


if __name__ == "__main__":
    main()
