"""Puts the rules and a position into words."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from typing import TypeAlias

from .. import Cell, Rules, Shot, View

Messages: TypeAlias = list[dict[str, str]]
#: A text with placeholders, or a function from the view to a text or to messages.
Prompt: TypeAlias = str | Callable[[View], str | Messages]

DEFAULT_PROMPT = """\
You are playing Battleship. {rules}

{board}

{shots}

Choose one cell that you have not shot yet. End your answer with a line that has the \
word "Shot:" and the cell."""

_TOUCHING = {
    "any": "Ships may touch each other.",
    "corners": "Ships may touch at their corners, but never side by side.",
    "none": "Ships never touch, not even at their corners.",
}
_REVEAL = {
    "nothing": "You are not told when a ship sinks.",
    "sunk": "You are told when a ship sinks, but not which.",
    "length": "When a ship sinks, you are told its length.",
    "cells": "When a ship sinks, you are told where it lay.",
    "every-hit": "You are told which ship each hit struck, and when it sinks.",
}
_REPEATS = {
    "forfeit": "Never shoot a cell twice.",
    "waste": "A second shot at a cell is wasted.",
}
# The marks of `View.board`'s numbers.
_MARKS = ".oX#?"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def describe_rules(rules: Rules) -> str:
    """The rules, as a shooter needs to know them."""
    last = Cell(rules.columns - 1, rules.rows - 1)
    lengths = ", ".join(map(str, rules.fleet))
    sentences = [
        f"The board has {rules.columns} lettered columns and {rules.rows} numbered rows.",
        f"Its cells run from A1 at the top left to {last} at the bottom right.",
        f"A fleet is hidden on it, with ships of these lengths: {lengths}.",
        "Each ship is a straight line of cells, across or down.",
        _TOUCHING[rules.touching],
        "Each shot is a hit or a miss, and a ship sinks when all its cells are hit.",
        _REVEAL[rules.reveal],
        _REPEATS[rules.repeats],
    ]
    if rules.turns == "salvo":
        size = f"{rules.salvo or f'up to {len(rules.fleet)}'} shots"
        sentences.append(
            f"You fire salvos of {size}. You name one shot at a time, and get the "
            "answers when the salvo is complete."
        )
    elif rules.turns == "again-on-hit":
        sentences.append("After a hit you shoot again.")
    sentences.append("Sink the whole fleet in as few shots as you can.")
    return " ".join(sentences)


def describe_board(view: View) -> str:
    """The board as a grid of marks, with their meanings."""
    lines = ["   " + " ".join(string.ascii_uppercase[: view.rules.columns])]
    for number, row in enumerate(view.board.tolist(), 1):
        lines.append(f"{number:>2} " + " ".join(_MARKS[mark] for mark in row))
    legend = ". not shot, o miss, X hit, # sunk"
    if view.pending:
        legend += ", ? in this salvo"
    return "\n".join([f"The board ({legend}):", *lines])


def describe_shots(view: View) -> str:
    """The shots so far in order, and the ships that are not known to have sunk."""
    shots = ", ".join(map(_describe_shot, view.shots)) or "none"
    lines = [f"Your shots so far: {shots}."]
    if view.pending:
        lines.append(f"In this salvo so far: {', '.join(map(str, view.pending))}.")
    if view.rules.reveal not in ("nothing", "sunk"):
        lines.append(f"Lengths still afloat: {', '.join(map(str, view.ships_afloat))}.")
    return "\n".join(lines)


def _describe_shot(shot: Shot) -> str:
    text = f"{shot.cell} {shot.outcome}"
    if shot.sunk_ship:
        return f"{text} (the ship lay from {shot.sunk_ship[0]} to {shot.sunk_ship[-1]})"
    if shot.ship_index is not None:
        return f"{text} (ship {shot.ship_index + 1}, length {shot.ship_length})"
    if shot.ship_length:
        return f"{text} (length {shot.ship_length})"
    return text


_FILLERS: dict[str, Callable[[View], str]] = {
    "rules": lambda view: describe_rules(view.rules),
    "board": describe_board,
    "shots": describe_shots,
    "unshot": lambda view: ", ".join(map(str, sorted(view.unshot))),
}


def check_prompt(prompt: object) -> None:
    if callable(prompt):
        return
    if not isinstance(prompt, str):
        raise TypeError(
            f"`prompt` must be a str or a function, not {type(prompt).__name__}"
        )
    names = set(_PLACEHOLDER.findall(prompt))
    if unknown := sorted(names - set(_FILLERS)):
        known = ", ".join(f"{{{name}}}" for name in _FILLERS)
        raise ValueError(
            f"the prompt has {{{unknown[0]}}}; its placeholders are {known}"
        )
    if not names - {"rules"}:
        raise ValueError("the prompt does not show the game; add {board} or {shots}")


def messages_for(prompt: Prompt, view: View) -> Messages:
    if isinstance(prompt, str):
        # Other braces stay as they are, so a prompt may show JSON.
        made: str | Messages = _PLACEHOLDER.sub(
            lambda found: _FILLERS[found[1]](view), prompt
        )
    else:
        made = prompt(view)
    return [{"role": "user", "content": made}] if isinstance(made, str) else list(made)
