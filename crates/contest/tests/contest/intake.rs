use std::fs;
use std::path::Path;

use bship_contest::{Files, Recipe, Submission};
use tempfile::TempDir;

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn steps(entry: &Path) -> String {
    match Files::read(entry).and_then(|files| Recipe::of(&files)) {
        Ok(Recipe {
            command,
            build: Some(build),
        }) => format!("{build}; {command}"),
        Ok(Recipe {
            command,
            build: None,
        }) => command.to_string(),
        Err(problem) => problem,
    }
}

fn labels(names: &[&str]) -> Vec<String> {
    let files: Vec<_> = names.iter().map(|name| (*name, "")).collect();
    let folder = folder_of(&files);
    let found = Submission::all(Submission::paths_in(folder.path()).unwrap(), |label| {
        label == "random"
    });
    found
        .into_iter()
        .map(|submission| submission.label)
        .collect()
}

#[test]
fn names_as_people_give_them_become_plain_labels() {
    for (name, label) in [
        ("Jos\u{e9} Garc\u{ed}a/bot.py", "jose-garcia"),
        ("Jose\u{301} Garci\u{301}a/bot.py", "jose-garcia"),
        (
            "Ada Byron_1234567_assignsubmission_file_/bot.py",
            "ada-byron",
        ),
        ("byronada_LATE_12345_678901_bot-1.py", "byronada"),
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
}

#[test]
fn each_kind_of_entry_has_its_steps() {
    let toml = "\u{feff}command = './a b'\r\nbuild = ['make', 'all']\r\n";
    let cases: [(&[(&str, &str)], &str); 11] = [
        (&[("bot.js", ""), ("grid.js", "")], "node ./bot.js"),
        (
            &[("v2/v2/mine.js", ""), ("__MACOSX/._mine.js", "")],
            "node ./mine.js",
        ),
        (&[("bot", "#!/bin/sh"), ("notes.py", "")], "./bot"),
        (
            &[("bot", "\x7fELF"), ("bot.c", "")],
            "cc -O2 -o ./built-bot ./bot.c -lm; ./built-bot",
        ),
        (&[("Mine.java", "")], "java ./Mine.java"),
        (
            &[("a/Main.java", "package a;"), ("a/Grid.java", "")],
            "./Main.java; java -cp . a.Main",
        ),
        (&[("bot.toml", toml), ("bot.py", "")], "make all; ./a b"),
        (&[("bot.toml", "comand = 'x'")], "did you mean 'command'?"),
        (
            &[("a.py", ""), ("b.py", "")],
            "both 'a.py' and 'b.py' could be the bot",
        ),
        (&[("mine.zip", "")], "unpack it"),
        (&[], "it has no bot"),
    ];
    for (files, expected) in cases {
        let found = steps(folder_of(files).path());
        assert!(found.contains(expected), "{found}");
    }
    let alone = folder_of(&[("random.js", "")]);
    assert_eq!(steps(&alone.path().join("random.js")), "node ./bot.js");
}

#[test]
fn the_hash_follows_names_and_contents_and_no_litter() {
    let hash = |files: &[(&str, &str)]| Files::read(folder_of(files).path()).unwrap().hash();
    let first = hash(&[("bot.py", "1")]);
    assert_eq!(
        first,
        hash(&[("v2/bot.py", "1"), ("v2/__pycache__/a.pyc", "")])
    );
    assert_ne!(first, hash(&[("bot.py", "2")]));
    assert_ne!(first, hash(&[("main.py", "1")]));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_an_entry_is_not_followed() {
    let folder = folder_of(&[("secret", "command = 'secret'"), ("ada/notes.txt", "")]);
    std::os::unix::fs::symlink("../secret", folder.path().join("ada/bot.toml")).unwrap();
    assert!(steps(&folder.path().join("ada")).starts_with("it has no bot"));
}
