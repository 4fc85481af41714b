//! What every job gets from its front end, beside its spec.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bship_core::{Catalog, Error, LayoutList, Result, Setting};
use bship_run::{
    BotSpec, CommandSettings, Controls, Identity, Observer, PlayerVersions, Run, RunSpec,
    SeedChoice, Stop, check_count,
};
use bship_runner::{LayoutsReader, MAX_THREADS, Programs, Roster};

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
    /// The versions of those of the catalog's entries whose source the front end can hash.
    pub identities: BTreeMap<String, Identity>,
    /// The entries whose games cost too much to be played again as a check.
    pub never_replayed: BTreeSet<String>,
    /// Layouts that the caller has in memory, each under the path that a spec gives for them.
    pub listed_layouts: BTreeMap<PathBuf, Arc<LayoutList>>,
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
            identities: BTreeMap::new(),
            never_replayed: BTreeSet::new(),
            listed_layouts: BTreeMap::new(),
        }
    }

    /// Checks the number of threads, which by default is one for each core.
    pub fn controls(&self, threads: Option<usize>) -> Result<Controls<'_>> {
        let threads = threads.unwrap_or_else(|| {
            let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
            cores.min(MAX_THREADS)
        });
        check_count(Setting::Threads, threads as u64, MAX_THREADS as u64)?;
        Ok(Controls {
            threads,
            ..self.on_one_thread()
        })
    }

    /// The controls for work that has no use for more threads.
    pub fn on_one_thread(&self) -> Controls<'_> {
        Controls {
            threads: 1,
            stop: &self.stop,
            observer: self.observer,
        }
    }

    /// Everyone who can play: these programs, and the catalog's entries.
    pub(crate) fn roster(&self, programs: Programs) -> Roster<'a> {
        Roster {
            catalog: self.catalog.clone(),
            programs,
            read_layouts: self.layouts_reader(&RunSpec::default()),
            versions: PlayerVersions::default(),
            recorded: Vec::new(),
            program: self.own_program(),
        }
    }

    /// Reads layouts files from where the spec has them, and as it says.
    #[cfg(feature = "folders")]
    pub(crate) fn layouts_reader(&self, spec: &RunSpec) -> LayoutsReader<'a> {
        let observer = self.observer;
        let letters = spec.letters.clone();
        let fleet_files = spec.fleet_files.clone();
        let listed = self.listed_layouts.clone();
        Box::new(move |path, rules| {
            if let Some(list) = listed.get(path) {
                return Ok(LayoutList::clone(list));
            }
            let path = fleet_files.get(path).map_or(path, PathBuf::as_path);
            crate::input::read_layouts(path, rules, letters.as_deref(), observer)
        })
    }

    #[cfg(not(feature = "folders"))]
    pub(crate) fn layouts_reader(&self, _: &RunSpec) -> LayoutsReader<'a> {
        Box::new(|path, _| {
            Err(Error::in_file(
                path,
                "reading layouts needs the feature `folders`",
            ))
        })
    }

    /// Gives a roster the versions of the front end's own players, its bots and the referee.
    /// `earlier` is the stored run that they are to be compared with.
    #[cfg_attr(not(feature = "bots"), expect(unused_variables))]
    pub(crate) fn identify(
        &self,
        roster: &mut Roster<'_>,
        referee: Option<&CommandSettings>,
        earlier: Option<&Run>,
    ) -> Result<()> {
        roster.versions.identities = self.identities.clone();
        #[cfg(feature = "bots")]
        crate::programs::identify(roster, referee, earlier)?;
        Ok(())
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
    pub(crate) fn check_stopped(&self, message: &str) -> Result<()> {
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
        SeedChoice::Random => getrandom::u64().map_err(|cause| {
            Error::failed(format!(
                "cannot generate a random seed: {cause}; give a number as the seed"
            ))
        }),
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
