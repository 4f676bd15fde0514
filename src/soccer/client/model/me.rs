//! The player's own body: dead reckoning from what it feels, corrected by what it sees.

use glam::DMat2;

use super::locate::{Pose, locate};
use crate::soccer::client::protocol::{Command, Feeling, Sight, Sighting};
use crate::soccer::rules::sight::distance_bounds;
use crate::soccer::rules::{DVec2, Motion, PlayerType, ServerParams, polar, wrap};

/// Variances of the position, in square metres.
const UNKNOWN: f64 = 1e4;
const AFTER_COLLISION: f64 = 0.2;
const EACH_STEP: f64 = 1e-4;
/// Past this squared number of deviations, the referee has moved the player.
const SURPRISE: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Me {
    pub position: DVec2,
    pub velocity: DVec2,
    pub body: f64,
    pub kind: PlayerType,
    pub felt: Feeling,
    spread: DMat2,
    /// How far dead reckoning has moved it in this cycle.
    stride: DVec2,
}

/// A sighting of the ball or a player, in the team's frame.
pub struct Bearing {
    /// A unit vector from the viewer.
    pub toward: DVec2,
    pub distance: f64,
    /// The true distance is within this of `distance`.
    pub leeway: f64,
    pub position: DVec2,
    pub velocity: Option<DVec2>,
}

impl Default for Me {
    fn default() -> Me {
        Me {
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            body: 0.0,
            kind: PlayerType::default(),
            felt: Feeling { effort: 1.0, ..Feeling::default() },
            spread: DMat2::IDENTITY * UNKNOWN,
            stride: DVec2::ZERO,
        }
    }
}

impl Me {
    pub fn face(&self) -> f64 {
        wrap(self.body + self.felt.neck)
    }

    pub fn motion(&self) -> Motion {
        Motion { position: self.position, velocity: self.velocity }
    }

    pub fn is_located(&self) -> bool {
        self.spread.x_axis.x < 20.0
    }

    /// Where it will be, and which way its body will point, after a command.
    pub fn after(&self, command: Command, params: &ServerParams) -> (Motion, f64) {
        let (mut push, mut body) = (DVec2::ZERO, self.body);
        match command {
            Command::Place(spot) => return (Motion::at(spot), body),
            Command::Turn(moment) => body += moment * self.kind.turn_rate(self.velocity.length()),
            Command::Dash { power, direction } => {
                let rate = self.kind.dash_rate(params, self.felt.effort, direction);
                push = polar(power * rate, body + direction);
            }
            _ => {}
        }
        (self.kind.after(params, self.motion(), push), wrap(body))
    }

    /// Begins a cycle. `done` is the command that the server has run, as far as is known.
    pub fn feel(&mut self, felt: Feeling, done: Command, params: &ServerParams) {
        (_, self.body) = self.after(done, params);
        let was_placed = felt.counters.place != self.felt.counters.place;
        self.felt = felt;
        self.reckon();
        let doubt = if felt.collided { AFTER_COLLISION } else { EACH_STEP };
        self.spread += DMat2::IDENTITY * (doubt * (1.0 + self.stride.length_squared()));
        if was_placed {
            self.spread = DMat2::IDENTITY;
        }
        if let Command::Place(spot) = done {
            self.position = spot;
        }
        self.position += self.stride;
    }

    /// Begins a cycle of which nothing was felt.
    pub fn coast(&mut self) {
        self.stride = self.velocity;
        self.position += self.stride;
        self.felt.speed *= self.kind.player_decay;
        self.spread += DMat2::IDENTITY;
    }

    /// The felt velocity is what decay has left of the last stride.
    fn reckon(&mut self) {
        let Feeling { speed, course, collided, .. } = self.felt;
        let uncut = if course == 0.0 { 0.0 } else { course + 0.5 * course.signum() };
        self.velocity = polar(speed, self.face() + uncut);
        // A collision turns the velocity back to a tenth, and undoes about half of the stride.
        let share = if collided { -5.0 } else { 1.0 };
        self.stride = (self.velocity * share / self.kind.player_decay).clamp_length_max(1.2);
    }

    /// `sign` takes the server's frame into the team's.
    pub fn see(&mut self, sight: &Sight, sign: f64, params: &ServerParams) {
        let turn = if sign < 0.0 { 180.0 } else { 0.0 };
        let expected = Pose { position: self.position * sign, face: self.face() + turn };
        let Some(fix) = locate(sight, expected, params.quantize_step_l) else { return };
        self.body = wrap(fix.pose.face - turn - self.felt.neck);
        self.position -= self.stride;
        self.reckon();
        self.position += self.stride;
        if sight.flags.is_empty() {
            return;
        }
        let (seen, weight) = (fix.pose.position * sign, (self.spread + fix.spread).inverse());
        let error = seen - self.position;
        if self.is_located() && error.dot(weight * error) < SURPRISE {
            let gain = self.spread * weight;
            self.position += gain * error;
            self.spread -= gain * self.spread;
        } else {
            (self.position, self.spread) = (seen, fix.spread);
        }
    }

    pub fn know(&mut self, motion: Motion, body: f64) {
        (self.position, self.velocity, self.body) = (motion.position, motion.velocity, body);
        self.spread = DMat2::IDENTITY * EACH_STEP;
    }

    pub fn mirror(&mut self) {
        (self.position, self.velocity, self.stride) =
            (-self.position, -self.velocity, -self.stride);
        self.body = wrap(self.body + 180.0);
    }

    pub fn bearing(&self, seen: &Sighting, params: &ServerParams) -> Bearing {
        let toward = polar(1.0, self.face() + seen.direction);
        let (least, most) = distance_bounds(seen.distance, params.quantize_step);
        let distance = (least + most) / 2.0;
        let velocity = seen.change.filter(|_| seen.distance > 0.0).map(|(away, across)| {
            let relative = DVec2::new(away / seen.distance, across.to_radians()) * distance;
            self.velocity + toward.rotate(relative)
        });
        let position = self.position + toward * distance;
        Bearing { toward, distance, leeway: (most - least).abs() / 2.0, position, velocity }
    }

    /// Whether this cycle's view would show a thing that is within `leeway` of a point.
    pub fn would_see(&self, point: DVec2, leeway: f64, params: &ServerParams) -> bool {
        let offset = point - self.position;
        let in_view = polar(1.0, -self.face()).rotate(offset);
        let edge = polar(1.0, self.felt.view.degrees() / 2.0);
        let depth_in_cone = in_view.x * edge.y - in_view.y.abs() * edge.x;
        depth_in_cone > leeway || offset.length() + leeway < params.visible_distance
    }
}
