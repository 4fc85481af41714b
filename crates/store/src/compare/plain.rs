//! The comparison of the shots as they are.

use bship_core::Result;
use bship_run::{Bar, Controls, Verdict, ends, figure, p_value};
use bship_stats::{Difference, Finding, Histogram, UnitSums, judge};

use super::comparison::{Change, Compared};
use super::games::{for_each_shared, games_of};
use super::matching::Pair;
use super::notes;
use super::side::{Side, Strategy};

/// The games of one pair that are compared, and the test of the new mean less the old.
struct Tested {
    old: Histogram,
    new: Histogram,
    difference: Difference,
}

/// Each pair's change, and why the test is not paired if it is not.
pub(super) fn changes(
    old: &Side,
    new: &Side,
    pairs: &[Pair<'_>],
    controls: Controls<'_>,
) -> Result<(Vec<Change>, Option<String>)> {
    let mut why_unpaired = notes::why_unpaired(old, new);
    let mut tested = Vec::new();
    if why_unpaired.is_none() {
        tested = paired(old, new, pairs, controls)?;
        if tested.iter().any(|pair| pair.old.games() == 0) {
            why_unpaired = Some("the runs share no games".to_owned());
        }
    }
    if why_unpaired.is_some() {
        let tests = pairs.iter().map(|pair| unpaired(old, new, pair, controls));
        tested = tests.collect::<Result<_>>()?;
    }

    let differences: Vec<Difference> = tested.iter().map(|pair| pair.difference).collect();
    let mut changes = Vec::new();
    for ((pair, tested), finding) in pairs.iter().zip(&tested).zip(judge(&differences)) {
        changes.push(change(pair, tested, &finding, new.games_in_match()));
    }
    Ok((changes, why_unpaired))
}

/// Tests each pair's differences, over the games that both sides have.
fn paired(
    old: &Side,
    new: &Side,
    pairs: &[Pair<'_>],
    controls: Controls<'_>,
) -> Result<Vec<Tested>> {
    let mut histograms = vec![[Histogram::default(), Histogram::default()]; pairs.len()];
    let mut differences = vec![UnitSums::new(new.units()); pairs.len()];
    for_each_shared(old, new, controls, |old_game, new_game| {
        for (index, pair) in pairs.iter().enumerate() {
            if let Some(old_shots) = old_game.shots[pair.old.index]
                && let Some(new_shots) = new_game.shots[pair.new.index]
            {
                histograms[index][0].add(old_shots, 1);
                histograms[index][1].add(new_shots, 1);
                differences[index].add(i64::from(new_shots) - i64::from(old_shots));
            }
        }
    })?;

    let tested = histograms
        .into_iter()
        .zip(differences)
        .map(|([old, new], sums)| Tested {
            old,
            new,
            difference: sums.mean(),
        });
    Ok(tested.collect())
}

/// Welch's test, over all the games of each side.
fn unpaired(old: &Side, new: &Side, pair: &Pair<'_>, controls: Controls<'_>) -> Result<Tested> {
    Ok(Tested {
        old: pair.old.games.clone(),
        new: pair.new.games.clone(),
        difference: sums_of(new, pair.new, controls)?.unpaired(&sums_of(old, pair.old, controls)?),
    })
}

/// One strategy's shots, added up by their independent units.
fn sums_of(side: &Side, strategy: &Strategy, controls: Controls<'_>) -> Result<UnitSums> {
    if !side.has_dependent_games() {
        return Ok(UnitSums::from(&strategy.games));
    }
    let mut sums = UnitSums::new(side.units());
    for game in games_of(side, controls)? {
        if let Some(shots) = game?.shots[strategy.index] {
            sums.add(shots.into());
        }
    }
    Ok(sums)
}

fn change(pair: &Pair<'_>, tested: &Tested, finding: &Finding, games_in_match: u64) -> Change {
    let (difference_low, difference_high) = ends(finding.interval);
    let (verdict, games_needed) = Verdict::of(finding.verdict);
    Change {
        strategy: pair.new.label.clone(),
        difference: finding.difference.map(figure),
        difference_low,
        difference_high,
        p_holm: finding.p_holm.map(p_value),
        adjusted_difference: None,
        adjusted_difference_low: None,
        adjusted_difference_high: None,
        adjusted_p_holm: None,
        verdict,
        games_needed: games_needed.map(|games| games.next_multiple_of(games_in_match)),
        games_if_luck_adjusted: None,
        old: compared(&pair.old.label, &tested.old),
        new: compared(&pair.new.label, &tested.new),
    }
}

fn compared(label: &str, games: &Histogram) -> Compared {
    Compared {
        strategy: label.to_owned(),
        games: games.games(),
        mean: games.summary().mean.map(figure),
        adjusted_mean: None,
        distribution: Bar::all_of(games),
    }
}
