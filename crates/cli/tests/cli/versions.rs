//! A result belongs to one version of a player.

use bship_bench::{Benchmark, Cell, Entry, Rng, Rules, Strategy, Tournament, View};

use crate::support::{Sandbox, has_tool};

/// A Python bot whose order of shots comes from the module `helper`.
const BOT: &str = r#"
import sys
from helper import order
for line in sys.stdin:
    word = (line.split() or [""])[0]
    if word == "rules":
        print("ready", flush=True)
    elif word == "game":
        cells = order([c + str(r) for r in range(1, 5) for c in "ABCD"])
    elif word == "place":
        print("auto", flush=True)
    elif word == "shoot":
        print(cells.pop(), flush=True)
"#;
const FORWARDS: &str = "def order(cells): return cells";
const BACKWARDS: &str = "def order(cells): return cells[::-1]";
const FROM_A_DATA_FILE: &str = "def order(cells): return cells[::int(open('step.txt').read())]";
const UNSEEDED: &str = "import random\ndef order(cells): return random.sample(cells, 16)";
const SEEDED_ONCE: &str =
    "import random\nrandom.seed(1)\ndef order(cells): return random.sample(cells, 16)";

const SOLO: &str = "--strategies random --board 4x4 --fleet 2 --bot 'mine=python3 -B bot.py'";
const DUELS: &str =
    "tournament --players random --board 4x4 --fleet 2 --bot 'mine=python3 -B bot.py'";

fn with_bot(helper: &str) -> Option<Sandbox> {
    if !has_tool("python3", "the versions of a bot") {
        return None;
    }
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", BOT);
    sandbox.write("helper.py", helper);
    Some(sandbox)
}

#[test]
fn an_edit_to_an_imported_file_stops_a_resume_unless_it_is_assumed_harmless() {
    for run in [SOLO, DUELS] {
        let Some(sandbox) = with_bot(FORWARDS) else {
            return;
        };
        sandbox.ok(&format!("{run} --games 20 --out run"));
        let before = sandbox.read("run/run.json");

        sandbox.write("helper.py", BACKWARDS);
        for games in [20, 40] {
            sandbox
                .run(&format!("{run} --games {games} --out run --resume"))
                .exits(2)
                .says("mine has changed (helper.py differs)")
                .says("--force")
                .says("--assume-unchanged");
        }
        assert_eq!(sandbox.read("run/run.json"), before);

        let warning = "mine changed during this run";
        sandbox
            .ok(&format!(
                "{run} --games 40 --out run --resume --assume-unchanged"
            ))
            .prints(warning);
        assert_eq!(
            sandbox.json("run/run.json")["settings"]["assumed_unchanged"][0],
            "mine"
        );
        assert!(sandbox.read("run/report.html").contains(warning));
    }
}

#[test]
fn a_player_that_was_assumed_unchanged_is_still_checked() {
    for run in [SOLO, DUELS] {
        let Some(sandbox) = with_bot(FROM_A_DATA_FILE) else {
            return;
        };
        let run = format!("{run} --seed 3 --out run --resume --games");
        sandbox.write("step.txt", "1");
        sandbox.ok(&format!("{run} 10"));
        sandbox.write("helper.py", format!("{FROM_A_DATA_FILE} # A comment."));
        sandbox.ok(&format!("{run} 20 --assume-unchanged"));
        sandbox.ok(&format!("{run} 30"));

        sandbox.write("step.txt", "-1");
        sandbox.run(&format!("{run} 40")).exits(2).says("game 1 ");
    }
}

#[test]
fn a_module_that_comes_or_goes_is_a_change() {
    let Some(sandbox) = with_bot(&format!("try: import extra\nexcept: pass\n{UNSEEDED}")) else {
        return;
    };
    let run = |folder: &str| sandbox.run(&format!("{SOLO} --games 4 --out {folder} --resume"));
    run("without").exits(0);
    sandbox.write("extra.py", "");
    run("without").exits(2).says("(extra.py differs)");
    run("with").exits(0);
    std::fs::remove_file(sandbox.path("extra.py")).unwrap();
    run("with").exits(2).says("(extra.py differs)");
}

