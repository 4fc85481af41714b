"""A resumed run takes only the version of a player that began it."""

import importlib
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import bship_bench as bb
from bship_bench._identity import identity_of

SMALL = {"board": "5x4", "fleet": [3, 2]}

# Each has a 7 that changes no game, so only the hashes can tell it from an 8.
EDITS = {
    "function": "def mine(view, rng): return view.unshot[:7][0]",
    "default": "def mine(view, rng, n=7): return view.unshot[0 * n]",
    "global": "N = 7\ndef mine(view, rng): return view.unshot[0 * N]",
    "closure": "mine = (lambda n: lambda view, rng: view.unshot[0 * n])(7)",
    "helper": "def n(): return 7\nmine = lambda view, rng: view.unshot[0 * n()]",
    "comprehension": "N = 7\nmine = lambda view, rng: [c for c in view.unshot if N][0]",
    "dict": "P = {'n': [7]}\nmine = lambda view, rng: view.unshot[0 * P['n'][0]]",
    "copied list": """
ORDER = [7, 0]
def mine(view, rng):
    order = ORDER[:]
    return view.unshot[order.pop()]""",
    "array": """
import numpy as np
W = np.zeros(5000)
W[2500] = 7
mine = lambda view, rng: view.unshot[int(np.append(W, 1)[0])]""",
    "partial": """
import functools
mine = functools.partial(lambda view, rng, n: view.unshot[0 * n], n=7)""",
    "cached function": """
import functools
@functools.cache
def n(): return 7
mine = lambda view, rng: view.unshot[0 * n()]""",
    "class attribute": """
class mine:
    n = 7
    def shoot(self, view, rng): return view.unshot[0 * self.n]""",
    "base class": """
class Base:
    @property
    def n(self): return 7
class mine(Base):
    def shoot(self, view, rng): return view.unshot[0 * self.n]""",
    "argument": """
class Mine:
    def __init__(self, n): self.n = n
    def shoot(self, view, rng): return view.unshot[0 * self.n]
mine = lambda: Mine(7)""",
    "trained object": """
class Agent:
    def __init__(self): self.weights = [0]
    def train(self, n): self.weights[0] += n
    def act(self, view, rng): return view.unshot[0 * self.weights[0]]
agent = Agent()
agent.train(7)
mine = agent.act""",
    "dataclass": """
import dataclasses
@dataclasses.dataclass
class mine:
    n: int = 7
    def shoot(self, view, rng): return view.unshot[0 * self.n]""",
    "namespace": """
import argparse
args = argparse.Namespace(n=7)
mine = lambda view, rng: view.unshot[0 * args.n]""",
    "getattr": """
class mine:
    def step_0(self): return 7
    def shoot(self, view, rng): return view.unshot[0 * getattr(self, f"step_{0}")()]""",
}

# Each keeps something as it plays.
STATEFUL = {
    "counter": "n = 0\ndef mine(view, rng):\n global n\n n += 1\n return view.unshot[0]",
    "list": "n = [0]\ndef mine(view, rng):\n n[0] += 1\n return view.unshot[0]",
    "log": "log = []\nmine = lambda view, rng: log.append(view) or view.unshot[0]",
    "cache": """
cache = {}
def mine(view, rng):
    if len(view.shots) not in cache:
        cache[len(view.shots)] = view.unshot[0]
    return cache[len(view.shots)]""",
    "alias": """
tables = {}
def mine(view, rng):
    known = tables
    return known.setdefault(len(view.shots), view.unshot[0])""",
    "default": """
def mine(view, rng, cache={}):
    return cache.setdefault(len(view.shots), view.unshot[0])""",
    "nonlocal": """
def make():
    calls = 0
    def mine(view, rng):
        nonlocal calls
        calls += 1
        return view.unshot[0]
    return mine
mine = make()""",
    "lazy table": """
table = None
def mine(view, rng):
    global table
    table = table or [0]
    return view.unshot[table[0]]""",
    "lru_cache": """
import functools
@functools.lru_cache(100)
def index(n): return 0 * n
mine = lambda view, rng: view.unshot[index(len(view.shots))]""",
    "object": """
import functools
class Agent:
    made = 0
    def __init__(self):
        Agent.made += 1
        self.calls, self.seen = 0, {}
    @functools.cached_property
    def first(self): return 0
    def __call__(self, view, rng):
        self.calls += 1
        self.seen[len(view.shots)] = Agent()
        return view.unshot[self.first]
mine = Agent()""",
    "array": """
import numpy as np
visits = np.zeros((4, 5))
def mine(view, rng):
    cell = view.unshot[0]
    visits[cell.row, cell.column] += 1
    return cell""",
}


def define(source, file="cell"):
    names = {"__name__": "notebook"}
    exec(compile(source, file, "exec", dont_inherit=True), names)
    return names["mine"]


def play(strategy, games, **settings):
    return bb.benchmark(
        {"mine": strategy}, games=games, out="run", resume=True, **SMALL, **settings
    )


@pytest.fixture(autouse=True)
def notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "notebook", type(sys)("notebook"))


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_an_edit_is_refused_and_the_same_code_elsewhere_is_not(source):
    play(define(source), 2)
    with pytest.raises(ValueError, match=r"mine has changed \(.* differs?\)"):
        play(define(source.replace("7", "8")), 4)
    moved = "unrelated = 1\n\n# A comment.\n" + source.replace("\n", "\n\n")
    assert play(define(moved, "another cell"), 4).run["complete"]


