"""One request to a chat endpoint. Any failure of the endpoint is an `Abort`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from .. import Abort
from ._prompt import Messages

try:
    import openai
except ModuleNotFoundError as error:
    message = "a ChatPlayer needs the openai package; run pip install openai"
    raise ModuleNotFoundError(message, name=error.name) from error

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"
# The client insists on a key, and a local server takes any.
_NO_KEY = "none"
# A shorter key is a placeholder such as "x", and hiding that would garble the answers.
_MIN_SECRET_LENGTH = 8
_MAX_REASON_LENGTH = 300


class Reply(NamedTuple):
    text: str
    #: The model, as the server names it.
    model: str | None
    finish_reason: str | None
    #: These are `None` if the server does not count tokens.
    prompt_tokens: int | None
    completion_tokens: int | None


class Endpoint:
    """A client, which retries time-outs and the statuses 429 and 5xx with back-off."""

    def __init__(
        self, base_url: str | None, key_variable: str, timeout: float, max_retries: int
    ) -> None:
        # A line end would be refused in a header, by an error that quotes the key.
        self._key = os.environ.get(key_variable, "").strip()
        is_local = base_url or os.environ.get("OPENAI_BASE_URL")
        if not self._key and (key_variable != DEFAULT_KEY_VARIABLE or not is_local):
            raise Abort(
                f"there is no API key; set {key_variable}, or give a local server's URL"
            )
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or _NO_KEY,
            timeout=timeout,
            max_retries=max_retries,
        )

    def ask(self, model: str, messages: Messages, options: Mapping[str, Any]) -> Reply:
        request: dict[str, Any] = {"model": model, "messages": messages}
        try:
            # In `extra_body` go also the options that only some servers have.
            completion = self._client.chat.completions.create(
                **request, extra_body=dict(options)
            )
            return self._read(completion)
        except (openai.OpenAIError, ValueError) as error:
            reason = self._hide_key(
                " ".join(f"{error} {error.__cause__ or ''}".split())
            )
        except (AttributeError, LookupError, TypeError):
            reason = "its answer is no chat completion; check the URL"
        # It is raised out here, since the first exception may hold the key.
        raise Abort(f"the endpoint of {model} failed: {reason[:_MAX_REASON_LENGTH]}")

    def close(self) -> None:
        self._client.close()

    def _read(self, completion: Any) -> Reply:
        choice = completion.choices[0]
        usage = completion.usage
        tokens = [
            getattr(usage, f"{kind}_tokens", None) for kind in ("prompt", "completion")
        ]
        prompt, answer = (count if isinstance(count, int) else None for count in tokens)
        return Reply(
            text=self._hide_key(_text_of(choice.message.content)),
            model=completion.model and self._hide_key(str(completion.model)),
            finish_reason=choice.finish_reason,
            prompt_tokens=prompt,
            completion_tokens=answer,
        )

    def _hide_key(self, text: str) -> str:
        if len(self._key) < _MIN_SECRET_LENGTH:
            return text
        return text.replace(self._key, "[key]")


def _text_of(content: Any) -> str:
    """Some servers send a list of parts, of which only those with text are the answer."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] == "text")
