"""The names that version 0.1.2 added. Add to them, and take none away."""

import inspect

import pytest

import bship_bench as bb
from bship_bench import llm

RESULTS = "records exchanges counts plot"
NAMES = {
    bb: "Abort CompareResults ExternalPlayer HardestResults Journal ReplayResults "
    "TuneResults as_strategy compare hardest replay tune",
    bb.BenchmarkResults: RESULTS,
    bb.TournamentResults: RESULTS,
    bb.ExternalPlayer: "concurrency wastes_shots version start",
    bb.Journal: "add find total",
    llm: "DEFAULT_PROMPT ChatPlayer describe_board describe_rules describe_shots "
    "find_cell",
}
PARAMETERS = {
    bb.compare: "old new pair",
    bb.hardest: "strategy count progress",
    bb.replay: "results player opponent game placement",
    bb.review: "placement",
    bb.tune: "strategy options progress",
}


@pytest.mark.parametrize("owner", NAMES, ids=lambda owner: owner.__name__)
def test_every_name_is_still_there(owner):
    assert set(NAMES[owner].split()) <= set(dir(owner))


@pytest.mark.parametrize("function", PARAMETERS, ids=lambda function: function.__name__)
def test_every_parameter_is_still_there(function):
    parameters = inspect.signature(function).parameters
    assert set(PARAMETERS[function].split()) <= set(parameters)
