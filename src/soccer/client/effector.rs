//! The host that a player's plans call: it starts skills, and answers with the evaluators.

use super::gaze::Gaze;
use super::judge::{Strike, best_push, best_shot, direct_pass, long_pass, room};
use super::model::{Whose, World};
use super::notes::Notes;
use super::protocol::Speech;
use super::skills::{Aim, Attempt, Skill, Step};
use crate::soccer::rules::{DVec2, TEAM_SIZE};
use crate::{Action, ActionId, Call, Fault, Host, Outcome, Status, Value};

pub const HOST_NAMES: [&str; 32] = [
    "GoTo/3",
    "Cover/2",
    "Place/2",
    "Face/2",
    "LineUp/2",
    "RunFree/2",
    "Guard/1",
    "Rest/0",
    "SearchBall/0",
    "Intercept/0",
    "Receive/0",
    "Dribble/2",
    "Hold/0",
    "DirectPass/1",
    "LongPass/1",
    "Shoot/0",
    "Clear/0",
    "KickTo/3",
    "TacticTackle/0",
    "AggressiveTackle/0",
    "Catch/0",
    "LookAt/2",
    "Say/1",
    "shot/0",
    "direct_pass/1",
    "long_pass/1",
    "long_pass_x/1",
    "long_pass_y/1",
    "dribble/2",
    "room/2",
    "mate_age/1",
    "opponent_age/1",
];

/// The age of a player who is not tracked.
const UNSEEN: u32 = 999;
/// No point on the pitch is farther out, and arithmetic on such points stays finite.
const FARTHEST: f64 = 1000.0;

/// What the plans have set going.
#[derive(Clone, Debug, Default)]
pub struct Doing {
    pub body: Option<(ActionId, Attempt)>,
    pub look: Option<ActionId>,
    pub gaze: Gaze,
    pub speech: Option<Speech>,
}

/// This cycle's evaluations, since plans ask for them many times. Passes are by shirt number.
#[derive(Default)]
pub struct Verdicts {
    shot: Option<Option<Strike>>,
    direct: [Option<Option<Strike>>; TEAM_SIZE],
    long: [Option<Option<Strike>>; TEAM_SIZE],
}

pub struct Effector<'a> {
    pub world: &'a World,
    pub doing: &'a mut Doing,
    pub notes: &'a mut Notes,
    pub verdicts: Verdicts,
}

fn point(call: &Call) -> Option<DVec2> {
    Some(DVec2::new(call.number(0)?, call.number(1)?).map(|part| part.clamp(-FARTHEST, FARTHEST)))
}

fn shirt(call: &Call) -> Option<u8> {
    let number = call.number(0).filter(|number| number.fract() == 0.0)?;
    (1.0..=TEAM_SIZE as f64).contains(&number).then_some(number as u8)
}

fn skill(call: &Call) -> Option<Skill> {
    Some(match call.name() {
        "GoTo" => Skill::GoTo { spot: point(call)?, effort: call.number(2)? },
        "Cover" => Skill::Cover(point(call)?),
        "Place" => Skill::Place(point(call)?),
        "Face" => Skill::Face(point(call)?),
        "LineUp" => Skill::LineUp(point(call)?),
        "RunFree" => Skill::RunFree(point(call)?),
        "Guard" => Skill::Guard(shirt(call)?),
        "Rest" => Skill::Rest,
        "SearchBall" => Skill::SearchBall,
        "Intercept" => Skill::Intercept,
        "Receive" => Skill::Receive,
        "Dribble" => Skill::Dribble(point(call)?),
        "Hold" => Skill::Hold,
        "DirectPass" => Skill::Kick(Aim::Feet(shirt(call)?)),
        "LongPass" => Skill::Kick(Aim::Space(shirt(call)?)),
        "Shoot" => Skill::Kick(Aim::Goal),
        "Clear" => Skill::Kick(Aim::Away),
        "KickTo" => Skill::Kick(Aim::Point { target: point(call)?, speed: call.number(2)? }),
        "TacticTackle" => Skill::Tackle { foul: false },
        "AggressiveTackle" => Skill::Tackle { foul: true },
        "Catch" => Skill::Catch,
        _ => return None,
    })
}

impl Effector<'_> {
    /// `None` if the arguments do not fit.
    fn begin(&mut self, action: &Action) -> Option<Status> {
        match action.name() {
            "Say" => {
                let value = action.arg(0)?;
                let words = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                self.doing.speech = Some(Speech::new(&words, self.world.params.say_msg_size)?);
                return Some(Status::Success);
            }
            "LookAt" => {
                self.doing.gaze.target = Some(point(action)?);
                self.doing.look = Some(action.id());
                return Some(Status::Running);
            }
            _ => {}
        }
        let attempt = Attempt::new(skill(action)?, self.world);
        Some(match attempt.step {
            Step::Done(Outcome::Success) => Status::Success,
            Step::Done(Outcome::Failure) => Status::Failure,
            _ => {
                self.doing.body = Some((action.id(), attempt));
                Status::Running
            }
        })
    }

    fn long_pass(&mut self, call: &Call) -> Option<Option<Strike>> {
        let mate = shirt(call)?;
        let verdict = &mut self.verdicts.long[usize::from(mate) - 1];
        Some(*verdict.get_or_insert_with(|| long_pass(self.world, mate)))
    }

    fn evaluate(&mut self, call: &Call) -> Option<f64> {
        let world = self.world;
        let chance = |strike: Option<Strike>| strike.map_or(0.0, |strike| strike.chance);
        let target = |strike: Option<Strike>| strike.map_or(world.ball.position, |it| it.target);
        let age = |whose| Some(world.others.get(whose, shirt(call)?).map_or(UNSEEN, |it| it.age));
        Some(match call.name() {
            "shot" => chance(*self.verdicts.shot.get_or_insert_with(|| best_shot(world))),
            "direct_pass" => {
                let mate = shirt(call)?;
                let verdict = &mut self.verdicts.direct[usize::from(mate) - 1];
                chance(*verdict.get_or_insert_with(|| direct_pass(world, mate)))
            }
            "long_pass" => chance(self.long_pass(call)?),
            "long_pass_x" => target(self.long_pass(call)?).x,
            "long_pass_y" => target(self.long_pass(call)?).y,
            "dribble" => best_push(world, point(call)?).map_or(0.0, |push| push.chance),
            "room" => room(world, point(call)?),
            "mate_age" => age(Whose::Ours)?.into(),
            "opponent_age" => age(Whose::Theirs)?.into(),
            _ => return None,
        })
    }
}

impl Host for Effector<'_> {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.begin(&action).unwrap_or_else(|| {
            let wanted = match action.name() {
                "Say" => "1 to 10 letters, digits, spaces or ().+-*/?<>_",
                "Guard" | "DirectPass" | "LongPass" => "a shirt number from 1 to 11",
                _ => "numbers",
            };
            self.notes.add(format_args!("`{action}` failed: it takes {wanted}"));
            Status::Failure
        })
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.doing.body.take_if(|(id, _)| *id == action.id());
        if self.doing.look.take_if(|id| *id == action.id()).is_some() {
            self.doing.gaze.target = None;
        }
    }

    fn function(&mut self, call: Call<'_>) -> Option<Value> {
        self.evaluate(&call).filter(|number| number.is_finite()).map(Value::from)
    }

    fn fault(&mut self, fault: &Fault) {
        self.notes.add(fault);
    }
}
