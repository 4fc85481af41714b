//! What each key does.

use bship_board_view::Picture;
use bship_core::{Cell, Direction};
use bship_interactive::{Battle, FleetEditor, GameSetup, Order};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::plain::next_battle;
use crate::sound::Speaker;
use crate::{Console, Exit};

const LONGEST_TYPING: usize = 20;

pub(super) enum Phase<'a> {
    Placing(Box<FleetEditor<'a>>),
    Shooting(Box<Battle<'a>>),
}

pub(super) struct State<'a> {
    pub(super) setting: &'a GameSetup<'a>,
    pub(super) console: &'a Console<'a>,
    pub(super) phase: Phase<'a>,
    /// The games of the match.
    games: u64,
    /// The game before, while the next fleet is placed.
    earlier: Option<Battle<'a>>,
    pub(super) cursor: Cell,
    pub(super) direction: Direction,
    pub(super) typed: String,
    /// What happened last.
    pub(super) news: Vec<String>,
    /// Why the last key did nothing.
    pub(super) warning: Option<String>,
    /// The heat map, while the hint is on.
    pub(super) hint: Option<Picture>,
    is_leaving: bool,
    speaker: Speaker,
}

impl<'a> State<'a> {
    pub(super) fn new(
        setting: &'a GameSetup<'a>,
        games: u64,
        console: &'a Console<'a>,
    ) -> State<'a> {
        State {
            setting,
            console,
            phase: Phase::Placing(Box::new(FleetEditor::new(setting))),
            games,
            earlier: None,
            cursor: Cell::new(0, 0),
            direction: Direction::Across,
            typed: String::new(),
            news: vec![format!("Rules: {}.", setting.rules)],
            warning: None,
            hint: None,
            is_leaving: false,
            speaker: Speaker::new(console.sound),
        }
    }

    pub(super) fn battle(&self) -> Option<&Battle<'a>> {
        match &self.phase {
            Phase::Placing(_) => None,
            Phase::Shooting(battle) => Some(battle),
        }
    }

    /// Whether the match goes on after the game that is being shot.
    pub(super) fn has_next_game(&self) -> bool {
        self.battle().is_some_and(|it| it.number() < self.games)
    }

    /// How a match of several games stands, once its shooting has begun.
    pub(super) fn standing(&self) -> Option<String> {
        let battle = self.battle().or(self.earlier.as_ref())?;
        (self.games > 1).then(|| battle.standing(self.games))
    }

    pub(super) fn title(&self) -> String {
        let number = self.earlier.as_ref().map_or(1, |it| it.number() + 1);
        let number = self.battle().map_or(number, Battle::number);
        let game = (self.games > 1).then(|| format!(", game {number} of {}", self.games));
        format!(
            "Battleship against {}{}",
            self.setting.label,
            game.unwrap_or_default()
        )
    }

    fn place_next_fleet(&mut self) {
        let number = self.battle().map_or(0, Battle::number) + 1;
        let editor = Box::new(FleetEditor::for_game(self.setting, number));
        self.news = Vec::from_iter(self.standing());
        if let Phase::Shooting(battle) = std::mem::replace(&mut self.phase, Phase::Placing(editor))
        {
            self.earlier = Some(*battle);
        }
    }

    /// Takes a key, and says if it ends the program.
    pub(super) fn press(&mut self, key: KeyEvent) -> Option<Exit> {
        let was_leaving = std::mem::take(&mut self.is_leaving);
        let is_over = self.battle().is_some_and(|b| b.verdict().is_some());
        let has_control = key.modifiers == KeyModifiers::CONTROL;
        let code = match key.code {
            KeyCode::Char('c') if has_control => return Some(Exit::Interrupted),
            KeyCode::Char('d') if has_control => return Some(Exit::Done),
            // A line feed, as a paste may hold, comes as Ctrl-J.
            KeyCode::Char('j') if has_control => KeyCode::Enter,
            KeyCode::Char('h') if has_control => KeyCode::Backspace,
            KeyCode::Char(_) if has_control => return None,
            code => code,
        };
        self.warning = None;
        let is_typing = !self.typed.is_empty();
        match code {
            KeyCode::Enter if is_over && self.has_next_game() => self.place_next_fleet(),
            KeyCode::Enter | KeyCode::Esc | KeyCode::Char('q' | 'Q') if is_over => {
                return Some(Exit::Done);
            }
            KeyCode::Left => self.step(-1, 0),
            KeyCode::Right => self.step(1, 0),
            KeyCode::Up => self.step(0, -1),
            KeyCode::Down => self.step(0, 1),
            _ if is_over => {}
            KeyCode::Esc if is_typing => self.typed.clear(),
            KeyCode::Esc if was_leaving => return Some(Exit::Done),
            KeyCode::Esc => {
                self.is_leaving = true;
                self.warning = Some("Press Esc again to leave the game.".to_owned());
            }
            KeyCode::Enter if is_typing => match Order::read(&std::mem::take(&mut self.typed)) {
                Ok(Order::Quit) => return Some(Exit::Done),
                order => self.obey(order),
            },
            KeyCode::Enter if self.start_if_ready() => {}
            KeyCode::Enter => self.obey(Ok(Order::At(self.cursor, None))),
            KeyCode::Backspace if is_typing => {
                self.typed.pop();
                self.follow_typing();
            }
            KeyCode::Backspace if self.battle().is_none() => self.obey(Ok(Order::Undo)),
            KeyCode::Tab | KeyCode::Char(' ') if !is_typing => self.turn_ship(),
            KeyCode::Char('*') => self.obey(Ok(Order::Random)),
            KeyCode::Char('?') => self.obey(Ok(Order::Hint)),
            KeyCode::Char(letter) if self.typed.len() < LONGEST_TYPING => {
                self.typed.push(letter);
                self.follow_typing();
            }
            _ => {}
        }
        None
    }

    fn step(&mut self, columns: isize, rows: isize) {
        let board = self.setting.rules.board();
        self.typed.clear();
        self.cursor = (board.step(self.cursor, columns, rows)).unwrap_or(self.cursor);
    }

    fn turn_ship(&mut self) {
        self.direction = match self.direction {
            Direction::Across => Direction::Down,
            _ => Direction::Across,
        };
    }

    /// The cursor follows what is typed, which gives a typed ship its preview.
    fn follow_typing(&mut self) {
        let (cell, direction) = match Order::read(&self.typed) {
            Ok(Order::At(cell, direction)) => (cell, direction),
            Ok(Order::Between(ship)) => (ship.start(), Some(ship.direction())),
            _ => return,
        };
        if self.setting.rules.board().contains(cell) {
            self.cursor = cell;
            self.direction = direction.unwrap_or(self.direction);
        }
    }

    /// Begins the shooting, if the whole fleet has just been placed.
    fn start_if_ready(&mut self) -> bool {
        let Phase::Placing(editor) = &self.phase else {
            return false;
        };
        let Some(fleet) = editor.layout() else {
            return false;
        };
        self.phase = Phase::Shooting(Box::new(next_battle(
            self.earlier.take(),
            self.setting,
            &fleet,
        )));
        self.news = vec!["You shoot first.".to_owned()];
        true
    }

    fn obey(&mut self, order: Result<Order, String>) {
        if matches!(order, Ok(Order::At(_, None) | Order::Hint)) {
            self.start_if_ready();
        }
        if let Err(reason) = order.and_then(|order| self.carry_out(order)) {
            self.warning = Some(format!("Try again: {reason}."));
        }
    }

    fn carry_out(&mut self, order: Order) -> Result<(), String> {
        match (&mut self.phase, order) {
            (Phase::Placing(editor), Order::At(cell, None)) => {
                self.news = vec![editor.obey(Order::At(cell, Some(self.direction)))?];
            }
            (Phase::Placing(editor), order) => {
                if let (Order::Undo, Some(ship)) = (order, editor.placed().last()) {
                    (self.cursor, self.direction) = (ship.start(), ship.direction());
                }
                self.news = vec![editor.obey(order)?];
            }
            (Phase::Shooting(battle), Order::At(cell, None)) => {
                let exchange = battle.fire(cell)?;
                self.speaker.announce(&exchange);
                if !exchange.person.is_empty() {
                    self.news = exchange.sentences();
                }
                if self.hint.take().is_some() && battle.verdict().is_none() {
                    self.hint = Some(battle.hint()?);
                }
            }
            (Phase::Shooting(battle), Order::Hint) => {
                if self.hint.take().is_none() {
                    self.hint = Some(battle.hint()?);
                }
            }
            (Phase::Shooting(_), _) => {
                return Err("give one cell to shoot at, such as B2".to_owned());
            }
        }
        Ok(())
    }
}
