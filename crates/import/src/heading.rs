//! A column's heading as its words, so that `num_moves`, `Num Moves` and `numMoves` are the same.

/// The words of a heading, in lower case. A run of digits is a word of its own.
///
/// The lists that its methods take are lower-case words with spaces between them.
pub(crate) struct Heading(Vec<String>);

impl Heading {
    pub(crate) fn new(text: &str) -> Heading {
        let mut spaced = String::new();
        let mut previous = ' ';
        for character in text.chars() {
            let starts_a_word = previous.is_lowercase() && character.is_uppercase()
                || previous.is_numeric() != character.is_numeric();
            if starts_a_word {
                spaced.push(' ');
            }
            spaced.extend(character.to_lowercase());
            previous = character;
        }

        let words = spaced.split(|character: char| !character.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty());
        Heading(words.map(str::to_owned).collect())
    }

    pub(crate) fn word_count(&self) -> usize {
        self.0.len()
    }

    /// Whether any of its words is in the list.
    pub(crate) fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_in(list, word))
    }

    /// Whether it has a word of `keywords`, and otherwise only `fillers`. Any other word could change
    /// its meaning, as `missed` does in `missed_shots`.
    pub(crate) fn means(&self, keywords: &str, fillers: &str) -> bool {
        let is_known = |word: &String| is_in(keywords, word) || is_in(fillers, word);
        self.has(keywords) && self.0.iter().all(is_known)
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
