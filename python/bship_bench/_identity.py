"""Tells one version of a Python player from another, so that a resumed run never mixes two.

A player's identity has a hash for each of its parts: its functions and classes, and the
values that they close over or refer to. The walk goes through the user's own modules, and
takes only the name of what an installed package defines.

What a player itself writes to, such as a cache or a counter, is its state and no part of
its version. The bytecode shows most of that. The rest shows by changing during a run.
"""

from __future__ import annotations

import collections
import decimal
import enum
import fractions
import functools
import hashlib
import importlib
import importlib.util
import inspect
import pathlib
import re
import sys
import sysconfig
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias

from . import _bytecode
from ._external import ExternalPlayer
from ._native import Cell, Rules, Shot
from ._starters import Family

#: The SHA-256 of each part, by the part's name.
Identity: TypeAlias = dict[str, str]

_SCALARS = (str, bool, int, float, complex, bytes, type(None))
_KNOWN_BY_REPR = (
    *(Cell, Rules, Shot, bytearray, range, slice),
    *(decimal.Decimal, fractions.Fraction, re.Pattern),
)
_CONTAINERS = (dict, list, tuple, set, frozenset, collections.deque)
_CALLED_BY_THE_ENGINE = {"shoot", "learn", "place"}
_NEVER_DECIDES = {"__annotate_func__", "__eq__", "__hash__", "__repr__", "__str__"}
_CONSTRUCTORS = {"__init__", "__post_init__"}
_MAX_INLINE_TEXT = 1000

# For a part that changed while games were played: its hash before, by its name and hash after.
_before_play: dict[tuple[str, str], str] = {}


def identity_of(player: object) -> Identity:
    """The player's parts, with those that playing has changed as they were before."""
    parts = current_parts(player)
    return {name: _before_play.get((name, now), now) for name, now in parts.items()}


def note_play(player: object, before: Identity) -> None:
    """Called after a job, with the identity that the player had at its start."""
    for name, now in current_parts(player).items():
        if before.get(name, now) != now:
            _before_play[name, now] = before[name]


def current_parts(player: object) -> Identity:
    """The player's parts as they are now."""
    # Which attributes count depends on the code that is reached, and the other way round.
    usage = _Usage()
    while True:
        known = usage.size()
        walk = _Walk(usage)
        walk.binding("its definition", player)
        if usage.size() == known:
            return walk.parts


@dataclass
class _Usage:
    """What the walks have found out so far."""

    mentions: set[str] = field(default_factory=lambda: set(_CALLED_BY_THE_ENGINE))
    written: set[tuple[str, str]] = field(default_factory=set)
    #: The hashes of containers of plain data, by `id`. They may be large.
    plain_data: dict[int, tuple[object, str]] = field(default_factory=dict)

    def size(self) -> int:
        return len(self.mentions) + len(self.written)

    def add(self, function: FunctionType, reading: _bytecode.Reading) -> None:
        self.mentions |= reading.mentions
        if "getattr" in reading.global_names:
            self.mentions.add("getattr")
        is_constructor = function.__name__ in _CONSTRUCTORS
        new_object = function.__code__.co_varnames[:1] if is_constructor else ()
        for kind, name, root in reading.writes:
            if kind != "local" and root not in new_object:
                self.written.add((kind, name))

    def may_read(self, attribute: str, of_own_class: bool) -> bool:
        # With `getattr` the code may make up any name.
        is_any_read = of_own_class and "getattr" in self.mentions
        return attribute in self.mentions or is_any_read

    def is_state(self, kind: str, name: str, value: object) -> bool:
        # `numpy.append(...)` changes no module.
        return (kind, name) in self.written and not isinstance(value, ModuleType)


