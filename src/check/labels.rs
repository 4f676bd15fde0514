//! Resolves jumps, and guesses what a bad one meant.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::flow::Target;
use crate::diagnostic::{Problem, closest};
use crate::syntax::tree::*;

pub struct Labels<'a> {
    plan: &'a Plan,
    steps: HashMap<&'a str, usize>,
    in_order: Vec<&'a str>,
    /// Labelled steps that nothing names: the likely targets of a bad jump.
    orphans: BTreeSet<usize>,
    problems: &'a mut Vec<Problem>,
}

fn end_called(label: &str) -> Option<Target> {
    let ends = [("done", Target::Done), ("fail", Target::Fail)];
    ends.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(label)).map(|(_, end)| end)
}

impl<'a> Labels<'a> {
    pub fn new(plan: &'a Plan, problems: &'a mut Vec<Problem>) -> Self {
        let mut steps = HashMap::default();
        for (at, step) in plan.steps.iter().enumerate() {
            let Some(label) = &step.label else { continue };
            let first = *steps.entry(label.text.as_str()).or_insert(at);
            if first != at {
                let message = format!("plan `{}` has two steps [{}]", plan.name.text, label.text);
                let problem =
                    Problem::error(label.span, message).help("give one of them another label");
                problems.push(problem.note(plan.steps[first].span, "the first is here"));
            } else if end_called(&label.text).is_some() {
                let message = format!("a step cannot be labelled [{}]", label.text);
                let help = format!("a jump to [{}] ends the plan; choose another word", label.text);
                problems.push(Problem::error(label.span, message).help(help));
            }
        }
        let jumps = plan.steps.iter().flat_map(|step| step.targets.iter().flatten().flatten());
        let mut orphans: BTreeSet<_> = steps.values().copied().filter(|&at| at > 0).collect();
        for label in jumps.chain(blocks(plan).map(|(_, label)| label)) {
            steps.get(label.text.as_str()).map(|at| orphans.remove(at));
        }
        let in_order =
            plan.steps.iter().filter_map(|step| Some(step.label.as_ref()?.text.as_str())).collect();
        Labels { plan, steps, in_order, orphans, problems }
    }

    pub fn handlers(&mut self) -> [Option<usize>; 3] {
        let mut handlers = [None; 3];
        for (ending, label) in blocks(self.plan) {
            // A guess that takes time would only add errors.
            if let Target::Step(at) = self.resolve(label, 0)
                && (self.steps.contains_key(label.text.as_str())
                    || !self.plan.steps[at].verb.takes_time())
            {
                handlers[ending as usize] = Some(at);
            }
        }
        handlers
    }

    pub fn targets(&mut self, at: usize, handlers: &[Option<usize>; 3]) -> [Target; 2] {
        let step = &self.plan.steps[at];
        let numbered = step.is_numbered();
        let last = at + 1 == self.plan.steps.len() || handlers.contains(&Some(at + 1));
        match (&step.verb, &step.targets) {
            (Verb::Done, _) => [Target::Done; 2],
            (Verb::Fail, _) => [Target::Fail; 2],
            (_, Some(both)) => (both.each_ref())
                .map(|label| label.as_ref().map_or(Target::Fail, |label| self.resolve(label, at))),
            _ if numbered || last => [Target::Done, Target::Fail],
            _ => [Target::Step(at + 1), Target::Fail],
        }
    }

    /// A bad jump is taken to go where it probably should, so that it causes no further warnings.
    fn resolve(&mut self, label: &Name, from: usize) -> Target {
        let known = self.steps.get(label.text.as_str()).map(|&at| Target::Step(at));
        if let Some(target) = end_called(&label.text).or(known) {
            return target;
        }
        let message = format!("plan `{}` has no step [{}]", self.plan.name.text, label.text);
        let problem = Problem::error(label.span, message).label("this jump has nowhere to land");
        let labels = self.in_order.iter().copied();
        let is_word = !label.text.bytes().all(|b| b.is_ascii_digit());
        let respelled = closest(&label.text, ["done", "fail"].into_iter().chain(labels));
        let respelled = respelled.filter(|_| is_word);
        let orphan = self.orphans.range(from + 1..).chain(&self.orphans).next().copied();
        let orphan = orphan.and_then(|at| self.plan.steps[at].label.as_ref());
        let (problem, meant) = match (respelled, orphan) {
            (Some(meant), _) => (problem, meant),
            (None, Some(orphan)) => {
                (problem.note(orphan.span, "nothing jumps here"), &*orphan.text)
            }
            (None, None) => {
                let help = "give a step this label, or jump to `done` or `fail`";
                self.problems.push(problem.help(help));
                return Target::Fail;
            }
        };
        self.problems.push(problem.help(format!("did you mean [{meant}]?")).replacement(meant));
        end_called(meant).unwrap_or_else(|| Target::Step(self.steps[meant]))
    }
}

fn blocks(plan: &Plan) -> impl Iterator<Item = (Ending, &Name)> {
    plan.clauses.iter().filter_map(|clause| match &clause.kind {
        ClauseKind::On(ending, label) => Some((*ending, label)),
        _ => None,
    })
}
