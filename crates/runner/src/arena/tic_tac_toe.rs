use bship_core::{Keyword, Result};
use bship_run::{Outcome, first_mover, without_number};
use bship_tictactoe::{Mark, Outcome as End, Player, play_game};

use super::{Arena, Court, Entrants, Opened};

struct TicTacToe {
    entrants: Entrants,
    players: Vec<Player>,
}

pub(super) fn open(entrants: Entrants) -> Result<Opened> {
    let (mut infos, mut players) = (entrants.infos(), Vec::new());
    for info in &mut infos {
        let player = Player::from_keyword(without_number(&info.player))?;
        info.revision = Some(player.revision());
        players.push(player);
    }
    Ok((Box::new(TicTacToe { entrants, players }), infos))
}

impl Arena for TicTacToe {
    fn may_stall(&self) -> bool {
        false
    }

    fn court(&self) -> Court<'_> {
        Box::new(|pair, games, _| {
            let streams = self.entrants.streams("duel player", pair);
            let outcomes = games.map(|game| {
                let sides = [first_mover(game), 1 - first_mover(game)];
                let players = sides.map(|side| self.players[pair[side]]);
                match play_game(players, sides.map(|side| streams[side].game(game))) {
                    End::Drawn => Outcome::of_game(None, [0.5, 0.5]),
                    End::Won(mark) => {
                        let winner = sides[usize::from(mark != Mark::X)];
                        Outcome::of_game(Some(winner), [1.0 - winner as f64, winner as f64])
                    }
                }
            });
            outcomes.map(Ok).collect()
        })
    }
}
