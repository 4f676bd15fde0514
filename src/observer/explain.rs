//! Hypotheses, gathered into a report.

use std::hash::Hash;

use foldhash::HashMap;

use super::automaton::{Automaton, Frame, Move};
use super::character::{Character, Part};
use super::guess::{BEYOND_DOUBT, Term};
use super::track::Hypothesis;
use super::{Explanation, Guess, Report, Subplan, Watch, odds};
use crate::Fact;
use crate::program::PlanId;

/// A paused plan that is less likely than this is not reported.
const WORTH_A_MENTION: f64 = 0.05;

/// Adds up weights by key, and keeps the first value of each.
struct Tally<K, V> {
    places: HashMap<K, usize>,
    entries: Vec<(V, f64)>,
}

impl<K: Hash + Eq, V> Tally<K, V> {
    fn new() -> Self {
        Tally { places: HashMap::default(), entries: Vec::new() }
    }

    fn add(&mut self, key: K, weight: f64, value: impl FnOnce() -> V) -> &mut V {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.entries.push((value(), 0.0));
            self.entries.len() - 1
        });
        self.entries[place].1 += weight;
        &mut self.entries[place].0
    }

    fn best_first(mut self) -> Vec<(V, f64)> {
        self.entries.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.entries
    }
}

fn untied(terms: &[Term]) -> Vec<Term> {
    terms.iter().map(Term::untied).collect()
}

fn instance(frame: &Frame, automaton: &Automaton) -> (PlanId, Vec<Term>) {
    (frame.plan, untied(frame.args(automaton.program())))
}

/// The hypotheses of one role that share a goal and a plan for it, likeliest first.
struct Group<'a> {
    part: &'a Part,
    members: Vec<Hypothesis>,
}

fn groups<'a>(
    character: &'a Character,
    automata: &[Automaton],
    of: impl Fn(&Part) -> Vec<Hypothesis>,
) -> Vec<(Group<'a>, f64)> {
    let mut tally = Tally::new();
    for part in character.parts.iter().filter(|part| part.share > 0.0) {
        let (automaton, mut all) = (&automata[part.automaton], of(part));
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for one in all {
            let key =
                (part.automaton, instance(&automaton.state(one.state).stack.frames[0], automaton));
            let new = || Group { part, members: Vec::new() };
            tally.add(key, part.share * one.weight, new).members.push(one);
        }
    }
    let mut groups = tally.entries;
    // Equals stand in the order of their plans, whatever the order in which they were found.
    groups.sort_by_key(|(Group { part, members }, _)| {
        (part.automaton, automata[part.automaton].state(members[0].state).stack.frames[0].plan)
    });
    groups.sort_by(|a, b| b.1.total_cmp(&a.1));
    groups
}

/// Actions with their weights. Roles have libraries of their own, so only text tells them apart.
struct Actions(Tally<(usize, u32, Vec<Term>), Fact>);

impl Actions {
    fn add(&mut self, part: &Part, automaton: &Automaton, one: &Move, weight: f64) {
        let key = (part.automaton, one.callee(), untied(&one.args));
        self.0.add(key, weight * one.way.weight, || automaton.action(one));
    }

    fn guesses(self) -> Vec<Guess> {
        let mut guesses = merged(self.0.entries.into_iter());
        let total: f64 = guesses.iter().map(|guess| guess.confidence).sum();
        guesses.iter_mut().for_each(|guess| guess.confidence /= total);
        guesses
    }
}

fn merged(facts: impl Iterator<Item = (Fact, f64)>) -> Vec<Guess> {
    let mut tally = Tally::new();
    facts.for_each(|(fact, weight)| _ = tally.add(fact.to_string(), weight, || fact));
    tally.best_first().into_iter().map(|(fact, confidence)| Guess { fact, confidence }).collect()
}

