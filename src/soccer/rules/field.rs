//! The field's measures, and the landmarks and lines that players see.

use super::Side;
use glam::DVec2;

/// From the centre spot to a goal line.
pub const HALF_LENGTH: f64 = 52.5;
/// From the centre spot to a touch line.
pub const HALF_WIDTH: f64 = 34.0;
/// From the middle of a goal to the inside of a post.
pub const GOAL_HALF_WIDTH: f64 = 7.01;
/// The radius of a goal post.
pub const POST_RADIUS: f64 = 0.06;
/// The length and the half width of a penalty area.
pub const PENALTY_AREA: DVec2 = DVec2::new(16.5, 20.16);
/// The length and the half width of a goal area.
pub const GOAL_AREA: DVec2 = DVec2::new(5.5, 9.16);
/// The radius of the centre circle, and how far opponents keep from a set play.
pub const CLEARANCE: f64 = 9.15;
/// How far beyond the lines the outer flags stand.
pub const MARGIN: f64 = 5.0;
/// The corner of the pitch where both coordinates are positive.
pub const CORNER: DVec2 = DVec2::new(HALF_LENGTH, HALF_WIDTH);

/// The front corner of a goal or penalty area that is nearest to a point.
pub fn corner_of(area: DVec2, point: DVec2) -> DVec2 {
    DVec2::new(HALF_LENGTH - area.x, area.y).copysign(point)
}

/// How far beyond the halfway line the last defender but one stands, or else 0.
pub fn second_last(depths: impl Iterator<Item = f64>) -> f64 {
    let keep_two =
        |(last, second): (f64, f64), depth| (last.max(depth), second.max(last.min(depth)));
    depths.fold((0.0, 0.0), keep_two).1
}

/// Whether a point is within `margin` of the penalty area that `side` defends.
pub fn in_penalty_area(side: Side, point: DVec2, margin: f64) -> bool {
    let depth = HALF_LENGTH + point.x * side.sign();
    (-margin..=PENALTY_AREA.x + margin).contains(&depth) && point.y.abs() <= PENALTY_AREA.y + margin
}

/// A flag or a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmark {
    /// What a `see` calls it, without the brackets.
    pub name: &'static str,
    /// Where it stands.
    pub position: DVec2,
}

macro_rules! landmarks {
    ($($name:literal $x:literal, $y:literal;)*) => {
        /// Every landmark, in the order of a `see`.
        pub const LANDMARKS: [Landmark; 55] = [$(Landmark { name: $name, position: DVec2::new($x, $y) }),*];

        /// Where the landmark of this name, such as `f t l 10`, stands.
        pub fn landmark(name: &str) -> Option<DVec2> {
            match name {
                $($name => Some(DVec2::new($x, $y)),)*
                _ => None,
            }
        }
    };
}

landmarks! {
    "f c" 0.0, 0.0;
    "f c t" 0.0, -34.0;
    "f c b" 0.0, 34.0;
    "f r t" 52.5, -34.0;
    "f r b" 52.5, 34.0;
    "f l t" -52.5, -34.0;
    "f l b" -52.5, 34.0;
    "f g r b" 52.5, 7.01;
    "g r" 52.5, 0.0;
    "f g r t" 52.5, -7.01;
    "f g l b" -52.5, 7.01;
    "g l" -52.5, 0.0;
    "f g l t" -52.5, -7.01;
    "f p r b" 36.0, 20.16;
    "f p r c" 36.0, 0.0;
    "f p r t" 36.0, -20.16;
    "f p l b" -36.0, 20.16;
    "f p l c" -36.0, 0.0;
    "f p l t" -36.0, -20.16;
    "f t 0" 0.0, -39.0;
    "f t r 10" 10.0, -39.0;
    "f t r 20" 20.0, -39.0;
    "f t r 30" 30.0, -39.0;
    "f t r 40" 40.0, -39.0;
    "f t r 50" 50.0, -39.0;
    "f t l 10" -10.0, -39.0;
    "f t l 20" -20.0, -39.0;
    "f t l 30" -30.0, -39.0;
    "f t l 40" -40.0, -39.0;
    "f t l 50" -50.0, -39.0;
    "f b 0" 0.0, 39.0;
    "f b r 10" 10.0, 39.0;
    "f b r 20" 20.0, 39.0;
    "f b r 30" 30.0, 39.0;
    "f b r 40" 40.0, 39.0;
    "f b r 50" 50.0, 39.0;
    "f b l 10" -10.0, 39.0;
    "f b l 20" -20.0, 39.0;
    "f b l 30" -30.0, 39.0;
    "f b l 40" -40.0, 39.0;
    "f b l 50" -50.0, 39.0;
    "f r 0" 57.5, 0.0;
    "f r t 10" 57.5, -10.0;
    "f r t 20" 57.5, -20.0;
    "f r t 30" 57.5, -30.0;
    "f r b 10" 57.5, 10.0;
    "f r b 20" 57.5, 20.0;
    "f r b 30" 57.5, 30.0;
    "f l 0" -57.5, 0.0;
    "f l t 10" -57.5, -10.0;
    "f l t 20" -57.5, -20.0;
    "f l t 30" -57.5, -30.0;
    "f l b 10" -57.5, 10.0;
    "f l b 20" -57.5, 20.0;
    "f l b 30" -57.5, 30.0;
}

/// A touch line or a goal line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// What a `see` calls it, without the brackets.
    pub name: &'static str,
    /// The direction from the centre spot straight to the line.
    pub normal: f64,
    /// Its distance from the centre spot.
    pub offset: f64,
    /// From its middle to a corner.
    pub half_length: f64,
}

/// The four lines, in the order of a `see`.
pub const LINES: [Line; 4] = [
    Line { name: "l l", normal: 180.0, offset: HALF_LENGTH, half_length: HALF_WIDTH },
    Line { name: "l r", normal: 0.0, offset: HALF_LENGTH, half_length: HALF_WIDTH },
    Line { name: "l t", normal: -90.0, offset: HALF_WIDTH, half_length: HALF_LENGTH },
    Line { name: "l b", normal: 90.0, offset: HALF_WIDTH, half_length: HALF_LENGTH },
];
