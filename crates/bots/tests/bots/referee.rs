//! The contract with a referee, and each way of breaking it.

use std::time::Duration;

use bship_bots::{PairingResult, Program, Referee};

use crate::support::*;

fn judge(program: Program, timeout: Duration) -> Result<PairingResult, String> {
    let referee = Referee { program, timeout };
    referee
        .play(&Default::default(), "a b", "c", 10, u32::MAX)
        .map_err(|error| error.to_string())
}

fn script(text: &str) -> Result<PairingResult, String> {
    judge(shell(text), PATIENT.answer)
}

const ALL_WON: &str = r#"echo '{"wins": 10, "losses": 0, "draws": 0}'"#;

#[test]
fn it_is_given_the_pairing_a_small_seed_and_no_input() {
    let error = script(r#"cat; printf '[%s]' "$@" >&2; exit 1"#).unwrap_err();
    assert_has(error, "[a b][c][10][2147483647]");
}

#[test]
fn lines_are_summed_and_missing_scores_come_from_the_games() {
    let result = script(
        r#"echo starting; printf '{"wins": 3.0, "losses": 1e0, "draws": 1}\r\n'
           printf ' {"wins": 1, "losses": 4, "score": 20.25, "opponent_score": 0, "map": 3}'"#,
    );
    let expected = PairingResult {
        wins: 4,
        losses: 5,
        draws: 1,
        score: 23.75,
        opponent_score: 1.5,
    };
    assert_eq!(result, Ok(expected));
}

#[test]
fn a_long_log_is_skipped_even_if_it_holds_braces() {
    let log = "seq 50000; seq 50000 >&2; printf x; head -c 300000 /dev/zero | tr '\\0' '{'; echo";
    assert_eq!(script(&format!("{log}; {ALL_WON}")).unwrap().wins, 10);
}

#[test]
fn nothing_nonsense_and_a_miscount_each_have_their_message() {
    for (line, message) in [
        ("", "reported no games"),
        ("a won 10", "a won 10"),
        ("{wins: 10}", "printed '{wins: 10}', which is not a result"),
        ("{}", "it has no wins, losses or draws"),
        (r#"{"wins": 11, "losses": -1}"#, "-1"),
        (r#"{"wins": 9.5, "losses": 0.5}"#, "9.5"),
        (r#"{"wins": 10, "score": 5}"#, "or neither"),
        (
            r#"{"wins": 10, "score": 5, "opponent_score": -5}"#,
            "negative",
        ),
        (
            r#"{"wins": 10, "score": 1e308, "opponent_score": 1e308}"#,
            "too large",
        ),
        (r#"{"wins": 9}"#, "reported 9 of the 10 games"),
        (
            r#"{"wins": 18446744073709551615, "losses": 11}"#,
            "more games than the 10",
        ),
    ] {
        assert_has(script(&format!("echo '{line}'")).unwrap_err(), message);
    }
    assert_has(script(r#"yes '{"wins": 1}'"#).unwrap_err(), "more games");
}

#[test]
fn a_referee_that_fails_has_no_result_whatever_it_printed() {
    let error = script(&format!("{ALL_WON}; echo 'unknown robot' >&2; exit 3")).unwrap_err();
    assert_has(&error, "the referee exited with status 3");
    assert_has(&error, "unknown robot");
    let missing = judge(program(&["no-such-referee"]), PATIENT.answer);
    assert_has(missing.unwrap_err(), "could not be started");
}

#[test]
fn a_referee_that_never_ends_is_stopped() {
    for stall in [
        "sleep 600",
        "yes",
        "cat /dev/zero",
        "exec >&- 2>&-; sleep 600",
    ] {
        let error = judge(shell(&format!("{ALL_WON}; {stall}")), IMPATIENT.answer).unwrap_err();
        assert_has(&error, "did not finish within 100ms");
        assert!(error.len() < 20_000);
    }
}

#[test]
fn no_grandchild_holds_up_or_outlives_a_pairing() {
    for (end, is_sound) in [(ALL_WON, true), ("echo '{'; sleep 600", false)] {
        let witness = Witness::new();
        let program = shell(&format!("{} {end}", Witness::GRANDCHILD)).in_folder(witness.folder());
        assert_eq!(judge(program, PATIENT.answer).is_ok(), is_sound);
        witness.assert_none_survived();
    }
}
