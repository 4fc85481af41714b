"""A strategy as a bot."""

import os
import sys

from ._native import Abort, Server
from ._starters import Strategy, strategy_starter


def serve(strategy: Strategy) -> None:
    """Speaks the bot protocol on standard input and output, until `quit`.

    From now on all other output goes to standard error, that of compiled code too.
    """
    server = Server(strategy_starter(strategy))
    with open(take_standard_output(), "w", encoding="utf-8") as answers:
        for line in sys.stdin:
            if line.split() == ["quit"]:
                break
            try:
                answer = server.answer(line)
            except Abort as reason:
                answer = " ".join(["abort", *str(reason).split()])
            if answer is not None:
                answers.write(answer + "\n")
                answers.flush()


def take_standard_output() -> int:
    """Returns a descriptor for standard output, and sends all else to standard error."""
    descriptor = os.dup(1)
    os.dup2(2, 1)
    # What was printed before, and still waits in the buffer, goes there too.
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return descriptor
