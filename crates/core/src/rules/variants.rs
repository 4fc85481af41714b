//! The rules that are a choice among a few variants, and how each is spelled.

use crate::names::Keyword;

/// How near to each other ships may lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Touching {
    /// Ships may lie side by side.
    Any,
    /// Ships may touch only corner to corner.
    Corners,
    /// Water surrounds each ship.
    None,
}

/// What is announced beyond hit or miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reveal {
    /// A sinking, with the ship's length.
    Length,
    /// Nothing: a sinking is announced as a hit.
    Nothing,
    /// That a ship sank, but not which.
    Sunk,
    /// A sinking, with the ship's cells.
    Cells,
    /// Which ship it was, on every hit and sinking.
    EveryHit,
}

/// How many shots make a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turns {
    /// One shot.
    Alternate,
    /// The shooter fires until a shot misses.
    AgainOnHit,
    /// One shot for each of the shooter's ships afloat, or [`Rules::salvo`](crate::Rules::salvo)
    /// shots. All are answered after the last.
    Salvo,
}

/// What becomes of a shot at a cell that was shot before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeats {
    /// It forfeits the game.
    Forfeit,
    /// It counts as a shot, and is answered as a miss that is marked as a repeat.
    Waste,
}

#[doc(hidden)]
impl Keyword for Touching {
    const KIND: &str = "touching rule";
    const ALL: &[(Self, &str)] = &[
        (Self::Any, "any"),
        (Self::Corners, "corners"),
        (Self::None, "none"),
    ];
}

#[doc(hidden)]
impl Keyword for Reveal {
    const KIND: &str = "reveal level";
    const ALL: &[(Self, &str)] = &[
        (Self::Length, "length"),
        (Self::Nothing, "nothing"),
        (Self::Sunk, "sunk"),
        (Self::Cells, "cells"),
        (Self::EveryHit, "every-hit"),
    ];
}

#[doc(hidden)]
impl Keyword for Turns {
    const KIND: &str = "turn rule";
    const ALL: &[(Self, &str)] = &[
        (Self::Alternate, "alternate"),
        (Self::AgainOnHit, "again-on-hit"),
        (Self::Salvo, "salvo"),
    ];
}

#[doc(hidden)]
impl Keyword for Repeats {
    const KIND: &str = "repeat rule";
    const ALL: &[(Self, &str)] = &[(Self::Forfeit, "forfeit"), (Self::Waste, "waste")];
}
