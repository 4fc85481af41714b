//! The kinds of folder that version 0.1.1 added. Each is kept without its pages, beside the config
//! that made it.

use crate::stored::{
    assert_compares_and_replays, assert_reports_as_it_did, assert_resumes, fixtures,
};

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

#[test]
fn every_folder_reports_with_the_figures_that_it_had() {
    let sandbox = fixtures("0.1.1");
    for name in [&BENCHMARKS[..], &TOURNAMENTS, &WITH_BOTS].concat() {
        assert_reports_as_it_did(&sandbox, name);
    }
}

#[test]
fn every_run_resumes_to_its_own_bytes() {
    let sandbox = fixtures("0.1.1");
    for name in [&BENCHMARKS[..], &TOURNAMENTS].concat() {
        assert_resumes(&sandbox, name);
    }
}

#[test]
fn every_run_compares_and_replays() {
    let sandbox = fixtures("0.1.1");
    for name in [&BENCHMARKS[..], &TOURNAMENTS, &["contest"]].concat() {
        assert_compares_and_replays(&sandbox, name);
    }
}

#[cfg(unix)]
#[test]
fn a_contest_keeps_its_pairings_and_its_grades() {
    use crate::stored::assert_has_the_files_of;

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
