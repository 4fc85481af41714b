//! The particle sampler, against exact chances.

use bship_core::{Board, Keyword, Layout, Reveal, Rng, RuleSet, Ship, Touching, View, ViewBuilder};
use bship_solver::{Chances, Cpu, Estimate, NoLayout, Position, Sampler};

use crate::{brute, cases};

fn sample(view: &View, samples: usize, rng: &mut Rng) -> Result<Estimate, NoLayout> {
    Sampler::new(view.rules()).estimate(&Position::of(view), samples, rng)
}

/// For each cell, the share of the layouts in which a ship that passes `is_counted` covers it.
fn shares(board: Board, layouts: &[Layout], is_counted: impl Fn(Ship) -> bool) -> Vec<f64> {
    let mut shares = vec![0.0; board.area()];
    let ships = layouts.iter().flat_map(Layout::ships);
    for ship in ships.filter(|&&ship| is_counted(ship)) {
        for cell in ship.cells() {
            shares[board.index(cell)] += 1.0 / layouts.len() as f64;
        }
    }
    shares
}

fn widest_gap(one: &[f64], other: &[f64]) -> f64 {
    assert_eq!(one.len(), other.len());
    let gaps = one.iter().zip(other).map(|(a, b)| (a - b).abs());
    gaps.fold(0.0, f64::max)
}

#[test]
fn samples_converge_to_the_chances_of_the_worked_cases() {
    let mut rng = brute::rng(1);
    for case in cases::all() {
        let name = &case.name;
        let estimate = sample(&case.view(), 200_000, &mut rng);
        if case.layouts == 0 {
            assert!(estimate.is_err(), "{name}");
            continue;
        }
        let chance = |&count: &u128| count as f64 / case.layouts as f64;
        let exact: Vec<f64> = case.counts.concat().iter().map(chance).collect();
        let gap = widest_gap(estimate.unwrap().any_ship(), &exact);
        assert!(gap < 0.006, "{name}: off by {gap}");
    }
}

#[test]
fn hit_and_free_ships_converge_under_every_touching_rule_and_reveal_level() {
    let mut rng = brute::rng(2);
    for rules in brute::every_rule((5, 4), &[2, 3, 2]) {
        let board = rules.board();
        let mut layouts = brute::all_layouts(&rules);
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let estimate = sample(&view, 40_000, &mut rng).unwrap();
            let is_hit = |ship: Ship| ship.cells().any(|cell| view.hits().contains(cell));
            let mut gap = widest_gap(estimate.any_ship(), &shares(board, &layouts, |_| true));
            gap = gap.max(widest_gap(
                estimate.hit_ships(),
                &shares(board, &layouts, is_hit),
            ));
            for (length, chances) in estimate.free_ships() {
                let is_free = |ship: Ship| ship.length() == length && !is_hit(ship);
                gap = gap.max(widest_gap(chances, &shares(board, &layouts, is_free)));
            }
            assert!(gap < 0.02, "off by {gap} in {view:?}");
        }
    }
}

#[test]
fn resampling_the_covers_leaves_the_chances_as_they_were() {
    // No two hits are in line, so each ship is on one, in far more ways than there are particles.
    let rules = brute::rules((7, 7), &[4, 3, 3, 2, 2], Touching::Any, Reveal::Nothing);
    let mut book = ViewBuilder::new(&rules);
    for cell in ["A3", "B6", "D2", "E5", "G4"] {
        let hit = bship_core::Outcome::Hit;
        let shot = bship_core::announce(cell.parse().unwrap(), hit, bship_core::Detail::None);
        assert!(book.record(shot));
    }
    let view = book.view();

    let is_hit = |ship: &Ship| ship.cells().any(|cell| view.hits().contains(cell));
    let on_hits: Vec<Vec<Ship>> = Position::of(view)
        .ships()
        .iter()
        .map(|placements| placements.iter().filter(is_hit).collect())
        .collect();
    let layouts = brute::fitting(&brute::layouts_on(&rules, &on_hits), view);
    let exact = shares(rules.board(), &layouts, |_| true);

    let estimate = sample(view, 400_000, &mut brute::rng(3)).unwrap();
    let gap = widest_gap(estimate.any_ship(), &exact);
    assert!(gap < 0.006, "off by {gap}");
}

#[test]
fn the_empty_classic_board_has_its_known_chances() {
    let book = ViewBuilder::new(&RuleSet::Classic.rules());
    let estimate = sample(book.view(), 1_000_000, &mut brute::rng(4)).unwrap();
    for (cell, layouts) in [("A1", 2_407_483_864.0), ("E5", 6_428_054_040.0)] {
        let gap = estimate.at(cell.parse().unwrap()) - layouts / 30_093_975_536.0;
        assert!(gap.abs() < 0.002, "{cell} is off by {gap}");
    }
}

