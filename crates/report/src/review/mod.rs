//! The sentences and tables of a review, which its text, its JSON and its page share.

mod json;
mod text;

use bship_analysis::{Example, Flaw, FlawCost, LayoutKind, Phase, Review, StrategyReview};
use bship_board_view::{Picture, percent};
use bship_core::{Cell, Reveal, Turns, printable};

use crate::benchmark::rules_line;
use crate::figures::{Estimate, counted, decimals_for, fixed, grouped};
use crate::replay::picture_before;
use crate::table::Table;

pub use json::review_json;
pub use text::review_text;

const PHASES: [(Phase, &str); 3] = [
    (Phase::Hunting, "hunting"),
    (Phase::Finishing, "finishing"),
    (Phase::LastShip, "last ship"),
];
const MAX_FLAWS_SHOWN: usize = 4;
/// A flaw that costs fewer shots a game than this is not worth a line.
const MIN_COST_SHOWN: f64 = 0.1;

pub(crate) const PHASES_NOTE: &str = "Finishing: a ship is hit and not yet sunk. Last ship: one is \
    afloat, and not hit. Hunting: the rest. The impossible shots, which could not have hit, are among \
    those misses.";

pub(crate) const COST_NOTE: &str = "A shot's cost is a model's estimate of the shots that it adds to \
    the game, beside the planner's cell in the same position; 1 is a shot thrown away.";

/// The label and the sentence of advice for each strategy that was asked about.
pub fn review_advice(review: &Review) -> impl Iterator<Item = (&str, String)> {
    let report = ReviewReport::of(review);
    let subjects = report.subjects().iter();
    subjects.map(move |strategy| (strategy.strategy.as_str(), report.advice(strategy)))
}

/// Puts a review into words.
#[derive(Clone, Copy)]
pub(crate) struct ReviewReport<'a> {
    pub(crate) review: &'a Review,
}

impl<'a> ReviewReport<'a> {
    pub(crate) fn of(review: &'a Review) -> ReviewReport<'a> {
        ReviewReport { review }
    }

    /// The strategies that were asked about.
    pub(crate) fn subjects(self) -> &'a [StrategyReview] {
        &self.review.strategies[..self.review.asked]
    }

