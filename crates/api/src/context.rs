//! What every job gets from its front end, beside its spec.

use std::path::{Path, PathBuf};

use bship_core::{Catalog, Error, Result};
#[cfg(not(feature = "folders"))]
use bship_core::{LayoutList, Rules};
use bship_run::{BotSpec, Observer, SeedChoice, Stop};
use bship_runner::{Controls, Programs, Roster};

#[cfg(feature = "folders")]
use crate::input::read_layouts;

/// The surroundings of a job: who can play, how to stop it, and who is told how it goes.
#[derive(Clone)]
pub struct Context<'a> {
    /// The built-in strategies and placers, and the user's own.
    pub catalog: &'a Catalog,
    /// Ends the job early.
    pub stop: Stop,
    /// Receives progress, warnings and notes.
    pub observer: &'a dyn Observer,
    /// How the command was called, for the command lines that a run suggests.
    pub program: Option<String>,
    /// Further files that may hold the seed, such as a config. A sandbox hides them from the bots.
    pub private: Vec<PathBuf>,
    /// Whether a run without `out` gets a new folder under `results`, and does not stay in memory.
    pub always_stores: bool,
}

impl<'a> Context<'a> {
    /// The context of a call from code, which keeps its results in memory unless it names a folder.
    pub fn new(catalog: &'a Catalog, stop: Stop, observer: &'a dyn Observer) -> Context<'a> {
        Context {
            catalog,
            stop,
            observer,
            program: None,
            private: Vec::new(),
            always_stores: false,
        }
    }

    pub(crate) fn controls(&self, threads: Option<usize>) -> Result<Controls<'_>> {
        Controls::new(threads, &self.stop, self.observer)
    }

    /// Everyone who can play: these programs, and the catalog's entries.
    pub(crate) fn roster(&self, programs: Programs) -> Roster<'a> {
        let observer = self.observer;
        Roster {
            catalog: self.catalog.clone(),
            programs,
            read_layouts: Box::new(move |path, rules| read_layouts(path, rules, observer)),
            program: self.own_program(),
        }
    }

    /// A roster with the bots of `spec`. A sandbox hides the `hidden` paths from them.
    pub(crate) fn roster_with_bots(&self, spec: &BotSpec, hidden: &[&Path]) -> Result<Roster<'a>> {
        let mut private = self.private.clone();
        private.extend(hidden.iter().map(PathBuf::from));
        Ok(self.roster(programs(spec, private, self.catalog)?))
    }

    /// The name of the user's own program, which alone can repeat a run of their entries.
    fn own_program(&self) -> Option<String> {
        if !self.catalog.has_own_entries() {
            return None;
        }
        let name = Path::new(self.program.as_ref()?).file_stem()?;
        Some(name.to_string_lossy().into_owned())
    }

    /// The error of a job that has no partial result, if it has been stopped.
    #[cfg(feature = "folders")]
    pub(crate) fn refuse_if_stopped(&self, message: &str) -> Result<()> {
        if self.stop.is_stopped() {
            return Err(Error::interrupted(message));
        }
        Ok(())
    }
}

/// The number that a choice of seed stands for. Each call on `Random` draws another.
pub fn resolve_seed(choice: SeedChoice) -> Result<u64> {
    match choice {
        SeedChoice::Fixed(seed) => Ok(seed),
        SeedChoice::Random => getrandom::u64()
            .map_err(|cause| Error::failed(format!("cannot draw a seed: {cause}; give one"))),
    }
}

#[cfg(feature = "bots")]
fn programs(spec: &BotSpec, hidden: Vec<PathBuf>, catalog: &Catalog) -> Result<Programs> {
    Ok(crate::programs::bots_of_commands(spec, hidden, catalog)?.into_programs())
}

/// Without the feature, no front end offers a way to ask for a bot.
#[cfg(not(feature = "bots"))]
fn programs(_: &BotSpec, _: Vec<PathBuf>, _: &Catalog) -> Result<Programs> {
    Ok(Programs::default())
}

#[cfg(not(feature = "folders"))]
fn read_layouts(path: &Path, _: &Rules, _: &dyn Observer) -> Result<LayoutList> {
    let problem = "reading layouts needs the feature `folders`";
    Err(Error::in_file(path, problem))
}
