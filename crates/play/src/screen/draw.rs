//! The screen: a title, both boards with their fleets' state, the news, the prompt and the keys.

use bship_board_view::{Paint, Picture};
use bship_core::{Cell, Direction, Logbook};
use bship_interactive::{Battle, FleetEditor, announced_fleet, open_fleet, silhouettes};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::board::BoardPanel;
use super::state::{Phase, State};

const MIN_WIDTH: u16 = 40;
const MIN_HEIGHT: u16 = 16;
const TEXT_WIDTH: u16 = 76;
const FLEET_HEIGHT: u16 = 3;
const NEWS_HEIGHT: u16 = 4;
/// The title, the fleets, the news, the prompt and two lines of keys.
const TEXT_HEIGHT: u16 = 1 + FLEET_HEIGHT + NEWS_HEIGHT + 1 + 2;

/// What differs from phase to phase.
struct Scene {
    /// The person's board and the computer's, each with its fleet's state.
    sides: [(BoardPanel, Vec<String>); 2],
    prompt: Prompt,
    warning: Option<String>,
    keys: &'static [(&'static str, &'static str)],
}

enum Prompt {
    /// The aside is left out on a narrow screen.
    Request {
        request: String,
        aside: String,
    },
    Verdict(String),
}

pub(super) fn draw(frame: &mut Frame<'_>, state: &State<'_>) {
    let screen = frame.area();
    let wrapped = |lines: Vec<Line<'static>>| Paragraph::new(lines).wrap(Wrap { trim: true });
    if screen.width < MIN_WIDTH || screen.height < MIN_HEIGHT {
        let plea = format!("Enlarge the window to at least {MIN_WIDTH}x{MIN_HEIGHT}.");
        return frame.render_widget(wrapped(vec![plea.into()]), screen);
    }
    let scene = match &state.phase {
        Phase::Placing(editor) => placing(state, editor),
        Phase::Shooting(battle) => shooting(state, battle),
    };

    let whole = scene.sides[0].0.size();
    let width = (2 * whole.width + 2).max(TEXT_WIDTH).min(screen.width);
    let side_width = (width - 2) / 2;
    let panel_height = whole.height.min(screen.height - TEXT_HEIGHT);
    let (left, mut top) = ((screen.width - width) / 2, 0);
    let mut take = |height: u16| {
        top += height;
        Rect::new(left, top - height, width, height)
    };

    frame.render_widget(Line::from(state.title()).bold().centered(), take(1));
    let (panels, fleets) = (take(panel_height), take(FLEET_HEIGHT));
    for ((panel, fleet), x) in scene.sides.into_iter().zip([left, left + side_width + 2]) {
        let width = side_width;
        frame.render_widget(&panel, Rect { x, width, ..panels });
        let lines = fleet.into_iter().map(Line::from).collect();
        let (x, width) = (x + 1, width - 1);
        frame.render_widget(wrapped(lines), Rect { x, width, ..fleets });
    }

    // What matters most comes first, since a long salvo's news may not all fit.
    let alarm = Style::new().bold();
    let alarm = match state.console.colour {
        true => alarm.fg(Color::Red),
        false => alarm,
    };
    let warning = state.warning.clone().or(scene.warning);
    let mut news: Vec<Line<'_>> = warning
        .iter()
        .map(|w| Line::styled(w.clone(), alarm))
        .collect();
    news.extend(state.news.iter().cloned().map(Line::from));
    frame.render_widget(wrapped(news), take(NEWS_HEIGHT));

    let area = take(1);
    match scene.prompt {
        Prompt::Request { request, aside } => {
            let line = |aside| Line::from(format!("{request}{aside}: {}", state.typed)).bold();
            let whole = line(format!(" ({aside})"));
            let fits = whole.width() < width.into();
            let line = if fits { whole } else { line(String::new()) };
            frame.set_cursor_position((left + (line.width() as u16).min(width - 1), area.y));
            frame.render_widget(line, area);
        }
        Prompt::Verdict(verdict) => frame.render_widget(Line::from(verdict).bold(), area),
    }
    let keys = scene.keys.iter().flat_map(|&(key, action)| {
        // A space that does not break keeps each key with its action.
        [
            Span::raw(key).bold(),
            Span::raw(format!("\u{a0}{action}  ")).dim(),
        ]
    });
    frame.render_widget(wrapped(vec![keys.collect()]), take(2));
}

