//! The built-in players, and a game between two of them.

use bship_core::{Cell, Keyword, Rng};

use crate::board::{Board, Ending};
use crate::squares::Squares;
use crate::{minimax, monte_carlo};

/// A way to play. Each one chooses at random among the moves that it likes best.
///
/// [`Keyword`] lists the players and reads their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`description` describes each variant")]
pub enum Player {
    Random,
    Tactics,
    MonteCarlo,
    Minimax,
}

impl Keyword for Player {
    const KIND: &'static str = "tic-tac-toe player";
    const ALL: &'static [(Player, &'static str)] = &[
        (Player::Random, "random"),
        (Player::Tactics, "tactics"),
        (Player::MonteCarlo, "monte-carlo"),
        (Player::Minimax, "minimax"),
    ];
}

impl Player {
    /// The name in flags and files.
    pub fn name(self) -> &'static str {
        self.keyword()
    }

    /// How it plays, in one line.
    pub fn description(self) -> &'static str {
        match self {
            Player::Random => "Any empty cell",
            Player::Tactics => "Wins if it can, else blocks, else plays at random",
            Player::MonteCarlo => "The move that does best in 100 random playouts",
            Player::Minimax => "Perfect play, at random among equally good moves",
        }
    }

    /// A number that rises whenever its play changes.
    pub fn revision(self) -> u32 {
        match self {
            Player::Random | Player::Tactics | Player::MonteCarlo | Player::Minimax => 1,
        }
    }

    /// Its move, or `None` if the game is over.
    pub fn choose(self, board: Board, rng: &mut Rng) -> Option<Cell> {
        match board.outcome() {
            Some(_) => None,
            None => self.square(board, rng).cells().next(),
        }
    }

    #[inline]
    fn square(self, board: Board, rng: &mut Rng) -> Squares {
        let best = match self {
            Player::Random => board.empty(),
            Player::Tactics => win_or_block(board),
            Player::MonteCarlo => monte_carlo::best_moves(board, rng),
            Player::Minimax => minimax::best_moves(board),
        };
        best.pick(rng)
    }
}

/// The moves that win or, failing that, those that block; otherwise all moves.
fn win_or_block(board: Board) -> Squares {
    [board.mover, board.waiting]
        .into_iter()
        .map(|marks| marks.completing() & board.empty())
        .find(|urgent| !urgent.is_empty())
        .unwrap_or(board.empty())
}

/// Plays a whole game. The first player is X, and each draws only from its own stream.
pub fn play_game(players: [Player; 2], mut streams: [Rng; 2]) -> Ending {
    let mut board = Board::default();
    loop {
        for (player, rng) in players.into_iter().zip(&mut streams) {
            board = board.after(player.square(board, rng));
            if let Some(outcome) = board.outcome() {
                return outcome;
            }
        }
    }
}
