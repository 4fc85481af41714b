//! The search on made-up players, whose true means are known.

use bship_core::{Layout, RandomPlacement, RandomPlacer, Rng, RuleSet, Rules, Setup, parse_board};
use bship_tune::{Hardest, hardest};

/// A game's shots are the fleet's true mean, plus noise with a standard deviation of 8 shots.
fn search(
    rules: &Rules,
    count: usize,
    budget: u64,
    seed: u64,
    mean: fn(&Layout) -> u16,
) -> Hardest {
    let placer = RandomPlacer::new(rules, RandomPlacement::Uniform).unwrap();
    let mut rng = Rng::seeded(seed);
    let mut played = 0;
    let found = hardest(rules, &placer, count, budget, seed, &mut |fleets, games| {
        played += games * fleets.len() as u64;
        let in_turn = fleets.iter().cycle().take(games as usize * fleets.len());
        let shots = in_turn.map(|fleet| mean(fleet) + rng.below(29) as u16 - 14);
        Ok(shots.collect())
    })
    .unwrap();

    assert!(played <= budget);
    assert_eq!(found.games, played);
    found
}

fn small(board: &str, fleet: &[usize]) -> Rules {
    let setup = Setup {
        board: parse_board(board).unwrap(),
        fleet: fleet.to_vec(),
        ..RuleSet::Classic.setup()
    };
    setup.check().unwrap()
}

#[test]
fn it_finds_a_weakness_through_the_noise() {
    // Each ship costs 3 more if it lies wholly in the last row or column, as one in ten does.
    let mean = |fleet: &Layout| {
        let starts = fleet.ships().iter().map(|ship| ship.start());
        let on_edge = starts.filter(|cell| cell.row() == 9 || cell.column() == 9);
        40 + 3 * on_edge.count() as u16
    };
    let found = search(&Rules::classic(), 3, 40_000, 1, mean);
    assert!(
        found.fleets.iter().all(|(fleet, _)| mean(fleet) >= 52),
        "{found:?}"
    );
    assert!(found.usual.mean < Some(43.0));
}

#[test]
fn the_luck_that_chose_the_fleets_is_not_in_their_mean() {
    let rules = small("4x4", &[2, 2]);
    let holds = |&seed: &u64| {
        let found = search(&rules, 2, 600, seed, |_| 50);
        found.confirmed.interval.unwrap().contains(50.0)
    };
    assert!((370..=392).contains(&(0..400).filter(holds).count()));
}

#[test]
fn rules_with_too_few_fleets_give_each_once() {
    let found = search(&small("3x1", &[1, 1]), 10, 1000, 0, |_| 50);
    assert_eq!(found.fleets.len(), 3);
    assert_eq!(
        search(&small("1x1", &[1]), 1, 100, 0, |_| 50).fleets.len(),
        1
    );
}
