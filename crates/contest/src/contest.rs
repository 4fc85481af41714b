//! A contest is a tournament of its entries, between their intake and their feedback.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bship_bots::{Confinement, Program, Timeouts};
use bship_core::{Catalog, Error, LayoutList, Result, Rules};
use bship_run::{Block, Meeting, Run, Sink, Stop, TournamentBoard, TournamentRun};
use bship_runner::{ArenaRequest, Bots, Controls, Roster, TournamentRequest};
use bship_store::{Destination, Folder};

use crate::grades::Grade;
use crate::handout;

/// A contest as it was asked for.
pub struct Contest<'a> {
    /// The folder of the entries.
    pub entries: &'a Path,
    /// The contest's own folder.
    pub out: &'a Path,
    /// What is no entry even if it lies among them, and is closed to them.
    pub private: Vec<PathBuf>,
    /// The tournament of Battleship that they join.
    pub request: TournamentRequest,
    /// The built-in opponents and placers.
    pub catalog: &'a Catalog,
    /// Gives the layouts of a placer that is a file.
    pub read_layouts: &'a dyn Fn(&Path, &Rules) -> Result<LayoutList>,
    /// How long an entry may take.
    pub timeouts: Timeouts,
    /// Each entry's sandbox and limits.
    pub confinement: Confinement,
}

/// A contest that has been played and graded.
pub struct Held {
    /// Its tournament.
    pub run: TournamentRun,
    /// By rank, and then those that have none.
    pub grades: Vec<Grade>,
    /// The pairings that needed a new game.
    pub pairings_played: usize,
    /// Those whose games were all in the folder.
    pub pairings_kept: usize,
}

impl Contest<'_> {
    /// Plays what the folder lacks. The grades and pages change only once all has gone well.
    pub fn hold(&self, destination: Destination, controls: &Controls<'_>) -> Result<Held> {
        handout::refuse_foreign_grades(self.out, &destination)?;
        let (_copies, mut entrants) = self.take_in(controls)?;
        let programs = entrants
            .iter()
            .filter_map(|it| Some((it.label().to_owned(), it.program.clone().ok()?)));
        let mut roster = self.roster(programs.collect())?;
        let (rules, threads) = (self.rules()?, controls.thread_count()?);
        let failures = roster
            .bots
            .drop_non_starters(rules, threads, &controls.stop)?;
        for entrant in &mut entrants {
            if let Some((_, problem)) = failures.iter().find(|it| it.0 == entrant.label()) {
                entrant.program = Err(problem.clone());
            }
        }
        let mut request = self.request.clone();
        request.contest = Some(self.entries.to_string_lossy().into_owned());
        let (starters, opponents) = (
            roster.bots.names().len(),
            request.players.get_or_insert_default().len(),
        );
        if starters == 0 || starters + opponents < 2 {
            let problems = entrants
                .iter()
                .filter_map(|it| Some(format!("\n{}: {}", it.label(), it.program.as_ref().err()?)));
            return Err(Error::failed(format!(
                "a contest needs an entry that starts, and another or some --players; {starters} of {} started{}",
                entrants.len(),
                String::from_iter(problems)
            )));
        }
        // The folder stays locked until all is written.
        let mut sink = Counting(Folder::new(destination, controls.observer), BTreeSet::new());
        let run = match request.check(roster)?.run(&mut sink, controls)? {
            Run::Tournament(run) if run.complete => run,
            _ => return Err(Error::interrupted("Stopped.")),
        };
        let solos = self.play_solo(&entrants, &run, controls)?;
        Ok(Held {
            grades: handout::write(self.out, &run, &entrants, &solos)?,
            pairings_played: sink.1.len(),
            pairings_kept: run.pairings.len() / 2 - sink.1.len(),
            run,
        })
    }

    pub(crate) fn rules(&self) -> Result<&Rules> {
        match &self.request.arena {
            ArenaRequest::Battleship { rules, .. } => Ok(rules),
            _ => Err(Error::input("a contest is of Battleship")),
        }
    }

    pub(crate) fn roster(&self, programs: Vec<(String, Program)>) -> Result<Roster<'_>> {
        Ok(Roster {
            catalog: self.catalog,
            bots: Bots::new(programs, self.timeouts, self.catalog)?,
            read_layouts: self.read_layouts,
            program: None,
        })
    }
}

/// The folder, and the pairings that have had a new game.
struct Counting<'a>(Folder<'a>, BTreeSet<usize>);

impl Sink<TournamentBoard> for Counting<'_> {
    fn check(&mut self, board: &TournamentBoard) -> Result<Option<Run>> {
        // Feedback needs the games, so those that were deleted are played again.
        self.0.check(board).map(|_| None)
    }

    fn open(&mut self, board: &mut TournamentBoard, stop: &Stop) -> Result<()> {
        self.0.open(board, stop)
    }

    fn supply(&mut self, board: &TournamentBoard, block: &mut Block<Meeting>) -> Result<()> {
        self.0.supply(board, block)
    }

    fn keep(&mut self, board: &TournamentBoard, block: Block<Meeting>) -> Result<()> {
        let new = block
            .rows
            .iter()
            .filter(|it| it.game > board.kept()[it.pairing]);
        self.1.extend(new.map(|it| it.pairing));
        self.0.keep(board, block)
    }

    fn close(&mut self, run: &Run) -> Result<()> {
        Sink::<TournamentBoard>::close(&mut self.0, run)
    }
}
