//! A transcript of each strategy and placement at each revision, which fails when play changes and
//! the revision does not. After raising a revision or adding a strategy, write its file with
//!
//! ```sh
//! BSHIP_WRITE_GOLDEN=1 cargo test -p bship-strategies golden
//! ```
//!
//! That overwrites nothing. To redo a revision that has not been released, delete its file first.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use bship_core::{Catalog, Role, Streams};

use crate::support::{CLASSIC, Fixture, catalog, labels, placer, rules};

/// Each set of rules with its number of games. A transcript has the shots of the first game, and the
/// lengths of the others.
const RULES: [(&str, u64); 7] = [
    (CLASSIC, 8),
    ("7x7 3,2,2,1,1 none sunk again-on-hit", 2),
    ("8x6 4,3,2 any sunk alternate", 8),
    ("6x8 4,3,2 corners nothing alternate", 4),
    ("7x7 4,3,3 any every-hit salvo", 4),
    ("13x11 6,3 any cells alternate", 2),
    // Too many layouts to count, so the planner samples.
    ("10x10 4,3,3,2,2,2,1,1,1,1 none length alternate", 2),
];

/// The only rules under which the planners' revisions differ.
const CROWDED_RULES: [(&str, u64); 3] = [
    ("7x6 3,3,2,2,2,2 any length alternate", 4),
    ("8x7 4,3,2,2,2,2 corners sunk alternate", 4),
    ("6x6 2,2,2,2 any sunk salvo", 4),
];

fn strategy_transcript(catalog: &Catalog, label: &str) -> String {
    transcript_under(&RULES, catalog, label)
}

/// It ends with a match, for the sake of a strategy that learns.
fn crowded_transcript(catalog: &Catalog, label: &str) -> String {
    let games = transcript_under(&CROWDED_RULES, catalog, label);
    let rules = rules(CROWDED_RULES[0].0);
    let mut fixture = Fixture::in_catalog(catalog.clone(), label, &rules).unwrap();
    fixture.placer = placer(catalog, "edges", &rules);
    format!("{games}\nedges\n{:?}\n", fixture.play_match(0, 12))
}

fn transcript_under(rule_sets: &[(&str, u64)], catalog: &Catalog, label: &str) -> String {
    let section = |&(text, games): &(&str, u64)| {
        let Some(mut fixture) = Fixture::in_catalog(catalog.clone(), label, &rules(text)) else {
            return format!("{text}\nrefused\n");
        };
        let shots = fixture.play(1).view().shots().iter();
        let cells: Vec<String> = shots.map(|shot| shot.cell().to_string()).collect();
        let lengths: Vec<usize> = (2..=games)
            .map(|number| fixture.play(number).view().shots().len())
            .collect();
        format!("{text}\n{}\n{lengths:?}\n", cells.join(" "))
    };
    let sections: Vec<String> = rule_sets.iter().map(section).collect();
    sections.join("\n")
}

fn placement_transcript(catalog: &Catalog, name: &str) -> String {
    let section = |(text, _): (&str, u64)| {
        let placer = placer(catalog, name, &rules(text));
        let streams = Streams::layouts(0);
        let layouts = (1..=3).map(|game| format!("{}\n", placer.place(&mut streams.game(game))));
        format!("{text}\n{}", layouts.collect::<String>())
    };
    RULES.map(section).join("\n")
}

/// Compares a folder with the transcripts that it should hold, by name and revision.
fn check(folder: &str, transcripts: impl Iterator<Item = (String, u32, String)>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/golden")
        .join(folder);
    // Not every file system takes a colon.
    let file =
        |name: String, revision| folder.join(format!("{}.r{revision}.txt", name.replace(':', ".")));
    let wanted: BTreeMap<_, _> = transcripts
        .map(|(name, revision, text)| (file(name, revision), text))
        .collect();

    if std::env::var_os("BSHIP_WRITE_GOLDEN").is_some() {
        fs::create_dir_all(&folder).unwrap();
        let files = fs::read_dir(&folder)
            .unwrap()
            .map(|file| file.unwrap().path());
        for outdated in files.filter(|path| !wanted.contains_key(path)) {
            fs::remove_file(outdated).unwrap();
        }
        for (path, text) in wanted.iter().filter(|(path, _)| !path.exists()) {
            fs::write(path, text).unwrap();
        }
    }

    let write = "BSHIP_WRITE_GOLDEN=1 cargo test -p bship-strategies golden";
    for (path, text) in wanted {
        let name = path.display();
        let kept = fs::read_to_string(&path).unwrap_or_else(|_| panic!("no {name}; run: {write}"));
        for (kept, played) in kept.lines().zip(text.lines()) {
            assert_eq!(
                played, kept,
                "play differs from {name}; raise the revision and run: {write}"
            );
        }
        assert_eq!(kept.lines().count(), text.lines().count(), "{name}");
    }
}

/// The transcript of each revision of a label.
fn transcripts(
    role: Role,
    label: String,
    write: fn(&Catalog, &str) -> String,
) -> Vec<(String, u32, String)> {
    let revision_in =
        |catalog: &Catalog| catalog.choose_as(role, &label).unwrap().listing().revision;
    let transcript = |revision| {
        let mut catalog = catalog();
        catalog.recall(role, &label, revision);
        assert_eq!(
            revision_in(&catalog),
            revision,
            "keep {label}'s old revisions"
        );
        (label.clone(), revision, write(&catalog, &label))
    };
    (1..=revision_in(&catalog())).map(transcript).collect()
}

#[test]
fn each_strategy_plays_as_its_revision_did() {
    let of_label = |label| transcripts(Role::Strategy, label, strategy_transcript);
    let mut labels = labels();
    // `.ci/arm` names a label that would take too long under an emulator.
    if let Ok(skipped) = std::env::var("BSHIP_SKIP_GOLDEN") {
        labels.retain(|label| *label != skipped);
    }
    check("strategies", labels.into_iter().flat_map(of_label));
}

#[test]
fn each_planner_plays_crowded_fleets_as_its_revision_did() {
    let labels = ["planner", "planner:effort=quick", "guarded", "adaptive"];
    let of_label = |label: &str| transcripts(Role::Strategy, label.to_owned(), crowded_transcript);
    check("crowded", labels.into_iter().flat_map(of_label));
}

#[test]
fn each_placement_hides_as_its_revision_did() {
    let names: Vec<String> = catalog()
        .listings(Role::Placer)
        .map(|listing| listing.name.clone())
        .collect();
    let of_name = |name| transcripts(Role::Placer, name, placement_transcript);
    check("placements", names.into_iter().flat_map(of_name));
}

#[test]
fn the_learners_learn_as_their_revisions_did() {
    let match_transcript = |catalog: &Catalog, label: &str| {
        let section = |(text, _): (&str, u64)| {
            let mut fixture = Fixture::in_catalog(catalog.clone(), label, &rules(text)).unwrap();
            fixture.placer = placer(catalog, "evasive", &rules(text));
            format!("{text}\n{:?}\n", fixture.play_match(0, 12))
        };
        RULES.map(section).join("\n")
    };
    let catalog = catalog();
    let evasive = catalog.choose_as(Role::Placer, "evasive").unwrap();
    let matches = transcripts(Role::Strategy, "adaptive".to_owned(), match_transcript);
    let named = matches.into_iter().map(|(label, revision, text)| {
        (
            format!("{label}.r{revision}.evasive"),
            evasive.listing().revision,
            text,
        )
    });
    check("matches", named);
}
