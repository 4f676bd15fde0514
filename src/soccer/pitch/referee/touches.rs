//! Who has played the ball since the last stoppage, and the offences that follow from it.

use super::lines::{on_the_pitch, out_of_goal_area};
use super::{Call, Pitch, PlayerId};
use crate::soccer::rules::field::in_penalty_area;
use crate::soccer::rules::{DVec2, PlayMode, Side};

#[derive(Clone, Copy)]
struct Touch {
    player: PlayerId,
    step: u64,
    force: f64,
}

/// A set play and the open play after it.
#[derive(Default)]
pub(super) struct Spell {
    /// Of several in one cycle, the hardest.
    last_touch: Option<Touch>,
    /// The last kick or tackle, and who else made one before it.
    last_strike: Option<Touch>,
    striker_before: Option<PlayerId>,
    /// While nobody else has touched the ball: who took the set play, and its count of dashes then.
    taker: Option<(PlayerId, u32)>,
    needs_a_second_player: bool,
    /// Who would be offside, and where the free kick would be.
    pub offside: Vec<(PlayerId, DVec2)>,
}

impl Spell {
    pub fn starting_with(mode: PlayMode) -> Spell {
        Spell {
            needs_a_second_player: matches!(mode, PlayMode::IndirectFreeKick(_)),
            ..Spell::default()
        }
    }

    pub fn can_score(&self) -> bool {
        !self.needs_a_second_player
    }

    pub fn last_side(&self) -> Option<Side> {
        self.last_touch.map(|touch| touch.player.side())
    }

    fn note_touch(&mut self, touch: Touch) {
        let rival = self.last_touch.filter(|last| last.step == touch.step);
        if rival.is_some_and(|rival| rival.player.side() != touch.player.side()) {
            (self.last_strike, self.striker_before) = (None, None);
        }
        self.last_touch = rival.filter(|rival| rival.force > touch.force).or(Some(touch));
        if self.taker.take_if(|(taker, _)| *taker != touch.player).is_some() {
            self.needs_a_second_player = false;
        }
    }

    fn note_strike(&mut self, touch: Touch) {
        let before = self.last_strike.replace(touch).map(|strike| strike.player);
        if before != Some(touch.player) {
            self.striker_before = before;
        }
    }

    /// A keeper may take back a ball that it won from an opponent, or that a team-mate is only now kicking.
    fn is_back_pass(&self, keeper: PlayerId, step: u64) -> bool {
        let was_ours = self.striker_before.map(|striker| striker.side() == keeper.side());
        self.last_strike.is_some_and(|strike| {
            let is_regained = strike.player == keeper && was_ours == Some(false);
            let is_simultaneous = strike.step == step && was_ours != Some(true);
            strike.player.side() == keeper.side() && !is_regained && !is_simultaneous
        })
    }
}

impl Pitch {
    /// A kick or a tackle that reached the ball.
    pub(in crate::soccer::pitch) fn judge_strike(&mut self, player: PlayerId, force: f64) {
        if !self.has_referee {
            return;
        }
        let (mode, touch) = (self.mode, Touch { player, step: self.steps, force });
        self.referee.spell.note_strike(touch);
        if self.allows(touch) && mode != PlayMode::PlayOn {
            self.referee.spell.taker = Some((player, self[player].counts.dash));
            // A goal kick lasts until the ball leaves the area.
            if !matches!(mode, PlayMode::GoalKick(_)) {
                self.set_mode(PlayMode::PlayOn);
            }
        }
    }

    /// The ball met a player's body.
    pub(in crate::soccer::pitch) fn judge_contact(&mut self, player: PlayerId) {
        if self.has_referee && matches!(self.mode, PlayMode::PlayOn | PlayMode::GoalKick(_)) {
            self.allows(Touch { player, step: self.steps, force: 0.0 });
        }
    }

    /// A keeper caught the ball, or only parried it.
    pub(in crate::soccer::pitch) fn judge_handling(&mut self, keeper: PlayerId, is_held: bool) {
        let (side, ball) = (keeper.side(), self.ball.position);
        if is_held {
            self.call(Call::Mode(PlayMode::GoalieCatch(side)));
        }
        if !self.has_referee || !self.allows(Touch { player: keeper, step: self.steps, force: 0.0 })
        {
            return;
        }
        if !in_penalty_area(side, ball, self.params.ball_size) {
            self.call_fault(PlayMode::CatchFault, side);
        } else if self.params.back_passes && self.referee.spell.is_back_pass(keeper, self.steps) {
            self.restart(PlayMode::BackPass(side), out_of_goal_area(on_the_pitch(ball)));
        } else if is_held {
            self.restart(PlayMode::FreeKick(side), on_the_pitch(ball));
            self.holder = Some(keeper);
        } else {
            self.referee.spell.last_strike = None;
        }
    }

    /// Notes a touch, or stops play for it.
    fn allows(&mut self, touch: Touch) -> bool {
        let (Touch { player, step, .. }, spell) = (touch, &self.referee.spell);
        let is_contested = spell.last_touch.is_some_and(|last| last.step == step);
        let has_run_with_it = spell
            .taker
            .is_some_and(|(taker, dashes)| taker == player && self[taker].counts.dash > dashes);
        if self.mode == PlayMode::GoalKick(player.side().other()) {
            self.award_goal_kick(player.side().other());
        } else if has_run_with_it && self.params.free_kick_faults {
            self.call_fault(PlayMode::FreeKickFault, player.side());
        } else if !self.calls_offside(player) {
            self.referee.spell.note_touch(touch);
            self.mark_offside(player, is_contested);
            return true;
        }
        false
    }
}
