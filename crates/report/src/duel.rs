//! What is said of one recorded duel.

use std::iter;

use bship_core::{Cell, Duel, Game, Layout, Rules, Ship, Shot, Turns, printable};
use bship_picture::Picture;
use bship_scores::DuelRecord;
use unicode_width::UnicodeWidthStr;

use crate::figures::counted;
use crate::table::Table;
use crate::terminal::{BOLD, PLAIN, Printout};

/// A recorded duel that the referee has checked.
pub struct DuelReplay {
    pub(crate) title: String,
    /// The player, and the opponent.
    pub(crate) names: [String; 2],
    /// The game that each side shoots at, before any shot. There is none without both fleets.
    targets: Option<[Game; 2]>,
    /// In the order fired, each with its side.
    pub(crate) shots: Vec<(usize, Shot)>,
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
            targets: None,
            shots: Vec::new(),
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
        let (first, mut by_turns) = (bship_scores::first_mover(game), targets(rules)?);
        by_turns.swap(0, first);
        // A salvo's shots are shown one by one, each with the answer that came after the last.
        let mut games = targets(&rules.clone().with_turns(Turns::Alternate))?;
        replay.targets = Some(games.clone());
        let (mut duel, mut left) = (
            Duel::new(by_turns),
            record.shots.each_ref().map(|it| it.iter()),
        );
        while let Some(text) = left[duel.mover() ^ first].next() {
            let side = duel.mover() ^ first;
            let cell = text.split(' ').next().unwrap_or_default().parse::<Cell>();
            let cell = cell.map_err(|error| error.to_string())?;
            let step = duel.shoot(cell).and(games[side].shoot(cell));
            let shot = step.map_err(|fault| format!("a side {fault}"))?.answered[0];
            if shot.to_string() != *text {
                return Err(format!("its layouts do not give '{}'", printable(text)));
            }
            replay.shots.push((side, shot));
        }
        match games[winner].is_over() != record.forfeit.is_some()
            && left.iter().all(|it| it.len() == 0)
        {
            true => Ok(replay),
            false => Err("its shots do not end the game as it says".to_owned()),
        }
    }

    /// The fleet that a side shoots at.
    pub(crate) fn fleet(&self, side: usize) -> &[Ship] {
        self.targets
            .as_ref()
            .map_or(&[], |it| it[side].layout().ships())
    }

    /// The board that each side shoots at: before the first shot, and then after each.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = [Picture; 2]> {
        let mut targets = self.targets.clone();
        iter::once(None)
            .chain(self.shots.iter().map(Some))
            .map_while(move |shot| {
                let games = targets.as_mut()?;
                if let Some(&(side, shot)) = shot {
                    games[side].shoot(shot.cell()).ok()?;
                }
                Some(
                    [0, 1]
                        .map(|side| Picture::new(games[side].view()).with_fleet(self.fleet(side))),
                )
            })
    }

    /// What happened up to the picture of this index.
    pub(crate) fn caption(&self, index: usize) -> String {
        match index.checked_sub(1).map(|it| self.shots[it]) {
            Some((side, shot)) => format!(
                "Shot {index} of {}, by {}: {shot}.",
                self.shots.len(),
                self.names[side]
            ),
            None => "Both fleets are hidden.".to_owned(),
        }
    }

    pub(crate) fn table(&self) -> Table<'_, (usize, Shot)> {
        (Table::of(&self.shots).numbered())
            .text("by", |&(side, _)| self.names[side].clone())
            .text("shot", |(_, shot)| shot.to_string())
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
    let ships: Result<Vec<Ship>, _> = ships.iter().map(|ship| ship.parse()).collect();
    let layout = Layout::new(rules, &ships.map_err(|error| error.to_string())?);
    let mut game = Game::new(rules);
    game.start(&layout.map_err(|error| error.to_string())?);
    Ok(game)
}
