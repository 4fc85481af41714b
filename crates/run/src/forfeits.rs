use std::collections::BTreeMap;
use std::fmt;

use bship_core::{Cause, Keyword};
use serde::{Deserialize, Serialize};

/// How many forfeits of one player and cause are described; the rest are only counted.
const DESCRIBED_OF_EACH: u64 = 3;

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

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} forfeited game {}", self.player, self.game)?;
        (self.opponent.iter()).try_for_each(|opponent| write!(f, " against {opponent}"))?;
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
    /// Adds these to a sorted list, which keeps the earliest of each player and cause.
    pub(crate) fn keep(firsts: &mut Vec<Self>, more: impl IntoIterator<Item = impl Into<Self>>) {
        for new in more.into_iter().map(Into::into) {
            let order = |it: &Self| (&it.player, &it.cause).cmp(&(&new.player, &new.cause));
            match firsts.binary_search_by(order) {
                Ok(at) if new.game < firsts[at].game => firsts[at] = new,
                Ok(_) => {}
                Err(at) => firsts.insert(at, new),
            }
        }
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

    /// Of the forfeits that are about to be counted, leaves those that are worth describing.
    pub(crate) fn thin(&self, coming: &mut Vec<Forfeit>, labels: &[String]) {
        let mut counts = None;
        coming.retain(|forfeit| {
            let player = labels.iter().position(|label| *label == forfeit.player);
            let counts = &mut counts.get_or_insert_with(|| self.0.clone())[player.unwrap_or(0)];
            let count = counts.entry(forfeit.cause).or_default();
            *count += 1;
            *count <= DESCRIBED_OF_EACH
        });
    }

    pub(crate) fn total(&self, player: usize) -> u64 {
        self.0[player].values().sum()
    }

    pub(crate) fn by_cause(&self, player: usize) -> BTreeMap<String, u64> {
        let counts = self.0[player].iter();
        (counts.map(|(&cause, &count)| (cause.to_owned(), count))).collect()
    }
}
