//! `density` as its description has it, with or without the review's recipe for the last shot.

use bship_core::{Cell, Rng, Ship, Strategy, View};

use crate::corpus::notes::favour_lattice;

pub struct Density {
    pub favours_lattice: bool,
}

impl Strategy for Density {
    fn shoot(&mut self, view: &View, _: &mut Rng) -> Cell {
        let board = view.rules().board();
        let open = view.unexplained_hits();
        let afloat = view.ships_afloat();

        let mut scores = vec![0; board.area()];
        for ship in afloat.iter().flat_map(|&length| Ship::all(board, length)) {
            if ship
                .cells()
                .all(|cell| view.is_unshot(cell) || open.contains(cell))
            {
                let hits = ship.cells().filter(|&cell| open.contains(cell)).count();
                for cell in ship.cells() {
                    scores[board.index(cell)] += 30_u32.pow(hits.min(3) as u32);
                }
            }
        }
        if self.favours_lattice {
            favour_lattice(view, &afloat, &mut scores);
        }

        let unshot = board.cells().filter(|&cell| view.is_unshot(cell));
        unshot
            .max_by_key(|&cell| scores[board.index(cell)])
            .unwrap()
    }
}
