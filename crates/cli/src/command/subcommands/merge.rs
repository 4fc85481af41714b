use std::path::PathBuf;

use bship_api::MergeSpec;
use bship_core::{Catalog, Result};

use crate::command::flags::OutputFlags;
use crate::command::session::Session;

/// Join the shards of a run into one run folder
#[derive(clap::Args)]
#[command(after_help = "Example:
  bship-bench --strategies density --shard 1/2 --out part-1
  bship-bench --strategies density --shard 2/2 --out part-2
  bship-bench merge part-1 part-2 --out whole")]
pub(crate) struct Flags {
    /// The shards' folders, in any order
    #[arg(value_name = "RUN", required = true)]
    shards: Vec<PathBuf>,
    /// Merge the shards even if they were played by different versions of a player
    #[arg(long)]
    assume_unchanged: bool,
    #[command(flatten)]
    output: OutputFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let output = &self.output;
        let spec = MergeSpec {
            shards: self.shards,
            out: output.out.clone(),
            force: output.force,
            assume_unchanged: self.assume_unchanged,
        };
        let session = Session::start(catalog, output.quiet)?;
        let results = session.run(|context| bship_api::merge(&spec, &context))?;
        output.show(&results)
    }
}
