//! One game, shot by shot, with the chances that the shooter could have known.

use bship_core::{Cell, Game, Layout, Rules, Ship, Shot, Streams, View, printable};
use bship_runner::format::Record;
use bship_solver::Chances;

use crate::board::Picture;
use crate::figures::{ABSENT, counted, fixed};
use crate::table::Table;
use crate::terminal::{BOLD, FAINT, PLAIN, Sheet};

/// A recorded game that the referee has checked.
pub struct Replay {
    pub(crate) title: String,
    pub(crate) game: Game,
    pub(crate) steps: Vec<Step>,
    is_exact: bool,
}

/// A shot and the board before it.
pub(crate) struct Step {
    pub(crate) shot: Shot,
    pub(crate) before: Picture,
}

impl Step {
    pub(crate) fn chance(&self) -> Option<f64> {
        self.before.square(self.shot.cell()).chance
    }

    /// The best cell and its chance: the shot's own, if none was better.
    pub(crate) fn best(&self) -> Option<(Cell, f64)> {
        let (own, best) = (self.chance()?, self.before.likeliest()?);
        Some(if own < best.1 {
            best
        } else {
            (self.shot.cell(), own)
        })
    }
}

fn percent(chance: Option<f64>) -> String {
    fixed(chance.map(|chance| chance * 100.0), 1)
}

impl Replay {
    /// Referees a record again. The error says how it breaks the rules.
    pub fn check(rules: &Rules, record: &Record) -> Result<(), String> {
        fire_again(&mut Game::new(rules), record).map(drop)
    }

    /// Checks a record and works out the chances before each shot, which takes far longer.
    pub fn new(rules: &Rules, record: &Record) -> Result<Replay, String> {
        let mut game = Game::new(rules);
        let views = fire_again(&mut game, record)?;
        let (label, number) = (printable(&record.strategy), record.game);
        let shots = counted(views.len() as u64, "shot");
        let title = match &record.forfeit {
            None => format!("{label} sank the fleet of game {number} in {shots}."),
            Some(cause) => format!(
                "{label} forfeited game {number} after {shots}: {}.",
                printable(cause)
            ),
        };
        let (mut rng, mut is_exact) = (Streams::new(0, &["replay"]).game(number), true);
        let step = |(view, &shot): (&View, &Shot)| {
            let mut before = Picture::new(view);
            if let Some(chances) = Chances::of(view, &mut rng) {
                is_exact &= chances.is_exact();
                before = before.with_heat(|cell| chances.at(cell));
            }
            let before = before.with_chosen(shot.cell());
            Step { shot, before }
        };
        let steps = views.iter().zip(game.view().shots()).map(step).collect();
        Ok(Replay {
            title,
            game,
            steps,
            is_exact,
        })
    }

    /// The board before each shot, as lines for a terminal.
    pub fn frames(&self, colour: bool) -> impl Iterator<Item = String> {
        self.steps.iter().enumerate().map(move |(index, step)| {
            let (board, legend) = (step.before.draw(colour), step.before.legend(colour));
            format!(
                "{}\n\n{board}\n{}\n{legend}\n",
                self.title,
                self.caption(index)
            )
        })
    }

    /// Every shot with its chance, then the final board with the hidden fleet.
    pub fn transcript(&self, colour: bool) -> String {
        let mut sheet = Sheet::new(colour);
        sheet.table(&self.table());
        let last = self.last().with_fleet(self.game.layout().ships());
        sheet.text += &format!("\n{}{}\n", last.draw(colour), last.legend(colour));
        sheet.paragraph(BOLD, [&self.title]);
        sheet.prose(PLAIN, &format!("The fleet was {}.", self.game.layout()));
        (self.waste().iter()).for_each(|waste| sheet.prose(PLAIN, waste));
        sheet.prose(FAINT, self.method());
        sheet.text
    }

    pub(crate) fn last(&self) -> Picture {
        Picture::new(self.game.view())
    }

    pub(crate) fn table(&self) -> Table<'_, Step> {
        let cell = |step: &Step| step.best().map_or(ABSENT.to_owned(), |b| b.0.to_string());
        (Table::of(&self.steps).numbered())
            .text("shot", |step| step.shot.to_string())
            .figure("chance %", |step| percent(step.chance()))
            .figure("best %", |step| percent(step.best().map(|best| best.1)))
            .text("at", cell)
    }

    pub(crate) fn caption(&self, index: usize) -> String {
        let step = &self.steps[index];
        let shot = format!("Shot {} of {}: {}.", index + 1, self.steps.len(), step.shot);
        let own = percent(step.chance());
        match step.best() {
            None => format!("{shot} No chances were found for this position."),
            Some((cell, _)) if cell == step.shot.cell() => {
                format!("{shot} Its chance was {own}%, the best on the board.")
            }
            Some((cell, best)) => {
                let best = percent(Some(best));
                format!("{shot} Its chance was {own}%; the best was {best}%, at {cell}.")
            }
        }
    }

    /// How far the shots fell short of the best.
    pub(crate) fn waste(&self) -> Option<String> {
        let pairs = self
            .steps
            .iter()
            .filter_map(|s| Some((s.chance()?, s.best()?.1)));
        let shots = pairs.clone().count() as f64;
        let hopeless = pairs.clone().filter(|&(own, _)| own == 0.0).count() as u64;
        let (own, best) = pairs.reduce(|sum, next| (sum.0 + next.0, sum.1 + next.1))?;
        let (own, best) = (percent(Some(own / shots)), percent(Some(best / shots)));
        let hopeless = match hopeless {
            0 => String::new(),
            count => format!(" {} had a chance of 0.", counted(count, "shot")),
        };
        Some(format!(
            "On average its shots had a chance of {own}%, and the best cells {best}%.{hopeless}"
        ))
    }

    pub(crate) fn method(&self) -> &'static str {
        match self.is_exact {
            true => {
                "Chances are counted exactly, with every layout that fits as likely as another."
            }
            false => "Chances take every layout that fits as equally likely; some are sampled.",
        }
    }
}

/// Fires a record's shots at its layout, and returns what the shooter saw before each.
fn fire_again(game: &mut Game, record: &Record) -> Result<Vec<View>, String> {
    let rules = game.view().rules().clone();
    let ships: Result<Vec<Ship>, _> = record.layout.iter().map(|ship| ship.parse()).collect();
    let ships = ships.map_err(|error| error.to_string())?;
    game.start(&Layout::new(&rules, &ships).map_err(|error| error.to_string())?);
    let mut views = Vec::new();
    for shot in &record.shots {
        let cell = shot.split(' ').next().unwrap_or_default().parse::<Cell>();
        views.push(game.view().clone());
        let step = game.shoot(cell.map_err(|error| error.to_string())?);
        step.map_err(|fault| format!("it {fault}"))?;
    }
    game.answer_salvo();
    let mut answers = game.view().shots().iter().map(Shot::to_string);
    if let Some(shot) = (record.shots.iter()).find(|&shot| answers.next().as_ref() != Some(shot)) {
        return Err(format!("its layout does not give '{}'", printable(shot)));
    }
    if game.is_over() == record.forfeit.is_some() {
        return Err("its shots do not end the game as it says".to_owned());
    }
    Ok(views)
}
