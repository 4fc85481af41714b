use bship_core::{Board, Cell, Direction, Ship, View};

use crate::palette::Paint;

/// What has been fired at a square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// Nothing.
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
    /// The character that stands for it in a terminal.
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
#[allow(missing_docs, reason = "each name says which part it is")]
pub enum Hull {
    Whole,
    Left,
    Across,
    Right,
    Top,
    Down,
    Bottom,
}

impl Hull {
    fn of(ship: Ship, cell: Cell) -> Hull {
        let is_across = ship.direction() == Direction::Across;
        match (cell == ship.start(), cell == ship.end(), is_across) {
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

/// One cell of a [`Picture`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Square {
    /// What has been fired at it.
    pub mark: Mark,
    /// The chance of a hit, on an unshot square of a heat map.
    pub chance: Option<f64>,
    /// Its step in [`Paint::HEAT`].
    pub heat: usize,
    /// Whether it is the square to look at, such as the next shot.
    pub chosen: bool,
    /// Whether it would have been a better shot than the chosen one. Only a page shows that.
    pub better: bool,
    /// The part of a shown ship that lies here.
    pub hull: Option<Hull>,
}

impl Square {
    /// The square in three columns, which tell all without colour.
    pub fn text(&self) -> String {
        let [left, middle, right] =
            (self.hull).map_or([' ', Mark::Unshot.sign(), ' '], Hull::signs);
        let middle = match (self.mark, self.chance) {
            (Mark::Unshot, Some(chance)) if self.hull.is_none() => {
                let gap = if chance < 1.0 { " " } else { "" };
                return format!("{:>3}", percent(chance) + gap);
            }
            (Mark::Unshot, _) => middle,
            (mark, _) => mark.sign(),
        };
        String::from_iter([left, middle, right])
    }

    /// Its colours; open water has the terminal's own.
    pub fn paint(&self) -> Option<Paint> {
        match self.mark {
            Mark::Unshot if self.hull.is_some() => Some(Paint::SHIP),
            Mark::Unshot => self.chance.map(|_| Paint::HEAT[self.heat]),
            Mark::Aimed => Some(Paint::AIMED),
            Mark::Miss => Some(Paint::MISS),
            Mark::Hit => Some(Paint::HIT),
            Mark::Sunk => Some(Paint::SUNK),
        }
    }
}

/// Whole percent, in which 0 and 100 are kept for what is certain.
pub fn percent(chance: f64) -> String {
    match (chance * 100.0).round() {
        _ if chance <= 0.0 => "0".to_owned(),
        _ if chance >= 1.0 => "100".to_owned(),
        0.0 => "<1".to_owned(),
        rounded => format!("{}", rounded.min(99.0)),
    }
}

/// A view's board, to which a heat map, ships and a chosen cell may be added.
#[derive(Clone, Debug)]
pub struct Picture {
    board: Board,
    squares: Vec<Square>,
    ships: Vec<Ship>,
}

impl Picture {
    /// The shots of a view.
    pub fn new(view: &View) -> Picture {
        let board = view.rules().board();
        let mut picture = Picture {
            board,
            squares: vec![Square::default(); board.area()],
            ships: Vec::new(),
        };
        let afloat = view.unexplained_hits();
        for shot in view.shots() {
            let mark = match shot.is_hit() {
                true if shot.is_sunk() || !afloat.contains(shot.cell()) => Mark::Sunk,
                true => Mark::Hit,
                false => Mark::Miss,
            };
            picture.change(shot.cell(), |square| square.mark = mark);
        }
        for &cell in view.pending() {
            picture.change(cell, |square| square.mark = Mark::Aimed);
        }
        let announced: Vec<Ship> = view.shots().iter().filter_map(|s| s.sunk_ship()).collect();
        picture.with_fleet(&announced)
    }

    /// Adds each unshot cell's chance of a hit, from 0 to 1. The best of them is the deepest green.
    #[must_use]
    pub fn with_heat(mut self, chance_at: impl Fn(Cell) -> f64) -> Picture {
        for (cell, square) in self.board.cells().zip(&mut self.squares) {
            square.chance = (square.mark == Mark::Unshot).then(|| chance_at(cell));
        }
        let best = self.likeliest().map_or(0.0, |(_, chance)| chance);
        for square in &mut self.squares {
            square.heat = Paint::heat_step(square.chance.unwrap_or(0.0), best);
        }
        self
    }

    /// Shows ships, such as a hidden fleet.
    #[must_use]
    pub fn with_fleet(mut self, ships: &[Ship]) -> Picture {
        self.ships.retain(|shown| !ships.contains(shown));
        self.ships.extend(ships);
        for &ship in ships {
            let is_struck = |cell| matches!(self.square(cell).mark, Mark::Hit | Mark::Sunk);
            let has_sunk = ship.cells().all(is_struck);
            for cell in ship.cells() {
                self.change(cell, |square| {
                    square.hull = Some(Hull::of(ship, cell));
                    if has_sunk {
                        square.mark = Mark::Sunk;
                    }
                });
            }
        }
        self
    }

    /// Points a cell out.
    #[must_use]
    pub fn with_chosen(mut self, cell: Cell) -> Picture {
        self.change(cell, |square| square.chosen = true);
        self
    }

    /// Points out a better cell than the chosen one, if there is one.
    #[must_use]
    pub fn with_better(mut self, cell: Option<Cell>) -> Picture {
        if let Some(cell) = cell {
            self.change(cell, |square| square.better = !square.chosen);
        }
        self
    }

    pub(crate) fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// The board's size.
    pub fn board(&self) -> Board {
        self.board
    }

    /// What a cell holds; off the board, nothing.
    pub fn square(&self, cell: Cell) -> Square {
        let index = self.board.contains(cell).then(|| self.board.index(cell));
        index.map_or_else(Square::default, |index| self.squares[index])
    }

    /// The heat map's best cell, the first in reading order among equals, and its chance.
    pub fn likeliest(&self) -> Option<(Cell, f64)> {
        let squares = self.board.cells().zip(&self.squares);
        let chances = squares.filter_map(|(cell, square)| Some((cell, square.chance?)));
        chances.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// The columns' letters, then a line for each row. With `colour` false there is no escape code.
    pub fn draw(&self, colour: bool) -> String {
        // A heat map's figures need a column between them.
        let has_heat = self.squares.iter().any(|square| square.chance.is_some());
        let is_wide = has_heat || self.squares.iter().any(|square| square.chosen);
        let gap = if is_wide { " " } else { "" };
        let letters = ('A'..='Z').take(self.board.columns());
        let header: String = letters.map(|letter| format!("{gap} {letter} ")).collect();
        let mut lines = format!("   {}\n", header.trim_end());
        for (row, squares) in self.squares.chunks(self.board.columns()).enumerate() {
            let mut line = format!("{:>2} ", row + 1);
            for square in squares {
                let text = format!("{}{}", if square.chosen { "*" } else { gap }, square.text());
                let paint = square.chosen.then_some(Paint::AIMED).or(square.paint());
                line += &match paint.filter(|_| colour) {
                    Some(paint) => paint.apply(&text),
                    None => text,
                };
            }
            lines += line.trim_end();
            lines.push('\n');
        }
        lines
    }

    /// One line that says what the picture's signs mean.
    pub fn legend(&self, colour: bool) -> String {
        let has = |test: fn(&Square) -> bool| self.squares.iter().any(test);
        let best = Paint::HEAT[Paint::HEAT.len() - 1];
        let signs = [
            (true, " o ", Paint::MISS, "miss"),
            (true, " X ", Paint::HIT, "hit"),
            (has(|s| s.mark == Mark::Sunk), " # ", Paint::SUNK, "sunk"),
            (has(|s| s.mark == Mark::Aimed), " ? ", Paint::AIMED, "aimed"),
            (has(|s| s.hull.is_some()), "<=>", Paint::SHIP, "ship"),
            (has(|s| s.chosen), " * ", Paint::AIMED, "chosen"),
            (has(|s| s.chance.is_some()), "25", best, "% chance of a hit"),
        ];
        let shown = signs.into_iter().filter(|&(is_shown, ..)| is_shown);
        let entries = shown.map(|(_, sign, paint, meaning)| match colour {
            true => format!("{} {meaning}", paint.apply(sign)),
            false => format!("{} {meaning}", sign.trim()),
        });
        entries.collect::<Vec<_>>().join("   ")
    }

    fn change(&mut self, cell: Cell, change: impl FnOnce(&mut Square)) {
        if self.board.contains(cell) {
            change(&mut self.squares[self.board.index(cell)]);
        }
    }
}