    /// The strategy that they are compared with.
    fn baseline(self) -> Option<&'a StrategyReview> {
        self.review
            .against
            .map(|index| &self.review.strategies[index])
    }

    fn baseline_name(self) -> String {
        self.baseline()
            .map(|baseline| printable(&baseline.strategy))
            .unwrap_or_default()
    }

    /// Whether this reviews the log of one game that a person played, and not a run.
    pub(crate) fn is_log(self) -> bool {
        self.review.balance.is_some()
    }

    /// A mean count for a table. In a single game it is a whole number.
    fn count_cell(self, mean: f64) -> String {
        fixed(mean, if self.is_log() { 0 } else { 2 })
    }

    /// A mean count of shots for a sentence.
    fn shots_phrase(self, mean: f64) -> String {
        if self.is_log() {
            counted(mean as u64, "shot")
        } else {
            format!("{mean:.1} shots a game")
        }
    }

    /// The advice for each subject, and for a log its balance of luck and mistakes.
    pub(crate) fn opening(self) -> impl Iterator<Item = String> {
        let advice = self
            .subjects()
            .iter()
            .map(move |strategy| self.advice(strategy));
        advice.chain(self.review.balance.map(|balance| balance.to_string()))
    }

    /// The one change that would save the strategy the most shots.
    fn advice(self, strategy: &StrategyReview) -> String {
        let (name, fires) = if self.is_log() {
            ("You".to_owned(), "you fired")
        } else {
            (printable(&strategy.strategy), "it fires")
        };

        let forfeits_cost_most = strategy
            .advice
            .is_none_or(|found| found.cost < strategy.forfeit_shots);
        if strategy.forfeits > 0 && forfeits_cost_most {
            return format!(
                "{name} should first stop forfeiting: it forfeits {} of {}, which adds {} shots to its mean.",
                grouped(strategy.forfeits),
                counted(strategy.games, "game"),
                fixed(strategy.forfeit_shots, 2)
            );
        }

        let Some(found) = strategy.advice else {
            return self.no_flaw_sentence(strategy);
        };
        let (remedy, place) = found.flaw.words(&self.review.rules);
        if found.flaw == Flaw::Impossible {
            let shots = self.shots_phrase(strategy.impossible_shots);
            return format!("{name} should {remedy}: {fires} {shots} {place}.");
        }
        format!(
            "{name} should {remedy}: {fires} {} {place}, at a cost of about {:.1} shots.",
            self.shots_phrase(found.shots),
            found.cost
        )
    }

    fn no_flaw_sentence(self, strategy: &StrategyReview) -> String {
        if self.is_log() {
            return "No flaw stands out in your shots.".to_owned();
        }

        let baseline = self.baseline_name();
        let needs = match strategy.gap.map(Estimate::of) {
            None => self.shots_phrase(strategy.shots),
            Some(gap) if gap.value < Some(0.0) => {
                format!(
                    "{} fewer shots than {baseline}",
                    gap.negated().plus_minus(2)
                )
            }
            Some(gap) => format!("{} more shots than {baseline}", gap.plus_minus(2)),
        };
        let name = printable(&strategy.strategy);
        format!("{name} has no flaw that stands out, and needs {needs}.")
    }

    /// The games that were reviewed, and the rules.
    pub(crate) fn description(self) -> Vec<String> {
        let rules = rules_line(&self.review.rules);
        if self.is_log() {
            return vec![rules];
        }

        let strategies = &self.review.strategies;
        let games = strategies[0].games;
        let mut coverage = if games < self.review.games_in_run {
            format!(
                "The figures cover the first {} of the run's {}; --games asks for more.",
                grouped(games),
                counted(self.review.games_in_run, "game")
            )
        } else {
            format!("The figures cover the run's {}.", counted(games, "game"))
        };

        let costed = strategies
            .iter()
            .map(|row| row.costed_games)
            .max()
            .unwrap_or(0);
        if costed < games {
            coverage += &format!(
                " The costs, flaws and example shots come from only the first {}.",
                grouped(costed)
            );
        }
        vec![coverage, rules]
    }

    pub(crate) fn warnings(self) -> impl Iterator<Item = String> {
        self.review
            .warnings
            .iter()
            .map(|warning| format!("Note: {warning}."))
    }

    pub(crate) fn misses_title(self) -> &'static str {
        if self.is_log() {
            "Misses by phase"
        } else {
            "Misses by phase, in a mean game"
        }
    }

    fn has_forfeits(self) -> bool {
        self.review.strategies.iter().any(|row| row.forfeits > 0)
    }

    pub(crate) fn misses_table(self) -> Table<'a, StrategyReview> {
        let mut table = Table::of(&self.review.strategies)
            .label("strategy", |row| &row.strategy)
            .figure("shots", |row| self.count_cell(row.shots))
            .key_figure();
        for (phase, name) in PHASES {
            table = table.figure(name, |row| self.count_cell(row.misses[phase as usize]));
        }
        table
            .figure_if(self.has_forfeits(), "forfeits", |row| {
                self.count_cell(row.forfeit_shots)
            })
            .figure("impossible", |row| self.count_cell(row.impossible_shots))
    }

    /// The title and the rows of the table of gaps, if any strategy has a gap to the baseline.
    pub(crate) fn gaps(self) -> Option<(String, Vec<&'a StrategyReview>)> {
        let strategies = self.review.strategies.iter();
        let rows: Vec<&StrategyReview> = strategies.filter(|row| row.gap.is_some()).collect();
        if rows.is_empty() {
            return None;
        }

        let title = format!(
            "Shots more than {} on the same layouts: the phases add up to the gap",
            self.baseline_name()
        );
        Some((title, rows))
    }

    pub(crate) fn gaps_table<'t>(
        self,
        rows: &'t [&'a StrategyReview],
    ) -> Table<'t, &'a StrategyReview> {
        let baseline = self.baseline();
        let mut table = Table::of(rows)
            .label("strategy", |row| &row.strategy)
            .figure("gap", |row| {
                row.gap
                    .map(|gap| Estimate::of(gap).plus_minus(2))
                    .unwrap_or_default()
            })
            .key_figure();
        for (phase, name) in PHASES {
            let phase = phase as usize;
            table = table.figure(name, |row| {
                fixed(
                    baseline.map(|baseline| row.misses[phase] - baseline.misses[phase]),
                    2,
                )
            });
        }
        table.figure_if(self.has_forfeits(), "forfeits", |row| {
            fixed(
                baseline.map(|baseline| row.forfeit_shots - baseline.forfeit_shots),
                2,
            )
        })
    }

    /// The strategy's costliest flaws, if any is worth showing.
    pub(crate) fn flaws_table(self, strategy: &'a StrategyReview) -> Option<Table<'a, FlawCost>> {
        let costliest = strategy.flaws.iter().take(MAX_FLAWS_SHOWN);
        let shown = costliest
            .filter(|found| found.cost >= MIN_COST_SHOWN)
            .count();
        if shown == 0 {
            return None;
        }

        let decimals = if self.is_log() { 0 } else { 1 };
        let table = Table::of(&strategy.flaws[..shown])
            .figure("cost", |found| fixed(found.cost, 1))
            .figure("shots", |found| fixed(found.shots, decimals))
            .text("fired", |found| {
                let (_, place) = found.flaw.words(&self.review.rules);
                place.to_owned()
            });
        Some(table)
    }

    /// Describes a costly shot, and names a better one.
    pub(crate) fn caption(self, example: &Example) -> String {
        let which = if self.is_log() {
            format!("Shot {}", example.number)
        } else {
            format!("Game {}, shot {}", example.game, example.number)
        };
        let (_, place) = example.flaw.words(&self.review.rules);
        format!(
            "{which} cost {:.1} shots: {} was fired {place}. Better was {}.",
            example.cost,
            cell_with_chance(example, example.shot.cell()),
            cell_with_chance(example, example.better)
        )
    }

    /// Says how the costs were found, and what could not be worked out.
    pub(crate) fn method(self) -> Vec<String> {
        let rules = &self.review.rules;
        let mut notes = vec![format!("{COST_NOTE} A shot may count under several flaws.")];

        if !self.review.is_uniform {
            notes.push(
                "The costs take all layouts as equally likely, which this run's were not, so no \
                 advice is given on where ships tend to lie."
                    .to_owned(),
            );
        }
        if rules.turns() == Turns::Salvo {
            notes.push(
                "A cost is rougher in a salvo, since it overlooks the salvo's other shots."
                    .to_owned(),
            );
            if self.is_log() {
                notes.push("The log's salvos are taken to be as large as at the start.".to_owned());
            }
        }
        if self.is_log() && matches!(rules.reveal(), Reveal::Nothing | Reveal::Sunk) {
            notes.push(
                "The answers may not tell which ship was hit, so the phases go by one layout that \
                 fits them."
                    .to_owned(),
            );
        }

        let strategies = &self.review.strategies;
        let undecided = strategies
            .iter()
            .map(|row| row.undecided_shots)
            .fold(0.0, f64::max);
        if undecided > 0.0 {
            notes.push(format!(
                "For up to {} misses a game it was too hard to tell whether they could have hit; \
                 they are not counted as impossible.",
                fixed(undecided, decimals_for([undecided]))
            ));
        }
        let uncosted = strategies
            .iter()
            .map(|row| row.uncosted_shots)
            .fold(0.0, f64::max);
        if uncosted > 0.0 {
            notes.push(format!(
                "Up to {uncosted:.2} shots a game have no cost, since too many hits were open for \
                 the model."
            ));
        }
        notes
    }
}

