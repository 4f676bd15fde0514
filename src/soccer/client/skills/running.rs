//! Getting to places, and to the ball.

use super::{FAIL, Proof, SUCCEED, Step};
use crate::soccer::client::judge::free_spot;
use crate::soccer::client::model::{Gait, NEVER, World};
use crate::soccer::client::protocol::Command;
use crate::soccer::rules::field::{CORNER, HALF_LENGTH, HALF_WIDTH, MARGIN, PENALTY_AREA};
use crate::soccer::rules::{DVec2, PlayMode, direction, wrap};

/// A spot that is this near counts as reached.
const ARRIVED: f64 = 0.8;
/// Stamina that is kept above the level at which recovery starts to suffer.
const RESERVE: f64 = 150.0;
/// A search gives up after this many cycles.
const SEARCH: u32 = 12;

pub fn turn_by(world: &World, degrees: f64) -> Command {
    let moment = degrees / world.me.kind.turn_rate(world.me.velocity.length());
    Command::Turn(moment.min(world.params.maxmoment).max(world.params.minmoment))
}

/// A dash that adds `push` to the velocity, or as much of it as `effort` and stamina allow. Only
/// an effort above 1 eats into the stamina that recovery needs.
pub fn dash(world: &World, push: f64, direction: f64, effort: f64) -> Command {
    let (me, params) = (&world.me, &world.params);
    let direction = direction.round();
    let floor = if effort > 1.0 { 0.0 } else { params.recover_dec_thr * params.stamina_max };
    let spare = me.felt.stamina - floor - RESERVE;
    let spare = match me.felt.capacity {
        // Nothing comes back in this half, so nothing is worth saving.
        Some(..1.0) => me.felt.stamina + me.kind.extra_stamina,
        // Once recovery is lost, there is little left to protect.
        _ if spare < -500.0 => me.felt.stamina.min(25.0),
        _ => spare.max(0.0),
    };
    let wanted = push / me.kind.dash_rate(params, me.felt.effort, direction);
    let power = wanted.min(effort.min(1.0) * params.max_dash_power).min(spare);
    if power >= 1.0 { Command::Dash { power, direction } } else { Command::Stand }
}

pub fn face_ball(world: &World) -> Command {
    let angle = world.angle_to(world.ball.position + world.ball.velocity - world.runner().drift(1));
    if angle.abs() > 20.0 && !world.ball.is_lost() { turn_by(world, angle) } else { Command::Stand }
}

/// `None` once the player is drifting to within `near` of the spot.
pub fn run_to(world: &World, spot: DVec2, near: f64, effort: f64) -> Option<Command> {
    let (runner, edge) = (world.runner(), CORNER + MARGIN - 1.0);
    let offset = spot.clamp(-edge, edge) - runner.drift(8);
    let (distance, angle) = (offset.length(), world.angle_to(offset));
    let push = distance / runner.glide(8);
    if distance <= near {
        None
    } else if angle.abs() <= 15.0
        || angle.abs() < 45.0 && angle.abs().to_radians() * distance < near
    {
        Some(dash(world, push, 0.0, effort))
    } else if distance < 1.5 {
        Some(dash(world, push, angle, effort))
    } else {
        Some(turn_by(world, angle))
    }
}

pub fn go_to(world: &World, spot: DVec2, effort: f64) -> Step {
    if world.referee.mode == PlayMode::BeforeKickOff {
        return FAIL;
    }
    run_to(world, spot, ARRIVED, effort.min(1.0)).map_or(SUCCEED, Step::Do)
}

pub fn run_free(world: &World, post: DVec2) -> Step {
    let spot = free_spot(world, post);
    let is_urgent = world.me.position.distance(spot) > 5.0 || world.is_offside(world.me.position);
    let is_fresh = world.me.felt.stamina > 0.55 * world.params.stamina_max;
    let effort = if is_fresh { if is_urgent { 1.0 } else { 0.7 } } else { 0.45 };
    go_to(world, spot, effort)
}

pub fn face(world: &World, point: DVec2) -> Step {
    let angle = world.angle_to(point - world.runner().drift(1));
    if angle.abs() < 8.0 { SUCCEED } else { Step::Do(turn_by(world, angle)) }
}

