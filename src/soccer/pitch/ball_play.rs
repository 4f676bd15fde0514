//! Kicks, tackles and catches.

use super::footballer::Marks;
use super::obey::bounded;
use super::{Footballer, Pitch, PlayerId};
use crate::soccer::rules::{DVec2, Motion, PlayMode, direction, polar, rotated, wrap};

impl Pitch {
    pub(super) fn can_kick(&self, player: &Footballer) -> bool {
        player.position().distance(self.ball.position) <= player.kind.kick_reach(&self.params)
    }

    pub(super) fn kick(&mut self, id: PlayerId, power: f64, degrees: f64) {
        self.players[id.index()].marks |= Marks::KICK;
        if self.mode.is_stopped() || !self.can_kick(&self[id]) {
            self.players[id.index()].marks |= Marks::KICK_MISSED;
            return self.judge_attempt(id);
        }
        let (params, player) = (&self.params, &mut self.players[id.index()]);
        let (power, ball) = (
            bounded(power, params.minpower, params.maxpower),
            player.in_body_frame(self.ball.position),
        );
        let heading = player.body + bounded(degrees, params.minmoment, params.maxmoment);
        let push = polar(power * player.kind.kick_rate(params, ball), heading);
        let noise = player.kind.kick_noise(params, ball, self.ball.velocity.length(), power);
        player.counts.kick += 1;
        self.strike(id, push, noise);
    }

    pub(super) fn tackle(&mut self, id: PlayerId, degrees: f64, wants_a_foul: bool) {
        let is_foul = wants_a_foul && self.opponents_on_the_ball(id).next().is_some();
        let (params, player) = (&self.params, &mut self.players[id.index()]);
        let ball = player.in_body_frame(self.ball.position);
        let chance = params.tackle_chance(ball, is_foul);
        player.tackling = params.tackle_cycles;
        player.counts.tackle += 1;
        player.marks |= Marks::TACKLE;
        if self.mode.is_stopped() || !self.dice.chance(chance) {
            player.marks |= Marks::TACKLE_MISSED;
            return self.judge_attempt(id);
        }
        if is_foul {
            player.tackling = 0;
        }
        let degrees = bounded(degrees, params.minmoment, params.maxmoment);
        let push = polar(params.tackle_push(ball, degrees), player.body + degrees);
        let difficulty = (1.0 + chance) / 2.0 + params.ball_unrest(self.ball.velocity.length());
        let noise = player.kind.kick_rand * params.tackle_rand_factor * difficulty;
        self.strike(id, push, noise);
        if !self.mode.is_stopped() {
            self.judge_tackle(id, is_foul);
        }
    }

    pub(super) fn opponents_on_the_ball(&self, id: PlayerId) -> impl Iterator<Item = &Footballer> {
        self.players().filter(move |other| other.id.side() != id.side() && self.can_kick(other))
    }

    fn strike(&mut self, id: PlayerId, push: DVec2, noise: f64) {
        let push = push + self.dice.noise(noise);
        self.ball_push += push;
        self.holder = None;
        self.judge_strike(id, push.length());
    }

    pub(super) fn catch(&mut self, id: PlayerId, degrees: f64) {
        let (params, keeper) = (&self.params, &mut self.players[id.index()]);
        keeper.marks |= Marks::CATCH | Marks::CATCH_MISSED;
        if !keeper.is_goalie || keeper.catch_ban > 0 || self.mode != PlayMode::PlayOn {
            return;
        }
        keeper.catch_ban = params.catch_ban_cycle;
        let heading =
            wrap(keeper.body + bounded(degrees, params.min_catch_angle, params.max_catch_angle));
        let offset = self.ball.position - keeper.position();
        let Some(chance) = keeper.kind.catch_chance(params, rotated(offset, -heading)) else {
            return;
        };
        keeper.counts.catch += 1;
        keeper.moves_with_ball = 0;
        let is_held = self.dice.chance(chance);
        if is_held {
            keeper.marks -= Marks::CATCH_MISSED;
            keeper.next_body = direction(offset);
            let arms = polar(params.ball_size + keeper.kind.player_size, keeper.next_body);
            keeper.motion = Motion::at(self.ball.position - arms);
        } else {
            self.ball_push += self.ball.velocity.reflect(polar(1.0, heading)) - self.ball.velocity;
        }
        self.judge_handling(id, is_held);
    }
}
