//! What a player sends. Nothing else in the client writes to the server during play.

use std::fmt::{self, Write};

use smol_str::SmolStr;

use crate::soccer::rules::sight::ViewWidth;
use crate::soccer::rules::{DVec2, is_speakable};

/// The body's one command of a cycle. Directions are off the body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Command {
    #[default]
    Stand,
    Dash {
        power: f64,
        direction: f64,
    },
    Turn(f64),
    Kick {
        power: f64,
        direction: f64,
    },
    Tackle {
        direction: f64,
        foul: bool,
    },
    Catch(f64),
    Place(DVec2),
}

/// Words that the server accepts between quotes.
#[derive(Clone, Debug)]
pub struct Speech(SmolStr);

impl Speech {
    pub fn new(words: &str, longest: u32) -> Option<Speech> {
        let fits = (1..=longest as usize).contains(&words.len());
        (fits && words.chars().all(is_speakable)).then(|| Speech(words.into()))
    }
}

/// All that a player does in a cycle.
#[derive(Debug, Default)]
pub struct Orders {
    pub body: Command,
    pub neck: f64,
    pub view: Option<ViewWidth>,
    pub speech: Option<Speech>,
}

/// Prints as a plain decimal whatever it holds, since the server refuses NaN and infinities.
struct Number(f64);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The cast takes NaN to 0 and stops at the ends of the range.
        let hundredths = (self.0 * 100.0).round() as i32;
        let (sign, size) = (if hundredths < 0 { "-" } else { "" }, hundredths.unsigned_abs());
        write!(f, "{sign}{}.{:02}", size / 100, size % 100)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Command::Stand => Ok(()),
            Command::Dash { power, direction } => {
                write!(f, "(dash {} {})", Number(power), Number(direction))
            }
            Command::Turn(moment) => write!(f, "(turn {})", Number(moment)),
            Command::Kick { power, direction } => {
                write!(f, "(kick {} {})", Number(power), Number(direction))
            }
            Command::Tackle { direction, foul } => {
                write!(f, "(tackle {} {})", Number(direction), if foul { "on" } else { "off" })
            }
            Command::Catch(direction) => write!(f, "(catch {})", Number(direction)),
            Command::Place(spot) => write!(f, "(move {} {})", Number(spot.x), Number(spot.y)),
        }
    }
}

impl Orders {
    /// The neck turns in every cycle, so that its counter shows whether the orders came in time.
    pub fn write(&self, out: &mut String) -> fmt::Result {
        write!(out, "{}(turn_neck {})", self.body, Number(self.neck))?;
        if let Some(view) = self.view {
            write!(out, "(change_view {view})")?;
        }
        self.speech.iter().try_for_each(|Speech(words)| write!(out, "(say \"{words}\")"))
    }
}
