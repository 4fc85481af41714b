//! Reads a folder's games back, and holds them to the figures that its `run.json` vouches for.

use std::collections::BTreeMap;
use std::path::Path;

use bship_core::{Error, Result};
use bship_run::{BenchmarkBoard, Block, Run, Scoreboard, TournamentBoard};

use crate::files::{LUCK_CSV, read_run};
use crate::journal::{JournalFile, JournalReader};
use crate::kept::KeptGames;

/// Few enough games that their records take little room.
pub(crate) const BLOCK_GAMES: u64 = 256;

/// A kind of run whose games a folder can hold.
pub trait Stored: Scoreboard {
    /// The files that its games go to, the main one first.
    fn journals(&self) -> Vec<JournalFile>;

    /// Adds a block's lines for each of the journals.
    fn write(&self, block: &Block<Self::Row>, lines: &mut [Vec<u8>]);

    /// Reads up to so many whole games that follow those counted. A bulky journal may be left out.
    fn read(&self, journals: &mut [JournalReader], games: u64) -> Result<Block<Self::Row>>;

    /// Takes note of the games that the folder has set aside, which need not be played.
    fn find_kept(&mut self, _folder: &Path) -> Result<KeptGames> {
        Ok(KeptGames::default())
    }

    /// Fills those games into a block.
    fn supply(&self, _kept: &mut KeptGames, _block: &mut Block<Self::Row>) -> Result<()> {
        Ok(())
    }
}

/// Opens a run folder, with every figure worked out again from its games. A folder that was kept
/// without its games gives the figures of its `run.json`.
pub fn open_run(folder: &Path) -> Result<Run> {
    let recorded = read_run(folder)?;
    match recorded {
        Run::Benchmark(_) => read_games::<BenchmarkBoard>(folder, recorded, false, |_| Ok(())),
        Run::Tournament(_) => read_games::<TournamentBoard>(folder, recorded, false, |_| Ok(())),
    }
}

/// As [`open_run`], and hands each block of games to `visit`, with its records if they are wanted.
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
    let mut files = board.journals();
    files.retain(|file| !file.is_bulky || with_records && folder.join(file.name).exists());
    if files
        .first()
        .is_none_or(|main| !folder.join(main.name).exists())
    {
        return Ok(recorded);
    }
    let luck = folder.join(LUCK_CSV);
    if files.iter().any(|file| file.name == LUCK_CSV) && !luck.exists() && recorded.games() > 0 {
        let problem = "it is missing; `report` with --luck-adjusted writes it again";
        return Err(Error::in_file(&luck, problem));
    }
    let open = |file| JournalReader::open(folder, file, recorded.is_complete());
    let mut readers = files.iter().map(open).collect::<Result<Vec<_>>>()?;
    read_back(folder, &recorded, &mut board, &mut readers, visit)?;
    if recorded.is_complete() && !board.is_complete() {
        let short = readers.iter().find(|reader| reader.has_ended());
        let problem = "it has lost games since the run ended; the run's command with --resume \
                       plays them again";
        return Err(Error::in_file(
            short.map_or(folder, |it| it.path()),
            problem,
        ));
    }
    Ok(board.to_run())
}

/// Counts a folder's games on an empty scoreboard.
pub(crate) fn read_back<S: Stored>(
    folder: &Path,
    recorded: &Run,
    board: &mut S,
    readers: &mut [JournalReader],
    mut visit: impl FnMut(Block<S::Row>) -> Result<()>,
) -> Result<()> {
    board.inherit(recorded);
    let Some(main) = board.journals().first().map(|main| folder.join(main.name)) else {
        return Ok(());
    };
    let mut read_up_to = |board: &mut S, games: u64| loop {
        // A game that one journal lacks has been half read from the others.
        if readers.iter().any(JournalReader::has_ended) {
            return Ok(());
        }
        let wanted = games.saturating_sub(board.progress().0).min(BLOCK_GAMES);
        let mut block = board.read(readers, wanted)?;
        if block.rows.is_empty() {
            return Ok::<(), Error>(());
        }
        board.add(&mut block);
        visit(block)?;
    };
    // After a kill there are more games than the figures count, and after a cut there are fewer.
    read_up_to(board, recorded.games())?;
    let (found, vouched) = (board.to_run(), counts(recorded));
    if (counts(&found).iter()).any(|(key, count)| count > vouched.get(key).unwrap_or(&0.0)) {
        let problem = "its games do not add up to the figures in run.json; restore the file as \
                       the run wrote it, or play the run again with --force";
        return Err(Error::in_file(&main, problem));
    }
    if let (Run::Benchmark(found), Run::Benchmark(recorded)) = (&found, recorded)
        && found.settings.luck_adjusted
        && found.games() == recorded.games()
        && (found.strategies.iter().zip(&recorded.strategies))
            .any(|(found, recorded)| found.adjusted_mean != recorded.adjusted_mean)
    {
        let problem = "it does not add up to the figures in run.json; remove it, and `report` \
                       with --luck-adjusted writes it again";
        return Err(Error::in_file(&folder.join(LUCK_CSV), problem));
    }
    read_up_to(board, u64::MAX)
}

/// The figures that only grow as games are added, each by whose it is and what it counts.
fn counts(run: &Run) -> BTreeMap<(&str, &str, usize), f64> {
    let mut counts = BTreeMap::new();
    let mut add = |player, other, figures: &[f64]| {
        counts
            .extend((figures.iter().enumerate()).map(|(index, &it)| ((player, other, index), it)));
    };
    match run {
        Run::Benchmark(run) => {
            for row in &run.head_to_head {
                add(&row.strategy[..], &row.opponent[..], &[row.wins as f64]);
            }
            for row in &run.strategies {
                let bars = row.distribution.iter();
                let keys = bars.map(|bar| ((&row.strategy[..], "", bar.shots as usize), bar.games));
                counts.extend(keys.map(|(key, games)| (key, games as f64)));
            }
        }
        Run::Tournament(run) => {
            // The first release gave points for a forfeited game in another way.
            let has_forfeits = run.pairings.iter().any(|row| row.forfeits > 0);
            for row in &run.pairings {
                let score = if has_forfeits { 0.0 } else { row.score };
                let [wins, draws, forfeits] = [row.wins, row.draws, row.forfeits].map(|n| n as f64);
                add(&row.player, &row.opponent, &[wins, draws, forfeits, score]);
            }
        }
    }
    counts
}
