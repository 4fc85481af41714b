//! A fleet's placements as bit sets, indexed so that the hot loops need no geometry.

use bship_core::{
    Board, Cell, Mask, PlacementMask, PlacementTable, Reveal, Rules, Ship, Touching, Turns,
};

use super::gibbs::Draws;
use super::prior::PlacementWeights;
use super::search::SEARCHED_LENGTHS;

/// The placements of one length. A mask holds either cells or placements, by their indices.
pub(super) struct LengthTable<const WORDS: usize> {
    pub(super) length: usize,
    pub(super) placements: Vec<Ship>,
    pub(super) masks: Vec<PlacementMask<WORDS>>,
    /// Each placement's cells, one placement after another.
    cells: Vec<u16>,
    /// For each cell, the placements that cover it.
    pub(super) through: Vec<Mask<WORDS>>,
    /// For each cell, the placements that conflict with another ship on it.
    pub(super) near: Vec<Mask<WORDS>>,
    /// The lattices that no placement avoids. Each consists of every `length`th diagonal.
    pub(super) lattices: Vec<Mask<WORDS>>,
    /// The placements' weights, if the fleet is hidden ship by ship.
    pub(super) weights: Option<PlacementWeights>,
    /// Whether the [`search`](super::search) for a ship of this length is played out.
    pub(super) is_searched: bool,
}

impl<const WORDS: usize> LengthTable<WORDS> {
    fn new(board: Board, length: usize, touching: Touching) -> Self {
        let PlacementTable {
            ships: placements,
            masks,
        } = PlacementTable::new(board, touching, length);

        let mut through = vec![Mask::EMPTY; board.area()];
        let mut near = through.clone();
        for (placement, mask) in masks.iter().enumerate() {
            for cell in mask.body.members() {
                through[cell].insert(placement);
            }
            for cell in mask.zone.members() {
                near[cell].insert(placement);
            }
        }

        let cells = masks.iter().flat_map(|mask| mask.body.members());
        let lattice = |index: usize| {
            let slant = if index < length { 1 } else { length - 1 };
            let is_on =
                |cell: &Cell| (cell.row() + slant * cell.column()) % length == index % length;
            Mask::of(board, board.cells().filter(is_on))
        };
        LengthTable {
            length,
            placements,
            cells: cells.map(|cell| cell as u16).collect(),
            masks,
            through,
            near,
            lattices: (0..2 * length).map(lattice).collect(),
            weights: None,
            is_searched: false,
        }
    }

    /// The sum of these placements' weights. Where layouts are uniform, that is their number.
    #[inline(always)]
    pub(super) fn weigh(&self, placements: Mask<WORDS>) -> f64 {
        match &self.weights {
            Some(weights) => weights.sum(&placements),
            None => placements.count().into(),
        }
    }

    /// Draws one of these placements by weight.
    #[inline(always)]
    pub(super) fn draw(&self, placements: &Mask<WORDS>, draws: &mut impl Draws) -> usize {
        match &self.weights {
            Some(weights) => weights.draw(placements, draws),
            None => select(placements, draws.uniform(placements.count())),
        }
    }

    /// The indices of the cells that a placement covers.
    #[inline(always)]
    pub(super) fn cells(&self, placement: usize) -> impl Iterator<Item = usize> {
        let cells = &self.cells[placement * self.length..][..self.length];
        cells.iter().map(|&cell| usize::from(cell))
    }
}

/// One ship of the fleet.
pub(super) struct FleetShip {
    /// Its index in the rules' fleet.
    pub(super) index: usize,
    /// Its length's index among the fleet's lengths, from the shortest.
    pub(super) rank: usize,
    /// The ships that no answer tells apart from it, and itself, as bits.
    pub(super) twins: u32,
}

/// The tables of a whole fleet. Its ships are numbered from the shortest.
pub(super) struct FleetTables<const WORDS: usize> {
    pub(super) rules: Rules,
    pub(super) ships: Vec<FleetShip>,
    pub(super) tables: Vec<LengthTable<WORDS>>,
    /// For each cell, those that the rules deny to other ships once it is hit.
    pub(super) denied: Vec<Mask<WORDS>>,
    /// The number of shots that are answered together.
    pub(super) salvo: usize,
    /// A belief with more assignments than this drops the least likely (beam search).
    pub(super) max_assignments: usize,
}

