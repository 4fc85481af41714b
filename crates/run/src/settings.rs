//! What a run was asked to be, as its `run.json` records it.

#![allow(missing_docs, reason = "docs/files.md describes each key")]

use std::fmt::{self, Write};
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use bship_core::{Error, Keyword, LayoutList, Result, Rules, fleet_text, sha256};
use serde::{Deserialize, Serialize};

use crate::MatchLength;

/// The most strategies or players in a run.
pub const MAX_PLAYERS: usize = 64;
/// The most games for a strategy or a pairing.
pub const MAX_GAMES: u64 = 1_000_000_000_000;

pub fn check_player_count(count: usize) -> Result<()> {
    if count > MAX_PLAYERS {
        let problem = format!("a run takes at most {MAX_PLAYERS} players, not {count}");
        return Err(Error::input(problem + "; split it into several"));
    }
    Ok(())
}

/// A JSON string, since it can pass 2^53.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Seed(pub u64);

impl TryFrom<String> for Seed {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Seed, Self::Error> {
        text.parse().map(Seed)
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> String {
        seed.0.to_string()
    }
}

/// Block `index` of `count`, from 1, written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub const MOST: u32 = 1_000_000;

    pub fn index(self) -> u32 {
        self.index
    }

    pub fn count(self) -> u32 {
        self.count
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let read = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1 <= index && index <= count && count <= Shard::MOST).then_some(Shard { index, count })
        };
        read().ok_or_else(|| {
            format!(
                "write I/N, with I from 1 to N and N at most {}, as in 2/8",
                Shard::MOST
            )
        })
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

/// The flag and value of each rule that is in force.
pub fn rule_flags(rules: &Rules) -> Vec<(&'static str, String)> {
    let always = [
        ("board", rules.board().to_string()),
        ("fleet", fleet_text(rules.fleet())),
        ("touching", rules.touching().keyword().into()),
        ("reveal", rules.reveal().keyword().into()),
        ("turns", rules.turns().keyword().into()),
    ];
    always.into_iter().chain(rules.variations()).collect()
}

/// The rules as keys. They are checked once, as the file is read.
mod rule_keys {
    use bship_core::{Keyword, Repeats, Result, Rules, Setup, parse_board};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Keys {
        board: String,
        fleet: Vec<usize>,
        touching: String,
        reveal: String,
        turns: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        salvo: Option<usize>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        repeats: Option<String>,
    }

    impl Keys {
        fn check(self) -> Result<Rules> {
            let setup = Setup {
                board: parse_board(&self.board)?,
                fleet: self.fleet,
                touching: Keyword::from_keyword(&self.touching)?,
                reveal: Keyword::from_keyword(&self.reveal)?,
                turns: Keyword::from_keyword(&self.turns)?,
                salvo: self.salvo,
                repeats: (self.repeats.as_deref())
                    .map_or(Ok(Repeats::Forfeit), Keyword::from_keyword)?,
            };
            Ok(setup.check()?)
        }
    }

    pub(super) fn serialize<S: Serializer>(
        rules: &(impl Clone + Into<Option<Rules>>),
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let keys = rules.clone().into().map(|rules: Rules| Keys {
            board: rules.board().to_string(),
            fleet: rules.fleet().to_vec(),
            touching: rules.touching().keyword().into(),
            reveal: rules.reveal().keyword().into(),
            turns: rules.turns().keyword().into(),
            salvo: rules.salvo(),
            repeats: (rules.repeats() != Repeats::Forfeit)
                .then(|| rules.repeats().keyword().into()),
        });
        keys.serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Rules, D::Error> {
        Keys::deserialize(from)?.check().map_err(Error::custom)
    }

    pub(super) fn if_any<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Rules>, D::Error> {
        let keys = Option::<Keys>::deserialize(from)?;
        keys.map(Keys::check).transpose().map_err(Error::custom)
    }
}

/// The layouts file that a run played. A benchmark's folder keeps it as `layouts.txt`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayoutsSettings {
    pub count: u64,
    /// Of [`text`](Self::text), so it does not depend on how the layouts were saved.
    pub sha256: String,
    /// The layouts themselves, unless the run was read without them.
    #[serde(skip)]
    pub list: Option<Arc<LayoutList>>,
}

impl LayoutsSettings {
    pub fn of(list: LayoutList) -> LayoutsSettings {
        LayoutsSettings {
            count: list.count() as u64,
            sha256: sha256(LayoutsSettings::text(&list).as_bytes()),
            list: Some(Arc::new(list)),
        }
    }

