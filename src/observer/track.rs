//! The hypotheses about one character in one role, and how an action changes them.
//!
//! A hypothesis is the state of one intention. Those that may have done the last action are in
//! *focus*, and exclude each other. The rest are *paused*. Keeping them apart, and not as every
//! combination of intentions, is what keeps the cost of an action from growing.

use super::automaton::{Automaton, Origin, Seen, StateId};
use super::guess::Stamp;
use super::{Settings, odds};

/// Paused intentions that are told apart. The rest count as having begun unseen.
const PAUSED: usize = 128;

#[derive(Debug, Clone, Copy)]
pub struct Hypothesis {
    pub state: StateId,
    pub weight: f64,
    /// How many of the last actions its plan accounts for in a row.
    pub run: u32,
    /// Whether actions may have been missed since it acted.
    pub gap: bool,
    /// When it was set aside. Those of one moment were rivals, so at most one of them is real.
    cohort: u8,
}

impl Hypothesis {
    pub fn origin(&self) -> Origin {
        Origin { state: Some(self.state), gap: self.gap }
    }
}

#[derive(Debug, Clone)]
pub struct Track {
    pub focus: Vec<Hypothesis>,
    pub paused: Vec<Hypothesis>,
    /// The weight of intentions that began unseen, against 1 for one that begins now.
    unseen: f64,
    /// The moments at which watching began, and of the last action.
    began: Stamp,
    previous: Stamp,
    /// Counts actions, round and round.
    cohort: u8,
    pub is_capped: bool,
}

/// Merges hypotheses that are in the same state, with no search.
#[derive(Debug, Clone, Default)]
pub struct Merger(Vec<u32>);

impl Merger {
    #[inline]
    fn add(&mut self, all: &mut Vec<Hypothesis>, new: Hypothesis) {
        let id = new.state as usize;
        self.0.resize(self.0.len().max(id + 1), 0);
        match all.get_mut(self.0[id] as usize).filter(|old| old.state == new.state) {
            Some(old) => {
                old.cohort = if new.weight > old.weight { new.cohort } else { old.cohort };
                old.weight += new.weight;
                (old.run, old.gap) = (old.run.max(new.run), old.gap || new.gap);
            }
            None => {
                self.0[id] = all.len() as u32;
                all.push(new);
            }
        }
    }
}

/// Keeps the `most` likeliest, and says whether there were more.
fn keep_best(all: &mut Vec<Hypothesis>, most: usize) -> bool {
    let is_over = all.len() > most;
    if is_over {
        all.select_nth_unstable_by(most, |a, b| b.weight.total_cmp(&a.weight));
        all.truncate(most);
    }
    is_over
}

impl Track {
    pub fn new(now: Stamp) -> Self {
        let (focus, paused) = (Vec::new(), Vec::new());
        Track { focus, paused, unseen: 0.0, began: now, previous: now, cohort: 0, is_capped: false }
    }

    /// Says whether that is news.
    pub fn note_gap(&mut self) -> bool {
        self.focus.iter_mut().chain(&mut self.paused).for_each(|one| one.gap = true);
        std::mem::replace(&mut self.unseen, odds::BEGAN_UNSEEN[0]) != self.unseen
    }

    pub fn has_gap(&self) -> bool {
        self.unseen > 0.0
    }

    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut StateId> {
        self.focus.iter_mut().chain(&mut self.paused).map(|one| &mut one.state)
    }

    /// Makes the moves of every hypothesis, or of the likeliest if that is too much work.
    pub fn prepare(&mut self, automaton: &mut Automaton, settings: &Settings) {
        let budget = settings.budget(automaton.program().steps.len());
        for gap in [false, true].into_iter().take(1 + usize::from(self.unseen > 0.0)) {
            automaton.budget = budget;
            let moves = automaton.moves(Origin { state: None, gap });
            self.is_capped |= moves.is_none_or(|moves| moves.is_cut_short);
        }
        automaton.budget = budget;
        for all in [&mut self.focus, &mut self.paused] {
            if all.iter().all(|one| automaton.has_moves(one.origin())) {
                continue;
            }
            all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            for one in all {
                self.is_capped |= automaton.moves(one.origin()).is_none();
            }
        }
    }

