//! The flags that name bots and limit them.

use std::path::PathBuf;

use bship_bots::Size;
use bship_core::fold_name;
use bship_run::{BotSettings, BotSpec, Timeout};

use super::parse_command;

#[derive(clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct BotFlags {
    /// Add an external program as a player, as in mine="python3 bot.py"; may be repeated
    #[arg(long, value_name = "NAME=COMMAND", value_parser = parse_bot)]
    bot: Vec<BotSettings>,
    #[command(flatten)]
    sandbox: SandboxFlag,
    #[command(flatten)]
    limits: LimitFlags,
}

impl BotFlags {
    pub(crate) fn spec(&self) -> BotSpec {
        BotSpec {
            commands: self.bot.clone(),
            ..self.limits.spec(self.sandbox.sandbox)
        }
    }

    /// Puts a config's bots before the typed ones, which replace any of the same name.
    pub(crate) fn add_configured(&mut self, mut configured: Vec<BotSettings>) {
        let typed: Vec<String> = self.bot.iter().map(|bot| fold_name(&bot.name)).collect();
        configured.retain(|bot| !typed.contains(&fold_name(&bot.name)));
        self.bot.splice(0..0, configured);
    }
}

fn parse_bot(text: &str) -> Result<BotSettings, String> {
    let (name, command) = text
        .split_once('=')
        .ok_or("give the bot a name, as in --bot mine=\"python3 bot.py\"")?;
    Ok(BotSettings::new(name.trim(), parse_command(command)?))
}

// It is apart from the limits because a contest has the sandbox on by default.
#[derive(clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct SandboxFlag {
    /// Deny bots access to the run folder, your files, the network and other processes (Linux only)
    #[arg(long)]
    pub(crate) sandbox: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct LimitFlags {
    /// An extra file or folder that sandboxed bots may read; may be repeated
    #[arg(long, value_name = "PATH")]
    sandbox_read: Vec<PathBuf>,
    /// Time limit for a bot to start and print "ready" (default: 10s)
    #[arg(long, value_name = "TIME")]
    start_timeout: Option<Timeout>,
    /// Time limit for each of a bot's answers (default: 2s)
    #[arg(long, value_name = "TIME")]
    move_timeout: Option<Timeout>,
    /// Time limit for all of a bot's answers in one game (default: 20s for a contest entry,
    /// otherwise none)
    #[arg(long, value_name = "TIME")]
    game_timeout: Option<Timeout>,
    /// Memory limit for each bot, as in 256MB (default: 512MB in the sandbox, otherwise none)
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Log the lines to and from each bot, and its standard error, in DIR/NAME.log (up to 16 MB)
    #[arg(long, value_name = "DIR")]
    bot_log: Option<PathBuf>,
}

impl LimitFlags {
    /// A spec with these limits, and no bots yet.
    pub(crate) fn spec(&self, sandbox: bool) -> BotSpec {
        BotSpec {
            commands: Vec::new(),
            start_timeout: self.start_timeout,
            move_timeout: self.move_timeout,
            game_timeout: self.game_timeout,
            sandbox,
            sandbox_read: self.sandbox_read.clone(),
            memory_limit: self.memory_limit.map(|size| size.to_string()),
            bot_log: self.bot_log.clone(),
            harness: None,
        }
    }
}
