use std::collections::HashMap;

use bship_core::{Cell, Game, Layout, Reveal, Rng, Rules, Shot, Touching, View};
use bship_solver::{Chances, Solver};

use crate::brute;

/// The share of the layouts against which the referee gives each answer.
fn refereed(layouts: &[Layout], view: &View, cell: Cell) -> HashMap<Shot, f64> {
    let (mut game, mut shares) = (Game::new(view.rules()), HashMap::new());
    for layout in layouts {
        game.start(layout);
        view.shots()
            .iter()
            .for_each(|shot| _ = game.fire(shot.cell()));
        // Where sinkings are not announced, some layouts that fit have sunk already.
        let miss =
            || bship_core::announce(cell, bship_core::Outcome::Miss, bship_core::Detail::None);
        let shot = game.fire(cell).unwrap_or_else(|_| miss());
        *shares.entry(shot).or_default() += 1.0 / layouts.len() as f64;
    }
    shares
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
                let (answers, expected) = (chances.answers(cell), refereed(&layouts, &view, cell));
                assert_eq!(answers.len(), expected.len(), "{cell} in {view:?}");
                for (shot, chance) in answers {
                    assert!(
                        (chance - expected[&shot]).abs() < 1e-9,
                        "{shot} in {view:?}"
                    );
                    assert_eq!(view.after(shot).unwrap().shots().last(), Some(&shot));
                }
            }
            for (cell, length) in rules
                .board()
                .cells()
                .flat_map(|cell| (0..4).map(move |it| (cell, it)))
            {
                let ships = layouts.iter().flat_map(Layout::ships);
                let on_it = ships.filter(|ship| ship.length() == length && ship.covers(cell));
                let expected = on_it.count() as f64 / layouts.len() as f64;
                assert!(
                    (chances.length_at(length, cell) - expected).abs() < 1e-9,
                    "{view:?}"
                );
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
        let mut drawn: HashMap<Layout, f64> = layouts.iter().map(|&it| (it, 0.0)).collect();
        for _ in 0..EACH * layouts.len() {
            let layout = chances.sample(&mut rng).unwrap();
            *drawn.get_mut(&layout).expect("it fits") += 1.0;
        }
        // Pearson's statistic has this mean, and twice this variance.
        let (mean, each) = ((layouts.len() - 1) as f64, EACH as f64);
        let statistic: f64 = drawn.values().map(|it| (it - each).powi(2) / each).sum();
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
        let (answers, drawn) = (chances.answers(cell), refereed(&layouts, &view, cell));
        assert!((answers.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9);
        for (shot, chance) in answers {
            assert!(
                (chance - drawn.get(&shot).unwrap_or(&0.0)).abs() < 0.15,
                "{shot}"
            );
        }
    }
}

/// Everything that chances tell, and the next draw from the stream.
fn told(chances: Option<Chances>, view: &View, mut rng: Rng) -> String {
    let answers = chances.as_ref().map(|it| it.answers(view.unshot()[0]));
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
                let (mut rng, mut twin) = (brute::rng(6), brute::rng(6));
                let (fast, plain) = (solver.chances(view, &mut rng), Chances::of(view, &mut twin));
                assert_eq!(told(fast, view, rng), told(plain, view, twin), "{view:?}");
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| check(&mut views.iter().rev()));
            check(&mut views.iter().chain(views));
        });
    }
}
