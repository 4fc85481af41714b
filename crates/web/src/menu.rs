//! What there is to choose from.

use bship_core::{Catalog, Keyword, Listing, OptionKind, Role, RuleSet};
use serde_json::{Map, Value, json};

use crate::wire::RuleFields;

pub(crate) fn menu(catalog: &Catalog) -> Value {
    let set =
        |&(set, name): &(RuleSet, &str)| (name.to_owned(), json!(RuleFields::of(&set.rules())));
    let all = |role| Vec::from_iter(catalog.listings(role).flat_map(labels));
    json!({
        "style": bship_board_view::board_style(),
        "ruleSets": Map::from_iter(RuleSet::ALL.iter().map(set)),
        "strategies": all(Role::Strategy),
        "placers": all(Role::Placer),
    })
}

/// An entry's name, and its label with each word that an option has besides its default.
fn labels(listing: &Listing) -> Vec<String> {
    let mut labels = vec![listing.name.clone()];
    for option in &listing.options {
        if let OptionKind::Choice(words) = &option.kind {
            let others = words.iter().filter(|&word| *word != option.default);
            labels.extend(others.map(|word| format!("{}:{}={word}", listing.name, option.key)));
        }
    }
    labels
}
