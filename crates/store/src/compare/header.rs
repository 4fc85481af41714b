//! A table's header, and which of its columns hold what.

use bship_core::printable;

const SHOTS: &str = "shots moves turns guesses attempts tries steps выстрелы выстрелов ходы ходов";
/// These name the shots only beside `count` or the like. Alone, they number the shots of one game.
const ONE_SHOT: &str = "shot move turn guess attempt step";
const STRATEGY: &str = "strategy strat algorithm algo bot agent ai player method model policy \
    solver shooter name label стратегия алгоритм бот игрок";
const GAMES: &str = "games count frequency freq occurrences trials runs simulations игр";
/// Words that leave a heading's meaning as it is.
const NEUTRAL: &str = "n no num number of total count taken fired used needed required played to \
    win sink finish all name type число количество";
const AGGREGATES: &str = "total totals sum mean average avg median итого среднее";

/// The columns that a user named, in one file.
#[derive(Clone, Debug, Default)]
pub(super) struct Named {
    pub(super) shots: Option<String>,
    pub(super) strategy: Option<String>,
}

impl Named {
    /// Whether the user says that all rows are of one strategy.
    pub(super) fn has_no_strategy(&self) -> bool {
        self.strategy.as_deref() == Some("none")
    }
}

/// The columns' names, as they are written.
#[derive(Clone)]
pub(super) struct Header(pub(super) Vec<String>);

impl Header {
    /// For a table that has none.
    pub(super) fn numbered(columns: usize) -> Header {
        Header((1..=columns).map(|column| column.to_string()).collect())
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.called(name).first().copied()
    }

    /// Whether it is as in a run's own files.
    pub(super) fn is_ours(&self) -> bool {
        let has = |name| self.find(name).is_some();
        has("strategy") && (has("shots") || has("opponent") || has("mean"))
    }

    /// Each column that could hold the shots.
    pub(super) fn shots(&self, named: &Named) -> Vec<usize> {
        self.by_preference(named.shots.as_deref(), "shots", |words| {
            let counts = words.iter().any(|word| is_any(word, "count n num"));
            means(words, SHOTS) || counts && means(words, ONE_SHOT)
        })
    }

    /// Each column that could hold the strategies.
    pub(super) fn strategies(&self, named: &Named) -> Vec<usize> {
        if named.has_no_strategy() {
            return Vec::new();
        }
        self.by_preference(named.strategy.as_deref(), "strategy", |words| {
            means(words, STRATEGY)
        })
    }

    /// Each column that could hold how many games a row stands for.
    pub(super) fn games(&self) -> Vec<usize> {
        self.by_preference(None, "games", |words| means(words, GAMES))
    }

    /// A column of means or the like, which a table of single games has no use for.
    pub(super) fn aggregate(&self) -> Option<usize> {
        let is_one = |words: &[String]| {
            let is_aggregate = |word: &String| word != "total" && is_any(word, AGGREGATES);
            let is_of_shots = words.len() == 1 || words.iter().any(|word| is_any(word, SHOTS));
            is_of_shots && words.iter().any(is_aggregate)
        };
        self.such_that(is_one).first().copied()
    }

    /// The names of these columns, for a message.
    pub(super) fn list(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let names = columns
            .into_iter()
            .take(30)
            .map(|column| printable(&self.0[column]));
        Vec::from_iter(names).join(", ")
    }

    pub(super) fn called(&self, name: &str) -> Vec<usize> {
        let name = name.trim().to_lowercase();
        let columns = 0..self.0.len();
        columns
            .filter(|&column| self.0[column].to_lowercase() == name)
            .collect()
    }

    fn such_that(&self, is_meant: impl Fn(&[String]) -> bool) -> Vec<usize> {
        let columns = 0..self.0.len();
        columns
            .filter(|&column| is_meant(&words(&self.0[column])))
            .collect()
    }

    /// The user's name goes before ours, and ours before any other.
    fn by_preference(
        &self,
        named: Option<&str>,
        ours: &str,
        is_meant: impl Fn(&[String]) -> bool,
    ) -> Vec<usize> {
        let mut by_name = named
            .into_iter()
            .chain([ours])
            .map(|name| self.called(name));
        by_name
            .find(|columns| !columns.is_empty())
            .unwrap_or_else(|| self.such_that(is_meant))
    }
}

/// Whether a label is a spreadsheet's word for a row that sums up the others.
pub(super) fn is_aggregate(label: &str) -> bool {
    matches!(&words(label)[..], [word] | [_, word] if is_any(word, AGGREGATES))
}

/// The words of `num_moves`, `Shots taken` or `TurnsToWin`, in lower case.
fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut is_after_lower) = (String::new(), false);
    for sign in heading.chars() {
        if is_after_lower && sign.is_uppercase() {
            spaced.push(' ');
        }
        is_after_lower = sign.is_lowercase();
        spaced.extend(sign.to_lowercase());
    }
    let words = spaced.split(|sign: char| !sign.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn is_any(word: &str, spellings: &str) -> bool {
    spellings.split(' ').any(|spelling| spelling == word)
}

/// Whether a heading has one of these words, and no other that would change its meaning, as
/// `missed` does in `missed_shots`.
fn means(words: &[String], spellings: &str) -> bool {
    words.iter().any(|word| is_any(word, spellings))
        && (words.iter()).all(|word| is_any(word, spellings) || is_any(word, NEUTRAL))
}
