//! The slow, obvious twin: replay the shots against every legal layout.

use bship_core::{
    Board, Game, Keyword, Layout, RandomPlacement, RandomPlacer, Reveal, Rng, RuleSet, Rules,
    Setup, Ship, Streams, Touching, View, check_placement,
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
    let mut all = Vec::new();
    for &(touching, _) in Touching::ALL {
        for &(reveal, _) in Reveal::ALL {
            all.push(rules(board, fleet, touching, reveal));
        }
    }
    all.into_iter()
}

/// Every legal layout, with ships of equal length told apart.
pub fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let anywhere = |&length| Ship::all(rules.board(), length).collect();
    let placements: Vec<Vec<Ship>> = rules.fleet().iter().map(anywhere).collect();
    layouts_on(rules, &placements)
}

/// Every legal layout in which each ship takes one of the placements that are listed for it.
pub fn layouts_on(rules: &Rules, placements: &[Vec<Ship>]) -> Vec<Layout> {
    let mut fleets: Vec<Vec<Ship>> = vec![Vec::new()];
    for ships in placements {
        let mut longer = Vec::new();
        for placed in &fleets {
            for &ship in ships {
                if check_placement(rules, placed, ship).is_ok() {
                    longer.push([placed, &[ship][..]].concat());
                }
            }
        }
        fleets = longer;
    }
    fleets
        .iter()
        .map(|ships| Layout::new(rules, ships).unwrap())
        .collect()
}

/// Those of the layouts against which the referee answers as the view says.
pub fn fitting(layouts: &[Layout], view: &View) -> Vec<Layout> {
    let mut game = Game::new(view.rules());
    let mut fitting = layouts.to_vec();
    fitting.retain(|layout| {
        game.start(layout);
        view.shots()
            .iter()
            .all(|&shot| game.fire(shot.cell()).unwrap() == shot)
    });
    fitting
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
    let layout = RandomPlacer::new(rules, RandomPlacement::Uniform)
        .unwrap()
        .draw(rng);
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
