import re
import runpy
from pathlib import Path

import pytest

import bship_bench as bb

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_pages_examples_run_in_order(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    names = {"__name__": "example"}
    for block in blocks:
        exec(compile(block, page, "exec"), names)


def test_the_example_learns_to_need_fewer_than_50_shots():
    learn = runpy.run_path(str(ROOT / "python/examples/learn.py"))
    network = learn["train"]()
    results = bb.evaluate(
        lambda seen, masks: network.choose(learn["features"](seen), masks), [], seed=1
    )
    assert results.summary["ci_high"][0] < 50
