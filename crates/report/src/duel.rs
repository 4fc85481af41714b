//! One recorded duel, checked against the rules and shown shot by shot.
//!
//! A *side* is 0 for the left, which at first is the record's player, and 1 for the right. A [`Duel`]
//! numbers its players by who moves first, so `side ^ first_mover` converts either way.

use bship_board_view::Picture;
use bship_core::{Cell, Duel, Game, Rules, Shot, Turns, printable};
use bship_run::{DuelRecord, recorded_cell, recorded_layout};
use unicode_width::UnicodeWidthStr;

use crate::figures::counted;
use crate::printout::{Printout, Style};
use crate::replay::refused_cell;
use crate::table::Table;

/// A recorded duel that the referee has checked.
#[derive(Clone)]
pub struct DuelReplay {
    pub(crate) title: String,
    /// Each side's label.
    pub(crate) names: [String; 2],
    /// The duel before any shot, or `None` if it was forfeited before both fleets were hidden. It is
    /// boxed since it is large, and a main thread on Windows has little stack.
    start: Option<Box<Duel>>,
    /// The side that moves first.
    first_mover: usize,
    /// Both sides' shots, in the order fired.
    shots: Vec<FiredShot>,
    /// The side and the cell of the shot that forfeited the game.
    refused: Option<(usize, Cell)>,
}

#[derive(Clone, Copy)]
pub(crate) struct FiredShot {
    side: usize,
    /// Which of that side's turns it is in, from 1.
    turn: usize,
    shot: Shot,
}

impl DuelReplay {
    /// Referees a record again. The error says how it breaks the rules.
    pub fn new(rules: &Rules, record: &DuelRecord) -> Result<DuelReplay, String> {
        let winner = if record.winner == record.player { 0 } else { 1 };
        let names = [printable(&record.player), printable(&record.opponent)];
        let mut replay = DuelReplay {
            title: title(record, &names, winner),
            names,
            start: None,
            first_mover: bship_run::first_mover(record.game),
            shots: Vec::new(),
            refused: refused_cell(&record.reason).map(|cell| (1 - winner, cell)),
        };

        let has_no_fleets = record.forfeit.is_some() && record.layouts.iter().all(Vec::is_empty);
        if !has_no_fleets {
            replay.play_record(rules, record, winner)?;
        }
        Ok(replay)
    }

    /// Puts this player's shots on the left, whichever side of the record it is.
    #[must_use]
    pub fn seen_by(mut self, player: &str) -> DuelReplay {
        if self.names[1] != printable(player) {
            return self;
        }
        self.names.swap(0, 1);
        self.first_mover ^= 1;
        for fired in &mut self.shots {
            fired.side ^= 1;
        }
        if let Some((side, _)) = &mut self.refused {
            *side ^= 1;
        }
        self
    }

    /// Fires the record's shots in the order that the rules give, and checks every answer.
    fn play_record(
        &mut self,
        rules: &Rules,
        record: &DuelRecord,
        winner: usize,
    ) -> Result<(), String> {
        let mut targets_in_turn_order = targets(rules, record)?;
        targets_in_turn_order.swap(0, self.first_mover);
        let mut duel = Duel::new(targets_in_turn_order);
        self.start = Some(Box::new(duel.clone()));

        // The duel holds a salvo's answers back, so these games give each shot's answer at once.
        let mut answering = targets(&rules.clone().with_turns(Turns::Alternate), record)?;
        let mut remaining = record.shots.each_ref().map(|shots| shots.iter());
        let mut turns = [1, 1];
        while let Some(text) = remaining[duel.mover() ^ self.first_mover].next() {
            let side = duel.mover() ^ self.first_mover;
            let cell = recorded_cell(text)?;
            let blame = |fault| format!("a side {fault}");
            let ends_turn = duel.shoot(cell).map_err(blame)?.ends_turn;
            let shot = answering[side].shoot(cell).map_err(blame)?.answered[0];
            if shot.to_string() != *text {
                return Err(format!(
                    "the recorded shot '{}' does not match its layouts",
                    printable(text)
                ));
            }

            self.shots.push(FiredShot {
                side,
                turn: turns[side],
                shot,
            });
            if ends_turn {
                turns[side] += 1;
            }
        }

        let ends_as_recorded = answering[winner].is_over() == record.forfeit.is_none();
        if !ends_as_recorded || remaining.iter().any(|shots| shots.len() > 0) {
            return Err("its shots do not match its recorded outcome".to_owned());
        }
        Ok(())
    }

    pub(crate) fn has_salvos(&self) -> bool {
        let Some(duel) = &self.start else {
            return false;
        };
        duel.target(0).view().rules().turns() == Turns::Salvo
    }

