use std::collections::HashSet;
use std::path::Path;

use bship_contest::{Listing, Project};

use crate::support::{describe, folder_of, list, only_entry, zip_of};

const READY: &str = "import helper\nprint('ready')";

/// A line for each student: label, id, command and files.
fn students(download: &Path) -> Vec<String> {
    let submissions = list(download).submissions;
    submissions
        .iter()
        .map(|one| format!("{} ({}) {}", one.label, one.id, describe(one, None)))
        .collect()
}

/// Checks a download as a folder, as a ZIP file, zipped with its folder, and lying in a folder.
#[track_caller]
fn assert_students(folder: &str, files: &[(&str, Vec<u8>)], expected: &[&str]) {
    let wrapped: Vec<(String, &[u8])> = files
        .iter()
        .map(|(name, bytes)| (format!("{folder}/{name}"), bytes.as_slice()))
        .collect();
    let wrapped: Vec<(&str, &[u8])> = wrapped
        .iter()
        .map(|(name, bytes)| (name.as_str(), *bytes))
        .collect();
    let unpacked = folder_of(&wrapped);
    let name = format!("{folder}.zip");
    let zipped = folder_of(&[(&name, zip_of(files))]);
    let rezipped = folder_of(&[("class.zip", zip_of(&wrapped))]);
    for download in [
        unpacked.path().join(folder),
        unpacked.path().to_owned(),
        zipped.path().join(&name),
        zipped.path().to_owned(),
        rezipped.path().join("class.zip"),
    ] {
        let found = students(&download);
        assert_eq!(found.len(), expected.len(), "{found:#?}");
        for (found, expected) in found.iter().zip(expected) {
            assert!(found.starts_with(expected), "{found}\n{expected}");
        }
    }
}

fn labels(names: &[&str]) -> Vec<String> {
    let files: Vec<_> = names.iter().map(|name| (*name, "")).collect();
    let mut submissions = list(folder_of(&files).path()).submissions;
    submissions.sort_by(|one, other| one.name.cmp(&other.name));
    submissions
        .into_iter()
        .map(|submission| submission.label)
        .collect()
}

#[test]
fn canvas_gives_one_entrant_for_each_student() {
    let project = zip_of(&[("ship/bot.js", ""), ("__MACOSX/ship/._bot.js", "")]);
    assert_students(
        "submissions",
        &[
            ("byronada_4711_90001_battleship-2.py", READY.into()),
            (
                "byronada_4711_90002_helper-1.py",
                "open('level-1.txt')".into(),
            ),
            ("byronada_4711_90003_level-1.txt", "".into()),
            ("byronada_4711_90004_My report.pdf", "".into()),
            ("coleben_LATE_4712_90005_ship.zip", project),
            ("dee_4713_link.html", "".into()),
            ("eve_x_4714_90006_bot.toml", "command = 'sh run'".into()),
            (
                "eve_x_4714_90007_run-0b9c1a52-6f0e-4c1d-9a57-3d2f8e7b6a10",
                "".into(),
            ),
            (
                "flo_4715_90008_Al_1_assignsubmission_file_bot.py",
                "".into(),
            ),
        ],
        &[
            "byronada (4711) python3 ./battleship.py [My report.pdf battleship.py helper.py level-1.txt]",
            "coleben (4712) node ./bot.js [bot.js]",
            "dee (4713) it has no bot",
            "eve-x (4714) sh run [bot.toml run]",
            "flo (4715) python3",
        ],
    );
}

#[test]
fn canvas_has_short_ids_on_a_small_site_and_anonymous_ones() {
    assert_students(
        "submissions",
        &[
            ("LATE_anon_Xy12z_31_bot.py", "".into()),
            ("ada_7_32_bot.py", "".into()),
            ("ada_7_33_notes.txt", "".into()),
        ],
        &[
            "ada (7) python3 ./bot.py [bot.py notes.txt]",
            "anon (Xy12z) python3 ./bot.py",
        ],
    );
    assert_eq!(
        labels(&["ada.py", "team_7_2_final.py"]),
        ["ada", "team-7-2-final"]
    );
}

