//! Parses the lines that a person types.

use bship_core::typed::typed_cell;
use bship_core::{Cell, Direction, Ship, printable, ship_between};

/// What a typed line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypedCommand {
    /// `B2`, or with a direction, `B2 h`.
    At(Cell, Option<Direction>),
    /// A ship by its ends, `B2-B5`.
    Between(Ship),
    /// Place the ships that are left.
    Random,
    /// Take the last ship or shot back.
    Undo,
    /// Show the chances.
    Hint,
    /// Show the boards.
    Board,
    /// Say what may be typed.
    Help,
    /// Leave the game.
    Quit,
}

impl TypedCommand {
    /// Reads a line in any letter case, with any spaces or commas.
    pub fn read(line: &str) -> Result<TypedCommand, String> {
        let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\u{feff}');
        let text = line.replace(is_filler, "").to_lowercase();

        let command = match text.as_str() {
            "random" | "r" => Some(TypedCommand::Random),
            "undo" | "u" => Some(TypedCommand::Undo),
            "hint" | "?" => Some(TypedCommand::Hint),
            "board" | "boards" => Some(TypedCommand::Board),
            "help" => Some(TypedCommand::Help),
            "quit" | "q" | "exit" => Some(TypedCommand::Quit),
            _ => read_place(&text),
        };
        command.ok_or_else(|| format!("'{}' is not a cell such as B2", printable(line.trim())))
    }
}

/// Parses a cell, a cell with a direction, or a ship's two ends.
fn read_place(text: &str) -> Option<TypedCommand> {
    let (cell, rest) = typed_cell(text)?;
    if let Some((other, "")) = typed_cell(rest) {
        return ship_between(cell, other).map(TypedCommand::Between);
    }

    let direction = match rest.trim_matches(|sign: char| sign.is_ascii_punctuation()) {
        "" => None,
        "h" | "horizontal" | "across" | "г" => Some(Direction::Across),
        "v" | "vertical" | "down" | "в" => Some(Direction::Down),
        _ => return None,
    };
    Some(TypedCommand::At(cell, direction))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_read_however_it_is_typed() {
        let expected = Ok(TypedCommand::At(Cell::new(1, 9), Some(Direction::Down)));
        for line in [
            "B10 v",
            "b10v",
            "B-10 v",
            "(B:10) v.",
            "б10 в",
            " b 10, V\r",
            "\u{feff}B10 down",
        ] {
            assert_eq!(TypedCommand::read(line), expected, "{line:?}");
        }
    }

    #[test]
    fn a_ship_is_read_by_its_ends_in_either_alphabet() {
        for line in ["C2-C5", "c-5 c-2", "В2–В5"] {
            assert_eq!(
                TypedCommand::read(line),
                Ok(TypedCommand::Between("C2-C5".parse().unwrap()))
            );
        }
    }

    #[test]
    fn a_letter_with_a_number_is_a_cell_and_not_a_command() {
        assert_eq!(TypedCommand::read("q"), Ok(TypedCommand::Quit));
        assert_eq!(
            TypedCommand::read("q1"),
            Ok(TypedCommand::At(Cell::new(16, 0), None))
        );
    }

    #[test]
    fn nonsense_is_quoted_without_its_control_codes() {
        for line in ["é2", "2B", "B0", "B2 x", "B2-C3", "\x1b[31m"] {
            assert!(
                !TypedCommand::read(line).unwrap_err().contains('\x1b'),
                "{line:?}"
            );
        }
    }
}
