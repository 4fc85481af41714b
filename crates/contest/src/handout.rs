//! What a contest leaves for people: the grades, the public folder and each entrant's page.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use bship_core::{Error, Result};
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
const FORFEITS_SHOWN: usize = 5;

/// Refuses to write over grades that are not a contest's.
pub fn refuse_foreign_grades(out: &Path, destination: &Destination) -> Result<()> {
    let found = [GRADES, PUBLIC, ENTRANTS]
        .map(|name| out.join(name))
        .into_iter()
        .find(|it| it.exists());
    match found {
        Some(path) if !destination.is_forced() && destination.earlier_run()?.is_none() => {
            Err(Error::in_file(
                &path,
                "the contest would write over this; choose another --out, or add --force",
            ))
        }
        _ => Ok(()),
    }
}

/// Writes it all, and the grades last.
pub fn write_handout(
    out: &Path,
    run: &TournamentRun,
    entrants: &[Entrant],
    solos: &[SoloResult],
) -> Result<Vec<Grade>> {
    let (mut losses, mut files, mut grades) = (losses(out, run)?, Vec::new(), Vec::new());
    for (entrant, solo) in entrants.iter().zip(solos) {
        let page = page(
            run,
            entrant,
            solo,
            losses.remove(entrant.label()).unwrap_or_default(),
        )?;
        files.push((
            out.join(ENTRANTS).join(entrant.label()).join(REPORT_HTML),
            page.into_bytes(),
        ));
        grades.push(Grade::of(entrant, solo, run));
    }
    grades.sort_by_key(|it| (it.status, it.rank.is_none(), it.rank));
    let absent = grades.iter().filter(|it| it.status == Status::DidNotStart);
    let page = public_page(run, &Vec::from_iter(absent.map(|it| &it.entrant[..])));
    files.push((out.join(PUBLIC).join(REPORT_HTML), page.into_bytes()));
    let learning = run.settings.matches.map(|_| "learning.csv");
    for name in ["standings.csv", "pairings.csv"]
        .into_iter()
        .chain(learning)
    {
        let table =
            fs::read(out.join(name)).map_err(|cause| Error::reading(&out.join(name), cause))?;
        files.push((out.join(PUBLIC).join(name), table));
    }
    let table = grades::table(&grades)?;
    if let Some(earlier) = fs::read(out.join(GRADES))
        .ok()
        .filter(|earlier| *earlier != table)
    {
        let mut copies =
            (1_u64..).map(|number| out.join(EARLIER_GRADES).join(format!("{number}.csv")));
        files.extend(copies.find(|it| !it.exists()).map(|path| (path, earlier)));
    }
    files.push((out.join(GRADES), table));
    for (path, content) in files {
        fs::create_dir_all(path.parent().unwrap_or(out))
            .map_err(|cause| Error::writing(&path, cause))?;
        write_file(&path, &content)?;
    }
    // A withdrawn entry's page goes, and nothing else that a teacher has put beside it.
    for folder in fs::read_dir(out.join(ENTRANTS))
        .into_iter()
        .flatten()
        .flatten()
    {
        if entrants.iter().all(|it| folder.file_name() != it.label()) {
            let _ = fs::remove_file(folder.path().join(REPORT_HTML))
                .and_then(|()| fs::remove_dir(folder.path()));
        }
    }
    Ok(grades)
}

/// For each player, the first duel that it lost to each opponent in each way.
fn losses(out: &Path, run: &TournamentRun) -> Result<BTreeMap<String, Vec<DuelRecord>>> {
    let mut losses = BTreeMap::<String, Vec<DuelRecord>>::new();
    read_games::<TournamentBoard>(out, Run::Tournament(run.clone()), true, |block| {
        for record in block.rows.into_iter().filter_map(|it| it.record) {
            let own = losses.entry(record.loser().to_owned()).or_default();
            if own
                .iter()
                .all(|it| (&it.winner, &it.forfeit) != (&record.winner, &record.forfeit))
            {
                own.push(*record);
            }
        }
        Ok(())
    })?;
    Ok(losses)
}

/// A sentence to the entrant, and what their bot last said.
pub fn forfeit_in_words(forfeit: &Forfeit) -> (String, String) {
    let Forfeit {
        game,
        cause,
        reason,
        ..
    } = forfeit;
    let against =
        (forfeit.opponent.as_ref()).map_or("alone".to_owned(), |it| format!("against {it}"));
    let sentence = format!("In game {game} {against}, your bot {reason} ({cause}).");
    (without_paths(&sentence), without_paths(&forfeit.evidence))
}

fn page(
    run: &TournamentRun,
    entrant: &Entrant,
    solo: &SoloResult,
    mut losses: Vec<DuelRecord>,
) -> Result<String> {
    let rank = |label: &str| run.standings.iter().position(|it| it.player == label);
    losses.sort_by_key(|it| rank(&it.winner).unwrap_or(usize::MAX));
    let (forfeited, fought): (Vec<_>, Vec<_>) =
        losses.into_iter().partition(|it| it.forfeit.is_some());
    let mut reasons = BTreeSet::new();
    let forfeits = forfeited
        .iter()
        .filter(|it| reasons.insert(&it.reason))
        .filter_map(DuelRecord::to_forfeit);
    let forfeits = forfeits
        .take(FORFEITS_SHOWN)
        .map(|it| forfeit_in_words(&it))
        .chain(solo.forfeits.clone())
        .collect();
    // Against the best, a middling and the weakest opponent that beat it.
    let places = BTreeSet::from([0, fought.len() / 2, fought.len().saturating_sub(1)]);
    let with_shots = forfeited
        .iter()
        .find(|it| it.shots.iter().all(|shots| !shots.is_empty()));
    let shown = places
        .into_iter()
        .filter_map(|place| fought.get(place))
        .chain(with_shots);
    let replay = |(record, rules): (&DuelRecord, _)| {
        let record = DuelRecord {
            reason: without_paths(&record.reason),
            ..record.clone()
        };
        DuelReplay::new(rules, &record).map_err(|problem| {
            Error::input(format!(
                "a record is damaged: {problem}; delete records.jsonl to play the games again"
            ))
        })
    };
    let problem = entrant.program.as_ref().err().map(|it| without_paths(it));
    let feedback = Feedback {
        label: entrant.label(),
        problem: problem.as_deref(),
        solo: solo.summary.as_ref(),
        review: &solo.review,
        forfeits,
        duels: shown
            .zip(run.settings.rules.iter().cycle())
            .map(replay)
            .collect::<Result<_>>()?,
    };
    Ok(entrant_page(run, &feedback))
}
