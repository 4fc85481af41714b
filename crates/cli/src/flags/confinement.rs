//! The flags that confine bots, and keep what they say.

use std::path::PathBuf;

use bship_bots::{Program, Sandbox, Size};
use bship_core::{Error, Result};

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
    /// The sandbox that all bots start from, if one is wanted. `way_out` says how to do without.
    pub(crate) fn sandbox(
        &self,
        is_wanted: bool,
        way_out: &str,
        mut hidden: Vec<PathBuf>,
    ) -> Result<Option<Sandbox>> {
        if !is_wanted && !self.sandbox_read.is_empty() {
            return Err(Error::input(
                "--sandbox-read is for the sandbox, which is off; turn it on, or leave the flag out",
            ));
        }
        if self.memory_limit.is_some() && !cfg!(target_os = "linux") {
            return Err(Error::input("--memory-limit needs Linux; leave it out"));
        }
        if !is_wanted {
            return Ok(None);
        }
        if let Some(missing) = self.sandbox_read.iter().find(|path| !path.exists()) {
            return Err(Error::in_file(
                missing,
                "there is no such file or folder; check --sandbox-read",
            ));
        }
        Sandbox::probe().map_err(|reason| {
            Error::failed(format!("{reason}; to run bots unconfined, {way_out}"))
        })?;
        hidden.extend(self.bot_log.clone());
        Ok(Some(Sandbox {
            own: Vec::new(),
            readable: self.sandbox_read.clone(),
            hidden,
        }))
    }

    /// Gives a bot its memory limit and its log.
    pub(crate) fn apply(&self, name: &str, mut program: Program) -> Program {
        if let Some(limit) = self.memory_limit {
            program = program.with_memory_limit(limit);
        }
        match &self.bot_log {
            Some(folder) => program.logged_to(folder.join(format!("{name}.log"))),
            None => program,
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
    pub(crate) limits: LimitFlags,
}

impl ConfinementFlags {
    pub(crate) fn any_given(&self) -> bool {
        self.sandbox || self.limits.memory_limit.is_some() || self.limits.bot_log.is_some()
    }

    pub(crate) fn sandbox(&self, hidden: Vec<PathBuf>) -> Result<Option<Sandbox>> {
        self.limits
            .sandbox(self.sandbox, "leave out --sandbox", hidden)
    }
}
