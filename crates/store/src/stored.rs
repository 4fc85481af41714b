//! Reads a folder's games back, and checks them against the figures in its `run.json`.

use std::collections::BTreeMap;
use std::path::Path;

use bship_core::{Error, Result, Setting, message};
use bship_journal::{JournalFile, JournalReader, Journaled, LUCK_CSV};
use bship_run::{BenchmarkBoard, Block, Controls, DuelRow, Progress, Run, Stage, TournamentBoard};

use crate::files::read_run;
use crate::kept::KeptGames;

/// The number of games read at a time. It is small so that their records take little memory.
pub(crate) const BLOCK_GAMES: u64 = 256;

/// A kind of run whose games a folder can hold.
pub trait Stored: Journaled {
    /// Finds the games that the folder has set aside, and notes that they need not be played.
    fn find_kept(&mut self, _folder: &Path) -> Result<KeptGames> {
        Ok(KeptGames::default())
    }

    /// Fills in those games of a block that [`find_kept`](Self::find_kept) found.
    fn supply(&self, _kept: &mut KeptGames, _block: &mut Block<Self::Row>) -> Result<()> {
        Ok(())
    }
}

impl Stored for BenchmarkBoard {}

impl Stored for TournamentBoard {
    fn find_kept(&mut self, folder: &Path) -> Result<KeptGames> {
        KeptGames::find(folder, self)
    }

    fn supply(&self, kept: &mut KeptGames, block: &mut Block<DuelRow>) -> Result<()> {
        kept.supply(self, block)
    }
}

/// Opens a run folder, with every figure worked out again from its games. A folder that was kept
/// without its games gives the figures of its `run.json`.
pub fn open_run(folder: &Path, controls: Controls<'_>) -> Result<Run> {
    let recorded = read_run(folder)?;
    let mut progress = ReadingProgress::new(&recorded, controls);
    match recorded {
        Run::Benchmark(_) => {
            read_games::<BenchmarkBoard>(folder, recorded, false, |block| progress.add(&block))
        }
        Run::Tournament(_) => {
            read_games::<TournamentBoard>(folder, recorded, false, |block| progress.add(&block))
        }
    }
}

/// Reports how many of a run's games have been read.
pub(crate) struct ReadingProgress<'a> {
    controls: Controls<'a>,
    rows_per_game: u64,
    rows: u64,
    /// After a kill, the journals have more games than this.
    recorded_games: u64,
}

