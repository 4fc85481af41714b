//! The flags that runs and searches share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bship_api::{Context, Results};
use bship_core::{Catalog, Error, Result, message};
use bship_run::{Run, RunSpec, SeedChoice, shell_line};
use bship_runner::MAX_THREADS;

use super::{LettersFlag, OutputFlags, number_in, parse_games, parse_match, parse_seed};
use crate::command::console;
use crate::command::session::Session;

#[derive(clap::Args)]
pub(crate) struct ThreadsFlag {
    /// How many games to play at once; it changes no result (default: one for each core)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_THREADS as u64))]
    threads: Option<u64>,
}

impl ThreadsFlag {
    pub(crate) fn get(&self) -> Option<usize> {
        self.threads.map(|threads| threads as usize)
    }
}

// What `tune` and `hardest` share. A doc comment here would become their help text.
#[derive(clap::Args)]
pub(crate) struct SearchFlags {
    /// What all randomness comes from: a number, or "random" (default: 0, or random with --sandbox)
    #[arg(long, value_parser = parse_seed)]
    seed: Option<SeedChoice>,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    pub(crate) output: OutputFlags,
}

impl SearchFlags {
    pub(crate) fn spec(&self) -> RunSpec {
        RunSpec {
            seed: self.seed,
            threads: self.threads.get(),
            out: self.output.out.clone(),
            force: self.output.force,
            ..RunSpec::default()
        }
    }
}

// What a tournament and a contest share.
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
    layouts: Option<PathBuf>,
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
    pub(crate) fn spec(&self, run: &RunFlags) -> RunSpec {
        RunSpec {
            gauntlet: self.gauntlet.clone(),
            games: self.games,
            matches: self.matches,
            layouts: self.layouts.clone(),
            record: self.record,
            until_decided: self.until_decided,
            margin: self.margin,
            retire_after: self.retire_after,
            ..run.spec()
        }
    }
}

// What the main job, a tournament and a contest share.
#[derive(clap::Args)]
pub(crate) struct RunFlags {
    /// What all randomness comes from: a number, or "random" (default: 0, or random for bots that
    /// are sandboxed or in a tournament)
    #[arg(long, value_parser = parse_seed)]
    seed: Option<SeedChoice>,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// A TOML file whose keys are these flags' names; flags win over it
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Go on with the run in --out: start it, finish it, or extend it to more --games
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// With --resume, keep the earlier games although a player has changed since
    #[arg(long)]
    assume_unchanged: bool,
    /// The config's layouts files, by the paths that it gives for them.
    #[arg(skip)]
    pub(crate) fleet_files: BTreeMap<PathBuf, PathBuf>,
    #[command(flatten)]
    pub(crate) output: OutputFlags,
    #[command(flatten)]
    letters: LettersFlag,
}

impl RunFlags {
    pub(crate) fn spec(&self) -> RunSpec {
        RunSpec {
            seed: self.seed,
            threads: self.threads.get(),
            out: self.output.out.clone(),
            force: self.output.force,
            resume: self.resume,
            assume_unchanged: self.assume_unchanged,
            letters: self.letters.get().map(str::to_owned),
            fleet_files: self.fleet_files.clone(),
            ..RunSpec::default()
        }
    }

    /// Plays a run and shows its results. If it does not finish, the error says how to go on.
    pub(crate) fn play(
        &self,
        job: fn(&RunSpec, &Context<'_>) -> Result<Results>,
        spec: &RunSpec,
        catalog: &Catalog,
    ) -> Result<()> {
        let mut session = Session::start(catalog, self.output.quiet)?;
        session.may_end_early = spec.until_decided;
        let played = session.run(|mut context| {
            context.private.extend(self.config.clone());
            job(spec, &context)
        });
        let command = self.resume_command(session.folder());
        let go_on = format!("The finished games are kept. To go on:\n  {command}");
        let results = match played {
            Ok(results) => results,
            Err(error) if session.has_begun() => {
                return Err(Error::failed(message!(error.message(), "\n{go_on}")));
            }
            Err(error) => return Err(error),
        };

        let shown = self.output.show(&results);
        if results.run.is_complete() {
            return shown;
        }
        if let Run::Tournament(run) = &results.run
            && !session.is_stopped()
        {
            let failed = bship_report::counted(run.failed.len() as u64, "pairing");
            let first = run.failed.first().map_or("", |failure| &failure.reason);
            return Err(Error::failed(format!(
                "{failed} failed. First of all, {first}\n{go_on}"
            )));
        }
        Err(Error::interrupted(format!("Stopped. {go_on}")))
    }

    /// It is built from the command as typed, and not from the run, so a drawn seed stays secret.
    fn resume_command(&self, folder: Option<&Path>) -> String {
        let mut words: Vec<String> = console::arguments()
            .iter()
            .map(|word| word.to_string_lossy().into_owned())
            .filter(|word| word != "--force")
            .collect();
        if let (None, Some(folder)) = (&self.output.out, folder) {
            words.extend(["--out".to_owned(), console::printable_path(folder)]);
        }
        if !self.resume {
            words.push("--resume".to_owned());
        }
        shell_line(&words)
    }
}
