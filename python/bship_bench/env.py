"""Battleship for Gymnasium: `gymnasium.make("bship_bench:Battleship-v0")`, or `make_vec`.

An action is `row * columns + column`. Each shot earns -1, and a repeated one is wasted.
An observation is planes by [row, column]: unshot, miss, hit, known to be sunk, the ship's
length where it was told, and with `chances=True` the chance of a ship.
"""

from __future__ import annotations

import hashlib
import numbers
import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._calls import with_fleets
from ._native import Batch, Rules, View
from ._spaces import cell_of_each_space, cell_space
from ._starters import placer_starter

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import EnvSettings

__all__ = ["BattleshipEnv", "BattleshipVectorEnv"]

_Array: TypeAlias = NDArray[Any]
_Info: TypeAlias = dict[str, Any]
_METADATA: _Info = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
_CELL_PIXELS = 24


class _Games:
    """What the single and the vector environment share."""

    def __init__(
        self,
        count: int,
        render_mode: str | None,
        settings: EnvSettings,
        max_steps: int | None = None,
    ):
        if render_mode not in (None, *_METADATA["render_modes"]):
            raise ValueError(
                f"`render_mode` must be 'ansi' or 'rgb_array', not {render_mode!r}"
            )
        self.batch = Batch(count, with_fleets(settings, placer_starter), max_steps)
        # Until it is given a seed it plays fleets that no run has.
        self.batch.seed(secrets.randbits(64))
        self.render_mode = render_mode
        rules = self.batch.rules
        highs = [1, 1, 1, 1, max(rules.fleet), *[1] * bool(settings.get("chances"))]
        kind: Any = np.float32 if settings.get("chances") else np.int8
        high = np.stack([np.full((rules.rows, rules.columns), n, kind) for n in highs])
        self.observation_space = spaces.Box(0, high, dtype=kind)
        self.action_space = cell_space(rules.rows * rules.columns)

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode == "ansi":
            return tuple(map(repr, self.batch.views()))
        if self.render_mode == "rgb_array":
            frames = (
                self.batch.colours().repeat(_CELL_PIXELS, 1).repeat(_CELL_PIXELS, 2)
            )
            frames[:, ::_CELL_PIXELS] = frames[:, :, ::_CELL_PIXELS] = 200  # The grid.
            return tuple(frames)
        return None


class BattleshipEnv(gymnasium.Env[_Array, Any]):
    """One game at a time. `reset(seed=s)` begins game 1 of a run with that seed.

    The settings are the rules' keywords, `placement` or `layouts`, and `chances`.
    """

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, **settings: Unpack[EnvSettings]):
        self._games = _Games(1, render_mode, settings)
        self.render_mode = render_mode
        self.observation_space = self._games.observation_space
        self.action_space = self._games.action_space

    @property
    def rules(self) -> Rules:
        return self._games.batch.rules

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        _refuse_options(options, known=[])
        if seed is not None:
            self._games.batch.seed(seed)
        observations, masks = self._games.batch.reset([0])
        super().reset(seed=_one_way(seed))
        return observations[0], {"action_mask": masks[0]}

    def step(self, action: Any) -> tuple[_Array, float, bool, bool, _Info]:
        rewards, won, cut_off = self._games.batch.step([action], False)
        observations, masks = self._games.batch.observations()
        info = {"action_mask": masks[0]}
        return observations[0], rewards.item(), won.item(), cut_off.item(), info

    def action_masks(self) -> _Array:
        """Which actions are at unshot cells."""
        return self._games.batch.masks().ravel()

    def view(self) -> View:
        """The game as a strategy would see it."""
        return self._games.batch.views()[0]

    def render(self) -> Any:
        frames = self._games.render()
        return frames and frames[0]


