//! Which old strategy is set against which new one.

use bship_core::{Catalog, Error, Result, UnknownName, printable};

use super::source::{Source, Strategy};

pub(super) struct Match<'a> {
    pub(super) old: &'a Strategy,
    pub(super) new: &'a Strategy,
}

/// The strategies that have the same label on both sides.
pub(super) fn by_label<'a>(old: &'a Source, new: &'a Source) -> Result<Vec<Match<'a>>> {
    if let ([one], [other]) = (&old.strategies[..], &new.strategies[..])
        && !(old.has_labels && new.has_labels)
    {
        return Ok(vec![Match {
            old: one,
            new: other,
        }]);
    }
    // A side that knows its run has the strategies in their own order.
    let lead = if new.run.is_some() { new } else { old };
    let matches: Vec<Match<'a>> = (lead.strategies.iter())
        .filter_map(|strategy| {
            let (old, new) = (old.find(&strategy.label)?, new.find(&strategy.label)?);
            Some(Match { old, new })
        })
        .collect();
    if matches.is_empty() {
        return Err(Error::input(format!(
            "no strategy is in both runs: the old one has {}, and the new one has {}; \
             match them with --pair OLD=NEW",
            listed(&old.strategies),
            listed(&new.strategies)
        )));
    }
    Ok(matches)
}

/// The pairs that were asked for, each once.
pub(super) fn as_asked<'a>(
    old: &'a Source,
    new: &'a Source,
    pairs: &[String],
    catalog: &Catalog,
) -> Result<Vec<Match<'a>>> {
    let mut matches: Vec<Match<'a>> = Vec::new();
    for text in pairs {
        let found = read_pair(old, new, text, catalog)
            .map_err(|problem| Error::input(format!("--pair {}: {problem}", printable(text))))?;
        let indices = |pair: &Match<'_>| (pair.old.index, pair.new.index);
        if !matches
            .iter()
            .any(|known| indices(known) == indices(&found))
        {
            matches.push(found);
        }
    }
    Ok(matches)
}

/// Labels have `=` in their options too, so each one is tried as the divide.
fn read_pair<'a>(
    old: &'a Source,
    new: &'a Source,
    text: &str,
    catalog: &Catalog,
) -> Result<Match<'a>, String> {
    let find = |side: &'a Source, name: &str| {
        side.find(name)
            .or_else(|| side.find(catalog.choose(name).ok()?.label()))
    };
    let unknown = |side: &Source, kind: &str, name: &str| {
        let labels: Vec<String> = side
            .strategies
            .iter()
            .map(|s| printable(&s.label))
            .collect();
        UnknownName::new(kind, name, labels.iter().map(String::as_str)).to_string()
    };
    let divides = (text.match_indices('=')).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let mut problem = None;
    for (left, right) in divides {
        match (find(old, left), find(new, right)) {
            (Some(old), Some(new)) => return Ok(Match { old, new }),
            (Some(_), None) => problem = Some(unknown(new, "strategy of the new run", right)),
            (None, Some(_)) => problem = Some(unknown(old, "strategy of the old run", left)),
            (None, None) => {
                problem.get_or_insert_with(|| unknown(old, "strategy of the old run", left));
            }
        }
    }
    let usage = "write the old label, '=' and the new label, as in parity-hunt=density";
    Err(problem.unwrap_or_else(|| usage.to_owned()))
}

pub(super) fn listed<'a>(strategies: impl IntoIterator<Item = &'a Strategy>) -> String {
    let labels: Vec<String> = strategies
        .into_iter()
        .map(|s| printable(&s.label))
        .collect();
    labels.join(", ")
}
