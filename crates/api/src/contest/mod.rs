//! A class's contest: take in the entries, play their tournament, play each one alone, and write
//! the grades and pages. The `contest` crate has the first and the last of these steps.

mod solo;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bship_contest::{Builds, Entrant, Grade, Intake, refuse_foreign_grades, write_handout};
use bship_core::{Error, Result, Setting, Spelling, message};
use bship_run::{
    Block, DuelRow, Run, RunKind, RunSpec, SeedChoice, Sink, Stop, TournamentBoard, TournamentRun,
};
use bship_runner::{Controls, Roster, plan_tournament};
use bship_store::Folder;

use crate::bots::Bots;
use crate::context::Context;
use crate::folders::destination;
use crate::programs::{confinement, entry_game_timeout, timeouts};
use crate::runs::{private_paths, seed_of};

/// The games of each pairing.
const DEFAULT_GAMES: u64 = 100;
/// The default number of games with `--until-decided`, where it is only a cap.
const DEFAULT_CAP: u64 = 1000;
const DEFAULT_RETIRE_AFTER: u64 = 5;

/// A contest as it was asked for.
#[derive(Clone, Debug)]
pub struct ContestSpec {
    /// A course system's download, or a folder that has a file or a folder for each entrant.
    pub entries: PathBuf,
    /// The contest's own folder.
    pub out: PathBuf,
    /// The tournament. Its players are built-in opponents, and its bots' limits hold for the entries.
    pub run: RunSpec,
}

/// A contest that has been played and graded.
pub struct ContestResults {
    /// Its tournament.
    pub run: TournamentRun,
    /// By rank, followed by the entrants that have none.
    pub grades: Vec<Grade>,
    /// How many pairings needed a new game.
    pub pairings_played: usize,
    /// How many had all their games in the folder already.
    pub pairings_kept: usize,
}

/// Plays what the contest's folder lacks. The grades and pages change only once all has gone well.
pub fn contest(spec: &ContestSpec, context: &Context<'_>) -> Result<ContestResults> {
    let mut run_spec = with_contest_defaults(spec);
    run_spec.validate(RunKind::Tournament)?;
    let controls = context.controls(run_spec.threads)?;
    // A contest always goes on with the one in its folder, unless it is forced to start again.
    let force = run_spec.force;
    let destination = destination(Some(&spec.out), force, !force, context.program.as_deref())?;
    let earlier = destination.earlier_run()?;
    let seed = seed_of(run_spec.seed, earlier.as_ref(), SeedChoice::Random)?;
    limit_games(&mut run_spec, earlier.as_ref());

    let intake = intake(&spec.entries, &run_spec, context)?;
    refuse_foreign_grades(&spec.out, &destination)?;
    let listing = intake.list()?;
    if let Some(note) = listing.note() {
        context.observer.note(&spec.entries, &note);
    }
    let mut builds = Builds::new()?;
    let mut entrants = intake.build(listing, &mut builds, controls.threads, controls.stop)?;
    let roster = start_entries(&mut entrants, &run_spec, controls, context)?;

    // The folder stays locked until the grades are written.
    let mut sink = CountingFolder {
        folder: Folder::new(destination, context.observer),
        played: BTreeSet::new(),
    };
    let entries = spec.entries.to_string_lossy().into_owned();
    let plan = plan_tournament(&run_spec, seed, Some(entries), &roster)?;
    let run = match plan.run(&mut sink, controls)? {
        Run::Tournament(run) if run.complete => run,
        _ => return Err(Error::interrupted("Stopped.")),
    };

    let solos = solo::play_each(&entrants, &run, &run_spec, &spec.out, context)?;
    Ok(ContestResults {
        grades: write_handout(&spec.out, &run, &entrants, &solos)?,
        pairings_played: sink.played.len(),
        pairings_kept: run.pairings.len() / 2 - sink.played.len(),
        run,
    })
}

