//! Where one view puts the player.
//!
//! Rounding confines each reported distance and direction to an interval, and so the pose to a slab.
//! The best estimate is the centre of what all slabs share. Expectation propagation finds it, starting
//! from least squares, which treats the same errors as normal and is about half as precise.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use glam::{DMat2, DMat3, DVec3};

use crate::soccer::client::protocol::{Sight, Sighting};
use crate::soccer::rules::field::Line;
use crate::soccer::rules::sight::distance_bounds;
use crate::soccer::rules::{DVec2, direction, polar, rotated, wrap};

/// The variances of x, y and the face before a view, which matter only if it shows almost nothing.
const VAGUE: DVec3 = DVec3::new(25.0, 25.0, 25.0);
/// Half a degree of rounding, and a little for the linear model.
const DIRECTION_SLACK: f64 = 0.505;
const DISTANCE_SLACK: f64 = 0.002;
const SWEEPS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: DVec2,
    pub face: f64,
}

pub struct Fix {
    pub pose: Pose,
    /// The covariance of the position.
    pub spread: DMat2,
}

/// `normal · correction` is within `half_width` of `middle`.
struct Slab {
    normal: DVec3,
    middle: f64,
    half_width: f64,
    /// The normal distribution that stands in for the slab: its precision, and that times its mean.
    precision: f64,
    pull: f64,
}

/// All is in the server's frame. `None` if the view has neither a flag nor a line.
pub fn locate(sight: &Sight, expected: Pose, step: f64) -> Option<Fix> {
    let start = first_guess(sight, expected)?;
    let mut slabs = slabs(sight, start, step);
    let mut belief = Belief::least_squares(&slabs);
    let misfit = slabs.iter().map(|slab| belief.misfit(slab)).fold(0.0, f64::max);
    if misfit < 3.0 {
        (0..SWEEPS).for_each(|_| slabs.iter_mut().for_each(|slab| belief.refine(slab)));
    } else {
        // The slabs share nothing, so this noise is not rounding.
        belief.spread *= misfit * misfit;
    }
    let Belief { mean, spread } = belief;
    let pose = Pose { position: start.position + mean.truncate(), face: wrap(start.face + mean.z) };
    (mean.is_finite() && spread.is_finite()).then(|| Fix { pose, spread: DMat2::from_mat3(spread) })
}

/// A line gives the face up to half a turn: this is the answer that is nearer to `near`.
fn face_by_line(line: &Line, seen: &Sighting, near: f64) -> f64 {
    near + wrap(2.0 * (line.normal - seen.direction + 90.0 - near)) / 2.0
}

fn first_guess(sight: &Sight, expected: Pose) -> Option<Pose> {
    let nearest = sight.flags.iter().min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
    let facing = |face| {
        let from_flag =
            |&(flag, seen): &(DVec2, Sighting)| flag - polar(seen.distance, face + seen.direction);
        Pose { position: nearest.map_or(expected.position, from_flag), face }
    };
    let rough = face_by_flags(sight).unwrap_or(expected.face);
    let Some((line, seen)) = sight.lines.first() else { return nearest.map(|_| facing(rough)) };
    let face = face_by_line(line, seen, rough);
    let is_wrong = |pose: Pose| {
        let crossing = pose.position + polar(seen.distance, pose.face);
        let on_line = rotated(crossing, -line.normal);
        (on_line.x - line.offset).abs() > 1.0 || on_line.y.abs() > line.half_length + 0.2
    };
    let turned =
        sight.flags.len() == 1 && is_wrong(facing(face)) && !is_wrong(facing(face + 180.0));
    Some(facing(if turned { face + 180.0 } else { face }))
}

/// The turn that lays the outermost two flags, as seen, over their true places.
fn face_by_flags(sight: &Sight) -> Option<f64> {
    let by_direction =
        |a: &&(DVec2, Sighting), b: &&(DVec2, Sighting)| a.1.direction.total_cmp(&b.1.direction);
    let (left, right) =
        (sight.flags.iter().min_by(by_direction)?, sight.flags.iter().max_by(by_direction)?);
    let seen = |(_, at): &(DVec2, Sighting)| polar(at.distance, at.direction);
    (left.0 != right.0).then(|| direction(right.0 - left.0) - direction(seen(right) - seen(left)))
}

/// Along the gaze.
fn distance_to(line: &Line, pose: Pose) -> f64 {
    let normal = polar(1.0, line.normal);
    (line.offset - pose.position.dot(normal)) / polar(1.0, pose.face).dot(normal)
}

