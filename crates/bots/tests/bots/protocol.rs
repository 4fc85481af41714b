//! The lines that a bot is sent, and the spellings of its answers.

use bship_bots::{Bot, Ending};
use bship_core::{Cause, PastGame, Reveal, Rules, Setup, Side, Turns, duel};

use crate::support::*;

/// All that the puppet reads while `games` is played.
fn heard(rules: &Rules, quirk: &str, games: impl FnOnce(&mut Bot)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = puppet(&format!("echo \"$line\" >>heard; {quirk}")).in_folder(folder.path());
    games(&mut new_bot(program, rules, PATIENT));
    std::fs::read_to_string(folder.path().join("heard")).unwrap()
}

fn heard_in_solo(setup: Setup) -> String {
    let rules = setup.check().unwrap();
    heard(&rules, "", |bot| {
        play_in(bot, 12, hiding(&rules, "B1-C1")).unwrap();
    })
}

fn one_ship() -> Setup {
    Setup {
        fleet: vec![2],
        ..setup()
    }
}

#[test]
fn a_solo_game_is_told_line_by_line() {
    assert_eq!(
        heard_in_solo(one_ship()),
        "bship 1\n\
         rules width=5 height=3 fleet=2 touching=any reveal=length turns=alternate\n\
         game 12 seed=7\n\
         shoot\nresult 0 0 miss\nshoot\nresult 1 0 hit\nshoot\nresult 2 0 sunk length=2\n\
         end finished\nquit\n"
    );
}

#[test]
fn results_tell_what_the_rules_reveal_and_no_more() {
    for (reveal, hit, sinking) in [
        (Reveal::Nothing, "hit", "hit"),
        (Reveal::Sunk, "hit", "sunk"),
        (Reveal::Cells, "hit", "sunk length=2 cells=1,0;2,0"),
        (
            Reveal::EveryHit,
            "hit length=2 ship=1",
            "sunk length=2 ship=1",
        ),
    ] {
        assert_has(
            heard_in_solo(Setup {
                reveal,
                ..one_ship()
            }),
            &format!("result 1 0 {hit}\nshoot\nresult 2 0 {sinking}\n"),
        );
    }
}

#[test]
fn a_salvo_is_asked_for_shot_by_shot_and_answered_after_its_last() {
    let turns = Turns::Salvo;
    let rules = Setup { turns, ..setup() }.check().unwrap();
    assert_has(
        heard(&rules, "", |bot| {
            assert_eq!(play_in(bot, 1, hiding(&rules, "A1-C1 E1-E2")), Ok(SHOTS))
        }),
        "seed=7\nshoot\nshoot\nresult 0 0 hit\nresult 1 0 hit\nshoot\n",
    );
}

/// The quirk of a puppet that places this fleet.
fn placing(fleet: &str) -> String {
    format!(
        "case $word in rules) width=5; echo READY place; continue;; place) echo '{fleet}';; esac"
    )
}

#[test]
fn a_duel_tells_of_the_enemys_shots_but_not_of_lengths() {
    let rules = one_ship().check().unwrap();
    let heard = heard(&rules, &placing("0 0 h"), |placer| {
        let mut other = bot("");
        placer.begin(1, 7).unwrap();
        other.begin(1, 8).unwrap();
        assert_eq!(other.place(), Ok(None));
        let mut own_waters = hiding(&rules, &placer.place().unwrap().unwrap().to_string());
        let sides = [
            Side {
                shooter: placer,
                target: &mut hiding(&rules, "A3-B3"),
            },
            Side {
                shooter: &mut other,
                target: &mut own_waters,
            },
        ];
        assert_eq!(duel(sides), (1, None));
        placer.end(Ending::Lost);
    });
    assert_has(
        heard,
        "seed=7\nplace\nshoot\nresult 0 0 miss\nenemy 0 0 hit\n\
         shoot\nresult 1 0 miss\nenemy 1 0 sunk\nend lost\nquit\n",
    );
}

