//! Lays a [`Scene`] out. From the top, the screen has a title, both boards with the state of their
//! fleets, the news, the prompt and the keys.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::scene::{KeyHelp, Prompt, Scene, Side};
use super::state::State;

const MIN_WIDTH: u16 = 40;
const MIN_HEIGHT: u16 = 16;
/// The width that the text gets, if the window has it, however small the boards are.
const TEXT_WIDTH: u16 = 76;
const GAP_BETWEEN_BOARDS: u16 = 2;

const TITLE_HEIGHT: u16 = 1;
const FLEET_HEIGHT: u16 = 3;
const NEWS_HEIGHT: u16 = 4;
const PROMPT_HEIGHT: u16 = 1;
const KEYS_HEIGHT: u16 = 2;
const TEXT_HEIGHT: u16 = TITLE_HEIGHT + FLEET_HEIGHT + NEWS_HEIGHT + PROMPT_HEIGHT + KEYS_HEIGHT;

pub(super) fn draw(frame: &mut Frame<'_>, state: &State<'_>) {
    let screen = frame.area();
    if screen.width < MIN_WIDTH || screen.height < MIN_HEIGHT {
        let request = format!("Enlarge the window to at least {MIN_WIDTH}x{MIN_HEIGHT}.");
        frame.render_widget(wrapped(vec![request.into()]), screen);
        return;
    }

    let scene = Scene::of(state);
    let board_size = scene.own.panel.size();
    let board_height = board_size.height.min(screen.height - TEXT_HEIGHT);
    let width = (2 * board_size.width + GAP_BETWEEN_BOARDS)
        .max(TEXT_WIDTH)
        .min(screen.width);

    let title_area = Rect::new((screen.width - width) / 2, 0, width, TITLE_HEIGHT);
    let sides_area = below(title_area, board_height + FLEET_HEIGHT);
    let news_area = below(sides_area, NEWS_HEIGHT);
    let prompt_area = below(news_area, PROMPT_HEIGHT);
    let keys_area = below(prompt_area, KEYS_HEIGHT);
    let own_area = Rect {
        width: (width - GAP_BETWEEN_BOARDS) / 2,
        ..sides_area
    };
    let enemy_area = Rect {
        x: own_area.right() + GAP_BETWEEN_BOARDS,
        ..own_area
    };

    frame.render_widget(Line::from(state.title()).bold().centered(), title_area);
    draw_side(frame, scene.own, own_area);
    draw_side(frame, scene.enemy, enemy_area);
    frame.render_widget(news(state, scene.warning), news_area);
    draw_prompt(frame, scene.prompt, &state.typed, prompt_area);
    frame.render_widget(key_help(scene.keys), keys_area);
}

/// An area of the same width, directly under `area`.
fn below(area: Rect, height: u16) -> Rect {
    Rect::new(area.x, area.bottom(), area.width, height)
}

fn wrapped(lines: Vec<Line<'static>>) -> Paragraph<'static> {
    Paragraph::new(lines).wrap(Wrap { trim: true })
}

fn draw_side(frame: &mut Frame<'_>, side: Side, area: Rect) {
    let board_area = Rect {
        height: area.height - FLEET_HEIGHT,
        ..area
    };
    frame.render_widget(&side.panel, board_area);

    if let Some(fleet) = side.fleet {
        let lines = fleet.into_lines().map(Line::from);
        let indented = Rect::new(
            area.x + 1,
            board_area.bottom(),
            area.width - 1,
            FLEET_HEIGHT,
        );
        frame.render_widget(wrapped(lines.into()), indented);
    }
}

/// A warning comes before the news, because the news of a long salvo may not all fit.
fn news(state: &State<'_>, scene_warning: Option<String>) -> Paragraph<'static> {
    let mut lines = Vec::new();
    if let Some(warning) = state.warning.clone().or(scene_warning) {
        let mut style = Style::new().bold();
        if state.console.colour {
            style = style.fg(Color::Red);
        }
        lines.push(Line::styled(warning, style));
    }
    lines.extend(state.news.iter().cloned().map(Line::from));
    wrapped(lines)
}

fn draw_prompt(frame: &mut Frame<'_>, prompt: Prompt, typed: &str, area: Rect) {
    let line = match prompt {
        Prompt::Request { request, tip } => {
            let mut line = Line::from(format!("{request} ({tip}): {typed}"));
            if line.width() >= area.width.into() {
                line = Line::from(format!("{request}: {typed}"));
            }
            let column = (line.width() as u16).min(area.width - 1);
            frame.set_cursor_position((area.x + column, area.y));
            line
        }
        Prompt::Verdict(verdict) => Line::from(verdict),
    };
    frame.render_widget(line.bold(), area);
}

fn key_help(keys: KeyHelp) -> Paragraph<'static> {
    let mut line = Line::default();
    for &(key, action) in keys {
        line.push_span(Span::raw(key).bold());
        // A no-break space keeps each key on the same line as its action.
        line.push_span(Span::raw(format!("\u{a0}{action}  ")).dim());
    }
    wrapped(vec![line])
}