fn slabs(sight: &Sight, pose: Pose, step: f64) -> Vec<Slab> {
    let range = |normal, seen: &Sighting, predicted: f64| {
        let (least, most) = distance_bounds(seen.distance, step);
        let half_width = (most - least).abs() / 2.0 + DISTANCE_SLACK;
        Slab::new(normal, (least + most) / 2.0 - predicted, half_width)
    };
    let mut slabs = Vec::with_capacity(2 * (sight.flags.len() + sight.lines.len()));
    for (flag, seen) in &sight.flags {
        let (toward, distance) = (*flag - pose.position).normalize_and_length();
        slabs.push(range((-toward).extend(0.0), seen, distance));
        if distance > 0.5 {
            let normal = (-toward.perp() / distance.to_radians()).extend(-1.0);
            let error = wrap(seen.direction + pose.face - direction(toward));
            slabs.push(Slab::new(normal, error, DIRECTION_SLACK));
        }
    }
    for (line, seen) in &sight.lines {
        let error = face_by_line(line, seen, pose.face) - pose.face;
        slabs.push(Slab::new(DVec3::Z, error, DIRECTION_SLACK));
        let (slant, distance) = (polar(1.0, pose.face - line.normal), distance_to(line, pose));
        if slant.x.abs() > 0.4 && !sight.flags.is_empty() {
            let by_turn = (distance * slant.y / slant.x).to_radians();
            slabs.push(range(polar(-1.0 / slant.x, line.normal).extend(by_turn), seen, distance));
        }
    }
    slabs
}

impl Slab {
    fn new(normal: DVec3, middle: f64, half_width: f64) -> Slab {
        let precision = 3.0 / (half_width * half_width);
        Slab { normal, middle, half_width, precision, pull: precision * middle }
    }
}

/// A normal distribution over the correction to the first guess.
struct Belief {
    mean: DVec3,
    spread: DMat3,
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Belief {
    fn least_squares(slabs: &[Slab]) -> Belief {
        let precision: DMat3 = slabs.iter().map(|slab| outer(slab.normal) * slab.precision).sum();
        let pull: DVec3 = slabs.iter().map(|slab| slab.normal * slab.pull).sum();
        let spread = (precision + DMat3::from_diagonal(VAGUE.recip())).inverse();
        Belief { mean: spread * pull, spread }
    }

    /// In half widths.
    fn misfit(&self, slab: &Slab) -> f64 {
        (slab.normal.dot(self.mean) - slab.middle).abs() / slab.half_width
    }

    /// Takes the slab's stand-in out, cuts what is left to the slab, and fits a new stand-in to that.
    fn refine(&mut self, slab: &mut Slab) {
        let gain = self.spread * slab.normal;
        let (mean, variance) = (slab.normal.dot(self.mean), slab.normal.dot(gain));
        let (precision, pull) = (variance.recip() - slab.precision, mean / variance - slab.pull);
        let Some((cut_mean, cut_variance)) = cut(pull / precision, precision.recip(), slab) else {
            return;
        };
        slab.precision = cut_variance.recip() - precision;
        slab.pull = cut_mean / cut_variance - pull;
        self.mean += gain * ((cut_mean - mean) / variance);
        self.spread -= outer(gain) * ((variance - cut_variance) / (variance * variance));
    }
}

/// The mean and variance of the part of a normal distribution that lies in a slab, if it has such a part.
fn cut(mean: f64, variance: f64, slab: &Slab) -> Option<(f64, f64)> {
    let deviation = variance.sqrt();
    let edge = |side: f64| {
        let at = (slab.middle + side * slab.half_width - mean) / deviation;
        if at.abs() > 4.0 {
            return (at, 0.0, at.signum() / 2.0);
        }
        (at, libm::exp(-at * at / 2.0) / TAU.sqrt(), libm::erf(at * FRAC_1_SQRT_2) / 2.0)
    };
    let ((low, low_density, low_mass), (high, high_density, high_mass)) = (edge(-1.0), edge(1.0));
    let mass = high_mass - low_mass;
    let shift = (low_density - high_density) / mass;
    let shrink = 1.0 + (low * low_density - high * high_density) / mass - shift * shift;
    (mass > 2e-3 && shrink > 0.0).then_some((mean + deviation * shift, variance * shrink))
}
