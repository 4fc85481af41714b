//! How each cover came about. A cover holds only the cells that it denies, which keeps it small;
//! its ships are found at the end, by going back through its parents.

use super::masks::PlacementId;

/// A cover's parent in the generation before, and the placement that was added to it.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) parent: u16,
    pub(super) placement: PlacementId,
}

/// The links of all generations of covers, one generation for each hit that was covered.
pub(super) struct Ancestry {
    links: Vec<Link>,
    /// Where each generation's links begin.
    generations: Vec<usize>,
}

impl Ancestry {
    pub(super) fn with_capacity(generations: usize, links: usize) -> Ancestry {
        Ancestry {
            links: Vec::with_capacity(links),
            generations: Vec::with_capacity(generations),
        }
    }

    pub(super) fn add_generation(&mut self, links: impl Iterator<Item = Link>) {
        self.generations.push(self.links.len());
        self.links.extend(links);
    }

    /// Takes the number of layouts that grew from each cover. Calls `ships_on` with each link's
    /// placement and the number of layouts that descend from the link.
    pub(super) fn trace(
        &self,
        mut descendants: Vec<u32>,
        mut ships_on: impl FnMut(PlacementId, u32),
    ) {
        let mut descendants_before = Vec::new();
        for (generation, &first) in self.generations.iter().enumerate().rev() {
            let parents = if generation == 0 {
                1
            } else {
                first - self.generations[generation - 1]
            };
            descendants_before.clear();
            descendants_before.resize(parents, 0);
            for (link, &descendants) in self.links[first..].iter().zip(&descendants) {
                ships_on(link.placement, descendants);
                descendants_before[usize::from(link.parent)] += descendants;
            }
            std::mem::swap(&mut descendants, &mut descendants_before);
        }
    }
}
