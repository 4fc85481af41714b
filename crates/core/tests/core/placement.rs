use std::collections::HashMap;

use bship_core::{
    Board, Catalog, Layout, PlacementTable, RandomPlacement, RandomPlacer, Role, RuleSet, Rules,
    Setup, Ship, Streams, Touching, conflict,
};

use crate::support::{all_layouts, random_rules, rules, too_near};

fn draws(rules: &Rules, placement: RandomPlacement, count: u64) -> impl Iterator<Item = Layout> {
    let placer = RandomPlacer::new(rules, placement).unwrap();
    let streams = Streams::layouts(1);
    (1..=count).map(move |game| placer.draw(&mut streams.game(game)))
}

/// Draws each legal layout `expected` times on average, and applies a chi-squared test to the counts.
fn assert_uniform(rules: &Rules, placement: RandomPlacement, legal: Vec<Vec<Ship>>, expected: u64) {
    let mut counts: HashMap<Vec<Ship>, f64> = legal.into_iter().map(|ships| (ships, 0.0)).collect();
    for layout in draws(rules, placement, expected * counts.len() as u64) {
        *counts.get_mut(layout.ships()).expect("a legal layout") += 1.0;
    }

    let expected = expected as f64;
    let chi_squared: f64 = counts
        .values()
        .map(|count| (count - expected).powi(2) / expected)
        .sum();
    let freedom = counts.len() as f64 - 1.0;
    assert!(
        chi_squared < freedom + 4.5 * (2.0 * freedom).sqrt(),
        "{rules}: {chi_squared}"
    );
}

#[test]
fn small_boards_have_the_known_numbers_of_layouts() {
    for (side, fleet, touching, known) in [
        (4, [3, 2], Touching::Any, 264),
        (4, [3, 2], Touching::Corners, 120),
        (4, [3, 2], Touching::None, 104),
        (10, [2, 2], Touching::Any, 31_252),
        (10, [2, 2], Touching::None, 27_904),
    ] {
        let rules = rules(side, side, &fleet, touching);
        let places = |ship: usize| Ship::all(rules.board(), fleet[ship]);
        let pairs = places(0).flat_map(|one| places(1).map(move |other| [one, other]));
        let legal = pairs.filter(|ships| Layout::new(&rules, ships).is_ok());
        assert_eq!(legal.count(), known);
        assert_eq!(all_layouts(&rules).len(), known);
    }
}

#[test]
fn a_ship_of_one_cell_has_one_place_for_each_cell() {
    assert_eq!(Ship::all(Board::new(3, 2).unwrap(), 1).count(), 6);
}

#[test]
fn conflicts_are_those_of_the_cells() {
    let board = Board::new(6, 5).unwrap();
    for touching in [Touching::Any, Touching::Corners, Touching::None] {
        let mut placements = Vec::new();
        for length in 1..=4 {
            let table = PlacementTable::<1>::new(board, touching, length);
            assert!(Ship::all(board, length).eq(table.ships.clone()));
            placements.extend(table.iter());
        }

        for &(one, one_mask) in &placements {
            for &(other, other_mask) in &placements {
                let expected = too_near(one, other, touching);
                assert_eq!(conflict(one, other, touching), expected);
                assert_eq!(one_mask.body.meets(&other_mask.zone), expected);
            }
        }
    }
}

#[test]
fn every_placement_draws_legal_layouts_in_fleet_order() {
    let mut rng = Streams::players(2).game(1);
    for _ in 0..150 {
        let (rules, placer) = random_rules(&mut rng);
        for _ in 0..20 {
            let layout = placer.draw(&mut rng);
            assert_eq!(Layout::new(&rules, layout.ships()), Ok(layout), "{rules}");
        }
    }
}

#[test]
fn uniform_gives_every_layout_the_same_chance_on_tight_boards_too() {
    for rules in [
        rules(4, 4, &[3, 2], Touching::Any),
        rules(3, 3, &[2, 3, 2, 2], Touching::Any),
        rules(5, 3, &[1, 3, 2, 1], Touching::Corners),
        rules(5, 4, &[3, 2, 1, 1], Touching::None),
    ] {
        assert_uniform(&rules, RandomPlacement::Uniform, all_layouts(&rules), 100);
    }
}

#[test]
fn spaced_is_uniform_among_the_layouts_in_which_no_ships_touch() {
    let rules = rules(26, 5, &[25, 24], Touching::Any);
    let legal = all_layouts(&rules.clone().with_touching(Touching::None));
    assert_uniform(&rules, RandomPlacement::Spaced, legal, 100);
}

