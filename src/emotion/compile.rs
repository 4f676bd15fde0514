//! Checks a personality's statements, and turns its names into indices.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashSet;

use super::personality::*;
use super::resolve::{Compiler, SHARE};
use super::syntax::{Clause, GRAMMAR, Head, LISTS, List, Pair, Statement};
use super::weights::{Weights, scale_to_one};
use crate::diagnostic::Problem;
use crate::source::{Sources, Span};
use crate::syntax::tree::Name;

const PACE: RangeInclusive<f64> = 1.0..=1e6;

pub fn compile(sources: &Arc<Sources>, whole: Span, problems: &mut Vec<Problem>) -> Option<Model> {
    let statements = GRAMMAR.read(sources, whole, problems);
    let mut compiler = Compiler::new(problems);
    let mut model = Model {
        sources: sources.clone(),
        warnings: Default::default(),
        goals: Names::new("goal"),
        desire_names: Names::new("desire"),
        action_names: Names::new("action"),
        event_names: Names::new("event"),
        role_names: Names::new("role"),
        actions: Vec::new(),
        events: Vec::new(),
        roles: Vec::new(),
        frustration: None,
        selection: Selection::Highest,
        judge: Judge::Outcomes,
        emotions: Emotions::On,
        first_mood: 0.5,
        first_emotion: 0.5,
        first_attitude: 0.5,
        capability_pace: 5.0,
        emotion_pace: 2.0,
        weights: Weights::default(),
        weights_without_emotion: Weights::default(),
    };
    let mut desires = Vec::new();
    let declared: Vec<_> = (statements.iter())
        .filter(|statement| compiler.declare(statement, &mut model, &mut desires))
        .collect();
    for (names, example) in
        [(&model.desire_names, "DESIRE safety"), (&model.action_names, "ACTION Hide")]
    {
        if names.len() == 0 && compiler.is_complete {
            let message = format!("this personality has no {}", names.kind);
            let problem = Problem::error(Span::new(whole.file, 0..0), message);
            compiler.problems.push(problem.help(format!("add a line such as `{example}`")));
        }
    }
    declared.into_iter().for_each(|statement| compiler.define(statement, &mut model, &desires));
    if model.roles.is_empty() {
        model.roles.push(compiler.role(&[], &model, &desires));
    }
    model.weights_without_emotion = model.weights.without_emotion();
    if problems.is_empty() {
        problems.extend(idle_desires(&model));
    }
    Some(model)
}

fn idle_desires(model: &Model) -> impl Iterator<Item = Problem> {
    let of_events =
        model.events.iter().flat_map(|event| [&event.serves, &event.harms, &event.wants]);
    let lists = model.actions.iter().map(|action| &action.serves).chain(of_events);
    let used: HashSet<_> = lists.flatten().map(|entry| entry.0).chain(model.frustration).collect();
    let desires = model.desire_names.declared.iter().enumerate();
    desires.filter(move |(desire, _)| !used.contains(desire)).map(|(_, Name { text, span })| {
        Problem::warning(*span, format!("no action or event bears on `{text}`"))
            .help(format!("under an action, add `SERVES {text} 0.5`"))
    })
}

