use std::cell::RefCell;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use bship_core::{Catalog, Cell, Entry, Hiding, Rng, RuleSet, Strategy, View};
use bship_runner::format::Run;
use bship_runner::{
    ArenaRequest, BenchmarkRequest, Bots, Controls, Destination, Fleets, Mode, Observer, Result,
    TournamentRequest, open_run,
};

/// Plays soundly, but for its third shot in about one game of four.
struct Faulty(fn(&View) -> Cell);

impl Strategy for Faulty {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        match view.shots().len() {
            2 if rng.below(4) == 0 => self.0(view),
            _ => view.unshot()[0],
        }
    }
}

fn catalog() -> Catalog {
    Catalog::new([
        Entry::new("sound", "", || Faulty(|view| view.unshot()[0])),
        Entry::new("repeats", "", || Faulty(|view| view.shots()[0].cell())),
        Entry::new("panics", "", || Faulty(|_| panic!("lost \x1b[2J"))),
        Entry::new("stillborn", "", || -> Faulty { panic!("no start") }),
    ])
}

#[derive(Default)]
struct Warnings(RefCell<Vec<String>>);

impl Observer for Warnings {
    fn progress(&self, _: u64, _: u64) {}

    fn warn(&self, message: &str) {
        self.0.borrow_mut().push(message.to_owned());
    }
}

fn play(
    folder: &Path,
    run: impl FnOnce(&mut Destination, Controls) -> Result<Run>,
) -> (Run, Vec<String>) {
    static NEVER: AtomicBool = AtomicBool::new(false);
    let warnings = Warnings::default();
    let mut destination = Destination {
        folder: Some(folder.into()),
        mode: Mode::New,
        page: |_| String::new(),
    };
    let run = run(
        &mut destination,
        Controls {
            threads: 3,
            stop: &NEVER,
            observer: &warnings,
        },
    )
    .unwrap();
    assert_eq!(open_run(folder).unwrap(), run);
    (run, warnings.0.take())
}

#[test]
fn a_fault_forfeits_that_game_alone_and_is_told_once() {
    let folder = tempfile::tempdir().unwrap();
    let request = BenchmarkRequest {
        strategies: ["sound", "repeats", "panics"].map(String::from).into(),
        bots: Bots::default(),
        games: 400,
        seed: 0,
        rules: RuleSet::Classic.rules(),
        fleets: Fleets::Drawn(Hiding::Uniform),
        record: true,
        margin: None,
        shard: None,
    };
    let plan = request.check(&catalog()).unwrap();
    let (Run::Benchmark(run), warnings) = play(folder.path(), |to, how| plan.run(to, how)) else {
        panic!()
    };

    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let games = read("games.csv");
    let rows: Vec<Vec<&str>> = games
        .lines()
        .skip(1)
        .map(|row| row.split(',').collect())
        .collect();
    let mut forfeited = Vec::new();
    for game in rows.chunks(3) {
        if game[1][3] == "finished" {
            assert!(game.iter().all(|row| row[2..] == game[0][2..]));
        } else {
            assert_eq!(
                [&game[1][2..], &game[2][2..]],
                [["101", "illegal"], ["101", "crash"]]
            );
            forfeited.push(game[0][0]);
        }
    }
    let count = forfeited.len() as u64;
    assert!((70..130).contains(&count));
    assert_eq!(
        Vec::from_iter(run.strategies.iter().map(|one| one.forfeits)),
        [0, count, count]
    );
    assert_eq!(
        read("records.jsonl")
            .matches("\"forfeit\":\"crash\"")
            .count(),
        forfeited.len()
    );

    let first = forfeited[0];
    assert_eq!(warnings.len(), 2);
    assert!(warnings[0].starts_with(&format!(
        "repeats forfeited game {first} (illegal): it shot A1 twice"
    )));
    assert!(
        warnings[1].contains("panicked: lost \\u{1b}[2J (at ")
            && warnings[1].contains("faults.rs:")
    );
    assert!(warnings[1].contains(&format!("--strategy panics --game {first}\n")));
    assert_eq!(
        read("forfeits.log").matches("== panics forfeited").count(),
        3
    );
}

#[test]
fn in_a_duel_the_first_fault_loses() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, placement) = (RuleSet::Classic.rules(), Hiding::Uniform);
    let request = TournamentRequest {
        arena: ArenaRequest::Battleship {
            rules,
            placement,
            bots: Bots::default(),
        },
        players: ["sound", "panics", "stillborn", "stillborn"]
            .map(String::from)
            .into(),
        gauntlet: None,
        games: 100,
        seed: 0,
    };
    let plan = request.check(&catalog()).unwrap();
    let (Run::Tournament(run), warnings) = play(folder.path(), |to, how| plan.run(to, how)) else {
        panic!()
    };
    let row = |pair: [&str; 2]| {
        run.pairings
            .iter()
            .find(|row| [&row.player, &row.opponent] == pair)
            .unwrap()
    };
    assert_eq!(row(["sound", "panics"]).forfeits, 0);
    assert!((12..40).contains(&row(["panics", "sound"]).forfeits));
    assert_eq!(
        (
            row(["stillborn", "sound"]).forfeits,
            row(["sound", "stillborn"]).wins
        ),
        (100, 100)
    );
    assert_eq!(warnings.len(), 3);
    let duels = std::fs::read_to_string(folder.path().join("duels.csv")).unwrap();
    assert!(duels.contains("\n1,stillborn,stillborn#2,stillborn,stillborn#2,0,0,crash\n"));
    assert!(duels.contains("\n2,stillborn,stillborn#2,stillborn#2,stillborn,0,0,crash\n"));
}
