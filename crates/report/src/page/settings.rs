//! The section of a run's page that lists its settings, and the command that repeats it.

use bship_core::{Rules, printable};
use bship_run::{
    BenchmarkRun, BotSettings, Confinement, MatchLength, TournamentRun, rule_flags, shell_line,
};
use maud::{Markup, html};

use super::section;
use crate::figures::grouped;

/// A longer value gets a line of its own.
const MAX_SHORT_VALUE: usize = 24;

pub(super) fn benchmark_settings(run: &BenchmarkRun, command: &str) -> Markup {
    let settings = &run.settings;
    let mut list = SettingsList::default();
    list.add("games", grouped(settings.games));
    list.add_if_set("match", settings.matches.map(MatchLength::get));
    list.add("seed", settings.seed.0);
    list.add_rules(&settings.rules);
    list.add_if_set("placement", settings.placement.as_ref());
    list.add_if_set("margin", settings.margin);
    if let Some(revision) = settings.luck_revision {
        list.add("luck taken out", format!("revision {revision}"));
    }
    list.add_if_set("shard", settings.shard);
    if let Some(file) = &settings.layouts {
        list.add(
            "layouts",
            format!("layouts.txt in this folder, SHA-256 {}", file.sha256),
        );
    }

    list.add_bots(&settings.bots);
    list.add_if_set("start timeout", settings.start_timeout.as_ref());
    list.add_if_set("move timeout", settings.move_timeout.as_ref());
    list.add_confinement(&settings.confinement);
    list.add_revisions(
        run.strategies
            .iter()
            .map(|row| (&row.strategy, row.revision)),
    );
    list.section(&run.version, command)
}

pub(super) fn tournament_settings(run: &TournamentRun, command: &str) -> Markup {
    let settings = &run.settings;
    let mut list = SettingsList::default();
    list.add("arena", &settings.arena);
    list.add("games", grouped(settings.games));
    list.add_if_set("match", settings.matches.map(MatchLength::get));
    list.add("seed", settings.seed.0);
    list.add_if_set("gauntlet", settings.gauntlet.as_ref());
    if let Some(rules) = &settings.rules {
        list.add_rules(rules);
    }
    list.add_if_set("placement", settings.placement.as_ref());
    if let Some(file) = &settings.layouts {
        list.add("layouts", grouped(file.count));
    }
    list.add_if_set("margin", settings.margin);
    list.add_if_set("retire after", settings.retire_after);

    if let Some(referee) = &settings.referee {
        list.add("referee", shell_line(&referee.command));
        list.add_if_set("referee's folder", referee.folder.as_ref());
    }
    list.add_if_set("match timeout", settings.match_timeout.as_ref());

    list.add_bots(&settings.bots);
    list.add_if_set("start timeout", settings.start_timeout.as_ref());
    list.add_if_set("move timeout", settings.move_timeout.as_ref());
    list.add_confinement(&settings.confinement);
    list.add_revisions(run.players.iter().map(|info| (&info.player, info.revision)));
    list.section(&run.version, command)
}

/// The names and values of a run's settings.
#[derive(Default)]
struct SettingsList(Vec<(String, String)>);

impl SettingsList {
    fn add(&mut self, name: &str, value: impl ToString) {
        self.0
            .push((printable(name), printable_in_full(&value.to_string())));
    }

    fn add_if_set(&mut self, name: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.add(name, value);
        }
    }

    fn add_rules(&mut self, rules: &Rules) {
        for (name, value) in rule_flags(rules) {
            self.add(name, value);
        }
    }

    fn add_bots(&mut self, bots: &[BotSettings]) {
        for bot in bots {
            let mut command = shell_line(&bot.program.command);
            if let Some(folder) = &bot.program.folder {
                command += &format!(" (in {folder})");
            }
            self.add(&format!("bot {}", bot.name), command);
        }
    }

    fn add_confinement(&mut self, limits: &Confinement) {
        if limits.sandbox {
            self.add("sandbox", "on");
        }
        for path in &limits.sandbox_read {
            self.add("sandbox may read", path);
        }
        self.add_if_set("memory limit", limits.memory_limit.as_ref());
    }

    /// Lists the revision of each player that has one.
    fn add_revisions<'a>(&mut self, players: impl Iterator<Item = (&'a String, Option<u32>)>) {
        let known: Vec<String> = players
            .filter_map(|(label, revision)| Some(format!("{label} ({})", revision?)))
            .collect();
        if !known.is_empty() {
            self.add("revisions", known.join(", "));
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
