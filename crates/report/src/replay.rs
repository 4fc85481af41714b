//! What is said of one recorded game, shot by shot.

use bship_analysis::{Balance, ReplayStep, Reviewer, ShotReview};
use bship_board_view::Picture;
use bship_core::{Catalog, Cell, Result, Rules, Shot, Streams, Turns, View, printable};
use bship_run::Record;
use bship_solver::Chances;

use crate::figures::{ABSENT, counted, fixed};
use crate::review::COST_NOTE;
use crate::table::Table;
use crate::terminal::{BOLD, FAINT, PLAIN, Printout};

/// A shot that costs so many shots or more is called wasted.
pub(crate) const WASTED_COST: f64 = 0.25;

/// A recorded game that the referee has checked.
pub struct SoloReplay {
    pub(crate) title: String,
    pub(crate) played: bship_analysis::Replay,
    /// One for each step.
    reviews: Vec<ShotReview>,
    balance: Balance,
    /// The cell of the shot that forfeited the game.
    refused: Option<Cell>,
}

/// The cell that the referee names in a forfeit's reason, as in "shot B9 twice".
pub(crate) fn refused_cell(reason: &str) -> Option<Cell> {
    let cell = reason.strip_prefix("shot ")?.split([' ', ',']).next()?;
    cell.parse().ok()
}

/// The board before a shot.
pub(crate) fn picture(before: &View, shot: Shot, chances: Option<&Chances>) -> Picture {
    let picture = Picture::new(before).with_chosen(shot.cell());
    match chances {
        Some(chances) => picture.with_heat(|cell| chances.at(cell)),
        None => picture,
    }
}

type Row<'a> = (&'a ReplayStep, &'a ShotReview);

fn percent(chance: Option<f64>) -> String {
    fixed(chance.map(|chance| chance * 100.0), 1)
}

impl SoloReplay {
    /// Checks a record and works out each shot's chances, cost and luck, which takes far longer.
    pub fn new(rules: &Rules, record: &Record, catalog: &Catalog) -> Result<SoloReplay> {
        let mut played = bship_analysis::Replay::of_record(rules, record)?;
        let (label, number) = (printable(&record.strategy), record.game);
        let shots = counted(played.steps.len() as u64, "shot");
        let title = match &record.forfeit {
            None => format!("{label} sank the fleet of game {number} in {shots}."),
            Some(_) if !record.reason.is_empty() => format!(
                "{label} forfeited game {number} after {shots}: it {}.",
                printable(&record.reason)
            ),
            Some(cause) => format!(
                "{label} forfeited game {number} after {shots}: {}.",
                printable(cause)
            ),
        };
        played.find_chances(&mut Streams::new(0, &["replay"]).game(number));
        let (reviews, balance) = Reviewer::new(rules, catalog)?.game(&played, number);
        Ok(SoloReplay {
            title,
            played,
            reviews,
            balance,
            refused: refused_cell(&record.reason),
        })
    }

    /// The board before each shot, as lines for a terminal.
    pub fn frames(&self, colour: bool) -> impl Iterator<Item = String> {
        self.played
            .steps
            .iter()
            .enumerate()
            .map(move |(index, step)| {
                let before = picture(&step.before, step.shot, step.chances.as_ref());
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
        out.table(&self.table(&self.rows()));
        let fleet = self.played.game.layout();
        let last = self.last().with_fleet(fleet.ships());
        out.text += &format!("\n{}{}\n", last.draw(colour), last.legend(colour));
        out.paragraph(BOLD, [&self.title]);
        out.prose(PLAIN, &format!("The fleet was {fleet}."));
        self.summary().for_each(|line| out.prose(PLAIN, &line));
        out.prose(FAINT, &self.method());
        out.text
    }

    pub(crate) fn last(&self) -> Picture {
        let picture = Picture::new(self.played.game.view());
        self.refused.into_iter().fold(picture, Picture::with_chosen)
    }

    pub(crate) fn has_salvos(&self) -> bool {
        self.played.game.view().rules().turns() == Turns::Salvo
    }

    /// Which salvo a shot is in, from 1. The shots of a salvo have heard the same answers.
    fn salvo(&self, step: &ReplayStep) -> usize {
        let heard = |it: &ReplayStep| it.before.history().len();
        let salvos = self.played.steps.chunk_by(|a, b| heard(a) == heard(b));
        salvos.filter(|it| heard(&it[0]) <= heard(step)).count()
    }

    /// The indices of the wasted shots.
    pub(crate) fn wasted(&self) -> Vec<usize> {
        let is_wasted = |it: &ShotReview| match &it.cost {
            Some(cost) => cost.shots >= WASTED_COST,
            None => it.is_impossible == Some(true),
        };
        Vec::from_iter((0..self.reviews.len()).filter(|&index| is_wasted(&self.reviews[index])))
    }

    pub(crate) fn rows(&self) -> Vec<Row<'_>> {
        self.played.steps.iter().zip(&self.reviews).collect()
    }

    pub(crate) fn table<'a>(&self, rows: &'a [Row<'a>]) -> Table<'a, Row<'a>> {
        let cell = |(step, _): &Row<'_>| step.best().map_or(ABSENT.to_owned(), |b| b.0.to_string());
        (Table::of(rows).numbered())
            .figure_if(self.has_salvos(), "salvo", |(step, _)| {
                self.salvo(step).to_string()
            })
            .text("shot", |(step, _)| step.shot.to_string())
            .figure("chance %", |(step, _)| percent(step.chance()))
            .figure("best %", |(step, _)| {
                percent(step.best().map(|best| best.1))
            })
            .deciding()
            .text("at", cell)
            .figure("cost", |(_, it)| {
                fixed(it.cost.as_ref().map(|cost| cost.shots), 2)
            })
            .figure("luck", |(_, it)| fixed(it.luck, 2))
    }

    pub(crate) fn caption(&self, index: usize) -> String {
        let ShotReview { cost, luck, .. } = &self.reviews[index];
        let cost = match cost {
            Some(cost) if cost.shots >= 0.005 => {
                format!("Cost {:.2} beside {}", cost.shots, cost.better)
            }
            cost => format!("Cost {}", fixed(cost.as_ref().map(|cost| cost.shots), 2)),
        };
        format!(
            "{} {cost}, luck {}.",
            self.chance_caption(index),
            fixed(*luck, 2)
        )
    }

    fn chance_caption(&self, index: usize) -> String {
        let step = &self.played.steps[index];
        let salvo = (self.has_salvos()).then(|| format!(", in salvo {}", self.salvo(step)));
        let shot = format!(
            "Shot {} of {}{}: {}.",
            index + 1,
            self.played.steps.len(),
            salvo.unwrap_or_default(),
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

    pub(crate) fn summary(&self) -> impl Iterator<Item = String> {
        self.waste()
            .into_iter()
            .chain([self.balance.clause("Its") + "."])
    }

    /// How far the shots fell short of the best.
    fn waste(&self) -> Option<String> {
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

    pub(crate) fn method(&self) -> String {
        let chances = match self.played.is_exact() {
            true => {
                "Chances are counted exactly, with every layout that fits as likely as another."
            }
            false => "Chances take every layout that fits as equally likely; some are sampled.",
        };
        format!(
            "{chances} {COST_NOTE} Its luck is the shots that its answer added by chance: good luck is below 0."
        )
    }
}
