//! Reviews a stored run: its games come from their records, or are played again and checked.

use std::mem::replace;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use bship_analysis::{Findings, Replay, Review, ReviewTally, Reviewer};
use bship_core::{Error, Keyword, Result, Rules, printable};
use bship_run::{BenchmarkRun, Block, Record, Score};

use crate::plan::{Controls, check_games};
use crate::roster::Roster;
use crate::schedule::{Job, Work, Worker, play_in_order};
use crate::solo::Solo;

const DEFAULT_REFERENCE: &str = "planner";
/// Stored games are gathered up to so many rows, since each batch starts its bots afresh.
const BATCH_ROWS: usize = 8192;
const LARGEST_BLOCK: u64 = 64;

/// A review as it was asked for.
#[derive(Clone, Default)]
pub struct ReviewRequest {
    /// Some of the run's strategies, as typed; if none, all whose games can be had.
    pub strategies: Vec<String>,
    /// Whom they stand beside. One that is not in the run plays its layouts.
    pub against: Option<String>,
    /// The most games to cover; if not given, as many as take seconds.
    pub games: Option<u64>,
}

/// Hands a run's blocks, in order, to a visitor until that fails.
pub type StoredGames<'a> =
    &'a mut dyn FnMut(&mut dyn FnMut(Block<Score>) -> Result<()>) -> Result<()>;

/// One whose games are reviewed.
#[derive(Clone)]
struct Subject {
    label: String,
    /// Its place in the run, if it has one.
    place: Option<usize>,
    is_recorded: bool,
}

impl ReviewRequest {
    /// Reviews a run whose settings have their layouts. The players are the roster's: the commands
    /// in the settings are never run.
    pub fn run(
        &self,
        run: &BenchmarkRun,
        has_records: bool,
        stored: StoredGames<'_>,
        roster: &Roster<'_>,
        controls: &Controls<'_>,
    ) -> Result<Review> {
        let (settings, mut warnings) = (&run.settings, Vec::new());
        let (subjects, asked, against) = self.subjects(run, has_records, roster, &mut warnings)?;
        let reviewer = Arc::new(Reviewer::new(&settings.rules, roster.catalog)?);
        let (usual, costed) = reviewer.usual_games();
        let wanted = check_games(self.games.unwrap_or(usual))?;
        let first = settings.game_numbers().start;
        let labels = |wanted: fn(&&Subject) -> bool| {
            Vec::from_iter(subjects.iter().filter(wanted).map(|it| it.label.clone()))
        };
        let mut solo = Solo::again(
            settings,
            &labels(|it| !it.is_recorded),
            roster,
            &controls.stop,
        )?;
        solo.record = true;
        let is_uniform = settings.placement.as_deref() == Some("uniform");
        let mut tally = ReviewTally::new(&reviewer, &labels(|_| true), Some(against), is_uniform);
        let (solo, players) = (Arc::new(solo), settings.strategies.len());
        let mut review = |stored: Block<Score>, games: u64| {
            let numbers = stored.first..(stored.first + games).min(first + wanted);
            let batch = Arc::new(Batch {
                rules: settings.rules.clone(),
                reviewer: Arc::clone(&reviewer),
                solo: Arc::clone(&solo),
                subjects: subjects.clone(),
                costed: first..first + costed,
                players,
                stored,
            });
            let add = |block: Block<Vec<Findings>>| {
                let done = block.first - first + block.rows.len() as u64;
                block.rows.into_iter().for_each(|games| tally.add(games));
                (controls.observer).progress(done, wanted.min(run.games()).max(done));
                Ok(ControlFlow::Continue(()))
            };
            let (threads, stop) = (controls.thread_count()?, &controls.stop);
            play_in_order(batch, numbers, threads, stop, &roster.bots.processes, add)?;
            let stopped = || Error::interrupted("Interrupted.");
            (!stop.is_stopped()).then_some(()).ok_or_else(stopped)
        };
        let reviewed = in_batches(stored, first..first + wanted, players, &mut review).and_then(|games| {
            if games == 0 && run.games() > 0 {
                warnings.push("the run was kept without its games, so those played again could not be checked".into());
                review(Block::new(first, Vec::new()), run.games())?;
            }
            Ok(games.max(run.games()))
        });
        roster.bots.processes.end_all();
        match reviewed? {
            0 => Err(Error::input(
                "the run has no finished game; resume it first",
            )),
            games => Ok(Review {
                warnings,
                ..tally.finish(asked, games)
            }),
        }
    }

