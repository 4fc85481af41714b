//! The placement of one ship.

use std::fmt;
use std::str::FromStr;

use crate::board::Board;
use crate::cell::{Cell, GRID_SIDE, NotationError};

/// The way that a ship runs from its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// Along a row.
    Across,
    /// Along a column.
    Down,
}

/// A straight line of cells where a ship lies or could lie, written by its ends: `B2-B5`.
///
/// ```
/// # use bship_core::{Board, Direction, Ship};
/// //    A B C
/// //  1 . . .
/// //  2 . # .
/// //  3 . # .
/// let board = Board::new(3, 3).unwrap();
/// let ship = Ship::new(board, "B2".parse()?, Direction::Down, 2).unwrap();
/// assert_eq!(ship, "B2-B3".parse()?);
/// assert!(ship.covers("B3".parse()?));
///
/// // A longer ship would leave the board.
/// assert_eq!(Ship::new(board, ship.start(), Direction::Down, 3), None);
/// // A 2-ship has six placements across and six down.
/// assert_eq!(Ship::all(board, 2).count(), 12);
/// # Ok::<(), bship_core::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ship {
    start: Cell,
    length: u8,
    direction: Direction,
}

impl Ship {
    /// Fills the unused part of a fixed array.
    pub(crate) const FILLER: Ship = Ship {
        start: Cell::new(0, 0),
        length: 1,
        direction: Direction::Across,
    };

    /// The ship with this top left cell, if its length is not 0 and it lies wholly on the board.
    /// A ship of one cell always runs across.
    #[inline]
    pub fn new(board: Board, start: Cell, direction: Direction, length: usize) -> Option<Ship> {
        let room = match direction {
            Direction::Across => board.columns().saturating_sub(start.column()),
            Direction::Down => board.rows().saturating_sub(start.row()),
        };
        let direction = if length == 1 {
            Direction::Across
        } else {
            direction
        };
        let fits = board.contains(start) && (1..=room).contains(&length);
        fits.then_some(Ship {
            start,
            length: length as u8,
            direction,
        })
    }

    /// Every placement of a ship of this length, each once: those across in reading order, then
    /// those down.
    pub fn all(board: Board, length: usize) -> impl Iterator<Item = Ship> + Clone {
        // A ship of one cell is listed in only one direction.
        let directions = [Direction::Across, Direction::Down];
        directions
            .into_iter()
            .take(length.min(2))
            .flat_map(move |direction| {
                board
                    .cells()
                    .filter_map(move |start| Ship::new(board, start, direction, length))
            })
    }

    /// The top left cell.
    #[inline]
    pub fn start(self) -> Cell {
        self.start
    }

    /// The bottom right cell.
    #[inline]
    pub fn end(self) -> Cell {
        self.cell(self.length() - 1)
    }

    /// The number of cells.
    #[inline]
    pub fn length(self) -> usize {
        self.length.into()
    }

    /// The way that it runs.
    #[inline]
    pub fn direction(self) -> Direction {
        self.direction
    }

    /// Its cells, from the top left.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.length()).map(move |offset| self.cell(offset))
    }

    /// Whether it lies on the cell.
    #[inline]
    pub fn covers(self, cell: Cell) -> bool {
        (self.start.column()..=self.end().column()).contains(&cell.column())
            && (self.start.row()..=self.end().row()).contains(&cell.row())
    }

    #[inline]
    fn cell(self, offset: usize) -> Cell {
        let stride = match self.direction {
            Direction::Across => 1,
            Direction::Down => GRID_SIDE,
        };
        Cell::from_index(self.start.index() + offset * stride)
    }
}

/// The ship with these ends, if they share a row or a column.
pub fn ship_between(one: Cell, other: Cell) -> Option<Ship> {
    let start = one.min(other);
    let end = one.max(other);
    let (direction, span) = if start.row() == end.row() {
        (Direction::Across, end.column() - start.column())
    } else if start.column() == end.column() {
        (Direction::Down, end.row() - start.row())
    } else {
        return None;
    };
    Some(Ship {
        start,
        length: span as u8 + 1,
        direction,
    })
}

/// The ship that the cells describe: either its two ends, or all of its cells in any order.
pub fn ship_of(cells: &[Cell]) -> Option<Ship> {
    let ship = ship_between(*cells.iter().min()?, *cells.iter().max()?)?;
    if cells.len() <= 2 {
        return Some(ship);
    }
    let is_complete =
        cells.len() == ship.length() && ship.cells().all(|cell| cells.contains(&cell));
    is_complete.then_some(ship)
}

/// Every placement of this length that covers the cell: those across, then those down.
#[inline]
pub fn ships_through(board: Board, length: usize, cell: Cell) -> impl Iterator<Item = Ship> {
    // Each direction is paired with the step from a cell towards the start of the ship.
    let directions = [(Direction::Across, -1, 0), (Direction::Down, 0, -1)];
    directions
        .into_iter()
        .take(length.min(2))
        .flat_map(move |(direction, columns, rows)| {
            let starts = board.walk(cell, columns, rows).take(length);
            starts.filter_map(move |start| Ship::new(board, start, direction, length))
        })
}

impl fmt::Display for Ship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.length {
            1 => write!(f, "{}", self.start),
            _ => write!(f, "{}-{}", self.start, self.end()),
        }
    }
}

impl fmt::Debug for Ship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Either end may come first.
impl FromStr for Ship {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Ship, NotationError> {
        // Word processors turn a hyphen into a dash.
        let (one, other) = text.split_once(['-', '–', '—']).unwrap_or((text, text));
        let (Ok(one), Ok(other)) = (one.parse::<Cell>(), other.parse::<Cell>()) else {
            return Err(NotationError::new(
                text,
                "a ship; write its two ends, as in B2-B5",
            ));
        };
        let straight = "straight; a ship's ends share a row or a column";
        ship_between(one, other).ok_or_else(|| NotationError::new(text, straight))
    }
}
