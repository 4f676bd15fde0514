//! A game on the screen, in real time.

#![allow(clippy::disallowed_methods, reason = "a person plays by the clock")]

use std::io::{self, Write};
use std::time::{Duration, Instant};

use mentalis::arena::{Board, Cell, Direction, Ending, Game, TICKS_PER_SECOND};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::board_view::{BoardView, NPC, PLAYER};
use super::cast::{Cast, Lineup};
use super::panel;
use crate::screen::{Input, Screen, card};

/// How long a catch stays on the screen. Keys that were meant for the chase are ignored meanwhile.
const CATCH_PAUSE: Duration = Duration::from_millis(900);
/// For how many ticks the board marks where the NPC was last seen.
const AFTERIMAGE: u32 = 3 * TICKS_PER_SECOND;
const PANEL_WIDTH: u16 = 30;
const NARROWEST_PANEL: u16 = 22;

/// Plays game after game, and lets the person change the NPC, the map and the player between them.
pub fn freely(
    cast: &Cast,
    watch: bool,
    first_seed: Option<u64>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut seed = first_seed.unwrap_or_else(|| super::random_seed() % 1_000_000);
    let mut lineup = cast.lineup(cast.npcs.len() - 1, first_seed.unwrap_or(0));
    lineup.player = lineup.player.filter(|_| watch);
    let mut screen = Screen::open(out)?;
    let (mut results, mut is_new) = (Vec::new(), true);
    loop {
        let mut bout = Bout::new(cast.game(lineup, seed)?, title(cast, lineup), Mode::Free);
        bout.explains = std::mem::take(&mut is_new) && !watch;
        let left_by = bout.run(&mut screen)?;
        if bout.game.board().ticks() > 0 {
            results.push(format!("{}: {}", bout.title, outcome(bout.game.board())));
            seed = seed.wrapping_add(1);
        }
        match left_by {
            Input::Key(KeyCode::Char('n')) => lineup.npc = (lineup.npc + 1) % cast.npcs.len(),
            Input::Key(KeyCode::Char('m')) => lineup.map = (lineup.map + 1) % cast.maps.len(),
            Input::Key(KeyCode::Tab) => {
                lineup.player =
                    Some(lineup.player.map_or(0, |at| at + 1)).filter(|&at| at < cast.players.len())
            }
            Input::Quit => break,
            _ => {}
        }
    }
    drop(screen);
    results.iter().try_for_each(|result| writeln!(out, "{result}"))
}

fn title(cast: &Cast, lineup: Lineup) -> String {
    let player = lineup.player.map_or("you", |player| &cast.players[player].name);
    format!("{player} against {} on {}", cast.npcs[lineup.npc].name, cast.maps[lineup.map].name)
}

fn outcome(board: &Board) -> String {
    let lives = if board.lives_lost() == 1 { "life" } else { "lives" };
    format!("{} of 4 items taken, {} {lives} lost", board.items_taken(), board.lives_lost())
}

pub fn instructions() -> Vec<Line<'static>> {
    vec![
        vec![
            "You are ".into(),
            "()".black().bg(PLAYER),
            ". Stand on all four ".into(),
            "$$".black().on_yellow(),
            " to take them.".into(),
        ]
        .into(),
        vec!["The hunter ".into(), "><".black().bg(NPC), " is faster, and its touch".into()].into(),
        "costs a life. It sees you when you see it.".into(),
        vec!["Only you can use a door ".into(), "░░".yellow(), ", and only".into()].into(),
        "until you take the item beside it.".into(),
        Line::default(),
        "Arrows or WASD steer, and space stops.".into(),
        "Turn early, and you take the next gap.".into(),
    ]
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Free,
    /// Nothing gives the NPC away, and the game cannot be restarted.
    Study,
}

enum Phase {
    /// Before a person's first step of a life.
    Waiting,
    Paused,
    Running {
        next_tick: Instant,
    },
    Caught {
        until: Instant,
        scene: Board,
    },
    Over,
}

/// One game on the screen.
pub struct Bout {
    pub game: Game,
    title: String,
    mode: Mode,
    phase: Phase,
    explains: bool,
    x_ray: bool,
    /// The cell and the tick.
    sighting: Option<(Cell, u32)>,
}

