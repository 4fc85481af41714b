use std::io;
use std::path::{Path, PathBuf};

use bship_core::typed::Alphabet;
use bship_core::{Board, Catalog, Cell, Error, Keyword, Result, parse_shot_log};
use bship_interactive::{Advice, Adviser, Method, Order};
use bship_play::read_line;
use bship_report::grouped;
use bship_solver::{Counts, MAX_SAMPLES};
use bship_store::{MIB, read_text};

use crate::console;
use crate::flags::{RuleFlags, keyword, number_in, read_noted_layouts};

const LIKELIEST_SHOWN: usize = 5;
const HELP: &str = "Give each shot and its answer, as in B2 miss, B2 hit or B2 sunk 3. For the \
    planner's shot the\nanswer is enough. Or type undo, board, log or quit.\n";

/// Show the chance of a hit on each cell, in the middle of a real game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench advise
  bship-bench advise shots.txt --placement people
  printf 'E5 miss\\nF6 hit\\n' | bship-bench advise - --rules russian")]
pub(crate) struct Flags {
    /// The shots so far, one to a line, as in "B2 miss" or "C4 sunk 3"; - is standard input
    /// (default: ask for them one by one)
    log: Option<PathBuf>,
    /// How to find the chances (default: exact if the layouts can be counted)
    #[arg(long, value_parser = keyword::<Method>())]
    method: Option<Method>,
    /// How many layouts monte-carlo draws
    #[arg(long, value_name = "N", default_value_t = Adviser::SAMPLES, value_parser = number_in(1..=MAX_SAMPLES))]
    samples: u64,
    /// Assume that the opponent hides fleets as this placer does, such as people, or as a layouts
    /// file has them
    #[arg(long, value_name = "PLACER", default_value = "uniform")]
    placement: String,
    /// Print one JSON document
    #[arg(long, requires = "log")]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

/// What `--json` prints. Counts are text, since they can pass 2^53.
#[derive(serde::Serialize)]
struct Document<'a> {
    method: &'static str,
    layouts: Option<String>,
    counts: Option<Vec<Vec<String>>>,
    probabilities: Vec<&'a [f64]>,
    likeliest: Option<String>,
    planner: Option<String>,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let rules = self.rules.check()?;
        let mut adviser = Adviser::new(catalog, &rules, self.method, self.samples)?;
        if catalog.is_layouts_file(&self.placement) {
            let fleets = read_noted_layouts(self.placement.as_ref(), &rules)?;
            adviser.assume_fleets(&Vec::from_iter(fleets.iter()))?;
        } else {
            adviser.assume_placer(catalog, &self.placement)?;
        }
        match &self.log {
            Some(path) => self.read(adviser, path),
            None => self.prompt(adviser),
        }
    }

    fn read(&self, mut adviser: Adviser, path: &Path) -> Result<()> {
        let log = parse_shot_log(adviser.view().rules(), &read_text(path, MIB)?)
            .map_err(|fault| Error::in_file(path, fault))?;
        console::notes_on(path, &log.notes);
        let advice = adviser.load(&log.shots);
        let advice = advice.map_err(|error| Error::in_file(path, error.with_flags()))?;
        match self.json {
            true => console::print_json(&document(&advice, advice.picture.board())),
            false => console::print(self.text(&advice, log.alphabet)),
        }
    }

    fn prompt(&self, mut adviser: Adviser) -> Result<()> {
        let (mut advice, mut alphabet) = (adviser.load(&[])?, Alphabet::Latin);
        let mut reply = format!("{}\n{HELP}", self.text(&advice, alphabet));
        loop {
            let number = adviser.view().history().len() + 1;
            console::print(format!("{reply}Shot {number}: "))?;
            let line = read_line(&mut io::stdin().lock())
                .map_err(|cause| Error::failed(format!("cannot read the shots: {cause}")))?;
            let Some(line) = line else {
                return console::print("\n");
            };
            let mut show = |done: String, later: Advice, alphabet| {
                advice = later;
                format!("{done}\n\n{}", self.text(&advice, alphabet))
            };
            let said = match Order::read(&line) {
                Ok(Order::Quit) => return Ok(()),
                Ok(Order::Help | Order::Hint) => Ok(HELP.to_owned()),
                Ok(Order::Board) => Ok(self.text(&advice, alphabet)),
                Ok(Order::Undo) => (adviser.undo())
                    .map(|(shot, earlier)| show(format!("Took {shot} back."), earlier, alphabet)),
                _ if line.trim().eq_ignore_ascii_case("log") => Ok(adviser.log()),
                _ => adviser.tell(&line).map(|(log, later)| {
                    (log.notes.iter()).for_each(|note| console::note(format!("note: {note}")));
                    // A bare answer has no alphabet, so Russian columns stay once they are seen.
                    if log.alphabet != Alphabet::Latin {
                        alphabet = log.alphabet;
                    }
                    show(format!("{}.", log.shots[0].shot), later, alphabet)
                }),
            };
            reply = said.unwrap_or_else(|error| format!("Try again: {}.\n", error.with_flags()));
        }
    }

    fn text(&self, advice: &Advice, alphabet: Alphabet) -> String {
        // The board's letters are Latin, and its B is no Russian В.
        let named = |cell: Cell| match alphabet {
            Alphabet::Latin => cell.to_string(),
            _ => format!("{cell} ({})", alphabet.spell(cell)),
        };
        let source = match &advice.counts {
            Some(counts) => format!(
                "Layouts left: {} (exact: all were counted)",
                grouped(counts.layouts())
            ),
            None => format!(
                "Layouts left: {} (monte-carlo: the chances are from a sample of {})",
                match advice.are_too_many {
                    true => "too many to count",
                    false => "not counted",
                },
                grouped(self.samples)
            ),
        };
        let likeliest: Vec<String> = (advice.ranking.iter().take(LIKELIEST_SHOWN))
            .map(|&(cell, chance)| format!("{} {:.1}%", named(cell), 100.0 * chance))
            .collect();
        let shots = match advice.planned {
            Some(cell) => format!(
                "Likeliest cells: {}\nThe planner's shot: {}",
                likeliest.join(", "),
                named(cell)
            ),
            None => "The fleet is sunk.".to_owned(),
        };
        let (picture, colour) = (&advice.picture, console::colour());
        let (board, legend) = (picture.draw(colour), picture.legend(colour));
        format!("{board}\n{legend}\n\n{source}\n{shots}\n")
    }
}

fn document(advice: &Advice, board: Board) -> Document<'_> {
    let grid = |counts: &Counts| {
        let cells = Vec::from_iter(board.cells().map(|cell| counts.at(cell).to_string()));
        (cells.chunks(board.columns()).map(<[String]>::to_vec)).collect()
    };
    let counts = advice.counts.as_ref();
    Document {
        method: (counts.map_or(Method::MonteCarlo, |_| Method::Exact)).keyword(),
        layouts: counts.map(|counts| counts.layouts().to_string()),
        counts: counts.map(grid),
        probabilities: advice.chances.chunks(board.columns()).collect(),
        likeliest: advice.ranking.first().map(|(cell, _)| cell.to_string()),
        planner: advice.planned.map(|cell| cell.to_string()),
    }
}
