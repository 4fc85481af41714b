//! A fitted rule for ships that may not touch, where some have one cell.
//!
//! Nearly every cell must be shot to find those, unless another ship has cleared it first. So a shot
//! is wasted mostly where it falls beside a ship, and the rule weighs that risk against the gain of
//! finding one. The example `fit_quick` makes `weights.bin`, which must be made again if a feature
//! changes.

use bship_core::{Reveal, Rules, Touching, Turns};

use super::belief::Belief;
use crate::planner::cell_map::{CellMap, map_placements, zip_placements};
use crate::planner::votes::{CERTAIN, Election};

/// The number of a cell's features.
pub const FEATURES: usize = 20;
/// The number of a position's features. Each has a weight for each of a cell's.
pub const CONTEXTS: usize = 3;
/// The number of phases: while a hit is open, while a ship of several cells is free, and after that.
pub const PHASES: usize = 3;

/// The weights of one phase.
pub type PhaseWeights = [[f32; FEATURES]; CONTEXTS];

/// The weights of every phase.
#[derive(Clone)]
pub struct LinearRule(pub [PhaseWeights; PHASES]);

/// What the rule is told about a position.
pub struct RuleInputs<const N: usize> {
    /// Which weights judge it.
    pub phase: usize,
    /// The position's features.
    pub context: [f32; CONTEXTS],
    /// The cells' features.
    pub features: [CellMap<N>; FEATURES],
    /// The chance of a hit.
    pub chance: CellMap<N>,
}

impl LinearRule {
    /// The rule, if it was fitted to rules like these.
    pub(crate) fn for_rules(rules: &Rules) -> Option<LinearRule> {
        let suits = rules.touching() == Touching::None
            && rules.fleet().contains(&1)
            && rules.reveal() != Reveal::Nothing
            && rules.turns() != Turns::Salvo;
        if !suits {
            return None;
        }
        Some(LinearRule::read(include_bytes!("weights.bin")))
    }

    /// The rule that a fit starts from, which shoots about the likeliest cell.
    pub fn greedy() -> LinearRule {
        let mut weights = [[0.0; FEATURES]; CONTEXTS];
        weights[0][..4].copy_from_slice(&[0.4, 0.8, 0.8, 0.8]);
        weights[0][14] = 6.0;
        LinearRule([weights; PHASES])
    }

    /// Reads the weights as little-endian floats.
    fn read(bytes: &[u8]) -> LinearRule {
        let mut rule = LinearRule([[[0.0; FEATURES]; CONTEXTS]; PHASES]);
        let weights = rule.0.as_flattened_mut().as_flattened_mut().iter_mut();
        for (weight, &bytes) in weights.zip(bytes.as_chunks().0) {
            *weight = f32::from_le_bytes(bytes);
        }
        rule
    }

    /// The index of the cell to shoot.
    #[inline(always)]
    pub(super) fn choose<const N: usize>(&self, belief: &Belief<N>) -> Option<usize> {
        // `or_else` is not inlined, and so would lose the vector instructions.
        match belief.certain_hit() {
            None => self.scores(&RuleInputs::of(belief)).argmax(),
            certain => certain,
        }
    }

    /// What each cell is worth: more than 0 where a ship may lie, and 0 elsewhere.
    #[inline(always)]
    pub fn scores<const N: usize>(&self, inputs: &RuleInputs<N>) -> CellMap<N> {
        const ABOVE_ANY_LOSS: f32 = 1000.0;
        let mut scores = CellMap([ABOVE_ANY_LOSS; N]);
        for (index, feature) in inputs.features.iter().enumerate() {
            let weights = self.0[inputs.phase].iter().zip(inputs.context);
            let weight: f32 = weights.map(|(row, context)| row[index] * context).sum();
            if weight != 0.0 {
                scores = scores + *feature * weight;
            }
        }
        scores * inputs.chance.indicator(|chance| chance > 0.0)
    }
}

/// What the features take from the free ships. Counts of cells are in units of a 3x3 block.
struct FreeShipMaps<const N: usize> {
    /// The chance that a free ship covers each cell, for the lengths 1, 2, 3 and more.
    covers: [CellMap<N>; 4],
    /// The expected number of free ships of one cell, and of longer ones.
    ships: [f32; 2],
    /// The longer ships' chances, scaled so that a sum over a block is about the chance that one
    /// denies the block's centre.
    rims: CellMap<N>,
    /// The room that a hit on a longer ship is expected to clear.
    clears: CellMap<N>,
    /// The room that a ship of one cell would clear.
    neighbours: CellMap<N>,
    /// Each cell's support in the election for the ships of two cells.
    support: CellMap<N>,
}

