use bship_core::typed::Alphabet;
use bship_core::{Game, Reveal, Rng, Rules, Shot, Streams, parse_shot_log};

use crate::support::{any, random_rules};

fn classic(reveal: Reveal) -> Rules {
    Rules::classic().with_reveal(reveal)
}

fn read(rules: &Rules, text: &str) -> Result<Vec<Shot>, String> {
    let log = parse_shot_log(rules, text).map_err(|error| error.to_string())?;
    Ok(log.shots.iter().map(|logged| logged.shot).collect())
}

fn printed(shots: &[Shot]) -> String {
    shots.iter().map(|shot| format!("{shot}\n")).collect()
}

fn random_game(rng: &mut Rng) -> (Rules, Vec<Shot>) {
    let (rules, placer) = random_rules(rng);
    let mut game = Game::new(&rules);
    game.start(&placer.draw(rng));
    while !game.is_over() {
        game.fire(rng.pick(game.view().unshot()).unwrap()).unwrap();
    }
    let shots = game.view().shots().to_vec();
    (rules, shots)
}

#[test]
fn what_is_printed_reads_back_the_same_under_any_rules() {
    let mut rng = Streams::new(1, &["shot log"]).game(1);
    for _ in 0..100 {
        let (rules, shots) = random_game(&mut rng);
        assert_eq!(read(&rules, &printed(&shots)).unwrap(), shots, "{rules}");
    }
}

#[test]
fn a_log_as_people_save_and_type_it_reads_as_a_clean_one() {
    let clean = "J10 miss\nB2 hit\nC2 sunk 2\n";
    for text in [
        "J10 miss\r\nB2 hit\r\nC2 sunk 2",
        "J10 miss\rB2 hit\rC2 sunk 2\r",
        "\u{feff}  j10\tMISS \n\n,,\n# lucky\nb2 Hit # again\nC2\u{a0}Sunk  2",
        "Game against Sam\n\ncell;result;ship\n\"J10\";\"miss\";\n\"B2\";\"hit\";\n\"C2\";\"sunk\";\"2\"",
        "1. J10: missed\n2) B2 - hit!\n3 C2 -> hit and sunk (destroyer)",
        "```\n1.0,J10,miss\n#A1 miss\n# 2 A1 miss\n2.0,B2,hit\n3.0,C2,sunk,2\n```",
        "J10 miss\nB2 hit\nC2 hit, sunk the destroyer",
        "shot,column,row,result\n1,J,10,miss\n2,B,2,hit\n3,C,2,sunk,2",
        "| cell | result |\n| --- | --- |\n| J10 | miss |\n| B2 | hit |\n| C2 | sunk 2 |",
    ] {
        assert_eq!(
            printed(&read(&classic(Reveal::Length), text).unwrap()),
            clean,
            "{text:?}"
        );
    }
    let shots = read(&classic(Reveal::Cells), "B2 hit\nC2 sunk c2 – b2").unwrap();
    assert_eq!(printed(&shots), "B2 hit\nC2 sunk B2-C2\n");
}

#[test]
fn logs_of_other_programs_read_as_a_clean_one() {
    for text in [
        "J10 m\nB2 h\nC2 s 2",
        "10x10\nA 10 x 10 game\nJ10 \x1b[1;34mmiss\x1b[0m\nB2 \x1b[31mhit\nC2 sunk 2",
        "Class 7B\n10J miss\n2B hit\n2C sunk 2",
        "j10m\nb2h\nc2s2",
        "Ann Lee: J10 miss\nAnn Lee: B2 hit\nAnn Lee: C2 sunk patrol boat",
        "P1: J-10 miss\nP1: B-2 hit\nP1: C-2 sunk, size 2",
        "Shot #1: J10 miss\nShot #2: B2 hit\nShot #3: C2 sunk 2 # at last",
        "Turn 1: Player 2 fires at J10... Miss.\nTurn 3: Player 2 fires at B2... Hit!\n\
         Turn 5: Player 2 fires at C2... Hit! You sank my Destroyer!",
        "[12:00:59] J10 was a miss\n[12:01:02] B2 was a hit\n[12:01:07] C2 sank the PT boat",
        "miss at J10\nhit at B2\nsunk 2 at C2",
        "n,cell,result,length\n0,J10,miss,\n1,B2,hit,NaN\n2,C2,sunk,2.0",
        "cell,result,length\nJ10,miss,0\nB2,hit,0\nC2,sunk,2",
        "cell,hit,sunk,length\nJ10,False,False,\nB2,True,False,\nC2,True,True,2",
        "cell,hit,sunk\nJ10,0,\nB2,1,\nC2,1,destroyer",
        "cell,result,ship,sunk\nJ10,miss,,no\nB2,hit,,no\nC2,hit,destroyer,yes",
        "cell,notes,result\nJ10,\"A1 next, or hit B2\",miss\nB2,not sunk,hit\nC2,,sunk 2",
        "J10,miss,,3 left in the corner\nB2,hit,,good\nC2,sunk,2,at last",
        "cell,result\nJ10,miss\ncell,result\nB2,hit\nC2,sunk 2",
        r#"{"cell": "J10", "hit": false}
           {"cell": "B2", "hit": true, "sunk": false}
           {"cell": "C2", "hit": true, "sunk": true, "length": 2}"#,
        "К10 мимо\nб2 Ранил\nВ-2 убил 2",
    ] {
        let shots = read(&classic(Reveal::Length), text).map(|shots| printed(&shots));
        assert_eq!(
            shots.as_deref(),
            Ok("J10 miss\nB2 hit\nC2 sunk 2\n"),
            "{text}"
        );
    }
}

