use std::fmt;

use crate::cell::{Cell, GRID_CELLS};

const WORD_BITS: usize = u64::BITS as usize;

/// A set of cells that allocates nothing.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct CellSet {
    words: [u64; GRID_CELLS / WORD_BITS],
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
        self.words[cell.index() / WORD_BITS] >> (cell.index() % WORD_BITS) & 1 == 1
    }

    /// Adds a cell.
    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.insert_if(true, cell);
    }

    /// Has no branch, for a condition that the processor cannot predict.
    #[inline]
    pub(crate) fn insert_if(&mut self, condition: bool, cell: Cell) {
        self.words[cell.index() / WORD_BITS] |= u64::from(condition) << (cell.index() % WORD_BITS);
    }

    /// Takes a cell out.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.words[cell.index() / WORD_BITS] &= !(1 << (cell.index() % WORD_BITS));
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Whether there is no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.iter().fold(0, |all, word| all | word) == 0
    }

    /// The cells, in reading order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + Clone {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut left = word;
            std::iter::from_fn(move || {
                let bit = (left != 0).then(|| left.trailing_zeros() as usize)?;
                left &= left - 1;
                Some(Cell::from_index(index * WORD_BITS + bit))
            })
        })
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
