//! The simple strategies never play worse for being told more.

use bship_core::{Cell, CellSet, Layout, Role, RuleSet, Shot, ViewBuilder};
use bship_strategies::Deductions;

use crate::support::{Fixture, all_layouts, catalog, rules};

const SIMPLE: [&str; 3] = ["adjacency-tactics", "parity-hunt", "density"];

fn mean_shots(label: &str, rules_text: &str, games: u64) -> f64 {
    let mut fixture = Fixture::new(label, &rules(rules_text)).unwrap();
    fixture.mean_shots(games)
}

#[test]
fn sinkings_of_untold_length_cost_little_and_lead_to_no_long_game() {
    const GAMES: u64 = 20_000;
    let rules = rules("10x10 5,4,3,3,2 any sunk alternate");
    for (label, max_mean) in [("density", 45.1), ("parity-hunt", 50.5)] {
        let mut fixture = Fixture::new(label, &rules).unwrap();
        let mut total = 0;
        for number in 1..=GAMES {
            let shots = fixture.play(number).view().shots().len();
            assert!(shots <= 80, "{label} needs {shots} shots in game {number}");
            total += shots;
        }
        let mean = total as f64 / GAMES as f64;
        assert!(mean <= max_mean, "{label} needs {mean} shots");
    }
}

#[test]
fn more_information_costs_no_shots() {
    // Each level tells all that the one before it does.
    let levels = ["nothing", "sunk", "length", "every-hit"];
    for (setup, turns) in [
        ("8x7 4,3,3,2 any", "alternate"),
        ("8x7 4,3,3,2 any", "salvo"),
        ("6x6 4,3,3,2,2 any", "alternate"),
        ("8x7 4,3,3,2 none", "salvo"),
    ] {
        for label in SIMPLE {
            let means =
                levels.map(|level| mean_shots(label, &format!("{setup} {level} {turns}"), 1000));
            assert!(
                means.is_sorted_by(|less, more| *more < less + 0.4),
                "{label} on {setup} {turns}: {means:?}"
            );
        }
    }
}

#[test]
fn the_named_rule_sets_keep_the_first_revision() {
    let catalog = catalog();
    let ambiguous = ["6x6 3,2 any sunk alternate", "6x6 3,2 none every-hit salvo"];
    let crowded = [
        "10x10 5,4,4,3,3,3,2,2,2,2 none length alternate",
        "9x9 3,3,3,3 any cells salvo",
    ];
    for (labels, revised_rules) in [
        (SIMPLE, ambiguous),
        (["planner", "guarded", "adaptive"], crowded),
    ] {
        for label in labels {
            let choice = catalog.choose_as(Role::Strategy, label).unwrap();
            for set in [RuleSet::Classic, RuleSet::Russian, RuleSet::Salvo] {
                assert_eq!(choice.revision(&set.rules()), 1, "{label}");
            }
            for text in revised_rules {
                assert_eq!(choice.revision(&rules(text)), 2, "{label} on {text}");
            }
        }
    }
}

/// The cells of the layout's ships that are hit all over.
fn sunk_cells(layout: &Layout, hits: &CellSet) -> Vec<Cell> {
    let mut cells = Vec::new();
    for ship in layout.ships() {
        if ship.cells().all(|cell| hits.contains(cell)) {
            cells.extend(ship.cells());
        }
    }
    cells.sort();
    cells
}

/// Whether the layout gives this answer to the latest shot. `hits` includes that shot.
fn gives_answer(layout: &Layout, shot: Shot, hits: &CellSet) -> bool {
    let is_hit = layout.ships().iter().any(|ship| ship.covers(shot.cell()));
    is_hit == shot.is_hit() && sunk_cells(layout, hits).contains(&shot.cell()) == shot.is_sunk()
}

#[test]
fn the_reading_of_the_sinkings_agrees_with_the_layouts_that_fit() {
    let rules = rules("5x4 4,3,2 any sunk alternate");
    let layouts = all_layouts(&rules);
    let mut fixture = Fixture::new("random", &rules).unwrap();
    let mut revisions_by_misses = 0;
    for number in 1..=200 {
        let mut fitting: Vec<&Layout> = layouts.iter().collect();
        let mut builder = ViewBuilder::new(&rules);
        let mut deductions = Deductions::new(&rules);
        let mut afloat = rules.fleet().len();
        for &shot in fixture.play(number).view().shots() {
            assert!(builder.record(shot));
            let view = builder.view();
            let hits = view.hits();
            assert_eq!(deductions.read_next(view), Some(shot));
            fitting.retain(|layout| gives_answer(layout, shot, hits));
            afloat -= usize::from(shot.is_sunk());
            revisions_by_misses += usize::from(!shot.is_hit() && deductions.was_revised());

            let mut closed: Vec<Cell> = hits.iter().collect();
            closed.retain(|&hit| !deductions.is_open(hit));
            closed.sort();
            let readings: Vec<_> = fitting
                .iter()
                .map(|layout| sunk_cells(layout, hits))
                .collect();
            assert!(
                readings.iter().all(|cells| cells.len() <= closed.len()),
                "another reading explains more in {view:?}"
            );
            // With more ships afloat, a reading may stand although they do not all find room.
            assert!(afloat > 1 || readings.contains(&closed), "{view:?}");
        }
    }
    assert!(revisions_by_misses > 0);
}
