//! Measures the figures of `docs/review.md`:
//!
//!     cargo run --release -p bship-analysis --example review_figures -- advice 10 development
//!     cargo run --release -p bship-analysis --example review_figures -- advice 10 held-out
//!     cargo run --release -p bship-analysis --example review_figures -- costs classic 100 1000 density random
//!     cargo run --release -p bship-analysis --example review_figures -- last-shot 4000
//!
//! `advice` takes a number of seeds, and parts of the corpus or names of its players. `costs` takes a
//! named rule set or a level of `--reveal` or `--touching`, the games for the costs and those for the gap,
//! and strategies or players of the corpus.

mod bench;
mod corpus;
mod density;

use std::error::Error;

use bship_analysis::{Flaw, Measured, PLANNER, Reviewer};
use bship_core::{Catalog, Keyword, Player, Reveal, RuleSet, Rules, Touching};

use bench::Bench;
use corpus::{DEVELOPMENT, HELD_OUT, Natural};
use density::Density;

/// The luck-adjusted games that measure a player or a twin.
const TWIN_GAMES: u64 = 600;
const RUN_SIZES: [u64; 2] = [20, 200];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let catalog = Catalog::new(bship_strategies::entries());
    let classic = Rules::classic();
    let bench = Bench::new(&classic, Reviewer::new(&classic, &catalog)?);
    match arguments[..] {
        ["advice", seeds, ref names @ ..] => advice(&bench, seeds.parse()?, names),
        ["costs", rules, costed, measured, ref names @ ..] => costs(
            &catalog,
            &rules_of(rules)?,
            [costed.parse()?, measured.parse()?],
            names,
        )?,
        ["last-shot", games] => last_shot(&bench, games.parse()?),
        _ => return Err("give advice, costs or last-shot; see the top of this example".into()),
    }
    Ok(())
}

fn shown(measured: Measured) -> String {
    format!("{:.2} ± {:.2}", measured.value, 2.0 * measured.error)
}

fn less(one: Measured, other: Measured) -> Measured {
    Measured {
        value: one.value - other.value,
        error: one.error.hypot(other.error),
    }
}

/// How many reviews of one size passed each test.
#[derive(Clone, Copy, Default)]
struct Passed {
    reviews: u32,
    /// The advice names a flaw that the player has, and whose twin is better.
    real: u32,
    /// That twin gains at least 70% of what the best one does. A beginner's twin that counts placements
    /// has a new hunt, with several flaws fixed, and does not compete.
    best: u32,
    /// The same if it does compete.
    best_of_all: u32,
    /// The promised gain is within a factor of 1.5 of the twin's.
    accurate: u32,
}

fn advice(bench: &Bench, seeds: u64, names: &[&str]) {
    let mut passed = [Passed::default(); RUN_SIZES.len()];
    for (part, players) in [("development", &DEVELOPMENT[..]), ("held-out", &HELD_OUT)] {
        for natural in players {
            if names.contains(&part) || names.contains(&natural.name) {
                judge(bench, natural, seeds, &mut passed);
            }
        }
    }
    for (games, passed) in RUN_SIZES.into_iter().zip(passed) {
        println!(
            "{games} games, {} reviews: real {}, best {} (of all twins {}), accurate {}",
            passed.reviews, passed.real, passed.best, passed.best_of_all, passed.accurate
        );
    }
}

/// Measures a player's twins, and holds its reviews to them.
fn judge(bench: &Bench, natural: &Natural, seeds: u64, passed: &mut [Passed]) {
    let player = natural.player(&bench.rules, None);
    let mean = bench.mean(&player, TWIN_GAMES);
    print!("{}: {}. Twins gain", natural.name, shown(mean));
    let mut gains = Vec::new();
    for flaw in natural.flaws() {
        let twin = natural.player(&bench.rules, Some(flaw));
        let gain = less(mean, bench.mean(&twin, TWIN_GAMES));
        print!(" {} {},", flaw.keyword(), shown(gain));
        gains.push((flaw, gain.value));
    }

    let is_one_fix = |flaw: Flaw| !flaw.needs_counting() || !natural.is_beginner();
    let best_of_all = gains.iter().map(|&(_, gain)| gain).fold(0.0, f64::max);
    let single_fixes = gains.iter().filter(|&&(flaw, _)| is_one_fix(flaw));
    let best = single_fixes.map(|&(_, gain)| gain).fold(0.0, f64::max);

    for (games, passed) in RUN_SIZES.into_iter().zip(passed) {
        print!("\n  {games} games:");
        for seed in 1..=seeds {
            passed.reviews += 1;
            let Some(habit) = bench.review(&player, seed, games, false).study.advice else {
                print!(" none,");
                continue;
            };
            let promised = habit.gain.unwrap_or_default().value;
            print!(" {} {promised:.2},", habit.flaw.keyword());
            if let Some(&(_, gain)) = gains
                .iter()
                .find(|&&(flaw, gain)| flaw == habit.flaw && gain > 0.0)
            {
                passed.real += 1;
                passed.best += u32::from(gain >= 0.7 * best);
                passed.best_of_all += u32::from(gain >= 0.7 * best_of_all);
                passed.accurate += u32::from((gain / 1.5..=gain * 1.5).contains(&promised));
            }
        }
    }
    println!();
}

/// A named rule set, or the classic one with this level of `--reveal` or `--touching`.
fn rules_of(word: &str) -> Result<Rules, Box<dyn Error>> {
    if let Ok(reveal) = Reveal::from_keyword(word) {
        return Ok(Rules::classic().with_reveal(reveal));
    }
    if let Ok(touching) = Touching::from_keyword(word) {
        return Ok(Rules::classic().with_touching(touching));
    }
    Ok(RuleSet::from_keyword(word)?.rules())
}

/// Sets each player's summed costs beside its gap to the planner, which is measured on other layouts.
fn costs(
    catalog: &Catalog,
    rules: &Rules,
    [costed, measured]: [u64; 2],
    names: &[&str],
) -> Result<(), Box<dyn Error>> {
    let bench = Bench::new(rules, Reviewer::new(rules, catalog)?.with_costs(catalog)?);
    let planner = bench.mean(&catalog.choose(PLANNER)?.prepare(rules)?, measured);
    for &name in names {
        let mut corpus = DEVELOPMENT.iter().chain(&HELD_OUT);
        let player = match corpus.find(|natural| natural.name == name) {
            Some(natural) => natural.player(rules, None),
            None => catalog.choose(name)?.prepare(rules)?,
        };
        let gap = less(bench.mean(&player, measured), planner);
        let cost = bench
            .review(&player, 1, costed, true)
            .cost
            .unwrap_or_default();
        let miss = less(cost, gap);
        let agrees = miss.value.abs() <= (2.0 * miss.error).max(gap.value.abs() / 4.0);
        let verdict = if agrees { "agree" } else { "DIFFER" };
        println!(
            "{name}: costs {}, gap {}: {verdict}",
            shown(cost),
            shown(gap)
        );
    }
    Ok(())
}

/// A density player before and after it follows the review's recipe.
fn last_shot(bench: &Bench, games: u64) {
    for favours_lattice in [false, true] {
        let player = Player::new(move || Density { favours_lattice });
        let advice = bench.review(&player, 1, 200, false).study.advice;
        let advice = advice.map(|habit| (habit.flaw.keyword(), habit.gain.map(shown)));
        println!("{}; advice: {advice:?}", shown(bench.mean(&player, games)));
    }
}
