use std::io::Cursor;

use bship_core::Spelling;
use csv::Terminator::{Any, CRLF};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::numbers::{GameNumbers, read_shots};
use super::{ColumnNames, Row, TableReader};

/// Each row with its label, or the message. `flags` are words such as `count=none`.
fn rows(content: impl AsRef<[u8]>, flags: &str) -> Result<Vec<(String, Row)>, String> {
    let name = |role: &str| {
        let mut values = flags.split(';').filter_map(|flag| flag.strip_prefix(role));
        values.next().map(str::to_owned)
    };
    let names = ColumnNames {
        shots: name("shots="),
        other_shots: None,
        strategy: name("strategy="),
        count: name("count="),
    };
    let spelled = |message: bship_core::Message| message.spelled(Spelling::Flag);

    let file = Cursor::new(content.as_ref().to_vec());
    let mut reader = TableReader::new(file, &names).map_err(spelled)?;
    let mut rows = Vec::new();
    while let Some(row) = reader.next_row().map_err(spelled)? {
        let label = reader.labels().get(row.strategy).cloned();
        rows.push((label.unwrap_or_default(), row));
    }
    Ok(rows)
}

/// The number of games and their mean shots, over all strategies.
#[track_caller]
fn games_and_mean(content: &str, flags: &str) -> (u64, f64) {
    let rows = rows(content, flags).unwrap_or_else(|message| panic!("{content}\n{message}"));
    let games: u64 = rows.iter().map(|(_, row)| row.games).sum();
    let shots: u64 = rows
        .iter()
        .map(|(_, row)| row.games * u64::from(row.shots))
        .sum();
    (games, shots as f64 / games as f64)
}

#[track_caller]
fn assert_refused(content: &str, flags: &str, cause: &str) {
    let message = rows(content, flags).expect_err(content);
    assert!(message.contains(cause), "{content}\n{message}");
}

#[test]
fn ordinary_tables_need_no_flag() {
    for content in [
        "moves\n60\n62",
        "60\n62\n",
        "Monday, 3 March\n60\n62\n",
        "# shots\n6.0e+01\n6.2e+01\n",
        "# game,shots\n1,60\n2,62\n",
        "Shots, by game\n\nScore;\n60;\n62;\n",
        "moves\n60,00\n62,00\n",
        "0\n60\n62\n",
        ",0\n0,60\n1,62\n",
        ",0,\n0,60,\n1,62,\n",
        ",score\n1,62\n0,60\n",
        "\"\",\"x\"\n\"1\",60\n\"2\",62\n",
        "\"\",\"bot\",\"moves\"\n\"1\",\"a\",60\n\"2\",\"a\",62\n",
        "Unnamed: 0,bot,moves\n17,a,60\n4,a,62\n",
        ",num_moves,seconds\n7,60,0.5\n3,62,0.25\n",
        "sep=;\nGame #;Algorithm;TurnsToWin;Missed shots\n1;a;60;43\n2;a;62;45\n",
        "| bot | Shots taken |\n|---|--:|\n| a | 60 |\n| a | 62 |\n",
        "seed,shots,hits,misses,accuracy,time_ms\n99,60,17,43,0.28,12\n5,62,17,45,0.27,15\n",
        "game,shots,date,notes\n3f2a,60,Mon 3 Mar,lucky\n9bc1,62,Tue 4 Mar,\"slow, \"\"odd\"\"\"\n",
        "episode,agent,steps,won,truncated\n1,a,60,True,False\n2,a,62,True,False\n",
        "run,shots,status,timeout,ships_sunk\n1,60,ok,30,5\n2,62,ok,30,5\n",
        "trial,algorithm,num_simulations,moves\n1,mc,1000,60\n2,mc,1000,62\n",
        "game,total_games,shots\n1,2,60\n2,2,62\n",
        "board_size,moves\n10,60\n10,62\n",
        "strategy,shots,first_shot\na,60,E5\na,62,F6\n",
        "Seed,42\nGames,2\nstrategy,shots\na,60\na,62\n",
        "game,\"Number of\nshots\"\n1,60\n2,62\n",
        "game,moves,,,\n1,60,,Mean,61\n2,62,,,\n,,,Best,60\n",
        "game,moves\n1,60\ngame,moves\n2,62\n",
    ] {
        assert_eq!(games_and_mean(content, ""), (2, 61.0), "{content}");
    }
}

