//! From the commands and limits in a spec to programs that can be run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bship_bots::{Confinement, ConfinementOptions, Processes, Program, ProgramVersion, Timeouts};
use bship_core::{Catalog, Error, Message, Result, Setting, message};
use bship_run::{BotSpec, CommandSettings, DuelOutcome, REFEREE, Run, RunSpec, Timeout, figure};
use bship_runner::{Programs, Referee, Roster};

use crate::bots::Bots;

const DEFAULT_MATCH_TIMEOUT: Duration = Duration::from_mins(10);

/// Splits a command line into words, as a POSIX shell would.
pub fn parse_command(line: &str) -> Result<CommandSettings> {
    let program = Program::parse(line).map_err(Error::input)?;
    Ok(command_of(&program))
}

/// A program's words and folder, as a spec holds them.
pub fn command_of(program: &Program) -> CommandSettings {
    CommandSettings {
        command: program.words().to_vec(),
        folder: program.folder().map(|folder| folder.display().to_string()),
    }
}

pub(crate) fn program_of(command: &CommandSettings) -> Result<Program> {
    let program = Program::new(command.command.clone()).map_err(Error::input)?;
    Ok(match &command.folder {
        Some(folder) => program.in_folder(folder),
        None => program,
    })
}

/// Hashes each of the roster's bots, and the referee. See [`Program::version`] for `earlier`.
pub(crate) fn identify(
    roster: &mut Roster<'_>,
    referee: Option<&CommandSettings>,
    earlier: Option<&Run>,
) -> Result<()> {
    let version_of = |name: &str, command: &CommandSettings| -> Result<ProgramVersion> {
        let earlier = earlier.and_then(|run| run.player_versions().identities.get(name));
        Ok(program_of(command)?.version(earlier))
    };
    let identities = &mut roster.versions.identities;
    for bot in &mut roster.programs.spec.commands {
        let version = version_of(&bot.name, &bot.program)?;
        identities.insert(bot.name.clone(), version.identity);
        bot.files = version.files_hash;
    }
    if let Some(command) = referee {
        identities.insert(REFEREE.to_owned(), version_of(REFEREE, command)?.identity);
    }
    Ok(())
}

pub(crate) fn timeouts(spec: &BotSpec) -> Timeouts {
    let defaults = Timeouts::default();
    Timeouts {
        start: spec.start_timeout.map_or(defaults.start, |time| time.0),
        answer: spec.move_timeout.map_or(defaults.answer, |time| time.0),
        game: spec.game_timeout.map(|time| time.0),
    }
}

/// The time that a contest's entry has for a game, which is never unlimited.
#[cfg(feature = "contest")]
pub(crate) fn entry_game_timeout(spec: &RunSpec) -> Timeout {
    let default = timeouts(&spec.bots).default_for_game(&spec.rules());
    let default = Timeout(default.min(*Timeout::RANGE.end()));
    spec.bots.game_timeout.unwrap_or(default)
}

/// Checks that the spec's limits can be enforced here. `way_out` says how to do without a sandbox.
pub(crate) fn confinement(
    spec: &BotSpec,
    way_out: Message,
    hidden: Vec<PathBuf>,
) -> Result<Confinement> {
    spec.validate()?;
    let memory_limit = spec.memory_limit.as_deref().map(str::parse).transpose();
    let limits = ConfinementOptions {
        sandbox_read: spec.sandbox_read.clone(),
        memory_limit: memory_limit
            .map_err(|remedy: String| Error::input(message!(Setting::MemoryLimit, ": {remedy}")))?,
        bot_log: spec.bot_log.clone(),
    };
    limits.check(spec.sandbox, way_out, hidden)
}

/// The spec's bots, each confined to the files that its command names.
pub(crate) fn bots_of_commands(
    spec: &BotSpec,
    hidden: Vec<PathBuf>,
    catalog: &Catalog,
) -> Result<Bots> {
    let confinement = confinement(spec, message!("leave out ", Setting::Sandbox), hidden)?;
    let mut named = Vec::new();
    for bot in &spec.commands {
        named.push((bot.name.clone(), program_of(&bot.program)?));
    }
    Bots::new(confinement.of_commands(named), timeouts(spec), catalog)
}

/// Adds the spec's referee, if it has one. A run with a referee has no bots.
pub(crate) fn add_referee(programs: &mut Programs, spec: &RunSpec) -> Result<()> {
    let Some(command) = &spec.referee else {
        return Ok(());
    };
    let processes = Processes::default();
    programs.supervisor = Arc::new(Bots::none(processes.clone()));
    programs.referee = Some(Arc::new(RefereeProgram {
        referee: bship_bots::Referee {
            program: program_of(command)?,
            timeout: spec
                .match_timeout
                .map_or(DEFAULT_MATCH_TIMEOUT, |time| time.0),
        },
        processes,
    }));
    Ok(())
}

struct RefereeProgram {
    referee: bship_bots::Referee,
    processes: Processes,
}

impl Referee for RefereeProgram {
    fn play(
        &self,
        [player, opponent]: [&str; 2],
        games: u64,
        seed: u32,
    ) -> Result<DuelOutcome, String> {
        let result = self
            .referee
            .play(&self.processes, player, opponent, games, seed)
            .map_err(|error| error.to_string())?;
        let mut outcome = DuelOutcome::default();
        outcome.record.wins = result.wins;
        outcome.record.losses = result.losses;
        outcome.record.draws = result.draws;
        // The scores are rounded now, so that a resumed tournament reads back the same values.
        outcome.scores = [result.score, result.opponent_score].map(figure);
        Ok(outcome)
    }

    fn timeout(&self) -> Timeout {
        Timeout(self.referee.timeout)
    }
}
