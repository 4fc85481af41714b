"""Action spaces whose `sample` takes the environment's masks as they are.

Gymnasium's own spaces take only `int8` masks, and a vector's only as a tuple. Ours are
boolean arrays, since those are what indexes and negates correctly.
"""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space


class Cells(spaces.Discrete[np.int64]):
    """One of a board's cells."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(_as_int8(mask), probability)


class CellsOfEach(spaces.MultiDiscrete[np.int64]):
    """One cell for each game."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        masks = None if mask is None else tuple(map(_as_int8, mask))
        return super().sample(masks, probability)


@batch_space.register(Cells)
def _batch_cells(space: Cells, n: int = 1) -> CellsOfEach:
    return CellsOfEach(np.full(n, space.n), seed=copy.deepcopy(space.np_random))


def _as_int8(mask: Any) -> Any:
    is_boolean = isinstance(mask, np.ndarray) and mask.dtype == bool
    return mask.astype(np.int8) if is_boolean else mask
