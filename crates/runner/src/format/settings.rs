use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use bship_core::{Keyword, RuleSet, Rules, Setup, fleet_text, parse_board};
use serde::{Deserialize, Serialize};

use super::shell_line;
use crate::error::{Error, Result};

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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesSettings {
    pub board: String,
    pub fleet: Vec<usize>,
    pub touching: String,
    pub reveal: String,
    pub turns: String,
}

impl RulesSettings {
    pub fn of(rules: &Rules) -> RulesSettings {
        RulesSettings {
            board: rules.board().to_string(),
            fleet: rules.fleet().to_vec(),
            touching: rules.touching().keyword().into(),
            reveal: rules.reveal().keyword().into(),
            turns: rules.turns().keyword().into(),
        }
    }

    pub fn check(&self) -> Result<Rules> {
        let setup = Setup {
            board: parse_board(&self.board).map_err(Error::input)?,
            fleet: self.fleet.clone(),
            touching: Keyword::from_keyword(&self.touching).map_err(Error::input)?,
            reveal: Keyword::from_keyword(&self.reveal).map_err(Error::input)?,
            turns: Keyword::from_keyword(&self.turns).map_err(Error::input)?,
        };
        setup.check().map_err(Error::input)
    }

    /// Each flag's name and value.
    pub fn flags(&self) -> [(&'static str, String); 5] {
        [
            ("board", self.board.clone()),
            ("fleet", fleet_text(&self.fleet)),
            ("touching", self.touching.clone()),
            ("reveal", self.reveal.clone()),
            ("turns", self.turns.clone()),
        ]
    }
}

/// The layouts file that a run played, which its folder keeps as `layouts.txt`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayoutsSettings {
    pub count: u64,
    /// Of the layouts in their main notation, so it does not depend on how they were saved.
    pub sha256: String,
}

/// A command as it was given. It is shown and compared, and never run from here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandSettings {
    pub command: Vec<String>,
    /// Where it ran, if a config gave it.
    pub folder: Option<String>,
}

impl CommandSettings {
    /// As a flag's value. No flag names a folder, so `env` changes to it.
    fn line(&self) -> String {
        let moved = (self.folder.iter()).flat_map(|folder| ["env", "-C", folder].map(String::from));
        shell_line(&moved.chain(self.command.clone()).collect::<Vec<_>>())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotSettings {
    pub name: String,
    #[serde(flatten)]
    pub program: CommandSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchmarkSettings {
    pub strategies: Vec<String>,
    /// Of the whole run, in a shard too; the cap with `until_decided`.
    pub games: u64,
    pub seed: Seed,
    #[serde(flatten)]
    pub rules: RulesSettings,
    /// Absent when the layouts came from a file.
    pub placement: Option<String>,
    pub placement_revision: Option<u32>,
    pub layouts: Option<LayoutsSettings>,
    pub record: bool,
    pub until_decided: bool,
    /// Only with `until_decided`.
    pub margin: Option<f64>,
    pub shard: Option<Shard>,
    pub bots: Vec<BotSettings>,
    /// Only with bots.
    pub start_timeout: Option<String>,
    pub move_timeout: Option<String>,
}

impl BenchmarkSettings {
    /// The numbers of the games that this folder is to hold.
    pub fn game_numbers(&self) -> Range<u64> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let first_after = |blocks: u32| {
            let games = u128::from(self.games) * u128::from(blocks) / u128::from(count);
            (games as u64).saturating_add(1)
        };
        first_after(index - 1)..first_after(index)
    }

    /// The flags that bring this player in again, if it is a bot.
    pub(crate) fn bot_arguments(&self, label: &str) -> Vec<String> {
        let mut line = Arguments::default();
        if let Some(bot) = self.bots.iter().find(|bot| bot.name == label) {
            line.bots(
                std::slice::from_ref(bot),
                &self.start_timeout,
                &self.move_timeout,
            );
        }
        line.0
    }

    pub(super) fn arguments(&self) -> Vec<String> {
        let mut line = Arguments::default();
        line.value("strategies", Some(self.strategies.join(",")));
        line.value("games", Some(self.games));
        line.value("seed", Some(self.seed.0));
        line.rules(Some(&self.rules), self.placement.as_deref());
        line.value("layouts", self.layouts.as_ref().map(|_| "layouts.txt"));
        line.switch("record", self.record);
        line.switch("until-decided", self.until_decided);
        line.value("margin", self.margin);
        line.value("shard", self.shard);
        line.bots(&self.bots, &self.start_timeout, &self.move_timeout);
        line.0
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
    pub seed: Seed,
    /// Only in Battleship.
    #[serde(flatten)]
    pub rules: Option<RulesSettings>,
    /// For the players that name no placement.
    pub placement: Option<String>,
    pub bots: Vec<BotSettings>,
    pub start_timeout: Option<String>,
    pub move_timeout: Option<String>,
    pub referee: Option<CommandSettings>,
    pub match_timeout: Option<String>,
}

impl TournamentSettings {
    pub(super) fn arguments(&self) -> Vec<String> {
        let mut line = Arguments(vec!["tournament".into()]);
        let as_given: Vec<_> = self
            .players
            .iter()
            .map(|label| without_number(label))
            .collect();
        line.value("players", Some(as_given.join(",")));
        line.value("gauntlet", self.gauntlet.as_ref());
        line.value("games", Some(self.games));
        line.value("seed", Some(self.seed.0));
        let own_arena = self.rules.is_none() && self.referee.is_none();
        line.value("arena", own_arena.then_some(&self.arena));
        line.rules(self.rules.as_ref(), self.placement.as_deref());
        line.bots(&self.bots, &self.start_timeout, &self.move_timeout);
        line.value("referee", self.referee.as_ref().map(CommandSettings::line));
        line.value("match-timeout", self.match_timeout.as_ref());
        line.0
    }
}

/// `random` for `random#2`.
pub(crate) fn without_number(label: &str) -> &str {
    label.split_once('#').map_or(label, |(name, _)| name)
}

#[derive(Default)]
struct Arguments(Vec<String>);

impl Arguments {
    fn switch(&mut self, flag: &str, on: bool) {
        self.0.extend(on.then(|| format!("--{flag}")));
    }

    fn value(&mut self, flag: &str, value: Option<impl fmt::Display>) {
        self.switch(flag, value.is_some());
        self.0.extend(value.map(|value| value.to_string()));
    }

    /// Only what differs from the defaults.
    fn rules(&mut self, rules: Option<&RulesSettings>, placement: Option<&str>) {
        let classic = RulesSettings::of(&RuleSet::Classic.rules()).flags();
        for flag in rules.into_iter().flat_map(RulesSettings::flags) {
            self.value(flag.0, (!classic.contains(&flag)).then_some(&flag.1));
        }
        self.value(
            "placement",
            placement.filter(|&placement| placement != "uniform"),
        );
    }

    fn bots(&mut self, bots: &[BotSettings], start: &Option<String>, answer: &Option<String>) {
        for bot in bots {
            self.value("bot", Some(format!("{}={}", bot.name, bot.program.line())));
        }
        self.value("start-timeout", start.as_ref());
        self.value("move-timeout", answer.as_ref());
    }
}
