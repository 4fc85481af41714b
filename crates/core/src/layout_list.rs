use crate::layout::Layout;
use crate::rules::Rules;
use crate::ship::Ship;

/// Layouts of one fleet. Only their ships are kept, so millions of them take little room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutList {
    ships: Vec<Ship>,
    fleet_size: usize,
    /// What the file's reader skipped or assumed, for the user to see: a line each.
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

    /// Adds a layout of its rules.
    pub fn push(&mut self, layout: &Layout) {
        self.ships.extend_from_slice(layout.ships());
    }

    /// The number of layouts.
    pub fn count(&self) -> usize {
        self.ships.len() / self.fleet_size
    }

    /// The layout at this place, from 0; past the end the list goes round again.
    #[inline]
    pub fn cyclic(&self, place: u64) -> Layout {
        // A list is handed out only with a layout in it.
        let first = (place % self.count() as u64) as usize * self.fleet_size;
        let mut layout = Layout::blank(self.fleet_size);
        for index in 0..self.fleet_size {
            layout.set(index, self.ships[first + index]);
        }
        layout
    }

    /// Each layout once, in order.
    pub fn iter(&self) -> impl Iterator<Item = Layout> {
        (0..self.count() as u64).map(|place| self.cyclic(place))
    }
}