#[test]
fn a_file_that_the_bot_creates_never_counts() {
    let note_process = "import os, sys\nopen(sys.argv[1], 'a').write(str(os.getpid()))";
    for output in ["moves.txt", "./moves.txt"] {
        let Some(sandbox) = with_bot(&format!("{note_process}\n{FORWARDS}")) else {
            return;
        };
        let bot = format!("bot.py {output}");
        let run = SOLO.replace("bot.py", &bot);
        for games in [2, 4, 6] {
            sandbox.ok(&format!(
                "{run} --games {games} --no-record --out run --resume"
            ));
        }
        sandbox.ok(&format!(
            "replay run --strategy mine --bot 'mine=python3 -B {bot}' --json"
        ));
    }
}

#[test]
fn games_are_checked_although_the_copy_of_the_layouts_is_damaged() {
    for run in [SOLO, DUELS] {
        let Some(sandbox) = with_bot(FROM_A_DATA_FILE) else {
            return;
        };
        let run = format!("{run} --layouts fleets.txt --seed 3 --out run --resume --games");
        sandbox.write("fleets.txt", "A1-B1\nA2-A3\n");
        sandbox.write("step.txt", "1");
        sandbox.ok(&format!("{run} 10"));

        sandbox.write("run/layouts.txt", "A1-");
        sandbox.write("step.txt", "-1");
        sandbox.run(&format!("{run} 20")).exits(2).says("game 1 ");
        sandbox.write("step.txt", "1");
        sandbox.ok(&format!("{run} 20"));
    }
}

#[test]
fn a_change_that_no_hash_covers_shows_in_the_games() {
    for run in [SOLO, DUELS] {
        let Some(sandbox) = with_bot(FROM_A_DATA_FILE) else {
            return;
        };
        sandbox.write("step.txt", "1");
        sandbox.ok(&format!("{run} --games 20 --seed 3 --out run"));
        sandbox.write("step.txt", "-1");
        sandbox
            .run(&format!("{run} --games 40 --out run --resume"))
            .exits(2)
            .says("mine has changed (")
            .says("game 1 ");
    }
}

#[test]
fn an_unchanged_bot_resumes_whatever_its_randomness_and_the_files_beside_it() {
    for helper in [FORWARDS, UNSEEDED, SEEDED_ONCE] {
        let Some(sandbox) = with_bot(helper) else {
            return;
        };
        for run in [SOLO, DUELS] {
            sandbox.ok(&format!("{run} --games 20 --out run --force"));
            sandbox.write("bot.log", run);
            sandbox.write("plot.py", run);
            let moved = run.replace("bot.py", "./bot.py");
            let resumed = sandbox.ok(&format!("{moved} --games 40 --out run --resume"));
            assert_eq!(resumed.stderr, "");
            assert!(!sandbox.read("run/run.json").contains("assumed_unchanged"));
        }
    }
}

#[test]
fn shards_of_two_versions_of_a_bot_do_not_merge() {
    let Some(sandbox) = with_bot(FORWARDS) else {
        return;
    };
    sandbox.ok(&format!("{SOLO} --games 20 --shard 1/2 --out one"));
    sandbox.write("helper.py", BACKWARDS);
    sandbox.ok(&format!("{SOLO} --games 20 --shard 2/2 --out two"));

    sandbox
        .run("merge one two --out whole")
        .exits(2)
        .says("mine has changed (helper.py differs)");
    assert!(!sandbox.path("whole").exists());
    sandbox
        .ok("merge one two --out whole --assume-unchanged")
        .prints("mine changed during this run");
}

