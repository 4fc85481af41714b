//! The one way in which any run is played: check the sink, try the bots, take up earlier games,
//! play the rest in order, and close.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use bship_core::{Error, Result, Rules};
use bship_run::{MAX_GAMES, MatchLength, Observer, Run, Scoreboard, Sink, Stop};

use crate::bots::Bots;
use crate::schedule::{Job, play_in_order};

/// The most workers in a run.
pub const MAX_THREADS: usize = 1024;

/// What may differ between two runs that give the same games.
#[derive(Clone)]
pub struct Controls<'a> {
    /// How many workers play; one for each core if not given.
    pub threads: Option<usize>,
    /// Once given, the run keeps what is finished and returns.
    pub stop: Stop,
    /// Hears how it goes.
    pub observer: &'a dyn Observer,
}

impl Controls<'_> {
    /// The workers that are asked for.
    pub fn thread_count(&self) -> Result<usize> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.unwrap_or_else(|| cores().min(MAX_THREADS));
        check_count("threads", threads as u64, MAX_THREADS as u64).map(|()| threads)
    }
}

/// A run that has been checked, with its players prepared.
pub struct Plan<S: Scoreboard> {
    pub(crate) board: S,
    pub(crate) job: Box<dyn Job<S>>,
    pub(crate) bots: Bots,
    /// What the bots are to play by, if any can play.
    pub(crate) rules: Option<Rules>,
    pub(crate) warnings: Vec<String>,
}

impl<S: Scoreboard> Plan<S> {
    /// Plays into a sink. If the run is stopped, or a referee fails, the result is incomplete.
    pub fn run(self, sink: &mut dyn Sink<S>, controls: &Controls<'_>) -> Result<Run> {
        let processes = self.bots.processes.clone();
        let run = self.conduct(sink, controls);
        // After a stop or an error, workers may still hold bots.
        processes.end_all();
        run
    }

    fn conduct(self, sink: &mut dyn Sink<S>, controls: &Controls<'_>) -> Result<Run> {
        let Plan {
            mut board,
            mut job,
            bots,
            rules,
            warnings,
        } = self;
        let (threads, Controls { stop, observer, .. }) = (controls.thread_count()?, controls);
        if let Some(run) = sink.check(&board)? {
            return Ok(run);
        }
        let threads = match job.largest_block() {
            1 => bots.admit_workers(threads),
            _ => threads,
        };
        warnings.iter().for_each(|warning| observer.warn(warning));
        (rules.iter()).try_for_each(|rules| bots.try_out(rules, threads, stop))?;
        stop.check()?;
        sink.open(&mut board, stop)?;
        if !board.is_complete() {
            let (units, began) = (job.units_left(&board), Instant::now());
            let show_progress = |(done, total)| observer.progress(done, total);
            show_progress(board.progress());
            let job: Arc<dyn Job<S>> = Arc::from(job);
            play_in_order(
                Arc::clone(&job),
                units,
                threads,
                stop,
                &bots.processes,
                |mut block| {
                    sink.supply(&board, &mut block)?;
                    board.add(&mut block);
                    job.follow(&board);
                    sink.keep(&board, block)?;
                    show_progress(board.progress());
                    Ok(match board.is_complete() {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    })
                },
            )?;
            (board.timing()).add_sitting(began.elapsed().as_secs_f64(), threads);
        }
        let run = board.to_run();
        sink.close(&run)?;
        bots.dismiss(threads, stop);
        Ok(run)
    }
}

pub(crate) fn check_games(games: u64) -> Result<u64> {
    check_count("games", games, MAX_GAMES).map(|()| games)
}

/// A run's games and the length of its matches. The `usual` games are rounded up to whole matches.
pub(crate) fn check_matches(
    games: Option<u64>,
    usual: u64,
    matches: Option<u64>,
    players: usize,
) -> Result<(u64, Option<MatchLength>)> {
    let matches = matches.map(MatchLength::try_from).transpose()?;
    let games = check_games(games.unwrap_or(MatchLength::round_up(matches, usual)))?;
    (matches.iter()).try_for_each(|it| it.check(games, players))?;
    Ok((games, matches))
}

pub(crate) fn check_count(setting: &str, count: u64, most: u64) -> Result<()> {
    let outside = || Error::input(format!("--{setting} is from 1 to {most}, not {count}"));
    ((1..=most).contains(&count).then_some(())).ok_or_else(outside)
}
