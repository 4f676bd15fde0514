//! The `theory` key. A scenario says in advance what its agents learn, so each answer is worked out
//! as it loads, where a failure can be located, and becomes a change of facts.

use super::file::{Change, Text};
use super::{Member, Timed};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::tom::{self, Manipulator, Theory};
use crate::{Agent, Fact};

/// The name by which plans know the one whom the theory is about.
const ABOUT: &str = "player";

/// One member's theory, and an agent that has nothing but its answer put into it.
pub struct Rehearsal {
    member: usize,
    manipulator: Manipulator,
    agent: Agent,
    /// Where the scenario names the theory.
    span: Span,
}

impl Rehearsal {
    pub fn new(
        theory: &Theory,
        at: usize,
        member: &Member,
        span: Span,
    ) -> Result<Self, tom::Error> {
        let manipulator = Manipulator::new(theory, ABOUT)?;
        Ok(Rehearsal { member: at, manipulator, agent: Agent::new(&member.library), span })
    }

    pub fn is_of(&self, member: Option<usize>) -> bool {
        member.is_none_or(|member| member == self.member)
    }

    /// `changes` are those for this member, in order of their ticks.
    pub fn answers(
        mut self,
        changes: &[(u32, &Change)],
        problems: &mut Vec<Problem>,
    ) -> Vec<Timed> {
        let before_the_start = changes.first().is_none_or(|&(tick, _)| tick > 1).then_some(&[][..]);
        let by_tick = before_the_start.into_iter().chain(changes.chunk_by(|a, b| a.0 == b.0));
        let answer = |together: &[(u32, &Change)]| {
            together.iter().for_each(|(_, change)| self.learn(change, problems));
            let answer = self.settle(together.first().map_or(1, |&(tick, _)| tick));
            answer.map_err(|error| problems.push(Problem::error(self.span, error.to_string()))).ok()
        };
        by_tick.map_while(answer).collect()
    }

    fn learn(&mut self, change: &Change, problems: &mut Vec<Problem>) {
        let mut check = |text: &Text, learnt: Result<(), tom::Error>| {
            let span = Span::new(self.span.file, text.span());
            problems.extend(learnt.err().map(|error| Problem::error(span, error.to_string())));
        };
        for text in &change.unknown {
            check(text, self.manipulator.learn(text.get_ref(), None));
        }
        for text in &change.known {
            check(text, self.manipulator.learn(text.get_ref(), Some(true)));
        }
    }

    fn settle(&mut self, tick: u32) -> Result<Timed, tom::Error> {
        let before = self.agent.facts();
        self.manipulator.settle(&mut self.agent)?;
        let after = self.agent.facts();
        let member = Some(self.member);
        let (remove, add) = (lacking(&before, &after), lacking(&after, &before));
        Ok(Timed { tick, member, remove, add, answers: Vec::new() })
    }
}

/// Those of `facts` that `others` lacks.
fn lacking(facts: &[Fact], others: &[Fact]) -> Vec<String> {
    let others: foldhash::HashSet<_> = others.iter().map(Fact::to_string).collect();
    facts.iter().map(Fact::to_string).filter(|fact| !others.contains(fact)).collect()
}
