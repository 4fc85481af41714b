//! Measures the figures of `docs/luck.md`:
//!
//!     cargo run --release -p bship-analysis --example luck_figures -- classic uniform 20000 density random
//!
//! The rules are a named set, or `sunk` for the classic ones with `--reveal sunk`.
//!
//! A strategy's games are the population from which runs are drawn. Its luck is centred there, so
//! that the population's plain mean is the truth.

use std::error::Error;
use std::time::Instant;

use bship_analysis::{LuckModel, luck_streams};
use bship_core::{Catalog, Game, Keyword, Placer, Reveal, Rng, Role, RuleSet, Rules, Streams};
use bship_stats::{AdjustedTally, Histogram, LUCK_COLUMNS, Luck, Method, Verdict};

/// One game's score and its luck.
#[derive(Clone, Copy)]
struct Played {
    score: u16,
    luck: Luck,
}

/// The simulated runs of each fixed size.
const RUNS: u64 = 10_000;
/// The simulated runs that go on until decided.
const STOPPED_RUNS: u64 = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [rules, placer, count, strategies @ ..] = &arguments[..] else {
        return Err("give a rule set, a placer, a number of games, and strategies".into());
    };
    let rules = match rules.as_str() {
        "sunk" => Rules::classic().with_reveal(Reveal::Sunk),
        set => RuleSet::from_keyword(set)?.rules(),
    };
    let catalog = Catalog::new(bship_strategies::entries());

    let started = Instant::now();
    let model = LuckModel::new(&rules, placer, &catalog)?;
    println!("started in {:.1?}", started.elapsed());

    let placer = catalog.choose_as(Role::Placer, placer)?;
    let placer = placer.prepare_placer(&rules)?;
    let mut first = None;
    for strategy in strategies {
        let mut games = play(&rules, &catalog, &*placer, &model, strategy, count.parse()?)?;
        centre_luck(&mut games);
        let first = first.get_or_insert_with(|| games.clone());
        for size in [30, 200, 2000] {
            simulate(&games, first, size);
        }
        let runs = (0..STOPPED_RUNS).filter(|&run| names_a_winner(&games, run));
        println!("  false winners: {} of {STOPPED_RUNS}", runs.count());
    }
    Ok(())
}

/// Plays a strategy's games and prints their figures. With `+forfeits` after its name, the strategy
/// forfeits one game in five, at a random shot.
fn play(
    rules: &Rules,
    catalog: &Catalog,
    placer: &dyn Placer,
    model: &LuckModel,
    name: &str,
    count: u64,
) -> Result<Vec<Played>, Box<dyn Error>> {
    let strategy = name.trim_end_matches("+forfeits");
    let player = catalog.choose(strategy)?.prepare(rules)?;

    let mut game = Game::new(rules);
    let mut games = Vec::new();
    let mut tally = AdjustedTally::new(1);
    let mut times = Vec::new();
    for number in 0..count {
        game.start(&placer.place(&mut Streams::layouts(1).game(number)));
        player.play_solo(&mut game, Streams::players(1).game(number))?;

        let mut rng = luck_streams(1).game(number);
        let mut shots = game.view().shots();
        let mut score = shots.len() as u16;
        let forfeit_at = rng.below(220);
        if strategy != name && forfeit_at < shots.len() {
            shots = &shots[..forfeit_at];
            score = rules.board().area() as u16 + 1;
        }

        let started = Instant::now();
        let luck = model.luck(game.layout(), shots, &mut rng);
        times.push(started.elapsed());
        tally.add(number, &[score], &[luck]);
        games.push(Played { score, luck });
    }

    times.sort();
    let scores: Histogram = games.iter().map(|game| (game.score, 1)).collect();
    let plain = scores.summary();
    let adjusted = tally.mean(0);
    let (mean, sd) = plain.mean.zip(plain.sd).ok_or("too few games")?;
    let (adjusted_mean, error) = adjusted.mean.zip(adjusted.error).ok_or("too few games")?;
    let adjusted_sd = error * (count as f64).sqrt();
    println!(
        "{name}: plain {mean:.2}, sd {sd:.2}; adjusted {adjusted_mean:.3}, sd {adjusted_sd:.2}; \
         {:.1} times fewer games; median {:.2?} a game",
        (sd / adjusted_sd).powi(2),
        times[times.len() / 2],
    );
    Ok(games)
}

/// Shifts each column of luck so that its mean over the games is 0.
fn centre_luck(games: &mut [Played]) {
    for column in 0..LUCK_COLUMNS {
        let sum: i64 = games.iter().map(|game| i64::from(game.luck[column])).sum();
        let centre = (sum as f64 / games.len() as f64).round() as i32;
        for game in games.iter_mut() {
            game.luck[column] -= centre;
        }
    }
}

fn mean_score(games: &[Played]) -> f64 {
    let sum: f64 = games.iter().map(|game| f64::from(game.score)).sum();
    sum / games.len() as f64
}

fn stream(run: u64) -> Rng {
    Streams::new(1, &["figures"]).game(run)
}

/// Simulates runs of one size, beside the first strategy on the same layouts. Prints how often each
/// interval held the truth, and how many times fewer games the adjustment needs.
fn simulate(games: &[Played], others: &[Played], size: u64) {
    let truth = mean_score(games);
    let gap = truth - mean_score(others);

    let mut held = [0_u32; 3];
    let mut squared_errors = [0.0; 2];
    for mut rng in (0..RUNS).map(stream) {
        let mut tally = AdjustedTally::new(2);
        let mut plain = Histogram::default();
        for number in 0..size {
            let layout = rng.below(games.len());
            let (own, other) = (games[layout], others[layout]);
            tally.add(number, &[own.score, other.score], &[own.luck, other.luck]);
            plain.add(own.score, 1);
        }

        let adjusted = tally.mean(0);
        let plain = plain.summary();
        let intervals = [
            (adjusted.interval, truth),
            (tally.difference(0, 1).interval, gap),
            (plain.interval, truth),
        ];
        for (held, (interval, truth)) in held.iter_mut().zip(intervals) {
            *held += u32::from(interval.is_some_and(|interval| interval.contains(truth)));
        }
        for (sum, mean) in squared_errors.iter_mut().zip([adjusted.mean, plain.mean]) {
            *sum += (mean.unwrap_or_default() - truth).powi(2);
        }
    }

    let [mean, difference, plain] = held.map(|held| 100.0 * f64::from(held) / RUNS as f64);
    let saving = squared_errors[1] / squared_errors[0];
    println!(
        "  {size} games: the mean held {mean:.1}%, the difference {difference:.1}%, the plain mean {plain:.1}%; {saving:.3} times fewer"
    );
}

/// Whether two equal strategies get a winner, if they play until decided with no margin, for at most
/// 10,000 games.
fn names_a_winner(games: &[Played], run: u64) -> bool {
    let mut tally = AdjustedTally::new(2);
    let mut rng = stream(run);
    while tally.games() < 10_000 && !tally.is_decided(0.0) {
        let one = games[rng.below(games.len())];
        let other = games[rng.below(games.len())];
        tally.add(
            tally.games(),
            &[one.score, other.score],
            &[one.luck, other.luck],
        );
    }
    let findings = tally.findings(Method::Anytime { margin: 0.0 });
    findings
        .iter()
        .any(|finding| finding.verdict == Verdict::Better)
}
