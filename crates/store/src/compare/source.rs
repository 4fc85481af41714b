//! One side of a comparison: from a path to its strategies' games and, if known, its settings.

use std::path::{Path, PathBuf};

use bship_core::{Error, Result, fold_name, printable};
use bship_stats::Histogram;

use super::header::{Header, Named};
use super::rows::{Form, Rows, Table};
use super::totals::{Shape, sums_up};
use crate::files::{GAMES_CSV, RUN_JSON, read_run};
use crate::tables::DISTRIBUTION;
use bship_run::{BenchmarkRun, Run};

pub(super) struct Source {
    /// The file that holds the games.
    pub(super) path: PathBuf,
    pub(super) form: Form,
    /// The `run.json` that describes the file.
    pub(super) run: Option<BenchmarkRun>,
    /// In the run's order, or else by name.
    pub(super) strategies: Vec<Strategy>,
    /// Whether the games' numbers never fall.
    pub(super) is_in_order: bool,
    /// How the file's games differ in number from those of its finished run.
    pub(super) miscount: Option<String>,
    /// Whether a column names the strategies. If not, the file's name is that of its only one.
    pub(super) has_labels: bool,
    pub(super) header: Header,
    /// What the file's reader skipped or assumed.
    pub(super) notes: Vec<String>,
    named: Named,
}

pub(super) struct Strategy {
    pub(super) label: String,
    /// Its number in the file's rows.
    pub(super) index: usize,
    pub(super) games: Histogram,
}

impl Source {
    pub(super) fn read(path: &Path, named: &Named) -> Result<Source> {
        if path.is_dir() {
            return Source::of_folder(path);
        }
        let folder = path
            .parent()
            .filter(|folder| *folder != "")
            .unwrap_or(Path::new("."));
        if path.ends_with(RUN_JSON) && path.exists() {
            return Source::of_folder(folder);
        }
        match Table::open(path, named)? {
            Table::Games(rows) => Source::of_rows(path, *rows, run_in(folder)?, named),
            Table::Figures(header) if header.is_ours() && games_in(folder).is_some() => {
                Source::of_folder(folder)
            }
            Table::Figures(header) => {
                let what = if header.is_ours() {
                    "no games.csv lies beside it, and it"
                } else {
                    "it"
                };
                Err(Error::in_file(path, sums_up(what)))
            }
        }
    }

    /// The rows from the start, once more.
    pub(super) fn rows(&self) -> Result<Rows> {
        let mut rows = open_games(&self.path, &self.named)?;
        rows.may_end_torn = is_unfinished(self.run.as_ref());
        Ok(rows)
    }

    /// 1 unless its run is known to have played matches.
    pub(super) fn games_in_match(&self) -> u64 {
        (self.run.as_ref()).map_or(1, |run| run.settings.games_in_match())
    }

    /// Refuses a run in matches whose games cannot be told apart by match.
    pub(super) fn check_matches(&self) -> Result<()> {
        let is_whole = self.form == Form::Numbered && self.miscount.is_none();
        let problem = "its run was played in matches, and it does not have all their games by \
                       number; give the run's whole games.csv";
        (self.games_in_match() == 1 || is_whole)
            .then_some(())
            .ok_or_else(|| Error::in_file(&self.path, problem))
    }

    pub(super) fn find(&self, label: &str) -> Option<&Strategy> {
        let folded = fold_name(label);
        (self.strategies.iter()).find(|strategy| fold_name(&strategy.label) == folded)
    }

    /// Takes over the spelling of the labels that both sides have.
    pub(super) fn spell_as(&mut self, other: &Source) {
        for strategy in &mut self.strategies {
            if let Some(same) = other.find(&strategy.label) {
                strategy.label.clone_from(&same.label);
            }
        }
    }

    /// Unlike a file, which its user may have filtered, a folder must be whole.
    fn of_folder(folder: &Path) -> Result<Source> {
        let run = run_in(folder)?;
        let path = games_in(folder).ok_or_else(|| {
            let problem = match folder.join(RUN_JSON).exists() && run.is_none() {
                true => "it holds a tournament, which has no shots to compare",
                false => "it has no games.csv",
            };
            Error::in_file(folder, format!("{problem}; give a solo run's folder"))
        })?;
        let named = Named::default();
        let source = Source::of_rows(&path, open_games(&path, &named)?, run, &named)?;
        match &source.miscount {
            Some(miscount) => Err(Error::in_file(
                &path,
                format!(
                    "it {miscount}; restore it, or name the file itself to compare it as it is"
                ),
            )),
            None => Ok(source),
        }
    }

