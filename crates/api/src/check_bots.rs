//! Tries bots against the protocol.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bship_bots::{Checklist, Processes, Program, Timeouts, check};
use bship_contest::{Builds, Harness, Listing, Submission};
use bship_core::{Error, Result, Role, Setting, message, printable, shown};
use bship_run::{BotSpec, Controls, Progress, RunSpec, Stage};

use crate::context::Context;
use crate::programs::{confinement, entry_game_timeout, timeouts};

/// A bot to check.
#[derive(Clone)]
pub enum Candidate {
    /// A command.
    Command(Program),
    /// A file, folder or ZIP file, which is built and run as a contest would. Those that a course
    /// system has named for one student are one entry.
    Entry(PathBuf),
}

/// A check as it was asked for.
#[derive(Clone)]
pub struct CheckSpec {
    /// The bots.
    pub candidates: Vec<Candidate>,
    /// Whether entries are sandboxed, as in a contest. For commands, the run's bots tell that.
    pub confines_entries: bool,
    /// The rules, the placer, the games, the length of a match, the bots' limits and the harness.
    pub run: RunSpec,
}

/// What came of checking one bot.
pub struct BotCheck {
    /// Its command or path, fit for a terminal.
    pub name: String,
    /// Each check, passed or failed.
    pub checklist: Checklist,
}

/// A bot that is ready for its check, or an entry that could not be made so.
struct Subject {
    /// The index of its first candidate.
    position: usize,
    name: String,
    program: Result<Program, String>,
    timeouts: Timeouts,
}

/// Checks the candidates side by side.
pub fn check_bots(spec: &CheckSpec, context: &Context<'_>) -> Result<Vec<BotCheck>> {
    let run = &spec.run;
    let rules = run.rules();
    let choice = context.catalog.choose_as(Role::Placer, run.placement())?;
    let placer = choice.prepare_placer(&rules)?;
    let controls = context.controls(run.threads)?;

    let mut builds = Builds::new()?;
    let mut subjects = commands(spec, builds.folder())?;
    let entries = entries(spec, &mut builds, controls);
    context.check_stopped("Interrupted.")?;
    subjects.extend(entries?);
    subjects.sort_by_key(|subject| subject.position);

    let processes = Processes::default();
    let check_one = |Subject {
                         name,
                         program,
                         timeouts,
                         ..
                     }| {
        let checklist = match program {
            Ok(program) => check(
                &processes,
                &program,
                &rules,
                &*placer,
                timeouts,
                run.games,
                run.matches,
            ),
            Err(problem) => Checklist::of_unusable_entry(problem),
        };
        BotCheck { name, checklist }
    };
    let total = subjects.len() as u64;
    let is_stopped = |done| {
        controls
            .report(Progress::of(Stage::CheckingBots, done, total))
            .is_err()
    };
    let checks = processes.parallel_map(subjects, controls.threads, is_stopped, check_one);

    context.check_stopped("Interrupted.")?;
    if let Some(failure) = processes.failure() {
        return Err(Error::failed(failure));
    }
    Ok(checks)
}

/// The name under which a bot's log and copy are kept.
fn log_name(index: usize) -> String {
    format!("bot-{}", index + 1)
}

/// Confines the commands together, so that none can read another's files or the entries' `copies`.
fn commands(spec: &CheckSpec, copies: &Path) -> Result<Vec<Subject>> {
    let mut positions = Vec::new();
    let mut named = Vec::new();
    for (index, candidate) in spec.candidates.iter().enumerate() {
        if let Candidate::Command(program) = candidate {
            positions.push(index);
            named.push((log_name(index), program.clone()));
        }
    }
    if named.is_empty() {
        return Ok(Vec::new());
    }
    let way_out = message!("leave out ", Setting::Sandbox);
    let confinement = confinement(&spec.run.bots, way_out, vec![copies.to_owned()])?;
    let confined = positions.into_iter().zip(confinement.of_commands(named));
    let subjects = confined.map(|(position, (_, program))| Subject {
        position,
        name: printable(&program.to_string()),
        program: Ok(program),
        timeouts: timeouts(&spec.run.bots),
    });
    Ok(subjects.collect())
}

/// Takes in the entries by the same steps as a contest.
fn entries(spec: &CheckSpec, builds: &mut Builds, controls: Controls<'_>) -> Result<Vec<Subject>> {
    let (paths, positions) = entry_paths(&spec.candidates)?;
    let Some(first) = paths.first() else {
        return Ok(Vec::new());
    };
    let harness = spec
        .run
        .bots
        .harness
        .as_deref()
        .map(Harness::read)
        .transpose()?;
    let bots = BotSpec {
        sandbox: spec.confines_entries,
        game_timeout: Some(entry_game_timeout(&spec.run)),
        ..spec.run.bots.clone()
    };
    let confinement = confinement(&bots, message!("add ", Setting::NoSandbox), paths.clone())?;

    let listing = Listing::of_paths(&paths);
    if let Some(note) = listing.note() {
        controls
            .observer
            .note(first.parent().unwrap_or(first), &note);
    }
    let mut submissions = listing.submissions;
    let mut found = Vec::new();
    for (index, submission) in submissions.iter_mut().enumerate() {
        // The students of a whole download are no candidates themselves, and come after those.
        let own = submission
            .paths
            .first()
            .and_then(|path| positions.get(path));
        let position = own.copied().unwrap_or(spec.candidates.len() + index);
        found.push((position, name_of(submission)));
        submission.label = log_name(position);
    }
    let entrants = builds.update(submissions, harness.as_ref(), &confinement, controls)?;
    let subjects = found
        .into_iter()
        .zip(entrants)
        .map(|((position, name), entrant)| Subject {
            position,
            name,
            program: entrant.program,
            timeouts: timeouts(&bots),
        });
    Ok(subjects.collect())
}

/// The entries' paths, each once, and the index of each among the candidates.
fn entry_paths(candidates: &[Candidate]) -> Result<(Vec<PathBuf>, HashMap<&PathBuf, usize>)> {
    let mut paths = Vec::new();
    let mut positions = HashMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if let Candidate::Entry(path) = candidate
            && !positions.contains_key(path)
        {
            path.metadata()
                .map_err(|cause| Error::reading(path, cause))?;
            positions.insert(path, index);
            paths.push(path.clone());
        }
    }
    Ok((paths, positions))
}

fn name_of(submission: &Submission) -> String {
    match &submission.paths[..] {
        [only] => shown(only),
        _ => submission.label.clone(),
    }
}
