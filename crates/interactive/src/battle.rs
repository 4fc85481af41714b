use std::cmp::Ordering;

use bship_analysis::{Replay, Reviewer};
use bship_board_view::Picture;
use bship_core::{
    Cell, Duel, Fault, Game, Layout, MatchPlacer, MatchPlayer, PastGame, Shot, Turns, View,
};
use bship_solver::Chances;

use crate::GameSetup;

const PERSON: usize = 0;
const COMPUTER: usize = 1;

/// The shooting, taken one of the person's shots at a time. Each [`rematch`](Battle::rematch) adds a
/// game to the match, through which the computer keeps its memory.
pub struct Battle<'a> {
    setting: GameSetup<'a>,
    duel: Duel,
    computer: MatchPlayer<'a>,
    placer: MatchPlacer<'a>,
    /// The computer's, which ends the game.
    fault: Option<Fault>,
    number: u64,
    /// The person's and the computer's, before this game.
    earlier_wins: [u64; 2],
    /// What the person saw before each shot.
    views: Vec<View>,
}

/// The answered shots that one of the person's shots led to. In an unfinished salvo there are none.
#[derive(Debug, Default)]
pub struct Exchange {
    /// The person's.
    pub person: Vec<Shot>,
    /// The computer's.
    pub computer: Vec<Shot>,
}

impl Exchange {
    /// What each side did, a sentence for each that fired.
    pub fn sentences(&self) -> Vec<String> {
        let sides = [("You", &self.person), ("The computer", &self.computer)];
        let fired = sides.into_iter().filter(|(_, shots)| !shots.is_empty());
        let sentences = fired.map(|(side, shots)| {
            let shots: Vec<String> = shots.iter().map(Shot::to_string).collect();
            format!("{side} fired: {}.", shots.join(", "))
        });
        sentences.collect()
    }
}