fn placing(state: &State<'_>, editor: &FleetEditor<'_>) -> Scene {
    let (rules, colour) = (state.setting.rules, state.console.colour);
    let mut own = BoardPanel {
        title: "Your fleet".to_owned(),
        picture: editor.picture(),
        focus: state.cursor,
        marked: None,
        colour,
    };
    let enemy = BoardPanel {
        title: "The computer's fleet".to_owned(),
        picture: Picture::new(Logbook::new(rules).view()),
        focus: Cell::new(0, 0),
        marked: None,
        colour,
    };
    let (placed, ships) = (editor.placed().len(), rules.fleet().len());
    let mut warning = None;
    let (prompt, keys): (_, &[_]) = if let Some(length) = editor.next_length() {
        match editor.preview(state.cursor, state.direction) {
            Ok(ship) => {
                own.picture = own.picture.with_fleet(&[ship]);
                own.marked = Some((ship.cells().collect(), Paint::HEAT[5]));
            }
            Err(reason) => {
                let is_down = isize::from(state.direction == Direction::Down);
                let cells = (0..length as isize).map_while(|n| {
                    (rules.board()).step(state.cursor, n * (1 - is_down), n * is_down)
                });
                own.marked = Some((cells.collect(), Paint::HIT));
                warning = Some(format!("Not here: {reason}."));
            }
        }
        let prompt = Prompt::Request {
            request: editor.request().unwrap_or_default(),
            aside: "or type, as in B2 h or B2 v".to_owned(),
        };
        let keys = &[
            ("Arrows", "move"),
            ("Space", "turn"),
            ("Enter", "place"),
            ("*", "random"),
            ("Backspace", "undo"),
            ("Esc", "leave"),
        ];
        (prompt, keys)
    } else {
        let keys = &[
            ("Enter", "start"),
            ("*", "shuffle"),
            ("Backspace", "undo"),
            ("Esc", "leave"),
        ];
        let prompt = Prompt::Request {
            request: "Your fleet is ready".to_owned(),
            aside: "Enter starts the game".to_owned(),
        };
        (prompt, keys)
    };
    let to_place = vec![
        format!("{placed} of {ships} placed"),
        silhouettes(&rules.fleet()[placed..], "□"),
    ];
    Scene {
        sides: [(own, to_place), (enemy, vec![])],
        prompt,
        warning,
        keys,
    }
}

fn shooting(state: &State<'_>, battle: &Battle<'_>) -> Scene {
    let colour = state.console.colour;
    let last_shot = battle.defence().view().history().last();
    let verdict = battle.verdict();
    let own = BoardPanel {
        title: "Your fleet".to_owned(),
        picture: battle.own_picture(),
        focus: last_shot.map_or(state.cursor, |shot| shot.cell()),
        marked: None,
        colour,
    };
    let enemy = BoardPanel {
        title: match state.hint {
            Some(_) => "Chance of a hit, %".to_owned(),
            None => "The computer's fleet".to_owned(),
        },
        picture: (state.hint.clone()).unwrap_or_else(|| battle.enemy_picture()),
        focus: state.cursor,
        marked: verdict
            .is_none()
            .then(|| (vec![state.cursor], Paint::AIMED)),
        colour,
    };
    let enemy_fleet =
        (battle.revealed()).map_or_else(|| announced_fleet(battle.view()), open_fleet);
    let keys: &[_] = match verdict {
        Some(_) if state.has_next_game() => &[("Enter", "next game"), ("Esc", "leave")],
        Some(_) => &[("Enter", "leave")],
        None => &[
            ("Arrows", "aim"),
            ("Enter", "fire"),
            ("?", "hint"),
            ("Esc", "leave"),
        ],
    };
    let aim = || Prompt::Request {
        request: battle.request(),
        aside: format!("type a cell, or Enter for {}", state.cursor),
    };
    Scene {
        sides: [(own, open_fleet(battle.defence())), (enemy, enemy_fleet)],
        prompt: verdict.map_or_else(aim, Prompt::Verdict),
        warning: None,
        keys,
    }
}
