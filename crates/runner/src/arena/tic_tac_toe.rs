use bship_core::Keyword;
use bship_tictactoe::{Mark, Outcome as End, Player, play_game};

use super::{Arena, Court, Grain, Outcome, first_mover, side_streams};
use crate::error::{Error, Result};
use crate::format::{PlayerInfo, TournamentSettings, without_number};

pub(super) fn player(text: &str) -> Result<Player> {
    Player::from_keyword(text).map_err(Error::input)
}

pub(super) struct TicTacToe {
    settings: TournamentSettings,
    players: Vec<Player>,
}

impl TicTacToe {
    pub(super) fn open(settings: &mut TournamentSettings) -> Result<TicTacToe> {
        settings.arena = "tic-tac-toe".to_owned();
        let players = settings
            .players
            .iter()
            .map(|label| player(without_number(label)));
        Ok(TicTacToe {
            players: players.collect::<Result<_>>()?,
            settings: settings.clone(),
        })
    }
}

impl Arena for TicTacToe {
    fn grain(&self) -> Grain {
        Grain::Blocks
    }

    fn describe(&self, player: usize, info: &mut PlayerInfo) {
        info.revision = Some(self.players[player].revision());
    }

    fn court(&self) -> Court<'_> {
        Box::new(|pair, games, outcomes| {
            let streams = side_streams(&self.settings, "duel player", pair);
            outcomes.extend(games.map(|game| {
                let sides = [first_mover(game), 1 - first_mover(game)];
                let players = sides.map(|side| self.players[pair[side]]);
                match play_game(players, sides.map(|side| streams[side].game(game))) {
                    End::Drawn => Outcome::of_game(None, [0.5, 0.5]),
                    End::Won(mark) => {
                        let winner = sides[usize::from(mark != Mark::X)];
                        Outcome::of_game(Some(winner), [1.0 - winner as f64, winner as f64])
                    }
                }
            }));
            Ok(())
        })
    }
}
