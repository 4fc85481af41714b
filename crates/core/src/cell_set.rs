use std::fmt;

use crate::cell::{Cell, GRID_CELLS};
use crate::mask::Mask;

/// A set of cells that allocates nothing.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct CellSet {
    mask: Mask<{ GRID_CELLS / 64 }>,
}

impl CellSet {
    /// The empty set.
    #[inline]
    pub fn new() -> CellSet {
        CellSet::default()
    }

    /// Whether the cell is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.mask.contains(cell.index())
    }

    /// Adds a cell.
    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.mask.insert(cell.index());
    }

    /// Takes a cell out.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.mask.remove(cell.index());
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.mask.count() as usize
    }

    /// Whether there is no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.mask.is_empty()
    }

    /// The cells, in reading order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + Clone {
        self.mask.members().map(Cell::from_index)
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::new();
        set.extend(cells);
        set
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
