use csv::Terminator::{Any, CRLF};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::header::Named;
use super::rows::Table;
use bship_core::Result;

const LABEL: &str = "[a-zé][a-z,;|\t\"# ]{0,6}[a-z]";
const HEADERS: &[&str] = &[
    "",
    "strategy,shots\n",
    "moves\n",
    "7\n",
    "run;num_turns;count\n1;4;",
    "games;shots;strategy\r",
    "#,strategy,shots,\"x",
];

/// Each row's game, label and shots.
fn read(content: &[u8]) -> Result<Vec<(u64, String, u16)>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let mut games = Vec::new();
    if let Table::Games(mut rows) = Table::open(file.path(), &Named::default())? {
        while let Some(row) = rows.next()? {
            let label = rows.labels[row.strategy].clone();
            games.push((row.game.unwrap_or_default(), label, row.shots));
        }
    }
    Ok(games)
}

#[test]
fn a_spreadsheets_error_in_the_first_column_is_not_a_comment() {
    for error in ["#REF!", "#DIV/0!", "#NAME?", "#N/A"] {
        let refusal = read(format!("game,strategy,shots\n{error},a,40\n").as_bytes());
        assert!(refusal.unwrap_err().to_string().contains(error));
        let beside = read(format!("note,strategy,shots\n{error},a,40\n# 2,b,50\n").as_bytes());
        assert_eq!(beside.unwrap(), [(0, "a".to_owned(), 40)]);
    }
}

#[test]
fn a_bad_first_value_of_a_single_column_is_no_heading() {
    for content in ["moves\nabout 60\n62\n", "score\nNaN\n62\n"] {
        let refusal = read(content.as_bytes()).unwrap_err().to_string();
        assert!(
            refusal.contains("line 2: the column shots needs"),
            "{refusal}"
        );
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn what_a_csv_writer_prints_reads_back_the_same(
        games in prop::collection::vec((0..1u64 << 40, LABEL, 1..=u16::MAX), 0..20),
        separator in select(&b",;\t|"[..]),
        line_end in select(&[CRLF, Any(b'\r'), Any(b'\n')][..]),
    ) {
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(separator).terminator(line_end).from_writer(Vec::new());
        writer.write_record(["game", "strategy", "shots"]).unwrap();
        games.iter().try_for_each(|game| writer.serialize(game)).unwrap();
        prop_assert_eq!(read(&writer.into_inner().unwrap()).unwrap(), games);
    }

    #[test]
    fn a_table_with_any_usual_headings_reads_back_the_same(
        games in prop::collection::vec(("#?[a-z]{2}[0-9]", 1..=200u16), 1..20),
        strategy in select(&["Strategy", "bot_name", "Algorithm", "agent"][..]),
        shots in select(&["shots", "Moves", "num_turns", "GuessesToWin", "move count"][..]),
        separator in select(&[",", ";", "\t", " | "][..]),
        title in select(&["", "\u{feff}", "Shots, by bot\nSeed,42\n\n"][..]),
        decimals in select(&["", ".0"][..]),
        turn in 0..3usize,
    ) {
        let line = |mut cells: [&str; 3]| {
            cells.rotate_left(turn);
            cells.join(separator) + "\n"
        };
        let rows = games.iter().map(|(label, shots)| line([label, &format!("{shots}{decimals}"), "0.5"]));
        let text = format!("{title}{}{}", line([strategy, shots, "seconds"]), String::from_iter(rows));
        let found = read(text.as_bytes()).unwrap().into_iter().map(|(_, label, shots)| (label, shots));
        prop_assert_eq!(Vec::from_iter(found), games, "{}", text);
    }

    #[test]
    fn any_content_gives_rows_or_a_plain_message(
        header in select(HEADERS),
        rest in prop::string::bytes_regex(r##"(?-u)([,;"#.\r\n a0-9]{1,9}|.){0,9}"##).unwrap(),
    ) {
        if let Err(error) = read(&[header.as_bytes(), &rest].concat()) {
            prop_assert!(!error.to_string().contains(char::is_control), "{}", error);
        }
    }
}
