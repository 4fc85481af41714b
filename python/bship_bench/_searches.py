"""Searches within a budget of games: for a player's best options, or its hardest fleets."""

from __future__ import annotations

import inspect
import math
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._calls import Option, call, with_rules_for
from ._documents import Document
from ._players import Lineup, Player
from ._progress import Progress
from ._starters import Family

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import SearchSettings, TuneSettings

Tunable: TypeAlias = str | Callable[..., object]

# What may stand as a word in a label.
_WORD = re.compile(r"(?!.*\.\.)[^\W_][\w.-]{0,63}")
_MAX_CHOICES = 100_000


class TuneResults(Document):
    """What `tune` found, with the keys of `tune --json`."""

    #: The best value of each option, as it is passed to the strategy.
    options: dict[str, Any]
    #: The winner's label, and its mean on games that the search never saw.
    best: str
    mean: float
    ci_low: float
    ci_high: float
    #: The same for the options' defaults, and the winner's shots less theirs.
    defaults: dict[str, Any]
    difference: float | None
    verdict: str
    effects: dict[str, list[dict[str, Any]]]


class HardestResults(Document):
    """What `hardest` found, with the keys of `hardest --json`."""

    #: The fleets, the hardest first, as `layouts=` takes them.
    layouts: list[str]
    #: The mean on them, in games that the search never saw.
    mean: float
    ci_low: float
    ci_high: float
    by_layout: list[dict[str, Any]]
    uniform: dict[str, Any]


class _Axis(NamedTuple):
    """One argument of a Python strategy, as an option in its label."""

    option: Option
    #: The values to try, as the command's `tune` takes them.
    text: str
    #: From a value in a label to the argument.
    read: Callable[[str], object]


def tune(
    strategy: Tunable | Mapping[str, Tunable],
    options: Mapping[str, object] | None = None,
    *,
    progress: Progress = None,
    **settings: Unpack[TuneSettings],
) -> TuneResults:
    """Searches for a strategy's best options, in 20,000 games unless given.

    `strategy` is a built-in's or a bot's name, or a class or function that takes the
    options as keywords. In `options` a tuple is a range, of whole numbers if both ends
    are, and a list is choices. Any other value is fixed.
    """
    lineup = _one_player(strategy)
    [name] = lineup.labels or []
    meaning = lineup.strategies.pop(name, name)
    space = dict(options or {})
    if isinstance(meaning, str):
        parts = [f"{key}={_values_text(key, values)}" for key, values in space.items()]
        job = partial(_native.tune, ":".join([meaning, *parts]))
        return TuneResults(call(job, lineup, settings, progress))

    defaults = _defaults(name, meaning, space)
    axes = {key: _axis(key, space[key], defaults[key]) for key in space}
    family = Family(meaning, {key: axis.read for key, axis in axes.items()})
    lineup.strategies[name] = family
    parts = [f"{key}={axis.text}" for key, axis in axes.items()]
    job = partial(_native.tune, ":".join([name, *parts]))
    declared = [axis.option for axis in axes.values()]
    results = TuneResults(call(job, lineup, settings, progress, options=declared))

    results.options = family.arguments(_options_in(results.best))
    default_options = family.arguments(_options_in(results.defaults["strategy"]))
    results.defaults = results.defaults | {"options": default_options}
    return results


def hardest(
    strategy: Player | Mapping[str, Player],
    *,
    count: int = 10,
    progress: Progress = None,
    **settings: Unpack[SearchSettings],
) -> HardestResults:
    """Searches for the fleets on which a strategy does worst, in 100,000 games unless given.

    `out` is a layouts file to write them to.
    """
    lineup = _one_player(strategy)
    job = partial(_native.hardest, count)
    return HardestResults(call(job, lineup, with_rules_for(lineup, settings), progress))


def _one_player(strategy: Any) -> Lineup:
    lineup = Lineup.of(strategy)
    if len(lineup.labels or []) != 1:
        raise ValueError("a search takes exactly one strategy; give one")
    return lineup


def _options_in(label: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in label.split(":")[1:])
    return {key: value for key, _, value in pairs}