class BattleshipVectorEnv(VectorEnv[_Array, _Array, _Array]):
    """Many games at once. With n of them, the i-th plays games i, i + n, ... of the seed.

    With `autoreset_mode="SameStep"` a game that ends is replaced at once, and its last
    observation is in `info["final_obs"]`. By default it is replaced at the next step.
    With "Disabled" it waits for `reset(options={"reset_mask": ended})`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Unpack[EnvSettings],
    ):
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        if mode not in ("NextStep", "SameStep", "Disabled"):
            raise ValueError(
                f"`autoreset_mode` must be 'NextStep', 'SameStep' or 'Disabled', not {mode!r}"
            )
        self._games = games = _Games(num_envs, render_mode, settings, max_episode_steps)
        self.metadata = _METADATA | {"autoreset_mode": AutoresetMode(mode)}
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = games.observation_space
        self.single_action_space = games.action_space
        self.observation_space = batch_space(games.observation_space, num_envs)
        self.action_space = cell_of_each_space(int(games.action_space.n), num_envs)

    @property
    def rules(self) -> Rules:
        return self._games.batch.rules

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: _Info | None = None,
    ) -> tuple[_Array, _Info]:
        """Begins new games, or only those of `options["reset_mask"]`.

        With a list of seeds, each game plays as a single environment with its seed does.
        """
        _refuse_options(options, known=["reset_mask"])
        chosen = self._reset_mask(options or {})
        slots = np.flatnonzero(chosen).tolist()
        if isinstance(seed, numbers.Integral | int):
            self._games.batch.seed(int(seed), slots)
            super().reset(seed=_one_way(int(seed)))
        elif seed is not None:
            self._games.batch.seed_each(seed, slots)
        observations, masks = self._games.batch.reset(slots)
        return observations, _info(masks, np.ones(self.num_envs, bool))

    def _reset_mask(self, options: _Info) -> _Array:
        mask = np.asarray(options.get("reset_mask", [True] * self.num_envs))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(
                f"'reset_mask' must be a boolean array of shape ({self.num_envs},), not of "
                f"{mask.dtype} and shape {mask.shape}"
            )
        return mask

    def step(self, actions: _Array) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        batch, final = self._games.batch, {}
        mode = self.metadata["autoreset_mode"]
        rewards, won, cut_off = batch.step(actions, mode is not AutoresetMode.DISABLED)
        if mode is AutoresetMode.SAME_STEP:
            ended = won | cut_off
            final = _final_info(ended, *batch.restart()) if ended.any() else {}
        observations, masks = batch.observations()
        info = _info(masks, np.ones(self.num_envs, bool)) | final
        return observations, rewards, won, cut_off, info

    def action_masks(self) -> _Array:
        """Which actions are at unshot cells, by [game, action]."""
        return self._games.batch.masks()

    def views(self) -> list[View]:
        """Each game as a strategy would see it."""
        return self._games.batch.views()

    def render(self) -> tuple[Any, ...] | None:
        return self._games.render()


def _refuse_options(options: _Info | None, known: list[str]) -> None:
    for key in options or {}:
        if key not in known:
            raise ValueError(f"`reset` has no option {key!r}; leave it out")


def _one_way(seed: int | None) -> int | None:
    """The seed for `np_random`, which anyone may read, must not lead to the fleets."""
    if seed is None:
        return None
    return int.from_bytes(hashlib.sha256(b"%d" % seed).digest()[:8], "little")


def _info(masks: _Array, present: _Array) -> _Info:
    return {"action_mask": masks, "_action_mask": present}


def _final_info(ended: _Array, observations: _Array, masks: _Array) -> _Info:
    """The games that have ended, laid out as Gymnasium's own vector environments do."""
    all_observations = np.empty(len(ended), object)
    for game, observation in zip(ended.nonzero()[0].tolist(), observations):
        all_observations[game] = observation
    all_masks = np.zeros((len(ended), masks.shape[1]), bool)
    all_masks[ended] = masks
    return {
        "final_obs": all_observations,
        "_final_obs": ended,
        "final_info": _info(all_masks, ended.copy()),
        "_final_info": ended.copy(),
    }
