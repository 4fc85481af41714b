use std::path::PathBuf;

use bship_core::{Error, Result};
use bship_runner::{ArenaRequest, DEFAULT_WIN_MARGIN, TournamentRequest};

use super::{parse_games, parse_match, read_noted_layouts};

/// What a tournament and a contest share.
#[derive(clap::Args)]
pub(crate) struct PairingFlags {
    /// Play only this player's pairings
    #[arg(long, value_name = "PLAYER")]
    gauntlet: Option<String>,
    /// Games for each pairing (default: 1000; with --until-decided, a cap of a million)
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Play the games in matches of N, through which players and placers keep their memory
    #[arg(long = "match", value_name = "N", value_parser = parse_match, allow_negative_numbers = true)]
    matches: Option<u64>,
    /// Draw the fleets from this file, for the players that name no placer
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    pub(crate) layouts: Option<PathBuf>,
    /// Keep every shot, in records.jsonl
    #[arg(long)]
    record: bool,
    /// Stop each pairing once it has a winner or is level within --margin
    #[arg(long)]
    until_decided: bool,
    /// The distance from a win % of 50 that does not matter, for --until-decided (default: 2)
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Retire a player after N timeouts or crashes in a row, or ten times as many timeouts in all
    #[arg(long, value_name = "N", value_parser = parse_games)]
    retire_after: Option<u64>,
}

impl PairingFlags {
    pub(crate) fn request(
        &self,
        arena: ArenaRequest,
        players: Option<Vec<String>>,
        seed: u64,
    ) -> Result<TournamentRequest> {
        if self.margin.is_some() && !self.until_decided {
            return Err(Error::input(
                "--margin is for --until-decided; add that, or leave --margin out",
            ));
        }
        let layouts = match (&self.layouts, &arena) {
            (None, _) => None,
            (Some(path), ArenaRequest::Battleship { rules, .. }) => {
                Some(read_noted_layouts(path, rules)?)
            }
            _ => return Err(Error::input("--layouts is for Battleship; leave it out")),
        };
        Ok(TournamentRequest {
            players,
            gauntlet: self.gauntlet.clone(),
            games: self.games,
            matches: self.matches,
            seed,
            layouts,
            record: self.record,
            margin: (self.until_decided).then(|| self.margin.unwrap_or(DEFAULT_WIN_MARGIN)),
            retire_after: self.retire_after,
            ..TournamentRequest::new(arena)
        })
    }
}
