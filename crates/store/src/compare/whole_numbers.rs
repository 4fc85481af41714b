//! Whole numbers as spreadsheets and data frames write them: `45`, `45.0`, `45,00`, `1,234`.

use std::ops::RangeInclusive;

use bship_core::printable;

/// Reads one column, whose earlier cells tell whether `1.000` is one or a thousand.
pub(super) struct WholeNumbers {
    name: &'static str,
    allowed: RangeInclusive<u64>,
    may_be_grouped: bool,
    seen_without_decimals: bool,
}

impl WholeNumbers {
    /// A column of shots, which never reach the thousands in earnest.
    pub(super) fn shots() -> WholeNumbers {
        WholeNumbers {
            allowed: 1..=u16::MAX.into(),
            may_be_grouped: false,
            ..WholeNumbers::games("shots")
        }
    }

    /// A column that numbers or counts games.
    pub(super) fn games(name: &'static str) -> WholeNumbers {
        WholeNumbers {
            name,
            allowed: 0..=10u64.pow(15),
            may_be_grouped: true,
            seen_without_decimals: false,
        }
    }

    pub(super) fn read(&mut self, cell: &[u8]) -> Result<u64, String> {
        if let Some(number) = digits(cell).filter(|number| self.allowed.contains(number)) {
            self.seen_without_decimals = true;
            return Ok(number);
        }
        let text = String::from_utf8_lossy(cell);
        let number = text.split('#').next().unwrap_or_default().trim();
        let number = number.trim_start_matches(['\'', '+']);
        let allowed = |number: &u64| self.allowed.contains(number);
        let (name, text) = (self.name, printable(&text));
        let grouped = grouped(number).filter(|_| self.may_be_grouped);
        match (grouped.filter(allowed), decimal(number).filter(allowed)) {
            (Some(large), Some(small)) if large != small && !self.seen_without_decimals => {
                Err(format!(
                    "'{text}' in the column {name} could be {large} or {small}; save it as plain digits"
                ))
            }
            (Some(number), _) => {
                self.seen_without_decimals = true;
                Ok(number)
            }
            (None, Some(number)) => Ok(number),
            (None, None)
                if number
                    .replace(',', ".")
                    .parse()
                    .is_ok_and(|it: f64| it.fract() > 0.0) =>
            {
                Err(format!(
                    "the column {name} needs a whole number, not '{text}', which may be a mean; \
                     give a row for each game"
                ))
            }
            (None, None) => Err(format!(
                "the column {name} needs a whole number from {} to {}, not '{text}'",
                self.allowed.start(),
                self.allowed.end()
            )),
        }
    }
}

/// Whether a cell holds a number of any kind.
pub(super) fn is_number(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let text = text.trim_start_matches('\'');
    text.contains(|sign: char| sign.is_ascii_digit())
        && text.replacen(",0", ".0", 1).parse::<f64>().is_ok()
}

fn digits(text: &[u8]) -> Option<u64> {
    let append = |number: u64, &digit: &u8| {
        let digit = char::from(digit).to_digit(10)?;
        number.checked_mul(10)?.checked_add(digit.into())
    };
    text.iter().try_fold(0, append).filter(|_| !text.is_empty())
}

/// With a mark between each three digits.
fn grouped(text: &str) -> Option<u64> {
    let groups: Vec<&str> = text
        .split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'])
        .collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3) && !text.starts_with('0');
    digits(groups.concat().as_bytes()).filter(|_| is_grouped && !groups[0].is_empty())
}

/// With decimals that are all 0, or an exponent.
fn decimal(text: &str) -> Option<u64> {
    let with_groups = text.rsplit_once(['.', ',']).and_then(|(whole, decimals)| {
        let is_last_group = decimals.len() == 3;
        grouped(whole).filter(|_| digits(decimals.as_bytes()) == Some(0) && !is_last_group)
    });
    with_groups.or_else(|| {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        (number as u64 as f64 == number).then_some(number as u64)
    })
}

#[cfg(test)]
mod tests {
    use super::WholeNumbers;

    fn last_of(cells: &[&str]) -> Option<u64> {
        let mut column = WholeNumbers::games("game");
        let numbers: Vec<_> = cells
            .iter()
            .map(|cell| column.read(cell.as_bytes()))
            .collect();
        numbers.last()?.clone().ok()
    }

    #[test]
    fn a_whole_number_is_read_in_any_format() {
        for cell in [
            "1234", "1234.0", "1234,00", "1,234", "1.234", "1 234", "1,234.00", "1.234e3", "'1234",
        ] {
            assert_eq!(last_of(&[cell]), Some(1234), "{cell}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for cell in [
            "", "-4", "4.5", "12,34", "0.125", "NaN", "inf", "1e30", "4 shots",
        ] {
            assert_eq!(last_of(&[cell]), None, "{cell}");
        }
    }

    #[test]
    fn three_zeros_are_read_as_the_column_shows_or_not_at_all() {
        assert_eq!(last_of(&["999", "1.000"]), Some(1000));
        assert_eq!(WholeNumbers::shots().read(b"45.000"), Ok(45));
        assert_eq!(last_of(&["1.000"]), None);
    }
}
