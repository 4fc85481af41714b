//! The state of the full-screen game, and what each key does to it.

use std::mem;

use bship_board_view::Picture;
use bship_core::{Cell, Direction};
use bship_interactive::{Battle, FleetEditor, GameSetup, TypedCommand};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::play::sound::Speaker;
use crate::play::{Console, Exit};

const MAX_TYPED_BYTES: usize = 20;

pub(super) enum Phase<'a> {
    Placing(Box<FleetEditor<'a>>),
    Shooting(Box<Battle<'a>>),
}

pub(super) struct State<'a> {
    pub(super) setup: &'a GameSetup<'a>,
    pub(super) console: &'a Console<'a>,
    pub(super) phase: Phase<'a>,
    /// The number of games in the match.
    games: u64,
    /// The finished game, kept while the next fleet is placed.
    previous: Option<Battle<'a>>,
    pub(super) cursor: Cell,
    /// The direction of the ship that is being placed.
    pub(super) direction: Direction,
    pub(super) typed: String,
    /// Sentences that say what happened last.
    pub(super) news: Vec<String>,
    /// Why the last key did nothing.
    pub(super) warning: Option<String>,
    /// The heat map, while the hint is on.
    pub(super) hint: Option<Picture>,
    /// Whether the last key was the first of the two Escs that leave the game.
    is_leaving: bool,
    speaker: Speaker,
}

