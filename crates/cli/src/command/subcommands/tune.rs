use bship_api::{TuneSpec, Tuned};
use bship_core::{Catalog, Result};
use bship_run::RunSpec;
use bship_store::tuning_document;

use crate::command::console;
use crate::command::flags::{BotFlags, PlacementFlag, RuleFlags, SearchFlags, parse_games};
use crate::command::session::Session;

/// Search for the best options of a strategy or a bot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench tune monte-carlo:samples=10,100,1000 --games 2000
  bship-bench tune mine:edge=0..1:depth=1,2,3 --bot mine=\"python3 bot.py {edge} {depth}\"")]
#[command(
    mut_arg("out", |flag| flag.help("The folder for tune.csv (default: a new one under results/)")),
    mut_arg("force", |flag| flag.help("Overwrite an existing tune.csv")),
    mut_arg("json", |flag| flag.help("Print one JSON document"))
)]
pub(crate) struct Flags {
    /// The player and the values to try, as lists and ranges: name:key=1,2,3:other=0.5..2
    player: String,
    /// The total number of games that the search may play
    #[arg(long, value_name = "BUDGET", value_parser = parse_games, default_value = "20000")]
    games: u64,
    /// Always compare luck-adjusted means (default: only for a bot, or up to 200,000 games)
    #[arg(long)]
    luck_adjusted: bool,
    /// Compare plain means, without luck adjustment
    #[arg(long, conflicts_with = "luck_adjusted")]
    no_luck_adjusted: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let is_luck_chosen = self.luck_adjusted || self.no_luck_adjusted;
        let spec = TuneSpec {
            player: self.player,
            luck_adjusted: is_luck_chosen.then_some(self.luck_adjusted),
            run: RunSpec {
                games: Some(self.games),
                rules: self.rules.if_given()?,
                placement: self.placement.placement,
                bots: self.bots.spec(),
                ..self.search.spec()
            },
        };
        let output = &self.search.output;
        let session = Session::start(catalog, output.quiet)?;
        let Tuned { seed, tuning, file } =
            session.run(|context| bship_api::tune(&spec, &context))?;

        let file = console::printable_path(&file.unwrap_or_default());
        if output.json {
            console::note(file);
            return console::print_json(&tuning_document(&tuning, seed));
        }
        let tables = bship_report::tuning_tables(&tuning, console::use_colour());
        console::print(format!(
            "{tables}\nThe seed was {seed}. Every setting is in\n{file}\n"
        ))
    }
}
