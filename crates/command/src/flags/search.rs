use super::{OutputFlags, SeedChoice, ThreadsFlag};

/// What `tune` and `hardest` share.
#[derive(clap::Args)]
pub(crate) struct SearchFlags {
    /// What all luck comes from: a number, or "random"
    #[arg(long, default_value = "0")]
    pub(crate) seed: SeedChoice,
    #[command(flatten)]
    pub(crate) threads: ThreadsFlag,
    #[command(flatten)]
    pub(crate) output: OutputFlags,
}
