//! Advice for a game at a real table, whose answers the person passes on.

use bship_analysis::{no_layout_fits, view_after};
use bship_board_view::Picture;
use bship_core::{
    Catalog, Cell, Error, Fault, Hiding, Keyword, Layout, LoggedShot, Outcome, Player, Result, Rng,
    Role, Rules, Shot, ShotLog, Streams, View, answer, parse_shot_log, ships_through,
};
use bship_solver::{
    AMPLE_BUDGET, Counter, Counts, Cpu, Habit, NoLayout, Position, Weigher, Weights,
};

/// A placer's habit is fitted to fleets of so many ships in all.
const SHIPS_FOR_A_HABIT: usize = 250_000;

/// How the chances are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// All layouts are counted.
    Exact,
    /// Some are drawn.
    MonteCarlo,
}

impl Keyword for Method {
    const KIND: &str = "method";
    const ALL: &[(Self, &str)] = &[(Self::Exact, "exact"), (Self::MonteCarlo, "monte-carlo")];
}

/// Keeps one player's shots, and takes none that cannot be true. A call that fails changes nothing.
pub struct Adviser {
    planner: Player,
    weigher: Weigher,
    method: Option<Method>,
    may_sweep: bool,
    habit: Option<Habit>,
    view: View,
    advised: Option<Cell>,
}

/// What follows from the shots so far.
pub struct Advice {
    /// The board, with the chances and the advised shot.
    pub picture: Picture,
    /// The chance of a ship on each cell, in reading order.
    pub chances: Vec<f64>,
    /// Unless the layouts were sampled.
    pub counts: Option<Counts>,
    /// Whether they were sampled only because there are too many to count.
    pub are_too_many: bool,
    /// The unshot cells that have a chance, the likeliest first and then in reading order.
    pub ranking: Vec<(Cell, f64)>,
    /// The planner's shot, unless the fleet is sunk.
    pub planned: Option<Cell>,
}

impl Adviser {
    /// The layouts to draw, unless the person asks for another number.
    pub const SAMPLES: u64 = 100_000;

    /// Before the first shot. With no method, it counts where it can and samples elsewhere.
    pub fn new(
        catalog: &Catalog,
        rules: &Rules,
        method: Option<Method>,
        samples: u64,
    ) -> Result<Adviser> {
        let (budget, samples) = match method {
            None => (AMPLE_BUDGET, samples),
            Some(Method::Exact) => (AMPLE_BUDGET, 1),
            Some(Method::MonteCarlo) => (0, samples),
        };
        Ok(Adviser {
            planner: catalog.choose("planner")?.prepare(rules)?,
            weigher: Weigher::new(Cpu::detect(), budget, samples as usize),
            method,
            may_sweep: budget > 0,
            habit: None,
            view: view_after(rules, &[]),
            advised: None,
        })
    }

    /// Counts only what takes a small part of a second, and little memory.
    #[must_use]
    pub fn in_a_hurry(mut self) -> Adviser {
        self.weigher.budget /= 20;
        self.may_sweep = false;
        self
    }

    /// Takes the opponent to hide fleets as this placer does.
    pub fn assume_placer(&mut self, catalog: &Catalog, placer: &str) -> Result<()> {
        let (choice, rules) = (catalog.choose_as(Role::Placer, placer)?, self.view.rules());
        if choice.label() == Hiding::Uniform.keyword() {
            return Ok(());
        }
        let (placer, mut rng) = (choice.prepare_placer(rules)?, rng());
        let fleets = (0..SHIPS_FOR_A_HABIT / rules.fleet().len()).map(|_| placer.place(&mut rng));
        let fleets = Fault::catch(|| Vec::from_iter(fleets));
        self.assume_fleets(&fleets.map_err(|fault| Error::failed(format!("the placer {fault}")))?)
    }

    /// Takes the opponent to hide fleets like these.
    pub fn assume_fleets(&mut self, fleets: &[Layout]) -> Result<()> {
        if self.method == Some(Method::Exact) {
            return Err(Error::input(
                "a habit's chances are sampled; leave out --method exact or --placement",
            ));
        }
        let habit = Habit::fit(self.view.rules(), fleets);
        self.planner = bship_strategies::planner_against(habit.clone());
        self.habit = Some(habit);
        Ok(())
    }

    /// The shots so far.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The shots so far, as a log's lines.
    pub fn log(&self) -> String {
        (self.view.history().iter().map(|shot| format!("{shot}\n"))).collect()
    }

    /// Takes a log's shots in place of all others.
    pub fn load(&mut self, shots: &[LoggedShot]) -> Result<Advice> {
        let view = view_after(self.view.rules(), shots);
        (self.turn_to(view)?).ok_or_else(|| no_layout_fits(self.view.rules(), shots))
    }