#[test]
fn tight_fleets_are_exactly_uniform_too() {
    let catalog = Catalog::new([]);
    let uniform = catalog.choose_as(Role::Placer, "uniform").unwrap();
    assert_eq!(uniform.revision(&RuleSet::Classic.rules()), 1);
    for rules in [
        rules(4, 3, &[3, 2, 2, 3, 1, 1], Touching::Any),
        rules(5, 5, &[1, 3, 2, 1, 3, 1], Touching::None),
        rules(4, 7, &[2, 4, 1, 1, 3, 1], Touching::None),
    ] {
        assert_eq!(uniform.revision(&rules), 2, "{rules} are not tight");
        let legal = all_layouts(&rules);
        assert!(legal.len() > 21, "{rules} have too few layouts to test");
        assert_uniform(&rules, RandomPlacement::Uniform, legal, 20);
    }
}

#[test]
fn sequential_has_the_bias_that_uniform_lacks() {
    let rules = rules(5, 1, &[2, 2], Touching::Any);
    let third = 1.0 / 3.0;
    for (placement, shares) in [
        (RandomPlacement::Uniform, [third; 3]),
        (RandomPlacement::Sequential, [0.375, 0.25, 0.375]),
    ] {
        // The three pictures differ in their one cell of water: A1, C1 or E1.
        let mut water = [0.0_f64; 3];
        for layout in draws(&rules, placement, 40_000) {
            let is_water = |&cell: &_| !layout.ships().iter().any(|ship| ship.covers(cell));
            water[rules.board().cells().find(is_water).unwrap().column() / 2] += 1.0 / 40_000.0;
        }
        for (seen, expected) in water.iter().zip(shares) {
            assert!((seen - expected).abs() < 0.01, "{water:?}");
        }
    }
}

#[test]
fn edges_puts_as_many_cells_on_the_border_as_people_do() {
    let rules = RuleSet::Classic.rules();
    for (placement, expected) in [
        (RandomPlacement::Uniform, 0.294),
        (RandomPlacement::Edges, 0.39),
    ] {
        let mut on_border = 0;
        for layout in draws(&rules, placement, 20_000) {
            let cells = layout.ships().iter().flat_map(|ship| ship.cells());
            on_border += cells
                .filter(|&cell| rules.board().neighbours(cell).count() < 4)
                .count();
        }
        let share = on_border as f64 / (17.0 * 20_000.0);
        assert!((share - expected).abs() < 0.008, "{placement:?}: {share}");
    }
}

#[test]
fn the_classic_fleet_fits_five_by_five() {
    let rules = rules(5, 5, &[5, 4, 3, 3, 2], Touching::Any);
    assert!(
        draws(&rules, RandomPlacement::Uniform, 20)
            .all(|one| Layout::new(&rules, one.ships()).is_ok())
    );
}

#[test]
fn a_fleet_that_cannot_be_packed_or_hardly_ever_drawn_is_refused() {
    let refusal = |rules: Rules, placement| {
        RandomPlacer::new(&rules, placement)
            .err()
            .unwrap()
            .to_string()
    };
    for placement in [
        RandomPlacement::Uniform,
        RandomPlacement::Sequential,
        RandomPlacement::Edges,
    ] {
        assert!(
            refusal(rules(3, 3, &[3, 3, 3], Touching::None), placement).contains("not be placed")
        );
    }
    assert!(
        refusal(
            rules(3, 3, &[3, 3, 3], Touching::Any),
            RandomPlacement::Spaced
        )
        .contains("spaced")
    );
    // 2 × 10! of 20^10 draws are legal with ten, which is 7 in ten million; with twelve it is 0.3.
    assert!(
        RandomPlacer::new(
            &rules(10, 10, &[10; 10], Touching::Any),
            RandomPlacement::Uniform
        )
        .is_ok()
    );
    let full = rules(12, 12, &[12; 12], Touching::Any);
    assert!(RandomPlacer::new(&full, RandomPlacement::Sequential).is_ok());
    assert!(refusal(full, RandomPlacement::Uniform).ends_with(
        "one draw in ten million on a 12x12 board with touching any; \
         try `placement` sequential or `layouts`, or change `fleet` or `board`"
    ));
}

#[test]
fn impossible_fleets_are_named() {
    let refusal = |fleet: Vec<usize>| {
        let setup = Setup {
            board: Board::new(4, 4).unwrap(),
            fleet,
            ..RuleSet::Classic.setup()
        };
        setup.check().unwrap_err().to_string()
    };
    assert!(refusal(vec![5]).starts_with("a 5-ship does not fit a 4x4 board"));
    assert!(refusal(vec![4; 5]).starts_with("the fleet's 20 cells"));
    assert!(refusal(vec![2, 0]).contains("at least one cell"));
    assert!(refusal(vec![]).contains("not 0"));
    assert!(refusal(vec![1; 33]).contains("not 33"));
}
