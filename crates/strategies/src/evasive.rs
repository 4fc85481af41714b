//! Learns through a match to hide each ship where this opponent has looked last.

use std::cmp::Reverse;

use bship_core::{
    Entry, Game, Layout, MAX_SIDE, PastGame, Placer, Refusal, Rng, Rules, Ship, Streams, Touching,
    conflict,
};
use bship_solver::{Contact, Habit, PlacementMap};

use crate::hiding::Hider;
use crate::lateness::{Lateness, follow_ups};

/// Before a match it plays so many games in each style against `density`, which shoots as most
/// programs do.
const REHEARSALS: u64 = 100;
/// They count as so many of the opponent's games, if it follows up its hits as they do.
const WORTH_OF_REHEARSALS: f32 = 4.0;
/// The newest game never counts less than one in so many, since the opponent may learn too.
const MEMORY: f32 = 40.0;
/// A placement is e times likelier for each 1 ÷ this of the board that is shot before it.
const SHARPNESS: f32 = 60.0;
/// The misses around one ship would find its neighbour.
const SIDE_CONTACT: f32 = 0.05;
const CORNER_CONTACT: f32 = 0.5;
/// A game moves its style's score this share of the way to its length.
const SCORE_STEP: f32 = 0.3;
/// The other scores move this share of the way back to the rehearsals', so a style is tried again.
const FORGIVENESS: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// For an opponent who has seen through the others.
    Anywhere,
    /// Each ship where the shots have come late.
    Late,
    /// The same, but the shortest lies in a corner behind the longest. Few placements cross its
    /// cells once that is sunk, so a shooter who counts placements leaves them to the end.
    Sheltered,
}

const STYLES: [Style; 3] = [Style::Anywhere, Style::Late, Style::Sheltered];

pub(crate) fn entry() -> Entry {
    Entry::placer(
        "evasive",
        "where this opponent has looked last, learning through a match",
        |rules, _| Evasive::rehearsed(rules),
    )
}

#[derive(Clone)]
struct Evasive {
    rules: Rules,
    hider: Hider,
    lateness: Lateness,
    habit: Habit,
    games: f32,
    /// The ships that the opponent has sunk as soon as it found them, and all that it has found.
    followed_up: f32,
    found: f32,
    /// The shots that each style has cost in the rehearsals, and lately.
    rehearsed: [f32; STYLES.len()],
    scores: [f32; STYLES.len()],
    style: Style,
}

impl Evasive {
    fn rehearsed(rules: &Rules) -> Result<Evasive, Refusal> {
        let mut evasive = Evasive {
            rules: rules.clone(),
            hider: Hider::new(rules)?,
            lateness: Lateness::new(rules),
            habit: Habit::new(rules, Contact::INDIFFERENT, |_| 1.0),
            games: 0.0,
            followed_up: 1.0,
            found: 1.0,
            rehearsed: [0.0; _],
            scores: [0.0; _],
            style: Style::Anywhere,
        };
        let density = crate::density::entry().prepare("", rules)?;
        let (streams, mut game) = (Streams::new(0, &["evasive"]), Game::new(rules));
        for number in 0..REHEARSALS * STYLES.len() as u64 {
            let mut rng = streams.game(number);
            evasive.style = STYLES[(number / REHEARSALS) as usize];
            game.start(&evasive.place(&mut rng));
            (density.play_solo(&mut game, rng)).map_err(|fault| Refusal::new(fault.to_string()))?;
            let shots = game.view().shots().len() as f32;
            evasive.rehearsed[evasive.style as usize] += shots / REHEARSALS as f32;
            let share = 1.0 / (number + 1).min(REHEARSALS) as f32;
            evasive.watch(&PastGame::of(&game, None), share, 1.0);
        }
        evasive.scores = evasive.rehearsed;
        evasive.choose_style();
        Ok(evasive)
    }

    fn watch(&mut self, game: &PastGame<'_>, share: f32, diligence: f32) {
        self.lateness.watch(game, share, diligence);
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
        let best = (STYLES.into_iter()).max_by(|one, other| score(one).total_cmp(&score(other)));
        self.style = best.unwrap_or(Style::Late);
    }

    /// The shortest ship in a corner, and the longest along it. `None` if there is no room.
    fn sheltered_pair(&self, rng: &mut Rng) -> Option<[Ship; 2]> {
        let (board, lengths) = (self.rules.board(), self.rules.fleet().iter().copied());
        let around = |ship: Ship| ship.cells().flat_map(move |cell| board.neighbours(cell));
        let ward = self.among_best(
            lengths.clone().min()?,
            |it| Reverse(around(it).count()),
            rng,
        )?;
        let shelter = |ship: Ship| {
            let is_legal = !conflict(ship, ward, self.rules.touching());
            is_legal.then(|| around(ward).filter(|&cell| ship.covers(cell)).count())
        };
        Some([ward, self.among_best(lengths.max()?, shelter, rng)?])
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
        let first = match self.style {
            Style::Anywhere => return self.hider.anywhere(rng),
            Style::Sheltered if self.rules.touching() == Touching::Any => self.sheltered_pair(rng),
            Style::Sheltered | Style::Late => None,
        };
        (first.and_then(|first| self.habit.draw(&first, rng)))
            .unwrap_or_else(|| self.hider.hide(&self.habit, rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        for is_followed_up in follow_ups(self.rules.board(), game) {
            self.followed_up += f32::from(is_followed_up);
            self.found += 1.0;
        }
        let diligence = self.followed_up / self.found;
        self.games += 1.0;
        let games = (self.games + WORTH_OF_REHEARSALS) * diligence * diligence;
        self.watch(game, 1.0 / games.clamp(1.0, MEMORY), diligence);
        for (style, score) in STYLES.into_iter().zip(&mut self.scores) {
            *score += match style == self.style {
                true => SCORE_STEP * (full_length(&self.rules, game) - *score),
                false => FORGIVENESS * (self.rehearsed[style as usize] - *score),
            };
        }
        self.choose_style();
    }
}

/// The shots that the fleet took to sink, or a guess at that if the opponent was stopped short.
fn full_length(rules: &Rules, game: &PastGame<'_>) -> f32 {
    let shots = game.shots().iter().filter(|shot| !shot.is_repeat());
    let (fired, hits) = (
        shots.clone().count(),
        shots.filter(|it| it.is_hit()).count(),
    );
    let unhit = (rules.fleet().iter().sum::<usize>().saturating_sub(hits)) as f32;
    let unshot = rules.board().area().saturating_sub(fired) as f32;
    // A good shooter finds the last ship in about a third of what is left.
    fired as f32 + (unshot / 3.0).max(unhit) * unhit / (unhit + 1.0)
}
