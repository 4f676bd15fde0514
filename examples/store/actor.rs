//! A character who enacts a role and watches everyone, himself too. Each action takes one frame.

use mentalis::observer::{Observer, Role};
use mentalis::{Action, ActionId, Agent, Call, Error, Fact, Host, Outcome, Status, Value};

pub struct Actor {
    pub role: Role,
    agent: Agent,
    body: Body,
}

struct Body {
    name: &'static str,
    observer: Observer,
    running: Vec<(ActionId, Fact)>,
}

impl Host for Body {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.running.push((action.id(), action.to_fact()));
        Status::Running
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.running.retain(|(id, _)| *id != action.id());
    }

    /// `suspicion`, which is the only function.
    fn function(&mut self, call: Call<'_>) -> Option<Value> {
        let as_action = |value| match value {
            Value::Term(term) => Some(Fact::new(term.name.clone(), term.args.clone())),
            _ => None,
        };
        let actions: Vec<_> = call.args().map(as_action).collect::<Option<_>>()?;
        let report = self.observer.suppose(self.name, actions).ok()?;
        let theft = report.goals.iter().find(|goal| goal.fact.name() == "SG_Have");
        Some(theft.map_or(0.0, |goal| goal.confidence).into())
    }
}

impl Actor {
    pub fn new(name: &'static str, role: &Role, observer: Observer) -> Result<Self, Error> {
        let body = Body { name, observer, running: Vec::new() };
        Ok(Actor { role: role.clone(), agent: role.enact()?, body })
    }

    pub fn name(&self) -> &'static str {
        self.body.name
    }

    pub fn take(&mut self, role: &Role) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.role, role.clone());
        role.take_over(&mut self.agent, &before, &mut self.body).map(drop)
    }

    pub fn leave(mut self) {
        self.agent.retire(&mut self.body);
    }

    pub fn see(&mut self, who: &str, action: &Fact) -> Result<(), Error> {
        self.body.observer.saw(who, action).map(drop)
    }

    /// Plays one frame, and returns the actions that it starts.
    pub fn act(&mut self, in_sight: &[&str]) -> Result<Vec<Fact>, Error> {
        let Actor { agent, body, .. } = self;
        for (id, _) in body.running.drain(..) {
            agent.finish(id, Outcome::Success);
        }
        agent.perceive(in_sight)?;
        match in_sight.contains(&"Present guard") {
            true => body.observer.know("Present guard")?,
            false => body.observer.know_not("Present guard")?,
        }
        body.observer.publish(agent)?;
        agent.tick(body);
        Ok(body.running.iter().map(|(_, action)| action.clone()).collect())
    }
}
