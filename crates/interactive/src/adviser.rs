//! Advice for a game at a real table, whose answers the person passes on.
//!
//! After each answer the adviser finds every cell's chance of a ship, by counting or sampling the
//! layouts that fit, and asks the planner for a shot. An answer that fits no layout is refused.
//!
//! A salvo is planned whole, from what was known when it began. Its cells have all been called by
//! the time that the first is answered, so the plan stands until the last answer.

use bship_analysis::{no_layout_fits, view_after};
use bship_board_view::Picture;
use bship_core::{
    Catalog, Cell, Error, Fault, Keyword, Layout, LoggedShot, Outcome, Player, RandomPlacement,
    Result, Rng, Role, Rules, Setting, Shot, ShotLog, Streams, View, ViewBuilder, answer, message,
    parse_shot_log, ships_through,
};
use bship_solver::{
    AMPLE_BUDGET, Counter, Counts, Cpu, Habit, NoLayout, Position, Weigher, Weights,
};

use crate::salvos::{self, Salvo, Salvos};

/// The total number of ships in the fleets that are drawn to fit a placer's habit.
const SHIPS_PER_HABIT: usize = 250_000;

/// How the chances are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// All layouts are counted.
    Exact,
    /// Layouts are sampled.
    MonteCarlo,
}

impl Keyword for Method {
    const KIND: &str = "method";
    const ALL: &[(Self, &str)] = &[(Self::Exact, "exact"), (Self::MonteCarlo, "monte-carlo")];
}

/// Keeps one player's shots, and refuses any answer that cannot be true. A call that fails changes
/// nothing.
pub struct Adviser {
    planner: Player,
    weigher: Weigher,
    method: Option<Method>,
    /// Whether the solver may fall back on its sweep, which is exact but needs time and memory.
    may_sweep: bool,
    habit: Option<Habit>,
    view: View,
    salvos: Salvos,
    /// The shot that an answer with no cell is for.
    advised: Option<Cell>,
}

/// What follows from the shots so far.
pub struct Advice {
    /// The board, with the chances and the advised shots.
    pub picture: Picture,
    /// The chance of a ship on each cell, in reading order.
    pub chances: Vec<f64>,
    /// The exact counts of layouts, unless they were sampled.
    pub counts: Option<Counts>,
    /// Whether the layouts were sampled only because there are too many to count.
    pub are_too_many: bool,
    /// The unshot cells that have a chance, the likeliest first and then in reading order.
    pub ranking: Vec<(Cell, f64)>,
    /// The planner's shot, unless the fleet is sunk.
    pub planned: Option<Cell>,
    /// The planner's shots of this turn that have no answer yet, starting with `planned`. There are
    /// several only in a salvo.
    pub turn: Vec<Cell>,
    /// Whether some shots of this salvo have been answered, and others have not.
    pub is_mid_salvo: bool,
}

/// Each cell's chance of a ship in reading order, with the counts behind them if they are exact.
struct CellChances {
    chances: Vec<f64>,
    counts: Option<Counts>,
}

impl Adviser {
    /// The default number of layouts to sample.
    pub const SAMPLES: u64 = 100_000;

