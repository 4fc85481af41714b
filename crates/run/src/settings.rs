//! The list of a run's settings, as they are asked for and as they are stored.
//!
//! ```text
//! flags, config ─┐                          ┌─ BenchmarkSettings ─┐           ┌─ repeat command
//! Rust builder  ─┼─ RunSpec ── + Resolved ──┤                     ├─ RunSpec ─┤
//! Python        ─┘                          └─ TournamentSettings ┘           └─ the page's list
//! ```
//!
//! A [`RunSpec`] may leave anything out. The two stored structs have every default filled in. They
//! are the schema of `run.json`, and resuming compares them key by key.
//!
//! A new setting is a field of the spec and of the stored struct, copied in `new` and in `spec`.

#![allow(missing_docs, reason = "docs/files.md describes each stored key")]

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use bship_core::{DEFAULT_PLACER, Keyword, PlayerSpec, RandomPlacement, Rules};
use serde::{Deserialize, Serialize};

use crate::{
    Arena, BotSettings, BotSpec, CommandSettings, Confinement, KeptShots, LayoutsSettings,
    MatchLength, PlayerVersions, Seed, SeedChoice, Shard, Timeout, rule_keys,
};

/// Where the command puts a run that was given no folder.
pub const DEFAULT_PARENT: &str = "results";
/// The name of a run folder's copy of its layouts file.
const LAYOUTS_COPY: &str = "layouts.txt";

/// A benchmark or a tournament, as it was asked for. Each key is the flag of that name, and the
/// fields are in the order of the repeat command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunSpec {
    /// Who plays beside the bots, as typed. A benchmark calls them its strategies.
    pub players: Option<Vec<String>>,
    /// The one player that meets all the others, who then do not meet each other.
    pub gauntlet: Option<String>,
    /// In a contest, about how many others each player meets.
    pub opponents: Option<u64>,
    /// The games for each strategy or pairing. With `until_decided` it is a cap.
    pub games: Option<u64>,
    /// The games in each match, through which players and placers keep their memory.
    #[serde(rename = "match")]
    pub matches: Option<u64>,
    pub seed: Option<SeedChoice>,
    pub arena: Option<Arena>,
    #[serde(flatten, with = "rule_keys::optional")]
    pub rules: Option<Rules>,
    /// A placer's label, or the path of a layouts file.
    pub placement: Option<String>,
    pub layouts: Option<PathBuf>,
    /// Whether to keep every shot.
    pub record: bool,
    /// Whether to keep no shots, not even those of bots and Python players.
    pub no_record: bool,
    pub until_decided: bool,
    /// The difference that does not matter: in shots, or in points of a win percent.
    pub margin: Option<f64>,
    pub luck_adjusted: bool,
    pub shard: Option<Shard>,
    /// The timeouts or crashes in a row that retire a player.
    pub retire_after: Option<u64>,
    #[serde(flatten)]
    pub bots: BotSpec,
    pub referee: Option<CommandSettings>,
    /// The referee's time for one pairing.
    pub match_timeout: Option<Timeout>,

    // The rest is not stored.
    /// What a cell's letter means in a layouts file: `columns` or `rows`.
    pub letters: Option<String>,
    /// Where the layouts files are that a config names as placers. Their labels stay as typed.
    #[serde(skip)]
    pub fleet_files: BTreeMap<PathBuf, PathBuf>,
    pub threads: Option<usize>,
    pub out: Option<PathBuf>,
    pub force: bool,
    pub resume: bool,
    /// Whether to resume although a player has changed.
    pub assume_unchanged: bool,
}

impl RunSpec {
    /// The rules that were given, or else the classic ones.
    pub fn rules(&self) -> Rules {
        self.rules.clone().unwrap_or_else(Rules::classic)
    }

    /// The placement that was given, or else the default placer.
    pub fn placement(&self) -> &str {
        self.placement.as_deref().unwrap_or(DEFAULT_PLACER)
    }

    /// The game of a tournament.
    pub fn arena(&self) -> Arena {
        if self.referee.is_some() {
            return Arena::Referee;
        }
        self.arena.unwrap_or_default()
    }
}

/// What planning a run has worked out from its spec: defaults, labels, revisions and hashes.
#[derive(Debug, Default)]
pub struct Resolved {
    pub labels: Vec<String>,
    pub gauntlet: Option<String>,
    pub games: u64,
    pub matches: Option<MatchLength>,
    pub seed: u64,
    pub margin: Option<f64>,
    pub placement: Option<String>,
    pub placement_revision: Option<u32>,
    pub layouts: Option<LayoutsSettings>,
    /// The bots with their hashes, and the limits in force. It is empty in a run without bots.
    pub bots: BotSpec,
    pub match_timeout: Option<Timeout>,
    pub contest: Option<String>,
    pub versions: PlayerVersions,
    /// The players whose shots are kept without `record`.
    pub recorded: Vec<String>,
    pub program: Option<String>,
}

