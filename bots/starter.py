"""A Battleship bot: it shoots at random, but next to a hit first.

A bot that cannot go on, say because its server is down, answers "abort REASON".
The run then stops, and can be resumed. A bot that exits forfeits instead.
"""

import random
import sys

for line in sys.stdin:
    word, *rest = line.split() or [""]
    keys = dict(pair.split("=", 1) for pair in rest if "=" in pair)
    if word == "rules":
        width, height = int(keys["width"]), int(keys["height"])
        print("ready", flush=True)
    elif word == "game":
        unshot = [(x, y) for x in range(width) for y in range(height)]
        random.Random(int(keys["seed"])).shuffle(unshot)
    elif word == "shoot":
        x, y = unshot.pop()
        print(f"{x} {y}", flush=True)
    elif word == "result" and rest[2] == "hit":
        x, y = int(rest[0]), int(rest[1])
        for cell in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if cell in unshot:  # The end of the list is shot first.
                unshot.remove(cell)
                unshot.append(cell)
    elif word == "quit":
        break
