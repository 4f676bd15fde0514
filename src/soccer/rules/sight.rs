//! View cones, and how a `see` rounds what it reports.

use super::UnknownWord;
use std::fmt;
use std::str::FromStr;

/// Distances are reported in multiples of this.
pub const DISTANCE_STEP: f64 = 0.1;
/// The speed away from the viewer, as a share of the distance, is reported in multiples of this.
pub const DISTANCE_CHANGE_STEP: f64 = 0.02;
/// The speed across the view, in degrees a cycle, is reported in multiples of this.
pub const DIRECTION_CHANGE_STEP: f64 = 0.1;

/// How wide a player looks. A wider view comes less often.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViewWidth {
    /// 60 degrees, every cycle.
    Narrow = 1,
    /// 120 degrees, every second cycle.
    #[default]
    Normal,
    /// 180 degrees, every third cycle.
    Wide,
}

impl ViewWidth {
    /// From narrow to wide.
    pub const ALL: [ViewWidth; 3] = [ViewWidth::Narrow, ViewWidth::Normal, ViewWidth::Wide];

    /// The cycles from one `see` to the next.
    pub fn period(self) -> u32 {
        self as u32
    }

    /// The whole angle of the cone.
    pub fn degrees(self) -> f64 {
        60.0 * f64::from(self.period())
    }

    /// Its word in the protocol.
    pub fn word(self) -> &'static str {
        ["narrow", "normal", "wide"][self as usize - 1]
    }
}

impl fmt::Display for ViewWidth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.word())
    }
}

impl FromStr for ViewWidth {
    type Err = UnknownWord;

    fn from_str(word: &str) -> Result<ViewWidth, UnknownWord> {
        ViewWidth::ALL.into_iter().find(|width| width.word() == word).ok_or(UnknownWord)
    }
}

/// The nearest multiple of `step`.
#[inline]
pub fn quantize(value: f64, step: f64) -> f64 {
    (value / step).round_ties_even() * step
}

/// A distance rounded on a logarithmic scale. The `step` is `quantize_step` for the ball and
/// players, and `quantize_step_l` for landmarks and lines.
#[inline]
pub fn blur(distance: f64, step: f64) -> f64 {
    libm::exp(quantize(libm::log(distance + 1e-10), step))
}

/// The distance that a `see` reports, with the focus point on the player.
pub fn seen_distance(distance: f64, step: f64) -> f64 {
    quantize(blur(distance, step), DISTANCE_STEP)
}

/// The least and the greatest true distance that [`seen_distance`] reports as `seen`.
pub fn distance_bounds(seen: f64, step: f64) -> (f64, f64) {
    let rung = |distance: f64| libm::log(distance.max(1e-10)) / step;
    let lowest = rung(seen - DISTANCE_STEP / 2.0).ceil();
    let highest = rung(seen + DISTANCE_STEP / 2.0).floor();
    (libm::exp((lowest - 0.5) * step), libm::exp((highest + 0.5) * step))
}
