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
    /// How many games to play in parallel; results do not depend on it (default: one for each core)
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
    /// The random seed: a number, or "random" (default: 0, or random with --sandbox)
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
    /// Play only this player against each of the others
    #[arg(long, value_name = "PLAYER")]
    gauntlet: Option<String>,
    /// Games for each pairing (default: 1000; with --until-decided, a cap of a million)
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Group the games into matches of N; players and placers remember the earlier games of a match
    #[arg(long = "match", value_name = "N", value_parser = parse_match, allow_negative_numbers = true)]
    matches: Option<u64>,
    /// Draw fleets at random from this file, for players without an @placer
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    layouts: Option<PathBuf>,
    /// Save every shot in records.jsonl
    #[arg(long)]
    record: bool,
    /// Stop each pairing once one player is significantly better, or they are equal within --margin
    #[arg(long)]
    until_decided: bool,
    /// With --until-decided, a win % within this many points of 50 counts as equal (default: 2)
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Retire (drop) a player after N timeouts or crashes in a row, or 10 x N timeouts in total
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
    /// The random seed: a number, or "random" (default: 0, or random for bots that
    /// are sandboxed or in a tournament)
    #[arg(long, value_parser = parse_seed)]
    seed: Option<SeedChoice>,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Read settings from a TOML file whose keys are these flags' names; flags override it
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Continue the run in --out, or extend it to more --games; start it if there is none
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// With --resume, keep the earlier games even if a player has changed since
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
        let go_on = format!("The finished games are kept. To continue:\n  {command}");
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
                "{failed} failed. The first failure: {first}\n{go_on}"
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
