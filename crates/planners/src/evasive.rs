//! Learns through a match to hide each ship where this opponent has looked last.
//!
//! It keeps a running mean of how late the opponent's shots come to each placement, and draws
//! placements by that. It has three styles of hiding, and uses the one that has lately cost the
//! opponent the most shots. Practice games against `density` give it a start on both.

use std::cmp::Reverse;

use bship_core::{
    Entry, Game, Layout, MAX_SIDE, PastGame, Placer, Refusal, Rng, Rules, Ship, Streams, Touching,
    conflict,
};
use bship_solver::{Contact, Habit, PlacementMap};

use crate::hiding::Hider;
use crate::lateness::{Lateness, follow_ups};

/// Before a match it plays this many games in each style against `density`, which shoots as most
/// programs do.
const PRACTICE_GAMES: u64 = 100;
/// They count as this many of the opponent's games, if it follows up its hits as they do.
const PRACTICE_WORTH: f32 = 4.0;
/// The newest game never counts for less than 1 in this many, since the opponent may learn too.
const MEMORY: f32 = 40.0;
/// A placement's weight is e to the power of its lateness times this.
const SHARPNESS: f32 = 60.0;
/// It avoids contact, since the misses around one ship would find its neighbour.
const SIDE_CONTACT: f32 = 0.05;
const CORNER_CONTACT: f32 = 0.5;
/// A game moves its style's score this share of the way to its length.
const SCORE_STEP: f32 = 0.3;
/// The other scores move this share of the way back to those of the practice games, so that a
/// style is tried again.
const SCORE_DECAY: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// At random, for an opponent who has seen through the other styles.
    Anywhere,
    /// Each ship where the shots have come late.
    Late,
    /// The same, but the shortest lies in a corner behind the longest. Few placements cross its
    /// cells once that is sunk, so a shooter who counts placements leaves them to the end.
    Sheltered,
}

const STYLES: [Style; 3] = [Style::Anywhere, Style::Late, Style::Sheltered];

/// The placer `evasive`, which practises against `density`.
pub fn entry(density: Entry) -> Entry {
    Entry::placer(
        "evasive",
        "learns during a match, and hides ships where the opponent shoots last",
        move |rules, _| Evasive::new(rules, &density),
    )
}

#[derive(Clone)]
struct Evasive {
    rules: Rules,
    hider: Hider,
    lateness: Lateness,
    habit: Habit,
    games: f32,
    /// The number of ships that the opponent has sunk as soon as it found them.
    followed_up: f32,
    /// The number of ships that it has found.
    found: f32,
    /// The mean shots that each style has cost in the practice games.
    practice_scores: [f32; STYLES.len()],
    /// The shots that each style has cost lately.
    scores: [f32; STYLES.len()],
    style: Style,
}

impl Evasive {
    fn new(rules: &Rules, density: &Entry) -> Result<Evasive, Refusal> {
        let mut evasive = Evasive {
            rules: rules.clone(),
            hider: Hider::new(rules)?,
            lateness: Lateness::new(rules),
            habit: Habit::new(rules, Contact::INDIFFERENT, |_| 1.0),
            games: 0.0,
            followed_up: 1.0,
            found: 1.0,
            practice_scores: [0.0; _],
            scores: [0.0; _],
            style: Style::Anywhere,
        };

        let density = density.prepare("", rules)?;
        let streams = Streams::new(0, &["evasive"]);
        let mut game = Game::new(rules);
        for number in 0..PRACTICE_GAMES * STYLES.len() as u64 {
            let mut rng = streams.game(number);
            evasive.style = STYLES[(number / PRACTICE_GAMES) as usize];
            game.start(&evasive.place(&mut rng));
            density
                .play_solo(&mut game, rng)
                .map_err(|fault| Refusal::new(fault.to_string()))?;

            let shots = game.view().shots().len() as f32;
            evasive.practice_scores[evasive.style as usize] += shots / PRACTICE_GAMES as f32;
            let share = 1.0 / (number + 1).min(PRACTICE_GAMES) as f32;
            evasive.observe(&PastGame::of(&game, None), share, 1.0);
        }

        evasive.scores = evasive.practice_scores;
        evasive.choose_style();
        Ok(evasive)
    }

