//! What an opponent might like or dislike about a placement.

use bship_core::{Board, Direction, Layout, PastGame, Rules, Ship, distinct_lengths};
use bship_solver::PlacementMap;

use crate::lateness::Lateness;

pub(super) const FEATURES: usize = 12;
/// A number for each feature.
pub(super) type Vector = [f32; FEATURES];

/// A cell's share of fleets is shrunk as if this many more fleets had left it bare.
const BARE_FLEETS: f32 = 10.0;
/// The newest game counts for at least 1 in this many in the lasting lateness.
const LASTING_GAMES: f32 = 40.0;
/// The newest game's share in the recent lateness.
const RECENT_SHARE: f32 = 0.3;

/// The features of every placement for the coming game. A fleet that comes again is counted once.
pub(super) struct Features {
    board: Board,
    /// For each of the fleet's lengths, how many fleets have used each placement.
    uses: Vec<PlacementMap>,
    /// For each cell, how many fleets have covered it.
    covered: Vec<f32>,
    /// 1 on the cells that the newest fleet covered.
    last_covered: Vec<f32>,
    fleets: f32,
    /// How late our own shots have come to each placement, over many games.
    lasting_lateness: Lateness,
    /// The same over the last few games.
    recent_lateness: Lateness,
    games: f32,
    /// Each placement with its features, by length in the order of `uses`.
    pub(super) table: Vec<Vec<(Ship, Vector)>>,
}

impl Features {
    pub(super) fn new(rules: &Rules) -> Features {
        let board = rules.board();
        let mut features = Features {
            board,
            uses: distinct_lengths(rules)
                .map(|length| PlacementMap::zero(board, length))
                .collect(),
            covered: vec![0.0; board.area()],
            last_covered: vec![0.0; board.area()],
            fleets: 0.0,
            lasting_lateness: Lateness::new(rules),
            recent_lateness: Lateness::new(rules),
            games: 0.0,
            table: Vec::new(),
        };
        features.tabulate();
        features
    }

    /// Takes in a game that has ended.
    pub(super) fn observe(&mut self, game: &PastGame<'_>, is_new_fleet: bool) {
        self.games += 1.0;
        let lasting_share = 1.0 / self.games.min(LASTING_GAMES);
        self.lasting_lateness.observe(game, lasting_share, 1.0);
        self.recent_lateness.observe(game, RECENT_SHARE, 1.0);
        if is_new_fleet {
            self.count_fleet(game.layout());
        }
        self.tabulate();
    }

    fn count_fleet(&mut self, fleet: &Layout) {
        self.fleets += 1.0;
        self.last_covered.fill(0.0);
        for &ship in fleet.ships() {
            if let Some(uses) = self
                .uses
                .iter_mut()
                .find(|uses| uses.length() == ship.length())
            {
                uses[ship] += 1.0;
            }
            for cell in ship.cells() {
                self.covered[self.board.index(cell)] += 1.0;
                self.last_covered[self.board.index(cell)] = 1.0;
            }
        }
    }

    fn tabulate(&mut self) {
        self.table.clear();
        for uses in &self.uses {
            let placements = uses
                .ships()
                .map(|ship| (ship, self.of(ship, uses[ship])))
                .collect();
            self.table.push(placements);
        }
    }

    /// A placement's features. Each is scaled so that a coefficient of 1 is a marked habit.
    fn of(&self, ship: Ship, uses: f32) -> Vector {
        let board = self.board;
        let length = ship.length() as f32;

        let mut border = 0.0;
        let mut corner = 0.0;
        let mut covered = 0.0;
        let mut last_covered = 0.0;
        for cell in ship.cells() {
            let at_side = cell.column() == 0 || cell.column() + 1 == board.columns();
            let at_top_or_bottom = cell.row() == 0 || cell.row() + 1 == board.rows();
            border += f32::from(at_side || at_top_or_bottom);
            corner += f32::from(at_side && at_top_or_bottom);
            covered += self.covered[board.index(cell)];
            last_covered += self.last_covered[board.index(cell)];
        }

        // The coordinates of the ship's middle run from −1 to 1.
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
            0.5 * last_covered / length,
            5.0 * self.lasting_lateness.of(ship),
            3.0 * self.recent_lateness.of(ship),
            0.5 * border.min(1.0),
        ]
    }
}
