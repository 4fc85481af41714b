//! A benchmark's journals: `games.csv` and `records.jsonl`.

use bship_core::{Result, Rules, printable};
use bship_run::{BenchmarkBoard, Block, Record, Score, Scoreboard};

use crate::files::{GAMES_CSV, RECORDS_JSONL};
use crate::journal::{JournalFile, JournalReader, after, outcome_text, read_outcome};
use crate::luck::{LUCK, read_luck, write_luck};
use crate::stored::Stored;

const GAMES: JournalFile = JournalFile {
    name: GAMES_CSV,
    header: "game,strategy,shots,outcome",
    is_bulky: false,
};

pub(crate) const RECORDS: JournalFile = JournalFile {
    name: RECORDS_JSONL,
    header: "",
    is_bulky: true,
};

impl Stored for BenchmarkBoard {
    fn journals(&self) -> Vec<JournalFile> {
        let records = self.settings().record.then_some(RECORDS);
        let luck = self.settings().luck_adjusted.then_some(LUCK);
        [GAMES].into_iter().chain(luck).chain(records).collect()
    }

    fn write(&self, block: &Block<Score>, lines: &mut [Vec<u8>]) {
        let (labels, rows) = (&self.settings().strategies, &mut lines[0]);
        let (mut game_digits, mut shot_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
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
        if self.settings().luck_adjusted {
            write_luck(block, labels, &mut lines[1]);
        }
        if let [_, .., records] = lines {
            for record in &block.records {
                serde_json::to_writer(&mut *records, record).expect("numbers and text are JSON");
                records.push(b'\n');
            }
        }
    }

    fn read(&self, journals: &mut [JournalReader], games: u64) -> Result<Block<Score>> {
        let numbers = self.to_play();
        let mut block = Block::new(numbers.start, Vec::new());
        for number in (numbers.start..=u64::MAX).take(games as usize) {
            if self.is_complete() || number == numbers.end {
                return match journals[0].next_line()? {
                    Some(_) => {
                        Err(journals[0].unexpected("absent, since the run has no more games"))
                    }
                    None => Ok(block),
                };
            }
            let rows = block.rows.len();
            if !read_game(self, number, journals, &mut block)? {
                block.rows.truncate(rows);
                block.records.truncate(rows);
                block.luck.truncate(rows);
                break;
            }
            journals.iter_mut().for_each(JournalReader::keep);
        }
        Ok(block)
    }
}

/// Adds one game's lines to the block, and returns whether every journal had them all.
fn read_game(
    board: &BenchmarkBoard,
    number: u64,
    journals: &mut [JournalReader],
    block: &mut Block<Score>,
) -> Result<bool> {
    let (settings, mut digits) = (board.settings(), itoa::Buffer::new());
    let game = digits.format(number);
    for label in &settings.strategies {
        let expected = || format!("game {game} of {}", printable(label));
        let Some(row) = journals[0].next_line()? else {
            return Ok(false);
        };
        let score = after(row, &[game, label]).and_then(|rest| read_score(rest, &settings.rules));
        (block.rows).push(score.ok_or_else(|| journals[0].unexpected(expected()))?);
        if settings.luck_adjusted {
            let Some(luck) = read_luck(&mut journals[1], game, label)? else {
                return Ok(false);
            };
            block.luck.push(luck);
        }
        if let Some(records) = journals.get_mut(1 + usize::from(settings.luck_adjusted)) {
            let Some(line) = records.next_line()? else {
                return Ok(false);
            };
            let record = (serde_json::from_slice(line).ok())
                .filter(|record: &Record| record.game == number && record.strategy == *label);
            (block.records).push(record.ok_or_else(|| records.unexpected(expected()))?);
        }
    }
    Ok(true)
}

fn read_score(cells: &[u8], rules: &Rules) -> Option<Score> {
    let mut cells = cells.splitn(2, |&byte| byte == b',');
    let shots: u16 = str::from_utf8(cells.next()?).ok()?.parse().ok()?;
    let forfeit = read_outcome(cells.next()?)?;
    let is_possible = match forfeit {
        None => (rules.fleet().iter().sum()..=rules.most_shots()).contains(&shots.into()),
        Some(cause) => shots == Score::forfeited(rules, cause).shots,
    };
    is_possible.then_some(Score { shots, forfeit })
}
