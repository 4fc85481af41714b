use std::path::{Path, PathBuf};

use bship_core::{
    Alphabet, Catalog, Cell, Error, Keyword, Logbook, LoggedShot, Result, Rng, Rules, Streams,
    View, parse_shot_log,
};
use bship_picture::Picture;
use bship_report::grouped;
use bship_results::{MIB, read_text};
use bship_solver::{
    AMPLE_BUDGET, Counter, Counts, Cpu, MOST_SAMPLES, NoLayout, Position, Weigher, Weights,
};

use crate::console;
use crate::flags::{RuleFlags, keyword, number_in};

const LIKELIEST_SHOWN: usize = 5;

/// Show the chance of a hit on each cell, in the middle of a real game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench advise shots.txt
  printf 'E5 miss\\nF6 hit\\n' | bship-bench advise - --rules russian")]
pub(crate) struct Flags {
    /// The shots so far, one to a line, as in "B2 miss" or "C4 sunk 3"; - is standard input
    log: PathBuf,
    /// How to find the chances (default: exact if the layouts can be counted)
    #[arg(long, value_parser = keyword::<Method>())]
    method: Option<Method>,
    /// How many layouts monte-carlo draws
    #[arg(long, value_name = "N", default_value = "100000", value_parser = number_in(1..=MOST_SAMPLES))]
    samples: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Exact,
    MonteCarlo,
}

impl Keyword for Method {
    const KIND: &str = "method";
    const ALL: &[(Self, &str)] = &[(Self::Exact, "exact"), (Self::MonteCarlo, "monte-carlo")];
}

/// The chance of a ship on each cell.
struct Map {
    /// In reading order.
    chances: Vec<f64>,
    /// Unless the layouts were sampled.
    counts: Option<Counts>,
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
        let log = parse_shot_log(&rules, &read_text(&self.log, MIB)?)
            .map_err(|fault| Error::in_file(&self.log, fault))?;
        console::notes_on(&self.log, &log.notes);
        let view = view_after(&rules, &log.shots);
        let Some(map) = self.map(&view)? else {
            return Err(no_layout_fits(&self.log, &rules, &log.shots));
        };
        let ranking = map.ranking(&view);
        let planned = match ranking.is_empty() {
            true => None,
            false => Some(planners_shot(catalog, &view)?),
        };
        if self.json {
            console::print_json(&map.document(&view, ranking.first().map(|it| it.0), planned))
        } else {
            console::print(self.text(&view, &map, &ranking, planned, log.alphabet))
        }
    }

    /// `None` if no layout was found.
    fn map(&self, view: &View) -> Result<Option<Map>> {
        let (budget, samples) = match self.method {
            None => (AMPLE_BUDGET, self.samples),
            Some(Method::Exact) => (AMPLE_BUDGET, 1),
            Some(Method::MonteCarlo) => (0, self.samples),
        };
        let weigher = Weigher::new(Cpu::detect(), budget, samples as usize);
        let mut counter = Counter::new(view.rules());
        match weigher.weigh(&mut counter, &Position::of(view), &mut rng()) {
            Ok(Weights::Sampled(_)) | Err(NoLayout::NotFound)
                if self.method == Some(Method::Exact) =>
            {
                Err(Error::input(
                    "there are too many layouts to count in this position; give --method monte-carlo",
                ))
            }
            weights => Ok(weights.ok().map(|weights| Map {
                chances: weights.cell_chances(),
                counts: weights.counts().cloned(),
            })),
        }
    }

    fn text(
        &self,
        view: &View,
        map: &Map,
        ranking: &[(Cell, f64)],
        planned: Option<Cell>,
        alphabet: Alphabet,
    ) -> String {
        // The board's letters are Latin, and its B is no Russian В.
        let named = |cell: Cell| match alphabet {
            Alphabet::Latin => cell.to_string(),
            _ => format!("{cell} ({})", alphabet.spell(cell)),
        };
        let board = view.rules().board();
        let mut picture = Picture::new(view).with_heat(|cell| map.chances[board.index(cell)]);
        if let Some(cell) = planned {
            picture = picture.with_chosen(cell);
        }
        let source = match (&map.counts, self.method) {
            (Some(counts), _) => format!(
                "Layouts left: {} (exact: all were counted)",
                grouped(counts.layouts())
            ),
            (None, asked) => format!(
                "Layouts left: {} (monte-carlo: the chances are from a sample of {})",
                if asked.is_some() {
                    "not counted"
                } else {
                    "too many to count"
                },
                grouped(self.samples)
            ),
        };
        let likeliest: Vec<String> = (ranking.iter().take(LIKELIEST_SHOWN))
            .map(|&(cell, chance)| format!("{} {:.1}%", named(cell), 100.0 * chance))
            .collect();
        let advice = match planned {
            Some(cell) => format!(
                "Likeliest cells: {}\nThe planner's shot: {}",
                likeliest.join(", "),
                named(cell)
            ),
            None => "The fleet is sunk.".to_owned(),
        };
        let colour = console::colour();
        format!(
            "{}\n{}\n\n{source}\n{advice}\n",
            picture.draw(colour),
            picture.legend(colour)
        )
    }
}

