//! What a contest leaves for people: the grades, the public folder and each entrant's page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use bship_core::{Error, Result, Rules};
use bship_report::{DuelReplay, Feedback, entrant_page, public_page};
use bship_run::{DuelRecord, Forfeit, Run, TournamentBoard, TournamentRun};
use bship_store::{Destination, REPORT_HTML, read_games, write_file};

use crate::grades::{self, Grade, Status};
use crate::intake::{Entrant, without_paths};
use crate::solo::SoloResult;

const GRADES: &str = "grades.csv";
const EARLIER_GRADES: &str = "earlier-grades";
const PUBLIC: &str = "public";
const ENTRANTS: &str = "entrants";
const MAX_FORFEITS_SHOWN: usize = 5;

/// Refuses to write over grades or pages that no contest wrote.
pub fn refuse_foreign_grades(out: &Path, destination: &Destination) -> Result<()> {
    let paths = [GRADES, PUBLIC, ENTRANTS].map(|name| out.join(name));
    let Some(existing) = paths.iter().find(|path| path.exists()) else {
        return Ok(());
    };
    if destination.is_forced() || destination.earlier_run()?.is_some() {
        return Ok(());
    }
    Err(Error::in_file(
        existing,
        "the contest would write over this; choose another --out, or add --force",
    ))
}

/// Writes the entrants' pages, the public folder and the grades, which it returns in rank order.
///
/// The grades are written last, so that new grades never stand beside old pages.
pub fn write_handout(
    out: &Path,
    run: &TournamentRun,
    entrants: &[Entrant],
    solos: &[SoloResult],
) -> Result<Vec<Grade>> {
    let mut losses = distinct_losses(out, run)?;
    let mut pages = Vec::new();
    let mut grades = Vec::new();
    for (entrant, solo) in entrants.iter().zip(solos) {
        let own_losses = losses.remove(entrant.label()).unwrap_or_default();
        pages.push(feedback_page(run, entrant, solo, own_losses)?);
        grades.push(Grade::new(entrant, solo, run));
    }
    grades.sort_by_key(|grade| (grade.status, grade.rank.is_none(), grade.rank));

    for (entrant, page) in entrants.iter().zip(pages) {
        let folder = out.join(ENTRANTS).join(entrant.label());
        write_into(&folder, REPORT_HTML, page.as_bytes())?;
    }
    write_public_folder(out, run, &grades)?;
    write_grades(out, &grades)?;
    remove_withdrawn_pages(out, entrants);
    Ok(grades)
}

/// Writes a file, and first creates its folder if need be.
fn write_into(folder: &Path, name: &str, content: &[u8]) -> Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(folder).map_err(|cause| Error::writing(&path, cause))?;
    write_file(&path, content)
}

fn write_public_folder(out: &Path, run: &TournamentRun, grades: &[Grade]) -> Result<()> {
    let public = out.join(PUBLIC);
    let absent: Vec<&str> = grades
        .iter()
        .filter(|grade| grade.status == Status::DidNotStart)
        .map(|grade| grade.entrant.as_str())
        .collect();
    write_into(&public, REPORT_HTML, public_page(run, &absent).as_bytes())?;

    let mut tables = vec!["standings.csv", "pairings.csv"];
    if run.settings.matches.is_some() {
        tables.push("learning.csv");
    }
    for name in tables {
        let source = out.join(name);
        let table = fs::read(&source).map_err(|cause| Error::reading(&source, cause))?;
        write_into(&public, name, &table)?;
    }
    Ok(())
}

/// Writes `grades.csv`. A file that differs is kept as a numbered copy, since a teacher may have
/// added to it.
fn write_grades(out: &Path, grades: &[Grade]) -> Result<()> {
    let table = grades::to_csv(grades)?;
    if let Ok(earlier) = fs::read(out.join(GRADES))
        && earlier != table
    {
        let folder = out.join(EARLIER_GRADES);
        let mut number = 1;
        while folder.join(format!("{number}.csv")).exists() {
            number += 1;
        }
        write_into(&folder, &format!("{number}.csv"), &earlier)?;
    }
    write_into(out, GRADES, &table)
}

