//! `Chances` and `Solver`, against the referee.

use std::collections::HashMap;

use bship_core::{Cell, Game, Layout, Reveal, Rng, Rules, Shot, Touching, View};
use bship_solver::{Chances, Solver};

use crate::brute;

/// The share of the layouts against which the referee gives each answer.
fn refereed(layouts: &[Layout], view: &View, cell: Cell) -> HashMap<Shot, f64> {
    let mut game = Game::new(view.rules());
    let mut shares = HashMap::new();
    for layout in layouts {
        game.start(layout);
        for shot in view.shots() {
            _ = game.fire(shot.cell());
        }
        // Where sinkings are not announced, some layouts that fit have sunk already.
        let shot = game.fire(cell).unwrap_or(bship_core::miss(cell));
        *shares.entry(shot).or_default() += 1.0 / layouts.len() as f64;
    }
    shares
}

/// The share of the layouts in which a ship of this length covers the cell.
fn length_share(layouts: &[Layout], length: usize, cell: Cell) -> f64 {
    let ships = layouts.iter().flat_map(Layout::ships);
    let covering = ships.filter(|ship| ship.length() == length && ship.covers(cell));
    covering.count() as f64 / layouts.len() as f64
}

#[test]
fn answers_lengths_and_layouts_agree_with_brute_force_under_every_rule() {
    let mut rng = brute::rng(1);
    for rules in brute::every_rule((5, 3), &[2, 1, 2]) {
        let mut layouts = brute::all_layouts(&rules);
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let chances = Chances::of(&view, &mut rng).unwrap();
            assert_eq!(chances.layouts(), Some(layouts.len() as u128));

            for &cell in view.unshot().iter().take(4) {
                let answers = chances.answers(cell);
                let expected = refereed(&layouts, &view, cell);
                assert_eq!(answers.len(), expected.len(), "{cell} in {view:?}");
                for (shot, chance) in answers {
                    assert!(
                        (chance - expected[&shot]).abs() < 1e-9,
                        "{shot} in {view:?}"
                    );
                    assert_eq!(view.after(shot).unwrap().shots().last(), Some(&shot));
                }
            }

            for cell in rules.board().cells() {
                for length in 0..4 {
                    let gap =
                        chances.length_at(length, cell) - length_share(&layouts, length, cell);
                    assert!(gap.abs() < 1e-9, "{view:?}");
                }
            }

            let taken = view.shots().iter().map(|shot| shot.cell());
            for cell in taken.chain([Cell::new(5, 0), Cell::new(99, 99)]) {
                assert_eq!(chances.answers(cell), []);
            }
        }
    }
}

#[test]
fn each_layout_that_fits_is_drawn_as_often() {
    const EACH: usize = 40;
    let mut rng = brute::rng(2);
    for rules in brute::every_rule((4, 3), &[2, 1, 2]) {
        let view = &brute::random_game(&rules, &mut rng)[3];
        let layouts = brute::fitting(&brute::all_layouts(&rules), view);
        let chances = Chances::of(view, &mut rng).unwrap();
        let mut drawn: HashMap<Layout, f64> = layouts.iter().map(|&layout| (layout, 0.0)).collect();
        for _ in 0..EACH * layouts.len() {
            let layout = chances.sample(&mut rng).unwrap();
            *drawn.get_mut(&layout).expect("it fits") += 1.0;
        }

        // Pearson's statistic has this mean, and a variance of twice the mean.
        let mean = (layouts.len() - 1) as f64;
        let each = EACH as f64;
        let statistic: f64 = drawn
            .values()
            .map(|count| (count - each).powi(2) / each)
            .sum();
        assert!(
            statistic <= mean + 6.0 * (2.0 * mean).sqrt(),
            "{statistic} in {view:?}"
        );
    }
}

#[test]
fn sampled_chances_give_answers_and_layouts_too() {
    let rules = Rules::russian().with_reveal(Reveal::EveryHit);
    let view = View::from_log(&rules, "C3 hit ship2\nH8 hit ship5\nH7 miss").unwrap();
    let mut rng = brute::rng(3);
    let chances = Chances::of(&view, &mut rng).unwrap();
    assert_eq!((chances.is_exact(), chances.layouts()), (false, None));

    let layouts: Vec<Layout> = (0..150)
        .map(|_| chances.sample(&mut rng).unwrap())
        .collect();
    assert_eq!(brute::fitting(&layouts, &view), layouts);
    for cell in ["C4", "H9", "A10", "D4"].map(|cell| cell.parse().unwrap()) {
        let answers = chances.answers(cell);
        let drawn = refereed(&layouts, &view, cell);
        let total: f64 = answers.iter().map(|(_, chance)| chance).sum();
        assert!((total - 1.0).abs() < 1e-9);
        for (shot, chance) in answers {
            assert!(
                (chance - drawn.get(&shot).unwrap_or(&0.0)).abs() < 0.15,
                "{shot}"
            );
        }
    }
}

/// Everything that chances tell, and the next draw from the stream.
fn describe(chances: Option<Chances>, view: &View, mut rng: Rng) -> String {
    let answers = chances
        .as_ref()
        .map(|chances| chances.answers(view.unshot()[0]));
    format!("{chances:?} {answers:?} {}", rng.bits())
}

#[test]
fn a_solver_and_its_clones_answer_as_plain_chances_do_in_any_order() {
    let small = brute::rules((6, 6), &[4, 3, 2, 2], Touching::Any, Reveal::EveryHit);
    let mut views = brute::random_game(&small, &mut brute::rng(4));
    views.extend(brute::random_game(&small, &mut brute::rng(5)));
    views.retain(|view| !view.unshot().is_empty());
    views.push(View::from_log(&small, "A1 sunk ship1").unwrap());
    views.push(View::from_log(&small.clone().with_touching(Touching::None), "").unwrap());
    let russian = [View::from_log(&Rules::russian(), "").unwrap()];

    for (rules, views) in [(small, &views[..]), (Rules::russian(), &russian[..])] {
        let shared = Solver::new(&rules);
        let check = |views: &mut dyn Iterator<Item = &View>| {
            let mut solver = shared.clone();
            for view in views {
                let mut rng = brute::rng(6);
                let mut twin = rng.clone();
                let fast = solver.chances(view, &mut rng);
                let plain = Chances::of(view, &mut twin);
                assert_eq!(
                    describe(fast, view, rng),
                    describe(plain, view, twin),
                    "{view:?}"
                );
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| check(&mut views.iter().rev()));
            check(&mut views.iter().chain(views));
        });
    }
}
