"""A Battleship bot that learns: it shoots first where this opponent's ships have lain."""

import random
import sys
from collections import Counter

seen: Counter[tuple[int, int]] = Counter()

for line in sys.stdin:
    word, *rest = line.split() or [""]
    keys = dict(pair.split("=", 1) for pair in rest if "=" in pair)
    if word == "rules":
        width, height = int(keys["width"]), int(keys["height"])
        lengths = [int(length) for length in keys["fleet"].split(",")]
        print("ready learn", flush=True)
    elif word == "match":
        seen.clear()
    elif word == "game":
        unshot = [(x, y) for x in range(width) for y in range(height)]
        random.Random(int(keys["seed"])).shuffle(unshot)
        unshot.sort(key=lambda cell: seen[cell])  # The end of the list is shot first.
    elif word == "shoot":
        x, y = unshot.pop()
        print(f"{x} {y}", flush=True)
    elif word == "fleet" and rest[0] == "enemy":
        for ship, length in enumerate(lengths):
            x, y = int(rest[3 * ship + 1]), int(rest[3 * ship + 2])
            way = rest[3 * ship + 3]
            seen.update((x + i, y) if way == "h" else (x, y + i) for i in range(length))
    elif word == "quit":
        break
