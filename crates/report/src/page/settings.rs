//! The section of a run's page that lists its settings, and the command that repeats it.

use bship_core::printable;
use bship_run::{BenchmarkRun, Flag, LayoutsSettings, RunSpec, TournamentRun};
use maud::{Markup, html};

use super::section;
use crate::figures::grouped;

/// A longer value gets a line of its own.
const MAX_SHORT_VALUE: usize = 24;

pub(super) fn benchmark_settings(run: &BenchmarkRun, command: &str) -> Markup {
    let settings = &run.settings;
    let mut list = SettingsList::of(&settings.spec());
    list.add_layouts_file(settings.layouts.as_ref());
    if let Some(revision) = settings.luck_revision {
        list.add("luck taken out", &format!("revision {revision}"));
    }
    let strategies = run.strategies.iter();
    list.add_revisions(strategies.map(|row| (&row.strategy, row.revision)));
    list.section(&run.version, command)
}

pub(super) fn tournament_settings(run: &TournamentRun, command: &str) -> Markup {
    let mut list = SettingsList::of(&run.settings.spec());
    list.add_layouts_file(run.settings.layouts.as_ref());
    list.add_revisions(run.players.iter().map(|info| (&info.player, info.revision)));
    list.section(&run.version, command)
}

/// The names and values of a run's settings.
#[derive(Default)]
struct SettingsList(Vec<(String, String)>);

impl SettingsList {
    /// Lists the spec's flags, but for the players, whom the page's tables name.
    fn of(spec: &RunSpec) -> SettingsList {
        let mut list = SettingsList::default();
        for Flag { name, value } in spec.flags() {
            if name != "players" {
                list.add(&name.replace('-', " "), value.as_deref().unwrap_or("on"));
            }
        }
        list
    }

    fn add(&mut self, name: &str, value: &str) {
        self.0.push((printable(name), printable_in_full(value)));
    }

    fn add_layouts_file(&mut self, file: Option<&LayoutsSettings>) {
        if let Some(file) = file {
            let count = grouped(file.count);
            self.add("layouts in the file", &count);
            self.add("SHA-256 of the layouts", &file.sha256);
        }
    }

    /// Lists the revision of each player that has one.
    fn add_revisions<'a>(&mut self, players: impl Iterator<Item = (&'a String, Option<u32>)>) {
        let known: Vec<String> = players
            .filter_map(|(label, revision)| Some(format!("{label} ({})", revision?)))
            .collect();
        if !known.is_empty() {
            self.add("revisions", &known.join(", "));
        }
    }

    fn section(&self, version: &str, command: &str) -> Markup {
        let body = html! {
            dl {
                @for (name, value) in &self.0 {
                    div.wide[value.len() > MAX_SHORT_VALUE] { dt { (name) } dd { (value) } }
                }
            }
            p.note { "This command repeats the run, with bship-bench " (printable(version)) ":" }
            // Each word is a span, so that a line does not break at the hyphens of a flag.
            pre { code #command {
                @for word in printable_in_full(command).split_inclusive(' ') { span { (word) } }
            } }
        };
        section("settings", "Settings", "", body)
    }
}

/// Escapes a text as [`printable`] does, but never shortens it. A cut command would be of no use.
fn printable_in_full(text: &str) -> String {
    text.chars()
        .map(|letter| printable(&letter.to_string()))
        .collect()
}
