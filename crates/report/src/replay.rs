//! What is said of one recorded game, shot by shot.

use bship_analysis::ReplayStep;
use bship_core::{Rules, Streams, printable};
use bship_picture::Picture;
use bship_scores::Record;

use crate::figures::{ABSENT, counted, fixed};
use crate::table::Table;
use crate::terminal::{BOLD, FAINT, PLAIN, Printout};

/// A recorded game that the referee has checked.
pub struct Replay {
    pub(crate) title: String,
    pub(crate) played: bship_analysis::Replay,
}

/// The board before a shot.
pub(crate) fn picture(step: &ReplayStep) -> Picture {
    let picture = Picture::new(&step.before).with_chosen(step.shot.cell());
    match &step.chances {
        Some(chances) => picture.with_heat(|cell| chances.at(cell)),
        None => picture,
    }
}

fn percent(chance: Option<f64>) -> String {
    fixed(chance.map(|chance| chance * 100.0), 1)
}

impl Replay {
    /// Referees a record again. The error says how it breaks the rules.
    pub fn check(rules: &Rules, record: &Record) -> Result<(), String> {
        bship_analysis::Replay::of_record(rules, record).map(drop)
    }

    /// Checks a record and works out the chances before each shot, which takes far longer.
    pub fn new(rules: &Rules, record: &Record) -> Result<Replay, String> {
        let mut played = bship_analysis::Replay::of_record(rules, record)?;
        let (label, number) = (printable(&record.strategy), record.game);
        let shots = counted(played.steps.len() as u64, "shot");
        let title = match &record.forfeit {
            None => format!("{label} sank the fleet of game {number} in {shots}."),
            Some(cause) => format!(
                "{label} forfeited game {number} after {shots}: {}.",
                printable(cause)
            ),
        };
        played.find_chances(&mut Streams::new(0, &["replay"]).game(number));
        Ok(Replay { title, played })
    }

    /// The board before each shot, as lines for a terminal.
    pub fn frames(&self, colour: bool) -> impl Iterator<Item = String> {
        self.played
            .steps
            .iter()
            .enumerate()
            .map(move |(index, step)| {
                let before = picture(step);
                let (board, legend) = (before.draw(colour), before.legend(colour));
                format!(
                    "{}\n\n{board}\n{}\n{legend}\n",
                    self.title,
                    self.caption(index)
                )
            })
    }

    /// Every shot with its chance, then the final board with the hidden fleet.
    pub fn transcript(&self, colour: bool) -> String {
        let mut out = Printout::new(colour);
        out.table(&self.table());
        let fleet = self.played.game.layout();
        let last = self.last().with_fleet(fleet.ships());
        out.text += &format!("\n{}{}\n", last.draw(colour), last.legend(colour));
        out.paragraph(BOLD, [&self.title]);
        out.prose(PLAIN, &format!("The fleet was {fleet}."));
        (self.waste().iter()).for_each(|waste| out.prose(PLAIN, waste));
        out.prose(FAINT, self.method());
        out.text
    }

    pub(crate) fn last(&self) -> Picture {
        Picture::new(self.played.game.view())
    }

    pub(crate) fn table(&self) -> Table<'_, ReplayStep> {
        let cell = |step: &ReplayStep| step.best().map_or(ABSENT.to_owned(), |b| b.0.to_string());
        (Table::of(&self.played.steps).numbered())
            .text("shot", |step| step.shot.to_string())
            .figure("chance %", |step| percent(step.chance()))
            .figure("best %", |step| percent(step.best().map(|best| best.1)))
            .text("at", cell)
    }

    pub(crate) fn caption(&self, index: usize) -> String {
        let step = &self.played.steps[index];
        let shot = format!(
            "Shot {} of {}: {}.",
            index + 1,
            self.played.steps.len(),
            step.shot
        );
        let own = percent(step.chance());
        match step.best() {
            None => format!("{shot} No chances were found for this position."),
            Some((cell, _)) if cell == step.shot.cell() => {
                format!("{shot} Its chance was {own}%, the best on the board.")
            }
            Some((cell, best)) => {
                let best = percent(Some(best));
                format!("{shot} Its chance was {own}%; the best was {best}%, at {cell}.")
            }
        }
    }

    /// How far the shots fell short of the best.
    pub(crate) fn waste(&self) -> Option<String> {
        let shortfall = self.played.shortfall()?;
        let [own, best] = [shortfall.mean_chance, shortfall.mean_best]
            .map(Some)
            .map(percent);
        let hopeless = match shortfall.impossible_shots as u64 {
            0 => String::new(),
            count => format!(" {} had a chance of 0.", counted(count, "shot")),
        };
        Some(format!(
            "On average its shots had a chance of {own}%, and the best cells {best}%.{hopeless}"
        ))
    }

    pub(crate) fn method(&self) -> &'static str {
        match self.played.is_exact() {
            true => {
                "Chances are counted exactly, with every layout that fits as likely as another."
            }
            false => "Chances take every layout that fits as equally likely; some are sampled.",
        }
    }
}
