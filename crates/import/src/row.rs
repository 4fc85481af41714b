//! The ways in which a line can be a row of a picture.

use bship_core::Board;
use bship_core::typed::Alphabet;

/// What a cell is drawn with: the first bytes of its text in upper case, which sort as the text does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symbol(u128);

impl Symbol {
    pub(crate) const BLANK: Symbol = Symbol(0);
    pub(crate) const DOT: Symbol = Symbol((b'.' as u128) << 120);

    fn of(text: &str) -> Symbol {
        let mut bytes = [0; 16];
        for (slot, byte) in bytes.iter_mut().zip(text.trim_matches(is_spacing).bytes()) {
            *slot = byte.to_ascii_uppercase();
        }
        Symbol(u128::from_be_bytes(bytes))
    }

    pub(crate) fn of_sign(sign: char) -> Symbol {
        Symbol::of(sign.encode_utf8(&mut [0; 4]))
    }
}

/// What may stand between cells: spaces, and what tables, arrays and frames put there. A byte-order
/// mark is left in the middle of files that were joined, and an emoji may have a variation selector.
fn is_spacing(sign: char) -> bool {
    sign.is_whitespace()
        || matches!(
            sign,
            ',' | ';' | '|' | '"' | '\'' | '`' | '[' | ']' | '(' | ')' | '{' | '}'
        )
        || matches!(sign, '\u{feff}' | '\u{fe0f}' | '─'..='╰')
}

/// The characters that draw something.
pub(crate) fn signs(line: &str) -> impl Iterator<Item = char> + Clone {
    line.chars().filter(|&sign| !is_spacing(sign))
}

/// Whether a line may be an underline or a part of a frame.
pub(crate) fn is_rule(line: &str) -> bool {
    let first = signs(line).next();
    let is_plain = |sign: char| {
        Some(sign) == first
            && !sign.is_alphanumeric()
            && !['.', char::REPLACEMENT_CHARACTER].contains(&sign)
    };
    signs(line).all(|sign| "+-=:".contains(sign)) || signs(line).all(is_plain)
}

/// Whether a line names the board's columns.
pub(crate) fn names_columns(line: &str, board: Board) -> bool {
    let columns = board.columns();
    let found = line.chars().filter(|sign| sign.is_alphanumeric());
    let found: String = found
        .take(3 * columns)
        .flat_map(char::to_uppercase)
        .collect();
    let numbers = |first: usize, modulus: usize| -> String {
        let numbers = (first..first + columns).map(|number| (number % modulus).to_string());
        numbers.collect()
    };
    let letters = |alphabet: Alphabet| alphabet.letters().take(columns).collect::<String>();
    let by_number = [(0, 100), (1, 100), (0, 10), (1, 10)].into_iter();
    found.chars().count() >= columns
        && (by_number.map(|(first, modulus)| numbers(first, modulus)))
            .chain([Alphabet::Latin, Alphabet::Cyrillic].map(letters))
            .any(|labels| labels == found)
}

/// How a row falls into cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cut {
    /// Each sign is a cell.
    Signs,
    /// Each word is a cell.
    Words,
    /// The one line has all of the board's signs.
    WholeBoard,
    /// A table's cells, which may be empty, after so many empty columns.
    Fields(char, usize),
    /// Each cell is so many characters wide, and may be spaces.
    FixedWidth(usize),
}

/// What stands in front of each row, and perhaps after it too.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Margin {
    None,
    RisingFrom(usize),
    FallingTo(usize),
    Letters(Alphabet),
    Frame(char),
}

impl Margin {
    /// Those that a picture with this first row may have.
    pub(crate) fn all(line: &str, board: Board) -> impl Iterator<Item = Margin> + Clone {
        let first = signs(line).next().unwrap_or('.');
        let is_label = first.is_alphanumeric();
        let labels = [
            Margin::RisingFrom(1),
            Margin::RisingFrom(0),
            Margin::FallingTo(1),
            Margin::FallingTo(0),
            Margin::Letters(Alphabet::Latin),
            Margin::Letters(Alphabet::Cyrillic),
        ];
        let is_there = move |margin: &Margin| is_label && margin.strip(line, 0, board).is_some();
        (std::iter::once(Margin::None).chain(labels.into_iter().filter(is_there)))
            .chain((!is_label && first != '.').then_some(Margin::Frame(first)))
    }

    pub(crate) fn is_label(self) -> bool {
        !matches!(self, Margin::None | Margin::Frame(_))
    }

    /// Whether both of a picture's first lines have it.
    pub(crate) fn is_on(self, lines: [&str; 2], board: Board) -> bool {
        (0..)
            .zip(lines)
            .all(|(row, line)| self.strip(line, row, board).is_some())
    }

    /// The row after its label, and the same without a label at its end.
    fn strip(self, line: &str, row: usize, board: Board) -> Option<(&str, Option<&str>)> {
        let label = match self {
            Margin::None => return Some((line, None)),
            Margin::RisingFrom(first) => (first + row).to_string(),
            Margin::FallingTo(last) => (last + board.rows() - 1).checked_sub(row)?.to_string(),
            Margin::Letters(alphabet) => alphabet.letters().nth(row)?.to_string(),
            Margin::Frame(sign) => sign.to_string(),
        };
        let line = line.trim_start_matches(is_spacing);
        let after = |label: &str| {
            let rest = line.strip_prefix(label);
            rest.or_else(|| line.strip_prefix('0')?.strip_prefix(label))
        };
        let label = if after(&label).is_some() {
            label
        } else {
            label.to_lowercase()
        };
        let rest = after(&label)?;
        let inner = rest.trim_end_matches(is_spacing).strip_suffix(&label);
        match self {
            Margin::Frame(_) => Some((inner?, None)),
            _ => Some((rest, inner)),
        }
    }
}

