//! The first help: the main job, and then the subcommands by who needs them.

use clap::Command;

pub(super) const EXAMPLES: &str = "Examples:
  bship-bench --strategies random,parity-hunt,density --games 10000
  bship-bench --strategies density --bot mine=\"python3 bot.py\" --games 1000
  bship-bench --strategies density,planner --until-decided --luck-adjusted";

const AUDIENCES: [(&str, &[&str]); 5] = [
    (
        "To examine a finished run",
        &["report", "compare", "replay"],
    ),
    (
        "For a strategy's author",
        &["list", "review", "tune", "hardest", "check-bot"],
    ),
    ("For a teacher or an organiser", &["contest", "tournament"]),
    ("For a player", &["play", "advise"]),
    (
        "For scripts and clusters",
        &["layouts", "merge", "completions", "man"],
    ),
];

/// clap prints one list of subcommands, above the flags. This hides that list, and prints them in
/// groups after the flags.
pub(super) fn grouped(root: Command) -> Command {
    let header = root.get_styles().get_header();
    let literal = root.get_styles().get_literal();
    let mut groups = "The subcommands follow. Each has its own --help, with an example.".to_owned();
    for (audience, names) in AUDIENCES {
        groups += &format!("\n\n{header}{audience}:{header:#}");
        for name in names {
            let about = root.find_subcommand(name).and_then(Command::get_about);
            let about = about.cloned().unwrap_or_default();
            groups += &format!("\n  {literal}{name:13}{literal:#}{about}");
        }
    }

    // Without a long description, clap gives each flag a line or two and not a paragraph.
    let about = root.get_long_about().cloned().unwrap_or_default();
    let usage = "{about-with-newline}\n{usage-heading} {usage}";
    root.help_template(format!(
        "{usage}\n\n{EXAMPLES}\n\n{{all-args}}{{after-help}}"
    ))
    .after_help(groups)
    .about(about)
    .long_about(None)
    .mut_subcommands(|subcommand| subcommand.hide(true))
}
