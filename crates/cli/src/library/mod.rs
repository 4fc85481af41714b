//! Runs from code: what a benchmark and a tournament share.

mod benchmark;
#[cfg(feature = "bots")]
mod bots;
#[cfg(feature = "folders")]
mod review;
mod tournament;

use std::cell::RefCell;
#[cfg(feature = "folders")]
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

pub use benchmark::{Benchmark, BenchmarkResults, GameResult};
use bship_core::{Catalog, Cause, Entry, Error, Keyword, Result};
#[cfg(not(feature = "folders"))]
use bship_run::Scoreboard as Stored;
use bship_run::{Block, Observer, Run, Stop};
use bship_runner::{Controls, Plan, Roster};
#[cfg(feature = "folders")]
use bship_store::{Destination, Folder, Stored, read_games, read_layouts, read_run};
#[cfg(feature = "folders")]
pub use review::{Review, ReviewResults};
pub use tournament::{DuelResult, Tournament, TournamentResults};

type Progress = Arc<dyn Fn(u64, u64) + Send + Sync>;

/// The settings that are no part of what a run plays, but who can play and how it is conducted.
#[derive(Clone, Default)]
struct Conduct {
    entries: Vec<Entry>,
    #[cfg(feature = "bots")]
    bots: bots::BotChoice,
    seed: Option<u64>,
    threads: Option<usize>,
    stop: Stop,
    progress: Option<Progress>,
    #[cfg_attr(not(feature = "folders"), allow(dead_code))]
    folder: FolderChoice,
}

#[derive(Clone, Default)]
#[cfg_attr(not(feature = "folders"), allow(dead_code))]
struct FolderChoice {
    out: Option<PathBuf>,
    force: bool,
    resume: bool,
}

/// A run's figures, with its games.
#[derive(Clone, Debug)]
struct Kept<Row> {
    run: Run,
    blocks: Vec<Block<Row>>,
    warnings: Vec<String>,
}

struct Listener(Option<Progress>, RefCell<Vec<String>>);

impl Observer for Listener {
    fn progress(&self, done: u64, total: u64) {
        self.0.iter().for_each(|report| report(done, total));
    }

    fn warn(&self, message: &str) {
        let in_our_words = Error::input(message).to_string();
        self.1.borrow_mut().push(in_our_words);
    }
}

impl Conduct {
    fn with_roster<T>(
        self,
        job: impl FnOnce(Roster<'_>, &Controls<'_>, &Listener) -> Result<T>,
    ) -> Result<T> {
        let catalog = Catalog::new(bship_strategies::entries()).with(self.entries)?;
        #[cfg(feature = "bots")]
        let bots = self.bots.check(&catalog, self.folder.out)?;
        #[cfg(not(feature = "bots"))]
        let bots = bship_runner::Bots::default();
        let listener = Listener(self.progress, RefCell::default());
        let roster = Roster {
            bots,
            catalog: &catalog,
            #[cfg(feature = "folders")]
            read_layouts: &|path, rules| {
                let warn =
                    |note: &String| listener.warn(&format!("{}: {note}", bship_core::shown(path)));
                read_layouts(path, rules).inspect(|list| list.notes.iter().for_each(warn))
            },
            #[cfg(not(feature = "folders"))]
            read_layouts: &|path, _| {
                Err(Error::in_file(
                    path,
                    "reading layouts needs the feature `folders`",
                ))
            },
            program: None,
        };
        let controls = Controls {
            threads: self.threads,
            stop: self.stop,
            observer: &listener,
        };
        job(roster, &controls, &listener)
    }

