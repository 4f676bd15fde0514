//! The world model as facts. plans/soccer/soccer.plan declares and explains each.

use super::model::{Whose, World};
use crate::soccer::rules::DVec2;
use crate::{Agent, Error, Fact, FactHandle, Library, Value};

type Sense<T> = (&'static str, fn(&World) -> T);

const NUMBERS: [Sense<f64>; 26] = [
    ("Number", |world| world.number.into()),
    ("Time", |world| world.referee.time.into()),
    ("ModeAge", |world| world.referee.mode_age.into()),
    ("OurGoals", |world| world.referee.goals[world.side.index()].into()),
    ("TheirGoals", |world| world.referee.goals[world.side.other().index()].into()),
    ("OurPenalties", |world| world.referee.penalties[world.side.index()].into()),
    ("MyX", |world| world.me.position.x),
    ("MyY", |world| world.me.position.y),
    ("Stamina", |world| world.me.felt.stamina / world.params.stamina_max),
    ("Capacity", |world| {
        world.me.felt.capacity.map_or(1.0, |left| left / world.params.stamina_capacity)
    }),
    ("BallX", |world| world.ball.position.x),
    ("BallY", |world| world.ball.position.y),
    ("BallVX", |world| world.ball.velocity.x),
    ("BallVY", |world| world.ball.velocity.y),
    ("BallDistance", World::ball_distance),
    ("BallAge", |world| world.ball.age.into()),
    ("MyRun", |world| world.race.mine.cycles),
    ("MateRun", |world| world.race.mates.cycles),
    ("TheirRun", |world| world.race.theirs.cycles),
    ("Rank", |world| f64::from(world.race.rank) + 1.0),
    ("MeetX", |world| world.race.first().point.x),
    ("MeetY", |world| world.race.first().point.y),
    ("ReachX", |world| world.race.mine.point.x),
    ("ReachY", |world| world.race.mine.point.y),
    ("OffsideLine", World::offside_line),
    ("TackleChance", |world| world.tackle_chance(false)),
];

const FLAGS: [Sense<bool>; 8] = [
    ("IsKeeper", |world| world.is_keeper),
    ("Down", |world| world.me.felt.frozen > 0),
    ("BallLost", |world| world.ball.is_lost()),
    ("Kickable", World::can_kick),
    ("Catchable", |world| world.catch_direction().is_some()),
    ("HoldsBall", World::holds_ball),
    ("PassComing", World::is_pass_coming),
    ("ShootOut", |world| world.referee.penalty_taker().is_some()),
];

pub const SIDES: [Sense<Option<Whose>>; 4] = [
    ("ModeSide", |world| world.referee.mode.parts().1.map(|side| world.whose(side))),
    ("SetPlay", World::set_play),
    ("Possession", |world| Some(if world.race.is_ours() { Whose::Ours } else { Whose::Theirs })),
    ("LastTouch", |world| world.last_touch),
];

/// The percepts, resolved in one library.
#[derive(Clone, Debug)]
pub struct Percepts {
    numbers: Vec<FactHandle>,
    flags: Vec<FactHandle>,
    /// Ours, then theirs.
    sides: Vec<[FactHandle; 2]>,
    players: [FactHandle; 2],
    /// The word of the present mode, and its fact.
    mode: (&'static str, FactHandle),
    seen: Vec<FactHandle>,
    heard: Vec<Fact>,
}

/// Garbled parameters can make any figure infinite.
fn finite(number: f64) -> f64 {
    if number.is_finite() { number } else { 0.0 }
}

impl Percepts {
    pub fn new(library: &Library) -> Result<Percepts, Error> {
        let fact = |name, value| library.fact(format!("{name} {value}"));
        let both = |name| Ok([fact(name, "ours")?, fact(name, "theirs")?]);
        Ok(Percepts {
            numbers: NUMBERS.iter().map(|(name, _)| fact(*name, "0")).collect::<Result<_, _>>()?,
            flags: FLAGS.iter().map(|(name, _)| fact(name, "")).collect::<Result<_, _>>()?,
            sides: SIDES.iter().map(|(name, _)| both(name)).collect::<Result<_, Error>>()?,
            players: [fact("Mate", "0 0 0")?, fact("Opponent", "0 0 0")?],
            mode: ("play_on", fact("Mode", "play_on")?),
            seen: Vec::new(),
            heard: Vec::new(),
        })
    }

    /// `speech` is what a team-mate has said in this cycle.
    pub fn show(
        &mut self,
        world: &World,
        speech: Option<(u8, &str)>,
        agent: &mut Agent,
    ) -> Result<(), Error> {
        let (mode, _) = world.referee.mode.parts();
        if mode != self.mode.0 {
            self.mode = (mode, agent.library().fact(Fact::new("Mode", [mode.into()]))?);
        }
        for (fact, (_, read)) in self.numbers.iter_mut().zip(NUMBERS) {
            fact.set_number(0, finite(read(world)))?;
        }
        self.seen.clear();
        for (fact, whose) in self.players.iter_mut().zip([Whose::Ours, Whose::Theirs]) {
            for (number, track) in world.others.of(whose) {
                let DVec2 { x, y } = track.position.map(finite);
                self.seen
                    .push(fact.set_number(0, number)?.set_number(1, x)?.set_number(2, y)?.clone());
            }
        }
        let flags = self.flags.iter().zip(FLAGS).filter(|(_, (_, holds))| holds(world));
        let sides = self.sides.iter().zip(SIDES);
        let sides = sides.filter_map(|(facts, (_, read))| Some(&facts[read(world)? as usize]));
        let readings = self.numbers.iter().chain(&self.seen).chain([&self.mode.1]);
        agent.perceive(readings.chain(flags.map(|(fact, _)| fact)).chain(sides))?;
        // Not as a handle, whose words would stay in the library for good.
        self.heard.drain(..).try_for_each(|old| agent.forget(old))?;
        let heard =
            |(mate, words)| Fact::new("Heard", [u32::from(mate).into(), Value::text(words)]);
        self.heard.extend(speech.map(heard));
        self.heard.iter().try_for_each(|new| agent.believe(new))
    }
}
