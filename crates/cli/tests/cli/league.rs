//! A contest's schedule, grades and public page, and `--watch`. The entries are shell scripts.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use crate::support::{Sandbox, wait_until};

const SMALL: &str = "--board 3x3 --fleet 2 --no-sandbox --seed 5";
const CELLS: &str = "A1 B1 C1 A2 B2 C2 A3 B3 C3";

/// A bot that shoots the cells in order. `cases` come before its own, and so may replace them.
fn bot(cases: &str) -> String {
    format!(
        "while read -r word rest; do case $word in
            {cases}
            rules) echo ready ;;
            game) set -- {CELLS} ;;
            shoot) echo $1; shift ;;
            quit) exit ;;
        esac; done\n"
    )
}

fn hider(fleet: &str) -> String {
    bot(&format!(
        "rules) echo ready place ;; place) echo {fleet} ;;"
    ))
}

fn grade(sandbox: &Sandbox, entrant: &str, column: &str) -> String {
    let rows = sandbox.rows("run/grades.csv");
    let row = rows.iter().find(|row| row["entrant"] == entrant).unwrap();
    row[column].clone()
}

#[test]
fn a_league_plays_only_the_pairings_of_a_new_entry_and_ends_as_a_fresh_one() {
    let sandbox = Sandbox::new();
    let run = |flags: &str| {
        let json = sandbox
            .ok(&format!("contest entries {SMALL} --json {flags}"))
            .json();
        json["pairings_played"].as_u64().unwrap()
    };
    let assert_as_fresh = |flags: &str| {
        run(&format!("{flags} --out fresh --force --threads 1"));
        for name in [
            "grades.csv",
            "duels.csv",
            "records.jsonl",
            "public/report.html",
        ] {
            let [kept, fresh] = ["run", "fresh"].map(|out| sandbox.read(&format!("{out}/{name}")));
            assert!(kept == fresh, "{name}");
        }
    };
    for index in 0..8 {
        sandbox.write(&format!("entries/e{index}.sh"), bot(""));
    }
    assert_eq!(run("--out run --games 6"), 28);

    // The pairings come in another order now, and with fewer games.
    let league = "--opponents 4 --games 4";
    assert_eq!(run(&format!("--out run {league}")), 0);
    assert_as_fresh(league);

    sandbox.write("entries/e35.sh", bot(""));
    let played = run(&format!("--out run {league}"));
    let pairings = sandbox.rows("run/pairings.csv");
    let own = pairings.iter().filter(|row| row["player"] == "e35");
    assert_eq!(played, own.count() as u64);
    assert!((3..=6).contains(&played), "{played}");
    assert_as_fresh(league);
    sandbox.ok("report run").prints("about 4 opponents");
}

#[test]
fn remembering_an_opponents_fleet_gains_nothing_without_matches() {
    let sandbox = Sandbox::new();
    // It first shoots where it has hit before.
    let rememberer = bot(&format!(
        "game) set -- $hits; for cell in {CELLS}; do
             case \"$hits\" in *$cell*) ;; *) set -- \"$@\" $cell ;; esac; done; hits= ;;
         shoot) last=$1; echo $1; shift ;;
         result) case $rest in *miss*) ;; *) hits=\"$hits $last\" ;; esac ;;"
    ));
    sandbox.write("entries/memory.sh", rememberer);
    sandbox.write("entries/fixed.sh", hider("0 1 h"));
    let wins = |flags: &str| {
        let contest = "--games 20 --layouts middle.txt --threads 1 --out run --force";
        sandbox.ok(&format!("contest entries {SMALL} {contest} {flags}"));
        grade(&sandbox, "memory", "wins")
    };
    // With equal fleets and no memory, whoever moves first wins.
    sandbox.write("middle.txt", "A2-B2");
    assert_eq!(wins(""), "10");
    assert_eq!(wins("--match 20"), "19");
}

