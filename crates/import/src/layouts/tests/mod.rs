mod any_form;
mod other_programs;
mod settled;

use bship_core::{
    Board, Cell, Layout, RandomPlacement, RandomPlacer, RuleSet, Rules, Setup, Spelling, Streams,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Letters, parse_layouts};

const LINES: &str = include_str!("layouts.txt");
const PICTURES: &str = include_str!("pictures.txt");
/// A layout for [`small`].
const SMALL: &str = "A1-D1 F2-F4 A3-B3\n";

fn small(text: &str) -> Result<String, String> {
    read(&rules(6, 4, &[4, 3, 2]).unwrap(), text)
}

fn classic(text: &str) -> Result<String, String> {
    read(&RuleSet::Classic.rules(), text)
}

fn read(rules: &Rules, text: &str) -> Result<String, String> {
    read_with(rules, text, None)
}

/// The layouts in their main notation, or the message.
fn read_with(rules: &Rules, text: &str, letters: Option<Letters>) -> Result<String, String> {
    match parse_layouts(rules, text, letters) {
        Ok(layouts) => Ok(layouts.iter().map(|layout| format!("{layout}\n")).collect()),
        Err(message) => Err(message.spelled(Spelling::Flag)),
    }
}

fn rules(columns: usize, rows: usize, fleet: &[usize]) -> Option<Rules> {
    let setup = Setup {
        board: Board::new(columns, rows)?,
        fleet: fleet.to_vec(),
        ..RuleSet::Classic.setup()
    };
    setup.check().ok()
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    let lines = text.lines().enumerate();
    lines.map(|(i, line)| change(i, line) + "\n").collect()
}

fn with_line(text: &str, number: usize, new: &str) -> String {
    each_line(text, |i, old| {
        if i + 1 == number { new } else { old }.into()
    })
}

fn without_line(text: &str, number: usize) -> String {
    with_line(text, number, "gone").replace("gone\n", "")
}

fn spread(row: &str, between: &str) -> String {
    let cells: Vec<String> = row.chars().map(String::from).collect();
    cells.join(between)
}

fn picture(board: Board, layout: &Layout, symbols: &str) -> String {
    let symbol = |cell| {
        let mut ships = layout.ships().iter().zip(symbols.chars());
        ships
            .find(|(ship, _)| ship.covers(cell))
            .map_or('.', |(_, symbol)| symbol)
    };
    let row = |row| (0..board.columns()).map(move |column| symbol(Cell::new(column, row)));
    (0..board.rows())
        .flat_map(|index| row(index).chain(['\n']))
        .collect()
}

#[track_caller]
fn assert_refused(result: Result<String, String>, line: usize, cause: &str) {
    let message = result.unwrap_err();
    let is_right = message.starts_with(&format!("line {line}: ")) && message.contains(cause);
    assert!(is_right, "{message}");
}

