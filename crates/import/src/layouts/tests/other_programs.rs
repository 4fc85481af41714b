//! Files as courses, contests and other simulators save them.

use bship_core::{RuleSet, Rules};

use super::{LINES, SMALL, assert_refused, classic, parse_layouts, read, rules, small};

const PICTURE: &str = "AAAA..\n.....B\nCC...B\n.....B\n";

#[test]
fn pictures_are_read_by_what_they_must_contain() {
    for text in [
        "AAAA__\n_____B\nCC___B\n_____B",
        "####..\n.....#\n##...#\n.....#",
        "AAAA##\n#####B\nCC###B\n#####B",
        "****--\n-----*\n**---*\n-----*",
        "A;A;A;A;;\n;;;;;B\nC;C;;;;B\n;;;;;B",
        "Ann;;;;;\nA;A;A;A\n;;;;;B\nC;C;;;;B\n;;;;;B\n;;;;;",
        "A,A,A,A,,\n\n,,,,,B\n \nC,C,,,,B\n,,,,,B",
        "XXXX\n     X\nXX   X\n     X",
        "  0 1 2 3 4 5\n0 A A A A . .\n1 . . . . . B\n2 C C . . . B\n3 . . . . . B",
        "  123456\nA OOOO~~ A\nB ~~~~~O B\nC OO~~~O C\nD ~~~~~O D",
        "Ann,AAAA.......BCC...B.....B",
        "1 X X X X    \n2           X\n3 X X       X\n4           X",
        "1. AAAA..\n2. .....B\n3. CC...B\n4. .....B",
        "4 111100\n3 000001\n2 110001\n1 000001\n  abcdef",
        "+------+\n|XXXX  |\n|     X|\n|XX   X|\n|     X|\n+------+",
        "********\n*AAAA..*\n*.....B*\n*CC...B*\n*.....B*\n********",
        "| |A|B|C|D|E|F|\n|---|---|---|---|---|---|---|\n|1|x|x|x|x| | |\n|2| | | | | |x|\n\
         |3|x|x| | | |x|\n|4| | | | | |x|",
        "[[4. 4. 4. 4. 0. 0.]\n [0. 0. 0. 0. 0. 3.]\n [2. 2. 0. 0. 0. 3.]\n [0. 0. 0. 0. 0. 3.]]",
        "[[0,0,0,0,-1,-1],\n[-1,-1,-1,-1,-1,1],\n[2,2,-1,-1,-1,1],\n[-1,-1,-1,-1,-1,1]]",
        "[[1,1,1,1,0,0],[0,0,0,0,0,1],[1,1,0,0,0,1],[0,0,0,0,0,1]]",
        "6 4\n🚢🚢🚢🚢🌊🌊\n🌊🌊🌊🌊🌊🚢\n🚢🚢🌊🌊🌊🚢\n🌊🌊🌊🌊🌊🚢\nLegend: ships and waves",
    ] {
        assert_eq!(small(text).as_deref(), Ok(SMALL), "{text}");
    }
}

#[test]
fn a_ship_is_whatever_gives_its_cells() {
    for text in [
        "A1-D1\nF2-F4\nA3-B3",
        "A1 D1\nF4 F2\nA3 B3",
        "A1D1 F2F4 A3B3",
        "Class 7B\nBattleship 1A H\nCruiser 2F V\nDestroyer 3A H",
        "Section B2 - S3\n6 4\n3\n4 3 2\nA1-D1 F2-F4 A3-B3",
        "A1:D1, F2..F4, A3 to B3",
        "Type,Location,HorizOrVer\nBattleship,A1,H\nCruiser,F2,V\nDestroyer,A3,H",
        "Battleship: A 1 H\nDestroyer: F 2 V\nPatrol Boat: A 3 H",
        "1,Battleship,D1,HL\n2,Sub,F4,VU\n3,Destroyer,A3,HR",
        "A1 H 4\nF2 V 3\nA3 H 2",
        "4 a1 across; 3 f2 down; 2 b3 left",
        "A1h4 F2v3 A3h2",
        "H 4 A1\nV 3 F2\nH 2 A3",
        "Battleship,A1,B1,C1,D1\nCruiser,F2,F3,F4\nDestroyer,A3,B3",
        "A1 B1 C1 D1, F2 F3 F4, A3 B3",
        "A1,B1,C1,D1,F2,A3,B3,F3,F4",
        "Линкор: А1-Г1\nКрейсер: Е2-Е4\nЭсминец: А3-Б3",
        "name,battleship,cruiser,destroyer,notes\nAnn,A1 H,F2 V,A3 H,\"B2 is bait, or C2\"",
        "cell,length,horizontal\nA1,4,True\nF2,3,False\nA3,2,True",
        "cell,length,vertical\nA1,4,0\nF2,3,1\nA3,2,0",
        r#"{"battleship": ["A1","B1","C1","D1"], "cruiser": ["F2","F3","F4"], "x": ["A3","B3"]}"#,
        "[\n{\"start\": \"A1\", \"end\": \"D1\"},\n{\"start\": \"F2\", \"end\": \"F4\"},\n\
         {\"start\": \"A3\", \"end\": \"B3\"}\n]",
        "Player #1: A1-D1 F2-F4 A3-B3",
        "P7 # 1: A1-D1 F2-F4 A3-B3",
        "R2D2: A1-D1 F2-F4 A3-B3",
        "6x4\n2024-05-01T12:00\nA1-D1 F2-F4 A3-B3",
        "P1,Mary Ann O'Neil,A1-D1,F2-F4,A3-B3,handed in late",
    ] {
        assert_eq!(small(text).as_deref(), Ok(SMALL), "{text}");
    }
}

