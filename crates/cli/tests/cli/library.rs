//! Runs from code, through the stable API alone.

use std::sync::atomic::{AtomicUsize, Ordering};

use bship_bench::{
    Benchmark, BenchmarkResults, Board, Cell, Direction, Entry, ErrorKind, Layout, Rng, Rules,
    Ship, Stop, Strategy, Tournament, TournamentResults, View,
};

use crate::support::{Sandbox, has_tool, quoted};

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

fn entries() -> [Entry; 6] {
    let rows = |rules: &Rules, options: &bship_bench::Options| {
        let first = options.number("from") as usize;
        let ship = |(row, &length)| {
            Ship::new(
                rules.board(),
                Cell::new(0, first + row),
                Direction::Across,
                length,
            )
        };
        let ships: Vec<Ship> = rules.fleet().iter().enumerate().filter_map(ship).collect();
        let layout = Layout::new(rules, &ships).unwrap();
        Ok(move |_: &mut Rng| layout)
    };
    [
        Entry::new("sound", "", || Faulty(|view| view.unshot()[0])),
        Entry::new("repeats", "", || Faulty(|view| view.shots()[0].cell())),
        Entry::new("panics", "", || Faulty(|_| panic!("lost \x1b[2J"))),
        Entry::new("stillborn", "", || -> Faulty { panic!("no start") }),
        Entry::placer("rows", "", rows).number_option("from", "", 0, 0..=5),
        Entry::placer("lost", "", |_, _| {
            Ok(|_: &mut Rng| -> Layout { panic!("no room") })
        }),
    ]
}

fn benchmark(strategies: &[&str], games: u64) -> Benchmark {
    Benchmark::new(Rules::classic())
        .entries(entries())
        .strategies(strategies)
        .games(games)
}

fn tournament(players: &[&str], games: u64) -> Tournament {
    Tournament::new(Rules::classic())
        .entries(entries())
        .players(players)
        .games(games)
}

#[test]
fn a_benchmark_in_memory_has_the_commands_games_and_figures() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies density,parity-hunt --games 300 --seed 7 --record --placement edges --out command");
    let asked = benchmark(&["density", "parity"], 300)
        .seed(7)
        .record(true)
        .placement("edges");
    let results = asked.clone().threads(3).run().unwrap();
    let rows = results
        .games()
        .map(|game| format!("{},{},{},finished\n", game.game, game.strategy, game.shots));
    assert!(
        sandbox
            .read("command/games.csv")
            .ends_with(&rows.collect::<String>())
    );
    assert_eq!(results.games().count(), 600);

    results.save(sandbox.path("saved"), false).unwrap();
    sandbox.assert_same_run("command", "saved");
    asked
        .clone()
        .games(100)
        .out(sandbox.path("resumed"))
        .run()
        .unwrap();
    asked
        .out(sandbox.path("resumed"))
        .resume(true)
        .run()
        .unwrap();
    sandbox.assert_same_run("command", "resumed");
    let loaded = BenchmarkResults::load(sandbox.path("command")).unwrap();
    assert_eq!(
        (loaded.summary(), loaded.head_to_head()),
        (results.summary(), results.head_to_head())
    );
    assert_eq!(loaded.summary()[0].options.len(), 0);
}

#[test]
fn a_tournament_in_memory_has_the_commands_games_and_figures() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("tournament --players random,density@edges,parity --games 51 --seed 7 --out command");
    let results = tournament(&["random", "density@edges", "parity"], 51)
        .seed(7)
        .run()
        .unwrap();
    let winners = sandbox
        .rows("command/duels.csv")
        .into_iter()
        .map(|row| row["winner"].clone());
    assert!(winners.eq(results.duels().map(|duel| duel.winner.unwrap())));
    results.save(sandbox.path("saved"), false).unwrap();
    sandbox.assert_same_run("command", "saved");
    let loaded = TournamentResults::load(sandbox.path("command")).unwrap();
    assert_eq!(
        (loaded.standings(), loaded.pairings()),
        (results.standings(), results.pairings())
    );
    assert!(BenchmarkResults::load(sandbox.path("command")).is_err());
}

