//! The review of a single game, which parts the player's mistakes from their luck.

use std::fmt;
use std::sync::Arc;

use bship_core::{
    Cell, Error, Layout, Result, Shot, ShotLog, Streams, Turns, View, ViewBuilder, printable,
};
use bship_solver::Chances;
use bship_stats::Luck;

use super::advice::Observer;
use super::{Findings, Habit, Review, ReviewTally, Reviewer, ShotReview, Study, TrialGround};
use crate::log::{no_layout_fits, view_after};
use crate::{Replay, luck_streams};

/// A log's luck is the mean over this many layouts that fit it.
const LAYOUTS_FOR_LUCK: usize = 8;
/// In one game, a habit that costs less than this share of par is within the model's error.
const MIN_SHARE_NAMED: f64 = 0.015;
/// A habit that tells a player more is named in place of the costliest, if it has this share of that
/// one's cost.
const NEARLY_AS_COSTLY: f64 = 0.8;
/// With no costs to go by, a habit is named if it was seen this often.
const MIN_SHOTS_NAMED: f64 = 3.0;

/// One game's luck and its mistakes, in shots added. It is written as a sentence to the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Balance {
    /// The shots fired.
    pub shots: usize,
    /// Whether they sank the fleet.
    pub is_over: bool,
    /// What a strong player needs on average.
    pub par: f64,
    /// The sum of the shots' costs, under rules that have costs.
    pub mistakes: Option<f64>,
    /// The sum of their luck.
    pub luck: f64,
}

impl Reviewer {
    /// Reviews each shot of one game with its cost and its luck, and sums those up.
    pub fn game(&self, replay: &Replay, number: u64) -> (Vec<ShotReview>, Balance) {
        self.balance(replay, number, &[*replay.game.layout()])
    }

    /// The same for a game that is known only by its log, finished or not. The figures depend on nothing
    /// else, so they are the same wherever the game was played.
    pub fn logged_game(&self, log: &ShotLog) -> Result<(Replay, Vec<ShotReview>, Balance)> {
        let rules = &self.rules;
        let mut rng = Streams::new(0, &["review", "layout"]).game(1);
        // Given the answers, the true layout is one more draw from those that fit.
        let chances = Chances::of(&view_after(rules, &log.shots), &mut rng);
        let layouts: Vec<Layout> = (0..LAYOUTS_FOR_LUCK)
            .filter_map(|_| chances.as_ref()?.sample(&mut rng))
            .collect();
        let layout = layouts
            .first()
            .ok_or_else(|| no_layout_fits(rules, &log.shots))?;

        let cells: Vec<Cell> = log.shots.iter().map(|logged| logged.shot.cell()).collect();
        let mut replay = Replay::new(rules, layout, &cells).map_err(|fault| {
            let fault = printable(&fault.to_string());
            Error::input(format!("the log {fault}; end it with the last hit"))
        })?;
        if let Some(sizes) = &log.salvos {
            let views = self.views_in_salvos(replay.game.view().history(), sizes);
            replay = Replay::of_views(replay.game, views);
        }

        let (shots, balance) = self.balance(&replay, 1, &layouts);
        Ok((replay, shots, balance))
    }

    /// The whole review of a log.
    pub fn log(&self, log: &ShotLog) -> Result<Review> {
        let (replay, shots, balance) = self.logged_game(log)?;
        let mut observer = Observer::new(&self.rules);
        observer.watch_replay(&replay);
        let study = Study {
            games: 1,
            habits: observer.habits(),
            ..Study::default()
        };

        let ground = TrialGround::new(Arc::new(self.clone()), None);
        let mut tally = ReviewTally::new(&ground, &["you".to_owned()], None, 1);
        tally.add_log(Findings::of(&replay, 1, &shots, None, Luck::default()));
        let mut review = tally.finish(vec![study], 1, true);

        let study = &mut review.strategies[0].study;
        study.advice = costliest_habit(&study.habits, balance.par);
        let cost = |habit: &Habit| habit.cost.unwrap_or(0.0);
        study
            .habits
            .sort_by(|one, other| cost(other).total_cmp(&cost(one)));
        if self.rules.turns() == Turns::Salvo && log.salvos.is_none() {
            let warning = "the log does not number its salvos, so they are taken to be as large as at the start";
            review.warnings.push(warning.to_owned());
        }
        review.balance = Some(balance);
        Ok(review)
    }