#[test]
fn a_histogram_is_read_by_its_heading_or_by_a_flag() {
    for (header, flags) in [
        ("guesses,frequency", ""),
        ("moves,count", ""),
        ("Shots,Number of games", ""),
        ("Shots,Games Won", "count=games won"),
        ("shots,Anzahl", "count=Anzahl"),
        ("shots,n", "count=n"),
    ] {
        let content = format!("{header}\n60,3\n64,1\n");
        assert_eq!(games_and_mean(&content, flags), (4, 61.0), "{content}");
        assert_eq!(games_and_mean(&content, "count=none"), (2, 62.0));
        if !flags.is_empty() {
            assert_refused(&content, "", "--count-column");
        }
    }
    assert_eq!(games_and_mean("60,3\n64,1\n", "shots=1;count=2"), (4, 61.0));
}

#[test]
fn a_column_that_may_count_games_is_named() {
    for content in [
        "algorithm,num_simulations,moves\nmc,1000,44\nmc,1000,52\n",
        "games,moves\n1,40\n2,41\n3,40\n4,44\n5,50\n",
        "games,moves\n100,40\n100,41\n100,40\n",
        "run,count,moves\n1,5,40\n2,7,41\n",
        "shots,probability\n40,0.9\n50,0.1\n",
        ",moves\n45,10\n46,12\n",
    ] {
        assert_refused(content, "", "--count-column");
        assert!(rows(content, "count=none").is_ok(), "{content}");
    }
}

#[test]
fn a_column_that_may_hold_strategies_is_named() {
    for (content, column) in [
        ("level,moves\neasy,90\nhard,45\n", "level"),
        (
            "id,moves,ai_mode_id\n1,94,1\n2,70,1\n3,41,2\n",
            "ai_mode_id",
        ),
        ("game,kind,moves\n1,1,90\n2,1,91\n1,2,45\n2,2,44\n", "kind"),
        ("bot,map,moves\na,s,30\na,s,30\na,l,45\na,l,47\n", "map"),
        ("bot,n,moves\na,8,30\na,8,30\na,10,45\na,10,47\n", "n"),
        ("bot,board_size,moves\na,8,30\na,10,45\n", "board_size"),
    ] {
        assert_refused(
            content,
            "",
            &format!("the column {column} may hold strategies"),
        );
        assert_refused(content, "", "--strategy-column");
        assert!(rows(content, "strategy=none").is_ok(), "{content}");
        assert!(rows(content, &format!("strategy={column}")).is_ok());
    }
}

#[test]
fn games_that_were_cut_off_are_refused_by_their_column() {
    for (column, finished, cut_off) in [
        ("truncated", "False", "True"),
        ("TimeLimit.truncated", "0", "1"),
        ("timed_out", "no", "yes"),
        ("hit_limit", "FALSE", "TRUE"),
        ("won", "True", "False"),
        ("ai_win", "1", "0"),
        ("is_done", "1.0", "0.0"),
        ("ships_sunk", "5", "3"),
        ("status", "ok", "Timed out"),
        ("outcome", "win", "timeout"),
    ] {
        let table =
            |last| format!("game,strategy,shots,{column}\n1,a,60,{finished}\n2,a,62,{last}\n");
        assert_eq!(games_and_mean(&table(finished), ""), (2, 61.0));
        assert_refused(&table(cut_off), "", &format!("the column {column} has"));
    }
    let ours = "game,strategy,shots,outcome\n1,a,21,finished\n2,a,101,timeout\n";
    assert_eq!(games_and_mean(ours, ""), (2, 61.0));
}

#[test]
fn a_flag_that_pools_kinds_of_games_says_so() {
    let content = "bot,level,moves\na,easy,30\na,hard,45\n";
    let names = ColumnNames {
        strategy: Some("bot".to_owned()),
        ..ColumnNames::default()
    };
    let mut reader = TableReader::new(content.as_bytes(), &names).unwrap();
    while reader.next_row().unwrap().is_some() {}
    let note = "pooled games that differ in level".to_owned();
    assert!(reader.notes().contains(&note), "{:?}", reader.notes());
}