    /// Also how many of them were asked about, and the index of the one that they stand beside.
    fn subjects(
        &self,
        run: &BenchmarkRun,
        has_records: bool,
        roster: &Roster<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Subject>, usize, usize)> {
        let labels = &run.settings.strategies;
        let of_run = |place: usize| {
            if !has_records {
                roster.check_at_hand(&run.settings, &labels[place], "--record")?;
            }
            Ok::<_, Error>(Subject {
                label: labels[place].clone(),
                place: Some(place),
                is_recorded: has_records,
            })
        };
        let mut subjects: Vec<Subject> = Vec::new();
        for text in &self.strategies {
            let place = roster.place_among(labels, text)?;
            if subjects.iter().all(|it| it.place != Some(place)) {
                subjects.push(of_run(place)?);
            }
        }
        for place in (0..labels.len()).filter(|_| self.strategies.is_empty()) {
            match of_run(place) {
                Ok(subject) => subjects.push(subject),
                Err(error) if subjects.is_empty() && place + 1 == labels.len() => {
                    return Err(error);
                }
                Err(error) => warnings.push(error.with_flags().to_owned()),
            }
        }
        let (asked, text) = (
            subjects.len(),
            self.against.as_deref().unwrap_or(DEFAULT_REFERENCE),
        );
        let other = match roster.place_among(labels, text) {
            Ok(place) => of_run(place)?,
            Err(_) => Subject {
                label: roster.label(text)?,
                place: None,
                is_recorded: false,
            },
        };
        let against = subjects.iter().position(|it| it.label == other.label);
        subjects.extend(against.is_none().then_some(other));
        Ok((subjects, asked, against.unwrap_or(asked)))
    }
}

/// Visits the stored games, and their count, until it has passed the wanted ones. Returns how many
/// it read.
fn in_batches(
    stored: StoredGames<'_>,
    wanted: Range<u64>,
    players: usize,
    visit: &mut dyn FnMut(Block<Score>, u64) -> Result<()>,
) -> Result<u64> {
    let games = |block: &Block<Score>| (block.rows.len() / players) as u64;
    let (mut batch, mut has_enough) = (Block::new(wanted.start, Vec::new()), false);
    let read = stored(&mut |block| {
        batch.rows.extend(block.rows);
        batch.records.extend(block.records);
        let (count, end) = (games(&batch), batch.first + games(&batch));
        has_enough = end > wanted.end;
        if has_enough {
            return Err(Error::failed("the rest is not wanted"));
        } else if batch.rows.len() >= BATCH_ROWS {
            visit(replace(&mut batch, Block::new(end, Vec::new())), count)?;
        }
        Ok(())
    });
    read.or_else(|error| has_enough.then_some(()).ok_or(error))?;
    let (before, count) = (batch.first - wanted.start, games(&batch));
    visit(batch, count).map(|()| before + count)
}

/// Some consecutive games to review.
struct Batch {
    rules: Rules,
    reviewer: Arc<Reviewer>,
    /// Plays those subjects that have no records, in their order.
    solo: Arc<Solo>,
    subjects: Vec<Subject>,
    costed: Range<u64>,
    /// How many strategies the run has.
    players: usize,
    stored: Block<Score>,
}

impl Batch {
    fn examine(&self, record: &Record, stored: Option<&Score>) -> Result<Findings> {
        let (number, name) = (record.game, printable(&record.strategy));
        let replay = Replay::of_record(&self.rules, record)?;
        let cause = record
            .forfeit
            .as_deref()
            .map(Keyword::from_keyword)
            .transpose()?;
        let forfeit = cause.map(|cause| Score::forfeited(&self.rules, cause).shots);
        let shots = forfeit.unwrap_or(replay.steps.len() as u16);
        if stored.is_some_and(|it| (it.shots, it.forfeit) != (shots, cause)) {
            return Err(Error::failed(format!(
                "game {number} of {name} does not end as in games.csv: the player or the files have \
                 changed, or its luck does not come from the game's seed; repeat the run with --record"
            )));
        }
        let shots = (self.reviewer).shots(&replay, number, self.costed.contains(&number));
        Ok(Findings::of(&replay, number, &shots, forfeit))
    }
}

impl Work<Vec<Findings>> for Batch {
    fn largest_block(&self) -> u64 {
        match self.subjects.iter().all(|it| it.is_recorded) {
            true => LARGEST_BLOCK,
            false => self.solo.largest_block().min(LARGEST_BLOCK),
        }
    }

    fn block_end(&self, unit: u64) -> u64 {
        self.solo.block_end(unit)
    }

    fn worker(&self) -> Worker<'_, Vec<Findings>> {
        let mut play = self.solo.worker();
        Box::new(move |numbers| {
            let (again, mut block) = (
                play(numbers.clone())?,
                Block::new(numbers.start, Vec::new()),
            );
            let mut again = again.records.iter();
            for number in numbers {
                let examine = |subject: &Subject| {
                    let first_row = (number - self.stored.first) as usize * self.players;
                    let row = subject.place.map(|place| first_row + place);
                    let record = match row.filter(|_| subject.is_recorded) {
                        Some(row) => self.stored.records.get(row),
                        None => again.next(),
                    };
                    let lost = || {
                        Error::input(format!(
                            "game {number} has no record; restore the run's files"
                        ))
                    };
                    self.examine(
                        record.ok_or_else(lost)?,
                        row.and_then(|row| self.stored.rows.get(row)),
                    )
                };
                (block.rows).push(self.subjects.iter().map(examine).collect::<Result<_>>()?);
            }
            Ok(block)
        })
    }
}
