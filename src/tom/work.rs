//! Counts what a search does, so that it can be spread over ticks and still repeat exactly.

use super::Error;

/// A unit is about one look at one atom or test.
#[derive(Debug, Clone, Copy)]
pub struct Work {
    /// Below zero if the last step overdrew it.
    balance: i64,
    spent: u64,
    limit: u64,
}

impl Work {
    pub fn new(limit: u64) -> Self {
        Work { balance: 0, spent: 0, limit }
    }

    /// All of the limit, at once.
    pub fn unhurried(limit: u64) -> Self {
        let mut work = Work::new(limit);
        work.grant(u64::MAX);
        work
    }

    /// A debt is paid off first, and what was left of the last grant is not saved up.
    pub fn grant(&mut self, budget: u64) {
        self.balance = self.balance.min(0).saturating_add_unsigned(budget);
    }

    pub fn charge(&mut self, units: u64) {
        self.balance = self.balance.saturating_sub_unsigned(units);
        self.spent = self.spent.saturating_add(units);
    }

    pub fn may_go_on(&self) -> Result<bool, Error> {
        if self.spent >= self.limit {
            Err(Error::TooHard(self.limit))
        } else {
            Ok(self.balance > 0)
        }
    }

    /// How many conflicts a solver may meet in its next call on a problem of this size.
    pub fn conflicts(&self, size: u64) -> u64 {
        // With fewer, a solver would spend its time on starting again.
        const FEWEST: u64 = 16;
        let left = self.limit.saturating_sub(self.spent).min(self.balance.max(0) as u64);
        (left / Work::of_conflict(size)).max(FEWEST)
    }

    pub fn of_conflict(size: u64) -> u64 {
        1000 + size / 16
    }
}