    /// Updates the lateness with a game, and makes the habit again.
    fn observe(&mut self, game: &PastGame<'_>, share: f32, follow_up_rate: f32) {
        self.lateness.observe(game, share, follow_up_rate);

        // Weights are taken relative to the latest placement of each length, so that none overflows.
        let mut latest = [0.0f32; MAX_SIDE + 1];
        for ship in self.habit.maps().iter().flat_map(|map| map.ships()) {
            latest[ship.length()] = latest[ship.length()].max(self.lateness.of(ship));
        }
        let contact = Contact {
            side: SIDE_CONTACT,
            corner: CORNER_CONTACT,
        };
        self.habit = Habit::new(&self.rules, contact, |ship| {
            libm::expf(SHARPNESS * (self.lateness.of(ship) - latest[ship.length()]))
        });
    }

    fn choose_style(&mut self) {
        let score = |style: &Style| self.scores[*style as usize];
        let best = STYLES
            .into_iter()
            .max_by(|one, other| score(one).total_cmp(&score(other)));
        self.style = best.unwrap_or(Style::Late);
    }

    /// The shortest ship in a corner, and the longest along it. `None` if there is no room.
    fn sheltered_pair(&self, rng: &mut Rng) -> Option<[Ship; 2]> {
        let board = self.rules.board();
        let shortest = *self.rules.fleet().iter().min()?;
        let longest = *self.rules.fleet().iter().max()?;
        let around = |ship: Ship| ship.cells().flat_map(move |cell| board.neighbours(cell));

        let hidden = self.among_best(shortest, |ship| Reverse(around(ship).count()), rng)?;
        let shared_sides = |ship: Ship| {
            if conflict(ship, hidden, self.rules.touching()) {
                return None;
            }
            Some(around(hidden).filter(|&cell| ship.covers(cell)).count())
        };
        let shelter = self.among_best(longest, shared_sides, rng)?;
        Some([hidden, shelter])
    }

    /// Draws by the habit among the placements of the highest rank.
    fn among_best<R: Ord>(
        &self,
        length: usize,
        rank: impl Fn(Ship) -> R,
        rng: &mut Rng,
    ) -> Option<Ship> {
        let weights = self.habit.map(length);
        let best = weights.ships().map(&rank).max()?;
        let weight = |ship| weights[ship] * f32::from(rank(ship) == best);
        PlacementMap::new(self.rules.board(), length, weight).draw(rng)
    }
}

impl Placer for Evasive {
    fn place(&self, rng: &mut Rng) -> Layout {
        let pair = match self.style {
            Style::Anywhere => return self.hider.anywhere(rng),
            Style::Sheltered if self.rules.touching() == Touching::Any => self.sheltered_pair(rng),
            Style::Sheltered | Style::Late => None,
        };
        if let Some(pair) = pair
            && let Some(layout) = self.habit.draw(&pair, rng)
        {
            return layout;
        }
        self.hider.hide(&self.habit, rng)
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        for is_followed_up in follow_ups(self.rules.board(), game) {
            self.followed_up += f32::from(is_followed_up);
            self.found += 1.0;
        }
        let follow_up_rate = self.followed_up / self.found;

        self.games += 1.0;
        let games = (self.games + PRACTICE_WORTH) * follow_up_rate * follow_up_rate;
        self.observe(game, 1.0 / games.clamp(1.0, MEMORY), follow_up_rate);

        for (style, score) in STYLES.into_iter().zip(&mut self.scores) {
            *score += if style == self.style {
                SCORE_STEP * (full_length(&self.rules, game) - *score)
            } else {
                SCORE_DECAY * (self.practice_scores[style as usize] - *score)
            };
        }
        self.choose_style();
    }
}

/// The shots that the fleet took to sink, or a guess at that if the opponent was stopped short.
fn full_length(rules: &Rules, game: &PastGame<'_>) -> f32 {
    let shots = game.shots().iter().filter(|shot| !shot.is_repeat());
    let fired = shots.clone().count();
    let hits = shots.filter(|shot| shot.is_hit()).count();
    let unhit = rules.fleet().iter().sum::<usize>().saturating_sub(hits) as f32;
    let unshot = rules.board().area().saturating_sub(fired) as f32;
    // A good shooter finds the last ship in about a third of what is left.
    fired as f32 + (unshot / 3.0).max(unhit) * unhit / (unhit + 1.0)
}