    /// The layouts in their main notation, one to a line.
    pub fn text(list: &LayoutList) -> String {
        list.iter().fold(String::new(), |mut text, layout| {
            let _ = writeln!(text, "{layout}");
            text
        })
    }
}

/// A command as it was given. It is shown and compared, and never run from here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandSettings {
    pub command: Vec<String>,
    /// Where it ran, if a config gave it.
    pub folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotSettings {
    pub name: String,
    #[serde(flatten)]
    pub program: CommandSettings,
    /// A hash of the files that its command names, or in a contest of its whole entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
}

impl BotSettings {
    /// A run that goes on keeps the hashes of the files that played its first games.
    pub(crate) fn inherit(bots: &mut [BotSettings], earlier: &[BotSettings]) {
        for bot in bots {
            let then = earlier.iter().find(|it| it.name == bot.name);
            bot.files = then.and_then(|it| it.files.clone()).or(bot.files.take());
        }
    }
}

/// What the bots were held to. A key is written only when it is on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Confinement {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sandbox: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sandbox_read: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchmarkSettings {
    pub strategies: Vec<String>,
    /// Of the whole run, in a shard too; the cap with `until_decided`.
    pub games: u64,
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub matches: Option<MatchLength>,
    pub seed: Seed,
    #[serde(flatten, with = "rule_keys")]
    pub rules: Rules,
    /// Absent when the layouts came from a file.
    pub placement: Option<String>,
    pub placement_revision: Option<u32>,
    pub layouts: Option<LayoutsSettings>,
    pub record: bool,
    pub until_decided: bool,
    /// Only with `until_decided`.
    pub margin: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub luck_adjusted: bool,
    /// Only with `luck_adjusted`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck_revision: Option<u32>,
    /// Whether the luck was added to a run that its plain figures had already decided.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped_by_plain: bool,
    pub shard: Option<Shard>,
    pub bots: Vec<BotSettings>,
    /// Only with bots.
    pub start_timeout: Option<String>,
    pub move_timeout: Option<String>,
    #[serde(flatten)]
    pub confinement: Confinement,
    /// The user's own program that made the run, if it had entries of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
}

impl BenchmarkSettings {
    /// 1 in a run without matches.
    pub fn games_in_match(&self) -> u64 {
        self.matches.map_or(1, MatchLength::get)
    }

    /// The numbers of the games that this folder is to hold. A shard has whole matches.
    pub fn game_numbers(&self) -> Range<u64> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let length = self.games_in_match();
        let first_after = |blocks: u32| {
            let matches = u128::from(self.games / length) * u128::from(blocks) / u128::from(count);
            (matches as u64 * length).saturating_add(1)
        };
        first_after(index - 1)..first_after(index)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TournamentSettings {
    /// `battleship`, `tic-tac-toe` or `referee`.
    pub arena: String,
    /// Labels, with `#2` on a repeated one.
    pub players: Vec<String>,
    pub gauntlet: Option<String>,
    /// For each pairing.
    pub games: u64,
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub matches: Option<MatchLength>,
    pub seed: Seed,
    /// Only in Battleship.
    #[serde(flatten, serialize_with = "rule_keys::serialize")]
    #[serde(deserialize_with = "rule_keys::if_any")]
    pub rules: Option<Rules>,
    /// For the players that name no placement; absent when their layouts come from a file.
    pub placement: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layouts: Option<LayoutsSettings>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub record: bool,
    /// With `--until-decided`, in points of the win percent. The games are then a cap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retire_after: Option<u64>,
    /// In a contest, the folder of its entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<String>,
    pub bots: Vec<BotSettings>,
    pub start_timeout: Option<String>,
    pub move_timeout: Option<String>,
    #[serde(flatten)]
    pub confinement: Confinement,
    pub referee: Option<CommandSettings>,
    pub match_timeout: Option<String>,
    /// The user's own program that made the run, if it had entries of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
}

impl TournamentSettings {
    /// 1 in a run without matches.
    pub fn games_in_match(&self) -> u64 {
        self.matches.map_or(1, MatchLength::get)
    }

    /// Whether some or all duels are kept shot by shot.
    pub fn has_records(&self) -> bool {
        self.record || self.contest.is_some()
    }

    /// The hash of a player's entry, if it is one in a contest.
    pub fn entry_hash(&self, label: &str) -> Option<&str> {
        let name = without_number(label).split('@').next()?;
        let bot = self.bots.iter().find(|bot| bot.name == name)?;
        self.contest.as_ref().and(bot.files.as_deref())
    }
}

/// `random` for `random#2`.
pub fn without_number(label: &str) -> &str {
    label.split_once('#').map_or(label, |(name, _)| name)
}
