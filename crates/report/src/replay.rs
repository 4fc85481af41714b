//! One recorded solo game, shown shot by shot with each shot's chance, cost and luck.

use bship_analysis::{Balance, NoCosts, Replay, ReplayStep, Reviewer, ShotReview};
use bship_board_view::Picture;
use bship_core::{Catalog, Cell, Result, Rules, Shot, Streams, Turns, View, printable};
use bship_run::{Controls, GameRecord, Progress, Stage};
use bship_solver::Chances;

use crate::figures::{ABSENT, counted, fixed};
use crate::printout::{Printout, Style};
use crate::review::COST_NOTE;
use crate::table::Table;

/// A shot that costs at least this many shots is called wasted.
const WASTED_COST: f64 = 0.25;

/// A recorded game that the referee has checked.
pub struct SoloReplay {
    pub(crate) title: String,
    pub(crate) played: Replay,
    /// One for each of the steps in `played`.
    reviews: Vec<ShotReview>,
    balance: Balance,
    no_costs: Option<NoCosts>,
    /// The cell of the shot that forfeited the game.
    refused: Option<Cell>,
}

/// The cell of an illegal shot, from a record's `reason`, such as "shot B9 twice".
///
/// This reads the stored format, not a message. A record of format 1 lists only the shots that
/// were answered, so `reason` is the one place where `records.jsonl` keeps the refused cell.
pub(crate) fn refused_cell(reason: &str) -> Option<Cell> {
    let cell = reason.strip_prefix("shot ")?.split([' ', ',']).next()?;
    cell.parse().ok()
}

/// The board before a shot, with the shot's cell marked.
pub(crate) fn picture_before(before: &View, shot: Shot, chances: Option<&Chances>) -> Picture {
    let picture = Picture::new(before).with_chosen(shot.cell());
    match chances {
        Some(chances) => picture.with_heat(|cell| chances.at(cell)),
        None => picture,
    }
}

/// A row of the table of shots.
type ShotRow<'a> = (&'a ReplayStep, &'a ShotReview);

fn percent(chance: impl Into<Option<f64>>) -> String {
    fixed(chance.into().map(|chance| chance * 100.0), 1)
}

fn title(record: &GameRecord, shots: usize) -> String {
    let label = printable(&record.strategy);
    let number = record.game;
    let shots = counted(shots as u64, "shot");
    let Some(cause) = &record.forfeit else {
        return format!("{label} sank the fleet of game {number} in {shots}.");
    };

    let why = if record.reason.is_empty() {
        printable(cause)
    } else {
        format!("it {}", printable(&record.reason))
    };
    format!("{label} forfeited game {number} after {shots}: {why}.")
}

impl SoloReplay {
    /// Checks a record, and works out each shot's chances, cost and luck. That takes far longer
    /// than the game did.
    pub fn new(
        rules: &Rules,
        record: &GameRecord,
        catalog: &Catalog,
        controls: Controls<'_>,
    ) -> Result<SoloReplay> {
        let mut played = Replay::of_record(rules, record)?;
        let reviewer = Reviewer::for_one_game(rules, catalog, controls)?;
        let mut rng = Streams::new(0, &["replay"]).game(record.game);
        played.find_chances(&mut rng, controls)?;
        controls.report(Progress::begun(Stage::Reviewing))?;
        let (reviews, balance) = reviewer.game(&played, record.game);

        Ok(SoloReplay {
            title: title(record, played.steps.len()),
            played,
            reviews,
            balance,
            no_costs: reviewer.no_costs(),
            refused: refused_cell(&record.reason),
        })
    }

    /// The board before each shot, as lines for a terminal.
    pub fn frames(&self, colour: bool) -> impl Iterator<Item = String> {
        (0..self.played.steps.len()).map(move |index| {
            let picture = self.picture(index);
            format!(
                "{}\n\n{}\n{}\n{}\n",
                self.title,
                picture.draw(colour),
                self.caption(index),
                picture.legend(colour)
            )
        })
    }

    /// Every shot with its chance, then the final board with the hidden fleet.
    pub fn transcript(&self, colour: bool) -> String {
        let mut out = Printout::new(colour);
        out.table(&self.table(&self.rows()));

        let fleet = self.played.game.layout();
        let last = self.final_picture().with_fleet(fleet.ships());
        out.text += &format!("\n{}{}\n", last.draw(colour), last.legend(colour));

        out.heading(&self.title);
        out.prose(Style::Plain, &format!("The fleet was {fleet}."));
        for line in self.summary() {
            out.prose(Style::Plain, &line);
        }
        out.prose(Style::Faint, &self.method());
        out.text
    }

    /// The board before the shot of this index, with the better cell that its caption names.
    pub(crate) fn picture(&self, index: usize) -> Picture {
        let step = &self.played.steps[index];
        let better = self.reviews[index].better().map(|better| better.cell);
        picture_before(&step.before, step.shot, step.chances.as_ref()).with_better(better)
    }

    /// Says which shots count as wasted.
    pub(crate) fn wasted_shot(&self) -> String {
        match self.no_costs {
            Some(_) => "which could not have hit".to_owned(),
            None => format!("which cost {WASTED_COST} shots or more"),
        }
    }