    /// What the shooter saw before each shot, in salvos of these sizes.
    fn views_in_salvos(&self, mut shots: &[Shot], sizes: &[usize]) -> Vec<View> {
        let mut answered = ViewBuilder::new(&self.rules);
        let mut views = Vec::new();
        for &size in sizes {
            let (salvo, later) = shots.split_at(size.min(shots.len()));
            let mut aiming = answered.clone();
            for &shot in salvo {
                views.push(aiming.view().clone());
                let is_new = aiming.aim(shot.cell());
                let is_legal = answered.record(shot);
                debug_assert!(
                    is_legal && is_new != shot.is_repeat(),
                    "the referee gave these answers"
                );
            }
            shots = later;
        }
        views
    }

    /// `layouts` each fit the game's answers.
    fn balance(
        &self,
        replay: &Replay,
        number: u64,
        layouts: &[Layout],
    ) -> (Vec<ShotReview>, Balance) {
        let game = &replay.game;
        let mut shots = self.shots(replay, number, true);
        let mut rng = luck_streams(0).game(number);
        for layout in layouts {
            let luck = self
                .model
                .luck_by_shot(layout, game.view().history(), &mut rng);
            for (shot, luck) in shots.iter_mut().zip(luck) {
                *shot.luck.get_or_insert(0.0) += luck[0] / layouts.len() as f64;
            }
        }

        let sum = |value: fn(&ShotReview) -> Option<f64>| {
            shots
                .iter()
                .filter_map(value)
                .fold(0.0, |sum, value| sum + value)
        };
        let opening = self.forecast().unwrap_or_else(|| self.model.forecast());
        let balance = Balance {
            shots: shots.len(),
            is_over: game.is_over(),
            par: opening.shots_to_come(),
            mistakes: self.gives_costs().then(|| sum(|shot| shot.cost).max(0.0)),
            luck: sum(|shot| shot.luck),
        };
        (shots, balance)
    }
}

/// `habits` must be in the order of the flaws.
fn costliest_habit(habits: &[Habit], par: f64) -> Option<Habit> {
    let most = habits
        .iter()
        .filter_map(|habit| habit.cost)
        .fold(0.0, f64::max);
    let is_named = |habit: &&Habit| match habit.cost {
        Some(cost) => cost >= (NEARLY_AS_COSTLY * most).max(MIN_SHARE_NAMED * par),
        None => habit.shots >= MIN_SHOTS_NAMED,
    };
    habits.iter().find(is_named).copied()
}

impl Balance {
    /// A clause that gives the mistakes and the luck. `owner` is a possessive such as `your`.
    pub fn clause(&self, owner: &str) -> String {
        let luck = match self.luck {
            0.05.. => format!("bad luck added {:.1}", self.luck),
            ..=-0.05 => format!("good luck saved {:.1}", -self.luck),
            _ => "luck was even".to_owned(),
        };
        match self.mistakes {
            Some(mistakes) => {
                format!("{owner} mistakes cost about {mistakes:.1} shots, and {luck}")
            }
            None => format!("{owner} {luck}; what mistakes cost cannot be told under these rules"),
        }
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shots = self.shots;
        let plural = if shots == 1 { "" } else { "s" };
        if self.is_over {
            write!(f, "In {shots} shot{plural} (par is {:.0}), ", self.par)?;
        } else {
            write!(f, "In {shots} shot{plural} so far, ")?;
        }
        write!(f, "{}.", self.clause("your"))
    }
}
