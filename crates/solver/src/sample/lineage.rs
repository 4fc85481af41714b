//! How each layout came about. A partial layout holds only the cells that it denies, which keeps
//! it small; its ships are found at the end, by going back through its parents.

use super::berths::BerthId;

/// A partial layout, as one of the generation before and the ship that was added to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) parent: u16,
    pub(super) berth: BerthId,
}

#[derive(Clone)]
pub(super) struct Generation {
    pub(super) steps: Vec<Step>,
    /// Whether the ships that it added cover no hit.
    pub(super) is_free: bool,
}

#[derive(Clone, Default)]
pub(super) struct Lineage(Vec<Generation>);

impl Lineage {
    pub(super) fn push(&mut self, generation: Generation) {
        self.0.push(generation);
    }

    /// How many of the last generation's first `layouts` have a hit ship on each of the `berths`,
    /// and how many a free one.
    pub(super) fn uses(&self, layouts: usize, berths: usize) -> [Vec<u32>; 2] {
        let mut uses = [vec![0; berths], vec![0; berths]];
        let (mut heirs, mut heirs_before) = (vec![1; layouts], Vec::new());
        for (age, generation) in self.0.iter().enumerate().rev() {
            let parents = age.checked_sub(1).map_or(1, |age| self.0[age].steps.len());
            heirs_before.clear();
            heirs_before.resize(parents, 0);
            let uses = &mut uses[usize::from(generation.is_free)][..];
            for (step, &heirs) in generation.steps.iter().zip(&heirs) {
                uses[usize::from(step.berth)] += heirs;
                heirs_before[usize::from(step.parent)] += heirs;
            }
            std::mem::swap(&mut heirs, &mut heirs_before);
        }
        uses
    }
}
