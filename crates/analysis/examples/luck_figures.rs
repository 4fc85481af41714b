//! Measures the figures of `docs/luck.md`:
//!
//!     cargo run --release -p bship-analysis --example luck_figures -- classic 20000 density random
//!
//! A strategy's games are the population from which runs are drawn. Its luck is centred there, so
//! that the population's plain mean is the truth.

use std::error::Error;
use std::time::Instant;

use bship_analysis::{LuckModel, luck_streams};
use bship_core::{Catalog, Game, Hiding, Keyword, RandomPlacer, Rng, RuleSet, Rules, Streams};
use bship_stats::{AdjustedTally, Histogram, LUCK_COLUMNS, Luck, Method, Verdict};

type Games = Vec<(u16, Luck)>;

const RUNS: u64 = 10_000;
const STOPPED_RUNS: u64 = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [rules, count, strategies @ ..] = &arguments[..] else {
        return Err("give a rule set, a number of games, and strategies".into());
    };
    let (rules, started) = (RuleSet::from_keyword(rules)?.rules(), Instant::now());
    let model = LuckModel::new(
        &rules,
        "uniform",
        &bship_core::Catalog::new(bship_strategies::entries()),
    )?;
    println!("started in {:.1?}", started.elapsed());
    let mut first = None;
    for strategy in strategies {
        let games = play(&rules, &model, strategy, count.parse()?)?;
        let first = first.get_or_insert_with(|| games.clone());
        for size in [30, 200, 2000] {
            simulate(&games, first, size);
        }
        let runs = (0..STOPPED_RUNS).filter(|&run| names_a_winner(&games, run));
        println!("  false winners: {} of {STOPPED_RUNS}", runs.count());
    }
    Ok(())
}

/// With `+forfeits` after its name, a strategy forfeits one game in five, at a random shot.
fn play(rules: &Rules, model: &LuckModel, name: &str, count: u64) -> Result<Games, Box<dyn Error>> {
    let strategy = name.trim_end_matches("+forfeits");
    let catalog = Catalog::new(bship_strategies::entries());
    let player = catalog.choose(strategy)?.prepare(rules)?;
    let (placer, mut game) = (RandomPlacer::new(rules, Hiding::Uniform)?, Game::new(rules));
    let (mut games, mut tally, mut times) = (Games::new(), AdjustedTally::new(1), Vec::new());
    for number in 0..count {
        game.start(&placer.draw(&mut Streams::layouts(1).game(number)));
        player.play_solo(&mut game, Streams::players(1).game(number))?;
        let (mut shots, mut rng) = (game.view().shots(), luck_streams(1).game(number));
        let (mut score, forfeit_at) = (shots.len() as u16, rng.below(220));
        if strategy != name && forfeit_at < shots.len() {
            (shots, score) = (&shots[..forfeit_at], rules.board().area() as u16 + 1);
        }
        let started = Instant::now();
        let luck = model.luck(game.layout(), shots, &mut rng);
        times.push(started.elapsed());
        tally.add(number, &[score], &[luck]);
        games.push((score, luck));
    }
    times.sort();
    let plain = games
        .iter()
        .map(|&(shots, _)| (shots, 1))
        .collect::<Histogram>()
        .summary();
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
    for column in 0..LUCK_COLUMNS {
        let sum: i64 = games.iter().map(|(_, luck)| i64::from(luck[column])).sum();
        let centre = (sum as f64 / count as f64).round() as i32;
        games
            .iter_mut()
            .for_each(|(_, luck)| luck[column] -= centre);
    }
    Ok(games)
}

fn stream(run: u64) -> Rng {
    Streams::new(1, &["figures"]).game(run)
}

/// Runs of one size, beside the first strategy on the same layouts.
fn simulate(games: &Games, others: &Games, size: u64) {
    let mean = |games: &Games| {
        games.iter().map(|game| f64::from(game.0)).sum::<f64>() / games.len() as f64
    };
    let (truth, gap) = (mean(games), mean(games) - mean(others));
    let (mut held, mut squared_errors) = ([0_u32; 3], [0.0; 2]);
    for mut rng in (0..RUNS).map(stream) {
        let (mut tally, mut plain) = (AdjustedTally::new(2), Histogram::default());
        for number in 0..size {
            let layout = rng.below(games.len());
            let (own, other) = (games[layout], others[layout]);
            tally.add(number, &[own.0, other.0], &[own.1, other.1]);
            plain.add(own.0, 1);
        }
        let (adjusted, plain) = (tally.mean(0), plain.summary());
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

/// Two equal strategies, played until decided with no margin, for at most 10,000 games.
fn names_a_winner(games: &Games, run: u64) -> bool {
    let (mut tally, mut rng) = (AdjustedTally::new(2), stream(run));
    while tally.games() < 10_000 && !tally.is_decided(0.0) {
        let [one, other] = [(); 2].map(|()| games[rng.below(games.len())]);
        tally.add(tally.games(), &[one.0, other.0], &[one.1, other.1]);
    }
    let findings = tally.findings(Method::Anytime { margin: 0.0 });
    findings
        .iter()
        .any(|finding| finding.verdict == Verdict::Better)
}
