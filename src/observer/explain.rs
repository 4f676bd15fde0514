//! A character's report.

use std::borrow::Cow;

use super::automaton::Frame;
use super::guess::{Term, untied};
use super::outlook::Conducts;
use super::rank::put_in_order;
use super::tally::Tally;
use super::view::{Group, View, instance};
use super::{Explanation, Guess, Obedience, Report, RoleGuess, Subplan, odds};
use crate::Fact;

/// A paused plan that is less likely than this is not reported.
const WORTH_A_MENTION: f64 = 0.05;

/// A part, a callee and its arguments.
type Call<'a> = (usize, u32, Cow<'a, [Term]>);

/// Actions that may come next, each with the conducts of the courses that begin with it.
struct Actions<'a>(&'a View<'a>, Tally<Call<'a>, (Fact, Conducts)>);

impl<'a> Actions<'a> {
    fn add(
        &mut self,
        part: usize,
        (callee, args): (u32, &'a [Term]),
        weight: f64,
        conducts: Conducts,
    ) {
        let Actions(view, tally) = self;
        let is_known = args.iter().all(|arg| arg.known().is_some());
        let key = (part, callee, if is_known { args.into() } else { untied(args).to_vec().into() });
        let new = || (view.automaton(part).call(callee, args), 0);
        tally.add(key, weight.max(odds::LEAST), new).1 |= conducts;
    }

    fn guesses(self) -> Vec<Guess> {
        let Actions(view, Tally { mut entries, .. }) = self;
        if view.character.parts.len() > 1 {
            // Roles have libraries of their own, so only text tells their actions apart.
            let mut by_text = Tally::new();
            for ((fact, conducts), weight) in entries {
                by_text.add(fact.to_string(), weight, || (fact, 0)).1 |= conducts;
            }
            entries = by_text.entries;
        }
        let norms = view.character.attitude.norms;
        if norms == Obedience::Indifferent {
            entries.sort_by(|a, b| b.1.total_cmp(&a.1));
        } else {
            let ranks: Vec<_> =
                entries.iter().map(|((_, conducts), _)| norms.best(*conducts)).collect();
            put_in_order(&mut entries, &ranks, view.settings.orderly);
        }
        let total: f64 = entries.iter().map(|(_, weight)| weight).sum();
        entries
            .into_iter()
            .map(|((fact, _), weight)| Guess { fact, confidence: weight / total })
            .collect()
    }
}

impl View<'_> {
    pub fn report(&self) -> Report {
        let current = self.current();
        let explain = |(group, confidence): &(Group, f64)| self.explain(group, *confidence);
        let mut explanations: Vec<_> = current.iter().map(explain).collect();
        let paused = self.paused();
        let paused = paused.iter().filter(|(_, weight)| *weight >= WORTH_A_MENTION).map(explain);
        let mut paused: Vec<_> = paused.filter(|one| !one.next.is_empty()).collect();
        if self.character.unexplained.is_some() {
            paused.append(&mut explanations);
            paused.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        }
        let mut goals = Tally::new();
        for one in explanations.iter().chain(&paused) {
            // A recursion has the same goal several times over, and it counts once.
            let mut own = Tally::new();
            let top = (one.goal.is_goal() && !one.removed).then_some((&one.goal, 1.0));
            for (goal, share) in
                top.into_iter().chain(one.via.iter().map(|it| (&it.goal, it.confidence)))
            {
                own.add(goal.to_string(), share, || goal);
            }
            for (goal, share) in own.entries {
                goals.add(goal.to_string(), one.confidence * share.min(1.0), || goal.clone());
            }
        }
        let guess = |(fact, confidence): (_, f64)| Guess { fact, confidence: confidence.min(1.0) };
        Report {
            explanations,
            paused,
            goals: goals.best_first().into_iter().map(guess).collect(),
            predictions: self.predictions(&current),
            roles: self.roles(&current),
            unexplained: self.character.unexplained.clone(),
            capped: self.character.parts.iter().any(|part| part.track.is_capped),
        }
    }

    fn explain(&self, group: &Group, confidence: f64) -> Explanation {
        let automaton = self.automaton(group.part);
        let program = automaton.program();
        let (mut via, mut next, mut may_finish) =
            (Tally::new(), Actions(self, Tally::new()), false);
        for (one, share) in group.shares() {
            for frame in &automaton.state(one.state).stack.frames[1..] {
                via.add(instance(frame, automaton), share, || frame);
            }
        }
        for (one, share) in group.leading() {
            let Some(moves) = automaton.known_moves(one.origin()) else { continue };
            may_finish |= moves.may_finish;
            for step in moves.expected() {
                next.add(
                    group.part,
                    (step.callee(), &step.args),
                    share * step.way.weight,
                    self.conducts(group.part, step),
                );
            }
        }
        let subplan = |(frame, confidence): (&Frame, f64)| Subplan {
            goal: automaton.goal(frame),
            plan: program.plan(frame.plan).name.to_string(),
            confidence: confidence.min(1.0),
        };
        let first = self.first_frame(group);
        let plan = program.plan(first.plan);
        Explanation {
            goal: automaton.goal(first),
            plan: plan.name.to_string(),
            next: next.guesses(),
            confidence: confidence.min(1.0),
            beliefs: automaton.beliefs(first),
            via: via.best_first().into_iter().map(subplan).collect(),
            may_finish,
            run: group.members.iter().map(|one| one.run).max().unwrap_or(0),
            removed: first.goal % 2 == 1,
            role: self.role(group.part).map(|role| role.name().into()),
            at: program.sources.locate(plan.span),
        }
    }

    fn predictions(&self, current: &[(Group, f64)]) -> Vec<Guess> {
        let mut actions = Actions(self, Tally::new());
        let mut predict = |part, origin, weight: f64| {
            let Some(moves) = self.automaton(part).known_moves(origin) else { return };
            actions.1.reserve(moves.alike().len());
            for alike in moves.alike().iter().filter(|it| it.is_scripted || !self.settings.orderly)
            {
                let conducts = self.conducts_of(part, &moves.all, alike);
                actions.add(part, (alike.callee, &alike.args), weight * alike.weight, conducts);
            }
        };
        for (group, confidence) in current {
            group
                .shares()
                .for_each(|(one, share)| predict(group.part, one.origin(), confidence * share));
        }
        for (place, part) in self.parts() {
            let others = part.track.others(self.automaton(place));
            others.for_each(|(origin, weight)| predict(place, origin, part.share * weight));
        }
        actions.guesses()
    }

    fn roles(&self, current: &[(Group, f64)]) -> Vec<RoleGuess> {
        let by_plans = current.iter().map(|(group, confidence)| (group.part, *confidence));
        let before_any = self.parts().map(|(place, part)| (place, part.share));
        let mut roles = Tally::new();
        for (part, confidence) in by_plans.chain(before_any.filter(|_| current.is_empty())) {
            self.role(part).map(|role| roles.add(part, confidence, || role.name().to_owned()));
        }
        let guess =
            |(role, confidence): (_, f64)| RoleGuess { role, confidence: confidence.min(1.0) };
        roles.best_first().into_iter().map(guess).collect()
    }
}
