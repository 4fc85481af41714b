use bship_core::typed::Alphabet;
use bship_core::{Board, Game, Keyword, Reveal, Rng, Rules, Shot, Streams, parse_shot_log};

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
        "row,col,result,length\n10,J,miss,\n2,B,hit,\n2,C,sunk,2",
        "letter,number,hit,sunk\nJ,10,no,\nB,2,yes,\nC,2,yes,2",
        "cell,result,sunk,size\nJ10,miss,0,\nB2,hit,0,\nC2,sunk,1,2",
        "ships_left,cell,result,length\n5,J10,miss,\n5,B2,hit,\n4,C2,sunk,2",
        "Feld;Ergebnis;Länge\nJ10;miss;\nB2;hit;\nC2;sunk;2",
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
fn a_name_that_has_two_lengths_is_refused_unless_the_fleet_or_the_log_settles_it() {
    let log = "A1 hit\nB1 hit\nC1 sunk destroyer";
    let request = "line 3: a destroyer has 2 cells in some versions of the game and 3 in others; \
        add its length, as in C1 sunk destroyer 2 or C1 sunk destroyer 3";
    assert_refused(Reveal::Length, log, request);
    assert_refused(
        Reveal::Length,
        &format!("{log}\nJ1 sunk cruiser\nJ5 sunk PT boat"),
        request,
    );
    assert_refused(Reveal::Length, "C1 sunk destroyer", "add its length");
    assert_refused(Reveal::EveryHit, "A1 hit destroyer", "A1 hit destroyer 3");
    assert_refused(Reveal::Sunk, log, "or give --reveal length");

    let with_fleet = |fleet| Rules::new(Rules::classic().board(), fleet).unwrap();
    let submarine = "A1 hit\nB1 hit\nC1 sunk submarine";
    let error = read(&with_fleet(&[3, 1]), submarine).unwrap_err();
    assert!(
        error.contains("submarine 3 or C1 sunk submarine 1"),
        "{error}"
    );

    for (fleet, text, length) in [
        (&[3, 2][..], format!("{log} 3"), 3),
        (&[3, 2], format!("{log} 2"), 2),
        (&[3, 2], format!("{log}\nJ1 sunk Patrol Boat"), 3),
        (&[3, 2], format!("{log}\nJ1 sunk cruiser"), 2),
        (&[3, 2], log.replace("A1 hit", "A1 miss"), 2),
        (&[4, 3], log.to_owned(), 3),
        (&[4, 2], log.to_owned(), 2),
        (&[3, 2], submarine.to_owned(), 3),
        (&[3, 1], submarine.replace("A1 hit", "A1 miss"), 1),
    ] {
        let shots = read(&with_fleet(fleet), &text).unwrap();
        assert_eq!(shots[2].ship_length(), Some(length), "{fleet:?} {text:?}");
    }
}

#[test]
fn a_log_of_two_players_or_games_is_refused_as_such() {
    let in_a_row = "line 2: C4 and G8 look like the shots of two players in one row";
    for text in [
        "turn,my_move,my_result,bot_move,bot_result\n1,C4,miss,G8,hit\n2,E6,hit,B1,miss",
        "turn,my_move,bot_move,my_result,bot_result\n1,C4,G8,miss,hit",
        "my_move,my_hit,bot_move,bot_hit\nC4,0,G8,1",
        "player,result,computer,result\nC4,miss,G8,hit",
        "result,player,result,bot\nmiss,C4,hit,G8",
        "Player;Computer\nC4 miss;G8 hit",
        "turn,p1,p2\n1,C4 miss,G8 hit",
        "Ann v Bob\n1. Ann: C4 miss, Bob: G8 hit",
    ] {
        assert_refused(Reveal::Length, text, in_a_row);
    }

    for (text, message) in [
        (
            "cell,result,player\nE5,miss,Ann\nF6,hit,Bob",
            "by 'player bob'",
        ),
        (
            "#,cell,result,who,ship\n1,E5,miss,me\n2,F6,hit,cpu",
            "by 'who cpu'",
        ),
        ("cell,result,gameId\nE5,miss,1\nF6,hit,2", "by 'gameid 2'"),
        ("episode,cell,result\n1,E5,miss\n2,F6,hit", "by 'episode 2'"),
        (
            "{'cell': 'E5', 'hit': 0, 'player': 1}\n{'cell': 'F6', 'hit': 1, 'player': 2}",
            "by 'player 2'",
        ),
        (
            "E5,miss,Ann\nF6,hit,Bob\nG6,miss,Ann",
            "'Ann' and 'Bob' take turns",
        ),
        (
            "E5 miss, side A\nF6 hit, side B\nG6 miss, side B\nA1 miss, side A",
            "'A' and 'B' take turns",
        ),
    ] {
        assert_refused(Reveal::Length, text, message);
    }

    let modes = "E5,miss,hunt\nF6,hit,hunt\nG6,miss,target\nF7,miss,target";
    assert_eq!(read(&Rules::classic(), modes).unwrap().len(), 4);
}

