use bship_core::printable;
use serde::Serialize;
use serde_json::Value;

/// Names each setting in which two runs differ, as in "seed is 1 here but 2 there". Where a
/// command ran from is no difference, since the same config has many paths.
pub(crate) fn differences<T: Serialize>(here: &T, there: &T) -> Vec<String> {
    let [here, there] = [here, there].map(|side| serde_json::to_value(side).unwrap_or_default());
    let mut found = Vec::new();
    compare("", &here, &there, &mut found);
    found
}

fn compare(name: &str, here: &Value, there: &Value, found: &mut Vec<String>) {
    match (here, there) {
        (Value::Object(own), Value::Object(other)) => {
            let only_there = other.keys().filter(|key| !own.contains_key(*key));
            for key in own.keys().chain(only_there).filter(|&key| key != "folder") {
                compare(
                    format!("{name} {key}").trim(),
                    &here[key],
                    &there[key],
                    found,
                );
            }
        }
        (Value::Array(own), Value::Array(other))
            if own.len() == other.len() && own.iter().all(Value::is_object) =>
        {
            for (own, other) in own.iter().zip(other) {
                let item = ["name", "player"].iter().find_map(|&key| own[key].as_str());
                compare(&format!("{}'s", item.unwrap_or(name)), own, other, found);
            }
        }
        _ if here != there => {
            let (here, there) = (describe(here), describe(there));
            found.push(format!(
                "{} is {here} here but {there} there",
                printable(name)
            ));
        }
        _ => {}
    }
}

fn describe(value: &Value) -> String {
    match value {
        Value::Null => "absent".to_owned(),
        Value::String(text) => printable(text),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(describe).collect::<Vec<_>>().join(","),
        Value::Object(fields) => fields.get("name").map_or("given".to_owned(), describe),
        other => other.to_string(),
    }
}
