//! One file for each subcommand: its flags, and what it does with them.

pub(crate) mod layouts;
pub(crate) mod play;
