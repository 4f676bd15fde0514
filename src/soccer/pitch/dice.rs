//! All of a match's chance.

use crate::soccer::rules::{DVec2, polar};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    /// Odds beyond 0 and 1 are certain.
    pub fn chance(&mut self, odds: f64) -> bool {
        odds >= 1.0 || (odds > 0.0 && self.between(0.0, 1.0) < odds)
    }

    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        mean + deviation * self.0.sample::<f64, _>(StandardNormal)
    }

    pub fn angle(&mut self) -> f64 {
        self.between(-180.0, 180.0)
    }

    /// Any direction, and any length up to `longest`.
    pub fn noise(&mut self, longest: f64) -> DVec2 {
        if longest == 0.0 { DVec2::ZERO } else { polar(self.between(0.0, longest), self.angle()) }
    }

    /// The unit vector along an offset, or any for none.
    pub fn way(&mut self, offset: DVec2) -> DVec2 {
        offset.try_normalize().unwrap_or_else(|| polar(1.0, self.angle()))
    }

    /// Within `share` of one.
    pub fn factor(&mut self, share: f64) -> f64 {
        self.between(1.0 - share, 1.0 + share)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
