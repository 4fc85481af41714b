//! How each cover came about. A cover holds only the cells that it denies, which keeps it small;
//! its ships are found at the end, by going back through its parents.

use super::masks::PlacementId;

/// A cover, as one of the generation before and the ship that was added to it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) parent: u16,
    pub(super) placement: PlacementId,
}

pub(super) struct Ancestry {
    steps: Vec<Step>,
    /// Where each generation's steps begin.
    generations: Vec<usize>,
}

impl Ancestry {
    pub(super) fn with_capacity(generations: usize, steps: usize) -> Ancestry {
        Ancestry {
            steps: Vec::with_capacity(steps),
            generations: Vec::with_capacity(generations),
        }
    }

    pub(super) fn add_generation(&mut self, steps: impl Iterator<Item = Step>) {
        self.generations.push(self.steps.len());
        self.steps.extend(steps);
    }

    /// Given the layouts that grew from each cover, tells how many have a ship on each placement.
    pub(super) fn trace(
        &self,
        mut descendants: Vec<u32>,
        mut ships_on: impl FnMut(PlacementId, u32),
    ) {
        let mut descendants_before = Vec::new();
        for (age, &first) in self.generations.iter().enumerate().rev() {
            let parents = age
                .checked_sub(1)
                .map_or(1, |age| first - self.generations[age]);
            descendants_before.clear();
            descendants_before.resize(parents, 0);
            for (step, &descendants) in self.steps[first..].iter().zip(&descendants) {
                ships_on(step.placement, descendants);
                descendants_before[usize::from(step.parent)] += descendants;
            }
            std::mem::swap(&mut descendants, &mut descendants_before);
        }
    }
}
