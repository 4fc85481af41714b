//! A set of cells that works on any board.

use std::fmt;

use crate::cell::{Cell, GRID_CELLS};
use crate::mask::Mask;

/// A set of cells. It is a bitboard of fixed size, so it never allocates.
///
/// ```
/// # use bship_core::{CellSet, Ship};
/// //    A B C
/// //  1 . X .
/// //  2 X X X
/// let across: Ship = "A2-C2".parse()?;
/// let down: Ship = "B1-B2".parse()?;
/// let mut cells: CellSet = across.cells().chain(down.cells()).collect();
/// assert_eq!(cells.len(), 4);
///
/// cells.remove("B2".parse()?);
/// assert_eq!(format!("{cells:?}"), "{B1, A2, C2}");
/// # Ok::<(), bship_core::NotationError>(())
/// ```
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

    /// Removes a cell.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.mask.remove(cell.index());
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.mask.count() as usize
    }

    /// Whether the set is empty.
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
        for cell in cells {
            self.insert(cell);
        }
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
