//! What is said of a review, and its lines for a terminal.

mod json;

use bship_analysis::{Example, Flaw, FlawCost, LayoutKind, Phase, Review, StrategyReview};
use bship_board_view::Picture;
use bship_core::{Layout, Reveal, Turns, printable};

use crate::benchmark::rules_line;
use crate::figures::{Estimate, counted, fixed, grouped};
use crate::table::Table;
use crate::terminal::{ALARM, BOLD, FAINT, PLAIN, Printout};
pub use json::review_json;

const PHASES: [(Phase, &str); 3] = [
    (Phase::Hunting, "hunting"),
    (Phase::Finishing, "finishing"),
    (Phase::LastShip, "last ship"),
];
const FLAWS_SHOWN: usize = 4;
/// A flaw that costs less in a game is not worth a line.
const MIN_COST_SHOWN: f64 = 0.1;

/// A review as lines. With `colour` false there is no escape code.
pub fn review_text(review: &Review, colour: bool) -> String {
    let (said, mut out) = (Said(review), Printout::new(colour));
    said.opening().for_each(|line| out.prose(BOLD, &line));
    out.paragraph(FAINT, said.setting());
    out.paragraph(ALARM, said.warnings());
    out.paragraph(BOLD, [said.misses_title()]);
    out.table(&said.misses());
    out.prose(FAINT, PHASES_NOTE);
    if let Some((title, rows)) = said.gaps() {
        out.paragraph(BOLD, [title]);
        out.table(&said.gaps_table(&rows));
    }
    for strategy in said.asked() {
        let name = printable(&strategy.strategy);
        let of = if review.balance.is_some() {
            String::new()
        } else {
            format!(" of {name}")
        };
        if let Some(table) = said.flaws(strategy) {
            out.paragraph(BOLD, [format!("Costliest flaws{of}")]);
            out.table(&table);
        }
        if !strategy.layouts.is_empty() {
            out.paragraph(BOLD, [format!("Costliest layouts{of}")]);
            said.layouts(strategy)
                .for_each(|line| out.prose(PLAIN, &line));
        }
        out.paragraph(
            BOLD,
            strategy
                .examples
                .first()
                .map(|_| format!("Costliest shots{of}")),
        );
        for example in &strategy.examples {
            out.paragraph(PLAIN, [said.caption(example)]);
            let board = picture(example);
            out.text += &format!("{}{}\n", board.draw(colour), board.legend(colour));
        }
    }
    out.paragraph(FAINT, said.method());
    out.text
}

/// The sentence of advice for each strategy that was asked about.
pub fn review_advice(review: &Review) -> impl Iterator<Item = (&str, String)> {
    (Said(review).asked().iter()).map(|it| (&it.strategy[..], Said(review).advice(it)))
}

pub(crate) const PHASES_NOTE: &str = "Finishing: a ship is hit and not yet sunk. Last ship: one is \
    afloat, and not hit. Hunting: the rest. The impossible shots, which could not have hit, are among \
    those misses.";

/// The board before a costly shot.
pub(crate) fn picture(example: &Example) -> Picture {
    crate::replay::picture(&example.before, example.shot, example.chances.as_ref())
}

/// The wording of one review.
#[derive(Clone, Copy)]
pub(crate) struct Said<'a>(pub(crate) &'a Review);

