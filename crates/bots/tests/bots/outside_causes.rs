//! What is done to a bot, or goes wrong on our side, is not its fault.

use std::time::Duration;

use bship_bots::{Bot, MAX_LOG_SIZE, Processes, Timeouts};

use crate::support::*;

#[test]
fn time_for_which_its_whole_group_is_suspended_is_not_counted() {
    // The waker has a session of its own, and so is not stopped with the rest.
    let quirk = "case $word$shots in shoot2) \
                 perl -MPOSIX -e 'setsid; kill STOP => -$ARGV[0]; sleep 2; kill CONT => -$ARGV[0]' $$; esac";
    let timeouts = Timeouts {
        answer: Duration::from_secs(1),
        ..PATIENT
    };
    assert_eq!(
        play(&mut new_bot(puppet(quirk), &rules(), timeouts), 1),
        Ok(SHOTS)
    );
}

#[test]
fn a_death_by_a_signal_is_in_doubt_for_a_while() {
    for death in ["kill -s TERM $$", "kill -s USR1 $$", "exit 143"] {
        let run = Processes::default();
        let program = puppet(&format!("case $word$game in shoot2) {death}; esac"));
        let mut bot = Bot::new(program, &rules(), PATIENT, &run);
        play(&mut bot, 1).unwrap();
        assert_eq!(run.hold_results_until(), None);
        play(&mut bot, 2).unwrap_err();
        assert!(run.hold_results_until().is_some(), "{death}");
        assert_eq!(failure(&run), None);
    }
}

#[test]
fn a_command_that_has_gone_by_a_restart_is_the_runs_failure() {
    let run = Processes::default();
    let missing = program(&["./no-such-bot"]);
    let mut bot = Bot::new(missing, &rules(), PATIENT, &run);
    bot.start().unwrap_err();
    assert_eq!(failure(&run), None);
    play(&mut bot, 1).unwrap_err();
    assert_has(failure(&run).unwrap(), "could not be started");
}

#[test]
fn a_log_has_the_exchange_and_standard_error_as_text_up_to_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("bot.log");
    let quirk = r"case $word$game$shots in shoot11) printf 'é \033[2J\n' >&2;;
                  shoot?*0) [ $game = 1 ] || yes $(printf %01000d 0) | head -n 2000 >&2; esac";
    let mut bot = new_bot(puppet(quirk).logged_to(&log), &rules(), PATIENT);
    for game in 1..=20 {
        assert_eq!(play(&mut bot, game), Ok(SHOTS));
    }

    let text = std::fs::read_to_string(&log).unwrap();
    assert_has(&text[..1000], "> shoot\n! é \\u{1b}[2J\n< 1 0\n");
    assert!(text.ends_with("(the log has reached 16MB, and ends here)\n"));
    assert!((text.len() as u64) < MAX_LOG_SIZE.0 + (2 << 20));
}

#[test]
fn a_log_keeps_what_earlier_runs_wrote() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("logs/bot.log");
    let run = |games: &[u64]| {
        let mut bot = new_bot(puppet("").logged_to(&log), &rules(), PATIENT);
        bot.start().unwrap();
        for &game in games {
            play(&mut bot, game).unwrap();
        }
        drop(bot);
        std::fs::read_to_string(&log).unwrap()
    };

    let first = run(&[1, 2]);
    assert!(first.starts_with("> bship 1\n"));
    let second = run(&[]);
    assert!(second.starts_with(&format!("{first}\n(another run starts here)\n> bship 1\n")));
    let third = run(&[3]);
    assert_has(third.strip_prefix(&second).unwrap(), "> game 3 ");
    assert_eq!(third.matches("another run").count(), 2);
}

#[test]
fn a_log_that_cannot_be_written_is_the_runs_failure() {
    let run = Processes::default();
    let folder = tempfile::tempdir().unwrap();
    let program = puppet("").logged_to(folder.path());
    play(&mut Bot::new(program, &rules(), PATIENT, &run), 1).unwrap();
    assert_has(failure(&run).unwrap(), "choose another --bot-log");
}
