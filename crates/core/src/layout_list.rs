//! A compact list of layouts, as read from a layouts file.

use crate::layout::Layout;
use crate::rules::Rules;
use crate::ship::Ship;

/// Layouts of one fleet. Only their ships are kept, so millions of them take little room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutList {
    ships: Vec<Ship>,
    fleet_size: usize,
    /// Notes for the user on what the file's reader skipped or assumed, one line each.
    pub notes: Vec<String>,
}

impl LayoutList {
    /// An empty list, which must be given a layout before it is used.
    pub fn new(rules: &Rules) -> LayoutList {
        LayoutList {
            ships: Vec::new(),
            fleet_size: rules.fleet().len(),
            notes: Vec::new(),
        }
    }

    /// Adds a layout, which must be for the list's rules.
    pub fn push(&mut self, layout: &Layout) {
        self.ships.extend_from_slice(layout.ships());
    }

    /// The number of layouts.
    pub fn count(&self) -> usize {
        self.ships.len() / self.fleet_size
    }

    /// The layout at this position, counted from 0. Positions past the end wrap around.
    #[inline]
    pub fn cyclic(&self, position: u64) -> Layout {
        // No reader returns an empty list, so this never divides by zero.
        let first = (position % self.count() as u64) as usize * self.fleet_size;
        let mut layout = Layout::blank(self.fleet_size);
        for index in 0..self.fleet_size {
            layout.set(index, self.ships[first + index]);
        }
        layout
    }

    /// Each layout once, in order.
    pub fn iter(&self) -> impl Iterator<Item = Layout> {
        (0..self.count() as u64).map(|position| self.cyclic(position))
    }
}
