//! The advice for some players of the corpus, beside what their twins gain. The example
//! `review_figures` has the long version.

#[path = "../examples/review_figures/bench.rs"]
mod bench;
#[expect(dead_code, reason = "the held-out players are only for the example")]
#[path = "../examples/review_figures/corpus/mod.rs"]
mod corpus;

use bship_analysis::{Flaw, Reviewer};
use bship_core::{Catalog, Rules};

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

#[test]
fn costs_add_up_to_the_gap_to_the_planner() {
    // The gaps are those of `docs/performance.md`.
    for (rules, strategy, games, gap) in [
        (Rules::classic(), "density", 30, 0.53),
        (Rules::classic(), "guarded", 30, 1.55),
        (Rules::russian(), "parity-hunt", 8, 3.8),
    ] {
        let bench = Bench::new(&rules, Reviewer::new(&rules, &catalog()).unwrap());
        let player = catalog().choose(strategy).unwrap().prepare(&rules).unwrap();
        let (low, high) = bench.review(&player, 2, games, true).cost.unwrap().range();
        assert!(
            low > 0.0 && low < gap && gap < high,
            "{strategy}: {low} to {high}"
        );
    }
}
