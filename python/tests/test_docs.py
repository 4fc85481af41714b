import json
import re
import runpy
import subprocess
import sys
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


def test_the_notebook_runs_and_its_tuned_strategy_is_better(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = json.loads((ROOT / "python/examples/tuning.ipynb").read_text())
    check = 'assert tuned.verdict == "better"'
    notebook["cells"].append({**notebook["cells"][-1], "id": "check", "source": check})
    Path("tuning.ipynb").write_text(json.dumps(notebook))
    jupyter = Path(sys.executable).with_name("jupyter-execute")
    subprocess.run(
        [jupyter, "--inplace", "--startup_timeout=300", "tuning.ipynb"], check=True
    )

    cells = json.loads(Path("tuning.ipynb").read_text())["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert (kinds.count("text/html"), kinds.count("image/png")) == (4, 1)


def test_the_example_learns_to_need_fewer_than_50_shots():
    learn = runpy.run_path(str(ROOT / "python/examples/learn.py"))
    network = learn["train"]()
    results = bb.evaluate(
        lambda seen, masks: network.choose(learn["features"](seen), masks), [], seed=1
    )
    assert results.summary["ci_high"][0] < 50
