//! Whose fault it is that an entry cannot play.

use bship_core::Error;

/// Why an entry could not be made ready.
#[derive(Debug)]
pub enum Problem {
    /// The entrant's to fix. The text is for them, and names nothing outside their entry.
    Entry(String),
    /// Ours, such as a full disk. It stops the contest, and never becomes a grade.
    Host(Error),
}

impl From<String> for Problem {
    fn from(text: String) -> Problem {
        Problem::Entry(text)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        Problem::Host(error)
    }
}
