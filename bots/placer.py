"""A Battleship bot that places its own fleet in duels, and shoots at random."""

import random
import sys

Cell = tuple[int, int]

# The steps from a ship's cell to those where no other ship may lie, for each touching rule.
SIDES = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]
CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
KEEP_CLEAR = {"any": [(0, 0)], "corners": SIDES, "none": SIDES + CORNERS}


def cells(x: int, y: int, direction: str, length: int) -> list[Cell]:
    return [(x + i, y) if direction == "h" else (x, y + i) for i in range(length)]


def place(
    board: list[Cell], fleet: list[int], touching: str, luck: random.Random
) -> str:
    """Put each ship on a random free berth, and start again if one finds none."""
    while True:
        free, ships = set(board), []
        for length in fleet:
            berths = [(x, y, way) for x, y in board for way in "hv"]
            berths = [
                berth for berth in berths if free.issuperset(cells(*berth, length))
            ]
            if not berths:
                break
            x, y, way = luck.choice(berths)
            ships.append(f"{x} {y} {way}")
            for column, row in cells(x, y, way, length):
                free -= {
                    (column + right, row + down) for right, down in KEEP_CLEAR[touching]
                }
        else:
            return " ".join(ships)


for line in sys.stdin:
    word, *rest = line.split() or [""]
    keys = dict(pair.split("=", 1) for pair in rest if "=" in pair)
    if word == "rules":
        board = [
            (x, y)
            for x in range(int(keys["width"]))
            for y in range(int(keys["height"]))
        ]
        fleet = [int(length) for length in keys["fleet"].split(",")]
        touching = keys["touching"]
        print("ready place", flush=True)
    elif word == "game":
        luck = random.Random(int(keys["seed"]))
        unshot = luck.sample(board, len(board))
    elif word == "place":
        print(place(board, fleet, touching, luck), flush=True)
    elif word == "shoot":
        x, y = unshot.pop()
        print(f"{x} {y}", flush=True)
    elif word == "quit":
        break
