//! The independent units of a tournament's pairing: its matches, the layouts that both sides draw
//! from, and its distinct games.

use crate::anytime::Looks;
use crate::design_effect::DesignEffect;
use crate::record::Record;
use crate::units::{LayoutSums, MatchSums, Units};

/// With more distinct games than this, the players are taken to be random and their repeats to be
/// chance.
const MAX_DISTINCT_GAMES: usize = 256;
/// After this many games for each unit, more games would hardly narrow an interval. A layout needs
/// more than a distinct game, since its games differ.
const ENOUGH_PER_DISTINCT_GAME: u64 = 100;
const ENOUGH_PER_LAYOUT: u64 = 1000;

/// One game of a pairing, and the units that it belongs to beside its match.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnitGame {
    /// Whether the pairing's first player won.
    pub has_won: bool,
    /// The indices of the two sides' layouts. They are ignored unless the sides share a list.
    pub layouts: [u64; 2],
    /// A hash of the whole game, if the players might repeat it.
    pub fingerprint: Option<u32>,
}

/// The wins of a pairing's first player, added up by their units.
#[derive(Clone, Debug)]
pub struct DuelUnits {
    matches: Option<MatchSums>,
    /// The record in each game of a match.
    by_place: Vec<Record>,
    pub(crate) layouts: Option<LayoutSums>,
    distinct: DistinctGames,
    games: u64,
}

impl DuelUnits {
    /// No games yet. `units` has layouts only if both sides draw from the same list.
    pub fn new(units: Units) -> DuelUnits {
        DuelUnits {
            matches: (units.match_length > 1).then(|| MatchSums::new(units.match_length)),
            by_place: Vec::new(),
            layouts: units.layouts.map(LayoutSums::new),
            distinct: DistinctGames::default(),
            games: 0,
        }
    }

    /// Counts the next game.
    #[inline]
    pub fn add(&mut self, game: UnitGame) {
        self.games += 1;
        let place = self
            .matches
            .map_or(0, |matches| matches.open_games as usize);
        if place == self.by_place.len() {
            self.by_place.push(Record::default());
        }
        self.by_place[place].wins += u64::from(game.has_won);
        self.by_place[place].losses += u64::from(!game.has_won);

        if let Some(matches) = &mut self.matches {
            matches.add(game.has_won.into());
        }
        if let Some(layouts) = &mut self.layouts {
            layouts.add(&game.layouts, game.has_won.into());
        }
        if let Some(fingerprint) = game.fingerprint {
            self.distinct.add(fingerprint);
        }
    }

    /// The record in each game of a match that has been reached.
    pub fn by_place(&self) -> &[Record] {
        &self.by_place
    }

    /// Whether no match is under way.
    pub fn is_between_matches(&self) -> bool {
        self.matches.is_none_or(|matches| matches.open_games == 0)
    }

    /// The number of games that had a fingerprint, and the distinct fingerprints if they are few.
    pub fn distinct_games(&self) -> Option<(u64, &[u32])> {
        let distinct = &self.distinct;
        distinct
            .are_few()
            .then_some((distinct.games, &distinct.fingerprints))
    }

    /// Whether the pairing has so few units that more games would tell next to nothing.
    pub fn is_exhausted(&self) -> bool {
        let layouts = self.layouts.as_ref().map(|sums| sums.layouts);
        let distinct = &self.distinct;
        let distinct_count = distinct.fingerprints.len() as u64;
        layouts.is_some_and(|count| self.games / ENOUGH_PER_LAYOUT >= count)
            || distinct.are_few() && distinct.games / ENOUGH_PER_DISTINCT_GAME >= distinct_count
    }

    /// The design effect of all of its units. `may_stop` says whether the pairing ends as soon as it
    /// is decided.
    pub fn design_effect(&self, may_stop: bool) -> DesignEffect {
        let effect = match (self.matches, self.layout_effect()) {
            (_, None) => self.match_effect(may_stop),
            (None, Some(layouts)) => layouts,
            (Some(_), Some(layouts)) => self.match_effect(may_stop).crossed_with(layouts),
        };
        effect.at_least(self.repeat_effect())
    }

    /// The design effect of the matches alone.
    pub fn match_effect(&self, may_stop: bool) -> DesignEffect {
        let Some(matches) = self.matches else {
            return DesignEffect::NONE;
        };
        let length = matches.length as f64;
        let wins = matches.whole;
        let spread = wins.mean().zip(wins.variance());
        // With no spread to go by, a whole match is taken to tell no more than one game.
        let Some((mean, variance)) = spread.filter(|&(_, variance)| variance > 0.0) else {
            return DesignEffect::known(length);
        };

        if may_stop && wins.count < Looks::MIN_MATCHES {
            return DesignEffect::known(length);
        }

        // The variance of a match's wins, over that of as many independent games.
        let ratio = variance * length / (mean * (length - mean));
        DesignEffect::estimated(ratio, wins.count, length)
    }

    /// The design effect of the games at one place in the matches. They are from different matches,
    /// but may share layouts or be repeats.
    pub fn place_effect(&self) -> f64 {
        let length = self.matches.map_or(1, |matches| matches.length) as f64;
        let of_layouts = self
            .layout_effect()
            .map_or(1.0, DesignEffect::at_95_percent);
        (1.0 + (of_layouts - 1.0) / length).max(self.repeat_effect() / length)
    }

    /// The design effect of repeated games alone. Repeats agree entirely, so it needs no estimating:
    /// it is the number of times that an average game was played.
    pub(crate) fn repeat_effect(&self) -> f64 {
        if !self.distinct.are_few() {
            return 1.0;
        }
        1.0 + 2.0 * self.distinct.equal_pairs as f64 / self.games as f64
    }

    /// The design effect of the layouts alone.
    pub(crate) fn layout_effect(&self) -> Option<DesignEffect> {
        let sums = self.layouts.as_ref()?;
        let games = self.games as f64;
        let Some(by_layout) = sums.squared_error() else {
            return Some(DesignEffect::known(games.max(1.0)));
        };

        // A duel has two layouts, so the sums by layout hold each game's own variance twice. One is
        // taken out again, as in the dyadic estimate of Fafchamps and Gubert. A clean sweep has no
        // variance, and is treated like a sweep but for one game.
        let by_game = sums.games.sample().squared_error().unwrap_or(0.0);
        let ratio = if by_game > 0.0 {
            by_layout / by_game
        } else {
            2.0
        };
        let max = 1.0 + (games - 1.0) / sums.layouts as f64;
        Some(DesignEffect::estimated(ratio, sums.units(), max).less(1.0))
    }
}

/// How often each distinct game was played, for as long as they are few.
#[derive(Clone, Debug, Default)]
struct DistinctGames {
    games: u64,
    /// In the order in which they first came.
    fingerprints: Vec<u32>,
    counts: Vec<u64>,
    /// The number of ways to pick two games that are the same.
    equal_pairs: u128,
}

impl DistinctGames {
    fn add(&mut self, fingerprint: u32) {
        self.games += 1;
        if self.fingerprints.len() > MAX_DISTINCT_GAMES {
            return;
        }
        match self
            .fingerprints
            .iter()
            .position(|&seen| seen == fingerprint)
        {
            Some(index) => {
                self.equal_pairs += u128::from(self.counts[index]);
                self.counts[index] += 1;
            }
            None => {
                self.fingerprints.push(fingerprint);
                self.counts.push(1);
            }
        }
    }

    fn are_few(&self) -> bool {
        (1..=MAX_DISTINCT_GAMES).contains(&self.fingerprints.len())
    }
}
