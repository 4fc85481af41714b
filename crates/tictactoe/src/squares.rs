//! Sets of squares as nine-bit bitboards, with lookup tables built at compile time.

use std::ops::{BitAnd, BitOr, Not};

use bship_core::{Cell, Rng};

use crate::board::SIDE;

const COUNT: usize = SIDE * SIDE;
const SETS: usize = 1 << COUNT;
/// The rows, the columns and the diagonals. Each octal digit is one row of the board.
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// A set of the nine squares, one bit for each in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Squares(u16);

/// The properties of one set. There are only 512 sets, so all are worked out in advance.
#[derive(Clone, Copy)]
struct Facts {
    members: [u8; COUNT],
    size: u8,
    has_line: bool,
    completing: u16,
    ternary: u16,
}

static FACTS: [Facts; SETS] = {
    let mut all = [Facts::of(0); SETS];
    let mut set = 0;
    while set < SETS {
        all[set] = Facts::of(set as u16);
        set += 1;
    }
    all
};

impl Facts {
    const fn of(set: u16) -> Facts {
        let mut facts = Facts {
            members: [0; COUNT],
            size: 0,
            has_line: false,
            completing: 0,
            ternary: 0,
        };
        let mut square = 0;
        while square < COUNT {
            if set >> square & 1 == 1 {
                facts.members[facts.size as usize] = square as u8;
                facts.size += 1;
                facts.ternary += 3u16.pow(square as u32);
            }
            square += 1;
        }
        let mut line = 0;
        while line < LINES.len() {
            let missing = LINES[line] & !set;
            facts.has_line |= missing == 0;
            if missing.is_power_of_two() {
                facts.completing |= missing;
            }
            line += 1;
        }
        facts
    }
}

impl Squares {
    pub(crate) const NONE: Squares = Squares(0);

    /// The set of one cell, if that is on the board.
    pub(crate) fn of(cell: Cell) -> Option<Squares> {
        let on_board = cell.column() < SIDE && cell.row() < SIDE;
        on_board.then(|| Squares(1 << (cell.row() * SIDE + cell.column())))
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let cell = |&square: &u8| Cell::new(usize::from(square) % SIDE, usize::from(square) / SIDE);
        self.members().iter().map(cell)
    }

    /// Each member, as a set of its own.
    pub(crate) fn singles(self) -> impl Iterator<Item = Squares> {
        self.members().iter().map(|square| Squares(1 << square))
    }

    /// One member at random; the empty set if there is none.
    #[inline]
    pub(crate) fn pick(self, rng: &mut Rng) -> Squares {
        Squares(rng.pick(self.members()).map_or(0, |square| 1 << square))
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.facts().size.into()
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self == Squares::NONE
    }

    #[inline]
    pub(crate) fn has_line(self) -> bool {
        self.facts().has_line
    }

    /// The squares that would each complete a line.
    #[inline]
    pub(crate) fn completing(self) -> Squares {
        Squares(self.facts().completing)
    }

    /// The number whose digits in base 3 are this set's bits.
    #[inline]
    pub(crate) fn ternary(self) -> usize {
        self.facts().ternary.into()
    }

    /// The members with the highest value, and that value.
    pub(crate) fn best_by(self, mut value: impl FnMut(Squares) -> i32) -> (Squares, i32) {
        let mut best = Squares::NONE;
        let mut highest = i32::MIN;
        for square in self.singles() {
            let value = value(square);
            if value > highest {
                best = square;
                highest = value;
            } else if value == highest {
                best = best | square;
            }
        }
        (best, highest)
    }

    #[inline]
    fn members(self) -> &'static [u8] {
        &self.facts().members[..self.len()]
    }

    #[inline]
    fn facts(self) -> &'static Facts {
        &FACTS[usize::from(self.0) % SETS]
    }
}

impl BitAnd for Squares {
    type Output = Squares;

    #[inline]
    fn bitand(self, other: Squares) -> Squares {
        Squares(self.0 & other.0)
    }
}

impl BitOr for Squares {
    type Output = Squares;

    #[inline]
    fn bitor(self, other: Squares) -> Squares {
        Squares(self.0 | other.0)
    }
}

impl Not for Squares {
    type Output = Squares;

    #[inline]
    fn not(self) -> Squares {
        Squares(self.0 ^ (SETS as u16 - 1))
    }
}
