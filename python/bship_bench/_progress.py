"""A line on standard error that says how far a long run has come."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Report: TypeAlias = Callable[[int, int], object]
Progress: TypeAlias = Report | bool | None

FIRST_AFTER = 1.0
REDRAW_AFTER = 0.25


@contextmanager
def reporting(progress: Progress) -> Iterator[Report]:
    """Gives what to call with the games done and the games in all."""
    if callable(progress):
        yield progress
        return
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(
            sys.stderr and sys.stderr.isatty()
        )
    elif not isinstance(progress, bool):
        kind = type(progress).__name__
        raise TypeError(f"`progress` is a bool or a function, not {kind}")
    due, width = time.monotonic() + FIRST_AFTER, 0

    def show(done: int, total: int) -> None:
        nonlocal due, width
        if progress and time.monotonic() >= due:
            line = f"{done:,} of {total:,} games".ljust(width)
            due, width = time.monotonic() + REDRAW_AFTER, len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