/// A benchmark's settings in `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchmarkSettings {
    pub strategies: Vec<String>,
    /// The games of the whole run, in a shard too. With `until_decided` it is the cap.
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
    /// Only without `record`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept_shots: Option<KeptShots>,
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
    /// The two timeouts are present only with bots.
    pub start_timeout: Option<String>,
    pub move_timeout: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_timeout: Option<String>,
    #[serde(flatten)]
    pub confinement: Confinement,
    #[serde(flatten)]
    pub versions: PlayerVersions,
    /// The user's own program that made the run, if it had entries of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
}

impl BenchmarkSettings {
    pub fn new(spec: &RunSpec, resolved: Resolved) -> BenchmarkSettings {
        BenchmarkSettings {
            strategies: resolved.labels,
            games: resolved.games,
            matches: resolved.matches,
            seed: Seed(resolved.seed),
            rules: spec.rules(),
            placement: resolved.placement,
            placement_revision: resolved.placement_revision,
            layouts: resolved.layouts,
            record: spec.record,
            kept_shots: KeptShots::new(resolved.recorded, &spec.rules()),
            until_decided: spec.until_decided,
            margin: resolved.margin,
            luck_adjusted: spec.luck_adjusted,
            luck_revision: None,
            stopped_by_plain: false,
            shard: spec.shard,
            start_timeout: resolved.bots.start_timeout.map(|time| time.to_string()),
            move_timeout: resolved.bots.move_timeout.map(|time| time.to_string()),
            game_timeout: resolved.bots.game_timeout.map(|time| time.to_string()),
            confinement: resolved.bots.confinement(),
            bots: resolved.bots.commands,
            versions: resolved.versions,
            program: resolved.program,
        }
    }

    /// The spec that plays this run again, from within its folder.
    pub fn spec(&self) -> RunSpec {
        RunSpec {
            players: Some(self.strategies.clone()),
            games: Some(self.games),
            matches: self.matches.map(MatchLength::get),
            seed: Some(SeedChoice::Fixed(self.seed.0)),
            rules: Some(self.rules.clone()),
            placement: self.placement.clone(),
            layouts: self.layouts.as_ref().map(|_| LAYOUTS_COPY.into()),
            record: self.record,
            until_decided: self.until_decided,
            margin: self.margin,
            // Adjusted figures would stop the run at another game.
            luck_adjusted: self.luck_adjusted && !self.stopped_by_plain,
            shard: self.shard,
            bots: BotSpec::of_stored(
                &self.bots,
                self.start_timeout.as_deref(),
                self.move_timeout.as_deref(),
                self.game_timeout.as_deref(),
                &self.confinement,
            ),
            ..RunSpec::default()
        }
    }

    /// The length of a match, which is 1 in a run without matches.
    pub fn games_in_match(&self) -> u64 {
        self.matches.map_or(1, MatchLength::get)
    }

    /// Whether a player's games are recorded as they are played, be it only to keep some of them.
    pub fn is_recorded(&self, label: &str) -> bool {
        self.record
            || self
                .kept_shots
                .as_ref()
                .is_some_and(|kept| kept.has_player(label))
    }

    /// Whether all strategies are known to meet the same layouts. In a match each has a placer of
    /// its own, and any but the plain random ones may learn from its shots.
    pub fn shares_layouts(&self) -> bool {
        let may_learn = |placer: &String| RandomPlacement::from_keyword(placer).is_err();
        self.games_in_match() == 1
            || self.layouts.is_some()
            || !self.placement.as_ref().is_some_and(may_learn)
    }

    /// The numbers of the games that this folder is to hold. A shard has whole matches.
    pub fn game_numbers(&self) -> Range<u64> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let match_length = self.games_in_match();
        let all_matches = u128::from(self.games / match_length);
        let first_game_after = |shards: u32| {
            let matches = all_matches * u128::from(shards) / u128::from(shard.count());
            (matches as u64 * match_length).saturating_add(1)
        };
        first_game_after(shard.index() - 1)..first_game_after(shard.index())
    }
}

