"""Speaks bship-bench's protocol for the functions in player.py.

    shoot(board, rng)   returns the cell (x, y) to shoot next.
    place(board, rng)   is optional. It returns (x, y, "h" or "v") for each ship of board.fleet:
                        its top left cell, and whether it runs right or down.

Take all randomness from rng, so that a game can be played again. You may print: it goes to
standard error.
"""

from __future__ import annotations

import importlib
import io
import random
import sys
from dataclasses import dataclass, field

Cell = tuple[int, int]


@dataclass
class Board:
    """What is known of the other side's sea. x is the column and y the row, from 0."""

    width: int
    height: int
    # The ships' lengths.
    fleet: list[int]
    # Each cell that was shot, oldest first: "miss", "hit", "sunk", or "pending" within a salvo.
    shots: dict[Cell, str] = field(default_factory=dict)
    # The lengths of the sunk ships, if the rules tell them.
    sunk: list[int] = field(default_factory=list)
    # Yours, for anything that you want to keep until the game ends.
    memory: dict[str, object] = field(default_factory=dict)

    def unshot(self) -> list[Cell]:
        """The cells that may still be shot, row by row."""
        cells = ((x, y) for y in range(self.height) for x in range(self.width))
        return [cell for cell in cells if cell not in self.shots]


def main() -> None:
    # The player must not read the requests, or write among the answers.
    requests, answers = sys.stdin, sys.stdout
    sys.stdin, sys.stdout = io.StringIO(), sys.stderr
    player = importlib.import_module("player")

    def answer(line: str) -> None:
        print(line, file=answers, flush=True)

    for line in requests:
        word, *rest = line.split() or [""]
        keys = dict(pair.split("=", 1) for pair in rest if "=" in pair)
        if word == "rules":
            rules = keys
            answer("ready place" if hasattr(player, "place") else "ready")
        elif word == "game":
            fleet = [int(length) for length in rules["fleet"].split(",")]
            board = Board(int(rules["width"]), int(rules["height"]), fleet)
            rng = random.Random(int(keys["seed"]))
            # A player that calls the random module itself then repeats its games too.
            random.seed(rng.random())
        elif word == "place":
            answer(" ".join(f"{x} {y} {way}" for x, y, way in player.place(board, rng)))
        elif word == "shoot":
            x, y = player.shoot(board, rng)
            board.shots.setdefault((x, y), "pending")
            answer(f"{x} {y}")
        elif word == "result" and "repeat" not in keys:
            board.shots[int(rest[0]), int(rest[1])] = rest[2]
            if rest[2] == "sunk" and "length" in keys:
                board.sunk.append(int(keys["length"]))
        elif word == "quit":
            break


if __name__ == "__main__":
    main()