impl Map {
    /// The unshot cells that have a chance, the likeliest first and then in reading order.
    fn ranking(&self, view: &View) -> Vec<(Cell, f64)> {
        let cells = view
            .rules()
            .board()
            .cells()
            .zip(self.chances.iter().copied());
        let mut ranking: Vec<_> = cells
            .filter(|&(cell, chance)| view.is_unshot(cell) && chance > 0.0)
            .collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }

    fn document(
        &self,
        view: &View,
        likeliest: Option<Cell>,
        planned: Option<Cell>,
    ) -> Document<'_> {
        let board = view.rules().board();
        let grid = |counts: &Counts| {
            let cells: Vec<String> = board
                .cells()
                .map(|cell| counts.at(cell).to_string())
                .collect();
            cells
                .chunks(board.columns())
                .map(<[String]>::to_vec)
                .collect()
        };
        let counts = self.counts.as_ref();
        Document {
            method: counts
                .map_or(Method::MonteCarlo, |_| Method::Exact)
                .keyword(),
            layouts: counts.map(|counts| counts.layouts().to_string()),
            counts: counts.map(grid),
            probabilities: self.chances.chunks(board.columns()).collect(),
            likeliest: likeliest.map(|cell| cell.to_string()),
            planner: planned.map(|cell| cell.to_string()),
        }
    }
}

/// Names the first line after which no layout fits.
pub(super) fn no_layout_fits(log: &Path, rules: &Rules, shots: &[LoggedShot]) -> Error {
    let weigher = Weigher::new(Cpu::detect(), AMPLE_BUDGET / 4, 1);
    let fault_after = |&fired: &usize| {
        let position = Position::of(&view_after(rules, &shots[..fired]));
        (weigher.weigh(&mut Counter::new(rules), &position, &mut rng())).err()
    };
    // A shot only takes layouts away, so the lines can be searched by halves.
    let beginnings: Vec<usize> = (0..shots.len()).collect();
    let fired = beginnings.partition_point(|fired| fault_after(fired).is_none());
    let none = match fault_after(&fired) {
        Some(NoLayout::Impossible) => "no layout fits",
        _ => "no layout was found that fits",
    };
    let Some(LoggedShot { line, shot }) = shots[..fired].last() else {
        return Error::input(format!(
            "{none} the rules ({rules}); change --fleet, --board or --touching"
        ));
    };
    let remedy = format!("check it, the lines above it, and the rules ({rules})");
    Error::in_file(
        log,
        format!("line {line}: {none} the shots up to '{shot}'; {remedy}"),
    )
}

/// The same log always gets the same advice.
fn rng() -> Rng {
    Streams::new(0, &["advise"]).game(1)
}

fn view_after(rules: &Rules, shots: &[LoggedShot]) -> View {
    let mut book = Logbook::new(rules);
    for logged in shots {
        let is_legal = book.record(logged.shot);
        debug_assert!(is_legal, "the log's reader checks each cell");
    }
    book.view().clone()
}

fn planners_shot(catalog: &Catalog, view: &View) -> Result<Cell> {
    let planner = catalog
        .choose("planner")
        .and_then(|choice| choice.prepare(view.rules()));
    let planner = planner.map_err(Error::failed)?;
    let shot = planner
        .shooter(rng())
        .and_then(|mut shooter| shooter.shoot(view));
    shot.map_err(|fault| Error::failed(format!("the planner {fault}")))
}