#[test]
fn estimates_are_the_same_with_any_instructions() {
    for (side, touching) in [
        (10, Touching::Any),
        (14, Touching::None),
        (20, Touching::Corners),
        (26, Touching::Any),
    ] {
        let rules = brute::rules((side, side), &[5, 4, 3, 3, 2, 2, 1], touching, Reveal::Sunk);
        let samplers = [Cpu::PORTABLE, Cpu::detect()].map(|cpu| Sampler::on(cpu, &rules));
        let views = brute::random_game(&rules, &mut brute::rng(10));
        for view in views.iter().step_by(7) {
            let [portable, wide] = samplers.each_ref().map(|sampler| {
                let mut rng = brute::rng(11);
                let estimate = sampler.estimate(&Position::of(view), 500, &mut rng);
                (estimate.unwrap(), rng.bits())
            });
            assert_eq!(portable, wide, "{view:?}");
        }
    }
}

#[test]
fn one_sample_is_one_whole_layout() {
    let mut rng = brute::rng(5);
    for view in brute::random_game(&RuleSet::Russian.rules(), &mut rng) {
        let estimate = sample(&view, 1, &mut rng).unwrap();
        let chances = estimate.any_ship();
        assert!(chances.iter().all(|&chance| chance == 0.0 || chance == 1.0));
        assert_eq!(chances.iter().sum::<f64>(), 20.0);
        let agrees = |shot: &bship_core::Shot| (estimate.at(shot.cell()) == 1.0) == shot.is_hit();
        assert!(view.shots().iter().all(agrees));
    }
}

#[test]
fn layouts_are_found_all_through_a_game_on_large_and_tight_boards() {
    let mut rng = brute::rng(6);
    let armada = [5, 4, 3, 2].repeat(8);
    for &(reveal, _) in Reveal::ALL {
        for (board, fleet) in [((26, 26), &armada[..]), ((5, 5), &[5, 4, 3, 3, 2])] {
            let rules = brute::rules(board, fleet, Touching::Any, reveal);
            let sampler = Sampler::new(&rules);
            let views = brute::random_game(&rules, &mut rng);
            for view in views.iter().step_by(views.len().div_ceil(12)) {
                let estimate = sampler
                    .estimate(&Position::of(view), 200, &mut rng)
                    .unwrap();
                let cells: f64 = estimate.any_ship().iter().sum();
                assert!((cells - fleet.iter().sum::<usize>() as f64).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn chances_are_sampled_where_counting_is_dear() {
    let book = ViewBuilder::new(&RuleSet::Russian.rules());
    let chances = Chances::of(book.view(), &mut brute::rng(7)).unwrap();
    assert!(!chances.is_exact());
    let cells: f64 = book
        .view()
        .unshot()
        .iter()
        .map(|&cell| chances.at(cell))
        .sum();
    assert!((cells - 20.0).abs() < 1e-6);
    assert_eq!(chances.at("K1".parse().unwrap()), 0.0);
}

#[test]
fn chances_are_counted_where_that_is_cheap() {
    let mut rng = brute::rng(8);
    for case in cases::all() {
        let view = case.view();
        let name = &case.name;
        let Some(chances) = Chances::of(&view, &mut rng) else {
            assert_eq!(case.layouts, 0, "{name}");
            continue;
        };
        assert!(chances.is_exact(), "{name}");
        for (cell, count) in view.rules().board().cells().zip(case.counts.concat()) {
            assert_eq!(
                chances.at(cell),
                count as f64 / case.layouts as f64,
                "{name}"
            );
        }
    }
    let book = ViewBuilder::new(&RuleSet::Classic.rules());
    let chances = Chances::of(book.view(), &mut rng).unwrap();
    assert!(chances.is_exact());
    assert_eq!(chances.likeliest(), "E5".parse().ok());
}

#[test]
fn the_chances_are_exact_once_every_ship_but_one_is_hit_and_the_layouts_are_few() {
    let mut rng = brute::rng(9);
    for rules in brute::every_rule((5, 4), &[2, 3, 2]) {
        let mut layouts = brute::all_layouts(&rules);
        let mut listed = 0;
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            if view.hits().len() > 3 {
                let estimate = sample(&view, 4001, &mut rng).unwrap();
                let exact = shares(rules.board(), &layouts, |_| true);
                assert!(widest_gap(estimate.any_ship(), &exact) < 1e-9, "{view:?}");
                listed += 1;
            }
        }
        assert!(listed > 0);
    }
}
