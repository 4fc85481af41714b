//! How each cover came about. A cover holds only the cells that it denies, which keeps it small;
//! its ships are found at the end, by going back through its parents.

use super::berths::BerthId;

/// A cover, as one of the generation before and the ship that was added to it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) parent: u16,
    pub(super) berth: BerthId,
}

pub(super) struct Lineage {
    steps: Vec<Step>,
    /// Where each generation's steps begin.
    generations: Vec<usize>,
}

impl Lineage {
    pub(super) fn with_capacity(generations: usize, steps: usize) -> Lineage {
        Lineage {
            steps: Vec::with_capacity(steps),
            generations: Vec::with_capacity(generations),
        }
    }

    pub(super) fn add_generation(&mut self, steps: impl Iterator<Item = Step>) {
        self.generations.push(self.steps.len());
        self.steps.extend(steps);
    }

    /// Given the layouts that grew from each cover, tells how many have a ship on each berth.
    pub(super) fn trace(&self, mut heirs: Vec<u32>, mut ships_on: impl FnMut(BerthId, u32)) {
        let mut heirs_before = Vec::new();
        for (age, &first) in self.generations.iter().enumerate().rev() {
            let parents = age
                .checked_sub(1)
                .map_or(1, |age| first - self.generations[age]);
            heirs_before.clear();
            heirs_before.resize(parents, 0);
            for (step, &heirs) in self.steps[first..].iter().zip(&heirs) {
                ships_on(step.berth, heirs);
                heirs_before[usize::from(step.parent)] += heirs;
            }
            std::mem::swap(&mut heirs, &mut heirs_before);
        }
    }
}
