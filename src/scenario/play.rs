//! The game that a scenario stands in for.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use foldhash::HashMap;

use super::file::{Answer, Behaviour};
use super::{Record, Scenario};
use crate::{
    Action, ActionId, Call, Error, Event, Fact, Fault, Host, Outcome, Status, Value, World,
};

#[derive(Default)]
struct Actor {
    /// By the tick in which they end.
    running: BTreeMap<(u32, ActionId), Outcome>,
    ends: HashMap<ActionId, u32>,
    answers: HashMap<String, Answer>,
    events: Vec<Event>,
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
    pub fn run(&self, mut record: impl FnMut(Record<'_>) -> ControlFlow<()>) -> Result<(), Error> {
        let mut world = World::with_seed(self.seed);
        let mut ids = Vec::new();
        for member in &self.members {
            let id = world.spawn(
                member.name.as_deref().unwrap_or("agent"),
                &member.library,
                Actor::default(),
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
                    world.body_mut(id)?.ends.remove(&action);
                    world.agent_mut(id)?.finish(action, outcome);
                }
            }
            self.tick_length.map(|length| world.set_time(length * f64::from(tick))).transpose()?;
            world.tick_with(|turn| {
                turn.agent.tick(&mut Stage { actor: turn.body, actions: &self.actions, tick })
            });
            for (&id, member) in ids.iter().zip(&self.members) {
                let mut events = world.body_mut(id)?.events.drain(..);
                if events
                    .try_for_each(|event| record(Record { agent: member.name.as_deref(), event }))
                    .is_break()
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
