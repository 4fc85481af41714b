//! A run's settings, its games' scores, and the figures that they add up to. Whoever plays games
//! and whoever keeps them meet here, and neither knows the other.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod benchmark;
mod bot_identity;
mod command;
mod forfeits;
mod matches;
mod recorded;
mod run;
mod settings;
mod sink;
mod tournament;

pub use benchmark::figures::{Bar, BenchmarkRun, HeadToHead, Record, StopReason, Summary, Verdict};
pub use benchmark::{BenchmarkBoard, Score};
pub use bot_identity::{BotIdentity, SourceFile};
pub use command::shell_line;
pub use forfeits::{FirstForfeit, Forfeit};
pub use matches::{LearningPoint, MatchLength};
pub use recorded::{damaged_record, recorded_cell, recorded_layout};
pub use run::{FORMAT, Run, Timing, Version, ends, figure, p_value};
pub use settings::{
    BenchmarkSettings, BotSettings, CommandSettings, Confinement, LayoutsSettings, MAX_GAMES,
    MAX_PLAYERS, Seed, Shard, TournamentSettings, check_player_count, rule_flags, without_number,
};
pub use sink::{Block, Observer, Scoreboard, Sink, Stop};
pub use tournament::figures::{
    DuelRecord, FailedPairing, Pairing, PlayerInfo, RepeatedGames, Retired, Standing, TournamentRun,
};
pub use tournament::{Meeting, Outcome, Pair, Stalls, TournamentBoard, first_mover};