/// A tournament's settings in `run.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TournamentSettings {
    pub arena: Arena,
    /// Labels, with `#2` on a repeated one.
    pub players: Vec<String>,
    pub gauntlet: Option<String>,
    /// Only in a contest. Without it, each player meets all the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponents: Option<u64>,
    /// The games of each pairing. With a margin it is the cap.
    pub games: u64,
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub matches: Option<MatchLength>,
    pub seed: Seed,
    /// Only in Battleship.
    #[serde(flatten, with = "rule_keys::optional")]
    pub rules: Option<Rules>,
    /// The placer of the players that name none. Absent when their layouts come from a file.
    pub placement: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layouts: Option<LayoutsSettings>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub record: bool,
    /// Whether some duels of each pairing are kept without `record`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kept_duels: bool,
    /// Only with `--until-decided`, in points of the win percent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retire_after: Option<u64>,
    /// In a contest, the folder of its entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<String>,
    /// In a contest, the folder of its harness. Its files count towards each entry's hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    pub bots: Vec<BotSettings>,
    pub start_timeout: Option<String>,
    pub move_timeout: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_timeout: Option<String>,
    #[serde(flatten)]
    pub confinement: Confinement,
    pub referee: Option<CommandSettings>,
    pub match_timeout: Option<String>,
    #[serde(flatten)]
    pub versions: PlayerVersions,
    /// The user's own program that made the run, if it had entries of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
}

impl TournamentSettings {
    pub fn new(spec: &RunSpec, mut resolved: Resolved) -> TournamentSettings {
        if resolved.contest.is_some() {
            // An entry runs in a temporary copy, whose path would mean nothing afterwards.
            for bot in &mut resolved.bots.commands {
                bot.program.folder = None;
            }
        }
        let arena = spec.arena();
        TournamentSettings {
            arena,
            players: resolved.labels,
            gauntlet: resolved.gauntlet,
            opponents: spec.opponents,
            games: resolved.games,
            matches: resolved.matches,
            seed: Seed(resolved.seed),
            rules: arena.descriptor().has_fleets.then(|| spec.rules()),
            placement: resolved.placement,
            layouts: resolved.layouts,
            record: spec.record,
            kept_duels: !resolved.recorded.is_empty(),
            margin: resolved.margin,
            retire_after: spec.retire_after,
            contest: resolved.contest,
            harness: spec
                .bots
                .harness
                .as_ref()
                .map(|folder| folder.display().to_string()),
            start_timeout: resolved.bots.start_timeout.map(|time| time.to_string()),
            move_timeout: resolved.bots.move_timeout.map(|time| time.to_string()),
            game_timeout: resolved.bots.game_timeout.map(|time| time.to_string()),
            confinement: resolved.bots.confinement(),
            bots: resolved.bots.commands,
            referee: spec.referee.clone(),
            match_timeout: resolved.match_timeout.map(|time| time.to_string()),
            versions: resolved.versions,
            program: resolved.program,
        }
    }

    /// The spec that plays this run again, from within its folder.
    pub fn spec(&self) -> RunSpec {
        // A contest finds its entries again in their folder.
        let named = self
            .players
            .iter()
            .filter(|label| self.entry_hash(label).is_none())
            .map(|label| PlayerSpec::parse(label).original().to_string());
        RunSpec {
            players: Some(named.collect()),
            gauntlet: self.gauntlet.clone(),
            opponents: self.opponents,
            games: Some(self.games),
            matches: self.matches.map(MatchLength::get),
            seed: Some(SeedChoice::Fixed(self.seed.0)),
            arena: Some(self.arena).filter(|&arena| arena != Arena::Referee),
            rules: self.rules.clone(),
            placement: self.placement.clone(),
            layouts: self.layouts.as_ref().map(|_| LAYOUTS_COPY.into()),
            record: self.record,
            until_decided: self.margin.is_some(),
            margin: self.margin,
            retire_after: self.retire_after,
            bots: BotSpec::of_stored(
                &self.bots,
                self.start_timeout.as_deref(),
                self.move_timeout.as_deref(),
                self.game_timeout.as_deref(),
                &self.confinement,
            ),
            referee: self.referee.clone(),
            match_timeout: self
                .match_timeout
                .as_ref()
                .and_then(|text| text.parse().ok()),
            ..RunSpec::default()
        }
    }

    /// The length of a match, which is 1 in a run without matches.
    pub fn games_in_match(&self) -> u64 {
        self.matches.map_or(1, MatchLength::get)
    }

    /// About how many others each player meets, if that is not all of them.
    pub fn limited_opponents(&self) -> Option<u64> {
        let others = self.players.len().saturating_sub(1) as u64;
        self.opponents.filter(|&opponents| opponents < others)
    }

    /// Whether duels are kept shot by shot.
    pub fn has_records(&self) -> bool {
        self.record || self.kept_duels || self.contest.is_some()
    }

    /// The hash of a player's files, if it is an entry in a contest.
    pub fn entry_hash(&self, label: &str) -> Option<&str> {
        self.contest.as_ref()?;
        let shooter = PlayerSpec::parse(label).shooter;
        let bot = self.bots.iter().find(|bot| bot.name == shooter)?;
        bot.files.as_deref()
    }
}
