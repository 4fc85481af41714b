//! A tournament's journals: `duels.csv` and `records.jsonl`. A tournament that an external referee
//! plays has none, since the referee reports only each pairing's totals.

use bship_core::{Result, printable};
use bship_run::{Block, DuelOutcome, DuelRecord, DuelRow, TournamentBoard, first_mover};

use crate::Journaled;
use crate::file::{
    JournalFile, JournalReader, RECORDS, outcome_text, read_outcome, strip_cells, write_json_line,
};

/// The name of the file with a tournament's results.
pub const DUELS_CSV: &str = "duels.csv";

const DUELS: JournalFile = JournalFile {
    name: DUELS_CSV,
    header: "game,player,opponent,first,winner,score,opponent_score,outcome",
    is_bulky: false,
};

/// Bots may repeat their games, which only a hash of each game shows.
const DUELS_OF_BOTS: JournalFile = JournalFile {
    header: "game,player,opponent,first,winner,score,opponent_score,outcome,fingerprint",
    ..DUELS
};

/// No game gives this many points, so a score as high is damage.
const SCORE_LIMIT: f64 = 1e6;

impl Journaled for TournamentBoard {
    fn journals(&self) -> Vec<JournalFile> {
        let mut journals = Vec::new();
        if self.has_fingerprints() {
            journals.push(DUELS_OF_BOTS);
        } else if !self.is_refereed() {
            journals.push(DUELS);
        }
        if self.settings().has_records() {
            journals.push(RECORDS);
        }
        journals
    }

    fn write(&self, block: &Block<DuelRow>, lines: &mut [Vec<u8>]) {
        let has_fingerprints = self.has_fingerprints();
        for duel in &block.rows {
            if let Ok(outcome) = &duel.outcome {
                write_row(&mut lines[0], duel.game, self.labels(duel.pairing), outcome);
                if has_fingerprints {
                    write_fingerprint(&mut lines[0], outcome.fingerprint);
                }
                lines[0].push(b'\n');
            }
            if let Some(record) = &duel.record
                && let [_, records] = &mut *lines
            {
                write_json_line(records, record);
            }
        }
    }

    fn read(&self, journals: &mut [JournalReader], max_games: u64) -> Result<Block<DuelRow>> {
        // Where a result can end a pairing or decide which games have records, each game must be
        // counted before the next is read.
        let settings = self.settings();
        let order_depends_on_results = settings.margin.is_some()
            || settings.retire_after.is_some()
            || settings.contest.is_some()
            || (settings.kept_duels && journals.len() > 1);
        let max_games = if order_depends_on_results {
            max_games.min(1)
        } else {
            max_games
        };

        let first = self.to_play().start;
        let mut duels = Vec::new();
        for index in first..first + max_games {
            let Some(duel) = read_duel(self, index, journals)? else {
                break;
            };
            duels.push(duel);
            for journal in journals.iter_mut() {
                journal.mark_game_end();
            }
        }
        Ok(Block::new(0, duels))
    }
}

/// Reads the game at this index of the schedule. Returns `None` if a journal ends before it.
fn read_duel(
    board: &TournamentBoard,
    index: u64,
    journals: &mut [JournalReader],
) -> Result<Option<DuelRow>> {
    let Some(row) = journals[0].next_line()? else {
        return Ok(None);
    };
    if index >= board.to_play().end {
        return Err(journals[0].unexpected("absent, since the tournament has no more games"));
    }

    let (pairing, game) = board.game_at(index);
    let labels = board.labels(pairing);
    let expected = || format!("game {game} of {}", labels.map(printable).join(" against "));
    let Some(outcome) = read_row(row, game, labels, board.has_fingerprints()) else {
        return Err(journals[0].unexpected(expected()));
    };

    let mut record = None;
    if let [_, records] = journals
        && board.wants_record(pairing, &outcome)
    {
        let Some(line) = records.next_line()? else {
            return Ok(None);
        };
        match serde_json::from_slice::<DuelRecord>(line) {
            Ok(found) if found.game == game && [&found.player, &found.opponent] == labels => {
                record = Some(Box::new(found));
            }
            _ => return Err(records.unexpected(expected())),
        }
    }

    Ok(Some(DuelRow {
        pairing,
        game,
        outcome: Ok(outcome),
        record,
    }))
}

/// Writes the cells that every tournament has.
#[inline]
fn write_row(rows: &mut Vec<u8>, game: u64, labels: [&str; 2], outcome: &DuelOutcome) {
    let mut digits = itoa::Buffer::new();
    let first = labels[first_mover(game)];
    let winner = outcome.winner().map_or("", |side| labels[side]);
    for cell in [digits.format(game), labels[0], labels[1], first, winner] {
        rows.extend_from_slice(cell.as_bytes());
        rows.push(b',');
    }

    // Scores are whole or half points, which are quicker to write as integers than as floats.
    for halves in outcome.scores.map(|score| (2.0 * score) as u32) {
        rows.extend_from_slice(digits.format(halves / 2).as_bytes());
        rows.extend_from_slice(if halves % 2 == 1 { b".5," } else { b"," });
    }

    rows.extend_from_slice(outcome_text(outcome.forfeit).as_bytes());
}

/// Eight hexadecimal digits, or an empty cell.
fn write_fingerprint(rows: &mut Vec<u8>, fingerprint: Option<u32>) {
    rows.push(b',');
    if let Some(fingerprint) = fingerprint {
        rows.extend_from_slice(format!("{fingerprint:08x}").as_bytes());
    }
}

/// Parses a row of `duels.csv`. Returns `None` unless it is a valid row of this very game.
fn read_row(
    row: &[u8],
    game: u64,
    labels: [&str; 2],
    has_fingerprint: bool,
) -> Option<DuelOutcome> {
    let mut digits = itoa::Buffer::new();
    let first = labels[first_mover(game)];
    let rest = strip_cells(row, &[digits.format(game), labels[0], labels[1], first])?;

    let mut cells = str::from_utf8(rest).ok()?.split(',');
    let winner = match cells.next()? {
        "" => None,
        winner => Some(labels.iter().position(|&label| label == winner)?),
    };
    let scores = [read_points(cells.next()?)?, read_points(cells.next()?)?];

    let mut outcome = DuelOutcome::of_game(winner, scores);
    outcome.forfeit = read_outcome(cells.next()?.as_bytes())?;
    if has_fingerprint {
        // The reader drops an empty last cell, as it does a spreadsheet's padding.
        outcome.fingerprint = match cells.next() {
            None => None,
            Some(digits) => Some(u32::from_str_radix(digits, 16).ok()?),
        };
    }
    cells.next().is_none().then_some(outcome)
}

fn read_points(cell: &str) -> Option<f64> {
    let points = cell.parse().ok();
    points.filter(|points| (0.0..SCORE_LIMIT).contains(points))
}
