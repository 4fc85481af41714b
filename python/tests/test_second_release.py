"""The names that version 0.1.1 offered. Add to them, and take none away."""

import pytest

import bship_bench as bb
from bship_bench import env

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
