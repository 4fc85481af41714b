//! What a person can learn from a game that is over.

use bship_analysis::{Cost, ReplayStep, Reviewer};
use bship_board_view::{Picture, percent};
use bship_core::{Catalog, Cell, Error, Game, Result, Rng, Streams};
use bship_interactive::Battle;
use bship_solver::Chances;
use serde_json::{Value, json};

const COSTLIEST_SHOWN: usize = 5;
/// A mistake that costs fewer shots than this is not shown.
const MIN_COST_SHOWN: f64 = 0.05;
/// The planner's games are limited to this, divided by the board's cells times the ships.
const PLANNER_BUDGET: usize = 10_000;
const MAX_PLANNER_GAMES: usize = 20;
const BOARD_NAME: &str = "The board before the shot, with the percent chance of a hit on each cell";

pub(crate) fn review(catalog: &Catalog, battle: &Battle<'_>, seed: u64) -> Result<Value> {
    let Some(game) = battle.revealed() else {
        return Err(Error::input("the game is not over"));
    };
    let replay = battle.replay();
    let (shots, balance) = Reviewer::new(game.view().rules(), catalog)?.game(&replay, 1);

    let mut mistakes: Vec<(usize, &Cost)> = Vec::new();
    for (index, shot) in shots.iter().enumerate() {
        if let Some(cost) = &shot.cost
            && cost.shots >= MIN_COST_SHOWN
        {
            mistakes.push((index, cost));
        }
    }
    mistakes.sort_by(|(_, a), (_, b)| b.shots.total_cmp(&a.shots));
    let costliest: Vec<Value> = mistakes
        .iter()
        .take(COSTLIEST_SHOWN)
        .map(|&(index, cost)| describe_mistake(index + 1, &replay.steps[index], cost))
        .collect();

    Ok(json!({
        "shots": balance.shots,
        "isSunk": balance.is_over,
        "par": balance.par,
        "mistakes": balance.mistakes,
        "luck": balance.luck,
        "planner": planner_shots(catalog, game.clone(), seed)?,
        "costliest": costliest,
    }))
}

fn describe_mistake(number: usize, step: &ReplayStep, cost: &Cost) -> Value {
    let view = &step.before;
    let mut picture = Picture::new(view)
        .with_chosen(step.shot.cell())
        .with_better(Some(cost.better));
    if let Some(chances) = Chances::of(view, &mut Rng::seeded(0)) {
        picture = picture.with_heat(|cell| chances.at(cell));
    }

    let fired = name_with_chance(&picture, step.shot.cell());
    let better = name_with_chance(&picture, cost.better);
    let (remedy, place) = match cost.flaws.first() {
        Some(flaw) => flaw.words(view.rules()),
        None => Default::default(),
    };
    json!({
        "board": picture.html(BOARD_NAME),
        "title": format!("Shot {number} cost about {:.1} shots", cost.shots),
        "story": format!("You fired at {fired}, {place}. Better was {better}."),
        "remedy": remedy,
    })
}

fn name_with_chance(picture: &Picture, cell: Cell) -> String {
    match picture.square(cell).chance {
        Some(chance) => format!("{cell} ({}%)", percent(chance)),
        None => cell.to_string(),
    }
}

/// The shots that the planner needs for this game's fleet, in games with different random streams.
fn planner_shots(catalog: &Catalog, mut game: Game, seed: u64) -> Result<Vec<usize>> {
    let rules = game.view().rules().clone();
    let fleet = *game.layout();
    let planner = catalog.choose("planner")?.prepare(&rules)?;
    let affordable = PLANNER_BUDGET / (rules.board().area() * rules.fleet().len());
    let streams = Streams::new(seed, &["play", "planner"]);

    let mut shots = Vec::new();
    for number in 1..=affordable.clamp(1, MAX_PLANNER_GAMES) as u64 {
        game.start(&fleet);
        planner
            .play_solo(&mut game, streams.game(number))
            .map_err(|fault| Error::failed(format!("the planner {fault}")))?;
        shots.push(game.view().history().len());
    }
    Ok(shots)
}
