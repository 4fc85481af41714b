//! The comparison with the luck taken out, where both runs have their games' luck.

use bship_core::{Result, fold_name};
use bship_run::{
    BenchmarkBoard, BenchmarkRun, Scoreboard, Summary, Verdict, ends, figure, p_value,
};
use bship_stats::{AdjustedTally, Difference, Luck, judge};

use super::comparison::{Compared, Comparison};
use super::source::Source;
use crate::files::{GAMES_CSV, LUCK_CSV};
use crate::journal::JournalReader;
use crate::stored::{Stored, open_run};

/// Adds the adjusted figures, and lets the verdicts go by them. Without them it says what they
/// would save.
pub(super) fn adjust(comparison: &mut Comparison, old: &Source, new: &Source) -> Result<()> {
    let Some(runs) = old.run.as_ref().zip(new.run.as_ref()) else {
        return Ok(());
    };
    let places = (comparison.strategies.iter())
        .map(|change| Some([place(runs.0, &change.old)?, place(runs.1, &change.new)?]));
    let Some(places) = places.collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    let (mut old, mut new) = match (Games::of(old, runs.0)?, Games::of(new, runs.1)?) {
        (Some(old), Some(new)) => (old, new),
        (old, new) => {
            if old.is_some() || new.is_some() {
                let lacking = if old.is_some() { "new" } else { "old" };
                comparison.notes.push(format!(
                    "These are the plain figures, since the {lacking} side lacks its games' luck; \
                     `report` with --luck-adjusted adds that to a run's folder."
                ));
            }
            for (change, [old, new]) in comparison.strategies.iter_mut().zip(places) {
                let both = [&runs.0.strategies[old], &runs.1.strategies[new]];
                change.games_if_luck_adjusted = (change.games_needed)
                    .and_then(|games| runs.1.games_if_luck_adjusted(both, games));
            }
            return Ok(());
        }
    };

    // A paired tally has the old strategy and then the new one. Otherwise each has its own.
    let (tallies, width) = if comparison.paired { (1, 2) } else { (2, 1) };
    let lengths = [runs.0, runs.1].map(|run| run.settings.games_in_match());
    let empty = lengths.map(|length| AdjustedTally::in_matches(width, length));
    let mut tallies = vec![empty[..tallies].to_vec(); places.len()];
    if comparison.paired {
        let (mut one, mut other) = (old.next()?, new.next()?);
        while let (Some((game, old_row)), Some((new_game, new_row))) = (&one, &other) {
            let order = game.cmp(new_game);
            for (tally, &[old, new]) in tallies.iter_mut().zip(&places).filter(|_| order.is_eq()) {
                let (old, new) = (old_row[old], new_row[new]);
                tally[0].add(*game, &[old.0, new.0], &[old.1, new.1]);
            }
            if order.is_le() {
                one = old.next()?;
            }
            if order.is_ge() {
                other = new.next()?;
            }
        }
    } else {
        for (side, games) in [&mut old, &mut new].into_iter().enumerate() {
            while let Some((game, row)) = games.next()? {
                for (tally, place) in tallies.iter_mut().zip(&places) {
                    let (shots, luck) = row[place[side]];
                    tally[side].add(game, &[shots], &[luck]);
                }
            }
        }
    }
    let (means, tests): (Vec<[Difference; 2]>, Vec<Difference>) = (tallies.iter())
        .map(|tally| match &tally[..] {
            [old, new] => ([old.mean(0), new.mean(0)], new.unpaired(0, old, 0)),
            both => ([both[0].mean(0), both[0].mean(1)], both[0].difference(1, 0)),
        })
        .unzip();
    for ((change, means), finding) in comparison
        .strategies
        .iter_mut()
        .zip(means)
        .zip(judge(&tests))
    {
        [change.old.adjusted_mean, change.new.adjusted_mean] = means.map(|it| it.mean.map(figure));
        change.adjusted_difference = finding.difference.map(figure);
        (
            change.adjusted_difference_low,
            change.adjusted_difference_high,
        ) = ends(finding.interval);
        change.adjusted_p_holm = finding.p_holm.map(p_value);
        (change.verdict, change.games_needed) = Verdict::of(finding.verdict);
        change.games_needed = (change.games_needed).map(|it| it.next_multiple_of(lengths[1]));
    }
    comparison.luck_adjusted = true;
    Ok(())
}

fn place(run: &BenchmarkRun, side: &Compared) -> Option<usize> {
    let is_it = |summary: &Summary| fold_name(&summary.strategy) == fold_name(&side.strategy);
    let place = run.strategies.iter().position(is_it)?;
    (place < run.settings.strategies.len()).then_some(place)
}

/// A game's number, and each strategy's shots and luck in it.
type Game = (u64, Vec<(u16, Luck)>);

/// Reads a run's games one by one.
struct Games {
    board: BenchmarkBoard,
    journals: Vec<JournalReader>,
}

impl Games {
    /// `None` unless the side is a run's own `games.csv`, whole and with its luck beside it.
    fn of(source: &Source, run: &BenchmarkRun) -> Result<Option<Games>> {
        let is_whole =
            source.path.ends_with(GAMES_CSV) && source.miscount.is_none() && source.is_in_order;
        let has_luck = run.settings.luck_adjusted && source.path.with_file_name(LUCK_CSV).exists();
        if !(is_whole && has_luck) {
            return Ok(None);
        }
        let folder = &source.path.with_file_name(".");
        // This holds the luck to the figures in `run.json`.
        open_run(folder)?;
        let board = BenchmarkBoard::new(run.settings.clone(), Vec::new());
        let files = board.journals().into_iter().filter(|file| !file.is_bulky);
        let journals = files.map(|file| JournalReader::open(folder, &file, run.complete));
        Ok(Some(Games {
            journals: journals.collect::<Result<_>>()?,
            board,
        }))
    }

    fn next(&mut self) -> Result<Option<Game>> {
        let mut block = self.board.read(&mut self.journals, 1)?;
        self.board.add(&mut block);
        let row: Vec<_> = block
            .rows
            .iter()
            .map(|score| score.shots)
            .zip(block.luck)
            .collect();
        Ok((!row.is_empty()).then_some((block.first, row)))
    }
}