    fn of_rows(
        path: &Path,
        mut rows: Rows,
        run: Option<BenchmarkRun>,
        named: &Named,
    ) -> Result<Source> {
        rows.may_end_torn = is_unfinished(run.as_ref());
        let mut histograms: Vec<Histogram> = Vec::new();
        let (mut last_game, mut is_in_order) = (None, true);
        let mut shape = Shape::default();
        while let Some(row) = rows.next()? {
            shape.add(row);
            histograms.resize_with(rows.labels.len(), Histogram::default);
            histograms[row.strategy].add(row.shots, row.games);
            is_in_order &= std::mem::replace(&mut last_game, row.game) <= row.game;
        }
        let (has_labels, header, notes) = (rows.has_labels(), rows.header().clone(), rows.notes());
        let mut strategies: Vec<Strategy> = (rows.labels.into_iter().zip(histograms).enumerate())
            .map(|(index, (label, games))| Strategy {
                label,
                index,
                games,
            })
            .filter(|strategy| strategy.games.games() > 0)
            .collect();
        if strategies.is_empty() {
            let problem = "it has no games; give a run that has played some";
            return Err(Error::in_file(path, problem));
        }
        if let Some(problem) = shape.summary(rows.form, &header, &strategies) {
            return Err(Error::in_file(path, problem));
        }
        strategies.sort_by_key(|strategy| fold_name(&strategy.label));
        let mut source = Source {
            path: path.to_owned(),
            form: rows.form,
            run: None,
            strategies,
            is_in_order,
            miscount: None,
            has_labels,
            header,
            notes,
            named: named.clone(),
        };
        if let Some(run) = run {
            source.adopt(run);
        }
        Ok(source)
    }

    /// Takes the settings of the run beside the file, unless the file is plainly not that run's.
    fn adopt(&mut self, run: BenchmarkRun) {
        let labels = &run.settings.strategies;
        let place = |strategy: &Strategy| {
            let folded = fold_name(&strategy.label);
            labels.iter().position(|label| fold_name(label) == folded)
        };
        let is_among_its_games = |strategy: &Strategy| {
            let recorded = place(strategy).and_then(|place| run.strategies.get(place));
            recorded.is_some_and(|recorded| {
                let shared = (recorded.distribution.iter()).map(|bar| {
                    let shots = u16::try_from(bar.shots).unwrap_or_default();
                    bar.games.min(strategy.games.count(shots))
                });
                // An unfinished run's figures may lag behind its games.
                !run.complete || shared.fold(0, u64::saturating_add) == strategy.games.games()
            })
        };
        let is_a_copy = self.form != Form::Bare && self.strategies.iter().all(is_among_its_games);
        if !is_a_copy && !self.path.ends_with(GAMES_CSV) {
            return;
        }
        self.strategies
            .sort_by_key(|strategy| place(strategy).unwrap_or(usize::MAX));
        for strategy in &mut self.strategies {
            if let Some(place) = place(strategy) {
                strategy.label.clone_from(&labels[place]);
            }
        }
        self.miscount = run
            .strategies
            .iter()
            .filter(|_| run.complete)
            .find_map(|recorded| {
                let found = self.find(&recorded.strategy).map_or(0, |s| s.games.games());
                let (label, due) = (printable(&recorded.strategy), recorded.games);
                (found != due)
                    .then(|| format!("has {found} games of {label}, but its run played {due}"))
            });
        self.run = Some(run);
    }
}

fn open_games(path: &Path, named: &Named) -> Result<Rows> {
    match Table::open(path, named)? {
        Table::Games(rows) => Ok(*rows),
        Table::Figures(_) => Err(Error::in_file(
            path,
            "it has no column shots; restore the file",
        )),
    }
}

/// The file that knows most of a folder's games.
fn games_in(folder: &Path) -> Option<PathBuf> {
    let paths = [GAMES_CSV, DISTRIBUTION].map(|name| folder.join(name));
    paths.into_iter().find(|path| path.exists())
}

/// The folder's solo run, if it has one.
fn run_in(folder: &Path) -> Result<Option<BenchmarkRun>> {
    let run = folder.join(RUN_JSON).exists().then(|| read_run(folder));
    Ok(match run.transpose()? {
        Some(Run::Benchmark(run)) => Some(run),
        _ => None,
    })
}

fn is_unfinished(run: Option<&BenchmarkRun>) -> bool {
    run.is_some_and(|run| !run.complete)
}
