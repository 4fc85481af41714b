//! What an opponent might like or dislike about a placement.

use bship_core::{Board, Direction, PastGame, Rules, Ship, distinct_lengths};
use bship_solver::PlacementMap;

use crate::lateness::Lateness;

pub(super) const FEATURES: usize = 12;
pub(super) type Vector = [f32; FEATURES];

/// A cell's share of fleets is shrunk as if so many more had left it bare.
const BARE_FLEETS: f32 = 10.0;
/// The newest game's least share in the lasting lateness, and its share in the recent one.
const LASTING_GAMES: f32 = 40.0;
const RECENT: f32 = 0.3;

/// The features of every placement for the coming game.
pub(super) struct Features {
    board: Board,
    /// For each of the fleet's lengths, how often a new fleet has used each placement.
    uses: Vec<PlacementMap>,
    /// For each cell, how many new fleets have covered it, and whether the last one did.
    covered: Vec<(f32, f32)>,
    fleets: f32,
    /// How late our own shots have come to each placement: in all games, and in the last few.
    lateness: [Lateness; 2],
    games: f32,
    /// In the order of `uses`.
    pub(super) table: Vec<Vec<(Ship, Vector)>>,
}

impl Features {
    pub(super) fn new(rules: &Rules) -> Features {
        let board = rules.board();
        let mut features = Features {
            board,
            uses: Vec::from_iter(distinct_lengths(rules).map(|it| PlacementMap::zero(board, it))),
            covered: vec![(0.0, 0.0); board.area()],
            fleets: 0.0,
            lateness: [Lateness::new(rules), Lateness::new(rules)],
            games: 0.0,
            table: Vec::new(),
        };
        features.tabulate();
        features
    }

    pub(super) fn watch(&mut self, game: &PastGame<'_>, is_new_fleet: bool) {
        self.games += 1.0;
        self.lateness[0].watch(game, 1.0 / self.games.min(LASTING_GAMES), 1.0);
        self.lateness[1].watch(game, RECENT, 1.0);
        if is_new_fleet {
            self.fleets += 1.0;
            self.covered.iter_mut().for_each(|(_, last)| *last = 0.0);
            for &ship in game.layout().ships() {
                let uses = self.uses.iter_mut();
                (uses.filter(|it| it.length() == ship.length())).for_each(|it| it[ship] += 1.0);
                for cell in ship.cells() {
                    let covered = &mut self.covered[self.board.index(cell)];
                    *covered = (covered.0 + 1.0, 1.0);
                }
            }
        }
        self.tabulate();
    }

    fn tabulate(&mut self) {
        let of_length = |uses: &PlacementMap| {
            let each = uses.ships().map(|ship| (ship, self.of(ship, uses[ship])));
            each.collect()
        };
        self.table = self.uses.iter().map(of_length).collect();
    }

    /// Each is scaled so that a coefficient of 1 is a marked habit.
    fn of(&self, ship: Ship, uses: f32) -> Vector {
        let (board, length) = (self.board, ship.length() as f32);
        let (mut border, mut corner, mut covered, mut last) = (0.0, 0.0, 0.0, 0.0);
        for cell in ship.cells() {
            let sides = [(cell.column(), board.columns()), (cell.row(), board.rows())];
            let [across, down] = sides.map(|(line, lines)| line == 0 || line + 1 == lines);
            border += f32::from(across || down);
            corner += f32::from(across && down);
            covered += self.covered[board.index(cell)].0;
            last += self.covered[board.index(cell)].1;
        }
        // Its middle, from −1 to 1.
        let middle = |start, end, lines| (start + end + 1) as f32 / lines as f32 - 1.0;
        let x = middle(ship.start().column(), ship.end().column(), board.columns());
        let y = middle(ship.start().row(), ship.end().row(), board.rows());
        [
            border / length,
            0.5 * corner,
            x * x + y * y,
            0.5 * x,
            0.5 * y,
            0.5 * f32::from(ship.direction() == Direction::Down),
            3.0 * covered / length / (self.fleets + BARE_FLEETS),
            0.5 * libm::logf(1.0 + uses),
            0.5 * last / length,
            5.0 * self.lateness[0].of(ship),
            3.0 * self.lateness[1].of(ship),
            0.5 * border.min(1.0),
        ]
    }
}
