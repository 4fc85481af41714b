//! Tournaments of any game that another program plays and judges.

use std::sync::Arc;

use bship_core::{Error, PlayerSpec, Result, bot_seed, printable};
use bship_run::TournamentSettings;

use super::{Entrants, PairingPlayer, Prepared, PreparedGame, unversioned};
use crate::programs::Referee;
use crate::roster::Roster;

struct Refereed {
    entrants: Entrants,
    referee: Arc<dyn Referee>,
}

/// A referee's player may have almost any name, even a path, as long as it stays text in a table.
pub(super) fn label(text: &str) -> Result<String> {
    let name = text.trim();
    let problem = if name.is_empty() || name.starts_with(['=', '+', '-', '@']) {
        "start it with a letter, or a spreadsheet would take it for a formula"
    } else if name.contains([';', '"']) {
        "leave out ';' and '\"', which end a cell in a spreadsheet"
    } else if name.contains('#') {
        "leave out '#', which numbers a repeated player"
    } else if printable(name) != name {
        "use at most 200 characters and no control codes"
    } else {
        return Ok(name.to_owned());
    };
    Err(Error::input(format!(
        "'{}' cannot be a player's name; {problem}",
        printable(name)
    )))
}

pub(super) fn prepare(settings: &TournamentSettings, roster: &Roster<'_>) -> Result<Prepared> {
    let Some(referee) = roster.programs.referee.clone() else {
        return Err(Error::input("this arena needs a referee; give its command"));
    };
    let entrants = Entrants::of(settings);
    let infos = settings
        .players
        .iter()
        .map(|label| unversioned(label))
        .collect();
    Ok((Box::new(Refereed { entrants, referee }), infos))
}

impl PreparedGame for Refereed {
    fn may_stall(&self) -> bool {
        true
    }

    fn pairing_player(&self) -> PairingPlayer<'_> {
        Box::new(|pair, games, _| {
            // The referee knows a player that is entered twice by its one name.
            let [player, opponent] = pair.map(|player| {
                let label = &self.entrants.labels[player];
                PlayerSpec::parse(label).original().to_string()
            });
            let [streams, _] = self.entrants.streams("referee", pair);
            let seed = bot_seed(&streams, 0);
            vec![
                self.referee
                    .play([&player, &opponent], games.end - games.start, seed),
            ]
        })
    }
}
