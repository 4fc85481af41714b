//! Strategies and placers that learn, through the library.

use std::sync::{Arc, Mutex};

use bship_bench::{
    Benchmark, Cell, Entry, Layout, PastGame, Placer, Rng, Rules, Strategy, Tournament, View,
};
use bship_core::{RandomPlacement, RandomPlacer, RuleSet, Setup, parse_board};

fn rules() -> Rules {
    let board = parse_board("5x4").unwrap();
    let fleet = vec![3, 2];
    Setup {
        board,
        fleet,
        ..RuleSet::Classic.setup()
    }
    .check()
    .unwrap()
}

/// Shoots first where the last fleet's long ship lay, and then in reading order.
#[derive(Default)]
struct Grudge(Vec<Cell>);

impl Strategy for Grudge {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        let mut cells = self.0.iter().copied().chain(view.rules().board().cells());
        cells.find(|&cell| view.is_unshot(cell)).unwrap()
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        self.0 = game.layout().ships()[0].cells().collect();
        true
    }
}

/// Keeps a match's first fleet.
#[derive(Clone)]
struct Stubborn(Arc<RandomPlacer>, Option<Layout>);

impl Placer for Stubborn {
    fn place(&self, rng: &mut Rng) -> Layout {
        self.1.unwrap_or_else(|| self.0.place(rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        self.1 = Some(*game.layout());
    }
}

fn entries() -> [Entry; 2] {
    let uniform = Arc::new(RandomPlacer::new(&rules(), RandomPlacement::Uniform).unwrap());
    [
        Entry::new("grudge", "", Grudge::default),
        Entry::placer("stubborn", "", move |_, _| {
            Ok(Stubborn(uniform.clone(), None))
        }),
    ]
}

fn benchmark() -> Benchmark {
    let benchmark = Benchmark::new(rules()).entries(entries());
    benchmark.strategies(["grudge"]).placement("stubborn")
}

#[test]
fn memory_lasts_through_a_match_and_no_longer() {
    let shots = |benchmark: Benchmark| {
        let results = benchmark.games(400).run().unwrap();
        (
            results.games().map(|game| game.shots).collect::<Vec<_>>(),
            results,
        )
    };
    let (alone, plain) = shots(benchmark());
    let (in_matches, results) = shots(benchmark().matches_of(4).threads(3));
    for (games, alone) in in_matches.chunks(4).zip(alone.chunks(4)) {
        assert_eq!(games[0], alone[0]);
        assert!(
            games[1] <= games[0] && games[1..] == [games[1]; 3],
            "{games:?}"
        );
    }
    let curve = results.learning();
    let second = in_matches[1..].iter().step_by(4).sum::<u32>();
    assert_eq!(
        (curve[1].game_in_match, curve[1].mean),
        (2, f64::from(second) / 100.0)
    );
    assert!(curve.len() == 4 && curve[1].ci_high < curve[0].ci_low && plain.learning().is_empty());
}

#[test]
fn a_learners_interval_holds_95_times_in_100_where_one_by_game_would_not() {
    const RUNS: u64 = 600;
    let summary = |seed| {
        let run = benchmark()
            .games(100)
            .matches_of(5)
            .seed(seed)
            .threads(1)
            .run();
        run.unwrap().summary()[0].clone()
    };
    let runs: Vec<_> = (0..RUNS).map(summary).collect();
    let truth = runs.iter().filter_map(|run| run.mean).sum::<f64>() / RUNS as f64;
    let percent = |half_width: fn(&bship_bench::Summary) -> f64| {
        let held = runs
            .iter()
            .filter(|run| (run.mean.unwrap() - truth).abs() <= half_width(run));
        100.0 * held.count() as f64 / RUNS as f64
    };
    let by_match = percent(|run| run.ci_high.unwrap() - run.mean.unwrap());
    let by_game = percent(|run| 1.984 * run.sd.unwrap() / 10.0);
    println!("by match {by_match:.1}%, by game {by_game:.1}%");
    assert!((92.5..=97.5).contains(&by_match) && by_game < 80.0);
}

/// Notes, for each game, its own shots and the hits on both fleets.
struct Witness(usize, Arc<Mutex<Vec<[usize; 2]>>>);

impl Strategy for Witness {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.0 += 1;
        rng.pick(view.unshot()).unwrap()
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        assert_eq!(game.shots().len(), std::mem::take(&mut self.0));
        let hits = [*game, game.other_board().unwrap()].map(|board| {
            let is_ship = |cell| board.layout().ships().iter().any(|ship| ship.covers(cell));
            board
                .shots()
                .iter()
                .filter(|shot| is_ship(shot.cell()))
                .count()
        });
        self.1.lock().unwrap().push(hits);
        true
    }
}

#[test]
fn a_duellist_is_shown_both_fleets_and_only_the_shots_that_were_fired() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let notes = Arc::clone(&seen);
    let witness = Entry::new("witness", "", move || Witness(0, notes.clone()));
    let tournament = Tournament::new(rules())
        .entries(entries())
        .entries([witness]);
    let results = tournament
        .players(["witness@stubborn", "grudge"])
        .games(600)
        .matches_of(3)
        .threads(1)
        .run()
        .unwrap();
    let scores = results
        .duels()
        .map(|duel| [duel.score as usize, duel.opponent_score as usize]);
    assert_eq!(*seen.lock().unwrap(), scores.collect::<Vec<_>>());
    let curve: Vec<_> = results
        .learning()
        .iter()
        .filter(|point| point.strategy == "grudge")
        .collect();
    assert!(Some(curve[0].mean) < curve[2].ci_low, "{curve:?}");
}
