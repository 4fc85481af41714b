"""The names and the behaviour that version 0.1.1 offered. Add to them, and take none away."""

import copy
import pickle

import gymnasium
import pytest

import bship_bench as bb
from bship_bench import env

ID = "bship_bench:Battleship-v0"
SMALL = {"board": "4x3", "fleet": [3, 2]}
RESULTS = "run learning forfeits save"
NAMES = {
    bb: "__version__ benchmark built_in chances evaluate load positions review "
    "review_log serve tournament ReviewResults",
    bb.Cell: "column row",
    bb.Shot: "cell outcome is_hit is_repeat ship_length ship_index sunk_ship",
    bb.PastGame: "layout shots other_board",
    bb.Rng: "bits below fraction pick shuffle",
    bb.Rules: "columns rows fleet touching reveal turns salvo repeats cell index "
    "neighbours",
    bb.View: "from_log after rules shots history pending unshot is_unshot hits "
    "unexplained_hits ships_afloat board observation",
    bb.BenchmarkResults: f"{RESULTS} summary head_to_head distribution games",
    bb.TournamentResults: f"{RESULTS} standings pairings duels",
    env.BattleshipEnv: "rules action_masks view",
    env.BattleshipVectorEnv: "rules action_masks views",
}


@pytest.mark.parametrize("owner", NAMES, ids=lambda owner: owner.__name__)
def test_every_name_is_still_there(owner):
    assert set(NAMES[owner].split()) <= set(dir(owner))


def test_the_action_spaces_have_exactly_gymnasiums_types():
    spaces = gymnasium.spaces
    assert type(gymnasium.make(ID).action_space) is spaces.Discrete
    envs = gymnasium.make_vec(ID, 2)
    assert type(envs.single_action_space) is spaces.Discrete
    assert type(envs.action_space) is spaces.MultiDiscrete


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda space: pickle.loads(pickle.dumps(space))]
)
def test_a_copy_of_the_action_space_samples_by_its_own_seed(duplicate):
    space = duplicate(gymnasium.make(ID).action_space)
    space.seed(1)
    plain = gymnasium.spaces.Discrete(100, seed=1)
    assert [space.sample() for _ in range(9)] == [plain.sample() for _ in range(9)]


def test_positions_take_the_default_of_record():
    data = bb.positions("random", games=2, record=False, **SMALL)
    assert set(data["games"]) == {1, 2}


def test_a_policy_is_asked_in_batches_in_a_shard_and_on_resuming():
    first_shots = []

    def policy(observations, masks):
        if masks.all():
            first_shots.append(len(masks))
        return masks.argmax(axis=1)

    for _ in range(2):
        bb.evaluate(policy, [], games=40, shard="1/2", out="run", resume=True, **SMALL)
    assert set(first_shots) == {40}
