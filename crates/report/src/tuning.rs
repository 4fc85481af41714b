//! Describes the result of a search for options.

use bship_run::Verdict;
use bship_tune::{Level, Tuning};

use crate::figures::{Estimate, counted, grouped};
use crate::printout::{Printout, Style};
use crate::table::Table;

const LEADERS_SHOWN: usize = 5;

/// The search's leaders, each option's effect and the verdict, with a line end.
pub fn tuning_tables(tuning: &Tuning, colour: bool) -> String {
    let mut out = Printout::new(colour);
    out.prose(Style::Plain, &description(tuning));

    let leaders = Table::of(&tuning.trials[..tuning.trials.len().min(LEADERS_SHOWN)])
        .numbered()
        .label("setting", |trial| &trial.setting.label)
        .figure("mean ± 95%", |trial| {
            Estimate::of(trial.result).plus_minus(2)
        })
        .count("games", |trial| trial.result.games);
    out.heading("The best settings in the search");
    out.table(&leaders);
    out.prose(
        Style::Faint,
        "These means are optimistic, because the settings were selected for them.",
    );

    for effect in &tuning.effects {
        let levels = Table::of(&effect.levels)
            .label(&effect.key, |level| &level.values)
            .figure("mean ± 95%", |level| level_mean(level).plus_minus(2));
        out.heading(&format!(
            "The effect of {}, over the first round's settings",
            effect.key
        ));
        out.table(&levels);
    }

    let best = &tuning.best;
    let confirmation = format!(
        "On {} that the search never saw, {} needs {} shots.",
        counted(best.result.games, "game"),
        best.setting.label,
        Estimate::of(best.result).plus_minus(2)
    );
    out.paragraph(Style::Plain, [confirmation]);
    out.prose(Style::Bold, &verdict(tuning));
    out.text
}

/// The size of the search, in a sentence.
fn description(tuning: &Tuning) -> String {
    let tried = tuning.trials.len() as u64;
    let mut settings = counted(tried, "setting");
    if let Some(possible) = tuning.possible
        && possible > tried
    {
        settings += &format!(" of the {} listed", grouped(possible));
    }

    let method = if tuning.is_luck_adjusted {
        "with the luck taken out"
    } else {
        "by plain means"
    };
    format!(
        "Tried {settings} in {}, {method}.",
        counted(tuning.games, "game")
    )
}

/// A level's mean, give or take two standard errors.
fn level_mean(level: &Level) -> Estimate {
    let half_width = 2.0 * level.error;
    Estimate::new(level.mean, level.mean - half_width, level.mean + half_width)
}

fn verdict(tuning: &Tuning) -> String {
    let defaults = &tuning.defaults.setting.label;
    let Some(gain) = tuning.gain else {
        return "Nothing beat the defaults: they are the winner.".to_owned();
    };

    let extra = Estimate::within(gain.difference, gain.interval);
    let saved = extra.negated();
    match Verdict::of(gain.verdict).0 {
        Verdict::Better => format!(
            "It beats the defaults, {defaults}, by {} shots a game.",
            saved.plus_minus(2)
        ),
        Verdict::Worse => format!(
            "Nothing beat the defaults: {defaults} is better by {} shots a game.",
            extra.plus_minus(2)
        ),
        _ => format!(
            "Nothing beat the defaults: compared with {defaults} it saves {} shots a game, which \
             may be chance.",
            saved.with_range(2)
        ),
    }
}
