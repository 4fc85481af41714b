//! What a person can learn from a game that is over.

use bship_analysis::{Alternative, Flaw, ReplayStep};
use bship_board_view::{Picture, percent};
use bship_core::{Catalog, Cell, Error, Game, Result, Rng, Streams};
use bship_interactive::Battle;
use bship_run::Controls;
use bship_solver::Chances;
use serde_json::{Value, json};

const COSTLIEST_SHOWN: usize = 5;
/// The planner's games are limited to this, divided by the board's cells times the ships.
const PLANNER_BUDGET: usize = 10_000;
const MAX_PLANNER_GAMES: usize = 20;
const BOARD_NAME: &str = "The board before the shot, with the percent chance of a hit on each cell";

pub(crate) fn review(catalog: &Catalog, battle: &Battle<'_>, seed: u64) -> Result<Value> {
    let Some(game) = battle.revealed() else {
        return Err(Error::input("the game is not over"));
    };
    let (replay, shots, balance) = battle.reviewed_shots(Controls::unattended())?;

    let mut mistakes = Vec::new();
    for (index, (step, shot)) in replay.steps.iter().zip(&shots).enumerate() {
        if let Some(better) = shot.better()
            && let Some(&flaw) = better.flaws.first()
        {
            mistakes.push(Mistake {
                number: index + 1,
                step,
                flaw,
                better,
                cost: shot.cost,
            });
        }
    }
    mistakes.sort_by(|one, other| other.severity().total_cmp(&one.severity()));
    let costliest: Vec<Value> = mistakes
        .iter()
        .take(COSTLIEST_SHOWN)
        .map(Mistake::describe)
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

struct Mistake<'a> {
    number: usize,
    step: &'a ReplayStep,
    flaw: Flaw,
    better: &'a Alternative,
    cost: Option<f64>,
}

impl Mistake<'_> {
    fn severity(&self) -> f64 {
        self.cost.unwrap_or(self.better.extra_chance)
    }

    fn describe(&self) -> Value {
        let view = &self.step.before;
        let cell = self.step.shot.cell();
        let mut picture = Picture::new(view)
            .with_chosen(cell)
            .with_better(Some(self.better.cell));
        if let Some(chances) = Chances::of(view, &mut Rng::seeded(0)) {
            picture = picture.with_heat(|cell| chances.at(cell));
        }

        let fired = name_with_chance(&picture, cell);
        let better = name_with_chance(&picture, self.better.cell);
        let place = self.flaw.place();
        let reason = self.better.reason;
        let title = match self.cost {
            Some(cost) => format!("Shot {} cost about {cost:.1} shots", self.number),
            None => format!("Shot {}", self.number),
        };
        json!({
            "board": picture.html(BOARD_NAME),
            "title": title,
            "story": format!("You fired at {fired}, {place}. Better was {better}, which {reason}."),
            "remedy": self.flaw.remedy(view.rules()),
        })
    }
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
