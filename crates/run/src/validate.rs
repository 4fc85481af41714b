//! The checks that a [`RunSpec`] can pass on its own, before any name is looked up.

use bship_core::{Error, Message, Result, Setting, message};

use crate::{BotSpec, MatchLength, RunSpec, SeedChoice, Timeout};

/// The most strategies or players in a run.
pub const MAX_PLAYERS: usize = 64;
/// The most entries in a contest, which may have [`MAX_PLAYERS`] built-in players beside them.
pub const MAX_ENTRIES: usize = 1000;
/// The most pairings in a contest. Its `run.json` has two rows for each.
const MAX_PAIRINGS: u64 = 50_000;
/// With fewer opponents each, the players would not all be linked by their games.
const MIN_OPPONENTS: u64 = 2;
/// The most games for a strategy or a pairing.
pub const MAX_GAMES: u64 = 1_000_000_000_000;
/// The largest margin of a benchmark or a comparison, in shots.
pub const MAX_MARGIN: f64 = 1000.0;
/// The largest margin of a tournament, in points of the win percent.
const MAX_WIN_MARGIN: f64 = 25.0;

/// The two kinds of run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    /// Each strategy plays alone, against the same layouts.
    Benchmark,
    /// Players meet in two-sided games.
    Tournament,
}

impl RunKind {
    /// The keys of [`RunSpec`] that only the other kind of run has, or only a contest.
    pub fn foreign_keys(self) -> &'static [&'static str] {
        match self {
            RunKind::Benchmark => &[
                "gauntlet",
                "opponents",
                "arena",
                "retire_after",
                "referee",
                "match_timeout",
            ],
            RunKind::Tournament => &["luck_adjusted", "shard", "opponents"],
        }
    }
}

/// Refuses more players than a run takes.
pub fn check_player_count(count: usize) -> Result<()> {
    if count > MAX_PLAYERS {
        return Err(Error::input(format!(
            "a run takes at most {MAX_PLAYERS} players, not {count}; split it into several"
        )));
    }
    Ok(())
}

/// Refuses more entries than a contest takes.
pub fn check_entry_count(count: usize) -> Result<()> {
    if count > MAX_ENTRIES {
        return refuse(format!(
            "a contest takes at most {MAX_ENTRIES} entries, not {count}; split it into several"
        ));
    }
    Ok(())
}

/// Refuses a number of opponents that gives these players too many pairings.
pub fn check_pairing_count(players: usize, opponents: u64) -> Result<()> {
    let players = players.max(1) as u64;
    let max = 2 * MAX_PAIRINGS / players;
    if opponents.min(players - 1) > max {
        return refuse(message!(
            "with {players} players ",
            Setting::Opponents,
            " can be at most {max}; for more precise ratings, raise ",
            Setting::Games
        ));
    }
    Ok(())
}

/// Refuses a count that is not from 1 to `max`.
pub fn check_count(setting: Setting, count: u64, max: u64) -> Result<()> {
    if !(1..=max).contains(&count) {
        return refuse(message!(setting, " must be from 1 to {max}, not {count}"));
    }
    Ok(())
}

fn refuse(problem: impl Into<Message>) -> Result<()> {
    Err(Error::input(problem))
}

impl RunSpec {
    /// Refuses values that are out of range, and settings that clash.
    pub fn validate(&self, kind: RunKind) -> Result<()> {
        if let Some(games) = self.games {
            check_count(Setting::Games, games, MAX_GAMES)?;
        }
        if self.margin.is_some() && !self.until_decided {
            return refuse(message!(
                Setting::Margin,
                " applies only with ",
                Setting::UntilDecided,
                "; add that, or leave ",
                Setting::Margin,
                " out"
            ));
        }
        if self.record && self.no_record {
            let both = message!(Setting::Record, " or ", Setting::NoRecord);
            return refuse(message!("give ", both, ", not both"));
        }
        if self.assume_unchanged && !self.resume {
            return refuse(message!(
                Setting::AssumeUnchanged,
                " applies only with ",
                Setting::Resume,
                "; add that, or leave it out"
            ));
        }
        if self.layouts.is_some() && self.placement.is_some() {
            let both = message!(Setting::Layouts, " or ", Setting::Placement);
            return refuse(message!("give ", both, ", not both"));
        }
        match kind {
            RunKind::Benchmark => self.validate_benchmark(),
            RunKind::Tournament => self.validate_tournament(),
        }
    }

    /// The seed of a run that names none. A bot that is not trusted, or that competes, could carry
    /// the layouts of a known seed.
    pub fn default_seed(&self, kind: RunKind) -> SeedChoice {
        let is_guarded = self.bots.sandbox || kind == RunKind::Tournament;
        if is_guarded && !self.bots.commands.is_empty() {
            SeedChoice::Random
        } else {
            SeedChoice::Fixed(0)
        }
    }

