//! The referee: play modes and the clock.

mod distances;
mod fouls;
mod lines;
mod offside;
mod touches;

use super::{Pitch, PlayerId};
use crate::soccer::rules::field::in_penalty_area;
use crate::soccer::rules::{Card, DVec2, Motion, PlayMode, Side, Stamina};
use std::fmt;

/// Cycles that play stands still after a goal, and after an offence.
const GOAL_PAUSE: u32 = 50;
const OFFENCE_PAUSE: u32 = 30;
/// For this many of an offence's last cycles, the offenders are kept from the ball.
const CLEARING: u32 = 5;

/// What the referee says. It prints as the word in a `hear`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// A new play mode, or a keeper's catch.
    Mode(PlayMode),
    /// Who scored, and their total.
    Goal(Side, u32),
    /// A booking.
    Card(Card, PlayerId),
    /// The end of a half.
    HalfTime,
    /// A draw goes on.
    TimeExtended,
    /// The end of the match.
    TimeUp,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Call::Mode(mode) => mode.fmt(f),
            Call::Goal(side, total) => write!(f, "goal_{side}_{total}"),
            Call::Card(card, id) => write!(f, "{card}_card_{}_{}", id.side(), id.number()),
            Call::HalfTime => f.write_str("half_time"),
            Call::TimeExtended => f.write_str("time_extended"),
            Call::TimeUp => f.write_str("time_up"),
        }
    }
}

#[derive(Default)]
pub(super) struct Referee {
    /// Cycles in this play mode.
    pub waited: u32,
    pub ball_was: DVec2,
    halves_played: u32,
    /// Where the ball has lingered, and for how long.
    stuck: (DVec2, u32),
    spell: touches::Spell,
}

impl Pitch {
    /// Starts the half that is due. `auto_mode` does so by itself.
    pub fn kick_off(&mut self) {
        if self.mode != PlayMode::BeforeKickOff {
            return;
        }
        let halves = self.referee.halves_played;
        if halves == 0 && !self.player_params.allow_mult_default_type {
            self.hand_out_types();
        }
        for player in &mut self.players {
            // Extra time renews only the capacity.
            if halves < self.params.nr_normal_halfs {
                player.stamina = Stamina::fresh(&self.params, &player.kind);
            } else if halves == self.params.nr_normal_halfs {
                player.stamina.capacity = self.params.stamina_capacity;
            }
        }
        self.restart(PlayMode::KickOff(self.side_to_start()), DVec2::ZERO);
    }

    /// Declares a play mode, and leaves the ball where it is. The referee carries on from there.
    pub fn set_mode(&mut self, mode: PlayMode) {
        self.mode = mode;
        self.referee.waited = 0;
        if mode != PlayMode::PlayOn {
            self.referee.spell = touches::Spell::starting_with(mode);
        }
        if !matches!(mode, PlayMode::Goal(_)) {
            self.call(Call::Mode(mode));
        }
        self.keep_distances();
    }

    fn restart(&mut self, mode: PlayMode, place: DVec2) {
        self.place_ball(Motion::at(place));
        self.set_mode(mode);
    }

    fn call(&mut self, call: Call) {
        self.calls.push((self.time, call));
        for player in self.players.iter().filter(|player| player.is_playing) {
            self.mailboxes[player.id.index()]
                .post(format_args!("(hear {} referee {call})", self.time));
        }
    }

    fn side_to_start(&self) -> Side {
        Side::BOTH[self.referee.halves_played as usize % 2]
    }

    /// Looks at the pitch after everything has moved.
    pub(super) fn review(&mut self) {
        if self.mode == PlayMode::TimeOver {
            return;
        }
        self.referee.waited = self.referee.waited.saturating_add(1);
        if self.mode != PlayMode::BeforeKickOff && self.time >= self.end_of_half() {
            return self.end_half();
        }
        self.keep_distances();
        self.move_play_on();
        if !self.mode.is_stopped() {
            self.watch_the_lines();
        }
        self.referee.ball_was = self.ball.position;
    }

    fn move_play_on(&mut self) {
        use PlayMode::*;
        let (waited, ball) = (self.referee.waited, self.ball);
        let in_area = |side| in_penalty_area(side, ball.position, self.params.ball_size);
        match (self.mode, self.mode.offender()) {
            (BeforeKickOff, _) => {
                let has_teams = self.team_names.len() >= self.teams_to_start;
                if self.params.auto_mode && has_teams && waited >= self.params.kick_off_wait {
                    self.kick_off();
                }
            }
            (PlayOn, _) => self.free_a_stuck_ball(),
            (Goal(side), _) if waited > GOAL_PAUSE => {
                self.restart(KickOff(side.other()), DVec2::ZERO)
            }
            (mode, Some(side)) if waited > OFFENCE_PAUSE => {
                let is_indirect =
                    mode == BackPass(side) || (mode == FoulCharge(side) && in_area(side));
                self.set_mode(if is_indirect { IndirectFreeKick } else { FreeKick }(side.other()));
            }
            (mode, _) if mode.is_stopped() => {}
            (GoalKick(side), _) if !in_area(side) => self.set_mode(PlayOn),
            (mode, _) if !matches!(mode, GoalKick(_)) && ball.velocity != DVec2::ZERO => {
                self.set_mode(PlayOn)
            }
            _ if waited == self.params.drop_ball_time => self.drop_ball(),
            _ => {}
        }
    }

    fn free_a_stuck_ball(&mut self) {
        let (spot, cycles) = &mut self.referee.stuck;
        *cycles += 1;
        if self.referee.waited == 1
            || spot.distance(self.ball.position) > self.params.ball_stuck_area
        {
            (*spot, *cycles) = (self.ball.position, u32::from(self.referee.waited == 1));
        } else if *cycles == self.params.drop_ball_time {
            self.drop_ball();
        }
    }

    fn drop_ball(&mut self) {
        let place = Side::BOTH
            .into_iter()
            .fold(lines::on_the_pitch(self.ball.position), lines::out_of_penalty_area);
        self.restart(PlayMode::DropBall, place);
        self.set_mode(PlayMode::PlayOn);
    }

    fn end_of_half(&self) -> u32 {
        let (params, halves) = (&self.params, self.referee.halves_played + 1);
        let extra_cycles =
            params.extra_half_time.saturating_mul(1000) / params.simulator_step.max(1);
        let normal = halves.min(params.nr_normal_halfs);
        params
            .half_cycles()
            .saturating_mul(normal)
            .saturating_add(extra_cycles.saturating_mul(halves - normal))
    }

    fn end_half(&mut self) {
        self.time = self.end_of_half();
        self.referee.halves_played += 1;
        let call = match self.referee.halves_played.checked_sub(self.params.nr_normal_halfs) {
            None => Call::HalfTime,
            Some(0) if self.score[0] != self.score[1] => Call::TimeUp,
            Some(extra) if extra < self.params.nr_extra_halfs => Call::TimeExtended,
            Some(_) => Call::TimeUp,
        };
        self.call(call);
        if call == Call::TimeUp {
            self.set_mode(PlayMode::TimeOver);
        } else {
            self.restart(PlayMode::BeforeKickOff, DVec2::ZERO);
        }
    }
}