#[test]
fn a_header_counts_even_if_the_columns_are_named_by_number() {
    let table = |last| format!("who,length,truncated\na,60,0\na,62,{last}\n");
    let flags = "shots=2;strategy=1";
    assert_eq!(games_and_mean(&table(0), flags), (2, 61.0));
    assert_refused(&table(1), flags, "the column truncated has");
    assert_eq!(games_and_mean("Monday,,\na,60,\na,62,\n", flags), (2, 61.0));
    assert_eq!(
        games_and_mean("length,games\n60,3\n64,1\n", "shots=1"),
        (4, 61.0)
    );

    let names = ColumnNames {
        shots: Some("2".to_owned()),
        ..ColumnNames::default()
    };
    let reader = TableReader::new(Cursor::new(table(0)), &names).unwrap();
    assert!(reader.has_column("2") && reader.has_column("Who") && !reader.has_column("4"));
}

#[test]
fn a_printed_list_of_games_is_not_one_row() {
    let shots: Vec<u16> = (40..60).collect();
    for flags in ["", "shots=2"] {
        assert_refused(&format!("mine\n{shots:?}\n"), flags, "all on one line");
    }
}

#[test]
fn a_no_break_space_does_not_make_another_strategy() {
    let rows = rows("bot,moves\nmy bot,60\nmy\u{a0}bot,62\n", "").unwrap();
    assert_eq!(rows[1].0, "my bot");
}

#[test]
fn a_runs_own_tables_are_never_taken_for_summaries() {
    let games = "game,strategy,shots,outcome\n1,a,1,finished\n2,a,2,finished\n3,a,1,finished\n\
                 4,a,1,finished\n5,a,5,finished\n";
    assert_eq!(games_and_mean(games, ""), (5, 2.0));
    let distribution = "strategy,shots,games,share,cumulative\na,17,8,1.0,1.0\n";
    assert_eq!(games_and_mean(distribution, "count=none"), (8, 17.0));

    let forfeits = "game,strategy,shots,outcome\n1,a,21,finished\n2,a,21,finished\n\
                    3,a,101,crash\n4,a,101,crash\n";
    assert_eq!(games_and_mean(forfeits, ""), (4, 61.0));
    let shares = "strategy,shots,games,share\na,1,1,0.1\na,2,4,0.4\na,3,4,0.4\na,4,1,0.1\n";
    assert_eq!(games_and_mean(shares, ""), (10, 2.5));
}

#[test]
fn what_is_not_one_table_of_games_is_refused_with_its_cause() {
    let summary = "holds totals or means";
    for (content, cause) in [
        (
            "Strategy,Games,Shots,AverageShots\nmine,100,4200,42.0\n",
            summary,
        ),
        ("strategy,games,shots\na,100,42\nb,100,55\n", summary),
        ("strategy,games,shots\na,100,4200\na,100,4300\n", summary),
        ("strategy,shots\na,4200\nb,5500\n", summary),
        ("bot,avg_moves\na,42\nb,55\n", summary),
        ("mean\n42\n43\n", summary),
        ("episode,total_steps\n10,900\n20,1750\n30,2540\n", summary),
        ("strategy,shots\na,40\na,44\nTotal,84\n", summary),
        ("run,moves\n1,40\n2,44\nAverage,42\n", summary),
        ("moves\n40\n41\n42\n43\n166\n", summary),
        ("strategy,shots\na,42.5\n", "may be a mean"),
        (
            "# Overview\nBot,Sweeper\n\nGame,Moves\n1,95\n\n# Bands\nBand,Games\n91+,1\n",
            "several tables",
        ),
        (
            "game,random,hunt\n1,95,60\n",
            "its columns are game, random, hunt",
        ),
        ("turns,moves\n30,60\n", "any of the columns turns, moves"),
        ("1,60\n2,62\n", "--shots-column 2"),
        (
            "a,40\na,44\nstrategy,shots\nz,50\n",
            "line 2: a data row comes before the header",
        ),
        ("game,strategy,shots\n#1,a,40\n", "starts with #"),
        (
            "\"game\",\"moves\"\n\"1\",1,45\n",
            "more cells than the header",
        ),
        ("moves\nabout 60\n62\n", "line 2: the column shots needs"),
        ("score\nNaN\n62\n", "line 2: the column shots needs"),
        ("game,strategy,shots\n1,a,40\n#REF!,a,40\n", "#REF!"),
    ] {
        assert_refused(content, "", cause);
    }
}

