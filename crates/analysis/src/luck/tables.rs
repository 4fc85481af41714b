//! A fleet's placements as bit sets, indexed so that the hot loops need no geometry.

use bship_core::{Board, Cell, Mask, PlacementMask, Reveal, Rules, Ship, Touching, Turns};

/// The placements of one length. A mask holds either cells or placements, by their indices.
pub(super) struct Table<const WORDS: usize> {
    pub(super) length: usize,
    pub(super) placements: Vec<Ship>,
    pub(super) masks: Vec<PlacementMask<WORDS>>,
    /// Each placement's cells, one placement after another.
    cells: Vec<u16>,
    /// For each cell, the placements that cover it.
    pub(super) through: Vec<Mask<WORDS>>,
    /// For each cell, the placements that conflict with another ship on it.
    pub(super) near: Vec<Mask<WORDS>>,
    /// Each set of diagonals, one in `length`, that no placement avoids.
    pub(super) lattices: Vec<Mask<WORDS>>,
}

impl<const WORDS: usize> Table<WORDS> {
    fn new(board: Board, length: usize, touching: Touching) -> Self {
        let placements: Vec<Ship> = Ship::all(board, length).collect();
        let mask = |&ship: &Ship| PlacementMask::new(board, touching, ship);
        let masks: Vec<_> = placements.iter().map(mask).collect();
        let mut through = vec![Mask::EMPTY; board.area()];
        let mut near = through.clone();
        for (placement, mask) in masks.iter().enumerate() {
            mask.body
                .members()
                .for_each(|cell| through[cell].insert(placement));
            mask.zone
                .members()
                .for_each(|cell| near[cell].insert(placement));
        }
        let cells = masks.iter().flat_map(|mask| mask.body.members());
        let lattice = |index: usize| {
            let slant = if index < length { 1 } else { length - 1 };
            let is_on =
                |cell: &Cell| (cell.row() + slant * cell.column()) % length == index % length;
            Mask::of(board, board.cells().filter(is_on))
        };
        Table {
            length,
            placements,
            cells: cells.map(|cell| cell as u16).collect(),
            masks,
            through,
            near,
            lattices: (0..2 * length).map(lattice).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn cells(&self, placement: usize) -> impl Iterator<Item = usize> {
        let cells = &self.cells[placement * self.length..][..self.length];
        cells.iter().map(|&cell| usize::from(cell))
    }
}

/// One ship of the fleet.
pub(super) struct Member {
    /// Its index in the rules' fleet.
    pub(super) index: usize,
    /// Its length's index among the fleet's lengths, from the shortest.
    pub(super) rank: usize,
    /// The ships that no answer tells apart from it, and itself, as bits.
    pub(super) twins: u32,
}

/// The tables of a whole fleet. Its ships are numbered from the shortest.
pub(super) struct Fleet<const WORDS: usize> {
    pub(super) rules: Rules,
    pub(super) ships: Vec<Member>,
    pub(super) tables: Vec<Table<WORDS>>,
    /// For each cell, those that the rules deny to other ships once it is hit.
    pub(super) denied: Vec<Mask<WORDS>>,
    /// The shots that are answered together.
    pub(super) salvo: usize,
    /// A belief drops its least likely assignments beyond these (beam search).
    pub(super) most_assignments: usize,
}

impl<const WORDS: usize> Fleet<WORDS> {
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
        let member = |&index: &usize| Member {
            index,
            rank: lengths.partition_point(|&length| length < fleet[index]),
            twins: (order.iter().enumerate())
                .map(|(ship, &other)| u32::from(are_twins(index, other)) << ship)
                .sum(),
        };
        let table = |&length: &usize| Table::new(rules.board(), length, touching);
        Fleet {
            rules: rules.clone(),
            ships: order.iter().map(member).collect(),
            tables: lengths.iter().map(table).collect(),
            denied: Table::new(rules.board(), 1, rules.touching()).near,
            salvo: if rules.turns() == Turns::Salvo {
                rules.salvo().unwrap_or(fleet.len())
            } else {
                1
            },
            most_assignments: 1024,
        }
    }

    #[inline(always)]
    pub(super) fn table(&self, ship: usize) -> &Table<WORDS> {
        &self.tables[self.ships[ship].rank]
    }
}

/// The member that has `rank` smaller ones. Nothing branches on the rank, which is random.
#[inline(always)]
pub(super) fn select<const WORDS: usize>(mask: &Mask<WORDS>, rank: u32) -> usize {
    let (mut index, mut left, mut passed) = (0, rank, 0);
    for word in &mask.0[..WORDS - 1] {
        passed += word.count_ones();
        index += usize::from(passed <= rank);
        left -= word.count_ones() * u32::from(passed <= rank);
    }
    let mut bit = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let ones = (mask.0[index] >> bit & ((1 << width) - 1)).count_ones();
        let is_beyond = u32::from(ones <= left);
        bit += width * is_beyond;
        left -= ones * is_beyond;
    }
    index * 64 + bit as usize
}
