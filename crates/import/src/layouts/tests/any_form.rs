//! Random layouts, written in every accepted form and read back.

use bship_core::typed::Alphabet;
use bship_core::{
    Cell, Direction, Layout, RandomPlacement, RandomPlacer, Rng, Rules, Ship, Streams,
};

use super::rules;
use crate::{Letters, parse_layouts};

/// What stands in front of a row, between its cells and behind it.
const AROUND_SPACES: [(&str, &str, &str); 3] =
    [("|", "", "|"), ("│ ", " │ ", " │"), ("[", "][", "]")];
const AROUND_MARKS: [(&str, &str, &str); 4] = [
    ("", "", ""),
    (" ", " ", ""),
    ("[", ", ", "],"),
    ("|", "|", "|"),
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    rng.pick(choices).unwrap()
}

/// Each ship has a symbol of its own, in the fleet's order.
fn picture(rules: &Rules, layout: &Layout, rng: &mut Rng) -> String {
    let symbols = pick(rng, &["ABCDEF", "123456", "#$%&@X", "АБВГДЕ"]);
    let water = pick(rng, &[".", "~", "0", "_", "·", " ", ""]);
    let (front, between, back) = match water {
        "" => ("", pick(rng, &[",", ";", "\t"]), ""),
        " " => rng.pick(&AROUND_SPACES).unwrap(),
        _ => rng.pick(&AROUND_MARKS).unwrap(),
    };
    let labels = rng.below(4);
    let mut text = pick(rng, &["", "Board of Ann\n"]).to_owned();

    for row in 0..rules.board().rows() {
        let label = match labels {
            0 => String::new(),
            1 => char::from(b'A' + row as u8).to_string(),
            first => format!("{:2}", row + first - 2),
        };
        let symbol = |column| {
            let mut ships = layout.ships().iter().zip(symbols.chars());
            let found = ships.find(|(ship, _)| ship.covers(Cell::new(column, row)));
            found.map_or(water.to_owned(), |(_, symbol)| symbol.to_string())
        };
        let cells: Vec<String> = (0..rules.board().columns()).map(symbol).collect();
        let cells = cells.join(between);
        let gap = if labels == 0 {
            ""
        } else if water.is_empty() {
            between
        } else {
            " "
        };
        text += &format!("{label}{gap}{front}{cells}{back}\n");
    }
    text
}

fn list(layout: &Layout, alphabet: Alphabet, rng: &mut Rng) -> String {
    let form = rng.below(6);
    let between = pick(rng, &["; ", "\n", "\r\n"]);
    let written = |&ship: &Ship| {
        let start = alphabet.spell(ship.start());
        let end = alphabet.spell(ship.end());
        let cells: Vec<String> = ship.cells().map(|cell| alphabet.spell(cell)).collect();
        let (way, back) = match ship.direction() {
            Direction::Across => ("H", "left"),
            _ => ("V", "up"),
        };
        match form {
            0 => format!("{start}-{end}"),
            1 => format!("{end} {start}"),
            2 => cells.join(","),
            3 => format!("{start},{way},{}", ship.length()),
            4 => format!("{} {end} {back}", ship.length()),
            _ => format!("ship from {start} to {end}"),
        }
    };
    let front = pick(rng, &["", "Zoë de Wit: ", "Player #1: "]);
    let ships: Vec<String> = layout.ships().iter().map(written).collect();
    format!("{front}{}\n", ships.join(between))
}

fn random_file(rng: &mut Rng) -> (Rules, [Layout; 3], String) {
    let mut fleet: Vec<usize> = (0..3 + rng.below(4)).map(|_| 1 + rng.below(5)).collect();
    fleet[0] = 5;
    let rules = rules(8 + rng.below(19), 8 + rng.below(19), &fleet).unwrap();
    let placer = RandomPlacer::new(&rules, RandomPlacement::Sequential).unwrap();
    let alphabet = rng.pick(&[Alphabet::Latin, Alphabet::Cyrillic]).unwrap();
    let layouts = [(); 3].map(|()| placer.draw(rng));
    let written = layouts.map(|layout| match rng.below(2) {
        0 => picture(&rules, &layout, rng),
        _ => list(&layout, alphabet, rng),
    });
    (rules, layouts, written.join("\n"))
}

#[test]
fn no_layout_is_lost_to_a_slip_of_the_hand() {
    let mut rng = Streams::new(2, &["layouts file"]).game(1);
    let mut refusals = 0;
    for _ in 0..1000 {
        let (rules, layouts, text) = random_file(&mut rng);
        let mut characters: Vec<char> = text.chars().collect();
        let place = rng.below(characters.len());
        let slip = rng.pick(&["", "", "x", "7", "  ", "\n"]).unwrap();
        characters.splice(place..=place, slip.chars());
        let text: String = characters.into_iter().collect();
        match parse_layouts(&rules, &text, Some(Letters::Columns)) {
            Ok(read) => assert_eq!(read.count(), layouts.len(), "{rules}\n{text}"),
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > 300);
}

#[test]
fn layouts_in_any_mix_of_forms_read_back_the_same() {
    let mut rng = Streams::new(1, &["layouts file"]).game(1);
    for _ in 0..1000 {
        let (rules, layouts, text) = random_file(&mut rng);
        match parse_layouts(&rules, &text, Some(Letters::Columns)) {
            Ok(read) => assert!(read.iter().eq(layouts), "{rules}\n{text}\n{layouts:?}"),
            Err(error) => panic!("{rules}\n{text}\n{error:?}"),
        }
    }
}
