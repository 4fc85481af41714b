//! Random layouts, written in every accepted form and read back.

use bship_core::typed::Alphabet;
use bship_core::{Cell, Direction, Hiding, Layout, RandomPlacer, Rng, Rules, Ship, Streams};

use super::{parse_layouts, rules};

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    rng.pick(choices).unwrap()
}

/// Each ship has a symbol of its own, in the fleet's order.
fn picture(rules: &Rules, layout: &Layout, rng: &mut Rng) -> String {
    let symbols = pick(rng, &["ABCDEF", "123456", "#$%&@X", "АБВГДЕ"]);
    let water = pick(rng, &[".", "~", "0", "_", "·", " ", ""]);
    let (front, between, back) = match water {
        "" => ("", pick(rng, &[",", ";", "\t"]), ""),
        " " => rng
            .pick(&[("|", "", "|"), ("│ ", " │ ", " │"), ("[", "][", "]")])
            .unwrap(),
        _ => rng
            .pick(&[
                ("", "", ""),
                (" ", " ", ""),
                ("[", ", ", "],"),
                ("|", "|", "|"),
            ])
            .unwrap(),
    };
    let (labels, mut text) = (rng.below(4), pick(rng, &["", "Board of Ann\n"]).to_owned());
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
        let cells = Vec::from_iter((0..rules.board().columns()).map(symbol)).join(between);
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
        let (start, end) = (alphabet.spell(ship.start()), alphabet.spell(ship.end()));
        let (way, back) = match ship.direction() {
            Direction::Across => ("H", "left"),
            _ => ("V", "up"),
        };
        match form {
            0 => format!("{start}-{end}"),
            1 => format!("{end} {start}"),
            2 => Vec::from_iter(ship.cells().map(|cell| alphabet.spell(cell))).join(","),
            3 => format!("{start},{way},{}", ship.length()),
            4 => format!("{} {end} {back}", ship.length()),
            _ => format!("ship from {start} to {end}"),
        }
    };
    let front = pick(rng, &["", "Zoë de Wit: ", "Player #1: "]);
    format!(
        "{front}{}\n",
        Vec::from_iter(layout.ships().iter().map(written)).join(between)
    )
}

fn random_file(rng: &mut Rng) -> (Rules, [Layout; 3], String) {
    let mut fleet: Vec<usize> = (0..3 + rng.below(4)).map(|_| 1 + rng.below(5)).collect();
    fleet[0] = 5;
    let rules = rules(8 + rng.below(19), 8 + rng.below(19), &fleet).unwrap();
    let placer = RandomPlacer::new(&rules, Hiding::Sequential).unwrap();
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
    let (mut rng, mut refusals) = (Streams::new(2, &["layouts file"]).game(1), 0);
    for _ in 0..1000 {
        let (rules, layouts, text) = random_file(&mut rng);
        let mut signs: Vec<char> = text.chars().collect();
        let place = rng.below(signs.len());
        let slip = rng.pick(&["", "", "x", "7", "  ", "\n"]).unwrap();
        signs.splice(place..=place, slip.chars());
        let text = String::from_iter(signs);
        match parse_layouts(&rules, &text) {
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
        match parse_layouts(&rules, &text) {
            Ok(read) => assert!(read.iter().eq(layouts), "{rules}\n{text}\n{layouts:?}"),
            Err(error) => panic!("{rules}\n{text}\n{error}"),
        }
    }
}