fn with_contest_defaults(spec: &ContestSpec) -> RunSpec {
    let mut run = spec.run.clone();
    let default_games = if run.until_decided {
        DEFAULT_CAP
    } else {
        DEFAULT_GAMES
    };
    let whole_matches = default_games.checked_next_multiple_of(run.matches.unwrap_or(1));
    run.games = run.games.or(whole_matches);
    run.retire_after.get_or_insert(DEFAULT_RETIRE_AFTER);
    run.players.get_or_insert_default();
    run.out = Some(spec.out.clone());
    run
}

/// Gives the entries a limit for each game, unless the contest began in a release that had none.
fn limit_games(spec: &mut RunSpec, earlier: Option<&Run>) {
    let began_without =
        matches!(earlier, Some(Run::Tournament(run)) if run.settings.game_timeout.is_none());
    if !began_without {
        spec.bots.game_timeout = Some(entry_game_timeout(spec));
    }
}

fn intake<'a>(entries: &'a Path, spec: &'a RunSpec, context: &Context<'a>) -> Result<Intake<'a>> {
    let mut private = context.private.clone();
    private.extend(private_paths(spec, context).into_iter().map(Path::to_owned));
    private.extend(spec.bots.bot_log.clone());
    let way_out = message!("add ", Setting::NoSandbox);
    Ok(Intake {
        entries,
        harness: spec.bots.harness.as_deref(),
        catalog: context.catalog,
        confinement: confinement(&spec.bots, way_out, private.clone())?,
        private,
    })
}

/// Starts each entry that was built. One that does not start gets the reason, and does not play.
fn start_entries<'a>(
    entrants: &mut [Entrant],
    spec: &RunSpec,
    controls: Controls<'_>,
    context: &Context<'a>,
) -> Result<Roster<'a>> {
    let programs = entrants
        .iter()
        .filter_map(|entrant| Some((entrant.label().to_owned(), entrant.program.clone().ok()?)))
        .collect();
    let mut bots = Bots::new(programs, timeouts(&spec.bots), context.catalog)?;
    for failure in bots.drop_non_starters(&spec.rules(), controls.threads, controls.stop)? {
        if let Some(entrant) = entrants
            .iter_mut()
            .find(|entrant| entrant.label() == failure.name)
        {
            entrant.program = Err(failure.problem.spelled(Spelling::Flag));
        }
    }

    let starters = entrants
        .iter()
        .filter(|entrant| entrant.program.is_ok())
        .count();
    let opponents = spec.players.as_ref().map_or(0, Vec::len);
    if starters == 0 || starters + opponents < 2 {
        let all = entrants.len();
        let mut text = message!(
            "a contest needs an entry that starts, and another or some ",
            Setting::Players,
            "; {starters} of {all} started"
        );
        for entrant in entrants {
            if let Err(problem) = &entrant.program {
                text.push(format!("\n{}: {problem}", entrant.label()));
            }
        }
        return Err(Error::failed(text));
    }
    let mut roster = context.roster(bots.into_programs());
    roster.read_layouts = context.layouts_reader(spec);
    Ok(roster)
}

/// The contest's folder as a sink, which also notes the pairings that have had a new game.
struct CountingFolder<'a> {
    folder: Folder<'a>,
    played: BTreeSet<usize>,
}

impl Sink<TournamentBoard> for CountingFolder<'_> {
    fn check(&mut self, board: &TournamentBoard) -> Result<Option<Run>> {
        // The feedback needs the games, so a finished run that was kept without them plays again.
        self.folder.check(board)?;
        Ok(None)
    }

    fn open(&mut self, board: &mut TournamentBoard, stop: &Stop) -> Result<()> {
        self.folder.open(board, stop)
    }

    fn supply(&mut self, board: &TournamentBoard, block: &mut Block<DuelRow>) -> Result<()> {
        self.folder.supply(board, block)
    }

    fn keep(&mut self, board: &TournamentBoard, block: Block<DuelRow>) -> Result<()> {
        for duel in &block.rows {
            if duel.game > board.kept()[duel.pairing] {
                self.played.insert(duel.pairing);
            }
        }
        self.folder.keep(board, block)
    }

    fn close(&mut self, run: &Run) -> Result<()> {
        Sink::<TournamentBoard>::close(&mut self.folder, run)
    }
}
