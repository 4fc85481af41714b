//! The kinds of folder that version 0.1.2 added. Each is kept without its pages, beside the config
//! or the players that made it. The Python package's tests resume the folders that it wrote.

use crate::stored::{
    assert_compares_and_replays, assert_has_the_files_of, assert_reports_as_it_did, assert_resumes,
    fixtures,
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
/// The command lacks these players, so it replays only the shots that are kept by default.
const FROM_PYTHON: [&str; 4] = ["python", "python-shard-1", "python-duels", "llm"];
const FROM_A_CRATE: [&str; 3] = ["rust", "rust-shard-1", "rust-duels"];

#[test]
fn every_folder_reports_with_the_figures_that_it_had() {
    let sandbox = fixtures(RELEASE);
    for name in [&BENCHMARKS[..], &TOURNAMENTS, &WITH_BOTS, &CONTESTS].concat() {
        assert_reports_as_it_did(&sandbox, name);
    }
    for name in [&FROM_PYTHON[..], &FROM_A_CRATE].concat() {
        assert_reports_as_it_did(&sandbox, name);
        assert_has_the_files_of(&sandbox, name, name);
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

#[test]
fn every_run_from_python_compares_and_replays() {
    let sandbox = fixtures(RELEASE);
    for name in FROM_PYTHON {
        assert_compares_and_replays(&sandbox, name);
    }
}

mod from_a_crate {
    use bship_bench::{
        Benchmark, Board, Cell, Compare, Entry, Layout, Replay, Rng, Rules, Strategy, Tournament,
        View,
    };

    use super::*;

    /// Shoots at random on every `gap`-th diagonal, and then anywhere.
    struct Stripes {
        gap: usize,
    }

    impl Strategy for Stripes {
        fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
            let mut striped = view.unshot().to_vec();
            striped.retain(|cell| (cell.column() + cell.row()).is_multiple_of(self.gap));
            rng.pick(&striped).unwrap_or(view.unshot()[0])
        }
    }

    /// The strategy and the placer of the crate that wrote the folders `rust*`.
    fn own_entries() -> [Entry; 2] {
        let stripes = Entry::prepared("stripes", "diagonals first", |_, options| {
            let gap = options.number("gap") as usize;
            Ok(move || Stripes { gap })
        });
        let corners = Entry::placer("corners", "one of two fleets", |rules, _| {
            let layouts = [["A1-C1", "E5-F5"], ["F1-F3", "A4-A5"]]
                .map(|ships| Layout::new(rules, &ships.map(|ship| ship.parse().unwrap())).unwrap());
            Ok(move |rng: &mut Rng| layouts[rng.below(2)])
        });
        let stripes = stripes.number_option("gap", "cells between diagonals", 2, 1..=5);
        [stripes.revision(2), corners]
    }

    fn rules() -> Rules {
        Rules::new(Board::new(6, 5).unwrap(), &[3, 2]).unwrap()
    }

    fn benchmark() -> Benchmark {
        Benchmark::new(rules())
            .entries(own_entries())
            .strategies(["stripes:gap=3", "density"])
            .placement("corners")
            .games(6)
    }

    #[test]
    fn its_runs_resume_to_their_own_bytes() {
        let sandbox = fixtures(RELEASE);
        for journal in ["rust/games.csv", "rust-duels/duels.csv"] {
            let games = sandbox.read(journal);
            sandbox.write(journal, &games[..games.len() / 2]);
        }

        let solo = benchmark().out(sandbox.path("rust"));
        solo.resume(true).run().unwrap();
        assert_has_the_files_of(&sandbox, "rust", "rust");

        let duels = Tournament::new(rules())
            .entries(own_entries())
            .players(["stripes@corners", "density"])
            .games(6)
            .out(sandbox.path("rust-duels"));
        duels.resume(true).run().unwrap();
        assert_has_the_files_of(&sandbox, "rust-duels", "rust-duels");
    }

    #[test]
    fn its_runs_compare_and_replay() {
        let sandbox = fixtures(RELEASE);
        let today = benchmark().run().unwrap();
        let comparison = Compare::of(sandbox.path("rust"), &today).run().unwrap();
        let changes = comparison.changes().map(|change| change.difference);
        assert_eq!(changes.collect::<Vec<_>>(), [Some(0.0); 2]);

        for (name, player) in [("rust", "stripes:gap=3"), ("rust-duels", "stripes@corners")] {
            let replay = Replay::of(sandbox.path(name)).entries(own_entries());
            let replayed = replay.player(player).worst_game().run().unwrap();
            assert!(replayed.warnings().is_empty(), "{name}");
        }
    }

    #[test]
    fn its_shard_merges_with_a_new_one_by_their_probes() {
        let sandbox = fixtures(RELEASE);
        let second = benchmark().shard(2, 2).out(sandbox.path("new"));
        second.run().unwrap();
        let [stored, new] = ["rust-shard-1", "new"]
            .map(|name| sandbox.json(&format!("{name}/run.json"))["settings"]["probes"].clone());
        assert!(stored["stripes:gap=3"].is_string());
        assert_eq!(new, stored);

        sandbox.ok("merge new rust-shard-1 --out whole");
        assert_has_the_files_of(&sandbox, "whole", "rust");
    }
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;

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
