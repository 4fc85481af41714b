//! The lines of protocol 1, which `docs/bots.md` describes. The functions named `*_line` write what a
//! bot reads, and those named `parse_*` read what it answers.

use bship_core::{
    Board, Cause, Cell, Direction, Fault, Keyword, Layout, Rules, Ship, Shot, fleet_text, printable,
};

/// How a game ended for a bot that did not forfeit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It sank the fleet in a solo game.
    Finished,
    /// It won a duel.
    Won,
    /// It lost a duel.
    Lost,
}

impl Ending {
    pub(crate) fn line(self) -> &'static str {
        match self {
            Ending::Finished => "end finished",
            Ending::Won => "end won",
            Ending::Lost => "end lost",
        }
    }
}

pub(crate) fn rules_line(rules: &Rules) -> String {
    let mut line = format!(
        "rules width={} height={} fleet={} touching={} reveal={} turns={}",
        rules.board().columns(),
        rules.board().rows(),
        fleet_text(rules.fleet()),
        rules.touching().keyword(),
        rules.reveal().keyword(),
        rules.turns().keyword()
    );
    // These keys, such as `salvo=3`, are sent only where they differ from the default.
    for (key, value) in rules.variations() {
        line += &format!(" {key}={value}");
    }
    line
}

fn shot_line(verb: &str, shot: Shot) -> String {
    let cell = shot.cell();
    let outcome = shot.outcome().keyword();
    let repeat = if shot.is_repeat() { " repeat=1" } else { "" };
    format!("{verb} {} {} {outcome}{repeat}", cell.column(), cell.row())
}

/// The opponent's shot at the bot's own fleet.
pub(crate) fn enemy_line(shot: Shot) -> String {
    shot_line("enemy", shot)
}

/// The result of the bot's own shot. Whenever `ship` or `cells` is sent, so is `length`, so a bot
/// need read only that. Coordinates count from 0, but `ship` counts from 1.
pub(crate) fn result_line(shot: Shot) -> String {
    let mut line = shot_line("result", shot);
    if let Some(length) = shot.ship_length() {
        line += &format!(" length={length}");
    }
    if let Some(index) = shot.ship_index() {
        line += &format!(" ship={}", index + 1);
    }
    if let Some(ship) = shot.sunk_ship() {
        let cells: Vec<String> = ship
            .cells()
            .map(|cell| format!("{},{}", cell.column(), cell.row()))
            .collect();
        line += " cells=";
        line += &cells.join(";");
    }
    line
}

/// Whose fleet a bot is shown.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Own,
    Enemy,
}

/// A fleet that is shown after a game. The ships are written as in an answer to `place`.
pub(crate) fn fleet_line(owner: Owner, fleet: &Layout) -> String {
    let mut line = String::from(match owner {
        Owner::Own => "fleet own",
        Owner::Enemy => "fleet enemy",
    });
    for ship in fleet.ships() {
        let start = ship.start();
        let is_across = ship.direction() == Direction::Across;
        let direction = if is_across { 'h' } else { 'v' };
        line += &format!(" {} {} {direction}", start.column(), start.row());
    }
    line
}

/// Whether a line is empty or a comment, and so is no answer.
pub(crate) fn is_ignored(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start().first(), None | Some(b'#'))
}

/// The reason that an `abort` line gives, which may be empty, if this is such a line.
pub(crate) fn parse_abort(line: &str) -> Option<&str> {
    let (word, rest) = line.trim().split_at_checked("abort".len())?;
    let is_whole_word = !rest.starts_with(char::is_alphanumeric);
    if !word.eq_ignore_ascii_case("abort") || !is_whole_word {
        return None;
    }
    Some(rest.trim_start_matches([':', ',']).trim_start())
}

/// Splits an answer. Brackets and quotes separate words too, so a printed list or tuple is an answer.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",()[]'\"".contains(c))
        .filter(|word| !word.is_empty())
}

fn unreadable(line: &str, expected: &str) -> Fault {
    let message = format!("said '{}' instead of {expected}", printable(line.trim()));
    Fault::new(Cause::Protocol, message)
}

/// The optional parts of the protocol, which a bot asks for after `ready`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capabilities {
    /// It hides its own fleet in a duel.
    pub(crate) places: bool,
    /// It wants to be shown the fleets after each game of a match.
    pub(crate) learns: bool,
}

