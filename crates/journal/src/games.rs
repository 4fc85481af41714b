//! A benchmark's journals: `games.csv`, and if asked for, `luck.csv` and `records.jsonl`. Each has
//! one line for each game and strategy, ordered by game and then by strategy. Without `--record`,
//! `records.jsonl` has only the lines of the [`KeptShots`](bship_run::KeptShots).

use bship_core::{Result, Rules, printable};
use bship_run::{BenchmarkBoard, BenchmarkSettings, Block, GameRecord, Score, Scoreboard};

use crate::Journaled;
use crate::file::{
    JournalFile, JournalReader, RECORDS, outcome_text, read_outcome, strip_cells, write_json_line,
};
use crate::luck::{LUCK, read_luck, write_luck};

/// The name of the file with a benchmark's scores.
pub const GAMES_CSV: &str = "games.csv";

const GAMES: JournalFile = JournalFile {
    name: GAMES_CSV,
    header: "game,strategy,shots,outcome",
    is_bulky: false,
};

impl Journaled for BenchmarkBoard {
    fn journals(&self) -> Vec<JournalFile> {
        let mut journals = vec![GAMES];
        if self.settings().luck_adjusted {
            journals.push(LUCK);
        }
        if self.settings().record || self.settings().kept_shots.is_some() {
            journals.push(RECORDS);
        }
        journals
    }

    fn write(&self, block: &Block<Score>, lines: &mut [Vec<u8>]) {
        let labels = &self.settings().strategies;
        write_scores(block, labels, &mut lines[0]);
        if self.settings().luck_adjusted {
            write_luck(block, labels, &mut lines[1]);
        }
        if let [_, .., records] = lines {
            for record in &block.records {
                write_json_line(records, record);
            }
        }
    }

    fn read(&self, journals: &mut [JournalReader], max_games: u64) -> Result<Block<Score>> {
        let numbers = self.to_play();
        let mut block = Block::new(numbers.start, Vec::new());
        for number in (numbers.start..=u64::MAX).take(max_games as usize) {
            if self.is_complete() || number == numbers.end {
                if journals[0].next_line()?.is_some() {
                    return Err(journals[0].unexpected("absent, since the run has no more games"));
                }
                break;
            }

            let whole_rows = block.rows.len();
            if !read_game(self, number, journals, &mut block)? {
                // A journal ends in the middle of this game, so drop what was read of it.
                block.rows.truncate(whole_rows);
                block.records.retain(|record| record.game < number);
                block.luck.truncate(whole_rows);
                break;
            }
            for journal in journals.iter_mut() {
                journal.mark_game_end();
            }
        }
        Ok(block)
    }
}

#[inline]
fn write_scores(block: &Block<Score>, labels: &[String], rows: &mut Vec<u8>) {
    let mut game_digits = itoa::Buffer::new();
    let mut shot_digits = itoa::Buffer::new();
    for (game, scores) in (block.first..).zip(block.rows.chunks(labels.len())) {
        let game = game_digits.format(game);
        for (label, score) in labels.iter().zip(scores) {
            for cell in [game, label, shot_digits.format(score.shots)] {
                rows.extend_from_slice(cell.as_bytes());
                rows.push(b',');
            }
            rows.extend_from_slice(outcome_text(score.forfeit).as_bytes());
            rows.push(b'\n');
        }
    }
}

/// Adds one game's lines to the block, and returns whether every journal had them all.
fn read_game(
    board: &BenchmarkBoard,
    number: u64,
    journals: &mut [JournalReader],
    block: &mut Block<Score>,
) -> Result<bool> {
    let settings = board.settings();
    let records_index = if settings.luck_adjusted { 2 } else { 1 };
    let mut digits = itoa::Buffer::new();
    let game = digits.format(number);

    for label in &settings.strategies {
        let expected = || format!("game {game} of {}", printable(label));

        let Some(row) = journals[0].next_line()? else {
            return Ok(false);
        };
        match strip_cells(row, &[game, label]).and_then(|rest| read_score(rest, &settings.rules)) {
            Some(score) => block.rows.push(score),
            None => return Err(journals[0].unexpected(expected())),
        }

        if settings.luck_adjusted {
            let Some(luck) = read_luck(&mut journals[1], game, label)? else {
                return Ok(false);
            };
            block.luck.push(luck);
        }

        if let Some(records) = journals.get_mut(records_index)
            && has_record(settings, number, label, records)?
        {
            let Some(line) = records.next_line()? else {
                return Ok(false);
            };
            match serde_json::from_slice::<GameRecord>(line) {
                Ok(record) if record.game == number && record.strategy == *label => {
                    block.records.push(record);
                }
                _ => return Err(records.unexpected(expected())),
            }
        }
    }
    Ok(true)
}

/// Whether the next line of `records.jsonl` is for this game, if the file is as the run wrote it.
fn has_record(
    settings: &BenchmarkSettings,
    number: u64,
    label: &str,
    records: &mut JournalReader,
) -> Result<bool> {
    let Some(kept) = &settings.kept_shots else {
        return Ok(true);
    };
    if !kept.has_player(label) {
        return Ok(false);
    }
    if number <= kept.games {
        return Ok(true);
    }

    // Of the later games only a few are kept. A damaged line is passed on, to be refused.
    Ok(match records.peek_line()?.map(RecordKey::of) {
        None => false,
        Some(Some(next)) => next.game < number || (next.game == number && next.strategy == label),
        Some(None) => true,
    })
}

/// The part of a record that says which game it is.
#[derive(serde::Deserialize)]
pub struct RecordKey {
    /// The game's number.
    pub game: u64,
    /// The strategy's label.
    pub strategy: String,
}

impl RecordKey {
    /// The key of a line of `records.jsonl`, or `None` if the line is damaged.
    pub fn of(line: &[u8]) -> Option<RecordKey> {
        serde_json::from_slice(line).ok()
    }
}

/// Parses the `shots` and `outcome` cells. Returns `None` unless the rules allow such a score.
fn read_score(cells: &[u8], rules: &Rules) -> Option<Score> {
    let mut cells = cells.splitn(2, |&byte| byte == b',');
    let shots: u16 = str::from_utf8(cells.next()?).ok()?.parse().ok()?;
    let forfeit = read_outcome(cells.next()?)?;

    let is_possible = match forfeit {
        None => (rules.fleet().iter().sum()..=rules.max_shots()).contains(&shots.into()),
        Some(cause) => shots == Score::forfeited(rules, cause).shots,
    };
    is_possible.then_some(Score { shots, forfeit })
}
