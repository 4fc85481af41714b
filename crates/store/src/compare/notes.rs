//! Whether two runs may be paired, and what a reader must know before the figures.
//!
//! The notes are a part of the JSON document, which is the same from every front end, so they name
//! settings as flags.

use std::path::PathBuf;

use bship_core::{printable, shown};
use bship_run::{BenchmarkSettings, listed, rule_flags};

use super::comparison::NotCompared;
use super::matching::Pair;
use super::side::{Side, Strategy};

/// Why the sides' games cannot be paired, if they cannot.
pub(super) fn why_unpaired(old: &Side, new: &Side) -> Option<String> {
    if let Some(side) = [old, new].into_iter().find(|side| side.numbered.is_none()) {
        return Some(format!("{} does not number its games", shown(&side.path)));
    }
    let (Some(old), Some(new)) = (settings(old), settings(new)) else {
        let side = if old.run.is_none() { old } else { new };
        let path = shown(&side.path);
        return Some(format!(
            "{path} has no run.json to say which layouts it used"
        ));
    };

    let reason = if old.games_in_match() != new.games_in_match() {
        "the runs' matches differ in length"
    } else if old.layouts.is_some() && layouts_source(old) == layouts_source(new) {
        return None;
    } else if layouts_source(old) != layouts_source(new) {
        "the runs used different layouts"
    } else if old.rules != new.rules {
        "the runs have different rules"
    } else if old.seed != new.seed {
        "the runs have different seeds"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

fn settings(side: &Side) -> Option<&BenchmarkSettings> {
    Some(&side.run.as_ref()?.settings)
}

/// Where the layouts came from, in words that are the same only for the same source.
fn layouts_source(settings: &BenchmarkSettings) -> String {
    if let Some(file) = &settings.layouts {
        return format!("a layouts file with the hash {:.12}", file.sha256);
    }
    let placement = settings.placement.clone().unwrap_or_default();
    match settings.placement_revision {
        None | Some(1) => placement,
        Some(revision) => format!("{placement} at revision {revision}"),
    }
}

/// Where a side's games are, and how they were played if that is known.
pub(super) fn described(side: &Side) -> String {
    let path = shown(&side.path);
    let Some(settings) = settings(side) else {
        return path;
    };
    let rules = &settings.rules;
    let layouts = printable(&layouts_source(settings));
    let seed = settings.seed.0;
    format!("{path} (board {rules}; layouts: {layouts}; seed {seed})")
}

/// A setting that bears on the shots, and is not the same in both runs.
pub(super) struct SettingChange {
    /// Its flag, without the dashes.
    pub(super) setting: &'static str,
    old: String,
    new: String,
}

/// None are known unless both sides have their run's settings.
pub(super) fn differences(old: &Side, new: &Side) -> Vec<SettingChange> {
    let (Some(old), Some(new)) = (settings(old), settings(new)) else {
        return Vec::new();
    };
    let old = conditions(old);
    let new = conditions(new);
    let value_in = |conditions: &[(&str, String)], setting: &str| {
        let found = conditions.iter().find(|(name, _)| *name == setting);
        found.map_or("not given".to_owned(), |(_, value)| printable(value))
    };

    let mut changes: Vec<SettingChange> = Vec::new();
    for &(setting, _) in old.iter().chain(&new) {
        let change = SettingChange {
            setting,
            old: value_in(&old, setting),
            new: value_in(&new, setting),
        };
        if change.old != change.new && changes.iter().all(|known| known.setting != setting) {
            changes.push(change);
        }
    }
    changes
}

fn conditions(settings: &BenchmarkSettings) -> Vec<(&'static str, String)> {
    let mut conditions = rule_flags(&settings.rules);
    conditions.push(("placement", layouts_source(settings)));
    if let Some(length) = settings.matches {
        conditions.push(("match", length.get().to_string()));
    }
    conditions
}

pub(super) fn before_the_figures(
    old: &Side,
    new: &Side,
    pairs: &[Pair<'_>],
    differences: &[SettingChange],
) -> Vec<String> {
    let mut notes = Vec::new();
    if !differences.is_empty() {
        let clauses: Vec<String> = differences
            .iter()
            .map(|SettingChange { setting, old, new }| {
                format!("{setting} was {old} and is now {new}")
            })
            .collect();
        notes.push(format!(
            "The runs differ: {}. The figures reflect this as well as any change in the \
             strategies.",
            clauses.join("; ")
        ));
    }
    notes.extend(pairs.iter().filter_map(|pair| on_revision(old, new, pair)));

    let old_strategies: Vec<&Strategy> = pairs.iter().map(|pair| pair.old).collect();
    let new_strategies: Vec<&Strategy> = pairs.iter().map(|pair| pair.new).collect();
    notes.extend(cautions("old", old, &old_strategies));
    notes.extend(cautions("new", new, &new_strategies));
    notes
}

fn on_revision(old: &Side, new: &Side, pair: &Pair<'_>) -> Option<String> {
    let before = old.summary(pair.old)?.revision?;
    let after = new.summary(pair.new)?.revision?;
    if pair.old.label != pair.new.label || before == after {
        return None;
    }
    let label = printable(&pair.new.label);
    Some(format!(
        "{label} went from revision {before} to revision {after}."
    ))
}

/// What makes one side's games less than a whole, plain sample.
fn cautions(age: &str, side: &Side, compared: &[&Strategy]) -> Vec<String> {
    let mut cautions = Vec::new();
    if let Some(miscount) = &side.miscount {
        cautions.push(format!("The {age} run's file {miscount}."));
    }
    let Some(run) = &side.run else {
        return cautions;
    };

    if !run.complete {
        cautions.push(format!("The {age} run is incomplete."));
    }
    if run.settings.until_decided {
        cautions.push(format!(
            "The {age} run stopped early because of its results, which these intervals do not \
             allow for."
        ));
    }
    if let Some(layouts) = run.repeated_layouts() {
        cautions.push(format!(
            "The {age} run played its layouts more than once, so the intervals count layouts \
             ({layouts}), not games."
        ));
    }
    for player in &run.settings.versions.assumed_unchanged {
        let player = printable(player);
        cautions.push(format!(
            "The {age} run has games of more than one version of {player}."
        ));
    }
    for strategy in &side.strategies {
        let is_compared = compared.iter().any(|other| other.index == strategy.index);
        let forfeits = side.summary(strategy).map_or(0, |summary| summary.forfeits);
        if is_compared && forfeits > 0 {
            let label = printable(&strategy.label);
            cautions.push(format!(
                "The {age} run's {label} forfeited {forfeits} of its games."
            ));
        }
    }
    cautions
}

/// Names the strategies of each side that the other one lacks.
pub(super) fn on_not_compared(not_compared: &NotCompared) -> Vec<String> {
    let mut notes = Vec::new();
    for (age, labels) in [("old", &not_compared.old), ("new", &not_compared.new)] {
        if !labels.is_empty() {
            notes.push(format!(
                "The {age} run also has {}, not compared.",
                listed(labels)
            ));
        }
    }
    if let ([old, ..], [new, ..]) = (&not_compared.old[..], &not_compared.new[..]) {
        let pair = printable(&format!("{old}={new}"));
        notes.push(format!(
            "To compare a strategy that has a new label, give --pair {pair}."
        ));
    }
    notes
}

/// What was skipped or assumed in each file. A file that is on both sides is named once.
pub(super) fn on_reading(old: &Side, new: &Side) -> Vec<(PathBuf, String)> {
    let mut notes = Vec::new();
    for side in [old, new] {
        for note in &side.notes {
            let note = (side.path.clone(), note.clone());
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    notes
}
