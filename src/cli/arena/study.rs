//! One participant's sitting: each NPC unnamed and in random order, with twelve ratings after each.

use std::io::{self, Write};
use std::path::Path;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::SplitMix64;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::cast::{Cast, Lineup};
use super::panel::hints;
use super::play::{Bout, Mode, instructions, verdict};
use super::ratings::{LIVES_LOST, Log, SCALE, STATEMENTS, Trial};
use crate::screen::{Input, Screen};

pub fn conduct(cast: &Cast, file: &Path, out: &mut impl Write) -> io::Result<()> {
    let participant = format!("p{:010x}", super::random_seed() >> 24);
    let mut sitting = Sitting { screen: Screen::open(out)?, log: Log::open(file)? };
    let is_complete = sitting.hold(cast, &participant)?.is_some();
    drop(sitting);
    let (how, file) = (if is_complete { "finished" } else { "left early" }, file.display());
    writeln!(out, "Participant {participant} {how}. Every answer given is in {file}.")?;
    writeln!(out, "For the results so far: mentalis arena --report {file}")
}

/// Its methods return `None` when the participant quits.
struct Sitting {
    screen: Screen,
    log: Log,
}

impl Sitting {
    fn hold(&mut self, cast: &Cast, participant: &str) -> io::Result<Option<()>> {
        let mut npcs: Vec<_> = (0..cast.npcs.len()).collect();
        npcs.shuffle(&mut SplitMix64::seed_from_u64(super::random_seed()));
        for (order, npc) in (1..).zip(npcs) {
            let title = format!("Hunter {order} of {}", cast.npcs.len());
            if self.tell(&title, instructions(), "play")?.is_none() {
                return Ok(None);
            }
            let game = cast.game(Lineup { npc, player: None, map: 0 }, super::random_seed())?;
            let mut bout = Bout::new(game, title, Mode::Study);
            let left_by = bout.run(&mut self.screen)?;
            let board = bout.game.board();
            let trial =
                Trial { participant, order, npc: &cast.npcs[npc].name, map: &cast.maps[0].name };
            if board.ending().is_some() {
                self.log.record(&trial, LIVES_LOST, board.lives_lost())?;
            }
            let lines = vec!["Please rate twelve statements about that game.".into()];
            if left_by == Input::Quit
                || self.tell(verdict(board), lines, "go on")?.is_none()
                || self.rate(&trial)?.is_none()
            {
                return Ok(None);
            }
        }
        self.tell("Thank you", vec!["That was the last hunter.".into()], "finish")?;
        Ok(Some(()))
    }

    fn tell(
        &mut self,
        title: &str,
        mut lines: Vec<Line<'_>>,
        next: &'static str,
    ) -> io::Result<Option<()>> {
        lines.extend([Line::default(), hints(&[("enter", next), ("q", "quit")])]);
        self.screen.ask(title, &lines, |key| (key == KeyCode::Enter).then_some(()))
    }

    fn rate(&mut self, trial: &Trial<'_>) -> io::Result<Option<()>> {
        let mut at = 0;
        while let Some(&(measure, statement)) = STATEMENTS.get(at) {
            let mut lines = vec![format!("{statement:46}").bold().into(), Line::default()];
            lines.extend(
                (1..).zip(SCALE).map(|(key, meaning)| format!("  {key}  {meaning}").into()),
            );
            lines.extend([
                Line::default(),
                hints(&[("1-7", "rate"), ("backspace", "go back"), ("q", "quit")]),
            ]);
            let title = format!("Statement {} of {}", at + 1, STATEMENTS.len());
            let answer = self.screen.ask(&title, &lines, |key| match key {
                KeyCode::Char(digit @ '1'..='7') => Some(digit.to_digit(10)),
                KeyCode::Backspace => Some(None),
                _ => None,
            })?;
            match answer {
                Some(Some(rating)) => {
                    self.log.record(trial, measure, rating)?;
                    at += 1;
                }
                Some(None) => at = at.saturating_sub(1),
                None => return Ok(None),
            }
        }
        Ok(Some(()))
    }
}
