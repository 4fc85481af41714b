"""A worker process of `_processes.Pool`. It answers pickled requests until its input ends."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Mapping
from typing import Any

from . import _register_environment
from ._identity import Identity, current_parts
from ._native import HostedPlayer, Rng, Rules
from ._serve import take_standard_output
from ._starters import Start, strategy_starter


class Host:
    """Each method is a request."""

    def __init__(self) -> None:
        self._pickled: dict[str, bytes] = {}
        self._starters: dict[str, Start] = {}
        self._players: dict[int, HostedPlayer] = {}

    def load(self, pickled: dict[str, bytes]) -> None:
        self._pickled = pickled

    def identify(self, name: str) -> Identity:
        strategy = pickle.loads(self._pickled[name])
        self._starters[name] = strategy_starter(strategy)
        if "gymnasium" in sys.modules:
            _register_environment()
        return current_parts(strategy)

    def play(
        self, name: str, options: Mapping[str, str], rules: Rules, layout: str, rng: Rng
    ) -> tuple[bytes, tuple[bytes, str] | None]:
        player = HostedPlayer(self._starters[name](options))
        shots, error = player.play(rules, layout, rng)
        return shots, None if error is None else _pickled_exception(error)

    def start(self, number: int, name: str, options: Mapping[str, str]) -> list[str]:
        methods = self._starters[name](options)
        self._players[number] = HostedPlayer(methods)
        return [method for method, bound in methods._asdict().items() if bound]

    def call(self, number: int, method: str, *arguments: object) -> Any:
        return getattr(self._players[number], method)(*arguments)

    def forget(self, number: int) -> None:
        self._players.pop(number, None)


def main() -> None:
    # Ctrl-C reaches every process in a terminal, and the pool decides what becomes of this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    host = Host()
    with os.fdopen(take_standard_output(), "wb") as answers:
        while True:
            try:
                request, *arguments = pickle.load(sys.stdin.buffer)
            except EOFError:
                return
            answer: tuple[object, object]
            try:
                answer = getattr(host, request)(*arguments), None
            except BaseException as error:  # noqa: BLE001
                answer = None, _pickled_exception(error)
            if request not in ("load", "forget"):
                answers.write(pickle.dumps(answer))
                answers.flush()


def _pickled_exception(error: BaseException) -> tuple[bytes, str]:
    import cloudpickle  # type: ignore[import-untyped]

    text = "".join(traceback.format_exception(error))
    try:
        return cloudpickle.dumps(error), text
    except Exception:  # noqa: BLE001
        # The pool then makes an exception from the text.
        return b"", text
