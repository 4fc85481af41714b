//! Rules to test under, and brute-force geometry to test against.

use bship_core::{
    Board, Cell, Keyword, RandomPlacement, RandomPlacer, Rng, RuleSet, Rules, Setup, Ship, Touching,
};

pub fn rules(columns: usize, rows: usize, fleet: &[usize], touching: Touching) -> Rules {
    let board = Board::new(columns, rows).unwrap();
    Rules::new(board, fleet).unwrap().with_touching(touching)
}

/// Any value of a setting, each equally likely.
pub fn any<K: Keyword>(rng: &mut Rng) -> K {
    rng.pick(K::ALL).unwrap().0
}

/// Rules of any kind, on a board with room to spare, and a placer for them.
pub fn random_rules(rng: &mut Rng) -> (Rules, RandomPlacer) {
    loop {
        let max_side = rng.pick(&[5, 12, 26]).unwrap();
        let board = Board::new(1 + rng.below(max_side), 1 + rng.below(max_side)).unwrap();
        let fleet: Vec<usize> = (0..=rng.below(6)).map(|_| 1 + rng.below(5)).collect();
        let is_roomy = 4 * fleet.iter().sum::<usize>() <= board.area();
        let setup = Setup {
            board,
            fleet,
            touching: any(rng),
            reveal: any(rng),
            turns: any(rng),
            ..RuleSet::Classic.setup()
        };
        if is_roomy
            && let Ok(rules) = setup.check()
            && let Ok(placer) = RandomPlacer::new(&rules, any::<RandomPlacement>(rng))
        {
            return (rules, placer);
        }
    }
}

/// Compares every cell of one ship with every cell of the other.
pub fn too_near(one: Ship, other: Ship, touching: Touching) -> bool {
    one.cells()
        .any(|a| other.cells().any(|b| cells_too_near(a, b, touching)))
}

fn cells_too_near(a: Cell, b: Cell, touching: Touching) -> bool {
    match (a.column().abs_diff(b.column()), a.row().abs_diff(b.row())) {
        (0, 0) => true,
        (0, 1) | (1, 0) => touching != Touching::Any,
        (1, 1) => touching == Touching::None,
        _ => false,
    }
}

/// Every legal layout, found by brute force. Ships of equal length are told apart.
pub fn all_layouts(rules: &Rules) -> Vec<Vec<Ship>> {
    let mut layouts = vec![Vec::new()];
    for &length in rules.fleet() {
        let mut longer = Vec::new();
        for placed in &layouts {
            for ship in Ship::all(rules.board(), length) {
                if !placed
                    .iter()
                    .any(|&other| too_near(ship, other, rules.touching()))
                {
                    longer.push([placed.as_slice(), &[ship]].concat());
                }
            }
        }
        layouts = longer;
    }
    layouts
}
