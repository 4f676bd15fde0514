//! Carries out commands as they arrive.

use super::command::{Command, Stride, command, side_named};
use super::footballer::Arm;
use super::physics::within_the_ground;
use super::{Pitch, PlayerId};
use crate::soccer::rules::sight::quantize;
use crate::soccer::rules::{DVec2, PlayMode, Side, polar, wrap};
use crate::soccer::sexp::{self, MAX_DATAGRAM};

/// No arm needs to point further, and a bound keeps its target finite.
const FURTHEST_POINTING: f64 = 1000.0;

/// Unlike `clamp`, it takes bounds in the wrong order, which parameters may give.
pub(super) fn bounded(value: f64, low: f64, high: f64) -> f64 {
    value.max(low).min(high)
}

impl Pitch {
    /// Takes a datagram from a player who has joined. Commands before a syntax error stand.
    pub fn receive(&mut self, id: PlayerId, datagram: &[u8]) {
        if !self[id].is_playing {
            return;
        }
        let datagram = &datagram[..datagram.len().min(MAX_DATAGRAM)];
        if datagram.last() != Some(&0) {
            self.post(id, "(warning message_not_null_terminated)");
        }
        let mut text = sexp::text(datagram).unwrap_or_default();
        while let Ok((rest, command)) = command(text) {
            self.obey(id, command);
            text = rest;
            if text.trim_ascii().is_empty() || !self[id].is_playing {
                return;
            }
        }
        self.post(id, "(error illegal_command_form)");
    }

    fn obey(&mut self, id: PlayerId, command: Command<'_>) {
        use Command::*;
        let (params, player) = (&self.params, &mut self.players[id.index()]);
        match command {
            Dash(stride) if !player.has_acted => self.stride(id, [Some(stride); 2]),
            // The other leg may still follow in a command of its own.
            Legs(legs) if !player.has_acted || player.legs != [None; 2] => self.stride(id, legs),
            Turn(moment) if player.act() => {
                let rate = player.kind.turn_rate(player.motion.velocity.length())
                    * self.dice.factor(params.player_rand);
                player.next_body =
                    wrap(player.body + rate * bounded(moment, params.minmoment, params.maxmoment));
                player.counts.turn += 1;
            }
            Kick { power, direction } if player.act() => self.kick(id, power, direction),
            Tackle { direction, foul } if player.act() => self.tackle(id, direction, foul),
            Catch(direction) if player.act() => self.catch(id, direction),
            Move(place) if !player.has_acted => self.teleport(id, place),
            TurnNeck(moment) if player.next_neck.is_none() => {
                let moment = bounded(moment, params.minneckmoment, params.maxneckmoment);
                player.next_neck =
                    Some(bounded(player.neck + moment, params.minneckang, params.maxneckang));
                player.counts.turn_neck += 1;
            }
            ChangeView(width) => {
                player.eyes.width = width;
                player.eyes.move_focus(0.0, 0.0);
                player.counts.change_view += 1;
            }
            ChangeFocus { distance, direction } => {
                player.eyes.move_focus(distance, direction);
                player.counts.change_focus += 1;
            }
            PointTo(target) if player.arm.locked == 0 => {
                player.arm = target.map_or_else(Arm::default, |(distance, direction)| Arm {
                    target: player.position()
                        + polar(
                            distance.clamp(-FURTHEST_POINTING, FURTHEST_POINTING),
                            player.face() + wrap(direction),
                        ),
                    expires: params.point_to_duration,
                    locked: params.point_to_ban,
                });
                player.counts.point += 1;
            }
            Say(text) => self.say(id, text),
            AttentionTo(whom) => self.attend(id, whom),
            Ear { on, team, partial, complete } => self.set_ears(id, team, on, partial, complete),
            Clang(from, to) => self.post(id, format_args!("(ok clang (ver {from} {to}))")),
            Compression => self.post(id, "(warning compression_unsupported)"),
            SynchSee => self.post(id, "(ok synch_see)"),
            GaussianSee => {
                player.eyes.is_gaussian = true;
                self.post(id, "(ok gaussian_see)");
            }
            SenseBody => self.post_body(id),
            Score => {
                let (time, [ours, theirs]) = (self.time, self.score_for(id.side()));
                self.post(id, format_args!("(score {time} {ours} {theirs})"));
            }
            Done => player.is_done = true,
            Bye => self.leave(id),
            // A second command of its kind in one cycle vanishes.
            Dash(_)
            | Legs(_)
            | Turn(_)
            | Kick { .. }
            | Tackle { .. }
            | Catch(_)
            | Move(_)
            | TurnNeck(_)
            | PointTo(_)
            | Nothing => {}
        }
    }

    fn stride(&mut self, id: PlayerId, legs: [Option<Stride>; 2]) {
        let (params, player) = (&self.params, &mut self.players[id.index()]);
        let allowed = |Stride { power, direction }| {
            let direction = bounded(direction, params.min_dash_angle, params.max_dash_angle);
            Stride {
                power: bounded(power, 0.0, params.max_dash_power),
                direction: if params.dash_angle_step > 0.0 {
                    quantize(direction, params.dash_angle_step)
                } else {
                    direction
                },
            }
        };
        player.legs = [0, 1].map(|leg| player.legs[leg].or(legs[leg].map(allowed)));
        player.has_acted = true;
    }

    fn teleport(&mut self, id: PlayerId, place: DVec2) {
        let holds_the_ball = self.holder == Some(id);
        if !holds_the_ball && !self.mode.allows_move() {
            return;
        }
        let player = &mut self.players[id.index()];
        player.has_acted = true;
        player.counts.moves += 1;
        player.moves_with_ball += u32::from(holds_the_ball);
        if holds_the_ball && player.moves_with_ball > self.params.goalie_max_moves {
            return self.post(id, "(error too_many_moves)");
        }
        player.motion.position = within_the_ground(place * id.side().sign());
        let trespasses = place.x >= -player.kind.player_size && self.params.forbid_kick_off_offside;
        if trespasses && self.mode == PlayMode::BeforeKickOff {
            self.post(id, "(warning moving_to_opponent_field)");
        }
        self.separate();
    }

    /// Own goals first.
    pub(super) fn score_for(&self, side: Side) -> [u32; 2] {
        [side, side.other()].map(|side| self.score[side.index()])
    }

    /// The side that a player means by a word.
    pub(super) fn side_meant(&self, id: PlayerId, word: &str) -> Option<Side> {
        match word {
            "our" => Some(id.side()),
            "opp" => Some(id.side().other()),
            _ => side_named(word).or_else(|| self.side_of(word)),
        }
    }
}