#[test]
fn the_first_layout_is_no_title_for_being_written_in_another_way() {
    for first in [&PICTURE.replace('.', "~"), "Player #1: A1-D1 F2-F4 A3-B3\n"] {
        assert_eq!(small(&format!("{first}\n{PICTURE}")), Ok(SMALL.repeat(2)));
    }
}

#[test]
fn a_layout_that_went_wrong_is_no_title() {
    for (first, cause) in [
        ("AAA~~~\n~~~~~B\nCC~~~B\n~~~~~B", "8 ship cells"),
        ("AAA###\n#####B\nCC###B\n#####B", "8 ship cells"),
        ("A;A;A;;;\n;;;;;B\nC;C;;;;B\n;;;;;B", "8 ship cells"),
        ("AAAA~~~\n~~~~~~B\nCC~~~~B\n~~~~~~B", "7 wide"),
        ("AAAA~~\n~~~~~B\nCC~~~B", "3 high"),
        ("~~~~~~\nAAAA~~\n~~~~~B\nCC~~~B\n~~~~~B", "5 high"),
        (
            "Battleship A1 D1\nCruiser F2 F4\nDestroyer A3 C3",
            "the fleet is",
        ),
        ("Battleship,A1,H\nCruiser,F2,V", "the fleet is"),
        (
            "[@][@][@][@][ ][ ]\n[ ][ ][ ][ ][ ][$]\n[%][ ][ ][ ][ ][$]\n[ ][ ][ ][ ][ ][$]",
            "8 ship cells",
        ),
        ("A1 H\nF2 V\nA3 H", "has no length"),
        ("0,0,H\n5,1,V\n0,2,H", "two numbers is ambiguous"),
    ] {
        assert_refused(small(&format!("{first}\n\n{PICTURE}")), 1, cause);
    }
}

#[test]
fn a_caption_is_never_a_ship_that_takes_the_place_of_the_last_row() {
    let text = "Ann;;\n;;\nx;x;\n;;\n;;x";
    assert!(read(&rules(3, 4, &[2, 1]).unwrap(), text).is_err());
}

#[test]
fn where_two_readings_fit_both_are_shown() {
    let pair = rules(3, 2, &[2]).unwrap();
    assert_refused(read(&pair, ";;\nx;x;\n;;"), 2, "could be A1-B1, or A2-B2");
    let halves = rules(2, 2, &[2]).unwrap();
    assert_refused(read(&halves, "xx\noo"), 1, "could be A1-B1, or A2-B2");
    assert_refused(
        read(&rules(10, 10, &[3]).unwrap(), "H,1,H,3"),
        1,
        "could be H1-H3, or H1-J1",
    );
    assert_refused(small("A1-D1 F2-F4 A3-B3\nА1-Г1 Е2-Е4 А3-Б3"), 2, "Cyrillic");
}

#[test]
fn a_table_of_other_things_is_not_told_to_change_the_board() {
    for text in [
        "game,strategy,shots\n1,a,45\n2,a,44\n3,a,55",
        "moves\n55\n44\n66\n60",
        "Strategy,Games,Shots,AverageShots\nmine,100,4200,42.0",
        "Carrier: 5\nBattleship: 4\nDestroyer: 3",
        &"1082,1050,1148,1139,1156,1123,1110,1122,1048,1009\n".repeat(10),
    ] {
        let message = classic(text).unwrap_err();
        assert!(message.contains("is not a layout"), "{message}");
    }
}

#[test]
fn a_line_that_no_layout_could_fill_is_refused() {
    assert_refused(classic(&"a ".repeat(1 << 20)), 1, "far too long");
}

#[test]
fn titles_are_named_in_one_line_and_frames_are_not() {
    let notes = |rules: &Rules, text: &str| parse_layouts(rules, text, None).unwrap().notes;
    let titled = format!("Class B7\n=====\n# mine\nname,ships\n{LINES}");
    let named = "skipped as a title: line 1 'Class B7', line 4 'name,ships'";
    assert_eq!(notes(&Rules::classic(), &titled), [named]);
    let garbled = "\u{fffd}\u{fffd}\u{fffd} \u{fffd}\u{fffd}\n".repeat(3) + LINES;
    assert!(notes(&Rules::classic(), &garbled)[0].contains("line 3"));
    let russian = "Class B7\nA1-D1 A3-C3 A5-C5 A7-B7 A9-B9 J1-J2 J4 J6 J8 J10";
    assert_eq!(notes(&RuleSet::Russian.rules(), russian).len(), 1);
    let captioned = format!("--- Ann ---\nABCDEF\n{PICTURE}").repeat(25);
    let named = notes(&rules(6, 4, &[4, 3, 2]).unwrap(), &captioned).concat();
    assert!(
        named.ends_with("line 115 '--- Ann ---', and 5 more"),
        "{named}"
    );
}
