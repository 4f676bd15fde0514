//! A run of agents that one thread ticks together.

use super::AgentId;
use crate::{Agent, Host, Message};

/// One bit of a `u64` for each.
pub const SHARD: usize = 64;

pub struct Resident<B> {
    pub agent: Agent,
    pub body: B,
    pub number: u64,
}

/// One agent's part in a world's tick. Give it its percepts and outcomes, then tick it.
pub struct Turn<'a, B> {
    /// Whose turn it is.
    pub id: AgentId,
    /// The agent, with its clock set and its messages delivered.
    pub agent: &'a mut Agent,
    /// The game's data for it.
    pub body: &'a mut B,
    /// What the [`FrameLimit`](super::FrameLimit) allows it. Pass this to [`Agent::tick_within`].
    pub steps: u32,
}

impl<B: Host> Turn<'_, B> {
    /// Ticks the agent, with its body as the host.
    #[inline]
    pub fn tick(self) {
        self.agent.tick_within(self.steps, self.body);
    }
}

/// What all turns of one tick have in common.
#[derive(Clone, Copy)]
pub struct Moment {
    pub ticks_done: u64,
    pub time: Option<f64>,
    pub steps: u32,
}

pub struct Shard<B> {
    residents: Vec<Option<Resident<B>>>,
    pub present: u64,
    pub awake: u64,
    /// Whose turn it is in this tick.
    pub due: u64,
    /// Whether the world has it in its list of shards that are awake.
    pub is_listed: bool,
    pub mail: Vec<Message>,
    /// Agents that have gone to sleep, and when they must be woken.
    pub deadlines: Vec<(u32, f64)>,
}

impl<B> Default for Shard<B> {
    fn default() -> Self {
        Shard {
            residents: Vec::new(),
            present: 0,
            awake: 0,
            due: 0,
            is_listed: false,
            mail: Vec::new(),
            deadlines: Vec::new(),
        }
    }
}

fn bit(place: u32) -> u64 {
    1 << (place as usize % SHARD)
}

impl<B> Shard<B> {
    #[inline]
    pub fn get(&self, place: u32) -> Option<&Resident<B>> {
        self.residents.get(place as usize % SHARD)?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, place: u32) -> Option<&mut Resident<B>> {
        self.residents.get_mut(place as usize % SHARD)?.as_mut()
    }

    pub fn put(&mut self, place: u32, resident: Resident<B>) {
        let at = place as usize % SHARD;
        if place as usize >= SHARD {
            // In one piece: the holes left by growing would scatter the agents that come after.
            self.residents.reserve_exact(SHARD - self.residents.len());
        }
        self.residents.resize_with(self.residents.len().max(at + 1), || None);
        self.residents[at] = Some(resident);
        self.present |= bit(place);
    }

    pub fn take(&mut self, place: u32) -> Option<Resident<B>> {
        self.present &= !bit(place);
        self.awake &= !bit(place);
        self.residents.get_mut(place as usize % SHARD)?.take()
    }

    /// Returns whether the world must add this shard to its list.
    #[inline]
    pub fn wake(&mut self, place: u32) -> bool {
        self.awake |= bit(place);
        !std::mem::replace(&mut self.is_listed, true)
    }

    /// `number` is this shard's own.
    #[inline]
    pub fn take_turns(&mut self, number: u32, moment: Moment, turn: &impl Fn(Turn<'_, B>)) {
        let mut due = std::mem::take(&mut self.due);

        while due != 0 {
            let at = due.trailing_zeros();
            due &= due - 1;
            let place = number * SHARD as u32 + at;
            let Some(Resident { agent, body, number }) = &mut self.residents[at as usize] else {
                continue;
            };
            agent.catch_up(moment.ticks_done, moment.time);
            turn(Turn { id: AgentId { place, number: *number }, agent, body, steps: moment.steps });
            agent.send_into(&mut self.mail);
            // Only now, so that if a turn panics, those who have not had theirs stay awake.
            if agent.is_idle() {
                self.awake &= !bit(place);
                self.deadlines.extend(agent.next_deadline().map(|deadline| (place, deadline)));
            }
        }
    }
}
