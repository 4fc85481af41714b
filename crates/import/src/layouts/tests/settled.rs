//! Files whose meaning a header, a key, their content or the user has to settle.

use bship_core::{RuleSet, Rules};

use super::{LINES, SMALL, assert_refused, classic, read, read_with, rules, small};
use crate::{Letters, possible_layouts};

const EITHER_WAY: &str =
    "Carrier,B,2,H\nBattleship,D,4,V\nCruiser,H,5,H\nSubmarine,A,7,V\nDestroyer,I,9,H\n";

#[test]
fn directions_that_fit_both_ways_need_the_letters_meaning() {
    assert_refused(
        classic(EITHER_WAY),
        1,
        "give --letters columns or --letters rows",
    );
    let with = |letters| read_with(&Rules::classic(), EITHER_WAY, Some(letters)).unwrap();
    assert_eq!(with(Letters::Columns), "B2-F2 D4-D7 H5-J5 A7-A9 I9-J9\n");
    assert_eq!(with(Letters::Rows), "B2-F2 D4-D7 E8-G8 G1-G3 I9-J9\n");
}

#[test]
fn one_layout_that_fits_only_by_columns_settles_the_whole_file() {
    let only_by_columns = "A1 V 5\nB1 V 4\nC1 V 3\nD1 V 3\nE1 V 2\n";
    let layouts = classic(&format!("{EITHER_WAY}\n{only_by_columns}")).unwrap();
    assert!(layouts.ends_with("A1-A5 B1-B4 C1-C3 D1-D3 E1-E2\n"));
}

#[test]
fn ships_that_fit_only_by_rows_name_the_setting() {
    let boxed = "A1 H 5\nB1 H 4\nC1 H 3\nD1 H 3\nE1 H 2";
    assert_refused(
        classic(boxed),
        1,
        "fit as A1-E1 A2-D2 A3-C3 A4-C4 A5-B5; then give --letters rows",
    );
    assert_refused(small("A1-A4 B6-D6 C1-C2"), 1, "--letters rows");
}

#[test]
fn letters_as_rows_turn_every_list_and_no_picture() {
    let small = rules(6, 4, &[4, 3, 2]).unwrap();
    for text in [
        "A1-A4 B6-D6 C1-C2",
        "A1 A4\nB6 D6\nC1 C2",
        "A1 h 4, B6 v 3, C1 h 2",
        "AAAA..\n.....B\nCC...B\n.....B",
    ] {
        assert_eq!(
            read_with(&small, text, Some(Letters::Rows)).as_deref(),
            Ok(SMALL)
        );
    }
}

#[test]
fn a_header_or_keys_name_the_axes() {
    for text in [
        "ship,row,col\n0,0,0\n0,0,1\n0,0,2\n0,0,3\n1,1,5\n1,2,5\n1,3,5\n2,2,0\n2,2,1\n",
        "x;y\n1;1\n2;1\n3;1\n4;1\n6;2\n1;3\n2;3\n6;3\n6;4\n",
        "Ann's fleet\n\n\"Ship\",\"Row\",\"Column\",\"Direction\"\n\"Battleship\",A,1,H\n,,,\nCruiser,B,6,V\nDestroyer,C,1,H",
        "name,col,row,way\nBattleship,A,1,across\nCruiser,F,2,down\nDestroyer,A,3,across",
        ",id,size,x,y,is_vertical\n0,7,4,0,0,False\n1,8,3,5,1,True\n2,9,2,0,2,False",
        "ship row col dir\nBattleship 0 0 h\nDestroyer  1 5 v\nPatrol Boat 2 0 h",
        "ship\tstartRow\tstartCol\tendRow\tendCol\nB\t0\t0\t0\t3\nC\t1\t5\t3\t5\nD\t2\t0\t2\t1",
        "# row col size vertical\n0.0e+00 0.0e+00 4.0e+00 0.0e+00\n1.0 5.0 3.0 1.0\n2 0 2 0",
        "x1,y1,x2,y2\n1,1,4,1\n6,2,6,4\n1,3,2,3",
        "| len | row | col | orientation |\n|---|---|---|---|\n| 4 | A | 0 | H |\n| 3 | B | 5 | V |\n| 2 | C | 0 | H |",
        "Battleship: row 0, col 0, horizontal\nCruiser: row 1, col 5, vertical\nDestroyer: row 2, col 0, horizontal",
        r#"[{"x":0,"y":0,"length":4,"dir":"h"},{"x":5,"y":1,"length":3,"dir":"v"},{"x":0,"y":2,"length":2,"dir":"h"}]"#,
        r#"[{"start":{"row":1,"col":1},"end":{"row":1,"col":4}},{"start":{"row":2,"col":6},"end":{"row":4,"col":6}},{"start":{"row":3,"col":1},"end":{"row":3,"col":2}}]"#,
    ] {
        assert_eq!(small(text).as_deref(), Ok(SMALL), "{text}");
        if text.starts_with('[') {
            assert_eq!(small(&indented(text)).as_deref(), Ok(SMALL), "{text}");
        }
    }
    let lettered = "ship,row,col,direction\nCarrier,A,2,H\nBattleship,C,1,H\nCruiser,E,7,V\nSubmarine,H,3,H\nDestroyer,G,9,V\n";
    assert_eq!(
        classic(lettered).unwrap(),
        "B1-F1 A3-D3 G5-G7 C8-E8 I7-I8\n"
    );
}

