//! A run's settings, its games' scores, and the figures that they add up to. Whoever plays games
//! and whoever keeps them meet here, and neither knows the other.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod arena;
mod benchmark;
mod changed_players;
mod command;
mod forfeits;
mod hiding;
mod identity;
mod kept_shots;
mod layouts;
mod matches;
mod programs;
mod progress;
mod quoting;
mod recorded;
mod rule_keys;
mod run;
mod settings;
mod sink;
mod text;
mod tournament;
mod validate;
mod values;

pub use arena::{Arena, ArenaDescriptor};
pub use benchmark::figures::{
    AdjustedRow, Bar, BenchmarkRun, GameRecord, HeadToHead, StopReason, Summary, Verdict,
    with_adjusted_nulls,
};
pub use benchmark::{BenchmarkBoard, Score};
pub use changed_players::ChangedPlayer;
pub use command::Flag;
pub use forfeits::{FirstForfeit, Forfeit};
pub use hiding::Hiding;
pub use identity::{Identity, PlayerVersions, REFEREE, SourceFile};
pub use kept_shots::KeptShots;
pub use layouts::LayoutsSettings;
pub use matches::{LearningPoint, MatchLength};
pub use programs::{BotSettings, BotSpec, CommandSettings, Confinement};
pub use progress::{Controls, Emit, Progress, Stage};
pub use quoting::{join_command, shell_line, split_command};
pub use recorded::{damaged_record, recorded_cell, recorded_layout};
pub use rule_keys::rule_flags;
pub use run::{FORMAT, Run, Timing, Version, ends, figure, p_value};
pub use settings::{BenchmarkSettings, DEFAULT_PARENT, Resolved, RunSpec, TournamentSettings};
pub use sink::{Block, Observer, Scoreboard, Sink, Stop};
pub use text::listed;
pub use tournament::figures::{
    DuelRecord, FailedPairing, Pairing, PlayerInfo, RepeatedGames, Retired, Standing, TournamentRun,
};
pub use tournament::{
    DuelOutcome, DuelRow, Pair, RetirementRule, Stalls, TournamentBoard, duel_streams, first_mover,
};
pub use validate::{
    MAX_ENTRIES, MAX_GAMES, MAX_MARGIN, MAX_PLAYERS, RunKind, check_count, check_entry_count,
    check_pairing_count, check_player_count,
};
pub use values::{Seed, SeedChoice, Shard, Timeout};
