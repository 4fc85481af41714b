use bship_core::{Catalog, Keyword, Listing, Result, Role, RuleSet, printable};
use bship_tictactoe::Player;

use crate::console;
use crate::flags::{Arena, keyword};

/// List the strategies with their options, the placers and the rule sets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench list")]
pub(crate) struct Flags {
    /// Only this game's
    #[arg(long, value_name = "GAME", value_parser = keyword::<Arena>())]
    arena: Option<Arena>,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let mut sections = Vec::new();
        if self.arena != Some(Arena::TicTacToe) {
            sections.push(section(
                "Strategies (--strategies name[:key=value]...)",
                catalog.listings(Role::Strategy).flat_map(rows),
            ));
            sections.push(section(
                "Placers (--placement, or strategy@placer in a tournament)",
                catalog.listings(Role::Placer).flat_map(rows),
            ));
            sections.push(keywords::<RuleSet>("Rule sets (--rules)", |set| {
                set.rules().to_string()
            }));
        }
        if self.arena != Some(Arena::Battleship) {
            sections.push(keywords::<Player>(
                "Tic-tac-toe players (--arena tic-tac-toe)",
                |player| player.description().to_owned(),
            ));
        }
        console::print(sections.join("\n"))
    }
}

fn rows(listing: &Listing) -> Vec<(&str, String)> {
    let mut facts = format!("revision {}", listing.revision);
    if !listing.aliases.is_empty() {
        facts += &format!("; also called {}", listing.aliases.join(", "));
    }
    let mut rows = vec![
        (&listing.name[..], printable(&listing.description)),
        ("", format!("  {facts}")),
    ];
    for option in &listing.options {
        let values = &option.kind;
        rows.push((
            "",
            format!("  :{}={values} (default {})", option.key, option.default),
        ));
        rows.push(("", format!("    {}", printable(&option.description))));
    }
    rows
}

fn keywords<K: Keyword>(title: &str, describe: fn(K) -> String) -> String {
    section(
        title,
        K::ALL
            .iter()
            .map(|&(value, keyword)| (keyword, describe(value))),
    )
}

fn section<'a>(title: &str, rows: impl Iterator<Item = (&'a str, String)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0);
    let lines = rows
        .iter()
        .map(|(name, text)| format!("  {name:width$}  {text}\n"));
    format!("{title}\n{}", lines.collect::<String>())
}