#[test]
fn numbers_that_could_count_from_0_or_1_are_refused_until_a_layout_shows_which() {
    let pair = rules(4, 4, &[2]).unwrap();
    let either = "row,col,size,dir\n1,1,2,h\n";
    assert_refused(
        read(&pair, either),
        2,
        "A1-B1 if the numbers count from 1, or B2-C2 if",
    );
    assert_eq!(
        read(&pair, &format!("{either}4,1,2,h")).unwrap(),
        "A1-B1\nA4-B4\n"
    );
    assert_eq!(
        read(&pair, &format!("{either}0,1,2,h")).unwrap(),
        "B2-C2\nB1-C1\n"
    );
}

#[test]
fn a_fault_under_named_axes_has_its_line_and_cause() {
    let table = |row| format!("ship,row,col,direction\nBattleship,0,0,H\n{row}\nDestroyer,2,0,H");
    assert_refused(
        small(&table("Cruiser,1,,V")),
        3,
        "'' cannot be read under col",
    );
    assert_refused(
        small(&table("Cruiser,-1,5,V")),
        3,
        "'-1' cannot be read under row",
    );
    let faulty_first = "ship,row,col,direction\nBattleship,A,?,H\nCruiser,B,6,V";
    assert_refused(small(faulty_first), 2, "under col");
    assert_refused(small(&table("Cruiser,1,5,1")), 3, "write h or v");
    assert_refused(
        small(&table("Cruiser,2,5,V")),
        3,
        "not all on the 6x4 board",
    );
    assert_refused(
        small("ship,row,col\n0,0,0\n0,0,1\n"),
        2,
        "the 2 cells from here on",
    );
}

/// JSON with one value to a line.
fn indented(json: &str) -> String {
    let mut text = String::new();
    for character in json.chars() {
        match character {
            '[' | '{' | ',' => text.extend([character, '\n', ' ', ' ']),
            ']' | '}' => text.extend(['\n', character]),
            _ => text.push(character),
        }
    }
    text
}

#[test]
fn json_is_the_same_on_one_line_or_indented_and_alone_or_in_a_list() {
    for layout in [
        r#"{"Battleship":["A1","B1","C1","D1"],"Cruiser":["F2","F3","F4"],"Destroyer":["A3","B3"]}"#,
        r#"{"player":"Ann","ships":[{"start":"A1","end":"D1"},{"start":"F2","end":"F4"},{"start":"A3","end":"B3"}]}"#,
        r#"[{"name":"Battleship","at":"A1","dir":"H"},{"name":"Cruiser","at":"F2","dir":"V"},{"name":"Destroyer","at":"A3","dir":"H"}]"#,
        r#"["A1","B1","C1","D1","F2","F3","F4","A3","B3"]"#,
        "[[1,1,1,1,0,0],[0,0,0,0,0,1],[1,1,0,0,0,1],[0,0,0,0,0,1]]",
    ] {
        let three = format!("[{layout},{layout},{layout}]");
        let under_a_key = format!("{{\"layouts\":{three}}}");
        for (json, count) in [(layout, 1), (&three, 3), (&under_a_key, 3)] {
            assert_eq!(small(json), Ok(SMALL.repeat(count)), "{json}");
            assert_eq!(small(&indented(json)), Ok(SMALL.repeat(count)), "{json}");
        }
    }
}

#[test]
fn a_fault_in_indented_json_is_that_of_its_layout() {
    let layout =
        |last| format!(r#"{{"a":["A1","B1","C1","D1"],"b":["F2","F3","F4"],"c":[{last}]}}"#);
    let good = layout(r#""A3","B3""#);
    for (last, cause) in [
        (r#""A1","A2""#, "overlaps"),
        (r#""A3","B3","C3""#, "lengths are 4,3,3"),
    ] {
        let bad = layout(last);
        assert_refused(small(&indented(&bad)), 1, cause);
        assert_refused(small(&indented(&format!("[{good},{bad}]"))), 19, cause);
    }
}

#[test]
fn a_file_of_another_rule_set_names_it() {
    let russian = "start,end,size\nB2,B5,4\nD1,F1,3\nD3,F3,3\nH1,H2,2\nJ1,J2,2\nA8,B8,2\nD7,D7,1\nF7,F7,1\nH9,H9,1\nJ6,J6,1\n";
    assert_refused(classic(russian), 2, "ten ships");
    assert_refused(classic(russian), 2, "try --rules russian");
    assert_refused(
        read(&RuleSet::Russian.rules(), LINES),
        1,
        "try --rules classic",
    );
}

#[test]
fn a_stored_file_may_have_been_read_without_regard_to_its_header() {
    let text = format!("ship,row,col,direction\n{EITHER_WAY}");
    let classic = Rules::classic();
    let first = possible_layouts(&classic, &text).next().unwrap();
    assert_eq!(first.cyclic(0).to_string(), "B2-F2 D4-D7 H5-J5 A7-A9 I9-J9");
}

#[test]
fn an_array_with_another_fleet_is_not_taken_for_cells_of_two_numbers() {
    let array = "[[ 1  1  1  1 -1 -1]\n [-1 -1 -1 -1 -1  2]\n [ 3  3 -1 -1 -1  2]\n \
                 [-1 -1 -1 -1 -1  2]]\n";
    assert_eq!(small(array).as_deref(), Ok(SMALL));
    let message = read(&rules(6, 4, &[4, 3, 3]).unwrap(), array).unwrap_err();
    assert!(message.contains("the fleet is 4,3,3"), "{message}");
}
