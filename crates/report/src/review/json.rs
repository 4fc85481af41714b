//! A review as the document that `--json` prints.

use bship_analysis::{Example, FlawCost, LayoutKind, Review, StrategyReview};
use bship_core::{Keyword, Ship, Shot};
use bship_stats::Difference;
use serde_json::{Value, json};

use super::Said;

const PHASES: [&str; 3] = ["hunting", "finishing", "last_ship"];

/// `docs/review.md` lists the keys.
pub fn review_json(review: &Review) -> String {
    let said = Said(review);
    let document = json!({
        "against": said.other().map(|other| &other.strategy),
        "games_in_run": review.games_in_run,
        "strategies": Vec::from_iter(review.strategies.iter().map(|it| strategy(said, it))),
        "notes": Vec::from_iter(said.warnings().chain(said.method())),
    });
    format!("{document:#}\n")
}

fn strategy(said: Said<'_>, of: &StrategyReview) -> Value {
    let by_phase = |misses: [f64; 3]| Value::from_iter(PHASES.into_iter().zip(misses));
    let with_phases = |mut gap: Value, other: &StrategyReview| {
        gap["misses"] = by_phase([0, 1, 2].map(|it| of.misses[it] - other.misses[it]));
        gap["forfeit_shots"] = (of.forfeit_shots - other.forfeit_shots).into();
        gap
    };
    let flaw =
        |it: &FlawCost| json!({ "flaw": it.flaw.keyword(), "shots": it.shots, "cost": it.cost });
    let kind = |&(kind, gap): &(LayoutKind, Difference)| {
        let name = match kind {
            LayoutKind::Touching => "touching",
            LayoutKind::Apart => "apart",
            LayoutKind::Outside => "outside",
            LayoutKind::Inside => "inside",
        };
        (name, difference(gap))
    };
    let layouts = of.layouts.iter().map(|(game, layout, [own, other])| {
        let ships = Vec::from_iter(layout.ships().iter().map(Ship::to_string));
        json!({ "game": game, "layout": ships, "shots": own, "against_shots": other })
    });
    let mut strategy = json!({
        "strategy": of.strategy,
        "advice": said.advice(of),
        "flaw": of.advice.map(|found| found.flaw.keyword()),
        "games": of.games,
        "mean": of.shots,
        "misses": by_phase(of.misses),
        "forfeits": of.forfeits,
        "forfeit_shots": of.forfeit_shots,
        "impossible_shots": of.impossible_shots,
        "undecided_shots": of.undecided_shots,
        "gap": of.gap.zip(said.other()).map(|(gap, other)| with_phases(difference(gap), other)),
        "gap_by_layout": Value::from_iter(of.kinds.iter().map(kind)),
        "layouts": Vec::from_iter(layouts),
        "costed_games": of.costed_games,
        "cost": of.cost,
        "flaws": Vec::from_iter(of.flaws.iter().map(flaw)),
        "examples": Vec::from_iter(of.examples.iter().map(example)),
    });
    if let Some(balance) = said.0.balance {
        strategy["finished"] = balance.is_over.into();
        strategy["par"] = balance.par.into();
        strategy["mistakes"] = balance.mistakes.into();
        strategy["luck"] = balance.luck.into();
    }
    strategy
}

fn difference(gap: Difference) -> Value {
    let (low, high) = gap.interval.map(|it| (it.low, it.high)).unzip();
    json!({ "games": gap.games, "mean": gap.mean, "ci_low": low, "ci_high": high })
}

fn example(of: &Example) -> Value {
    let (own, board) = (of.shot.cell(), bship_board_view::Picture::new(&of.before));
    let chance = |cell| {
        (of.chances.as_ref()).map(|it| {
            if of.before.is_unshot(cell) {
                it.at(cell)
            } else {
                0.0
            }
        })
    };
    let signs = Vec::from_iter(
        board
            .board()
            .cells()
            .map(|cell| board.square(cell).mark.sign()),
    );
    json!({
        "game": of.game,
        "shot": of.number,
        "cell": own.to_string(),
        "chance": chance(own),
        "better": of.better.to_string(),
        "better_chance": chance(of.better),
        "cost": of.cost,
        "phase": PHASES[of.phase as usize],
        "flaw": of.flaw.keyword(),
        "before": Vec::from_iter(of.before.history().iter().map(Shot::to_string)),
        "board": Vec::from_iter(signs.chunks(board.board().columns()).map(String::from_iter)),
    })
}
