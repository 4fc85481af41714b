//! Tries bots against the protocol.

use std::path::PathBuf;

use bship_bots::{Checklist, Confinement, Processes, Program, check};
use bship_contest::prepare_entry;
use bship_core::{Error, Result, Role, Setting, message, printable, shown};
use bship_run::RunSpec;

use crate::context::Context;
use crate::programs::{confinement, entry_game_timeout, timeouts};

/// A bot to check.
#[derive(Clone)]
pub enum Candidate {
    /// A command.
    Command(Program),
    /// A file or folder, which is built and run as a contest would.
    Entry(PathBuf),
}

/// What came of checking one bot.
pub struct BotCheck {
    /// Its command or path, fit for a terminal.
    pub name: String,
    /// Each check, passed or failed.
    pub checklist: Checklist,
}

/// Checks the candidates side by side. The spec gives the rules, the placer, the games, the length
/// of a match, and the bots' limits.
pub fn check_bots(
    candidates: Vec<Candidate>,
    spec: &RunSpec,
    context: &Context<'_>,
) -> Result<Vec<BotCheck>> {
    let rules = spec.rules();
    let choice = context.catalog.choose_as(Role::Placer, spec.placement())?;
    let placer = choice.prepare_placer(&rules)?;
    let copies =
        tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
    let way_out = message!("leave out ", Setting::Sandbox);
    let confinement = confinement(&spec.bots, way_out, vec![copies.path().to_owned()])?;
    let candidates = confine_commands(candidates, &confinement);

    let processes = Processes::default();
    let check_one = |(index, candidate): (usize, Candidate)| {
        let mut timeouts = timeouts(&spec.bots);
        let (name, program) = match candidate {
            Candidate::Command(program) => (printable(&program.to_string()), Ok(program)),
            Candidate::Entry(path) => {
                timeouts.game = Some(entry_game_timeout(spec).0);
                let log_name = log_name(index);
                let folder = copies.path().join(&log_name);
                let confine = |program| confinement.of_entry(&log_name, program, &folder);
                (
                    shown(&path),
                    prepare_entry(&path, &folder, &processes, confine)?,
                )
            }
        };
        let checklist = match program {
            Ok(program) => check(
                &processes,
                &program,
                &rules,
                &*placer,
                timeouts,
                spec.games,
                spec.matches,
            ),
            Err(problem) => Checklist::of_unusable_entry(problem),
        };
        Ok(BotCheck { name, checklist })
    };
    let threads = context.controls(spec.threads)?.threads;
    let numbered = candidates.into_iter().enumerate().collect();
    let stop = &context.stop;
    let checks = processes.parallel_map(numbered, threads, || stop.is_stopped(), check_one);

    context.refuse_if_stopped("Interrupted.")?;
    if let Some(failure) = processes.failure() {
        return Err(Error::failed(failure));
    }
    checks.into_iter().collect()
}

/// The name under which a candidate's log and copy are kept.
fn log_name(index: usize) -> String {
    format!("bot-{}", index + 1)
}

/// Confines the commands together, so that none can read another's files. An entry is confined
/// later, once it has a folder.
fn confine_commands(mut candidates: Vec<Candidate>, confinement: &Confinement) -> Vec<Candidate> {
    let mut positions = Vec::new();
    let mut named = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if let Candidate::Command(program) = candidate {
            positions.push(index);
            named.push((log_name(index), program.clone()));
        }
    }
    for (index, (_, confined)) in positions.into_iter().zip(confinement.of_commands(named)) {
        candidates[index] = Candidate::Command(confined);
    }
    candidates
}
