//! A world's tick: who is due, on which threads they run, and who sleeps until when.

use std::num::{NonZeroU32, NonZeroUsize};

use super::shard::{Moment, SHARD, Turn};
use super::{AgentId, World};
use crate::agent::Time;
use crate::{Error, Host};

/// A cap on one tick's work: at most `agents × steps` steps. Agents that miss a tick are first in
/// line for the next, so none starves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameLimit {
    /// How many agents get a turn.
    pub agents: NonZeroUsize,
    /// How many steps each may take in it.
    pub steps: NonZeroU32,
}

/// What a world's tick did.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TickReport {
    /// How many agents had a turn.
    pub turns: usize,
    /// How many were due, and must wait because of the [`FrameLimit`].
    pub deferred: usize,
    /// What came through a [`Remote`](super::Remote) and could not be applied.
    pub refused: Vec<(AgentId, Error)>,
}

impl<B: Send> World<B> {
    /// Ticks each agent that has something to do, with its body as the host, and then delivers
    /// what they sent.
    pub fn tick(&mut self) -> TickReport
    where
        B: Host,
    {
        self.tick_with(|turn| turn.tick())
    }

    /// As [`tick`](World::tick), but `turn` ticks each of them. It can build a host that borrows the game.
    pub fn tick_with(&mut self, turn: impl Fn(Turn<'_, B>) + Sync) -> TickReport {
        let refused = if self.inputs.is_some() { self.apply_inputs() } else { Vec::new() };
        self.ticks += 1;
        let steps = self.limit.map_or(u32::MAX, |limit| limit.steps.get());
        let moment = Moment { ticks_done: self.ticks - 1, time: self.time, steps };
        if !self.alarms.is_empty() {
            self.ring_alarms(Time::of(self.time()));
        }
        self.awake.sort_unstable();
        let (turns, deferred) = self.share_out_turns();
        self.threads.each(&mut self.shards, &self.awake, turns, |number, shard| {
            shard.take_turns(number, moment, &turn)
        });
        self.collect_results();
        TickReport { turns, deferred, refused }
    }

    /// As [`tick_with`](World::tick_with), but every agent has a turn, even an idle one, as far as
    /// the [`FrameLimit`] allows. Sensing and thinking then share one pass, on all cores.
    pub fn tick_all_with(&mut self, turn: impl Fn(Turn<'_, B>) + Sync) -> TickReport {
        self.awake.clear();
        for (number, shard) in (0..).zip(&mut self.shards) {
            (shard.awake, shard.is_listed) = (shard.present, true);
            self.awake.push(number);
        }
        self.tick_with(turn)
    }
}

impl<B> World<B> {
    fn ring_alarms(&mut self, now: Time) {
        while let Some(&(_, place)) = self.alarms.first().filter(|&&(time, _)| time <= now) {
            self.alarms.pop_first();
            self.records[place as usize].alarm = None;
            self.wake(place);
        }
    }

    /// Marks who is due, and returns how many are and how many must wait.
    #[inline]
    fn share_out_turns(&mut self) -> (usize, usize) {
        let mut wanting = 0;
        for &number in &self.awake {
            let shard = &mut self.shards[number as usize];
            shard.due = shard.awake;
            wanting += shard.awake.count_ones() as usize;
        }
        match self.limit.map(|limit| limit.agents.get()).filter(|&allowed| allowed < wanting) {
            Some(allowed) => {
                self.ration_turns(allowed);
                (allowed, wanting - allowed)
            }
            None => (wanting, 0),
        }
    }

    /// Goes round the places, on from where the last limited tick stopped.
    fn ration_turns(&mut self, allowed: usize) {
        let World { shards, awake, next_in_line, .. } = self;
        let places_in = |&number: &u32| {
            let awake = shards[number as usize].awake;
            (0..SHARD as u32)
                .filter(move |at| awake >> at & 1 != 0)
                .map(move |at| number * SHARD as u32 + at)
        };
        let first_shard = awake.partition_point(|&number| number < *next_in_line / SHARD as u32);
        let later =
            awake[first_shard..].iter().flat_map(places_in).filter(|place| place >= next_in_line);
        let chosen: Vec<_> = later.chain(awake.iter().flat_map(places_in)).take(allowed).collect();
        awake.iter().for_each(|&number| shards[number as usize].due = 0);
        for place in chosen {
            shards[place as usize / SHARD].due |= 1 << (place as usize % SHARD);
            *next_in_line = place + 1;
        }
    }

    #[inline]
    fn collect_results(&mut self) {
        // Delivery adds to the list, but those shards have had no turn.
        for at in 0..self.awake.len() {
            let number = self.awake[at] as usize;
            while let Some((place, deadline)) = self.shards[number].deadlines.pop() {
                self.set_alarm(place, Time::of(deadline));
            }
            if !self.shards[number].mail.is_empty() {
                let mut mail = std::mem::take(&mut self.shards[number].mail);
                self.deliver(&mut mail);
                self.shards[number].mail = mail;
            }
        }
        self.awake.retain(|&number| {
            let shard = &mut self.shards[number as usize];
            shard.is_listed = shard.awake != 0;
            shard.is_listed
        });
    }

    fn set_alarm(&mut self, place: u32, time: Time) {
        let earlier = self.records[place as usize].alarm.replace(time);
        if earlier != Some(time) {
            earlier.map(|earlier| self.alarms.remove(&(earlier, place)));
            self.alarms.insert((time, place));
        }
    }
}
