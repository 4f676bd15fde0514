//! The pitch as a picture in the terminal.

use mentalis::soccer::pitch::{Footballer, Pitch};
use mentalis::soccer::rules::field::{
    CLEARANCE, GOAL_HALF_WIDTH, HALF_LENGTH, HALF_WIDTH, PENALTY_AREA,
};
use mentalis::soccer::rules::{DVec2, Side};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::canvas::{Canvas, Circle, Context, Rectangle};

use super::fixture::{headline, team_name};

const SHIRTS: [Color; 2] = [Color::Yellow, Color::Cyan];
const KEEPERS: [Color; 2] = [Color::LightRed, Color::LightMagenta];
const CHALK: Color = Color::Green;
const GOAL_DEPTH: f64 = 2.44;
/// Half of what the picture spans.
const SHOWN: DVec2 = DVec2::new(HALF_LENGTH + 3.0, HALF_WIDTH + 1.5);

pub fn draw(frame: &mut Frame<'_>, pitch: &Pitch, help: &str) {
    let [top, middle, bottom] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)])
            .areas(frame.area());
    frame.render_widget(scoreboard(pitch).centered(), top);
    let canvas = Canvas::default().x_bounds([-SHOWN.x, SHOWN.x]).y_bounds([-SHOWN.y, SHOWN.y]);
    frame.render_widget(canvas.paint(|context| paint(context, pitch)), in_proportion(middle));
    let news = pitch.calls().iter().rev().find_map(|call| headline(pitch, call));
    frame.render_widget(Line::from(help).dim().right_aligned(), bottom);
    frame.render_widget(Span::from(news.map_or(String::new(), |news| news + "  ")), bottom);
}

fn scoreboard(pitch: &Pitch) -> Line<'_> {
    let [left, right] =
        Side::BOTH.map(|side| team_name(pitch, side).fg(SHIRTS[side.index()]).bold());
    let ([for_left, for_right], (mode, side)) = (pitch.score(), pitch.mode().parts());
    let mode =
        format!("{} {}", mode.replace('_', " "), side.map_or("", |side| team_name(pitch, side)));
    vec![
        left,
        format!(" {for_left} : {for_right} ").bold(),
        right,
        format!("  {:>5}  {mode:<30}", pitch.time()).into(),
    ]
    .into()
}

/// A cell is about twice as high as wide.
fn in_proportion(area: Rect) -> Rect {
    let columns_a_row = 2.0 * SHOWN.x / SHOWN.y;
    let width = f64::from(area.width).min(f64::from(area.height) * columns_a_row);
    area.centered(
        Constraint::Length(width as u16),
        Constraint::Length((width / columns_a_row).round() as u16),
    )
}

fn paint(context: &mut Context<'_>, pitch: &Pitch) {
    for sign in [-1.0_f64, 1.0] {
        let line = sign * HALF_LENGTH;
        for (depth, half_width) in
            [(HALF_LENGTH, HALF_WIDTH), PENALTY_AREA.into(), (-GOAL_DEPTH, GOAL_HALF_WIDTH)]
        {
            let x = line.min(line - sign * depth);
            context.draw(&Rectangle {
                x,
                y: -half_width,
                width: depth.abs(),
                height: 2.0 * half_width,
                color: CHALK,
            });
        }
    }
    context.draw(&Circle { x: 0.0, y: 0.0, radius: CLEARANCE, color: CHALK });
    let ball = (pitch.ball().position, "●".white().bold());
    for (place, figure) in
        pitch.players().map(|player| (player.motion.position, shirt(player))).chain([ball])
    {
        let place = place.clamp(-SHOWN, SHOWN);
        context.print(place.x, -place.y, figure);
    }
}

fn shirt(player: &Footballer) -> Span<'static> {
    let colour = if player.is_goalie { KEEPERS } else { SHIRTS }[player.id.side().index()];
    let number = Span::from(player.id.number().to_string());
    if player.is_down() { number.fg(colour) } else { number.black().bg(colour) }
}