#[test]
fn a_replay_by_another_version_is_not_passed_off_as_the_runs_game() {
    let Some(sandbox) = with_bot(FORWARDS) else {
        return;
    };
    sandbox.ok(&format!("{SOLO} --games 3 --no-record --out run"));
    let replay = "replay run --strategy mine --bot 'mine=python3 -B bot.py' --json";
    sandbox.ok(replay);
    sandbox.write("helper.py", format!("{FORWARDS}\nEDITED = True"));
    sandbox
        .run(replay)
        .exits(1)
        .says("mine has changed (helper.py differs)");
}

/// Shoots in reading order, but takes the last cell for its shot with this number.
#[derive(Clone)]
struct Sweep(usize);

impl Strategy for Sweep {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        let unshot = view.unshot();
        let cell = if view.shots().len() == self.0 {
            unshot.iter().max()
        } else {
            unshot.iter().min()
        };
        *cell.unwrap()
    }
}

fn sweep(odd_shot: usize) -> [Entry; 1] {
    [Entry::new("mine", "", move || Sweep(odd_shot))]
}

fn rust_benchmark(odd_shot: usize) -> Benchmark {
    Benchmark::new(Rules::classic())
        .entries(sweep(odd_shot))
        .strategies(["mine", "random"])
}

#[test]
fn a_rust_strategy_that_plays_differently_does_not_resume() {
    let sandbox = Sandbox::new();
    let solo = |odd_shot, games| {
        rust_benchmark(odd_shot)
            .games(games)
            .out(sandbox.path("solo"))
            .resume(true)
    };
    solo(0, 50).run().unwrap();
    solo(0, 60).run().unwrap();
    let error = solo(200, 70).run().unwrap_err().to_string();
    assert!(
        error.contains(": mine has changed (in game 1 it ends in"),
        "{error}"
    );
    assert!(
        error.contains("`assume_unchanged`") && !error.contains("random"),
        "{error}"
    );
    solo(200, 70).assume_unchanged(true).run().unwrap();

    let duels = |odd_shot| {
        Tournament::new(Rules::classic())
            .entries(sweep(odd_shot))
            .players(["mine", "random"])
            .games(50)
            .out(sandbox.path("duels"))
            .resume(true)
            .run()
    };
    duels(0).unwrap();
    duels(0).unwrap();
    let error = duels(200).unwrap_err().to_string();
    assert!(error.contains(": mine has changed (game "), "{error}");
}

#[test]
fn shards_of_two_versions_of_a_rust_strategy_do_not_merge() {
    let sandbox = Sandbox::new();
    for (folder, shard, odd_shot) in [("one", 1, 0), ("two", 2, 0), ("edited", 2, 40)] {
        let asked = rust_benchmark(odd_shot).games(20).shard(shard, 2);
        asked.out(sandbox.path(folder)).run().unwrap();
    }
    sandbox.ok("merge one two --out whole");
    sandbox
        .run("merge one edited --out mixed")
        .exits(2)
        .says("mine has changed (it plays the same games differently)");
}

#[test]
fn a_shard_probes_no_built_in_strategy() {
    let sandbox = Sandbox::new();
    let shard = rust_benchmark(0).games(20).shard(1, 2);
    shard.out(sandbox.path("one")).run().unwrap();
    let probes = &sandbox.json("one/run.json")["settings"]["probes"];
    assert!(probes["mine"].is_string() && probes["random"].is_null());
}

struct Broken;

impl Strategy for Broken {
    fn shoot(&mut self, _: &View, _: &mut Rng) -> Cell {
        panic!("not written yet");
    }
}

#[test]
fn a_rust_strategy_that_starts_or_stops_panicking_has_changed() {
    let broken = || [Entry::new("mine", "", || Broken)];
    for (before, after) in [(broken(), sweep(0)), (sweep(0), broken())] {
        let sandbox = Sandbox::new();
        let duels = Tournament::new(Rules::classic())
            .players(["mine", "random"])
            .out(sandbox.path("duels"))
            .resume(true);
        duels.clone().entries(before).games(4).run().unwrap();
        let error = duels.entries(after).games(8).run().unwrap_err();
        assert!(error.to_string().contains("mine has changed"), "{error}");
    }
}
