//! Run folders that something else has cut, edited or saved again, and pages written to odd places.

use crate::support::Sandbox;

const SOLO: &str = "--strategies density,random --games 30";
const DUELS: &str = "tournament --players density,random --games 30";

#[test]
fn a_complete_run_that_has_lost_games_is_refused_until_it_is_resumed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SOLO} --out run"));
    let games = sandbox.read("run/games.csv");
    sandbox.write(
        "run/games.csv",
        games.split_inclusive('\n').take(11).collect::<String>(),
    );
    for command in [
        "report run",
        "replay run --strategy density --game worst",
        "replay run --strategy density --game 2",
    ] {
        sandbox
            .run(command)
            .exits(2)
            .says("games.csv: some of its games have gone missing");
    }
    sandbox.ok(&format!("{SOLO} --out run --resume"));
    assert_eq!(sandbox.read("run/games.csv"), games);
}

#[test]
fn an_edited_count_is_refused_by_all_that_read_it_and_nothing_is_rewritten() {
    let sandbox = Sandbox::new();
    let edit = |name: &str, row: usize, cell: usize, kept: usize| {
        let mut rows: Vec<Vec<String>> = sandbox
            .read(name)
            .lines()
            .take(kept)
            .map(|row| row.split(',').map(String::from).collect())
            .collect();
        rows[row][cell] = "17".into();
        sandbox.write(
            name,
            rows.iter()
                .map(|row| row.join(",") + "\n")
                .collect::<String>(),
        );
    };
    for kept in [usize::MAX, 21] {
        sandbox.ok(&format!("{SOLO} --shard 1/1 --out run --force"));
        let summary = sandbox.read("run/summary.csv");
        edit("run/games.csv", 2, 2, kept);
        for command in [
            &format!("{SOLO} --shard 1/1 --out run --resume"),
            "report run",
            "replay run --strategy random",
            "merge run --out whole",
        ] {
            sandbox
                .run(command)
                .exits(2)
                .says("do not add up to the figures in run.json");
        }
        assert_eq!(sandbox.read("run/summary.csv"), summary);
        assert!(!sandbox.path("whole").exists());
    }
    sandbox.ok(&format!("{DUELS} --out duels"));
    edit("duels/duels.csv", 1, 6, usize::MAX);
    sandbox
        .run(&format!("{DUELS} --out duels --resume"))
        .exits(2)
        .says("do not add up");
}

#[test]
fn a_journal_that_a_spreadsheet_saved_again_is_the_same_run() {
    let sandbox = Sandbox::new();
    sandbox.ok("--strategies density,random --games 40 --out longer");
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n").trim_end()).into(),
        |text| (text.replace(',', ";") + ";;;\n\n").into(),
        |text| {
            text.lines()
                .map(|row| format!("\"{}\"\n", row.replace(',', "\",\"")))
                .collect::<String>()
                .into()
        },
        |text| {
            format!("\u{feff}{}", text.replace(',', "\t"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for form in forms {
        for (name, shard) in [("run", ""), ("shard", "--shard 1/1")] {
            sandbox.ok(&format!("{SOLO} {shard} --out {name} --force"));
        }
        let games = sandbox.read("run/games.csv");
        let worst = "replay run --strategy random --game worst --json";
        let before = [sandbox.ok("report run").stdout, sandbox.ok(worst).stdout];
        sandbox.write("run/games.csv", form(&games));
        sandbox.write("shard/games.csv", form(&games));
        assert_eq!(
            [sandbox.ok("report run").stdout, sandbox.ok(worst).stdout],
            before
        );
        sandbox.ok("merge shard --out whole --force");
        assert_eq!(sandbox.read("whole/games.csv"), games);
        sandbox.ok("--strategies density,random --games 40 --out run --resume");
        sandbox.assert_same_run("run", "longer");
    }
}

#[test]
fn what_a_kill_left_is_cleared_and_a_persons_copy_is_not() {
    let sandbox = Sandbox::new();
    for name in [
        ".run.json.x7GqP2",
        ".summary.csv.Kq3ZZb",
        ".run.json.backup",
        ".notes.txt.x7GqP2",
    ] {
        sandbox.write(&format!("run/{name}"), "{");
    }
    sandbox.ok(&format!("{SOLO} --out run --resume"));
    assert_eq!(
        sandbox.files("run")[..3],
        [".notes.txt.x7GqP2", ".run.json.backup", "distribution.csv"]
    );
}

#[test]
fn a_run_records_every_option_and_will_not_resume_under_another_default() {
    let sandbox = Sandbox::new();
    let command = "--strategies adjacency-tactics --games 3 --out run --resume";
    assert_eq!(
        sandbox.ok(&format!("{command} --json")).json()["strategies"][0]["options"]["memory"],
        "on"
    );
    sandbox.write(
        "run/run.json",
        sandbox.read("run/run.json").replace("\"on\"", "\"off\""),
    );
    sandbox
        .run(command)
        .exits(2)
        .says("memory is on here but off in that run");
}

#[cfg(unix)]
#[test]
fn a_page_is_written_through_a_link_and_to_standard_output() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SOLO} --out run"));
    let replay = "replay run --strategy density --html";
    sandbox.write("page.html", "old");
    for (link, target) in [
        ("link.html", "page.html"),
        ("dangling.html", "new.html"),
        ("data.html", "run/games.csv"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    for (link, target) in [("link.html", "page.html"), ("dangling.html", "new.html")] {
        sandbox.ok(&format!("{replay} {link}"));
        assert!(sandbox.path(link).is_symlink() && sandbox.read(target).starts_with("<!DOCTYPE"));
    }
    sandbox
        .run(&format!("{replay} data.html"))
        .exits(2)
        .says("a file of another type");

    let output = std::fs::File::create(sandbox.path("output.html")).unwrap();
    assert!(
        sandbox
            .command(&format!("{replay} /dev/stdout"))
            .stdout(output)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(sandbox.read("output.html"), sandbox.read("page.html"));
}

#[cfg(unix)]
#[test]
fn the_command_that_repeats_a_forfeit_works_for_a_folder_named_like_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "twice.sh",
        "read a; read b; echo ready; while read word rest; do [ $word = shoot ] && echo 0 0; done",
    );
    let warned = sandbox
        .ok("--strategies random --bot twice='sh twice.sh' --games 2 --out=-dash")
        .stderr;
    let line = warned
        .lines()
        .find_map(|line| line.split_once(" replay "))
        .unwrap()
        .1;
    sandbox
        .ok(&format!("replay {line}"))
        .prints("forfeited game 1");
}

#[cfg(unix)]
#[test]
fn two_bots_that_repeat_one_game_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "same.sh",
        "read a; read b; echo ready place
        while read word rest; do case $word in
            game) x=0;; place) echo 0 0 h;; shoot) echo $x 0; x=$((x + 1));;
        esac; done",
    );
    let command = "tournament --board 5x1 --fleet 2 --bot a='sh same.sh' --bot b='sh same.sh' --out run --resume";
    sandbox.ok(&format!("{command} --games 10"));
    let warning = "a and b played only 2 different games in 20";
    sandbox.ok(&format!("{command} --games 20")).prints(warning);
    sandbox.ok("report run").prints(warning);
    assert!(sandbox.read("run/report.html").contains(warning));

    sandbox.write(
        "same.sh",
        sandbox.read("same.sh").replace("ready place", "ready"),
    );
    let varied = sandbox.ok(&command
        .replace("5x1", "26x1")
        .replace("resume", "force --games 20"));
    assert!(!varied.stdout.contains("different game"));
}