#[test]
fn every_check_is_made_for_the_library_too_and_names_no_flag() {
    let two = || benchmark(&["random", "density"], 10);
    for (asked, message) in [
        (
            two().games(0),
            "`games` must be from 1 to 1000000000000, not 0",
        ),
        (two().threads(0), "`threads` must be from 1 to 1024, not 0"),
        (
            two().until_decided(f64::NAN),
            "`margin` must be from 0 to 1000 shots, not NaN",
        ),
        (
            two().until_decided(0.1).shard(1, 2),
            "leave out `until_decided`",
        ),
        (two().shard(3, 2), "`shard`: write I/N"),
        (two().shard(1, 11), "10 games cannot fill 11 shards"),
        (
            two().resume(true),
            "`resume` needs the run's folder; add `out`",
        ),
        (two().placement("edgy"), "did you mean 'edges'?"),
        (two().bot("random", "true"), "a strategy is called 'random'"),
        (
            two().move_timeout(Default::default()),
            "`move_timeout` must be from 1ms",
        ),
        (benchmark(&[], 10), "no strategy is named"),
    ] {
        let error = asked.run().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(message), "{error}");
    }
    let error = Rules::new(Board::new(3, 3).unwrap(), &[4]).unwrap_err();
    assert!(
        error.to_string().ends_with("change `fleet` or `board`"),
        "{error}"
    );
}

#[test]
fn a_stop_ends_its_own_run_and_no_other() {
    let stop = Stop::new();
    let signal = stop.clone();
    let endless = benchmark(&["random"], 1_000_000_000_000)
        .stop(&stop)
        .progress(move |done, _| {
            if done > 500 {
                signal.stop();
            }
        });
    let other = std::thread::spawn(|| benchmark(&["random"], 20_000).run().unwrap());
    let stopped = endless.run().unwrap();
    let other = other.join().unwrap();
    assert!(!stopped.is_complete() && other.is_complete());
    assert!(stopped.games().take(500).eq(other.games().take(500)));
    let late = benchmark(&["random"], 10).stop(&stop).run().unwrap_err();
    assert_eq!(late.kind(), ErrorKind::Interrupted);
}

#[test]
fn bots_play_in_one_run_after_another_and_side_by_side() {
    if has_tool("python3", "bots from the library") {
        let command = format!("python3 {}", quoted("bots/starter.py"));
        let play = || {
            benchmark(&[], 4)
                .bot("py", &command)
                .run()
                .unwrap()
                .summary()
                .to_vec()
        };
        let first = play();
        let later = std::thread::scope(|scope| {
            [scope.spawn(play), scope.spawn(play)].map(|thread| thread.join().unwrap())
        });
        assert_eq!((first[0].games, first[0].forfeits), (4, 0));
        assert_eq!(later, [first.clone(), first]);
    }
}

#[test]
fn a_placer_of_ones_own_hides_the_fleets() {
    let results = benchmark(&["sound", "density"], 20)
        .placement("ROWS:from=05")
        .record(true)
        .run()
        .unwrap();
    let sandbox = Sandbox::new();
    results.save(sandbox.path("run"), false).unwrap();
    assert_eq!(
        sandbox.json("run/run.json")["settings"]["placement"],
        "rows:from=5"
    );
    assert_eq!(
        sandbox
            .read("run/records.jsonl")
            .matches(r#"["A6-E6","A7-D7","#)
            .count(),
        40
    );

    let error = benchmark(&["sound"], 20)
        .placement("lost")
        .run()
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("in game 1 the placer panicked: no room (at "),
        "{error}"
    );
    let duels = tournament(&["sound@lost", "random@rows"], 6).run().unwrap();
    assert_eq!(
        (duels.pairings()[0].forfeits, duels.pairings()[1].forfeits),
        (6, 0)
    );
}

