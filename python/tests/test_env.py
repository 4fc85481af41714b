import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import bship_bench as bb

ID = "bship_bench:Battleship-v0"
SMALL = {"board": "4x3", "fleet": [3, 2]}
SETTINGS = [
    {},
    {"rules": "russian"},
    {"salvo": 4, "repeats": "waste", "reveal": "sunk"},
    {"rules": bb.Rules("salvo", board="12x8"), "reveal": "every-hit"},
    {"reveal": "nothing", "placement": "edges"},
    {"reveal": "cells", "chances": True, **SMALL},
]


@pytest.mark.parametrize("settings", SETTINGS)
def test_gymnasiums_checker_passes_it(settings):
    check_env(gymnasium.make(ID, **settings).unwrapped)


@pytest.mark.parametrize("settings", SETTINGS)
def test_its_games_are_a_runs_and_its_observations_are_its_views(settings):
    env, lengths = gymnasium.make(ID, **settings).unwrapped, []
    for seed in 9, None, None:
        (observation, info), won = env.reset(seed=seed), False
        while not won:
            observation, reward, won, cut_off, info = env.step(
                info["action_mask"].argmax()
            )
            expected = env.view().observation(chances="chances" in settings)
            assert np.array_equal(observation, expected) and (reward, cut_off) == (
                -1,
                False,
            )
            open_hits = map(env.rules.index, env.view().unexplained_hits)
            assert np.flatnonzero(observation[2]).tolist() == list(open_hits)
            assert observation in env.observation_space
            assert np.array_equal(env.action_masks(), info["action_mask"])
        lengths.append(len(env.view().shots))
    rules = {key: value for key, value in settings.items() if key != "chances"}
    run = bb.benchmark([lambda view, rng: min(view.unshot)], games=3, seed=9, **rules)
    assert lengths == run.games["shots"].tolist()


@pytest.mark.parametrize("repeats", ["forfeit", "waste"])
def test_a_repeated_shot_is_wasted_until_the_episode_is_cut_off(repeats):
    env = gymnasium.make(ID, repeats=repeats, **SMALL)
    env.reset(seed=1)
    steps = [env.step(0) for _ in range(120)]
    assert all(np.array_equal(step[0], steps[0][0]) for step in steps)
    assert [step[1:4] for step in steps] == [(-1, False, False)] * 119 + [
        (-1, False, True)
    ]
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


class EveryThird(gymnasium.Wrapper):
    """Plays the games that one of three natively vectorised environments does."""

    def __init__(self, place):
        super().__init__(gymnasium.make(ID, **SMALL))
        self.place = place

    def reset(self, *, seed=None, options=None):
        first = self.env.reset(seed=None if seed is None else 4)
        return [
            first,
            *(self.env.reset() for _ in range(2 if seed is None else self.place)),
        ][-1]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_environment_is_gymnasiums_own_over_single_ones(mode):
    ours = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **SMALL)
    makers = [lambda place=place: EveryThird(place) for place in range(3)]
    theirs = gymnasium.vector.SyncVectorEnv(makers, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4), exact=True)
    endings = np.zeros(2)
    for actions in np.random.default_rng(0).integers([1, 12, 12], size=(300, 3)):
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        assert np.array_equal(ours.action_masks(), step[4]["action_mask"])
        endings += step[2].sum(), step[3].sum()
    assert endings.all()


def test_nothing_in_it_tells_one_hidden_fleet_from_another():
    def shown(seed, mode):
        env = gymnasium.make(ID, render_mode=mode).unwrapped
        first = env.reset(seed=seed)
        assert env.np_random_seed != seed
        with pytest.raises(TypeError):
            copy.deepcopy(env)
        return first, env.render(), repr(env.view())

    for mode in "ansi", "rgb_array":
        assert data_equivalence(shown(1, mode), shown(2, mode), exact=True)


def test_it_draws_its_shots():
    envs = gymnasium.make_vec(ID, 2, render_mode="rgb_array", **SMALL)
    envs.reset(seed=0)
    before = envs.render()[1]
    envs.step([0, 6])
    changed = np.argwhere((envs.render()[1] != before).any(axis=2)) // 24
    assert np.unique(changed, axis=0).tolist() == [[1, 2]]


def test_a_bad_action_changes_no_game():
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(RuntimeError, match="reset"):
        envs.step([0, 0])
    envs.reset()
    for actions in [0, 100], [0, -1], [0], [[0, 1]], [0, 1.5], [0, None], "A1":
        with pytest.raises((ValueError, TypeError)):
            envs.step(actions)
    assert envs.action_masks().all()
    envs.step(np.array([3, 4], np.uint8))
    assert [str(view.shots[0].cell) for view in envs.views()] == ["D1", "E1"]
    for wrong in {"num_envs": 0}, {"num_envs": 10**9}, {"autoreset_mode": "never"}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            gymnasium.make_vec(ID, **wrong)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_seeds_masks_and_time_limits_are_as_in_gymnasiums_own(mode):
    settings = {"max_episode_steps": 9, **SMALL}
    ours = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **settings)
    theirs = gymnasium.make_vec(
        ID, 3, "sync", vector_kwargs={"autoreset_mode": mode}, **settings
    )
    _, info = ours.reset(seed=[7, 7, 2])
    theirs.reset(seed=[7, 7, 2])
    ours.action_space.seed(1)
    endings = np.zeros(2)
    for count in range(120):
        actions = ours.action_space.sample(info["action_mask"])
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        _, _, won, cut_off, info = step
        endings += won.sum(), cut_off.sum()

        mask = (won | cut_off) & (mode == "Disabled")
        mask[1] |= count % 25 == 0
        if mask.any():
            seeds = [None, count, None]
            seen, info = ours.reset(seed=seeds, options={"reset_mask": mask})
            expected, _ = theirs.reset(seed=seeds, options={"reset_mask": mask})
            assert np.array_equal(seen, expected)
    assert endings.all()


@pytest.mark.parametrize("vectorization", [None, "vector_entry_point"])
def test_the_action_space_samples_with_the_mask_as_it_comes(vectorization):
    if vectorization:
        env = gymnasium.make_vec(ID, 2, vectorization, **SMALL)
    else:
        env = gymnasium.make(ID, **SMALL)
    _, info = env.reset(seed=1)
    for shots in range(1, 5):
        *_, info = env.step(env.action_space.sample(info["action_mask"]))
        assert info["action_mask"].dtype == bool
        assert np.all(info["action_mask"].sum(axis=-1) == 12 - shots)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_episode_statistics_count_every_shot(mode):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        gymnasium.make_vec(ID, 1, autoreset_mode=mode, **SMALL)
    )
    _, info = envs.reset(seed=5)
    while len(envs.length_queue) < 6:
        *_, info = envs.step(info["action_mask"].argmax(axis=1))
    run = bb.benchmark([lambda view, rng: min(view.unshot)], games=6, seed=5, **SMALL)
    assert list(envs.length_queue) == run.games["shots"].tolist()


def test_a_bad_reset_is_refused():
    envs = gymnasium.make_vec(ID, 2, autoreset_mode="Disabled", max_episode_steps=1)
    for wrong, says in [
        ({"seed": [1]}, "each of the 2"),
        ({"options": {"reset_mask": np.array([0, 1])}}, "boolean"),
        ({"options": {"layout": "A1-E1"}}, "no option 'layout'"),
    ]:
        with pytest.raises(ValueError, match=says):
            envs.reset(**wrong)
    envs.reset()
    envs.step([0, 0])
    with pytest.raises(RuntimeError, match="reset"):
        envs.step([1, 1])
