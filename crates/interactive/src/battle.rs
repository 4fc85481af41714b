//! The shooting phase of a person's game against the computer.

use std::cmp::Ordering;

use bship_analysis::{Balance, Replay, Reviewer, ShotReview};
use bship_board_view::Picture;
use bship_core::{
    Cell, Duel, Fault, Game, Layout, MatchPlacer, MatchPlayer, PastGame, Shot, Turns, View,
    parse_shot_log,
};
use bship_run::{Controls, Progress, Stage};
use bship_solver::Chances;

use crate::{FleetState, GameSetup, announced_fleet, open_fleet};

/// The two sides' indexes in the [`Duel`].
const PERSON: usize = 0;
const COMPUTER: usize = 1;

/// A duel that advances by one of the person's shots at a time.
///
/// [`Battle::after`] adds a game to the match, through which the computer keeps its memory.
pub struct Battle<'a> {
    setup: GameSetup<'a>,
    duel: Duel,
    computer: MatchPlayer<'a>,
    placer: MatchPlacer<'a>,
    /// The computer's crash or illegal move, which forfeits the game.
    fault: Option<Fault>,
    game_number: u64,
    /// The games that the person and the computer won before this one.
    earlier_wins: [u64; 2],
    /// What the person saw before each shot.
    views: Vec<View>,
    /// Each shot of the person's unfinished salvo, with the duel as it was before that shot.
    aimed: Vec<(Cell, Duel)>,
}

/// The shots that were answered because of one of the person's shots. In the middle of a salvo
/// there are none.
#[derive(Debug, Default)]
pub struct Exchange {
    /// The person's shots.
    pub person: Vec<Shot>,
    /// The computer's shots in reply.
    pub computer: Vec<Shot>,
}

impl Exchange {
    /// One sentence for each side that fired.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (side, shots) in [("You", &self.person), ("The computer", &self.computer)] {
            if !shots.is_empty() {
                let shots: Vec<String> = shots.iter().map(Shot::to_string).collect();
                sentences.push(format!("{side} fired: {}.", shots.join(", ")));
            }
        }
        sentences
    }
}

impl<'a> Battle<'a> {
    /// Hides the computer's fleet. The person, who has placed `fleet`, shoots first.
    pub fn new(setup: &GameSetup<'a>, fleet: &Layout) -> Battle<'a> {
        let mut battle = Battle {
            setup: *setup,
            duel: Duel::new([Game::new(setup.rules), Game::new(setup.rules)]),
            computer: MatchPlayer::new(setup.opponent),
            placer: MatchPlacer::new(setup.placer),
            fault: None,
            game_number: 0,
            earlier_wins: [0, 0],
            views: Vec::new(),
            aimed: Vec::new(),
        };
        battle.start_game(fleet);
        battle
    }

    /// Starts a match's first game, or the game that follows the `previous` one.
    pub fn after(
        previous: Option<Battle<'a>>,
        setup: &GameSetup<'a>,
        fleet: &Layout,
    ) -> Battle<'a> {
        let Some(mut battle) = previous else {
            return Battle::new(setup, fleet);
        };
        battle.rematch(fleet);
        battle
    }

    /// Lets the computer learn from both boards of this game, and starts the next. A game that is
    /// not over counts for nobody.
    fn rematch(&mut self, fleet: &Layout) {
        self.earlier_wins = self.wins();

        let attack = self.duel.target(PERSON);
        let defence = self.duel.target(COMPUTER);
        if self.fault.is_some() {
            self.computer.forget();
        }
        self.computer.learn(&PastGame::of(defence, Some(attack)));
        // A placer that crashed hid no fleet, so it has nothing to learn from.
        if !attack.layout().ships().is_empty() {
            self.placer.learn(&PastGame::of(attack, Some(defence)));
        }

        self.start_game(fleet);
    }

    fn start_game(&mut self, fleet: &Layout) {
        self.game_number += 1;
        self.views.clear();
        self.aimed.clear();

        let mut attack = Game::new(self.setup.rules);
        let mut defence = Game::new(self.setup.rules);
        defence.start(fleet);
        self.fault = self.prepare_computer(&mut attack).err();
        self.duel = Duel::new([attack, defence]);
    }

