//! The choices that the page's forms offer.

use bship_core::{Catalog, Keyword, Listing, OptionKind, Role, RuleSet};
use serde_json::{Map, Value, json};

use crate::wire::RuleFields;

pub(crate) fn menu(catalog: &Catalog) -> Value {
    let mut rule_sets = Map::new();
    for &(set, name) in RuleSet::ALL {
        rule_sets.insert(name.to_owned(), json!(RuleFields::of(&set.rules())));
    }
    let strategies: Vec<String> = catalog.listings(Role::Strategy).flat_map(labels).collect();
    let placers: Vec<String> = catalog.listings(Role::Placer).flat_map(labels).collect();
    let mut revisions = Map::new();
    for listing in catalog.listings(Role::Strategy) {
        for label in labels(listing) {
            revisions.insert(label, json!(listing.revision.to_string()));
        }
    }

    json!({
        "style": bship_board_view::board_style(),
        "ruleSets": rule_sets,
        "strategies": strategies,
        "placers": placers,
        "revisions": revisions,
    })
}

/// An entry's name, then one label for each value that differs from the default of an option
/// with a fixed set of values.
fn labels(listing: &Listing) -> Vec<String> {
    let mut labels = vec![listing.name.clone()];
    for option in &listing.options {
        let OptionKind::Choice(values) = &option.kind else {
            continue;
        };
        for value in values {
            if *value != option.default {
                labels.push(format!("{}:{}={value}", listing.name, option.key));
            }
        }
    }
    labels
}
