//! Writes `see`.

use super::dice::Dice;
use super::mail::{Decimals, put, whole};
use super::{Footballer, Pitch, PlayerId};
use crate::soccer::rules::field::{LANDMARKS, LINES, Line};
use crate::soccer::rules::sight::{
    DIRECTION_CHANGE_STEP, DISTANCE_CHANGE_STEP, DISTANCE_STEP, ViewWidth, blur, quantize,
    seen_distance,
};
use crate::soccer::rules::{DVec2, Motion, ServerParams, direction, polar, wrap};

const FURTHEST_FOCUS: f64 = 40.0;
/// The deviation of a pointing arm's direction: close by, and at the limit of sight.
const POINTING_NOISE: (f64, f64) = (1.25, 180.0);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Eyes {
    pub width: ViewWidth,
    pub is_gaussian: bool,
    pub focus_distance: f64,
    pub focus_direction: f64,
    cycles_shut: u32,
}

impl Eyes {
    /// Whether a `see` is due in this cycle.
    pub fn blink(&mut self) -> bool {
        self.cycles_shut += 1;
        if self.cycles_shut >= self.width.period() {
            self.cycles_shut = 0;
        }
        self.cycles_shut == 0
    }

    /// The focus point stays within the cone.
    pub fn move_focus(&mut self, distance: f64, degrees: f64) {
        let half = self.width.degrees() / 2.0;
        self.focus_distance = (self.focus_distance + distance).clamp(0.0, FURTHEST_FOCUS);
        self.focus_direction = wrap(self.focus_direction + degrees).clamp(-half, half);
    }
}

/// How well one kind of thing is seen.
struct Acuity {
    step: f64,
    /// Gaussian noise for each metre from the player, and from its focus point.
    noise_rates: (f64, f64),
    /// Details always show within the first distance, and never beyond the second.
    details: (f64, f64),
    range: f64,
}

/// A thing in the cone, or close enough to be felt.
struct Glimpse {
    is_named: bool,
    is_detailed: bool,
    offset: DVec2,
    distance: f64,
    seen_distance: f64,
}

/// One player's look at the pitch.
struct Look<'a> {
    params: &'a ServerParams,
    viewer: &'a Footballer,
    dice: &'a mut Dice,
    text: &'a mut String,
    gaze: DVec2,
    /// The cosine of half the cone.
    edge: f64,
    focus: DVec2,
}

impl Pitch {
    pub(super) fn post_sight(&mut self, id: PlayerId) {
        let (viewer, mailbox) = (&self.players[id.index()], &mut self.mailboxes[id.index()]);
        let eyes = viewer.eyes;
        let mut look = Look {
            params: &self.params,
            viewer,
            dice: &mut self.dice,
            text: &mut mailbox.text,
            gaze: polar(1.0, viewer.face()),
            edge: polar(1.0, eyes.width.degrees() / 2.0).x,
            focus: polar(eyes.focus_distance, viewer.face() + eyes.focus_direction),
        };
        put!(look.text, "(see", self.time);
        look.at_landmarks();
        look.at_ball(self.ball);
        for player in self.players.iter().filter(|player| player.is_playing && player.id != id) {
            look.at_player(player, &self.team_names[player.id.side().index()]);
        }
        LINES.iter().for_each(|line| look.at_line(line));
        put!(look.text, ")");
        mailbox.seal();
    }
}