/// Removes the pages of entries that are gone, and nothing that a teacher has put beside them.
fn remove_withdrawn_pages(out: &Path, entrants: &[Entrant]) {
    let Ok(folders) = fs::read_dir(out.join(ENTRANTS)) else {
        return;
    };
    for folder in folders.flatten() {
        let name = folder.file_name();
        let is_entered = entrants.iter().any(|entrant| name == entrant.label());
        if !is_entered && fs::remove_file(folder.path().join(REPORT_HTML)).is_ok() {
            // This fails, as it should, if the folder holds anything else.
            let _ = fs::remove_dir(folder.path());
        }
    }
}

/// For each player, the first duel that it lost to each opponent in each way.
fn distinct_losses(out: &Path, run: &TournamentRun) -> Result<BTreeMap<String, Vec<DuelRecord>>> {
    let mut losses = BTreeMap::<String, Vec<DuelRecord>>::new();
    read_games::<TournamentBoard>(out, Run::Tournament(run.clone()), true, |block| {
        for record in block.rows.into_iter().filter_map(|row| row.record) {
            let own = losses.entry(record.loser().to_owned()).or_default();
            let is_repeat = own
                .iter()
                .any(|loss| loss.winner == record.winner && loss.forfeit == record.forfeit);
            if !is_repeat {
                own.push(*record);
            }
        }
        Ok(())
    })?;
    Ok(losses)
}

/// Describes a forfeit to the entrant: a sentence, and what their bot last said.
pub fn forfeit_in_words(forfeit: &Forfeit) -> (String, String) {
    let against = match &forfeit.opponent {
        Some(opponent) => format!("against {opponent}"),
        None => "alone".to_owned(),
    };
    let sentence = format!(
        "In game {} {against}, your bot {} ({}).",
        forfeit.game, forfeit.reason, forfeit.cause
    );
    (without_paths(&sentence), without_paths(&forfeit.evidence))
}

/// An entrant's private page.
fn feedback_page(
    run: &TournamentRun,
    entrant: &Entrant,
    solo: &SoloResult,
    mut losses: Vec<DuelRecord>,
) -> Result<String> {
    losses.sort_by_key(|loss| {
        let place = run
            .standings
            .iter()
            .position(|row| row.player == loss.winner);
        place.unwrap_or(usize::MAX)
    });
    let (forfeited, played_out): (Vec<_>, Vec<_>) =
        losses.into_iter().partition(|loss| loss.forfeit.is_some());

    let mut reasons = BTreeSet::new();
    let forfeits = forfeited
        .iter()
        .filter(|loss| reasons.insert(&loss.reason))
        .filter_map(DuelRecord::to_forfeit)
        .take(MAX_FORFEITS_SHOWN)
        .map(|forfeit| forfeit_in_words(&forfeit))
        .chain(solo.forfeits.iter().cloned())
        .collect();

    let mut duels = Vec::new();
    if let Some(rules) = &run.settings.rules {
        for record in losses_to_replay(&played_out, &forfeited) {
            duels.push(replay(rules, record)?);
        }
    }
    let problem = entrant.program.as_ref().err();
    let problem = problem.map(|problem| without_paths(problem));
    let feedback = Feedback {
        label: entrant.label(),
        problem: problem.as_deref(),
        solo: solo.summary.as_ref(),
        review: &solo.review,
        forfeits,
        duels,
    };
    Ok(entrant_page(run, &feedback))
}

/// Picks the losses to the best, a middling and the weakest winner, and one forfeit in which both
/// sides had fired. Both lists are in the order of the winners' ranks.
fn losses_to_replay<'a>(
    played_out: &'a [DuelRecord],
    forfeited: &'a [DuelRecord],
) -> impl Iterator<Item = &'a DuelRecord> {
    let places = BTreeSet::from([0, played_out.len() / 2, played_out.len().saturating_sub(1)]);
    let forfeit = forfeited
        .iter()
        .find(|loss| loss.shots.iter().all(|shots| !shots.is_empty()));
    places
        .into_iter()
        .filter_map(|place| played_out.get(place))
        .chain(forfeit)
}

fn replay(rules: &Rules, record: &DuelRecord) -> Result<DuelReplay> {
    let record = DuelRecord {
        reason: without_paths(&record.reason),
        ..record.clone()
    };
    DuelReplay::new(rules, &record).map_err(|problem| {
        Error::input(format!(
            "a record is damaged: {problem}; delete records.jsonl to play the games again"
        ))
    })
}
