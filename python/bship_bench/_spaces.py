"""Action spaces whose `sample` takes the environment's masks as they are.

Gymnasium's own spaces take only `int8` masks, and a vector's only as a tuple. Ours are
boolean arrays, since those are what indexes and negates correctly.

The method is replaced on the object and not in a subclass, because much training code
checks `type(space) is Discrete`, or the name of the class.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete


def cell_space(cells: int) -> Discrete[np.int64]:
    """One of a board's cells."""
    space: Discrete[np.int64] = Discrete(cells)
    vars(space)["sample"] = partial(_sample_cell, space)
    return space


def cell_of_each_space(cells: int, games: int) -> MultiDiscrete[np.int64]:
    """One cell for each game."""
    space: MultiDiscrete[np.int64] = MultiDiscrete(np.full(games, cells))
    vars(space)["sample"] = partial(_sample_cell_of_each, space)
    return space


def _sample_cell(
    space: Discrete[np.int64], mask: Any = None, probability: Any = None
) -> Any:
    return Discrete.sample(space, _as_int8(mask), probability)


def _sample_cell_of_each(
    space: MultiDiscrete[np.int64], mask: Any = None, probability: Any = None
) -> Any:
    masks = None if mask is None else tuple(map(_as_int8, mask))
    return MultiDiscrete.sample(space, masks, probability)


def _as_int8(mask: Any) -> Any:
    is_boolean = isinstance(mask, np.ndarray) and mask.dtype == bool
    return mask.astype(np.int8) if is_boolean else mask