impl<'a> Battle<'a> {
    /// Hides the computer's fleet. The person, who has placed `fleet`, shoots first.
    pub fn new(setting: &GameSetup<'a>, fleet: &Layout) -> Battle<'a> {
        let mut battle = Battle {
            setting: *setting,
            duel: Duel::new([Game::new(setting.rules), Game::new(setting.rules)]),
            computer: MatchPlayer::new(setting.opponent),
            placer: MatchPlacer::new(setting.placer),
            fault: None,
            number: 0,
            earlier_wins: [0, 0],
            views: Vec::new(),
        };
        battle.begin(fleet);
        battle
    }

    /// Shows the computer both boards of this game, and begins the next. A game that is not over
    /// counts for nobody.
    pub fn rematch(&mut self, fleet: &Layout) {
        self.earlier_wins = self.wins();
        let (attack, defence) = (self.duel.target(PERSON), self.duel.target(COMPUTER));
        if self.fault.is_some() {
            self.computer.forget();
        }
        self.computer.learn(&PastGame::of(defence, Some(attack)));
        // A placer that crashed hid nothing.
        if !attack.layout().ships().is_empty() {
            self.placer.learn(&PastGame::of(attack, Some(defence)));
        }
        self.begin(fleet);
    }

    fn begin(&mut self, fleet: &Layout) {
        self.number += 1;
        let stream = |purpose| self.setting.stream(purpose, self.number);
        let [mut attack, mut defence] = [(); 2].map(|()| Game::new(self.setting.rules));
        defence.start(fleet);
        self.fault = (self.placer.place(&mut stream("computer's fleet")))
            .map(|hidden| attack.start(&hidden))
            .and_then(|()| self.computer.begin(stream("computer's shots")))
            .err();
        self.duel = Duel::new([attack, defence]);
        self.views.clear();
    }

    /// Which game of the match this is, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The games that the person and the computer have won, this one too once it is over.
    pub fn wins(&self) -> [u64; 2] {
        let winner = (self.fault.as_ref().map(|_| PERSON)).or(self.duel.winner());
        [PERSON, COMPUTER].map(|side| self.earlier_wins[side] + u64::from(winner == Some(side)))
    }

    /// How a match of this many games stands, or how it ended.
    pub fn standing(&self, games: u64) -> String {
        let [person, computer] = self.wins();
        let played = person + computer;
        match person.cmp(&computer) {
            _ if played < games => {
                format!("After {played} of {games} games: you {person}, the computer {computer}.")
            }
            Ordering::Greater => format!("You win the match, {person} to {computer}."),
            Ordering::Less => format!("You lose the match, {person} to {computer}."),
            Ordering::Equal => format!("The match is drawn, {person} to {computer}."),
        }
    }

    /// What the person knows of the computer's fleet.
    pub fn view(&self) -> &View {
        self.attack().view()
    }

    /// The computer's fleet, and the person's shots at it.
    fn attack(&self) -> &Game {
        self.duel.target(PERSON)
    }

    /// The person's fleet, and the computer's shots at it.
    pub fn defence(&self) -> &Game {
        self.duel.target(COMPUTER)
    }

    /// The computer's side, which is no secret once the game is over.
    pub fn revealed(&self) -> Option<&Game> {
        self.verdict().map(|_| self.attack())
    }

    /// The person's board, with its fleet.
    pub fn own_picture(&self) -> Picture {
        Picture::new(self.defence().view()).with_fleet(self.defence().layout().ships())
    }

    /// The computer's board, with its fleet once the game is over.
    pub fn enemy_picture(&self) -> Picture {
        let ships = self.revealed().map(|game| game.layout().ships());
        Picture::new(self.view()).with_fleet(ships.unwrap_or_default())
    }

    /// The enemy's board with the chance of a hit on each cell, from what the person knows.
    pub fn hint(&self) -> Result<Picture, String> {
        let chances = Chances::of(self.view(), &mut self.setting.stream("hint", self.number));
        let chances = chances.ok_or("no chances were found for this position")?;
        Ok(self.enemy_picture().with_heat(|cell| chances.at(cell)))
    }

    /// Fires the person's shot and, if that ends the turn, the computer's answer. A shot that is
    /// refused changes nothing.
    pub fn fire(&mut self, cell: Cell) -> Result<Exchange, String> {
        let board = self.setting.rules.board();
        // Even where the rules would waste it, a person's repeat is a slip.
        if !self.view().is_unshot(cell) {
            return Err(match board.contains(cell) {
                true => format!("you have already shot at {cell}"),
                false => format!("{cell} is off the {board} board"),
            });
        }
        let refusal = |fault| format!("you {fault}");
        let before = self.view().clone();
        let person = self.duel.shoot(cell).map_err(refusal)?.answered.to_vec();
        self.views.push(before);
        let earlier = self.defence().view().history().len();
        if self.duel.mover() == COMPUTER && self.fault.is_none() {
            self.fault = self.duel.play_turn(&mut self.computer).err();
        }
        let computer = self.defence().view().history()[earlier..].to_vec();
        Ok(Exchange { person, computer })
    }

    /// What is asked of the person now.
    pub fn request(&self) -> String {
        match self.setting.rules.turns() {
            Turns::Salvo => {
                let (aimed, size) = (self.view().pending().len(), self.attack().salvo_size());
                format!("Shot {} of your salvo of {size}", aimed + 1)
            }
            Turns::AgainOnHit if self.view().history().last().is_some_and(|s| s.is_hit()) => {
                "Your shot again, after a hit".to_owned()
            }
            _ => "Your shot".to_owned(),
        }
    }

    /// Whether the computer's strategy has broken the rules or crashed.
    pub fn is_forfeited(&self) -> bool {
        self.fault.is_some()
    }

    /// Who won, once the game is over.
    pub fn verdict(&self) -> Option<String> {
        let label = self.setting.label;
        let shots = |game: &Game| match game.view().history().len() {
            1 => "1 shot".to_owned(),
            shots => format!("{shots} shots"),
        };
        if let Some(fault) = &self.fault {
            Some(format!("You win: {label} {fault}, and forfeits."))
        } else if self.attack().is_over() {
            let shots = shots(self.attack());
            Some(format!(
                "You win: you sank the fleet of {label} in {shots}."
            ))
        } else if self.defence().is_over() {
            let shots = shots(self.defence());
            Some(format!("You lose: {label} sank your fleet in {shots}."))
        } else {
            None
        }
    }

    /// The lines that close a game: both boards, the hidden fleet and the verdict.
    pub fn ending(&self, colour: bool) -> Option<String> {
        let (verdict, fleet) = (self.verdict()?, self.attack().layout());
        Some(format!(
            "{}The computer's fleet was {fleet}.\n{verdict}",
            self.boards(colour)
        ))
    }

    /// The person's shots, each with what was known before it. It holds the hidden fleet.
    pub fn replay(&self) -> Replay {
        Replay::of_views(self.attack().clone(), self.views.clone())
    }

    /// The sentence that tells the person's luck from their mistakes, once a shot has its answer.
    pub fn review(&self) -> Option<String> {
        self.view().shots().first()?;
        let (_, balance) = Reviewer::new(self.setting.rules, self.setting.catalog)
            .ok()?
            .game(&self.replay(), 1);
        Some(balance.to_string())
    }

    /// Both boards as lines.
    pub fn boards(&self, colour: bool) -> String {
        let own = self.own_picture();
        format!(
            "Your fleet:\n{}The computer's fleet:\n{}{}\n",
            own.draw(colour),
            self.enemy_picture().draw(colour),
            own.legend(colour)
        )
    }
}
