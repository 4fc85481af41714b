//! Chances under a habit, against weighted brute force.

use bship_core::{Direction, Layout, RandomPlacement, RandomPlacer, Reveal, Rules, Ship, Touching};
use bship_solver::{Contact, Habit, Position};

use crate::brute;

const CONTACT: Contact = Contact {
    side: 0.3,
    corner: 2.0,
};

/// A preference for ships that lie to the right and run down.
fn liking(ship: Ship) -> f32 {
    let by_direction = if ship.direction() == Direction::Down {
        3.0
    } else {
        1.0
    };
    (1 + ship.start().column()) as f32 * by_direction
}

/// The factor for two ships, from the least squared distance between their cells.
fn contact_factor(one: Ship, other: Ship) -> f32 {
    let mut least = usize::MAX;
    for a in one.cells() {
        for b in other.cells() {
            let squared = a.row().abs_diff(b.row()).pow(2) + a.column().abs_diff(b.column()).pow(2);
            least = least.min(squared);
        }
    }
    match least {
        1 => CONTACT.side,
        2 => CONTACT.corner,
        _ => 1.0,
    }
}

fn weight(layout: &Layout) -> f64 {
    let ships = layout.ships();
    let mut weight = 1.0;
    for (index, &ship) in ships.iter().enumerate() {
        weight *= f64::from(liking(ship));
        for &other in &ships[..index] {
            weight *= f64::from(contact_factor(ship, other));
        }
    }
    weight
}

/// The largest error of a cell's chance, if the layouts are all that fit.
fn widest_gap(rules: &Rules, chances: &[f32], layouts: &[Layout]) -> f64 {
    let total: f64 = layouts.iter().map(weight).sum();
    let mut exact = vec![0.0; chances.len()];
    for layout in layouts {
        let share = weight(layout) / total;
        for cell in layout.ships().iter().flat_map(|ship| ship.cells()) {
            exact[rules.board().index(cell)] += share;
        }
    }

    chances
        .iter()
        .zip(exact)
        .map(|(&chance, exact)| (f64::from(chance) - exact).abs())
        .fold(0.0, f64::max)
}

#[test]
fn sampled_chances_converge_and_quick_ones_are_exact_with_one_free_ship() {
    let mut rng = brute::rng(1);
    let mut exact = 0;
    for rules in brute::every_rule((5, 4), &[2, 3, 2]) {
        let habit = Habit::new(&rules, CONTACT, liking);
        let mut layouts = brute::all_layouts(&rules);
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let position = Position::of(&view);
            let sampled = habit.sampled_chances(&position, 10_000, &mut rng).unwrap();
            let gap = widest_gap(&rules, &sampled.cells(20), &layouts);
            assert!(gap < 0.04, "off by {gap} in {view:?}");
            if view.hits().len() > 3 {
                let quick = habit.chances(&position).unwrap();
                let gap = widest_gap(&rules, &quick.cells(20), &layouts);
                assert!(gap < 1e-4, "off by {gap} in {view:?}");
                exact += 1;
            }
        }
    }
    assert!(exact > 15);
}

#[test]
fn a_fit_finds_that_ships_are_spaced() {
    let rules = brute::rules((8, 8), &[4, 3, 2], Touching::Any, Reveal::Length);
    let placer = RandomPlacer::new(&rules, RandomPlacement::Spaced).unwrap();
    let mut rng = brute::rng(2);
    let seen: Vec<Layout> = (0..20_000).map(|_| placer.draw(&mut rng)).collect();
    let habit = Habit::fit(&rules, &seen);

    let spaced = rules.with_touching(Touching::None);
    let apart = (0..1000)
        .filter_map(|_| habit.draw(&[], &mut rng))
        .filter(|fleet| Layout::new(&spaced, fleet.ships()).is_ok())
        .count();
    assert!(apart > 980, "{apart}");
}