#[test]
fn a_number_is_not_a_length_where_its_heading_says_otherwise() {
    let turn_last =
        "cell,result,ship,turn\nE5,miss,,1\nF6,hit,,2\nG6,hit,,3\nH6,sunk,cruiser,4\nB2,miss,,5\n";
    assert_eq!(
        printed(&read(&Rules::classic(), turn_last).unwrap()),
        "E5 miss\nF6 hit\nG6 hit\nH6 sunk 3\nB2 miss\n"
    );

    let lacks_length = "a sinking tells the ship's length";
    for (text, message) in [
        ("cell,result,turn\nF6,hit,2\nG6,sunk,3", lacks_length),
        ("cell,result,ships_left\nF6,hit,5\nG6,sunk,4", lacks_length),
        (
            "cell,hit,ships_left\nF6,1,5\nG6,1,4",
            "no shot is answered as sunk",
        ),
        (
            "cell,hit,sunk_id\nF6,1,\nG6,1,4",
            "no shot is answered as sunk",
        ),
        ("cell,result,ship_id\nF6,hit,\nG6,sunk,2", lacks_length),
        (
            "{\"cell\": \"G6\", \"result\": \"sunk\", \"eval\": 2}",
            lacks_length,
        ),
        (
            "cell,result,turn\nG6,miss,3\nE5,miss,1",
            "shot 1 comes after shot 3",
        ),
        (
            "E5,miss,1\nF6,hit,2",
            "if 2 is not a length, head its column 'turn'",
        ),
    ] {
        assert_refused(Reveal::Length, text, message);
    }
}

#[test]
fn letters_that_are_rows_are_read_only_on_a_square_board() {
    let log = "row,col,result\nB,3,miss";
    assert_eq!(printed(&read(&Rules::classic(), log).unwrap()), "B3 miss\n");

    let oblong = Rules::new(Board::new(6, 4).unwrap(), &[2]).unwrap();
    let error = read(&oblong, log).unwrap_err();
    assert!(error.contains("the letters are rows"), "{error}");
}

/// Each column that a table might have for a shot, as its heading and its field.
fn table_columns(number: usize, shot: Shot) -> Vec<(&'static str, String)> {
    let ship = match (shot.sunk_ship(), shot.ship_index(), shot.ship_length()) {
        (Some(ship), ..) => ship.to_string(),
        (_, Some(index), _) => format!("ship{}", index + 1),
        (.., Some(length)) => length.to_string(),
        _ => String::new(),
    };
    vec![
        ("cell", shot.cell().to_string()),
        ("ship", ship),
        ("result", shot.outcome().keyword().to_owned()),
        ("is_hit", u8::from(shot.is_hit()).to_string()),
        ("Sunk", shot.is_sunk().to_string()),
        ("Turn No", (number / 2).to_string()),
        ("playerName", "Ann B".to_owned()),
        ("game_id", "3".to_owned()),
        ("hits left", (5 - number % 5).to_string()),
        ("time", format!("12:{:02}", 59 - number % 60)),
        ("notes", "B2 hit next".to_owned()),
    ]
}

#[test]
fn a_table_reads_the_same_whatever_the_order_of_its_columns() {
    let mut rng = Streams::new(4, &["shot log"]).game(1);
    for _ in 0..500 {
        let (rules, shots) = random_game(&mut rng);
        let mut order = rng
            .pick(&[&[0, 1, 2][..], &[0, 1, 3, 4], &[0, 1, 2, 3, 4]])
            .unwrap()
            .to_vec();
        order.extend((5..11).filter(|_| rng.below(2) == 0));
        rng.shuffle(&mut order);
        let separator = rng.pick(&[",", ";", "\t", " | "]).unwrap();

        let mut table = String::new();
        let mut json = String::new();
        for (number, &shot) in shots.iter().enumerate() {
            let columns = table_columns(number, shot);
            let (headings, fields): (Vec<&str>, Vec<String>) =
                order.iter().map(|&index| columns[index].clone()).unzip();
            if number == 0 {
                table += &(headings.join(separator) + "\n");
            }
            table += &(fields.join(separator) + "\n");

            let pairs: Vec<String> = headings
                .iter()
                .zip(&fields)
                .map(|(key, value)| format!("{key:?}: {value:?}"))
                .collect();
            json += &format!("{{{}}}\n", pairs.join(", "));
        }
        for text in [table, json] {
            assert_eq!(read(&rules, &text).as_ref(), Ok(&shots), "{rules}\n{text}");
        }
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
        ("#1 A1 miss", "line 1: this line starts with #"),
        ("#N/A,A1,miss", "starts with #"),
        ("A1,sunk,frigate", "'frigate' is not a ship's name"),
        ("[\n {\n  \"cell\": \"A1\",", "line 2: a JSON log has one"),
        (
            "[{'cell':'A1','hit':1}, {'cell':'B1','hit':1}]",
            "a JSON log has one",
        ),
        ("A1 miss 3", "a miss cannot name a ship"),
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
        (EveryHit, "A1 hit ship1,G8", "A1 is not on G8"),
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
