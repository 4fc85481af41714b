//! The adviser, kept in step with the log that the page sends.

use bship_board_view::percent;
use bship_core::{Catalog, Cell, Error, Keyword, Outcome, Result, Shot, parse_shot_log};
use bship_interactive::{Advice, Adviser, Salvo, announced_fleet};
use serde_json::{Value, json};

use crate::wire::{AdviseSettings, AdviseStep, SalvoFields};

const LIKELIEST_SHOWN: usize = 3;
/// This many sampled layouts are enough for whole percentages.
const SAMPLES: u64 = 20_000;
const BOARD_NAME: &str = "The other player's fleet, with the chance of a hit on each cell";

/// An adviser and its last advice, which is reused while the log stays the same.
pub(crate) struct AdviserSession {
    settings: AdviseSettings,
    adviser: Adviser,
    /// The advice for the adviser's shots. There is none before the first log is loaded.
    advice: Option<Advice>,
}

impl AdviserSession {
    pub(crate) fn new(catalog: &Catalog, settings: AdviseSettings) -> Result<AdviserSession> {
        let rules = settings.rules.check()?;
        let mut adviser = Adviser::new(catalog, &rules, None, SAMPLES)?.with_small_budget();
        adviser.assume_placer(catalog, &settings.placement)?;
        Ok(AdviserSession {
            settings,
            adviser,
            advice: None,
        })
    }

    pub(crate) fn settings(&self) -> &AdviseSettings {
        &self.settings
    }

    /// Advises after `log` and, if there is one, the `step`.
    pub(crate) fn advise(
        &mut self,
        log: &str,
        salvos: Vec<SalvoFields>,
        step: Option<AdviseStep>,
    ) -> Result<Value> {
        let adviser = &mut self.adviser;
        let salvos: Vec<Salvo> = salvos.into_iter().map(Salvo::from).collect();
        let mut notes = Vec::new();
        let advice = match &mut self.advice {
            Some(advice) if adviser.log() == log && adviser.salvos() == salvos => advice,
            stale => {
                let log = parse_shot_log(adviser.view().rules(), log)?;
                notes = log.notes;
                stale.insert(adviser.restore(&log.shots, &salvos)?)
            }
        };

        let mut picked = None;
        match step {
            Some(AdviseStep::Pick(cell)) => picked = Some(cell.parse()?),
            Some(AdviseStep::Answer(line)) => (_, *advice) = adviser.tell(&line)?,
            Some(AdviseStep::Afloat(ships)) => *advice = adviser.set_ships_afloat(ships)?,
            Some(AdviseStep::Undo) => (_, *advice) = adviser.undo()?,
            None => {}
        }
        describe_advice(adviser, advice, picked.or(advice.planned), &notes)
    }
}

/// The advice, with the answers that a shot at `cell` may get.
fn describe_advice(
    adviser: &Adviser,
    advice: &Advice,
    cell: Option<Cell>,
    notes: &[String],
) -> Result<Value> {
    let answers = match cell {
        Some(cell) => answer_lines(adviser, cell)?,
        None => Vec::new(),
    };
    let advised: Vec<Value> = advice
        .turn
        .iter()
        .map(|&cell| cell_with_chance(advice, cell))
        .collect();
    let likeliest: Vec<Value> = advice
        .ranking
        .iter()
        .take(LIKELIEST_SHOWN)
        .map(|&(cell, _)| cell_with_chance(advice, cell))
        .collect();
    let salvos: Vec<SalvoFields> = adviser.salvos().into_iter().map(Into::into).collect();
    let ships = adviser.view().rules().fleet().len();

    Ok(json!({
        "board": advice.picture.html_grid(BOARD_NAME),
        "fleet": announced_fleet(adviser.view()).into_lines(),
        "log": adviser.log(),
        "salvos": salvos,
        "notes": notes,
        "advised": advised,
        "isMidSalvo": advice.is_mid_salvo,
        "ownShips": adviser.ships_afloat().map(|afloat| json!({ "afloat": afloat, "all": ships })),
        "likeliest": likeliest,
        "layouts": advice.counts.as_ref().map(|counts| counts.layouts().to_string()),
        "cell": cell.map(|cell| cell.to_string()),
        "answers": answers,
    }))
}

fn cell_with_chance(advice: &Advice, cell: Cell) -> Value {
    let chance = advice.chances[advice.picture.board().index(cell)];
    json!({ "cell": cell.to_string(), "percent": percent(chance) })
}

/// The answers that a shot at `cell` may get, each as a line of a log.
fn answer_lines(adviser: &Adviser, cell: Cell) -> Result<Vec<String>> {
    if !adviser.view().is_unshot(cell) {
        return Err(Error::input(format!(
            "{cell} already has an answer; undo to change it"
        )));
    }

    let mut lines = vec![format!("{cell} {}", Outcome::Miss.keyword())];
    for outcome in [Outcome::Hit, Outcome::Sunk] {
        let shots = adviser.possible_answers(cell, outcome);
        lines.extend(shots.iter().map(Shot::to_string));
    }
    Ok(lines)
}
