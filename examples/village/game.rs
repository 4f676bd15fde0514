//! The village's ground, its wolf, and how long things take.

use std::collections::BTreeMap;

use mentalis::{Action, ActionId, Agent, Call, Error, Fact, Fault, Host, Outcome, Status, Value};

pub const HOST_NAMES: [&str; 6] = ["Walk/1", "Run/1", "Work/1", "Eat/1", "Doze/0", "distance/1"];

/// Each place, and how far along the one road it lies.
const PLACES: [(&str, u32); 8] = [
    ("wood", 0),
    ("field", 4),
    ("barn", 6),
    ("west-end", 9),
    ("market", 12),
    ("east-end", 15),
    ("chapel", 17),
    ("meadow", 21),
];

fn place(name: Option<&str>) -> Option<(&'static str, u32)> {
    PLACES.into_iter().find(|&(known, _)| Some(known) == name)
}

/// What everyone shares, and nobody changes during a tick.
pub struct Game {
    pub tick: u32,
}

impl Game {
    /// The wolf comes to each end of the village in turn, and stays a while.
    fn wolf(&self) -> Option<&'static str> {
        (self.tick % 200 >= 170).then_some(if self.tick % 400 < 200 { "field" } else { "meadow" })
    }
}

struct Running {
    id: ActionId,
    ends: u32,
    arrives_at: Option<(&'static str, u32)>,
}

pub struct Body {
    at: (&'static str, u32),
    running: Vec<Running>,
    /// How often it has begun each kind of action, and had one cancelled.
    pub deeds: BTreeMap<String, u32>,
    pub faults: Vec<Fault>,
}

impl Body {
    pub fn at(home: &str) -> Body {
        Body {
            at: place(Some(home)).unwrap_or(PLACES[0]),
            running: Vec::new(),
            deeds: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    /// One villager's frame: outcomes, percepts, then thought.
    pub fn live(&mut self, agent: &mut Agent, game: &Game, steps: u32) -> Result<(), Error> {
        for done in self.running.extract_if(.., |running| running.ends <= game.tick) {
            self.at = done.arrives_at.unwrap_or(self.at);
            agent.finish(done.id, Outcome::Success);
        }
        let wolf = game.wolf().map(|place| Fact::new("Wolf", [place.into()]));
        agent.perceive(wolf.into_iter().chain([Fact::new("At", [self.at.0.into()])]))?;
        agent.tick_within(steps, &mut Effector { body: self, game });
        Ok(())
    }

    fn note(&mut self, deed: String) {
        *self.deeds.entry(deed).or_default() += 1;
    }
}

struct Effector<'a> {
    body: &'a mut Body,
    game: &'a Game,
}

impl Host for Effector<'_> {
    fn start(&mut self, action: Action<'_>) -> Status {
        let target = place(action.str(0));
        let (takes, arrives_at) = match (action.name(), target) {
            ("Walk", Some((_, there))) => (there.abs_diff(self.body.at.1), target),
            ("Run", Some((_, there))) => (there.abs_diff(self.body.at.1) / 2, target),
            ("Walk" | "Run", None) => return Status::Failure,
            ("Eat", _) => (3, None),
            _ => (12, None),
        };
        self.body.note(if arrives_at.is_some() {
            action.name().to_owned()
        } else {
            action.to_string()
        });
        self.body.running.push(Running {
            id: action.id(),
            ends: self.game.tick + takes,
            arrives_at,
        });
        Status::Running
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.body.note("cancelled".to_owned());
        self.body.running.retain(|running| running.id != action.id());
    }

    fn function(&mut self, call: Call<'_>) -> Option<Value> {
        Some(place(call.str(0))?.1.abs_diff(self.body.at.1).into())
    }

    fn fault(&mut self, fault: &Fault) {
        self.body.faults.push(fault.clone());
    }
}