    /// Hides the computer's fleet in `attack`, and starts its strategy.
    fn prepare_computer(&mut self, attack: &mut Game) -> Result<(), Fault> {
        let mut fleet_rng = self.setup.rng("computer's fleet", self.game_number);
        attack.start(&self.placer.place(&mut fleet_rng)?);

        let shot_rng = self.setup.rng("computer's shots", self.game_number);
        self.computer.begin(shot_rng)
    }

    /// Which game of the match this is, counted from 1.
    pub fn game_number(&self) -> u64 {
        self.game_number
    }

    /// The games that the person and the computer have won, including this one once it is over.
    pub fn wins(&self) -> [u64; 2] {
        let mut wins = self.earlier_wins;
        if let Some(winner) = self.winner() {
            wins[winner] += 1;
        }
        wins
    }

    fn winner(&self) -> Option<usize> {
        if self.is_forfeited() {
            Some(PERSON)
        } else {
            self.duel.winner()
        }
    }

    /// Whether either side has won this game.
    pub fn is_over(&self) -> bool {
        self.winner().is_some()
    }

    /// Whether the person has won this game.
    pub fn is_won(&self) -> bool {
        self.winner() == Some(PERSON)
    }

    /// Whether the computer has broken the rules or crashed.
    pub fn is_forfeited(&self) -> bool {
        self.fault.is_some()
    }