impl<'a> Said<'a> {
    pub(crate) fn asked(self) -> &'a [StrategyReview] {
        &self.0.strategies[..self.0.asked]
    }

    fn other(self) -> Option<&'a StrategyReview> {
        self.0.against.map(|index| &self.0.strategies[index])
    }

    fn other_name(self) -> String {
        self.other()
            .map(|it| printable(&it.strategy))
            .unwrap_or_default()
    }

    fn is_log(self) -> bool {
        self.0.balance.is_some()
    }

    /// One game's counts are whole.
    fn count(self, mean: f64) -> String {
        fixed(mean, if self.is_log() { 0 } else { 2 })
    }

    pub(crate) fn opening(self) -> impl Iterator<Item = String> {
        let advice = self.asked().iter().map(move |it| self.advice(it));
        advice.chain(self.0.balance.map(|balance| balance.to_string()))
    }

    fn advice(self, of: &StrategyReview) -> String {
        let name = if self.is_log() {
            "You".to_owned()
        } else {
            printable(&of.strategy)
        };
        let shots = |mean: f64| match self.is_log() {
            true => counted(mean as u64, "shot"),
            false => format!("{mean:.1} shots a game"),
        };
        if of.forfeits > 0 && of.advice.is_none_or(|found| found.cost < of.forfeit_shots) {
            let (forfeits, games) = (grouped(of.forfeits), counted(of.games, "game"));
            let cost = fixed(of.forfeit_shots, 2);
            return format!(
                "{name} should first stop forfeiting: it forfeits {forfeits} of {games}, which adds {cost} shots to its mean."
            );
        }
        let Some(FlawCost {
            flaw,
            shots: count,
            cost,
        }) = of.advice
        else {
            return match of.gap.map(Estimate::of) {
                _ if self.is_log() => "No flaw stands out in your shots.".to_owned(),
                None => format!(
                    "{name} has no flaw that stands out, and needs {}.",
                    shots(of.shots)
                ),
                Some(gap) => {
                    let (gap, side) = if gap.value < Some(0.0) {
                        (gap.negated(), "fewer")
                    } else {
                        (gap, "more")
                    };
                    format!(
                        "{name} has no flaw that stands out, and needs {} {side} shots than {}.",
                        gap.plus_minus(2),
                        self.other_name()
                    )
                }
            };
        };
        let (remedy, place) = flaw.words(&self.0.rules);
        let fires = if self.is_log() {
            "you fired"
        } else {
            "it fires"
        };
        match flaw {
            Flaw::Impossible => format!(
                "{name} should {remedy}: {fires} {} {place}.",
                shots(of.impossible_shots)
            ),
            _ => format!(
                "{name} should {remedy}: {fires} {} {place}, at a cost of about {cost:.1} shots.",
                shots(count)
            ),
        }
    }

    pub(crate) fn setting(self) -> Vec<String> {
        let all = &self.0.strategies;
        let (games, in_run) = (all[0].games, self.0.games_in_run);
        let costed = all.iter().map(|it| it.costed_games).max().unwrap_or(0);
        let covered = match games < in_run {
            true => format!(
                "The figures cover the first {} of the run's {}; --games asks for more.",
                grouped(games),
                counted(in_run, "game")
            ),
            false => format!("The figures cover the run's {}.", counted(games, "game")),
        };
        let costs = (costed < games).then(|| {
            format!(
                " The costs, flaws and example shots come from only the first {}.",
                grouped(costed)
            )
        });
        let covered = (!self.is_log()).then(|| covered + &costs.unwrap_or_default());
        covered
            .into_iter()
            .chain([rules_line(&self.0.rules)])
            .collect()
    }

    pub(crate) fn warnings(self) -> impl Iterator<Item = String> {
        (self.0.warnings.iter()).map(|warning| format!("Note: {warning}."))
    }

    pub(crate) fn misses_title(self) -> &'static str {
        if self.is_log() {
            "Misses by phase"
        } else {
            "Misses by phase, in a mean game"
        }
    }

    pub(crate) fn misses(self) -> Table<'a, StrategyReview> {
        let table = Table::of(&self.0.strategies).label("strategy", |it| &it.strategy);
        let table = table.figure("shots", |it| self.count(it.shots)).deciding();
        (self.with_phases(table, |it, part| self.count(part(it))))
            .figure("impossible", |it| self.count(it.impossible_shots))
    }

    /// Adds a column for each part of the shots that differs between strategies.
    fn with_phases<'t, Row>(
        self,
        mut table: Table<'t, Row>,
        cell: impl Fn(&'t Row, &dyn Fn(&StrategyReview) -> f64) -> String,
    ) -> Table<'t, Row> {
        for (phase, name) in PHASES {
            table = table.figure(name, |row| cell(row, &|it| it.misses[phase as usize]));
        }
        match self.0.strategies.iter().any(|it| it.forfeits > 0) {
            true => table.figure("forfeits", |row| cell(row, &|it| it.forfeit_shots)),
            false => table,
        }
    }

    /// A title, and the strategies that have a gap.
    pub(crate) fn gaps(self) -> Option<(String, Vec<&'a StrategyReview>)> {
        let rows = Vec::from_iter(self.0.strategies.iter().filter(|it| it.gap.is_some()));
        let title = format!(
            "Shots more than {} on the same layouts: the phases add up to the gap",
            self.other_name()
        );
        (!rows.is_empty()).then_some((title, rows))
    }

    pub(crate) fn gaps_table<'t>(
        self,
        rows: &'t [&'a StrategyReview],
    ) -> Table<'t, &'a StrategyReview> {
        let table = Table::of(rows).label("strategy", |it| &it.strategy);
        let table = table.figure("gap", |it| {
            it.gap
                .map(|gap| Estimate::of(gap).plus_minus(2))
                .unwrap_or_default()
        });
        self.with_phases(table.deciding(), |it, part| {
            fixed(self.other().map(|other| part(it) - part(other)), 2)
        })
    }

    pub(crate) fn flaws(self, of: &'a StrategyReview) -> Option<Table<'a, FlawCost>> {
        let shown = (of.flaws.iter().take(FLAWS_SHOWN)).filter(|it| it.cost >= MIN_COST_SHOWN);
        let table = Table::of(&of.flaws[..shown.count()])
            .figure("cost", |it| fixed(it.cost, 1))
            .figure("shots", |it| fixed(it.shots, usize::from(!self.is_log())))
            .text("fired", |it| it.flaw.words(&self.0.rules).1.to_owned());
        (!table.rows.is_empty()).then_some(table)
    }

    /// The gap on each kind of layout, and then the games where it was widest.
    pub(crate) fn layouts(self, of: &'a StrategyReview) -> impl Iterator<Item = String> {
        self.kinds(of).chain(
            of.layouts
                .iter()
                .map(move |it| format!("{} {}", self.widest(it), it.1)),
        )
    }

    pub(crate) fn kinds(self, of: &'a StrategyReview) -> impl Iterator<Item = String> {
        of.kinds.chunks_exact(2).map(|pair| {
            let [one, other] = [pair[0].1, pair[1].1].map(|gap| Estimate::of(gap).plus_minus(2));
            let kind = match pair[0].0 {
                LayoutKind::Touching | LayoutKind::Apart => "two ships lie side by side",
                LayoutKind::Outside | LayoutKind::Inside => "most ships reach the border",
            };
            format!(
                "The gap is {one} shots where {kind} ({}), and {other} elsewhere.",
                counted(pair[0].1.games, "game")
            )
        })
    }

    pub(crate) fn widest(self, &(game, _, [own, other]): &(u64, Layout, [u16; 2])) -> String {
        format!("Game {game}, {own} shots against {other}:")
    }

    pub(crate) fn caption(self, example: &Example) -> String {
        let Example {
            game,
            number,
            shot,
            better,
            cost,
            ..
        } = example;
        let chance = |cell| {
            let chance = example
                .chances
                .as_ref()
                .filter(|_| example.before.is_unshot(cell));
            chance
                .map(|it| format!(" ({}%)", bship_board_view::percent(it.at(cell))))
                .unwrap_or_default()
        };
        let which = if self.is_log() {
            "Shot".to_owned()
        } else {
            format!("Game {game}, shot")
        };
        let (own, place) = (shot.cell(), example.flaw.words(&self.0.rules).1);
        format!(
            "{which} {number} cost {cost:.1} shots: {own}{} was fired {place}. Better was {better}{}.",
            chance(own),
            chance(*better)
        )
    }

    /// How the costs were found, and what could not be had.
    pub(crate) fn method(self) -> Vec<String> {
        let (rules, all) = (&self.0.rules, &self.0.strategies);
        let most = |of: fn(&StrategyReview) -> f64| all.iter().map(of).fold(0.0, f64::max);
        let (undecided, uncosted) = (most(|it| it.undecided_shots), most(|it| it.uncosted_shots));
        let notes = [
            (true, format!("{COST_NOTE} A shot may count under several flaws.")),
            (!self.0.is_uniform, "The costs take all layouts as equally likely, which this run's were not, so no advice is given on where ships tend to lie.".to_owned()),
            (rules.turns() == Turns::Salvo, "A cost is rougher in a salvo, since it overlooks the salvo's other shots.".to_owned()),
            (self.is_log() && rules.turns() == Turns::Salvo, "The log's salvos are taken to be as large as at the start.".to_owned()),
            (self.is_log() && matches!(rules.reveal(), Reveal::Nothing | Reveal::Sunk), "The answers may not tell which ship was hit, so the phases go by one layout that fits them.".to_owned()),
            (undecided > 0.0, format!("For up to {} misses a game it was too hard to tell whether they could have hit; they are not counted as impossible.", fixed(undecided, crate::figures::decimals_for([undecided])))),
            (uncosted > 0.0, format!("Up to {uncosted:.2} shots a game have no cost, since too many hits were open for the model.")),
        ];
        notes
            .into_iter()
            .filter_map(|(is_due, note)| is_due.then_some(note))
            .collect()
    }
}

pub(crate) const COST_NOTE: &str = "A shot's cost is a model's estimate of the shots that it adds to \
    the game, beside the planner's cell in the same position; 1 is a shot thrown away.";
