"""Reads a function's bytecode: what it does, which names it uses, and which it writes to.

The source is of no use here. A notebook may have none, and a file may have been edited
since it was imported.
"""

from __future__ import annotations

import bisect
import dis
import functools
import re
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple

# These come and go with the layout of the lines, or with what else is compiled at once.
_PADDING = {"EXTENDED_ARG", "NOP", "NOT_TAKEN", "PUSH_NULL", "RESUME"}
# Python 3.13 fuses two such instructions if they are on one line.
_LOCAL_ACCESS = re.compile("LOAD_FAST|STORE_FAST")
_LOADS = {
    "LOAD_DEREF": "variable",
    "LOAD_FAST": "local",
    "LOAD_GLOBAL": "variable",
}
# An augmented assignment ends in one of these and a store.
_SWAPS = {"ROT_FOUR", "ROT_THREE", "ROT_TWO", "SWAP"}
# How deep in the stack each of these finds the container that it changes.
_ITEM_STORES = {"DELETE_SUBSCR": 2, "STORE_SLICE": 3, "STORE_SUBSCR": 2}
_MUTATING_METHODS = {
    "add",
    "append",
    "appendleft",
    "clear",
    "discard",
    "extend",
    "insert",
    "move_to_end",
    "pop",
    "popitem",
    "popleft",
    "remove",
    "setdefault",
    "update",
}


class _Step(NamedTuple):
    name: str
    argument: Any
    stack_effect: int
    instruction: dis.Instruction


class Write(NamedTuple):
    """Something that code assigns to, or changes in place."""

    #: "variable" for a global or a closure's, "attribute", or "local".
    kind: str
    name: str
    #: The variable through which it was reached.
    root: str


@dataclass
class Reading:
    """What a code object does, with the functions and classes that are defined in it."""

    #: The instructions, without line numbers, file names or the docstring.
    text: str = ""
    global_names: list[str] = field(default_factory=list)
    #: The attributes that it reads, and its strings, which `getattr` may take.
    mentions: set[str] = field(default_factory=set)
    #: The modules that it imports as it runs. A relative name has its leading dots.
    imports: list[str] = field(default_factory=list)
    writes: set[Write] = field(default_factory=set)


@functools.lru_cache(maxsize=4096)
def read(code: CodeType) -> Reading:
    steps = _steps(code)
    reading = Reading(writes=_writes(steps, code))
    offsets = [step.instruction.offset for step in steps]
    step_at = functools.partial(bisect.bisect_left, offsets)

    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    lines = [repr(parameters)]
    for index, step in enumerate(steps):
        argument = step.argument
        if step.instruction.opcode in dis.hasjrel + dis.hasjabs:
            argument = step_at(argument)
        elif isinstance(argument, CodeType):
            argument = _include(reading, read(argument))
        elif isinstance(argument, frozenset):
            argument = sorted(map(repr, argument))
        elif step.name == "STORE_NAME" and argument == "__firstlineno__":
            lines.pop()
        _note_names(reading, steps, index)
        lines.append(f"{step.name} {argument!r}")
    for handler in getattr(dis.Bytecode(code), "exception_entries", []):
        lines.append(f"try {[step_at(offset) for offset in handler[:3]]}")
    reading.text = "\n".join(lines)
    return reading


def _steps(code: CodeType) -> list[_Step]:
    """The instructions, under names that do not depend on the compiler's shortcuts."""
    steps = []
    for instruction in dis.get_instructions(code):
        name, argument = instruction.opname, instruction.argval
        if name in _PADDING:
            continue
        if accesses := _LOCAL_ACCESS.findall(name):
            variables = argument if len(accesses) > 1 else [argument]
            for access, variable in zip(accesses, variables):
                effect = 1 if access == "LOAD_FAST" else -1
                steps.append(_Step(access, variable, effect, instruction))
            continue
        effect = dis.stack_effect(instruction.opcode, instruction.arg, jump=False)
        name = name.replace("LOAD_METHOD", "LOAD_ATTR")
        steps.append(_Step(name, argument, effect, instruction))
    return steps


def _include(outer: Reading, inner: Reading) -> str:
    outer.global_names += inner.global_names
    outer.mentions |= inner.mentions
    outer.imports += inner.imports
    outer.writes |= inner.writes
    return inner.text


def _note_names(reading: Reading, steps: list[_Step], index: int) -> None:
    name, argument, *_ = steps[index]
    if name in ("LOAD_GLOBAL", "LOAD_NAME"):
        reading.global_names.append(argument)
    elif name in ("IMPORT_FROM", "LOAD_ATTR", "LOAD_CONST", "LOAD_SUPER_ATTR"):
        if isinstance(argument, str):
            reading.mentions.add(argument)
    elif name == "IMPORT_NAME":
        level = steps[index - 2].argument
        module = "." * level + argument
        reading.imports.append(module)
        # Each name of `from package import name` may be a module too.
        separator = "." if argument else ""
        for member in steps[index - 1].argument or ():
            reading.imports.append(module + separator + member)


def _writes(steps: list[_Step], code: CodeType) -> set[Write]:
    writes = set()
    aliases: dict[str, Write] = {}
    for index, (name, variable, *_) in enumerate(steps):
        is_outer = name == "STORE_DEREF" and variable in code.co_freevars
        if is_outer or name == "STORE_GLOBAL":
            writes.add(Write("variable", variable, variable))
        if name not in _LOADS:
            continue

        value = Write(_LOADS[name], variable, variable)
        if value.kind == "local":
            value = aliases.get(variable, value)
        following = index + 1
        while steps[following].name == "LOAD_ATTR":
            if steps[following].argument in _MUTATING_METHODS:
                break
            value = Write("attribute", steps[following].argument, value.root)
            following += 1

        if steps[following].name == "STORE_FAST":
            aliases[steps[following].argument] = value
        elif write := _write_to(value, steps, following):
            writes.add(write)
    return writes


def _write_to(value: Write, steps: list[_Step], start: int) -> Write | None:
    """Follows the value on top of the stack, to see whether the next steps change it."""
    depth = 1
    for index in range(start, len(steps)):
        step = steps[index]
        # An augmented assignment has moved its result beneath the container by now.
        store_depth = depth - (steps[index - 1].name in _SWAPS)
        if _ITEM_STORES.get(step.name) == store_depth:
            return value
        if step.name == "STORE_ATTR" and store_depth == 1:
            return Write("attribute", step.argument, value.root)
        if step.name == "LOAD_ATTR" and depth == 1:
            if step.argument in _MUTATING_METHODS:
                return value
            value = Write("attribute", step.argument, value.root)

        depth += step.stack_effect
        is_part = step.name in ("BINARY_SUBSCR", "LOAD_ATTR")
        # From Python 3.14 a subscript is a binary operator.
        is_part |= step.name == "BINARY_OP" and step.instruction.argrepr == "[]"
        if depth < 1 or (depth == 1 and not is_part):
            break
    return None