    /// Takes one more line of a log. An answer with no cell is that of the advised shot.
    pub fn tell(&mut self, line: &str) -> Result<(ShotLog, Advice)> {
        let read = |line: &str| parse_shot_log(self.view.rules(), line);
        let at_advised = || read(&format!("{} {line}", self.advised?)).ok();
        let log = read(line).or_else(|fault| at_advised().ok_or(fault));
        let log = log.map_err(|fault| Error::input(fault.problem))?;
        let [LoggedShot { shot, .. }] = log.shots[..] else {
            return Err(Error::input("give one shot and its answer, as in B2 miss"));
        };
        let advice = self.turn_to(self.view.after(shot)?)?.ok_or_else(|| {
            Error::input(format!(
                "'{shot}' fits no layout with the answers so far; check it, or undo a wrong one"
            ))
        })?;
        Ok((log, advice))
    }

    /// Takes the last shot back.
    pub fn undo(&mut self) -> Result<(Shot, Advice)> {
        let none = || Error::input("there is no shot to take back");
        let (&last, earlier) = self.view.history().split_last().ok_or_else(none)?;
        let logged = (1..)
            .zip(earlier)
            .map(|(line, &shot)| LoggedShot { line, shot });
        Ok((last, self.load(&Vec::from_iter(logged))?))
    }

    /// Each way in which the rules may word a hit or a sinking at the cell. Not all need be true.
    pub fn wordings(&self, cell: Cell, outcome: Outcome) -> Vec<Shot> {
        let (rules, mut shots) = (self.view.rules(), Vec::new());
        let (open_hits, afloat) = (self.view.unexplained_hits(), self.view.ships_afloat());
        let is_struck = |other| other == cell || open_hits.contains(other);
        for (index, &length) in rules.fleet().iter().enumerate() {
            for ship in ships_through(rules.board(), length, cell) {
                let shot = answer(rules.reveal(), index, ship, cell, outcome == Outcome::Sunk);
                let fits =
                    afloat.contains(&length) && (!shot.is_sunk() || ship.cells().all(is_struck));
                if shot.outcome() == outcome && fits && !shots.contains(&shot) {
                    shots.push(shot);
                }
            }
        }
        shots
    }

    /// Each cell's chance, with the counts if it has them. `None` if no layout was found.
    fn chances(&self, position: &Position) -> Result<Option<(Vec<f64>, Option<Counts>)>> {
        let (rules, samples) = (position.rules(), self.weigher.samples);
        // Shots that a habit rules out show that the opponent does not have it.
        let habit = self.habit.as_ref();
        if let Some(chances) =
            habit.and_then(|it| it.sampled_chances(position, samples, &mut rng()))
        {
            let cells = rules
                .board()
                .cells()
                .zip(chances.cells(rules.board().area()));
            let settled = |(cell, chance): (Cell, f32)| match position.hits().contains(cell) {
                true => 1.0,
                false => f64::from(chance).min(1.0),
            };
            return Ok(Some((cells.map(settled).collect(), None)));
        }
        let mut counter = Counter::new(rules);
        let weights = match self.may_sweep {
            true => self.weigher.weigh_or_sweep(position, &mut rng()),
            false => self.weigher.weigh(&mut counter, position, &mut rng()),
        };
        match weights {
            Ok(Weights::Sampled(_)) | Err(NoLayout::NotFound)
                if self.method == Some(Method::Exact) =>
            {
                Err(Error::input(
                    "there are too many layouts to count in this position; give --method monte-carlo",
                ))
            }
            weights => Ok(weights
                .ok()
                .map(|it| (it.cell_chances(), it.counts().cloned()))),
        }
    }

    /// `None` if no layout was found.
    fn turn_to(&mut self, view: View) -> Result<Option<Advice>> {
        let board = view.rules().board();
        let Some((chances, counts)) = self.chances(&Position::of(&view))? else {
            return Ok(None);
        };
        let mut ranking: Vec<_> = (board.cells().zip(chances.iter().copied()))
            .filter(|&(cell, chance)| view.is_unshot(cell) && chance > 0.0)
            .collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let plan = |_| self.planner.shooter(rng())?.shoot(&view);
        let planned = (ranking.first().map(plan).transpose())
            .map_err(|fault| Error::failed(format!("the planner {fault}")))?;
        let picture = Picture::new(&view).with_heat(|cell| chances[board.index(cell)]);
        (self.view, self.advised) = (view, planned);
        Ok(Some(Advice {
            picture: planned.into_iter().fold(picture, Picture::with_chosen),
            are_too_many: counts.is_none() && self.method.is_none() && self.habit.is_none(),
            counts,
            chances,
            ranking,
            planned,
        }))
    }
}

/// The same shots always get the same advice.
fn rng() -> Rng {
    Streams::new(0, &["advise"]).game(1)
}
