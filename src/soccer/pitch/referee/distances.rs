//! Moves players from where they may not stand.

use super::{CLEARING, OFFENCE_PAUSE, Pitch};
use crate::soccer::pitch::Footballer;
use crate::soccer::pitch::physics::{GROUND, HAIR, within_the_ground};
use crate::soccer::rules::field::{
    CLEARANCE, CORNER, GOAL_AREA, HALF_LENGTH, PENALTY_AREA, in_penalty_area,
};
use crate::soccer::rules::{DVec2, Motion, PlayMode, Side, rotated};

/// How far offenders keep from the spot of an offside, all through the stoppage.
const OFFSIDE_CLEARANCE: f64 = 2.5;

fn team(players: &mut [Footballer], side: Side) -> impl Iterator<Item = &mut Footballer> {
    players.iter_mut().filter(move |player| player.is_playing && player.id.side() == side)
}

impl Pitch {
    pub(super) fn keep_distances(&mut self) {
        use PlayMode::*;
        for player in &mut self.players {
            player.motion.position = within_the_ground(player.position());
        }
        match self.mode {
            BeforeKickOff | KickOff(_) => self.send_to_own_halves(),
            GoalKick(side) => self.empty_penalty_area(side),
            Offside(side) => self.send_onside(side),
            DropBall => {
                Side::BOTH.into_iter().for_each(|side| self.clear_from_ball(side, CLEARANCE))
            }
            _ => {}
        }
        let taker =
            if self.mode == BeforeKickOff { Some(self.side_to_start()) } else { self.mode.taker() };
        // Once a goal kick is under way, only the area's line holds opponents back.
        let is_rolling = matches!(self.mode, GoalKick(_)) && self.referee.waited > 0;
        if let Some(taker) = taker.filter(|_| !is_rolling) {
            self.clear_from_ball(taker.other(), CLEARANCE);
        }
        if let Some(side) =
            self.mode.offender().filter(|_| self.referee.waited > OFFENCE_PAUSE - CLEARING)
        {
            let is_before_goal = self.is_indirect()
                && in_penalty_area(side, self.ball.position, self.params.ball_size);
            self.clear_from_ball(side, if is_before_goal { GOAL_AREA.x } else { CLEARANCE });
        }
    }

    fn is_indirect(&self) -> bool {
        matches!(
            self.mode,
            PlayMode::BackPass(_) | PlayMode::FoulCharge(_) | PlayMode::IndirectFreeKick(_)
        )
    }

    fn send_to_own_halves(&mut self) {
        let trespasses = |player: &&mut Footballer| {
            player.is_playing && player.position().x * player.id.side().sign() > 0.0
        };
        for player in self
            .players
            .iter_mut()
            .filter(trespasses)
            .filter(|_| self.params.forbid_kick_off_offside)
        {
            let place = if self.mode == PlayMode::BeforeKickOff {
                CORNER * DVec2::new(self.dice.between(0.0, 1.0), self.dice.between(-1.0, 1.0))
            } else {
                player.position().with_x(player.kind.player_size)
            };
            player.motion.position = place.with_x(-place.x * player.id.side().sign());
        }
    }

    /// Opponents leave by the front or the nearer side.
    fn empty_penalty_area(&mut self, side: Side) {
        for player in team(&mut self.players, side.other()) {
            let (place, size) = (player.position(), player.kind.player_size);
            if in_penalty_area(side, place, size) {
                let corner = DVec2::new(HALF_LENGTH - PENALTY_AREA.x - size, PENALTY_AREA.y + size)
                    .copysign(place);
                let way_out = (corner - place).abs();
                player.motion.position = if way_out.x < way_out.y {
                    place.with_x(corner.x)
                } else {
                    place.with_y(corner.y)
                };
            }
        }
    }

    fn send_onside(&mut self, side: Side) {
        let line = self.ball.position.x;
        for player in team(&mut self.players, side)
            .filter(|player| (player.position().x - line) * side.sign() > 0.0)
        {
            player.motion.position.x = line - self.params.offside_kick_margin * side.sign();
        }
        self.clear_from_ball(side, OFFSIDE_CLEARANCE);
    }

    /// Against an indirect free kick, players may stand on their goal line however near it is.
    fn clear_from_ball(&mut self, side: Side, distance: f64) {
        let (ball, may_man_the_line) = (self.ball.position, self.is_indirect());
        let is_on_the_line = |place: DVec2| may_man_the_line && place.x.abs() >= HALF_LENGTH;
        let mut has_moved = false;
        for player in team(&mut self.players, side) {
            let (place, radius) = (player.position(), distance + player.kind.player_size);
            if place.distance(ball) >= radius || is_on_the_line(place) {
                continue;
            }
            let offset = self.dice.way(place - ball) * (radius + HAIR);
            let share_to_line = (HALF_LENGTH.copysign(offset.x) - ball.x) / offset.x;
            player.motion =
                Motion::at(if is_on_the_line(ball + offset) && share_to_line.is_finite() {
                    (ball + offset * share_to_line).with_x(HALF_LENGTH.copysign(offset.x))
                } else {
                    nearest_on_the_ground(ball, offset)
                });
            has_moved = true;
        }
        if has_moved {
            self.separate();
        }
    }
}

/// Swings an offset about its centre, by as few degrees as will bring it onto the ground.
fn nearest_on_the_ground(centre: DVec2, offset: DVec2) -> DVec2 {
    let swings = (0..=180).flat_map(|degrees| [degrees, -degrees]);
    let mut places = swings.map(|degrees| centre + rotated(offset, degrees.into()));
    places.find(|place| place.abs().cmple(GROUND).all()).unwrap_or(DVec2::ZERO)
}
