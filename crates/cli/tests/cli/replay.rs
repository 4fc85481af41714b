use serde_json::Value;

use crate::support::{Sandbox, has_tool, quoted};

const SMALL: &str = "--board 6x5 --fleet 4,3,2";

fn recorded(sandbox: &Sandbox, line: usize) -> Value {
    serde_json::from_str(sandbox.read("run/records.jsonl").lines().nth(line).unwrap()).unwrap()
}

fn change(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(from));
    sandbox.write(file, text.replace(from, to));
}

#[test]
fn a_game_played_again_is_the_recorded_one() {
    for rules in [
        "",
        "--turns salvo",
        "--reveal nothing",
        "--reveal cells --touching none",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!(
            "--strategies random,parity {SMALL} {rules} --games 3 --record --out run"
        ));
        let record = recorded(&sandbox, 5);
        std::fs::remove_file(sandbox.path("run/records.jsonl")).unwrap();
        assert_eq!(
            sandbox
                .ok("replay run --strategy PARITY --game 3 --json")
                .json(),
            record
        );
        let mut output = sandbox.ok("replay run --strategy parity --game 3");
        for shot in record["shots"].as_array().unwrap() {
            output = output.prints(shot.as_str().unwrap());
        }
        assert!(!output.prints("ends as recorded").stdout.contains('\x1b'));
    }
}

#[test]
fn best_median_and_worst_are_those_of_the_summary() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random,hunt --games 80 --shard 2/2 --out run");
    let summary = &sandbox.rows("run/summary.csv")[1];
    for (game, column) in [("best", "min"), ("Median", "median"), ("worst", "max")] {
        let record = sandbox
            .ok(&format!("replay run --strategy hunt --game {game} --json"))
            .json();
        assert_eq!(
            record["shots"].as_array().unwrap().len().to_string(),
            summary[column]
        );
    }
    let outside = sandbox.run("replay run --strategy hunt --game 40");
    outside.exits(2).says("choose from 41 to 80");
}

#[test]
fn a_changed_revision_is_told_and_another_ending_fails() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("--strategies parity {SMALL} --games 1 --out run"));
    change(
        &sandbox,
        "run/run.json",
        "\"revision\": ",
        "\"revision\": 9",
    );
    sandbox
        .ok("replay run --html game.html")
        .says("parity-hunt has changed since the run, from revision 9");
    assert!(sandbox.read("game.html").contains("from revision 9"));
    sandbox.plant_games("run", "1,parity-hunt,30,finished\n");
    sandbox
        .run("replay run")
        .exits(1)
        .says("the run has 30 shots");
}

#[test]
fn a_record_stands_in_for_a_changed_strategy_and_is_checked() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "--strategies parity {SMALL} --games 1 --record --out run"
    ));
    change(
        &sandbox,
        "run/run.json",
        "\"revision\": ",
        "\"revision\": 9",
    );
    sandbox.ok("replay run").prints("the run's record");
    change(&sandbox, "run/records.jsonl", " hit", " miss");
    sandbox.run("replay run").exits(2).says("is damaged");
}

#[test]
fn a_game_is_played_again_where_its_record_or_its_row_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "--strategies parity {SMALL} --games 3 --record --out run"
    ));
    let first = recorded(&sandbox, 0);
    let last = recorded(&sandbox, 2);
    let records = sandbox.read("run/records.jsonl");
    sandbox.write(
        "run/records.jsonl",
        records.split_inclusive('\n').next().unwrap(),
    );
    assert_eq!(sandbox.ok("replay run --game 3 --json").json(), last);
    std::fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    assert_eq!(sandbox.ok("replay run --json").json(), first);
    sandbox.ok("replay run").prints("could not be checked");
    sandbox
        .run("replay run --game best")
        .exits(2)
        .says("give --game a number");
}

#[test]
fn a_bots_game_comes_from_its_record_or_from_the_bot_given_again() {
    if !has_tool("python3", "the replay of a bot's game") {
        return;
    }
    let sandbox = Sandbox::new();
    let script = "open('started', 'w'); import sys; exec(open(sys.argv[1]).read())";
    sandbox.write("bot.py", script);
    let command = format!("mine=python3 bot.py {}", quoted("bots/starter.py"));
    let bot = format!("--bot {}", shell_words::quote(&command));
    sandbox.ok(&format!(
        "--strategies mine {bot} {SMALL} --games 2 --record --out run"
    ));
    let record = recorded(&sandbox, 1);

    std::fs::remove_file(sandbox.path("started")).unwrap();
    assert_eq!(sandbox.ok("replay run --game 2 --json").json(), record);
    std::fs::remove_file(sandbox.path("run/records.jsonl")).unwrap();
    sandbox
        .run("replay run --game 2")
        .exits(2)
        .says("--bot mine=COMMAND");
    sandbox.ok("report run");
    assert!(!sandbox.path("started").exists());

    assert_eq!(
        sandbox
            .ok(&format!("replay run --game 2 --json {bot}"))
            .json(),
        record
    );
    assert!(sandbox.path("started").exists());
}

#[test]
fn a_wrong_call_names_the_remedy() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies random,hunt --games 2 --out run");
    sandbox.ok("tournament --players random,hunt,parity --games 2 --out cup");
    for (call, remedy) in [
        ("run", "one of random, adjacency-tactics"),
        ("run --strategy randon", "did you mean 'random'"),
        ("run --strategy random --game 3", "choose from 1 to 2"),
        ("run --strategy random --game 0", "best, median or worst"),
        ("cup --strategy random", "give --player and --opponent"),
    ] {
        sandbox.run(&format!("replay {call}")).exits(2).says(remedy);
    }
}

#[test]
fn a_contest_names_the_duels_that_it_can_show() {
    let sandbox = crate::stored::fixtures("0.1.1");
    sandbox
        .run("replay contest --player rows --opponent density --game 4")
        .exits(2)
        .says("give --game 1");
}
