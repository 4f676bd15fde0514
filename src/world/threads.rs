//! Shares one tick's shards among threads.
//!
//! The calling thread works too, and does not sleep while the others finish. A tick can be over in
//! less time than it takes to wake a thread twice.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::shard::Shard;

/// With fewer turns than this, waking other threads costs more than it saves.
const WORTH_THREADS: usize = 256;
/// About as long as a sleep and a wake would take.
const MOST_SPINS: usize = 2_000;

pub enum Threads {
    One,
    All,
    /// The threads that help the calling one.
    Own(rayon::ThreadPool),
}

/// Shards that nobody has taken yet.
struct Share<'a, B> {
    shards: &'a mut [Shard<B>],
    /// The number of the first of `shards`.
    first: u32,
    /// The numbers of those to tick, sorted.
    awake: &'a [u32],
}

impl<'a, B> Share<'a, B> {
    #[inline]
    fn run(self, work: &impl Fn(u32, &mut Shard<B>)) {
        self.awake
            .iter()
            .for_each(|&number| work(number, &mut self.shards[(number - self.first) as usize]));
    }

    /// Takes a part that shrinks with what is left, so that the threads end together. Taking from
    /// opposite ends keeps most agents on the same core from one tick to the next.
    fn take(&mut self, threads: usize, from_back: bool) -> Option<Share<'a, B>> {
        let count = self.awake.len().div_ceil(2 * threads);
        let (lower, upper) =
            self.awake.split_at(if from_back { self.awake.len() - count } else { count });
        let boundary =
            upper.first().map_or(self.shards.len(), |&number| (number - self.first) as usize);
        let (below, above) = std::mem::take(&mut self.shards).split_at_mut(boundary);
        let front = Share { shards: below, first: self.first, awake: lower };
        let back = Share { shards: above, first: self.first + boundary as u32, awake: upper };
        let taken;
        (taken, *self) = if from_back { (back, front) } else { (front, back) };
        (count > 0).then_some(taken)
    }
}

impl Threads {
    pub fn exactly(count: NonZeroUsize) -> std::io::Result<Threads> {
        let pool = |helpers| rayon::ThreadPoolBuilder::new().num_threads(helpers).build();
        match count.get() - 1 {
            0 => Ok(Threads::One),
            helpers => pool(helpers).map(Threads::Own).map_err(std::io::Error::other),
        }
    }

    /// Calls `work` on each shard that is listed in `awake`, which is sorted.
    #[inline]
    pub fn each<B: Send>(
        &self,
        shards: &mut [Shard<B>],
        awake: &[u32],
        turns: usize,
        work: impl Fn(u32, &mut Shard<B>) + Sync,
    ) {
        let all = Share { shards, first: 0, awake };
        if turns < WORTH_THREADS || matches!(self, Threads::One) {
            all.run(&work)
        } else {
            self.share_out(all, &work)
        }
    }

    #[inline(never)]
    fn share_out<B: Send>(&self, all: Share<'_, B>, work: &(impl Fn(u32, &mut Shard<B>) + Sync)) {
        let pool = if let Threads::Own(pool) = self { Some(pool) } else { None };
        let threads = pool
            .map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads() + 1)
            .min(all.awake.len());
        let (left, helping) = (Mutex::new(all), AtomicUsize::new(threads - 1));
        let take = |from_back| {
            left.lock().unwrap_or_else(PoisonError::into_inner).take(threads, from_back)
        };
        let drain =
            |from_back| std::iter::from_fn(|| take(from_back)).for_each(|share| share.run(work));
        let help = || {
            drain(true);
            helping.fetch_sub(1, Ordering::Relaxed);
        };
        match pool {
            Some(pool) => {
                pool.in_place_scope(|scope| lead(scope, threads, &help, || drain(false), &helping))
            }
            None => rayon::in_place_scope(|scope| {
                lead(scope, threads, &help, || drain(false), &helping)
            }),
        }
    }
}

fn lead<'s>(
    scope: &rayon::Scope<'s>,
    threads: usize,
    help: &'s (impl Fn() + Sync),
    own_work: impl FnOnce(),
    helping: &AtomicUsize,
) {
    (1..threads).for_each(|_| scope.spawn(|_| help()));
    own_work();
    (0..MOST_SPINS)
        .take_while(|_| helping.load(Ordering::Relaxed) > 0)
        .for_each(|_| std::hint::spin_loop());
}
