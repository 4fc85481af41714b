"""`ChatPlayer`: asks a model for each shot, and asks again after a slip."""

from __future__ import annotations

import hashlib
import json
import threading
import time
import weakref
from typing import Any

from .. import Abort, Cell, ExternalPlayer, Journal, Rng, View
from ._answers import Judgement, judge
from ._endpoint import DEFAULT_KEY_VARIABLE, Endpoint
from ._prompt import DEFAULT_PROMPT, Messages, Prompt, check_prompt, messages_for

_SLIPS = ("repeated", "unreadable", "off_board")
_CORRECTIONS = {
    "repeated": "You have already shot {name}.",
    "unreadable": "Your answer does not choose one cell.",
    "off_board": "{name} is not on the board.",
}
_ASK_AGAIN = (
    ' Answer with "Shot:" and one cell from A1 to {last} that you have not shot yet.'
)
# These would be sent to the server in the request's body, or would break its answer.
_REFUSED_OPTIONS = {
    "api_key": "put the key in the variable that `api_key_env` names",
    "messages": "give `prompt`",
    "stream": "leave it out",
}


class ChatPlayer(ExternalPlayer):
    """A language model behind an OpenAI-compatible chat endpoint.

    After an answer that is repeated, unreadable or off the board it asks again, up to
    `retries` times, and then wastes the shot. `results.counts` says how often.

    An outage, or a run that has used `token_budget` tokens, raises `Abort`. Such a run
    resumes, and no request is made twice. The key is read from the environment variable
    `api_key_env`. Other keywords, such as `temperature`, go into each request.
    """

    wastes_shots = True

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        prompt: Prompt = DEFAULT_PROMPT,
        retries: int = 2,
        concurrency: int = 8,
        token_budget: int | None = None,
        timeout: float = 300.0,
        http_retries: int = 5,
        api_key_env: str = DEFAULT_KEY_VARIABLE,
        **request_options: Any,
    ) -> None:
        if not isinstance(model, str):
            raise TypeError(f"`model` must be a name, not {type(model).__name__}")
        check_prompt(prompt)
        _check_count("retries", retries, 0)
        _check_count("concurrency", concurrency, 1)
        _check_count("http_retries", http_retries, 0)
        if token_budget is not None:
            _check_count("token_budget", token_budget, 1)
        if not timeout > 0:
            raise ValueError(
                f"`timeout` must be a number of seconds above 0, not {timeout}"
            )
        for key, remedy in _REFUSED_OPTIONS.items():
            if key in request_options:
                raise TypeError(f"a ChatPlayer takes no `{key}`; {remedy}")
        for key, value in request_options.items():
            _check_json(key, value)

        self.model = model
        self.base_url = base_url
        self.prompt = prompt
        self.retries = retries
        self.concurrency = concurrency
        self.token_budget = token_budget
        self.timeout = timeout
        self.http_retries = http_retries
        self.api_key_env = api_key_env
        self.request_options = request_options

    def version(self) -> object:
        return [self.model, self.prompt, self.retries, self.request_options]

    def start(self, journal: Journal) -> _Game:
        with _sessions_lock:
            if journal not in _sessions:
                _sessions[journal] = _Session(self)
            return _Game(self, journal, _sessions[journal])

    def __repr__(self) -> str:
        return f"ChatPlayer({self.model!r})"


class _Session:
    """The connection that the games of one run share."""

    def __init__(self, player: ChatPlayer) -> None:
        self.endpoint = Endpoint(
            player.base_url, player.api_key_env, player.timeout, player.http_retries
        )
        weakref.finalize(self, self.endpoint.close)
        self._changed = threading.Condition()
        self._open_requests = 0
        self._abort: Abort | None = None

    def __enter__(self) -> None:
        with self._changed:
            if self._abort is not None:
                self._changed.wait_for(lambda: self._open_requests == 0)
                raise self._abort
            self._open_requests += 1

    def __exit__(
        self, _kind: object, error: BaseException | None, _trace: object
    ) -> None:
        with self._changed:
            self._open_requests -= 1
            self._changed.notify_all()
            if isinstance(error, Abort):
                # The other games' requests are paid for, so the run waits to keep them.
                self._abort = self._abort or error
                self._changed.wait_for(lambda: self._open_requests == 0)


