//! Chooses what each entrant's page shows of their duels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bship_core::{Cause, Error, Keyword, Result, Rules};
use bship_report::{DuelReplay, Feedback, entrant_page};
use bship_run::{DuelRecord, Forfeit, Run, TournamentBoard, TournamentRun};
use bship_store::read_games;

use crate::intake::{Entrant, without_paths};
use crate::solo::SoloResult;

const MAX_FORFEITS_SHOWN: usize = 5;

/// The lost duels that one entrant is shown. A large contest has too many to hold them all.
#[derive(Default)]
pub(crate) struct Losses {
    /// Its first loss to the best, a middling and the weakest player that beat it, by their places.
    played_out: BTreeMap<usize, DuelRecord>,
    /// Its first few forfeits, each for another reason.
    forfeited: Vec<DuelRecord>,
    /// Its first forfeit in which both sides had fired.
    forfeit_to_replay: Option<DuelRecord>,
}

impl Losses {
    /// Reads each player's from the contest's folder.
    pub(crate) fn read(out: &Path, run: &TournamentRun) -> Result<BTreeMap<String, Losses>> {
        let winners = winners_to_show(run);
        let mut losses = BTreeMap::<String, Losses>::new();
        read_games::<TournamentBoard>(out, Run::Tournament(run.clone()), true, |block| {
            for record in block.rows.into_iter().filter_map(|row| row.record) {
                let own = losses.entry(record.loser().to_owned()).or_default();
                if record.forfeit.is_some() {
                    own.add_forfeit(*record);
                } else if let Some(&place) = winners.get(&[record.loser(), &record.winner]) {
                    own.played_out.entry(place).or_insert(*record);
                }
            }
            Ok(())
        })?;
        Ok(losses)
    }

    /// What its bot last read and wrote before its first crash.
    pub(crate) fn crash_evidence(&self) -> Option<String> {
        let mut forfeits = self.forfeited.iter().filter_map(DuelRecord::to_forfeit);
        let crash = forfeits.find(|forfeit| forfeit.cause == Cause::Crash.keyword())?;
        Some(crash.evidence)
    }

    fn add_forfeit(&mut self, record: DuelRecord) {
        if self.forfeit_to_replay.is_none() && record.shots.iter().all(|shots| !shots.is_empty()) {
            self.forfeit_to_replay = Some(record.clone());
        }
        let is_new = self
            .forfeited
            .iter()
            .all(|shown| shown.reason != record.reason);
        if is_new && self.forfeited.len() < MAX_FORFEITS_SHOWN {
            self.forfeited.push(record);
        }
    }
}

/// The pairs of a loser and a winner whose duel is shown, each with its place on the loser's page.
fn winners_to_show(run: &TournamentRun) -> BTreeMap<[&str; 2], usize> {
    let ranks: BTreeMap<&str, usize> = run
        .standings
        .iter()
        .map(|row| (row.player.as_str(), row.rank))
        .collect();
    let mut winners = BTreeMap::<&str, Vec<&str>>::new();
    for row in run.pairings.iter().filter(|row| row.losses > row.forfeits) {
        winners.entry(&row.player).or_default().push(&row.opponent);
    }

    let mut shown = BTreeMap::new();
    for (loser, mut winners) in winners {
        winners.sort_by_key(|winner| ranks.get(winner).unwrap_or(&usize::MAX));
        for place in BTreeSet::from([0, winners.len() / 2, winners.len() - 1]) {
            shown.insert([loser, winners[place]], place);
        }
    }
    shown
}

/// Describes a forfeit to the entrant: a sentence, and what their bot last said.
pub fn forfeit_in_words(forfeit: &Forfeit) -> (String, String) {
    let against = match &forfeit.opponent {
        Some(opponent) => format!("against {opponent}"),
        None => "alone".to_owned(),
    };
    let sentence = format!(
        "In game {} {against}, your bot {} ({}).",
        forfeit.game, forfeit.reason, forfeit.cause
    );
    (without_paths(&sentence), without_paths(&forfeit.evidence))
}

/// An entrant's private page.
pub(crate) fn feedback_page(
    run: &TournamentRun,
    entrant: &Entrant,
    solo: &SoloResult,
    losses: &Losses,
) -> Result<String> {
    let forfeits = losses
        .forfeited
        .iter()
        .filter_map(DuelRecord::to_forfeit)
        .map(|forfeit| forfeit_in_words(&forfeit))
        .chain(solo.forfeits.iter().cloned())
        .collect();

    let mut duels = Vec::new();
    if let Some(rules) = &run.settings.rules {
        for record in losses.played_out.values().chain(&losses.forfeit_to_replay) {
            duels.push(replay(rules, record)?);
        }
    }
    let problem = entrant.program.as_ref().err();
    let problem = problem.map(|problem| without_paths(problem));
    let feedback = Feedback {
        label: entrant.label(),
        problem: problem.as_deref(),
        solo: solo.summary.as_ref(),
        hiding: solo.hiding.as_ref(),
        advice: &solo.advice,
        review: &solo.review,
        forfeits,
        duels,
    };
    Ok(entrant_page(run, &feedback))
}

fn replay(rules: &Rules, record: &DuelRecord) -> Result<DuelReplay> {
    let record = DuelRecord {
        reason: without_paths(&record.reason),
        ..record.clone()
    };
    DuelReplay::new(rules, &record).map_err(|problem| {
        Error::input(format!(
            "a record is damaged: {problem}; delete records.jsonl to play the games again"
        ))
    })
}
