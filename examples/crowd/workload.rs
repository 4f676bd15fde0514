//! A crowd of hunters whose percepts flicker at random, and whose every action takes one tick.

use std::hint::black_box;

use mentalis::{Action, ActionId, Agent, Error, FactHandle, Host, Library, Outcome, Status};

pub const ACTIONS: [&str; 4] = ["Chase", "Kill", "PatrolLocation", "MoveToward"];

/// Three percepts, of which one is toggled in about every tenth tick.
#[derive(Clone, Copy)]
pub struct Senses {
    dice: u32,
    on: u8,
    pub room: u8,
}

impl Senses {
    pub fn new(agent: usize) -> Self {
        Senses {
            dice: (agent as u32 + 1).wrapping_mul(2_654_435_761),
            on: 0,
            room: (agent % 4) as u8,
        }
    }

    /// The percept that changes in this tick, if one does, and whether it now holds.
    #[inline]
    pub fn flicker(&mut self) -> Option<(usize, bool)> {
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.dice >> 24 < 26).then(|| {
            let percept = (self.dice >> 8 & 0xffff) as usize % 3;
            self.on ^= 1 << percept;
            (percept, self.holds(percept))
        })
    }

    #[inline]
    pub fn holds(&self, percept: usize) -> bool {
        self.on >> percept & 1 != 0
    }
}

/// The game's own data for one hunter.
pub struct Body {
    pub senses: Senses,
    pub running: Option<ActionId>,
}

impl Body {
    pub fn new(agent: usize) -> Self {
        Body { senses: Senses::new(agent), running: None }
    }
}

struct Effector<'a> {
    running: &'a mut Option<ActionId>,
    counts: &'a mut [u64; 4],
}

impl Host for Effector<'_> {
    #[inline(always)]
    fn start(&mut self, action: Action<'_>) -> Status {
        black_box(action.symbol(0));
        self.counts[action.index()] += 1;
        *self.running = Some(action.id());
        Status::Running
    }

    fn cancel(&mut self, _: Action<'_>) {
        *self.running = None;
    }
}

/// What all hunters share.
pub struct Level {
    pub library: Library,
    /// For each starting room: is visible, is in reach, has arrived.
    pub percepts: Vec<[FactHandle; 3]>,
    first_facts: Vec<[FactHandle; 2]>,
}

impl Level {
    pub fn load() -> Result<Self, Box<dyn std::error::Error>> {
        let library =
            Library::compile("hunter.plan", include_str!("../../plans/hunter.plan"), &ACTIONS)?;
        let library = library
            .with_level((0..4).map(|room| format!("NextRoom r{room} r{}", (room + 1) % 4)))?;
        let (mut percepts, mut first_facts) = (Vec::new(), Vec::new());
        for room in 0..4 {
            let arrived = library.fact(format!("ArrivedAt r{}", (room + 1) % 4))?;
            percepts.push([
                library.fact("IsVisible player")?,
                library.fact("IsInReach player")?,
                arrived,
            ]);
            first_facts.push([
                library.fact("SG_KillEnemy player")?,
                library.fact(format!("NearestRoom r{room}"))?,
            ]);
        }
        Ok(Level { library, percepts, first_facts })
    }

    pub fn brief(&self, agent: &mut Agent, number: usize) -> Result<(), Error> {
        self.first_facts[number % 4].iter().try_for_each(|fact| agent.believe(fact))
    }

    pub fn crowd(&self, size: usize) -> Result<Vec<(Agent, Body)>, Error> {
        let mut crowd = Vec::with_capacity(size);
        for number in 0..size {
            let mut agent = Agent::new(&self.library);
            self.brief(&mut agent, number)?;
            crowd.push((agent, Body::new(number)));
        }
        Ok(crowd)
    }

    /// One hunter's frame: sense, then think.
    #[inline(always)]
    pub fn frame(
        &self,
        agent: &mut Agent,
        body: &mut Body,
        counts: &mut [u64; 4],
    ) -> Result<(), Error> {
        if let Some((percept, holds)) = body.senses.flicker() {
            let fact = &self.percepts[usize::from(body.senses.room)][percept];
            if holds { agent.believe(fact)? } else { agent.forget(fact)? }
        }
        think(agent, body, counts);
        Ok(())
    }
}

/// Reports the action that began in the last tick, and ticks.
#[inline(always)]
pub fn think(agent: &mut Agent, body: &mut Body, counts: &mut [u64; 4]) {
    if let Some(action) = body.running.take() {
        agent.finish(action, Outcome::Success);
    }
    agent.tick(&mut Effector { running: &mut body.running, counts });
}