    fn run<S: Stored>(
        self,
        check: impl FnOnce(u64, Roster<'_>) -> Result<Plan<S>>,
    ) -> Result<Arc<Kept<S::Row>>> {
        let seed = self.seed;
        #[cfg(feature = "folders")]
        let choice = self.folder.clone();
        let kept = self.with_roster(|roster, controls, listener| {
            #[cfg(feature = "folders")]
            if choice.out.is_some() || choice.resume {
                let destination = choice.destination()?;
                let earlier = destination.earlier_run()?;
                let seed = seed.or(earlier.as_ref().map(Run::seed));
                let recalled = earlier.map(|run| run.recalling(roster.catalog));
                let catalog = recalled.as_ref().unwrap_or(roster.catalog);
                let roster = Roster { catalog, ..roster };
                let mut folder = Folder::new(destination, listener);
                check(seed.unwrap_or(0), roster)?.run(&mut folder, controls)?;
                let kept = load::<S>(&choice.out.unwrap_or_default())?;
                return Ok(Kept {
                    warnings: listener.1.take(),
                    ..kept
                });
            }
            let mut blocks = Vec::new();
            let run = check(seed.unwrap_or(0), roster)?.run(&mut blocks, controls)?;
            Ok(Kept {
                run,
                blocks,
                warnings: listener.1.take(),
            })
        });
        kept.map(Arc::new)
    }
}

#[cfg(feature = "folders")]
impl FolderChoice {
    fn destination(&self) -> Result<Destination> {
        Destination::new(
            self.out.clone(),
            self.force,
            self.resume,
            bship_report::page,
        )
    }
}

#[cfg(feature = "folders")]
fn load<S: Stored>(folder: &Path) -> Result<Kept<S::Row>> {
    let (mut recorded, mut blocks) = (read_run(folder)?, Vec::new());
    match &mut recorded {
        Run::Benchmark(run) => bship_store::load_layouts(folder, &mut run.settings)?,
        Run::Tournament(run) => bship_store::load_duel_layouts(folder, &mut run.settings)?,
    }
    let run = read_games::<S>(folder, recorded, true, |block| {
        blocks.push(block);
        Ok(())
    })?;
    Ok(Kept {
        run,
        blocks,
        warnings: Vec::new(),
    })
}

#[cfg(feature = "folders")]
fn save<S: Stored<Row: Clone>>(kept: &Kept<S::Row>, folder: &Path, force: bool) -> Result<()> {
    let (out, resume) = (Some(folder.to_owned()), false);
    let destination = FolderChoice { out, force, resume }.destination()?;
    let lost = || Error::input("these results were loaded without their games; copy their folder");
    let board = S::like(&kept.run).filter(|_| kept.run.games() == 0 || !kept.blocks.is_empty());
    let feed = |keep: &mut dyn FnMut(_) -> _| kept.blocks.iter().cloned().try_for_each(keep);
    (Folder::new(destination, &()).save(board.ok_or_else(lost)?, &kept.run, feed)).map(drop)
}

/// The methods of every builder that plays games.
macro_rules! play_methods {
    () => {
        /// Adds strategies and placers of your own to the built-in ones.
        pub fn entries(mut self, entries: impl IntoIterator<Item = crate::Entry>) -> Self {
            self.conduct.entries.extend(entries);
            self
        }

        #[cfg(feature = "bots")]
        super::bots::bot_methods!();

        /// How many games to play at once: one for each core unless given. It changes no result.
        pub fn threads(mut self, threads: usize) -> Self {
            self.conduct.threads = Some(threads);
            self
        }

        /// Lets this signal end the run early, with the games that it has finished.
        pub fn stop(mut self, stop: &crate::Stop) -> Self {
            self.conduct.stop = stop.clone();
            self
        }

        /// Calls `report` with the games done and the games in all, on the thread that runs.
        pub fn progress(mut self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
            self.conduct.progress = Some(std::sync::Arc::new(report));
            self
        }
    };
}

/// The methods that both kinds of run have.
macro_rules! conduct_methods {
    () => {
        super::play_methods!();

        /// Plays the games in matches of so many, through which players and placers keep their memory.
        /// It is the flag `--match`.
        pub fn matches_of(mut self, games: u64) -> Self {
            self.request.matches = Some(games);
            self
        }

        /// What all luck comes from: 0 unless given, or a resumed run's own.
        pub fn seed(mut self, seed: u64) -> Self {
            self.conduct.seed = Some(seed);
            self
        }

        /// Writes a run folder as the games are played.
        #[cfg(feature = "folders")]
        pub fn out(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
            self.conduct.folder.out = Some(folder.into());
            self
        }

        /// Whether to replace a run that is in the folder.
        #[cfg(feature = "folders")]
        pub fn force(mut self, force: bool) -> Self {
            self.conduct.folder.force = force;
            self
        }

        /// Whether to go on with a run that is in the folder, or extend it to more games.
        #[cfg(feature = "folders")]
        pub fn resume(mut self, resume: bool) -> Self {
            self.conduct.folder.resume = resume;
            self
        }
    };
}

/// The methods that both kinds of results have.
macro_rules! results_methods {
    ($board:ty) => {
        /// Whether every game was played. A run that was stopped has fewer.
        pub fn is_complete(&self) -> bool {
            self.0.run.is_complete()
        }

        /// How the first few forfeits of each player and cause came about. A run in a folder has
        /// them in `forfeits.log` instead.
        pub fn forfeits(&self) -> impl Iterator<Item = &crate::Forfeit> {
            self.0.blocks.iter().flat_map(|block| &block.forfeits)
        }

        /// The learning curves of a run in matches, by player and then by game.
        pub fn learning(&self) -> &[crate::LearningPoint] {
            self.0.run.learning().unwrap_or_default()
        }

        /// What the command would have warned of.
        pub fn warnings(&self) -> &[String] {
            &self.0.warnings
        }

        /// The run and its games, for the Python package.
        #[doc(hidden)]
        pub fn parts(
            &self,
        ) -> (
            &Run,
            &[bship_run::Block<<$board as bship_run::Scoreboard>::Row>],
        ) {
            (&self.0.run, &self.0.blocks)
        }

        /// Reads a run folder.
        #[cfg(feature = "folders")]
        pub fn load(folder: impl AsRef<std::path::Path>) -> Result<Self> {
            super::load::<$board>(folder.as_ref()).map(|kept| Self(kept.into()))
        }

        /// Writes a run folder. With `force` it replaces a run that is there.
        #[cfg(feature = "folders")]
        pub fn save(&self, folder: impl AsRef<std::path::Path>, force: bool) -> Result<()> {
            super::save::<$board>(&self.0, folder.as_ref(), force)
        }

        /// The tables that the command prints. Their wording and layout may change.
        #[cfg(feature = "folders")]
        pub fn tables(&self) -> String {
            bship_report::tables(&self.0.run, false)
        }

        /// The content of `report.html`.
        #[cfg(feature = "folders")]
        pub fn page(&self) -> String {
            bship_report::page(&self.0.run)
        }
    };
}

use {conduct_methods, play_methods, results_methods};

fn outcome(forfeit: Option<Cause>) -> &'static str {
    forfeit.map_or("finished", Keyword::keyword)
}

fn owned(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Vec<String>> {
    Some(Vec::from_iter(
        names.into_iter().map(|name| name.as_ref().to_owned()),
    ))
}
