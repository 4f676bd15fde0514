//! Finds the instance to run: the first untried one, the most useful, or the host's pick.
//!
//! Tried instances are a flat list of entries, sorted by plan. An entry is the plan's id and then
//! the values of its identifying variables.

use super::{Solved, Solver, Stuck};
use crate::choice::{Candidate, Choice};
use crate::limits;
use crate::program::{Plan, PlanId, PlanIndex, Program, TriggerId, relation_of};
use crate::store::{Val, Values};

/// A host is shown at most this many instances, the first in plan order.
const MOST_CHOICES: usize = 10_000;

/// What a goal has tried. A plan gets a run of tries in each lap, and a later lap comes only when
/// an earlier one has nothing left. So ever-changing bindings keep no plan from its turn.
#[derive(Clone, Copy)]
pub struct Tried<'a> {
    pub entries: &'a [Val],
    pub lap: usize,
    pub last: PlanId,
}

/// Plans in the order in which they are tried.
type Plans<'p> = &'p mut dyn Iterator<Item = PlanId>;
type Shortlist = smallvec::SmallVec<[PlanId; 16]>;

fn merged<'p>(mut first: &'p [PlanId], mut second: &'p [PlanId]) -> impl Iterator<Item = PlanId> {
    std::iter::from_fn(move || {
        let takes_first =
            first.first().is_some_and(|next| second.first().is_none_or(|other| next < other));
        if takes_first { first.split_off_first() } else { second.split_off_first() }.copied()
    })
}

/// Where the entries of `plan` start, or would.
pub fn tried_position(program: &Program, tried: &[Val], plan: PlanId) -> usize {
    let mut at = 0;
    while let Some(earlier) = tried.get(at).map(|id| id.as_tag()).filter(|&id| id < plan) {
        at += 1 + program.plan(earlier).identity.len();
    }
    at
}

#[derive(Debug, Clone, Default)]
pub struct Gathered {
    candidates: Vec<Candidate>,
    slots: Vec<Val>,
}

impl<'s> Solver<'s> {
    /// Leaves the chosen instance's variables in `slots`. A plan whose context gets stuck is
    /// blamed, and does not apply. `last` is the plan that the goal ran last.
    #[inline(always)]
    pub fn choose(
        &mut self,
        id: TriggerId,
        slots: &mut [Val],
        tried: &[Val],
        last: PlanId,
        host_chooses: bool,
    ) -> Option<PlanId> {
        let trigger = self.program.trigger(id);
        if host_chooses || trigger.has_utilities || trigger.index.is_some() || !tried.is_empty() {
            return self.choose_with_care(
                id,
                slots,
                Tried { entries: tried, lap: 1, last },
                host_chooses,
            );
        }

        *self.search_left -= trigger.plans.len() as i64;
        let plans = &self.program.plans[trigger.plans.start as usize..trigger.plans.end as usize];
        for (id, plan) in (trigger.plans.start..).zip(plans) {
            match self.holds(&plan.head, slots) {
                Ok(true) => return Some(id),
                Ok(false) => {}
                Err(stuck) => self.reasoning.blame(stuck, id, plan.span),
            }
        }
        None
    }

    #[inline(never)]
    fn choose_with_care(
        &mut self,
        id: TriggerId,
        slots: &mut [Val],
        tried: Tried<'_>,
        host_chooses: bool,
    ) -> Option<PlanId> {
        let (trigger, mut shortlist) = (self.program.trigger(id), Shortlist::new());
        let index =
            trigger.index.as_ref().filter(|index| self.narrow(index, slots, &mut shortlist));
        // No plan can have reached a later lap's share with fewer entries than this.
        let laps = (1 + tried.entries.len() / self.library.limits.tries as usize).min(limits::LAPS);
        (1..=laps).find_map(|lap| {
            let tried = Tried { lap, ..tried };
            match index {
                Some(index) => self.choose_among(
                    id,
                    &mut merged(&shortlist, &index.others),
                    slots,
                    tried,
                    host_chooses,
                ),
                None => {
                    self.choose_among(id, &mut trigger.plans.clone(), slots, tried, host_chooses)
                }
            }
        })
    }

    /// Lists the indexed plans whose constant is among the facts. Gives up if finding out would
    /// cost more than trying them all.
    fn narrow(&mut self, index: &PlanIndex, slots: &mut [Val], shortlist: &mut Shortlist) -> bool {
        let (left, allowed) = (*self.search_left, 4 * index.plans.len() as i64);
        *self.search_left = allowed;
        let mut note = |solver: &mut Self, slots: &mut [Val]| {
            let plans = index.plans.get(&slots[index.slot as usize]).map_or(&[][..], Vec::as_slice);
            if plans.first().is_some_and(|first| !shortlist.contains(first)) {
                shortlist.extend_from_slice(plans);
            }
            solver.spend(shortlist.len() / 16).map(|()| false)
        };
        let is_complete = self.solve_rest(&index.probe, slots, &mut Some(&mut note)).is_ok();
        *self.search_left += left - allowed;
        shortlist.sort_unstable();
        is_complete
    }

    /// As [`Solver::choose`], among some of the trigger's plans.
    pub fn choose_among(
        &mut self,
        trigger: TriggerId,
        plans: Plans<'_>,
        slots: &mut [Val],
        mut tried: Tried<'_>,
        host_chooses: bool,
    ) -> Option<PlanId> {
        if host_chooses || self.program.trigger(trigger).has_utilities {
            return self.weigh(trigger, plans, slots, tried, host_chooses);
        }
        (&mut { plans }).find(|&id| self.each_untried(id, slots, &mut tried, |_, _| Ok(true)))
    }

