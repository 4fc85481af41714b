//! Independent units: what an interval counts.
//!
//! Games depend on each other if they belong to the same match or were played on the same layout.
//! Such a group is one *unit* (a cluster, in the literature), and a game that shares nothing is a
//! unit by itself. An error comes from how the units' sums vary, with one degree of freedom less than
//! there are units. A benchmark's means take that error directly. A tournament's wins take it as a
//! [`DesignEffect`](crate::DesignEffect).

use crate::difference::{Difference, unpaired};
use crate::histogram::Histogram;
use crate::moments::{Moments, RepeatedLayouts, Sample};

/// A longer file's layouts are dealt into this many groups, which bounds memory. Groups of
/// independent units are independent too, and this many give the error to within a few percent.
const MAX_LAYOUT_GROUPS: u64 = 256;

/// How a benchmark's games fall into units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Units {
    /// The games in each match; 1 in a run without matches.
    pub match_length: u64,
    /// The number of layouts, if the games go through a list of them in turn.
    pub layouts: Option<u64>,
}

/// The shots of consecutive matches, or the differences of two strategies' shots. A match counts
/// once it is whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchSums {
    pub(crate) length: u64,
    /// The games of the match that is not yet whole.
    pub(crate) open_games: u64,
    open_sum: i64,
    /// The sums of the whole matches.
    pub(crate) whole: Moments,
}

impl MatchSums {
    /// No games yet, in matches of this many.
    pub fn new(length: u64) -> MatchSums {
        MatchSums {
            length,
            open_games: 0,
            open_sum: 0,
            whole: Moments::default(),
        }
    }

    /// Counts the next game.
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.open_games += 1;
        self.open_sum += value;
        if self.open_games == self.length {
            self.whole.add(self.open_sum, 1);
            self.open_games = 0;
            self.open_sum = 0;
        }
    }

    /// The mean of a game, with its t interval and its test against 0.
    pub fn mean(&self) -> Difference {
        Difference::of(self.sample())
    }

    /// This mean less that of other games, by Welch's test.
    pub fn unpaired(&self, other: &MatchSums) -> Difference {
        unpaired(self.sample(), other.sample())
    }

    pub(crate) fn sample(&self) -> Sample {
        self.whole.sample().per_game(self.length)
    }
}

/// Plain games, each a match of one.
impl From<&Histogram> for MatchSums {
    fn from(games: &Histogram) -> MatchSums {
        MatchSums {
            whole: games.moments(),
            ..MatchSums::new(1)
        }
    }
}

/// The values of some games, added up by the layouts that they were played on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LayoutSums {
    /// The number of layouts in the list.
    pub(crate) layouts: u64,
    /// Each game once, however many layouts it had.
    pub(crate) games: Moments,
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Group {
    games: u64,
    sum: i64,
}

impl LayoutSums {
    pub(crate) fn new(layouts: u64) -> LayoutSums {
        let layouts = layouts.max(1);
        LayoutSums {
            layouts,
            games: Moments::default(),
            groups: vec![Group::default(); layouts.min(MAX_LAYOUT_GROUPS) as usize],
        }
    }

    /// Counts a game with the indices of its layouts: one in a solo game, and two in a duel.
    #[inline]
    pub(crate) fn add(&mut self, layouts: &[u64], value: i64) {
        self.games.add(value, 1);
        for layout in layouts {
            let group = &mut self.groups[(layout % MAX_LAYOUT_GROUPS) as usize];
            group.games += 1;
            group.sum += value;
        }
    }

    /// The number of groups that have a game.
    pub(crate) fn units(&self) -> u64 {
        self.groups.iter().filter(|group| group.games > 0).count() as u64
    }

    /// For each group, its sum less what the mean would give it.
    ///
    /// The mean is drawn towards each group by that group's share of the games, so the residuals are
    /// scaled up to make good the loss (Bell and McCaffrey's CR2). For equal groups, this is the
    /// usual division by one less than their number.
    pub(crate) fn residuals(&self) -> impl Iterator<Item = f64> {
        let games = self.games;
        let memberships: u64 = self.groups.iter().map(|group| group.games).sum();
        self.groups.iter().map(move |group| {
            if group.games == memberships {
                return 0.0;
            }
            // Integers keep a residual of 0 exact.
            let scaled = i128::from(group.sum) * i128::from(games.count)
                - games.sum * i128::from(group.games);
            let share_of_others = (memberships - group.games) as f64 / memberships as f64;
            scaled as f64 / games.count as f64 / share_of_others.sqrt()
        })
    }

    /// The variance of the mean, with the groups as its units.
    pub(crate) fn squared_error(&self) -> Option<f64> {
        if self.units() < 2 {
            return None;
        }
        let squares: f64 = self.residuals().map(|residual| residual * residual).sum();
        let games = self.games.count as f64;
        Some(squares / (games * games))
    }
}

/// One strategy's shots in a benchmark, or the differences of two strategies' shots, added up by
/// their units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitSums {
    pub(crate) matches: MatchSums,
    layouts: Option<LayoutSums>,
}

impl UnitSums {
    /// No games yet.
    pub fn new(units: Units) -> UnitSums {
        UnitSums {
            matches: MatchSums::new(units.match_length),
            layouts: units.layouts.map(LayoutSums::new),
        }
    }

    /// Counts the next game. The games must be consecutive, but may start anywhere in the list of
    /// layouts.
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.matches.add(value);
        if let Some(sums) = &mut self.layouts {
            sums.add(&[sums.games.count % sums.layouts], value);
        }
    }

    /// The mean of a game, with its t interval and its test against 0.
    pub fn mean(&self) -> Difference {
        Difference::of(self.sample())
    }

    /// This mean less that of other games, by Welch's test.
    pub fn unpaired(&self, other: &UnitSums) -> Difference {
        unpaired(self.sample(), other.sample())
    }

    /// The sums by layout, once some layout has been played twice.
    pub(crate) fn repeated_layouts(&self) -> Option<&LayoutSums> {
        self.layouts
            .as_ref()
            .filter(|sums| sums.games.count > sums.layouts)
    }

    pub(crate) fn sample(&self) -> Sample {
        let by_match = self.matches.sample();
        let Some(layouts) = self.repeated_layouts() else {
            return by_match;
        };
        let squared_error = self.squared_error_with(layouts);
        Sample {
            variance: squared_error.map(|squared| squared * by_match.count as f64),
            repeated_layouts: Some(RepeatedLayouts {
                count: layouts.units(),
                plain_variance: by_match.variance.unwrap_or(0.0),
            }),
            ..by_match
        }
    }

    fn squared_error_with(&self, layouts: &LayoutSums) -> Option<f64> {
        let by_layout = layouts.squared_error()?;
        if self.matches.length == 1 {
            return Some(by_layout);
        }
        // Matches and layouts cut across each other, and both hold each game's own variance. This is
        // the two-way estimate of Cameron, Gelbach and Miller.
        let by_match = self.matches.sample().squared_error()?;
        let by_game = layouts.games.sample().squared_error()?;
        Some(
            (by_match + by_layout - by_game)
                .max(by_match)
                .max(by_layout),
        )
    }
}

/// Games that are each a unit.
impl From<&Histogram> for UnitSums {
    fn from(games: &Histogram) -> UnitSums {
        UnitSums {
            matches: games.into(),
            layouts: None,
        }
    }
}
