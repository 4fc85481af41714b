//! What is said of a search for options.

use bship_run::Verdict;
use bship_tune::{Level, Tuning};

use crate::figures::{Estimate, counted, grouped};
use crate::table::Table;
use crate::terminal::{BOLD, FAINT, PLAIN, Printout};

const LEADERS_SHOWN: usize = 5;

/// The search's leaders, each option's effect and the verdict, with a line end.
pub fn tuning_tables(tuning: &Tuning, colour: bool) -> String {
    let mut out = Printout::new(colour);
    let tried = tuning.trials.len() as u64;
    let of_all = (tuning.possible.filter(|&all| all > tried))
        .map(|all| format!(" of the {} listed", grouped(all)));
    let luck = if tuning.is_luck_adjusted {
        "with the luck taken out"
    } else {
        "by plain means"
    };
    let (tried, games) = (counted(tried, "setting"), counted(tuning.games, "game"));
    out.prose(
        PLAIN,
        &format!(
            "Tried {tried}{} in {games}, {luck}.",
            of_all.unwrap_or_default()
        ),
    );

    out.paragraph(BOLD, ["The settings that lasted longest"]);
    let leaders = Table::of(&tuning.trials[..tuning.trials.len().min(LEADERS_SHOWN)]).numbered();
    out.table(
        &(leaders.label("setting", |trial| &trial.setting.label))
            .figure("mean ± 95%", |trial| {
                Estimate::of(trial.result).plus_minus(2)
            })
            .count("games", |trial| trial.result.games),
    );
    out.prose(
        FAINT,
        "They were picked for these means, which therefore flatter them.",
    );

    for effect in &tuning.effects {
        out.paragraph(
            BOLD,
            [format!(
                "The effect of {}, over the first round's settings",
                effect.key
            )],
        );
        let mean = |level: &Level| {
            let reach = 2.0 * level.error;
            Estimate::new(level.mean, level.mean - reach, level.mean + reach).plus_minus(2)
        };
        out.table(
            &Table::of(&effect.levels)
                .label(&effect.key, |it| &it.values)
                .figure("mean ± 95%", mean),
        );
    }

    let (best, fresh) = (&tuning.best, counted(tuning.best.result.games, "game"));
    let shots = Estimate::of(best.result).plus_minus(2);
    out.paragraph(
        PLAIN,
        [format!(
            "On {fresh} that the search never saw, {} needs {shots} shots.",
            best.setting.label
        )],
    );
    out.prose(BOLD, &verdict(tuning));
    out.text
}

fn verdict(tuning: &Tuning) -> String {
    let defaults = &tuning.defaults.setting.label;
    let Some(gain) = tuning.gain else {
        return "Nothing beat the defaults: they are the winner.".to_owned();
    };
    let more = Estimate::within(gain.difference, gain.interval);
    let saved = more.negated();
    match Verdict::of(gain.verdict).0 {
        Verdict::Better => format!(
            "It beats the defaults, {defaults}, by {} shots a game.",
            saved.plus_minus(2)
        ),
        Verdict::Worse => format!(
            "Nothing beat the defaults: {defaults} is better by {} shots a game.",
            more.plus_minus(2)
        ),
        _ => format!(
            "Nothing beat the defaults: beside {defaults} it saves {} shots a game, which may be chance.",
            saved.with_range(2)
        ),
    }
}