    /// Visits the untried instances of one plan until `visit` says to stop. Moves `tried` up to it.
    #[inline(always)]
    fn each_untried(
        &mut self,
        id: PlanId,
        slots: &mut [Val],
        tried: &mut Tried<'_>,
        mut visit: impl FnMut(&mut Self, &mut [Val]) -> Solved,
    ) -> bool {
        let plan = self.program.plan(id);
        *self.search_left -= 1;
        tried.entries = &tried.entries[tried_position(self.program, tried.entries, id)..];
        let own = tried
            .entries
            .chunks(1 + plan.identity.len())
            .take_while(|entry| entry[0].as_tag() == id);
        let (count, in_a_row) = (own.clone().count(), self.library.limits.tries as usize);
        let has_had_its_run = id == tried.last && count > 0 && count % in_a_row == 0;
        if has_had_its_run || count >= tried.lap * in_a_row || tried.lap > 1 && count < in_a_row {
            return false;
        }
        let mut if_untried = |solver: &mut Self, slots: &mut [Val]| {
            let was_tried =
                own.clone().any(|entry| entry[1..].iter().copied().eq(plan.identity_in(slots)));
            if was_tried { Ok(false) } else { visit(solver, slots) }
        };
        let solved = self.solve_rest(&plan.head, slots, &mut Some(&mut if_untried));
        solved.unwrap_or_else(|stuck| {
            self.reasoning.blame(stuck, id, plan.span);
            false
        })
    }

    #[inline(never)]
    fn weigh(
        &mut self,
        trigger: TriggerId,
        plans: Plans<'_>,
        slots: &mut [Val],
        tried: Tried<'_>,
        host_chooses: bool,
    ) -> Option<PlanId> {
        let program = self.program;
        let mut gathered = std::mem::take(&mut self.reasoning.workspace().gathered);
        gathered.candidates.clear();
        gathered.slots.clear();
        self.gather(&mut gathered, plans, slots, tried, host_chooses);
        let Gathered { candidates, slots: all_slots } = &mut gathered;
        let priority = |candidate: &Candidate| program.plan(candidate.plan).priority;
        candidates.sort_unstable_by(|a, b| {
            (priority(b).cmp(&priority(a)))
                .then(b.utility.total_cmp(&a.utility))
                .then(a.first_slot.cmp(&b.first_slot))
        });
        let position = match candidates.first() {
            Some(first) if host_chooses && !program.plan(first.plan).settles => {
                let values = Values { symbols: &program.symbols, heap: &self.reasoning.heap };
                self.host.choose(Choice { program, trigger, candidates, slots: all_slots, values })
            }
            _ => Some(0),
        };
        let chosen = position.and_then(|position| candidates.get(position)).map(|chosen| {
            slots.copy_from_slice(&all_slots[chosen.first_slot..][..slots.len()]);
            chosen.plan
        });
        if let (None, Some(position), Some(first)) = (chosen, position, candidates.first()) {
            let (name, span) = (
                &program.relation(relation_of(trigger)).signature.name,
                program.plan(first.plan).span,
            );
            let stuck = self.invalid(
                span,
                format!("the host chose instance {position} of {} for `{name}`", candidates.len()),
            );
            self.reasoning.blame(stuck, first.plan, span);
        }
        self.reasoning.workspace().gathered = gathered;
        chosen
    }

    pub fn utility(&mut self, plan: &Plan, slots: &mut [Val]) -> Result<f64, Stuck> {
        plan.utility.as_ref().map_or(Ok(0.0), |expr| self.number(expr, plan.span, slots))
    }

    /// Without a host to show them to, only the best so far is kept.
    fn gather(
        &mut self,
        into: &mut Gathered,
        plans: Plans<'_>,
        slots: &mut [Val],
        mut tried: Tried<'_>,
        keep_all: bool,
    ) {
        let program = self.program;
        self.with_set(|solver, seen| {
            for id in plans {
                let plan = program.plan(id);
                let best = into.candidates.first().map(|best| program.plan(best.plan));
                if best
                    .is_some_and(|best| best.settles || !keep_all && best.priority > plan.priority)
                {
                    break;
                }
                solver.each_untried(id, slots, &mut tried, |solver, slots| {
                    if keep_all
                        && !seen.insert([Val::tag(id)].into_iter().chain(plan.identity_in(slots))).1
                    {
                        return Ok(false);
                    }
                    let utility = match solver.utility(plan, slots) {
                        Ok(utility) => utility,
                        Err(stuck) => return solver.false_if_missing(stuck),
                    };
                    if !keep_all
                        && into.candidates.first().is_none_or(|best| utility > best.utility)
                    {
                        into.candidates.clear();
                        into.slots.clear();
                    }
                    if into.candidates.len() < if keep_all { MOST_CHOICES } else { 1 } {
                        into.candidates.push(Candidate {
                            plan: id,
                            utility,
                            first_slot: into.slots.len(),
                        });
                        into.slots.extend_from_slice(slots);
                    }
                    Ok(if keep_all {
                        into.candidates.len() == MOST_CHOICES
                    } else {
                        plan.utility.is_none()
                    })
                });
            }
        });
    }
}

impl Plan {
    pub fn identity_in(&self, slots: &[Val]) -> impl Iterator<Item = Val> {
        self.identity.iter().map(|&slot| slots[slot as usize])
    }
}
