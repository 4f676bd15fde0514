//! Finds the instance to run: the first untried one, the most useful, or the host's pick.
//!
//! Tried instances are a flat list of entries, sorted by plan. An entry is the plan's id and then
//! the values of its identifying variables.

use std::ops::Range;

use super::{Solved, Solver};
use crate::choice::{Candidate, Choice};
use crate::program::{Plan, PlanId, Program, Trigger, TriggerId, relation_of};
use crate::store::{Val, Values};

/// A host is shown at most this many instances, the first in plan order.
const MOST_CHOICES: usize = 10_000;

/// Plans in the order in which they are tried.
#[derive(Default)]
pub struct Candidates<'p> {
    range: Range<PlanId>,
    lists: [&'p [PlanId]; 2],
}

impl<'p> Candidates<'p> {
    #[inline]
    pub fn matching(trigger: &'p Trigger, args: &[Val]) -> Self {
        let Some(index) = &trigger.by_constant else {
            return Candidates { range: trigger.plans.clone(), lists: [&[]; 2] };
        };
        let specific = index.plans.get(&args[index.column]).map_or(&[][..], Vec::as_slice);
        Candidates { range: 0..0, lists: [specific, &index.others] }
    }

    pub fn listed(plans: &'p [PlanId]) -> Self {
        Candidates { range: 0..0, lists: [plans, &[]] }
    }
}

impl Iterator for Candidates<'_> {
    type Item = PlanId;

    #[inline]
    fn next(&mut self) -> Option<PlanId> {
        self.range.next().or_else(|| {
            let earliest =
                self.lists.iter_mut().filter(|list| !list.is_empty()).min_by_key(|list| list[0])?;
            earliest.split_off_first().copied()
        })
    }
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
    /// blamed, and does not apply.
    #[inline]
    pub fn choose(
        &mut self,
        trigger: TriggerId,
        plans: Candidates<'_>,
        slots: &mut [Val],
        tried: &[Val],
        host_chooses: bool,
    ) -> Option<PlanId> {
        if host_chooses || self.program.trigger(trigger).has_utilities {
            return self.weigh(trigger, plans, slots, tried, host_chooses);
        }
        let mut tried = tried;
        plans.into_iter().find(|&id| self.each_untried(id, slots, &mut tried, |_, _| Ok(true)))
    }

    /// Visits the untried instances of one plan until `visit` says to stop. Moves `tried` up to it.
    #[inline(always)]
    fn each_untried(
        &mut self,
        id: PlanId,
        slots: &mut [Val],
        tried: &mut &[Val],
        mut visit: impl FnMut(&mut Self, &mut [Val]) -> Solved,
    ) -> bool {
        let plan = self.program.plan(id);
        *self.search_left -= 1;
        let solved = if tried.is_empty() {
            self.solve(&plan.head, slots, &mut visit)
        } else {
            *tried = &tried[tried_position(self.program, tried, id)..];
            let own =
                tried.chunks(1 + plan.identity.len()).take_while(|entry| entry[0].as_tag() == id);
            if own.clone().count() >= self.library.limits.tries as usize {
                return false;
            }
            self.solve(&plan.head, slots, &mut |solver, slots| {
                let was_tried =
                    own.clone().any(|entry| entry[1..].iter().copied().eq(plan.identity_in(slots)));
                if was_tried { Ok(false) } else { visit(solver, slots) }
            })
        };
        solved.unwrap_or_else(|stuck| {
            self.reasoning.blame(stuck, id, plan.span);
            false
        })
    }

    #[inline(never)]
    fn weigh(
        &mut self,
        trigger: TriggerId,
        plans: Candidates<'_>,
        slots: &mut [Val],
        tried: &[Val],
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

    /// Without a host to show them to, only the best so far is kept.
    fn gather(
        &mut self,
        into: &mut Gathered,
        plans: Candidates<'_>,
        slots: &mut [Val],
        mut tried: &[Val],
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
                    let utility = match plan
                        .utility
                        .as_ref()
                        .map(|expr| solver.number(expr, plan.span, slots))
                    {
                        Some(Err(stuck)) => return solver.false_if_missing(stuck),
                        Some(Ok(utility)) => utility,
                        None => 0.0,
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
