//! The adviser, brought up to a log.

use bship_board_view::percent;
use bship_core::{Catalog, Cell, Error, Keyword, Outcome, Result, Shot, parse_shot_log};
use bship_interactive::{Advice, Adviser, announced_fleet};
use serde_json::{Value, json};

use crate::wire::AdviseSettings;

const LIKELIEST_SHOWN: usize = 3;
/// Enough for whole percents.
const SAMPLES: u64 = 20_000;

pub(crate) struct Desk {
    settings: AdviseSettings,
    adviser: Adviser,
    /// For the adviser's shots, once it has been given any log.
    advice: Option<Advice>,
}

impl Desk {
    /// The kept desk if it has these settings, or else a new one in its place.
    pub(crate) fn of<'a>(
        kept: &'a mut Option<Desk>,
        catalog: &Catalog,
        settings: AdviseSettings,
    ) -> Result<&'a mut Desk> {
        let found = match kept.take().filter(|it| it.settings == settings) {
            Some(found) => found,
            None => {
                let mut adviser =
                    Adviser::new(catalog, &settings.rules.check()?, None, SAMPLES)?.in_a_hurry();
                adviser.assume_placer(catalog, &settings.placement)?;
                Desk {
                    settings,
                    adviser,
                    advice: None,
                }
            }
        };
        Ok(kept.insert(found))
    }

    pub(crate) fn advise(
        &mut self,
        log: &str,
        line: Option<&str>,
        cell: Option<&str>,
    ) -> Result<Value> {
        let (adviser, mut notes) = (&mut self.adviser, Vec::new());
        let advice = match &mut self.advice {
            Some(advice) if adviser.log() == log => advice,
            stale => {
                let log = parse_shot_log(adviser.view().rules(), log).map_err(Error::input)?;
                notes = log.notes;
                stale.insert(adviser.load(&log.shots)?)
            }
        };
        if let Some(line) = line {
            *advice = adviser.tell(line)?.1;
        }
        let view = adviser.view();
        let cell: Option<Cell> = cell.map(str::parse).transpose()?.or(advice.planned);
        if let Some(cell) = cell.filter(|&it| !view.is_unshot(it)) {
            return Err(Error::input(format!(
                "{cell} has its answer; undo to change it"
            )));
        }
        let with_chance = |cell: Cell| {
            let chance = advice.chances[view.rules().board().index(cell)];
            json!({ "cell": cell.to_string(), "percent": percent(chance) })
        };
        let answers = cell.into_iter().flat_map(|cell| {
            let hits = [Outcome::Hit, Outcome::Sunk].map(|it| adviser.wordings(cell, it));
            let line = |shot: &Shot| shot.to_string();
            let miss = format!("{cell} {}", Outcome::Miss.keyword());
            [miss]
                .into_iter()
                .chain(Vec::from_iter(hits.iter().flatten().map(line)))
        });
        let likeliest = advice.ranking.iter().take(LIKELIEST_SHOWN);
        Ok(json!({
            "board": advice.picture.html_grid("The other player's fleet, with the chance of a hit on each cell"),
            "fleet": announced_fleet(view),
            "log": adviser.log(),
            "notes": notes,
            "advised": advice.planned.map(with_chance),
            "likeliest": Vec::from_iter(likeliest.map(|it| with_chance(it.0))),
            "layouts": advice.counts.as_ref().map(|it| it.layouts().to_string()),
            "cell": cell.map(|it| it.to_string()),
            "answers": Vec::from_iter(answers),
        }))
    }
}
