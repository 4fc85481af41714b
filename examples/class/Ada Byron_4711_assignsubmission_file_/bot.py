"""Hunts on a checkerboard, and tries the neighbours of each hit."""

import random
import sys

for line in sys.stdin:
    word, *rest = line.split() or [""]
    keys = dict(pair.split("=", 1) for pair in rest if "=" in pair)
    if word == "rules":
        board = {
            (x, y)
            for x in range(int(keys["width"]))
            for y in range(int(keys["height"]))
        }
        print("ready", flush=True)
    elif word == "game":
        order = random.Random(int(keys["seed"])).sample(sorted(board), len(board))
        plan, unshot = sorted(order, key=lambda cell: sum(cell) % 2), set(board)
    elif word == "shoot":
        while (cell := plan.pop()) not in unshot:
            pass
        unshot.remove(cell)
        print(*cell, flush=True)
    elif word == "result" and rest[2] == "hit":
        x, y = int(rest[0]), int(rest[1])
        plan += [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