#[test]
fn a_fleet_is_read_in_any_spelling() {
    for fleet in [
        "4 0 v 1 2 h",
        " 4,0 V, 1, 2 H ",
        "E1 v b3 h",
        r#"[(4, 0, "v"), (1, 2, "h")]"#,
    ] {
        let mut bot = bot(&placing(fleet));
        bot.begin(1, 7).unwrap();
        assert_eq!(bot.place(), Ok(Some(layout(&rules(), "E1-E3 B3-C3"))));
    }
}

#[test]
fn a_wrong_fleet_is_a_fault_that_says_why() {
    for (fleet, cause, message) in [
        ("0 0 h 1 0 v", Cause::Illegal, "B1-B2 overlaps A1-C1"),
        ("0 1 v 3 0 h", Cause::Illegal, "3-ship at x=0 y=1"),
        ("-1 0 h 3 0 h", Cause::Illegal, "not all on the 5x3 board"),
        (
            "0 0 h",
            Cause::Illegal,
            "wrong number of ships: 1 for a fleet of 2",
        ),
        ("0 0 across 0 1 h", Cause::Protocol, "'x y h' or 'x y v'"),
        ("0 0 h 0 1", Cause::Protocol, "said '0 0 h 0 1'"),
    ] {
        let mut bot = bot(&placing(fleet));
        bot.begin(1, 7).unwrap();
        let fault = bot.place().unwrap_err();
        assert_eq!(fault.cause, cause, "{fleet}");
        assert_has(fault, message);
    }
}

#[test]
fn a_shot_is_read_in_any_spelling() {
    let longest = format!("{:>4096}\\r\\n", "4 1");
    for spelling in [
        r"4 1\r\n",
        r"  4\t 1 \n",
        r"4,1\n",
        r"4 , 1\n",
        r"[4, 1]\n",
        r"(4, 1)\n",
        r#""E2"\n"#,
        r"E2\n",
        r"e2\n",
        r"\357\273\2774 1\n",
        r"\n\r\n# thinking\n  # more\n4 1\n",
        &longest,
    ] {
        let quirk = format!("case $word$shots in shoot9) printf '{spelling}'; continue; esac");
        assert_eq!(play(&mut bot(&quirk), 1), Ok(SHOTS), "{spelling}");
    }
}

#[test]
fn an_answer_may_come_in_pieces() {
    let quirk = "case $word$shots in shoot9) printf 4; sleep 0.05; echo ' 1'; continue; esac";
    assert_eq!(play(&mut bot(quirk), 1), Ok(SHOTS));
}

#[test]
fn a_bot_is_told_that_it_has_forfeited() {
    // It has only a moment to read it, so a busy machine may need several tries.
    let quirk = "case $word in shoot) echo 9 9; continue; esac";
    for _ in 0..50 {
        let lines = heard(&rules(), quirk, |bot| assert!(play(bot, 1).is_err()));
        if lines.contains("\nend forfeit\n") {
            return;
        }
    }
    panic!("the bot never read 'end forfeit'");
}

#[test]
fn a_learner_is_shown_the_fleets_only_in_a_match_and_each_match_has_a_fresh_process() {
    let rules = one_ship().check().unwrap();
    let quirk = "case $word in rules) width=5; echo ready learn; continue; esac";
    let enemy = hiding(&rules, "A1-B1");
    let own = hiding(&rules, "E2-E3");
    let heard = heard(&rules, quirk, |bot| {
        for number in 1..=4 {
            if number % 2 == 0 {
                bot.begin_match(2);
            }
            bot.begin(number, 7).unwrap();
            bot.learn(&PastGame::of(&enemy, (number == 4).then_some(&own)));
            bot.end(Ending::Finished);
        }
    });

    let lines: Vec<&str> = heard
        .lines()
        .filter(|line| !line.starts_with("rules") && !line.starts_with("end"))
        .collect();
    assert_eq!(
        lines.join("; "),
        "bship 1; match games=1; game 1 seed=7; quit; \
         bship 1; match games=2; game 2 seed=7; fleet enemy 0 0 h; game 3 seed=7; fleet enemy 0 0 h; quit; \
         bship 1; match games=2; game 4 seed=7; fleet enemy 0 0 h; fleet own 4 1 v; quit"
    );
}