    /// Where the next action may come from, beside the intention in focus, and how likely each is.
    pub fn others(&self, automaton: &Automaton) -> impl Iterator<Item = (Origin, f64)> {
        let ends = |one: &Hypothesis| {
            one.weight * automaton.known_moves(one.origin()).map_or(1.0, |moves| moves.ends)
        };
        let is_free = if self.focus.is_empty() { 1.0 } else { self.focus.iter().map(ends).sum() };
        let all = 1.0 + self.unseen + self.paused.iter().map(|one| one.weight).sum::<f64>();
        let unit = (is_free + odds::SWITCH) / all;
        let new =
            [(false, 1.0), (true, self.unseen)].into_iter().filter(|&(_, weight)| weight > 0.0);
        (self.paused.iter().map(|one| (one.origin(), one.weight)))
            .chain(new.map(|(gap, weight)| (Origin { state: None, gap }, weight)))
            .map(move |(origin, weight)| (origin, weight * unit))
    }

    /// The track after an action, and how likely that action was. `None` if nothing explains it.
    pub fn after(
        &self,
        (automaton, merger): (&mut Automaton, &mut Merger),
        seen: &Seen,
        settings: &Settings,
        trusts_knowledge: bool,
    ) -> Option<(Track, f64)> {
        let (mut focus, mut is_capped) = (Vec::with_capacity(self.focus.len()), self.is_capped);
        let others: Vec<_> = self.others(automaton).collect();
        let cohort = self.cohort.wrapping_add(1);
        let mut follow = |origin: Origin, weight: f64, run: u32| {
            let Some(moves) = automaton.known_moves(origin) else { return 0.0 };
            is_capped |= moves.is_cut_short;
            let Some(moves) = moves.candidates(seen).next().map(|_| moves.clone()) else {
                return 0.0;
            };
            // Knowledge rules a path out only if it has stood since the path's tests were made.
            let since = if origin.gap || automaton.can_wait() { self.began } else { self.previous };
            let stands = |doubt, since| trusts_knowledge && doubt <= since;
            let mut total = 0.0;
            for one in moves.candidates(seen) {
                if stands(one.way.doubt, since) || settings.orderly && !one.way.is_scripted {
                    continue;
                }
                let found = automaton.take(one, seen);
                let Some(found) = found.filter(|it| !stands(it.doubt, self.began)) else {
                    continue;
                };
                let weight = (weight * one.way.weight * found.weight).max(odds::LEAST);
                let run = if one.way.is_scripted { run.saturating_add(1) } else { 1 };
                merger.add(
                    &mut focus,
                    Hypothesis { state: found.after, weight, run, gap: false, cohort },
                );
                total += weight;
            }
            total
        };
        let went_on: f64 = self.focus.iter().map(|it| follow(it.origin(), it.weight, it.run)).sum();
        let resumed: Vec<_> =
            others.iter().map(|&(from, weight)| follow(from, weight, 0)).collect();
        let switched: f64 = resumed.iter().sum();
        let likelihood = Some(went_on + switched).filter(|_| !focus.is_empty())?;
        focus.iter_mut().for_each(|one| one.weight /= likelihood);
        is_capped |= keep_best(&mut focus, settings.hypotheses.max(1));

        let mut paused = Vec::new();
        if !settings.orderly {
            let mut keep = |one: &Hypothesis, share: f64| {
                let weight = (one.weight * share).max(odds::LEAST);
                merger.add(&mut paused, Hypothesis { weight, run: 0, ..*one });
            };
            let mut taken_up = [0.0; 1 << u8::BITS];
            for (one, resumed) in self.paused.iter().zip(resumed) {
                taken_up[usize::from(one.cohort)] += resumed / likelihood;
            }
            for one in &self.paused {
                keep(one, odds::STILL_PAUSED * (1.0 - taken_up[usize::from(one.cohort)]));
            }
            let set_aside = odds::SWITCH * switched / others.iter().map(|it| it.1).sum::<f64>();
            for one in self.focus.iter().filter(|_| switched > 0.0) {
                let moves = automaton.known_moves(one.origin());
                if let Some(moves) = moves.filter(|moves| !moves.all.is_empty()) {
                    keep(one, (1.0 - moves.ends) * set_aside / likelihood);
                }
            }
        }
        let has_lost_some = keep_best(&mut paused, PAUSED) || is_capped || self.unseen > 0.0;
        let unseen = match has_lost_some && !settings.orderly {
            true => (self.unseen * odds::SWITCH).max(odds::BEGAN_UNSEEN[1]),
            false => 0.0,
        };
        let (began, previous) = (self.began, automaton.now());
        Some((Track { focus, paused, unseen, began, previous, cohort, is_capped }, likelihood))
    }
}
