//! One side of a comparison: from a path or a run in memory to its strategies' games and, if known, its settings.
//!
//! A run's folder is read by the strict reader that resuming and reporting use. Any other file is a
//! table for `bship-import`.

use std::fs::File;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, fold_name, printable};
use bship_import::{ColumnNames, TableReader};
use bship_journal::GAMES_CSV;
use bship_run::{BenchmarkRun, Block, Controls, Progress, Run, Score, Stage, Summary};
use bship_stats::{Histogram, Units};

use crate::files::{RUN_JSON, read_run};
use crate::source::{InMemory, Source};
use crate::stored::{BLOCK_GAMES, open_run};
use crate::tables::{DISTRIBUTION, TABLES};

pub(super) struct Side {
    /// The file that holds the games, or the name of a run in memory.
    pub(super) path: PathBuf,
    /// Where the games can be read again by their numbers, if they have any.
    pub(super) numbered: Option<NumberedGames>,
    /// The run that played the games.
    pub(super) run: Option<BenchmarkRun>,
    /// In the run's order, or else by name.
    pub(super) strategies: Vec<Strategy>,
    /// Whether the strategies have names. If not, the only one is named after the file.
    pub(super) has_labels: bool,
    /// How a table's games differ in number from those of its finished run.
    pub(super) miscount: Option<String>,
    /// What the table's reader skipped or assumed.
    pub(super) notes: Vec<String>,
}

pub(super) enum NumberedGames {
    Folder(PathBuf),
    /// The scores and the luck of a run in memory.
    Memory(Block<Score>),
    Table {
        names: ColumnNames,
        /// Whether the games' numbers never fall.
        is_in_order: bool,
    },
}

pub(super) struct Strategy {
    pub(super) label: String,
    /// Its place among the shots of one game.
    pub(super) index: usize,
    pub(super) games: Histogram,
}

/// A side whose columns are known. A table's rows are still unread.
pub(super) enum Input {
    Run(Box<Side>),
    Table(PathBuf, ColumnNames, Box<TableReader>),
}

impl Input {
    pub(super) fn open(
        source: Source<'_>,
        names: ColumnNames,
        controls: Controls<'_>,
    ) -> Result<Input> {
        match source {
            Source::Path(path) => Input::of_path(path, names, controls),
            Source::Memory(memory) => Input::of_memory(memory),
        }
    }

    fn of_memory(memory: InMemory<'_>) -> Result<Input> {
        let name = PathBuf::from(memory.name);
        let Run::Benchmark(run) = memory.run else {
            let problem = "a tournament has no shots to compare; give a benchmark's results";
            return Err(Error::in_file(&name, problem));
        };
        let mut games = Block::new(run.settings.game_numbers().start, Vec::new());
        for block in memory.scores {
            games.rows.extend(&block.rows);
            games.luck.extend(&block.luck);
        }
        let has_games = !games.rows.is_empty();
        let numbered = has_games.then_some(NumberedGames::Memory(games));
        Ok(Input::of_run(name, run.clone(), numbered))
    }

    fn of_path(path: &Path, names: ColumnNames, controls: Controls<'_>) -> Result<Input> {
        if path.is_dir() {
            return Input::of_folder(path, controls);
        }
        let folder = folder_of(path);
        let is_called = |name: &str| path.ends_with(name) && path.exists();
        if folder.join(RUN_JSON).exists() {
            let mut summaries = TABLES.into_iter().filter(|&name| name != DISTRIBUTION);
            if is_called(RUN_JSON) || summaries.any(is_called) {
                return Input::of_folder(folder, controls);
            }
            // Once its user has filtered or sorted `games.csv`, it is a table like any other.
            if is_called(GAMES_CSV)
                && let Ok(Input::Run(mut side)) = Input::of_folder(folder, controls)
            {
                side.path = path.to_owned();
                return Ok(Input::Run(side));
            }
        }
        Input::of_table(path, names)
    }

    fn of_table(path: &Path, names: ColumnNames) -> Result<Input> {
        let reader = open_table(path, &names)?;
        Ok(Input::Table(path.to_owned(), names, Box::new(reader)))
    }

