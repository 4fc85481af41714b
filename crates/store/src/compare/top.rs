//! The first lines of a table: where its header is, and what parts its cells.

use bship_core::printable;
use bship_core::typed::SkippedLines;
use csv::ByteRecord;

use super::header::{Header, Named};
use super::sheet::{bare, dialect, text_of};
use super::totals::sums_up;
use super::whole_numbers::is_number;

/// The header is looked for in this many lines.
const TOP_LINES: usize = 200;
const SEPARATORS: [u8; 4] = *b",;\t|";
/// ASCII's unit separator, which leaves a line whole.
pub(super) const ONE_COLUMN: u8 = 0x1f;

/// Where a table's rows start, and how to read them.
pub(super) struct Start {
    pub(super) header: Header,
    pub(super) separator: u8,
    /// The lines above the header, or above the first row if there is none.
    title_lines: usize,
    /// The lines and bytes above the first row.
    pub(super) lines: u64,
    pub(super) bytes: usize,
}

pub(super) struct Top<'a> {
    text: &'a [u8],
    /// Each line that has something on it: its index, its first byte's, and its text.
    lines: Vec<(usize, usize, &'a [u8])>,
}

impl<'a> Top<'a> {
    pub(super) fn of(text: &'a [u8]) -> Top<'a> {
        let lines = text.split_inclusive(|&byte| byte == b'\n').take(TOP_LINES);
        let mut next = 0;
        let lines = lines.enumerate().filter_map(|(index, line)| {
            let start = next;
            next += line.len();
            let has_a_word = text_of(line).contains(char::is_alphanumeric);
            has_a_word.then_some((index, start, line))
        });
        let lines = lines.collect();
        Top { text, lines }
    }

    /// A title can have a word such as "shots" too, so the surest kind of header is looked for first.
    pub(super) fn start(&self, named: &Named) -> Result<Start, String> {
        let is_comment =
            |start: &Start| start.header.0[0].starts_with('#') && start.header.0[0] != "#";
        let has_numbers = |start: &Start| {
            let row = self.first_row(start).unwrap_or_default();
            let shots = start.header.shots(named);
            shots
                .iter()
                .any(|&column| row.get(column).is_some_and(|cell| is_number(bare(cell))))
        };
        let has_both = |start: &Start| {
            !start.header.shots(named).is_empty() && !start.header.strategies(named).is_empty()
        };
        let headers = || self.headers().filter(|start| start.separator != ONE_COLUMN);
        (headers().find(|start| start.header.is_ours() && !is_comment(start)))
            .or_else(|| headers().find(|start| has_both(start) && has_numbers(start)))
            .or_else(|| headers().find(has_numbers))
            .or_else(|| self.by_first_number(named))
            .ok_or_else(|| self.no_header(named))
    }

    /// The lines above the header, and those of them that could be rows: their numbers and cells.
    pub(super) fn title(&self, start: &Start) -> (SkippedLines, Vec<(usize, ByteRecord)>) {
        let (mut title, mut rows) = (SkippedLines::default(), Vec::new());
        for &(index, _, line) in &self.lines {
            if index < start.title_lines && !line.trim_ascii_start().starts_with(b"#") {
                title.add(index + 1, &text_of(line));
                rows.push((index + 1, record(line, start.separator).0));
            }
        }
        (title, rows)
    }

    /// Each line as a header, under each separator that it has. A name may run over several lines.
    fn headers(&self) -> impl Iterator<Item = Start> {
        self.lines
            .iter()
            .flat_map(move |&(index, first_byte, line)| {
                let separators = SEPARATORS.into_iter().filter(|byte| line.contains(byte));
                separators.chain([ONE_COLUMN]).map(move |separator| {
                    let (names, end) = record(&self.text[first_byte..], separator);
                    let names = names
                        .iter()
                        .map(|name| text_of(bare(name)).trim().to_owned());
                    Start {
                        header: Header(names.collect()),
                        separator,
                        title_lines: index,
                        lines: index as u64 + end.line() - 1,
                        bytes: first_byte + end.byte() as usize,
                    }
                })
            })
    }

    fn first_row(&self, start: &Start) -> Option<ByteRecord> {
        let mut below = self
            .lines
            .iter()
            .filter(|&&(_, byte, _)| byte >= start.bytes);
        let (_, byte, _) = below.find(|(.., line)| !line.trim_ascii_start().starts_with(b"# "))?;
        Some(record(&self.text[*byte..], start.separator).0)
    }

    /// A table with no header that we know: one column, or a column that the user gives by number.
    fn by_first_number(&self, named: &Named) -> Option<Start> {
        let column: Option<usize> = named.shots.as_ref().and_then(|name| name.parse().ok());
        let is_first_row = |row: &Start| match (column, row.separator) {
            (None | Some(1), ONE_COLUMN) => {
                is_number(row.header.0[0].trim_end_matches([',', ';']).as_bytes())
            }
            (Some(column), _) => (row.header.0.get(column.wrapping_sub(1)))
                .is_some_and(|cell| is_number(cell.as_bytes())),
            _ => false,
        };
        let row = self.headers().find(is_first_row)?;
        let at = self
            .lines
            .iter()
            .position(|&(index, ..)| index == row.title_lines)?;
        let is_heading =
            |it: &Start| it.separator == ONE_COLUMN && it.title_lines < row.title_lines;
        let mut headings: Vec<Start> = self.headers().filter(is_heading).collect();
        // A first value that is missing, such as `NaN`, is no heading.
        let named_shots = headings
            .iter()
            .rposition(|it| !it.header.shots(named).is_empty());
        headings.truncate(named_shots.map_or(headings.len(), |at| at + 1));
        let is_missing = |it: &Start| {
            ["nan", "na", "n/a", "#n/a", "null"]
                .iter()
                .any(|word| it.header.find(word).is_some())
        };
        match headings.into_iter().rfind(|it| !is_missing(it)) {
            Some(heading) if column.is_none() => Some(heading),
            _ => Some(Start {
                header: Header::numbered(row.header.0.len()),
                lines: row.title_lines as u64,
                bytes: self.lines[at].1,
                ..row
            }),
        }
    }

    fn no_header(&self, named: &Named) -> String {
        let has_number = |cells: &[String]| cells.iter().any(|cell| is_number(cell.as_bytes()));
        let heads_numbers = |start: &Start| {
            let row = self.first_row(start).unwrap_or_default();
            row.len() == start.header.0.len() && row.iter().any(|cell| is_number(bare(cell)))
        };
        let Some(Start { header, .. }) = self
            .headers()
            .find(|it| it.separator != ONE_COLUMN && heads_numbers(it))
        else {
            return "no header has a column of shots; give a solo run's folder, or a CSV file with \
                    the columns strategy and shots and a row for each game"
                .to_owned();
        };
        let (found, wanted) = (header.list(0..header.0.len()), named.shots.as_deref());
        match header.aggregate() {
            Some(column) => sums_up(&format!("its column {}", header.list([column]))),
            None if has_number(&header.0) => format!(
                "it has no header, and its first row is {found}; add one, or give a column's number, \
                 as in --shots-column 2"
            ),
            None => format!(
                "no header has a column {}: its columns are {found}; name the one that has each \
                 game's shots with --shots-column",
                printable(wanted.unwrap_or("shots"))
            ),
        }
    }
}

/// The text's first row, and where that ends.
fn record(text: &[u8], separator: u8) -> (ByteRecord, csv::Position) {
    let mut reader = dialect(separator).from_reader(text);
    let row = reader.byte_records().next().and_then(Result::ok);
    (
        row.unwrap_or_else(|| ByteRecord::from(vec![""])),
        reader.position().clone(),
    )
}
