//! A tournament's figures, as `run.json`, the CSV files and `records.jsonl` hold them.

#![allow(
    missing_docs,
    reason = "each field is the column or key that docs/files.md describes"
)]

use std::collections::BTreeMap;

use bship_core::PlayerSpec;
use bship_core::{Catalog, Cause, Keyword, Role};
use bship_stats::Record;
use serde::{Deserialize, Serialize};

use crate::{
    FirstForfeit, Forfeit, LayoutsSettings, LearningPoint, Timing, TournamentSettings, Verdict,
};

/// The `run.json` of a tournament, in any arena.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentRun {
    pub format: u32,
    pub version: String,
    pub complete: bool,
    /// Absent if version 0.1.1 or an earlier one began the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring_revision: Option<u32>,
    pub settings: TournamentSettings,
    /// In the order given.
    pub players: Vec<PlayerInfo>,
    /// The players that have played, by rank.
    pub standings: Vec<Standing>,
    /// A row for each ordered pair that met.
    pub pairings: Vec<Pairing>,
    pub failed: Vec<FailedPairing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeated: Vec<RepeatedGames>,
    /// In the order in which they were retired. The standings leave out all of their games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retired: Vec<Retired>,
    /// Only in matches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learning: Vec<LearningPoint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_forfeits: Vec<FirstForfeit>,
    pub timing: Timing,
}

impl TournamentRun {
    /// See [`Run::catalog_for_replay`](crate::Run::catalog_for_replay).
    pub fn catalog_for_replay(&self, today: &Catalog) -> Catalog {
        let mut catalog = today.clone();
        for (role, name, revision) in self.players.iter().flat_map(PlayerInfo::entries) {
            if let Some(revision) = revision {
                catalog.recall(role, &name, revision);
            }
        }
        catalog
    }
}

/// What tells one version of a player from another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub player: String,
    /// A bot or a referee's player has none.
    pub revision: Option<u32>,
    /// Every option's value, given or default. The first release did not record them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    /// In Battleship: how its fleet is hidden, unless it is a bot that does so itself.
    pub placement: Option<String>,
    pub placement_revision: Option<u32>,
    /// If its placement is a layouts file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layouts: Option<LayoutsSettings>,
}

impl PlayerInfo {
    /// Its shooter and any placer, each as the catalog names it and with its revision.
    #[doc(hidden)]
    pub fn entries(&self) -> impl Iterator<Item = (Role, String, Option<u32>)> {
        let shooter = PlayerSpec::parse(&self.player).shooter;
        let placement = self.placement.clone();
        let placer = placement.map(|name| (Role::Placer, name, self.placement_revision));
        std::iter::once((Role::Strategy, shooter, self.revision)).chain(placer)
    }
}

/// A row of `standings.csv`, and the player's forfeits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    pub rank: usize,
    pub player: String,
    pub games: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub score_percent: f64,
    pub rating: Option<f64>,
    pub rating_low: Option<f64>,
    pub rating_high: Option<f64>,
    pub forfeits: u64,
    /// Only the causes that occurred.
    pub forfeits_by_cause: BTreeMap<String, u64>,
}

/// A row of `pairings.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pairing {
    pub player: String,
    pub opponent: String,
    pub games: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// The player's own forfeits, which are among its losses.
    pub forfeits: u64,
    pub score: f64,
    pub opponent_score: f64,
    pub score_percent: f64,
    pub win_percent: f64,
    pub win_low: f64,
    pub win_high: f64,
    /// The p-value against even chances, after Holm's adjustment over all pairings.
    #[serde(default = "not_yet_judged")]
    pub p_holm: f64,
    /// What the games show of the player against the opponent.
    #[serde(default = "undecided")]
    pub verdict: Verdict,
}

/// Earlier releases wrote no p-values and no verdicts. See [`Run::correct_old_figures`](crate::Run).
fn not_yet_judged() -> f64 {
    f64::NAN
}

fn undecided() -> Verdict {
    Verdict::Undecided
}

impl Pairing {
    pub(super) fn record(&self) -> Record {
        Record {
            wins: self.wins,
            losses: self.losses,
            draws: self.draws,
        }
    }
}

/// A pairing for which the referee gave no result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedPairing {
    pub player: String,
    pub opponent: String,
    /// The reason may have several lines.
    pub reason: String,
}

/// A pairing of two bots that played the same few games again and again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepeatedGames {
    pub player: String,
    pub opponent: String,
    /// The games that were looked at.
    pub games: u64,
    /// A hash of each distinct game's fleets and shots.
    pub fingerprints: Vec<u32>,
}

/// A player that was taken out of the tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retired {
    pub player: String,
    /// A phrase that follows its name, as in "forfeited 5 games in a row by timeout or crash".
    pub reason: String,
}

/// A line of a tournament's `records.jsonl`. Each pair of lists has the player's first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelRecord {
    pub game: u64,
    pub player: String,
    pub opponent: String,
    pub winner: String,
    /// Each side's own fleet. Both are empty if the game ended before both were hidden.
    pub layouts: [Vec<String>; 2],
    /// The answered shots that each side fired.
    pub shots: [Vec<String>; 2],
    /// The cause, if the loser forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The loser's last exchange and standard error, if it is a bot that forfeited.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub evidence: String,
}

impl DuelRecord {
    /// The side that did not win.
    pub fn loser(&self) -> &str {
        if self.winner == self.player {
            &self.opponent
        } else {
            &self.player
        }
    }

    /// How the loser came to forfeit, if it did.
    pub fn to_forfeit(&self) -> Option<Forfeit> {
        let cause = Cause::from_keyword(self.forfeit.as_ref()?).ok()?;
        Some(Forfeit {
            cause: cause.keyword(),
            player: without_control_codes(self.loser()),
            opponent: Some(without_control_codes(&self.winner)),
            game: self.game,
            reason: without_control_codes(&self.reason),
            evidence: without_control_codes(&self.evidence),
        })
    }
}

/// Makes text from a file safe to print, and keeps its line breaks.
fn without_control_codes(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && letter != '\n',
        "\u{fffd}",
    )
}