/// One way to read a picture's lines.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) cut: Cut,
    pub(crate) margin: Margin,
    /// Whether `#` draws a cell, and so starts no comment.
    pub(crate) draws_with_hash: bool,
    /// Whether a row may stop short, the rest being water.
    pub(crate) is_ragged: bool,
}

impl Style {
    /// Whether water may be drawn with nothing, so that a line with no sign is a row.
    pub(crate) fn allows_blanks(self) -> bool {
        matches!(self.cut, Cut::Fields(..) | Cut::FixedWidth(_))
    }

    pub(crate) fn content(self, line: &str) -> &str {
        match line.split_once('#') {
            Some((content, _)) if !self.draws_with_hash => content,
            _ => line,
        }
    }

    /// Adds the line's cells to the grid, if it is that row of the board.
    pub(crate) fn add_row(
        self,
        line: &str,
        row: usize,
        board: Board,
        grid: &mut Vec<Symbol>,
    ) -> bool {
        let Some((rest, inner)) = self.margin.strip(line, row, board) else {
            return false;
        };
        let start = grid.len();
        let is_labelled = self.margin.is_label();
        let texts = [Some(rest), inner].into_iter().flatten().flat_map(|text| {
            [
                Some(text),
                text.strip_prefix(['.', ':']).filter(|_| is_labelled),
            ]
        });
        texts.flatten().any(|text| {
            let is_row = self.cut_up(text, board, grid).is_some();
            if !is_row {
                grid.truncate(start);
            }
            is_row
        })
    }

    /// How many cells a line has that is no row, for a message.
    pub(crate) fn width(self, line: &str, row: usize, board: Board) -> usize {
        let (text, _) = (self.margin.strip(line, row, board)).unwrap_or((line, None));
        match self.cut {
            Cut::Fields(separator, _) => text.split(separator).count(),
            Cut::Words => text
                .split(is_spacing)
                .filter(|word| !word.is_empty())
                .count(),
            _ => signs(text).count(),
        }
    }

    fn cut_up(self, text: &str, board: Board, grid: &mut Vec<Symbol>) -> Option<()> {
        let columns = board.columns();
        let start = grid.len();
        let end = start
            + if self.cut == Cut::WholeBoard {
                board.area()
            } else {
                columns
            };
        let room = end - start + 1;
        let has_margin = self.margin != Margin::None;
        match self.cut {
            Cut::Signs => grid.extend(signs(text).take(room).map(Symbol::of_sign)),
            Cut::WholeBoard => {
                // A name may stand beside a board that is one word.
                let is_board =
                    |word: &&str| word.len() == board.area() && 2 * text.len() < 3 * word.len();
                let text = text.split(is_spacing).find(is_board).unwrap_or(text);
                let cells = signs(text).filter(|&sign| sign != '/');
                grid.extend(cells.take(room).map(Symbol::of_sign));
            }
            Cut::Words => {
                let words = text.split(is_spacing).filter(|word| !word.is_empty());
                grid.extend(words.take(room).map(Symbol::of));
            }
            Cut::Fields(separator, empty) => {
                let is_bar = is_bar(separator);
                let is_separator = |sign| sign == separator || is_bar && self::is_bar(sign);
                text.find(is_separator)
                    .filter(|_| empty == 0 || !has_margin)?;
                let mut fields = text.split(is_separator);
                let skipped = empty + usize::from(has_margin && separator != ']');
                for _ in 0..skipped {
                    let field = fields.next()?;
                    field.trim_matches([' ', '"']).is_empty().then_some(())?;
                }
                let cells = fields.by_ref().take(columns);
                grid.extend(cells.filter(|cell| !cell.contains("---")).map(Symbol::of));
                // Bars stand between the cells, or around them too.
                let most_spare = if is_bar { skipped } else { usize::MAX };
                let is_spare = |(index, field)| index < most_spare && signs(field).next().is_none();
                (fields.enumerate().all(is_spare) && (empty == 0 || grid.len() == end))
                    .then_some(())?;
            }
            Cut::FixedWidth(width) => {
                let framed = text
                    .trim()
                    .strip_prefix(is_bar)
                    .and_then(|it| it.strip_suffix(is_bar));
                let is_frame = matches!(self.margin, Margin::Frame(_));
                // After a label, only a row of full width shows where its cells start.
                let is_aligned = is_frame || !has_margin || text.chars().count() == width * columns;
                let text = framed.or(is_aligned.then_some(text))?;
                let cells: Vec<char> = text.chars().take(width * room).collect();
                let is_short = cells.len() <= width * (columns - 1);
                let is_plain = cells.iter().all(|&sign| sign == ' ' || !is_spacing(sign));
                (is_plain && !(is_short && (framed.is_some() || is_frame))).then_some(())?;
                for cell in cells.chunks(width) {
                    let mut drawn = cell.iter().filter(|&&sign| sign != ' ');
                    grid.push(
                        drawn
                            .next()
                            .map_or(Symbol::BLANK, |&sign| Symbol::of_sign(sign)),
                    );
                    drawn.next().is_none().then_some(())?;
                }
                if grid.len() > end && cells.len() < width * room && grid[end] == Symbol::BLANK {
                    grid.pop();
                }
            }
        }
        if self.is_ragged && grid.len() < end {
            grid.resize(end, Symbol::BLANK);
        }
        (grid.len() == end).then_some(())
    }
}

fn is_bar(sign: char) -> bool {
    matches!(sign, '|' | '│' | '┃' | '║')
}
