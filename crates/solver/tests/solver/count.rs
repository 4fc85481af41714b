//! Exact counts, against brute force and known totals.

use std::collections::HashMap;

use bship_core::{
    Cell, Detail, Layout, Outcome, Reveal, RuleSet, Rules, Ship, Touching, View, ViewBuilder,
    announce,
};
use bship_solver::{AMPLE_BUDGET, Counter, Counts, Cpu, Position};

use crate::{brute, cases};

const CLASSIC_FLEET: &[usize] = &[5, 4, 3, 3, 2];

fn count(view: &View, budget: u64) -> Option<Counts> {
    let mut counter = Counter::new(view.rules());
    counter.count(&Position::of(view), budget).cloned()
}

fn empty_board(rules: &Rules) -> View {
    ViewBuilder::new(rules).view().clone()
}

fn by_cell(counts: &Counts, rules: &Rules) -> Vec<u128> {
    rules.board().cells().map(|cell| counts.at(cell)).collect()
}

fn assert_agrees(counts: &Counts, fitting: &[Layout], view: &View) {
    let rules = view.rules();
    let layouts = fitting.len() as u128;
    assert_eq!(counts.layouts(), layouts, "{view:?}");

    let cells = brute::cell_counts(rules.board(), fitting);
    assert_eq!(by_cell(counts, rules), cells, "{view:?}");
    for (weight, count) in counts.cell_weights().into_iter().zip(cells) {
        let total = u128::from(counts.total_weight());
        assert_eq!(u128::from(weight) * layouts, count * total, "{view:?}");
    }

    let mut on_placement = HashMap::new();
    for &ship in fitting.iter().flat_map(Layout::ships) {
        *on_placement.entry(ship).or_insert(0.0) += 1.0;
    }
    for &length in rules.fleet() {
        for ship in Ship::all(rules.board(), length) {
            let expected = on_placement.get(&ship).unwrap_or(&0.0) / layouts as f64;
            assert_eq!(counts.placement_chance(ship), expected, "{ship}: {view:?}");
        }
    }
}

/// Checks both processor paths and both methods at each position of a random game.
fn check_a_game(rules: &Rules, mut layouts: Vec<Layout>, seed: u64) {
    let mut counters = [Cpu::PORTABLE, Cpu::detect()].map(|cpu| Counter::on(cpu, rules));
    for view in brute::random_game(rules, &mut brute::rng(seed)) {
        layouts = brute::fitting(&layouts, &view);
        for counter in &mut counters {
            let counts = counter.count(&Position::of(&view), u64::MAX).unwrap();
            assert_agrees(counts, &layouts, &view);
        }
        assert_eq!(counters[0].steps(), counters[1].steps());
        let swept = counters[1].sweep(&Position::of(&view)).unwrap();
        assert_agrees(swept, &layouts, &view);
    }
}

#[test]
fn counts_agree_with_brute_force_under_every_rule() {
    let games: [((usize, usize), &[usize]); 4] = [
        ((5, 4), &[3, 2, 2]),
        ((3, 5), &[4, 1, 1, 1]),
        ((9, 1), &[2, 1, 1]),
        ((1, 7), &[3, 2]),
    ];
    for (board, fleet) in games {
        for (seed, rules) in brute::every_rule(board, fleet).enumerate() {
            if fleet.len() < 4 || rules.touching() != Touching::None {
                check_a_game(&rules, brute::all_layouts(&rules), seed as u64);
            }
        }
    }
}

#[test]
fn counts_agree_with_brute_force_where_ships_form_rings() {
    let games: [((usize, usize), &[usize]); 4] = [
        ((4, 4), &[4, 3, 3, 2]),
        ((5, 4), &[5, 4, 4, 3]),
        ((3, 4), &[3, 2, 2, 2, 1]),
        ((4, 3), &[2, 2, 2, 2, 2, 2]),
    ];
    for (seed, (board, fleet)) in games.into_iter().enumerate() {
        for reveal in [Reveal::Length, Reveal::Nothing] {
            let rules = brute::rules(board, fleet, Touching::Any, reveal);
            check_a_game(&rules, brute::all_layouts(&rules), seed as u64);
        }
    }
}

#[test]
fn counts_agree_with_brute_force_on_large_boards() {
    let games: [((usize, usize), &[usize], Touching); 5] = [
        ((13, 9), &[13, 12, 9], Touching::Any),
        ((12, 11), &[11, 11], Touching::Corners),
        ((26, 26), &[26, 26], Touching::None),
        ((10, 26), &[26, 26, 26, 25], Touching::Any),
        ((26, 26), &[26, 25], Touching::Any),
    ];
    for (board, fleet, touching) in games {
        let rules = brute::rules(board, fleet, touching, Reveal::Sunk);
        let mut layouts = brute::all_layouts(&rules);
        let views = brute::random_game(&rules, &mut brute::rng(3));
        for view in views.iter().step_by(2).take(12) {
            layouts = brute::fitting(&layouts, view);
            assert_agrees(&count(view, u64::MAX).unwrap(), &layouts, view);
        }
    }
}

