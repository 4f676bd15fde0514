//! Goals, a ball out of play, and where play restarts.

use super::{Call, Pitch};
use crate::soccer::rules::field::{
    CORNER, GOAL_AREA, HALF_LENGTH, PENALTY_AREA, POST_RADIUS, corner_of, in_penalty_area,
};
use crate::soccer::rules::{DVec2, PlayMode, Side};

pub(super) fn on_the_pitch(point: DVec2) -> DVec2 {
    point.clamp(-CORNER, CORNER)
}

/// The side whose half a point is in.
pub(super) fn defender(point: DVec2) -> Side {
    if point.x < 0.0 { Side::Left } else { Side::Right }
}

pub(super) fn in_a_goal_area(point: DVec2) -> bool {
    point.x.abs() >= HALF_LENGTH - GOAL_AREA.x && point.y.abs() <= GOAL_AREA.y
}

pub(super) fn out_of_goal_area(point: DVec2) -> DVec2 {
    if in_a_goal_area(point) { point.with_x(corner_of(GOAL_AREA, point).x) } else { point }
}

pub(super) fn out_of_penalty_area(point: DVec2, side: Side) -> DVec2 {
    if in_penalty_area(side, point, 0.0) { corner_of(PENALTY_AREA, point) } else { point }
}

impl Pitch {
    pub(super) fn watch_the_lines(&mut self) {
        let (ball, last) = (self.ball.position, self.referee.spell.last_side());
        let (beyond, defender) = (ball.abs() - CORNER - self.params.ball_size, defender(ball));
        if beyond.x > 0.0 && self.went_between_the_posts() && self.referee.spell.can_score() {
            self.score_goal(defender.other());
        } else if let Some(keeper) = self.holder {
            if !in_penalty_area(keeper.side(), ball, self.params.ball_size) {
                self.call_fault(PlayMode::CatchFault, keeper.side());
            }
        } else if beyond.x > 0.0 && last == Some(defender) {
            self.restart(
                PlayMode::CornerKick(defender.other()),
                (CORNER - self.params.ckick_margin).copysign(ball),
            );
        } else if beyond.x > 0.0 {
            self.award_goal_kick(defender);
        } else if beyond.y > 0.0 {
            match last {
                Some(side) => self.restart(PlayMode::KickIn(side.other()), on_the_pitch(ball)),
                None => self.drop_ball(),
            }
        }
    }

    fn went_between_the_posts(&self) -> bool {
        let (from, to, line) =
            (self.referee.ball_was, self.ball.position, HALF_LENGTH + self.params.ball_size);
        let crossing = from.lerp(to, (line.copysign(to.x) - from.x) / (to.x - from.x));
        let is_inside = |point: DVec2| point.y.abs() <= self.params.goal_width / 2.0 + POST_RADIUS;
        // From beside the goal and behind the line, it would have to pass through the net.
        from.x.abs() <= line
            && is_inside(crossing)
            && (from.x.abs() <= HALF_LENGTH || is_inside(from))
    }

    fn score_goal(&mut self, side: Side) {
        self.score[side.index()] += 1;
        self.call(Call::Goal(side, self.score[side.index()]));
        self.restart(PlayMode::Goal(side), self.ball.position);
    }

    pub(super) fn award_goal_kick(&mut self, side: Side) {
        self.restart(
            PlayMode::GoalKick(side),
            corner_of(GOAL_AREA, self.ball.position.with_x(-side.sign())),
        );
    }

    /// A fault with the ball, which gives no kick inside the offender's penalty area.
    pub(super) fn call_fault(&mut self, fault: fn(Side) -> PlayMode, offender: Side) {
        self.restart(
            fault(offender),
            out_of_penalty_area(on_the_pitch(self.ball.position), offender),
        );
    }
}