#[test]
fn what_could_change_the_shots_is_never_passed_over() {
    for (text, message) in [
        (
            "Г4 мимо\nД6 мимо\nF6 hit",
            "line 3: F6 has a Latin letter, but Г4 on line 1 has a Cyrillic",
        ),
        ("Γ4 miss\nF6 hit", "line 1: 'Γ4' is not a cell"),
        (
            "\u{fffd}4 \u{fffd}\u{fffd}\nF6 hit",
            "line 1: '\u{fffd}4' is not a cell; save the file as UTF-8",
        ),
        ("C0 miss\nF6 hit", "rows are numbered from 1"),
        ("C 4 mis\nF6 hit", "line 1: 'mis'"),
        (
            "3,4,m\nF6 hit",
            "line 1: a cell of two numbers is ambiguous",
        ),
        ("row,col\n3,4\n5,6", "two numbers is ambiguous"),
        (
            "Ann: C4 miss\nBob: E5 hit",
            "by 'bob', and that on line 1 by 'ann'",
        ),
        ("Player 1: C4 miss\nPlayer 2: E5 hit", "by 'player 2'"),
        (
            "turn,player,cell,result\n1,1,C4,miss\n1,2,E5,hit",
            "by 'player 2'",
        ),
        ("A1 B2 miss", "A1 has no answer"),
        ("C4 not hit", "'not' is not an answer"),
        ("No hit at C4", "C4 has no answer"),
        ("C4,hit,true", "is not a ship's length"),
        ("C4,hit,good,sunk", "is not a ship's length"),
        ("C4,miss,hit", "is not a ship's length"),
        ("C4,miss,then D4 h", "one shot to a line"),
    ] {
        assert_refused(Reveal::Length, text, message);
    }
}

#[test]
fn titles_and_remarks_are_named() {
    let log = parse_shot_log(&Rules::classic(), "My game\n\ncell;result\nA1;miss;oh well").unwrap();
    assert_eq!(
        log.notes,
        [
            "skipped as a title: line 1 'My game', line 3 'cell;result'",
            "skipped as a remark: line 4 'oh well'"
        ]
    );
}

#[test]
fn a_destroyer_has_three_cells_beside_a_patrol_boat_and_else_two_with_a_note() {
    let destroyer = |text: &str| {
        let log = parse_shot_log(&Rules::classic(), text).unwrap();
        (log.shots[0].shot.ship_length().unwrap(), log.notes.concat())
    };
    let (length, note) = destroyer("C6 sunk destroyer");
    assert!(
        length == 2 && note.contains("as in C6 sunk destroyer 3"),
        "{note}"
    );
    for text in [
        "C6 sunk destroyer\nA1 sunk Patrol Boat",
        "C6 sunk destroyer 3",
    ] {
        assert_eq!(destroyer(text), (3, String::new()));
    }
}

