//! The kinds of folder that version 0.1.1 added. Each is kept without its pages, beside the config
//! that made it.

use crate::stored::{assert_has_the_files_of, fixtures, holds};
use crate::support::Sandbox;

const BENCHMARKS: [&str; 7] = [
    "luck",
    "matches",
    "variations",
    "tight",
    "sunk",
    "sunk-luck",
    "crowded",
];
const TOURNAMENTS: [&str; 4] = ["recorded", "decided", "duel-matches", "named-salvos"];
/// These have bots, which are shell scripts.
const WITH_BOTS: [&str; 3] = ["confined", "retired", "contest"];

fn labels(sandbox: &Sandbox, folder: &str, key: &str) -> Vec<String> {
    let settings = &sandbox.json(&format!("{folder}/run.json"))["settings"];
    serde_json::from_value(settings[key].clone()).unwrap()
}

/// Cuts a journal short, so that even a complete run has to play.
fn lose_half(sandbox: &Sandbox, journal: &str) {
    let games = sandbox.read(journal);
    sandbox.write(journal, &games[..games.len() / 2]);
}

#[test]
fn every_folder_reports_with_the_figures_that_it_had() {
    let sandbox = fixtures("0.1.1");
    for name in [&BENCHMARKS[..], &TOURNAMENTS, &WITH_BOTS].concat() {
        sandbox.ok(&format!("report {name}"));
        let now = bship_store::open_run(&sandbox.path(name)).unwrap();
        let then = sandbox.json(&format!("kept/{name}/run.json"));
        assert!(holds(&serde_json::to_value(now).unwrap(), &then), "{name}");
    }
}

#[test]
fn every_run_resumes_to_its_own_bytes() {
    let sandbox = fixtures("0.1.1");
    for (names, command, journal) in [
        (&BENCHMARKS[..], "", "games.csv"),
        (&TOURNAMENTS[..], "tournament", "duels.csv"),
    ] {
        for name in names {
            lose_half(&sandbox, &format!("{name}/{journal}"));
            sandbox.ok(&format!("{command} --config {name}.toml --resume"));
            assert_has_the_files_of(&sandbox, name, name);
        }
    }
}

#[test]
fn every_run_compares_and_replays() {
    let sandbox = fixtures("0.1.1");
    for name in BENCHMARKS {
        let comparison = sandbox
            .ok(&format!("compare {name} kept/{name} --json"))
            .json();
        assert_eq!(comparison["strategies"][0]["difference"], 0.0, "{name}");
        for label in labels(&sandbox, name, "strategies") {
            sandbox.ok(&format!(
                "replay {name} --strategy {label} --game worst --json"
            ));
        }
    }
    for name in TOURNAMENTS.into_iter().chain(["contest"]) {
        let players = labels(&sandbox, name, "players");
        let pair = format!("--player {} --opponent {}", players[0], players[1]);
        assert_eq!(
            sandbox.ok(&format!("replay {name} {pair} --json")).json()["game"],
            1
        );
    }
}

#[cfg(unix)]
#[test]
fn a_contest_keeps_its_pairings_and_its_grades() {
    let sandbox = fixtures("0.1.1");
    let held = sandbox
        .ok("contest entries --config contest.toml --json")
        .json();
    assert_eq!(held["pairings_played"], 0);
    assert_has_the_files_of(&sandbox, "contest", "contest");
    assert_has_the_files_of(&sandbox, "contest/public", "contest/public");
}

#[test]
fn the_searches_files_keep_their_meaning() {
    let sandbox = fixtures("0.1.1");
    let small = "--board 6x5 --fleet 3,2";
    sandbox.ok(&format!(
        "--strategies density {small} --layouts hardest.txt --out hard"
    ));
    assert_eq!(
        sandbox.read("hard/layouts.txt"),
        sandbox.read("hardest.txt")
    );

    sandbox.ok(&format!(
        "tune mc:samples=1,20 {small} --games 40 --out tuned --force"
    ));
    let [now, then] = ["tuned/tune.csv", "kept/tuned/tune.csv"].map(|path| sandbox.rows(path));
    assert!(then[0].keys().all(|column| now[0].contains_key(column)));
}
