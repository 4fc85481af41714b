//! A table whose header names a row and a column, such as `ship,row,col,direction`.
//!
//! Each of its rows is a ship by its two ends, a ship by a cell and a direction, or just one cell of
//! a ship. The header tells which.

use bship_core::typed::{Lines, MAX_TITLE_LINES, ShipName, truth_in, without_comment, words};
use bship_core::{Layout, Rules, fleet_text, printable};

use super::{Axis, Coordinate, Point};
use crate::fields::{fields, separator_of};
use crate::heading::Heading;
use crate::layouts::direction::Step;
use crate::layouts::error::{FileError, Problem};
use crate::layouts::tiling::layout_of;

const DIRECTION: &str = "direction dir orientation orient facing heading horizontal vertical \
    направление";
const LENGTH: &str = "length len size длина размер";
const SHIP: &str = "ship boat name type id symbol label корабль";

pub(super) struct ShipTable<'a> {
    text: &'a str,
    header_line: usize,
    header: Vec<String>,
    /// A space stands for any run of white space.
    separator: char,
    /// The indices of the fields with a row and a column: one pair, or one for each end.
    points: Vec<[usize; 2]>,
    direction: Option<usize>,
    length: Option<usize>,
    /// The fields that may tell one ship from another.
    ship: Vec<usize>,
}

/// A line below the header that gives a cell.
struct Record {
    line: usize,
    fields: Vec<String>,
    points: Vec<Point>,
}