class _Walk:
    """Describes objects as text. Code and named values become parts, referred to by number."""

    def __init__(self, usage: _Usage) -> None:
        self.usage = usage
        self.parts: Identity = {}
        self._references: dict[object, str] = {}
        self._ancestors: set[int] = set()
        self._objects_seen = 0

    def binding(self, name: str, value: object, owner: str = "") -> str:
        """Describes a variable. Code is a part already, and any other value becomes one."""
        if isinstance(value, FunctionType | type | ModuleType):
            return self.describe(value)
        # A pickle keeps neither which closures share a variable, nor which numbers are one object.
        key = name, repr(value) if type(value) in _SCALARS else id(value)
        label = f"{owner}.{name}" if owner else name
        return self._part(label, key, lambda: self.describe(value))

    def describe(self, value: Any) -> str:
        if type(value) in _SCALARS:
            return repr(value)
        if isinstance(value, FunctionType | type | ModuleType):
            self._objects_seen += 1
            return self._definition(value)
        if id(value) in self._ancestors:
            return "cycle"
        self._ancestors.add(id(value))
        try:
            if isinstance(value, _CONTAINERS):
                return self._container(value)
            self._objects_seen += 1
            return self._object(value)
        except Exception:  # noqa: BLE001
            # An object that cannot be read is left to the games that resuming plays again.
            return type(value).__qualname__
        finally:
            self._ancestors.remove(id(value))

    def _part(self, name: str, key: object, describe: Callable[[], str]) -> str:
        if key not in self._references:
            self._references[key] = f"part {len(self.parts)}"
            unique, copies = name, 1
            while unique in self.parts:
                copies += 1
                unique = f"{name} ({copies})"
            # The name is taken first, since the description may add parts.
            self.parts[unique] = ""
            self.parts[unique] = _sha256(describe())
        return self._references[key]

    def _definition(self, value: FunctionType | type | ModuleType) -> str:
        if isinstance(value, ModuleType):
            name = value.__name__
            if not _is_own(vars(value)):
                return name
            return self._part(name, value, lambda: self._module(value))

        name = value.__qualname__.replace("<locals>.", "")
        if isinstance(value, type):
            if not _is_own_class(value):
                return name
            return self._part(name, id(value), lambda: self._class(value))
        if not _is_own(value.__globals__):
            return f"{name} {self.describe(vars(value).get('__wrapped__'))}"
        return self._part(name, value, lambda: self._function(value))

    def _function(self, function: FunctionType) -> str:
        code, namespace = function.__code__, function.__globals__
        reading = _bytecode.read(code)
        self.usage.add(function, reading)

        variables = {
            name: namespace[name]
            for name in reading.global_names
            if name in namespace and not name.startswith("__")
        }
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            try:
                variables[name] = cell.cell_contents
            except ValueError:  # It has not been assigned yet.
                continue

        lines = [reading.text]
        # From Python 3.14 annotations close over all that their class has.
        variables.pop("__classdict__", None)
        for name, value in variables.items():
            if not self.usage.is_state("variable", name, value):
                lines.append(f"{name} = {self.binding(name, value)}")
        changed = {write.name for write in reading.writes if write.kind != "attribute"}
        for name, value in _defaults(function).items():
            if name not in changed:
                lines.append(f"{name} = {self.describe(value)}")
        for name in reading.imports:
            lines.append(self.describe(_import_own(name, namespace)))
        return "\n".join(lines)

    def _module(self, module: ModuleType) -> str:
        lines = []
        for name, value in sorted(vars(module).items()):
            is_state = any(
                self.usage.is_state(kind, name, value)
                for kind in ("variable", "attribute")
            )
            if name in self.usage.mentions and not (is_state or name.startswith("__")):
                part = self.binding(name, value, module.__name__)
                lines.append(f"{name} = {part}")
        return "\n".join(lines)

    def _class(self, kind: type) -> str:
        # A library calls methods that no code of the user's names, as PyTorch calls `forward`.
        is_extension = not all(map(_is_own_class, kind.__mro__[:-1]))
        lines = [self.describe(base) for base in kind.__bases__]
        for name, value in sorted(vars(kind).items()):
            is_method = isinstance(value, FunctionType)
            if name.startswith("__") and name.endswith("__"):
                # Python's own notes on a class, such as its first line, are no part of it.
                is_used = is_method
            else:
                is_used = self.usage.may_read(name, of_own_class=True)
                is_used |= is_method and is_extension
            is_state = self.usage.is_state("attribute", name, value)
            if is_used and not is_state and name not in _NEVER_DECIDES:
                part = self.binding(name, value, kind.__name__)
                lines.append(f"{name} = {part}")
        return "\n".join(lines)

    def _container(self, container: Any) -> str:
        if id(container) in self.usage.plain_data:
            return self.usage.plain_data[id(container)][1]
        objects_before = self._objects_seen
        describe = self.describe
        if isinstance(container, dict):
            pairs = list(container.items())
            items = [f"{describe(key)}: {describe(value)}" for key, value in pairs]
        else:
            items = [describe(item) for item in list(container)]
        # A set of strings has another order in each process, and so has a dict made from one.
        if isinstance(container, dict | set | frozenset):
            items.sort()

        kind = type(container)
        name = kind.__name__ if kind in _CONTAINERS else describe(kind)
        text = f"{name}({', '.join(items)})"
        if len(text) > _MAX_INLINE_TEXT:
            text = _sha256(text)
            if self._objects_seen == objects_before:
                self.usage.plain_data[id(container)] = container, text
        return text

    def _object(self, value: Any) -> str:
        kind = type(value)
        if isinstance(value, enum.Enum):
            return self.describe([value.name, value.value])
        if isinstance(value, _SCALARS + _KNOWN_BY_REPR):
            return repr(value)
        if isinstance(value, pathlib.PurePath):
            # A project may move before its run is resumed.
            return value.name
        if hasattr(kind, "__array__"):
            return self._array(value)
        if (content := _content(value)) is not None:
            return self.describe(content)

        lines = [self.describe(kind)]
        if hasattr(kind, "state_dict"):
            lines.append(self.describe(value.state_dict()))
        is_own = _is_own_class(kind)
        for name, attribute in sorted(_attributes(value).items()):
            is_state = self.usage.is_state("attribute", name, attribute)
            is_read = name == "__wrapped__" or self.usage.may_read(name, is_own)
            if is_read and not is_state:
                lines.append(f"{name} = {self.describe(attribute)}")
        return "\n".join(lines)

    def _array(self, value: Any) -> str:
        import numpy

        # PyTorch gives an array only of a tensor that is on the CPU and has no gradient.
        if hasattr(value, "detach"):
            value = value.detach().cpu().numpy()
        array = numpy.asarray(value)
        if array.dtype.hasobject:
            return self.describe(array.tolist())
        digest = hashlib.sha256(array.tobytes()).hexdigest()
        return f"{array.dtype} {array.shape} {digest}"