    fn of_folder(folder: &Path, controls: Controls<'_>) -> Result<Input> {
        let refusal =
            |problem| Error::in_file(folder, format!("{problem}; give a benchmark's folder"));
        let mut tables = [GAMES_CSV, DISTRIBUTION]
            .map(|name| folder.join(name))
            .into_iter();
        let table = tables.find(|path| path.exists());
        if !folder.join(RUN_JSON).exists() {
            let table = table.ok_or_else(|| refusal("it has no games.csv"))?;
            return Input::of_table(&table, ColumnNames::default());
        }

        let Run::Benchmark(run) = open_run(folder, controls)? else {
            return Err(refusal(
                "it holds a tournament, which has no shots to compare",
            ));
        };
        let path = table.unwrap_or_else(|| folder.join(RUN_JSON));
        let has_games = path.ends_with(GAMES_CSV);
        let numbered = has_games.then(|| NumberedGames::Folder(folder.to_owned()));
        Ok(Input::of_run(path, run, numbered))
    }

    fn of_run(path: PathBuf, run: BenchmarkRun, numbered: Option<NumberedGames>) -> Input {
        let summaries = run.strategies.iter().take(run.settings.strategies.len());
        let strategies = summaries.enumerate().map(|(index, summary)| Strategy {
            label: summary.strategy.clone(),
            index,
            games: histogram_of(summary),
        });
        Input::Run(Box::new(Side {
            path,
            numbered,
            strategies: strategies.collect(),
            run: Some(run),
            has_labels: true,
            miscount: None,
            notes: Vec::new(),
        }))
    }

    pub(super) fn is_run(&self) -> bool {
        matches!(self, Input::Run(_))
    }

    pub(super) fn headings(&self) -> Vec<String> {
        match self {
            Input::Run(_) => ["game", "strategy", "shots"].map(str::to_owned).into(),
            Input::Table(_, _, reader) => reader.headings().to_vec(),
        }
    }

    pub(super) fn has_column(&self, name: &str) -> bool {
        match self {
            Input::Run(_) => self.headings().contains(&name.trim().to_lowercase()),
            Input::Table(_, _, reader) => reader.has_column(name),
        }
    }

    pub(super) fn read(self, controls: Controls<'_>) -> Result<Side> {
        let mut side = match self {
            Input::Run(side) => *side,
            Input::Table(path, names, reader) => Side::of_table(path, names, *reader, controls)?,
        };
        side.strategies
            .retain(|strategy| strategy.games.games() > 0);
        if side.strategies.is_empty() {
            let problem = "it has no games; give a run that has played some";
            return Err(Error::in_file(&side.path, problem));
        }
        if side.has_dependent_games() && !side.has_all_games_by_number() {
            let problem = "its run had matches or repeated its layouts, and it does not have all \
                           the games by number; give the run's whole games.csv";
            return Err(Error::in_file(&side.path, problem));
        }
        Ok(side)
    }
}

impl Side {
    fn of_table(
        path: PathBuf,
        names: ColumnNames,
        mut reader: TableReader,
        controls: Controls<'_>,
    ) -> Result<Side> {
        let mut histograms: Vec<Histogram> = Vec::new();
        let mut last_game = None;
        let mut is_in_order = true;
        let mut progress = Progress::begun(Stage::Reading);
        while let Some(row) = reader
            .next_row()
            .map_err(|problem| Error::in_file(&path, problem))?
        {
            histograms.resize_with(reader.labels().len().max(1), Histogram::default);
            histograms[row.strategy].add(row.shots, row.games);
            is_in_order &= last_game <= row.game;
            last_game = row.game;
            progress.done = progress.done.saturating_add(row.games);
            if row.games > 1 || progress.done.is_multiple_of(BLOCK_GAMES) {
                controls.report(progress)?;
            }
        }

        let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
        let strategies = histograms
            .into_iter()
            .enumerate()
            .map(|(index, games)| Strategy {
                label: reader
                    .labels()
                    .get(index)
                    .map_or(&*file_name, String::as_str)
                    .to_owned(),
                index,
                games,
            });
        let mut strategies: Vec<Strategy> = strategies.collect();
        strategies.sort_by_key(|strategy| fold_name(&strategy.label));

        let mut side = Side {
            numbered: last_game.map(|_| NumberedGames::Table { names, is_in_order }),
            run: None,
            strategies,
            has_labels: !reader.labels().is_empty(),
            miscount: None,
            notes: reader.notes(),
            path,
        };
        let has_our_columns = side.numbered.is_some() || side.path.ends_with(DISTRIBUTION);
        let folder = folder_of(&side.path);
        if has_our_columns
            && folder.join(RUN_JSON).exists()
            && let Run::Benchmark(run) = read_run(folder)?
            && (side.path.ends_with(GAMES_CSV) || side.has_only_games_of(&run))
        {
            side.adopt(run);
        }
        Ok(side)
    }

