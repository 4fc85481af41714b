"""`ChatPlayer` against a mock of a chat server, on loopback."""

import json
import pickle
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import bship_bench as bb
from bship_bench.llm import ChatPlayer, describe_rules
from bship_bench.llm._answers import find_cell

SMALL = {"board": "3x2", "fleet": [2]}
KEY = "not-a-real-key-123"
STALL = object()


def first_open_cell(messages):
    """Reads the board in the default prompt, as a model would have to."""
    rows = re.findall(r"^ ?(\d+) ([.oX#? ]+)$", messages[0]["content"], re.MULTILINE)
    for row, marks in rows:
        if "." in marks:
            return f"{chr(ord('A') + marks.split().index('.'))}{row}"
    raise AssertionError(messages)


def sweep(view, rng):
    return min(view.unshot)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            server.keys.add(self.headers["Authorization"])
            number = len(server.requests)
        answer = server.script(number)
        if answer is STALL:
            # It returns when the client gives up.
            self.rfile.read()
            return

        status, body = 200, answer
        if isinstance(answer, int):
            status = answer
            body = json.dumps({"error": {"message": f"no, {KEY}"}}).encode()
        elif not isinstance(answer, bytes):
            text = answer or f"Let me see. Shot: {first_open_cell(request['messages'])}"
            choice = {"message": {"content": text}, "finish_reason": "stop"}
            body = json.dumps({"choices": [choice], "usage": server.usage}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`script` takes a request's number, and gives a text, a status, a body or `STALL`.

    For `None` the mock shoots the first open cell.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.lock, self.requests, self.keys = threading.Lock(), [], set()
        self.script = lambda number: None
        self.usage = {"prompt_tokens": 90, "completion_tokens": 10}

    def player(self, **options):
        return ChatPlayer("mock", base_url=self.url, **{"concurrency": 1} | options)

    def play(self, games=1, run=None, **options):
        settings = {"games": games, **SMALL, **(run or {})}
        return bb.benchmark({"llm": self.player(**options), "sweep": sweep}, **settings)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def extra_shots(results):
    shots = results.games["shots"].reshape(-1, 2)
    assert not results.summary["forfeits"].any()
    return (shots[:, 0] - shots[:, 1]).tolist()


@pytest.mark.parametrize(
    ("answer", "cell"),
    [
        ("C5", "C5"),
        (" c05.\n", "C5"),
        ("C 5", "C5"),
        ("(C, 5)", "C5"),
        ("Ｃ５", "C5"),
        ("**Shot:** `J10`", "J10"),
        ('{"reason": "beside B2", "shot": "B3"}', "B3"),
        (r"So \boxed{\text{B3}}, rather than C2", "B3"),
        ("B2 was a hit, so I'll fire at B3, and C2 comes next.", "B3"),
        ("I won't fire at C2. Nor at A2. Shot: B3", "B3"),
        ("I choose B3, and do not shoot C2.", "B3"),
        ("Shot: C2\nNo, wait.\nShot: B3", "B3"),
        ("A2, B1 and C2 are all open.\n\n**B3**", "B3"),
        ("After the hit on B2 and the miss on A1, B3 looks best.", "B3"),
        ("A 5 cell ship fits in column D, row 7.", "D7"),
        ("<think>Shot: C2? No.</think>B3", "B3"),
        ("Shot: B2", "B2"),
        ("Z99", "Z99"),
        ("<think>Perhaps I fire at C2, or", None),
        ("Either B3 or C2.", None),
        ("I need a 5-cell gap.", None),
        ("", None),
    ],
)
def test_the_cell_is_found_in_a_chatty_answer(answer, cell):
    assert find_cell(answer, bb.View.from_log("A1 miss\nB2 hit")) == cell


def test_the_prompt_states_each_rule():
    changes = [
        *({"reveal": word} for word in ("nothing", "sunk", "cells", "every-hit")),
        *({"touching": word} for word in ("corners", "none")),
        *({"turns": word} for word in ("salvo", "again-on-hit")),
        *({}, {"salvo": 3}, {"repeats": "waste"}, {"board": "12x8"}, {"fleet": [4, 2]}),
    ]
    assert len({describe_rules(bb.Rules(**one)) for one in changes}) == len(changes)


def test_games_run_at_once_and_every_exchange_is_kept_without_the_key(server):
    together = threading.Barrier(3, timeout=100)

    def script(number):
        if number <= 3:
            together.wait()
        return f"My key is {KEY}." if number == 5 else None

    server.script = script
    results = server.play(6, {"out": "run"}, concurrency=3, temperature=0.5)
    assert extra_shots(results) == [0] * 6
    assert results.run["settings"]["repeats"] == "waste"
    assert {request["temperature"] for request in server.requests} == {0.5}

    counts, requests = results.counts["llm"], len(server.requests)
    assert (counts["requests"], counts["prompt_tokens"]) == (requests, 90 * requests)
    assert f"requests {requests}, repeated 0, unreadable 1" in repr(results)
    for other in bb.load("run"), pickle.loads(pickle.dumps(results)):
        assert other.exchanges == results.exchanges and len(other.exchanges) == requests
    assert server.keys == {f"Bearer {KEY}"}
    assert not any(KEY in path.read_text() for path in Path("run").iterdir())

    bb.review(results, "llm", against="density")
    bb.replay(results, "llm", game="worst")
    assert len(server.requests) == requests
    bb.benchmark(["random"], games=1, out="run", force=True)
    assert not Path("run/exchanges.jsonl").exists()


def test_a_slip_is_asked_about_again_and_only_the_third_wastes_a_shot(server):
    slips = {2: "A1", 3: "Pass.", 4: "K9"}
    server.script = {2: "A1", 3: "Pass."}.get
    assert extra_shots(server.play()) == [0]
    assert "already shot A1" in server.requests[2]["messages"][-1]["content"]

    server.requests.clear()
    server.script = slips.get
    results = server.play()
    assert extra_shots(results) == [1]
    keys = "repeated", "unreadable", "off_board", "wasted_shots", "random_shots"
    assert [results.counts["llm"][key] for key in keys] == [1, 1, 1, 1, 0]


@pytest.mark.parametrize("rules", [{}, {"salvo": 2}, {"repeats": "forfeit"}])
@pytest.mark.filterwarnings("ignore:.*were unreadable")
def test_a_model_that_only_talks_nonsense_still_finishes(server, rules):
    server.script = lambda number: "Lovely weather."
    results = server.play(3, rules, retries=0)
    assert not results.forfeits and results.summary["max"][0] <= 2 * 6
    wasted = sum(
        shot.endswith("repeat") for r in results.records for shot in r["shots"]
    )
    assert (wasted == 0) == ("repeats" in rules)
    assert wasted <= results.counts["llm"]["wasted_shots"] <= wasted + 3


def test_a_stall_and_errors_that_pass_cost_nothing(server):
    server.script = {1: 429, 2: 500, 4: STALL}.get
    results = server.play(timeout=2)
    assert extra_shots(results) == [0] and results.counts["llm"]["unreadable"] == 0


@pytest.mark.parametrize("failure", [429, 500, 401, STALL, b"<html>", b"{}", b"[1]"])
def test_an_outage_stops_the_run_which_then_resumes(server, failure):
    run = {"out": "run", "resume": True, "on_error": "forfeit"}
    server.script = lambda number: failure if number > 12 else None
    with pytest.raises(bb.Abort, match="the endpoint of mock failed") as raised:
        server.play(5, run, http_retries=0, timeout=2)
    assert KEY not in str(raised.value) and raised.value.__context__ is None

    with Path("run/exchanges.jsonl").open("a") as log:
        log.write('{"player": "llm", "ke')
    server.script = lambda number: None
    results = server.play(5, run, concurrency=2)
    assert extra_shots(results) == [0] * 5
    # No answer was asked for twice.
    shots = results.games["shots"][::2].sum()
    assert len(server.requests) - 1 == shots == len(bb.load("run").exchanges)


def test_a_log_that_an_editor_saved_loses_no_exchange(server):
    run = {"out": "run", "resume": True}
    server.play(2, run)
    log = Path("run/exchanges.jsonl")
    log.write_bytes(log.read_bytes().rstrip().replace(b"\n", b"\r\n\r\n"))
    results = server.play(3, run)
    assert results.counts["llm"]["requests"] == len(server.requests)
    assert bb.load("run").counts == results.counts


def test_a_spent_budget_stops_the_run_until_it_is_raised(server):
    run = {"out": "run", "resume": True}
    for _ in range(2):
        with pytest.raises(bb.Abort, match="budget of 1,000"):
            server.play(6, run, token_budget=1000, concurrency=3)
        kept = Path("run/exchanges.jsonl").read_text().splitlines()
        assert 10 <= len(server.requests) == len(kept) < 13
    results = server.play(6, run, token_budget=10_000)
    assert extra_shots(results) == [0] * 6
    assert results.counts["llm"]["requests"] == len(server.requests)

    server.usage = None
    with pytest.raises(bb.Abort, match="does not count tokens"):
        server.play(token_budget=1000)


def test_another_prompt_is_used_and_is_another_version(server):
    run = {"out": "run", "resume": True}
    server.play(1, run, prompt='Answer as {"shot": "A1"}.\n{board}')
    assert server.requests[0]["messages"][0]["content"].startswith('Answer as {"shot"')
    for change in {}, {"prompt": "{board}", "temperature": 1}:
        with pytest.raises(ValueError, match="llm has changed"):
            server.play(2, run, **change)


def test_a_model_plays_in_a_tournament(server):
    def duels(player):
        players = {"mine": player, "random": "random"}
        return bb.tournament(players, games=2, repeats="waste", record=True, **SMALL)

    assert duels(server.player()).records == duels(sweep).records


@pytest.mark.parametrize(
    ("options", "error", "says"),
    [
        ({"api_key": KEY}, TypeError, "api_key_env"),
        ({"prompt": "{bord}"}, ValueError, "{board}"),
        ({"prompt": "{rules}"}, ValueError, "does not show the game"),
        ({"retries": -1}, ValueError, "`retries`"),
        ({"api_key_env": "BSHIP_NO_SUCH_KEY"}, bb.Abort, "set BSHIP_NO_SUCH_KEY"),
        ({"stop": {"."}}, TypeError, "`stop` cannot be sent as JSON"),
        ({"run": {"processes": 2}}, ValueError, "`concurrency`"),
    ],
)
def test_a_bad_argument_is_named(server, options, error, says):
    with pytest.raises(error, match=says):
        server.play(**options)
    assert not server.requests


def test_the_command_ranks_and_reviews_after_an_outage(server):
    def run(*more):
        flags = f"--model maker/mock:1b --base-url {server.url} --games 4 --out run"
        words = [sys.executable, "-m", "bship_bench.llm", *flags.split(), *more]
        words += ["--board=4x3", "--fleet=3,2", "--prompt=prompt.txt"]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    Path("prompt.txt").write_text("{rules}\n{board}\n", "utf-8")
    server.script = lambda number: 503 if number > 9 else None
    stopped = run()
    assert stopped.returncode == 1 and "Add --resume" in stopped.stderr

    Path("prompt.txt").write_text("{rules}\n{board}\n", "utf-16", newline="\r\n")
    server.script = lambda number: None
    ended = run("--resume")
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "planner" in ended.stdout and "mock-1b should" in ended.stdout
    assert bb.load("run").summary["strategy"][0] == "mock-1b"
    assert "adjusted_mean" in bb.load("run").summary

    refused = run("--seed=5")
    assert refused.returncode == 2 and "--force" in refused.stderr


def test_the_docs_example_runs(server):
    page = (Path(__file__).parents[2] / "docs/llm.md").read_text()
    names = {"__name__": "example"}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        block = block.replace("http://127.0.0.1:8080/v1", server.url)
        exec(block.replace("games=30", "games=1, board=4, fleet=[2]"), names)
    assert names["results"].counts["llm"]["requests"]


@pytest.mark.parametrize(
    ("finish_reason", "remedy"), [("length", "more tokens"), ("stop", "the prompt")]
)
def test_mostly_unreadable_answers_get_a_warning(server, finish_reason, remedy):
    choice = {"message": {"content": "Let me"}, "finish_reason": finish_reason}
    server.script = lambda number: json.dumps({"choices": [choice]}).encode()
    with pytest.warns(RuntimeWarning, match=f"of llm were unreadable.*{remedy}"):
        server.play(retries=0)


def test_the_report_has_the_counts(server, tmp_path):
    server.script = lambda number: "Lovely weather." if number <= 2 else None
    results = server.play(run={"out": tmp_path / "played"})
    results.save(tmp_path / "saved")
    assert results.counts["llm"]["unreadable"] == 2
    for folder in ["played", "saved"]:
        page = (tmp_path / folder / "report.html").read_text(encoding="utf-8")
        for name, count in results.counts["llm"].items():
            assert f"{name.replace('_', ' ')} {count:,}" in page