impl Group<'_> {
    fn explain(&self, confidence: f64, automata: &[Automaton]) -> Explanation {
        let automaton = &automata[self.part.automaton];
        let program = automaton.program();
        let total: f64 = self.members.iter().map(|one| one.weight).sum();
        let (mut via, mut may_finish) = (Tally::new(), false);
        // What goes against knowledge is named only if nothing else is left.
        let (mut next, mut doubted) = (Actions(Tally::new()), Actions(Tally::new()));
        for one in &self.members {
            for frame in &automaton.state(one.state).stack.frames[1..] {
                via.add(instance(frame, automaton), one.weight / total, || frame);
            }
            let Some(moves) = automaton.known_moves(one.origin()) else { continue };
            may_finish |= moves.may_finish;
            for step in moves.all.iter().filter(|step| step.way.is_scripted) {
                let list = if step.way.doubt == BEYOND_DOUBT { &mut next } else { &mut doubted };
                list.add(self.part, automaton, step, one.weight);
            }
        }
        let subplan = |(frame, confidence): (&Frame, f64)| Subplan {
            goal: automaton.goal(frame),
            plan: program.plan(frame.plan).name.to_string(),
            confidence: confidence.min(1.0),
        };
        let first = &automaton.state(self.members[0].state).stack.frames[0];
        let plan = program.plan(first.plan);
        Explanation {
            goal: automaton.goal(first),
            plan: plan.name.to_string(),
            next: if next.0.entries.is_empty() { doubted } else { next }.guesses(),
            confidence: confidence.min(1.0),
            beliefs: automaton.beliefs(first),
            via: via.best_first().into_iter().map(subplan).collect(),
            may_finish,
            run: self.members.iter().map(|one| one.run).max().unwrap_or(0),
            removed: first.goal % 2 == 1,
            role: None,
            at: program.sources.locate(plan.span),
        }
    }
}

pub fn report(character: &mut Character, watch: &mut Watch<'_>) -> Report {
    for part in character.parts.iter_mut().filter(|part| part.share > 0.0) {
        part.track.prepare(&mut watch.automata[part.automaton], watch.settings);
    }
    let (automata, orderly) = (&*watch.automata, watch.settings.orderly);
    let runs = character.parts.iter().flat_map(|part| &part.track.focus).map(|one| one.run);
    let shortest = runs.max().filter(|_| orderly).unwrap_or(0);
    let mut current = groups(character, automata, |part| {
        part.track.focus.iter().copied().filter(|one| one.run >= shortest).collect()
    });
    let total: f64 = current.iter().map(|(_, weight)| weight).sum();
    current.iter_mut().for_each(|(_, weight)| *weight /= total);

    let mut predictions = Actions(Tally::new());
    let mut predict = |part: &Part, origin, weight: f64| {
        let automaton = &automata[part.automaton];
        let moves = automaton.known_moves(origin).into_iter().flat_map(|moves| &moves.all);
        for one in moves.filter(|one| one.way.is_scripted || !orderly) {
            predictions.add(part, automaton, one, weight.max(odds::LEAST));
        }
    };
    for (Group { part, members }, confidence) in &current {
        let total: f64 = members.iter().map(|one| one.weight).sum();
        members.iter().for_each(|one| predict(part, one.origin(), confidence * one.weight / total));
    }
    for part in character.parts.iter().filter(|part| part.share > 0.0) {
        let others = part.track.others(&automata[part.automaton]);
        others.for_each(|(origin, weight)| predict(part, origin, part.share * weight));
    }

    let explain = |(group, confidence): &(Group<'_>, f64)| group.explain(*confidence, automata);
    let mut explanations: Vec<_> = current.iter().map(explain).collect();
    let paused = groups(character, automata, |part| part.track.paused.clone());
    let paused = paused.iter().filter(|(_, weight)| *weight >= WORTH_A_MENTION).map(explain);
    let mut paused: Vec<_> = paused.filter(|one| !one.next.is_empty()).collect();
    if character.unexplained.is_some() {
        paused.append(&mut explanations);
        paused.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    }
    let goals = explanations.iter().chain(&paused).filter(|one| one.goal.is_goal() && !one.removed);
    let mut goals = merged(goals.map(|one| (one.goal.clone(), one.confidence)));
    goals.iter_mut().for_each(|goal| goal.confidence = goal.confidence.min(1.0));
    Report {
        explanations,
        paused,
        goals,
        predictions: predictions.guesses(),
        roles: Vec::new(),
        unexplained: character.unexplained.clone(),
        capped: character.parts.iter().any(|part| part.track.is_capped),
    }
}
