//! Pages that stand alone: one file each, which loads nothing. Maud escapes all text.

mod benchmark;
mod board;
mod chart;
mod comparison;
mod contest;
mod curves;
mod duel;
mod gaps;
mod gauge;
mod learning;
mod matrix;
mod player;
mod replay;
mod review;
mod table;
mod tournament;

use bship_core::{Rules, printable};
use bship_run::{BotSettings, Confinement, Run, rule_flags, shell_line};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use benchmark::distribution_svg;
pub use comparison::comparison_page;
pub use contest::{Feedback, entrant_page, public_page};
pub use duel::duel_page;
pub use replay::replay_page;
pub use review::{review_page, review_sections};
use table::{table, table_with_drawings};

/// A run's `report.html`.
pub fn page(run: &Run) -> String {
    match run {
        Run::Benchmark(benchmark) => benchmark::page(benchmark, &run.command()),
        Run::Tournament(tournament) => tournament::page(tournament, &run.command()),
    }
}

/// The top of a page.
struct Head {
    /// What the page is, for its tab.
    kind: &'static str,
    headline: String,
    details: Vec<String>,
    warnings: Vec<String>,
}

fn document(head: &Head, body: Markup) -> String {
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
                // Otherwise a browser asks a server for one.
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
    let list = html! { ul { @for line in lines { li { (line) } } } };
    html! { @if !lines.is_empty() { (section(id, title, "", list)) } }
}

/// The body stands after the `details` element and not in it, so that it is printed when folded too.
fn folded(title: &str, is_open: bool, body: Markup) -> Markup {
    html! { details.fold open[is_open] { summary { (title) } } (body) }
}

/// A run's settings, each with its name.
#[derive(Default)]
struct Settings(Vec<(String, String)>);

impl Settings {
    fn add(&mut self, name: &str, value: Option<impl ToString>) {
        let entry = value.map(|value| (printable(name), uncut(&value.to_string())));
        self.0.extend(entry);
    }

    fn rules(&mut self, rules: Option<&Rules>) {
        for (name, value) in rules.into_iter().flat_map(rule_flags) {
            self.add(name, Some(value));
        }
    }

    fn bots(&mut self, bots: &[BotSettings], start: &Option<String>, answer: &Option<String>) {
        for bot in bots {
            let command = shell_line(&bot.program.command);
            let folder = bot
                .program
                .folder
                .as_ref()
                .map(|path| format!(" (in {path})"));
            self.add(
                &format!("bot {}", bot.name),
                Some(command + &folder.unwrap_or_default()),
            );
        }
        self.add("start timeout", start.as_ref());
        self.add("move timeout", answer.as_ref());
    }

    fn confinement(&mut self, limits: &Confinement) {
        self.add("sandbox", limits.sandbox.then_some("on"));
        for path in &limits.sandbox_read {
            self.add("sandbox may read", Some(path));
        }
        self.add("memory limit", limits.memory_limit.as_ref());
    }

    fn revisions<'a>(&mut self, players: impl Iterator<Item = (&'a String, Option<u32>)>) {
        let known =
            players.filter_map(|(label, revision)| Some(format!("{label} ({})", revision?)));
        let known = known.collect::<Vec<_>>().join(", ");
        self.add("revisions", (!known.is_empty()).then_some(known));
    }

    fn section(&self, version: &str, command: &str) -> Markup {
        let body = html! {
            dl { @for (name, value) in &self.0 { div.wide[value.len() > 24] { dt { (name) } dd { (value) } } } }
            p.note { "This command repeats the run, with bship-bench " (printable(version)) ":" }
            pre { code #command { @for word in uncut(command).split_inclusive(' ') { span { (word) } } } }
        };
        section("settings", "Settings", "", body)
    }
}

/// As [`printable`], for a text that is of no use unless it is whole.
fn uncut(text: &str) -> String {
    let letters = text.split_inclusive(|_| true);
    letters.map(printable).collect()
}
