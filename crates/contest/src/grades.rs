//! The rows of `grades.csv`.

use bship_bots::error_line;
use bship_core::{Error, Result};
use bship_run::{Pairing, TournamentRun};
use serde::Serialize;

use crate::feedback::Losses;
use crate::intake::{Entrant, without_paths};
use crate::solo::SoloResult;

/// Without this, Excel reads the file in the system's legacy encoding, and garbles names.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The most characters of an entry's error output that its row shows.
const MAX_ERROR_LENGTH: usize = 200;

/// How far an entry got in the contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It played all of its games.
    Played,
    /// It forfeited too often by timeout or crash.
    Retired,
    /// It could not be found, built or started.
    DidNotStart,
}

/// One entrant's result.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/contest.md describes each column")]
pub struct Grade {
    pub entrant: String,
    pub status: Status,
    pub rank: Option<usize>,
    pub rating: Option<f64>,
    pub wins: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub mean: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub rating_low: Option<f64>,
    pub rating_high: Option<f64>,
    pub name: String,
    pub problem: String,
    pub hiding_mean: Option<f64>,
    pub hiding_low: Option<f64>,
    pub hiding_high: Option<f64>,
    pub id: String,
}

impl Grade {
    pub(crate) fn new(
        entrant: &Entrant,
        solo: &SoloResult,
        losses: &Losses,
        run: &TournamentRun,
    ) -> Grade {
        let label = entrant.label();
        let retirement = |label: &str| run.retired.iter().find(|retired| retired.player == label);
        let (status, problem) = match (&entrant.program, retirement(label)) {
            (Err(problem), _) => {
                let first_line = problem.lines().next().unwrap_or_default();
                (Status::DidNotStart, with_error_line(first_line, problem))
            }
            (Ok(_), Some(retired)) => {
                let reason = format!("it {}", retired.reason);
                let evidence = losses.crash_evidence().unwrap_or_default();
                (Status::Retired, with_error_line(&reason, &evidence))
            }
            (Ok(_), None) => (Status::Played, String::new()),
        };

        // Games against a retired player count only in that player's own row.
        let pairings: Vec<&Pairing> = run
            .pairings
            .iter()
            .filter(|pairing| pairing.player == label)
            .filter(|pairing| status == Status::Retired || retirement(&pairing.opponent).is_none())
            .collect();
        let standing = run.standings.iter().find(|row| row.player == label);
        let summary = solo.summary.as_ref();
        let hiding = solo.hiding.as_ref();
        Grade {
            entrant: label.to_owned(),
            status,
            rank: standing.map(|standing| standing.rank),
            rating: standing.and_then(|standing| standing.rating),
            wins: pairings.iter().map(|pairing| pairing.wins).sum(),
            losses: pairings.iter().map(|pairing| pairing.losses).sum(),
            forfeits: pairings.iter().map(|pairing| pairing.forfeits).sum(),
            mean: summary.and_then(|summary| summary.adjusted_mean),
            ci_low: summary.and_then(|summary| summary.adjusted_low),
            ci_high: summary.and_then(|summary| summary.adjusted_high),
            rating_low: standing.and_then(|standing| standing.rating_low),
            rating_high: standing.and_then(|standing| standing.rating_high),
            name: entrant.submission.name.clone(),
            problem,
            hiding_mean: hiding.and_then(|hiding| hiding.mean),
            hiding_low: hiding.and_then(|hiding| hiding.low),
            hiding_high: hiding.and_then(|hiding| hiding.high),
            id: entrant.submission.id.clone(),
        }
    }
}

/// Adds the line of the entry's standard error that names the cause, if it printed any.
fn with_error_line(problem: &str, evidence: &str) -> String {
    let problem = without_paths(problem);
    let Some(line) = error_line(evidence) else {
        return problem;
    };
    let mut line = without_paths(line);
    if let Some((end, _)) = line.char_indices().nth(MAX_ERROR_LENGTH) {
        line.replace_range(end.., "…");
    }
    format!("{problem} (error output: {line})")
}

/// The contents of `grades.csv`.
pub(crate) fn to_csv(grades: &[Grade]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
    for grade in grades {
        let row = Grade {
            name: escape_formulas(&grade.name),
            problem: escape_formulas(&grade.problem),
            id: escape_formulas(&grade.id),
            ..grade.clone()
        };
        writer.serialize(row).map_err(Error::failed)?;
    }
    writer.into_inner().map_err(Error::failed)
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula.
///
/// In many countries a semicolon starts a new cell, so the text after each one is checked too.
fn escape_formulas(text: &str) -> String {
    let mut escaped = String::new();
    for cell in text.replace(char::is_control, " ").split_inclusive(';') {
        let content = cell.trim_start_matches([' ', '"']);
        if content.starts_with(['=', '+', '-', '@']) {
            escaped.push('\'');
        }
        escaped.push_str(cell);
    }
    escaped
}
