//! The rows of `grades.csv`.

use bship_core::{Error, Result};
use bship_run::{Pairing, TournamentRun};
use serde::Serialize;

use crate::intake::{Entrant, without_paths};
use crate::solo::SoloResult;

/// How far an entry came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// All of its games.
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
}

impl Grade {
    pub(crate) fn of(entrant: &Entrant, solo: &SoloResult, run: &TournamentRun) -> Grade {
        let retirement = |label: &str| run.retired.iter().find(|it| it.player == label);
        let (label, summary) = (entrant.label(), solo.summary.as_ref());
        let (status, problem) = match (&entrant.program, retirement(label)) {
            (Err(problem), _) => (
                Status::DidNotStart,
                without_paths(problem.lines().next().unwrap_or_default()),
            ),
            (_, Some(retired)) => (Status::Retired, format!("it {}", retired.reason)),
            _ => (Status::Played, String::new()),
        };
        let standing = run.standings.iter().find(|it| it.player == label);
        let counts = |it: &&Pairing| {
            it.player == label && (status == Status::Retired || retirement(&it.opponent).is_none())
        };
        let sum = |count: fn(&Pairing) -> u64| run.pairings.iter().filter(counts).map(count).sum();
        Grade {
            entrant: label.to_owned(),
            status,
            rank: standing.map(|it| it.rank),
            rating: standing.and_then(|it| it.rating),
            wins: sum(|it| it.wins),
            losses: sum(|it| it.losses),
            forfeits: sum(|it| it.forfeits),
            mean: summary.and_then(|it| it.adjusted_mean),
            ci_low: summary.and_then(|it| it.adjusted_low),
            ci_high: summary.and_then(|it| it.adjusted_high),
            rating_low: standing.and_then(|it| it.rating_low),
            rating_high: standing.and_then(|it| it.rating_high),
            name: entrant.submission.name.clone(),
            problem,
        }
    }
}

pub(crate) fn table(grades: &[Grade]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for grade in grades {
        let (name, problem) = (as_text(&grade.name), as_text(&grade.problem));
        (writer.serialize(Grade {
            name,
            problem,
            ..grade.clone()
        }))
        .map_err(Error::failed)?;
    }
    writer.into_inner().map_err(Error::failed)
}

/// Puts an apostrophe before what a spreadsheet would take for a formula. In many countries a
/// semicolon starts a new cell.
fn as_text(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let cells = text.split_inclusive(';').map(|cell| {
        let is_formula = cell
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@']);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    });
    cells.collect()
}
