//! A class's contest: take in the entries, play their tournament, play each one alone, and write
//! the grades and pages. The `contest` crate has the first and the last of these steps.

mod folder;
mod hiding;
mod schedule;
mod solo;
mod watch;

use std::path::{Path, PathBuf};

use bship_contest::{
    Builds, Entrant, Grade, Intake, Listing, refuse_foreign_grades, write_handout,
};
use bship_core::{Error, Result, Setting, Spelling, message};
use bship_report::Live;
use bship_run::{Controls, Progress, Run, RunKind, RunSpec, SeedChoice, Stage, TournamentRun};
use bship_runner::{Roster, plan_tournament};
use bship_store::Destination;

use crate::bots::Bots;
use crate::context::Context;
use crate::folders::destination;
use crate::programs::{confinement, entry_game_timeout, timeouts};
use crate::runs::{private_paths, seed_of};
use folder::ContestFolder;
pub use watch::ContestWatch;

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
    let contest = Contest::new(spec, context)?;
    let listing = contest.intake.list()?;
    contest.check_schedule(&listing)?;
    let mut builds = Builds::new()?;
    let field = contest.admit(listing, &mut builds)?;
    contest.play(field, |_| None)
}

/// A contest whose settings have been checked.
struct Contest<'a> {
    spec: &'a ContestSpec,
    /// The tournament, with the defaults that do not depend on the class.
    run_spec: RunSpec,
    seed: u64,
    destination: Destination,
    /// The contest that the folder holds already.
    earlier: Option<Run>,
    intake: Intake<'a>,
    context: &'a Context<'a>,
    controls: Controls<'a>,
}

/// The entries, built and started.
struct Field<'a> {
    entrants: Vec<Entrant>,
    roster: Roster<'a>,
}

impl<'a> Contest<'a> {
    fn new(spec: &'a ContestSpec, context: &'a Context<'a>) -> Result<Contest<'a>> {
        let mut run_spec = spec.run.clone();
        run_spec.retire_after.get_or_insert(DEFAULT_RETIRE_AFTER);
        run_spec.players.get_or_insert_default();
        run_spec.out = Some(spec.out.clone());
        run_spec.validate(RunKind::Tournament)?;
        let controls = context.controls(run_spec.threads)?;

        // A contest always goes on with the one in its folder, unless it is forced to start again.
        let force = run_spec.force;
        let destination = destination(Some(&spec.out), force, !force, context.program.as_deref())?;
        let earlier = destination.earlier_run()?;
        let seed = seed_of(run_spec.seed, earlier.as_ref(), SeedChoice::Random)?;
        limit_games(&mut run_spec, earlier.as_ref());
        let intake = intake(spec, &run_spec, context)?;
        refuse_foreign_grades(&spec.out, &destination)?;
        Ok(Contest {
            spec,
            run_spec,
            seed,
            destination,
            earlier,
            intake,
            context,
            controls,
        })
    }

    fn check_schedule(&self, listing: &Listing) -> Result<()> {
        let submissions = listing.submissions.iter();
        let labels: Vec<&str> = submissions.map(|entry| entry.label.as_str()).collect();
        schedule::check(&self.run_spec, &labels, self.context.catalog)
    }

    /// Builds and starts the entries. It writes nothing into the contest's folder.
    fn admit(&self, listing: Listing, builds: &mut Builds) -> Result<Field<'a>> {
        if let Some(note) = listing.note() {
            self.context.observer.note(&self.spec.entries, &note);
        }
        let controls = self.controls;
        let mut entrants = self.intake.build(listing, builds, controls)?;
        let roster = start_entries(&mut entrants, &self.run_spec, controls, self.context)?;
        Ok(Field { entrants, roster })
    }

    /// Plays and grades. `live` is given the finished tournament, and says if it is being watched.
    fn play<'w>(
        self,
        field: Field<'_>,
        live: impl FnOnce(&TournamentRun) -> Option<Live<'w>>,
    ) -> Result<ContestResults> {
        let starters: Vec<&str> = field.roster.programs.bot_names().collect();
        let run_spec = schedule::with_defaults(&self.run_spec, &starters);
        let entries = self.spec.entries.to_string_lossy().into_owned();
        let plan = plan_tournament(&run_spec, self.seed, Some(entries), &field.roster)?;

        // The folder stays locked until the grades are written.
        let mut folder = ContestFolder::new(self.destination, self.context.observer);
        let run = match plan.run(&mut folder, self.controls)? {
            Run::Tournament(run) if run.complete => run,
            _ => return Err(Error::interrupted("Stopped.")),
        };

        let out = &self.spec.out;
        let solos = solo::play_each(&field.entrants, &run, &run_spec, out, self.context)?;
        self.controls.report(Progress::begun(Stage::Writing))?;
        Ok(ContestResults {
            grades: write_handout(out, &run, &field.entrants, &solos, live(&run))?,
            pairings_played: folder.pairings_played(),
            pairings_kept: run.pairings.len() / 2 - folder.pairings_played(),
            run,
        })
    }
}

/// Gives the entries a limit for each game, unless the contest began in a release that had none.
fn limit_games(spec: &mut RunSpec, earlier: Option<&Run>) {
    let began_without =
        matches!(earlier, Some(Run::Tournament(run)) if run.settings.game_timeout.is_none());
    if !began_without {
        spec.bots.game_timeout = Some(entry_game_timeout(spec));
    }
}

fn intake<'a>(
    contest: &'a ContestSpec,
    spec: &RunSpec,
    context: &Context<'a>,
) -> Result<Intake<'a>> {
    let mut private = context.private.clone();
    private.extend(private_paths(spec, context).into_iter().map(Path::to_owned));
    private.extend(spec.bots.bot_log.clone());
    let way_out = message!("add ", Setting::NoSandbox);
    Ok(Intake {
        entries: &contest.entries,
        harness: contest.run.bots.harness.as_deref(),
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
    for failure in bots.drop_non_starters(&spec.rules(), controls)? {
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
            "a contest needs two entries that start, or one and a built-in opponent from ",
            Setting::Players,
            "; {starters} of {all} started"
        );
        for entrant in entrants {
            if let Err(problem) = &entrant.program {
                text.push(format!("\n{}: {problem}", entrant.label()));
            }
        }
        if starters == 0 && spec.bots.harness.is_none() {
            text.push(message!(
                "\nIf the entries were written for a harness, give its folder with ",
                Setting::Harness,
                "."
            ));
        }
        return Err(Error::failed(text));
    }
    let mut roster = context.roster(bots.into_programs());
    roster.read_layouts = context.layouts_reader(spec);
    Ok(roster)
}