impl Compiler<'_> {
    /// Takes up names and settings, which may stand anywhere. False if a name is refused.
    fn declare(
        &mut self,
        statement: &Statement,
        model: &mut Model,
        desires: &mut Vec<f64>,
    ) -> bool {
        let span = statement.span;
        match &statement.head {
            Head::Action(name, _) => return self.add(&mut model.action_names, name),
            Head::Event(name) => return self.add(&mut model.event_names, name),
            Head::Role(name) => return self.add(&mut model.role_names, name),
            Head::Chooses(goals) => {
                goals.iter().for_each(|goal| _ = self.add(&mut model.goals, goal))
            }
            Head::Desires(declared) => {
                for (name, start) in declared {
                    desires.extend(self.desire(&mut model.desire_names, name, start));
                }
            }
            Head::Frustration(name, start) => {
                model.frustration = self.once("FRUSTRATION", span, Some(desires.len()));
                desires.extend(self.desire(&mut model.desire_names, name, start));
            }
            Head::Select(rule) => model.selection = self.once("SELECT", span, *rule),
            Head::Judge(rule) => model.judge = self.once("JUDGE", span, *rule),
            Head::Emotions { on, held } => {
                let held = held.as_ref().map(|at| Emotions::Held(self.within(at, SHARE)));
                let emotions = held.unwrap_or(if *on { Emotions::On } else { Emotions::Off });
                model.emotions = self.once("EMOTIONS", span, emotions);
            }
            Head::Start(pairs) => {
                let values =
                    [&mut model.first_mood, &mut model.first_emotion, &mut model.first_attitude];
                for (at, value) in
                    self.fields("START", &["mood", "emotion", "attitude"], pairs, SHARE)
                {
                    *values[at] = value;
                }
            }
            Head::Pace(pairs) => {
                let values = [&mut model.capability_pace, &mut model.emotion_pace];
                for (at, value) in self.fields("PACE", &["capability", "emotion"], pairs, PACE) {
                    *values[at] = value;
                }
            }
            Head::Weights(set, pairs) => self.weights(set, pairs, &mut model.weights),
        }
        true
    }

    fn define(&mut self, statement: &Statement, model: &mut Model, first_desires: &[f64]) {
        let (clauses, desires) = (&statement.clauses[..], &model.desire_names);
        let allowed: &[List] = match &statement.head {
            Head::Action(_, arguments) => {
                let serves = self.entries(clauses, List::Serves, desires);
                let partner = self.partner(&statement.partner, arguments, model);
                model.actions.push(Action { serves, partner });
                &[List::Serves]
            }
            Head::Event(_) => {
                model.events.push(Event {
                    serves: self.entries(clauses, List::Serves, desires),
                    harms: self.entries(clauses, List::Harms, desires),
                    wants: self.entries(clauses, List::Wants, desires),
                });
                &[List::Serves, List::Harms, List::Wants]
            }
            Head::Role(_) => {
                model.roles.push(self.role(clauses, model, first_desires));
                &[List::Wants, List::Importance, List::Trust, List::SelfTrust, List::Skills]
            }
            _ => &[],
        };
        let strays = LISTS.iter().filter(|(_, list, _)| !allowed.contains(list));
        for (word, list, home) in strays {
            let misplaced = clauses.iter().filter(|clause| clause.list == *list);
            self.problems.extend(misplaced.map(|clause| {
                Problem::error(clause.span, format!("{word} belongs under {home}"))
                    .note(statement.span, "it is read as a part of this")
            }));
        }
        let partners = usize::from(matches!(statement.head, Head::Action(..)));
        self.problems.extend(statement.partner.iter().skip(partners).map(|(variable, _)| {
            Problem::error(variable.span, "PARTNER belongs under an ACTION, and only once")
        }));
    }

    fn role(&mut self, clauses: &[Clause], model: &Model, first_desires: &[f64]) -> Role {
        let (desires, actions) = (&model.desire_names, &model.action_names);
        let importance = self.table(clauses, List::Importance, desires, 1.0);
        let (mut concern, mut first_desires) = (importance.clone(), first_desires.to_vec());
        scale_to_one(&mut concern);
        for (desire, strength) in self.entries(clauses, List::Wants, desires) {
            first_desires[desire] = strength;
        }
        let [trust, self_trust] = [List::Trust, List::SelfTrust].map(|list| {
            let clause = clauses.iter().find(|clause| clause.list == list)?;
            let known = self.problems.len();
            let mut weights = self.table(clauses, list, actions, 0.0);
            if self.problems.len() == known && self.is_complete {
                self.require_sum_of_one(clause.span, &mut weights);
            }
            Some(weights)
        });
        let trust = trust.unwrap_or_else(|| vec![1.0 / actions.len() as f64; actions.len()]);
        Role {
            importance,
            concern,
            first_desires,
            first_capabilities: self.table(clauses, List::Skills, actions, 0.5),
            self_trust: self_trust.unwrap_or_else(|| trust.clone()),
            trust,
        }
    }

    /// Of the action that is defined next. Unless the line says otherwise, the partner does it too.
    fn partner(
        &mut self,
        written: &[(Name, Option<Name>)],
        arguments: &[Name],
        model: &Model,
    ) -> Option<Partner> {
        let (variable, part) = written.first()?;
        let position = arguments.iter().position(|argument| argument.text == variable.text);
        if position.is_none() {
            let message = format!("this action has no argument `{}`", variable.text);
            self.problems.push(Problem::error(variable.span, message).suggest(
                &variable.text,
                arguments.iter().map(|argument| argument.text.as_str()),
                "write the arguments after the action's name: `ACTION Follow $Leader`",
            ));
        }
        let part = part
            .as_ref()
            .map_or(Some(model.actions.len()), |part| self.find(&model.action_names, part));
        Some(Partner { variable: variable.text.clone(), position: position?, part: part? })
    }

    fn weights(&mut self, set: &Name, pairs: &[Pair], weights: &mut Weights) {
        let mut sets = weights.sets();
        let Some(at) = self.keyword("set of weights", &sets.each_ref().map(|set| set.0), set)
        else {
            return;
        };
        let ((name, terms, values), known) = (&mut sets[at], self.problems.len());
        let title = format!("WEIGHTS {name}");
        self.once(&title, set.span, ());
        if self.problems.len() > known {
            return;
        }
        values.fill(0.0);
        self.fields(&title, terms, pairs, SHARE).into_iter().for_each(|(at, w)| values[at] = w);
        if self.problems.len() == known {
            self.require_sum_of_one(set.span, values);
        }
    }
}
