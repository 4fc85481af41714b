//! What version 0.1.1 added to the crate. It must compile as it stands: add to it, and change nothing.

#![allow(clippy::type_complexity, reason = "the types are the test")]

use std::time::Duration;

use bship_bench::*;

#[test]
fn the_functions_keep_their_signatures() {
    let _: fn(Board, Cell) -> usize = Board::index;
    let _: fn(Board, usize) -> Cell = Board::cell;
    let _: fn(u64) -> Rng = Rng::seeded;
    let _: fn(Shot) -> bool = Shot::is_repeat;
    let _: [fn() -> Rules; 2] = [Rules::classic, Rules::russian];
    let _: fn(Board, &[usize]) -> Result<Rules, Error> = Rules::new;
    let _: fn(Rules, Touching) -> Rules = Rules::with_touching;
    let _: fn(Rules, Reveal) -> Rules = Rules::with_reveal;
    let _: fn(Rules, Turns) -> Rules = Rules::with_turns;
    let _: fn(Rules, Repeats) -> Rules = Rules::with_repeats;
    let _: fn(Rules, usize) -> Result<Rules, Error> = Rules::with_salvo;
    let _: fn(&Rules) -> Option<usize> = Rules::salvo;
    let _: fn(&Rules) -> Repeats = Rules::repeats;
    let _: fn(&Rules, &[Ship]) -> Result<Layout, LayoutError> = Layout::new;
    let _: fn(&Layout) -> &[Ship] = Layout::ships;

    let _: fn(&Rules, &str) -> Result<View, Error> = View::from_log;
    let _: fn(&View, Shot) -> Result<View, Error> = View::after;
    let _: fn(&View) -> Vec<usize> = View::ships_afloat;
    let _: fn(&View) -> CellSet = View::unexplained_hits;
    let _: fn(&View) -> &[Shot] = View::history;
    let _: fn(&Chances, usize, Cell) -> f64 = Chances::length_at;
    let _: fn(&Chances, Cell) -> Vec<(Shot, f64)> = Chances::answers;
    let _: fn(&Chances) -> Option<u128> = Chances::layouts;
    let _: fn(&Chances, &mut Rng) -> Option<Layout> = Chances::sample;
    let _: fn(&Rules) -> Solver = Solver::new;
    let _: fn(&mut Solver, &View, &mut Rng) -> Option<Chances> = Solver::chances;

    let _: fn(&Rules) -> Deductions = Deductions::new;
    let _: fn(&mut Deductions, &View) -> Option<Shot> = Deductions::read_next;
    let _: fn(&Deductions, Cell) -> bool = Deductions::is_open;
    let _: fn(&Deductions, Cell) -> Option<Cell> = Deductions::line_end;
    let _: fn(&Deductions, Cell, NeighbourOrder) -> Option<Cell> = Deductions::neighbour;
    let _: fn(&Deductions) -> Option<Cell> = Deductions::best_lead;
    let _: fn(&mut Deductions) = Deductions::forget_open_hits;
    let _: fn(&Deductions, &View, &mut Rng) -> Cell = Deductions::any_candidate;
    let _: fn(&mut Rng) -> NeighbourOrder = NeighbourOrder::shuffled;

    let _: fn(&str, &Rules) -> Result<Player, Error> = built_in;
    let _: fn(&Entry, &str, &Rules) -> Result<Player, Error> = Entry::prepare;
    let _: fn(&Entry, &str) -> Result<(), Nonconformity> = Entry::check_conformance;
    let _: fn(&Options, &str) -> f64 = Options::decimal;
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Rules, &str) -> Result<ReviewResults, Error> = Review::of_log;
    let _: fn(&ReviewResults, &str) -> Option<String> = ReviewResults::advice;
    let _: [fn(&ReviewResults) -> String; 3] = [
        ReviewResults::json,
        ReviewResults::tables,
        ReviewResults::page,
    ];
}

