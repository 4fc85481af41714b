//! The flags that confine bots, and keep what they say.

use std::path::PathBuf;

use bship_bots::{Confinement, Limits, Size};
use bship_core::Result;

/// What a contest, whose sandbox is on by default, shares with the other commands.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct LimitFlags {
    /// One more file or folder that sandboxed bots may read; may be repeated
    #[arg(long, value_name = "PATH")]
    sandbox_read: Vec<PathBuf>,
    /// The memory that a bot may use, as in 256MB (default: 512MB in the sandbox, or else any)
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Keep each bot's exchange and standard error in DIR/NAME.log, up to 16 MB
    #[arg(long, value_name = "DIR")]
    pub(crate) bot_log: Option<PathBuf>,
}

impl LimitFlags {
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            sandbox_read: self.sandbox_read.clone(),
            memory_limit: self.memory_limit,
            bot_log: self.bot_log.clone(),
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct ConfinementFlags {
    /// Keep each bot from the run, your files, the network and other processes (Linux only)
    #[arg(long)]
    sandbox: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl ConfinementFlags {
    pub(crate) fn any_given(&self) -> bool {
        self.sandbox || self.limits.memory_limit.is_some() || self.limits.bot_log.is_some()
    }

    pub(crate) fn check(&self, hidden: Vec<PathBuf>) -> Result<Confinement> {
        (self.limits.limits()).check(self.sandbox, "leave out --sandbox", hidden)
    }
}
