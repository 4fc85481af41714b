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

fn strategy_transcript(catalog: &Catalog, label: &str) -> String {
    let section = |(text, games): (&str, u64)| {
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
    RULES.map(section).join("\n")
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
    check("strategies", labels().into_iter().flat_map(of_label));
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
    let section = |(text, _): (&str, u64)| {
        let mut fixture = Fixture::new("adaptive", &rules(text)).unwrap();
        fixture.placer = placer(&catalog(), "evasive", &rules(text));
        format!("{text}\n{:?}\n", fixture.play_match(0, 12))
    };
    let revision = |role, name| catalog().choose_as(role, name).unwrap().listing().revision;
    let name = format!("adaptive.r{}.evasive", revision(Role::Strategy, "adaptive"));
    let transcript = (
        name,
        revision(Role::Placer, "evasive"),
        RULES.map(section).join("\n"),
    );
    check("matches", [transcript].into_iter());
}
