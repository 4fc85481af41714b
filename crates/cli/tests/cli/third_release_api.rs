//! What version 0.1.2 added to the crate. It must compile as it stands: add to it, and change nothing.

#![allow(clippy::type_complexity, reason = "the types are the test")]

use std::path::{Path, PathBuf};
use std::time::Duration;

use bship_bench::*;

/// The methods of everything that may play a game.
macro_rules! with_players {
    ($builder:expr) => {
        $builder
            .entries([])
            .bot("mine", "mine")
            .start_timeout(Duration::from_secs(1))
            .move_timeout(Duration::from_secs(1))
            .game_timeout(Duration::from_secs(1))
            .sandbox(false)
            .sandbox_read("data")
            .memory_limit("1GB")
            .bot_log("logs")
            .stop(&Stop::new())
    };
}

/// The methods of both searches.
macro_rules! searching {
    ($builder:expr) => {
        with_players!($builder)
            .threads(1)
            .progress(|_: u64, _: u64| ())
            .games(100)
            .seed(1)
            .out("out")
            .force(false)
    };
}

/// The methods that both kinds of run gained.
macro_rules! running {
    ($builder:expr) => {
        with_players!($builder)
            .no_record(true)
            .assume_unchanged(true)
            .letters("rows")
    };
}

#[test]
fn the_builders_keep_their_methods() {
    let _: Benchmark = running!(Benchmark::new(Rules::classic()));
    let _: Tournament = running!(Tournament::new(Rules::classic()));
    let _: fn(Review, Duration) -> Review = Review::game_timeout;

    let _: Tune = searching!(Tune::new(Rules::classic(), "mc:samples=1,2"))
        .placement("edges")
        .luck_adjusted(false)
        .clone();
    let _: Hardest = searching!(Hardest::new(Rules::classic(), "density"))
        .count(3)
        .clone();
    let _: Replay = with_players!(Replay::of("run"))
        .player("mine")
        .opponent("density")
        .game(2)
        .best_game()
        .median_game()
        .worst_game()
        .clone();
    let _: Compare = Compare::of(Path::new("old"), PathBuf::from("new"))
        .pair("old", "new")
        .shots_column("moves")
        .strategy_column("bot")
        .count_column("none")
        .fail_if_worse(true)
        .fail_unless_within(0.5)
        .clone();
    let _: fn(&BenchmarkResults, &TournamentResults) -> [PlayedRun; 2] =
        |solo, duels| [solo.into(), duels.into()];

    let _: fn(Tune) -> Result<TuneResults, Error> = Tune::run;
    let _: fn(Hardest) -> Result<HardestResults, Error> = Hardest::run;
    let _: fn(Replay) -> Result<ReplayResults, Error> = Replay::run;
    let _: fn(Compare) -> Result<CompareResults, Error> = Compare::run;
}

#[test]
fn the_results_keep_their_methods_and_fields() {
    let _: fn(&TuneResults) -> &str = TuneResults::best;
    let _: for<'a> fn(&'a TuneResults, &str) -> Option<&'a str> = TuneResults::option;
    let _: [fn(&TuneResults) -> MeanShots; 2] = [TuneResults::shots, TuneResults::default_shots];
    let _: fn(&TuneResults) -> Verdict = TuneResults::verdict;
    let _: fn(&TuneResults) -> &[String] = TuneResults::warnings;
    let _: [fn(&TuneResults) -> String; 2] = [TuneResults::json, TuneResults::tables];

    let _: fn(&HardestResults) -> Vec<&Layout> = |found| found.layouts().collect();
    let _: [fn(&HardestResults) -> MeanShots; 2] =
        [HardestResults::shots, HardestResults::uniform_shots];
    let _: fn(&HardestResults) -> &[String] = HardestResults::warnings;
    let _: [fn(&HardestResults) -> String; 2] = [HardestResults::json, HardestResults::tables];
    let _: fn(MeanShots) -> ([Option<f64>; 3], u64) =
        |shots| ([shots.mean, shots.ci_low, shots.ci_high], shots.games);

    let _: fn(&CompareResults) -> Vec<Change<'_>> = |results| results.changes().collect();
    let _: [fn(&CompareResults) -> &[String]; 2] =
        [CompareResults::notes, CompareResults::warnings];
    let _: [fn(&CompareResults) -> String; 3] = [
        CompareResults::json,
        CompareResults::tables,
        CompareResults::page,
    ];
    let _: fn(Change<'_>) -> ([&str; 2], Verdict) =
        |change| ([change.strategy, change.old_strategy], change.verdict);
    let _: fn(Change<'_>) -> [Option<f64>; 3] = |change| {
        [
            change.difference,
            change.difference_low,
            change.difference_high,
        ]
    };

    let _: fn(&ReplayResults) -> u64 = ReplayResults::game;
    let _: fn(&ReplayResults) -> &[String] = ReplayResults::warnings;
    let _: [fn(&ReplayResults) -> Result<String, Error>; 3] = [
        ReplayResults::json,
        ReplayResults::transcript,
        ReplayResults::page,
    ];

    let _: fn(&Pairing) -> (f64, Verdict) = |pairing| (pairing.p_holm, pairing.verdict);
}

#[test]
fn a_strategy_keeps_its_tools() {
    use bship_bench::rand::prelude::IndexedRandom;

    let _: fn(&Rules) -> Deductions = Deductions::first_revision;
    let _: fn(&Deductions) -> bool = Deductions::was_revised;
    let _: fn(&Refusal) -> String = Refusal::to_string;
    assert_eq!([7].choose(&mut Rng::seeded(1)), Some(&7));
}
