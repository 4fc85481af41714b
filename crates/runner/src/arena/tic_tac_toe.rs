//! Tournaments of tic-tac-toe.

use bship_core::{Keyword, PlayerSpec, Result, Streams};
use bship_run::{DuelOutcome, Pair, TournamentSettings, first_mover};
use bship_tictactoe::{Ending, Mark, Player, play_game};

use super::{Entrants, PairingPlayer, Prepared, PreparedGame, unversioned};

struct TicTacToe {
    entrants: Entrants,
    players: Vec<Player>,
}

pub(super) fn default_players() -> Vec<String> {
    Player::ALL
        .iter()
        .map(|&(_, name)| name.to_owned())
        .collect()
}

pub(super) fn label(text: &str) -> Result<String> {
    Ok(Player::from_keyword(text)?.name().to_owned())
}

pub(super) fn prepare(settings: &TournamentSettings) -> Result<Prepared> {
    let mut players = Vec::new();
    let mut infos = Vec::new();
    for label in &settings.players {
        let player = Player::from_keyword(&PlayerSpec::parse(label).shooter)?;
        let mut info = unversioned(label);
        info.revision = Some(player.revision());
        infos.push(info);
        players.push(player);
    }
    let entrants = Entrants::of(settings);
    Ok((Box::new(TicTacToe { entrants, players }), infos))
}

impl TicTacToe {
    fn play(&self, pair: Pair, streams: &[Streams; 2], game: u64) -> DuelOutcome {
        // X moves first.
        let x_side = first_mover(game);
        let o_side = 1 - x_side;
        let players = [x_side, o_side].map(|side| self.players[pair[side]]);
        let rngs = [x_side, o_side].map(|side| streams[side].game(game));
        let winner = match play_game(players, rngs) {
            Ending::Drawn => return DuelOutcome::of_game(None, [0.5, 0.5]),
            Ending::Won(Mark::X) => x_side,
            Ending::Won(Mark::O) => o_side,
        };
        let mut points = [0.0; 2];
        points[winner] = 1.0;
        DuelOutcome::of_game(Some(winner), points)
    }
}

impl PreparedGame for TicTacToe {
    fn may_stall(&self) -> bool {
        false
    }

    fn pairing_player(&self) -> PairingPlayer<'_> {
        Box::new(|pair, games, _| {
            let streams = self.entrants.streams("duel player", pair);
            games
                .map(|game| Ok(self.play(pair, &streams, game)))
                .collect()
        })
    }
}
