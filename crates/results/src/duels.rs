//! A tournament's journal: `duels.csv`. Before a referee it has none.

use bship_core::{Result, printable};
use bship_scores::{Block, Meeting, Outcome, Scoreboard, TournamentBoard, first_mover};

use crate::files::DUELS_CSV;
use crate::journal::{JournalFile, JournalReader, after, outcome_text, read_outcome};
use crate::stored::Stored;

const DUELS: JournalFile = JournalFile {
    name: DUELS_CSV,
    header: "game,player,opponent,first,winner,score,opponent_score,outcome",
    is_bulky: false,
};

impl Stored for TournamentBoard {
    fn journals(&self) -> Vec<JournalFile> {
        Vec::from_iter((!self.is_refereed()).then_some(DUELS))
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
        }
    }

    fn read(&self, journals: &mut [JournalReader], games: u64) -> Result<Block<Meeting>> {
        let ((done, total), rows) = (self.progress(), &mut journals[0]);
        let (width, mut meetings) = (self.pairings().len() as u64, Vec::new());
        for unit in done..done + games {
            let Some(row) = rows.next_line()? else { break };
            let (pairing, game) = ((unit % width) as usize, unit / width + 1);
            let outcome = read_row(row, game, self.labels(pairing));
            if unit >= total {
                return Err(rows.unexpected("absent, since the tournament has no more games"));
            }
            let outcome = Ok(outcome.ok_or_else(|| {
                let [player, opponent] = self.labels(pairing).map(printable);
                rows.unexpected(format_args!("game {game} of {player} against {opponent}"))
            })?);
            meetings.push(Meeting {
                pairing,
                game,
                outcome,
            });
            rows.keep();
        }
        Ok(Block::new(0, meetings))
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
