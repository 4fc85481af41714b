//! The ways in which a line can be a row of a picture.
//!
//! A *mark* is a character that draws something, as opposed to spacing and the punctuation of tables
//! and arrays. A [`RowStyle`] takes the [`Margin`] off a line, and [`Split`]s the rest into cells.

use bship_core::Board;
use bship_core::typed::Alphabet;

/// What a cell is drawn with: the first 16 bytes of its text in upper case, which sort as the text
/// does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Symbol(u128);

impl Symbol {
    pub(super) const BLANK: Symbol = Symbol(0);
    pub(super) const DOT: Symbol = Symbol((b'.' as u128) << 120);

    fn of(text: &str) -> Symbol {
        let mut bytes = [0; 16];
        for (slot, byte) in bytes.iter_mut().zip(text.trim_matches(is_spacing).bytes()) {
            *slot = byte.to_ascii_uppercase();
        }
        Symbol(u128::from_be_bytes(bytes))
    }

    pub(super) fn of_mark(mark: char) -> Symbol {
        Symbol::of(mark.encode_utf8(&mut [0; 4]))
    }
}

/// What may stand between cells: spaces, and what tables, arrays and frames put there. A byte-order
/// mark is left in the middle of files that were joined, and an emoji may have a variation selector.
fn is_spacing(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            ',' | ';' | '|' | '"' | '\'' | '`' | '[' | ']' | '(' | ')' | '{' | '}'
        )
        || matches!(character, '\u{feff}' | '\u{fe0f}' | '─'..='╰')
}

fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

/// The characters of a line that draw something.
pub(super) fn marks(line: &str) -> impl Iterator<Item = char> + Clone {
    line.chars().filter(|&character| !is_spacing(character))
}

fn spaced_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_spacing).filter(|word| !word.is_empty())
}

/// Whether a line may be an underline, or the top or bottom of a frame.
pub(super) fn is_ruling(line: &str) -> bool {
    let Some(first) = marks(line).next() else {
        return true;
    };
    let could_rule =
        !first.is_alphanumeric() && !['.', char::REPLACEMENT_CHARACTER].contains(&first);
    marks(line).all(|mark| "+-=:".contains(mark))
        || could_rule && marks(line).all(|mark| mark == first)
}

/// Whether a line holds the labels of the board's columns.
pub(super) fn names_columns(line: &str, board: Board) -> bool {
    let columns = board.columns();
    let found: String = line
        .chars()
        .filter(|character| character.is_alphanumeric())
        .take(3 * columns)
        .flat_map(char::to_uppercase)
        .collect();
    if found.chars().count() < columns {
        return false;
    }

    // Narrow pictures show only the last digit of each number.
    let is_numbered = |(first, modulus): (usize, usize)| {
        let labels = (first..first + columns).map(|number| (number % modulus).to_string());
        labels.collect::<String>() == found
    };
    let is_lettered = |alphabet: Alphabet| alphabet.letters().take(columns).eq(found.chars());
    let numberings = [(0, 100), (1, 100), (0, 10), (1, 10)];
    let alphabets = [Alphabet::Latin, Alphabet::Cyrillic];
    numberings.into_iter().any(is_numbered) || alphabets.into_iter().any(is_lettered)
}

/// How a row falls into cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Split {
    /// Each mark is a cell.
    Marks,
    /// Each word is a cell.
    Words,
    /// The one line has the marks of the whole board.
    WholeBoard,
    /// A table's fields, which may be empty: their separator, and the number of empty columns in
    /// front of them.
    Fields(char, usize),
    /// Each cell is this many characters wide, and may be all spaces.
    FixedWidth(usize),
}

/// What stands in front of each row, and perhaps after it too.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Margin {
    None,
    /// Numbers that rise from this one.
    RisingFrom(usize),
    /// Numbers that fall to this one.
    FallingTo(usize),
    Letters(Alphabet),
    Frame(char),
}

/// A row without the margin in front of it.
struct Stripped<'a> {
    rest: &'a str,
    /// The same without its end, if that repeats the row's label.
    between_labels: Option<&'a str>,
}

