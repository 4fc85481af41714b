use std::path::PathBuf;

use bship_core::Result;
use bship_store::{Folder, merge};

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
        let mut folder = Folder::new(self.output.destination(false)?, &());
        signals::stop()?;
        let run = merge(&self.shards, &mut folder)?;
        self.output.show(&run, folder.path())
    }
}
