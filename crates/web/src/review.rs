//! What a person can learn from a game that is over.

use bship_analysis::{Cost, ReplayStep, Reviewer};
use bship_board_view::{Picture, percent};
use bship_core::{Catalog, Error, Game, Result, Rng, Streams};
use bship_interactive::Battle;
use bship_solver::Chances;
use serde_json::{Value, json};

const COSTLIEST_SHOWN: usize = 5;
/// A cheaper shot is not worth a look.
const MIN_COST_SHOWN: f64 = 0.05;
/// The planner plays this many games ÷ (the board's cells × the ships), within limits.
const WORK_FOR_THE_PLANNER: usize = 10_000;
const MAX_PLANNER_GAMES: usize = 20;

pub(crate) fn review(catalog: &Catalog, battle: &Battle<'_>, seed: u64) -> Result<Value> {
    let game = (battle.revealed()).ok_or_else(|| Error::input("the game is not over"))?;
    let replay = battle.replay();
    let (shots, balance) = Reviewer::new(game.view().rules(), catalog)?.game(&replay, 1);
    let costs =
        (shots.iter().enumerate()).filter_map(|(index, it)| Some((index, it.cost.as_ref()?)));
    let mut costs = Vec::from_iter(costs.filter(|it| it.1.shots >= MIN_COST_SHOWN));
    costs.sort_by(|a, b| b.1.shots.total_cmp(&a.1.shots));
    let costliest = (costs.iter().take(COSTLIEST_SHOWN))
        .map(|&(index, cost)| costly_shot(index + 1, &replay.steps[index], cost));
    Ok(json!({
        "shots": balance.shots,
        "isSunk": balance.is_over,
        "par": balance.par,
        "mistakes": balance.mistakes,
        "luck": balance.luck,
        "planner": planners_games(catalog, game.clone(), seed)?,
        "costliest": Vec::from_iter(costliest),
    }))
}

fn costly_shot(number: usize, step: &ReplayStep, cost: &Cost) -> Value {
    let (view, own, better) = (&step.before, step.shot.cell(), cost.better);
    let mut picture = Picture::new(view)
        .with_chosen(own)
        .with_better(Some(better));
    if let Some(chances) = Chances::of(view, &mut Rng::seeded(0)) {
        picture = picture.with_heat(|cell| chances.at(cell));
    }
    let named = |cell| match picture.square(cell).chance {
        Some(chance) => format!("{cell} ({}%)", percent(chance)),
        None => cell.to_string(),
    };
    let (remedy, place) = cost
        .flaws
        .first()
        .map(|it| it.words(view.rules()))
        .unwrap_or_default();
    json!({
        "board": picture.html("The board before the shot, with the percent chance of a hit on each cell"),
        "title": format!("Shot {number} cost about {:.1} shots", cost.shots),
        "story": format!("You fired at {}, {place}. Better was {}.", named(own), named(better)),
        "remedy": remedy,
    })
}

/// The shots that the planner needs for this game's fleet, with different luck each time.
fn planners_games(catalog: &Catalog, mut game: Game, seed: u64) -> Result<Vec<usize>> {
    let (rules, fleet) = (game.view().rules().clone(), *game.layout());
    let planner = catalog.choose("planner")?.prepare(&rules)?;
    let games = WORK_FOR_THE_PLANNER / (rules.board().area() * rules.fleet().len());
    let streams = Streams::new(seed, &["play", "planner"]);
    let play = |number| {
        game.start(&fleet);
        (planner.play_solo(&mut game, streams.game(number)))
            .map_err(|fault| Error::failed(format!("the planner {fault}")))?;
        Ok(game.view().history().len())
    };
    (1..=games.clamp(1, MAX_PLANNER_GAMES) as u64)
        .map(play)
        .collect()
}
