//! Whole numbers as spreadsheets and data frames write them: `45`, `45.0`, `45,00` or `1,234`.

use bship_core::printable;

const MAX_GAMES: u64 = 10_u64.pow(15);

/// Whether a cell holds a number of any kind.
pub(super) fn is_number(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit())
        && !cell.starts_with(',')
        && bare(cell).replacen(",0", ".0", 1).parse::<f64>().is_ok()
}

/// A game's shots. They never reach the thousands in earnest, so `45.000` is 45.
pub(super) fn read_shots(cell: &str) -> Result<u16, String> {
    let shots = with_decimals(bare(cell)).and_then(|number| u16::try_from(number).ok());
    let fault = || not_whole("shots", cell, "from 1 to 65535");
    shots.filter(|&shots| shots > 0).ok_or_else(fault)
}

/// Reads a column that counts or numbers games. Its earlier cells tell whether `1.000` is one or a
/// thousand.
#[derive(Default)]
pub(super) struct GameNumbers {
    has_no_decimals: bool,
}

impl GameNumbers {
    pub(super) fn read(&mut self, cell: &str, heading: &str) -> Result<u64, String> {
        match (in_groups(bare(cell)), with_decimals(bare(cell))) {
            (Some(large), Some(small)) if large != small && !self.has_no_decimals => Err(format!(
                "'{}' could be {large} or {small}; save it as plain digits",
                printable(cell)
            )),
            (Some(number), _) => {
                self.has_no_decimals = true;
                Ok(number)
            }
            (None, Some(number)) => Ok(number),
            (None, None) => Err(not_whole(&printable(heading), cell, "from 0 to 10^15")),
        }
    }
}

/// Without a comment, or the apostrophe with which a spreadsheet keeps a number as text.
fn bare(cell: &str) -> &str {
    let number = cell.split('#').next().unwrap_or_default();
    number.trim().trim_start_matches(['\'', '+'])
}

/// Digits, perhaps with a mark between each three.
fn in_groups(text: &str) -> Option<u64> {
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'', '’']).collect();
    let starts_well = groups.len() == 1 || text.starts_with(|digit| ('1'..='9').contains(&digit));
    let is_grouped = starts_well && groups[1..].iter().all(|group| group.len() == 3);
    let number = groups.concat().parse().ok();
    number.filter(|&number| is_grouped && number <= MAX_GAMES)
}

/// A number whose decimals are all 0. It may have groups or an exponent.
fn with_decimals(text: &str) -> Option<u64> {
    let Ok(number) = text.replace(',', ".").parse::<f64>() else {
        let (whole, decimals) = text.rsplit_once(['.', ','])?;
        return in_groups(whole).filter(|_| ["0", "00"].contains(&decimals));
    };
    let is_whole = number.fract() == 0.0 && (0.0..=MAX_GAMES as f64).contains(&number);
    is_whole.then_some(number as u64)
}

fn not_whole(column: &str, cell: &str, range: &str) -> String {
    let hint = match cell.replace(',', ".").parse::<f64>() {
        Ok(number) if number.fract() > 0.0 => ", which may be a mean; give a row for each game",
        Ok(1.0..=1e15) => ", which may be a total; give a row for each game",
        _ => "; correct the row or remove it",
    };
    let cell = printable(cell);
    format!("the column {column} needs a whole number {range}, not '{cell}'{hint}")
}
