"""Your player. This one shoots at random, but next to a hit first. See harness.py for the Board."""

from random import Random

from harness import Board


def shoot(board: Board, rng: Random) -> tuple[int, int]:
    unshot = board.unshot()
    for (x, y), result in reversed(board.shots.items()):
        if result == "hit":
            for cell in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
                if cell in unshot:
                    return cell
    return rng.choice(unshot)
