//! The comparison with the luck taken out, where both runs have their games' luck.

use bship_core::Result;
use bship_run::{Controls, Verdict, ends, figure, p_value};
use bship_stats::{AdjustedTally, Difference, Luck, judge};

use super::comparison::Comparison;
use super::games::{Game, for_each_shared, games_of};
use super::matching::Pair;
use super::side::{NumberedGames, Side, Strategy};

/// One pair's adjusted means, and the test of the new less the old.
struct Adjusted {
    old: Difference,
    new: Difference,
    difference: Difference,
}

/// Adds the adjusted figures, and lets the verdicts go by them. If a side lacks its luck, it says
/// instead how many games they would save.
pub(super) fn adjust(
    comparison: &mut Comparison,
    old: &Side,
    new: &Side,
    pairs: &[Pair<'_>],
    controls: Controls<'_>,
) -> Result<()> {
    if !has_luck(old) || !has_luck(new) {
        add_what_it_would_save(comparison, old, new, pairs);
        return Ok(());
    }
    let adjusted = if comparison.paired {
        paired(old, new, pairs, controls)?
    } else {
        let tests = pairs.iter().map(|pair| unpaired(old, new, pair, controls));
        tests.collect::<Result<_>>()?
    };

    let differences: Vec<Difference> = adjusted.iter().map(|pair| pair.difference).collect();
    let changes = comparison.strategies.iter_mut();
    for ((change, adjusted), finding) in changes.zip(adjusted).zip(judge(&differences)) {
        let (low, high) = ends(finding.interval);
        let (verdict, games_needed) = Verdict::of(finding.verdict);
        change.old.adjusted_mean = adjusted.old.mean.map(figure);
        change.new.adjusted_mean = adjusted.new.mean.map(figure);
        change.adjusted_difference = finding.difference.map(figure);
        change.adjusted_difference_low = low;
        change.adjusted_difference_high = high;
        change.adjusted_p_holm = finding.p_holm.map(p_value);
        change.verdict = verdict;
        change.games_needed =
            games_needed.map(|games| games.next_multiple_of(new.games_in_match()));
    }
    comparison.luck_adjusted = true;
    Ok(())
}

fn has_luck(side: &Side) -> bool {
    matches!(
        side.numbered,
        Some(NumberedGames::Folder(_) | NumberedGames::Memory(_))
    ) && side
        .run
        .as_ref()
        .is_some_and(|run| run.settings.luck_adjusted)
}

fn add_what_it_would_save(comparison: &mut Comparison, old: &Side, new: &Side, pairs: &[Pair<'_>]) {
    let (Some(_), Some(new_run)) = (&old.run, &new.run) else {
        return;
    };
    if has_luck(old) || has_luck(new) {
        let lacking = if has_luck(old) { "new" } else { "old" };
        comparison.notes.push(format!(
            "These are the plain figures, since the {lacking} side is not luck-adjusted; `report` \
             with --luck-adjusted adds the adjustment to a run's folder."
        ));
    }
    for (change, pair) in comparison.strategies.iter_mut().zip(pairs) {
        if let Some(games) = change.games_needed
            && let Some(before) = old.summary(pair.old)
            && let Some(after) = new.summary(pair.new)
        {
            change.games_if_luck_adjusted = new_run.games_if_luck_adjusted([before, after], games);
        }
    }
}

/// Each pair has a tally of two strategies, the old one first.
fn paired(
    old: &Side,
    new: &Side,
    pairs: &[Pair<'_>],
    controls: Controls<'_>,
) -> Result<Vec<Adjusted>> {
    let mut tallies = vec![AdjustedTally::in_matches(2, new.games_in_match()); pairs.len()];
    for_each_shared(old, new, controls, |old_game, new_game| {
        for (tally, pair) in tallies.iter_mut().zip(pairs) {
            let (old_shots, old_luck) = result_in(old_game, pair.old);
            let (new_shots, new_luck) = result_in(new_game, pair.new);
            tally.add(
                new_game.number,
                &[old_shots, new_shots],
                &[old_luck, new_luck],
            );
        }
    })?;

    let adjusted = tallies.iter().map(|tally| Adjusted {
        old: tally.mean(0),
        new: tally.mean(1),
        difference: tally.difference(1, 0),
    });
    Ok(adjusted.collect())
}

fn unpaired(old: &Side, new: &Side, pair: &Pair<'_>, controls: Controls<'_>) -> Result<Adjusted> {
    let old_tally = tally_of(old, pair.old, controls)?;
    let new_tally = tally_of(new, pair.new, controls)?;
    Ok(Adjusted {
        old: old_tally.mean(0),
        new: new_tally.mean(0),
        difference: new_tally.unpaired(0, &old_tally, 0),
    })
}

fn tally_of(side: &Side, strategy: &Strategy, controls: Controls<'_>) -> Result<AdjustedTally> {
    let mut tally = AdjustedTally::in_matches(1, side.games_in_match());
    for game in games_of(side, controls)? {
        let game = game?;
        let (shots, luck) = result_in(&game, strategy);
        tally.add(game.number, &[shots], &[luck]);
    }
    Ok(tally)
}

/// A run's game has the shots and the luck of every strategy.
fn result_in(game: &Game, strategy: &Strategy) -> (u16, Luck) {
    (
        game.shots[strategy.index].unwrap_or_default(),
        game.luck[strategy.index],
    )
}
