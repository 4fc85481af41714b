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

#[test]
fn the_profile_for_a_users_crate_names_only_crates_that_we_leave_unoptimised() {
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let overrides = |manifest: &str| {
        let manifest: toml::Table = manifest.parse().unwrap();
        manifest["profile"]["release"]["package"].clone()
    };
    let guide = read("docs/own-strategy.md");
    let profile = &guide[guide.find("[profile.release]").unwrap()..];
    let users = overrides(profile.split("```").next().unwrap());
    let ours = overrides(&read("Cargo.toml"));
    let lock_file = read("Cargo.lock");

    for (name, settings) in users.as_table().unwrap() {
        assert!(lock_file.contains(&format!("name = \"{name}\"")), "{name}");
        let our_settings = match ours.get(name) {
            None if !name.starts_with("bship-") => ours.get("*"),
            found => found,
        };
        let our_level = our_settings.and_then(|settings| settings.get("opt-level"));
        assert_eq!(settings.get("opt-level"), our_level, "{name}");
    }
}
