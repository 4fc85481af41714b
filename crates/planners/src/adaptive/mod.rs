//! Learns through a match where this opponent puts ships, and plays as the planner does until it
//! has learned something.
//!
//! After each game it updates three things: a model of which placements the opponent likes, a model
//! of whether it lets ships touch, and a list of the fleets that it has used. Together they make a
//! [`Habit`], by whose chances the next game is played.

mod contacts;
mod features;
mod placement_model;

use bship_core::{
    Cell, Entry, Factory, Layout, PastGame, Player, Rng, Rules, Strategy, Turns, View,
};
use bship_solver::{Contact, Habit};

use crate::Revision;
use crate::planner::{self, Biases, Finishing, HabitShooter, counts_throughout};
use contacts::ContactModel;
use features::Features;
use placement_model::PlacementModel;

/// It leaves the planner for a habit that is this far from uniform, in nats for a fleet.
const MIN_DIVERGENCE: f32 = 0.08;
/// It also leaves the planner when the fleet is at least this likely to be one that it has seen.
const MIN_FAVOURITE: f32 = 0.2;
/// The chance that the second fleet is the first again.
const FIRST_REPEAT: f32 = 0.05;
/// It remembers this many different fleets, the latest ones.
const MAX_FLEETS: usize = 256;
/// This is enough noise to break ties at random, so that it does not open every game alike.
const NOISE: f32 = 0.03;

/// The strategy `adaptive`.
pub fn entry(revision: Revision) -> Entry {
    let planner = planner::entry(revision.clone());
    Entry::prepared(
        "adaptive",
        "like planner, but learns during a match where the opponent puts ships",
        move |rules, _| {
            let effort = if rules.turns() != Turns::Salvo && counts_throughout(rules) {
                "effort=deep"
            } else {
                "effort=quick"
            };
            Ok(AdaptiveFactory {
                rules: rules.clone(),
                finishing: revision.finishing(rules),
                planner: planner.prepare(effort, rules)?,
            })
        },
    )
}

struct AdaptiveFactory {
    rules: Rules,
    finishing: Finishing,
    planner: Player,
}

impl AdaptiveFactory {
    fn start_planner(&self) -> Box<dyn Strategy + '_> {
        Box::new(self.planner.start())
    }

    fn start_shooter(&self) -> HabitShooter {
        let biases = Biases {
            finishing_noise: NOISE,
            hunting_noise: NOISE,
            ..Biases::default()
        };
        HabitShooter::new(&self.rules, biases, self.finishing)
    }
}

impl Factory for AdaptiveFactory {
    fn start(&self) -> impl Strategy {
        Adaptive {
            factory: self,
            planner: self.start_planner(),
            shooter: self.start_shooter(),
            memory: None,
        }
    }
}

struct Adaptive<'a> {
    factory: &'a AdaptiveFactory,
    /// The planner and the shooter are made anew for each game.
    planner: Box<dyn Strategy + 'a>,
    shooter: HabitShooter,
    /// This is `None` in the first game.
    memory: Option<Memory>,
}

impl Strategy for Adaptive<'_> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        match self.learned_shot(view, rng) {
            Some(cell) => cell,
            None => self.planner.shoot(view, rng),
        }
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        let rules = &self.factory.rules;
        let memory = self.memory.get_or_insert_with(|| Memory::new(rules));
        memory.learn(rules, game);

        self.planner = self.factory.start_planner();
        self.shooter = self.factory.start_shooter();
        true
    }
}

impl Adaptive<'_> {
    /// The shot by the learned habit, or `None` if that is not worth leaving the planner for.
    fn learned_shot(&mut self, view: &View, rng: &mut Rng) -> Option<Cell> {
        let Memory {
            habit,
            is_informative,
            ..
        } = self.memory.as_ref()?;
        if !is_informative
            && habit
                .favourites_that_fit(self.shooter.position(view))
                .next()
                .is_none()
        {
            return None;
        }

        let (cell, favourite_chance) = self.shooter.shoot(habit, view, rng)?;
        if *is_informative || favourite_chance >= f64::from(MIN_FAVOURITE) {
            Some(cell)
        } else {
            None
        }
    }
}

