//! Which old strategy is set against which new one.

use bship_core::{Catalog, Error, Result, Setting, UnknownName, message, printable};

use super::comparison::NotCompared;
use super::side::{Side, Strategy};

pub(super) struct Pair<'a> {
    pub(super) old: &'a Strategy,
    pub(super) new: &'a Strategy,
}

impl PartialEq for Pair<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.old.index == other.old.index && self.new.index == other.new.index
    }
}

/// The strategies that have the same label on both sides. A table without labels is set against the
/// other side's only strategy.
pub(super) fn by_label<'a>(old: &'a Side, new: &'a Side) -> Result<Vec<Pair<'a>>> {
    if !(old.has_labels && new.has_labels)
        && let ([old], [new]) = (&old.strategies[..], &new.strategies[..])
    {
        return Ok(vec![Pair { old, new }]);
    }

    // A side that knows its run has the strategies in the order that its user gave.
    let in_order = if new.run.is_some() { new } else { old };
    let mut pairs = Vec::new();
    for Strategy { label, .. } in &in_order.strategies {
        if let (Some(old), Some(new)) = (old.find(label), new.find(label)) {
            pairs.push(Pair { old, new });
        }
    }
    if pairs.is_empty() {
        return Err(Error::input(message!(
            "no strategy is in both runs: the old one has ",
            printable_labels(old).join(", "),
            ", and the new one has ",
            printable_labels(new).join(", "),
            "; match them with ",
            Setting::Pair,
            " OLD=NEW"
        )));
    }
    Ok(pairs)
}

/// The pairs that the user gave as `OLD=NEW`, each once.
pub(super) fn as_given<'a>(
    old: &'a Side,
    new: &'a Side,
    texts: &[String],
    catalog: &Catalog,
) -> Result<Vec<Pair<'a>>> {
    let mut pairs = Vec::new();
    for text in texts {
        let pair = read_pair(old, new, text, catalog).map_err(|problem| {
            Error::input(message!(Setting::Pair, " ", printable(text), ": {problem}"))
        })?;
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    Ok(pairs)
}

/// Whether the sides have the two strategies that `OLD=NEW` names.
pub(super) fn fits(old: &Side, new: &Side, text: &str, catalog: &Catalog) -> bool {
    read_pair(old, new, text, catalog).is_ok()
}

/// Labels have `=` in their options too, so the text is split at each one in turn.
fn read_pair<'a>(
    old: &'a Side,
    new: &'a Side,
    text: &str,
    catalog: &Catalog,
) -> Result<Pair<'a>, String> {
    let find = |side: &'a Side, name: &str| {
        side.find(name)
            .or_else(|| side.find(catalog.choose(name).ok()?.label()))
    };

    // A split at which one label is known has the better message.
    let mut problem = None;
    for (index, _) in text.match_indices('=') {
        let old_name = &text[..index];
        let new_name = &text[index + 1..];
        match (find(old, old_name), find(new, new_name)) {
            (Some(old), Some(new)) => return Ok(Pair { old, new }),
            (Some(_), None) => problem = Some(unknown(new, "new", new_name)),
            (None, Some(_)) => problem = Some(unknown(old, "old", old_name)),
            (None, None) => problem = problem.or_else(|| Some(unknown(old, "old", old_name))),
        }
    }
    let usage = "write the old label, '=' and the new label, as in parity-hunt=density";
    Err(problem.unwrap_or_else(|| usage.to_owned()))
}

fn unknown(side: &Side, age: &str, name: &str) -> String {
    let labels = printable_labels(side);
    let kind = format!("strategy of the {age} run");
    UnknownName::new(&kind, name, labels.iter().map(String::as_str)).to_string()
}

fn printable_labels(side: &Side) -> Vec<String> {
    let strategies = side.strategies.iter();
    strategies
        .map(|strategy| printable(&strategy.label))
        .collect()
}

pub(super) fn not_compared(old: &Side, new: &Side, pairs: &[Pair<'_>]) -> NotCompared {
    let labels_other_than = |side: &Side, compared: Vec<usize>| {
        let strategies = side.strategies.iter();
        let others = strategies.filter(|strategy| !compared.contains(&strategy.index));
        others.map(|strategy| strategy.label.clone()).collect()
    };
    NotCompared {
        old: labels_other_than(old, pairs.iter().map(|pair| pair.old.index).collect()),
        new: labels_other_than(new, pairs.iter().map(|pair| pair.new.index).collect()),
    }
}