    /// The board that each side shoots at, in each frame: before the first shot, after each shot,
    /// and at a refused one.
    pub(crate) fn pictures(&self) -> Vec<[Picture; 2]> {
        let Some(mut duel) = self.start.clone() else {
            return Vec::new();
        };

        let mut frames = vec![self.frame(&duel, None, self.shots.is_empty())];
        for (index, fired) in self.shots.iter().enumerate() {
            let cell = fired.shot.cell();
            duel.shoot(cell).expect("`new` has checked every shot");
            frames.push(self.frame(
                &duel,
                Some((fired.side, cell)),
                index + 1 == self.shots.len(),
            ));
        }
        if self.refused.is_some() {
            frames.push(self.frame(&duel, self.refused, true));
        }
        frames
    }

    /// Both boards, with the cell that a side has just aimed at marked.
    fn frame(&self, duel: &Duel, aim: Option<(usize, Cell)>, is_at_end: bool) -> [Picture; 2] {
        [0, 1].map(|side| {
            let mut game = duel.target(side ^ self.first_mover).clone();
            // A record ends with the winning shot, though its salvo may have gone on.
            if is_at_end {
                game.answer_salvo();
            }

            let picture = Picture::new(game.view()).with_fleet(game.layout().ships());
            match aim {
                Some((shooter, cell)) if shooter == side => picture.with_chosen(cell),
                _ => picture,
            }
        })
    }

    /// What happened in the frame of this index.
    pub(crate) fn caption(&self, frame: usize) -> String {
        if frame == 0 {
            return "Before the first shot.".to_owned();
        }
        let Some(&FiredShot { side, turn, shot }) = self.shots.get(frame - 1) else {
            return self.title.clone();
        };

        let mut caption = format!(
            "Shot {frame} of {}, by {}",
            self.shots.len(),
            self.names[side]
        );
        if self.has_salvos() {
            caption += &format!(" in salvo {turn}");
        }
        format!("{caption}: {shot}.")
    }

    pub(crate) fn table(&self) -> Table<'_, FiredShot> {
        Table::of(&self.shots)
            .numbered()
            .text("by", |fired| self.names[fired.side].clone())
            .figure_if(self.has_salvos(), "salvo", |fired| fired.turn.to_string())
            .text("shot", |fired| fired.shot.to_string())
    }

    /// Both boards after each shot, as lines for a terminal.
    pub fn frames(&self, colour: bool) -> impl Iterator<Item = String> {
        self.pictures()
            .into_iter()
            .enumerate()
            .map(move |(frame, pictures)| {
                let boards = self.side_by_side(&pictures, colour);
                format!("{}\n\n{boards}{}\n", self.title, self.caption(frame))
            })
    }

    /// Every shot, and then both final boards.
    pub fn transcript(&self, colour: bool) -> String {
        let mut out = Printout::new(colour);
        match self.pictures().last() {
            Some(last) => {
                out.table(&self.table());
                out.text += &format!("\n{}", self.side_by_side(last, colour));
            }
            None => out.prose(Style::Plain, "It ended before both fleets were placed."),
        }
        out.heading(&self.title);
        out.text
    }

    fn side_by_side(&self, pictures: &[Picture; 2], colour: bool) -> String {
        const GAP: usize = 4;

        let draw = |side: usize, colour| {
            format!(
                "Shots by {}\n{}",
                self.names[side],
                pictures[side].draw(colour)
            )
        };
        let left = draw(0, colour);
        let right = draw(1, colour);

        // Escape codes take no room, so the left board is measured without them.
        let left_widths: Vec<usize> = draw(0, false).lines().map(|line| line.width()).collect();
        let min_width = 3 * pictures[0].board().columns() + 3;
        let right_start = left_widths.iter().copied().fold(min_width, usize::max) + GAP;

        let mut text = String::new();
        for ((left, right), width) in left.lines().zip(right.lines()).zip(left_widths) {
            text += &format!("{left}{}{right}\n", " ".repeat(right_start - width));
        }
        text + &pictures[0].legend(colour) + "\n"
    }
}

fn title(record: &DuelRecord, names: &[String; 2], winner: usize) -> String {
    let game = record.game;
    let won = &names[winner];
    let lost = &names[1 - winner];
    if record.forfeit.is_some() {
        format!(
            "{lost} forfeited game {game} to {won}: it {}.",
            printable(&record.reason)
        )
    } else {
        let shots = counted(record.shots[winner].len() as u64, "shot");
        format!("{won} beat {lost} in game {game}, with {shots}.")
    }
}

/// The game that each side shoots at, which has the other side's fleet.
fn targets(rules: &Rules, record: &DuelRecord) -> Result<[Game; 2], String> {
    let [player_fleet, opponent_fleet] = &record.layouts;
    Ok([
        start_game(rules, opponent_fleet)?,
        start_game(rules, player_fleet)?,
    ])
}

fn start_game(rules: &Rules, ships: &[String]) -> Result<Game, String> {
    let mut game = Game::new(rules);
    game.start(&recorded_layout(rules, ships)?);
    Ok(game)
}
