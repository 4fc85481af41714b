use bship_core::{Game, Reveal, RuleSet, Rules, Setup, Shot, Streams, parse_shot_log};

use crate::support::random_rules;

fn classic(reveal: Reveal) -> Rules {
    let setup = Setup {
        reveal,
        ..RuleSet::Classic.setup()
    };
    setup.check().unwrap()
}

fn read(rules: &Rules, text: &str) -> Result<Vec<Shot>, String> {
    let log = parse_shot_log(rules, text).map_err(|error| error.to_string())?;
    Ok(log.iter().map(|logged| logged.shot).collect())
}

fn printed(shots: &[Shot]) -> String {
    shots.iter().map(|shot| format!("{shot}\n")).collect()
}

#[test]
fn what_is_printed_reads_back_the_same_under_any_rules() {
    let mut rng = Streams::new(1, &["shot log"]).game(1);
    for _ in 0..100 {
        let (rules, placer) = random_rules(&mut rng);
        let mut game = Game::new(&rules);
        game.start(&placer.draw(&mut rng));
        while !game.is_over() {
            game.fire(rng.pick(game.view().unshot()).unwrap()).unwrap();
        }
        let shots = game.view().shots();
        assert_eq!(read(&rules, &printed(shots)).unwrap(), shots, "{rules}");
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

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (reveal, text, message) in [
        (
            Reveal::Length,
            "A1 miss\n\nB2 mis",
            "line 3: 'mis' is not an answer",
        ),
        (
            Reveal::Length,
            "BB2 miss\nA1 miss",
            "line 1: 'bb2' is not a cell",
        ),
        (
            Reveal::Length,
            "B2miss\nA1 miss",
            "line 1: 'b2miss' is not a cell",
        ),
        (
            Reveal::Length,
            "A1 miss\nthen what",
            "line 2: 'then' is not a cell",
        ),
        (Reveal::Length, "only words", "line 1: 'only' is not a cell"),
        (Reveal::Length, "B2", "line 1: B2 has no answer"),
        (Reveal::Length, "K1 miss", "K1 is off the 10x10 board"),
        (
            Reveal::Length,
            "A1 miss\nA1 hit",
            "line 2: A1 was shot on line 1 already",
        ),
        (
            Reveal::Length,
            "2 A1 miss\n1 B1 hit",
            "shot 1 comes after shot 2",
        ),
        (
            Reveal::Length,
            "A1 miss, B1 hit",
            "write one shot to a line",
        ),
        (
            Reveal::Length,
            "#1 A1 miss",
            "line 1: a shot follows a number",
        ),
        (Reveal::Length, "#N/A,A1,miss", "starts with #"),
        (Reveal::Length, "A1 miss 3", "a miss tells of no ship"),
        (Reveal::Length, "A1 sunk 258", "has no 258-ship"),
        (
            Reveal::Length,
            "A1 sunk",
            "write it so, or give --reveal sunk",
        ),
        (Reveal::Length, "A1 sunk A1-A2", "or give --reveal cells"),
        (
            Reveal::Length,
            "A1 hit carrier",
            "or give --reveal every-hit",
        ),
        (Reveal::Sunk, "A1 sunk 3", "or give --reveal length"),
        (
            Reveal::Nothing,
            "A1 sunk",
            "a sinking is announced as a hit",
        ),
        (Reveal::Cells, "A1 sunk B1-B2", "A1 is not on B1-B2"),
        (Reveal::EveryHit, "A1 hit", "every hit names its ship"),
        (Reveal::EveryHit, "A1 hit ship0", "has no ship0"),
        (Reveal::Length, "A1 \u{1b}c", "'\\u{1b}c' is not an answer"),
    ] {
        let error = read(&classic(reveal), text).unwrap_err();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}

#[test]
fn whatever_jumble_is_read_prints_as_a_log_of_the_same_shots() {
    let pieces =
        "A1|j10|Z26|B|2|0|999|miss|hit|sunk|ship|ship3|carrier|submarine|A1-A3|-|#|é|İ|\0|\n|\r";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let (mut rng, mut shots_read) = (Streams::new(2, &["shot log"]).game(1), 0);
    for _ in 0..30_000 {
        let rules = classic(crate::support::any(&mut rng));
        let text: String = (0..rng.below(6))
            .flat_map(|_| {
                [
                    rng.pick(&pieces).unwrap(),
                    rng.pick(&[" ", " ", ",", ""]).unwrap(),
                ]
            })
            .collect();
        if let Ok(shots) = read(&rules, &text) {
            assert_eq!(read(&rules, &printed(&shots)).unwrap(), shots, "{text:?}");
            shots_read += shots.len();
        }
    }
    assert!(shots_read > 20);
}
