//! A fitted rule for ships that may not touch, where some have one cell.
//!
//! Nearly every cell must be shot to find those, unless another ship has cleared it first. So a shot
//! is wasted mostly where it falls beside a ship, and the rule weighs that risk against the gain of
//! finding one. The example `fit_quick` makes `weights.bin`, which must be made again if a feature
//! changes.

use bship_core::{Reveal, Rules, Touching, Turns};

use super::sea::Sea;
use crate::planner::map::{Map, pairwise};
use crate::planner::votes::{CERTAIN, Election};

/// The number of a cell's features.
pub const FEATURES: usize = 20;
/// The number of a position's features. Each has a weight for each of a cell's.
pub const CONTEXTS: usize = 3;
/// A hit is open; a ship of several cells is free; only ships of one cell are.
pub const PHASES: usize = 3;

/// The weights of one phase.
pub type Weights = [[f32; FEATURES]; CONTEXTS];

/// The weights of every phase.
#[derive(Clone)]
pub struct Rule(pub [Weights; PHASES]);

/// What the rule is told about a position.
pub struct Description<const N: usize> {
    /// Which weights judge it.
    pub phase: usize,
    /// The position's features.
    pub context: [f32; CONTEXTS],
    /// The cells' features.
    pub features: [Map<N>; FEATURES],
    /// The chance of a hit.
    pub chance: Map<N>,
}

impl Rule {
    /// The rule, if it was fitted to rules like these.
    pub(crate) fn suiting(rules: &Rules) -> Option<Rule> {
        let suits = rules.touching() == Touching::None
            && rules.fleet().contains(&1)
            && rules.reveal() != Reveal::Nothing
            && rules.turns() != Turns::Salvo;
        suits.then(|| Rule::read(include_bytes!("weights.bin")))
    }

    /// Where a fit starts: about the likeliest cell.
    pub fn greedy() -> Rule {
        let mut weights = [[0.0; FEATURES]; CONTEXTS];
        weights[0][..4].copy_from_slice(&[0.4, 0.8, 0.8, 0.8]);
        weights[0][14] = 6.0;
        Rule([weights; PHASES])
    }

    /// Reads the weights as little-endian floats.
    fn read(bytes: &[u8]) -> Rule {
        let mut rule = Rule([[[0.0; FEATURES]; CONTEXTS]; PHASES]);
        let weights = rule.0.as_flattened_mut().as_flattened_mut().iter_mut();
        (weights.zip(bytes.as_chunks().0)).for_each(|(it, &bytes)| *it = f32::from_le_bytes(bytes));
        rule
    }

    /// The index of the cell to shoot.
    #[inline(always)]
    pub(super) fn choose<const N: usize>(&self, sea: &Sea<N>) -> Option<usize> {
        // `or_else` is not inlined, and so would lose the vector instructions.
        match sea.certain_hit() {
            None => self.scores(&Description::of(sea)).best(),
            certain => certain,
        }
    }

    /// What each cell is worth: more than 0 where a ship may lie, and 0 elsewhere.
    #[inline(always)]
    pub fn scores<const N: usize>(&self, seen: &Description<N>) -> Map<N> {
        const ABOVE_ANY_LOSS: f32 = 1000.0;
        let mut scores = Map([ABOVE_ANY_LOSS; N]);
        for (index, feature) in seen.features.iter().enumerate() {
            let weights = self.0[seen.phase].iter().zip(seen.context);
            let weight: f32 = weights.map(|(row, context)| row[index] * context).sum();
            if weight != 0.0 {
                scores = scores + *feature * weight;
            }
        }
        scores * seen.chance.mark(|chance| chance > 0.0)
    }
}