def _defaults(name: str, make: Any, space: Mapping[str, object]) -> dict[str, object]:
    """Each option's default in the signature, or else `Parameter.empty`."""
    if not space:
        raise ValueError("give `options` to try, as in {'edge': (0.0, 2.0)}")
    if not callable(make):
        kind = type(make).__name__
        raise TypeError(f"give a class or a function of the options, not a {kind}")
    signature = inspect.signature(make)
    try:
        signature.bind_partial(**space)
    except TypeError as error:
        raise TypeError(f"{name} does not take these options: {error}") from None
    defaults = {key: one.default for key, one in signature.parameters.items()}
    return {key: defaults.get(key, inspect.Parameter.empty) for key in space}


def _values_text(key: str, values: Any) -> str:
    """The values of a built-in's or a bot's option, as the command takes them."""
    if isinstance(values, tuple):
        return "{}..{}".format(*_ends(key, values))
    words = [str(value) for value in _choices(key, values)]
    for word in words:
        if ":" in word or "," in word:
            raise ValueError(
                f"a value of {key} cannot contain ':' or ','; change {word!r}"
            )
    return ",".join(words)


def _axis(key: str, values: Any, default: Any) -> _Axis:
    if not isinstance(values, tuple):
        return _list_axis(key, _choices(key, values), default)

    low, high = _ends(key, values)
    is_whole = isinstance(low, int) and isinstance(high, int)
    if is_whole and low < 0:
        # A label's whole numbers have no sign, so these are listed.
        middle = default if _is_number(default) else (low + high) // 2
        return _list_axis(key, _choices(key, range(low, high + 1)), middle)
    if not _is_number(default):
        default = (low + high) // 2 if is_whole else (low + high) / 2
    if is_whole and not (isinstance(default, numbers.Integral) and int(default) >= 0):
        raise ValueError(
            f"{key} has the default {default}; give its range as ({float(low)}, {float(high)})"
        )
    kind: Any = int if is_whole else float
    option = key, kind(default), kind(min(low, default)), kind(max(high, default))
    return _Axis(option, f"{low}..{high}", kind)


def _list_axis(key: str, choices: list[Any], default: Any) -> _Axis:
    if default is inspect.Parameter.empty or len(choices) == 1:
        default = choices[0]
    values = [default, *choices]
    if all(map(_is_number, values)):
        by_number = {float(value): value for value in values}
        option = key, float(default), min(by_number), max(by_number)
        text = ",".join(str(float(choice)) for choice in choices)
        return _Axis(option, text, lambda word: by_number[float(word)])

    words = _words(values)
    by_word = dict(zip(words, values))
    return _Axis((key, list(by_word)), ",".join(words[1:]), lambda word: by_word[word])


def _words(values: list[Any]) -> list[str]:
    """A word for each value: its text or its name if they all tell them apart."""
    words = [str(getattr(value, "__name__", value)) for value in values]
    meanings: dict[str, object] = {}
    for word, value in zip(words, values):
        # Labels ignore letter case, and take `_` for `-`.
        meaning = meanings.setdefault(word.lower().replace("_", "-"), value)
        if not (_WORD.fullmatch(word) and _is_same(meaning, value)):
            break
    else:
        return words

    default, *choices = values
    numbered = [f"choice{number}" for number in range(1, len(values))]
    same = (word for word, one in zip(numbered, choices) if _is_same(one, default))
    return [next(same, "default"), *numbered]


def _is_same(one: object, other: object) -> bool:
    is_plain = type(one) is type(other) and isinstance(one, str | int | float)
    return one is other or (is_plain and one == other)


def _ends(key: str, values: tuple[Any, ...]) -> tuple[Any, Any]:
    if len(values) != 2 or not all(map(_is_number, values)) or values[0] >= values[1]:
        raise ValueError(
            f"a tuple is a range, as in (0.5, 2.0); give the choices of {key} as a list"
        )
    is_whole = all(isinstance(end, numbers.Integral) for end in values)
    low, high = map(int, values) if is_whole else map(float, values)
    return low, high


def _choices(key: str, values: Any) -> list[Any]:
    is_array = getattr(values, "ndim", 0) > 0
    if isinstance(values, set | frozenset):
        raise TypeError(f"a set has no order; give the choices of {key} as a list")
    if isinstance(values, str | bytes) or not (
        is_array or isinstance(values, Sequence)
    ):
        return [values]
    if not 1 <= len(values) <= _MAX_CHOICES:
        raise ValueError(f"give from 1 to {_MAX_CHOICES:,} choices of {key}")
    return list(values)


def _is_number(value: object) -> bool:
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_real and math.isfinite(value)  # type: ignore[arg-type]