impl Bout {
    pub fn new(game: Game, title: String, mode: Mode) -> Self {
        let x_ray = game.player().is_some();
        let mut bout = Bout {
            game,
            title,
            mode,
            phase: Phase::Waiting,
            explains: false,
            x_ray,
            sighting: None,
        };
        bout.begin_life();
        bout
    }

    fn begin_life(&mut self) {
        self.phase = if self.game.player().is_some() { running() } else { Phase::Waiting };
    }

    /// Returns the input that leaves the game. A study's game is also left when it is over.
    pub fn run(&mut self, screen: &mut Screen) -> io::Result<Input> {
        while !matches!((self.mode, &self.phase), (Mode::Study, Phase::Over)) {
            screen.draw(|frame| self.draw(frame))?;
            let patience = match self.phase {
                Phase::Running { next_tick: due } | Phase::Caught { until: due, .. } => {
                    due.saturating_duration_since(Instant::now())
                }
                _ => Duration::from_secs(1),
            };
            match screen.input(patience)? {
                Input::Quit => return Ok(Input::Quit),
                Input::Key(key) if self.is_left_by(key) => return Ok(Input::Key(key)),
                Input::Key(key) => self.press(key),
                Input::Nothing => {}
            }
            self.keep_time();
        }
        Ok(Input::Nothing)
    }

    fn is_left_by(&self, key: KeyCode) -> bool {
        let changes = matches!(key, KeyCode::Char('n' | 'm' | 'r') | KeyCode::Tab);
        // These keys lie near the ones that steer, so a person must pause first.
        let is_steering = self.game.player().is_none()
            && matches!(self.phase, Phase::Running { .. } | Phase::Caught { .. });
        self.mode == Mode::Free
            && (changes && !is_steering
                || matches!((key, &self.phase), (KeyCode::Enter, Phase::Over)))
    }

    fn press(&mut self, key: KeyCode) {
        let direction = match key {
            KeyCode::Up | KeyCode::Char('w' | 'k') => Some(Direction::North),
            KeyCode::Right | KeyCode::Char('d' | 'l') => Some(Direction::East),
            KeyCode::Down | KeyCode::Char('s' | 'j') => Some(Direction::South),
            KeyCode::Left | KeyCode::Char('a' | 'h') => Some(Direction::West),
            _ => None,
        };
        let pauses = matches!(key, KeyCode::Char('p') | KeyCode::Esc);
        let steers = direction.is_some() || key == KeyCode::Char(' ');
        match self.phase {
            _ if key == KeyCode::Char('x') => self.x_ray ^= self.mode == Mode::Free,
            Phase::Running { .. } if pauses => self.phase = Phase::Paused,
            Phase::Running { .. } if steers => self.game.steer(direction),
            Phase::Waiting | Phase::Paused if steers || pauses || key == KeyCode::Enter => {
                if steers {
                    self.game.steer(direction);
                }
                (self.phase, self.explains) = (running(), false);
            }
            _ => {}
        }
    }

    fn keep_time(&mut self) {
        let now = Instant::now();
        match self.phase {
            Phase::Running { next_tick } if next_tick <= now => {
                // After a stall the game goes on from now, and does not rush to catch up.
                let next_tick = (next_tick + Duration::from_secs(1) / TICKS_PER_SECOND).max(now);
                self.phase = Phase::Running { next_tick };
                self.tick();
            }
            Phase::Caught { until, .. } if until <= now => match self.game.board().ending() {
                Some(_) => self.phase = Phase::Over,
                None => self.begin_life(),
            },
            _ => {}
        }
    }

