#![cfg(unix)]

use std::fs;
use std::path::Path;

use bship_bots::ConfinementOptions;
use bship_contest::{Builds, Harness};
use bship_run::Controls;

use crate::support::{folder_of, list, write, zip_of};

/// What each entrant is told, which is nothing if it was built.
fn update(builds: &mut Builds, download: &Path, harness: Option<&Harness>) -> Vec<String> {
    let confinement = ConfinementOptions::default()
        .check(false, "", Vec::new())
        .unwrap();
    let submissions = list(download).submissions;
    let entrants = builds
        .update(
            submissions,
            harness,
            &confinement,
            Controls {
                threads: 2,
                ..Controls::unattended()
            },
        )
        .unwrap();
    entrants
        .into_iter()
        .map(|entrant| entrant.program.err().unwrap_or_default())
        .collect()
}

#[test]
fn only_a_changed_entry_is_built_again() {
    let counter = folder_of(&[("builds", "")]);
    let log = counter.path().join("builds");
    let manifest = |name: &str| {
        format!(
            "command = 'sh'\nbuild = ['sh', '-c', 'echo {name} >> {}']",
            log.display()
        )
    };
    let download = folder_of(&[
        ("ada/bot.toml", manifest("ada")),
        ("ben/bot.toml", manifest("ben")),
    ]);
    let mut builds = Builds::new().unwrap();
    assert_eq!(update(&mut builds, download.path(), None), ["", ""]);
    fs::write(&log, "").unwrap();

    write(download.path(), "ben/notes.txt", "");
    assert_eq!(update(&mut builds, download.path(), None), ["", ""]);
    assert_eq!(fs::read_to_string(&log).unwrap(), "ben\n");
}

#[test]
fn a_name_that_no_folder_can_hold_stops_only_its_entry() {
    let long = "x".repeat(300);
    let download = folder_of(&[
        ("ada.zip", zip_of(&[("bot.sh", ""), (&long, "")])),
        ("ben.zip", zip_of(&[("bot.sh", ""), ("a", ""), ("a/b", "")])),
        (
            "cy.zip",
            zip_of(&[("bot.sh", ""), ("a", ""), ("a/b/c", "")]),
        ),
        ("dee.sh", Vec::new()),
    ]);
    let told = update(&mut Builds::new().unwrap(), download.path(), None);
    assert!(
        told[0].ends_with("cannot be a file's name here; rename it"),
        "{told:?}"
    );
    assert!(
        told[1].contains("clashes") && told[2].contains("clashes"),
        "{told:?}"
    );
    assert_eq!(told[3], "");
}

#[test]
fn an_archive_does_not_write_through_a_link_beside_it() {
    let outside = folder_of(&[("kept", "")]);
    let download = folder_of(&[("ada/ship.zip", zip_of(&[("bot.sh", ""), ("data/new", "")]))]);
    fs::create_dir(download.path().join("ada/ship")).unwrap();
    std::os::unix::fs::symlink(outside.path(), download.path().join("ada/ship/data")).unwrap();
    let told = update(&mut Builds::new().unwrap(), download.path(), None);
    assert!(told[0].contains("'data' clashes"), "{told:?}");
    assert!(!outside.path().join("new").exists());
}

#[test]
fn the_harness_wins_over_an_entrys_file_and_over_its_build() {
    let files = [
        ("bot.toml", "command = 'sh drive'\nbuild = 'sh make.sh'"),
        ("drive", "ours"),
    ];
    let harness = Harness::read(folder_of(&files).path()).unwrap();
    let download = folder_of(&[
        ("ada/make.sh", ""),
        ("ada/drive", "mine"),
        ("ben/make.sh", "printf mine > drive"),
    ]);
    let mut builds = Builds::new().unwrap();
    let told = update(&mut builds, download.path(), Some(&harness));
    assert_eq!(told[0], "");
    assert_eq!(
        fs::read_to_string(builds.folder().join("ada/drive")).unwrap(),
        "ours"
    );
    assert!(told[1].starts_with("its build changed 'drive'"), "{told:?}");
}
