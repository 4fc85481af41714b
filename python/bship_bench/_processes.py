"""Plays Python strategies in other processes, for `processes=N`.

The engine stays in this process, with one thread for each worker. A worker gets a whole
game at a time where that gives the same shots, and otherwise each view in turn. Either way
the engine referees the shots itself.

Workers are new interpreters and not forks, since this process has threads. They get the
strategies through cloudpickle, which sends the code of a notebook or a script along.
"""

from __future__ import annotations

import contextlib
import functools
import io
import itertools
import operator
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from ._identity import Identity, current_parts, identity_of
from ._native import Abort, Rng, Rules, worker_index
from ._starters import Methods

if TYPE_CHECKING:
    from typing_extensions import Self

#: From the options, the rules, a layout and a stream to the shots, and to the exception
#: that cut them short.
PlayGame: TypeAlias = Callable[
    [Mapping[str, str], Rules, str, Rng], tuple[bytes, BaseException | None]
]

MAX_PROCESSES = 256
# How long a worker has to flush its files and exit.
_EXIT_SECONDS = 5
# The path comes first, as it may be what leads to this package. Gymnasium is hidden from the
# package's import, since loading it would be most of a worker's start.
_BOOTSTRAP = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
sys.modules["gymnasium"] = None
from bship_bench._worker import main
del sys.modules["gymnasium"]
main()
"""
_CachedFunction = type(functools.cache(int))


class Pool:
    """The worker processes of one job. Leaving its `with` block ends them."""

    def __init__(self, size: int, strategies: dict[str, Any]) -> None:
        self._size = size
        self._strategies = strategies
        self._workers: list[_Worker] = []
        self._player_numbers = itertools.count()

    @staticmethod
    def checked_size(given: Any) -> int:
        if isinstance(given, bool) or not hasattr(given, "__index__"):
            raise TypeError(
                f"`processes` must be a whole number, not {type(given).__name__}"
            )
        if not 1 <= given <= MAX_PROCESSES:
            raise ValueError(
                f"`processes` must be from 1 to {MAX_PROCESSES}, not {given}"
            )
        return operator.index(given)

    def __enter__(self) -> Self:
        pickled = {name: _pickled(name, one) for name, one in self._strategies.items()}
        with contextlib.ExitStack() as stack:
            stack.push(self)
            # All are started before any is waited for, so that they import side by side.
            for _ in range(self._size):
                self._workers.append(_Worker())
            for worker in self._workers:
                worker.send(("load", pickled))
            for name, strategy in self._strategies.items():
                self._check_version(name, strategy)
            stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        for worker in self._workers:
            worker.end(at_once=kind is not None)
        for worker in self._workers:
            worker.wait()

    def play_game(
        self, name: str, options: Mapping[str, str], rules: Rules, layout: str, rng: Rng
    ) -> tuple[bytes, BaseException | None]:
        shots, error = self._worker().ask("play", name, options, rules, layout, rng)
        return shots, None if error is None else _unpickled_exception(*error)

    def start(self, name: str, options: Mapping[str, str]) -> Methods:
        player = _HostedPlayer(self._worker(), next(self._player_numbers))
        methods = player.worker.ask("start", player.number, name, options)
        return Methods(**{one: functools.partial(player.call, one) for one in methods})

    def _worker(self) -> _Worker:
        return self._workers[worker_index() % self._size]

    def _check_version(self, name: str, strategy: object) -> None:
        """A worker imports helpers from their files, which may have been edited since."""
        here = [current_parts(strategy), identity_of(strategy)]
        for worker in self._workers:
            there: Identity = worker.ask("identify", name)
            for part, digest in there.items():
                if all(parts.get(part, digest) != digest for parts in here):
                    raise ValueError(
                        f"{name} is not the same in a new process: {part} differs; reload "
                        "its module, pass the value as an argument, or leave out `processes`"
                    )


class _HostedPlayer:
    """A strategy's object in a worker, which lives as long as this one does."""

    def __init__(self, worker: _Worker, number: int) -> None:
        self.worker = worker
        self.number = number

    def call(self, method: str, *arguments: object) -> Any:
        return self.worker.ask("call", self.number, method, *arguments)

    def __del__(self) -> None:
        self.worker.finished_players.append(self.number)


class _Worker:
    def __init__(self) -> None:
        words = [sys.executable, "-c", _BOOTSTRAP]
        process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self._process = process
        self._requests: IO[bytes] = process.stdin
        self._answers: IO[bytes] = process.stdout
        self._lock = threading.Lock()
        self.finished_players: deque[int] = deque()
        self.send(sys.path)

    def send(self, message: object) -> None:
        # If the worker has gone, the next answer says so.
        with contextlib.suppress(OSError):
            _RequestPickler(self._requests).dump(message)
            self._requests.flush()

    def ask(self, *request: object) -> Any:
        with self._lock:
            while self.finished_players:
                self.send(("forget", self.finished_players.popleft()))
            self.send(request)
            try:
                answer, error = pickle.load(self._answers)
            except (EOFError, OSError, pickle.UnpicklingError):
                status = self._process.wait()
                raise Abort(f"a worker process ended with status {status}") from None
        if error is not None:
            raise _unpickled_exception(*error)
        return answer

    def end(self, *, at_once: bool) -> None:
        if at_once:
            self._process.kill()
        with contextlib.suppress(OSError):
            self._requests.close()

    def wait(self) -> None:
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._answers.close()


class WorkerTraceback(Exception):
    """The traceback of an exception in a worker, which cannot be pickled with it."""


def _unpickled_exception(pickled: bytes, traceback: str) -> BaseException:
    error: BaseException
    try:
        error = pickle.loads(pickled)
    except Exception:  # noqa: BLE001
        error = RuntimeError(traceback.splitlines()[-1])
    error.__cause__ = WorkerTraceback("\n" + traceback)
    return error


@functools.cache
def _rules(*keywords: tuple[str, Any]) -> Rules:
    return Rules(**dict(keywords))


def _reduce_rules(rules: Rules) -> tuple[Any, ...]:
    _, keywords = rules.__getnewargs_ex__()
    return _rules, tuple(keywords.items())


class _RequestPickler(pickle.Pickler):
    # Every request has the rules, and a worker should check them only once.
    dispatch_table = {Rules: _reduce_rules}  # noqa: RUF012


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def _pickled(name: str, strategy: object) -> bytes:
    import cloudpickle  # type: ignore[import-untyped]

    class StrategyPickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # A cached function is pickled by its name, which a notebook's has only here.
            if isinstance(value, _CachedFunction):
                return _cached, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    file = io.BytesIO()
    try:
        StrategyPickler(file).dump(strategy)
    except (pickle.PicklingError, TypeError) as error:
        raise TypeError(
            f"{name} cannot be sent to another process: {error}; make that object inside "
            "the strategy, or leave out `processes`"
        ) from error
    return file.getvalue()
