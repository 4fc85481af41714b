//! Counts forfeits, and describes the first few of each player and cause.

use std::collections::BTreeMap;
use std::fmt;

use bship_core::{Cause, Keyword};
use serde::{Deserialize, Serialize};

/// How many forfeits of one player and cause are described; the rest are only counted.
pub(crate) const MAX_DESCRIBED: u64 = 3;

/// How a player came to forfeit a game. Its text is safe to print.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forfeit {
    /// Who forfeited.
    pub player: String,
    /// Against whom, in a tournament.
    pub opponent: Option<String>,
    /// The game's number.
    pub game: u64,
    /// `illegal`, `crash`, `timeout` or `protocol`.
    pub cause: &'static str,
    /// What it did, as in "shot B2 twice".
    pub reason: String,
    /// A bot's last exchange and standard error; nothing for a strategy.
    pub evidence: String,
}

impl Forfeit {
    /// Whether it happened in this game between these two players.
    pub(crate) fn is_of_duel(&self, game: u64, labels: [&str; 2]) -> bool {
        let opponent = self.opponent.as_deref();
        self.game == game
            && labels.contains(&self.player.as_str())
            && opponent.is_some_and(|opponent| labels.contains(&opponent))
    }
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} forfeited game {}", self.player, self.game)?;
        if let Some(opponent) = &self.opponent {
            write!(f, " against {opponent}")?;
        }
        write!(f, " ({}): it {}", self.cause, self.reason)
    }
}

/// A player's first forfeit of one cause, as `run.json` holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are those of `Forfeit`")]
pub struct FirstForfeit {
    pub player: String,
    pub cause: String,
    pub game: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    pub reason: String,
}

impl FirstForfeit {
    /// Merges `more` into `firsts`, which is sorted by player and cause and keeps the earliest
    /// forfeit of each.
    pub(crate) fn merge(firsts: &mut Vec<Self>, more: impl IntoIterator<Item = impl Into<Self>>) {
        for new in more {
            let new: FirstForfeit = new.into();
            match firsts.binary_search_by_key(&new.sort_key(), FirstForfeit::sort_key) {
                Ok(index) if new.game < firsts[index].game => firsts[index] = new,
                Ok(_) => {}
                Err(index) => firsts.insert(index, new),
            }
        }
    }

    fn sort_key(&self) -> (&str, &str) {
        (&self.player, &self.cause)
    }
}

impl From<&Forfeit> for FirstForfeit {
    fn from(forfeit: &Forfeit) -> FirstForfeit {
        FirstForfeit {
            player: forfeit.player.clone(),
            cause: forfeit.cause.to_owned(),
            game: forfeit.game,
            opponent: forfeit.opponent.clone(),
            reason: forfeit.reason.clone(),
        }
    }
}

/// Each player's forfeits, by cause.
#[derive(Clone, Debug)]
pub(crate) struct ForfeitCounts(Vec<BTreeMap<&'static str, u64>>);

impl ForfeitCounts {
    pub(crate) fn new(players: usize) -> ForfeitCounts {
        ForfeitCounts(vec![BTreeMap::new(); players])
    }

    #[cold]
    pub(crate) fn add(&mut self, player: usize, cause: Cause) {
        *self.0[player].entry(cause.keyword()).or_default() += 1;
    }

    /// Drops from `coming`, which have not been counted yet, all but the run's first few forfeits
    /// of each player and cause.
    pub(crate) fn keep_first_few(&self, coming: &mut Vec<Forfeit>, labels: &[String]) {
        if coming.is_empty() {
            return;
        }
        let mut counts = self.0.clone();
        coming.retain(|forfeit| {
            let player = labels.iter().position(|label| *label == forfeit.player);
            let count = counts[player.unwrap_or(0)]
                .entry(forfeit.cause)
                .or_default();
            *count += 1;
            *count <= MAX_DESCRIBED
        });
    }

    pub(crate) fn total(&self, player: usize) -> u64 {
        self.0[player].values().sum()
    }

    pub(crate) fn by_cause(&self, player: usize) -> BTreeMap<String, u64> {
        self.0[player]
            .iter()
            .map(|(&cause, &count)| (cause.to_owned(), count))
            .collect()
    }
}