impl<const WORDS: usize> FleetTables<WORDS> {
    /// `touching` is how near the ships really lie, which may be stricter than the rules.
    pub(super) fn new(rules: &Rules, touching: Touching) -> Self {
        let fleet = rules.fleet();
        let mut order: Vec<usize> = (0..fleet.len()).collect();
        order.sort_by_key(|&index| fleet[index]);
        let mut lengths: Vec<usize> = order.iter().map(|&index| fleet[index]).collect();
        lengths.dedup();

        let are_twins = |one: usize, other: usize| match rules.reveal() {
            Reveal::EveryHit => one == other,
            _ => fleet[one] == fleet[other],
        };
        let member = |&index: &usize| FleetShip {
            index,
            rank: lengths.partition_point(|&length| length < fleet[index]),
            twins: order
                .iter()
                .enumerate()
                .map(|(ship, &other)| u32::from(are_twins(index, other)) << ship)
                .sum(),
        };
        let table = |&length: &usize| LengthTable::new(rules.board(), length, touching);

        FleetTables {
            rules: rules.clone(),
            ships: order.iter().map(member).collect(),
            tables: lengths.iter().map(table).collect(),
            denied: LengthTable::new(rules.board(), 1, rules.touching()).near,
            salvo: if rules.turns() == Turns::Salvo {
                rules.salvo().unwrap_or(fleet.len())
            } else {
                1
            },
            max_assignments: 1024,
        }
    }

    /// The tables for a placer that goes ship by ship, with these weights.
    pub(super) fn ship_by_ship(rules: &Rules, weight: &dyn Fn(Ship) -> f64) -> Self {
        let mut fleet = FleetTables::new(rules, rules.touching());
        for table in &mut fleet.tables {
            table.weights = Some(PlacementWeights::new(&table.placements, weight));
        }

        // The searches take time, and even weights save enough games without them.
        let mut weights = fleet.tables.iter().flat_map(|table| &table.weights);
        if weights.any(PlacementWeights::are_uneven) {
            fleet.with_searches()
        } else {
            fleet
        }
    }

    /// The same tables, for a guess that plays out the searches for the short ships.
    pub(super) fn with_searches(mut self) -> Self {
        for table in &mut self.tables {
            table.is_searched = SEARCHED_LENGTHS.contains(&table.length);
        }
        self
    }

    /// Whether the search for some ship is played out.
    #[inline(always)]
    pub(super) fn has_searches(&self) -> bool {
        self.tables.iter().any(|table| table.is_searched)
    }

    /// Whether the fleet is hidden ship by ship, and not uniformly.
    #[inline(always)]
    pub(super) fn is_ship_by_ship(&self) -> bool {
        self.tables[0].weights.is_some()
    }

    /// The table for a ship's length.
    #[inline(always)]
    pub(super) fn table(&self, ship: usize) -> &LengthTable<WORDS> {
        &self.tables[self.ships[ship].rank]
    }
}

/// The member that has `rank` smaller ones. Nothing branches on the rank, which is random.
#[inline(always)]
pub(super) fn select<const WORDS: usize>(mask: &Mask<WORDS>, rank: u32) -> usize {
    // First find the word, and the rank within it.
    let mut index = 0;
    let mut left = rank;
    let mut passed = 0;
    for word in &mask.0[..WORDS - 1] {
        passed += word.count_ones();
        index += usize::from(passed <= rank);
        left -= word.count_ones() * u32::from(passed <= rank);
    }

    // Then find the bit by binary search.
    let mut bit = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let ones = ((mask.0[index] >> bit) & ((1 << width) - 1)).count_ones();
        let is_beyond = u32::from(ones <= left);
        bit += width * is_beyond;
        left -= ones * is_beyond;
    }
    index * 64 + bit as usize
}
