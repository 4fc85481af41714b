use bship_core::{
    Board, Hiding, Keyword, RandomPlacer, Rng, RuleSet, Rules, Setup, Ship, Touching,
};

pub fn rules(columns: usize, rows: usize, fleet: &[usize], touching: Touching) -> Rules {
    let board = Board::new(columns, rows).unwrap();
    Setup {
        board,
        fleet: fleet.to_vec(),
        touching,
        ..RuleSet::Classic.setup()
    }
    .check()
    .unwrap()
}

pub fn any<K: Keyword>(rng: &mut Rng) -> K {
    rng.pick(K::ALL).unwrap().0
}

/// Rules of any kind, on a board with room to spare, and a placer for them.
pub fn random_rules(rng: &mut Rng) -> (Rules, RandomPlacer) {
    loop {
        let most = rng.pick(&[5, 12, 26]).unwrap();
        let board = Board::new(1 + rng.below(most), 1 + rng.below(most)).unwrap();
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
        if let (Ok(rules), true) = (setup.check(), is_roomy)
            && let Ok(placer) = RandomPlacer::new(&rules, any::<Hiding>(rng))
        {
            return (rules, placer);
        }
    }
}

/// Compares every cell of one ship with every cell of the other.
pub fn too_near(one: Ship, other: Ship, touching: Touching) -> bool {
    one.cells().any(|a| {
        other.cells().any(
            |b| match (a.column().abs_diff(b.column()), a.row().abs_diff(b.row())) {
                (0, 0) => true,
                (0, 1) | (1, 0) => touching != Touching::Any,
                (1, 1) => touching == Touching::None,
                _ => false,
            },
        )
    })
}

pub fn all_layouts(rules: &Rules) -> Vec<Vec<Ship>> {
    let mut layouts = vec![Vec::new()];
    for &length in rules.fleet() {
        let mut longer = Vec::new();
        for placed in &layouts {
            let fits = |&ship: &Ship| !placed.iter().any(|&b| too_near(ship, b, rules.touching()));
            let ships = Ship::all(rules.board(), length).filter(fits);
            longer.extend(ships.map(|ship| [placed.as_slice(), &[ship]].concat()));
        }
        layouts = longer;
    }
    layouts
}
