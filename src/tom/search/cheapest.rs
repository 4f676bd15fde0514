//! The cheapest set of levers that meets a growing list of demands.
//!
//! It wishes to pull no lever. Each time that some wishes cannot all be granted, it pays for one and
//! rewrites the rest so that any one of them may fail (MaxSAT resolution). When all wishes can be
//! granted, the sets that grant them are exactly the cheapest.

use std::collections::BTreeMap;

use crate::tom::signed::Signed;
use crate::tom::solver::sat::{Lit, Sat};
use crate::tom::work::Work;

/// Pull one of `pull`, or else leave one of `leave` alone.
#[derive(Default)]
pub struct Demand {
    pub pull: Vec<Signed>,
    pub leave: Vec<Signed>,
}

pub enum Proposal {
    /// In rising order.
    Levers(Vec<Signed>),
    NoneLeft,
    NotYet,
}

/// A variable for each lever that a demand has named.
#[derive(Default)]
struct Levers {
    sat: Sat,
    pulled: BTreeMap<Signed, Lit>,
}

impl Levers {
    fn pulled(&mut self, lever: Signed) -> Lit {
        if let Some(&known) = self.pulled.get(&lever) {
            return known;
        }
        let pulled = self.sat.fresh();
        self.pulled.insert(lever, pulled);
        self.pulled.get(&!lever).inspect(|&&opposite| self.sat.require([!pulled, !opposite]));
        pulled
    }

    fn demand(&mut self, demand: &Demand, unless: Option<Lit>) {
        let signed =
            demand.pull.iter().map(|l| (l, false)).chain(demand.leave.iter().map(|l| (l, true)));
        let clause: Vec<_> = signed.map(|(&lever, left)| self.pulled(lever) ^ left).collect();
        self.sat.require(clause.into_iter().chain(unless));
    }

    fn in_model(&self) -> Vec<Signed> {
        self.pulled.iter().filter(|(_, pulled)| self.sat.holds(**pulled)).map(|(l, _)| *l).collect()
    }
}

#[derive(Default)]
pub struct Cheapest {
    levers: Levers,
    wishes: Vec<(Lit, u64)>,
    /// Lighter wishes wait, since mixing them in would split the heavy ones into crumbs.
    lightest_heeded: u64,
    /// A cheapest set, until the next demand.
    best: Option<Vec<Signed>>,
    /// Up to this lever, `best` agrees with the first of all the cheapest sets.
    decided: Option<Signed>,
}

impl Cheapest {
    /// Weights are above zero.
    pub fn demand(&mut self, demand: &Demand, weight: impl Fn(Signed) -> u64) {
        for &lever in &demand.pull {
            if !self.levers.pulled.contains_key(&lever) {
                self.wishes.push((!self.levers.pulled(lever), weight(lever)));
            }
        }
        self.levers.demand(demand, None);
        (self.best, self.decided, self.lightest_heeded) = (None, None, u64::MAX);
        self.heed_more();
    }

    fn heed_more(&mut self) -> bool {
        let waiting =
            self.wishes.iter().map(|wish| wish.1).filter(|&w| w < self.lightest_heeded).max();
        waiting.inspect(|heaviest| self.lightest_heeded = heaviest.div_ceil(2)).is_some()
    }

    /// One call of the solver towards any cheapest set.
    pub fn any(&mut self, work: &mut Work) -> Proposal {
        if let Some(best) = &self.best {
            return Proposal::Levers(best.clone());
        }
        let heeded: Vec<_> = (0..self.wishes.len())
            .filter(|&at| self.wishes[at].1 >= self.lightest_heeded)
            .collect();
        let assumed: Vec<_> = heeded.iter().map(|&at| self.wishes[at].0).collect();
        match self.levers.sat.solve(&assumed, work) {
            Some(true) if !self.heed_more() => self.best = Some(self.levers.in_model()),
            Some(false) => {
                let is_to_blame = |at: &usize| self.levers.sat.is_to_blame(self.wishes[*at].0);
                let core: Vec<_> = heeded.into_iter().filter(is_to_blame).collect();
                if core.is_empty() {
                    return Proposal::NoneLeft;
                }
                self.give_up_one(&core);
            }
            _ => {}
        }
        Proposal::NotYet
    }

    /// One call of the solver towards the cheapest set that has the earliest levers.
    pub fn first(&mut self, work: &mut Work) -> Proposal {
        let Some(best) = &self.best else { return self.any(work) };
        let is_open =
            |lever: &&Signed| Some(**lever) > self.decided && best.binary_search(lever).is_err();
        // Another cheapest set cannot hold all of this one and more.
        let next =
            self.levers.pulled.keys().find(is_open).filter(|lever| best.last() > Some(lever));
        let Some(&next) = next else { return Proposal::Levers(best.clone()) };
        let kept = best.iter().filter(|&&lever| lever < next).chain([&next]);
        let assumed: Vec<_> = kept
            .map(|lever| self.levers.pulled[lever])
            .chain(self.wishes.iter().map(|wish| wish.0))
            .collect();
        if let Some(is_as_cheap) = self.levers.sat.solve(&assumed, work) {
            self.decided = Some(next);
            if is_as_cheap {
                self.best = Some(self.levers.in_model());
            }
        }
        Proposal::NotYet
    }

    /// The first wish of `core` to fail is paid for. Each later failure breaks a new wish.
    fn give_up_one(&mut self, core: &[usize]) {
        let price = core.iter().map(|&at| self.wishes[at].1).min().unwrap_or(0);
        let sat = &mut self.levers.sat;
        sat.require(core.iter().map(|&at| !self.wishes[at].0));
        let mut all_before = None;
        for &at in core {
            let wish = self.wishes[at].0;
            self.wishes[at].1 -= price;
            all_before = Some(all_before.map_or(wish, |all_before| {
                let (not_a_second, all) = (sat.fresh(), sat.fresh());
                sat.require([!not_a_second, wish, all_before]);
                self.wishes.push((not_a_second, price));
                sat.require([!all, all_before]);
                sat.require([!all, wish]);
                all
            }));
        }
        self.wishes.retain(|wish| wish.1 > 0);
    }
}

/// Of demands that cannot all be met, marks some that are enough to show it.
pub fn conflicting<'a>(demands: impl Iterator<Item = &'a Demand>, work: &mut Work) -> Vec<bool> {
    let mut levers = Levers::default();
    let mut heed = |demand| {
        let heeded = levers.sat.fresh();
        levers.demand(demand, Some(!heeded));
        heeded
    };
    let heeded: Vec<_> = demands.map(&mut heed).collect();
    let is_known = levers.sat.solve(&heeded, work) == Some(false);
    heeded.iter().map(|&heeded| !is_known || levers.sat.is_to_blame(heeded)).collect()
}
