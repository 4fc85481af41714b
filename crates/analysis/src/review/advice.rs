//! Studies one player's games: which habits it has, what fixing each would gain, and which to fix first.

use bship_core::{Cell, Game, Layout, Rules, View};

use super::habit::{Observations, Occasion};
use super::imitation::{Imitation, Lessons};
use super::tracker::Tracker;
use super::trial::{Measured, TrialGround};
use super::{Flaw, Habit};
use crate::Replay;

/// A gain of less than this share of a strong player's shots is not worth advice.
const MIN_SHARE_OF_PAR: f64 = 0.004;
/// A player who needs this many times a strong player's shots is behind, however few its games.
const FAR_BEHIND: f64 = 1.1;
/// A simpler remedy is named in place of the one that gains most, if it has this share of that gain.
const NEARLY_AS_GOOD: f64 = 0.8;
/// Counting placements is a new hunt, and puts several flaws right at once. The fix of a single habit is
/// named first, if it has this share of that gain.
const FIRST_STEP_SHARE: f64 = 1.0 / 3.0;

/// What a player's first games tell of its habits.
#[derive(Clone, Debug, Default)]
pub struct Study {
    /// The number of games.
    pub games: u64,
    /// The habits, with the largest gain first.
    pub habits: Vec<Habit>,
    /// The habit to fix first, if any gain stands clear of chance.
    pub advice: Option<Habit>,
    /// Another habit with a clear gain that is a fault in the chase. Its symptoms are far from plain, so
    /// it is named even if it gains less.
    pub second_advice: Option<Habit>,
    /// The mean of the stand-in that measured the gains.
    pub stand_in_shots: Option<f64>,
}

/// Watches a player's games.
pub(super) struct Observer {
    observations: Observations,
    lessons: Lessons,
    layouts: Vec<Layout>,
}

impl Observer {
    pub(super) fn new(rules: &Rules) -> Observer {
        Observer {
            observations: Observations::default(),
            lessons: Lessons::new(rules.board()),
            layouts: Vec::new(),
        }
    }

    /// Watches a game whose shots the referee has accepted before.
    pub(super) fn watch(&mut self, rules: &Rules, layout: &Layout, cells: &[Cell]) {
        let mut game = Game::new(rules);
        game.start(layout);
        let mut watch = self.start_game(rules, layout);
        for &cell in cells {
            watch(game.view(), cell);
            if game.shoot(cell).is_err() {
                break;
            }
        }
    }

    /// Watches a game with its own views, whose salvos may be of any size.
    pub(super) fn watch_replay(&mut self, replay: &Replay) {
        let mut watch = self.start_game(replay.game.view().rules(), replay.game.layout());
        for step in &replay.steps {
            watch(&step.before, step.shot.cell());
        }
    }

