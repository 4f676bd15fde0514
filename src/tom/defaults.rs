//! The first step: from the graph to a default theory.

use foldhash::HashMap;

use super::formula::{DefaultRule, Formula};
use super::graph::{Graph, Kind, Link};
use super::limits;
use super::signed::Signed;
use crate::diagnostic::Problem;
use crate::source::Span;

pub struct DefaultTheory {
    pub facts: Vec<(Formula, Span)>,
    /// The author's own come first.
    pub defaults: Vec<(DefaultRule, Span)>,
}

impl DefaultTheory {
    pub fn of(graph: &Graph) -> Result<Self, Box<Problem>> {
        let mut theory =
            DefaultTheory { facts: graph.facts.clone(), defaults: graph.defaults.clone() };
        let mut choices_of: HashMap<usize, Vec<&[usize]>> = HashMap::default();
        for options in &graph.choices {
            options.iter().for_each(|&option| choices_of.entry(option).or_default().push(options));
        }
        let mut exclusions = 0;
        for (index, state) in graph.states.iter().enumerate() {
            if state.kind == Kind::Observation {
                for positive in [true, false] {
                    theory.assume(Signed::new(index, positive).into(), state.span);
                }
            }
            let options = choices_of.get(&index).into_iter().flatten().copied().flatten().copied();
            for link in graph.links_to(index) {
                let rivals: Vec<_> = options.clone().filter(|&option| option != index).collect();
                exclusions += rivals.len();
                if exclusions > limits::PARTS {
                    let message =
                        format!("choices may exclude at most {} rivals in all", limits::PARTS);
                    let label = "each link to an option excludes every other option";
                    return Err(Problem::error(link.span, message).label(label).into());
                }
                theory.add_link(link, &rivals, index);
            }
        }
        Ok(theory)
    }

    fn assume(&mut self, literal: Formula, span: Span) {
        let justifications = vec![literal.clone()];
        self.defaults
            .push((DefaultRule { prerequisite: None, justifications, conclusion: literal }, span));
    }

    /// A link is a default and not an implication, which would also work backwards. Its inverse
    /// conditions and its rivals need only be absent, not refuted, so they are justifications.
    fn add_link(&mut self, link: Link, rivals: &[usize], state: usize) {
        let absent = rivals.iter().map(|&rival| Signed::new(rival, false));
        let (needed, justifications): (Vec<_>, Vec<_>) =
            (link.conditions.into_iter().chain(absent).map(Formula::from))
                .partition(|formula| matches!(formula, Formula::State(_)));
        let conclusion = Formula::State(state);
        if needed.is_empty() && justifications.is_empty() {
            return self.facts.push((conclusion, link.span));
        }
        let prerequisite = (!needed.is_empty()).then_some(Formula::All(needed));
        self.defaults.push((DefaultRule { prerequisite, justifications, conclusion }, link.span));
    }

    /// As a theory file of its own.
    pub fn to_text(&self, graph: &Graph) -> String {
        let mut name = |state: &usize| graph.name(*state);
        let mut text = String::new();
        text.extend(self.facts.iter().map(|(fact, _)| format!("FACT {}\n", fact.map(&mut name))));
        text.extend(
            self.defaults.iter().map(|(rule, _)| format!("DEFAULT {}\n", rule.map(&mut name))),
        );
        text
    }
}
