"""A line on standard error that says what a long job is doing and how far it has come."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Report: TypeAlias = Callable[[int, int], object]
#: It takes a stage's title, the units done, those in all if that is known, and the unit.
Line: TypeAlias = Callable[[str, int, int | None, str], None]
Progress: TypeAlias = Report | bool | None

FIRST_AFTER = 1.0
REDRAW_AFTER = 0.25


@contextmanager
def reporting(progress: Progress) -> Iterator[tuple[Report, Line | None]]:
    """Gives what to call with the games done and in all, and the line if one is shown."""
    if callable(progress):
        yield progress, None
        return
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(
            sys.stderr and sys.stderr.isatty()
        )
    elif not isinstance(progress, bool):
        kind = type(progress).__name__
        raise TypeError(f"`progress` must be a bool or a function, not {kind}")
    if not progress:
        yield (lambda done, total: None), None
        return
    began = time.monotonic()
    due, width = began + FIRST_AFTER, 0

    def draw(title: str, done: int, total: int | None, unit: str) -> None:
        nonlocal due, width
        now = time.monotonic()
        if now >= due:
            counts = "" if total is None else f" {done:,} of {total:,} {unit}"
            line = f"[{now - began:.0f}s] {title}{counts}".ljust(width)
            due, width = now + REDRAW_AFTER, len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield (lambda done, total: draw("Playing", done, total, "games")), draw
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
