use bship_core::{Error, Result, bot_seed, printable};
use bship_run::{Outcome, figure, without_number};
use bship_stats::Record;

use super::{Arena, Court, Entrants, Opened};
use crate::programs::{MatchResult, Processes, Referee};
use crate::roster::Roster;

/// A referee's player may have almost any name, a path too, as long as it stays text.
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

struct Refereed {
    entrants: Entrants,
    referee: Referee,
    processes: Processes,
}

pub(super) fn open(entrants: Entrants, referee: Referee, roster: &Roster<'_>) -> Opened {
    let (infos, processes) = (entrants.infos(), roster.bots.processes.clone());
    (
        Box::new(Refereed {
            entrants,
            referee,
            processes,
        }),
        infos,
    )
}

impl Arena for Refereed {
    fn may_stall(&self) -> bool {
        true
    }

    fn court(&self) -> Court<'_> {
        Box::new(|pair, games, _| {
            let [player, opponent] = self.entrants.labels(pair).map(without_number);
            let seed = bot_seed(&self.entrants.streams("referee", pair)[0], 0);
            let games = games.end - games.start;
            let judged = self
                .referee
                .play(&self.processes, player, opponent, games, seed);
            let outcome = |MatchResult {
                               wins,
                               losses,
                               draws,
                               score,
                               opponent_score,
                           }| Outcome {
                record: Record {
                    wins,
                    losses,
                    draws,
                },
                // Rounded now, so that a resumed tournament reads back what it would have kept.
                scores: [score, opponent_score].map(figure),
                ..Outcome::default()
            };
            vec![judged.map(outcome).map_err(|error| error.to_string())]
        })
    }
}
