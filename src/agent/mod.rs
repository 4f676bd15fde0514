//! The interpreter. [`Agent`] is all that a host sees of it.

mod actions;
mod adopt;
mod change;
mod crowd;
mod faults;
mod inspect;
mod intention;
mod machine;
mod mind;
mod parallel;
mod percepts;
mod post;
mod review;
mod roots;
mod sprint;
mod stack;
mod steps;

use std::fmt;

use rand::SeedableRng;
use smol_str::SmolStr;

use crate::handle::{AsFact, Form};
use crate::store::{Content, Intern, Key};
use crate::syntax::parse_template;
use crate::{ActionId, Error, Fact, Host, Library, Message, Outcome, PlanEnd};
use change::Cause;
#[cfg(feature = "world")]
pub(crate) use crowd::Time;
pub use inspect::{IntentionView, PlanView};
use intention::Root;
use machine::Machine;
use mind::{Flags, Mind};
pub(crate) use sprint::QuickStep;

/// One character's beliefs, goals and intentions. It can be moved between threads.
///
/// Each frame the host changes facts, reports finished actions, and calls [`tick`](Agent::tick).
/// To get rid of an agent that may be acting, call [`retire`](Agent::retire): dropping it cannot
/// reach the host.
#[derive(Clone)]
pub struct Agent {
    mind: Mind,
    library: Library,
}

impl Agent {
    /// An agent with the library's level facts, and the facts and goals of its `INITIALLY` lines.
    pub fn new(library: &Library) -> Self {
        let mut mind = Mind::default();
        // A library whose first facts pass a limit does not load.
        let _ = mind.add_first_facts(&library.0);
        Agent { mind, library: library.clone() }
    }

    /// Whether a new agent can hold all of a library's first facts.
    pub(crate) fn try_first_facts(library: &Library) -> Result<(), crate::Exceeded> {
        Mind::default().add_first_facts(&library.0)
    }

    /// The library that it was made from.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Adds a fact, or a standing goal. Nothing happens if it is there already.
    ///
    /// # Errors
    /// If it is not a fact that can be stored, or the agent is at one of its limits.
    #[inline]
    pub fn believe(&mut self, fact: impl AsFact) -> Result<(), Error> {
        let library = &*self.library.0;
        self.mind.tidy();
        self.mind.with_row(library, fact.form(), |mind, relation, row| {
            mind.add(library, relation, row, Cause::default())
        })
    }

    /// Removes a fact or a standing goal, if it is there. In text, an argument `$_` matches anything.
    ///
    /// # Errors
    /// As for [`believe`](Agent::believe).
    #[inline]
    pub fn forget(&mut self, fact: impl AsFact) -> Result<(), Error> {
        let (library, cause) = (&*self.library.0, Cause::default());
        self.mind.tidy();
        match fact.form() {
            Form::Text(text) => self.mind.remove_matching(library, &parse_template(text)?, cause),
            form => self.mind.with_row(library, form, |mind, relation, row| {
                mind.remove(library, relation, row, cause)
            }),
        }
    }

    /// Replaces the last percept set with this one: removes the facts that are no longer in it,
    /// then adds those that are not believed. Other facts stay.
    ///
    /// # Errors
    /// If one is not a fact that can be stored, nothing changes. If the agent meets one of its
    /// limits, the changes before that one stay.
    pub fn perceive(&mut self, facts: impl IntoIterator<Item = impl AsFact>) -> Result<(), Error> {
        self.mind.perceive(&self.library.0, facts.into_iter())
    }

    /// Reports the outcome of a running action. The plan takes it up in the next tick.
    ///
    /// Returns `false`, and does nothing, if the action has already ended or was cancelled.
    #[inline]
    pub fn finish(&mut self, action: ActionId, outcome: Outcome) -> bool {
        self.mind.finish(&self.library.0, action, outcome)
    }

    /// Runs the plans until each waits for something or has spent its budget.
    #[inline]
    pub fn tick(&mut self, host: &mut impl Host) {
        self.tick_within(u32::MAX, host);
    }

    /// As [`tick`](Agent::tick), but stops after `steps` steps and goes on from there next time.
    #[inline]
    pub fn tick_within(&mut self, steps: u32, host: &mut impl Host) {
        Machine::tick(&self.library.0, &mut self.mind, host, steps);
    }

    /// Ends the agent. Cancels its actions and runs the `ON DROP` blocks of its plans, oldest
    /// intention first. Returns its last messages, with a refusal for each agent that waits on it.
    pub fn retire(mut self, host: &mut impl Host) -> Vec<Message> {
        let mind = &self.mind;
        let mut running: Vec<_> =
            mind.ids().filter(|&id| mind[id].has_plan() && mind[id].root != Root::Branch).collect();
        running.sort_unstable_by_key(|&id| mind[id].age);
        let mut machine = Machine::new(&self.library.0, &mut self.mind, host, u32::MAX);
        running.into_iter().for_each(|id| machine.abandon(id, PlanEnd::Dropped));
        machine.report();
        self.mind.refuse_waiting_askers();
        std::mem::take(&mut self.mind.extras().outbox)
    }

