use std::fs;
use std::io::{BufWriter, Write};

use bship_core::{Catalog, DEFAULT_PLACER, Result, Role, Streams};
use bship_run::{Progress, SeedChoice, Stage};

use crate::command::console;
use crate::command::flags::{PlacementFlag, RuleFlags, parse_games, parse_seed};
use crate::command::session::Session;

/// Print the layouts that a run would play, in the form that --layouts reads
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench layouts --games 100 --seed 7 > layouts.txt")]
pub(crate) struct Flags {
    /// How many layouts
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "10000")]
    games: u64,
    /// The run's seed, or "random"
    #[arg(long, value_parser = parse_seed, default_value = "0")]
    seed: SeedChoice,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let rules = self.rules.check()?;
        let label = self
            .placement
            .placement
            .as_deref()
            .unwrap_or(DEFAULT_PLACER);
        let placer = catalog
            .choose_as(Role::Placer, label)?
            .prepare_placer(&rules)?;
        let seed = bship_api::resolve_seed(self.seed)?;
        if self.seed == SeedChoice::Random {
            console::note(format_args!("The seed is {seed}."));
        }

        // A terminal shows the layouts themselves, and a pipe may lead to a pager that has the terminal.
        let is_redirected = fs::metadata("/dev/stdout").is_ok_and(|output| output.is_file());
        Session::start(catalog, !is_redirected)?.run(|context| {
            let streams = Streams::layouts(seed);
            let mut output = BufWriter::new(std::io::stdout().lock());
            for done in 0..self.games {
                let progress = Progress::of(Stage::Hiding, done, self.games);
                context.on_one_thread().report(progress)?;
                let layout = placer.place(&mut streams.game(done + 1));
                writeln!(output, "{layout}").map_err(console::output_error)?;
            }
            output.flush().map_err(console::output_error)
        })
    }
}