#[test]
fn moodle_gives_one_entrant_for_each_student() {
    let project = zip_of(&[("src/bot.py", ""), ("README.md", "")]);
    assert_students(
        "CS1-Battleship-42",
        &[
            ("Ada Byron_4711_assignsubmission_file_/bot.py", "".into()),
            (
                "Ada Byron_4711_assignsubmission_onlinetext_/onlinetext.html",
                "".into(),
            ),
            ("Ben Cole_4712_assignsubmission_file/ship.zip", project),
            ("Dee_4713_assignsubmission_file_helper.py", "".into()),
            ("Dee_4713_assignsubmission_file_my_game.py", READY.into()),
            (
                "Dee_4713_assignsubmission_onlinetext_onlinetext.html",
                "".into(),
            ),
            ("Default group_assignsubmission_file/bot.js", "".into()),
            (
                "\u{c9}ve_4714_assignsubmission_onlinetext/onlinetext.html",
                "".into(),
            ),
            ("index.html", "".into()),
        ],
        &[
            "ada-byron (4711) python3 ./bot.py [bot.py]",
            "ben-cole (4712) python3 ./src/bot.py [README.md src/bot.py]",
            "dee (4713) python3 ./my_game.py [helper.py my_game.py]",
            "default-group () node ./bot.js",
            "eve (4714) it has no bot",
        ],
    );
}

#[test]
fn blackboard_gives_each_students_last_attempt_at_a_program() {
    let receipt =
        |user: &str| format!("Name: A Student ({user})\r\nAssignment: Week_3\r\n").into_bytes();
    assert_students(
        "gradebook_CS1",
        &[
            (
                "Week_3_a_byron_attempt_2025-03-01-09-30-00.txt",
                receipt("a_byron"),
            ),
            (
                "Week_3_a_byron_attempt_2025-03-01-09-30-00_old.py",
                "".into(),
            ),
            (
                "Week_3_a_byron_attempt_2025-03-02-08-00-00.txt",
                receipt("a_byron"),
            ),
            (
                "Week_3_a_byron_attempt_2025-03-02-08-00-00_helper.py",
                "".into(),
            ),
            (
                "Week_3_a_byron_attempt_2025-03-02-08-00-00_new_one.py",
                READY.into(),
            ),
            (
                "Week_3_a_byron_attempt_2025-03-03-07-00-00.txt",
                receipt("a_byron"),
            ),
            (
                "Week_3_a_byron_attempt_2025-03-03-07-00-00_report.pdf",
                "".into(),
            ),
            (
                "Week_3_bcole_poging_2025-03-01-10-00-00.txt",
                receipt("bcole"),
            ),
            ("Week_3_bcole_poging_2025-03-01-10-00-00_bot.js", "".into()),
            ("Week_3_dee_attempt_2025-03-01-11-00-00.txt", receipt("dee")),
        ],
        &[
            "a-byron (a_byron) python3 ./new_one.py [helper.py new_one.py]",
            "bcole (bcole) node ./bot.js [bot.js]",
            "dee (dee) it has no bot",
        ],
    );
}

#[test]
fn github_classroom_gives_each_repository_its_owner() {
    assert_students(
        "week-3-submissions",
        &[
            ("week-3-A-Byron/.git/HEAD", "".into()),
            ("week-3-A-Byron/.github/classroom/grade.py", "".into()),
            ("week-3-A-Byron/player.py", "".into()),
            ("week-3-bcole/bot.js", "".into()),
        ],
        &[
            "a-byron (A-Byron) python3 ./player.py",
            "bcole (bcole) node ./bot.js",
        ],
    );
}

#[test]
fn what_is_no_entry_is_left_out_and_named() {
    let download = folder_of(&[
        ("ada.py", vec![]),
        ("ada.pdf", vec![]),
        ("ben.zip", zip_of(&[("bot.js", "")])),
        ("ben/bot.js", vec![]),
        ("cy.zip", zip_of(&[("bot.js", "")])),
        ("README.md", vec![]),
    ]);
    assert_eq!(
        students(download.path()),
        [
            "ada () python3 ./bot.py [bot.py]",
            "ben () node ./bot.js [bot.js]",
            "cy () node ./bot.js [bot.js]"
        ]
    );
    assert_eq!(list(download.path()).left_out, ["ada.pdf", "ben.zip"]);
}

