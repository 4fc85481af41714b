//! The lines of protocol 1.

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
    let line = format!(
        "rules width={} height={} fleet={} touching={} reveal={} turns={}",
        rules.board().columns(),
        rules.board().rows(),
        fleet_text(rules.fleet()),
        rules.touching().keyword(),
        rules.reveal().keyword(),
        rules.turns().keyword()
    );
    (rules.variations()).fold(line, |line, (key, value)| format!("{line} {key}={value}"))
}

fn shot_line(verb: &str, shot: Shot) -> String {
    let (cell, outcome) = (shot.cell(), shot.outcome().keyword());
    let mark = if shot.is_repeat() { " repeat=1" } else { "" };
    format!("{verb} {} {} {outcome}{mark}", cell.column(), cell.row())
}

pub(crate) fn enemy_line(shot: Shot) -> String {
    shot_line("enemy", shot)
}

/// The length goes with whatever implies it, so a bot that knows only `length` loses nothing
/// where the rules reveal more.
pub(crate) fn result_line(shot: Shot) -> String {
    let mut line = shot_line("result", shot);
    if let Some(length) = shot.ship_length() {
        line += &format!(" length={length}");
    }
    if let Some(index) = shot.ship_index() {
        line += &format!(" ship={}", index + 1);
    }
    if let Some(ship) = shot.sunk_ship() {
        let pair = |cell: Cell| format!("{},{}", cell.column(), cell.row());
        line += " cells=";
        line += &ship.cells().map(pair).collect::<Vec<_>>().join(";");
    }
    line
}

/// The ships are written as in an answer to `place`.
pub(crate) fn fleet_line(owner: &str, fleet: &Layout) -> String {
    (fleet.ships().iter()).fold(format!("fleet {owner}"), |line, ship| {
        let way = if ship.direction() == Direction::Across {
            'h'
        } else {
            'v'
        };
        format!(
            "{line} {} {} {way}",
            ship.start().column(),
            ship.start().row()
        )
    })
}

/// Whether a line is to be skipped.
pub(crate) fn is_remark(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start().first(), None | Some(b'#'))
}

/// Brackets and quotes part words too, so that a printed list or tuple is an answer.
fn words(line: &str) -> impl Iterator<Item = &str> {
    (line.split(|c: char| c.is_whitespace() || ",()[]'\"".contains(c)))
        .filter(|word| !word.is_empty())
}

fn unreadable(line: &str, expected: &str) -> Fault {
    let message = format!("said '{}' instead of {expected}", printable(line.trim()));
    Fault::new(Cause::Protocol, message)
}

/// What a bot asks for after `ready`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wishes {
    pub(crate) places: bool,
    pub(crate) learns: bool,
}

pub(crate) fn read_ready(line: &str) -> Result<Wishes, Fault> {
    let (places, learns) = match words(&line.to_ascii_lowercase()).collect::<Vec<_>>()[..] {
        ["ready"] => (false, false),
        ["ready", "place"] => (true, false),
        ["ready", "learn"] => (false, true),
        ["ready", "place", "learn"] | ["ready", "learn", "place"] => (true, true),
        _ => {
            return Err(unreadable(
                line,
                "'ready' or 'ready place', or either with 'learn'",
            ));
        }
    };
    Ok(Wishes { places, learns })
}

/// A column and a row as a bot gave them, on the board or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Point {
    /// Takes `4 6` or `E7` from the words.
    fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Point> {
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

    /// What it meant, if it counts from 1.
    pub(crate) fn counted_from_0(self) -> Point {
        Point {
            x: self.x.saturating_sub(1),
            y: self.y.saturating_sub(1),
        }
    }

    pub(crate) fn swapped(self) -> Point {
        Point {
            x: self.y,
            y: self.x,
        }
    }

    pub(crate) fn on(self, board: Board) -> Option<Cell> {
        let cell = Cell::new(self.x.try_into().ok()?, self.y.try_into().ok()?);
        board.contains(cell).then_some(cell)
    }
}

pub(crate) fn read_point(line: &str) -> Option<Point> {
    let mut words = words(line);
    Point::read(&mut words).filter(|_| words.next().is_none())
}

pub(crate) fn read_shot(line: &str, board: Board) -> Result<Cell, Fault> {
    let point = read_point(line).ok_or_else(|| unreadable(line, "a shot, 'x y'"))?;
    point.on(board).ok_or_else(|| {
        let Point { x, y } = point;
        let message = format!("shot x={x} y={y}, which is off the {board} board");
        Fault::new(Cause::Illegal, message)
    })
}

/// A ship as a bot gave it: its first cell, and which way it runs.
pub(crate) type Placed = (Point, Direction);

pub(crate) fn read_ships(line: &str) -> Option<Vec<Placed>> {
    let mut words = words(line).peekable();
    let mut placed = Vec::new();
    while words.peek().is_some() {
        let start = Point::read(&mut words)?;
        let direction = match words.next()? {
            "h" | "H" => Direction::Across,
            "v" | "V" => Direction::Down,
            _ => return None,
        };
        placed.push((start, direction));
    }
    Some(placed)
}

pub(crate) fn read_layout(line: &str, rules: &Rules) -> Result<Layout, Fault> {
    let placed = read_ships(line)
        .ok_or_else(|| unreadable(line, "a fleet, 'x y h' or 'x y v' for each ship"))?;
    layout_of(&placed, rules)
}

pub(crate) fn layout_of(placed: &[Placed], rules: &Rules) -> Result<Layout, Fault> {
    let (board, fleet) = (rules.board(), rules.fleet());
    let illegal = |message: String| Fault::new(Cause::Illegal, message);
    if placed.len() != fleet.len() {
        let (given, wanted) = (placed.len(), fleet.len());
        return Err(illegal(format!("placed {given} of a fleet of {wanted}")));
    }
    let ship = |(&(start, direction), &length): (&Placed, &usize)| {
        let ship = (start.on(board)).and_then(|cell| Ship::new(board, cell, direction, length));
        ship.ok_or_else(|| {
            let Point { x, y } = start;
            illegal(format!(
                "placed a {length}-ship at x={x} y={y}, where it is not all on the {board} board"
            ))
        })
    };
    let ships: Vec<Ship> = (placed.iter().zip(fleet).map(ship)).collect::<Result<_, _>>()?;
    Layout::new(rules, &ships).map_err(|error| illegal(format!("placed a fleet in which {error}")))
}
