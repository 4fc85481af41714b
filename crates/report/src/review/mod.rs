//! The sentences and tables of a review, which its text, its JSON and its page share.

mod json;
mod text;

use bship_analysis::{Example, Habit, LayoutKind, Phase, Review, StrategyReview};
use bship_board_view::{Picture, percent};
use bship_core::{Cell, Reveal, printable};
use bship_stats::Difference;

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

        let advice = strategy.study.advice;
        let gain = advice.and_then(|habit| habit.gain).map(|gain| gain.value);
        let forfeits_cost_most = gain.is_none_or(|gain| gain < strategy.forfeit_shots);
        if strategy.forfeits > 0 && forfeits_cost_most {
            return format!(
                "{name} should first stop forfeiting: it forfeits {} of {}, which adds {} shots to its mean.",
                grouped(strategy.forfeits),
                counted(strategy.games, "game"),
                fixed(strategy.forfeit_shots, 2)
            );
        }

        let Some(habit) = advice else {
            return self.no_flaw_sentence(strategy);
        };
        let mut sentence = format!(
            "{name} should {}: {fires} {} {}",
            habit.flaw.remedy(&self.review.rules),
            self.shots_phrase(habit.shots),
            habit.flaw.place()
        );
        sentence += &match (gain, habit.cost) {
            (Some(gain), _) => format!(
                ", seen in {} of {}. That change saves about {gain:.1} shots a game.",
                grouped(habit.games),
                counted(strategy.study.games, "game")
            ),
            (None, Some(cost)) => format!(", at a cost of about {cost:.1} shots."),
            (None, None) => ".".to_owned(),
        };
        if let Some(recipe) = habit.flaw.recipe() {
            sentence += &format!(" {recipe}");
        }
        if let Some(second) = strategy.study.second_advice
            && let Some(gain) = second.gain
        {
            let remedy = second.flaw.remedy(&self.review.rules);
            sentence += &format!(
                " It should also {remedy}, which saves about {:.1}.",
                gain.value
            );
        }
        if let Some(largest) = strategy.study.habits.first()
            && largest.flaw.needs_counting()
            && largest.flaw != habit.flaw
            && let Some(gain) = largest.gain
        {
            let remedy = largest.flaw.remedy(&self.review.rules);
            sentence += &format!(
                " A larger step, to {remedy}, saves about {:.1}.",
                gain.value
            );
        }
        sentence
    }

    fn no_flaw_sentence(self, strategy: &StrategyReview) -> String {
        if self.is_log() {
            return "No flaw stands out in your shots.".to_owned();
        }

        let baseline = self.baseline_name();
        let needs = match strategy.best_gap().map(Estimate::of) {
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
        let studied = strategies[0].study.games;
        if studied < games {
            coverage += &format!(" The habits come from the first {}.", grouped(studied));
        }
        if costed < games && costed > 0 {
            coverage += &format!(
                " The costs and example shots come from only the first {}.",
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

    /// Whether the luck has been taken out.
    fn has_luck(self) -> bool {
        self.review.strategies[0].adjusted_shots.is_some()
    }

    fn has_forfeits(self) -> bool {
        self.review.strategies.iter().any(|row| row.forfeits > 0)
    }

    pub(crate) fn misses_table(self) -> Table<'a, StrategyReview> {
        let mut table = Table::of(&self.review.strategies)
            .label("strategy", |row| &row.strategy)
            .figure_if(self.has_luck(), "adjusted", |row| {
                fixed(row.adjusted_shots, 2)
            })
            .key_figure()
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
            "Shots more than {} on the same layouts: the phases add up to the plain gap",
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
            .figure_if(self.has_luck(), "adjusted gap", |row| {
                with_interval(row.adjusted_gap)
            })
            .key_figure()
            .figure("plain gap", |row| with_interval(row.gap))
            .key_figure();
        for (phase, name) in PHASES {
            table = table.figure(name, |row| {
                with_interval(row.phase_gaps.map(|gaps| gaps[phase as usize]))
            });
        }
        table.figure_if(self.has_forfeits(), "forfeits", |row| {
            fixed(
                baseline.map(|baseline| row.forfeit_shots - baseline.forfeit_shots),
                2,
            )
        })
    }

    /// The strategy's habits, if it has any. Those that nothing was measured for are no flaws to speak of.
    pub(crate) fn habits_table(self, strategy: &'a StrategyReview) -> Option<Table<'a, Habit>> {
        let habits = &strategy.study.habits;
        let measured = habits
            .iter()
            .take_while(|habit| habit.gain.is_some() || self.is_log());
        let habits = &habits[..measured.count()];
        if habits.is_empty() {
            return None;
        }

        let is_run = !self.is_log();
        let gain = |habit: &Habit| {
            let (low, high) = habit.gain.map(|gain| gain.range()).unzip();
            Estimate::new(habit.gain.map(|gain| gain.value), low, high).plus_minus(1)
        };
        let table = Table::of(habits)
            .figure_if(is_run, "a fix saves", gain)
            .figure_if(!is_run && strategy.cost.is_some(), "cost", |habit| {
                fixed(habit.cost, 1)
            })
            .figure("shots", |habit| fixed(habit.shots, usize::from(is_run)))
            .figure_if(is_run, "games", |habit| grouped(habit.games))
            .text("fired", |habit| habit.flaw.place().to_owned());
        Some(table)
    }

    /// Describes a shot that shows a flaw, and names a better one with the reason.
    pub(crate) fn caption(self, example: &Example) -> String {
        let mut which = if self.is_log() {
            format!("Shot {}", example.number)
        } else {
            format!("Game {}, shot {}", example.game, example.number)
        };
        if let Some(cost) = example.cost {
            which += &format!(" cost {cost:.2} shots");
        }
        format!(
            "{which}: {} was fired {}. Better was {}, which {}.",
            cell_with_chance(example, example.shot.cell()),
            example.flaw.place(),
            cell_with_chance(example, example.better),
            example.reason
        )
    }

    /// Says how the gains were measured, and whether the luck is out.
    fn gain_notes(self) -> Vec<String> {
        let mut notes = Vec::new();
        let stand_ins = self.subjects().iter().filter_map(|strategy| {
            let shots = strategy.study.stand_in_shots?;
            Some(format!(
                "{shots:.1} shots for {}",
                printable(&strategy.strategy)
            ))
        });
        let stand_ins: Vec<String> = stand_ins.collect();
        if !stand_ins.is_empty() {
            notes.push(format!(
                "What a fix saves is measured on a stand-in that is learnt from the strategy's shots, and \
                 played with that habit and without it. The savings do not add up. The stand-in needs {}.",
                stand_ins.join(", and ")
            ));
        }
        if !self.is_log() && !self.has_luck() {
            let note = "The luck could not be taken out, which needs each layout's chance and a whole match.";
            notes.push(note.to_owned());
        }
        notes
    }

    /// Says how the figures were found, and what could not be worked out.
    pub(crate) fn method(self) -> Vec<String> {
        let rules = &self.review.rules;
        let mut notes = self.gain_notes();
        notes.push(match &self.review.no_costs {
            Some(reason) => reason.to_string(),
            None => COST_NOTE.to_owned(),
        });
        if !self.review.is_uniform {
            let note =
                "The example shots take all layouts as equally likely, which this run's were not.";
            notes.push(note.to_owned());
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

fn with_interval(gap: Option<Difference>) -> String {
    gap.map(|gap| Estimate::of(gap).plus_minus(2))
        .unwrap_or_default()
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