    /// Sets the clock that `SLEEP`, `WITHIN` and `now()` go by, in any unit. Until the first call,
    /// the clock counts ticks.
    ///
    /// # Errors
    /// If the time is NaN or infinite.
    #[inline]
    pub fn set_time(&mut self, now: f64) -> Result<(), Error> {
        crate::store::Val::finite(now)?;
        if self.library.0.program.uses_clock {
            self.mind.reasoning.workspace().time = Some(now);
        }
        Ok(())
    }

    /// Brings the agent up to its world's tick, however many it has slept through.
    #[cfg(feature = "world")]
    #[inline]
    pub(crate) fn catch_up(&mut self, ticks_done: u64, time: Option<f64>) {
        self.mind.tick = ticks_done;
        time.map(|now| self.set_time(now));
    }

    /// Seeds `random` and `RANDOM`. Agents start with the same seed, so give each its own.
    pub fn set_seed(&mut self, seed: u64) {
        self.mind.reasoning.dice = SeedableRng::seed_from_u64(seed);
    }

    /// Turns on or off the events for [`Host::trace`]. The agent behaves the same either way.
    pub fn set_tracing(&mut self, on: bool) {
        self.mind.flags.set(Flags::TRACING, on);
    }

    /// Whether a tick would do nothing, until the host changes something or
    /// [`next_deadline`](Agent::next_deadline) comes.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.mind.is_idle()
    }

    /// A time no later than the first at which a `SLEEP` or `WITHIN` runs out.
    #[inline]
    pub fn next_deadline(&self) -> Option<f64> {
        self.mind.next_deadline()
    }

    /// Whether this fact or goal is stored. For patterns and rules, see [`query`](Agent::query).
    ///
    /// # Errors
    /// If it is not a fact that can be stored.
    pub fn believes(&self, fact: impl AsFact) -> Result<bool, Error> {
        let (program, level) = (&*self.library.0.program, &self.library.0.level);
        let contains = |relation, row: &[_]| {
            self.mind.beliefs.contains(level, &program.relation(relation).shape, row)
        };
        if let Some(handle) = self.mind.usable_as_it_is(program, &fact.form()) {
            return Ok(contains(handle.relation, &handle.parts));
        }
        let mut values = self.mind.values(program);
        let (relation, row) = program.resolve(fact.form(), &mut values)?.into_row(&mut values)?;
        Ok(contains(relation, &row))
    }

    /// The facts that match text such as `"Owns ann $_"`, oldest first, derived ones included.
    /// `host` answers any predicates and functions; pass `&mut ()` if there are none.
    ///
    /// # Errors
    /// If the text is no such pattern, or a rule cannot be worked out.
    pub fn query(&mut self, pattern: &str, host: &mut impl Host) -> Result<Vec<Fact>, Error> {
        self.mind.tidy();
        Machine::new(&self.library.0, &mut self.mind, host, 0)
            .facts_matching(&parse_template(pattern)?, usize::MAX)
    }

    /// Every stored fact and standing goal, the level's included. Those of one name come oldest first.
    pub fn facts(&self) -> Vec<Fact> {
        let (program, level) = (&*self.library.0.program, &self.library.0.level);
        let facts_of = |relation: &crate::program::Relation| {
            let id = relation.shape.id;
            self.mind
                .beliefs
                .rows(level, &relation.shape, Key::ANY)
                .map(move |row| program.export(id, row, self.mind.values(program)))
        };
        program.relations.iter().flat_map(facts_of).collect()
    }

    /// What it is doing, oldest intention first.
    pub fn intentions(&self) -> Vec<IntentionView> {
        let running = self.mind.ids().filter(|&id| self.mind[id].has_plan());
        let mut views: Vec<_> =
            running.map(|id| self.mind.view(&self.library.0.program, id)).collect();
        views.sort_unstable_by_key(|view| view.id);
        views
    }

    /// Gives the agent the name that it sends messages under. A `World` does this for its agents.
    ///
    /// `number` must differ from that of any earlier agent of this name, whose late replies are
    /// then ignored.
    ///
    /// # Errors
    /// If the name is too long for a word.
    pub fn set_name(&mut self, name: impl Into<SmolStr>, number: u64) -> Result<(), Error> {
        let (program, name) = (&*self.library.0.program, name.into());
        if program.uses_own_name {
            let word = self.mind.values_mut(program).intern(Content::Word(&name))?;
            self.mind.reasoning.workspace().name = Some(word);
        }
        if program.sends_messages {
            self.mind.extras().address = Some((name, number));
        }
        Ok(())
    }

    /// Moves the messages that the agent has sent to the end of `mail`, in order.
    #[inline]
    pub fn send_into(&mut self, mail: &mut Vec<Message>) {
        if let Some(extras) = self.mind.extras.as_mut().filter(|extras| !extras.outbox.is_empty()) {
            if mail.is_empty() {
                std::mem::swap(mail, &mut extras.outbox)
            } else {
                mail.append(&mut extras.outbox)
            }
        }
    }

    /// Hands the agent a message, which its plans see in the next tick.
    ///
    /// # Errors
    /// If the agent cannot take it. Send [`Message::undeliverable`] back then.
    #[inline]
    pub fn receive(&mut self, message: &Message) -> Result<(), Error> {
        self.mind.receive(&self.library.0, message)
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts: Vec<_> = self.facts().iter().map(Fact::to_string).collect();
        f.debug_struct("Agent")
            .field("facts", &facts)
            .field("intentions", &self.intentions())
            .finish()
    }
}
