//! The kinds of folder that version 0.1.2 added. Each is kept without its pages, beside the config
//! that made it.

use crate::stored::{
    assert_compares_and_replays, assert_reports_as_it_did, assert_resumes, fixtures,
};

const RELEASE: &str = "0.1.2";
const BENCHMARKS: [&str; 5] = [
    "repeated",
    "luck-sequential",
    "luck-edges",
    "luck-people",
    "sunk-luck",
];
const TOURNAMENTS: [&str; 2] = ["repeated-duels", "named-salvos"];
/// These have bots, which are shell scripts, and the shots that are kept by default.
const WITH_BOTS: [&str; 5] = ["bot", "bot-duels", "assumed", "shard-1", "shard-2"];
const CONTESTS: [&str; 2] = ["league", "harnessed"];

#[test]
fn every_folder_reports_with_the_figures_that_it_had() {
    let sandbox = fixtures(RELEASE);
    for name in [&BENCHMARKS[..], &TOURNAMENTS, &WITH_BOTS, &CONTESTS].concat() {
        assert_reports_as_it_did(&sandbox, name);
    }
}

#[test]
fn every_run_resumes_to_its_own_bytes() {
    let sandbox = fixtures(RELEASE);
    for name in [&BENCHMARKS[..], &TOURNAMENTS].concat() {
        assert_resumes(&sandbox, name);
    }
}

/// No bot is given, so its games must come from the records.
#[test]
fn every_run_compares_and_replays() {
    let sandbox = fixtures(RELEASE);
    for name in [&BENCHMARKS[..], &TOURNAMENTS, &WITH_BOTS, &["harnessed"]].concat() {
        assert_compares_and_replays(&sandbox, name);
    }
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;
    use crate::stored::assert_has_the_files_of;

    #[test]
    fn a_bot_is_known_by_its_stored_identity() {
        let sandbox = fixtures(RELEASE);
        for name in ["bot", "bot-duels", "assumed"] {
            assert_resumes(&sandbox, name);
        }
        let settings = &sandbox.json("assumed/run.json")["settings"];
        assert_eq!(settings["assumed_unchanged"][0], "edited");

        let protocol = sandbox.read("bots/protocol.sh");
        sandbox.write("bots/protocol.sh", protocol + "# An edit.\n");
        sandbox
            .run("--config bot.toml --resume")
            .exits(2)
            .says("protocol.sh differs");
    }

    #[test]
    fn an_aborted_run_goes_on() {
        let sandbox = fixtures(RELEASE);
        assert_eq!(sandbox.json("aborted/run.json")["complete"], false);
        assert_compares_and_replays(&sandbox, "aborted");
        sandbox.ok("report aborted");
        sandbox.ok("--config aborted.toml --resume");
        sandbox.ok("--config aborted.toml --out unbroken");
        sandbox.assert_same_run("aborted", "unbroken");
    }

    #[test]
    fn shards_merge_with_each_other_and_with_new_ones() {
        let sandbox = fixtures(RELEASE);
        sandbox.ok("--config bot.toml --shard 2/2 --out new-2");
        for second in ["shard-2", "new-2"] {
            sandbox.ok(&format!("merge {second} shard-1 --out whole --force"));
            assert_has_the_files_of(&sandbox, "whole", "bot");
        }
    }

    #[test]
    fn a_contest_keeps_its_pairings_and_its_grades() {
        let sandbox = fixtures(RELEASE);
        for (name, entries) in CONTESTS.into_iter().zip(["entries", "handed-in"]) {
            let held = sandbox.ok(&format!("contest {entries} --config {name}.toml --json"));
            assert_eq!(held.json()["pairings_played"], 0, "{name}");
            for folder in [name.to_owned(), format!("{name}/public")] {
                assert_has_the_files_of(&sandbox, &folder, &folder);
            }
        }
    }
}