def _content(value: Any) -> list[object] | None:
    """What a wrapper stands for, or `None` if the value is no wrapper."""
    if isinstance(value, ExternalPlayer):
        return [type(value), value.version()]
    if isinstance(value, Family):
        return [value.make]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if inspect.isbuiltin(value):
        return [value.__qualname__]
    return None


def _attributes(value: object) -> dict[str, object]:
    """An object's own attributes, without those that a property has cached."""
    attributes = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, member in vars(kind).items():
            if isinstance(member, functools.cached_property):
                attributes.pop(name, None)
            elif "__slots__" in vars(kind) and inspect.ismemberdescriptor(member):
                attributes[name] = getattr(value, name, None)
    return attributes


def _defaults(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(positional, reversed(function.__defaults__ or ())))
    return defaults | (function.__kwdefaults__ or {})


def _import_own(name: str, namespace: Mapping[str, Any]) -> ModuleType | None:
    """A module that a function imports as it runs, if it is the user's own.

    It is imported now, so that it makes no difference whether the function has run yet.
    """
    try:
        name = importlib.util.resolve_name(name, namespace.get("__package__"))
        package = importlib.util.find_spec(name.partition(".")[0])
        if package is None:
            return None
        places = [package.origin, *(package.submodule_search_locations or [])]
        if any(place and _is_own_file(place) for place in places):
            return importlib.import_module(name)
    except Exception:  # noqa: BLE001
        # The function will meet this error itself, if it comes that far.
        return None
    return None


def _is_own_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    if module is not None and _is_own(vars(module)):
        return True
    # A class from `exec` or `runpy` may name a module that it is not in. The methods that
    # `dataclass` and `namedtuple` write for a library's class have globals of another name.
    return any(
        isinstance(member, FunctionType)
        and member.__globals__.get("__name__", "builtins") == kind.__module__
        and _is_own(member.__globals__)
        for member in vars(kind).values()
    )


def _is_own(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of a script, a notebook or a module of the user's."""
    if file := namespace.get("__file__"):
        return _is_own_file(file)
    spec = namespace.get("__spec__")
    return spec is None or spec.origin is None


@functools.cache
def _is_own_file(file: str) -> bool:
    if file in ("built-in", "frozen"):
        return False
    path = pathlib.Path(file).resolve()
    libraries = [sysconfig.get_path("stdlib"), str(pathlib.Path(__file__).parent)]
    if any(path.is_relative_to(pathlib.Path(folder).resolve()) for folder in libraries):
        return False
    return not {"site-packages", "dist-packages"} & set(path.parts)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
