//! Shortens labels for places where text cannot wrap.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Shortens each label to at most `max_width`, in which a Latin letter counts 1 and a Japanese one
/// 2. A label keeps its start and its end, where options usually differ. If it would then read like
/// another, it keeps the part where the two first differ.
pub(super) fn short_names(labels: &[&str], max_width: usize) -> Vec<String> {
    let usual: Vec<String> = labels
        .iter()
        .map(|label| keeping_ends(label, max_width))
        .collect();

    let mut names = Vec::new();
    for (label, name) in labels.iter().zip(&usual) {
        let lookalikes = labels
            .iter()
            .zip(&usual)
            .filter(|&(other, other_name)| other_name == name && other != label);
        let shared = lookalikes.map(|(other, _)| shared_start(label, other));
        names.push(match shared.max() {
            Some(offset) => keeping_part_at(label, offset, max_width),
            None => name.clone(),
        });
    }
    names
}

fn keeping_ends(label: &str, max_width: usize) -> String {
    if label.width() <= max_width {
        return label.to_owned();
    }
    let head = start_of(label, max_width / 3);
    let tail = end_of(label, max_width - head.width() - 1);
    format!("{head}…{tail}")
}

/// Keeps the label's start, and what lies around the byte at `offset`.
fn keeping_part_at(label: &str, offset: usize, max_width: usize) -> String {
    let (before, after) = label.split_at(offset);
    let before = keeping_ends(before, max_width * 2 / 3);
    let kept = start_of(after, max_width - before.width() - 1);
    let ellipsis = if kept == after { "" } else { "…" };
    format!("{before}{kept}{ellipsis}")
}

/// The length in bytes of the start that two texts share.
fn shared_start(one: &str, other: &str) -> usize {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    shared.map(|(letter, _)| letter.len_utf8()).sum()
}

fn start_of(text: &str, max_width: usize) -> &str {
    &text[..bytes_within(text.chars(), max_width)]
}

fn end_of(text: &str, max_width: usize) -> &str {
    &text[text.len() - bytes_within(text.chars().rev(), max_width)..]
}

/// The length in bytes of as many of the letters as fit.
fn bytes_within(letters: impl Iterator<Item = char>, max_width: usize) -> usize {
    let mut width = 0;
    let fitting = letters.take_while(|letter| {
        width += letter.width().unwrap_or(0);
        width <= max_width
    });
    fitting.map(char::len_utf8).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_differ_anywhere_get_different_names_that_fit() {
        for letter in ["x", "艦"] {
            for place in 0..=40 {
                let label = |mark| letter.repeat(place) + mark + &letter.repeat(40 - place);
                let labels = [label("10"), label("100"), label("2"), "short".to_owned()];
                let mut names = short_names(&labels.each_ref().map(String::as_str), 24);
                assert_eq!(names[3], "short");
                assert!(names.iter().all(|name| name.width() <= 24), "{names:?}");

                names.sort();
                assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
            }
        }
    }
}