    /// The board after the last shot, with a refused shot marked.
    pub(crate) fn final_picture(&self) -> Picture {
        let picture = Picture::new(self.played.game.view());
        match self.refused {
            Some(cell) => picture.with_chosen(cell),
            None => picture,
        }
    }

    pub(crate) fn has_salvos(&self) -> bool {
        self.played.game.view().rules().turns() == Turns::Salvo
    }

    /// Which salvo a shot is in, from 1. The shots of one salvo have the same answers before them.
    fn salvo_number(&self, step: &ReplayStep) -> usize {
        let answers = |step: &ReplayStep| step.before.history().len();
        let salvos = self.played.steps.chunk_by(|a, b| answers(a) == answers(b));
        salvos
            .filter(|salvo| answers(&salvo[0]) <= answers(step))
            .count()
    }

    /// The indices of the wasted shots.
    pub(crate) fn wasted(&self) -> Vec<usize> {
        (0..self.reviews.len())
            .filter(|&index| is_wasted(&self.reviews[index]))
            .collect()
    }

    pub(crate) fn rows(&self) -> Vec<ShotRow<'_>> {
        self.played.steps.iter().zip(&self.reviews).collect()
    }

    pub(crate) fn table<'a>(&self, rows: &'a [ShotRow<'a>]) -> Table<'a, ShotRow<'a>> {
        Table::of(rows)
            .numbered()
            .figure_if(self.has_salvos(), "salvo", |(step, _)| {
                self.salvo_number(step).to_string()
            })
            .text("shot", |(step, _)| step.shot.to_string())
            .figure("chance %", |(step, _)| percent(step.chance()))
            .figure("best %", |(step, _)| {
                percent(step.best().map(|(_, chance)| chance))
            })
            .key_figure()
            .text("better", |(_, review)| match review.better() {
                Some(better) => better.cell.to_string(),
                None => ABSENT.to_owned(),
            })
            .figure_if(self.no_costs.is_none(), "cost", |(_, review)| {
                fixed(review.cost, 2)
            })
            .figure("luck", |(_, review)| fixed(review.luck, 2))
    }

    /// Describes the shot of this index: its answer and chance, any better cell, its cost and its luck.
    pub(crate) fn caption(&self, index: usize) -> String {
        let step = &self.played.steps[index];
        let review = &self.reviews[index];
        let mut caption = format!("Shot {} of {}", index + 1, self.played.steps.len());
        if self.has_salvos() {
            caption += &format!(", in salvo {}", self.salvo_number(step));
        }
        caption += &format!(": {}. ", step.shot);

        let is_likeliest = step
            .best()
            .is_some_and(|(cell, _)| cell == step.shot.cell());
        caption += &match step.chance() {
            None => "The hit chances could not be computed for this position. ".to_owned(),
            own if is_likeliest => format!(
                "Its chance was {}%, the highest on the board. ",
                percent(own)
            ),
            own => format!("Its chance was {}%. ", percent(own)),
        };
        if let Some(better) = review.better() {
            caption += &format!("Better was {}", better.cell);
            if let Some(chances) = &step.chances {
                caption += &format!(" ({}%)", percent(chances.at(better.cell)));
            }
            caption += &format!(", which {}. ", better.reason);
        }

        let luck = fixed(review.luck, 2);
        match self.no_costs {
            Some(_) => format!("{caption}Luck {luck}."),
            None => format!("{caption}Cost {}, luck {luck}.", fixed(review.cost, 2)),
        }
    }

    /// The sentences that sum the game up.
    pub(crate) fn summary(&self) -> Vec<String> {
        let mut lines = Vec::new();
        lines.extend(self.shortfall_sentence());
        lines.push(self.balance.clause("Its") + ".");
        lines
    }

    /// Says how far the shots' chances fell short of the best.
    fn shortfall_sentence(&self) -> Option<String> {
        let shortfall = self.played.shortfall()?;
        let mut text = format!(
            "On average its shots had a chance of {}%, and the best cells {}%.",
            percent(shortfall.mean_chance),
            percent(shortfall.mean_best)
        );
        if shortfall.impossible_shots > 0 {
            let shots = counted(shortfall.impossible_shots as u64, "shot");
            text += &format!(" {shots} had a chance of 0.");
        }
        Some(text)
    }

    /// Explains the chances, the cost and the luck.
    pub(crate) fn method(&self) -> String {
        let chances = if self.played.is_exact() {
            "Chances are counted exactly, taking every layout that fits as equally likely."
        } else {
            "Chances take every layout that fits as equally likely; some are sampled."
        };
        let costs = self
            .no_costs
            .as_ref()
            .map_or(COST_NOTE.to_owned(), NoCosts::to_string);
        format!(
            "{chances} The better cell is the planner's. {costs} A shot's luck is the number of \
             shots that its result added by chance, so good luck is negative."
        )
    }
}

/// A shot with no cost counts as wasted if it could not have hit.
fn is_wasted(review: &ShotReview) -> bool {
    match review.cost {
        Some(cost) => cost >= WASTED_COST,
        None => review.is_impossible == Some(true),
    }
}
