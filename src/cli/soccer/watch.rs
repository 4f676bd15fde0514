//! Matches on the screen, in real time.

#![allow(clippy::disallowed_methods, reason = "a person watches by the clock")]

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use mentalis::soccer::Match;
use mentalis::soccer::rules::PlayMode;
use ratatui::crossterm::event::KeyCode;

use super::fixture::{LogFile, scoreline};
use super::matches::Series;
use super::pitch_view;
use super::results::Record;
use crate::screen::{Input, Screen};

const CYCLE: Duration = Duration::from_millis(100);
const TOP_SPEED: u32 = 32;
/// Beyond this speed a picture covers several cycles.
const MOST_PICTURES_A_CYCLE: u32 = 4;

struct Viewer {
    screen: Screen,
    speed: u32,
    is_paused: bool,
}

pub fn all(series: &Series<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut viewer = Viewer { screen: Screen::open(out)?, speed: 1, is_paused: false };
    let mut results = Vec::new();
    for seed in series.seeds() {
        let (mut game, mut log) = series.start(seed)?;
        let wants_more = viewer.follow(&mut game, &mut log)?;
        log.finish()?;
        let line = format!(
            "seed {seed}: {} after {} cycles",
            scoreline(game.pitch()),
            game.pitch().time()
        );
        results.push((line, Record::of(&mut game, seed)));
        if !wants_more {
            break;
        }
    }
    drop(viewer);
    let mut told = HashSet::new();
    results.iter().for_each(|(_, record)| record.warn(&mut told));
    results.iter().try_for_each(|(line, _)| writeln!(out, "{line}"))
}

impl Viewer {
    /// False if the person quit.
    fn follow(&mut self, game: &mut Match, log: &mut LogFile) -> io::Result<bool> {
        let mut due = Instant::now();
        loop {
            let is_over = game.pitch().mode() == PlayMode::TimeOver;
            let help = self.help(is_over);
            self.screen.draw(|frame| pitch_view::draw(frame, game.pitch(), &help))?;
            let is_running = !self.is_paused && !is_over;
            let patience =
                if is_running { due.saturating_duration_since(Instant::now()) } else { 10 * CYCLE };
            match self.screen.input(patience)? {
                Input::Quit => return Ok(false),
                Input::Key(KeyCode::Char('n')) => return Ok(true),
                Input::Key(KeyCode::Char(' ')) => self.is_paused = !self.is_paused,
                Input::Key(KeyCode::Char('+' | '=') | KeyCode::Up) => {
                    self.speed = (self.speed * 2).min(TOP_SPEED)
                }
                Input::Key(KeyCode::Char('-') | KeyCode::Down) => {
                    self.speed = (self.speed / 2).max(1)
                }
                Input::Key(KeyCode::Char('.') | KeyCode::Right) => {
                    self.is_paused = true;
                    advance(game, log)?;
                }
                _ if is_running && Instant::now() >= due => {
                    let pictures = self.speed.min(MOST_PICTURES_A_CYCLE);
                    due = Instant::now() + CYCLE / pictures;
                    (0..self.speed / pictures).try_for_each(|_| advance(game, log))?;
                }
                _ => {}
            }
        }
    }

    fn help(&self, is_over: bool) -> String {
        let pause = if self.is_paused { "go on" } else { "pause" };
        let controls = format!("space {pause}  . step  +/- speed {}x  ", self.speed);
        format!("{}n next  q quit", if is_over { "" } else { &controls })
    }
}

/// One cycle, or the whole wait before a half.
fn advance(game: &mut Match, log: &mut LogFile) -> io::Result<()> {
    loop {
        game.step();
        log.record(game.pitch())?;
        if game.pitch().mode() != PlayMode::BeforeKickOff {
            return Ok(());
        }
    }
}