pub(crate) fn parse_ready(line: &str) -> Result<Capabilities, Fault> {
    const EXPECTED: &str = "'ready' or 'ready place', or either with 'learn'";
    let lowercase = line.to_ascii_lowercase();
    let words: Vec<&str> = words(&lowercase).collect();
    let (places, learns) = match words[..] {
        ["ready"] => (false, false),
        ["ready", "place"] => (true, false),
        ["ready", "learn"] => (false, true),
        ["ready", "place", "learn"] | ["ready", "learn", "place"] => (true, true),
        _ => return Err(unreadable(line, EXPECTED)),
    };
    Ok(Capabilities { places, learns })
}

/// A column and a row as a bot gave them, on the board or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Point {
    /// Takes a point from the words. `4 6` and `E7` are the same one: the letter is the column.
    fn take<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Point> {
        let first = words.next()?;
        if let Ok(x) = first.parse() {
            let y = words.next()?.parse().ok()?;
            return Some(Point { x, y });
        }

        let letter = first.bytes().next().filter(u8::is_ascii_alphabetic)?;
        let number: u32 = first[1..].parse().ok()?;
        Some(Point {
            x: i64::from(letter.to_ascii_uppercase() - b'A'),
            y: i64::from(number) - 1,
        })
    }

    /// The point that a bot meant, if it counts from 1. Like [`swapped`](Self::swapped), this serves
    /// only to explain a mistake in `check-bot`. A game never corrects an answer.
    pub(crate) fn to_zero_based(self) -> Point {
        Point {
            x: self.x.saturating_sub(1),
            y: self.y.saturating_sub(1),
        }
    }

    /// The point that a bot meant, if it gives the row first.
    pub(crate) fn swapped(self) -> Point {
        Point {
            x: self.y,
            y: self.x,
        }
    }

    /// The cell at this point, if it is on the board.
    pub(crate) fn cell_on(self, board: Board) -> Option<Cell> {
        let cell = Cell::new(self.x.try_into().ok()?, self.y.try_into().ok()?);
        board.contains(cell).then_some(cell)
    }
}

/// Reads a line that holds one point and nothing else.
pub(crate) fn parse_point(line: &str) -> Option<Point> {
    let mut words = words(line);
    let point = Point::take(&mut words)?;
    match words.next() {
        None => Some(point),
        Some(_) => None,
    }
}

pub(crate) fn parse_shot(line: &str, board: Board) -> Result<Cell, Fault> {
    let point = parse_point(line).ok_or_else(|| unreadable(line, "a shot, 'x y'"))?;
    point.cell_on(board).ok_or_else(|| {
        let Point { x, y } = point;
        let message = format!("shot x={x} y={y}, which is off the {board} board");
        Fault::new(Cause::Illegal, message)
    })
}

/// A ship as a bot gave it, before it is checked against the rules.
#[derive(Clone, Copy)]
pub(crate) struct RawShip {
    pub(crate) start: Point,
    pub(crate) direction: Direction,
}

pub(crate) fn parse_ships(line: &str) -> Option<Vec<RawShip>> {
    let mut words = words(line).peekable();
    let mut ships = Vec::new();
    while words.peek().is_some() {
        let start = Point::take(&mut words)?;
        let direction = match words.next()? {
            "h" | "H" => Direction::Across,
            "v" | "V" => Direction::Down,
            _ => return None,
        };
        ships.push(RawShip { start, direction });
    }
    Some(ships)
}

pub(crate) fn parse_layout(line: &str, rules: &Rules) -> Result<Layout, Fault> {
    let ships = parse_ships(line)
        .ok_or_else(|| unreadable(line, "a fleet, 'x y h' or 'x y v' for each ship"))?;
    check_layout(&ships, rules)
}

/// Gives each ship its length from the fleet, and checks the layout against the rules.
pub(crate) fn check_layout(raw_ships: &[RawShip], rules: &Rules) -> Result<Layout, Fault> {
    let board = rules.board();
    let fleet = rules.fleet();
    if raw_ships.len() != fleet.len() {
        let message = format!(
            "placed the wrong number of ships: {} for a fleet of {}",
            raw_ships.len(),
            fleet.len()
        );
        return Err(Fault::new(Cause::Illegal, message));
    }

    let mut ships = Vec::with_capacity(fleet.len());
    for (raw, &length) in raw_ships.iter().zip(fleet) {
        let start = raw.start.cell_on(board);
        let Some(ship) = start.and_then(|cell| Ship::new(board, cell, raw.direction, length))
        else {
            let Point { x, y } = raw.start;
            let message = format!(
                "placed a {length}-ship at x={x} y={y}, where it is not all on the {board} board"
            );
            return Err(Fault::new(Cause::Illegal, message));
        };
        ships.push(ship);
    }

    Layout::new(rules, &ships)
        .map_err(|error| Fault::new(Cause::Illegal, format!("placed a fleet in which {error}")))
}