/// Its first fleet again and again.
#[derive(Clone)]
struct Stubborn(Layout);

impl Placer for Stubborn {
    fn place(&self, _: &mut Rng) -> Layout {
        self.0
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        let game = game.other_board().unwrap_or(*game);
        self.0 = *PastGame::new(game.layout(), game.shots()).layout();
    }
}

/// The methods of everything that plays games, and then those of both kinds of run.
macro_rules! played {
    ($builder:expr) => {
        $builder
            .entries([])
            .threads(1)
            .games(4)
            .stop(&Stop::new())
            .progress(|_: u64, _: u64| ())
            .start_timeout(Duration::from_secs(1))
            .move_timeout(Duration::from_secs(1))
            .sandbox(false)
    };
    ($builder:expr, $results:ty, $folder:expr) => {{
        let builder = played!($builder)
            .placement("stubborn")
            .matches_of(2)
            .seed(1)
            .record(true);
        let bots = builder
            .clone()
            .bot("mine", "mine")
            .sandbox_read("data")
            .memory_limit("1GB")
            .bot_log("logs");
        drop(bots.until_decided(0.1));
        let results: $results = builder
            .out($folder)
            .force(false)
            .resume(true)
            .run()
            .unwrap();
        results.save($folder, true).unwrap();
        let results = <$results>::load($folder).unwrap();
        assert!(results.is_complete() && results.warnings().is_empty());
        assert!(results.forfeits().all(|_: &Forfeit| false));
        let point: &LearningPoint = &results.learning()[0];
        assert_eq!(point.game_in_match, 1);
        assert!(results.tables().contains("random") && results.page().contains("random"));
        results
    }};
}

#[test]
fn the_builders_and_their_results_keep_their_methods() {
    let rules = Rules::new(Board::new(4, 4).unwrap(), &[2]).unwrap();
    let layout = Layout::new(&rules, &["A1-B1".parse().unwrap()]).unwrap();
    let stubborn = Entry::placer("stubborn", "", move |_, _| Ok(Stubborn(layout)));
    let own = [stubborn.decimal_option("edge", "", 0.0, 0.0..=1.0)];
    let (folder, players) = (tempfile::tempdir().unwrap(), ["random", "density"]);

    let solo = Benchmark::new(rules.clone())
        .entries(own.clone())
        .strategies(players)
        .luck_adjusted(false);
    let solo = played!(
        solo.shard(1, 1),
        BenchmarkResults,
        folder.path().join("solo")
    );
    let (summary, pair): (&Summary, &HeadToHead) = (&solo.summary()[0], &solo.head_to_head()[0]);
    assert_eq!(
        summary
            .distribution
            .iter()
            .map(|it: &Bar| it.games)
            .sum::<u64>(),
        4
    );
    let _: Verdict = pair.verdict;
    let GameResult {
        game,
        strategy,
        outcome,
        shots,
        ..
    } = solo.games().next().unwrap();
    assert_eq!(
        (game, strategy, outcome, shots >= 2),
        (1, "random", "finished", true)
    );

    let review = Review::of(&solo)
        .entries(own.clone())
        .strategies(["random"])
        .against("density");
    assert!(played!(review).run().unwrap().advice("random").is_some());

    let cup = Tournament::new(rules)
        .entries(own)
        .players(players)
        .gauntlet("random")
        .retire_after(5);
    let cup = played!(cup, TournamentResults, folder.path().join("cup"));
    let (standing, pairing): (&Standing, &Pairing) = (&cup.standings()[0], &cup.pairings()[0]);
    assert_eq!(
        (standing.rank, pairing.games, cup.retired().count()),
        (1, 4, 0)
    );
    let DuelResult {
        player,
        opponent,
        first,
        outcome,
        ..
    } = cup.duels().next().unwrap();
    assert_eq!(
        [player, opponent, first, outcome],
        ["random", "density", "random", "finished"]
    );
}
