use std::path::PathBuf;

use bship_runner::Result;

use crate::flags::OutputFlags;
use crate::signals;

/// Join shards into the files of one run
#[derive(clap::Args)]
#[command(after_help = "Example:
  bship-bench --strategies density --shard 1/2 --out part-1
  bship-bench --strategies density --shard 2/2 --out part-2
  bship-bench merge part-1 part-2 --out whole")]
pub(crate) struct Flags {
    /// The shards' folders, in any order
    #[arg(value_name = "RUN", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let mut destination = self.output.destination();
        signals::stop_flag()?;
        let run = bship_runner::merge(&self.shards, &mut destination)?;
        self.output.show(&run, &destination)
    }
}
