//! An index for a goal or event whose plans differ by a constant: one plan for each state, errand
//! or kind of item. Their shared conditions are then solved once, and not once for each plan.

use foldhash::HashMap;

use super::Compiler;
use crate::program::*;
use crate::store::Val;

/// With fewer plans than this, trying each is as quick.
const INDEXED_FROM: usize = 8;
/// How far into a plan's head a constant is looked for.
const TESTS_EXAMINED: usize = 12;

/// A way to describe a test exactly, for those that can be part of a probe.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Relation(u32, u32),
    Operand(Operand),
    Binds(usize, Slot),
    /// The constant that differs.
    Hole,
}

/// Plans whose heads agree up to and including one test, apart from one constant in it.
#[derive(Default)]
struct Family {
    plans: HashMap<Val, Vec<PlanId>>,
    /// The first of them, that test's position, and the constant's place in its key.
    example: (PlanId, usize, usize),
}

impl Compiler<'_> {
    pub fn index_plans(&mut self, trigger: &mut Trigger) {
        if trigger.plans.len() < INDEXED_FROM {
            return;
        }
        let mut families: HashMap<Vec<Part>, Family> = HashMap::default();
        trigger
            .plans
            .clone()
            .for_each(|id| join_families(id, self.program.plan(id), &mut families));
        let merit = |family: &Family| (family.plans.len(), std::cmp::Reverse(family.example));
        let best = families.into_values().max_by_key(merit);
        let Some(Family { plans, example: (example, at, hole) }) =
            best.filter(|best| best.plans.len() >= INDEXED_FROM)
        else {
            return;
        };
        let (slot, head) = (trigger.slots, &self.program.plan(example).head);
        trigger.slots += 1;
        // Tests that bind nothing only narrow, so the probe is still right without them.
        let mut probe: Vec<_> = head[..at].iter().filter(|test| binds(test)).cloned().collect();
        probe.push(match head[at].clone() {
            Test::Match(value, _) => Test::Match(value, Pattern::Bind(slot)),
            Test::Stored(lookup) | Test::Find(lookup) => {
                let opened = open_column(lookup, hole, slot);
                self.searched_by(opened.shape.id, opened.columns);
                Test::Find(opened)
            }
            other => other,
        });
        let indexed: foldhash::HashSet<_> = plans.values().flatten().collect();
        let others = trigger.plans.clone().filter(|id| !indexed.contains(id)).collect();
        trigger.index = Some(Box::new(PlanIndex { probe: probe.into(), slot, plans, others }));
    }
}

fn binds(test: &Test) -> bool {
    match test {
        Test::Find(lookup) => !lookup.rest.is_empty(),
        Test::Match(_, pattern) => !matches!(pattern, Pattern::Is(_)),
        _ => false,
    }
}

fn join_families(id: PlanId, plan: &Plan, families: &mut HashMap<Vec<Part>, Family>) {
    let mut before = Vec::new();
    for (at, test) in plan.head.iter().enumerate().take(TESTS_EXAMINED) {
        let Some((parts, given)) = describe(test) else {
            if matches!(test, Test::Not(_) | Test::Compare(..)) { continue } else { return }
        };
        for (hole, constant) in
            given.iter().enumerate().filter_map(|(hole, value)| Some((hole, value.as_constant()?)))
        {
            let mut shared = [&before[..], &parts].concat();
            shared[before.len() + 1 + hole] = Part::Hole;
            let family = families
                .entry(shared)
                .or_insert(Family { example: (id, at, hole), ..Family::default() });
            family.plans.entry(constant).or_default().push(id);
        }
        before.extend(parts.into_iter().filter(|_| binds(test)));
    }
}

/// What is tested, then each value that it is tested with, then what it binds; and those values.
fn describe(test: &Test) -> Option<(Vec<Part>, &[Expr])> {
    let operand = |value: &Expr| value.as_operand().map(Part::Operand);
    let binding = |(column, pattern): &(usize, Pattern)| {
        if let Pattern::Bind(slot) = pattern { Some(Part::Binds(*column, *slot)) } else { None }
    };
    let (subject, given, rest) = match test {
        Test::Match(value, Pattern::Is(wanted)) => {
            (operand(value), std::slice::from_ref(wanted), &[][..])
        }
        Test::Stored(lookup) | Test::Find(lookup) => (
            Some(Part::Relation(lookup.shape.id, lookup.columns)),
            &lookup.key[..],
            &lookup.rest[..],
        ),
        _ => return None,
    };
    let parts =
        [subject].into_iter().chain(given.iter().map(operand)).chain(rest.iter().map(binding));
    Some((parts.collect::<Option<_>>()?, given))
}

/// Turns one known column into one that is bound to `slot`.
fn open_column(lookup: Lookup, place_in_key: usize, slot: Slot) -> Lookup {
    let column = (0..u32::BITS as usize)
        .filter(|column| lookup.columns >> column & 1 != 0)
        .nth(place_in_key)
        .unwrap_or(0);
    let mut key = lookup.key.into_vec();
    key.remove(place_in_key);
    Lookup {
        columns: lookup.columns & !(1 << column),
        key: key.into(),
        rest: [(column, Pattern::Bind(slot))].into(),
        ..lookup
    }
}
