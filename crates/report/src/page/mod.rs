//! The HTML pages. Each is one file that loads nothing, so it can be mailed or archived. They are
//! written with Maud, which escapes all text. Only the pages that replay a game, and a
//! contest's public page, have a script.

mod benchmark;
mod board;
mod chart;
mod comparison;
mod contest;
mod curves;
mod distributions;
mod duel;
mod exchanges;
mod gaps;
mod gauge;
mod history;
mod leaderboard;
mod learning;
mod matrix;
mod player;
mod replay;
mod review;
mod settings;
mod short_names;
mod table;
mod tournament;

use bship_run::Run;
use bship_store::ExchangeCounts;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(crate) use chart::{colour, dashes};
pub use comparison::comparison_page;
pub use contest::{Feedback, entrant_page};
pub use duel::duel_page;
pub use history::history_page;
pub use leaderboard::{Live, public_page};
pub use replay::replay_page;
pub use review::{advice_section, review_page, review_sections};
use table::{table, table_with_drawings};

/// A run's `report.html`.
pub fn page(run: &Run, counts: &ExchangeCounts) -> String {
    match run {
        Run::Benchmark(benchmark) => benchmark::page(benchmark, counts, &run.command()),
        Run::Tournament(tournament) => tournament::page(tournament, counts, &run.command()),
    }
}

/// What stands at the top of a page.
struct Head {
    /// The kind of page, such as "report", which also goes in its title.
    kind: &'static str,
    headline: String,
    details: Vec<String>,
    warnings: Vec<String>,
}

/// Ends the note of a section that has no adjusted figures, on a page that has some.
fn plain_remark(is_luck_adjusted: bool) -> &'static str {
    if is_luck_adjusted {
        " These are the plain games, without luck adjustment."
    } else {
        ""
    }
}

fn document(head: &Head, body: Markup) -> String {
    // A second line of defence, should a user's text ever slip through unescaped.
    const POLICY: &str =
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "bship-bench " (head.kind) ": " (head.headline) }
                // An empty icon keeps a browser from asking a server for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(chart::STYLE)) }
            }
            body {
                header {
                    p.brand { "bship-bench " span { (head.kind) } }
                    h1 { (head.headline) }
                    @for line in &head.details { p.note { (line) } }
                    @for line in &head.warnings { p.warning { (line) } }
                }
                main { (body) }
            }
        }
    };
    page.into_string() + "\n"
}

fn section(id: &str, title: &str, note: &str, body: Markup) -> Markup {
    html! {
        section id=(id) {
            h2 { (title) }
            @if !note.is_empty() { p.note { (note) } }
            (body)
        }
    }
}

/// A section of sentences, or nothing if there are none.
fn list_section(id: &str, title: &str, lines: &[String]) -> Markup {
    if lines.is_empty() {
        return html! {};
    }
    section(
        id,
        title,
        "",
        html! { ul { @for line in lines { li { (line) } } } },
    )
}

/// The section that tells of forfeits, or nothing if there were none. `has_log` says whether the
/// reader has the run's folder.
fn forfeits_section(lines: &[String], has_log: bool) -> Markup {
    if lines.is_empty() {
        return html! {};
    }
    let body = html! {
        ul { @for line in lines { li { (line) } } }
        @if has_log {
            p.note {
                code { "forfeits.log" } " in the run's folder has the first few of each cause, with "
                "a bot's last exchange and what it wrote to standard error, such as a stack trace."
            }
        }
    };
    section("forfeits", "Forfeits", "", body)
}

/// A part that can be folded away. Its body stands after the `details` element and not in it, so
/// that it is printed even when folded.
fn folded(title: &str, is_open: bool, body: Markup) -> Markup {
    html! { details.fold open[is_open] { summary { (title) } } (body) }
}
