//! One cycle of thought: percepts in, plans run, orders out.

use super::actions::{Actions, Deed};
use super::effector::{Doing, Effector, Verdicts};
use super::model::World;
use super::notes::Notes;
use super::percepts::Percepts;
use super::protocol::{Command, Orders, PassCall};
use super::skills::{Attempt, Step, face_ball};
use super::team::Team;
use crate::{Agent, FactHandle, Outcome};

#[derive(Clone, Debug)]
pub struct Mind {
    pub agent: Agent,
    pub doing: Doing,
    pub actions: Actions,
    pub notes: Notes,
    percepts: Percepts,
    quiet: FactHandle,
    last_deed: Option<Deed>,
}

impl Mind {
    pub fn new(team: &Team) -> Mind {
        Mind {
            agent: Agent::new(&team.library),
            doing: Doing::default(),
            actions: Actions::default(),
            notes: Notes::default(),
            percepts: team.percepts.clone(),
            quiet: team.quiet.clone(),
            last_deed: None,
        }
    }

    pub fn decide(&mut self, world: &World, heard: Option<(u8, &str)>) -> Orders {
        self.report_outcomes(world);
        let shown = self.percepts.show(world, heard, &mut self.agent);
        if let Err(error) = shown.and(self.agent.set_time(world.referee.cycle.into())) {
            self.notes.add(error);
        }
        let (doing, notes) = (&mut self.doing, &mut self.notes);
        self.agent.tick(&mut Effector { world, doing, notes, verdicts: Verdicts::default() });
        let mut orders = self.orders(world);
        self.doing.gaze.direct(world, &mut orders);
        orders
    }

    fn report_outcomes(&mut self, world: &World) {
        if let Some((id, attempt)) = &mut self.doing.body {
            attempt.advance(world);
            if let Step::Done(outcome) = attempt.step {
                self.agent.finish(*id, outcome);
                self.doing.body = None;
            }
        }
        if let Some(id) = self.doing.look.take_if(|_| world.blind == 0) {
            let sees = |point| world.me.would_see(point, 0.0, &world.params);
            let has_seen = self.doing.gaze.target.take().is_some_and(sees);
            self.agent.finish(id, if has_seen { Outcome::Success } else { Outcome::Failure });
        }
    }

    /// A body that no plan uses turns to the ball.
    fn orders(&mut self, world: &World) -> Orders {
        let attempt = self.doing.body.as_ref().map(|(_, attempt)| attempt);
        let body = match attempt.map(|attempt| attempt.step) {
            _ if world.me.felt.frozen > 0 => Command::Stand,
            Some(Step::Do(command) | Step::Conclude(command, _)) => command,
            _ => face_ball(world),
        };
        let deed = attempt.and_then(Attempt::deed);
        let last = std::mem::replace(&mut self.last_deed, deed);
        deed.into_iter().for_each(|deed| self.actions.count(deed, last));
        let receiver = attempt.and_then(Attempt::receiver);
        let call =
            receiver.filter(|_| self.agent.believes(&self.quiet) != Ok(true)).map(|receiver| {
                let ball = world.params.ball_after(world.ball.motion(), world.push_of(body));
                PassCall { receiver, ball }
            });
        let call = || call?.speech(world.params.say_msg_size);
        Orders { body, speech: self.doing.speech.take().or_else(call), ..Orders::default() }
    }
}