    /// A sentence that gives the score of a match of `games` games, or its result.
    pub fn standing(&self, games: u64) -> String {
        let [person, computer] = self.wins();
        let played = person + computer;
        if played < games {
            return format!(
                "After {played} of {games} games: you {person}, the computer {computer}."
            );
        }
        match person.cmp(&computer) {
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

    /// The computer's fleet and the person's shots at it, once the game is over.
    pub fn revealed(&self) -> Option<&Game> {
        if self.is_over() {
            Some(self.attack())
        } else {
            None
        }
    }

    /// The person's board, with its fleet.
    pub fn own_picture(&self) -> Picture {
        Picture::new(self.defence().view()).with_fleet(self.defence().layout().ships())
    }

    /// The computer's board, with its fleet once the game is over.
    pub fn enemy_picture(&self) -> Picture {
        let picture = Picture::new(self.view());
        match self.revealed() {
            Some(game) => picture.with_fleet(game.layout().ships()),
            None => picture,
        }
    }

    /// The state of the computer's fleet, as far as the person may know it.
    pub fn enemy_fleet(&self) -> FleetState {
        match self.revealed() {
            Some(game) => open_fleet(game),
            None => announced_fleet(self.view()),
        }
    }

    /// The computer's board with the chance of a hit on each cell, from what the person knows.
    pub fn hint(&self) -> Result<Picture, String> {
        let mut rng = self.setup.rng("hint", self.game_number);
        let chances = Chances::of(self.view(), &mut rng)
            .ok_or("the hit chances could not be computed for this position")?;
        Ok(self.enemy_picture().with_heat(|cell| chances.at(cell)))
    }

    /// Fires the person's shot and, if that ends the turn, plays the computer's turn. A shot that
    /// is refused changes nothing.
    pub fn fire(&mut self, cell: Cell) -> Result<Exchange, String> {
        let board = self.setup.rules.board();
        if !board.contains(cell) {
            return Err(format!("{cell} is off the {board} board"));
        }
        // A person's repeated shot is a slip, so it is refused even where the rules would waste it.
        if !self.view().is_unshot(cell) {
            return Err(format!("you have already shot at {cell}"));
        }

        let before = self.duel.clone();
        let step = self
            .duel
            .shoot(cell)
            .map_err(|fault| format!("you {fault}"))?;
        let person = step.answered.to_vec();
        self.views.push(before.target(PERSON).view().clone());
        if person.is_empty() {
            self.aimed.push((cell, before));
        } else {
            self.aimed.clear();
        }

        let earlier_shots = self.defence().view().history().len();
        if self.duel.mover() == COMPUTER && self.fault.is_none() {
            self.fault = self.duel.play_turn(&mut self.computer).err();
        }
        let computer = self.defence().view().history()[earlier_shots..].to_vec();
        Ok(Exchange { person, computer })
    }

    /// Takes back the last shot of an unfinished salvo, and returns its cell.
    pub fn take_back(&mut self) -> Result<Cell, String> {
        let Some((cell, before)) = self.aimed.pop() else {
            return Err("only a shot of an unfinished salvo can be taken back".to_owned());
        };
        self.duel = before;
        self.views.pop();
        Ok(cell)
    }

    /// The prompt for the person's next shot.
    pub fn prompt(&self) -> String {
        let has_just_hit = self
            .view()
            .history()
            .last()
            .is_some_and(|shot| shot.is_hit());
        match self.setup.rules.turns() {
            Turns::Salvo => {
                let number = self.view().pending().len() + 1;
                let size = self.attack().salvo_size();
                format!("Shot {number} of your salvo of {size}")
            }
            Turns::AgainOnHit if has_just_hit => "Your shot again, after a hit".to_owned(),
            _ => "Your shot".to_owned(),
        }
    }

    /// A sentence that says who won, once the game is over.
    pub fn verdict(&self) -> Option<String> {
        let label = self.setup.label;
        if let Some(fault) = &self.fault {
            Some(format!("You win: {label} {fault}, and forfeits."))
        } else if self.attack().is_over() {
            let shots = shot_count(self.attack());
            Some(format!(
                "You win: you sank the fleet of {label} in {shots}."
            ))
        } else if self.defence().is_over() {
            let shots = shot_count(self.defence());
            Some(format!("You lose: {label} sank your fleet in {shots}."))
        } else {
            None
        }
    }

    /// The lines that close a game: both boards, the hidden fleet, the review and the verdict.
    /// Scripts rely on the verdict being the last.
    pub fn ending(&self, colour: bool, controls: Controls<'_>) -> Option<String> {
        let verdict = self.verdict()?;
        let mut lines = self.boards(colour);
        lines += &format!("The computer's fleet was {}.\n", self.attack().layout());
        if let Some(review) = self.review(controls) {
            lines += &format!("{review}\n");
        }
        Some(lines + &verdict)
    }

    /// The person's answered shots as a log that `review --log` reads. Where turns are salvos,
    /// each line starts with the number of its salvo.
    pub fn log(&self) -> String {
        let has_salvos = self.setup.rules.turns() == Turns::Salvo;
        let mut log = String::new();
        let mut salvo = 0;
        for (before, shot) in self.views.iter().zip(self.view().history()) {
            if before.pending().is_empty() {
                salvo += 1;
            }
            if has_salvos {
                log += &format!("{salvo} ");
            }
            log += &format!("{shot}\n");
        }
        log
    }

    /// The person's shots, each with its review, and their balance. They go by the [log](Battle::log)
    /// alone, so they are those of `review --log`.
    pub fn reviewed_shots(
        &self,
        controls: Controls<'_>,
    ) -> bship_core::Result<(Replay, Vec<ShotReview>, Balance)> {
        let log = parse_shot_log(self.setup.rules, &self.log())?;
        let reviewer = Reviewer::for_one_game(self.setup.rules, self.setup.catalog, controls)?;
        controls.report(Progress::begun(Stage::Reviewing))?;
        reviewer.logged_game(&log)
    }

    /// A sentence that separates the person's luck from their mistakes, once a shot is answered.
    pub fn review(&self, controls: Controls<'_>) -> Option<String> {
        if self.view().shots().is_empty() {
            return None;
        }
        let (.., balance) = self.reviewed_shots(controls).ok()?;
        Some(balance.to_string())
    }

    /// Both boards as lines of text.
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

fn shot_count(game: &Game) -> String {
    match game.view().history().len() {
        1 => "1 shot".to_owned(),
        shots => format!("{shots} shots"),
    }
}
