"""From the forms that a strategy or a placer may take to the methods that the engine calls."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, SupportsIndex, TypeAlias

from ._external import ExternalPlayer, Journal
from ._native import Cell, PastGame, Rng, Rules, View, ask_built_in, ask_policy

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

AnyCell: TypeAlias = Cell | str | SupportsIndex
#: "A1-E1 A3-D3 ...", or a list of ships, each as "A1-E1" or as its cells.
Layout: TypeAlias = str | Iterable[str | Iterable[AnyCell]]
Shoot: TypeAlias = Callable[[View, Rng], AnyCell]
Place: TypeAlias = Callable[[Rules, Rng], Layout]
BatchedPolicy: TypeAlias = "Callable[[NDArray[Any], NDArray[Any]], ArrayLike]"


class Shooter(Protocol):
    def shoot(self, view: View, rng: Rng, /) -> AnyCell: ...


class Hider(Protocol):
    def place(self, rules: Rules, rng: Rng, /) -> Layout: ...


Strategy: TypeAlias = Shoot | Callable[[], Shooter | Shoot] | ExternalPlayer
Placer: TypeAlias = Place | Callable[[], Hider | Place]


class Methods(NamedTuple):
    """The methods of a fresh strategy or placer, as far as it has them."""

    shoot: Callable[[View, Rng], object] | None = None
    place: Callable[[Rules, Rng], object] | None = None
    learn: Callable[[PastGame], object] | None = None


#: It is called for each game, or for each match of a player that learns, with the options
#: in the player's label.
Start: TypeAlias = Callable[[Mapping[str, str]], Methods]

_SIGNATURES = {"shoot": "(view, rng)", "place": "(rules, rng)"}
_MASK_PARAMETERS = {"mask", "masks", "action_mask", "action_masks"}


def built_in(label: str) -> Callable[[View, Rng], Cell]:
    """A built-in strategy, named as in "planner:effort=deep", to call from your own.

    It remembers each game by itself, so one serves every game and all rules.
    """
    if not isinstance(label, str):
        raise TypeError(f"a label must be a str, not {type(label).__name__}")
    return functools.partial(ask_built_in, label)


def as_strategy(policy: BatchedPolicy, *, chances: bool = False) -> Shoot:
    """A batched policy as a strategy, for any job. It gets batches of one game.

    With `chances` its observations have the sixth plane.
    """
    if not callable(policy):
        raise TypeError(f"a policy must be a function, not {type(policy).__name__}")
    strategy = functools.partial(ask_policy, policy, chances)
    vars(strategy)["__name__"] = name_of(policy)
    return strategy


def strategy_starter(strategy: Any) -> Start:
    """Checks a strategy's form, and gives the function that makes it afresh."""
    if isinstance(strategy, Family):
        return strategy.start
    if isinstance(strategy, ExternalPlayer):
        return _starter(functools.partial(strategy.start, Journal()), "shoot")
    if _is_batched(strategy):
        strategy = as_strategy(strategy)
    return _starter(strategy, "shoot")


def placer_starter(placer: Any) -> Start:
    """Checks a placer's form, and gives the function that makes it afresh."""
    return _starter(placer, "place")


class Family:
    """A strategy with arguments that come from the options in its label, for `tune`."""

    def __init__(
        self, make: Callable[..., object], readers: dict[str, Callable[[str], object]]
    ) -> None:
        self.make = make
        self.readers = readers
        self._starters: dict[tuple[str, ...], Start] = {}

    def arguments(self, options: Mapping[str, str]) -> dict[str, object]:
        return {key: read(options[key]) for key, read in self.readers.items()}

    def start(self, options: Mapping[str, str]) -> Methods:
        key = tuple(options.values())
        if key not in self._starters:
            member = functools.partial(self.make, **self.arguments(options))
            self._starters[key] = strategy_starter(member)
        return self._starters[key]({})


def may_place(strategy: Any) -> bool:
    """False if the strategy surely has no `place`. A factory may make any object."""
    if inspect.isclass(inner := _unwrapped(strategy)):
        return hasattr(inner, "place")
    return not (callable(strategy) and _takes_arguments(strategy, 2))


def name_of(player: Any) -> str:
    if isinstance(player, str):
        return player
    named = player if hasattr(player, "__name__") else _unwrapped(player)
    name: str = getattr(named, "__name__", type(named).__name__)
    return name.strip("<_>")


def _starter(given: Any, method: str) -> Start:
    kind = "strategy" if method == "shoot" else "placer"
    signature = _SIGNATURES[method]
    if hasattr(given, method) and not inspect.isclass(given):
        name = type(given).__name__
        raise TypeError(
            f"each game needs a fresh {name}; give the class, or `lambda: {name}(...)`"
        )
    if not callable(given):
        raise TypeError(
            f"a {kind} must be a class or a function, not {type(given).__name__}"
        )
    if not inspect.isclass(_unwrapped(given)) and _takes_arguments(given, 2):
        methods = Methods(**{method: given})
        return lambda _: methods
    if not _takes_arguments(given, 0):
        raise TypeError(
            f"{name_of(given)} must take {signature}, or take nothing and make an "
            f"object with {method}{signature}"
        )

    def start(options: Mapping[str, str]) -> Methods:
        made = given()
        if isinstance(made, ExternalPlayer):
            return strategy_starter(made)(options)
        found = {name: getattr(made, name, None) for name in Methods._fields}
        methods = {name: bound for name, bound in found.items() if callable(bound)}
        if method not in methods:
            if not callable(made):
                raise TypeError(f"{name_of(given)} has no method {method}{signature}")
            methods[method] = as_strategy(made) if _is_batched(made) else made
        return Methods(**methods)

    return start


def _unwrapped(player: Any) -> Any:
    return player.func if isinstance(player, functools.partial) else player


def _is_batched(strategy: Any) -> bool:
    """Whether its second parameter is a mask, where a strategy has its random stream."""
    try:
        parameters = list(inspect.signature(strategy).parameters)
    except (TypeError, ValueError):
        return False
    return not inspect.isclass(strategy) and bool(_MASK_PARAMETERS & {*parameters[1:2]})


def _takes_arguments(function: Callable[..., object], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Compiled code may have no signature to read.
        return True
    return True