#[test]
fn a_spreadsheets_error_in_the_first_column_is_not_a_comment() {
    for error in ["#REF!", "#DIV/0!", "#NAME?", "#N/A"] {
        let content = format!("note,strategy,shots\n{error},a,40\n# 2,b,50\n");
        assert_eq!(games_and_mean(&content, ""), (1, 40.0));
    }
}

/// The last of a column's cells, as a number of games.
fn last_of(cells: &[&str]) -> Option<u64> {
    let mut column = GameNumbers::default();
    let numbers: Vec<_> = cells.iter().map(|cell| column.read(cell, "game")).collect();
    numbers.last()?.clone().ok()
}

#[test]
fn a_whole_number_is_read_in_any_format() {
    for cell in [
        "1234", "1234.0", "1234,00", "1,234", "1.234", "1 234", "1,234.00", "1.234e3", "'1234",
    ] {
        assert_eq!(last_of(&[cell]), Some(1234), "{cell}");
    }
    for cell in [
        "", "-4", "4.5", "12,34", "0.125", "NaN", "inf", "1e30", "4 shots",
    ] {
        assert_eq!(last_of(&[cell]), None, "{cell}");
    }
}

#[test]
fn three_zeros_are_read_as_the_column_shows_or_not_at_all() {
    assert_eq!(last_of(&["999", "1.000"]), Some(1000));
    assert_eq!(read_shots("45.000"), Ok(45));
    assert_eq!(last_of(&["1.000"]), None);
}

const LABEL: &str = "[a-zé][a-z,;|\t\"# ]{0,6}[a-z]";
const STARTS: &[&str] = &[
    "",
    "strategy,shots\n",
    "moves\n",
    "7\n",
    ",0\n",
    "run;num_turns;count\n1;4;",
    "games;shots;strategy\r",
    "#,strategy,shots,\"x",
];

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn what_a_csv_writer_prints_reads_back_the_same(
        games in prop::collection::vec((0..1u64 << 40, LABEL, 1..=676u16), 1..20),
        separator in select(&b",;\t|"[..]),
        line_end in select(&[CRLF, Any(b'\r'), Any(b'\n')][..]),
    ) {
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(separator).terminator(line_end).from_writer(Vec::new());
        writer.write_record(["game", "strategy", "shots"]).unwrap();
        for game in &games {
            writer.serialize(game).unwrap();
        }
        let rows = rows(writer.into_inner().unwrap(), "").unwrap().into_iter();
        let found: Vec<_> = rows.map(|(label, row)| (row.game.unwrap(), label, row.shots)).collect();
        prop_assert_eq!(found, games);
    }

    #[test]
    fn a_table_with_any_usual_headings_reads_back_the_same(
        games in prop::collection::vec(("#?[a-z]{2}[0-9]", 1..=200u16), 1..20),
        strategy in select(&["Strategy", "bot_name", "Algorithm", "agent"][..]),
        shots in select(&["shots", "Moves", "num_turns", "GuessesToWin", "move count"][..]),
        separator in select(&[",", ";", "\t", " | "][..]),
        title in select(&["", "\u{feff}", "Shots, by bot\nSeed,42\n\n"][..]),
        decimals in select(&["", ".0"][..]),
        rotation in 0..3usize,
    ) {
        let line = |mut cells: [&str; 3]| {
            cells.rotate_left(rotation);
            cells.join(separator) + "\n"
        };
        let mut text = title.to_owned() + &line([strategy, shots, "seconds"]);
        for (label, shots) in &games {
            text += &line([label, &format!("{shots}{decimals}"), "0.5"]);
        }
        let rows = rows(&text, "count=none").unwrap().into_iter();
        let found: Vec<_> = rows.map(|(label, row)| (label, row.shots)).collect();
        prop_assert_eq!(found, games, "{}", text);
    }

    #[test]
    fn any_content_gives_rows_or_a_plain_message(
        start in select(STARTS),
        rest in prop::string::bytes_regex(r##"(?-u)([,;"'#.\r\n a0-9]{1,9}|.){0,9}"##).unwrap(),
        flags in select(&["", "shots=2", "shots=1;strategy=2;count=3"][..]),
    ) {
        if let Err(message) = rows([start.as_bytes(), &rest].concat(), flags) {
            prop_assert!(!message.contains(char::is_control), "{}", message);
        }
    }
}
