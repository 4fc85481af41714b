"""Ranks a language model beside the built-in strategies, with the luck taken out, and reviews it."""

from __future__ import annotations

import argparse
import codecs
import re
import sys
import warnings
from pathlib import Path
from typing import Any

import bship_bench as bb

from . import ChatPlayer

_BUILT_INS = "random,parity-hunt,density,planner"
_MAX_PROMPT_BYTES = 1 << 20
_PLAYER_FLAGS: dict[str, tuple[type, str, str]] = {
    "base_url": (str, "URL", "the endpoint, such as http://127.0.0.1:8080/v1"),
    "api_key_env": (str, "NAME", "the variable with the key (default: OPENAI_API_KEY)"),
    "retries": (int, "N", "how often to ask again after a bad answer (default: 2)"),
    "concurrency": (int, "N", "the games to play at once (default: 8)"),
    "token_budget": (int, "N", "stop once the run has used this many tokens"),
    "timeout": (float, "SECONDS", "the time for one request (default: 300)"),
    "http_retries": (int, "N", "how often to repeat a failed request (default: 5)"),
    "temperature": (float, "T", "sent with each request"),
    "max_tokens": (int, "N", "sent with each request"),
}
_RUN_FLAGS: dict[str, tuple[type, str, str]] = {
    "seed": (int, "N", "what the fleets come from (default: 0)"),
    "rules": (str, "NAME", "classic, russian or salvo"),
    "board": (str, "COLUMNSxROWS", "the board's size"),
    "fleet": (str, "LENGTHS", "the ships, as in 5,4,3,3,2"),
    "touching": (str, "WORD", "any, corners or none"),
    "reveal": (str, "WORD", "nothing, sunk, length, cells or every-hit"),
    "placement": (str, "PLACER", "who hides the fleets (default: uniform)"),
}
_RUN_SWITCHES = {
    "resume": "go on with the run in the folder, or extend it",
    "force": "replace the run in the folder",
    "assume_unchanged": "resume although the model, prompt or options differ",
}


def main() -> int:
    flags = _parser().parse_args()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            _rank_and_review(flags)
    except KeyboardInterrupt:
        print("Stopped. Add --resume to go on.", file=sys.stderr)
        return 130
    except bb.Abort as error:
        remedy = "Add --resume to go on, or --force to start again with another model."
        print(f"error: {error}\n{remedy}", file=sys.stderr)
        return 1
    except (OSError, RuntimeError, ValueError) as error:
        print(f"error: {getattr(error, '_with_flags', error)}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    return 0


def _rank_and_review(flags: argparse.Namespace) -> None:
    options = _given(flags, _PLAYER_FLAGS)
    if flags.prompt:
        options["prompt"] = _read_prompt(flags.prompt)
    player = ChatPlayer(flags.model, **options)
    name = flags.name or _label(flags.model)
    others = [label.strip() for label in flags.strategies.split(",") if label.strip()]
    if name in others:
        raise ValueError(f"a built-in strategy is called {name}; give --name")

    players: dict[str, Any] = {name: player} | {label: label for label in others}
    settings = _given(flags, _RUN_FLAGS | _RUN_SWITCHES)
    results = bb.benchmark(
        players, games=flags.games, out=flags.out, luck_adjusted=True, **settings
    )
    print(results, end="\n\n", flush=True)
    print(bb.review(results, name))
    print(f"The report and every exchange are in\n{flags.out}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m bship_bench.llm", description=__doc__)
    add = parser.add_argument
    add("--model", required=True, metavar="NAME", help="as the server calls it")
    add("--out", required=True, metavar="DIR", help="the run's folder")
    add("--games", type=int, default=30, metavar="N", help="(default: 30)")
    add("--name", help="its label in the tables (default: from the model's name)")
    add(
        "--strategies",
        default=_BUILT_INS,
        metavar="LIST",
        help=f"the built-ins beside it (default: {_BUILT_INS})",
    )
    add(
        "--prompt",
        type=Path,
        metavar="FILE",
        help="a text with {rules}, {board}, {shots} or {unshot}",
    )
    for key, (kind, metavar, meaning) in (_PLAYER_FLAGS | _RUN_FLAGS).items():
        add("--" + key.replace("_", "-"), type=kind, metavar=metavar, help=meaning)
    for key, meaning in _RUN_SWITCHES.items():
        add("--" + key.replace("_", "-"), action="store_true", help=meaning)
    return parser


def _given(flags: argparse.Namespace, keys: dict[str, Any]) -> dict[str, Any]:
    values = {key: getattr(flags, key) for key in keys}
    return {key: value for key, value in values.items() if value is not None}


def _label(model: str) -> str:
    """A name that a table takes, as "Model-7B" for "maker/Model:7B"."""
    name = re.sub(r"[^\w.-]+", "-", model.rpartition("/")[2])
    return name.strip("-_.")[:64] or "model"


def _read_prompt(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(_MAX_PROMPT_BYTES + 1)
    if len(content) > _MAX_PROMPT_BYTES:
        raise ValueError(f"{path}: it is larger than 1 MiB; give a shorter prompt")
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path}: it is not UTF-8 text; save it as that") from None
    # However the file was saved, it is the same prompt to a resumed run.
    return "\n".join(text.splitlines()).strip()


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