#[test]
fn a_game_written_in_any_form_reads_back_the_same() {
    let mut rng = Streams::new(3, &["shot log"]).game(1);
    for _ in 0..500 {
        let (rules, shots) = random_game(&mut rng);
        let alphabet = rng.pick(&[Alphabet::Latin, Alphabet::Cyrillic]).unwrap();
        let mut pick = |choices: &[&'static str]| rng.pick(choices).unwrap();
        let between = pick(&[" ", ",", ";", "\t", " | ", "\",\""]);
        let front = pick(&["", "%", "%.", "Zoë B:", "Turn % - Player 1", "Shot #%:"]);
        let in_cell = pick(&["", "-", " "]);
        let decimals = pick(&["", ".0"]);
        let answers = pick(&[
            "miss hit sunk",
            "M H S",
            "Missed Hit Sank",
            "мимо ранил убил",
        ]);
        let end = pick(&["\n", "\r\n", "\r", "\n\n", " # B2 hit\n", ",,so it goes\n"]);
        let mut text = pick(&["", "\u{feff}", "Round two\ncell,result\n"]).to_owned();

        for (number, shot) in shots.iter().enumerate() {
            let mut cell = alphabet.spell(shot.cell());
            cell.insert_str(cell.find(char::is_numeric).unwrap(), in_cell);
            let answer = answers.split(' ').nth(shot.outcome() as usize).unwrap();
            let told = match (shot.sunk_ship(), shot.ship_index(), shot.ship_length()) {
                (Some(ship), ..) => [ship.start(), ship.end()]
                    .map(|end| alphabet.spell(end))
                    .join("-"),
                (_, Some(index), _) => format!("ship {}", index + 1),
                (.., length) => {
                    length.map_or(String::new(), |length| format!("{length}{decimals}"))
                }
            };
            let front = front.replace('%', &number.to_string());
            text += &([&front, &cell, answer, &told].join(between) + end);
        }
        assert_eq!(read(&rules, &text), Ok(shots), "{text}");
    }
}

#[test]
fn a_name_tells_the_ship_only_where_every_hit_does() {
    let text = "A1 sunk submarine\nA2 sunk Cruiser";
    let shots = read(&classic(Reveal::Length), text).unwrap();
    assert_eq!(printed(&shots), "A1 sunk 3\nA2 sunk 3\n");
    let shots = read(
        &classic(Reveal::EveryHit),
        &format!("{text}\nA3 hit ship 5"),
    )
    .unwrap();
    assert_eq!(
        printed(&shots),
        "A1 sunk ship4\nA2 sunk ship3\nA3 hit ship5\n"
    );
}

fn assert_refused(reveal: Reveal, text: &str, message: &str) {
    let error = read(&classic(reveal), text).unwrap_err();
    assert!(error.contains(message), "{text:?} gave {error}");
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (text, message) in [
        ("A1 miss\n\nB2 mis", "line 3: 'mis' is not an answer"),
        ("BB2 miss\nA1 miss", "line 1: 'BB2 miss' has no cell"),
        ("A1 miss\nthen what", "line 2: 'then what' has no cell"),
        ("only words", "line 1: 'only words' has no cell"),
        ("B2", "line 1: B2 has no answer"),
        ("K1 miss", "K1 is off the 10x10 board"),
        ("A1 miss\nA1 hit", "line 2: A1 was shot on line 1 already"),
        ("2 A1 miss\n1 B1 hit", "shot 1 comes after shot 2"),
        ("A1 miss, B1 hit", "write one shot to a line"),
        ("#1 A1 miss", "line 1: a shot follows a number"),
        ("#N/A,A1,miss", "starts with #"),
        ("A1 miss 3", "a miss tells of no ship"),
        ("A1 sunk 258", "has no 258-ship"),
        ("A1 miss x\u{1b}c", "'x\\u{1b}c' is not a ship"),
    ] {
        assert_refused(Reveal::Length, text, message);
    }
}

#[test]
fn a_line_must_tell_just_what_the_rules_reveal() {
    use Reveal::{Cells, EveryHit, Length, Nothing, Sunk};

    for (reveal, text, message) in [
        (Length, "A1 sunk", "write it so, or give --reveal sunk"),
        (Length, "A1 sunk A1-A2", "or give --reveal cells"),
        (Length, "A1 hit carrier", "or give --reveal every-hit"),
        (Sunk, "A1 sunk 3", "or give --reveal length"),
        (Nothing, "A1 sunk", "a sinking is announced as a hit"),
        (Cells, "A1 sunk B1-B2", "A1 is not on B1-B2"),
        (EveryHit, "A1 hit", "every hit names its ship"),
        (EveryHit, "A1 hit ship0", "has no ship0"),
    ] {
        assert_refused(reveal, text, message);
    }
}

#[test]
fn whatever_jumble_is_read_prints_as_a_log_of_the_same_shots() {
    let pieces =
        "A1|j10|Z26|B|2|0|999|miss|hit|sunk|ship|ship3|carrier|submarine|A1-A3|-|#|é|İ|\0|\n|\r";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let mut rng = Streams::new(2, &["shot log"]).game(1);
    let mut shots_read = 0;
    for _ in 0..30_000 {
        let rules = classic(any(&mut rng));
        let mut text = String::new();
        for _ in 0..rng.below(6) {
            text += rng.pick(&pieces).unwrap();
            text += rng.pick(&[" ", " ", ",", ""]).unwrap();
        }
        if let Ok(shots) = read(&rules, &text) {
            assert_eq!(read(&rules, &printed(&shots)).unwrap(), shots, "{text:?}");
            shots_read += shots.len();
        }
    }
    assert!(shots_read > 20);
}
