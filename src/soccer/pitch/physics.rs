//! Movement, goal posts and collisions.

use super::footballer::Marks;
use super::{Pitch, PlayerId};
use crate::soccer::rules::field::{HALF_LENGTH, HALF_WIDTH, MARGIN, POST_RADIUS};
use crate::soccer::rules::{DVec2, Motion, PlayMode, ServerParams, TEAM_SIZE, polar};
use arrayvec::ArrayVec;

/// The furthest corner that a player can reach.
pub(super) const GROUND: DVec2 = DVec2::new(HALF_LENGTH + MARGIN, HALF_WIDTH + MARGIN);
/// Leaves things that were parted clear of each other despite rounding.
pub(super) const HAIR: f64 = 1e-9;
/// What a collision does to a velocity.
const REBOUND: f64 = -0.1;
/// Parting two things can push one into a third, so it is repeated up to this often.
const ROUNDS: usize = 10;
/// The ball's place after the players, among the things that collide.
const BALL: usize = 2 * TEAM_SIZE;

pub(super) fn within_the_ground(point: DVec2) -> DVec2 {
    point.clamp(-GROUND, GROUND)
}

/// Where a thing's collisions would each put it. It goes to their mean.
#[derive(Clone, Copy, Default)]
struct Shoves {
    sum: DVec2,
    count: f64,
}

impl Shoves {
    fn add(&mut self, place: DVec2) {
        (self.sum, self.count) = (self.sum + place, self.count + 1.0);
    }
}

impl Pitch {
    pub(super) fn move_everything(&mut self) {
        let params = &self.params;
        for player in self.players.iter_mut().filter(|player| player.is_playing) {
            let step =
                player.kind.step(params, player.motion.velocity, std::mem::take(&mut player.push));
            let step = step + self.dice.noise(params.player_rand * step.length());
            if travel(
                params,
                &mut player.motion,
                step,
                player.kind.player_size,
                player.kind.player_decay,
            ) {
                player.marks |= Marks::HIT_POST;
            }
        }
        let step = params.ball_step(self.ball.velocity, std::mem::take(&mut self.ball_push));
        let step = step + self.dice.noise(params.ball_rand * step.length());
        travel(params, &mut self.ball, step, params.ball_size, params.ball_decay);
        self.collide();
        if let Some(keeper) = self.holder.map(|id| &self.players[id.index()]) {
            self.ball.position = keeper.position()
                + polar(keeper.kind.player_size + self.params.ball_size, keeper.body);
        }
    }

    /// Parts the things that overlap, and tells the referee who met the ball.
    pub(super) fn collide(&mut self) {
        self.separate().into_iter().for_each(|id| self.judge_contact(id));
    }

    /// Parts the things that overlap, and makes them rebound. Gives those who met the ball.
    pub(super) fn separate(&mut self) -> ArrayVec<PlayerId, BALL> {
        let (mut has_collided, mut touching) =
            ([false; BALL + 1], ArrayVec::<PlayerId, BALL>::new());
        for _ in 0..ROUNDS {
            let mut shoves = [Shoves::default(); BALL + 1];
            self.shove_ball(&mut shoves, &mut touching);
            self.shove_players(&mut shoves);
            if shoves.iter().all(|shove| shove.count == 0.0) {
                break;
            }
            for (thing, shove) in shoves.iter().enumerate().filter(|(_, shove)| shove.count > 0.0) {
                let motion =
                    self.players.get_mut(thing).map_or(&mut self.ball, |player| &mut player.motion);
                motion.position = shove.sum / shove.count;
                if !std::mem::replace(&mut has_collided[thing], true) {
                    motion.velocity *= REBOUND;
                }
            }
        }
        touching
    }

    fn shove_ball(&mut self, shoves: &mut [Shoves], touching: &mut ArrayVec<PlayerId, BALL>) {
        let ball = self.ball.position;
        for player in self
            .players
            .iter_mut()
            .filter(|player| player.is_playing && self.holder != Some(player.id))
        {
            let (place, apart) =
                (player.position(), player.kind.player_size + self.params.ball_size);
            if place.distance_squared(ball) < apart * apart {
                let span = self.dice.way(place - ball) * (apart + HAIR);
                // Only in open play does the ball give way.
                let ball =
                    if self.mode == PlayMode::PlayOn { (ball + place - span) / 2.0 } else { ball };
                shoves[BALL].add(ball);
                shoves[player.id.index()].add(ball + span);
                player.marks |= Marks::HIT_BALL;
                if !touching.contains(&player.id) {
                    touching.push(player.id);
                }
            }
        }
    }

    fn shove_players(&mut self, shoves: &mut [Shoves]) {
        let discs: ArrayVec<_, BALL> = self
            .players()
            .map(|player| (player.id.index(), player.position(), player.kind.player_size))
            .collect();
        for (at, &(one, here, size)) in discs.iter().enumerate() {
            for &(other, there, other_size) in &discs[at + 1..] {
                let apart = size + other_size;
                if here.distance_squared(there) < apart * apart {
                    let half = self.dice.way(here - there) * (apart / 2.0 + HAIR);
                    for (player, half) in [(one, half), (other, -half)] {
                        shoves[player].add(here.midpoint(there) + half);
                        self.players[player].marks |= Marks::HIT_PLAYER;
                    }
                }
            }
        }
    }
}

/// Moves a thing by a step. True if it bounced off a post.
fn travel(params: &ServerParams, motion: &mut Motion, step: DVec2, size: f64, decay: f64) -> bool {
    let post = DVec2::new(HALF_LENGTH - POST_RADIUS, params.goal_width / 2.0 + POST_RADIUS)
        .copysign(motion.position);
    let bounce = meets_circle(motion.position - post, step, POST_RADIUS + size);
    *motion = match bounce {
        None => motion.moved(step, decay),
        Some((share, normal)) => {
            let (contact, back) =
                (post + normal * (POST_RADIUS + size + HAIR), step.reflect(normal));
            Motion { position: contact + back * (1.0 - share), velocity: back * decay }
        }
    };
    bounce.is_some()
}

/// The share of a step after which it enters a circle about the origin, and the normal there.
fn meets_circle(start: DVec2, step: DVec2, radius: f64) -> Option<(f64, DVec2)> {
    let (approach, speed_squared) = (-start.dot(step), step.length_squared());
    let discriminant =
        approach * approach - speed_squared * (start.length_squared() - radius * radius);
    if approach <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    let share = ((approach - discriminant.sqrt()) / speed_squared).max(0.0);
    (share <= 1.0).then(|| (share, (start + step * share).normalize_or(DVec2::X)))
}
