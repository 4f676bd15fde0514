//! Many agents: their names, their messages, and whose turn it is.
//!
//! Agents share nothing within a tick, and what they send is delivered afterwards in the order of
//! their places. The result therefore cannot depend on the number of threads.

mod remote;
mod schedule;
mod shard;
mod threads;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;

use foldhash::HashMap;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::agent::Time;
use crate::{Agent, Error, Host, Library, Message};
pub use remote::Remote;
pub use schedule::{FrameLimit, TickReport};
pub use shard::Turn;
use shard::{Resident, SHARD, Shard};

/// Names one agent of a world. Once that agent is removed, it names no other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    place: u32,
    number: u64,
}

/// What the world keeps of an agent, apart from what a tick touches.
struct Record {
    name: SmolStr,
    number: u64,
    /// Its entry in [`World::alarms`].
    alarm: Option<Time>,
}

/// Owns agents, each with a *body*: the game's own data for it, which is usually its [`Host`].
///
/// It routes their messages, ticks them on all cores, and skips those with nothing to do.
///
/// ```
/// use mentalis::{Library, World};
/// let library = Library::compile("echo.plan", "@Pass it on\nNews $N\n=>\nTELL bob Heard $N", &[])?;
/// let mut world = World::new();
/// let ann = world.spawn("ann", &library, ())?;
/// let bob = world.spawn("bob", &library, ())?;
/// world.agent_mut(ann)?.believe("News rain")?;
/// world.tick();
/// assert!(world.agent(bob)?.believes("Heard rain")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World<B> {
    shards: Vec<Shard<B>>,
    records: Vec<Record>,
    directory: HashMap<SmolStr, u32>,
    free_places: Vec<u32>,
    /// The shards that have an agent awake, in no order.
    awake: Vec<u32>,
    alarms: BTreeSet<(Time, u32)>,
    inputs: Option<remote::Inputs>,
    seeds: SplitMix64,
    spawned: u64,
    ticks: u64,
    /// `None` while the clock counts ticks.
    time: Option<f64>,
    limit: Option<FrameLimit>,
    /// The place at which a limited frame starts looking.
    next_in_line: u32,
    threads: threads::Threads,
}

impl<B> Default for World<B> {
    fn default() -> Self {
        World::with_seed(0)
    }
}

impl<B> World<B> {
    /// An empty world, with the seed 0.
    pub fn new() -> Self {
        World::default()
    }

    /// An empty world. Each agent gets a seed of its own, drawn from this one.
    pub fn with_seed(seed: u64) -> Self {
        World {
            shards: Vec::new(),
            records: Vec::new(),
            directory: HashMap::default(),
            free_places: Vec::new(),
            awake: Vec::new(),
            alarms: BTreeSet::new(),
            inputs: None,
            seeds: SplitMix64::seed_from_u64(seed),
            // From a random start, so that an id from another world names nobody here.
            spawned: RandomState::new().hash_one(()) >> 12,
            ticks: 0,
            time: None,
            limit: None,
            next_in_line: 0,
            threads: threads::Threads::All,
        }
    }

    /// Adds a new agent, which plans address by `name`. Agents may have different libraries.
    ///
    /// # Errors
    /// If the name is taken, or too long for a word.
    pub fn spawn(
        &mut self,
        name: impl Into<SmolStr>,
        library: &Library,
        body: B,
    ) -> Result<AgentId, Error> {
        let (name, number, mut agent) = (name.into(), self.spawned + 1, Agent::new(library));
        if self.directory.contains_key(&name) {
            return Err(Error::NameTaken(name.to_string()));
        }
        agent.set_name(name.clone(), number)?;
        agent.set_seed(self.seeds.next_u64());
        agent.catch_up(self.ticks, self.time);
        self.spawned = number;
        let record = Record { name: name.clone(), number, alarm: None };
        let place = self.free_places.pop().unwrap_or(self.records.len() as u32);
        match self.records.get_mut(place as usize) {
            Some(old) => *old = record,
            None => self.records.push(record),
        }
        self.shards.resize_with(self.records.len().div_ceil(SHARD), Shard::default);
        self.shards[place as usize / SHARD].put(place, Resident { agent, body, number });
        self.directory.insert(name, place);
        Ok(AgentId { place, number })
    }

    /// Removes an agent and returns its body, which is first told to cancel what it was doing.
    ///
    /// # Errors
    /// If the agent has been removed already.
    pub fn remove(&mut self, id: AgentId) -> Result<B, Error>
    where
        B: Host,
    {
        self.remove_with(id, |agent, body| agent.retire(body))
    }

    /// As [`remove`](World::remove), for a body that is not the host. `retire` should return the
    /// result of [`Agent::retire`].
    ///
    /// # Errors
    /// If the agent has been removed already.
    pub fn remove_with(
        &mut self,
        id: AgentId,
        retire: impl FnOnce(Agent, &mut B) -> Vec<Message>,
    ) -> Result<B, Error> {
        self.agent_mut(id)?;
        let Resident { agent, mut body, .. } =
            self.shards[id.place as usize / SHARD].take(id.place).ok_or(Error::NoSuchAgent)?;
        let record = &mut self.records[id.place as usize];
        self.directory.remove(&std::mem::take(&mut record.name));
        record.alarm.take().map(|alarm| self.alarms.remove(&(alarm, id.place)));
        self.free_places.push(id.place);
        self.deliver(&mut retire(agent, &mut body));
        Ok(body)
    }