    fn tick(&mut self) {
        let scene = self.game.board().clone();
        let (ending, board) = (self.game.tick(), self.game.board());
        let fresh = self.sighting.filter(|&(_, tick)| board.ticks() - tick < AFTERIMAGE);
        self.sighting = board.in_sight().then(|| (board.npc(), board.ticks())).or(fresh);
        if board.lives_lost() > scene.lives_lost() {
            self.sighting = Some((board.npc(), board.ticks()));
            self.phase = Phase::Caught { until: Instant::now() + CATCH_PAUSE, scene };
        } else if ending.is_some() {
            self.phase = Phase::Over;
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let board = self.game.board();
        let line = Constraint::Length(1);
        let [top, middle, bottom] =
            frame.area().layout(&Layout::vertical([line, Constraint::Fill(1), line]));
        let spare = middle.width.saturating_sub(2 * board.map().size().0 as u16);
        let has_panel = self.mode == Mode::Free && (spare >= NARROWEST_PANEL || middle.width >= 80);
        let panel_width = if has_panel { spare.clamp(NARROWEST_PANEL, PANEL_WIDTH) } else { 0 };
        let field = BoardView::extent(board, Rect { width: middle.width - panel_width, ..middle });
        let from_field =
            |y, height| Rect { x: field.x, y, width: middle.right() - field.x, height };
        let (shown, is_caught) = match &self.phase {
            Phase::Caught { scene, .. } => (scene, true),
            _ => (board, false),
        };
        let view = BoardView {
            board: shown,
            sighting: self.sighting.map(|(cell, _)| cell),
            x_ray: self.x_ray || is_caught,
            destination: self.game.npc_destination(),
        };
        frame.render_widget(view, field);
        frame.render_widget(
            panel::score(board, &self.title),
            from_field(field.y.saturating_sub(1), top.height),
        );
        frame.render_widget(self.status(), from_field(field.bottom(), bottom.height));
        if has_panel {
            let width = (middle.right() - field.right()).min(2 * PANEL_WIDTH);
            frame.render_widget(panel::mind(&self.game), Rect { x: field.right(), width, ..field });
        }
        if self.explains {
            card(frame, field, "Mentalis arena", instructions());
        } else if matches!(self.phase, Phase::Over) {
            card(frame, field, verdict(board), vec![outcome(board).into()]);
        }
    }

    fn status(&self) -> Line<'static> {
        let changes =
            [("n", "NPC"), ("m", "map"), ("tab", "player"), ("x", "x-ray"), ("q", "quit")];
        let (own, offers_changes): (&[_], _) = match self.phase {
            Phase::Caught { .. } => return " Caught! ".black().bg(NPC).bold().into(),
            Phase::Waiting => (&[("arrows", "go")], true),
            Phase::Paused => (&[("p", "resume"), ("r", "restart")], true),
            Phase::Over => (&[("enter", "again")], true),
            Phase::Running { .. } if self.game.player().is_some() => (&[("p", "pause")], true),
            Phase::Running { .. } => {
                (&[("arrows", "steer"), ("space", "stop"), ("p", "pause")], false)
            }
        };
        match self.mode {
            Mode::Free => {
                panel::hints(&[own, &changes[if offers_changes { 0 } else { 3 }..]].concat())
            }
            Mode::Study => panel::hints(
                &[&own[..if offers_changes { 1 } else { own.len() }], &changes[4..]].concat(),
            ),
        }
    }
}

fn running() -> Phase {
    Phase::Running { next_tick: Instant::now() }
}

pub fn verdict(board: &Board) -> &'static str {
    match board.ending() {
        Some(Ending::Won) => "All four!",
        Some(Ending::OutOfLives) => "Out of lives",
        Some(Ending::OutOfTime) | None => "Out of time",
    }
}

#[cfg(test)]
mod tests {
    use ratatui::Terminal;
    use ratatui::backend::TestBackend;

    use super::super::cast::Choices;
    use super::*;

    fn bout(mode: Mode) -> Bout {
        let cast = Cast::load(&Choices::default()).unwrap().unwrap();
        let game = cast.game(Lineup { npc: 2, player: None, map: 0 }, 0).unwrap();
        let mut bout = Bout::new(game, "title".into(), mode);
        bout.tick();
        bout
    }

    fn picture(bout: &Bout, width: u16, height: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| bout.draw(frame)).unwrap();
        terminal.backend().to_string()
    }

    #[test]
    fn the_panel_shows_the_mind_except_in_a_study() {
        for (mode, is_shown) in [(Mode::Free, true), (Mode::Study, false)] {
            let picture = picture(&bout(mode), 80, 24);
            for part in ["Show myself", "You will look for me", "enemy_approaching"] {
                assert_eq!(picture.contains(part), is_shown, "{part}\n{picture}");
            }
        }
    }

    #[test]
    fn the_player_is_drawn_in_any_window_with_room_for_them() {
        let bout = bout(Mode::Free);
        for (width, height) in
            (1..90).step_by(5).flat_map(|w| (0..28).step_by(3).map(move |h| (w, h)))
        {
            let picture = picture(&bout, width, height);
            assert!(picture.contains("()") || width < 6 || height < 5, "{picture}");
        }
    }
}
