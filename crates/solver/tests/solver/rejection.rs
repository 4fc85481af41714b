//! The rejection sampler, against exact chances and against a sampler that remembers nothing.

use bship_core::{Reveal, Touching, miss};
use bship_solver::{Cpu, Position, RejectionSampler};

use crate::brute;

#[test]
fn counts_are_right_on_average_through_a_game_that_keeps_its_samples() {
    const SAMPLES: usize = 100;

    let mut rng = brute::rng(1);
    let mut sampled = 0;
    for rules in brute::every_rule((6, 5), &[2, 3, 2]) {
        let mut layouts = brute::all_layouts(&rules);
        let mut games = vec![RejectionSampler::on(Cpu::detect(), &rules, SAMPLES).unwrap(); 200];
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let position = Position::of(&view);
            let mut sums = [0; 30];
            let mut total = 0;
            for sampler in &mut games {
                if let Some(counts) = sampler.count(&position, &mut rng) {
                    for (sum, cell) in sums.iter_mut().zip(rules.board().cells()) {
                        *sum += counts.at(cell);
                    }
                    total += counts.layouts();
                }
            }
            if total == 0 {
                continue;
            }

            sampled += usize::from(total == SAMPLES * games.len());
            let exact = brute::cell_counts(rules.board(), &layouts);
            for (sum, exact) in sums.into_iter().zip(exact) {
                let gap = f64::from(sum) / total as f64 - exact as f64 / layouts.len() as f64;
                assert!(gap.abs() < 0.02, "off by {gap} in {view:?}");
            }
        }
    }
    assert!(sampled > 50, "{sampled}");
}

#[test]
fn counts_are_the_same_with_any_instructions() {
    for (side, touching) in [
        (10, Touching::Any),
        (14, Touching::None),
        (26, Touching::Corners),
    ] {
        let rules = brute::rules((side, side), &[5, 4, 3, 3, 2, 1], touching, Reveal::Length);
        let views = brute::random_game(&rules, &mut brute::rng(2));
        let [portable, wide] = [Cpu::PORTABLE, Cpu::detect()].map(|cpu| {
            let mut sampler = RejectionSampler::on(cpu, &rules, 500).unwrap();
            let mut rng = brute::rng(3);
            let mut history = Vec::new();
            for view in views.iter().take(60) {
                history.extend(sampler.count(&Position::of(view), &mut rng).cloned());
            }
            history
        });
        assert!(!portable.is_empty() && portable == wide, "{rules}");
    }
}

/// More samples than fit one round are never kept, so only the decks and the covers carry over.
#[test]
fn decks_and_covers_that_last_through_a_game_change_no_draw() {
    const SAMPLES: usize = 2100;

    let mut rng = brute::rng(4);
    for rules in brute::every_rule((8, 7), &[4, 3, 2, 2, 1]) {
        let fresh = RejectionSampler::on(Cpu::detect(), &rules, SAMPLES).unwrap();
        let mut lasting = fresh.clone();
        for view in brute::random_game(&rules, &mut rng) {
            // The next position lacks the supposed miss, as after a salvo.
            let mut positions = vec![Position::of(&view)];
            if rng.below(4) == 0
                && let Some(cell) = rng.pick(view.unshot())
            {
                let mut supposed = Position::of(&view);
                supposed.record(miss(cell));
                positions.push(supposed);
            }

            for position in &positions {
                let mut twin = rng.clone();
                let expected = fresh.clone().count(position, &mut twin).cloned();
                assert_eq!(
                    lasting.count(position, &mut rng),
                    expected.as_ref(),
                    "{position:?}"
                );
                assert_eq!(rng.bits(), twin.bits(), "{position:?}");
            }
        }
    }
}

#[test]
fn a_fleet_of_64_cells_is_declined() {
    let sampler = |fleet: &[usize]| {
        let rules = brute::rules((26, 26), fleet, Touching::None, Reveal::Length);
        RejectionSampler::on(Cpu::detect(), &rules, 100)
    };
    assert!(sampler(&[26, 26, 11]).is_some());
    assert!(sampler(&[26, 26, 12]).is_none());
}