/// The server warns of a move into the other half, and refuses a keeper's third.
pub fn place(world: &World, spot: DVec2) -> Step {
    let (back, front) = if world.referee.mode.allows_move() {
        (DVec2::new(-HALF_LENGTH, -HALF_WIDTH), DVec2::new(-0.7, HALF_WIDTH))
    } else if world.may_carry_ball() {
        let back = DVec2::new(1.0 - HALF_LENGTH, 1.0 - PENALTY_AREA.y);
        (back, DVec2::new(PENALTY_AREA.x - HALF_LENGTH, PENALTY_AREA.y) - 1.0)
    } else {
        return FAIL;
    };
    let spot = spot.clamp(back, front);
    if world.me.is_located() && world.me.position.distance(spot) < ARRIVED {
        return SUCCEED;
    }
    Step::Conclude(Command::Place(spot), Proof::Run)
}

/// Walks round a still ball, to stand behind it as seen from a point.
pub fn line_up(world: &World, point: DVec2) -> Step {
    if world.ball.is_lost() || world.referee.mode == PlayMode::BeforeKickOff {
        return FAIL;
    }
    let (ball, me) = (world.ball.position, world.me.position);
    let mut behind = (ball - point).normalize_or(DVec2::NEG_X);
    if matches!(world.referee.mode, PlayMode::KickOff(_)) && behind.x > -0.6 {
        // The referee keeps the taker in its own half.
        behind = DVec2::new(-0.6, 0.8_f64.copysign(behind.y));
    }
    let round = wrap(direction(behind) - direction(me - ball));
    let distance = world.ball_distance();
    if world.holds_ball() || round.abs() < 40.0 && distance < 0.9 {
        return face(world, ball - behind * 10.0);
    }
    let spot = if round.abs() > 60.0 {
        ball + (me - ball).perp().normalize_or(DVec2::Y) * round.signum() * 1.2
    } else {
        ball + behind * 0.7
    };
    Step::Do(run_to(world, spot, 0.05, 1.0).unwrap_or_default())
}

pub fn search_ball(world: &World, cycles: u32) -> Step {
    if world.ball.age == 0 {
        SUCCEED
    } else if cycles >= SEARCH {
        FAIL
    } else if cycles % 3 == 2 {
        // In three cycles the neck has swept all that it can from here.
        Step::Do(turn_by(world, 170.0))
    } else {
        Step::Do(Command::Stand)
    }
}

/// The next command on the quickest way to the ball.
pub fn chase(world: &World) -> Command {
    let (runner, meeting) = (world.runner(), world.race.mine);
    let when = meeting.when().max(1);
    let point =
        if meeting.cycles == 0.0 { meeting.point + world.ball.velocity } else { meeting.point };
    let offset = point - runner.drift(when);
    // Near enough to kick well, and far enough not to collide.
    let gap = offset.length() - 0.55;
    let (angle, push) = (world.angle_to(offset), gap / runner.glide(when));
    // Only a close race, near our goal, is worth lasting harm.
    let is_dire = point.x < -30.0 && world.race.theirs.cycles < meeting.cycles + 3.0;
    let effort = if is_dire { 2.0 } else { 1.0 };
    match runner.approach(point, when).1 {
        _ if gap < 0.1 => face_ball(world),
        Gait::Straight if angle.abs() > 8.0 && when <= 2 => dash(world, push, angle, effort),
        Gait::Straight => dash(world, push, 0.0, effort),
        Gait::Sidestep => dash(world, push, angle, effort),
        Gait::TurnFirst => turn_by(world, angle),
    }
}

pub fn intercept(world: &World, was_loose: &mut bool) -> Step {
    let race = &world.race;
    let is_taken = race.theirs.cycles == 0.0 || race.mates.cycles == 0.0;
    let is_playable = world.is_open() || world.referee.mode.taker() == Some(world.side);
    if world.can_kick() {
        SUCCEED
    } else if race.mine.cycles >= NEVER || !is_playable || is_taken && *was_loose {
        FAIL
    } else {
        *was_loose |= !is_taken;
        Step::Do(chase(world))
    }
}
