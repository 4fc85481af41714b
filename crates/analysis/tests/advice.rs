//! The advice for some players of the corpus, beside what their twins gain. The example
//! `review_figures` has the long version.

#[path = "../examples/review_figures/bench.rs"]
mod bench;
#[expect(dead_code, reason = "the held-out players are only for the example")]
#[path = "../examples/review_figures/corpus/mod.rs"]
mod corpus;

use bship_analysis::{Flaw, Reviewer};
use bship_core::{Catalog, Reveal, Rules};

use bench::Bench;

fn catalog() -> Catalog {
    Catalog::new(bship_strategies::entries())
}

fn classic_bench() -> Bench {
    let rules = Rules::classic();
    Bench::new(&rules, Reviewer::new(&rules, &catalog()).unwrap())
}

#[test]
fn the_promised_gain_is_that_of_the_twin() {
    let bench = classic_bench();
    for (name, flaw) in [
        ("blind", Flaw::LeavesAShip),
        ("one-way", Flaw::OneEnd),
        ("scanner", Flaw::RoundASunkShip),
        ("careful", Flaw::NoParity),
        ("stale-heat", Flaw::CountsSunkShips),
    ] {
        let natural = corpus::DEVELOPMENT
            .iter()
            .find(|natural| natural.name == name)
            .unwrap();
        let player = natural.player(&bench.rules, None);
        let advice = bench.review(&player, 11, 20, false).study.advice.unwrap();
        assert_eq!(advice.flaw, flaw, "{name}");

        let twin = natural.player(&bench.rules, Some(flaw));
        let gain = bench.mean(&player, 150).value - bench.mean(&twin, 150).value;
        let promised = advice.gain.unwrap().value;
        assert!(
            (gain / 1.5..gain * 1.5).contains(&promised),
            "{name}: {promised} for {gain}"
        );
    }
}

#[test]
fn the_planner_gets_no_advice() {
    let bench = classic_bench();
    let planner = catalog()
        .choose("planner")
        .unwrap()
        .prepare(&bench.rules)
        .unwrap();
    for seed in 1..=3 {
        assert!(
            bench
                .review(&planner, seed, 20, false)
                .study
                .advice
                .is_none()
        );
    }
}

/// The standard error of the measured gaps, where they are small enough for it to matter.
const GAP_ERROR: f64 = 0.02;

/// Holds each strategy's summed costs to its gap, within a quarter of that or three standard errors. With
/// two, one of these dozen checks would often fail by chance.
fn check_costs(rules: &Rules, games: u64, gaps: &[(&str, f64)]) {
    let bench = Bench::new(rules, Reviewer::new(rules, &catalog()).unwrap());
    for &(strategy, gap) in gaps {
        let player = catalog().choose(strategy).unwrap().prepare(rules).unwrap();
        let cost = bench.review(&player, 2, games, true).cost.unwrap();
        let allowed = (gap.abs() / 4.0).max(3.0 * cost.error.hypot(GAP_ERROR));
        assert!(
            (cost.value - gap).abs() <= allowed,
            "{strategy}: {cost:?} for {gap}"
        );
    }
}

// The gaps in these tests were measured on far more games: see `docs/performance.md` and `docs/review.md`.

#[test]
fn costs_add_up_to_the_gap_to_the_planner() {
    let gaps = [
        ("density", 0.53),
        ("exact", 0.66),
        ("guarded", 1.55),
        ("planner:effort=deep", -0.31),
    ];
    check_costs(&Rules::classic(), 30, &gaps);
}

#[test]
fn costs_add_up_for_strategies_that_the_guess_was_not_fitted_to() {
    let gaps = [
        ("planner:effort=quick", -0.01),
        ("monte-carlo", 0.87),
        ("adjacency-tactics:memory=off", 20.16),
    ];
    check_costs(&Rules::classic(), 30, &gaps);
}

#[test]
fn costs_add_up_where_a_sinking_does_not_tell_the_length() {
    let rules = Rules::classic().with_reveal(Reveal::Sunk);
    check_costs(
        &rules,
        30,
        &[
            ("density", 0.54),
            ("planner:effort=quick", 0.02),
            ("parity-hunt", 5.7),
        ],
    );
}

#[test]
fn costs_add_up_under_the_russian_rules() {
    check_costs(
        &Rules::russian(),
        8,
        &[("density", 1.83), ("parity-hunt", 3.63)],
    );
}