    #[inline]
    fn resident(&self, id: AgentId) -> Result<&Resident<B>, Error> {
        let resident =
            self.shards.get(id.place as usize / SHARD).and_then(|shard| shard.get(id.place));
        resident.filter(|resident| resident.number == id.number).ok_or(Error::NoSuchAgent)
    }

    #[inline]
    fn resident_mut(&mut self, id: AgentId) -> Result<&mut Resident<B>, Error> {
        let resident = self
            .shards
            .get_mut(id.place as usize / SHARD)
            .and_then(|shard| shard.get_mut(id.place));
        resident.filter(|resident| resident.number == id.number).ok_or(Error::NoSuchAgent)
    }

    /// An agent, to look at.
    ///
    /// # Errors
    /// If the agent has been removed.
    pub fn agent(&self, id: AgentId) -> Result<&Agent, Error> {
        Ok(&self.resident(id)?.agent)
    }

    /// An agent, to change its facts or report its actions. It gets a turn in the next tick.
    /// To replace it, remove it and spawn another.
    ///
    /// # Errors
    /// If the agent has been removed.
    #[inline]
    pub fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent, Error> {
        self.resident(id)?;
        self.wake(id.place);
        let (ticks, time) = (self.ticks, self.time);
        let agent = &mut self.resident_mut(id)?.agent;
        agent.catch_up(ticks, time);
        Ok(agent)
    }

    /// An agent's body.
    ///
    /// # Errors
    /// If the agent has been removed.
    pub fn body(&self, id: AgentId) -> Result<&B, Error> {
        Ok(&self.resident(id)?.body)
    }

    /// An agent's body, to change. This does not wake the agent.
    ///
    /// # Errors
    /// If the agent has been removed.
    pub fn body_mut(&mut self, id: AgentId) -> Result<&mut B, Error> {
        Ok(&mut self.resident_mut(id)?.body)
    }

    /// The name that an agent was spawned with.
    ///
    /// # Errors
    /// If the agent has been removed.
    pub fn name(&self, id: AgentId) -> Result<&str, Error> {
        self.resident(id).map(|_| self.records[id.place as usize].name.as_str())
    }

    /// The agent of this name, if there is one.
    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.directory
            .get(name)
            .map(|&place| AgentId { place, number: self.records[place as usize].number })
    }

    /// Every agent with its body, in the order in which their messages are delivered.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &Agent, &B)> {
        let residents = (0..self.records.len() as u32)
            .filter_map(|place| Some((place, self.shards[place as usize / SHARD].get(place)?)));
        residents.map(|(place, Resident { agent, body, number })| {
            (AgentId { place, number: *number }, agent, body)
        })
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.directory.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.directory.is_empty()
    }

    /// Sets the clock of every agent for the ticks to come. Until the first call, it counts ticks.
    ///
    /// # Errors
    /// If the time is NaN or infinite.
    pub fn set_time(&mut self, now: f64) -> Result<(), Error> {
        crate::store::Val::finite(now)?;
        self.time = Some(now);
        Ok(())
    }

    /// The host's time, or else the number of ticks so far.
    pub fn time(&self) -> f64 {
        self.time.unwrap_or(self.ticks as f64)
    }

    /// Caps the work of each tick, or lifts the cap.
    pub fn set_frame_limit(&mut self, limit: Option<FrameLimit>) {
        self.limit = limit;
    }

    /// Ticks on this many threads, the caller's included, and not on rayon's global pool.
    /// With one, no thread is started.
    ///
    /// # Errors
    /// If the threads cannot be started.
    pub fn set_threads(&mut self, threads: NonZeroUsize) -> std::io::Result<()> {
        self.threads = threads::Threads::exactly(threads)?;
        Ok(())
    }

    /// A handle through which other threads can send percepts and outcomes.
    pub fn remote(&mut self) -> Remote {
        self.inputs.get_or_insert_default().remote()
    }

    #[inline]
    fn wake(&mut self, place: u32) {
        let shard = place / SHARD as u32;
        if self.shards[shard as usize].wake(place) {
            self.awake.push(shard);
        }
    }

    #[inline]
    fn deliver(&mut self, mail: &mut Vec<Message>) {
        for message in mail.iter() {
            if let Err(error) = self.hand_over(message)
                && let Some(notice) = message.clone().undeliverable(error)
            {
                // If the sender is gone too, there is nobody left to tell.
                let _ = self.hand_over(&notice);
            }
        }
        mail.clear();
    }

    #[inline]
    fn hand_over(&mut self, message: &Message) -> Result<(), Error> {
        let Some(&place) = self.directory.get(&message.to) else { return Err(Error::NoSuchAgent) };
        self.wake(place);
        let Some(resident) = self.shards[place as usize / SHARD].get_mut(place) else {
            return Err(Error::NoSuchAgent);
        };
        resident.agent.receive(message)
    }
}
