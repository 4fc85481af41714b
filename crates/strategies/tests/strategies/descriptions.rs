//! The simple strategies against slow and obvious readings of their descriptions.

use std::collections::BTreeSet;

use bship_core::{Cell, Game, Ship, View, ViewBuilder, parse_shot_log};

use crate::support::{CLASSIC, Fixture, catalog, rules};

/// Every cell that a fresh strategy may shoot after a log, in reading order.
fn next_shots(label: &str, rules_text: &str, log: &str) -> String {
    let rules = rules(rules_text);
    let fixture = Fixture::new(label, &rules).unwrap();
    let mut book = ViewBuilder::new(&rules);
    let log = parse_shot_log(&rules, &log.replace(", ", "\n")).unwrap();
    for logged in log.shots {
        assert!(book.record(logged.shot));
    }

    let mut cells = BTreeSet::new();
    for number in 1..=100 {
        let mut shooter = fixture
            .player
            .shooter(fixture.streams.game(number))
            .unwrap();
        cells.insert(shooter.shoot(book.view()).unwrap());
    }
    let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
    names.join(" ")
}

/// Calls `check` with each view of a game and the cell that was shot next.
fn for_each_choice(game: &Game, mut check: impl FnMut(&View, Cell)) {
    let mut book = ViewBuilder::new(game.view().rules());
    for &shot in game.view().shots() {
        check(book.view(), shot.cell());
        assert!(book.record(shot));
    }
}

/// Under reveal `cells`: the lengths afloat, and the hits that are on no sunk ship.
fn afloat_and_open(view: &View) -> (Vec<usize>, Vec<Cell>) {
    let mut afloat = view.rules().fleet().to_vec();
    let mut open = view.hits().clone();
    for ship in view.shots().iter().filter_map(|shot| shot.sunk_ship()) {
        let index = afloat.iter().position(|&length| length == ship.length());
        afloat.remove(index.unwrap());
        for cell in ship.cells() {
            open.remove(cell);
        }
    }
    (afloat, open.iter().collect())
}

#[test]
fn the_tactics_try_the_neighbours_then_the_line_then_the_unexplained_hits() {
    for label in ["adjacency-tactics", "parity-hunt"] {
        for (log, next) in [
            ("E5 hit", "E4 D5 F5 E6"),
            ("J1 hit", "I1 J2"),
            ("A10 hit, B10 miss", "A9"),
            ("E5 hit, F5 hit, D5 miss", "G5"),
            ("E5 hit, E6 hit, E7 miss", "E4"),
            (
                "E5 hit, F5 hit, D5 miss, G5 miss, F4 miss, F6 miss",
                "E4 E6",
            ),
            ("E5 hit, F5 hit, G5 sunk 2", "E4 D5 E6"),
            (
                "C2 hit, B3 hit, B2 sunk 2, C1 miss, C3 miss, D2 miss",
                "A3 B4",
            ),
        ] {
            assert_eq!(next_shots(label, CLASSIC, log), next, "{label} after {log}");
        }
    }
}

#[test]
fn the_tactics_use_what_the_rules_give_away() {
    let named = "10x10 5,4,3,3,2 any every-hit alternate";
    assert_eq!(
        next_shots("hunt", named, "E5 hit ship1, F5 hit ship2"),
        "E4 D5 E6"
    );
    let log = "E5 hit ship5, F5 hit ship2, E4 sunk ship5";
    assert_eq!(next_shots("hunt", named, log), "F4 G5 F6");
    let apart = "4x3 2,1 corners nothing alternate";
    assert_eq!(
        next_shots("hunt", apart, "A1 hit, B1 hit, C1 miss"),
        "D1 C2 D2 A3 B3 C3 D3"
    );
}

#[test]
fn without_memory_a_sinking_ends_the_chase() {
    let next = next_shots("hunt:memory=off", CLASSIC, "E5 hit, F5 hit, G5 sunk 2");
    assert!(next.split(' ').count() > 40, "{next}");
}

