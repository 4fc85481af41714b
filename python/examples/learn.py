"""Learns to play from nothing but its own hits and misses, with NumPy alone.

A small network reads the four lines that lead away from a cell, and says how likely a
shot there is to hit. The policy shoots the likeliest cell, and every shot is a lesson.
"""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import bship_bench as bb

Array = NDArray[Any]

GAMES, STEPS, REACH, HIDDEN = 128, 1500, 4, 32
UNSHOT, MISS, HIT = 0, 1, 2
OFFSETS = [
    (REACH + distance * down, REACH + distance * right)
    for down, right in [(0, 1), (1, 0), (0, -1), (-1, 0)]
    for distance in range(1, REACH + 1)
]


def features(observations: Array) -> Array:
    """By [game, cell]: which cells in line are unshot, which are hits, and a 1."""
    games, _, rows, columns = observations.shape
    edge = (REACH, REACH)
    padded = np.pad(observations[:, [UNSHOT, HIT]], ((0, 0), (0, 0), edge, edge))
    shifted = [padded[:, :, y : y + rows, x : x + columns] for y, x in OFFSETS]
    ones = np.ones_like(observations[:, :1])
    stacked = np.concatenate([*shifted, ones], axis=1, dtype=np.float32)
    return stacked.reshape(games, -1, rows * columns).transpose(0, 2, 1)


class Network:
    """One hidden layer, fitted to the logistic loss by RMSprop."""

    def __init__(self, rng: np.random.Generator) -> None:
        shapes = (2 * len(OFFSETS) + 1, HIDDEN), (HIDDEN,)
        self.weights = [0.2 * rng.standard_normal(it, np.float32) for it in shapes]
        self.squares = [np.zeros_like(weights) for weights in self.weights]

    def choose(self, inputs: Array, masks: Array) -> Array:
        logits = np.maximum(inputs @ self.weights[0], 0) @ self.weights[1]
        return np.asarray(np.where(masks, logits, -np.inf).argmax(axis=1))

    def learn(self, inputs: Array, hits: Array, rate: float) -> None:
        hidden = np.maximum(inputs @ self.weights[0], 0)
        errors = 1 / (1 + np.exp(-hidden @ self.weights[1])) - hits
        back = np.outer(errors, self.weights[1]) * (hidden > 0)
        gradients = inputs.T @ back, errors @ hidden
        for weights, squares, gradient in zip(self.weights, self.squares, gradients):
            squares += 0.05 * (gradient**2 - squares)
            weights -= rate * gradient / (np.sqrt(squares) + 1e-6)


def train() -> Network:
    rng = np.random.default_rng(0)
    network, each = Network(rng), np.arange(GAMES)
    envs = gymnasium.make_vec(
        "bship_bench:Battleship-v0", GAMES, autoreset_mode="SameStep"
    )
    observations, info = envs.reset(seed=0)
    for step in range(STEPS):
        inputs, masks = features(observations), info["action_mask"]
        at_random = (rng.random(masks.shape) + masks).argmax(axis=1)
        explores = rng.random(GAMES) < 0.2
        actions = np.where(explores, at_random, network.choose(inputs, masks))
        observations, _, _, _, info = envs.step(actions)
        # A game's last shot is a hit, and the next game's board has no miss.
        hits = observations[:, MISS].reshape(GAMES, -1)[each, actions] == 0
        network.learn(inputs[each, actions], hits, 0.01 * (1 - step / STEPS))
    return network


if __name__ == "__main__":
    network = train()
    print(
        bb.evaluate(lambda seen, masks: network.choose(features(seen), masks), seed=1)
    )
