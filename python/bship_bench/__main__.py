"""The `bship-bench` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler waits for Python code to run, and none does until the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.argv[0] = "bship-bench"
    sys.exit(main())
