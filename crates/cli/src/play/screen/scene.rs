//! What the screen shows in each phase of the game, apart from where it goes.

use bship_board_view::{Paint, Picture};
use bship_core::{Cell, Direction, ViewBuilder};
use bship_interactive::{Battle, FleetEditor, FleetState, open_fleet, silhouettes};

use super::board::{BoardPanel, Highlight};
use super::state::{Phase, State};

/// Each key's name, and what it does.
pub(super) type KeyHelp = &'static [(&'static str, &'static str)];

const PLACING_KEYS: KeyHelp = &[
    ("Arrows", "move"),
    ("Space", "turn"),
    ("Enter", "place"),
    ("*", "random"),
    ("Backspace", "undo"),
    ("Esc", "leave"),
];
const FLEET_READY_KEYS: KeyHelp = &[
    ("Enter", "start"),
    ("*", "shuffle"),
    ("Backspace", "undo"),
    ("Esc", "leave"),
];
const SHOOTING_KEYS: KeyHelp = &[
    ("Arrows", "aim"),
    ("Enter", "fire"),
    ("?", "hint"),
    ("Esc", "leave"),
];
const MID_SALVO_KEYS: KeyHelp = &[
    ("Arrows", "aim"),
    ("Enter", "fire"),
    ("Backspace", "undo"),
    ("?", "hint"),
    ("Esc", "leave"),
];
const BETWEEN_GAMES_KEYS: KeyHelp = &[("Enter", "next game"), ("Esc", "leave")];
const MATCH_OVER_KEYS: KeyHelp = &[("Enter", "leave")];

const LEGAL_PREVIEW: Paint = Paint::HEAT[5];
const ILLEGAL_PREVIEW: Paint = Paint::HIT;

/// The parts of the screen that differ from phase to phase.
pub(super) struct Scene {
    pub(super) own: Side,
    pub(super) enemy: Side,
    pub(super) prompt: Prompt,
    pub(super) warning: Option<String>,
    pub(super) keys: KeyHelp,
}

/// One player's board, with the state of the fleet under it.
pub(super) struct Side {
    pub(super) panel: BoardPanel,
    pub(super) fleet: Option<FleetState>,
}

pub(super) enum Prompt {
    /// Asks for input. The tip is left out on a narrow screen.
    Request { request: String, tip: String },
    /// Says who won.
    Verdict(String),
}

impl Scene {
    pub(super) fn of(state: &State<'_>) -> Scene {
        match &state.phase {
            Phase::Placing(editor) => placing(state, editor),
            Phase::Shooting(battle) => shooting(state, battle),
        }
    }
}

fn placing(state: &State<'_>, editor: &FleetEditor<'_>) -> Scene {
    let rules = state.setup.rules;
    let colour = state.console.colour;
    let placed = editor.placed().len();
    let own = Side {
        panel: BoardPanel::new("Your fleet", editor.picture(), state.cursor, colour),
        fleet: Some(FleetState {
            summary: format!("{placed} of {} placed", rules.fleet().len()),
            ships: silhouettes(&rules.fleet()[placed..]),
        }),
    };
    let empty_board = Picture::new(ViewBuilder::new(rules).view());
    let enemy = Side {
        panel: BoardPanel::new("The computer's fleet", empty_board, Cell::new(0, 0), colour),
        fleet: None,
    };

    let Some(length) = editor.next_length() else {
        return Scene {
            own,
            enemy,
            prompt: Prompt::Request {
                request: "Your fleet is ready".to_owned(),
                tip: "Enter starts the game".to_owned(),
            },
            warning: None,
            keys: FLEET_READY_KEYS,
        };
    };

    let mut scene = Scene {
        own,
        enemy,
        prompt: Prompt::Request {
            request: editor.prompt().unwrap_or_default(),
            tip: "or type, as in B2 h or B2 v".to_owned(),
        },
        warning: None,
        keys: PLACING_KEYS,
    };
    let cells = preview_cells(state, length);
    let paint = match editor.preview(state.cursor, state.direction) {
        Ok(ship) => {
            scene.own.panel.picture = editor.picture().with_fleet(&[ship]);
            LEGAL_PREVIEW
        }
        Err(reason) => {
            scene.warning = Some(format!("Not here: {reason}."));
            ILLEGAL_PREVIEW
        }
    };
    scene.own.panel.highlight = Some(Highlight { cells, paint });
    scene
}

/// The cells of a ship that starts at the cursor, as far as they are on the board.
fn preview_cells(state: &State<'_>, length: usize) -> Vec<Cell> {
    let board = state.setup.rules.board();
    (0..length as isize)
        .map_while(|offset| match state.direction {
            Direction::Down => board.step(state.cursor, 0, offset),
            _ => board.step(state.cursor, offset, 0),
        })
        .collect()
}

fn shooting(state: &State<'_>, battle: &Battle<'_>) -> Scene {
    let colour = state.console.colour;
    let last_shot = battle.defence().view().history().last();
    let own_focus = last_shot.map_or(state.cursor, |shot| shot.cell());
    let own = Side {
        panel: BoardPanel::new("Your fleet", battle.own_picture(), own_focus, colour),
        fleet: Some(open_fleet(battle.defence())),
    };

    let (title, picture) = match &state.hint {
        Some(hint) => ("Chance of a hit, %", hint.clone()),
        None => ("The computer's fleet", battle.enemy_picture()),
    };
    let mut enemy = Side {
        panel: BoardPanel::new(title, picture, state.cursor, colour),
        fleet: Some(battle.enemy_fleet()),
    };

    let (prompt, keys) = match battle.verdict() {
        Some(verdict) if state.has_next_game() => (Prompt::Verdict(verdict), BETWEEN_GAMES_KEYS),
        Some(verdict) => (Prompt::Verdict(verdict), MATCH_OVER_KEYS),
        None => {
            enemy.panel.highlight = Some(Highlight {
                cells: vec![state.cursor],
                paint: Paint::AIMED,
            });
            let prompt = Prompt::Request {
                request: battle.prompt(),
                tip: format!("type a cell, or Enter for {}", state.cursor),
            };
            if battle.view().pending().is_empty() {
                (prompt, SHOOTING_KEYS)
            } else {
                (prompt, MID_SALVO_KEYS)
            }
        }
    };
    Scene {
        own,
        enemy,
        prompt,
        warning: None,
        keys,
    }
}
