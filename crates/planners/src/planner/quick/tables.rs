//! What the quick planner looks up about the rules.
//!
//! It adds floats at the cells of a placement, so these tables hold lists of cell indices and not
//! the bit masks that the solver uses.

use bship_core::{Board, Cpu, Direction, Reveal, Rules, Ship, distinct_lengths, zone};

use crate::planner::cell_map::{ByPlacement, CellMap, Window};

/// A placement's direction and start cell, which index a [`ByPlacement`].
#[derive(Clone, Copy)]
pub(super) struct Slot {
    is_down: bool,
    start: u16,
}

impl Slot {
    #[inline(always)]
    pub(super) fn of(board: Board, ship: Ship) -> Slot {
        Slot {
            is_down: ship.direction() == Direction::Down,
            start: board.index(ship.start()) as u16,
        }
    }

    #[inline(always)]
    pub(super) fn get<const N: usize>(self, placed: &ByPlacement<N>) -> f32 {
        placed[usize::from(self.is_down)][self.start.into()]
    }

    #[inline(always)]
    pub(super) fn get_mut<const N: usize>(self, placed: &mut ByPlacement<N>) -> &mut f32 {
        &mut placed[usize::from(self.is_down)].0[usize::from(self.start)]
    }
}

/// One placement, with its cells by their indices.
pub(super) struct IndexedPlacement {
    pub ship: Ship,
    pub slot: Slot,
    /// The cells that it covers.
    pub body: Vec<u16>,
    /// The cells that it denies to other ships, its own among them.
    pub zone: Vec<u16>,
}

/// The ships of one length, and their placements.
pub(super) struct LengthTable {
    pub window: Window,
    /// A bit for each ship's index in the fleet.
    pub ships: u32,
    /// The same bits, in groups of ships that the shots do not tell apart.
    pub kinds: Vec<u32>,
    pub placements: Vec<IndexedPlacement>,
    /// By cell, the index and the slot of each placement that covers it.
    pub through: Vec<Vec<(u16, Slot)>>,
    /// By cell, the slot of each placement that denies it.
    pub near: Vec<Vec<Slot>>,
}

/// The placements of each length, and the cells near each cell.
pub struct QuickTables {
    pub(super) cpu: Cpu,
    pub(super) rules: Rules,
    /// One table for each of the fleet's lengths, the shortest first.
    pub(super) lengths: Vec<LengthTable>,
    /// By cell, the cells that a ship on it denies to others.
    pub(super) around: Vec<Vec<u16>>,
}

impl QuickTables {
    /// The tables of these rules, for this processor's instructions.
    pub fn new(cpu: Cpu, rules: &Rules) -> QuickTables {
        let lengths = distinct_lengths(rules).map(|length| LengthTable::new(cpu, rules, length));
        let around =
            Ship::all(rules.board(), 1).map(|ship| IndexedPlacement::new(rules, ship).zone);
        QuickTables {
            cpu,
            rules: rules.clone(),
            lengths: lengths.collect(),
            around: around.collect(),
        }
    }
}

impl IndexedPlacement {
    fn new(rules: &Rules, ship: Ship) -> IndexedPlacement {
        let board = rules.board();
        let index = |cell| board.index(cell) as u16;
        IndexedPlacement {
            ship,
            slot: Slot::of(board, ship),
            body: ship.cells().map(index).collect(),
            zone: zone(board, rules.touching(), ship.start(), ship.end())
                .map(index)
                .collect(),
        }
    }
}

impl LengthTable {
    fn new(cpu: Cpu, rules: &Rules, length: usize) -> LengthTable {
        let board = rules.board();
        let placements: Vec<_> = Ship::all(board, length)
            .map(|ship| IndexedPlacement::new(rules, ship))
            .collect();

        let mut through = vec![Vec::new(); board.area()];
        let mut near = vec![Vec::new(); board.area()];
        for (index, placement) in (0..).zip(&placements) {
            for &cell in &placement.body {
                through[usize::from(cell)].push((index, placement.slot));
            }
            for &cell in &placement.zone {
                near[usize::from(cell)].push(placement.slot);
            }
        }

        let fleet = rules.fleet();
        let ship_bits: Vec<u32> = (0..fleet.len())
            .filter(|&index| fleet[index] == length)
            .map(|index| 1 << index)
            .collect();
        let ships = ship_bits.iter().sum();
        LengthTable {
            window: Window::new(cpu, board, length),
            ships,
            kinds: match rules.reveal() {
                Reveal::EveryHit => ship_bits,
                _ => vec![ships],
            },
            placements,
            through,
            near,
        }
    }

    /// A number for each placement.
    pub(super) fn by_placement<const N: usize>(
        &self,
        value: impl Fn(&IndexedPlacement) -> f32,
    ) -> ByPlacement<N> {
        let mut placed = [CellMap::ZERO; 2];
        for placement in &self.placements {
            *placement.slot.get_mut(&mut placed) = value(placement);
        }
        placed
    }
}
