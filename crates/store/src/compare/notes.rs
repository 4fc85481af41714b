//! Whether two runs may be paired, and what a reader must know of them first.

use std::ptr;

use bship_core::{fold_name, printable, shown};

use super::matching::{Match, listed};
use super::rows::Form;
use super::source::{Source, Strategy};
use bship_run::{BenchmarkSettings, Summary};

/// Why the runs' games cannot be paired, if they cannot.
pub(super) fn why_unpaired(old: &Source, new: &Source) -> Option<String> {
    if let Some(side) = [old, new]
        .into_iter()
        .find(|side| side.form != Form::Numbered)
    {
        return Some(format!("{} does not number its games", shown(&side.path)));
    }
    let (Some(old), Some(new)) = (settings(old), settings(new)) else {
        let side = if old.run.is_none() { old } else { new };
        return Some(format!(
            "no run.json tells which layouts {} met",
            shown(&side.path)
        ));
    };
    let reason = if old.games_in_match() != new.games_in_match() {
        "the runs' matches differ in length"
    } else if old.layouts.is_some() && old.layouts == new.layouts {
        return None;
    } else if layouts(old) != layouts(new) {
        "the runs met other layouts"
    } else if old.rules != new.rules {
        "the runs have other rules"
    } else if old.seed != new.seed {
        "the runs have other seeds"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

pub(super) fn notes(old: &Source, new: &Source, matches: &[Match<'_>]) -> Vec<String> {
    let mut notes = Vec::from_iter(other_conditions(old, new));
    notes.extend(
        matches
            .iter()
            .filter_map(|pair| other_revision(old, new, pair)),
    );
    notes.extend(cautions("old", old, matches.iter().map(|pair| pair.old)));
    notes.extend(cautions("new", new, matches.iter().map(|pair| pair.new)));
    notes
}

fn settings(source: &Source) -> Option<&BenchmarkSettings> {
    source.run.as_ref().map(|run| &run.settings)
}

fn recorded<'a>(source: &'a Source, strategy: &Strategy) -> Option<&'a Summary> {
    let mut results = source.run.as_ref()?.strategies.iter();
    results.find(|result| fold_name(&result.strategy) == fold_name(&strategy.label))
}

/// Where the layouts came from, in words that are the same only for the same source.
fn layouts(settings: &BenchmarkSettings) -> String {
    match (
        &settings.layouts,
        &settings.placement,
        settings.placement_revision,
    ) {
        (Some(file), ..) => format!("a layouts file with the hash {:.12}", file.sha256),
        (None, placement, None | Some(1)) => placement.clone().unwrap_or_default(),
        (None, placement, Some(revision)) => {
            format!(
                "{} at revision {revision}",
                placement.clone().unwrap_or_default()
            )
        }
    }
}

/// Where a side's games are, and how they were played if that is known.
pub(super) fn described(side: &Source) -> String {
    let how = settings(side).map(|it| {
        let layouts = printable(&layouts(it));
        format!(
            " (board {}; layouts: {layouts}; seed {})",
            it.rules, it.seed.0
        )
    });
    format!("{}{}", shown(&side.path), how.unwrap_or_default())
}

pub(super) fn other_conditions(old: &Source, new: &Source) -> Option<String> {
    let [old, new] = [settings(old)?, settings(new)?].map(|settings| {
        let mut conditions = bship_run::rule_flags(&settings.rules);
        conditions.push(("placement", layouts(settings)));
        conditions.extend(settings.matches.map(|it| ("match", it.get().to_string())));
        conditions
    });
    let value = |conditions: &[(&str, String)], name| {
        let found = conditions.iter().find(|it| it.0 == name);
        found.map_or("not given".to_owned(), |it| printable(&it.1))
    };
    let only_new = new.iter().filter(|it| old.iter().all(|was| was.0 != it.0));
    let changes: Vec<String> = (old.iter().chain(only_new))
        .map(|&(name, _)| (name, value(&old, name), value(&new, name)))
        .filter(|(_, was, is)| was != is)
        .map(|(name, was, is)| format!("{name} was {was} and is now {is}"))
        .collect();
    let consequence = "The figures show this too, and not the strategies alone.";
    (!changes.is_empty()).then(|| format!("The runs differ: {}. {consequence}", changes.join("; ")))
}

fn other_revision(old: &Source, new: &Source, pair: &Match<'_>) -> Option<String> {
    let (was, is) = (
        recorded(old, pair.old)?.revision?,
        recorded(new, pair.new)?.revision?,
    );
    let label = printable(&pair.new.label);
    (pair.old.label == pair.new.label && was != is)
        .then(|| format!("{label} went from revision {was} to revision {is}."))
}

fn cautions<'a>(
    side: &str,
    source: &Source,
    compared: impl Iterator<Item = &'a Strategy> + Clone,
) -> Vec<String> {
    let mut cautions = Vec::new();
    let mut add = |applies: bool, text: &str| {
        cautions.extend(applies.then(|| format!("The {side} run{text}.")));
    };
    if let Some(miscount) = &source.miscount {
        add(true, &format!("'s file {miscount}"));
    }
    if let Some(run) = &source.run {
        add(!run.complete, " is incomplete");
        add(
            run.settings.until_decided,
            " stopped by its own results, which these intervals do not allow for",
        );
        add(
            (run.settings.layouts.as_ref()).is_some_and(|file| file.count < run.games()),
            " played its layouts more than once, so the intervals are too narrow",
        );
    }
    let is_compared = |strategy: &&Strategy| compared.clone().any(|s| s.index == strategy.index);
    for result in source
        .strategies
        .iter()
        .filter(is_compared)
        .filter_map(|strategy| recorded(source, strategy))
    {
        let (label, forfeits) = (printable(&result.strategy), result.forfeits);
        add(
            forfeits > 0,
            &format!("'s {label} forfeited {forfeits} of its games"),
        );
    }
    cautions
}

/// Names the strategies of each side that the other one lacks.
pub(super) fn unmatched<'a>(
    old: &'a Source,
    new: &'a Source,
    matches: &[Match<'_>],
) -> Vec<String> {
    let is_matched = |strategy| {
        (matches.iter()).any(|pair| ptr::eq(pair.old, strategy) || ptr::eq(pair.new, strategy))
    };
    let note = |(side, source): (&str, &'a Source)| {
        let labels = listed(
            source
                .strategies
                .iter()
                .filter(|&strategy| !is_matched(strategy)),
        );
        (!labels.is_empty()).then(|| format!("The {side} run also has {labels}, not compared."))
    };
    [("old", old), ("new", new)]
        .into_iter()
        .filter_map(note)
        .collect()
}
