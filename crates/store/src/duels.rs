//! A tournament's journals: `duels.csv` and `records.jsonl`. Before a referee it has none.

use std::path::Path;

use bship_core::{Result, printable};
use bship_run::{Block, DuelRecord, Meeting, Outcome, TournamentBoard, first_mover};

use crate::files::DUELS_CSV;
use crate::games::RECORDS;
use crate::journal::{JournalFile, JournalReader, after, outcome_text, read_outcome};
use crate::kept::KeptGames;
use crate::stored::Stored;

const DUELS: JournalFile = JournalFile {
    name: DUELS_CSV,
    header: "game,player,opponent,first,winner,score,opponent_score,outcome",
    is_bulky: false,
};

impl Stored for TournamentBoard {
    fn journals(&self) -> Vec<JournalFile> {
        let records = self.settings().has_records().then_some(RECORDS);
        (!self.is_refereed())
            .then_some(DUELS)
            .into_iter()
            .chain(records)
            .collect()
    }

    fn write(&self, block: &Block<Meeting>, lines: &mut [Vec<u8>]) {
        for meeting in &block.rows {
            if let Ok(outcome) = &meeting.outcome {
                write_row(
                    &mut lines[0],
                    meeting.game,
                    self.labels(meeting.pairing),
                    outcome,
                );
            }
            if let (Some(record), [_, records]) = (&meeting.record, &mut *lines) {
                serde_json::to_writer(&mut *records, record).expect("numbers and text are JSON");
                records.push(b'\n');
            }
        }
    }

    fn read(&self, journals: &mut [JournalReader], games: u64) -> Result<Block<Meeting>> {
        let (settings, places) = (self.settings(), self.to_play());
        // Which line comes next may hang on the one before, which has to be counted first.
        let goes_by_results = settings.margin.is_some()
            || settings.retire_after.is_some()
            || settings.contest.is_some();
        let games = if goes_by_results { games.min(1) } else { games };
        let mut meetings = Vec::new();
        for place in places.start..places.start + games {
            let Some(row) = journals[0].next_line()? else {
                break;
            };
            let (pairing, game) = self.game_at(place);
            let labels = self.labels(pairing);
            let outcome = read_row(row, game, labels);
            if place >= places.end {
                return Err(
                    journals[0].unexpected("absent, since the tournament has no more games")
                );
            }
            let expected = || format!("game {game} of {}", labels.map(printable).join(" against "));
            let outcome = outcome.ok_or_else(|| journals[0].unexpected(expected()))?;
            let mut record = None;
            if let [_, records] = journals
                && self.wants_record(pairing, &outcome)
            {
                let Some(line) = records.next_line()? else {
                    break;
                };
                let is_it =
                    |it: &DuelRecord| it.game == game && [&it.player, &it.opponent] == labels;
                let found = serde_json::from_slice(line).ok().filter(is_it);
                record = Some(Box::new(
                    found.ok_or_else(|| records.unexpected(expected()))?,
                ));
            }
            meetings.push(Meeting {
                pairing,
                game,
                outcome: Ok(outcome),
                record,
            });
            journals.iter_mut().for_each(JournalReader::keep);
        }
        Ok(Block::new(0, meetings))
    }

    fn find_kept(&mut self, folder: &Path) -> Result<KeptGames> {
        KeptGames::find(folder, self)
    }

    fn supply(&self, kept: &mut KeptGames, block: &mut Block<Meeting>) -> Result<()> {
        kept.supply(self, block)
    }
}

#[inline]
fn write_row(rows: &mut Vec<u8>, game: u64, labels: [&str; 2], outcome: &Outcome) {
    let mut digits = itoa::Buffer::new();
    let (first, winner) = (
        labels[first_mover(game)],
        outcome.winner().map_or("", |side| labels[side]),
    );
    for cell in [digits.format(game), labels[0], labels[1], first, winner] {
        rows.extend_from_slice(cell.as_bytes());
        rows.push(b',');
    }
    for halves in outcome.scores.map(|score| (2.0 * score) as u32) {
        rows.extend_from_slice(digits.format(halves / 2).as_bytes());
        rows.extend_from_slice(if halves % 2 == 1 { b".5," } else { b"," });
    }
    rows.extend_from_slice(outcome_text(outcome.forfeit).as_bytes());
    rows.push(b'\n');
}

fn read_row(row: &[u8], game: u64, labels: [&str; 2]) -> Option<Outcome> {
    let (mut digits, first) = (itoa::Buffer::new(), labels[first_mover(game)]);
    let rest = after(row, &[digits.format(game), labels[0], labels[1], first])?;
    let mut cells = str::from_utf8(rest).ok()?.splitn(4, ',');
    let winner = match cells.next()? {
        "" => None,
        winner => Some(labels.iter().position(|&label| label == winner)?),
    };
    let mut score = || (cells.next()?.parse().ok()).filter(|score| (0.0..1e6).contains(score));
    let mut outcome = Outcome::of_game(winner, [score()?, score()?]);
    outcome.forfeit = read_outcome(cells.next()?.as_bytes())?;
    Some(outcome)
}
