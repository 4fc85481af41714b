"""The figures of docs/performance.md, as ratios of CPU time. It needs `pip install popgym`."""

import os
import shlex
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from runpy import run_path

import gymnasium
import numpy as np

import bship_bench as bb

ROOT = Path(__file__).parents[2]
ENVS, STEPS, GAMES, ROUNDS = 1024, 2000, 2000, 5


def ours(mode: str) -> float:
    """Each game shoots the cells in a random order, so no shot is wasted."""
    envs = gymnasium.make_vec("bship_bench:Battleship-v0", ENVS, autoreset_mode=mode)
    orders = np.random.default_rng(0).random((100, ENVS)).argsort(axis=0)
    envs.reset(seed=0)
    began = time.process_time()
    for step in range(STEPS):
        envs.step(orders[step % 100])
    return ENVS * STEPS / (time.process_time() - began)


def cart_pole() -> float:
    envs = gymnasium.make_vec("CartPole-v1", ENVS)
    actions = np.random.default_rng(0).integers(2, size=(100, ENVS))
    envs.reset(seed=0)
    began = time.process_time()
    for step in range(STEPS):
        envs.step(actions[step % 100])
    return ENVS * STEPS / (time.process_time() - began)


def popgym() -> float:
    env = import_module("popgym.envs.battleship").Battleship(10, [5, 4, 3, 3, 2])
    cells = np.random.default_rng(0).permutation(list(np.ndindex(10, 10)))
    env.reset(seed=0)
    began = time.process_time()
    for step in range(20 * STEPS):
        if any(env.step(cells[step % 100])[2:4]):
            env.reset()
    return 20 * STEPS / (time.process_time() - began)


def games(play: Callable[..., object]) -> float:
    """The CPU time of the bot's processes counts too."""
    began = sum(os.times()[:4])
    play(games=GAMES, threads=1)
    return GAMES / (sum(os.times()[:4]) - began)


if __name__ == "__main__":
    starter = run_path(str(ROOT / "python/examples/starter.py"))["Starter"]
    bot = {"bot": shlex.join([sys.executable, str(ROOT / "bots/starter.py")])}
    cases: dict[str, Callable[[], float]] = {
        "steps, next-step autoreset": partial(ours, "NextStep"),
        "steps, same-step autoreset": partial(ours, "SameStep"),
        "steps of CartPole": cart_pole,
        "steps of POPGym": popgym,
        "games of the class": partial(games, partial(bb.benchmark, [starter])),
        "games through pipes": partial(games, partial(bb.benchmark, [], bot=bot)),
    }
    rounds = [[case() for case in cases.values()] for _ in range(ROUNDS)]
    for name, rates in zip(cases, zip(*rounds)):
        print(f"{statistics.median(rates):12,.0f} {name}, a CPU second")
