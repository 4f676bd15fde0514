//! The soccer personality's arithmetic for a midfielder, written out over fixed arrays.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

pub const PLAYERS: usize = 11;
pub const OPTIONS: usize = 30;
pub const ACTIONS: [&str; 12] = [
    "Rest",
    "SearchBall",
    "RunFree",
    "Guard",
    "Intercept",
    "Receive",
    "TacticTackle",
    "AggressiveTackle",
    "Dribble",
    "Shoot",
    "DirectPass",
    "LongPass",
];
const RECEIVE: usize = 5;
const FRUSTRATION: usize = 7;
const CONTRIBUTION: [[f64; 8]; 12] = [
    [0.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [0.2, 0.3, 0.0, 0.0, 0.0, 0.0, 0.2, 0.0],
    [0.3, 0.3, 0.4, 0.5, 0.5, 0.5, 0.0, 0.0],
    [0.3, 0.3, 0.0, 0.0, 0.0, 0.0, 0.8, 0.0],
    [0.4, 0.9, 0.0, 0.0, 0.0, 0.0, 0.8, 0.0],
    [0.4, 0.9, 0.4, 0.0, 0.4, 0.0, 0.0, 0.0],
    [0.3, 0.8, 0.0, 0.0, 0.0, 0.0, 0.8, 0.0],
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
    [0.4, 0.5, 0.8, 0.0, 0.5, 0.0, 0.0, 0.0],
    [0.9, 0.0, 0.6, 0.0, 1.0, 0.4, 0.0, 0.0],
    [0.4, 0.8, 0.4, 0.7, 0.0, 0.9, 0.3, 0.0],
    [0.4, 0.4, 0.8, 0.9, 0.0, 0.7, 0.5, 0.0],
];
const IMPORTANCE: [f64; 8] = [1.0, 0.8, 0.7, 1.0, 0.5, 0.6, 0.5, 1.0];
const SELF_TRUST: [f64; 12] = [0., 0., 0.025, 0.1, 0.15, 0.15, 0.175, 0., 0.1, 0.1, 0.075, 0.125];
const TRUST: [f64; 12] = [0.0, 0.0, 0.1, 0.0, 0.2, 0.2, 0.2, 0.0, 0.0, 0.1, 0.2, 0.0];

/// An option's action and partner. Player 0 is oneself.
pub fn option(position: usize) -> (usize, usize) {
    if position < 10 { (position, 0) } else { (9 + position / 10, 1 + position % 10) }
}

pub struct Plain {
    capability: [[f64; 12]; PLAYERS],
    pub trust: [f64; PLAYERS],
    emotion: [f64; PLAYERS],
    desire: [f64; 8],
    pub mood: f64,
    disappointment: f64,
    relief: f64,
    intention: [Option<f64>; OPTIONS],
    pub values: [f64; OPTIONS],
    dice: SplitMix64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn nudge(value: f64, step: f64) -> f64 {
    value + step * if step > 0.0 { 1.0 - value } else { value }
}

impl Plain {
    pub fn new() -> Self {
        Plain {
            capability: [[0.5; 12]; PLAYERS],
            trust: [0.5; PLAYERS],
            emotion: [0.5; PLAYERS],
            desire: [0.5; 8],
            mood: 0.5,
            disappointment: 0.0,
            relief: 0.0,
            intention: [None; OPTIONS],
            values: [0.0; OPTIONS],
            dice: SplitMix64::seed_from_u64(0),
        }
    }

    fn stake(&self, action: usize) -> f64 {
        let products = (0..8).map(|d| self.desire[d] * IMPORTANCE[d] * CONTRIBUTION[action][d]);
        products.fold(0.0, |most, product| if product > most { product } else { most })
    }

    pub fn update(&mut self, who: usize, action: usize, outcome: f64) {
        let (mood, emotion, capability) =
            (self.mood, self.emotion[who], self.capability[who][action]);
        let surprise = (outcome - (2.0 * capability - 1.0)) / 2.0;
        let felt = surprise * self.stake(action);
        self.disappointment = (0.5 * self.disappointment).max(-felt);
        self.relief = (0.5 * self.relief).max(felt);
        let served = dot(&IMPORTANCE, &CONTRIBUTION[action]) + dot(&IMPORTANCE, &self.desire);
        let worth = served * (0.5 / IMPORTANCE.iter().sum::<f64>());
        let taken = if outcome > 0.0 { mood * emotion } else { (1.0 - mood) * (1.0 - emotion) };
        self.capability[who][action] = nudge(capability, outcome * taken / 5.0);
        let deserved = dot(if who == 0 { &SELF_TRUST } else { &TRUST }, &self.capability[who]);
        self.trust[who] = 0.75 * self.trust[who] + 0.25 * deserved;
        if who == 0 {
            let calm = (mood + emotion) / 2.0;
            let effect = if outcome > 0.0 {
                nudge(calm, CONTRIBUTION[action][FRUSTRATION])
            } else {
                1.0 - calm
            };
            self.desire[FRUSTRATION] = nudge(self.desire[FRUSTRATION], -outcome * effect / 5.0);
        }
        self.emotion[who] = nudge(emotion, worth * (0.75 * outcome + 0.25 * surprise) / 2.0);
        let others = self.emotion[1..].iter().sum::<f64>() / 10.0;
        self.mood = 0.5 * mood + 0.25 * (self.emotion[0] + others);
    }

    pub fn choose(&mut self, feasibility: &[f64; OPTIONS]) -> usize {
        let stakes: [f64; 12] = std::array::from_fn(|action| self.stake(action));
        let mut total = 0.0;
        for (position, feasibility) in feasibility.iter().enumerate() {
            let (action, mate) = option(position);
            let own = feasibility + self.capability[0][action] + self.trust[0] + stakes[action];
            let value = match mate {
                0 => 0.1 * own + 0.3 * (self.mood + self.emotion[0]),
                _ => {
                    0.05 * (own + self.capability[mate][RECEIVE] + self.trust[mate])
                        + 0.23 * (self.mood + self.emotion[0])
                        + 0.24 * self.emotion[mate]
                }
            };
            let value = self.intention[position].map_or(value, |old| 0.5 * old + 0.5 * value);
            (self.intention[position], self.values[position]) = (Some(value), value);
            total += value * value;
        }
        let (drawn, mut sum) = (self.dice.random::<f64>() * total, 0.0);
        let reaches = |value: &f64| {
            sum += value * value;
            drawn < sum
        };
        self.values.iter().position(reaches).unwrap_or(0)
    }
}
