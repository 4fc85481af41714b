//! A run as lines of at most 100 columns, or as Markdown.

use std::ops::RangeInclusive;

use bship_core::printable;
use bship_run::{BenchmarkRun, Run, Summary, TournamentRun};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::benchmark::{Ranking, pairs_table, rules_line};
use crate::learning::Learning;
use crate::markdown;
use crate::table::{Column, Kind, Table};
use crate::tournament::League;

const WIDTH: usize = 100;
const GAP: usize = 2;
const HISTOGRAM_WIDTH: u64 = 17;

pub(crate) const PLAIN: &str = "";
pub(crate) const BOLD: &str = "1";
pub(crate) const FAINT: &str = "2";
pub(crate) const ALARM: &str = "1;33";

/// A run's tables and verdicts, with a line end. With `colour` false there is no escape code.
pub fn tables(run: &Run, colour: bool) -> String {
    write(Printout::new(colour), run)
}

/// The same as Markdown.
pub fn markdown_tables(run: &Run) -> String {
    write(Printout::markdown(), run)
}

fn write(mut out: Printout, run: &Run) -> String {
    match run {
        Run::Benchmark(run) => benchmark(&mut out, run),
        Run::Tournament(run) => tournament(&mut out, run),
    }
    out.text
}

fn benchmark(out: &mut Printout, run: &BenchmarkRun) {
    let ranking = Ranking::of(run);
    out.prose(PLAIN, &ranking.setting());
    out.prose(FAINT, &rules_line(&run.settings.rules));
    out.paragraph(ALARM, ranking.warnings());
    if ranking.strategies.is_empty() {
        return out.paragraph(PLAIN, [ranking.verdict()]);
    }

    let bars = ranking.strategies.iter().flat_map(|s| &s.distribution);
    let shots = bars.map(|bar| bar.shots);
    let span = shots.clone().min().unwrap_or(0)..=shots.max().unwrap_or(0);
    let header = format!("{} to {} shots", span.start(), span.end());
    out.paragraph(
        BOLD,
        ["Ranking by shots to sink the fleet, fewer is better"],
    );
    // Outside a terminal, letters differ in width and the histograms would not line up.
    out.table(&ranking.table(|table| match out.is_markdown {
        true => table,
        false => table.text(&header, |s| histogram(s, &span)),
    }));
    if run.settings.luck_adjusted {
        out.prose(
            FAINT,
            "The ranking and the verdicts go by the adjusted means, which have the luck taken out.",
        );
    }

    learning(out, ranking.learning());

    let (pairs, note) = ranking.listed_pairs();
    if !pairs.is_empty() {
        let title = "Wins and losses of the first named: a win is fewer shots on the same layout";
        out.paragraph(BOLD, [title]);
        out.table(&pairs_table(&pairs));
        note.into_iter().for_each(|note| out.prose(FAINT, note));
    }
    out.paragraph(PLAIN, ranking.findings());
    out.paragraph(PLAIN, ranking.stop());
    out.paragraph(ALARM, ranking.forfeits());
}

fn tournament(out: &mut Printout, run: &TournamentRun) {
    let league = League::of(run);
    out.prose(PLAIN, &league.setting());
    if let Some(rules) = &run.settings.rules {
        out.prose(FAINT, &rules_line(rules));
    }
    out.paragraph(ALARM, league.warnings());
    if !run.standings.is_empty() {
        out.paragraph(
            BOLD,
            ["Standings, with ratings on the Elo scale: higher is better"],
        );
        out.table(&league.standings());
    }
    learning(out, league.learning());
    // A class has too many tables for a terminal.
    for (player, pairings) in league
        .cards()
        .into_iter()
        .filter(|_| run.settings.contest.is_none())
    {
        let title = format!("Wins and losses of {}", printable(player));
        out.paragraph(BOLD, [title]);
        out.table(&league.card_table(&pairings));
    }
    out.paragraph(PLAIN, [league.verdict()]);
    out.paragraph(ALARM, league.forfeits());
    for (name, reason) in league.failures() {
        out.paragraph(ALARM, [name + ":"]);
        (reason.iter()).for_each(|line| out.prose(PLAIN, &format!("  {line}")));
    }
}

fn learning(out: &mut Printout, learning: Option<Learning<'_>>) {
    if let Some(learning) = learning {
        out.paragraph(BOLD, [learning.title()]);
        out.table(&learning.table());
    }
}

