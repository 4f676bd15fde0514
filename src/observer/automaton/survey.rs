//! What can be told of a library before anyone is watched.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use petgraph::graph::DiGraph;

use crate::observer::guess::{Use, Uses};
use crate::observer::odds;
use crate::program::*;

#[derive(Debug)]
pub struct Survey {
    /// Each action's place among the library's callees.
    pub actions: HashMap<Signature, CalleeId>,
    /// For each step, the slots whose values can still matter when it begins.
    live: Vec<FixedBitSet>,
    /// For each plan, the slots that its outputs read.
    live_at_end: Vec<FixedBitSet>,
    /// For each plan, the goal or event that starts it.
    pub goal_of: Vec<TriggerId>,
    /// For each goal on a cycle of sub-goals, the steps of that cycle that pursue it.
    pub recursive_calls: HashMap<TriggerId, Vec<Pc>>,
    /// Each goal or event that has plans, and how likely it is to start an intention.
    pub roots: Vec<(TriggerId, f64)>,
    /// The relations that some condition or calculation reads.
    pub tested: FixedBitSet,
    /// Whether time can pass between a test and the action that follows it.
    pub can_wait: bool,
}

pub fn subgoals(op: &Op) -> &[Subgoal] {
    match op {
        Op::Achieve(goal) => std::slice::from_ref(goal),
        Op::Parallel(_, goals) => goals,
        _ => &[],
    }
}

fn set_of(slots: impl Iterator<Item = Slot>) -> FixedBitSet {
    slots.map(|slot| slot as usize).collect()
}

fn tested_relations(program: &Program) -> FixedBitSet {
    let heads = program.plans.iter().map(|plan| &plan.head[..]);
    let conditions =
        heads.chain(program.rules.iter().map(|rule| &rule.tests[..])).map(Uses::of_tests);
    let uses = conditions.chain(program.steps.iter().map(|step| Uses::of_step(&step.op)));
    let relation = |found| if let Use::Relation(id) = found { Some(id as usize) } else { None };
    uses.flat_map(|uses| uses.0).filter_map(relation).collect()
}

impl Survey {
    pub fn new(program: &Program) -> Self {
        let outputs = |plan: &Plan| set_of(Uses::of_exprs(&plan.outputs).inputs());
        let waits = |step: &Step| match &step.op {
            Op::Execute(action) => action.callee.needs != 0,
            op => matches!(op, Op::Wait(..) | Op::Sleep | Op::Ask(..) | Op::Parallel(..)),
        };
        let mut survey = Survey {
            actions: program.callees.iter().map(|it| (*it.signature).clone()).zip(0..).collect(),
            live: Vec::new(),
            live_at_end: program.plans.iter().map(outputs).collect(),
            goal_of: (0..)
                .zip(&program.triggers)
                .flat_map(|(id, trigger)| trigger.plans.clone().map(move |_| id))
                .collect(),
            recursive_calls: HashMap::default(),
            roots: Vec::new(),
            tested: tested_relations(program),
            can_wait: program.steps.iter().any(waits),
        };
        survey.find_live_slots(program);
        survey.find_calls(program);
        survey
    }

    pub fn is_live(&self, plan: PlanId, pc: Pc, slot: usize) -> bool {
        self.live_at(plan, pc).is_some_and(|live| live.contains(slot))
    }

    fn live_at(&self, plan: PlanId, pc: Pc) -> Option<&FixedBitSet> {
        if pc == DONE { self.live_at_end.get(plan as usize) } else { self.live.get(pc as usize) }
    }

    fn find_live_slots(&mut self, program: &Program) {
        let mut earlier = vec![Vec::new(); program.steps.len()];
        let mut assigned = Vec::new();
        for (pc, step) in program.steps.iter().enumerate() {
            let uses = Uses::of_step(&step.op);
            self.live.push(set_of(uses.inputs()));
            assigned.push(match &step.op {
                Op::Set(assignments) => set_of(assignments.iter().map(|(slot, _)| *slot)),
                Op::Achieve(Subgoal { outputs, .. }) | Op::Ask(_, outputs) => {
                    set_of(outputs.iter().flatten().copied())
                }
                Op::Query(_) | Op::Wait(..) => set_of(uses.bound()),
                _ => FixedBitSet::new(),
            });
            for target in [step.on_success, step.on_failure] {
                if let Some(steps) = earlier.get_mut(target as usize) {
                    steps.push(pc);
                }
            }
        }
        let mut pending: Vec<_> = (0..program.steps.len()).collect();
        while let Some(pc) = pending.pop() {
            let (step, plan) = (&program.steps[pc], program.sites[pc].plan);
            let mut live = self.live_at(plan, step.on_success).cloned().unwrap_or_default();
            live.difference_with(&assigned[pc]);
            self.live_at(plan, step.on_failure).inspect(|later| live.union_with(later));
            if !live.is_subset(&self.live[pc]) {
                self.live[pc].union_with(&live);
                pending.extend(&earlier[pc]);
            }
        }
    }

    fn find_calls(&mut self, program: &Program) {
        let mut calls = Vec::new();
        let mut is_adopted = FixedBitSet::with_capacity(program.triggers.len());
        is_adopted
            .extend(program.first_facts.iter().map(|(id, _)| trigger_id(*id, false) as usize));
        for (pc, step) in (0..).zip(&program.steps) {
            let caller = self.goal_of[program.sites[pc as usize].plan as usize];
            calls.extend(subgoals(&step.op).iter().map(|goal| (caller, goal.trigger, pc)));
            let adopted = match &step.op {
                Op::Effect(effect) | Op::ForEach(_, effect) => match &**effect {
                    Effect::Add(id, _) | Effect::Send(Dispatch { relation: id, .. }) => Some(*id),
                    Effect::Remove(_) => None,
                },
                Op::Ask(question, _) => Some(question.relation),
                _ => None,
            };
            is_adopted.extend(adopted.map(|id| trigger_id(id, false) as usize));
        }
        let graph = DiGraph::<(), ()>::from_edges(calls.iter().map(|&(from, to, _)| (from, to)));
        let mut cycle_of = vec![0; graph.node_count()];
        for (cycle, goals) in petgraph::algo::kosaraju_scc(&graph).iter().enumerate() {
            goals.iter().for_each(|goal| cycle_of[goal.index()] = cycle);
        }
        let mut is_served = FixedBitSet::with_capacity(program.triggers.len());
        for (caller, goal, pc) in calls {
            if cycle_of[caller as usize] == cycle_of[goal as usize] {
                self.recursive_calls.entry(goal).or_default().push(pc);
            } else {
                is_served.insert(goal as usize);
            }
        }
        is_served.difference_with(&is_adopted);
        let with_plans = (0..).zip(&program.triggers).filter(|(_, goal)| !goal.plans.is_empty());
        let prior = |id| if is_served.contains(id as usize) { odds::SUBGOAL_ALONE } else { 1.0 };
        self.roots = with_plans.map(|(id, _)| (id, prior(id))).collect();
    }
}
