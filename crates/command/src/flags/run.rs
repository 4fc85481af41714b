use std::path::{Path, PathBuf};

use bship_core::{Catalog, Error, Result};
use bship_run::{Run, shell_line};
use bship_runner::Plan;
use bship_store::{DEFAULT_PARENT, Destination, Folder, Stored};

use super::{OutputFlags, SeedChoice, ThreadsFlag};
use crate::console;
use crate::progress::Progress;

/// What the main job and a tournament share.
#[derive(clap::Args)]
pub(crate) struct RunFlags {
    /// What all luck comes from: a number, or "random" (default: 0)
    #[arg(long)]
    pub(crate) seed: Option<SeedChoice>,
    #[command(flatten)]
    pub(crate) threads: ThreadsFlag,
    /// A TOML file whose keys are these flags' names; flags win over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Go on with the run in --out: start it, finish it, or extend it to more --games
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    #[command(flatten)]
    pub(crate) output: OutputFlags,
}

impl RunFlags {
    /// Makes the plan for a seed, plays it with a progress bar until done or stopped, and shows
    /// the result. A resumed run is played by the revisions that it recorded.
    pub(crate) fn conduct<S: Stored>(
        &self,
        catalog: &Catalog,
        plan: impl FnOnce(u64, &Catalog) -> Result<Plan<S>>,
    ) -> Result<()> {
        let progress = Progress::new(self.output.quiet);
        let controls = self.threads.controls(&progress)?;
        let destination = self.output.destination(self.resume)?;
        let recalled = destination.earlier_run()?.map(|run| run.recalling(catalog));
        let plan = plan(
            self.seed_for(&destination, None)?,
            recalled.as_ref().unwrap_or(catalog),
        )?;
        let mut folder = Folder::new(destination, &progress);
        let played = plan.run(&mut folder, &controls);
        let has_begun = progress.finish();
        let go_on = format!(
            "The finished games are kept. To go on:\n  {}",
            self.resume_command(folder.path())
        );
        let run = played.map_err(|error| match has_begun {
            true => Error::failed(format!("{}\n{go_on}", error.with_flags())),
            false => error,
        })?;
        let shown = self.output.show(&run, folder.path());
        match &run {
            _ if run.is_complete() => shown,
            Run::Tournament(run) if !controls.stop.is_stopped() => {
                let failed = bship_report::counted(run.failed.len() as u64, "pairing");
                let first = run.failed.first().map_or("", |failure| &failure.reason);
                Err(Error::failed(format!(
                    "{failed} failed. First of all, {first}\n{go_on}"
                )))
            }
            _ => Err(Error::interrupted(format!("Stopped. {go_on}"))),
        }
    }

    /// A resumed run keeps its seed unless another number is asked for, which is then refused.
    pub(crate) fn seed_for(
        &self,
        destination: &Destination,
        usual: Option<SeedChoice>,
    ) -> Result<u64> {
        match (self.seed, destination.earlier_run()?) {
            (None | Some(SeedChoice::Random), Some(earlier)) => Ok(earlier.seed()),
            (choice, _) => choice.or(usual).map_or(Ok(0), SeedChoice::resolve),
        }
    }

    /// What may hold the seed.
    pub(crate) fn private_paths(&self) -> Vec<PathBuf> {
        let folder = self.output.out.clone().unwrap_or(DEFAULT_PARENT.into());
        self.config.iter().cloned().chain([folder]).collect()
    }

    /// The command as it was typed, so a drawn seed stays unprinted.
    fn resume_command(&self, folder: Option<&Path>) -> String {
        let typed = console::arguments()
            .iter()
            .map(|word| word.to_string_lossy().into_owned());
        let mut words: Vec<String> = typed.filter(|word| word != "--force").collect();
        if let (None, Some(folder)) = (&self.output.out, folder) {
            words.extend(["--out".to_owned(), console::path(folder)]);
        }
        words.extend((!self.resume).then(|| "--resume".to_owned()));
        shell_line(&words)
    }
}
