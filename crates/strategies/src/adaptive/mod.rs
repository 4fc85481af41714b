//! Learns through a match where this opponent puts ships, and plays as the planner does until it
//! has learned something.

mod contacts;
mod features;
mod tilt;

use bship_core::{
    Cell, Entry, Factory, Layout, PastGame, Player, Rng, Rules, Ship, Strategy, Turns, View,
};
use bship_solver::{Contact, Habit};

use crate::planner::{HabitShooter, Temper, counts_throughout};
use contacts::Contacts;
use features::Features;
use tilt::Tilts;

/// A habit that is nearer than this to none, in nats for a fleet, is not worth leaving the planner.
const MIN_DIVERGENCE: f32 = 0.08;
/// Nor is a smaller chance that the fleet has been seen before.
const MIN_FAVOURITE: f32 = 0.2;
/// The chance that the second fleet is the first again.
const FIRST_REPEAT: f32 = 0.05;
/// So many different fleets are remembered, the latest ones.
const MAX_FLEETS: usize = 256;
/// Enough to break ties by luck, so that it does not open every game alike.
const NOISE: f32 = 0.03;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "adaptive",
        "the planner, but it learns through a match where this opponent puts ships",
        |rules, _| {
            let effort = match rules.turns() != Turns::Salvo && counts_throughout(rules) {
                true => "effort=deep",
                false => "effort=quick",
            };
            Ok(Shared {
                rules: rules.clone(),
                planner: crate::planner::entry().prepare(effort, rules)?,
            })
        },
    )
}

struct Shared {
    rules: Rules,
    planner: Player,
}

impl Factory for Shared {
    fn start(&self) -> impl Strategy {
        let temper = Temper {
            finishing_noise: NOISE,
            hunting_noise: NOISE,
            ..Temper::default()
        };
        let new_game = move || (self.planner.start(), HabitShooter::new(&self.rules, temper));
        Adaptive {
            game: new_game(),
            new_game,
            rules: &self.rules,
            memory: None,
        }
    }
}

struct Adaptive<'a, P, F> {
    game: (P, HabitShooter),
    new_game: F,
    rules: &'a Rules,
    memory: Option<Memory>,
}

impl<P: Strategy, F: Fn() -> (P, HabitShooter)> Strategy for Adaptive<'_, P, F> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let (planner, shooter) = &mut self.game;
        let learned = self.memory.as_ref().and_then(|memory| {
            if !memory.is_telling {
                (memory.habit.favourites_that_fit(shooter.position(view))).next()?;
            }
            let (cell, favourite) = shooter.shoot(&memory.habit, view, rng)?;
            (memory.is_telling || favourite >= f64::from(MIN_FAVOURITE)).then_some(cell)
        });
        learned.unwrap_or_else(|| planner.shoot(view, rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        let memory = self.memory.get_or_insert_with(|| Memory::new(self.rules));
        memory.learn(self.rules, game);
        self.game = (self.new_game)();
        true
    }
}

/// All that has been learned of the opponent.
struct Memory {
    features: Features,
    tilts: Tilts,
    contacts: Contacts,
    /// Each different fleet with its number of games, the latest last.
    fleets: Vec<(Layout, u32)>,
    habit: Habit,
    /// Whether the habit says enough of new fleets to play by it.
    is_telling: bool,
}

impl Memory {
    fn new(rules: &Rules) -> Memory {
        let features = Features::new(rules);
        Memory {
            tilts: Tilts::new(rules, &features),
            features,
            contacts: Contacts::new(rules.touching()),
            fleets: Vec::new(),
            habit: Habit::new(rules, Contact::INDIFFERENT, |_| 1.0),
            is_telling: false,
        }
    }

    fn learn(&mut self, rules: &Rules, game: &PastGame<'_>) {
        let fleet = game.layout();
        let is_same = |known: &Layout| (known.ships().iter()).all(|it| fleet.ships().contains(it));
        let known = self.fleets.iter().position(|(known, _)| is_same(known));
        let (layout, games) = known.map_or((*fleet, 0), |index| self.fleets.remove(index));
        if self.fleets.len() == MAX_FLEETS {
            self.fleets.remove(0);
        }
        self.fleets.push((layout, games + 1));
        // A fleet that comes again says nothing of how new ones are made.
        if known.is_none() {
            self.tilts
                .learn(fleet, &self.features, self.contacts.expected());
            self.contacts.learn(fleet, &self.habit);
        }
        self.features.watch(game, known.is_none());
        self.tilts.foretell(&self.features);
        let habit = Habit::new(rules, self.contacts.expected(), |ship: Ship| {
            self.tilts.weight(ship)
        });
        self.is_telling = divergence(rules, &habit) + self.contacts.divergence() > MIN_DIVERGENCE;
        self.habit = habit.with_favourites(self.favourites());
    }

    /// A fleet is as likely to be an old one as has been so far, and each by its number of games.
    fn favourites(&self) -> Vec<(Layout, f64)> {
        let games: f64 = self.fleets.iter().map(|it| f64::from(it.1)).sum();
        let repeats = games - self.fleets.len() as f64;
        let each = (repeats + f64::from(FIRST_REPEAT)) / games / games;
        let chance = |&(fleet, games): &(Layout, u32)| (fleet, each * f64::from(games));
        self.fleets.iter().map(chance).collect()
    }
}

/// Kullback and Leibler's divergence of the ships' weights from even ones.
fn divergence(rules: &Rules, habit: &Habit) -> f32 {
    let of_length = |&length: &usize| {
        let map = habit.map(length);
        let places = map.ships().count() as f32;
        let terms = map.ships().map(|it| map[it] * libm::logf(map[it] * places));
        terms.sum::<f32>()
    };
    rules.fleet().iter().map(of_length).sum()
}

/// Bayes's rule, but each hypothesis gets back a little of its first chance, in case the opponent
/// changes its ways (Herbster and Warmuth's fixed share).
fn revise(chances: &mut [f32], first: &[f32], log_likelihoods: &[f32]) {
    const SHARE: f32 = 0.01;
    let most = log_likelihoods.iter().copied().fold(f32::MIN, f32::max);
    (chances.iter_mut().zip(log_likelihoods)).for_each(|(it, log)| *it *= libm::expf(log - most));
    let total: f32 = chances.iter().sum();
    for (chance, first) in chances.iter_mut().zip(first) {
        *chance = (1.0 - SHARE) * *chance / total + SHARE * first;
    }
}
