//! Finds one game of a stored run, to show it shot by shot.

mod duel;
mod solo;

use bship_core::{Catalog, Error, Result, Rules};
use bship_report::{DuelReplay, SoloReplay, duel_page, replay_page};
use bship_run::{
    BotSettings, BotSpec, ChangedPlayer, Controls, DuelRecord, Forfeit, GameRecord, PlayerVersions,
    Run,
};
use bship_runner::Roster;
use bship_store::{Source, WantedGame, read_run};

use crate::context::Context;
use crate::source::RunSource;

const FROM_RECORD: &str = "This is the run's record of the game.";
const PLAYED_AGAIN: &str = "Played again, it ends as recorded.";

/// Which game to replay.
#[derive(Clone, Debug)]
pub struct ReplaySpec {
    /// Whose game, as typed. It is needed unless there is only one choice.
    pub player: Option<String>,
    /// In a tournament, the other side.
    pub opponent: Option<String>,
    /// Which of their games.
    pub game: WantedGame,
    /// The bots whose game must be played again.
    pub bots: BotSpec,
}

/// One game of a stored run, and how far it can be trusted.
#[derive(Debug)]
pub struct Replay {
    game: ReplayedGame,
    /// What has been revised since the run.
    pub warnings: Vec<String>,
    /// How a solo game was forfeited when it was played again.
    pub fresh_forfeit: Option<Forfeit>,
    /// A sentence on how the game was checked, or else how it differs from the run's own.
    pub check: Result<&'static str, String>,
}

#[derive(Debug)]
enum ReplayedGame {
    Solo {
        record: GameRecord,
        rules: Rules,
        catalog: Catalog,
    },
    Duel {
        record: DuelRecord,
        rules: Rules,
        /// The player that was asked for, whose shots are shown on the left.
        player: String,
    },
}

/// A game that is ready to be shown.
pub enum Drawing {
    /// A solo game, with the chance of a hit before each shot.
    Solo(Box<SoloReplay>),
    /// A duel, with the evidence for its forfeit if it had one.
    Duel(Box<DuelReplay>, String),
}

/// Finds a game of a run, from its record or by playing it again.
pub fn replay(run: &RunSource, spec: &ReplaySpec, context: &Context<'_>) -> Result<Replay> {
    let source = run.named("the run");
    let run = match source {
        Source::Path(folder) => read_run(folder)?,
        Source::Memory(memory) => memory.run.clone(),
    };
    let mut roster = context.roster_with_bots(&spec.bots, source.path().as_slice())?;
    roster.catalog = run.catalog_for_replay(context.catalog);
    context.identify(&mut roster, None, Some(&run))?;
    let replay = match run {
        Run::Benchmark(run) => solo::find(source, run, spec, &roster, context),
        Run::Tournament(run) => duel::find(source, run, spec, &roster, context),
    };
    // A signal ends a bot too, which must not be taken for its crash.
    context.check_stopped("Interrupted.")?;
    replay
}

/// If any of these players differs from the version that a run recorded, says why a game that they
/// play again is in doubt.
fn doubt_about(
    players: &[String],
    bots: &[BotSettings],
    versions: &PlayerVersions,
    roster: &Roster<'_>,
) -> Option<String> {
    let today = (&roster.programs.spec.commands[..], &roster.versions);
    let mut changes = ChangedPlayer::between(today, (bots, versions));
    changes.retain(|change| {
        players.contains(&change.player) && !versions.assumed_unchanged.contains(&change.player)
    });
    if changes.is_empty() {
        return None;
    }
    let changes = ChangedPlayer::describe(&changes);
    Some(format!("this may not be the run's game, since {changes}"))
}

impl Replay {
    /// The game's number.
    pub fn number(&self) -> u64 {
        match &self.game {
            ReplayedGame::Solo { record, .. } => record.game,
            ReplayedGame::Duel { record, .. } => record.game,
        }
    }

    /// The game's line of `records.jsonl`, without its line end.
    pub fn json(&self) -> Result<String> {
        match &self.game {
            ReplayedGame::Solo { record, .. } => serde_json::to_string(record),
            ReplayedGame::Duel { record, .. } => serde_json::to_string(record),
        }
        .map_err(Error::failed)
    }

    /// Works out what each frame shows, which on a large board takes a second or two.
    pub fn draw(&self, controls: Controls<'_>) -> Result<Drawing> {
        Ok(match &self.game {
            ReplayedGame::Solo {
                record,
                rules,
                catalog,
            } => Drawing::Solo(Box::new(SoloReplay::new(rules, record, catalog, controls)?)),
            ReplayedGame::Duel {
                record,
                rules,
                player,
            } => {
                let evidence = record.to_forfeit().map(|forfeit| forfeit.evidence);
                let replay = duel::referee_again(rules, record)?.seen_by(player);
                Drawing::Duel(Box::new(replay), evidence.unwrap_or_default())
            }
        })
    }

    /// A page that plays the game back. It shows the warnings, and any difference from the run.
    pub fn page(&self, drawing: &Drawing) -> String {
        let mut warnings = self.warnings.clone();
        warnings.extend(self.check.clone().err());
        match drawing {
            Drawing::Solo(replay) => replay_page(replay, &warnings),
            Drawing::Duel(replay, _) => duel_page(replay, &warnings),
        }
    }
}

impl Drawing {
    /// A picture for the terminal after each shot.
    pub fn frames(&self, colour: bool) -> Box<dyn Iterator<Item = String> + '_> {
        match self {
            Drawing::Solo(replay) => Box::new(replay.frames(colour)),
            Drawing::Duel(replay, _) => Box::new(replay.frames(colour)),
        }
    }

    /// Every shot as text, and then the final boards.
    pub fn transcript(&self, colour: bool) -> String {
        match self {
            Drawing::Solo(replay) => replay.transcript(colour),
            Drawing::Duel(replay, evidence) => replay.transcript(colour) + evidence,
        }
    }
}