impl<'a> State<'a> {
    pub(super) fn new(setup: &'a GameSetup<'a>, games: u64, console: &'a Console<'a>) -> State<'a> {
        State {
            setup,
            console,
            phase: Phase::Placing(Box::new(FleetEditor::new(setup, 1))),
            games,
            previous: None,
            cursor: Cell::new(0, 0),
            direction: Direction::Across,
            typed: String::new(),
            news: vec![format!("Rules: {}.", setup.rules)],
            warning: None,
            hint: None,
            is_leaving: false,
            speaker: Speaker::new(console.sound),
        }
    }

    /// The current game, unless its fleet is still being placed.
    pub(super) fn battle(&self) -> Option<&Battle<'a>> {
        match &self.phase {
            Phase::Placing(_) => None,
            Phase::Shooting(battle) => Some(battle),
        }
    }

    /// Whether the match goes on after the current battle.
    pub(super) fn has_next_game(&self) -> bool {
        self.battle()
            .is_some_and(|battle| battle.game_number() < self.games)
    }

    /// The score of a match of several games, once its shooting has begun.
    pub(super) fn standing(&self) -> Option<String> {
        if self.games <= 1 {
            return None;
        }
        let battle = self.battle().or(self.previous.as_ref())?;
        Some(battle.standing(self.games))
    }

    pub(super) fn title(&self) -> String {
        let mut title = format!("Battleship against {}", self.setup.label);
        if self.games > 1 {
            title += &format!(", game {} of {}", self.game_number(), self.games);
        }
        title
    }

    fn game_number(&self) -> u64 {
        match (self.battle(), &self.previous) {
            (Some(battle), _) => battle.game_number(),
            (None, Some(previous)) => previous.game_number() + 1,
            (None, None) => 1,
        }
    }

    /// Handles a key. If that ends the program, it returns how.
    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Exit> {
        let was_leaving = mem::take(&mut self.is_leaving);
        let has_control = key.modifiers == KeyModifiers::CONTROL;
        let code = match key.code {
            KeyCode::Char('c') if has_control => return Some(Exit::Interrupted),
            KeyCode::Char('d') if has_control => return Some(Exit::Done),
            // A line feed in pasted text arrives as Ctrl-J.
            KeyCode::Char('j') if has_control => KeyCode::Enter,
            KeyCode::Char('h') if has_control => KeyCode::Backspace,
            KeyCode::Char(_) if has_control => return None,
            code => code,
        };

        self.warning = None;
        match code {
            KeyCode::Left => self.move_cursor(-1, 0),
            KeyCode::Right => self.move_cursor(1, 0),
            KeyCode::Up => self.move_cursor(0, -1),
            KeyCode::Down => self.move_cursor(0, 1),
            _ if self.battle().is_some_and(Battle::is_over) => return self.press_after_game(code),
            _ => return self.press_in_game(code, was_leaving),
        }
        None
    }

    fn press_after_game(&mut self, code: KeyCode) -> Option<Exit> {
        match code {
            KeyCode::Enter if self.has_next_game() => {
                self.start_placing_next_fleet();
                None
            }
            KeyCode::Enter | KeyCode::Esc | KeyCode::Char('q' | 'Q') => Some(Exit::Done),
            _ => None,
        }
    }

    fn press_in_game(&mut self, code: KeyCode, was_leaving: bool) -> Option<Exit> {
        let is_typing = !self.typed.is_empty();
        match code {
            KeyCode::Esc if is_typing => self.typed.clear(),
            KeyCode::Esc if was_leaving => return Some(Exit::Done),
            KeyCode::Esc => {
                self.is_leaving = true;
                self.warning = Some("Press Esc again to leave the game.".to_owned());
            }
            KeyCode::Enter if is_typing => match TypedCommand::read(&mem::take(&mut self.typed)) {
                Ok(TypedCommand::Quit) => return Some(Exit::Done),
                Ok(command) => self.submit(command),
                Err(reason) => self.refuse(&reason),
            },
            KeyCode::Enter => {
                let has_started = self.start_battle_if_ready();
                if !has_started {
                    self.submit(TypedCommand::At(self.cursor, None));
                }
            }
            KeyCode::Backspace if is_typing => {
                self.typed.pop();
                self.follow_typing();
            }
            KeyCode::Backspace => self.submit(TypedCommand::Undo),
            KeyCode::Tab | KeyCode::Char(' ') if !is_typing => self.turn_ship(),
            KeyCode::Char('*') => self.submit(TypedCommand::Random),
            KeyCode::Char('?') => self.submit(TypedCommand::Hint),
            KeyCode::Char(letter) if self.typed.len() < MAX_TYPED_BYTES => {
                self.typed.push(letter);
                self.follow_typing();
            }
            _ => {}
        }
        None
    }

    fn move_cursor(&mut self, columns: isize, rows: isize) {
        self.typed.clear();
        if let Some(cell) = self.setup.rules.board().step(self.cursor, columns, rows) {
            self.cursor = cell;
        }
    }

    fn turn_ship(&mut self) {
        self.direction = match self.direction {
            Direction::Across => Direction::Down,
            _ => Direction::Across,
        };
    }

    /// Moves the cursor to the cell that is being typed, so that a typed ship has a preview too.
    fn follow_typing(&mut self) {
        let (cell, direction) = match TypedCommand::read(&self.typed) {
            Ok(TypedCommand::At(cell, direction)) => (cell, direction),
            Ok(TypedCommand::Between(ship)) => (ship.start(), Some(ship.direction())),
            _ => return,
        };
        if self.setup.rules.board().contains(cell) {
            self.cursor = cell;
            self.direction = direction.unwrap_or(self.direction);
        }
    }

    fn start_placing_next_fleet(&mut self) {
        self.news = self.standing().into_iter().collect();

        let editor = FleetEditor::new(self.setup, self.game_number() + 1);
        let finished = mem::replace(&mut self.phase, Phase::Placing(Box::new(editor)));
        if let Phase::Shooting(battle) = finished {
            self.previous = Some(*battle);
        }
    }

    /// Starts the shooting if the whole fleet has just been placed, and returns whether it did.
    fn start_battle_if_ready(&mut self) -> bool {
        let Phase::Placing(editor) = &self.phase else {
            return false;
        };
        let Some(fleet) = editor.layout() else {
            return false;
        };

        let battle = Battle::after(self.previous.take(), self.setup, &fleet);
        self.phase = Phase::Shooting(Box::new(battle));
        self.news = vec!["You shoot first.".to_owned()];
        true
    }

    /// Carries out an command, or shows why it is refused.
    fn submit(&mut self, command: TypedCommand) {
        if matches!(command, TypedCommand::At(_, None) | TypedCommand::Hint) {
            self.start_battle_if_ready();
        }
        if let Err(reason) = self.apply(command) {
            self.refuse(&reason);
        }
    }

    /// Brings the heat map up to date, if it is on and the game is not over.
    fn refresh_hint(&mut self) -> Result<(), String> {
        if self.hint.take().is_some()
            && let Some(battle) = self.battle()
            && !battle.is_over()
        {
            self.hint = Some(battle.hint()?);
        }
        Ok(())
    }

    fn refuse(&mut self, reason: &str) {
        self.warning = Some(format!("Try again: {reason}."));
    }

    fn apply(&mut self, command: TypedCommand) -> Result<(), String> {
        match (&mut self.phase, command) {
            (Phase::Placing(editor), TypedCommand::At(cell, None)) => {
                self.news = vec![editor.apply(TypedCommand::At(cell, Some(self.direction)))?];
            }
            (Phase::Placing(editor), command) => {
                if command == TypedCommand::Undo
                    && let Some(ship) = editor.placed().last()
                {
                    self.cursor = ship.start();
                    self.direction = ship.direction();
                }
                self.news = vec![editor.apply(command)?];
            }
            (Phase::Shooting(battle), TypedCommand::At(cell, None)) => {
                let exchange = battle.fire(cell)?;
                self.speaker.announce(&exchange);
                if !exchange.person.is_empty() {
                    self.news = exchange.sentences();
                }
                self.refresh_hint()?;
            }
            (Phase::Shooting(battle), TypedCommand::Undo) => {
                self.cursor = battle.take_back()?;
                self.refresh_hint()?;
            }
            (Phase::Shooting(battle), TypedCommand::Hint) => {
                self.hint = match self.hint {
                    Some(_) => None,
                    None => Some(battle.hint()?),
                };
            }
            (Phase::Shooting(_), _) => {
                return Err("give one cell to shoot at, such as B2".to_owned());
            }
        }
        Ok(())
    }
}