#[test]
fn both_forms_read_the_same_however_they_are_saved() {
    for clean in [LINES, PICTURES] {
        for saved in [
            clean.to_owned(),
            clean.trim_end().to_owned(),
            clean.to_lowercase(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\r\r\n"),
            clean.replace('\n', "\n\n"),
            clean.replace("\n\n", "\n"),
            clean.replace('\n', " \t\n  "),
            clean.replace('\n', ";;;\n"),
            clean.replace('\n', " # a comment\n"),
            clean.replace('\n', "\n##########\n"),
            format!("\u{feff}{clean}"),
            format!("Battleship\n{clean}"),
            format!("Fleets of class B7, 2024-05-01\n=====\n\n{clean}\n\n"),
            format!("ship1,ship2,ship3,ship4,ship5\n{clean}"),
        ] {
            assert_eq!(classic(&saved).as_deref(), Ok(LINES), "{saved}");
        }
    }
}

#[test]
fn ships_may_be_parted_and_joined_in_many_ways() {
    let separators = [",", ", ", ";", "\t", "   ", "\u{a0}", "\",\""].map(|new| (" ", new));
    let dashes = [" - ", "- ", " -", "–"].map(|new| ("-", new));
    for (old, new) in separators.into_iter().chain(dashes) {
        assert_eq!(classic(&LINES.replace(old, new)).as_deref(), Ok(LINES));
    }
    let numbered = each_line(LINES, |i, line| format!("{}. {line}", i + 1));
    assert_eq!(classic(&numbered).as_deref(), Ok(LINES));
    let named = each_line(LINES, |_, line| format!("Zoë: {line}"));
    assert_eq!(classic(&named).as_deref(), Ok(LINES));
}

#[test]
fn ships_may_come_in_any_order_and_either_direction() {
    let layout = classic("B9-A9 C5-A5 E1-A1 A7-C7 D3-A3");
    assert_eq!(layout.unwrap(), "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9\n");
}

#[test]
fn a_picture_may_be_spread_out_captioned_and_labelled() {
    let labelled = each_line(&format!("\n{PICTURES}"), |i, row| match i % 11 {
        0 => format!("\nBoard {}\n   A B C D E F G H I J", i / 11 + 1),
        number => format!("{number:2} {}", spread(row, " ")),
    });
    let mut digits = PICTURES.to_owned();
    for (letter, digit) in ('A'..='E').zip(1..) {
        digits = digits.replace(letter, &digit.to_string());
    }
    let from_a_sheet = each_line(&digits, |_, row| spread(row, ";"));
    for saved in [labelled, digits, from_a_sheet] {
        assert_eq!(classic(&saved).as_deref(), Ok(LINES), "{saved}");
    }
}

#[test]
fn one_symbol_may_serve_ships_that_lie_apart() {
    let small = rules(4, 3, &[3, 2]).unwrap();
    assert_eq!(read(&small, "XX..\n....\n.XXX").unwrap(), "B3-D3 A1-B1\n");
}

#[test]
fn ships_of_one_symbol_may_touch_if_the_fleet_fits_in_just_one_way() {
    let small = rules(5, 3, &[3, 2]).unwrap();
    assert_eq!(
        read(&small, ".....\nXXX..\nXX...").unwrap(),
        "A2-C2 A3-B3\n"
    );
    assert_eq!(
        read(&small, ".....\n...X.\nXXXX.").unwrap(),
        "A3-C3 D2-D3\n"
    );
    let both = "could be A2-C2 D2-E2, or C2-E2 A2-B2";
    assert_refused(read(&small, ".....\nXXXXX\n....."), 1, both);
}

#[test]
fn a_bad_line_is_named_with_its_cause_even_if_it_is_the_first() {
    for (bad, cause) in [
        ("A1-E1 A3-D3 A5-C5 A7-C7", "the fleet is 5,4,3,3,2"),
        ("A1-E1 A3-D3 A5-C5 A7-C7 J9-K9", "not all on the 10x10"),
        ("A1-E1 A3-D3 A5-C5 A7-C7 A1-A2", "overlaps"),
        ("A1-E1 A3-D3 A5-C5 A7-C7 A9-B10", "not straight"),
        ("A1-E1 A3-D3 A5-C5 A7-C7 oops", "the fleet is"),
        ("A0-E0 A3-D3 A5-C5 A7-C7 A9-B9", "rows are numbered from 1"),
        ("A1-E1 A3-D3 A5-C5 A7-C7 A9-B9 J10", "the fleet is"),
        ("#3 A1-E1 A3-D3 A5-C5 A7-C7 A9-B9", "follows a #"),
        ("Player #: A1-E1 A3-D3 A5-C5 A7-C7 A9-B9", "follows a #"),
        (
            "0 0 0 4 2 0 2 3 4 0 4 2 6 0 6 2 8 0 8 1",
            "two numbers is ambiguous",
        ),
        ("A1", "the fleet is"),
    ] {
        for line in [1, 3, 5] {
            assert_refused(classic(&with_line(LINES, line, bad)), line, cause);
        }
    }
}

#[test]
fn other_text_among_the_layouts_is_not_skipped() {
    for line in [2, 5] {
        assert_refused(classic(&with_line(LINES, line, "oops")), line, "'oops'");
    }
    assert_refused(classic(&"prose\n".repeat(100)), 1, "'prose'");
    assert!(classic("# none\n\n").unwrap_err().contains("no layouts"));
}

#[test]
fn a_bad_picture_is_named_with_its_cause() {
    let row = |number, new| classic(&with_line(PICTURES, number, new));
    assert_refused(row(13, "C.......A"), 13, "9 wide");
    assert_refused(row(1, "AAAAA......"), 1, "11 wide");
    assert_refused(row(13, "C...?....A"), 12, "18 ship cells");
    assert_refused(row(1, "####......"), 1, "16 ship cells");
    assert_refused(row(21, "BBBB....DD"), 12, "the fleet is");
    assert_refused(row(21, "BBBB...DDD\n.........."), 12, "11 high");
    for (gone, start) in [(2, 1), (17, 12), (54, 45)] {
        assert_refused(classic(&without_line(PICTURES, gone)), start, "9 high");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_printed_or_drawn_reads_back_the_same(
        columns in 1..=26usize,
        rows in 1..=26usize,
        fleet in prop::collection::vec(1..=5usize, 1..=8),
        symbols in prop::sample::select(&["ABCDEFGH", "12345678", "1234abcd"][..]),
        seed: u64,
    ) {
        prop_assume!(2 * fleet.iter().sum::<usize>() <= columns * rows);
        let Some(rules) = rules(columns, rows, &fleet) else { return Ok(()) };
        let placer = RandomPlacer::new(&rules, RandomPlacement::Sequential).unwrap();
        let layouts = [1, 2, 3].map(|game| placer.draw(&mut Streams::layouts(seed).game(game)));
        let lines = layouts.map(|layout| layout.to_string()).join("\n");
        let pictures = layouts.map(|layout| picture(rules.board(), &layout, symbols)).join("\n");
        for text in [lines, pictures] {
            let read = parse_layouts(&rules, &text, None).map(|list| list.iter().collect::<Vec<_>>());
            prop_assert_eq!(read, Ok(layouts.to_vec()), "{}", text);
        }
    }

    #[test]
    fn a_damaged_file_gives_legal_layouts_or_a_plain_message(
        clean in prop::sample::select(&[LINES, PICTURES][..]),
        place: prop::sample::Index,
        cut in 0..25usize,
        junk in r"([-–.#,; \n\rA-Ea0-9\x1bß]|\PC){0,12}",
    ) {
        let (before, after) = clean.split_at(place.index(clean.len()));
        let damaged = format!("{before}{junk}{}", &after[cut.min(after.len())..]);
        match classic(&damaged) {
            Ok(layouts) => prop_assert_eq!(classic(&layouts), Ok(layouts)),
            Err(message) => prop_assert!(!message.contains(char::is_control)),
        }
    }
}