/// A distribution in a few characters. Bins are equally wide and end at the most shots.
fn histogram(strategy: &Summary, span: &RangeInclusive<u32>) -> String {
    // A full block would touch the row above.
    const LEVELS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let length = u64::from(span.end() - span.start()) + 1;
    let bin_width = length.div_ceil(HISTOGRAM_WIDTH);
    let mut bins = vec![0.0; length.div_ceil(bin_width) as usize];
    for bar in &strategy.distribution {
        bins[(u64::from(span.end() - bar.shots) / bin_width) as usize] += bar.games as f64;
    }
    let tallest = bins.iter().copied().fold(1.0, f64::max);
    let level = |games: &f64| LEVELS[(games / tallest * 7.0).ceil() as usize];
    bins.iter().rev().map(level).collect()
}

/// Lines under construction.
pub(crate) struct Printout {
    pub(crate) text: String,
    colour: bool,
    is_markdown: bool,
}

impl Printout {
    pub(crate) fn new(colour: bool) -> Printout {
        let text = String::new();
        Printout {
            text,
            colour,
            is_markdown: false,
        }
    }

    pub(crate) fn markdown() -> Printout {
        Printout {
            is_markdown: true,
            ..Printout::new(false)
        }
    }

    /// In Markdown an empty line parts each text or table from the last.
    fn block(&mut self, block: &str) {
        self.text.extend((!self.text.is_empty()).then_some('\n'));
        self.text += block;
    }

    /// An empty line, then each text on lines of its own; nothing if there are none.
    pub(crate) fn paragraph(
        &mut self,
        style: &str,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        for (index, text) in texts.into_iter().enumerate() {
            if index == 0 && !self.is_markdown {
                self.text.push('\n');
            }
            self.prose(style, text.as_ref());
        }
    }

    /// Breaks a text between words.
    pub(crate) fn prose(&mut self, style: &str, text: &str) {
        if self.is_markdown {
            let text = markdown::escaped(text);
            return self.block(&match style {
                BOLD => format!("**{text}**\n"),
                ALARM => format!("> {text}\n"),
                _ => text + "\n",
            });
        }
        let mut line = String::new();
        for word in text.split_inclusive(' ') {
            if line.width() + word.trim_end().width() > WIDTH && !line.trim().is_empty() {
                self.line(style, &line);
                line = "  ".to_owned();
            }
            line += word;
        }
        self.line(style, &line);
    }

    /// Breaks a line only where it meets the edge.
    fn line(&mut self, style: &str, line: &str) {
        let mut rest = line.trim_end();
        while !rest.is_empty() {
            let mut width = 0;
            let edge = rest.find(|letter: char| {
                width += letter.width().unwrap_or(0);
                width > WIDTH
            });
            let (piece, after) = rest.split_at(edge.unwrap_or(rest.len()));
            self.text += &match self.colour && style != PLAIN {
                true => format!("\x1b[{style}m{piece}\x1b[0m\n"),
                false => format!("{piece}\n"),
            };
            rest = after;
        }
    }

    pub(crate) fn table<Row>(&mut self, table: &Table<'_, Row>) {
        let columns = &table.columns;
        if self.is_markdown {
            return self.block(&markdown::table(columns, table.rows.len()));
        }
        let widths = widths(columns);
        self.row(FAINT, columns, &widths, |column| &column.header);
        for row in 0..table.rows.len() {
            self.row(PLAIN, columns, &widths, |column| &column.cells[row]);
        }
    }

    /// A label is never cut: one that is wider than its column sends the rest to the next line.
    fn row(
        &mut self,
        style: &str,
        columns: &[Column],
        widths: &[usize],
        cell: impl Fn(&Column) -> &str,
    ) {
        let (mut line, mut start) = (String::new(), 0);
        for (column, &width) in columns.iter().zip(widths) {
            if line.width() + GAP > start && start > 0 {
                self.line(style, &std::mem::take(&mut line));
            }
            let text = cell(column);
            let indent = match column.kind {
                Kind::Figure => start + width - text.width(),
                Kind::Label => start
                    .min(WIDTH.saturating_sub(text.width()))
                    .max(line.width() + GAP.min(start)),
                Kind::Text => start,
            };
            line += &" ".repeat(indent - line.width());
            line += text;
            start += width + GAP;
        }
        self.line(style, &line);
    }
}

/// Every column as wide as its cells, but labels only as wide as those that there is room for.
fn widths(columns: &[Column]) -> Vec<usize> {
    let widest_within = |column: &Column, limit: usize| {
        let fitting = (column.cells.iter().map(|cell| cell.width()))
            .filter(|&width| column.kind != Kind::Label || width <= limit);
        fitting.fold(column.header.width(), usize::max)
    };
    let with_limit = |limit| columns.iter().map(|c| widest_within(c, limit)).collect();
    let fits = |widths: &Vec<usize>| widths.iter().map(|w| w + GAP).sum::<usize>() <= WIDTH + GAP;
    ((0..WIDTH).rev().map(with_limit).find(fits)).unwrap_or_else(|| with_limit(0))
}
