"""A strategy as a bot."""

import os
import sys

from ._native import Server
from ._players import Strategy, starter


def serve(strategy: Strategy) -> None:
    """Speaks the bot protocol on standard input and output, until `quit`.

    From now on all other output goes to standard error, that of compiled code too.
    """
    server = Server(starter(strategy))
    with open(os.dup(1), "w", encoding="utf-8") as answers:
        os.dup2(2, 1)
        # What was printed before, and still waits in the buffer, goes there too.
        sys.stdout.flush()
        sys.stdout = sys.stderr
        for line in sys.stdin:
            if line.split() == ["quit"]:
                break
            if (answer := server.answer(line)) is not None:
                answers.write(answer + "\n")
                answers.flush()
