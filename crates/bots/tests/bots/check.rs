//! The checklist finds each common mistake, and names its cause.

use std::time::Duration;

use bship_bots::{Checklist, Processes, Timeouts, check};
use bship_core::{RandomPlacement, RandomPlacer, Rules, Setup, parse_board};

use crate::support::*;

fn check_puppet(quirk: &str, rules: &Rules, timeouts: Timeouts, games: u64) -> Checklist {
    let placer = RandomPlacer::new(rules, RandomPlacement::Uniform).unwrap();
    let processes = Processes::default();
    check(
        &processes,
        &puppet(quirk),
        rules,
        &placer,
        timeouts,
        games,
        None,
    )
}

fn checked(quirk: &str, timeouts: Timeouts) -> Checklist {
    check_puppet(quirk, &rules(), timeouts, 5)
}

/// Checks that this item alone fails, and for this cause. Returns the printed checklist.
#[track_caller]
fn assert_finds(quirk: &str, item: &str, cause: &str) -> String {
    let checklist = checked(quirk, PATIENT);
    assert_eq!(checklist.failures(), [item], "{checklist}");
    assert_has(&checklist, &format!("likely cause: {cause}"));
    checklist.to_string()
}

fn shooting(x: &str, y: &str) -> String {
    format!("case $word in shoot) echo $(({x})) $(({y})); shots=$((shots + 1)); continue; esac")
}

#[test]
fn a_sound_bot_passes_every_item() {
    let checklist = checked("", PATIENT).to_string();
    let passed = checklist.lines().filter(|line| line.starts_with("ok "));
    assert_eq!(passed.count(), 7, "{checklist}");
}

#[test]
fn the_common_mistakes_with_coordinates_are_told_apart() {
    for (x, y, cause) in [
        ("shots % 5 + 1", "shots / 5 + 1", "counting from 1"),
        ("shots / 5", "shots % 5", "x and y are swapped"),
        ("shots % 10", "shots / 10", "it steps over the edge"),
        ("0", "0", "it does not remember"),
    ] {
        let shown = assert_finds(&shooting(x, y), "legal shots", cause);
        assert_has(&shown, "> shoot");
        assert!(!shown.contains(" or: "), "{shown}");
    }
}

#[test]
fn chatter_and_crashes_are_shown() {
    assert_finds(
        "case $word in result) echo hmm; esac",
        "legal shots",
        "it prints something",
    );
    let crash = "case $line in *sunk*) echo ValueError >&2; exit 1; esac";
    let checklist = checked(crash, PATIENT);
    assert!(checklist.failures().contains(&"legal shots"));
    assert_has(checklist, "ValueError");
    assert_finds("echo Welcome", "handshake", "it prints a greeting");
}

#[test]
fn duels_are_tried() {
    assert_finds(
        "case $word in enemy) exit 1; esac",
        "duels",
        "it fails on a line of a duel",
    );
    let overlap = "case $word in rules) width=5; echo ready place; continue;; \
                   place) echo 0 0 h 0 0 v; esac";
    assert_finds(overlap, "duels", "each ship");
}

#[test]
fn a_bot_that_plays_only_one_game_is_found() {
    assert_finds(
        "case $word in end) exit; esac",
        "game after game",
        "it exits",
    );
}

#[test]
fn unseeded_randomness_is_told_from_memory() {
    let item = "same play for the same seed";
    let padded = |width: &str| {
        format!("case $word in end) played=$((played + 1));; shoot) printf \"%0{width}d\" 0; esac")
    };
    // Each process takes a number that no other has.
    let taken = tempfile::tempdir().unwrap();
    let numbered = format!(
        "if [ $word = rules ]; then number=1; \
         until mkdir '{}'/$number 2>/dev/null; do number=$((number + 1)); done; fi; {}",
        taken.path().display(),
        padded("${number}")
    );
    assert_finds(&numbered, item, "some of its randomness");
    assert_finds(&padded("$((played + 1))"), item, "it keeps something");
}