impl<'a> ShipTable<'a> {
    /// The table, if one of the first lines is such a header.
    pub(super) fn find(text: &'a str) -> Option<ShipTable<'a>> {
        let lines = Lines::of(text).take(4 * MAX_TITLE_LINES);
        let mut tables =
            lines.filter_map(|(number, line)| ShipTable::with_header(text, number, line));
        let mut table = tables.next()?;

        // A direction under another heading shows by its value.
        let first = table.records().next()?;
        if let Ok(first) = first
            && table.direction.is_none()
        {
            let is_direction = |&index: &usize| {
                let is_taken = table.points[0].contains(&index) || table.ship.contains(&index);
                let field = first.fields.get(index).map_or("", String::as_str);
                !is_taken && matches!(words(field)[..], [word] if Step::of(word).is_some())
            };
            table.direction = (0..table.header.len()).find(is_direction);
        }
        Some(table)
    }

    fn with_header(text: &'a str, number: usize, line: &str) -> Option<ShipTable<'a>> {
        let separator = separator_of(line).unwrap_or(' ');
        let line = line.trim_start_matches(['#', ' ']);
        let header = fields(line, separator);
        let headings: Vec<Heading> = header.iter().map(|name| Heading::new(name)).collect();
        let such_that = |is_wanted: &dyn Fn(&Heading) -> bool| -> Vec<usize> {
            let indices = 0..headings.len();
            indices
                .filter(|&index| is_wanted(&headings[index]))
                .collect()
        };

        let rows = such_that(&|heading| Axis::named_by(heading) == Some(Axis::Row));
        let columns = such_that(&|heading| Axis::named_by(heading) == Some(Axis::Column));
        // A picture's row or its labels may have an `x` and a `y` too, among other single characters.
        let short = header.iter().filter(|name| name.chars().count() == 1);
        let has_values = header.iter().any(|name| name.parse::<f64>().is_ok());
        if rows.len() != columns.len() || !(1..=2).contains(&rows.len()) || short.count() > 4 {
            return None;
        }
        if has_values || line.contains([':', '=']) {
            return None;
        }

        let is_plain = |heading: &Heading| Axis::named_by(heading).is_none();
        let direction = such_that(&|heading| heading.has(DIRECTION));
        let length = such_that(&|heading| heading.means(LENGTH, SHIP));
        Some(ShipTable {
            text,
            header_line: number,
            separator,
            points: rows.into_iter().zip(columns).map(Into::into).collect(),
            direction: direction.first().copied(),
            length: length.first().copied(),
            ship: such_that(&|heading| {
                is_plain(heading) && (heading.has(SHIP) || heading.has(LENGTH))
            }),
            header,
        })
        .filter(ShipTable::heads_a_record)
    }

    /// Whether a number stands under a row or a column, in one of the next lines. This tells a
    /// header from a title that has the same words. One faulty line must not hide the header.
    fn heads_a_record(&self) -> bool {
        let mut below = Lines::of(self.text)
            .skip(self.header_line)
            .take(MAX_TITLE_LINES);
        below.any(|(number, line)| {
            let Ok(Some(record)) = self.record(number, line) else {
                return false;
            };
            let Point { row, column, .. } = record.points[0];
            matches!(row, Coordinate::Number(_)) || matches!(column, Coordinate::Number(_))
        })
    }

    fn records(&self) -> impl Iterator<Item = Result<Record, FileError>> {
        let below = Lines::of(self.text).skip(self.header_line);
        below.filter_map(|(number, line)| self.record(number, line).transpose())
    }

    /// `None` for a line with no coordinate at all, such as a caption or the header again.
    fn record(&self, number: usize, line: &str) -> Result<Option<Record>, FileError> {
        let mut fields = fields(without_comment(line), self.separator);
        // Between spaces, a name such as `Patrol Boat` is two fields.
        while self.separator == ' '
            && fields.len() > self.header.len()
            && let Some(&name) = self.ship.first()
        {
            let rest = fields.remove(name + 1);
            fields[name] = format!("{} {rest}", fields[name]);
        }

        // NumPy writes 4 as `4.000e+00`.
        for field in &mut fields {
            if let Ok(number) = field.parse::<f64>() {
                *field = number.to_string();
            }
        }

        let coordinate = |index: usize| match words(fields.get(index)?)[..] {
            [word] => Coordinate::of(word),
            _ => None,
        };
        let mut indices = self.points.iter().flatten().copied();
        if self.is_header(&fields) || indices.all(|index| coordinate(index).is_none()) {
            return Ok(None);
        }

        let required = |index: usize| {
            let remedy = "write a whole number or a letter";
            coordinate(index).ok_or_else(|| self.bad_field(&fields, index, remedy).at(number))
        };
        let mut points = Vec::new();
        for &[row, column] in &self.points {
            points.push(Point {
                line: number,
                row: required(row)?,
                column: required(column)?,
            });
        }
        Ok(Some(Record {
            line: number,
            fields,
            points,
        }))
    }

    fn is_header(&self, fields: &[String]) -> bool {
        let mut indices = self.points.iter().flatten();
        indices.all(|&index| fields.get(index) == Some(&self.header[index]))
    }

    fn bad_field(&self, fields: &[String], index: usize, remedy: &str) -> Problem {
        let value = printable(fields.get(index).map_or("", String::as_str));
        let heading = printable(&self.header[index]);
        Problem::Unreadable(format!(
            "'{value}' cannot be read under {heading}; {remedy}"
        ))
    }

    pub(super) fn points(&self) -> Result<Vec<Point>, FileError> {
        let mut points = Vec::new();
        for record in self.records() {
            points.extend(record?.points);
        }
        Ok(points)
    }

    /// The text with its ships in our notation, for numbers that count from `base`.
    pub(super) fn rewritten(&self, rules: &Rules, base: usize) -> Result<String, FileError> {
        let mut lines: Vec<String> = Vec::new();
        for (_, line) in Lines::of(self.text) {
            let is_header = self.is_header(&fields(line, self.separator));
            lines.push(if is_header { "" } else { line }.to_owned());
        }
        lines[self.header_line - 1].clear();

        let records: Vec<Record> = self.records().collect::<Result<_, _>>()?;
        if self.points.len() == 2 || self.direction.is_some() {
            for record in &records {
                lines[record.line - 1] = self.ship(record, base)?;
            }
        } else {
            for cells in records.chunks(rules.fleet().iter().sum()) {
                for record in cells {
                    lines[record.line - 1].clear();
                }
                // With a ship to a line, a caption may stand between two layouts.
                let layout = self.layout_of_cells(rules, cells, base)?;
                for (record, ship) in cells.iter().zip(layout.ships()) {
                    lines[record.line - 1] = ship.to_string();
                }
            }
        }
        Ok(lines.join("\n"))
    }

    /// A record that is a whole ship, as `A1-D1` or `A1 h 4`.
    fn ship(&self, record: &Record, base: usize) -> Result<String, FileError> {
        let start = record.points[0].cell(base)?;
        let field = |index: usize| record.fields.get(index).map_or("", String::as_str);
        let Some(index) = self.direction.filter(|_| record.points.len() == 1) else {
            return Ok(format!("{start}-{}", record.points[1].cell(base)?));
        };

        let heading = Heading::new(&self.header[index]);
        let mut axes = ["horizontal", "vertical"].into_iter();
        let direction = match (axes.find(|axis| heading.has(axis)), truth_in(field(index))) {
            (Some(axis), Some(is_so)) => format!("{axis} {is_so}"),
            _ if Step::first_in(&words(field(index))).is_some() => field(index).to_owned(),
            _ => {
                let remedy = "write h or v, or call a column of 0 and 1 horizontal or vertical";
                return Err(self
                    .bad_field(&record.fields, index, remedy)
                    .at(record.line));
            }
        };

        let mut all_words = record.fields.iter().flat_map(|field| words(field));
        let name = all_words.find(|&word| ShipName::of(word).is_some());
        let length = self.length.map(field).or(name.map(|word| word.text));
        Ok(format!(
            "{start},{direction},{}",
            length.unwrap_or_default()
        ))
    }

    /// The layout of records that are one cell each.
    fn layout_of_cells(
        &self,
        rules: &Rules,
        records: &[Record],
        base: usize,
    ) -> Result<Layout, FileError> {
        // A field that differs in every record numbers the records, and not the ships.
        let mut naming = self.ship.clone();
        naming.retain(|&index| {
            let mut pairs = records.iter().enumerate();
            pairs.any(|(place, record)| {
                let mut earlier = records[..place].iter();
                earlier.any(|other| other.fields.get(index) == record.fields.get(index))
            })
        });
        let is_same_ship = |one: &Record, other: &Record| {
            let mut indices = naming.iter();
            indices.all(|&index| one.fields.get(index) == other.fields.get(index))
        };

        let mut marks = Vec::new();
        for record in records {
            let first_of_ship = records.iter().position(|other| is_same_ship(other, record));
            marks.push((record.points[0].cell(base)?, first_of_ship));
        }
        marks.sort_unstable();

        layout_of(rules, &marks).map_err(|problem| {
            let problem = match problem {
                Problem::NotTheFleet { cells, .. } => Problem::Unreadable(format!(
                    "the {cells} cells from here on do not form the fleet {}; give a row for each \
                     cell of each ship, or add a column direction, or give the rules that the file \
                     was made for",
                    fleet_text(rules.fleet())
                )),
                problem => problem,
            };
            problem.at(records[0].line)
        })
    }
}
