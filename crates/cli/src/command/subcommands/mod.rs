//! One file for each subcommand: its flags, and what it does with them.

pub(crate) mod advise;
pub(crate) mod benchmark;
pub(crate) mod check_bot;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod contest;
pub(crate) mod hardest;
pub(crate) mod layouts;
pub(crate) mod list;
pub(crate) mod man;
pub(crate) mod merge;
pub(crate) mod play;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod tournament;
pub(crate) mod tune;
