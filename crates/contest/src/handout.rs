//! What a contest leaves for people: the grades, the public folder and each entrant's page.

use std::fs;
use std::path::Path;

use bship_core::{Error, Result};
use bship_report::{Live, public_page};
use bship_run::TournamentRun;
use bship_store::{Destination, REPORT_HTML, write_file};

use crate::feedback::{Losses, feedback_page};
use crate::grades::{self, Grade, Status};
use crate::intake::Entrant;
use crate::solo::SoloResult;

const GRADES: &str = "grades.csv";
const EARLIER_GRADES: &str = "earlier-grades";
const PUBLIC: &str = "public";
const ENTRANTS: &str = "entrants";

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
        "the contest would overwrite this; choose another --out, or add --force",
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
    live: Option<Live<'_>>,
) -> Result<Vec<Grade>> {
    let mut losses = Losses::read(out, run)?;
    let mut grades = Vec::new();
    for (entrant, solo) in entrants.iter().zip(solos) {
        let own_losses = losses.remove(entrant.label()).unwrap_or_default();
        let page = feedback_page(run, entrant, solo, &own_losses)?;
        let folder = out.join(ENTRANTS).join(entrant.label());
        write_into(&folder, REPORT_HTML, page.as_bytes())?;
        grades.push(Grade::new(entrant, solo, &own_losses, run));
    }
    grades.sort_by_key(|grade| (grade.status, grade.rank.is_none(), grade.rank));

    write_public_folder(out, run, &grades, live)?;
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

fn write_public_folder(
    out: &Path,
    run: &TournamentRun,
    grades: &[Grade],
    live: Option<Live<'_>>,
) -> Result<()> {
    let public = out.join(PUBLIC);
    let absent: Vec<&str> = grades
        .iter()
        .filter(|grade| grade.status == Status::DidNotStart)
        .map(|grade| grade.entrant.as_str())
        .collect();
    write_into(
        &public,
        REPORT_HTML,
        public_page(run, &absent, live).as_bytes(),
    )?;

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
