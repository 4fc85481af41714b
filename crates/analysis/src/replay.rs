//! One game, shot by shot, with the chances that the shooter could have known.

use bship_core::{Cell, Fault, Game, Layout, Result, Rng, Rules, Shot, View, printable};
use bship_run::{
    Controls, GameRecord, Progress, Stage, damaged_record, recorded_cell, recorded_layout,
};
use bship_solver::Chances;

/// A game that has been refereed again.
pub struct Replay {
    /// The game after its last shot.
    pub game: Game,
    /// One for each answered shot.
    pub steps: Vec<ReplayStep>,
}

/// A shot, and what was known before it.
pub struct ReplayStep {
    /// The shot with its answer.
    pub shot: Shot,
    /// What the shooter saw.
    pub before: View,
    /// The chances in that view, if [`Replay::find_chances`] has found them.
    pub chances: Option<Chances>,
}

/// How far the shots that have chances fell short of the best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortfall {
    /// Their mean chance of a hit.
    pub mean_chance: f64,
    /// The mean chance of the best cell at each of those shots.
    pub mean_best: f64,
    /// How many had no chance at all.
    pub impossible_shots: usize,
}

impl Replay {
    /// Fires the cells at a layout that is legal under the rules. The last salvo may be cut short.
    pub fn new(rules: &Rules, layout: &Layout, cells: &[Cell]) -> Result<Replay, Fault> {
        let mut game = Game::new(rules);
        game.start(layout);

        let mut views = Vec::new();
        for &cell in cells {
            views.push(game.view().clone());
            game.shoot(cell)?;
        }
        game.answer_salvo();
        Ok(Replay::of_views(game, views))
    }

    /// Pairs the shots of a game with what its shooter saw before each of them.
    pub fn of_views(game: Game, views: Vec<View>) -> Replay {
        let step = |(before, &shot)| ReplayStep {
            shot,
            before,
            chances: None,
        };
        let steps = views
            .into_iter()
            .zip(game.view().history())
            .map(step)
            .collect();
        Replay { game, steps }
    }

    /// Referees a record again. The error says how it breaks the rules.
    pub fn of_record(rules: &Rules, record: &GameRecord) -> Result<Replay> {
        Replay::refereed(rules, record).map_err(|problem| damaged_record(record.game, problem))
    }

    fn refereed(rules: &Rules, record: &GameRecord) -> Result<Replay, String> {
        let layout = recorded_layout(rules, &record.layout)?;
        let cells = record.shots.iter().map(|shot| recorded_cell(shot));
        let cells: Vec<Cell> = cells.collect::<Result<_, _>>()?;
        let played = Replay::new(rules, &layout, &cells).map_err(|fault| format!("it {fault}"))?;

        let mut answers = played.steps.iter().map(|step| step.shot.to_string());
        for shot in &record.shots {
            if answers.next().as_ref() != Some(shot) {
                return Err(format!(
                    "the recorded shot '{}' does not match its layout",
                    printable(shot)
                ));
            }
        }
        if played.game.is_over() == record.forfeit.is_some() {
            return Err("its shots do not match its recorded outcome".to_owned());
        }
        Ok(played)
    }

    /// Works out the chances before each shot, which takes far longer than refereeing.
    pub fn find_chances(&mut self, rng: &mut Rng, controls: Controls<'_>) -> Result<()> {
        let total = self.steps.len() as u64;
        let report = |done| controls.report(Progress::of(Stage::FindingChances, done, total));
        let views = (0..)
            .zip(&self.steps)
            .map_while(|(done, step)| report(done).ok().and(Some(&step.before)));
        let chances = Chances::of_each(self.game.view().rules(), views, rng);
        report(chances.len() as u64)?;

        for (step, found) in self.steps.iter_mut().zip(chances) {
            step.chances = found;
        }
        Ok(())
    }

    /// Whether no chances were sampled.
    pub fn is_exact(&self) -> bool {
        let mut chances = self.steps.iter().flat_map(|step| &step.chances);
        chances.all(Chances::is_exact)
    }

    /// Compares the shots with the best cells. Returns `None` if no shot has chances.
    pub fn shortfall(&self) -> Option<Shortfall> {
        let mut shots = 0.0;
        let mut own_sum = 0.0;
        let mut best_sum = 0.0;
        let mut impossible_shots = 0;
        for step in &self.steps {
            if let Some(own) = step.chance()
                && let Some((_, best)) = step.best()
            {
                shots += 1.0;
                own_sum += own;
                best_sum += best;
                impossible_shots += usize::from(own == 0.0);
            }
        }
        if shots == 0.0 {
            return None;
        }

        Some(Shortfall {
            mean_chance: own_sum / shots,
            mean_best: best_sum / shots,
            impossible_shots,
        })
    }
}

impl ReplayStep {
    /// The shot's chance of a hit.
    pub fn chance(&self) -> Option<f64> {
        let chance = self.chances.as_ref()?.at(self.shot.cell());
        Some(if self.shot.is_repeat() { 0.0 } else { chance })
    }

    /// The best cell and its chance. It is the shot's own cell if none was better.
    pub fn best(&self) -> Option<(Cell, f64)> {
        let chances = self.chances.as_ref()?;
        let own = self.chance()?;
        match chances.likeliest() {
            Some(cell) if chances.at(cell) > own => Some((cell, chances.at(cell))),
            _ => Some((self.shot.cell(), own)),
        }
    }
}

#[cfg(test)]
mod tests {
    use bship_core::{Board, RuleSet, Setup};

    use super::*;

    #[test]
    fn the_shortfall_is_that_of_a_count_by_hand() {
        let setup = Setup {
            board: Board::new(3, 2).unwrap(),
            fleet: vec![3],
            ..RuleSet::Classic.setup()
        };
        let rules = setup.check().unwrap();
        let layout = Layout::new(&rules, &["A1-C1".parse().unwrap()]).unwrap();
        let cells = ["B2", "C2", "C1", "B1"].map(|cell| cell.parse().unwrap());
        let mut replay = Replay::new(&rules, &layout, &cells).unwrap();
        assert_eq!(replay.shortfall(), None);

        replay
            .find_chances(&mut Rng::seeded(1), Controls::unattended())
            .unwrap();
        let best = replay.steps.iter().map(|step| step.best().unwrap().0);
        assert!(best.eq([cells[0], Cell::new(0, 0), cells[2], cells[3]]));
        let shortfall = Shortfall {
            mean_chance: 2.5 / 4.0,
            mean_best: 3.5 / 4.0,
            impossible_shots: 1,
        };
        assert_eq!(replay.shortfall(), Some(shortfall));
    }
}
