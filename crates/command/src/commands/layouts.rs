use std::io::{BufWriter, Write};

use bship_core::{Catalog, Result, Streams};

use crate::console;
use crate::flags::{PlacementFlag, RuleFlags, SeedChoice, parse_games};

/// Print the layouts that a run would play, in the form that --layouts reads
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench layouts --games 100 --seed 7 > layouts.txt")]
pub(crate) struct Flags {
    /// How many layouts
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "10000")]
    games: u64,
    /// The run's seed, or "random"
    #[arg(long, default_value = "0")]
    seed: SeedChoice,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let rules = self.rules.check()?;
        let placer = self.placement.prepare(catalog, &rules)?;
        let seed = self.seed.resolve()?;
        if self.seed == SeedChoice::Random {
            console::note(format_args!("The seed is {seed}."));
        }
        let streams = Streams::layouts(seed);
        let mut output = BufWriter::new(std::io::stdout().lock());
        (1..=self.games)
            .try_for_each(|game| writeln!(output, "{}", placer.place(&mut streams.game(game))))
            .and_then(|()| output.flush())
            .map_err(console::output_error)
    }
}
