"""A referee for Nim: take 1 to 3 stones in turn, and whoever takes the last one wins."""

import json
import random
import sys
from collections.abc import Callable

player, opponent, games, seed = sys.argv[1:]
luck = random.Random(int(seed))
PLAYERS: dict[str, Callable[[int], int]] = {
    "random": lambda stones: luck.randint(1, min(stones, 3)),
    "greedy": lambda stones: min(stones, 3),
    "perfect": lambda stones: stones % 4 or 1,
}

for name in player, opponent:
    if name not in PLAYERS:
        sys.exit(f"unknown player '{name}'; choose from {', '.join(PLAYERS)}")

wins = 0
for game in range(int(games)):
    stones = luck.randint(10, 25)
    mover = game % 2  # The sides take turns to start; 0 is the player.
    while stones := stones - PLAYERS[(player, opponent)[mover]](stones):
        mover = 1 - mover
    wins += mover == 0

print(json.dumps({"wins": wins, "losses": int(games) - wins, "draws": 0}))
