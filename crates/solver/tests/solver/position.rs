//! What a position allows, against replays of every layout.

use bship_core::{Layout, View};
use bship_solver::Position;

use crate::{brute, cases};

/// Those of the layouts that the position's sets of placements allow.
fn allowed(layouts: &[Layout], view: &View) -> Vec<Layout> {
    let position = Position::of(view);
    let fits = |layout: &&Layout| {
        let ships = layout.ships();
        let mut placed = position.ships().iter().zip(ships);
        let is_covered = |hit| ships.iter().any(|ship| ship.covers(hit));
        placed.all(|(possible, &ship)| possible.contains(ship))
            && position.hits().iter().all(is_covered)
    };
    layouts.iter().filter(fits).copied().collect()
}

#[test]
fn placements_judged_alone_allow_exactly_the_layouts_that_replay() {
    let mut rng = brute::rng(1);
    for rules in brute::every_rule((5, 3), &[2, 2, 1]) {
        let mut layouts = brute::all_layouts(&rules);
        for view in brute::random_game(&rules, &mut rng) {
            let fitting = brute::fitting(&layouts, &view);
            assert_eq!(allowed(&layouts, &view), fitting, "{view:?}");
            layouts = fitting;
        }
    }
}

#[test]
fn a_length_is_all_sunk_only_if_no_layout_has_such_a_ship_afloat() {
    let mut rng = brute::rng(2);
    let mut sunk_lengths = 0;
    for rules in brute::every_rule((5, 3), &[2, 2, 1]) {
        let mut layouts = brute::all_layouts(&rules);
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let position = Position::of(&view);
            for ship in layouts.iter().flat_map(Layout::ships) {
                if position.are_all_sunk(ship.length()) {
                    sunk_lengths += 1;
                    assert!(ship.cells().all(|cell| view.hits().contains(cell)));
                }
            }
        }
    }
    assert!(sunk_lengths > 0);
}

#[test]
fn the_worked_cases_have_their_layouts() {
    for case in cases::all() {
        let rules = case.rules();
        let name = &case.name;
        let layouts = brute::all_layouts(&rules);
        let fitting = allowed(&layouts, &case.view());
        assert_eq!(fitting.len() as u128, case.layouts, "{name}");
        match case.impossible_line {
            None => {
                let counts = brute::cell_counts(rules.board(), &fitting);
                assert_eq!(counts, case.counts.concat(), "{name}");
            }
            Some(line) => {
                let none_after = |shots| allowed(&layouts, &case.view_after(shots)).is_empty();
                assert!(none_after(line) && !none_after(line - 1), "{name}");
            }
        }
    }
}