#[test]
fn parity_hunts_on_the_emptiest_lattice_of_the_smallest_ship() {
    for text in [
        "10x10 5,4,3,3,2 any cells alternate",
        "13x26 6,5,4 any cells alternate",
    ] {
        let mut fixture = Fixture::new("parity-hunt", &rules(text)).unwrap();
        for number in 1..=20 {
            for_each_choice(fixture.play(number), |view, shot| {
                let (afloat, open) = afloat_and_open(view);
                let length = *afloat.iter().min().unwrap() as isize;
                let offset = |cell: Cell, slant: isize| {
                    (cell.row() as isize + slant * cell.column() as isize).rem_euclid(length)
                };
                let unshot = |slant, wanted| {
                    view.unshot()
                        .iter()
                        .filter(|&&cell| offset(cell, slant) == wanted)
                        .count()
                };
                let fewest = (0..length)
                    .flat_map(|wanted| [1, -1].map(|slant| unshot(slant, wanted)))
                    .min();
                let shot_on = [1, -1].map(|slant| unshot(slant, offset(shot, slant)));
                assert!(
                    !open.is_empty() || shot_on.contains(&fewest.unwrap()),
                    "{shot} in {view:?}"
                );
            });
        }
    }
}

#[test]
fn density_shoots_the_cell_with_the_heaviest_placements() {
    for board_and_fleet in ["10x10 5,4,3,3,2", "9x6 4,2,2,1", "11x15 7,5,3,3"] {
        let mut fixture = Fixture::new(
            "density",
            &rules(&format!("{board_and_fleet} any cells alternate")),
        )
        .unwrap();
        for number in 1..=6 {
            for_each_choice(fixture.play(number), |view, shot| {
                let (afloat, open) = afloat_and_open(view);
                let mut weights = [[0; 26]; 26];
                for ship in afloat
                    .iter()
                    .flat_map(|&length| Ship::all(view.rules().board(), length))
                {
                    let hits = ship.cells().filter(|cell| open.contains(cell)).count();
                    let unshot = ship.cells().filter(|&cell| view.is_unshot(cell));
                    if hits + unshot.clone().count() == ship.length() {
                        let weight = 30u32.pow(hits.min(3) as u32);
                        for cell in unshot {
                            weights[cell.row()][cell.column()] += weight;
                        }
                    }
                }
                let heaviest = *weights.as_flattened().iter().max().unwrap();
                assert_eq!(
                    weights[shot.row()][shot.column()],
                    heaviest,
                    "{shot} in {view:?}"
                );
            });
        }
    }
}

#[test]
fn density_chooses_the_same_whatever_games_have_filled_its_opening_book() {
    for text in [
        CLASSIC,
        "10x10 5,4,3,3,2 any every-hit alternate",
        "10x10 5,4,3,3,2 any nothing alternate",
        "7x6 4,3,2 none sunk alternate",
        "7x6 4,3,2 any length salvo",
    ] {
        let rules = rules(text);
        let mut seasoned = Fixture::new("density", &rules).unwrap();
        let mut other = Fixture::new("adjacency-tactics", &rules).unwrap();
        seasoned.mean_shots(3000);

        for number in 3001..=3020 {
            let mut fresh = Fixture::new("density", &rules).unwrap();
            assert_eq!(
                seasoned.play(number).view().shots(),
                fresh.play(number).view().shots(),
                "{text}"
            );

            // Another player's shots must not be taken for the book's.
            let fresh = Fixture::new("density", &rules).unwrap();
            let mut advisers = [&seasoned, &fresh].map(|fixture| {
                fixture
                    .player
                    .shooter(fixture.streams.game(number))
                    .unwrap()
            });
            for_each_choice(other.play(number), |view, _| {
                let [one, other] = advisers.each_mut().map(|adviser| adviser.shoot(view));
                assert_eq!(one, other, "{view:?}");
            });
        }
    }
}

#[test]
fn the_means_on_the_classic_rules_are_the_known_ones() {
    for (label, games, means) in [
        ("random", 20_000, 95.28..95.5),
        ("adjacency-tactics:memory=off", 20_000, 63.0..66.0),
        ("adjacency-tactics", 20_000, 59.2..60.1),
        ("parity-hunt", 20_000, 49.3..50.2),
        ("density", 20_000, 44.1..44.6),
        ("monte-carlo", 200, 43.0..46.5),
    ] {
        let mean = Fixture::new(label, &rules(CLASSIC))
            .unwrap()
            .mean_shots(games);
        assert!(means.contains(&mean), "{label} needs {mean} shots");
    }
}

#[test]
fn the_short_names_lead_to_the_strategies() {
    for (alias, name) in [
        ("adjacency", "adjacency-tactics"),
        ("hunt", "adjacency-tactics"),
        ("parity", "parity-hunt"),
        ("mc", "monte-carlo"),
    ] {
        assert_eq!(catalog().choose(alias).unwrap().label(), name);
    }
}