/// Brute force cannot list these, but every layout gives exactly one answer to a shot.
#[test]
fn the_layouts_split_between_a_hit_and_a_miss_on_full_size_boards() {
    let games: [((usize, usize), &[usize]); 3] = [
        ((10, 10), CLASSIC_FLEET),
        ((15, 12), &[9, 8, 7, 6]),
        ((26, 26), &[2, 2, 2, 2]),
    ];
    for (board, fleet) in games {
        let rules = brute::rules(board, fleet, Touching::Any, Reveal::Nothing);
        let views = brute::random_game(&rules, &mut brute::rng(4));
        let mut before = count(&views[0], u64::MAX).unwrap();
        for view in views.iter().skip(1).take(30) {
            let after = count(view, u64::MAX).unwrap();
            let shot = view.shots().last().unwrap();
            let hits = before.at(shot.cell());
            let misses = before.layouts() - hits;
            let expected = if shot.is_hit() { hits } else { misses };
            assert_eq!(after.layouts(), expected, "{view:?}");
            before = after;
        }
    }
}

#[test]
fn the_worked_cases_have_their_counts() {
    for case in cases::all() {
        let counts = count(&case.view(), AMPLE_BUDGET).unwrap();
        assert_eq!(counts.layouts(), case.layouts, "{}", case.name);
        if case.layouts > 0 {
            let found = by_cell(&counts, &case.rules());
            assert_eq!(found, case.counts.concat(), "{}", case.name);
        }
    }
}

#[test]
fn empty_boards_have_their_known_counts() {
    let known: [(usize, &[usize], Touching, u128); 11] = [
        (10, CLASSIC_FLEET, Touching::Any, 30_093_975_536),
        (10, CLASSIC_FLEET, Touching::Corners, 5_797_542_752),
        (10, CLASSIC_FLEET, Touching::None, 3_851_502_784),
        (6, CLASSIC_FLEET, Touching::Any, 6_687_136),
        (7, CLASSIC_FLEET, Touching::Any, 124_757_096),
        (8, CLASSIC_FLEET, Touching::Any, 1_142_253_520),
        (9, CLASSIC_FLEET, Touching::Any, 6_788_392_256),
        (11, CLASSIC_FLEET, Touching::Any, 108_166_477_824),
        (10, &[2, 2], Touching::Any, 31_252),
        (10, &[2, 2], Touching::None, 27_904),
        (4, &[3, 2], Touching::Any, 264),
    ];
    for (side, fleet, touching, layouts) in known {
        let rules = brute::rules((side, side), fleet, touching, Reveal::Length);
        let counts = count(&empty_board(&rules), AMPLE_BUDGET).unwrap();
        assert_eq!(counts.layouts(), layouts, "{rules}");
    }

    let classic = count(&empty_board(&RuleSet::Classic.rules()), AMPLE_BUDGET).unwrap();
    assert_eq!(classic.at(Cell::new(0, 0)), 2_407_483_864);
    assert_eq!(classic.at(Cell::new(4, 4)), 6_428_054_040);
}

#[test]
fn a_count_fails_one_step_short_of_its_work_and_the_counter_goes_on() {
    let rules = RuleSet::Classic.rules();
    let mut counter = Counter::new(&rules);
    let position = Position::new(&rules);
    counter.count(&position, u64::MAX).unwrap();
    let steps = counter.steps();
    assert!(counter.count(&position, steps - 1).is_none());
    let counts = counter.count(&position, steps).unwrap();
    assert_eq!(counts.layouts(), 30_093_975_536);
}

#[test]
fn the_russian_fleet_is_too_costly_at_first_and_cheap_at_the_end() {
    let views = brute::random_game(&RuleSet::Russian.rules(), &mut brute::rng(5));
    assert!(count(&views[0], AMPLE_BUDGET).is_none());
    let last = count(views.last().unwrap(), 100_000).unwrap();
    assert_eq!(last.layouts(), 2 * 6 * 24);
}

#[test]
fn a_sweep_counts_the_empty_russian_board() {
    let rules = Rules::russian();
    let mut counter = Counter::new(&rules);
    let counts = counter.sweep(&Position::new(&rules)).unwrap();
    assert_eq!(counts.layouts(), 1_855_545_978_831_780 * (2 * 6 * 24));
    assert_eq!(
        by_cell(counts, &rules).iter().sum::<u128>(),
        20 * counts.layouts()
    );
}

#[test]
fn a_count_too_large_to_hold_is_refused() {
    let boats = |columns| brute::rules((columns, 2), &[1; 32], Touching::Any, Reveal::Sunk);
    let orders: u128 = (1..=32).product();
    let fits = count(&empty_board(&boats(17)), u64::MAX).unwrap();
    assert_eq!(fits.layouts(), orders * 561);
    assert!(count(&empty_board(&boats(18)), u64::MAX).is_none());
}

#[test]
fn taking_out_the_layouts_of_a_miss_leaves_those_of_a_hit() {
    let rules = brute::rules((5, 4), &[3, 2, 2], Touching::Any, Reveal::Length);
    let after = |outcome| {
        let mut book = ViewBuilder::new(&rules);
        assert!(book.record(announce(Cell::new(1, 2), outcome, Detail::None)));
        book.view().clone()
    };
    let mut counts = count(&empty_board(&rules), u64::MAX).unwrap();
    counts.subtract(&count(&after(Outcome::Miss), u64::MAX).unwrap());
    let hit = after(Outcome::Hit);
    let fitting = brute::fitting(&brute::all_layouts(&rules), &hit);
    assert_agrees(&counts, &fitting, &hit);
}
