use bship_core::{Catalog, Keyword, Listing, Result, Role, RuleSet, printable};
use bship_run::Arena;
use bship_tictactoe::Player;

use crate::command::console;
use crate::command::flags::keyword_parser;

/// List the strategies with their options, the placers and the rule sets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench list")]
pub(crate) struct Flags {
    /// List only the players and rules of this game
    #[arg(long, value_name = "GAME", value_parser = keyword_parser::<Arena>())]
    arena: Option<Arena>,
}

/// A name, and the text beside it. Continuation rows have an empty name.
type Row<'a> = (&'a str, String);

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let is_wanted = |arena| self.arena.is_none_or(|wanted| wanted == arena);
        let mut sections = Vec::new();
        if is_wanted(Arena::Battleship) {
            sections.push(section(
                "Strategies (--strategies name[:key=value]...)",
                catalog.listings(Role::Strategy).flat_map(listing_rows),
            ));
            sections.push(section(
                "Placers (--placement, or strategy@placer in a tournament)",
                catalog.listings(Role::Placer).flat_map(listing_rows),
            ));
            sections.push(section(
                "Rule sets (--rules)",
                RuleSet::ALL
                    .iter()
                    .map(|&(set, name)| (name, set.rules().to_string())),
            ));
        }
        if is_wanted(Arena::TicTacToe) {
            sections.push(section(
                "Tic-tac-toe players (--arena tic-tac-toe)",
                Player::ALL
                    .iter()
                    .map(|&(player, name)| (name, player.description().to_owned())),
            ));
        }
        console::print(sections.join("\n"))
    }
}

/// The description, the revision and aliases, and two rows for each option. An option is shown as
/// it is typed after the name, as in `:samples=1..100`.
fn listing_rows(listing: &Listing) -> Vec<Row<'_>> {
    let mut facts = format!("revision {}", listing.revision);
    if !listing.aliases.is_empty() {
        facts += &format!("; also called {}", listing.aliases.join(", "));
    }
    let mut rows = vec![
        (listing.name.as_str(), printable(&listing.description)),
        ("", format!("  {facts}")),
    ];
    for option in &listing.options {
        let usage = format!(
            "  :{}={} (default {})",
            option.key, option.kind, option.default
        );
        rows.push(("", usage));
        rows.push(("", format!("    {}", printable(&option.description))));
    }
    rows
}

fn section<'a>(title: &str, rows: impl Iterator<Item = Row<'a>>) -> String {
    let rows: Vec<Row<'_>> = rows.collect();
    let name_widths = rows.iter().map(|(name, _)| name.chars().count());
    let width = name_widths.max().unwrap_or(0);
    let mut text = format!("{title}\n");
    for (name, description) in rows {
        text += &format!("  {name:width$}  {description}\n");
    }
    text
}
