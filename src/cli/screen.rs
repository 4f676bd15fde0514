//! The terminal, for as long as the game has it.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};
use ratatui::{DefaultTerminal, Frame};

/// Dropping it, or a panic, gives the terminal back as it was.
pub struct Screen(DefaultTerminal);

/// What a person did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// Letters are in lower case.
    Key(KeyCode),
    Quit,
    /// Nothing in time, or only something that calls for a new picture.
    Nothing,
}

impl Screen {
    pub fn open(out: &mut impl Write) -> io::Result<Screen> {
        if !has_terminal() {
            return Err(io::Error::other("this needs a terminal"));
        }
        out.flush()?;
        ratatui::try_init().map(Screen).inspect_err(|_| drop(ratatui::try_restore()))
    }

    pub fn draw(&mut self, picture: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.0.draw(picture).map(drop)
    }

    pub fn input(&mut self, patience: Duration) -> io::Result<Input> {
        let event = event::poll(patience)?.then(event::read).transpose()?;
        let Some(Event::Key(key)) = event else { return Ok(Input::Nothing) };
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        Ok(match key.code {
            _ if key.kind == KeyEventKind::Release => Input::Nothing,
            KeyCode::Char('c' | 'd') if is_control => Input::Quit,
            KeyCode::Char('q' | 'Q') if !is_control => Input::Quit,
            _ if is_control => Input::Nothing,
            KeyCode::Char(letter) => Input::Key(KeyCode::Char(letter.to_ascii_lowercase())),
            code => Input::Key(code),
        })
    }

    /// Shows a card until `accept` makes something of a key. `None` means that the person quit.
    pub fn ask<T>(
        &mut self,
        title: &str,
        lines: &[Line<'_>],
        accept: impl Fn(KeyCode) -> Option<T>,
    ) -> io::Result<Option<T>> {
        loop {
            self.draw(|frame| card(frame, frame.area(), title, lines.to_vec()))?;
            match self.input(Duration::from_secs(1))? {
                Input::Quit => return Ok(None),
                Input::Key(key) if let Some(answer) = accept(key) => return Ok(Some(answer)),
                Input::Key(_) | Input::Nothing => {}
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = ratatui::try_restore();
    }
}

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Text in a box, in the middle of an area.
pub fn card(frame: &mut Frame<'_>, area: Rect, title: &str, lines: Vec<Line<'_>>) {
    const FRAME_WIDTH: usize = 4;
    let text = Text::from(lines);
    let width = text.width().max(title.len() + 2) + FRAME_WIDTH;
    // Lines that must wrap get all the height that there is.
    let height = if width > area.width.into() { area.height } else { text.height() as u16 + 2 };
    let area = area.centered(Constraint::Length(width as u16), Constraint::Length(height));
    let block = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
    let block = block.title(format!(" {title} ").bold());
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: false }).block(block), area);
}