impl Margin {
    const LABELS: [Margin; 6] = [
        Margin::RisingFrom(1),
        Margin::RisingFrom(0),
        Margin::FallingTo(1),
        Margin::FallingTo(0),
        Margin::Letters(Alphabet::Latin),
        Margin::Letters(Alphabet::Cyrillic),
    ];

    /// The margins that a picture with this first row may have.
    pub(super) fn possible(first_row: &str, board: Board) -> Vec<Margin> {
        let mut margins = vec![Margin::None];
        match marks(first_row).next() {
            None | Some('.') => {}
            Some(mark) if mark.is_alphanumeric() => {
                let labels = Margin::LABELS.into_iter();
                margins.extend(labels.filter(|margin| margin.is_on(first_row, 0, board)));
            }
            Some(mark) => margins.push(Margin::Frame(mark)),
        }
        margins
    }

    pub(super) fn is_label(self) -> bool {
        !matches!(self, Margin::None | Margin::Frame(_))
    }

    /// Whether the line has this margin, as that row of the board.
    pub(super) fn is_on(self, line: &str, row: usize, board: Board) -> bool {
        self.strip(line, row, board).is_some()
    }

    fn strip(self, line: &str, row: usize, board: Board) -> Option<Stripped<'_>> {
        let whole = |rest| Stripped {
            rest,
            between_labels: None,
        };
        let mut label = match self {
            Margin::None => return Some(whole(line)),
            Margin::RisingFrom(first) => (first + row).to_string(),
            Margin::FallingTo(last) => (last + board.rows() - 1).checked_sub(row)?.to_string(),
            Margin::Letters(alphabet) => alphabet.letters().nth(row)?.to_string(),
            Margin::Frame(mark) => mark.to_string(),
        };

        let line = line.trim_start_matches(is_spacing);
        if after_label(line, &label).is_none() {
            label = label.to_lowercase();
        }
        let rest = after_label(line, &label)?;
        let between_labels = rest.trim_end_matches(is_spacing).strip_suffix(&label);
        match self {
            Margin::Frame(_) => between_labels.map(whole),
            _ => Some(Stripped {
                rest,
                between_labels,
            }),
        }
    }
}

/// The rest of a line that starts with the label, which may be padded with a zero.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    line.strip_prefix(label)
        .or_else(|| line.strip_prefix('0')?.strip_prefix(label))
}

/// One way to read a picture's lines.
#[derive(Clone, Copy)]
pub(super) struct RowStyle {
    pub(super) split: Split,
    pub(super) margin: Margin,
    /// Whether `#` draws a cell, and so starts no comment.
    pub(super) draws_with_hash: bool,
    /// Whether a row may stop short, the rest being water.
    pub(super) is_ragged: bool,
}

impl RowStyle {
    /// Whether water may be drawn with nothing, so that a line with no mark is a row.
    pub(super) fn allows_blanks(self) -> bool {
        matches!(self.split, Split::Fields(..) | Split::FixedWidth(_))
    }

    /// The line up to its comment.
    pub(super) fn content(self, line: &str) -> &str {
        match line.split_once('#') {
            Some((content, _)) if !self.draws_with_hash => content,
            _ => line,
        }
    }

    /// The line's cells, if it is that row of the board.
    pub(super) fn row(self, line: &str, row: usize, board: Board) -> Option<Vec<Symbol>> {
        let stripped = self.margin.strip(line, row, board)?;
        for text in [stripped.rest].into_iter().chain(stripped.between_labels) {
            if let Some(cells) = self.cells(text, board) {
                return Some(cells);
            }
            // A label may end with a full stop or a colon.
            if self.margin.is_label()
                && let Some(text) = text.strip_prefix(['.', ':'])
                && let Some(cells) = self.cells(text, board)
            {
                return Some(cells);
            }
        }
        None
    }

    /// How many cells a line has that is not a row, for a message.
    pub(super) fn width(self, line: &str, row: usize, board: Board) -> usize {
        let stripped = self.margin.strip(line, row, board);
        let text = stripped.map_or(line, |stripped| stripped.rest);
        match self.split {
            Split::Fields(separator, _) => text.split(separator).count(),
            Split::Words => spaced_words(text).count(),
            _ => marks(text).count(),
        }
    }

