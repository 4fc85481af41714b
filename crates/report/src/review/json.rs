//! A review as the document that `--json` prints.

use bship_analysis::{Example, Habit, LayoutKind, Review, StrategyReview};
use bship_board_view::Picture;
use bship_core::{Cell, Keyword, Layout, Ship, Shot};
use bship_stats::Difference;
use serde_json::{Value, json};

use super::ReviewReport;

/// The keys of the phases, in the order of `Phase`.
const PHASE_KEYS: [&str; 3] = ["hunting", "finishing", "last_ship"];

/// The review as JSON, with a line end. `docs/review.md` lists the keys.
pub fn review_json(review: &Review) -> String {
    let report = ReviewReport::of(review);
    let strategies: Vec<Value> = review
        .strategies
        .iter()
        .map(|strategy| strategy_json(report, strategy))
        .collect();
    let notes: Vec<String> = report.warnings().chain(report.method()).collect();

    let document = json!({
        "against": report.baseline().map(|baseline| &baseline.strategy),
        "games_in_run": review.games_in_run,
        "strategies": strategies,
        "notes": notes,
    });
    format!("{document:#}\n")
}

fn strategy_json(report: ReviewReport<'_>, strategy: &StrategyReview) -> Value {
    let gap_by_layout: Value = strategy
        .kinds
        .iter()
        .map(|&(kind, gap)| (layout_kind_key(kind), difference_json(gap)))
        .collect();

    let mut document = json!({
        "strategy": strategy.strategy,
        "advice": report.advice(strategy),
        "flaw": strategy.study.advice.map(|habit| habit.flaw.keyword()),
        "gain": strategy.study.advice.and_then(|habit| habit.gain).map(|gain| gain.value),
        "games": strategy.games,
        "mean": strategy.shots,
        "adjusted_mean": strategy.adjusted_shots,
        "misses": by_phase(strategy.misses),
        "forfeits": strategy.forfeits,
        "forfeit_shots": strategy.forfeit_shots,
        "impossible_shots": strategy.impossible_shots,
        "undecided_shots": strategy.undecided_shots,
        "gap": gap_json(report, strategy),
        "gap_by_layout": gap_by_layout,
        "layouts": strategy.layouts.iter().map(layout_json).collect::<Value>(),
        "costed_games": strategy.costed_games,
        "cost": strategy.cost.map(|cost| cost.value),
        "studied_games": strategy.study.games,
        "stand_in_mean": strategy.study.stand_in_shots,
        "flaws": strategy.study.habits.iter().map(flaw_json).collect::<Value>(),
        "examples": strategy.examples.iter().map(example_json).collect::<Value>(),
    });
    if let Some(balance) = report.review.balance {
        document["finished"] = balance.is_over.into();
        document["par"] = balance.par.into();
        document["mistakes"] = balance.mistakes.into();
        document["luck"] = balance.luck.into();
    }
    document
}

fn by_phase(misses: [f64; 3]) -> Value {
    PHASE_KEYS.into_iter().zip(misses).collect()
}

/// The strategy's extra shots over the baseline, and the parts that they are made of.
fn gap_json(report: ReviewReport<'_>, strategy: &StrategyReview) -> Option<Value> {
    let baseline = report.baseline()?;
    let mut gap = difference_json(strategy.gap?);
    gap["misses"] =
        by_phase([0, 1, 2].map(|phase| strategy.misses[phase] - baseline.misses[phase]));
    gap["forfeit_shots"] = (strategy.forfeit_shots - baseline.forfeit_shots).into();

    let adjusted = strategy.adjusted_gap;
    let interval = adjusted.and_then(|gap| gap.interval);
    gap["adjusted_mean"] = adjusted.and_then(|gap| gap.mean).into();
    gap["adjusted_low"] = interval.map(|interval| interval.low).into();
    gap["adjusted_high"] = interval.map(|interval| interval.high).into();
    gap["phases"] = PHASE_KEYS
        .into_iter()
        .zip(strategy.phase_gaps?.map(difference_json))
        .collect();
    Some(gap)
}

fn difference_json(gap: Difference) -> Value {
    let (low, high) = gap
        .interval
        .map(|interval| (interval.low, interval.high))
        .unzip();
    json!({ "games": gap.games, "mean": gap.mean, "ci_low": low, "ci_high": high })
}

fn layout_kind_key(kind: LayoutKind) -> &'static str {
    match kind {
        LayoutKind::Touching => "touching",
        LayoutKind::Apart => "apart",
        LayoutKind::Outside => "outside",
        LayoutKind::Inside => "inside",
    }
}

fn layout_json((game, layout, [shots, baseline_shots]): &(u64, Layout, [u16; 2])) -> Value {
    let ships: Vec<String> = layout.ships().iter().map(Ship::to_string).collect();
    json!({ "game": game, "layout": ships, "shots": shots, "against_shots": baseline_shots })
}

fn flaw_json(habit: &Habit) -> Value {
    let (low, high) = habit.gain.map(|gain| gain.range()).unzip();
    json!({
        "flaw": habit.flaw.keyword(),
        "shots": habit.shots,
        "games": habit.games,
        "cost": habit.cost,
        "gain": habit.gain.map(|gain| gain.value),
        "gain_low": low,
        "gain_high": high,
    })
}

fn example_json(example: &Example) -> Value {
    let cell = example.shot.cell();
    let history: Vec<String> = example
        .before
        .history()
        .iter()
        .map(Shot::to_string)
        .collect();
    json!({
        "game": example.game,
        "shot": example.number,
        "cell": cell.to_string(),
        "chance": chance_at(example, cell),
        "better": example.better.to_string(),
        "better_chance": chance_at(example, example.better),
        "reason": example.reason.to_string(),
        "cost": example.cost,
        "phase": PHASE_KEYS[example.phase as usize],
        "flaw": example.flaw.keyword(),
        "before": history,
        "board": board_rows(&Picture::new(&example.before)),
    })
}

/// The chance that a shot at this cell hits something new, if the chances are known.
fn chance_at(example: &Example, cell: Cell) -> Option<f64> {
    let chances = example.chances.as_ref()?;
    if example.before.is_unshot(cell) {
        Some(chances.at(cell))
    } else {
        Some(0.0)
    }
}

/// The board as one string for each row, with one character for each cell.
fn board_rows(picture: &Picture) -> Vec<String> {
    let board = picture.board();
    let signs: Vec<char> = board
        .cells()
        .map(|cell| picture.square(cell).mark.sign())
        .collect();
    signs
        .chunks(board.columns())
        .map(|row| row.iter().collect())
        .collect()
}
