//! Lays a [`Scene`] out. From the top, the screen has a title, both boards with the state of their
//! fleets, the news, the prompt and the keys.

use crossterm::style::{ContentStyle, Stylize};

use super::canvas::{Area, Canvas};
use super::scene::{KeyHelp, Prompt, Scene, Side};
use super::state::State;
use super::text::Line;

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

pub(super) fn draw(canvas: &mut Canvas, state: &State<'_>) {
    let screen = canvas.area;
    if screen.width < MIN_WIDTH || screen.height < MIN_HEIGHT {
        let request = format!("Enlarge the window to at least {MIN_WIDTH}x{MIN_HEIGHT}.");
        canvas.draw_wrapped(&[Line::plain(&request)], screen);
        return;
    }

    let scene = Scene::of(state);
    let board_height = scene.own.panel.height().min(screen.height - TEXT_HEIGHT);
    let width = (2 * scene.own.panel.width() + GAP_BETWEEN_BOARDS)
        .max(TEXT_WIDTH)
        .min(screen.width);

    let title_area = Area {
        x: (screen.width - width) / 2,
        y: 0,
        width,
        height: TITLE_HEIGHT,
    };
    let sides_area = title_area.below(board_height + FLEET_HEIGHT);
    let news_area = sides_area.below(NEWS_HEIGHT);
    let prompt_area = news_area.below(PROMPT_HEIGHT);
    let keys_area = prompt_area.below(KEYS_HEIGHT);
    let own_area = Area {
        width: (width - GAP_BETWEEN_BOARDS) / 2,
        ..sides_area
    };
    let enemy_area = Area {
        x: own_area.x + own_area.width + GAP_BETWEEN_BOARDS,
        ..own_area
    };

    let title = bold(&state.title());
    let title_indent = width.saturating_sub(title.width()) / 2;
    canvas.draw(&[title], title_area.indented(title_indent));
    draw_side(canvas, scene.own, own_area);
    draw_side(canvas, scene.enemy, enemy_area);
    canvas.draw_wrapped(&news(state, scene.warning), news_area);
    draw_prompt(canvas, scene.prompt, &state.typed, prompt_area);
    canvas.draw_wrapped(&[key_help(scene.keys)], keys_area);
}

fn bold(text: &str) -> Line {
    Line::styled(text, ContentStyle::new().bold())
}

fn draw_side(canvas: &mut Canvas, side: Side, area: Area) {
    let board_area = Area {
        height: area.height - FLEET_HEIGHT,
        ..area
    };
    side.panel.draw(canvas, board_area);

    if let Some(fleet) = side.fleet {
        let lines = fleet.into_lines().map(|line| Line::plain(&line));
        canvas.draw_wrapped(&lines, board_area.below(FLEET_HEIGHT).indented(1));
    }
}

/// A warning comes before the news, because the news of a long salvo may not all fit.
fn news(state: &State<'_>, scene_warning: Option<String>) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(warning) = state.warning.clone().or(scene_warning) {
        let mut style = ContentStyle::new().bold();
        if state.console.colour {
            style = style.dark_red();
        }
        lines.push(Line::styled(&warning, style));
    }
    lines.extend(state.news.iter().map(|news| Line::plain(news)));
    lines
}

fn draw_prompt(canvas: &mut Canvas, prompt: Prompt, typed: &str, area: Area) {
    let line = match prompt {
        Prompt::Request { request, tip } => {
            let mut line = bold(&format!("{request} ({tip}): {typed}"));
            if line.width() >= area.width {
                line = bold(&format!("{request}: {typed}"));
            }
            let column = line.width().min(area.width - 1);
            canvas.cursor = Some((area.x + column, area.y));
            line
        }
        Prompt::Verdict(verdict) => bold(&verdict),
    };
    canvas.draw(&[line], area);
}

fn key_help(keys: KeyHelp) -> Line {
    let mut line = Line::default();
    for &(key, action) in keys {
        line.append(bold(key));
        // A no-break space keeps each key on the same line as its action.
        let action = format!("\u{a0}{action}  ");
        line.append(Line::styled(&action, ContentStyle::new().dim()));
    }
    line
}
