//! Theory of mind: what to make a player observe, so that they do what the NPC wants.
//!
//! A [`Theory`] is the player's BDI graph. A [`Reasoner`] answers questions about it, and a
//! [`Manipulator`] keeps the answer among an agent's beliefs. See `docs/theory-of-mind.md`.

mod answer;
mod defaults;
mod doubts;
mod draw;
mod emit;
mod explain;
mod extensions;
mod formula;
mod graph;
mod implicates;
mod layers;
mod limits;
mod manipulator;
mod names;
mod program;
mod read;
mod reasoner;
mod search;
mod signed;
mod solver;
mod work;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use answer::{Answer, Cut, Literal, Situation};
use defaults::DefaultTheory;
pub use extensions::Extension;
use graph::Graph;
use layers::Layers;
pub use manipulator::Manipulator;
use program::Program;
pub use reasoner::Reasoner;
pub use solver::Solver;

use crate::diagnostic::{Problem, Severity};
use crate::document::Document;
use crate::source::{Sources, Span};
use crate::{Diagnostics, Location};

/// A model of a player's mind, read from a `.theory` file. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Theory {
    model: Arc<Model>,
    warnings: Diagnostics,
}

/// A theory at each step of its translation.
struct Model {
    sources: Arc<Sources>,
    graph: Graph,
    defaults: DefaultTheory,
    program: Program,
    layers: Layers,
}

impl Model {
    fn build(sources: &Arc<Sources>, whole: Span, problems: &mut Vec<Problem>) -> Option<Self> {
        let graph = read::read(sources, whole, problems)?;
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            return None;
        }
        let translated = DefaultTheory::of(&graph)
            .and_then(|defaults| Ok((Program::of(&defaults, &graph)?, defaults)));
        let (program, defaults) = translated.map_err(|problem| problems.push(*problem)).ok()?;
        let layers = Layers::of(&program);
        problems.extend(layers.is_fragile.then(|| doubts::self_defeat(&graph)).flatten());
        Some(Model { sources: sources.clone(), layers, graph, defaults, program })
    }
}

impl Theory {
    /// Reads a theory from text. `name` is what messages call it.
    ///
    /// # Errors
    /// Every error and warning, if there is at least one error.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostics> {
        Theory::read(Document::given(name, text))
    }

    /// Reads a theory from a file.
    ///
    /// # Errors
    /// As for [`parse`](Theory::parse).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Theory::read(Document::on_disk(path.as_ref()))
    }

    pub(crate) fn read(document: Document<'_>) -> Result<Self, Diagnostics> {
        let (model, warnings) = document.load(Model::build)?;
        Ok(Theory { model: model.into(), warnings })
    }

    /// What the checker found that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The default theory that the graph stands for, as a theory file of facts and defaults. It has
    /// no aims and nothing to manipulate.
    pub fn to_defaults(&self) -> String {
        self.model.defaults.to_text(&self.model.graph)
    }

    /// The answer-set program that the default theory stands for, as clingo reads it.
    pub fn to_program(&self) -> String {
        self.model.program_text()
    }

    /// The graph in Graphviz's DOT language, with what an answer manipulates and cuts marked in red.
    pub fn to_dot(&self, answer: Option<&Answer>) -> String {
        draw::dot(&self.model.graph, answer)
    }
}

impl fmt::Debug for Theory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Theory")
            .field("states", &self.model.graph.states.len())
            .finish_non_exhaustive()
    }
}

/// Why a question to a theory has no reply.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The embedded solver does not serve this theory.
    #[error(
        "{location}: a cycle of support runs through `{}`; only clingo can solve that, which takes the `clingo` feature",
        states.join("`, `")
    )]
    Cycle {
        /// A link, fact or default on the cycle.
        location: Location,
        /// The first few states on it.
        states: Vec<String>,
    },
    /// Clingo was asked for, and is not built in.
    #[error("this build has no clingo; turn on the `clingo` feature")]
    NoClingo,
    /// Clingo itself failed, as when it runs out of memory.
    #[error("clingo failed: {0}")]
    Clingo(String),
    /// The theory has no observation of this name.
    #[error(
        "the theory has no observation `{name}`{}",
        meant.as_ref().map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
    )]
    NoSuchObservation {
        /// What was given.
        name: String,
        /// One that is spelled nearly the same.
        meant: Option<String>,
    },
    /// The search reached its work limit.
    #[error("the search gave up after {0} units of work")]
    TooHard(u64),
    /// The agent refused a fact.
    #[error(transparent)]
    Agent(#[from] crate::Error),
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/theory-of-mind.md")]
struct Manual;
