use std::collections::BTreeSet;

use bship_core::{Board, Cell, CellSet, Ship, Streams, parse_board, parse_fleet, printable};

fn cell(text: &str) -> Cell {
    text.parse().unwrap()
}

#[test]
fn the_letter_is_the_column_and_the_number_the_row() {
    assert_eq!((cell(" c12 ").column(), cell("C12").row()), (2, 11));
    for text in ["", "A", "A0", "A27", "1A", "A+1", "AA1", "é1"] {
        assert!(text.parse::<Cell>().is_err(), "{text}");
    }
}

#[test]
fn neighbours_do_not_wrap_into_the_next_row() {
    let neighbours: Vec<_> = Board::new(10, 10).unwrap().neighbours(cell("J1")).collect();
    assert_eq!(neighbours, [cell("I1"), cell("J2")]);
}

#[test]
fn every_ship_reads_back_from_either_end() {
    let board = Board::new(26, 26).unwrap();
    for ship in (1..=26).flat_map(|length| Ship::all(board, length)) {
        assert_eq!(ship.to_string().parse(), Ok(ship));
        let reversed = format!("{} - {}", ship.end(), ship.start()).to_lowercase();
        assert_eq!(reversed.parse(), Ok(ship));
    }

    let error = "A1-B2".parse::<Ship>().unwrap_err();
    assert!(error.to_string().contains("not straight"));
}

#[test]
fn a_board_is_columns_by_rows() {
    let board = parse_board("12 X 3").unwrap();
    assert_eq!((board.columns(), board.rows()), (12, 3));
    assert_eq!(board.to_string(), "12x3");
    for text in ["0x3", "27x3", "3x", "3x3x3"] {
        assert!(parse_board(text).is_err(), "{text}");
    }
}

#[test]
fn no_text_makes_a_reader_panic() {
    let letters: Vec<char> = "AZaz0129x×-–—,; +\u{0}é𝒜".chars().collect();
    let mut rng = Streams::players(4).game(1);
    let mut ships = 0;
    for _ in 0..50_000 {
        let text: String = (0..rng.below(7))
            .filter_map(|_| rng.pick(&letters))
            .collect();
        _ = parse_board(&text);
        _ = parse_fleet(&text);
        if let Ok(ship) = text.parse::<Ship>() {
            assert_eq!(ship.to_string().parse(), Ok(ship));
            ships += 1;
        }
    }
    assert!(ships > 100);
}

#[test]
fn a_cell_set_behaves_as_a_tree_does() {
    let mut rng = Streams::players(5).game(1);
    let mut set = CellSet::new();
    let mut tree = BTreeSet::new();
    assert!(set.is_empty());
    for _ in 0..2_000 {
        let cell = Cell::new(rng.below(32), rng.below(32));
        assert_eq!(set.contains(cell), tree.contains(&cell));
        if tree.remove(&cell) {
            set.remove(cell);
        } else {
            set.insert(cell);
            tree.insert(cell);
        }
        assert_eq!((set.len(), set.is_empty()), (tree.len(), tree.is_empty()));
    }
    assert!(set.iter().eq(tree));
}

#[test]
fn control_codes_are_spelled_out() {
    assert_eq!(printable("a\x1b[2J\u{202e}é"), "a\\u{1b}[2J\\u{202e}é");
}