impl Look<'_> {
    fn at_landmarks(&mut self) {
        let kind = &self.viewer.kind;
        let acuity = Acuity {
            step: self.params.quantize_step_l,
            noise_rates: (kind.land_dist_noise_rate, kind.land_focus_dist_noise_rate),
            details: (kind.flag_chg_far_length, kind.flag_chg_too_far_length),
            range: kind.flag_max_observation_length,
        };
        for landmark in &LANDMARKS {
            let felt = if landmark.name.starts_with('g') { "G" } else { "F" };
            self.at_thing(Motion::at(landmark.position), &acuity, landmark.name, felt);
        }
    }

    fn at_ball(&mut self, ball: Motion) {
        let kind = &self.viewer.kind;
        let details = (kind.ball_vel_far_length, kind.ball_vel_too_far_length);
        self.at_thing(ball, &self.for_movers(details, kind.ball_max_observation_length), "b", "B");
    }

    fn for_movers(&self, details: (f64, f64), range: f64) -> Acuity {
        let noise_rates =
            (self.viewer.kind.dist_noise_rate, self.viewer.kind.focus_dist_noise_rate);
        Acuity { step: self.params.quantize_step, noise_rates, details, range }
    }

    #[inline]
    fn at_thing(&mut self, thing: Motion, acuity: &Acuity, name: &str, felt: &str) {
        if let Some(glimpse) = self.glimpse(thing.position, acuity) {
            put!(self.text, " ((", if glimpse.is_named { name } else { felt }, ")");
            self.measures(&glimpse, thing.velocity);
            put!(self.text, ")");
        }
    }

    fn at_player(&mut self, player: &Footballer, team: &str) {
        let (kind, face) = (&self.viewer.kind, self.viewer.face());
        let acuity = self.for_movers(
            (kind.unum_far_length, kind.unum_too_far_length),
            kind.player_max_observation_length,
        );
        let Some(glimpse) = self.glimpse(player.position(), &acuity) else { return };
        match (glimpse.is_named, glimpse.is_detailed) {
            (false, _) => put!(self.text, " ((P)"),
            (true, false) => put!(self.text, " ((p \"", team, "\")"),
            (true, true) => {
                let role = if player.is_goalie { " goalie)" } else { ")" };
                put!(self.text, " ((p \"", team, "\"", player.id.number(), role);
            }
        }
        self.measures(&glimpse, player.motion.velocity);
        if glimpse.is_detailed {
            put!(self.text, whole(wrap(player.body - face)), whole(wrap(player.face() - face)));
        }
        if glimpse.is_named {
            if let Some((_, degrees)) = player.pointing() {
                let (near, far) = POINTING_NOISE;
                let remoteness = libm::pow(glimpse.distance / kind.team_too_far_length, 4.0);
                let seen = self
                    .dice
                    .normal(player.face() + degrees - face, near + (far - near) * remoteness);
                put!(self.text, whole(wrap(seen)));
            }
            put!(self.text, player.posture());
        }
        put!(self.text, ")");
    }

    #[inline]
    fn glimpse(&mut self, position: DVec2, acuity: &Acuity) -> Option<Glimpse> {
        let offset = position - self.viewer.position();
        let distance = offset.length();
        let is_named = offset.dot(self.gaze) > distance * self.edge && distance < acuity.range;
        if !is_named && distance > self.params.visible_distance {
            return None;
        }
        let seen_distance = self.judge_distance(offset, distance, acuity);
        let (near, far) = acuity.details;
        let is_detailed = is_named && self.dice.chance((far - seen_distance) / (far - near));
        Some(Glimpse { is_named, is_detailed, offset, distance, seen_distance })
    }

    /// Half of the error comes from the distance to the player, and half from that to its focus point.
    fn judge_distance(&mut self, offset: DVec2, distance: f64, acuity: &Acuity) -> f64 {
        if self.viewer.eyes.is_gaussian {
            let deviation = distance * acuity.noise_rates.0
                + offset.distance(self.focus) * acuity.noise_rates.1;
            self.dice.normal(distance, deviation).max(0.0)
        } else if self.focus == DVec2::ZERO {
            seen_distance(distance, acuity.step)
        } else {
            let error = |distance| blur(distance, acuity.step) - distance;
            quantize(
                (distance + (error(distance) + error(offset.distance(self.focus))) / 2.0).max(0.0),
                DISTANCE_STEP,
            )
        }
    }

    fn measures(&mut self, glimpse: &Glimpse, velocity: DVec2) {
        let Glimpse { offset, distance, seen_distance, .. } = *glimpse;
        if self.viewer.eyes.is_gaussian {
            put!(self.text, seen_distance);
        } else {
            put!(self.text, Decimals(seen_distance, 1));
        }
        put!(
            self.text,
            whole(direction(DVec2::new(self.gaze.dot(offset), self.gaze.perp_dot(offset))))
        );
        if glimpse.is_detailed {
            let drift = (velocity - self.viewer.motion.velocity) / (distance * distance);
            let away = seen_distance * quantize(offset.dot(drift), DISTANCE_CHANGE_STEP);
            let across = quantize(offset.perp_dot(drift).to_degrees(), DIRECTION_CHANGE_STEP);
            put!(self.text, Decimals(away, 3), Decimals(across, 1));
        }
    }

    /// A line is seen where the middle of the gaze crosses it.
    fn at_line(&mut self, line: &Line) {
        let (normal, position) = (polar(1.0, line.normal).round(), self.viewer.position());
        let gap = line.offset - position.dot(normal);
        let facing = if gap < 0.0 { line.normal + 180.0 } else { line.normal };
        let (slant, distance) =
            (wrap(facing - self.viewer.face()), (gap / self.gaze.dot(normal)).abs());
        if slant.abs() < 90.0
            && normal.perp_dot(position + self.gaze * distance).abs() <= line.half_length
        {
            let degrees = if slant > 0.0 { slant - 90.0 } else { slant + 90.0 };
            let distance = Decimals(seen_distance(distance, self.params.quantize_step_l), 1);
            put!(self.text, " ((", line.name, ")", distance, whole(degrees), ")");
        }
    }
}