# A player holds no connection itself, so it can be pickled and used in several runs.
_sessions: weakref.WeakKeyDictionary[Journal, _Session] = weakref.WeakKeyDictionary()
_sessions_lock = threading.Lock()


class _Game:
    def __init__(self, player: ChatPlayer, journal: Journal, session: _Session) -> None:
        self._player = player
        self._journal = journal
        self._session = session
        # A strategy is not told its game's number, but its stream's first draw is as unique.
        self._id = ""
        self._requests = 0
        self._has_just_wasted = False
        self._owes_a_shot = False

    def shoot(self, view: View, rng: Rng) -> Cell | str:
        self._id = self._id or f"{rng.bits():016x}"
        if self._owes_a_shot:
            self._owes_a_shot = False
            return _shot_before(view)

        # A model may fail for ever on one position, so the game moves on at the second time.
        wastes = view.rules.repeats == "waste" and not self._has_just_wasted
        self._has_just_wasted = False
        cell = self._ask_for_cell(view, "wasted_shots" if wastes else "random_shots")
        if cell is not None:
            return cell
        if wastes and (view.shots or view.pending):
            self._has_just_wasted = True
            return _shot_before(view)
        # There is nothing to repeat at a game's first shot, so the second is wasted instead.
        self._owes_a_shot = wastes
        return rng.pick(view.unshot)

    def _ask_for_cell(self, view: View, penalty: str) -> str | None:
        messages = messages_for(self._player.prompt, view)
        last = Cell(view.rules.columns - 1, view.rules.rows - 1)
        for retries_left in range(self._player.retries, -1, -1):
            exchange = self._exchange(view, messages, None if retries_left else penalty)
            verdict, name = Judgement(exchange["verdict"], exchange["cell"])
            if verdict == "valid":
                return name
            correction = (_CORRECTIONS[verdict] + _ASK_AGAIN).format(
                name=name, last=last
            )
            messages = [
                *messages,
                # Some servers refuse an empty message.
                {"role": "assistant", "content": exchange["answer"] or "..."},
                {"role": "user", "content": correction},
            ]
        return None

    def _exchange(
        self, view: View, messages: Messages, penalty: str | None
    ) -> dict[str, Any]:
        """Takes the answer from the journal if this game has been here before."""
        self._requests += 1
        digest = hashlib.sha256(json.dumps(messages).encode()).hexdigest()
        key = f"{self._id}-{self._requests}-{digest[:16]}"
        if earlier := self._journal.find(key):
            return earlier

        player = self._player
        with self._session:
            self._check_budget()
            began = time.monotonic()
            reply = self._session.endpoint.ask(
                player.model, messages, player.request_options
            )
            verdict, name = judge(reply.text, view)
            counts = {"requests": 1}
            counts |= {slip: int(slip == verdict) for slip in _SLIPS}
            for outcome in "wasted_shots", "random_shots":
                counts[outcome] = int(outcome == penalty and verdict != "valid")
            counts["prompt_tokens"] = reply.prompt_tokens or 0
            counts["completion_tokens"] = reply.completion_tokens or 0
            exchange = self._journal.add(
                key,
                counts,
                game=self._id,
                shot=len(view.history) + len(view.pending) + 1,
                messages=messages,
                answer=reply.text,
                cell=name,
                verdict=verdict,
                model=reply.model,
                finish_reason=reply.finish_reason,
                seconds=round(time.monotonic() - began, 3),
            )
            if player.token_budget is not None and reply.prompt_tokens is None:
                raise Abort(
                    "the server does not count tokens, so no budget can be kept"
                )
        return exchange

    def _check_budget(self) -> None:
        budget = self._player.token_budget
        used = sum(map(self._journal.total, ["prompt_tokens", "completion_tokens"]))
        if budget is not None and used >= budget:
            raise Abort(
                f"{self._player.model} has used {used:,} tokens of its budget of "
                f"{budget:,}; raise the budget"
            )


def _shot_before(view: View) -> Cell:
    return view.shots[0].cell if view.shots else view.pending[0]


def _check_json(name: str, value: object) -> None:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"`{name}` cannot be sent as JSON: {error}; give plain numbers, strings, "
            "lists and dicts"
        ) from None


def _check_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"`{name}` must be a whole number, not {type(value).__name__}")
    if value < least:
        raise ValueError(f"`{name}` must be at least {least}, not {value}")
