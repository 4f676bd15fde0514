//! Where the neck points, and how wide the view is: at the ball when it matters, and otherwise at
//! what has gone unseen for longest.

use super::model::{World, is_on_pitch};
use super::protocol::Orders;
use crate::soccer::rules::sight::ViewWidth;
use crate::soccer::rules::{DVec2, direction, polar, wrap};

const SECTORS: usize = 24;
const SECTOR: f64 = 360.0 / SECTORS as f64;
/// From a ball that is farther off, a wider view does as well, and costs less.
const FAR: f64 = 35.0;

#[derive(Clone, Debug, Default)]
pub struct Gaze {
    /// The cycle in which each direction was last in view.
    seen: [u32; SECTORS],
    /// What a plan has asked to look at.
    pub target: Option<DVec2>,
}

fn middle(sector: usize) -> f64 {
    SECTOR * sector as f64
}

impl Gaze {
    pub fn note_view(&mut self, world: &World) {
        let (face, half) = (world.me.face(), world.me.felt.view.degrees() / 2.0);
        for (sector, seen) in self.seen.iter_mut().enumerate() {
            if wrap(middle(sector) - face).abs() < half {
                *seen = world.referee.cycle;
            }
        }
    }

    /// Completes orders that have their body command.
    pub fn direct(&self, world: &World, orders: &mut Orders) {
        let (me, body) = world.me.after(orders.body, &world.params);
        let is_far = world.ball_distance() > FAR && !world.ball.is_lost();
        let view = if is_far { ViewWidth::Normal } else { ViewWidth::Narrow };
        orders.view = (view != world.me.felt.view).then_some(view);
        let (least, most) = (world.params.minneckang, world.params.maxneckang);
        let neck_for = |point: DVec2| wrap(direction(point - me.position) - body);
        let ball =
            world.params.ball_after(world.ball.motion(), world.push_of(orders.body)).position;
        let half = view.degrees() / 2.0;
        let leeway = (half - 8.0 - 80.0 / ball.distance(me.position)).max(0.0);
        let around_ball = || (neck_for(ball) - leeway, neck_for(ball) + leeway);
        let can_see_ball = neck_for(ball).abs() < most + half;
        let (from, to) = match self.target {
            Some(point) => (neck_for(point), neck_for(point)),
            None if can_see_ball && needs_ball(world, ball.distance(me.position)) => around_ball(),
            None => (least, most),
        };
        let worth = self.worth(world);
        let gain = |neck: &f64| -> f64 {
            let first = ((body + neck - half) / SECTOR).ceil().rem_euclid(SECTORS as f64) as usize;
            worth.iter().cycle().skip(first).take((2.0 * half / SECTOR) as usize).sum()
        };
        let necks =
            (0..=8).map(|at| (from + (to - from) * f64::from(at) / 8.0).min(most).max(least));
        let scored = necks.map(|neck| (gain(&neck), neck));
        let (_, neck) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        // Whole degrees, since the neck is felt only in those.
        orders.neck = (neck - world.me.felt.neck).round();
    }

    /// Of a look in each direction.
    fn worth(&self, world: &World) -> [f64; SECTORS] {
        let is_near_ball = world.race.mine.cycles < 8.0 && world.race.rank == 0;
        std::array::from_fn(|sector| {
            let toward = polar(1.0, middle(sector));
            let age = f64::from((world.referee.cycle - self.seen[sector]).min(20));
            let has_play =
                is_on_pitch(world.me.position + toward * 8.0, 3.0) || world.ball.is_lost();
            let forward = if is_near_ball { 1.0 + 0.6 * toward.x } else { 1.0 };
            age * forward * if has_play { 1.0 } else { 0.1 }
        })
    }
}

/// Whether the next view has to show the ball, which will then be at this distance.
fn needs_ball(world: &World, distance: f64) -> bool {
    let (ball, race) = (&world.ball, &world.race);
    if ball.is_lost() {
        return false;
    }
    let is_contested = race.theirs.cycles.min(race.mates.cycles) <= 2.0 && world.is_open();
    let is_in_hand = distance < 2.0 && ball.age == 0 && race.theirs.cycles > 1.0;
    let is_arriving = race.mine.cycles <= 3.0 && ball.velocity.length() > 1.0;
    let patience = match distance {
        _ if is_in_hand && (world.can_kick() || !is_arriving) => 3,
        _ if is_arriving || world.is_keeper && distance < 30.0 => 0,
        ..15.0 if is_contested => 0,
        _ if is_contested => 1,
        _ => 2,
    };
    ball.age >= patience || ball.is_missing
}