@pytest.mark.parametrize("source", STATEFUL.values(), ids=STATEFUL)
def test_what_a_player_keeps_as_it_plays_is_no_change(source):
    warm = define(source)
    warm(bb.View.from_log("", bb.Rules(**SMALL)), bb.Rng(1))
    play(warm, 2)
    play(warm, 3)
    assert play(define(source), 4).run["complete"]


def test_state_that_the_code_does_not_show_is_found_by_playing():
    source = """
import heapq
seen = []
mine = lambda view, rng: heapq.heappush(seen, len(view.shots)) or view.unshot[0]"""
    warm = define(source)
    bb.benchmark([warm], games=1, **SMALL)
    play(warm, 2)
    play(warm, 3)
    assert play(define(source), 4).run["complete"]


def test_what_a_player_never_uses_is_no_change():
    source = '''
import argparse
args = argparse.Namespace(n=0, games=7)
class mine:
    """Version 7."""
    def plot(self): return 7
    def shoot(self, view, rng):
        """Shoots as in version 7."""
        return view.unshot[args.n]'''
    assert identity_of(define(source)) == identity_of(define(source.replace("7", "8")))


def test_the_refusal_names_the_part_and_the_way_on():
    play(define(EDITS["global"]), 2)
    edited = define(EDITS["global"].replace("7", "8"))
    with pytest.raises(ValueError, match=r"\(N differs\).*`assume_unchanged`"):
        play(edited, 2)
    settings = play(edited, 4, assume_unchanged=True).run["settings"]
    assert settings["assumed_unchanged"] == ["mine"]


SCRIPT = """
import sys
import bship_bench as bb
{top}

WORDS = {{"one", "two", "three", "four"}}

def mine(view, rng):
    {inside}
    return view.unshot[0 * len(WORDS) * ("a" in {{"a", "b", "c"}}) * {use}]

bb.benchmark([mine], games=int(sys.argv[1]), out="run", resume=True, board=5, fleet=[2])
"""


@pytest.mark.parametrize(
    ("top", "inside", "use"),
    [("import helper", "", "helper.n()"), ("", "from helper import n", "n()")],
)
def test_a_new_process_resumes_until_an_imported_helper_changes(top, inside, use):
    def run(games, helper):
        Path("helper.py").write_text(helper)
        words = [sys.executable, "-B", "script.py", str(games)]
        return subprocess.run(words, capture_output=True, text=True, check=False).stderr

    Path("script.py").write_text(SCRIPT.format(top=top, inside=inside, use=use))
    assert run(2, "N = 7\ndef n(): return N") == ""
    assert run(3, "def other(): pass\n\nN = 7\ndef n():\n    return N") == ""
    assert "mine has changed (N differs)" in run(4, "N = 8\ndef n(): return N")


def test_a_file_that_was_edited_but_not_reloaded_is_no_change(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("edited.py").write_text(EDITS["function"])
    module = importlib.import_module("edited")
    play(module.mine, 2)
    Path("edited.py").write_text(EDITS["function"].replace("7", "80"))
    play(module.mine, 3)
    with pytest.raises(ValueError, match="mine has changed"):
        play(importlib.reload(module).mine, 4)


def test_a_change_that_no_hash_covers_is_found_by_playing_again():
    def mine(view, rng):
        return view.unshot[int(Path("index.txt").read_text())]

    Path("index.txt").write_text("0")
    play(mine, 10)
    Path("index.txt").write_text("-1")
    with pytest.raises(ValueError, match="mine has changed"):
        play(mine, 20)


def test_a_player_with_randomness_of_its_own_resumes():
    def mine(view, rng):
        return random.choice(view.unshot)

    play(mine, 5)
    assert play(mine, 10).run["complete"]


def test_a_placer_and_a_tournaments_player_are_checked_too():
    def duel(n, m, games):
        players = {"mine": lambda view, rng: view.unshot[0 * n], "random": "random"}

        def hider(rules, rng):
            return "A1-C1 A2-B2" + " " * m

        bb.tournament(
            players, placement=hider, games=games, out="run", resume=True, **SMALL
        )

    duel(1, 1, 2)
    duel(1, 1, 4)
    with pytest.raises(ValueError, match="mine has changed"):
        duel(2, 1, 6)
    with pytest.raises(ValueError, match="the placer hider has changed"):
        duel(1, 2, 6)


@pytest.mark.parametrize("samples", [False, True])
def test_an_evaluation_resumes_until_the_weights_change(samples):
    weights, noise = np.arange(20.0), np.random.default_rng(0)

    def policy(seen, masks):
        scores = weights + samples * 100 * noise.random(masks.shape)
        return np.where(masks, scores, -1).argmax(axis=1)

    settings = {"out": "run", "resume": True, **SMALL}
    bb.evaluate(policy, [], games=10, seed=5, **settings)
    assert bb.evaluate(policy, [], games=20, **settings).run["settings"]["seed"] == "5"
    weights *= 2
    with pytest.raises(ValueError, match=r"policy has changed \(weights differs"):
        bb.evaluate(policy, [], games=30, **settings)