impl<const N: usize> Description<N> {
    /// Describes a sea that has been looked at.
    #[inline(always)]
    pub fn of(sea: &Sea<N>) -> Self {
        let outlook = &sea.outlook;
        // By length: 1, 2, 3 and more.
        let (mut covers, mut ships) = ([Map::ZERO; 4], [0.0; 2]);
        let [mut rims, mut clears, mut neighbours, mut support] = [Map::<N>::ZERO; 4];
        for (table, spread) in sea.tables.lengths.iter().zip(&sea.spreads) {
            let length = table.window.length;
            let Some(free) = outlook.free.iter().find(|it| it.window.length == length) else {
                continue;
            };
            covers[length.min(4) - 1] = covers[length.min(4) - 1] + free.cover;
            ships[usize::from(length > 1)] += free.cover.sum() / length as f32;
            if length == 1 {
                neighbours = spread.takes[0] / 9.0;
                continue;
            }
            // Its zone has 3 × (length + 2) cells, and the blocks around its cells 9 × length.
            rims = rims + free.cover * ((length + 2) as f32 / (3 * length) as f32);
            let cleared = pairwise(&free.placed, &spread.takes, |p, takes| p * takes / 9.0);
            clears = clears + table.window.cover(&cleared);
            if length == 2 {
                let voters = pairwise(&free.placed, &free.placed, |p, _| f32::from(p > 0.0));
                let mut election = Election::new(table.window, voters);
                election.hold_round();
                election.hold_round();
                support = election.support();
            }
        }
        let [mut sinks, mut hit_clears] = [Map::<N>::ZERO; 2];
        for struck in &sea.struck {
            let takes = (struck.place.slot).read(&sea.spreads[struck.length].takes) / 9.0;
            for &cell in &struck.place.body {
                hit_clears.0[usize::from(cell)] += struck.chance * takes;
                sinks.0[usize::from(cell)] += struck.chance * f32::from(struck.cells_left() == 1);
            }
        }
        let [ones, twos, threes, longer] = covers;
        let (long, hit) = (twos + threes + longer, outlook.hit);
        let scale = 1.0 / (ones + long).max().max(0.01);
        let ([one_sides, one_corners], [sides, corners]) = (sea.beside(&ones), sea.beside(&rims));
        let beside = [one_sides + one_corners, sides + corners + rims - long];
        let beside_hit = sea.denied - hit;
        let waste = beside[0] + beside[1] + beside_hit;
        Description {
            phase: match (outlook.is_hunting(), ships[1] > 0.0) {
                (false, _) => 0,
                (true, true) => 1,
                (true, false) => 2,
            },
            context: [
                1.0,
                2.0 * ships[0] / (ships[0] + 2.0) - 1.0,
                2.0 * ships[1] / (ships[1] + 2.0) - 1.0,
            ],
            features: [
                ones * scale,
                twos * scale,
                threes * scale,
                longer * scale,
                beside[0],
                beside[1],
                sides,
                waste / (waste + 0.3),
                waste * long * scale,
                neighbours,
                ones * neighbours * scale,
                clears * scale,
                support * twos * scale,
                long / (long + 0.1 / scale),
                hit,
                hit * hit,
                beside_hit,
                sea.room,
                hit_clears,
                sinks,
            ],
            chance: ones + long + hit,
        }
    }
}

impl<const N: usize> Sea<'_, N> {
    /// A cell on which a ship that has been hit must lie.
    #[inline(always)]
    pub fn certain_hit(&self) -> Option<usize> {
        let hit = &self.outlook.hit;
        hit.best().filter(|&cell| hit[cell] >= CERTAIN)
    }

    /// For each cell, the sums over the cells at its sides and at its corners.
    #[inline(always)]
    fn beside(&self, map: &Map<N>) -> [Map<N>; 2] {
        let (columns, has_left) = (self.tables.rules.board().columns(), &self.has_left);
        let [right, _] = (*map * *has_left).shifted(1);
        let across = right + map.shifted(1)[1] * *has_left;
        let ([below, above], [lower, higher]) = (map.shifted(columns), across.shifted(columns));
        [across + below + above, lower + higher]
    }
}