    /// Returns the function to call with each of the game's shots.
    fn start_game(&mut self, rules: &Rules, layout: &Layout) -> impl FnMut(&View, Cell) + use<'_> {
        let game = self.layouts.len();
        self.layouts.push(*layout);
        let mut tracker = Tracker::new(rules, None);
        let mut hunts = 0;
        move |view, cell| {
            let situation = tracker.situation(view);
            let Some(position) = situation.position_of(cell) else {
                self.observations.add_repeat(game);
                return;
            };
            let occasion = Occasion::new(&situation, view, &self.layouts[game]);
            self.observations
                .add(game, &occasion, &situation.targets[position]);
            self.lessons.add(situation, position, &mut hunts);
        }
    }

    /// The habits that were seen, in the order of the flaws, with no gain or cost.
    pub(super) fn habits(&self) -> Vec<Habit> {
        let habit = |flaw| {
            let seen = self.observations.of(flaw);
            Habit {
                flaw,
                shots: seen.shots as f64 / self.layouts.len() as f64,
                games: seen.games,
                gain: None,
                cost: None,
            }
        };
        self.observations.habits().map(habit).collect()
    }

    /// Measures each habit's gain. `mean` is the player's own, without what forfeits add.
    pub(super) fn study(&self, ground: &TrialGround, mean: Measured) -> Study {
        let mut study = Study {
            games: self.layouts.len() as u64,
            habits: self.habits(),
            ..Study::default()
        };
        if study.habits.is_empty() {
            return study;
        }

        // A repeat changes nothing else, so it costs just itself. The stand-in never repeats a shot.
        let repeats = self.observations.of(Flaw::Repeat).shots as f64 / study.games as f64;
        let par = ground.par(&self.layouts);
        let min_gain = MIN_SHARE_OF_PAR * par;
        let (repeating, tried): (Vec<&mut Habit>, Vec<&mut Habit>) = study
            .habits
            .iter_mut()
            .partition(|habit| habit.flaw == Flaw::Repeat);
        for habit in repeating {
            habit.gain = Some(Measured {
                value: repeats,
                error: 0.0,
            });
        }

        // What looks like a flaw in a player as good as the planner is knowledge, or the stand-in's fault.
        let is_behind = mean.range().0 > par || mean.value > FAR_BEHIND * par;
        if is_behind && !tried.is_empty() {
            let flaws: Vec<Flaw> = tried.iter().map(|habit| habit.flaw).collect();
            let imitation = Imitation::learn(&self.lessons);
            let (stand_in, gains) = ground.race(&imitation, &flaws, &self.layouts, min_gain);

            let excess = stand_in.value + repeats - mean.value - mean.error.hypot(stand_in.error);
            let gap = (stand_in.value - par).max(min_gain);
            for (habit, gain) in tried.into_iter().zip(gains) {
                habit.gain = Some(discounted(habit.flaw, gain, excess.clamp(0.0, gap), gap));
            }
            study.stand_in_shots = Some(stand_in.value + repeats);
        }

        study.advice = first_to_fix(&study.habits, min_gain);
        study
            .habits
            .sort_by(|one, other| gain_of(other).total_cmp(&gain_of(one)));
        let first = study.advice.map(|habit| habit.flaw);
        study.second_advice = study.habits.iter().copied().find(|habit| {
            habit.flaw.is_of_the_chase() && Some(habit.flaw) != first && is_clear(habit, min_gain)
        });
        study
    }
}

/// A stand-in that is worse than the player has more to gain. It is `gap` shots behind a strong player,
/// and `excess` of them are its own.
fn discounted(flaw: Flaw, gain: Measured, excess: f64, gap: f64) -> Measured {
    // This remedy makes every choice anew, so it takes away all of the stand-in's own faults.
    if flaw == Flaw::OffTheLattice {
        return Measured {
            value: gain.value - excess,
            ..gain
        };
    }
    let scale = 1.0 - excess / gap;
    Measured {
        value: scale * gain.value,
        error: scale * gain.error,
    }
}

fn gain_of(habit: &Habit) -> f64 {
    habit.gain.map_or(0.0, |gain| gain.value)
}

fn is_clear(habit: &Habit, min_gain: f64) -> bool {
    habit
        .gain
        .is_some_and(|gain| gain.value >= min_gain && gain.range().0 > 0.0)
}

/// `habits` must be in the order of the flaws.
fn first_to_fix(habits: &[Habit], min_gain: f64) -> Option<Habit> {
    let clear = habits.iter().filter(|habit| is_clear(habit, min_gain));

    let first_steps = clear.clone().filter(|habit| !habit.flaw.needs_counting());
    let first_step_gain = first_steps.map(gain_of).fold(0.0, f64::max);
    let mut eligible = clear.filter(|habit| {
        !habit.flaw.needs_counting() || first_step_gain < FIRST_STEP_SHARE * gain_of(habit)
    });

    let largest = eligible.clone().map(gain_of).fold(0.0, f64::max);
    eligible
        .find(|habit| gain_of(habit) >= NEARLY_AS_GOOD * largest)
        .copied()
}