#[test]
fn grades_show_shooting_and_hiding_apart_and_a_retired_entry_keeps_both() {
    let sandbox = Sandbox::new();
    sandbox.write("entries/corner.sh", hider("0 0 h"));
    sandbox.write("entries/centre.sh", hider("1 1 h"));
    sandbox.write("entries/clumsy.sh", hider("2 2 h"));
    sandbox.write("entries/Zoë.sh", bot(""));
    sandbox.write("entries/shy.sh", bot("enemy) exit 1 ;;"));
    sandbox.ok(&format!("contest entries {SMALL} --games 10 --out run"));

    let number = |entrant, column| grade(&sandbox, entrant, column).parse::<f64>().unwrap();
    assert!(number("corner", "hiding_low") > number("zoe", "hiding_high"));
    assert!(number("zoe", "hiding_low") > number("centre", "hiding_high"));
    assert_eq!(number("clumsy", "hiding_mean"), 0.0);
    assert!((number("corner", "mean") - number("centre", "mean")).abs() < 0.5);

    assert_eq!(grade(&sandbox, "shy", "status"), "retired");
    assert!((number("shy", "mean") - number("zoe", "mean")).abs() < 0.5);
    assert_eq!(number("shy", "hiding_mean"), number("zoe", "hiding_mean"));
    let page = sandbox.read("run/entrants/shy/report.html");
    assert!(page.contains("With luck taken out") && page.contains("Your hiding"));

    assert!(
        sandbox
            .read("run/grades.csv")
            .starts_with("\u{feff}entrant,")
    );
    let mode = fs::metadata(sandbox.path("run"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o700);
}

#[test]
fn a_contest_that_cannot_be_held_is_refused_before_any_build() {
    let sandbox = Sandbox::new();
    let marker = sandbox.path("built");
    let recipe = format!("build = ['touch', {marker:?}]\ncommand = 'true'");
    let enter = |indices| {
        for index in indices {
            sandbox.write(&format!("entries/e{index}/bot.toml"), &recipe);
        }
    };
    let assert_refused = |flags: &str, reason: &str| {
        let contest = format!("contest entries {SMALL} --out run {flags}");
        sandbox.run(&contest).exits(2).says(reason);
        assert!(!marker.exists() && !sandbox.path("run").exists());
    };
    enter(0..400);
    assert_refused("--players densty", "densty");
    assert_refused(
        &format!("--players {}", ["random"; 65].join(",")),
        "at most 64",
    );
    assert_refused("--opponents 1", "--opponents must be at least 2");
    assert_refused("--opponents 399", "--opponents can be at most 250");
    assert_refused("--match 1000", "--match can be at most 250");
    enter(400..1001);
    assert_refused("", "entries, not 1");
}

/// Ends the command when the test does, however it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_watched_contest_follows_its_entries_and_shows_who_moved() {
    let sandbox = Sandbox::new();
    sandbox.write("entries/ada.sh", hider("0 1 h"));
    let log = fs::File::create(sandbox.path("log")).unwrap();
    let command = format!("contest entries {SMALL} --games 4 --watch --force --out entries/run");
    let mut command = sandbox.command(&command);
    command
        .env("TMPDIR", sandbox.path(""))
        .stdout(Stdio::null())
        .stderr(log);
    let _running = Running(command.spawn().unwrap());
    let page =
        || fs::read_to_string(sandbox.path("entries/run/public/report.html")).unwrap_or_default();

    wait_until(|| {
        sandbox
            .read("log")
            .contains("Waiting for the entries to change")
    });
    sandbox.write("entries/ben.sh", hider("0 0 h"));
    wait_until(|| page().contains("data-refresh=\"10\""));
    assert!(!page().contains("Latest changes"));

    sandbox.write("entries/ben.sh", hider("1 2 h"));
    wait_until(|| page().contains("ben has a new version, and rises from 2 to 1."));
    assert!(page().contains("▲ 1") && page().contains("ada falls from 1 to 2."));
}
