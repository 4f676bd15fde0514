//! What dashing costs, and how a player recovers.

use super::{PlayerType, ServerParams};

/// A player's condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamina {
    /// What dashes are paid from.
    pub level: f64,
    /// Scales every dash.
    pub effort: f64,
    /// Scales what a cycle restores. What is lost comes back only at half time.
    pub recovery: f64,
    /// All that can still be restored in this half.
    pub capacity: f64,
}

impl Stamina {
    /// As at the start of a half.
    pub fn fresh(params: &ServerParams, body: &PlayerType) -> Stamina {
        Stamina {
            level: params.stamina_max,
            effort: body.effort_max,
            recovery: params.recover_init,
            capacity: params.stamina_capacity,
        }
    }

    /// Pays for a dash, and gives the power that could be paid for.
    pub fn spend(&mut self, body: &PlayerType, power: f64) -> f64 {
        let paid = power.min(self.level + body.extra_stamina);
        self.level = (self.level - paid).max(0.0);
        paid
    }

    /// What the end of each cycle does.
    pub fn recover(&mut self, params: &ServerParams, body: &PlayerType) {
        if self.level <= params.recover_dec_thr * params.stamina_max {
            self.recovery = (self.recovery - params.recover_dec).max(params.recover_min);
        }
        if self.level <= params.effort_dec_thr * params.stamina_max {
            self.effort = (self.effort - params.effort_dec).max(body.effort_min);
        }
        if self.level >= params.effort_inc_thr * params.stamina_max && self.effort < body.effort_max
        {
            self.effort = (self.effort + params.effort_inc).min(body.effort_max);
        }
        let mut gain = (self.recovery * body.stamina_inc_max).min(params.stamina_max - self.level);
        // A negative capacity stands for no limit.
        if params.stamina_capacity >= 0.0 {
            gain = gain.min(self.capacity);
            self.capacity -= gain;
        }
        self.level += gain;
    }
}
