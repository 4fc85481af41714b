//! Ships that are given by their ends, or by all their cells.

use bship_core::typed::WrittenCell;
use bship_core::{Cell, Layout, Ship, ship_of};

use super::ShipLine;
use crate::layouts::error::{Problem, sole_reading};
use crate::layouts::tiling::layout_of;

/// How many cells of a bent ship a message shows.
const MAX_CELLS_SHOWN: usize = 8;

impl ShipLine<'_> {
    /// The ships as dashes or the like join their cells. A cell on its own is a ship of one.
    pub(super) fn by_ranges(&self, cells: &[Cell]) -> Result<Vec<Ship>, Problem> {
        self.grouped(cells, |index| self.ends_a_range(index))
    }

    /// The ships of a line where no dash shows which cells belong together. Each way of grouping
    /// them is tried, and at most one may give the fleet.
    pub(super) fn by_cells(&self, cells: &[Cell]) -> Result<Vec<Ship>, Problem> {
        let singly = self.by_ranges(cells)?;
        if Layout::new(self.rules, &singly).is_ok() {
            return Ok(singly);
        }

        // In `A1 B1, A3 B3` one kind of gap is within ships, and the others are between them.
        let first_gap = (1..cells.len()).find_map(|index| self.gap_before(index));
        let by_gaps = |joins_at_first_gap: bool| {
            self.grouped(cells, |index| {
                let gap = self.gap_before(index);
                gap.is_some() && (gap == first_gap) == joins_at_first_gap
            })
        };
        let by_first_gap = by_gaps(true);
        let by_other_gaps = by_gaps(false);
        let in_pairs = self.grouped(cells, |index| index % 2 == 1);

        let layouts = [&by_first_gap, &by_other_gaps, &in_pairs]
            .into_iter()
            .flatten()
            .filter_map(|ships| Layout::new(self.rules, ships).ok());
        let remedy = "join each ship's ends with '-'";
        if let Some(layout) = sole_reading(layouts, Layout::to_string, remedy)? {
            return Ok(layout.ships().to_vec());
        }
        if let Some(layout) = self.in_any_order(cells)? {
            return Ok(layout.ships().to_vec());
        }

        // The line has only some of the fleet, or has a fault.
        let likeliest = if cells.len() == 2 {
            &in_pairs
        } else {
            &by_first_gap
        };
        for ships in likeliest.iter().chain(&in_pairs).chain([&singly]) {
            if self.have_fleet_lengths(ships) {
                return Ok(ships.clone());
            }
        }
        likeliest.clone()
    }

    /// The layout that covers these cells, if the line has every cell of the fleet.
    fn in_any_order(&self, cells: &[Cell]) -> Result<Option<Layout>, Problem> {
        if cells.len() <= 2 || cells.len() != self.rules.fleet().iter().sum() {
            return Ok(None);
        }
        let mut marks: Vec<(Cell, ())> = cells.iter().map(|&cell| (cell, ())).collect();
        marks.sort_unstable();
        marks.dedup();

        match layout_of(self.rules, &marks) {
            Ok(layout) => Ok(Some(layout)),
            Err(Problem::Ambiguous { one, other, .. }) => {
                let remedy = "write each ship by its ends, as in B2-B5";
                Err(Problem::Ambiguous { one, other, remedy })
            }
            Err(_) => Ok(None),
        }
    }

    /// The punctuation between a cell and the one before, unless a word stands between them.
    fn gap_before(&self, index: usize) -> Option<&str> {
        let start = self.cells[index].at;
        (self.cells[index - 1].end() == start).then_some(self.words[start].gap)
    }

    /// Splits the cells into ships. `continues_ship` says whether the cell at an index belongs with
    /// the one before it.
    fn grouped(
        &self,
        cells: &[Cell],
        continues_ship: impl Fn(usize) -> bool,
    ) -> Result<Vec<Ship>, Problem> {
        let mut ships = Vec::with_capacity(cells.len());
        let mut start = 0;
        for end in 1..=cells.len() {
            if end < cells.len() && continues_ship(end) {
                continue;
            }
            let Some(ship) = ship_of(&cells[start..end]) else {
                let shown = self.cells[start..end].iter().take(MAX_CELLS_SHOWN);
                let shown: Vec<String> = shown.map(WrittenCell::to_string).collect();
                return Err(Problem::Bent(shown.join("-")));
            };
            ships.push(ship);
            start = end;
        }
        Ok(ships)
    }
}