#[test]
fn a_fault_forfeits_that_game_alone_and_the_first_few_are_described() {
    let results = benchmark(&["sound", "repeats", "panics"], 400)
        .threads(3)
        .run()
        .unwrap();
    let games: Vec<_> = results
        .games()
        .map(|game| (game.shots, game.outcome))
        .collect();
    let lost = [(101, "illegal"), (101, "crash")];
    assert!(
        games
            .chunks(3)
            .all(|game| game[1..] == lost || game[1..] == [game[0]; 2])
    );
    let count = games.chunks(3).filter(|game| game[1..] == lost).count() as u64;
    assert!((70..130).contains(&count));
    assert!(
        results
            .summary()
            .iter()
            .map(|row| row.forfeits)
            .eq([0, count, count])
    );

    let first = results
        .games()
        .find(|game| game.outcome != "finished")
        .unwrap()
        .game;
    let told: Vec<String> = results.forfeits().map(ToString::to_string).collect();
    assert_eq!(told.len(), 6);
    assert_eq!(
        told[0],
        format!("repeats forfeited game {first} (illegal): it shot A1 twice")
    );
    assert!(told[1].contains("panicked: lost \\u{1b}[2J (at ") && told[1].contains("library.rs:"));
}

#[test]
fn in_a_duel_the_first_fault_loses_and_takes_none_of_the_points() {
    let results = tournament(&["sound", "panics", "stillborn", "stillborn"], 100)
        .run()
        .unwrap();
    let row = |pair: [&str; 2]| {
        results
            .pairings()
            .iter()
            .find(|row| [&row.player, &row.opponent] == pair)
            .unwrap()
    };
    assert_eq!(row(["sound", "panics"]).forfeits, 0);
    assert!((12..40).contains(&row(["panics", "sound"]).forfeits));
    let stillborn = row(["stillborn", "sound"]);
    assert_eq!((stillborn.forfeits, stillborn.score_percent), (100, 0.0));
    for duel in results.duels().filter(|duel| duel.outcome != "finished") {
        let due = if duel.winner == Some(duel.player) {
            (17.0, 0.0)
        } else {
            (0.0, 17.0)
        };
        assert_eq!((duel.score, duel.opponent_score), due);
        assert!(duel.player != "stillborn" || duel.winner != Some(duel.first));
    }
}

/// A panic hook is the whole process's, so this runs alone in a process of its own.
#[test]
fn a_mistyped_option_is_reported_at_the_line_that_asks_for_it() {
    let entry = Entry::prepared("typo", "asks for an option that it lacks", |_, options| {
        options.number("gapp");
        Ok(|| Faulty(|view| view.unshot()[0]))
    });
    let run = Benchmark::new(Rules::classic())
        .entries([entry])
        .strategies(["typo"])
        .run();
    let error = run.unwrap_err().to_string();
    assert!(
        error.contains("no option 'gapp'") && error.contains("library.rs:"),
        "{error}"
    );
}

#[test]
fn a_run_leaves_the_programs_panic_hook_as_it_found_it() {
    const ALONE: &str = "BSHIP_TEST_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone
            .arg("a_run_leaves_the_programs_panic_hook")
            .env(ALONE, "1")
            .output()
            .unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
            "{output:?}"
        );
    }
    static HEARD: AtomicUsize = AtomicUsize::new(0);
    let heard = &HEARD;
    let hook: Box<dyn Fn(&std::panic::PanicHookInfo) + Send + Sync> =
        Box::new(move |_| _ = heard.fetch_add(1, Ordering::SeqCst));
    let address = std::ptr::from_ref(&*hook).cast::<()>();
    std::panic::set_hook(hook);
    let forfeits = benchmark(&["panics"], 100).run().unwrap().summary()[0].forfeits;
    let found = std::panic::take_hook();
    assert_eq!(std::ptr::from_ref(&*found).cast::<()>(), address);
    assert!(forfeits > 0 && HEARD.load(Ordering::SeqCst) == 0);
}
