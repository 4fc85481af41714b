//! The shape of the workspace that keeps a rebuild short.

use std::fs;

use crate::support::repository;

#[test]
fn only_the_front_ends_are_rebuilt_when_a_simple_strategy_changes() {
    let mut dependents = Vec::new();
    for entry in fs::read_dir(repository("crates")).unwrap() {
        let folder = entry.unwrap().path();
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        let dependencies = manifest.get("dependencies");
        if dependencies.is_some_and(|table| table.get("bship-strategies").is_some()) {
            dependents.push(folder.file_name().unwrap().to_owned());
        }
    }
    dependents.retain(|name| name != "web" && name != "python");
    assert_eq!(dependents, ["cli"]);
}