impl<'a> ReadingProgress<'a> {
    pub(crate) fn new(recorded: &Run, controls: Controls<'a>) -> ReadingProgress<'a> {
        let rows_per_game = match recorded {
            Run::Benchmark(run) => run.settings.strategies.len().max(1) as u64,
            Run::Tournament(_) => 1,
        };
        ReadingProgress {
            controls,
            rows_per_game,
            rows: 0,
            recorded_games: recorded.games(),
        }
    }

    /// Counts a block, and fails if the job has been stopped.
    pub(crate) fn add<Row>(&mut self, block: &Block<Row>) -> Result<()> {
        self.rows += block.rows.len() as u64;
        let done = self.rows / self.rows_per_game;
        self.controls.report(Progress {
            stage: Stage::Reading,
            done,
            total: Some(self.recorded_games).filter(|&total| total >= done),
        })
    }
}

/// Like [`open_run`], but also passes each block of games to `visit`. `recorded` is the folder's
/// `run.json`. The blocks have their records only if `with_records` is set.
pub fn read_games<S: Stored>(
    folder: &Path,
    recorded: Run,
    with_records: bool,
    visit: impl FnMut(Block<S::Row>) -> Result<()>,
) -> Result<Run> {
    let Some(mut board) = S::like(&recorded) else {
        let problem = match recorded {
            Run::Benchmark(_) => "it is a benchmark; give the folder of a tournament",
            Run::Tournament(_) => "it is a tournament; give the folder of a benchmark",
        };
        return Err(Error::in_file(folder, problem));
    };

    let exists = |file: &JournalFile| folder.join(file.name).exists();
    let mut files = board.journals();
    files.retain(|file| !file.is_bulky || (with_records && exists(file)));
    if !files.first().is_some_and(exists) {
        return Ok(recorded);
    }
    let lacks_luck = files
        .iter()
        .any(|file| file.name == LUCK_CSV && !exists(file));
    if lacks_luck && recorded.games() > 0 {
        let problem = message!(
            "it is missing; `report` with ",
            Setting::LuckAdjusted,
            " writes it again"
        );
        return Err(Error::in_file(&folder.join(LUCK_CSV), problem));
    }

    let mut readers = open_journals(folder, &files, &recorded)?;
    read_back(folder, &recorded, &mut board, &mut readers, visit)?;

    if recorded.is_complete() && !board.is_complete() {
        let short_journal = readers.iter().find(|reader| reader.has_ended());
        let path = short_journal.map_or(folder, JournalReader::path);
        let problem = message!(
            "some of its games have gone missing since the run ended; the run's command with ",
            Setting::Resume,
            " plays them again"
        );
        return Err(Error::in_file(path, problem));
    }
    Ok(board.to_run())
}

/// The rows of a folder's first games, up to `count` of them. The rest of the folder is not read.
pub fn first_games<S: Stored>(folder: &Path, recorded: &Run, count: u64) -> Result<Vec<S::Row>> {
    let mut rows = Vec::new();
    let Some(mut board) = S::like(recorded) else {
        return Ok(rows);
    };
    let files: Vec<JournalFile> = board
        .journals()
        .into_iter()
        .filter(|file| !file.is_bulky)
        .collect();
    if files.is_empty() {
        return Ok(rows);
    }
    let mut readers = Vec::new();
    for file in &files {
        // The last line may be cut off, as resuming allows.
        readers.push(JournalReader::open(folder, file, false)?);
    }
    read_up_to(count, &mut board, &mut readers, &mut |block| {
        rows.extend(block.rows);
        Ok(())
    })?;
    Ok(rows)
}

/// Opens these journals of the run that `recorded` describes.
pub(crate) fn open_journals(
    folder: &Path,
    files: &[JournalFile],
    recorded: &Run,
) -> Result<Vec<JournalReader>> {
    files
        .iter()
        .map(|file| JournalReader::open(folder, file, recorded.is_complete()))
        .collect()
}

/// Counts a folder's games on an empty scoreboard.
///
/// After a kill the journals have more games than `run.json` counts, and after a truncation they
/// have fewer. So they are checked once the recorded number of games is read, and then read on.
pub(crate) fn read_back<S: Stored>(
    folder: &Path,
    recorded: &Run,
    board: &mut S,
    readers: &mut [JournalReader],
    mut visit: impl FnMut(Block<S::Row>) -> Result<()>,
) -> Result<()> {
    board.inherit(recorded);
    let Some(main_journal) = board.journals().first().copied() else {
        return Ok(());
    };

    read_up_to(recorded.games(), board, readers, &mut visit)?;
    let found = board.to_run();
    check_counts(&folder.join(main_journal.name), &found, recorded)?;
    check_luck(&folder.join(LUCK_CSV), &found, recorded)?;

    read_up_to(u64::MAX, board, readers, &mut visit)
}

/// Reads until the scoreboard has `total_games`, or a journal ends.
fn read_up_to<S: Stored>(
    total_games: u64,
    board: &mut S,
    readers: &mut [JournalReader],
    visit: &mut impl FnMut(Block<S::Row>) -> Result<()>,
) -> Result<()> {
    // Once one journal has ended, the others are in the middle of the game that it lacks.
    while !readers.iter().any(JournalReader::has_ended) {
        let (counted, _) = board.progress();
        let wanted = total_games.saturating_sub(counted).min(BLOCK_GAMES);
        let mut block = board.read(readers, wanted)?;
        if block.rows.is_empty() {
            break;
        }
        board.add(&mut block);
        visit(block)?;
    }
    Ok(())
}

/// Refuses a journal that has more of anything than `run.json` counts.
fn check_counts(journal: &Path, found: &Run, recorded: &Run) -> Result<()> {
    let recorded = counts(recorded);
    for (key, count) in counts(found) {
        if count > recorded.get(&key).copied().unwrap_or(0.0) {
            let problem = message!(
                "its games do not add up to the figures in run.json; restore the file as the run \
                 wrote it, or play the run again with ",
                Setting::Force
            );
            return Err(Error::in_file(journal, problem));
        }
    }
    Ok(())
}

/// Refuses a `luck.csv` that gives other adjusted means than `run.json` has for the same games.
fn check_luck(journal: &Path, found: &Run, recorded: &Run) -> Result<()> {
    let (Run::Benchmark(found), Run::Benchmark(recorded)) = (found, recorded) else {
        return Ok(());
    };
    if !found.settings.luck_adjusted || found.games() != recorded.games() {
        return Ok(());
    }

    for (found, recorded) in found.strategies.iter().zip(&recorded.strategies) {
        if found.adjusted_mean != recorded.adjusted_mean {
            let problem = message!(
                "it does not add up to the figures in run.json; remove it, and `report` with ",
                Setting::LuckAdjusted,
                " writes it again"
            );
            return Err(Error::in_file(journal, problem));
        }
    }
    Ok(())
}

/// Names a figure that can only grow as games are added. Two labels are a player and its opponent.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Counter<'a> {
    /// The games in which a strategy took this number of shots.
    GamesWithShots(&'a str, u32),
    Wins(&'a str, &'a str),
    Draws(&'a str, &'a str),
    Forfeits(&'a str, &'a str),
    Points(&'a str, &'a str),
}

fn counts(run: &Run) -> BTreeMap<Counter<'_>, f64> {
    let mut counts = BTreeMap::new();
    match run {
        Run::Benchmark(run) => {
            for row in &run.head_to_head {
                counts.insert(Counter::Wins(&row.strategy, &row.opponent), row.wins as f64);
            }
            for row in &run.strategies {
                for bar in &row.distribution {
                    let counter = Counter::GamesWithShots(&row.strategy, bar.shots);
                    counts.insert(counter, bar.games as f64);
                }
            }
        }
        Run::Tournament(run) => {
            // Version 0.1.0 gave points for a forfeited game in another way.
            let has_forfeits = run.pairings.iter().any(|row| row.forfeits > 0);
            for row in &run.pairings {
                let points = if has_forfeits { 0.0 } else { row.score };
                counts.extend([
                    (Counter::Wins(&row.player, &row.opponent), row.wins as f64),
                    (Counter::Draws(&row.player, &row.opponent), row.draws as f64),
                    (
                        Counter::Forfeits(&row.player, &row.opponent),
                        row.forfeits as f64,
                    ),
                    (Counter::Points(&row.player, &row.opponent), points),
                ]);
            }
        }
    }
    counts
}
