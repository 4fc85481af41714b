use std::io;
use std::path::{Path, PathBuf};

use bship_core::typed::Alphabet;
use bship_core::{Catalog, Cell, Error, FleetSource, Keyword, Layout, Result};
use bship_interactive::{Advice, Adviser, Method, TypedCommand};
use bship_report::grouped;
use bship_run::Stage;
use bship_solver::{Counts, MAX_SAMPLES};

use crate::command::console;
use crate::command::flags::{LettersFlag, RuleFlags, keyword_parser, number_in};
use crate::command::session::Session;
use crate::command::signals;
use crate::play::read_line;

const LIKELIEST_SHOWN: usize = 5;
const HELP: &str = "Give each shot and its answer, as in B2 miss, B2 hit or B2 sunk 3. If you \
    fired the planner's\nshot, the answer alone is enough. Or type undo, board, log or quit.\n";
const AFLOAT_HELP: &str = "When a ship of yours sinks, type how many are left, as in afloat 4: a salvo has that many shots.\n";

/// Show the chance of a hit on each cell, in the middle of a real game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench advise
  bship-bench advise shots.txt --placement people
  printf 'E5 miss\\nF6 hit\\n' | bship-bench advise - --rules russian")]
pub(crate) struct Flags {
    /// A file of the shots so far, one per line, as in "B2 miss" or "C4 sunk 3"; - reads standard
    /// input (default: prompt for each shot)
    log: Option<PathBuf>,
    /// Count all possible layouts, or sample them (default: exact if they can be counted)
    #[arg(long, value_parser = keyword_parser::<Method>())]
    method: Option<Method>,
    /// How many layouts monte-carlo samples
    #[arg(long, value_name = "N", default_value_t = Adviser::SAMPLES, value_parser = number_in(1..=MAX_SAMPLES))]
    samples: u64,
    /// Assume that the opponent places ships like this placer (such as `people`), or like the
    /// fleets in this layouts file
    #[arg(long, value_name = "PLACER", default_value = "uniform")]
    placement: String,
    /// With --turns salvo, how many of your own ships are afloat (default: the whole fleet)
    #[arg(long, value_name = "N")]
    afloat: Option<usize>,
    /// Print one JSON document
    #[arg(long, requires = "log")]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    letters: LettersFlag,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let session = Session::start(catalog, false)?;
        signals::waive_grace();
        let adviser = session.wait_for(Stage::Preparing, || self.adviser(catalog))?;
        match &self.log {
            Some(path) => self.advise_on_log(adviser, path, &session),
            None => session
                .wait_for(Stage::FindingChances, || self.start_dialogue(adviser))?
                .run(&session),
        }
    }

    fn adviser(&self, catalog: &Catalog) -> Result<Adviser> {
        let rules = self.rules.check()?;
        let mut adviser = Adviser::new(catalog, &rules, self.method, self.samples)?;
        match catalog.fleet_source(&self.placement)? {
            FleetSource::File(path) => {
                let list =
                    bship_api::read_layouts(&path, &rules, self.letters.get(), &console::Notes)?;
                let fleets: Vec<Layout> = list.iter().collect();
                adviser.assume_fleets(&fleets)?;
            }
            FleetSource::Placer(_) => adviser.assume_placer(catalog, &self.placement)?,
        }
        Ok(adviser)
    }

    fn start_dialogue(&self, mut adviser: Adviser) -> Result<Dialogue> {
        let advice = match self.afloat {
            Some(ships) => adviser.set_ships_afloat(ships)?,
            None => adviser.load(&[])?,
        };
        Ok(Dialogue {
            adviser,
            advice,
            alphabet: Alphabet::Latin,
            samples: self.samples,
        })
    }

    fn advise_on_log(
        &self,
        mut adviser: Adviser,
        path: &Path,
        session: &Session<'_>,
    ) -> Result<()> {
        let log = bship_api::read_shot_log(path, adviser.view().rules(), &console::Notes)?;
        let advice = session.wait_for(Stage::FindingChances, || {
            let advice = adviser
                .load(&log.shots)
                .map_err(|error| Error::in_file(path, error.message()))?;
            match self.afloat {
                Some(ships) => adviser.set_ships_afloat(ships),
                None => Ok(advice),
            }
        })?;
        if self.json {
            console::print_json(&Document::of(&advice))
        } else {
            console::print(advice_text(&advice, log.alphabet, self.samples))
        }
    }
}

/// Asks for the shots one by one, and advises after each.
struct Dialogue {
    adviser: Adviser,
    advice: Advice,
    /// The letters in which the person names columns.
    alphabet: Alphabet,
    samples: u64,
}

