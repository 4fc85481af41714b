use bship_contest::{Harness, Project};

use crate::support::{Tree, assert_each, describe, entry_of, folder_of, only_entry};

fn harness_of(files: Tree<'_>) -> Harness {
    Harness::read(folder_of(files).path()).unwrap()
}

fn python_harness() -> Harness {
    harness_of(&[
        ("harness.py", "import player"),
        ("starter/player.py", "todo"),
        ("README.md", ""),
    ])
}

#[test]
fn the_students_file_is_found_wherever_it_lies() {
    let plain = "python3 ./harness.py [harness.py player.py]";
    assert_each(
        &[
            (&[("player.py", "")], plain),
            (&[("my bot.py", ""), ("harness.py", "")], plain),
            (
                &[("week3/src/player.py", ""), ("week3/src/harness.py", "")],
                plain,
            ),
            (
                &[("src/player.py", ""), ("src/aim.py", ""), ("README.md", "")],
                "[README.md aim.py harness.py player.py]",
            ),
            (
                &[("starter/player.py", "todo"), ("work/player.py", "mine")],
                "[harness.py player.py starter/player.py]",
            ),
            (
                &[("v1/player.py", "1"), ("v2/player.py", "2")],
                "both 'v1/player.py' and 'v2/player.py'",
            ),
            (
                &[("a.py", ""), ("b.py", "")],
                "the harness needs 'player.py', but the entry has a.py and b.py; name your files",
            ),
            (&[("harness.py", "")], "the harness needs 'player.py'"),
        ],
        Some(&python_harness()),
    );
    let alone = folder_of(&[("ada.py", "")]);
    assert_eq!(
        describe(&only_entry(&alone), Some(&python_harness())),
        plain
    );
}

#[test]
fn an_entry_cannot_choose_the_command_or_hide_a_file_of_the_harness() {
    assert_each(
        &[
            (
                &[
                    ("player.py", ""),
                    ("bot.toml", "command = 'sh own'"),
                    ("bot.py", ""),
                ],
                "python3 ./harness.py",
            ),
            (
                &[("player.py", ""), ("HARNESS.py", "")],
                "[harness.py player.py]",
            ),
            (
                &[("player.py", ""), ("harness.py/a", "")],
                "[harness.py player.py]",
            ),
        ],
        Some(&python_harness()),
    );
}

#[test]
fn compiled_harnesses_get_one_copy_of_each_file() {
    let cpp = harness_of(&[
        ("harness.cpp", "int main() {}"),
        ("starter/mine.cpp", "todo"),
    ]);
    let files: Tree<'_> = &[
        ("mine.cpp", ""),
        ("aim.cpp", ""),
        ("try.cpp", "int main() {}"),
        ("given/mine.cpp", "todo"),
    ];
    assert_each(
        &[(files, "./built-bot ./harness.cpp ./aim.cpp ./mine.cpp -lm")],
        Some(&cpp),
    );

    let java = harness_of(&[
        ("Harness.java", "class Harness { void main() {} }"),
        ("starter/Mine.java", ""),
    ]);
    assert_each(
        &[
            (
                &[("src/Mine.java", ""), ("src/Harness.java", "")],
                "./Harness.java ./Mine.java; java -cp . Harness",
            ),
            (
                &[("src/week3/Mine.java", "package week3;")],
                "'Mine.java' must be in no package",
            ),
        ],
        Some(&java),
    );
}

#[test]
fn a_harness_needs_no_starter_and_may_give_its_own_commands() {
    let harness = harness_of(&[("bot.toml", "command = 'sh drive'"), ("drive", "")]);
    assert_each(
        &[
            (
                &[("work/aim.sh", ""), ("work/bot.toml", "command = 'own'")],
                "sh drive [aim.sh bot.toml drive]",
            ),
            (&[("report.pdf", "")], "it has no source file of its own"),
        ],
        Some(&harness),
    );
}

#[test]
fn a_changed_harness_changes_each_entrys_hash() {
    let download = entry_of(&[("player.py", "")]);
    let hash = |files: Tree<'_>| {
        Project::of(&only_entry(&download), Some(&harness_of(files)))
            .unwrap()
            .hash
    };
    let first = hash(&[("harness.py", "1")]);
    assert_ne!(first, hash(&[("harness.py", "2")]));
    assert_eq!(
        first,
        hash(&[
            ("harness.py", "1"),
            ("README.md", ""),
            ("starter/player.py", "")
        ])
    );
}

#[test]
fn a_harness_without_a_program_is_the_teachers_error() {
    let folder = folder_of(&[("starter/player.py", "")]);
    assert!(
        Harness::read(folder.path())
            .unwrap_err()
            .to_string()
            .contains("it has no bot")
    );
    assert!(
        Harness::read(&folder.path().join("none"))
            .unwrap_err()
            .to_string()
            .contains("no such folder")
    );
}
