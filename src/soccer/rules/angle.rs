//! Angles in degrees. They go through `libm`, so that a match is the same on every machine.

use glam::DVec2;

/// The same angle within -180 to 180.
#[inline]
pub fn wrap(degrees: f64) -> f64 {
    if degrees.abs() <= 180.0 { degrees } else { (degrees + 180.0).rem_euclid(360.0) - 180.0 }
}

/// The vector of this length and direction.
#[inline]
pub fn polar(length: f64, degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians()) * length
}

/// Where a vector points; 0 for the zero vector.
#[inline]
pub fn direction(vector: DVec2) -> f64 {
    if vector == DVec2::ZERO { 0.0 } else { vector.to_angle().to_degrees() }
}

/// A vector turned by an angle.
#[inline]
pub fn rotated(vector: DVec2, degrees: f64) -> DVec2 {
    polar(1.0, degrees).rotate(vector)
}