    /// The games and the length of a match. `default_games` is rounded up to whole matches.
    pub fn games_and_matches(
        &self,
        default_games: u64,
        players: usize,
    ) -> Result<(u64, Option<MatchLength>)> {
        let matches = self.matches.map(MatchLength::try_from).transpose()?;
        let games = self
            .games
            .unwrap_or(MatchLength::round_up(matches, default_games));
        if let Some(matches) = matches {
            matches.check(games, players)?;
        }
        Ok((games, matches))
    }

    fn validate_margin(&self, max: f64, unit: &str) -> Result<()> {
        match self.margin {
            Some(margin) if !(0.0..=max).contains(&margin) => refuse(message!(
                Setting::Margin,
                " must be from 0 to {max} {unit}, not {margin}"
            )),
            _ => Ok(()),
        }
    }

    fn validate_benchmark(&self) -> Result<()> {
        self.validate_margin(MAX_MARGIN, "shots")?;
        if self.shard.is_none() {
            return Ok(());
        }
        if self.seed == Some(SeedChoice::Random) {
            return refuse(message!(
                "all shards need the same seed; give a number in place of ",
                Setting::Seed,
                " random"
            ));
        }
        if self.seed.is_none() && self.default_seed(RunKind::Benchmark) == SeedChoice::Random {
            return refuse(message!(
                "a sandboxed run picks a random seed, but all shards need the same one; give ",
                Setting::Seed,
                " a number that the bots' authors do not know"
            ));
        }
        if self.until_decided {
            return refuse(message!(
                "a shard cannot stop early, since it sees only some games; leave out ",
                Setting::UntilDecided
            ));
        }
        Ok(())
    }

    fn validate_tournament(&self) -> Result<()> {
        self.validate_margin(MAX_WIN_MARGIN, "percentage points")?;
        if let Some(games) = self.retire_after {
            check_count(Setting::RetireAfter, games, MAX_GAMES)?;
        }
        if self.opponents.is_some_and(|count| count < MIN_OPPONENTS) {
            return refuse(message!(
                Setting::Opponents,
                " must be at least {MIN_OPPONENTS}"
            ));
        }
        if self.opponents.is_some() && self.gauntlet.is_some() {
            let both = message!(Setting::Gauntlet, " or ", Setting::Opponents);
            return refuse(message!("give ", both, ", not both"));
        }
        if self.match_timeout.is_some() && self.referee.is_none() {
            return refuse(message!(
                Setting::MatchTimeout,
                " applies only with ",
                Setting::Referee,
                "; bots take ",
                Setting::MoveTimeout
            ));
        }

        let arena = self.arena().descriptor();
        if !arena.has_fleets {
            self.refuse_fleet_settings()?;
        }
        if !arena.takes_bots {
            self.bots.refuse_any()?;
        }
        if !arena.reports_each_game && self.until_decided {
            return refuse(message!(
                "a referee plays all of a pairing's games at once; leave out ",
                Setting::UntilDecided
            ));
        }
        if !arena.has_matches && self.matches.is_some() {
            return refuse(message!(
                Setting::Match,
                " applies only to Battleship, whose players can learn; leave it out"
            ));
        }
        Ok(())
    }

    fn refuse_fleet_settings(&self) -> Result<()> {
        if self.rules.is_some() || self.placement.is_some() {
            return refuse(message!(
                Setting::Placement,
                " and the rule flags apply only to Battleship; leave them out"
            ));
        }
        if self.layouts.is_some() {
            return refuse(message!(
                Setting::Layouts,
                " applies only to Battleship; leave it out"
            ));
        }
        if self.record || self.retire_after.is_some() {
            return refuse(message!(
                Setting::Record,
                ", ",
                Setting::Layouts,
                " and ",
                Setting::RetireAfter,
                " apply only to Battleship; leave them out"
            ));
        }
        Ok(())
    }
}

impl BotSpec {
    /// Refuses timeouts that are out of range, and too many bots.
    pub fn validate(&self) -> Result<()> {
        check_player_count(self.commands.len())?;
        let mut timeouts = [self.start_timeout, self.move_timeout]
            .into_iter()
            .flatten();
        if timeouts.any(|timeout| !Timeout::RANGE.contains(&timeout.0)) {
            return refuse(message!(
                Setting::StartTimeout,
                " and ",
                Setting::MoveTimeout,
                " must be from 1ms to 24h"
            ));
        }
        if let Some(timeout) = self.game_timeout
            && !Timeout::RANGE.contains(&timeout.0)
        {
            return refuse(message!(Setting::GameTimeout, " must be from 1ms to 24h"));
        }
        Ok(())
    }

    fn refuse_any(&self) -> Result<()> {
        if self.sandbox || self.memory_limit.is_some() || self.bot_log.is_some() {
            return refuse(message!(
                Setting::Sandbox,
                ", ",
                Setting::MemoryLimit,
                " and ",
                Setting::BotLog,
                " apply only to bots, not to a referee; leave them out"
            ));
        }
        if !self.commands.is_empty() {
            return refuse("bots can play only Battleship; leave them out");
        }
        Ok(())
    }
}
