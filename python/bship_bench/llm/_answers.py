"""Finds the cell that a chatty answer chooses."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal, NamedTuple

from .. import Cell, View

Verdict = Literal["valid", "repeated", "unreadable", "off_board"]

# A model that was cut off in the middle of its reasoning has not answered.
_REASONING = re.compile(r"^.*</think>|<think>.*$", re.DOTALL | re.IGNORECASE)
_DECORATION = re.compile(r"\\(?:text\w*|math\w+)|[*_`$\"'{}\[\]()<>\\]")
_NUMBER = r"(?P<row>\d{1,3})(?!\w)"
# Each of these is rewritten in the usual form, as in "C5".
_LONG_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\bcol(?:umn)?[\s:=]+(?P<column>[a-z])[\s,]+(?:and )?row[\s:=]+{_NUMBER}",
        rf"\brow[\s:=]+{_NUMBER}[\s,]+(?:and )?col(?:umn)?[\s:=]+(?P<column>[a-z])\b",
        rf"\brow[\s:=]+(?P<column>[a-z])[\s,]+(?:and )?col(?:umn)?[\s:=]+{_NUMBER}",
        rf"\b(?P<column>[a-z])(?:-|, ?){_NUMBER}(?!-)",
        # With only a space between them they may be words, as in "a 5 cell ship".
        rf"(?:^|(?<=:)|(?<=\bat ))\s*(?P<column>[a-z]) {_NUMBER}(?=[\s.!]*$)",
    )
]
_CELL = r"\b([A-Za-z]\d{1,3})\b"
_PLAIN_CELL = re.compile(_CELL)
_LABELS = r"\b(?:shot|answer|move|target|choice|guess|cell)\s*[:=]|\bboxed"
_VERBS = r"shoot|fire|firing|choose|pick|try|target|guess|attack|go with|go for"
_NOUNS = r"(?:shot|answer|move|choice|guess) (?:is|will be)"
# From the clearest way of choosing a cell to the least clear.
_CHOICES = [
    re.compile(rf"(?:{cue})[\s:]*(?:at |on )?(?:the )?(?:cell )?{_CELL}", re.IGNORECASE)
    for cue in (_LABELS, rf"\b(?:{_VERBS}|{_NOUNS})\b")
]
_NEGATION = re.compile(r"(?:\bnot|\bnever|\bcannot|n t|n’t)\s+$", re.IGNORECASE)


class Judgement(NamedTuple):
    verdict: Verdict
    #: The cell as the answer names it, such as "C5". It may be off the board.
    name: str | None


def find_cell(answer: str, view: View) -> str | None:
    """The name of the cell that an answer chooses, or `None` if it chooses none.

    That is the last cell after a cue such as "Shot:" or "I fire at". Without a cue it
    is the only cell that is named, leaving aside those that were shot before. The cell
    may be off the board, or shot already.
    """
    text = unicodedata.normalize("NFKC", answer)
    text = _DECORATION.sub(" ", _REASONING.sub("", text))
    text = re.sub(r"[^\S\n]+", " ", text).strip()
    for form in _LONG_FORMS:
        text = form.sub(r" \g<column>\g<row>", text)

    for choice in _CHOICES:
        chosen = [
            found[1]
            for found in choice.finditer(text)
            if not _NEGATION.search(text[: found.start()][-16:])
        ]
        if chosen:
            return _spelled(chosen[-1])

    last_line = text.rpartition("\n")[2].strip(" .!")
    if _PLAIN_CELL.fullmatch(last_line):
        return _spelled(last_line)
    named = {_spelled(name) for name in _PLAIN_CELL.findall(text)}
    new = {name for name in named if _verdict(name, view) != "repeated"}
    candidates = new or named
    return candidates.pop() if len(candidates) == 1 else None


def judge(answer: str, view: View) -> Judgement:
    name = find_cell(answer, view)
    return Judgement("unreadable" if name is None else _verdict(name, view), name)


def _spelled(name: str) -> str:
    return f"{name[0].upper()}{int(name[1:])}"


def _verdict(name: str, view: View) -> Verdict:
    column, row = ord(name[0]) - ord("A"), int(name[1:]) - 1
    if not (0 <= column < view.rules.columns and 0 <= row < view.rules.rows):
        return "off_board"
    return "valid" if view.is_unshot(Cell(column, row)) else "repeated"
