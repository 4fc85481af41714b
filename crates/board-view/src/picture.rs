//! A whole board's squares, and the layers that can be added to them.

use bship_core::{Board, Cell, Ship, View};

use crate::palette::Paint;
use crate::square::{Hull, Mark, Square};

/// A view's board, to which a heat map, ships and highlighted cells may be added.
#[derive(Clone, Debug)]
pub struct Picture {
    board: Board,
    /// One square for each cell, in reading order.
    squares: Vec<Square>,
    ships: Vec<Ship>,
}

impl Picture {
    /// Shows the shots of a view, and the sunk ships whose cells were announced.
    pub fn new(view: &View) -> Picture {
        let board = view.rules().board();
        let mut picture = Picture {
            board,
            squares: vec![Square::default(); board.area()],
            ships: Vec::new(),
        };

        let open_hits = view.unexplained_hits();
        for shot in view.shots() {
            let mark = if !shot.is_hit() {
                Mark::Miss
            } else if shot.is_sunk() || !open_hits.contains(shot.cell()) {
                Mark::Sunk
            } else {
                Mark::Hit
            };
            picture.update(shot.cell(), |square| square.mark = mark);
        }
        for &cell in view.pending() {
            picture.update(cell, |square| square.mark = Mark::Aimed);
        }

        let shots = view.shots().iter();
        let announced: Vec<Ship> = shots.filter_map(|shot| shot.sunk_ship()).collect();
        picture.with_fleet(&announced)
    }

    /// Adds each unshot cell's chance of a hit, from 0 to 1. The best of them is the deepest green.
    #[must_use]
    pub fn with_heat(mut self, chance_at: impl Fn(Cell) -> f64) -> Picture {
        for (cell, square) in self.board.cells().zip(&mut self.squares) {
            square.chance = match square.mark {
                Mark::Unshot => Some(chance_at(cell)),
                _ => None,
            };
        }

        let best = self.likeliest().map_or(0.0, |(_, chance)| chance);
        for square in &mut self.squares {
            square.heat = Paint::heat_step(square.chance.unwrap_or(0.0), best);
        }
        self
    }

    /// Shows ships, such as a hidden fleet. A ship that is hit on every cell is marked as sunk.
    #[must_use]
    pub fn with_fleet(mut self, ships: &[Ship]) -> Picture {
        self.ships.retain(|shown| !ships.contains(shown));
        self.ships.extend(ships);

        for &ship in ships {
            let has_sunk = ship
                .cells()
                .all(|cell| matches!(self.square(cell).mark, Mark::Hit | Mark::Sunk));
            for cell in ship.cells() {
                self.update(cell, |square| {
                    square.hull = Some(Hull::of(ship, cell));
                    if has_sunk {
                        square.mark = Mark::Sunk;
                    }
                });
            }
        }
        self
    }

    /// Highlights a cell.
    #[must_use]
    pub fn with_chosen(mut self, cell: Cell) -> Picture {
        self.update(cell, |square| square.chosen = true);
        self
    }

    /// Highlights a better cell than the chosen one, if there is one.
    #[must_use]
    pub fn with_better(mut self, cell: Option<Cell>) -> Picture {
        if let Some(cell) = cell {
            self.update(cell, |square| square.better = !square.chosen);
        }
        self
    }

    /// The board's size.
    pub fn board(&self) -> Board {
        self.board
    }

    /// What a cell holds. A cell that is off the board is empty.
    pub fn square(&self, cell: Cell) -> Square {
        if self.board.contains(cell) {
            self.squares[self.board.index(cell)]
        } else {
            Square::default()
        }
    }

    /// The heat map's best cell and its chance. Ties go to the first in reading order.
    pub fn likeliest(&self) -> Option<(Cell, f64)> {
        self.board
            .cells()
            .zip(&self.squares)
            .filter_map(|(cell, square)| Some((cell, square.chance?)))
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    pub(crate) fn squares(&self) -> &[Square] {
        &self.squares
    }

    pub(crate) fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// Changes a cell's square, unless the cell is off the board.
    fn update(&mut self, cell: Cell, change: impl FnOnce(&mut Square)) {
        if self.board.contains(cell) {
            change(&mut self.squares[self.board.index(cell)]);
        }
    }
}
