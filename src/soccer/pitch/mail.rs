//! Writes messages. `std::fmt` would be most of the pitch's cost, so the frequent ones avoid it.

use crate::soccer::rules::{DVec2, Side};
use std::fmt::{Display, Write};

/// A mailbox that holds more bytes than this is emptied, as a socket drops what nobody reads.
const MOST_UNREAD: usize = 1 << 20;

/// Datagrams end to end, each closed by its NUL.
#[derive(Default)]
pub(super) struct Mailbox {
    pub text: String,
    ends: Vec<usize>,
}

impl Mailbox {
    pub fn post(&mut self, message: impl Display) {
        let _ = write!(self.text, "{message}");
        self.seal();
    }

    /// Ends the datagram that has been written to `text`.
    pub fn seal(&mut self) {
        self.text.push('\0');
        self.ends.push(self.text.len());
    }

    pub fn drain(&mut self, mut each: impl FnMut(&[u8])) {
        let mut start = 0;
        for end in self.ends.drain(..) {
            each(&self.text.as_bytes()[start..end]);
            start = end;
        }
        self.text.clear();
    }

    pub fn drop_if_neglected(&mut self) {
        if self.text.len() > MOST_UNREAD {
            self.drain(|_| {});
        }
    }
}

/// Appends pieces to a string. Each number brings a space before it.
macro_rules! put {
    ($text:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::soccer::pitch::mail::Piece::put($piece, $text);)+
    }};
}
pub(super) use put;

pub(super) trait Piece {
    fn put(self, text: &mut String);
}

impl Piece for &str {
    #[inline]
    fn put(self, text: &mut String) {
        text.push_str(self);
    }
}

impl Piece for Side {
    fn put(self, text: &mut String) {
        text.push_str([" l", " r"][self.index()]);
    }
}

impl Piece for u32 {
    #[inline]
    fn put(self, text: &mut String) {
        put!(text, " ", itoa::Buffer::new().format(self));
    }
}

/// A number with at most so many decimals.
#[derive(Clone, Copy)]
pub(super) struct Decimals(pub f64, pub u32);

impl Piece for Decimals {
    #[inline]
    fn put(self, text: &mut String) {
        let Decimals(number, decimals) = self;
        let one = 10_u64.pow(decimals);
        let units = (number.abs() * one as f64 + 0.5) as u64;
        let mut digits = itoa::Buffer::new();
        put!(text, if number < 0.0 && units > 0 { " -" } else { " " }, digits.format(units / one));
        if !units.is_multiple_of(one) {
            // The leading one keeps the zeros after the point.
            put!(text, ".", digits.format(one + units % one)[1..].trim_end_matches('0'));
        }
    }
}

/// To the nearest whole degree.
pub(super) fn whole(degrees: f64) -> Decimals {
    Decimals(degrees, 0)
}

/// Six digits, as rcssserver prints.
impl Piece for f64 {
    fn put(self, text: &mut String) {
        let before_the_point = (self.abs() as u64).checked_ilog10().map_or(0, |log| log + 1);
        Decimals(self, 6_u32.saturating_sub(before_the_point)).put(text);
    }
}

impl Piece for DVec2 {
    fn put(self, text: &mut String) {
        put!(text, self.x, self.y);
    }
}
