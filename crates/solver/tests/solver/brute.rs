//! The slow, obvious twin: replay the shots against every legal layout.

use bship_core::{
    Board, Game, Hiding, Keyword, Layout, RandomPlacer, Reveal, Rng, RuleSet, Rules, Setup, Ship,
    Streams, Touching, View, check_placement,
};

pub fn rules(board: (usize, usize), fleet: &[usize], touching: Touching, reveal: Reveal) -> Rules {
    let setup = Setup {
        board: Board::new(board.0, board.1).unwrap(),
        fleet: fleet.to_vec(),
        touching,
        reveal,
        ..RuleSet::Classic.setup()
    };
    setup.check().unwrap()
}

/// A board and a fleet under every touching rule and reveal level.
pub fn every_rule(board: (usize, usize), fleet: &[usize]) -> impl Iterator<Item = Rules> {
    Touching::ALL.iter().flat_map(move |&(touching, _)| {
        (Reveal::ALL.iter()).map(move |&(reveal, _)| rules(board, fleet, touching, reveal))
    })
}

/// Every legal layout, with ships of equal length told apart.
pub fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let mut fleets: Vec<Vec<Ship>> = vec![Vec::new()];
    for &length in rules.fleet() {
        let ships: Vec<Ship> = Ship::all(rules.board(), length).collect();
        let longer = fleets.iter().flat_map(|placed| {
            (ships.iter())
                .filter(|&&ship| check_placement(rules, placed, ship).is_ok())
                .map(|&ship| [placed, &[ship][..]].concat())
        });
        fleets = longer.collect();
    }
    let layout = |ships: &Vec<Ship>| Layout::new(rules, ships).unwrap();
    fleets.iter().map(layout).collect()
}

/// Those of the layouts against which the referee answers as the view says.
pub fn fitting(layouts: &[Layout], view: &View) -> Vec<Layout> {
    let mut game = Game::new(view.rules());
    let mut fits = |layout: &&Layout| {
        game.start(layout);
        (view.shots().iter()).all(|&shot| game.fire(shot.cell()).unwrap() == shot)
    };
    layouts.iter().filter(&mut fits).copied().collect()
}

/// How many of the layouts cover each cell, in reading order.
pub fn cell_counts(board: Board, layouts: &[Layout]) -> Vec<u128> {
    let mut counts = vec![0; board.area()];
    for ship in layouts.iter().flat_map(Layout::ships) {
        for cell in ship.cells() {
            counts[board.index(cell)] += 1;
        }
    }
    counts
}

pub fn rng(seed: u64) -> Rng {
    Streams::new(seed, &["test"]).game(1)
}

/// The view before each shot of one random game, and at its end. A third of the shots are aimed at
/// the fleet, since sinkings would otherwise come only on a board that is nearly full.
pub fn random_game(rules: &Rules, rng: &mut Rng) -> Vec<View> {
    let layout = RandomPlacer::new(rules, Hiding::Uniform).unwrap().draw(rng);
    let mut game = Game::new(rules);
    game.start(&layout);
    let mut views = vec![game.view().clone()];
    while !game.is_over() {
        let mut cells = game.view().unshot().to_vec();
        if rng.below(3) == 0 {
            cells.retain(|&cell| layout.ships().iter().any(|ship| ship.covers(cell)));
        }
        game.fire(rng.pick(&cells).unwrap()).unwrap();
        views.push(game.view().clone());
    }
    views
}
