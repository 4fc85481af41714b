use bship_bots::Referee;
use bship_core::{Streams, bot_seed, printable};
use bship_stats::Record;

use super::{Arena, Court, Grain, Outcome};
use crate::contestant::recorded;
use crate::error::{Error, Result};
use crate::format::{TournamentSettings, figure, without_number};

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

pub(super) struct Refereed {
    settings: TournamentSettings,
    referee: Referee,
}

impl Refereed {
    pub(super) fn open(settings: &mut TournamentSettings, referee: Referee) -> Refereed {
        settings.arena = "referee".to_owned();
        settings.referee = Some(recorded(&referee.program));
        settings.match_timeout = Some(humantime::format_duration(referee.timeout).to_string());
        Refereed {
            settings: settings.clone(),
            referee,
        }
    }
}

impl Arena for Refereed {
    fn grain(&self) -> Grain {
        Grain::Matches
    }

    fn court(&self) -> Court<'_> {
        Box::new(|pair, games, outcomes| {
            let [player, opponent] = pair.map(|player| self.settings.players[player].as_str());
            let streams = Streams::new(self.settings.seed.0, &["referee", player, opponent]);
            let (player, opponent) = (without_number(player), without_number(opponent));
            let result = (self.referee)
                .play(
                    &Default::default(),
                    player,
                    opponent,
                    games.end - games.start,
                    bot_seed(&streams, 0),
                )
                .map_err(|error| error.to_string())?;
            outcomes.push(Outcome {
                record: Record {
                    wins: result.wins,
                    losses: result.losses,
                    draws: result.draws,
                },
                // Rounded now, so that a resumed tournament reads back what it would have kept.
                scores: [result.score, result.opponent_score].map(figure),
                forfeit: None,
            });
            Ok(())
        })
    }
}