#[test]
fn a_bot_that_does_not_start_afresh_is_told_so() {
    let stale = "case $word in end) played=1;; shoot) [ \"$played\" ] && exit 1; esac";
    assert_finds(stale, "legal shots", "it keeps something");
}

#[test]
fn an_unclean_exit_is_found() {
    assert_finds(
        "case $word in quit) exit 1; esac",
        "clean exit",
        "it fails on",
    );
}

#[test]
fn a_stall_fails_on_speed_and_lingering_on_exit() {
    let answer = Duration::from_millis(100);
    let checklist = checked(
        "case $word in shoot|quit) sleep 600; esac",
        Timeouts { answer, ..PATIENT },
    );
    assert_eq!(checklist.failures(), ["speed", "clean exit"]);
    assert_has(checklist, "output is not flushed");
}

#[test]
fn a_stall_after_a_shot_is_not_put_down_to_flushing() {
    let answer = Duration::from_millis(500);
    let checklist = checked(
        "case $word in result) sleep 600; esac",
        Timeouts { answer, ..PATIENT },
    );
    assert!(!checklist.to_string().contains("not flushed"));
    assert_has(checklist, "it loops for ever");
}

#[test]
fn a_rare_fault_is_met_and_not_put_down_to_memory() {
    let quirk = "case $line in game*) [ $((${line#*=} % 200)) = 0 ] && rare=1;; \
                 result*) [ $rare ] && exit 1; esac";
    let checklist = check_puppet(quirk, &rules(), PATIENT, 1000);
    assert_eq!(checklist.failures(), ["legal shots"]);
    assert_has(checklist, "likely cause: an error in the bot");
}

fn placing(ready: &str, fleet: &str) -> String {
    format!("case $word in rules) width=5; echo {ready}; continue;; place) echo {fleet}; esac")
}

#[test]
fn the_common_mistakes_with_fleets_are_told_apart() {
    for (fleet, cause) in [
        ("1 1 h 4 3 h", "counting from 1"),
        ("0 0 h 1 4 v", "x and y are swapped"),
        ("2 2 v 0 1 v", "'h' and 'v' are swapped"),
        ("3 0 h 0 2 h", "the ships are in reverse order"),
    ] {
        assert_finds(&placing("ready place", fleet), "duels", cause);
    }
}

#[test]
fn a_legal_fleet_that_looks_unintended_gets_a_warning() {
    for (ready, fleet, line) in [
        (
            "ready",
            "0 0 h 0 1 h",
            "warn  fleet: it answers 'place', but is never asked",
        ),
        (
            "ready place",
            "0 0 h 0 1 h",
            "warn  fleet: it is the same in every duel",
        ),
        (
            "ready place",
            "0 0 h $((game % 2)) 1 h",
            "'0 0 h 0 1 h', is A1-C1 A2-B2",
        ),
    ] {
        let checklist = checked(&placing(ready, fleet), PATIENT);
        assert!(checklist.failures().is_empty(), "{checklist}");
        assert_has(checklist, line);
    }
}

#[test]
fn fleets_that_avoid_only_the_first_row_and_column_get_a_warning() {
    let setup = Setup {
        board: parse_board("8x8").unwrap(),
        fleet: vec![2],
        ..setup()
    };
    let quirk = placing("ready place", "$((game % 6 + 1)) $((game % 7 + 1)) h").replace("=5", "=8");
    let checklist = check_puppet(&quirk, &setup.check().unwrap(), PATIENT, 42);
    assert_has(checklist, "so it may be counting from 1");
}

#[test]
fn an_abort_fails_its_item() {
    let cause = "something that it needs is missing";
    let shown = assert_finds(
        "case $word in shoot) echo abort no key; esac",
        "legal shots",
        cause,
    );
    assert_has(shown, "in game 1 it aborted: no key");
    assert_finds("echo abort", "handshake", cause);
}
