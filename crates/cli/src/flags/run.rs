use std::num::NonZero;
use std::path::PathBuf;

use bship_core::Catalog;
use bship_runner::format::{Run, own_command};
use bship_runner::{Controls, Destination, Error, ErrorKind, Mode, Result};

use super::{OutputFlags, SeedChoice, number_in};
use crate::progress::Progress;
use crate::{console, signals};

const MOST_THREADS: u64 = 1024;

const USUAL_STRATEGIES: [&str; 4] = ["random", "adjacency-tactics", "parity-hunt", "monte-carlo"];

/// Who plays when nobody is named. The entries of an author's own program do too.
pub(crate) fn usual_strategies(catalog: &Catalog) -> Vec<String> {
    let names = USUAL_STRATEGIES.into_iter().chain(catalog.own_strategies());
    names.map(str::to_owned).collect()
}

/// What the main job and a tournament share.
#[derive(clap::Args)]
pub(crate) struct RunFlags {
    /// What all luck comes from: a number, or "random" (default: 0)
    #[arg(long)]
    pub(crate) seed: Option<SeedChoice>,
    /// How many games to play at once; it changes no result (default: one for each core)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MOST_THREADS))]
    threads: Option<u64>,
    /// A TOML file whose keys are these flags' names; flags win over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Go on with the run in --out: start it, finish it, or extend it to more --games
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    #[command(flatten)]
    output: OutputFlags,
}

impl RunFlags {
    pub(crate) fn destination(&self) -> Result<Destination> {
        let destination = self.output.destination();
        match (self.resume, &destination.folder) {
            (false, _) => Ok(destination),
            (true, Some(_)) => Ok(Destination {
                mode: Mode::Resume,
                ..destination
            }),
            (true, None) => Err(Error::input(
                "--resume needs the run's folder; add --out DIR",
            )),
        }
    }

    /// A resumed run keeps its seed unless another number is asked for, which is then refused.
    pub(crate) fn seed(&self, destination: &Destination) -> Result<u64> {
        match (self.seed, destination.earlier_run()?) {
            (None | Some(SeedChoice::Random), Some(earlier)) => Ok(earlier.seed()),
            (choice, _) => choice.map_or(Ok(0), SeedChoice::resolve),
        }
    }

    /// Plays with a progress bar until done or stopped, and shows the result.
    pub(crate) fn conduct(
        &self,
        mut destination: Destination,
        play: impl FnOnce(&mut Destination, Controls<'_>) -> Result<Run>,
    ) -> Result<()> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or_else(cores, |threads| threads as usize);
        let (stop, progress) = (signals::stop_flag()?, Progress::new(self.output.quiet));
        let played = play(
            &mut destination,
            Controls {
                threads,
                stop,
                observer: &progress,
            },
        );
        let has_begun = progress.finish();
        let go_on = || {
            format!(
                "The finished games are kept. To go on:\n  {}",
                self.resume_command(&destination)
            )
        };
        let run = match played {
            Err(error) if has_begun => {
                return Err(Error::failed(format!(
                    "{}\n{}",
                    error.with_flags(),
                    go_on()
                )));
            }
            // A bot that was ended while it started is not to blame.
            Err(_) if signals::is_stopped() => {
                let stopped = "Stopped before the first new game.";
                return Err(Error::new(ErrorKind::Interrupted, stopped));
            }
            played => played?,
        };
        let shown = self.output.show(&run, &destination);
        match &run {
            _ if run.is_complete() => shown,
            Run::Tournament(run) if !signals::is_stopped() => {
                let failed = bship_report::counted(run.failed.len() as u64, "pairing");
                let first = run.failed.first().map_or("", |failure| &failure.reason);
                Err(Error::failed(format!(
                    "{failed} failed. First of all, {first}\n{}",
                    go_on()
                )))
            }
            _ => Err(Error::new(
                ErrorKind::Interrupted,
                format!("Stopped. {}", go_on()),
            )),
        }
    }

    /// The command as it was typed, so a drawn seed stays unprinted.
    fn resume_command(&self, destination: &Destination) -> String {
        let typed = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        let mut words: Vec<String> = typed.filter(|word| word != "--force").collect();
        if let (None, Some(folder)) = (&self.output.out, &destination.folder) {
            words.extend(["--out".to_owned(), console::path(folder)]);
        }
        words.extend((!self.resume).then(|| "--resume".to_owned()));
        own_command(&words)
    }
}
