//! The replay of one of a tournament's duels.

use bship_core::{Error, Keyword, Result, printable};
use bship_report::{DuelReplay, duel_page};
use bship_run::{
    DuelRecord, Outcome, TournamentBoard, TournamentRun, damaged_record, without_number,
};
use bship_runner::{Roster, Stop, play_duel_again};
use bship_store::{find_duel, load_duel_layouts};

use super::{Flags, interrupted};
use crate::console;

impl Flags {
    pub(super) fn replay_duel(
        &self,
        mut run: TournamentRun,
        roster: &Roster<'_>,
        stop: &Stop,
    ) -> Result<()> {
        let Some(rules) = run.settings.rules.clone() else {
            return Err(self.fault("only a game of Battleship can be replayed"));
        };
        let board = TournamentBoard::new(run.settings.clone(), Vec::new());
        let (pairing, side) = self.pairing(&board, roster)?;
        let stored = find_duel(&self.run, &run, (pairing, side), self.game)?;
        let (record, how) = match stored.record {
            Some(record) => (*record, "This is the run's record of the game."),
            None => {
                let labels = board.labels(pairing);
                self.refuse_absent_bots(&run, labels, roster)?;
                load_duel_layouts(&self.run, &mut run.settings)?;
                let again = play_duel_again(&run.settings, labels, stored.game, roster, stop);
                // A signal ends a bot, which must not be taken for its crash.
                interrupted(stop)?;
                (again?, "Played again, it ends as recorded.")
            }
        };
        let replay = DuelReplay::new(&rules, &record)
            .map_err(|problem| self.fault(&damaged_record(record.game, problem).with_flags()))?;
        let differs = (!stored.outcome.is_ok_and(|it| ends_alike(&record, &it))).then(|| {
            format!(
                "game {} does not end as recorded; a player or the run's files have changed, or a \
                 player has luck that does not come from the game's seed",
                record.game
            )
        });
        let page = || Ok(duel_page(&replay, differs.as_slice()));
        let shown = self.show(&record, page, || {
            self.animate(replay.frames(console::colour()), stop)?;
            let evidence = record.to_forfeit().map(|it| it.evidence);
            let how = differs.is_none().then(|| {
                format!(
                    "{how}
"
                )
            });
            console::print(
                replay.transcript(console::colour())
                    + &String::from_iter(evidence.into_iter().chain(how)),
            )
        });
        differs.map_or(shown, |problem| Err(Error::failed(problem)))
    }

    /// The one pairing that the flags leave, and the side in it of the player that was named.
    fn pairing(&self, board: &TournamentBoard, roster: &Roster<'_>) -> Result<(usize, usize)> {
        let labels = &board.settings().players;
        let place = |text: &Option<String>| {
            text.as_ref()
                .map(|it| roster.place_among(labels, it))
                .transpose()
        };
        let wanted = [place(&self.strategy)?, place(&self.opponent)?];
        let fitting = board
            .pairings()
            .iter()
            .enumerate()
            .filter_map(|(pairing, pair)| {
                let fits = |&side: &usize| {
                    (0..2).all(|it| wanted[it].is_none_or(|player| player == pair[it ^ side]))
                };
                Some((pairing, (0..2).find(fits)?))
            });
        match Vec::from_iter(fitting)[..] {
            [only] => Ok(only),
            [] => Err(self.fault("these two did not meet; choose another --opponent")),
            _ => Err(Error::input(format!(
                "give --player and --opponent, from {}",
                printable(&labels.join(", "))
            ))),
        }
    }

    fn refuse_absent_bots(
        &self,
        run: &TournamentRun,
        labels: [&str; 2],
        roster: &Roster<'_>,
    ) -> Result<()> {
        let plays = |name: &str| {
            labels
                .iter()
                .any(|it| without_number(it).split('@').next() == Some(name))
        };
        let is_absent =
            |name: &&String| plays(name) && roster.bots.names().all(|given| given != *name);
        let absent = run
            .settings
            .bots
            .iter()
            .map(|bot| &bot.name)
            .filter(is_absent);
        match Vec::from_iter(absent.map(|name| format!("--bot {}=COMMAND", printable(name))))
            .join(" ")
        {
            flags if flags.is_empty() => Ok(()),
            flags => Err(self.fault(&format!(
                    "it has no record of this duel, and a command in a run folder is never run, so give \
                     {flags}, or repeat the run with --record"
                ),
            )),
        }
    }
}

fn ends_alike(record: &DuelRecord, outcome: &Outcome) -> bool {
    let hits = record
        .shots
        .each_ref()
        .map(|shots| shots.iter().filter(|it| !it.contains(" miss")).count() as f64);
    outcome.winner() == Some(usize::from(record.winner != record.player))
        && outcome.forfeit.map(Keyword::keyword) == record.forfeit.as_deref()
        && (outcome.forfeit.is_some() || outcome.scores == hits)
}
