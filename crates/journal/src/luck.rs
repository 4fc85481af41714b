//! A benchmark's journal of luck, `luck.csv`. A game's luck is three control variates, which
//! luck-adjusted figures subtract from its shots.

use bship_core::{Result, printable};
use bship_run::{Block, Score};
use bship_stats::Luck;

use crate::file::{JournalFile, JournalReader, strip_cells};

/// The name of the file with each game's luck.
pub const LUCK_CSV: &str = "luck.csv";

/// The luck of each game of a luck-adjusted benchmark.
pub const LUCK: JournalFile = JournalFile {
    name: LUCK_CSV,
    header: "game,strategy,luck_1,luck_2,luck_3",
    is_bulky: false,
};

/// Appends a block's rows of `luck.csv` to `lines`.
pub fn write_luck(block: &Block<Score>, labels: &[String], lines: &mut Vec<u8>) {
    for (game, row) in (block.first..).zip(block.luck.chunks(labels.len())) {
        for (label, [first, second, third]) in labels.iter().zip(row) {
            lines.extend(format!("{game},{label},{first},{second},{third}\n").bytes());
        }
    }
}

/// Reads the next row, which must be of this game and strategy. Returns `None` at the file's end.
pub(crate) fn read_luck(
    journal: &mut JournalReader,
    game: &str,
    label: &str,
) -> Result<Option<Luck>> {
    let Some(row) = journal.next_line()? else {
        return Ok(None);
    };
    match strip_cells(row, &[game, label]).and_then(parse_luck) {
        Some(luck) => Ok(Some(luck)),
        None => Err(journal.unexpected(format!("game {game} of {}", printable(label)))),
    }
}

fn parse_luck(cells: &[u8]) -> Option<Luck> {
    let cells = str::from_utf8(cells).ok()?.split(',');
    let values: Option<Vec<i32>> = cells.map(|cell| cell.parse().ok()).collect();
    Luck::try_from(values?).ok()
}
