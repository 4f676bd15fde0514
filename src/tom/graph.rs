//! A player's BDI graph, with every parameter filled in.

use foldhash::HashMap;
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use smol_str::{SmolStr, ToSmolStr};

use super::formula::{DefaultRule, Formula};
use super::signed::Signed;
use crate::Value;
use crate::source::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Observation,
    Belief,
    Desire,
    Intention,
    Action,
    /// Named only by facts and defaults.
    Proposition,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Observation => "observation",
            Kind::Belief => "belief",
            Kind::Desire => "desire",
            Kind::Intention => "intention",
            Kind::Action => "action",
            Kind::Proposition => "proposition",
        }
    }
}

#[derive(Debug)]
pub struct State {
    pub value: Value,
    /// `value` as it prints.
    pub name: SmolStr,
    pub kind: Kind,
    pub span: Span,
}

pub fn name_of(state: &Value) -> SmolStr {
    match state {
        Value::Word(word) => word.clone(),
        term => term.to_smolstr(),
    }
}

/// An observation that the NPC can change.
#[derive(Debug)]
pub struct Lever {
    pub state: usize,
    /// In thousandths: to establish it, and to prevent it.
    pub costs: [Option<u64>; 2],
}

pub const COST_UNIT: u64 = 1000;

/// A condition that every stable set must meet if it is `wanted`, and that none may meet if not.
#[derive(Debug)]
pub struct Aim {
    pub wanted: bool,
    pub alternatives: Vec<Vec<Signed>>,
    pub span: Span,
}

/// A conjunction of conditions that is enough for a state to hold.
pub struct Link {
    pub conditions: Vec<Signed>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub states: Vec<State>,
    pub by_name: HashMap<SmolStr, usize>,
    /// The first nodes are the states. Each later one is a link, with an arrow from each of its
    /// conditions, which is `false` if it is inverse, and one arrow to its state.
    pub arrows: DiGraph<Span, bool>,
    pub choices: Vec<Vec<usize>>,
    pub levers: Vec<Lever>,
    /// For a state, its place in `levers`.
    pub lever_of: HashMap<usize, usize>,
    pub aims: Vec<Aim>,
    pub facts: Vec<(Formula, Span)>,
    pub defaults: Vec<(DefaultRule, Span)>,
}

impl Graph {
    pub fn add_state(&mut self, state: State) -> usize {
        let index = self.arrows.add_node(state.span).index();
        debug_assert_eq!(index, self.states.len(), "all states are added before any link");
        self.by_name.insert(state.name.clone(), index);
        self.states.push(state);
        index
    }

    pub fn add_link(&mut self, conditions: &[Signed], state: usize, span: Span) {
        let link = self.arrows.add_node(span);
        // They are walked newest first.
        for condition in conditions.iter().rev() {
            self.arrows.add_edge(NodeIndex::new(condition.index()), link, condition.is_positive());
        }
        self.arrows.add_edge(link, NodeIndex::new(state), true);
    }

    /// In the order of the file.
    pub fn links_to(&self, state: usize) -> Vec<Link> {
        let link = |node| Link {
            conditions: (self.arrows.edges_directed(node, Incoming))
                .map(|arrow| Signed::new(arrow.source().index(), *arrow.weight()))
                .collect(),
            span: self.arrows[node],
        };
        let mut links: Vec<_> =
            self.arrows.neighbors_directed(NodeIndex::new(state), Incoming).map(link).collect();
        links.reverse();
        links
    }

    pub fn name(&self, state: usize) -> &str {
        &self.states[state].name
    }

    pub fn is_observation(&self, state: usize) -> bool {
        self.states.get(state).is_some_and(|state| state.kind == Kind::Observation)
    }

    /// The lever, if there is one for this observation, in the literal's direction.
    pub fn lever(&self, literal: Signed) -> Option<Signed> {
        Some(Signed::new(*self.lever_of.get(&literal.index())?, literal.is_positive()))
    }

    /// What the player observes when this lever is pulled.
    pub fn effect(&self, lever: Signed) -> Signed {
        Signed::new(self.levers[lever.index()].state, lever.is_positive())
    }

    pub fn cost(&self, lever: Signed) -> Option<u64> {
        self.levers[lever.index()].costs[usize::from(!lever.is_positive())]
    }
}
