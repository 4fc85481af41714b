//! Each way of losing a game by a fault, with its cause and evidence.

use std::time::Duration;

use bship_bots::Timeouts;
use bship_core::Cause;

use crate::support::*;

/// Checks that a bot that runs `misbehaviour` in place of the third shot of game 1 loses that game, and
/// plays the next one well. Returns the evidence.
#[track_caller]
fn assert_forfeits(misbehaviour: &str, cause: Cause, message: &str) -> String {
    let mut bot = bot(&format!(
        "case $word$game$shots in shoot12) {misbehaviour}; continue; esac"
    ));
    let (fault, evidence) = play(&mut bot, 1).unwrap_err();
    assert_eq!(fault.cause, cause, "{misbehaviour}: {fault}");
    assert_has(fault, message);
    assert_eq!(play(&mut bot, 2), Ok(SHOTS));
    evidence.to_string()
}

#[test]
fn a_forbidden_shot_is_illegal() {
    assert_forfeits("echo 1 0", Cause::Illegal, "shot B1 twice");
    for shot in ["5 0", "0 3", "-1 0", "1000000000000 0", "F1", "A0", "A99"] {
        assert_forfeits(&format!("echo {shot}"), Cause::Illegal, "off the 5x3 board");
    }
}

#[test]
fn nonsense_breaks_the_protocol() {
    for line in [
        "banana",
        "2",
        "2 0 1",
        "2.0 0.0",
        "[2, 0, 1]",
        "é1",
        r"\377\376",
    ] {
        assert_forfeits(
            &format!("printf '{line}\\n'"),
            Cause::Protocol,
            "instead of a shot",
        );
    }
}

#[test]
fn a_flood_breaks_the_protocol_and_leaves_little_evidence() {
    for (flood, message) in [
        ("yes", "said 'y'"),
        ("cat /dev/zero", "more than 4096 bytes"),
    ] {
        assert!(assert_forfeits(flood, Cause::Protocol, message).len() < 20_000);
    }
    assert_forfeits("printf '%4097s\\n' '2 0'", Cause::Protocol, "4096");
}

#[test]
fn an_exit_is_a_crash_with_the_exchange_and_its_last_words() {
    let misbehaviour = "seq 50000 >&2; echo 'IndexError: oops' >&2; exit 3";
    let evidence = assert_forfeits(misbehaviour, Cause::Crash, "exited with status 3");
    assert_has(&evidence, "    < 1 0\n    > result 1 0 hit\n    > shoot\n");
    assert_has(&evidence, "    50000\n    IndexError: oops\n");
    assert!(evidence.len() < 2000);
    assert_forfeits("exit 0", Cause::Crash, "exited with status 0");
    assert_forfeits("kill -s KILL $$", Cause::Crash, "SIGKILL");
    assert_forfeits("sleep 600 & exit 4", Cause::Crash, "exited with status 4");
}

#[test]
fn closing_standard_output_is_a_crash() {
    assert_forfeits(
        "exec >&-; sleep 600",
        Cause::Crash,
        "closed its standard output",
    );
}

#[test]
fn control_codes_in_the_evidence_are_spelled_out() {
    let misbehaviour = r"printf '\033[2J\n' >&2; printf '\033[2J\n'";
    let evidence = assert_forfeits(misbehaviour, Cause::Protocol, r"said '\u{1b}[2J'");
    assert!(!evidence.contains('\x1b'));
}

#[test]
fn every_way_of_not_answering_is_a_timeout() {
    for stall in [
        "sleep 600",
        "kill -s STOP $$",
        "exec <&-; sleep 600",
        "yes '# thinking'",
        "yes ''",
        "yes >&2",
        "printf '0 0'; sleep 600",
    ] {
        let program = puppet(&format!("case $word in shoot) {stall}; esac"));
        let (fault, _) = play(&mut new_bot(program, &rules(), IMPATIENT), 1).unwrap_err();
        assert_eq!(fault.cause, Cause::Timeout, "{stall}: {fault}");
        assert_has(fault, "within 100ms");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_answers_without_reading_times_out() {
    use bship_core::{Game, RandomPlacement, RandomPlacer, RuleSet, Streams};

    let script = "echo ready; for y in $(seq 0 9); do seq -f \"%g $y\" 0 9; done; sleep 600";
    let rules = RuleSet::Classic.rules();
    let mut game = Game::new(&rules);
    let placer = RandomPlacer::new(&rules, RandomPlacement::Uniform).unwrap();
    game.start(&placer.draw(&mut Streams::layouts(0).game(1)));
    let played = play_in(&mut new_bot(shell(script), &rules, IMPATIENT), 1, game);
    assert_has(played.unwrap_err().0, "did not read its input for 100ms");
}

#[test]
fn a_late_answer_is_not_taken_for_the_next_shot() {
    // It answers once it hears anything more, which is after its time has run out.
    let program = puppet("case $word$game in shoot1) read -r line; echo 4 2; continue; esac");
    let timeouts = Timeouts {
        answer: Duration::from_secs(1),
        ..PATIENT
    };
    let mut bot = new_bot(program, &rules(), timeouts);
    assert_eq!(play(&mut bot, 1).unwrap_err().0.cause, Cause::Timeout);
    assert_eq!(play(&mut bot, 2), Ok(SHOTS));
}

#[test]
fn a_flood_on_standard_error_is_only_drained() {
    let mut bot = bot("case $word in rules|shoot|end) head -c 300000 /dev/zero >&2; esac");
    assert_eq!(
        [play(&mut bot, 1), play(&mut bot, 2)],
        [Ok(SHOTS), Ok(SHOTS)]
    );
}
