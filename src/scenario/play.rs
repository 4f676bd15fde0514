//! The game that a scenario stands in for.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use foldhash::HashMap;

use super::file::{Answer, Behaviour};
use super::personality::Explanations;
use super::{Record, Scenario};
use crate::emotion::{Note, Psyche};
use crate::{
    Action, ActionId, AgentId, Call, Error, Event, Fact, Fault, Host, Outcome, Status, Value, World,
};

#[derive(Default)]
pub struct Actor {
    /// By the tick in which they end.
    running: BTreeMap<(u32, ActionId), Outcome>,
    ends: HashMap<ActionId, u32>,
    answers: HashMap<String, Answer>,
    pub events: Vec<Event>,
    pub psyche: Option<Psyche>,
}

struct Stage<'a> {
    actor: &'a mut Actor,
    actions: &'a HashMap<String, Behaviour>,
    tick: u32,
}

/// An entry for these very arguments, or else one for the name alone.
fn entry_for<'t, T>(table: &'t HashMap<String, T>, call: Call<'_>) -> Option<&'t T> {
    table.get(&Fact::new(call.name(), call.args()).to_string()).or_else(|| table.get(call.name()))
}

impl Host for Stage<'_> {
    fn start(&mut self, action: Action<'_>) -> Status {
        let Behaviour { takes, fails } = entry_for(self.actions, *action)
            .copied()
            .unwrap_or(Behaviour { takes: 1, fails: false });
        if takes == 0 {
            return if fails { Status::Failure } else { Status::Success };
        }
        let ends = self.tick.saturating_add(takes);
        self.actor
            .running
            .insert((ends, action.id()), if fails { Outcome::Failure } else { Outcome::Success });
        self.actor.ends.insert(action.id(), ends);
        Status::Running
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.actor
            .ends
            .remove(&action.id())
            .map(|ends| self.actor.running.remove(&(ends, action.id())));
    }

    fn predicate(&mut self, call: Call<'_>) -> Option<bool> {
        match entry_for(&self.actor.answers, call) {
            Some(Answer::Truth(truth)) => Some(*truth),
            Some(Answer::Value(_)) => None,
            None => Some(false),
        }
    }

    fn function(&mut self, call: Call<'_>) -> Option<Value> {
        match entry_for(&self.actor.answers, call)? {
            Answer::Value(value) => Some(value.clone()),
            Answer::Truth(_) => None,
        }
    }

    /// Faults are in the trace too.
    fn fault(&mut self, _: &Fault) {}

    fn trace(&mut self, event: Event) {
        self.actor.events.push(event);
    }
}

impl Scenario {
    /// Runs it, and hands over each event in order, until `record` says to stop.
    ///
    /// # Errors
    /// If the scenario's own facts take an agent past one of its limits.
    pub fn run(&self, record: impl FnMut(Record<'_>) -> ControlFlow<()>) -> Result<(), Error> {
        self.play(record, |_, _, _| ControlFlow::Continue(()))
    }

    /// Runs it, and shows each psyche after each tick, with the tick and its notes from that tick,
    /// until `watch` says to stop.
    ///
    /// # Errors
    /// As for [`run`](Scenario::run).
    pub fn watch(
        &self,
        watch: impl FnMut(u32, &Psyche, &[Note]) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.play(|_| ControlFlow::Continue(()), watch)
    }

    /// Whether an agent believes a fact, or can derive it.
    pub(super) fn holds(
        &self,
        fact: &str,
        world: &mut World<Actor>,
        id: AgentId,
    ) -> Result<bool, Error> {
        let mut actor = std::mem::take(world.body_mut(id)?);
        let mut stage = Stage { actor: &mut actor, actions: &self.actions, tick: 0 };
        let found = world.agent_mut(id)?.query(fact, &mut stage);
        *world.body_mut(id)? = actor;
        Ok(found.is_ok_and(|facts| !facts.is_empty()))
    }

    fn play(
        &self,
        mut record: impl FnMut(Record<'_>) -> ControlFlow<()>,
        mut watch: impl FnMut(u32, &Psyche, &[Note]) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut world = World::with_seed(self.seed);
        let mut ids = Vec::new();
        for member in &self.members {
            let id = world.spawn(
                member.name.as_deref().unwrap_or("agent"),
                &member.library,
                Actor { psyche: member.psyche.clone(), ..Actor::default() },
            )?;
            let agent = world.agent_mut(id)?;
            agent.set_tracing(true);
            member.facts.iter().try_for_each(|fact| agent.believe(fact))?;
            ids.push(id);
        }
        let mut changes = self.changes.iter().peekable();
        for tick in 1..=self.ticks {
            while let Some(change) = changes.next_if(|change| change.tick == tick) {
                for &id in change.member.map_or(&ids[..], |member| &ids[member..=member]) {
                    world.body_mut(id)?.answers.extend(change.answers.iter().cloned());
                    let agent = world.agent_mut(id)?;
                    change.remove.iter().try_for_each(|fact| agent.forget(fact))?;
                    change.add.iter().try_for_each(|fact| agent.believe(fact))?;
                }
            }
            for &id in &ids {
                while let Some(due) =
                    world.body_mut(id)?.running.first_entry().filter(|due| due.key().0 <= tick)
                {
                    let ((_, action), outcome) = due.remove_entry();
                    let actor = world.body_mut(id)?;
                    actor.ends.remove(&action);
                    let grade = if outcome == Outcome::Success { 1.0 } else { -1.0 };
                    actor.psyche.as_mut().map(|psyche| psyche.conclude(action, grade));
                    world.agent_mut(id)?.finish(action, outcome);
                }
            }
            self.tick_length.map(|length| world.set_time(length * f64::from(tick))).transpose()?;
            world.tick_with(|turn| {
                let mut psyche = turn.body.psyche.take();
                let mut stage = Stage { actor: turn.body, actions: &self.actions, tick };
                match &mut psyche {
                    Some(psyche) => turn.agent.tick(&mut psyche.attach(&mut stage)),
                    None => turn.agent.tick(&mut stage),
                }
                stage.actor.psyche = psyche;
            });
            self.show_deeds(&mut world, &ids)?;
            for (&id, member) in ids.iter().zip(&self.members) {
                let Actor { events, psyche, .. } = world.body_mut(id)?;
                let notes = psyche.as_mut().map(Psyche::take_notes).unwrap_or_default();
                let mut explanations = Explanations::new(&notes);
                let recorded = events.drain(..).try_for_each(|event| {
                    let psyche = explanations.take(&event);
                    record(Record { agent: member.name.as_deref(), event, psyche })
                });
                if recorded.is_break()
                    || psyche.as_ref().is_some_and(|psyche| watch(tick, psyche, &notes).is_break())
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
