//! A benchmark's journal of luck, `luck.csv`, and adding it to a run that has none.

use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use bship_core::{Error, Result, printable};
use bship_run::{BenchmarkBoard, BenchmarkRun, Block, Run, Score, Scoreboard};
use bship_stats::Luck;

use crate::destination::{Claim, Destination};
use crate::files::{GAMES_CSV, LUCK_CSV, read_run};
use crate::folder::write_figures;
use crate::journal::{JournalFile, JournalReader, after};
use crate::stored::read_games;

pub(crate) const LUCK: JournalFile = JournalFile {
    name: LUCK_CSV,
    header: "game,strategy,luck_1,luck_2,luck_3",
    is_bulky: false,
};

pub(crate) fn write_luck(block: &Block<Score>, labels: &[String], lines: &mut Vec<u8>) {
    for (game, row) in (block.first..).zip(block.luck.chunks(labels.len())) {
        for (label, [first, second, third]) in labels.iter().zip(row) {
            lines.extend(format!("{game},{label},{first},{second},{third}\n").bytes());
        }
    }
}

/// The next row, which must be of this game and strategy; `None` at the journal's end.
pub(crate) fn read_luck(
    journal: &mut JournalReader,
    game: &str,
    label: &str,
) -> Result<Option<Luck>> {
    let read = |row: &[u8]| {
        let cells = str::from_utf8(after(row, &[game, label])?).ok()?.split(',');
        let luck: Option<Vec<i32>> = cells.map(|cell| cell.parse().ok()).collect();
        Luck::try_from(luck?).ok()
    };
    match journal.next_line()?.map(read) {
        Some(None) => Err(journal.unexpected(format!("game {game} of {}", printable(label)))),
        row => Ok(row.flatten()),
    }
}

/// Whether the folder has its games' luck, at this revision.
pub fn has_luck(folder: &Path, run: &BenchmarkRun, revision: u32) -> bool {
    run.settings.luck_revision == Some(revision) && folder.join(LUCK_CSV).exists()
}

/// Gives a stored run the files that it would have had with `--luck-adjusted`. `luck_of` gets each
/// block of games, with its records if there are any. If it fails, the folder stays as it was.
pub fn add_luck(
    folder: &Path,
    revision: u32,
    page: fn(&Run) -> String,
    mut luck_of: impl FnMut(&Block<Score>) -> Result<Vec<Luck>>,
) -> Result<Run> {
    let _claim = Claim::new(&mut Destination::new(
        Some(folder.into()),
        false,
        true,
        page,
    )?)?;
    let recorded = read_run(folder)?;
    let refuse = |problem: &str| Err(Error::in_file(folder, problem));
    let Run::Benchmark(mut plain) = recorded.clone() else {
        return refuse("it is a tournament; give the folder of a benchmark");
    };
    if !folder.join(GAMES_CSV).exists() {
        return refuse("it was kept without games.csv; repeat the run with --luck-adjusted");
    }
    if plain.settings.until_decided && !plain.complete {
        return refuse("it is not decided yet; finish it with its own command and --resume");
    }
    let mut settings = plain.settings.clone();
    settings.stopped_by_plain |= settings.until_decided && !settings.luck_adjusted;
    (settings.luck_adjusted, settings.luck_revision) = (true, Some(revision));
    let mut board = BenchmarkBoard::new(settings, plain.versions());
    board.inherit(&recorded);
    // The games are read with no luck, and so with no rule for stopping.
    if plain.settings.until_decided {
        plain.settings.games = plain.games();
    }
    (plain.settings.luck_adjusted, plain.settings.margin) = (false, None);

    let path = folder.join(LUCK_CSV);
    let failed = |cause| Error::writing(&path, cause);
    let mut file = AtomicWriteFile::open(&path).map_err(failed)?;
    writeln!(file, "{}", LUCK.header).map_err(failed)?;
    let games = read_games::<BenchmarkBoard>(folder, Run::Benchmark(plain), true, |mut block| {
        let mut lines = Vec::new();
        block.luck = luck_of(&block)?;
        board.add(&mut block);
        write_luck(&block, &board.settings().strategies, &mut lines);
        file.write_all(&lines).map_err(failed)
    })?;
    let run = board.to_run();
    if run.games() != games.games() || recorded.is_complete() && !run.is_complete() {
        return refuse("by today's luck it would have stopped at another game; play it again");
    }
    file.commit().map_err(failed)?;
    write_figures(folder, &run, &page(&run)).map(|()| run)
}
