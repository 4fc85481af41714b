//! `games.csv` and `records.jsonl`: their lines, and reading them back.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use bship_core::printable;

use super::scores::{Score, Scores};
use crate::contestant::check_player_count;
use crate::error::{Error, Result};
use crate::format::{Benchmark, BenchmarkSettings};
use crate::store::{GAMES_CSV, Journal, JournalReader, RECORDS_JSONL, outcome_text, read_outcome};

const HEADER: &str = "game,strategy,shots,outcome";

/// Appends one game's rows. No label needs quoting.
#[inline]
pub(super) fn write_rows(
    rows: &mut Vec<u8>,
    game: u64,
    labels: &[impl AsRef<str>],
    scores: &[Score],
) {
    let (mut game_digits, mut shot_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
    let game = game_digits.format(game);
    for (label, score) in labels.iter().zip(scores) {
        for cell in [game, label.as_ref(), shot_digits.format(score.shots)] {
            rows.extend_from_slice(cell.as_bytes());
            rows.push(b',');
        }
        rows.extend_from_slice(outcome_text(score.forfeit).as_bytes());
        rows.push(b'\n');
    }
}

/// The lengths of `games.csv` and `records.jsonl` up to the last whole game.
#[derive(Clone, Copy, Default)]
pub(super) struct Kept {
    rows: u64,
    records: u64,
}

/// The writing end of both files.
pub(super) struct GameFiles {
    rows: Journal,
    records: Option<Journal>,
}

impl GameFiles {
    pub(super) fn open(folder: &Path, settings: &BenchmarkSettings, kept: Kept) -> Result<Self> {
        let records = || Journal::open(folder.join(RECORDS_JSONL), "", kept.records);
        Ok(GameFiles {
            rows: Journal::open(folder.join(GAMES_CSV), HEADER, kept.rows)?,
            records: settings.record.then(records).transpose()?,
        })
    }

    /// Records go first, so that every game in `games.csv` has them.
    pub(super) fn append(&mut self, rows: &[u8], records: &[u8]) -> Result<()> {
        self.records
            .iter_mut()
            .try_for_each(|file| file.append(records))?;
        self.rows.append(rows)
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.records
            .iter()
            .chain([&self.rows])
            .try_for_each(Journal::sync)
    }
}

/// A run's whole games, one after another, exactly as the run wrote them.
pub struct StoredGames {
    rows: JournalReader,
    records: Option<JournalReader>,
    labels: Vec<String>,
    numbers: Range<u64>,
    /// The shots that a finished game can take; a forfeit scores one more than the most.
    finished: RangeInclusive<u16>,
    scores: Vec<Score>,
    record_lines: Vec<u8>,
    kept: Kept,
}

impl StoredGames {
    /// With `records`, a game counts only if `records.jsonl` has it too.
    pub fn open(folder: &Path, settings: &BenchmarkSettings, records: bool) -> Result<StoredGames> {
        check_player_count(settings.strategies.len())?;
        if settings.strategies.is_empty() {
            return Err(Error::in_file(
                folder,
                "its run.json names no strategy; restore it",
            ));
        }
        let rules = settings.rules.check()?;
        let open_records = || JournalReader::open(&folder.join(RECORDS_JSONL), "");
        let rows = JournalReader::open(&folder.join(GAMES_CSV), HEADER)?;
        Ok(StoredGames {
            kept: Kept {
                rows: rows.bytes_read(),
                records: 0,
            },
            rows,
            records: records.then(open_records).transpose()?,
            labels: settings.strategies.clone(),
            numbers: settings.game_numbers(),
            finished: rules.fleet().iter().sum::<usize>() as u16..=rules.board().area() as u16,
            scores: Vec::new(),
            record_lines: Vec::new(),
        })
    }

    /// The next game's number and each strategy's score, or `None` after the last whole game.
    pub fn next_game(&mut self) -> Result<Option<(u64, &[Score])>> {
        let (number, mut digits) = (self.numbers.start, itoa::Buffer::new());
        let game = digits.format(number);
        self.scores.clear();
        self.record_lines.clear();
        for label in &self.labels {
            let Some(line) = self.rows.next_line()? else {
                return Ok(None);
            };
            let score = read_row(line, game, label, &self.finished);
            let expected = || format!("game {game} of {}", printable(label));
            if self.numbers.is_empty() {
                return Err(self
                    .rows
                    .unexpected("absent, since the run has no more games"));
            }
            self.scores
                .push(score.ok_or_else(|| self.rows.unexpected(expected()))?);
            let Some(records) = &mut self.records else {
                continue;
            };
            let Some(line) = records.next_line()? else {
                return Ok(None);
            };
            let start = ["{\"game\":", game, ",\"strategy\":\"", label, "\","];
            if !after(line, start).is_some_and(|rest| rest.ends_with(b"}")) {
                return Err(records.unexpected(expected()));
            }
            self.record_lines.extend_from_slice(line);
            self.record_lines.push(b'\n');
        }
        self.numbers.start += 1;
        let records = self.records.as_ref().map_or(0, JournalReader::bytes_read);
        self.kept = Kept {
            rows: self.rows.bytes_read(),
            records,
        };
        Ok(Some((number, &self.scores)))
    }

    /// The last game's lines of `records.jsonl`, one for each strategy, if they are being read.
    pub fn record_lines(&self) -> &[u8] {
        &self.record_lines
    }

    pub(super) fn kept(&self) -> Kept {
        self.kept
    }
}

/// The rest of a line that starts with these parts.
fn after<'a, const N: usize>(line: &'a [u8], start: [&str; N]) -> Option<&'a [u8]> {
    start
        .iter()
        .try_fold(line, |rest, part| rest.strip_prefix(part.as_bytes()))
}

fn read_row(line: &[u8], game: &str, label: &str, finished: &RangeInclusive<u16>) -> Option<Score> {
    let mut cells = after(line, [game, ",", label, ","])?.splitn(2, |&byte| byte == b',');
    let shots: u16 = str::from_utf8(cells.next()?).ok()?.parse().ok()?;
    let forfeit = read_outcome(cells.next()?)?;
    let possible = match forfeit {
        None => finished.contains(&shots),
        Some(_) => shots == finished.end() + 1,
    };
    possible.then_some(Score { shots, forfeit })
}

/// Works out every figure of a stored run again from its games.
pub(crate) fn rebuild(folder: &Path, run: &Benchmark) -> Result<Benchmark> {
    let mut games = StoredGames::open(folder, &run.settings, false)?;
    let mut scores = Scores::new(run.settings.clone(), run.revisions());
    while let Some((_, game)) = games.next_game()? {
        scores.add(game);
    }
    Ok(scores.to_run(run.timing.clone()))
}
