//! What a passer shouts, so that its team-mates know the ball's course without seeing it.

use std::str;

use super::Speech;
use crate::soccer::rules::{DVec2, Motion, TEAM_SIZE};

const MARK: char = '>';
const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+-";
const LENGTH: usize = 8;

/// The bits and the step of x, y and the two parts of the velocity. Each is centred on zero.
const FIELDS: [(u32, f64); 4] = [(12, 0.03), (12, 0.02), (10, 0.006), (10, 0.006)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassCall {
    pub receiver: u8,
    /// In the cycle in which the call is heard.
    pub ball: Motion,
}

impl PassCall {
    pub fn speech(&self, longest: u32) -> Option<Speech> {
        let Motion { position, velocity } = self.ball;
        let values = [position.x, position.y, velocity.x, velocity.y];
        let mut code = u64::from(self.receiver);
        for (value, (bits, step)) in values.into_iter().zip(FIELDS) {
            let level = (value / step).round() + f64::from(1 << (bits - 1));
            code = code << bits | (level as u64).min((1 << bits) - 1);
        }
        let mut words = [MARK as u8; LENGTH + 1];
        for (place, letter) in words[1..].iter_mut().rev().enumerate() {
            *letter = DIGITS[(code >> (6 * place)) as usize % DIGITS.len()];
        }
        Speech::new(str::from_utf8(&words).ok()?, longest)
    }

    pub fn read(words: &str) -> Option<PassCall> {
        let digits = words.strip_prefix(MARK).filter(|digits| digits.len() == LENGTH)?;
        let mut code = digits.bytes().try_fold(0, |code, letter| {
            Some(code << 6 | DIGITS.iter().position(|&digit| digit == letter)? as u64)
        })?;
        let mut values = [0.0; 4];
        for (value, (bits, step)) in values.iter_mut().zip(FIELDS).rev() {
            *value = ((code % (1 << bits)) as f64 - f64::from(1 << (bits - 1))) * step;
            code >>= bits;
        }
        let [x, y, along, across] = values;
        let ball = Motion { position: DVec2::new(x, y), velocity: DVec2::new(along, across) };
        (1..=TEAM_SIZE as u64).contains(&code).then_some(PassCall { receiver: code as u8, ball })
    }
}
