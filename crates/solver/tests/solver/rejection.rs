//! The rejection sampler, against exact chances.

use bship_core::{Reveal, Touching};
use bship_solver::{CellCounts, Cpu, Position, RejectionSampler};

use crate::brute;

#[test]
fn counts_are_right_on_average_through_a_game_that_keeps_its_samples() {
    const SAMPLES: usize = 100;

    let mut rng = brute::rng(1);
    let mut sampled = 0;
    for rules in brute::every_rule((6, 5), &[2, 3, 2]) {
        let mut layouts = brute::all_layouts(&rules);
        let mut games = vec![CellCounts::default(); 200];
        let sampler = RejectionSampler::on(Cpu::detect(), &rules);
        for view in brute::random_game(&rules, &mut rng) {
            layouts = brute::fitting(&layouts, &view);
            let position = Position::of(&view);
            let mut sums = [0; 30];
            let mut total = 0;
            for counts in &mut games {
                let counted = sampler.count(&position, SAMPLES, counts, &mut rng);
                if counted.is_some() {
                    for (sum, count) in sums.iter_mut().zip(&counts.cells) {
                        *sum += count;
                    }
                    total += counts.layouts;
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
            let sampler = RejectionSampler::on(cpu, &rules);
            let mut counts = CellCounts::default();
            let mut rng = brute::rng(3);
            let mut history = Vec::new();
            for view in views.iter().take(60) {
                let counted = sampler.count(&Position::of(view), 500, &mut counts, &mut rng);
                if counted.is_some() {
                    history.push(counts.clone());
                }
            }
            history
        });
        assert!(!portable.is_empty() && portable == wide, "{rules}");
    }
}