/// The board before a costly shot.
pub(crate) fn example_picture(example: &Example) -> Picture {
    picture_before(&example.before, example.shot, example.chances.as_ref())
}

/// A cell with its chance of a hit where that is known, as in `B4 (25%)`.
fn cell_with_chance(example: &Example, cell: Cell) -> String {
    match &example.chances {
        Some(chances) if example.before.is_unshot(cell) => {
            format!("{cell} ({}%)", percent(chances.at(cell)))
        }
        _ => cell.to_string(),
    }
}

/// Compares the gap on each kind of layout with the gap on the rest, which `kinds` lists next.
pub(crate) fn layout_kind_sentences(strategy: &StrategyReview) -> impl Iterator<Item = String> {
    strategy.kinds.chunks_exact(2).map(|pair| {
        let (kind, gap) = pair[0];
        let (_, gap_elsewhere) = pair[1];
        let condition = match kind {
            LayoutKind::Touching | LayoutKind::Apart => "two ships lie side by side",
            LayoutKind::Outside | LayoutKind::Inside => "most ships reach the border",
        };
        format!(
            "The gap is {} shots where {condition} ({}), and {} elsewhere.",
            Estimate::of(gap).plus_minus(2),
            counted(gap.games, "game"),
            Estimate::of(gap_elsewhere).plus_minus(2)
        )
    })
}

/// Introduces one of the layouts on which the gap was widest.
pub(crate) fn layout_title(game: u64, [shots, baseline_shots]: [u16; 2]) -> String {
    format!("Game {game}, {shots} shots against {baseline_shots}:")
}