    /// Whether the run's distributions hold all of the table's games. The figures of an unfinished
    /// run may lag behind its games, so then only the labels count.
    fn has_only_games_of(&self, run: &BenchmarkRun) -> bool {
        self.strategies.iter().all(|strategy| {
            let Some(summary) = summary_of(run, &strategy.label) else {
                return false;
            };
            let played = histogram_of(summary);
            let mut bars = strategy.games.iter();
            !run.complete || bars.all(|(shots, games)| games <= played.count(shots))
        })
    }

    /// Takes the settings, the labels and the order of the run that the table comes from.
    fn adopt(&mut self, run: BenchmarkRun) {
        let labels = &run.settings.strategies;
        for strategy in &mut self.strategies {
            if let Some(summary) = summary_of(&run, &strategy.label) {
                strategy.label.clone_from(&summary.strategy);
            }
        }
        self.strategies.sort_by_key(|strategy| {
            let place = labels.iter().position(|label| *label == strategy.label);
            place.unwrap_or(usize::MAX)
        });

        for summary in run.strategies.iter().filter(|_| run.complete) {
            let found = self
                .find(&summary.strategy)
                .map_or(0, |strategy| strategy.games.games());
            if found != summary.games && self.miscount.is_none() {
                let label = printable(&summary.strategy);
                let played = summary.games;
                self.miscount = Some(format!(
                    "has {found} games of {label}, but its run played {played}"
                ));
            }
        }
        self.run = Some(run);
    }

    /// 1 unless its run is known to have played matches.
    pub(super) fn games_in_match(&self) -> u64 {
        self.run
            .as_ref()
            .map_or(1, |run| run.settings.games_in_match())
    }

    /// How its games fall into independent units. Nothing is known of a table without a run.
    pub(super) fn units(&self) -> Units {
        Units {
            match_length: self.games_in_match(),
            layouts: self.run.as_ref().and_then(BenchmarkRun::repeated_layouts),
        }
    }

    pub(super) fn has_dependent_games(&self) -> bool {
        let units = self.units();
        units.match_length > 1 || units.layouts.is_some()
    }

    pub(super) fn has_all_games_by_number(&self) -> bool {
        self.numbered.is_some() && self.miscount.is_none()
    }

    pub(super) fn find(&self, label: &str) -> Option<&Strategy> {
        let folded = fold_name(label);
        self.strategies
            .iter()
            .find(|strategy| fold_name(&strategy.label) == folded)
    }

    /// What the side's run records of a strategy.
    pub(super) fn summary(&self, strategy: &Strategy) -> Option<&Summary> {
        summary_of(self.run.as_ref()?, &strategy.label)
    }

    /// Takes over the spelling of the labels that both sides have.
    pub(super) fn spell_labels_as(&mut self, other: &Side) {
        for strategy in &mut self.strategies {
            if let Some(same) = other.find(&strategy.label) {
                strategy.label.clone_from(&same.label);
            }
        }
    }
}

pub(super) fn open_table(path: &Path, names: &ColumnNames) -> Result<TableReader> {
    let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
    TableReader::new(file, names).map_err(|problem| Error::in_file(path, problem))
}

fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|folder| *folder != "");
    parent.unwrap_or(Path::new("."))
}

fn summary_of<'a>(run: &'a BenchmarkRun, label: &str) -> Option<&'a Summary> {
    let folded = fold_name(label);
    run.strategies
        .iter()
        .find(|summary| fold_name(&summary.strategy) == folded)
}

fn histogram_of(summary: &Summary) -> Histogram {
    let mut histogram = Histogram::default();
    for bar in &summary.distribution {
        histogram.add(u16::try_from(bar.shots).unwrap_or(u16::MAX), bar.games);
    }
    histogram
}
