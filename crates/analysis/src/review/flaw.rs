//! The habits that a review can name, and its words for them.

use bship_core::{Keyword, Rules, Touching};

/// A way of losing shots. Causes come before their symptoms, and simple remedies before hard ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// At a cell that was shot before.
    Repeat,
    /// Away from a ship that has just been hit.
    LeavesAShip,
    /// Away from a line of hits that has stopped at one end only.
    OneEnd,
    /// Away from a line of hits that has stopped at both ends with no sinking.
    BlockedLine,
    /// Away from the hits that a sinking has left open.
    ForgetsAShip,
    /// Beside a ship that has sunk.
    RoundASunkShip,
    /// At a corner of a hit.
    Diagonal,
    /// Beside a line of hits, and not at its end.
    OffTheLine,
    /// Hunting at the best cell for the whole fleet, which is not the best for the ships afloat.
    CountsSunkShips,
    /// Hunting on the border, when the best cell is inside.
    TooMuchBorder,
    /// Hunting inside, when the border has far better cells.
    TooLittleBorder,
    /// Hunting beside an earlier miss of the hunt.
    NoParity,
    /// Where no ship can be.
    Impossible,
    /// Hunting for the last ship where it has little room.
    LastShip,
    /// Hunting where the ships afloat have little room.
    UnlikelyCell,
    /// On a side of a hit that has little room.
    PoorNeighbour,
    /// Hunting off the emptiest lattice of the shortest ship, when a cell on it is nearly as good.
    OffTheLattice,
}

impl Keyword for Flaw {
    const KIND: &str = "flaw";
    const ALL: &[(Self, &str)] = &[
        (Self::Repeat, "repeat"),
        (Self::LeavesAShip, "leaves-a-ship"),
        (Self::OneEnd, "one-end"),
        (Self::BlockedLine, "blocked-line"),
        (Self::ForgetsAShip, "forgets-a-ship"),
        (Self::RoundASunkShip, "round-a-sunk-ship"),
        (Self::Diagonal, "diagonal"),
        (Self::OffTheLine, "off-the-line"),
        (Self::CountsSunkShips, "counts-sunk-ships"),
        (Self::TooMuchBorder, "too-much-border"),
        (Self::TooLittleBorder, "too-little-border"),
        (Self::NoParity, "no-parity"),
        (Self::Impossible, "impossible"),
        (Self::LastShip, "last-ship"),
        (Self::UnlikelyCell, "unlikely-cell"),
        (Self::PoorNeighbour, "poor-neighbour"),
        (Self::OffTheLattice, "off-the-lattice"),
    ];
}

impl Flaw {
    pub(super) const COUNT: usize = Flaw::ALL.len();

    pub(super) fn all() -> impl Iterator<Item = Flaw> {
        Flaw::ALL.iter().map(|&(flaw, _)| flaw)
    }

    /// Whether it is a fault in what a player does after a hit, and not in its hunt.
    pub(super) fn is_of_the_chase(self) -> bool {
        (Flaw::LeavesAShip..=Flaw::OffTheLine).contains(&self)
    }

    /// Whether its remedy is to count placements, which replaces a simple bot's whole hunt.
    pub fn needs_counting(self) -> bool {
        matches!(self, Flaw::LastShip | Flaw::UnlikelyCell)
    }

    /// The advice against this flaw, in words that follow "should".
    pub fn remedy(self, rules: &Rules) -> &'static str {
        match self {
            Flaw::Repeat => "remember which cells have been shot",
            Flaw::LeavesAShip => "finish a wounded ship before hunting on",
            Flaw::ForgetsAShip => "go back to the hits that a sinking does not explain",
            Flaw::OneEnd => "turn back to the other end of a line of hits when one end stops",
            Flaw::BlockedLine => {
                "try the sides of a line of hits that stops at both ends with no sinking"
            }
            Flaw::RoundASunkShip => "stop firing round a ship that has sunk",
            Flaw::Diagonal => "try only the four sides of a hit, since no ship lies diagonally",
            Flaw::OffTheLine => "follow the line once two hits are in a row",
            Flaw::CountsSunkShips => {
                "leave the ships that have sunk out of the count of placements"
            }
            Flaw::Impossible if rules.touching() != Touching::Any => {
                "skip the impossible cells, such as those that touch another ship"
            }
            Flaw::Impossible => "skip the impossible cells, where no ship afloat fits",
            Flaw::TooMuchBorder => "hunt less on the border, where fewer ships fit",
            Flaw::TooLittleBorder => "stop neglecting the border",
            // A ship of one cell can avoid any pattern.
            Flaw::NoParity if rules.fleet().contains(&1) => {
                "hunt on a checkerboard (parity) first, which only the shortest ships can avoid"
            }
            Flaw::NoParity => "hunt on a checkerboard (parity), which no ship can avoid",
            Flaw::LastShip => "search for the last ship where it has the most room",
            Flaw::UnlikelyCell => {
                "hunt at the cell that the most placements of the ships afloat cover"
            }
            Flaw::PoorNeighbour => "try first the side of a hit that has the most room",
            Flaw::OffTheLattice => {
                "favour the emptiest set of diagonals that the shortest ship cannot avoid"
            }
        }
    }

    /// How to code the remedy, where its few words do not tell.
    pub fn recipe(self) -> Option<&'static str> {
        (self == Flaw::OffTheLattice).then_some(
            "Let L be the length of the shortest ship afloat. Group the unshot cells by \
             (row + column) mod L, and again by (row − column) mod L. Add 15% to the score of each \
             cell in the smallest group, also while finishing a ship.",
        )
    }

    /// Where the shots that have this flaw are fired.
    pub fn place(self) -> &'static str {
        match self {
            Flaw::Repeat => "at a cell shot before",
            Flaw::LeavesAShip => "away from a ship that is hit and not sunk",
            Flaw::ForgetsAShip => "away from hits that are still open after a sinking",
            Flaw::OneEnd => "away from a line of hits that still has an open end",
            Flaw::BlockedLine => "away from a line of hits that belong to ships lying side by side",
            Flaw::RoundASunkShip => "beside a ship that has already sunk",
            Flaw::Diagonal => "at a corner of a hit",
            Flaw::OffTheLine => "beside a line of hits, not at its end",
            Flaw::CountsSunkShips => "at a cell that is best only if the sunk ships are counted",
            Flaw::Impossible => "where no ship could be",
            Flaw::TooMuchBorder => "on the border when a cell inside is better",
            Flaw::TooLittleBorder => "inside when a cell on the border is better",
            Flaw::NoParity => "right beside an earlier miss of the hunt",
            Flaw::LastShip => "at a cell with little room for the last ship",
            Flaw::UnlikelyCell => "at a cell with little room for the ships afloat",
            Flaw::PoorNeighbour => "on a side of a hit that has little room",
            Flaw::OffTheLattice => {
                "off the emptiest diagonals when a cell on them is nearly as likely"
            }
        }
    }
}