/// All that has been learned of the opponent.
struct Memory {
    features: Features,
    placements: PlacementModel,
    contacts: ContactModel,
    /// Each different fleet with its number of games, the latest last.
    fleets: Vec<(Layout, u32)>,
    habit: Habit,
    /// Whether the habit says enough about new fleets to play by it.
    is_informative: bool,
}

impl Memory {
    fn new(rules: &Rules) -> Memory {
        let features = Features::new(rules);
        Memory {
            placements: PlacementModel::new(rules, &features),
            features,
            contacts: ContactModel::new(rules.touching()),
            fleets: Vec::new(),
            habit: Habit::new(rules, Contact::INDIFFERENT, |_| 1.0),
            is_informative: false,
        }
    }

    fn learn(&mut self, rules: &Rules, game: &PastGame<'_>) {
        let fleet = game.layout();
        let is_new = self.remember_fleet(fleet);
        // A fleet that comes again says nothing of how new ones are made.
        if is_new {
            self.placements
                .learn(fleet, &self.features, self.contacts.expected());
            self.contacts.learn(fleet, &self.habit);
        }

        self.features.observe(game, is_new);
        self.placements.predict(&self.features);
        let habit = Habit::new(rules, self.contacts.expected(), |ship| {
            self.placements.weight(ship)
        });
        self.is_informative =
            divergence(rules, &habit) + self.contacts.divergence() > MIN_DIVERGENCE;
        self.habit = habit.with_favourites(self.favourites());
    }

    /// Counts a game for this fleet, and makes it the latest. Returns whether it is new.
    fn remember_fleet(&mut self, fleet: &Layout) -> bool {
        let known = self.fleets.iter().position(|(known, _)| {
            known
                .ships()
                .iter()
                .all(|ship| fleet.ships().contains(ship))
        });
        let (layout, games) = match known {
            Some(index) => self.fleets.remove(index),
            None => (*fleet, 0),
        };
        if self.fleets.len() == MAX_FLEETS {
            self.fleets.remove(0);
        }
        self.fleets.push((layout, games + 1));
        known.is_none()
    }

    /// Each known fleet with its chance of coming next. The chance of a repeat is the share of
    /// repeats so far, and it is divided among the fleets by their numbers of games.
    fn favourites(&self) -> Vec<(Layout, f64)> {
        let all_games: f64 = self.fleets.iter().map(|&(_, games)| f64::from(games)).sum();
        let repeats = all_games - self.fleets.len() as f64;
        let per_game = (repeats + f64::from(FIRST_REPEAT)) / all_games / all_games;
        self.fleets
            .iter()
            .map(|&(fleet, games)| (fleet, per_game * f64::from(games)))
            .collect()
    }
}

/// The Kullback-Leibler divergence of the ships' weights from even ones.
fn divergence(rules: &Rules, habit: &Habit) -> f32 {
    let mut divergence = 0.0;
    for &length in rules.fleet() {
        let map = habit.map(length);
        let places = map.ships().count() as f32;
        let terms = map
            .ships()
            .map(|ship| map[ship] * libm::logf(map[ship] * places));
        divergence += terms.sum::<f32>();
    }
    divergence
}

/// Bayes's rule, but each hypothesis gets back a little of its prior, in case the opponent changes
/// its ways (Herbster and Warmuth's fixed share).
fn update_posterior(chances: &mut [f32], prior: &[f32], log_likelihoods: &[f32]) {
    const SHARE: f32 = 0.01;
    let highest = log_likelihoods.iter().copied().fold(f32::MIN, f32::max);
    for (chance, log) in chances.iter_mut().zip(log_likelihoods) {
        *chance *= libm::expf(log - highest);
    }

    let total: f32 = chances.iter().sum();
    for (chance, prior) in chances.iter_mut().zip(prior) {
        *chance = (1.0 - SHARE) * *chance / total + SHARE * prior;
    }
}
