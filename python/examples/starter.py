"""The starter bot as a class: it shoots at random, but next to a hit first.

Run as a program, it is a bot: bship-bench --bot mine="python3 starter.py"
"""

import bship_bench as bb


class Starter:
    def __init__(self) -> None:
        self.queue: list[bb.Cell] = []  # Its end is shot first.
        self.heard = 0

    def shoot(self, view: bb.View, rng: bb.Rng) -> bb.Cell:
        if not self.queue:
            self.queue = view.unshot
            rng.shuffle(self.queue)
        for shot in view.shots[self.heard :]:
            self.heard += 1
            if shot.outcome == "hit":
                self.queue += view.rules.neighbours(shot.cell)
        while not view.is_unshot(cell := self.queue.pop()):
            pass
        return cell


if __name__ == "__main__":
    bb.serve(Starter)
