//! No process outlives its bot or its run.

use bship_bots::{Bot, Processes, Timeouts};

use crate::support::*;

fn with_grandchild(witness: &Witness, quirk: &str, timeouts: Timeouts) -> Bot {
    let quirk = format!(
        "case $word in bship) {};; {quirk} esac",
        Witness::GRANDCHILD
    );
    new_bot(
        puppet(&quirk).in_folder(witness.folder()),
        &rules(),
        timeouts,
    )
}

#[test]
fn grandchildren_end_when_the_bot_quits() {
    let witness = Witness::new();
    assert_eq!(
        play(&mut with_grandchild(&witness, "", PATIENT), 1),
        Ok(SHOTS)
    );
    witness.assert_none_survived();
}

#[test]
fn grandchildren_end_with_a_forfeit() {
    for misbehaviour in ["exit 1", "echo junk", "sleep 600"] {
        let witness = Witness::new();
        let mut bot = with_grandchild(&witness, &format!("shoot) {misbehaviour};;"), IMPATIENT);
        assert!(play(&mut bot, 1).is_err());
        witness.assert_none_survived();
    }
}

#[test]
fn a_bot_that_will_not_quit_is_ended() {
    for refusal in ["sleep 600", "yes"] {
        let witness = Witness::new();
        let mut bot = with_grandchild(&witness, &format!("quit) {refusal};;"), IMPATIENT);
        bot.start().unwrap();
        drop(bot);
        witness.assert_none_survived();
    }
}

#[test]
fn a_bot_has_time_to_finish_after_quit() {
    let folder = tempfile::tempdir().unwrap();
    let program = puppet("case $word in quit) sleep 0.2; seq 50000; echo >saved; esac");
    let mut bot = new_bot(program.in_folder(folder.path()), &rules(), PATIENT);
    bot.start().unwrap();
    drop(bot);
    assert!(folder.path().join("saved").exists());
}

#[test]
fn a_bot_outlives_the_thread_that_started_it() {
    let starter = std::thread::spawn(|| {
        let mut bot = bot("");
        bot.start().unwrap();
        bot
    });
    let mut bot = starter.join().unwrap();
    assert_eq!(play(&mut bot, 1), Ok(SHOTS));
}

#[test]
fn ending_one_run_leaves_the_others_and_later_ones_alone() {
    let witness = Witness::new();
    let quirk = format!("case $word in bship) {};; esac", Witness::GRANDCHILD);
    let program = puppet(&quirk).in_folder(witness.folder());
    let run = Processes::default();
    let mut ended = Bot::new(program, &rules(), PATIENT, &run);
    let mut beside = bot("");
    ended.start().unwrap();
    beside.start().unwrap();

    run.end_all();
    witness.assert_none_survived();
    let refusal = Bot::new(puppet(""), &rules(), PATIENT, &run).start();
    assert_has(refusal.unwrap_err(), "the run is stopping");
    assert_eq!(play(&mut beside, 1), Ok(SHOTS));
    assert_eq!(play(&mut bot(""), 1), Ok(SHOTS));
}
