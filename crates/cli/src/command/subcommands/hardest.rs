use bship_api::{HardestFleets, MAX_HARDEST_BUDGET, MAX_HARDEST_FLEETS};
use bship_core::{Catalog, Result};
use bship_run::RunSpec;
use bship_store::hardest_document;

use crate::command::console;
use crate::command::flags::{BotFlags, RuleFlags, SearchFlags, number_in};
use crate::command::session::Session;

/// Search for the fleets on which a strategy or a bot does worst
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench hardest --strategy density --games 500000 --out hard.txt
  bship-bench hardest --bot mine=\"python3 bot.py\" --games 10000")]
#[command(
    mut_arg("out", |flag| flag.value_name("FILE").help("The layouts file to write (default: hardest.txt in a new folder under results/)")),
    mut_arg("force", |flag| flag.help("Overwrite an existing file")),
    mut_arg("json", |flag| flag.help("Print one JSON document"))
)]
pub(crate) struct Flags {
    /// The strategy to test, as name[:key=value]...; leave it out if you give --bot
    #[arg(long, value_name = "STRATEGY")]
    strategy: Option<String>,
    /// How many fleets to find
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_HARDEST_FLEETS), default_value = "10")]
    count: u64,
    /// The total number of games that the search may play
    #[arg(long, value_name = "BUDGET", value_parser = number_in(1..=MAX_HARDEST_BUDGET), default_value = "100000")]
    games: u64,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let spec = RunSpec {
            players: self.strategy.map(|strategy| vec![strategy]),
            games: Some(self.games),
            rules: self.rules.if_given()?,
            bots: self.bots.spec(),
            ..self.search.spec()
        };
        let output = &self.search.output;
        let session = Session::start(catalog, output.quiet)?;
        let HardestFleets {
            label,
            seed,
            found,
            file,
        } = session.run(|context| bship_api::hardest(self.count as usize, &spec, &context))?;

        let file = file.unwrap_or_default();
        if output.json {
            return console::print_json(&hardest_document(&found, &label, seed, &file));
        }
        console::print(format!(
            "{}\nThe seed was {seed}. The fleets, for --layouts, are in\n{}\n",
            bship_report::hardest_text(&found, &label, &spec.rules(), console::use_colour()),
            console::printable_path(&file)
        ))
    }
}
