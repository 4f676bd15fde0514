//! Counts of what a player has done.

use std::iter::Sum;

use serde::{Serialize, Serializer};

/// In the order of `Actions::NAMES`, after the total of passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    DirectPass = 1,
    LongPass,
    Shoot,
    Clear,
    KickTo,
    Dribble,
    TacticalTackle,
    AggressiveTackle,
    Catch,
    Intercept,
    Receive,
    Mark,
    RunFree,
    SearchBall,
    Rest,
}

/// How often players have done each thing. It serialises as a map, and sums over players.
///
/// A kick, tackle or catch counts when its command is sent, whatever comes of it. From `intercept`
/// on, a stretch of cycles that is spent on one action counts once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Actions([u32; Actions::NAMES.len()]);

impl Actions {
    /// What is counted. `pass` is `direct_pass` and `long_pass` together.
    pub const NAMES: [&str; 16] = [
        "pass",
        "direct_pass",
        "long_pass",
        "shoot",
        "clear",
        "kick_to",
        "dribble",
        "tactical_tackle",
        "aggressive_tackle",
        "catch",
        "intercept",
        "receive",
        "mark",
        "run_free",
        "search_ball",
        "rest",
    ];

    /// The count for one of [`NAMES`](Actions::NAMES).
    pub fn get(&self, name: &str) -> Option<u32> {
        self.iter().find(|&(own, _)| own == name).map(|(_, count)| count)
    }

    /// Each name with its count.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u32)> {
        Actions::NAMES.into_iter().zip(self.0)
    }

    /// `last` is what the cycle before counted as.
    pub(super) fn count(&mut self, deed: Deed, last: Option<Deed>) {
        let goes_on = deed as usize >= Deed::Intercept as usize && last == Some(deed);
        self.0[deed as usize] += u32::from(!goes_on);
        self.0[0] += u32::from(matches!(deed, Deed::DirectPass | Deed::LongPass));
    }
}

impl<'a> Sum<&'a Actions> for Actions {
    fn sum<I: Iterator<Item = &'a Actions>>(each: I) -> Actions {
        each.fold(Actions::default(), |total, one| {
            Actions(std::array::from_fn(|at| total.0[at] + one.0[at]))
        })
    }
}

impl Serialize for Actions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