impl<const N: usize> FreeShipMaps<N> {
    #[inline(always)]
    fn of(belief: &Belief<N>) -> Self {
        let mut covers = [CellMap::ZERO; 4];
        let mut ships = [0.0; 2];
        let [mut rims, mut clears, mut neighbours, mut support] = [CellMap::<N>::ZERO; 4];
        for (table, state) in belief.tables.lengths.iter().zip(&belief.lengths) {
            let length = table.window.length;
            let Some(free) = belief
                .maps
                .free
                .iter()
                .find(|free| free.window.length == length)
            else {
                continue;
            };
            covers[length.min(4) - 1] = covers[length.min(4) - 1] + free.cover;
            ships[usize::from(length > 1)] += free.cover.sum() / length as f32;
            if length == 1 {
                neighbours = state.takes[0] / 9.0;
                continue;
            }

            // Its zone has 3 × (length + 2) cells, and the blocks around its cells 9 × length.
            rims = rims + free.cover * ((length + 2) as f32 / (3 * length) as f32);
            let cleared = zip_placements(&free.placed, &state.takes, |chance, takes| {
                chance * takes / 9.0
            });
            clears = clears + table.window.cover(&cleared);
            if length == 2 {
                let voters = map_placements(&free.placed, |chance| f32::from(chance > 0.0));
                let mut election = Election::new(table.window, voters);
                election.hold_round();
                election.hold_round();
                support = election.support();
            }
        }
        FreeShipMaps {
            covers,
            ships,
            rims,
            clears,
            neighbours,
            support,
        }
    }
}

/// For each cell, the chance that a shot sinks a ship that has been hit, and the room that such a
/// ship is expected to clear.
#[inline(always)]
fn hit_ship_maps<const N: usize>(belief: &Belief<N>) -> [CellMap<N>; 2] {
    let [mut sinks, mut clears] = [CellMap::<N>::ZERO; 2];
    for hit in &belief.hit_placements {
        let takes = hit
            .placement
            .slot
            .get(&belief.lengths[hit.length_index].takes)
            / 9.0;
        for &cell in &hit.placement.body {
            clears.0[usize::from(cell)] += hit.chance * takes;
            sinks.0[usize::from(cell)] += hit.chance * f32::from(hit.cells_left() == 1);
        }
    }
    [sinks, clears]
}

impl<const N: usize> RuleInputs<N> {
    /// Describes a belief whose chances are up to date.
    #[inline(always)]
    pub fn of(belief: &Belief<N>) -> Self {
        let maps = &belief.maps;
        let free = FreeShipMaps::of(belief);
        let [sinks, hit_clears] = hit_ship_maps(belief);
        let [ones, twos, threes, longer] = free.covers;
        let ships = free.ships;
        let long = twos + threes + longer;
        let hit = maps.hit;
        let scale = 1.0 / (ones + long).max().max(0.01);

        // A shot beside a ship is wasted, since finding the ship would have cleared that cell.
        let [one_sides, one_corners] = belief.beside(&ones);
        let [sides, corners] = belief.beside(&free.rims);
        let beside_one = one_sides + one_corners;
        let beside_long = sides + corners + free.rims - long;
        let beside_hit = belief.denied - hit;
        let waste = beside_one + beside_long + beside_hit;

        RuleInputs {
            phase: match (maps.is_hunting(), ships[1] > 0.0) {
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
                beside_one,
                beside_long,
                sides,
                waste / (waste + 0.3),
                waste * long * scale,
                free.neighbours,
                ones * free.neighbours * scale,
                free.clears * scale,
                free.support * twos * scale,
                long / (long + 0.1 / scale),
                hit,
                hit * hit,
                beside_hit,
                belief.room,
                hit_clears,
                sinks,
            ],
            chance: ones + long + hit,
        }
    }
}

impl<const N: usize> Belief<'_, N> {
    /// A cell on which a ship that has been hit must lie.
    #[inline(always)]
    pub fn certain_hit(&self) -> Option<usize> {
        let hit = &self.maps.hit;
        hit.argmax().filter(|&cell| hit[cell] >= CERTAIN)
    }

    /// For each cell, the sums over the cells at its sides and at its corners.
    #[inline(always)]
    fn beside(&self, map: &CellMap<N>) -> [CellMap<N>; 2] {
        let columns = self.tables.rules.board().columns();
        let has_left = &self.has_left;
        let [right, _] = (*map * *has_left).shifted(1);
        let across = right + map.shifted(1)[1] * *has_left;
        let [below, above] = map.shifted(columns);
        let [lower, higher] = across.shifted(columns);
        [across + below + above, lower + higher]
    }
}