    /// An adviser before the first shot. With no `method`, it counts where it can and samples
    /// elsewhere.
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
            salvos: Salvos::starting_at(0, salvos::first_size(rules)),
            advised: None,
        })
    }

    /// Counts only the positions that take a fraction of a second and little memory.
    #[must_use]
    pub fn with_small_budget(mut self) -> Adviser {
        self.weigher.budget /= 20;
        self.may_sweep = false;
        self
    }

    /// Assumes that the opponent hides fleets as this placer does.
    pub fn assume_placer(&mut self, catalog: &Catalog, placer: &str) -> Result<()> {
        let choice = catalog.choose_as(Role::Placer, placer)?;
        if choice.label() == RandomPlacement::Uniform.keyword() {
            return Ok(());
        }

        let rules = self.view.rules();
        let placer = choice.prepare_placer(rules)?;
        let count = SHIPS_PER_HABIT / rules.fleet().len();
        let mut rng = fixed_rng();
        let fleets: Vec<Layout> =
            Fault::catch(|| (0..count).map(|_| placer.place(&mut rng)).collect())
                .map_err(|fault| Error::failed(format!("the placer {fault}")))?;
        self.assume_fleets(&fleets)
    }

    /// Assumes that the opponent hides fleets like these.
    pub fn assume_fleets(&mut self, fleets: &[Layout]) -> Result<()> {
        if self.method == Some(Method::Exact) {
            return Err(Error::input(message!(
                "the chances for an assumed placer can only be sampled; leave out ",
                Setting::Method,
                " exact or ",
                Setting::Placement
            )));
        }
        let habit = Habit::fit(self.view.rules(), fleets);
        self.planner = bship_planners::planner_against(habit.clone());
        self.habit = Some(habit);
        Ok(())
    }

    /// The shots so far.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The shots so far, as the lines of a log.
    pub fn log(&self) -> String {
        let shots = self.view.history().iter();
        shots.map(|shot| format!("{shot}\n")).collect()
    }

    /// The salvos that the adviser has seen. The last is under way.
    pub fn salvos(&self) -> Vec<Salvo> {
        self.salvos.to_vec()
    }

    /// The shots in this salvo, if they are one for each of the person's ships afloat. Only the
    /// person knows how many those are.
    pub fn ships_afloat(&self) -> Option<usize> {
        if salvos::sizes_vary(self.view.rules()) {
            Some(self.salvos.current.size)
        } else {
            None
        }
    }

    /// Takes note of how many of the person's own ships are afloat, which is the size of a salvo.
    pub fn set_ships_afloat(&mut self, ships: usize) -> Result<Advice> {
        let rules = self.view.rules();
        if !salvos::sizes_vary(rules) {
            return Err(Error::input(
                "under these rules your shots do not depend on your ships afloat",
            ));
        }
        if !salvos::allows_size(rules, ships) {
            let fleet = rules.fleet().len();
            return Err(Error::input(format!(
                "you have from 1 to {fleet} ships afloat, not {ships}"
            )));
        }

        let shots = numbered(self.view.history());
        let salvos = self.salvos.clone().resized(ships, shots.len());
        self.load_with(&shots, salvos)
    }

    /// Replaces all shots with those of a log, which is taken to end with a whole turn.
    pub fn load(&mut self, shots: &[LoggedShot]) -> Result<Advice> {
        self.restore(shots, &[])
    }

    /// Goes back to a log and the [`salvos`](Adviser::salvos) that went with it. Salvos that do not
    /// suit the log or the rules are ignored.
    pub fn restore(&mut self, shots: &[LoggedShot], salvos: &[Salvo]) -> Result<Advice> {
        let rules = self.view.rules();
        let salvos = Salvos::restore(rules, salvos, shots.len())
            .unwrap_or_else(|| Salvos::starting_at(shots.len(), salvos::first_size(rules)));
        self.load_with(shots, salvos)
    }

    fn load_with(&mut self, shots: &[LoggedShot], salvos: Salvos) -> Result<Advice> {
        let view = view_after(self.view.rules(), shots);
        let advice = self.move_to(view, salvos)?;
        advice.ok_or_else(|| no_layout_fits(self.view.rules(), shots))
    }

    /// Adds one more line of a log. An answer that names no cell is for the advised shot.
    pub fn tell(&mut self, line: &str) -> Result<(ShotLog, Advice)> {
        let log = self.parse_line(line)?;
        let [LoggedShot { shot, .. }] = log.shots[..] else {
            return Err(Error::input("give one shot and its answer, as in B2 miss"));
        };
        let Some(advice) = self.move_to(self.view.after(shot)?, self.salvos.clone())? else {
            return Err(Error::input(format!(
                "'{shot}' fits no layout with the answers so far; check it, or undo a wrong one"
            )));
        };
        Ok((log, advice))
    }

    fn parse_line(&self, line: &str) -> Result<ShotLog> {
        let rules = self.view.rules();
        let error = match parse_shot_log(rules, line) {
            Ok(log) => return Ok(log),
            Err(error) => error,
        };
        if let Some(cell) = self.advised
            && let Ok(log) = parse_shot_log(rules, &format!("{cell} {line}"))
        {
            return Ok(log);
        }
        Err(Error::input(error.problem))
    }

    /// Takes the last shot back, and returns it with the new advice.
    pub fn undo(&mut self) -> Result<(Shot, Advice)> {
        let Some((&last, earlier)) = self.view.history().split_last() else {
            return Err(Error::input("there is no shot to take back"));
        };
        let advice = self.load_with(&numbered(earlier), self.salvos.clone())?;
        Ok((last, advice))
    }

    /// Each way in which the rules may announce a hit or a sinking at the cell. The check is quick
    /// and partial, so some of them may still fit no layout.
    pub fn possible_answers(&self, cell: Cell, outcome: Outcome) -> Vec<Shot> {
        let rules = self.view.rules();
        let open_hits = self.view.unexplained_hits();
        let afloat = self.view.ships_afloat();

        let mut answers = Vec::new();
        for (index, &length) in rules.fleet().iter().enumerate() {
            if !afloat.contains(&length) {
                continue;
            }
            for ship in ships_through(rules.board(), length, cell) {
                let shot = answer(rules.reveal(), index, ship, cell, outcome == Outcome::Sunk);
                let would_sink = ship
                    .cells()
                    .all(|other| other == cell || open_hits.contains(other));
                let is_possible = would_sink || !shot.is_sunk();
                if shot.outcome() == outcome && is_possible && !answers.contains(&shot) {
                    answers.push(shot);
                }
            }
        }
        answers
    }

    /// Makes `view` the current position and advises on it. If no layout fits, it returns `None`
    /// and changes nothing.
    fn move_to(&mut self, view: View, salvos: Salvos) -> Result<Option<Advice>> {
        let Some(CellChances { chances, counts }) = self.chances(&Position::of(&view))? else {
            return Ok(None);
        };

        let board = view.rules().board();
        let mut ranking: Vec<(Cell, f64)> = board
            .cells()
            .zip(chances.iter().copied())
            .filter(|&(cell, chance)| view.is_unshot(cell) && chance > 0.0)
            .collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));

        let fired = view.history().len();
        let salvos = salvos.at(fired);
        let turn = if ranking.is_empty() {
            Vec::new()
        } else {
            self.rest_of_turn(&view, salvos.current)?
        };
        let mut picture = Picture::new(&view).with_heat(|cell| chances[board.index(cell)]);
        for &cell in &turn {
            picture = picture.with_chosen(cell);
        }

        self.view = view;
        self.salvos = salvos;
        self.advised = turn.first().copied();
        Ok(Some(Advice {
            picture,
            are_too_many: counts.is_none() && self.method.is_none() && self.habit.is_none(),
            counts,
            chances,
            ranking,
            planned: self.advised,
            is_mid_salvo: !turn.is_empty() && fired > self.salvos.current.start,
            turn,
        }))
    }

    /// The planned cells of a turn that are still to be answered. Each answer for a cell that was
    /// not planned takes the place of the plan's last cell.
    fn rest_of_turn(&self, view: &View, salvo: Salvo) -> Result<Vec<Cell>> {
        let (before, answered) = view.history().split_at(salvo.start);
        let mut cells = self
            .plan(before, salvo.size)
            .map_err(|fault| Error::failed(format!("the planner {fault}")))?;
        cells.retain(|&cell| view.is_unshot(cell));
        cells.truncate(salvo.size - answered.len());
        Ok(cells)
    }

    /// The planner's next `size` shots after those `before`, each chosen with no answer to the rest.
    fn plan(&self, before: &[Shot], size: usize) -> Result<Vec<Cell>, Fault> {
        let mut book = ViewBuilder::new(self.view.rules());
        for &shot in before {
            let is_legal = book.record(shot);
            debug_assert!(is_legal, "the shots come from a view");
        }

        let mut shooter = self.planner.shooter(fixed_rng())?;
        for _ in 0..size.min(book.view().unshot().len()) {
            let cell = shooter.shoot(book.view())?;
            let is_legal = book.aim(cell);
            debug_assert!(is_legal, "the planner shoots at unshot cells");
        }
        Ok(book.view().pending().to_vec())
    }

    /// Returns `None` if no layout was found.
    fn chances(&self, position: &Position) -> Result<Option<CellChances>> {
        // If the habit rules the shots out, the opponent does not have it, and it is ignored.
        if let Some(chances) = self.chances_by_habit(position) {
            let counts = None;
            return Ok(Some(CellChances { chances, counts }));
        }

        let mut counter = Counter::new(position.rules());
        let weights = if self.may_sweep {
            self.weigher.weigh_or_sweep(position, &mut fixed_rng())
        } else {
            self.weigher.weigh(&mut counter, position, &mut fixed_rng())
        };

        let was_sampled = matches!(weights, Ok(Weights::Sampled(_)) | Err(NoLayout::NotFound));
        if was_sampled && self.method == Some(Method::Exact) {
            return Err(Error::input(message!(
                "there are too many layouts to count in this position; give ",
                Setting::Method,
                " monte-carlo"
            )));
        }
        Ok(weights.ok().map(|weights| CellChances {
            chances: weights.cell_chances(),
            counts: weights.counts().cloned(),
        }))
    }

    fn chances_by_habit(&self, position: &Position) -> Option<Vec<f64>> {
        let habit = self.habit.as_ref()?;
        let sampled = habit.sampled_chances(position, self.weigher.samples, &mut fixed_rng())?;

        // The sums are rounded, so a hit may fall short of 1 and another cell may exceed it.
        let board = position.rules().board();
        let mut chances = Vec::with_capacity(board.area());
        for (cell, chance) in board.cells().zip(sampled.cells(board.area())) {
            if position.hits().contains(cell) {
                chances.push(1.0);
            } else {
                chances.push(f64::from(chance).min(1.0));
            }
        }
        Some(chances)
    }
}

/// The shots as a log that has one on each line.
fn numbered(shots: &[Shot]) -> Vec<LoggedShot> {
    (1..)
        .zip(shots)
        .map(|(line, &shot)| LoggedShot { line, shot })
        .collect()
}

/// Always the same stream, so that the same shots always get the same advice.
fn fixed_rng() -> Rng {
    Streams::new(0, &["advise"]).game(1)
}
