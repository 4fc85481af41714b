use bship_core::{Direction, Hiding, Layout, RandomPlacer, Reveal, Rules, Ship, Touching};
use bship_solver::{Contact, Habit, Position};

use crate::brute;

const CONTACT: Contact = Contact {
    side: 0.3,
    corner: 2.0,
};

fn liking(ship: Ship) -> f32 {
    (1 + ship.start().column()) as f32
        * if ship.direction() == Direction::Down {
            3.0
        } else {
            1.0
        }
}

fn weight(layout: &Layout) -> f64 {
    let ships = layout.ships();
    let contacts = |at: usize| {
        ships[..at].iter().map(move |&other| {
            let cells = ships[at]
                .cells()
                .flat_map(|a| other.cells().map(move |b| (a, b)));
            let gaps = cells.map(|(a, b)| {
                a.row().abs_diff(b.row()).pow(2) + a.column().abs_diff(b.column()).pow(2)
            });
            match gaps.min() {
                Some(1) => CONTACT.side,
                Some(2) => CONTACT.corner,
                _ => 1.0,
            }
        })
    };
    let factors = (0..ships.len())
        .flat_map(contacts)
        .chain(ships.iter().copied().map(liking));
    factors.map(f64::from).product()
}

fn widest_gap(rules: &Rules, chances: &[f32], layouts: &[Layout]) -> f64 {
    let (total, mut exact) = (
        layouts.iter().map(weight).sum::<f64>(),
        vec![0.0; chances.len()],
    );
    for layout in layouts {
        let (cells, share) = (
            layout.ships().iter().flat_map(|it| it.cells()),
            weight(layout) / total,
        );
        cells.for_each(|cell| exact[rules.board().index(cell)] += share);
    }
    (chances.iter().zip(exact)).fold(0.0, |gap, (&it, exact)| {
        f64::max(gap, (f64::from(it) - exact).abs())
    })
}

#[test]
fn sampled_chances_converge_and_quick_ones_are_exact_with_one_free_ship() {
    let (mut rng, mut exact) = (brute::rng(1), 0);
    for rules in brute::every_rule((5, 4), &[2, 3, 2]) {
        let (habit, mut layouts) = (
            Habit::new(&rules, CONTACT, liking),
            brute::all_layouts(&rules),
        );
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let position = Position::of(&view);
            let sampled = habit.sampled_chances(&position, 10_000, &mut rng).unwrap();
            let gap = widest_gap(&rules, &sampled.cells(20), &layouts);
            assert!(gap < 0.04, "off by {gap} in {view:?}");
            if view.hits().len() > 3 {
                let gap = widest_gap(
                    &rules,
                    &habit.chances(&position).unwrap().cells(20),
                    &layouts,
                );
                assert!(gap < 1e-4, "off by {gap} in {view:?}");
                exact += 1;
            }
        }
    }
    assert!(exact > 15);
}

#[test]
fn a_fit_finds_that_ships_are_spaced() {
    let [rules, spaced] = [Touching::Any, Touching::None]
        .map(|it| brute::rules((8, 8), &[4, 3, 2], it, Reveal::Length));
    let (placer, mut rng) = (
        RandomPlacer::new(&rules, Hiding::Spaced).unwrap(),
        brute::rng(2),
    );
    let habit = Habit::fit(
        &rules,
        &Vec::from_iter((0..20_000).map(|_| placer.draw(&mut rng))),
    );
    let fleets = (0..1000).filter_map(|_| habit.draw(&[], &mut rng));
    let apart = fleets
        .filter(|it| Layout::new(&spaced, it.ships()).is_ok())
        .count();
    assert!(apart > 980, "{apart}");
}
