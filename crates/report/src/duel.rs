//! What is said of one recorded duel.

use std::iter;

use bship_board_view::Picture;
use bship_core::{Cell, Duel, Game, Rules, Shot, Turns, printable};
use bship_run::{DuelRecord, recorded_cell, recorded_layout};
use unicode_width::UnicodeWidthStr;

use crate::figures::counted;
use crate::replay::refused_cell;
use crate::table::Table;
use crate::terminal::{BOLD, PLAIN, Printout};

/// A recorded duel that the referee has checked.
pub struct DuelReplay {
    pub(crate) title: String,
    /// The player, and the opponent.
    pub(crate) names: [String; 2],
    /// The duel before any shot. There is none without both fleets.
    start: Option<Duel>,
    /// The side that moves first, which is side 0 of the duel.
    first: usize,
    /// In the order fired.
    shots: Vec<Fired>,
    /// The side and the cell of the shot that forfeited the game.
    refused: Option<(usize, Cell)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Fired {
    side: usize,
    /// Which of that side's turns it is in, from 1.
    turn: usize,
    shot: Shot,
}

impl DuelReplay {
    /// Referees a record again. The error says how it breaks the rules.
    pub fn new(rules: &Rules, record: &DuelRecord) -> Result<DuelReplay, String> {
        let winner = usize::from(record.winner != record.player);
        let (names, game) = (
            [&record.player, &record.opponent].map(|it| printable(it)),
            record.game,
        );
        let (won, lost) = (&names[winner], &names[1 - winner]);
        let title = match &record.forfeit {
            Some(_) => format!(
                "{lost} forfeited game {game} to {won}: it {}.",
                printable(&record.reason)
            ),
            None => {
                let shots = counted(record.shots[winner].len() as u64, "shot");
                format!("{won} beat {lost} in game {game}, with {shots}.")
            }
        };
        let mut replay = DuelReplay {
            title,
            names,
            start: None,
            first: bship_run::first_mover(game),
            shots: Vec::new(),
            refused: refused_cell(&record.reason).map(|cell| (1 - winner, cell)),
        };
        if record.forfeit.is_some() && record.layouts.iter().all(Vec::is_empty) {
            return Ok(replay);
        }
        let targets = |rules: &Rules| {
            Ok::<_, String>([
                hide(rules, &record.layouts[1])?,
                hide(rules, &record.layouts[0])?,
            ])
        };
        let (first, mut by_turns) = (replay.first, targets(rules)?);
        by_turns.swap(0, first);
        // A salvo's shots are checked one by one, each against the answer that came after the last.
        let mut games = targets(&rules.clone().with_turns(Turns::Alternate))?;
        let (mut duel, mut left) = (
            Duel::new(by_turns),
            record.shots.each_ref().map(|it| it.iter()),
        );
        replay.start = Some(duel.clone());
        let mut turns = [1, 1];
        while let Some(text) = left[duel.mover() ^ first].next() {
            let side = duel.mover() ^ first;
            let cell = recorded_cell(text)?;
            let blame = |fault| format!("a side {fault}");
            let (turn, ends_turn) = (turns[side], duel.shoot(cell).map_err(blame)?.ends_turn);
            let shot = games[side].shoot(cell).map_err(blame)?.answered[0];
            turns[side] += usize::from(ends_turn);
            if shot.to_string() != *text {
                return Err(format!("its layouts do not give '{}'", printable(text)));
            }
            replay.shots.push(Fired { side, turn, shot });
        }
        match games[winner].is_over() != record.forfeit.is_some()
            && left.iter().all(|it| it.len() == 0)
        {
            true => Ok(replay),
            false => Err("its shots do not end the game as it says".to_owned()),
        }
    }

    pub(crate) fn has_salvos(&self) -> bool {
        (self.start.iter()).any(|duel| duel.target(0).view().rules().turns() == Turns::Salvo)
    }

    /// The board that each side shoots at: before the first shot, after each, and at a refused one.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = [Picture; 2]> {
        let mut duel = self.start.clone();
        let fired = self.shots.iter().map(|it| (it.side, it.shot.cell()));
        let moments = iter::once(None).chain(fired.chain(self.refused).map(Some));
        moments.enumerate().map_while(move |(index, aim)| {
            let duel = duel.as_mut()?;
            if let Some((_, cell)) = aim.filter(|_| index <= self.shots.len()) {
                duel.shoot(cell).ok()?;
            }
            Some([0, 1].map(|side| {
                let mut game = duel.target(side ^ self.first).clone();
                // A record ends with the winning shot, though its salvo may have gone on.
                if index >= self.shots.len() {
                    game.answer_salvo();
                }
                let picture = Picture::new(game.view()).with_fleet(game.layout().ships());
                let chosen = aim.filter(|aim| aim.0 == side).map(|aim| aim.1);
                chosen.into_iter().fold(picture, Picture::with_chosen)
            }))
        })
    }

    /// What happened up to the picture of this index.
    pub(crate) fn caption(&self, index: usize) -> String {
        match index.checked_sub(1).map(|it| self.shots.get(it)) {
            None => "Both fleets are hidden.".to_owned(),
            Some(None) => self.title.clone(),
            Some(Some(&Fired { side, turn, shot })) => {
                let salvo = self.has_salvos().then(|| format!(" in salvo {turn}"));
                let (shots, name) = (self.shots.len(), &self.names[side]);
                format!(
                    "Shot {index} of {shots}, by {name}{}: {shot}.",
                    salvo.unwrap_or_default()
                )
            }
        }
    }

    pub(crate) fn table(&self) -> Table<'_, Fired> {
        (Table::of(&self.shots).numbered())
            .text("by", |it| self.names[it.side].clone())
            .figure_if(self.has_salvos(), "salvo", |it| it.turn.to_string())
            .text("shot", |it| it.shot.to_string())
    }

    /// Both boards after each shot, as lines for a terminal.
    pub fn frames(&self, colour: bool) -> impl Iterator<Item = String> {
        self.pictures().enumerate().map(move |(index, pictures)| {
            format!(
                "{}\n\n{}{}\n",
                self.title,
                self.boards(&pictures, colour),
                self.caption(index)
            )
        })
    }

    /// Every shot, and then both final boards.
    pub fn transcript(&self, colour: bool) -> String {
        let mut out = Printout::new(colour);
        match self.pictures().last() {
            Some(last) => {
                out.table(&self.table());
                out.text += &format!("\n{}", self.boards(&last, colour));
            }
            None => out.prose(PLAIN, "It ended before both fleets were hidden."),
        }
        out.paragraph(BOLD, [&self.title]);
        out.text
    }

    /// Side by side.
    fn boards(&self, pictures: &[Picture; 2], colour: bool) -> String {
        let drawn = |side: usize, colour| {
            format!(
                "Shots by {}\n{}",
                self.names[side],
                pictures[side].draw(colour)
            )
        };
        let (plain, left, right) = (drawn(0, false), drawn(0, colour), drawn(1, colour));
        let width = plain
            .lines()
            .map(|it| it.width())
            .fold(3 * pictures[0].board().columns() + 3, usize::max);
        let lines =
            (plain.lines().zip(left.lines()).zip(right.lines())).map(|((plain, left), right)| {
                format!("{left}{}{right}\n", " ".repeat(width + 4 - plain.width()))
            });
        format!(
            "{}{}\n",
            String::from_iter(lines),
            pictures[0].legend(colour)
        )
    }
}

fn hide(rules: &Rules, ships: &[String]) -> Result<Game, String> {
    let mut game = Game::new(rules);
    game.start(&recorded_layout(rules, ships)?);
    Ok(game)
}
