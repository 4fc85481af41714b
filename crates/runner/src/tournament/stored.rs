//! `duels.csv`: its lines, and reading a tournament's results back.

use std::path::Path;

use bship_core::{Cause, printable};
use bship_stats::Record;

use super::results::Results;
use crate::arena::{Outcome, first_mover};
use crate::contestant::check_player_count;
use crate::error::{Error, Result};
use crate::format::Tournament;
use crate::store::{DUELS_CSV, JournalReader, outcome_text, read_outcome};

pub(super) const HEADER: &str = "game,player,opponent,first,winner,score,opponent_score,outcome";

/// Appends one game's row. No label of a built-in arena needs quoting.
#[inline]
pub(super) fn write_row(rows: &mut Vec<u8>, game: u64, labels: [&str; 2], outcome: &Outcome) {
    let mut digits = itoa::Buffer::new();
    let winner = outcome.winner().map_or("", |side| labels[side]);
    for cell in [
        digits.format(game),
        labels[0],
        labels[1],
        labels[first_mover(game)],
        winner,
    ] {
        rows.extend_from_slice(cell.as_bytes());
        rows.push(b',');
    }
    for halves in outcome.scores.map(|score| (2.0 * score) as u32) {
        rows.extend_from_slice(digits.format(halves / 2).as_bytes());
        rows.extend_from_slice(if halves % 2 == 1 { b".5," } else { b"," });
    }
    let cause = outcome.forfeit.as_ref().map(|forfeit| forfeit.fault.cause);
    rows.extend_from_slice(outcome_text(cause).as_bytes());
    rows.push(b'\n');
}

fn read_row(line: &[u8], game: u64, labels: [&str; 2]) -> Option<(Outcome, Option<Cause>)> {
    let mut cells = str::from_utf8(line).ok()?.splitn(8, ',');
    let mut digits = itoa::Buffer::new();
    let known = [
        digits.format(game),
        labels[0],
        labels[1],
        labels[first_mover(game)],
    ];
    known
        .into_iter()
        .all(|cell| cells.next() == Some(cell))
        .then_some(())?;
    let winner = match cells.next()? {
        "" => None,
        winner => Some(labels.iter().position(|&label| label == winner)?),
    };
    let mut score = || {
        cells
            .next()?
            .parse()
            .ok()
            .filter(|score| (0.0..1e6).contains(score))
    };
    let outcome = Outcome::of_game(winner, [score()?, score()?]);
    Some((outcome, read_outcome(cells.next()?.as_bytes())?))
}

/// Counts the games in a folder's `duels.csv`, asking `go_on` after each. Returns the length of
/// the file up to the last whole one.
pub(super) fn read_duels(
    folder: &Path,
    results: &mut Results,
    go_on: impl Fn() -> Result<()>,
) -> Result<u64> {
    let mut rows = JournalReader::open(&folder.join(DUELS_CSV), HEADER)?;
    for pairing in (0..results.pairings.len()).cycle() {
        let Some(line) = rows.next_line()? else { break };
        let (game, labels) = (results.games(pairing) + 1, results.labels(pairing));
        let row = read_row(line, game, labels);
        if results.is_played(pairing) {
            return Err(rows.unexpected("absent, since the tournament has no more games"));
        }
        let (outcome, forfeit) = row.ok_or_else(|| {
            let [player, opponent] = labels.map(printable);
            rows.unexpected(format_args!("game {game} of {player} against {opponent}"))
        })?;
        results.add_game(pairing, &outcome, forfeit);
        go_on()?;
    }
    Ok(rows.bytes_read())
}

/// Takes over an earlier run's whole matches, which only its `run.json` holds.
pub(super) fn read_matches(earlier: &Tournament, results: &mut Results) {
    for pairing in 0..results.pairings.len() {
        let labels = results.labels(pairing);
        let row = earlier
            .pairings
            .iter()
            .find(|row| [&row.player[..], &row.opponent] == labels);
        if let Some(row) = row {
            let record = Record {
                wins: row.wins,
                losses: row.losses,
                draws: row.draws,
            };
            let scores = [row.score, row.opponent_score];
            results.set_match(
                pairing,
                Ok(Outcome {
                    record,
                    scores,
                    forfeit: None,
                }),
            );
        }
    }
}

/// Works out every figure of a stored tournament again from its games.
pub(crate) fn rebuild(folder: &Path, run: &Tournament) -> Result<Tournament> {
    check_player_count(run.settings.players.len())?;
    if run.settings.players.len() < 2 {
        return Err(Error::in_file(
            folder,
            "its run.json names no pairing; restore it",
        ));
    }
    let mut results = Results::new(run.settings.clone(), run.players.clone());
    read_duels(folder, &mut results, || Ok(()))?;
    Ok(results.to_run(run.timing.clone()))
}
