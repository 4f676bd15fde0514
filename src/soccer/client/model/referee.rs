//! The clock, the play mode and the score.

use crate::soccer::rules::{PlayMode, ServerParams, Side};

/// More messages in a row from the past mean that the clock itself is wrong.
const DOUBTS: u32 = 2;

#[derive(Clone, Debug)]
pub struct Referee {
    pub mode: PlayMode,
    /// Cycles since the mode was called, stopped ones included.
    pub mode_age: u32,
    /// The game time, which stands still in stoppages.
    pub time: u32,
    /// Cycles since the player joined.
    pub cycle: u32,
    /// By side.
    pub goals: [u32; 2],
    /// The end at which a shoot-out takes place.
    pub shoot_out: Option<Side>,
    /// The penalties that each side has begun.
    pub penalties: [u32; 2],
    pub penalty_goals: [u32; 2],
    called_at: u32,
    doubts: u32,
}

impl Default for Referee {
    fn default() -> Referee {
        Referee {
            mode: PlayMode::BeforeKickOff,
            mode_age: 0,
            time: 0,
            cycle: 0,
            goals: [0; 2],
            shoot_out: None,
            penalties: [0; 2],
            penalty_goals: [0; 2],
            called_at: 0,
            doubts: 0,
        }
    }
}

impl Referee {
    /// Whether a `sense_body` of this time begins a cycle, and is not late or doubled.
    pub fn is_new(&mut self, time: u32) -> bool {
        let may_repeat = self.mode.is_stopped() || self.mode_age == 0;
        let is_new = time > self.time || time == self.time && may_repeat || self.doubts >= DOUBTS;
        self.doubts = if is_new { 0 } else { self.doubts + 1 };
        is_new
    }

    pub fn begin_cycle(&mut self, time: u32, params: &ServerParams) {
        if self.cycle == 0 || time < self.time {
            self.called_at = time;
        }
        (self.time, self.cycle) = (time, self.cycle.saturating_add(1));
        self.mode_age = self.mode_age.saturating_add(1);
        // A mode that has outlasted the rules has ended in a call that was lost.
        let lasted = time.saturating_sub(self.called_at);
        let overdue = match self.mode {
            PlayMode::TimeOver => false,
            mode if mode.is_stopped() => lasted > 3,
            mode => mode.taker().is_some() && lasted / 3 > params.drop_ball_time.max(100),
        };
        if overdue {
            self.set_mode(PlayMode::PlayOn);
        }
    }

    pub fn set_mode(&mut self, mode: PlayMode) {
        (self.mode, self.mode_age) = (mode, 0);
    }

    /// Returns the new mode, if the call is one and is neither late nor doubled.
    pub fn hear(&mut self, time: u32, call: &str) -> Option<PlayMode> {
        if let Some(end) = call.strip_prefix("penalty_onfield_") {
            self.shoot_out = end.parse().ok();
        }
        let mode = match call {
            "time_up" | "time_up_without_a_team" => PlayMode::TimeOver,
            "drop_ball" => PlayMode::PlayOn,
            _ => call.parse().ok()?,
        };
        if let PlayMode::Goal(side) = mode
            && let Some(Ok(total)) = call.rsplit('_').next().map(str::parse)
        {
            self.goals[side.index()] = total;
        }
        let is_late = time.saturating_add(1) < self.called_at;
        if is_late || mode == self.mode || self.mode == PlayMode::TimeOver {
            return None;
        }
        self.called_at = time.min(self.time.saturating_add(1));
        match mode {
            PlayMode::PenaltySetup(side) => self.penalties[side.index()] += 1,
            PlayMode::PenaltyScore(side) => self.penalty_goals[side.index()] += 1,
            // The call comes before its cycle's `sense_body`, for which nobody stays.
            PlayMode::TimeOver => self.time = self.called_at,
            _ => {}
        }
        self.set_mode(mode);
        Some(mode)
    }

    /// The side whose penalty it is, in a shoot-out.
    pub fn penalty_taker(&self) -> Option<Side> {
        use PlayMode::*;
        match self.mode {
            PenaltySetup(side) | PenaltyReady(side) | PenaltyTaken(side) | PenaltyMiss(side)
            | PenaltyScore(side) => Some(side),
            _ => None,
        }
    }

    /// The side that takes the present set play, or the free kick that follows this offence.
    pub fn restarter(&self) -> Option<Side> {
        self.mode.taker().or(self.mode.offender().map(Side::other))
    }
}
