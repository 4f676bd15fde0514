//! What the referee's calls mean for the ball, and what the rules let this player do with it.

use super::ball::Ball;
use super::{Whose, World};
use crate::soccer::client::protocol::Command;
use crate::soccer::rules::field::{CORNER, GOAL_AREA, corner_of, in_penalty_area};
use crate::soccer::rules::{DVec2, Motion, PlayMode, Side, direction, polar, rotated};

/// After so many cycles, someone is taken to have touched a restart.
const RESTART_MEMORY: u32 = 60;

#[derive(Clone, Debug, Default)]
pub struct Duties {
    /// The cycle in which this player took a set play that nobody has touched since.
    pub took_restart: Option<u32>,
    /// The `move`s left to a keeper who holds the ball.
    holding: Option<u32>,
    tried_catch: Option<u32>,
    is_restart: bool,
}

impl Duties {
    pub fn note_sent(&mut self, command: Command, cycle: u32) {
        match command {
            Command::Catch(_) => self.tried_catch = Some(cycle),
            Command::Place(_) => self.holding = self.holding.map(|left| left.saturating_sub(1)),
            Command::Kick { .. } if self.is_restart => self.took_restart = Some(cycle),
            _ => {}
        }
    }
}

impl World {
    pub fn hear_referee(&mut self, time: u32, call: &str) {
        let Some(mode) = self.referee.hear(time, call) else { return };
        self.duties.holding = match mode {
            PlayMode::GoalieCatch(side) if side == self.side && self.is_keeper => {
                Some(self.params.goalie_max_moves)
            }
            PlayMode::FreeKick(side) if side == self.side => self.duties.holding,
            _ => None,
        };
        if let (Some(end), Some(taker)) = (self.referee.shoot_out, self.referee.penalty_taker()) {
            // Both teams shoot at one goal, which the plans see as theirs or ours by turns.
            self.attack_towards(if taker == self.side { -end.sign() } else { end.sign() });
        }
        if !self.is_open() {
            (self.duties.took_restart, self.called) = (None, None);
            self.last_touch = self.referee.restarter().map(|side| self.whose(side));
            let (age, spot) = (self.ball.age, self.restart_spot(mode));
            self.ball = Ball::known(Motion::at(spot), 25.0, 1e-4);
            self.ball.age = age.max(1);
        }
    }

    /// Where the referee puts the ball.
    fn restart_spot(&self, mode: PlayMode) -> DVec2 {
        let ball = self.ball.position;
        match mode {
            PlayMode::BeforeKickOff | PlayMode::KickOff(_) => DVec2::ZERO,
            PlayMode::CornerKick(_) => (CORNER - self.params.ckick_margin) * ball.signum(),
            PlayMode::GoalKick(_) => corner_of(GOAL_AREA, ball),
            _ => ball.min(CORNER).max(-CORNER),
        }
    }

    /// A ball that is seen to run has been played, even if the referee's call was lost.
    pub(super) fn notice_restart(&mut self, seen_velocity: Option<DVec2>) {
        let mode = self.referee.mode;
        let ends_with_kick = mode.taker().is_some() && !matches!(mode, PlayMode::GoalKick(_));
        let runs = seen_velocity.is_some_and(|velocity| velocity.length() > 1.0);
        if ends_with_kick && runs && self.referee.mode_age > 2 {
            self.referee.set_mode(PlayMode::PlayOn);
            self.duties.holding = None;
        }
    }

    pub(super) fn carry_ball(&mut self) {
        self.duties.is_restart = self.referee.mode.taker() == Some(self.side);
        let was_refused = self.duties.is_restart && self.ball.velocity.length() < 0.05;
        let cycle = self.referee.cycle;
        self.duties.took_restart.take_if(|&mut took| was_refused || cycle - took > RESTART_MEMORY);
        if self.holds_ball() {
            let ahead = polar(self.me.kind.player_size + self.params.ball_size, self.me.body);
            self.ball = Ball::known(Motion::at(self.me.position + ahead), 0.01, 1e-4);
        }
    }

    pub fn holds_ball(&self) -> bool {
        self.duties.holding.is_some()
    }

    pub fn may_carry_ball(&self) -> bool {
        self.duties.holding.is_some_and(|moves| moves > 0)
    }

    /// The taker of a set play may not play the ball again before someone else has.
    pub fn must_leave_ball(&self) -> bool {
        self.duties.took_restart.is_some() && self.params.free_kick_faults
    }

    /// Whether the rules and its body let this player touch the ball now.
    pub fn may_play(&self) -> bool {
        let mode = self.referee.mode;
        let is_ours = mode.taker() == Some(self.side) || mode == PlayMode::PenaltyReady(self.side);
        (self.is_open() || is_ours)
            && !(self.must_leave_ball() || self.ball.is_missing || self.ball.age > 3)
            && self.me.felt.frozen == 0
    }

    pub fn can_kick(&self) -> bool {
        self.may_play() && self.ball_distance() < self.me.kind.kick_reach(&self.params) - 0.02
    }

    pub fn tackle_chance(&self, foul: bool) -> f64 {
        if !(self.may_play() && self.is_open()) || self.ball_distance() > 4.0 {
            return 0.0;
        }
        self.params.tackle_chance(self.ball_off_body(), foul && self.race.theirs.cycles == 0.0)
    }

    /// The direction of a catch that is likely to hold, if the rules allow one here.
    pub fn catch_direction(&self) -> Option<f64> {
        let is_banned = |tried| self.referee.cycle - tried <= self.params.catch_ban_cycle;
        let is_allowed = self.is_keeper
            && self.is_open()
            && self.may_play()
            && in_penalty_area(Side::Left, self.ball.position, -0.3)
            && !self.duties.tried_catch.is_some_and(is_banned);
        let ball = is_allowed.then(|| self.ball_off_body())?;
        let aim = direction(ball).min(self.params.max_catch_angle).max(self.params.min_catch_angle);
        let chance = self.me.kind.catch_chance(&self.params, rotated(ball * 1.02, -aim))?;
        (chance > 0.5).then_some(aim)
    }

    /// Whether a team-mate here would be offside if the ball were played now.
    pub fn is_offside(&self, point: DVec2) -> bool {
        !self.referee.mode.suspends_offside() && point.x > self.offside_line()
    }

    pub fn set_play(&self) -> Option<Whose> {
        self.referee.restarter().map(|side| self.whose(side))
    }
}