    /// Splits a row without its margin, unless that gives the wrong number of cells.
    fn cells(self, text: &str, board: Board) -> Option<Vec<Symbol>> {
        let wanted = match self.split {
            Split::WholeBoard => board.area(),
            _ => board.columns(),
        };
        // One cell too many is enough to show that the line is too long.
        let limit = wanted + 1;

        let mut cells: Vec<Symbol> = match self.split {
            Split::Marks => marks(text).take(limit).map(Symbol::of_mark).collect(),
            Split::Words => spaced_words(text).take(limit).map(Symbol::of).collect(),
            Split::WholeBoard => {
                // A name may stand beside a board that is one word.
                let is_board = |word: &&str| word.len() == wanted && 2 * text.len() < 3 * wanted;
                let text = spaced_words(text).find(is_board).unwrap_or(text);
                let cells = marks(text).filter(|&mark| mark != '/');
                cells.take(limit).map(Symbol::of_mark).collect()
            }
            Split::Fields(separator, empty) => self.fields(text, separator, empty, wanted)?,
            Split::FixedWidth(width) => self.fixed_width(text, width, wanted)?,
        };
        if self.is_ragged && cells.len() < wanted {
            cells.resize(wanted, Symbol::BLANK);
        }
        (cells.len() == wanted).then_some(cells)
    }

    fn fields(
        self,
        text: &str,
        separator: char,
        empty_columns: usize,
        columns: usize,
    ) -> Option<Vec<Symbol>> {
        let has_margin = self.margin != Margin::None;
        let is_separator =
            |character| character == separator || is_bar(separator) && is_bar(character);
        if !text.contains(is_separator) || has_margin && empty_columns > 0 {
            return None;
        }

        // A margin leaves an empty field behind, except in `1 [x][ ]`.
        let mut fields = text.split(is_separator);
        let leading = empty_columns + usize::from(has_margin && separator != ']');
        for _ in 0..leading {
            if !fields.next()?.trim_matches([' ', '"']).is_empty() {
                return None;
            }
        }

        let row = fields.by_ref().take(columns);
        let cells: Vec<Symbol> = row
            .filter(|field| !field.contains("---"))
            .map(Symbol::of)
            .collect();
        if empty_columns > 0 && cells.len() < columns {
            return None;
        }

        // Bars stand only between the cells, or on both sides of them too.
        let max_trailing = if is_bar(separator) {
            leading
        } else {
            usize::MAX
        };
        for (index, field) in fields.enumerate() {
            if index >= max_trailing || marks(field).next().is_some() {
                return None;
            }
        }
        Some(cells)
    }

    fn fixed_width(self, text: &str, width: usize, columns: usize) -> Option<Vec<Symbol>> {
        let between_bars = text.trim().strip_prefix(is_bar);
        let between_bars = between_bars.and_then(|rest| rest.strip_suffix(is_bar));
        let is_framed = between_bars.is_some() || matches!(self.margin, Margin::Frame(_));
        // After a label, only a row of full width shows where its cells start.
        if !is_framed && self.margin.is_label() && text.chars().count() != width * columns {
            return None;
        }

        let limit = width * (columns + 1);
        let characters: Vec<char> = between_bars.unwrap_or(text).chars().take(limit).collect();
        let is_punctuation = |&character: &char| character != ' ' && is_spacing(character);
        let is_short = characters.len() <= width * (columns - 1);
        if characters.iter().any(is_punctuation) || is_framed && is_short {
            return None;
        }

        let mut cells = Vec::new();
        for cell in characters.chunks(width) {
            let mut drawn = cell.iter().copied().filter(|&character| character != ' ');
            cells.push(drawn.next().map_or(Symbol::BLANK, Symbol::of_mark));
            if drawn.next().is_some() {
                return None;
            }
        }
        // Padding that is narrower than a cell may follow the row.
        if characters.len() < limit && cells.get(columns) == Some(&Symbol::BLANK) {
            cells.pop();
        }
        Some(cells)
    }
}
