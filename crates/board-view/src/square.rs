//! What one cell of a drawn board holds.

use bship_core::{Cell, Direction, Ship};

use crate::palette::Paint;

/// The result of shooting at a square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// The square has not been shot at.
    #[default]
    Unshot,
    /// A shot of a salvo that has no answer yet.
    Aimed,
    /// A miss.
    Miss,
    /// A hit.
    Hit,
    /// A hit that is known to be on a sunk ship.
    Sunk,
}

impl Mark {
    /// The character that stands for the mark in a terminal.
    pub fn sign(self) -> char {
        match self {
            Mark::Unshot => '.',
            Mark::Aimed => '?',
            Mark::Miss => 'o',
            Mark::Hit => 'X',
            Mark::Sunk => '#',
        }
    }
}

/// A part of a ship. The ends differ from the middle, so ships that touch can be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hull {
    /// A ship of one cell.
    Whole,
    /// The left end of a horizontal ship.
    Left,
    /// The middle of a horizontal ship.
    Across,
    /// The right end of a horizontal ship.
    Right,
    /// The top end of a vertical ship.
    Top,
    /// The middle of a vertical ship.
    Down,
    /// The bottom end of a vertical ship.
    Bottom,
}

impl Hull {
    /// The part of `ship` that lies on `cell`.
    pub(crate) fn of(ship: Ship, cell: Cell) -> Hull {
        let is_start = cell == ship.start();
        let is_end = cell == ship.end();
        let is_across = ship.direction() == Direction::Across;
        match (is_start, is_end, is_across) {
            (true, true, _) => Hull::Whole,
            (true, false, true) => Hull::Left,
            (false, false, true) => Hull::Across,
            (false, true, true) => Hull::Right,
            (true, false, false) => Hull::Top,
            (false, false, false) => Hull::Down,
            (false, true, false) => Hull::Bottom,
        }
    }

    fn signs(self) -> [char; 3] {
        match self {
            Hull::Whole => ['<', '=', '>'],
            Hull::Left => ['<', '=', '='],
            Hull::Across => ['=', '=', '='],
            Hull::Right => ['=', '=', '>'],
            Hull::Top => ['/', '^', '\\'],
            Hull::Down => ['|', ' ', '|'],
            Hull::Bottom => ['\\', '_', '/'],
        }
    }
}

/// One cell of a [`Picture`](crate::Picture).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Square {
    /// The result of shooting at the square.
    pub mark: Mark,
    /// The chance of a hit, on an unshot square of a heat map.
    pub chance: Option<f64>,
    /// The index of the chance's colour in [`Paint::HEAT`].
    pub heat: usize,
    /// Whether the square is highlighted, for example as the next shot.
    pub chosen: bool,
    /// Whether it would have been a better shot than the chosen one. Only HTML shows this.
    pub better: bool,
    /// The part of a shown ship that lies here.
    pub hull: Option<Hull>,
}

impl Square {
    /// The square as three characters, which can be read without colour.
    pub fn text(&self) -> String {
        if let (Mark::Unshot, None, Some(chance)) = (self.mark, self.hull, self.chance) {
            // Only 100 needs all three columns.
            return if chance < 1.0 {
                format!("{:>2} ", percent(chance))
            } else {
                format!("{:>3}", percent(chance))
            };
        }

        let mut signs = match self.hull {
            Some(hull) => hull.signs(),
            None => [' ', Mark::Unshot.sign(), ' '],
        };
        if self.mark != Mark::Unshot {
            signs[1] = self.mark.sign();
        }
        signs.iter().collect()
    }

    /// The square's colours. Open water has none, and takes the terminal's own.
    pub fn paint(&self) -> Option<Paint> {
        match self.mark {
            Mark::Unshot if self.hull.is_some() => Some(Paint::SHIP),
            Mark::Unshot if self.chance.is_some() => Some(Paint::HEAT[self.heat]),
            Mark::Unshot => None,
            Mark::Aimed => Some(Paint::AIMED),
            Mark::Miss => Some(Paint::MISS),
            Mark::Hit => Some(Paint::HIT),
            Mark::Sunk => Some(Paint::SUNK),
        }
    }
}

/// A chance as a whole percentage. It is "0" or "100" only if the result is certain.
pub fn percent(chance: f64) -> String {
    let rounded = (chance * 100.0).round();
    if chance <= 0.0 {
        "0".to_owned()
    } else if chance >= 1.0 {
        "100".to_owned()
    } else if rounded == 0.0 {
        "<1".to_owned()
    } else {
        rounded.min(99.0).to_string()
    }
}