#[test]
fn named_paths_are_grouped_as_their_download_would_be() {
    let names = [
        "ada_4711_90001_bot.py",
        "ada_4711_90002_helper.py",
        "ben_4712_90003_bot.js",
    ];
    let download = folder_of(&names.map(|name| (name, "")));
    let describe_all = |listing: Listing| -> Vec<String> {
        listing
            .submissions
            .iter()
            .map(|one| describe(one, None))
            .collect()
    };
    let expected = describe_all(list(download.path()));
    let paths = names.map(|name| download.path().join(name));
    assert_eq!(describe_all(Listing::of_paths(&paths)), expected);
    assert_eq!(
        describe_all(Listing::of_paths(&[download.path().to_owned()])),
        expected
    );

    let own = folder_of(&[
        ("bot.py", ""),
        ("helper.py", ""),
        ("log_2025_0301_a.txt", ""),
    ]);
    assert_eq!(
        Listing::of_paths(&[own.path().to_owned()])
            .submissions
            .len(),
        1
    );
}

#[test]
fn names_as_people_give_them_become_plain_labels() {
    for (name, label) in [
        ("Jos\u{e9} Garc\u{ed}a/bot.py", "jose-garcia"),
        ("Jose\u{301} Garci\u{301}a/bot.py", "jose-garcia"),
        ("byronada_12345_678901_my_bot.py", "byronada"),
        ("Week 3_abyron_attempt_2025-03-01-09-30-00_bot.py", "abyron"),
        ("team_7_v2.js", "team-7-v2"),
        ("J. Smith/bot.py", "j-smith"),
        ("Иван.py", "ivan"),
        ("=1+1.py", "1-1"),
        ("+++.py", "entry"),
    ] {
        assert_eq!(
            labels(&[name, "README.md", "contest.toml", ".DS_Store"]),
            [label]
        );
    }
}

#[test]
fn a_label_never_passes_to_another_entrant() {
    let two = labels(&["Ada/bot.py", "ada.py"]);
    assert!(two[0] != two[1] && two.iter().all(|label| label.starts_with("ada-")));
    assert_eq!(labels(&["ADA!/bot.py", "Ada/bot.py", "ada.py"])[1..], two);
    assert!(labels(&["random.py"])[0].starts_with("random-"));

    // Namesakes keep theirs when they hand in again.
    let first = labels(&["lee_4711_90001_bot.py", "lee_4712_90002_bot.py"]);
    assert_ne!(first[0], first[1]);
    assert_eq!(
        labels(&["lee_4711_95555_bot-1.py", "lee_LATE_4712_96666_a.zip"]),
        first
    );
}

#[test]
fn anonymous_students_all_get_different_labels() {
    // There are enough that some of the short endings are the same.
    let names: Vec<String> = (0..12_000)
        .map(|id| format!("Participant_{id}_assignsubmission_file/bot.py"))
        .collect();
    let files: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "")).collect();
    let download = folder_of(&[("class.zip", zip_of(&files))]);
    let submissions = list(&download.path().join("class.zip")).submissions;
    let labels: HashSet<&str> = submissions.iter().map(|one| one.label.as_str()).collect();
    assert_eq!(labels.len(), names.len());
    assert!(
        labels
            .iter()
            .any(|label| label.len() > "participant-123456".len())
    );
}

#[test]
fn the_hash_follows_names_and_contents_but_no_litter_or_packing() {
    let hash = |files: &[(&str, Vec<u8>)]| {
        Project::of(&only_entry(&folder_of(files)), None)
            .unwrap()
            .hash
    };
    let first = hash(&[("ada/bot.py", "1".into())]);
    for same in [
        vec![("ada.py", "1".into())],
        vec![
            ("ada/v2/bot.py", "1".into()),
            ("ada/v2/__pycache__/a.pyc", "".into()),
        ],
        vec![("ada.zip", zip_of(&[("v2/bot.py", "1")]))],
        vec![("ada_4711_90001_bot-3.py", "1".into())],
    ] {
        assert_eq!(hash(&same), first);
    }
    assert_ne!(first, hash(&[("ada/bot.py", "2".into())]));
    assert_ne!(first, hash(&[("ada/main.py", "1".into())]));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_an_entry_is_not_followed() {
    let download = folder_of(&[("ada/notes.txt", "")]);
    crate::support::write(download.path(), ".secret", "command = 'secret'");
    std::os::unix::fs::symlink("../.secret", download.path().join("ada/bot.toml")).unwrap();
    assert!(describe(&only_entry(&download), None).starts_with("it has no bot"));
}
