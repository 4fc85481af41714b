//! The builders of `tune`, `hardest`, `compare` and `replay` give the command's figures.

use bship_bench::{
    Benchmark, BenchmarkResults, Board, Compare, ErrorKind, Hardest, Replay, Rules, Tournament,
    Tune, Verdict,
};
use serde_json::Value;

use crate::support::Sandbox;

const SMALL: &str = "--board 6x6 --fleet 3,2 --seed 4";

fn rules() -> Rules {
    Rules::new(Board::new(6, 6).unwrap(), &[3, 2]).unwrap()
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_search_for_options_is_the_commands() {
    let player = "monte-carlo:samples=1..50";
    let command = format!("tune {player} --games 200 --no-luck-adjusted --json {SMALL}");
    let theirs = Sandbox::new().ok(&command).json();

    let search = Tune::new(rules(), player).games(200).seed(4);
    let ours = search.luck_adjusted(false).run().unwrap();
    assert_eq!(parsed(&ours.json()), theirs);
    assert_eq!(ours.best(), theirs["best"]);
    assert_eq!(ours.shots().ci_low, theirs["ci_low"].as_f64());
    assert_eq!(
        ours.default_shots().mean,
        theirs["defaults"]["mean"].as_f64()
    );
}

#[test]
fn the_hardest_fleets_are_the_commands() {
    let sandbox = Sandbox::new();
    let command = format!("hardest --strategy density --count 3 --games 1500 --json {SMALL}");
    let theirs = sandbox.ok(&format!("{command} --out theirs.txt")).json();

    let search = Hardest::new(rules(), "density").games(1500).seed(4);
    let ours = search.clone().count(3).run().unwrap();
    let lines: String = ours.layouts().map(|layout| format!("{layout}\n")).collect();
    assert_eq!(lines, sandbox.read("theirs.txt"));
    assert_eq!(ours.shots().mean, theirs["mean"].as_f64());
    assert_eq!(search.count(0).run().unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn results_in_memory_compare_as_their_folders_do() {
    let sandbox = Sandbox::new();
    let [old, new] = ["random", "density"].map(|label| {
        let run = Benchmark::new(rules()).strategies([label]).games(30);
        let results = run.run().unwrap();
        results.save(sandbox.path(label), false).unwrap();
        results
    });
    let theirs = sandbox.ok("compare random density --pair random=density --json");

    for ours in [
        Compare::of(&old, &new),
        Compare::of(sandbox.path("random"), &new),
    ] {
        let ours = ours.pair("random", "density").run().unwrap();
        assert_eq!(parsed(&ours.json()), theirs.json());
        assert_eq!(ours.changes().next().unwrap().verdict, Verdict::Better);
        assert!(ours.tables().contains("the new results"));
    }
}

#[test]
fn a_duel_in_memory_replays_as_from_its_folder() {
    let sandbox = Sandbox::new();
    let tournament = Tournament::new(rules()).players(["random", "density"]);
    let results = tournament.games(9).run().unwrap();
    results.save(sandbox.path("run"), false).unwrap();
    let theirs = sandbox.ok("replay run --player density --game worst --json");

    let replay = Replay::of(&results).player("density");
    let ours = replay.clone().worst_game().run().unwrap();
    assert_eq!(parsed(&ours.json().unwrap()), theirs.json());
    let error = replay.game(10).run().unwrap_err().to_string();
    assert!(error.starts_with("the run: "), "{error}");
}

#[test]
fn luck_matches_and_shards_in_memory_compare_as_their_folders_do() {
    let run = |seed| {
        let run = Benchmark::new(Rules::classic()).strategies(["parity-hunt", "density"]);
        run.games(24).seed(seed).luck_adjusted(true)
    };
    for (old, new) in [
        (run(1), run(1).shard(2, 2)),
        (run(1).matches_of(4), run(2).matches_of(4)),
    ] {
        let sandbox = Sandbox::new();
        let [old, new] = [(old, "old"), (new, "new")].map(|(run, folder)| {
            let results = run.run().unwrap();
            results.save(sandbox.path(folder), false).unwrap();
            results
        });
        let theirs = sandbox.ok("compare old new --pair parity-hunt=density --json");
        let ours = Compare::of(&old, &new).pair("parity-hunt", "density");
        assert_eq!(parsed(&ours.run().unwrap().json()), theirs.json());
        assert_eq!(theirs.json()["luck_adjusted"], true);
    }
}

#[test]
fn results_without_their_games_compare_and_replay_by_number() {
    let sandbox = Sandbox::new();
    sandbox.write("fleets.txt", "A1-C1 A3-B3\nF1-F3 A6-B6\n");
    sandbox.ok(&format!(
        "--strategies density --layouts fleets.txt --out run {SMALL}"
    ));
    let theirs = sandbox.ok("replay run --game 2 --json").json();
    std::fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    let results = BenchmarkResults::load(sandbox.path("run")).unwrap();
    std::fs::remove_dir_all(sandbox.path("run")).unwrap();

    let ours = Replay::of(&results).game(2).run().unwrap();
    assert_eq!(parsed(&ours.json().unwrap()), theirs);
    assert!(Replay::of(&results).worst_game().run().is_err());
    let comparison = parsed(&Compare::of(&results, &results).run().unwrap().json());
    assert_eq!(comparison["paired"], false);
}
