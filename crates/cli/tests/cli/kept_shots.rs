//! A bot's shots are kept without `--record`, so that reviews and replays need no bot.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::programs::puppet;
use crate::support::Sandbox;

fn records(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let text = sandbox.read(&format!("{folder}/records.jsonl"));
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_bot_is_reviewed_and_replayed_from_its_folder_alone() {
    let sandbox = Sandbox::new();
    let run = format!(
        "--strategies random --bot b={} --board 5x5 --fleet 3,2 --games 20",
        puppet("")
    );
    sandbox.ok(&format!("{run} --out run"));
    sandbox.ok(&format!("{run} --record --out all"));
    let mut of_the_bot = records(&sandbox, "all");
    of_the_bot.retain(|record| record["strategy"] == "b");
    assert_eq!(records(&sandbox, "run"), of_the_bot);

    for command in [
        "review {} --strategy b --json",
        "replay {} --strategy b --game worst --json",
    ] {
        let [kept, recorded] =
            ["run", "all"].map(|folder| sandbox.ok(&command.replace("{}", folder)).stdout);
        assert_eq!(kept, recorded);
    }
    sandbox.ok("report run --luck-adjusted");

    sandbox.ok(&format!("{run} --no-record --out none"));
    assert!(!sandbox.path("none/records.jsonl").exists());
    sandbox
        .run("review none --strategy b")
        .exits(2)
        .says("--bot b=COMMAND");
}

#[test]
fn past_the_limit_the_first_game_with_each_score_is_kept() {
    let sandbox = Sandbox::new();
    let run = format!(
        "--strategies b --bot b={} --board 2x1 --fleet 1",
        puppet("")
    );
    sandbox.ok(&format!("{run} --games 10050 --out run"));
    assert_eq!(
        sandbox.json("run/run.json")["settings"]["kept_shots"]["games"],
        10_000
    );
    assert_eq!(records(&sandbox, "run").len(), 10_000);

    // A late shard has none of the first games.
    sandbox.ok(&format!(
        "{run} --games 1000000 --shard 1000/20000 --out late"
    ));
    let kept = records(&sandbox, "late");
    let scores: BTreeSet<usize> = kept
        .iter()
        .map(|record| record["shots"].as_array().unwrap().len())
        .collect();
    assert_eq!((kept.len(), scores.len()), (2, 2));
    for game in ["best", "median", "worst"] {
        let replayed = sandbox
            .ok(&format!("replay late --game {game} --json"))
            .json();
        assert!(kept.contains(&replayed));
    }
    sandbox
        .run("review late")
        .exits(2)
        .says("no record of game");

    let before = sandbox.read("late/records.jsonl");
    let games = sandbox.read("late/games.csv");
    for length in [40, games.len() / 2] {
        sandbox.write("late/games.csv", &games[..length]);
        sandbox.ok(&format!(
            "{run} --games 1000000 --shard 1000/20000 --out late --resume"
        ));
        assert_eq!(sandbox.read("late/records.jsonl"), before);
    }
}

#[test]
fn kept_shots_merge_and_resume_and_may_be_deleted() {
    let sandbox = Sandbox::new();
    let run = format!(
        "--strategies random --bot b={} --board 4x4 --fleet 2",
        puppet("")
    );
    sandbox.ok(&format!("{run} --games 30 --out whole"));
    for shard in 1..=2 {
        sandbox.ok(&format!("{run} --games 30 --shard {shard}/2 --out {shard}"));
    }
    sandbox.ok("merge 1 2 --out merged");
    sandbox.assert_same_run("whole", "merged");

    sandbox.ok(&format!("{run} --games 10 --out resumed"));
    sandbox.ok(&format!("{run} --games 30 --out resumed --resume"));
    sandbox.assert_same_run("whole", "resumed");

    for folder in ["resumed", "2"] {
        std::fs::remove_file(sandbox.path(folder).join("records.jsonl")).unwrap();
    }
    sandbox.ok(&format!("{run} --games 40 --out resumed --resume"));
    assert!(
        sandbox
            .read("resumed/games.csv")
            .starts_with(&sandbox.read("whole/games.csv"))
    );
    sandbox.ok("merge 1 2 --out merged --force");
    assert!(!sandbox.path("merged/records.jsonl").exists());
}

#[test]
fn a_bots_best_median_and_worst_duels_are_kept() {
    let sandbox = Sandbox::new();
    let run = format!(
        "tournament --players random --bot b={} --board 4x4 --fleet 3,2 --seed 1",
        puppet("")
    );
    sandbox.ok(&format!("{run} --games 60 --record --out all"));
    sandbox.ok(&format!("{run} --games 25 --out run"));
    sandbox.ok(&format!("{run} --games 60 --out run --resume"));
    assert!(records(&sandbox, "run").len() <= 10);
    for game in ["best", "median", "worst"] {
        let [kept, recorded] = ["run", "all"].map(|folder| {
            sandbox
                .ok(&format!("replay {folder} --player b --game {game} --json"))
                .stdout
        });
        assert_eq!(kept, recorded);
    }
}
