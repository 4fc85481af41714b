//! An SVG image that is drawn from the top down, and its axes.

use std::ops::Range;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::figures::{fixed, round_step};

const MIN_WIDTH: f64 = 720.0;
/// The space to the left of a plot, for its ticks and the name of its axis.
pub(super) const LEFT_MARGIN: f64 = 64.0;
pub(super) const MARGIN: f64 = 16.0;
pub(super) const LINE_HEIGHT: f64 = 20.0;
pub(super) const INK: &str = "#1a1a1a";
const GRID: &str = "#dddddd";
/// No font is at hand to measure text, so each terminal column is given this generous width.
const COLUMN_WIDTH: f64 = 8.4;
const CAPTION_COLUMN_WIDTH: f64 = 6.6;

/// An upper estimate of the width of the widest of these texts.
pub(super) fn widest(texts: impl Iterator<Item = impl AsRef<str>>) -> f64 {
    texts
        .map(|text| text.as_ref().width() as f64 * COLUMN_WIDTH)
        .fold(0.0, f64::max)
}

/// A coordinate to a hundredth of a pixel.
pub(super) fn pixels(value: f64) -> String {
    fixed(value, 2)
}

/// A linear map from values to pixels.
pub(super) struct Scale {
    pub(super) values: Range<f64>,
    pub(super) pixels: Range<f64>,
}

impl Scale {
    pub(super) fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.pixels.start + share * (self.pixels.end - self.pixels.start)
    }

    /// At most about `count` round values with their texts, at least `min_step` apart.
    fn ticks(&self, count: f64, min_step: f64) -> Vec<(f64, String)> {
        let step = round_step((self.values.end - self.values.start) / count, min_step);
        let decimals = (-step.log10().floor()).max(0.0) as usize;

        let first = (self.values.start / step).ceil() as i64;
        let last = (self.values.end / step).floor() as i64;
        (first..=last)
            .map(|index| index as f64 * step)
            .map(|value| (value, fixed(value, decimals)))
            .collect()
    }
}

pub(super) struct Canvas {
    pub(super) width: f64,
    /// The lower edge of what has been drawn.
    pub(super) bottom: f64,
    marks: Vec<Markup>,
}

impl Canvas {
    /// An empty image, which is widened if its content needs that.
    pub(super) fn new(content_width: f64) -> Canvas {
        Canvas {
            width: content_width.ceil().max(MIN_WIDTH),
            bottom: MARGIN,
            marks: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, mark: Markup) {
        self.marks.push(mark);
    }

    /// `anchor` is `start`, `middle` or `end`.
    pub(super) fn text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        self.add(html! { text x=(pixels(x)) y=(pixels(y)) text-anchor=(anchor) { (text) } });
    }

    pub(super) fn line(&mut self, from: (f64, f64), to: (f64, f64), colour: &str) {
        self.add(html! {
            line x1=(pixels(from.0)) y1=(pixels(from.1)) x2=(pixels(to.0)) y2=(pixels(to.1))
                stroke=(colour) {}
        });
    }

    /// Draws the vertical grid lines of a plot, and its lower edge.
    pub(super) fn vertical_grid(&mut self, x: &Scale, min_step: f64, rows: &Range<f64>) {
        for (value, _) in x.ticks(9.0, min_step) {
            self.line((x.at(value), rows.start), (x.at(value), rows.end), GRID);
        }
        self.line((x.pixels.start, rows.end), (x.pixels.end, rows.end), INK);
    }

    /// Draws a plot's horizontal grid lines, each with its percentage.
    pub(super) fn percent_grid(&mut self, y: &Scale, count: f64, columns: &Range<f64>) {
        for (value, text) in y.ticks(count, 1.0) {
            let height = y.at(value);
            self.line((columns.start, height), (columns.end, height), GRID);
            self.text(
                (columns.start - 6.0, height + 4.0),
                "end",
                &format!("{text}%"),
            );
        }
    }

    /// Writes the ticks' numbers and the axis' name below what has been drawn.
    pub(super) fn x_axis(&mut self, x: &Scale, min_step: f64, name: &str) {
        for (value, text) in x.ticks(9.0, min_step) {
            self.text((x.at(value), self.bottom + 17.0), "middle", &text);
        }
        let middle = x.pixels.start.midpoint(x.pixels.end);
        self.text((middle, self.bottom + 38.0), "middle", name);
        self.bottom += 50.0;
    }

    /// Writes the name of the vertical axis beside all that has been drawn.
    pub(super) fn y_axis_name(&mut self, name: &str) {
        let middle = pixels(MARGIN.midpoint(self.bottom));
        self.add(html! {
            text transform={ "translate(16," (middle) ") rotate(-90)" } text-anchor="middle" { (name) }
        });
    }

    /// Adds a paragraph in small type below what has been drawn.
    pub(super) fn caption(&mut self, text: &str) {
        let max_columns = ((self.width - 2.0 * MARGIN) / CAPTION_COLUMN_WIDTH) as usize;
        let mut lines = vec![String::new()];
        for word in text.split_inclusive(' ') {
            match lines.last_mut() {
                Some(line) if line.width() + word.width() <= max_columns => line.push_str(word),
                _ => lines.push(word.to_owned()),
            }
        }
        for line in lines {
            self.bottom += 15.0;
            self.add(html! { text x=(MARGIN) y=(pixels(self.bottom)) font-size="11" { (line.trim_end()) } });
        }
    }

    pub(super) fn into_svg(self, title: &str) -> String {
        let height = (self.bottom + MARGIN).ceil();
        let image = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(self.width) height=(height)
                viewBox={ "0 0 " (self.width) " " (height) }
                font-family="Helvetica, Arial, sans-serif" font-size="13" fill=(INK) {
                title { (title) }
                rect width=(self.width) height=(height) fill="#ffffff" {}
                @for mark in &self.marks { (mark) }
            }
        };
        image.into_string() + "\n"
    }
}