impl Dialogue {
    fn run(mut self, session: &Session<'_>) -> Result<()> {
        let mut reply = format!("{}\n{}", self.board(), self.help());
        loop {
            let number = self.adviser.view().history().len() + 1;
            console::print(format!("{reply}Shot {number}: "))?;
            let line = read_line(&mut io::stdin().lock())
                .map_err(|cause| Error::failed(format!("cannot read the shots: {cause}")))?;
            let Some(line) = line else {
                return console::print("\n");
            };
            let answer = match TypedCommand::read(&line) {
                Ok(TypedCommand::Quit) => return Ok(()),
                Ok(TypedCommand::Help | TypedCommand::Hint) => Ok(self.help()),
                Ok(TypedCommand::Board) => Ok(self.board()),
                Ok(TypedCommand::Undo) => session.wait_for(Stage::FindingChances, || self.undo()),
                _ => session.wait_for(Stage::FindingChances, || self.obey(&line)),
            };
            reply = answer.unwrap_or_else(|error| format!("Try again: {}.\n", error.with_flags()));
        }
    }

    fn help(&self) -> String {
        match self.adviser.ships_afloat() {
            Some(_) => format!("{HELP}{AFLOAT_HELP}"),
            None => HELP.to_owned(),
        }
    }

    /// Carries out a line that is not one of the commands that `play` has too.
    fn obey(&mut self, line: &str) -> Result<String> {
        let words = line.trim().to_lowercase();
        if words == "log" {
            return Ok(self.adviser.log());
        }
        let Some(ships) = words.strip_prefix("afloat") else {
            return self.add_shot(line);
        };
        let Ok(ships) = ships.trim().parse() else {
            return Err(Error::input(
                "give the number of your ships afloat, as in afloat 4",
            ));
        };
        self.advice = self.adviser.set_ships_afloat(ships)?;
        Ok(self.board())
    }

    fn undo(&mut self) -> Result<String> {
        let (shot, advice) = self.adviser.undo()?;
        self.advice = advice;
        Ok(format!("Took {shot} back.\n\n{}", self.board()))
    }

    fn add_shot(&mut self, line: &str) -> Result<String> {
        let (log, advice) = self.adviser.tell(line)?;
        self.advice = advice;
        for note in &log.notes {
            console::note(format!("note: {note}"));
        }
        // A bare answer has no alphabet, so Russian columns stay once they are seen.
        if log.alphabet != Alphabet::Latin {
            self.alphabet = log.alphabet;
        }
        Ok(format!("{}.\n\n{}", log.shots[0].shot, self.board()))
    }

    fn board(&self) -> String {
        advice_text(&self.advice, self.alphabet, self.samples)
    }
}

fn advice_text(advice: &Advice, alphabet: Alphabet, samples: u64) -> String {
    // The drawn board has Latin letters, which a person could mistake for similar Russian ones.
    let named = |cell: Cell| match alphabet {
        Alphabet::Latin => cell.to_string(),
        _ => format!("{cell} ({})", alphabet.spell(cell)),
    };
    let layouts_left = match &advice.counts {
        Some(counts) => format!("{} (exact: all were counted)", grouped(counts.layouts())),
        None => {
            let count = if advice.are_too_many {
                "too many to count"
            } else {
                "not counted"
            };
            let samples = grouped(samples);
            format!("{count} (monte-carlo: the chances are from a sample of {samples})")
        }
    };
    let likeliest: Vec<String> = advice
        .ranking
        .iter()
        .take(LIKELIEST_SHOWN)
        .map(|&(cell, chance)| format!("{} {:.1}%", named(cell), 100.0 * chance))
        .collect();
    let mut shots = match advice.planned {
        Some(cell) => format!(
            "Likeliest cells: {}\nThe planner's shot: {}",
            likeliest.join(", "),
            named(cell)
        ),
        None => "The fleet is sunk.".to_owned(),
    };
    if advice.is_mid_salvo || advice.turn.len() > 1 {
        let title = if advice.is_mid_salvo {
            "Still to answer"
        } else {
            "Its whole salvo"
        };
        let cells: Vec<String> = advice.turn.iter().map(|&cell| named(cell)).collect();
        shots += &format!("\n{title}: {}", cells.join(", "));
    }

    let colour = console::use_colour();
    let board = advice.picture.draw(colour);
    let legend = advice.picture.legend(colour);
    format!("{board}\n{legend}\n\nLayouts left: {layouts_left}\n{shots}\n")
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
    salvo: Vec<String>,
}

impl Document<'_> {
    fn of(advice: &Advice) -> Document<'_> {
        let board = advice.picture.board();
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
        let counts = advice.counts.as_ref();
        let method = if counts.is_some() {
            Method::Exact
        } else {
            Method::MonteCarlo
        };
        Document {
            method: method.keyword(),
            layouts: counts.map(|counts| counts.layouts().to_string()),
            counts: counts.map(grid),
            probabilities: advice.chances.chunks(board.columns()).collect(),
            likeliest: advice.ranking.first().map(|(cell, _)| cell.to_string()),
            planner: advice.planned.map(|cell| cell.to_string()),
            salvo: advice.turn.iter().map(Cell::to_string).collect(),
        }
    }
}
